//! What panels and commands ask for. The app does it between frames.

mod dialog;

use std::path::PathBuf;
use std::rc::Rc;

pub use dialog::{Answer, Choice, Dialog, Find, Purpose, Report, Wants};
use tickwright_arena::lab::Batch;
use tickwright_arena::scenario::Captured;
use tickwright_runtime::Node;

pub use super::command_list::{COMMANDS, Command, MENUS, Needs, Scope, Spec};
use super::live::{Control, FollowUp};
use super::model::manual::Topic;
use super::model::search::Place;
use super::model::{Breakpoints, Edit, Id, Keep, NodeRef};
use super::prefs::docks::Panel;
use super::state::lab::believability::Inquiry;
use super::state::lab::experiment::Old;
use super::state::lab::training::TrainingRequest;
use super::worker::{LuaRequest, Problem, Request};
use crate::project::Template;

/// A step away from the open project, which has to wait while there is unsaved work.
#[derive(Clone, Debug, PartialEq)]
pub enum Leave {
    Quit,
    Close,
    Open(PathBuf),
    Create(PathBuf, Template),
}

/// A place that the designer has been asked to click on the world's picture.
#[derive(Clone)]
pub struct Pick {
    /// What the place is for, to finish the sentence "Click the place for …".
    pub purpose: String,
    pub then: Rc<dyn Fn([f64; 2]) -> Action>,
}

impl Pick {
    pub fn ask(purpose: String, then: impl Fn([f64; 2]) -> Action + 'static) -> Action {
        Action::Pick(Some(Self { purpose, then: Rc::new(then) }))
    }
}

#[derive(Clone)]
pub enum Action {
    Run(Command),
    /// Performs each action in turn, until one fails.
    All(Vec<Action>),
    UndoOrRedo {
        is_undo: bool,
    },
    Edit(Edit),
    /// An edit that is one undo step with those before it from the same widget.
    Gesture(Edit, egui::Id),
    /// Puts nodes into the tree on the canvas, at the selection.
    Add(Vec<Node>),
    /// Puts the nodes in some RON text into the tree on the canvas, at the selection.
    Paste(String),
    Select(Vec<Id>),
    /// Turns to another of the files whose trees are on the canvas.
    WorkIn(String),
    /// Folds or unfolds a branch, or opens or closes a subtree in place.
    Toggle(NodeRef),
    Camera(Option<([f32; 2], f32)>),
    Show(String, Place),
    /// Opens a subtree's file, so that Back returns to its caller.
    Enter(String),
    /// Waits for a click on the world's picture, or with `None` stops waiting.
    Pick(Option<Pick>),
    /// Answers a `Pick` with the place that was clicked, in the world's own coordinates.
    Picked([f64; 2]),
    CloseTab(String),
    ChooseDeck(String),
    /// Opens the form of the card with this id, or with `None` closes it.
    ChooseCard(Option<String>),
    /// The code view, or else the canvas, has been clicked or typed in.
    Using {
        code: bool,
    },
    Resolve(String, Keep),
    /// Opens the tree whose conflicts are on the canvas in the code view too.
    ConflictsAsText,
    Control(Control),
    /// Deals a game of another world, and opens the tree that plays there.
    ChangeWorld(String),
    /// Brings a panel to the front of its tabs.
    Front(Panel),
    /// Points at a field of the selected node, in the inspector.
    PointAt(String),
    /// Gives the window to a panel, or gives it back.
    Maximise(Panel),
    /// Opens a page of the manual.
    Manual(Topic),
    Breakpoints(Breakpoints),
    /// Shows a tree as it was at the moment being looked at, or with `None` today's again.
    AsItWas(Option<String>),
    /// Brings the line of Lua that the debugger has stopped at into view.
    ShowStep,
    Watches(Vec<String>),
    /// Adds a scenario to the project, and saves it.
    KeepTest(Captured),
    Tell(Result<String, String>),
    Dialog(Dialog),
    /// Writes the tree on the canvas, in the format that the file's extension names.
    ExportTree(PathBuf),
    /// Imports a file. It asks first if trees would be replaced, unless `replaces` is set.
    Import {
        file: PathBuf,
        replaces: bool,
    },
    /// Begins a batch, in place of any other.
    Experiment(Box<Batch>, Option<Old>),
    /// Shows the nodes and cards of this pairing and side.
    Focus(usize, usize),
    /// Opens a pairing's game in the debugger, after so many moves.
    OpenGame {
        pairing: usize,
        game: usize,
        side: usize,
        moves: usize,
    },
    ExportResults(PathBuf),
    Inquire(Inquiry),
    Train(TrainingRequest),
    CancelTells,
    /// Deals the next game of the story, for the person of this name.
    Story(String),
    /// Writes the open study's results as CSV, in its folder.
    ExportStudy,
    /// Gives the whole window to a judge of the study in this file.
    Judge(PathBuf),
    /// Opens a game, in the workspace that has the debugger.
    Debug(Request),
    /// Leaves the project, after asking about any unsaved work.
    Leave(Leave),
    SaveAndLeave(Leave),
    DiscardAndLeave(Leave),
}

impl From<FollowUp> for Action {
    fn from(follow_up: FollowUp) -> Self {
        match follow_up {
            FollowUp::Edit(edit) => Self::Edit(edit),
            FollowUp::ShowNode((tree, node)) => Self::Show(tree, Place::Node(node)),
            FollowUp::ShowLuaStop { is_first: true } => {
                Self::All(vec![Self::Front(Panel::Lua), Self::ShowStep])
            }
            FollowUp::ShowLuaStop { is_first: false } => Self::ShowStep,
            FollowUp::ShowReplayedTree(tree) => Self::AsItWas(Some(tree)),
            FollowUp::KeepTest(captured) => Self::KeepTest(captured),
            FollowUp::Tell(told) => Self::Tell(told),
        }
    }
}

/// Goes to a problem's node if it is in a tree, and otherwise to its line. A fault also opens in the debugger.
pub fn show_problem(problem: &Problem) -> Action {
    let place = match &problem.node {
        Some((tree, node)) if tree == problem.diagnostic.file() => Place::Node(node.clone()),
        _ => problem.diagnostic.line().map_or(Place::Top, Place::Line),
    };
    let show = Action::Show(problem.diagnostic.file().to_owned(), place);
    if !problem.is_of_match {
        return show;
    }
    Action::All(vec![show, Action::Control(Control::Debug(Request::Lua(LuaRequest::OpenFault)))])
}
