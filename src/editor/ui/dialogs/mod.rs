//! The modal dialogs. At most one is open, and each works by keyboard alone.

mod folder;
mod picker;
mod reading;
mod system;

pub use system::allow_system_dialogs;

use std::rc::Rc;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modifiers, TextEdit, Ui};

use super::widgets::{explain_disabled, primary, prose};
use super::worlds::Extensions;
use crate::editor::action::{Action, Answer, Dialog, Leave, Report};
use crate::editor::look::theme::Theme;
use crate::editor::state::Editor;
use crate::text::words::capitalised;

/// A dialog that is open, with what has been typed in it.
pub enum Modal {
    Picker(picker::Picker),
    Prompt(Prompt),
    Folder(folder::Folder),
    Unsaved(Leave),
    Report(Rc<Report>),
    Difference(reading::Difference),
    Shortcuts,
    Rules,
}

impl From<Dialog> for Modal {
    fn from(dialog: Dialog) -> Self {
        match dialog {
            Dialog::Picker { title, find } => Self::Picker(picker::Picker::new(title, find)),
            Dialog::Prompt { title, text, answer } => {
                Self::Prompt(Prompt { title, text, answer, verdict: None })
            }
            Dialog::Folder { purpose, start, name } => {
                Self::Folder(folder::Folder::new(purpose, start, name))
            }
            Dialog::Unsaved(leave) => Self::Unsaved(leave),
            Dialog::Report(report) => Self::Report(report),
            Dialog::Difference(title, versions) => {
                let versions = versions.each_ref().map(|(side, text)| (*side, &**text));
                Self::Difference(reading::Difference::of(title, versions))
            }
            Dialog::Shortcuts => Self::Shortcuts,
            Dialog::Rules => Self::Rules,
        }
    }
}

/// What the user did with a dialog in one frame.
enum Reply {
    Open,
    Cancelled,
    Done(Box<Action>),
}

impl From<Action> for Reply {
    fn from(action: Action) -> Self {
        Self::Done(Box::new(action))
    }
}

impl Modal {
    /// Shows the dialog, and says whether it is still open.
    pub fn show(
        &mut self,
        context: &egui::Context,
        editor: Option<&Editor>,
        extensions: &Extensions,
        theme: Theme,
        actions: &mut Vec<Action>,
    ) -> bool {
        let id = egui::Id::unique("dialog");
        let area = egui::Modal::default_area(id)
            .anchor(egui::Align2::CENTER_TOP, [0.0, top_margin(context)]);
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
        let shown = egui::Modal::new(id).area(area).frame(frame).show(context, |ui| {
            let width: f32 = match self {
                Self::Shortcuts => 1000.0,
                Self::Report(_) | Self::Difference(_) => 860.0,
                Self::Rules => 680.0,
                _ => 540.0,
            };
            ui.set_width(width.min(context.content_rect().width() - 60.0));
            match self {
                Self::Picker(picker) => picker.ui(ui, editor, theme),
                Self::Prompt(prompt) => prompt.ui(ui, editor, theme),
                Self::Folder(folder) => folder.ui(ui, theme),
                Self::Unsaved(leave) => unsaved(ui, editor, theme, leave),
                Self::Report(report) => reading::report(ui, theme, report),
                Self::Difference(difference) => difference.ui(ui, theme),
                Self::Shortcuts => reading::shortcuts(ui),
                Self::Rules => reading::rules(ui, editor, extensions),
            }
        });
        let dismissed = shown.should_close();
        match shown.inner {
            Reply::Open if !dismissed => return true,
            Reply::Done(action) => actions.push(*action),
            _ => {}
        }
        false
    }
}

fn top_margin(context: &egui::Context) -> f32 {
    (context.content_rect().height() / 10.0 - 30.0).clamp(10.0, 70.0)
}

/// Gives the height that is left in the window for a dialog, beside its title and its buttons.
fn room_for_body(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().height() - 2.0 * top_margin(ui.ctx()) - 120.0).max(60.0)
}

