//! An open project and how it is being looked at. Panels read this; only actions change it.
//!
//! This file holds the [`Editor`] and what panels ask of it. Each task that changes it has a file of its own.

mod code;
mod editing;
pub mod lab;
mod navigation;
mod opening;
mod past;
pub mod story;
mod subtrees;
mod versions;
mod worlds;

use std::sync::Arc;

use tickwright_runtime::{Document, Watcher};

use self::code::BreakpointTexts;
use self::lab::LabWork;
use self::past::Past;
use super::command_list::Command;
use super::live::{FollowUp, Live};
use super::model::changes::Changes;
use super::model::merging::Merging;
use super::model::{Id, NodeRef, Outline, Row, Sidecar, Workspace};
use super::prefs::docks::Panel;
use super::worker::Attention;

/// Something for a panel to bring into view, once.
#[derive(Clone, Debug, PartialEq)]
pub enum Reveal {
    Selection,
    Line(usize),
    /// A line that is there to be typed over.
    Placeholder(usize),
    /// Put the keyboard in the inspector's name field.
    Name,
    /// Put the keyboard in the inspector's note field.
    Note,
    /// Point at one of the inspector's fields.
    Field(String),
    /// Fold or unfold the selected node.
    Fold,
    /// Have the canvas choose its view afresh.
    Start,
    WholeTree,
    /// Something for the code view to do at its caret.
    Code(Command),
    /// Begin the experiment that is set up, or else compare the seated tree with its saved self.
    Run {
        against_saved: bool,
    },
    /// Multiply the canvas's zoom.
    Zoom(f32),
}

/// What has been switched on over the canvas, the code and the table.
#[derive(Default)]
pub struct Overlays {
    /// Whether nodes and lines show what they have cost.
    pub profile: bool,
    /// Whether lines show if a scenario reaches them.
    pub coverage: bool,
    /// Whether a person who is playing sees what the other seats hold.
    pub secrets: bool,
}

/// What is open in the deck builder.
#[derive(Default)]
pub struct DeckBuilder {
    /// The name of the deck, or `None` for the default one.
    pub deck: Option<String>,
    /// The id of the card whose form is open.
    pub card: Option<String>,
}

pub struct Editor {
    pub workspace: Workspace,
    watcher: Option<Watcher>,
    pub live: Live,
    pub lab: LabWork,
    pub story: Option<story::Story>,
    /// The tree of a new world, which is seated once that world has been loaded.
    awaited_tree: Option<String>,

    /// The part of the view that is stored with the project, such as tabs, zoom and breakpoints.
    pub view: Sidecar,
    /// The selected nodes of the tree being edited. The last is the one that the inspector shows.
    pub selection: Vec<Id>,
    /// The trees that were entered to reach the one on the canvas, outermost first.
    pub trail: Vec<String>,
    /// The tree on the canvas, while the one being edited is open in place within it.
    outer_tree: Option<String>,
    pub past: Past,
    /// The tree with conflicts that has the canvas, in place of the one being edited.
    pub merging: Option<Merging>,
    /// How the tree being edited differs from its last commit, while that is shown.
    pub changes: Option<Changes>,

    /// Whether the code view, rather than the canvas, was the last to be used.
    pub in_code: bool,
    /// Whether the code view shows the script that is being stepped through as it ran, and not today's.
    pub shows_script_as_it_ran: bool,
    breakpoint_texts: BreakpointTexts,

    pub overlays: Overlays,
    pub deck_builder: DeckBuilder,
    /// How often "next problem" has been used.
    pub problems_visited: usize,
    /// What the next click on the world's picture is for, if it is not a move.
    pub pick: Option<String>,
    /// The panel that should come to the front, and what it should show.
    pub panel_to_show: Option<(Panel, Option<Reveal>)>,
}

impl Editor {
    /// Takes in what has happened on disk and in the match, and gives any trouble.
    pub fn poll(&mut self, follow_ups: &mut Vec<FollowUp>) -> Option<String> {
        self.live.poll(follow_ups);
        if std::mem::take(&mut self.live.is_freshly_checked) {
            self.refit_match();
            self.refresh_definitions();
        }
        match self.lab.poll(&self.workspace) {
            Some(Ok(edit)) => follow_ups.push(FollowUp::Edit(edit)),
            Some(Err(why)) => return Some(why),
            None => {}
        }
        self.recall_past();
        self.follow_versions();
        match self.watcher.as_ref().and_then(Watcher::poll) {
            Some(Ok(disk)) => {
                self.workspace.disk_changed(disk);
                self.reread_commit();
                self.tidy();
                None
            }
            Some(Err(error)) => Some(error.to_string()),
            None => self.workspace.journal_error(),
        }
    }

    /// Gives the path of the tree being edited.
    pub fn tree(&self) -> Option<&str> {
        let edited = self.view.tree.as_deref().filter(|_| self.merging.is_none());
        self.past.shown().map(|(path, ..)| path).or(edited)
    }

    /// Gives the path and the document of the tree on the canvas.
    pub fn document(&self) -> Option<(&str, &Document)> {
        let tree = self.tree()?;
        match self.past.shown() {
            Some((_, document, _)) => Some((tree, document)),
            None => Some((tree, self.workspace.files.document(tree).ok()?)),
        }
    }

    pub fn selected_node(&self) -> Option<NodeRef> {
        Some((self.tree()?.to_owned(), self.selection.last()?.clone()))
    }

    /// Passes on to the worker what is being looked at.
    pub fn attend(&mut self) {
        self.breakpoint_texts.move_breakpoints(&mut self.view.breakpoints, &self.workspace.files);
        let node = self.selected_node();
        let breakpoints = self.view.breakpoints.clone();
        self.live.attend(Attention {
            node,
            wants_profile: self.overlays.profile,
            wants_coverage: self.overlays.coverage,
            watches: self.view.watches.clone(),
            peeks: self.overlays.secrets,
            breakpoints,
        });
    }

    /// Gives the file that commands such as "rename file" mean.
    pub fn current_file(&self) -> Option<&str> {
        let unmerged = self.merging.as_ref().map(|merging| merging.path.as_str());
        if self.in_code { self.view.text.as_deref() } else { unmerged.or(self.tree()) }
    }

    pub fn outline(&self) -> Arc<Outline> {
        match self.past.shown() {
            Some((.., outline)) => outline.clone(),
            None => self.workspace.outline(self.tree().unwrap_or_default()),
        }
    }

    /// Gives the row of the node that the inspector shows.
    pub fn selected<'a>(&self, outline: &'a Outline) -> Option<&'a Row> {
        outline.row(self.selection.last()?)
    }
}
