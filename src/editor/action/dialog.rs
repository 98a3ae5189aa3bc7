//! The dialogs that can be asked for.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use tickwright_runtime::Kind;

use super::{Action, Leave};
use crate::editor::model::Edit;
use crate::editor::model::search::{Hit, Place};
use crate::editor::state::Editor;
use crate::text::fuzzy::fuzzy;

/// Gives the choices for what has been typed.
pub type Find = Rc<dyn Fn(Option<&Editor>, &str) -> Vec<Choice>>;
/// Gives what to do with what has been typed, or what is wrong with it.
pub type Answer = Rc<dyn Fn(&str) -> Result<Action, String>>;

#[derive(Clone)]
pub enum Dialog {
    Picker {
        title: String,
        find: Find,
    },
    Prompt {
        title: String,
        text: String,
        answer: Answer,
    },
    Folder {
        purpose: Purpose,
        start: Option<PathBuf>,
        name: String,
    },
    Unsaved(Leave),
    Report(Rc<Report>),
    /// A file's path, and two versions of it, each with whose it is.
    Difference(String, [(&'static str, Arc<str>); 2]),
    Shortcuts,
    Rules,
}

/// What was done, and what needs a hand. Each line is `file:line: message`.
pub struct Report {
    pub done: String,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

impl Dialog {
    /// Chooses from a list, narrowed by fuzzy typing.
    pub fn pick(title: &str, choices: Vec<Choice>) -> Action {
        Self::search(title, move |_, query| {
            fuzzy(&choices, query, |choice| &choice.title).into_iter().cloned().collect()
        })
    }

    /// Chooses from whatever is found for what is typed.
    pub fn search(
        title: &str,
        find: impl Fn(Option<&Editor>, &str) -> Vec<Choice> + 'static,
    ) -> Action {
        Action::Dialog(Self::Picker { title: title.to_owned(), find: Rc::new(find) })
    }

    /// Asks for a name, and says as it is typed whether the edit made from it would work.
    pub fn prompt(title: &str, text: &str, edit: impl Fn(&str) -> Edit + 'static) -> Action {
        Self::ask(title, text, move |text| Ok(Action::Edit(edit(text))))
    }

    /// Asks for a line of text, and says as it is typed what is wrong with it.
    pub fn ask(
        title: &str,
        text: &str,
        answer: impl Fn(&str) -> Result<Action, String> + 'static,
    ) -> Action {
        Action::Dialog(Self::Prompt {
            title: title.to_owned(),
            text: text.to_owned(),
            answer: Rc::new(answer),
        })
    }

    pub fn folder(purpose: Purpose, start: Option<PathBuf>, name: &str) -> Action {
        Action::Dialog(Self::Folder { purpose, start, name: name.to_owned() })
    }
}

#[derive(Clone)]
pub struct Choice {
    pub title: String,
    pub detail: String,
    pub kind: Option<&'static Kind>,
    pub obstacle: Option<&'static str>,
    pub action: Action,
}

impl Choice {
    pub fn new(title: impl Into<String>, detail: impl Into<String>, action: Action) -> Self {
        Self { title: title.into(), detail: detail.into(), kind: None, obstacle: None, action }
    }

    /// Shows the icon of a kind of node.
    pub fn of_kind(self, kind: Option<&'static Kind>) -> Self {
        Self { kind, ..self }
    }

    /// Disables it for a reason.
    pub fn unless(self, obstacle: Option<&'static str>) -> Self {
        Self { obstacle, ..self }
    }
}

impl From<Hit> for Choice {
    fn from(hit: Hit) -> Self {
        let detail = if let Place::Line(line) = hit.place {
            format!("{}:{line}", hit.path)
        } else {
            hit.path.clone()
        };
        Self::new(hit.text, detail, Action::Show(hit.path, hit.place))
    }
}

#[derive(Clone, Copy)]
pub struct Purpose {
    pub title: &'static str,
    /// The word on the button that confirms the choice.
    pub verb: &'static str,
    pub wants: Wants,
    pub action: fn(PathBuf) -> Action,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wants {
    Project,
    /// A name for one. The dialog adds the choice of template.
    NewProject,
    Folder,
    /// A file that has any of these extensions.
    File(&'static [&'static str]),
    /// A name for something new.
    Name,
}

impl Purpose {
    pub fn new(
        title: &'static str,
        verb: &'static str,
        wants: Wants,
        action: fn(PathBuf) -> Action,
    ) -> Self {
        Self { title, verb, wants, action }
    }
}