/// Takes a key press for the dialog.
fn pressed(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Shows a text field that has the keyboard, with all its text selected at first.
fn text_field(ui: &mut Ui, text: &mut String, name: &str, is_new: bool) -> egui::Response {
    let id = field_id(name);
    // A dialog's first frame only measures it, and a field that has no focus drops its selection.
    let takes_focus = is_new || ui.memory(|memory| memory.focused().is_none());
    let response = ui
        .add(TextEdit::singleline(text).id(id).desired_width(f32::INFINITY).margin(6))
        .accessible_name(name);
    if takes_focus {
        let mut state = egui::text_edit::TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(0),
            CCursor::new(text.chars().count()),
        )));
        state.store(ui.ctx(), id);
        response.request_focus();
    }
    response
}

fn field_id(name: &str) -> egui::Id {
    egui::Id::unique(("dialog field", name))
}

/// Shows OK and Cancel. Enter is as good as OK, unless there is an obstacle.
fn confirm(
    ui: &mut Ui,
    theme: Theme,
    label: &str,
    entered: bool,
    action: Result<Action, &str>,
) -> Reply {
    let obstacle = action.as_ref().err().copied();
    ui.add_space(4.0);
    let buttons = ui.horizontal(|ui| {
        let clicks = (
            explain_disabled(ui.add_enabled(obstacle.is_none(), primary(label, theme)), obstacle)
                .clicked(),
            ui.button("Cancel").clicked(),
        );
        let why = prose(&capitalised(obstacle.unwrap_or_default()), 13.5, theme.amber());
        ui.add(egui::Label::new(why).wrap());
        clicks
    });
    match buttons.inner {
        (_, true) => Reply::Cancelled,
        (clicked, _) if clicked || entered => action.map_or(Reply::Open, Reply::from),
        _ => Reply::Open,
    }
}

pub struct Prompt {
    title: String,
    text: String,
    answer: Answer,
    /// The action that the text as it stands would give, or why it is refused. This is `None` before the first frame.
    verdict: Option<Result<Box<Action>, String>>,
}

impl Prompt {
    fn ui(&mut self, ui: &mut Ui, editor: Option<&Editor>, theme: Theme) -> Reply {
        ui.heading(&self.title);
        let entered = pressed(ui, Key::Enter);
        if text_field(ui, &mut self.text, "New name", self.verdict.is_none()).changed()
            || self.verdict.is_none()
        {
            self.verdict =
                Some((self.answer)(self.text.trim()).and_then(|action| match (&action, editor) {
                    (Action::Edit(edit), Some(editor)) => {
                        editor.workspace.check(edit.clone()).map(|()| Box::new(action))
                    }
                    _ => Ok(Box::new(action)),
                }));
        }
        let verdict = self
            .verdict
            .as_ref()
            .map_or(Err(""), |verdict| verdict.as_deref().map_err(String::as_str));
        confirm(ui, theme, "OK", entered, verdict.cloned())
    }
}

fn unsaved(ui: &mut Ui, editor: Option<&Editor>, theme: Theme, leave: &Leave) -> Reply {
    ui.heading("Save your changes first?");
    let unsaved = editor.iter().flat_map(|editor| editor.workspace.files.dirty());
    for (path, _) in unsaved.take(12) {
        ui.weak(path);
    }
    ui.add_space(6.0);
    let buttons = ui.horizontal(|ui| {
        [ui.add(primary("Save", theme)), ui.button("Discard the changes"), ui.button("Cancel")]
            .map(|button| button.clicked())
    });
    match buttons.inner {
        [_, true, _] => Action::DiscardAndLeave(leave.clone()).into(),
        [_, _, true] => Reply::Cancelled,
        [save, ..] if save || pressed(ui, Key::Enter) => Action::SaveAndLeave(leave.clone()).into(),
        _ => Reply::Open,
    }
}
