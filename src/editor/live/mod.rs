//! The editor's view of the live match: what the worker last said, and the transport's settings.
//!
//! A [`Control`] goes out to the worker through `control`, and the worker's answers come back through `events`.

mod console;
mod control;
mod events;
mod log;
mod players;
mod problems;
mod scenarios;
pub mod seating;
pub mod stopwatch;
mod words;

use std::time::Instant;

use tickwright_arena::{Manner, MatchSetup, Search, Worlds};
use tickwright_runtime::{Diagnostic, tree_name};
use tickwright_world::WorldSpec;

use self::console::Console;
pub use self::control::Control;
pub use self::events::FollowUp;
use self::log::MatchLog;
use self::problems::ProblemsByNode;
use self::scenarios::ScenarioResults;
use self::seating::Seating;
use self::stopwatch::Stopwatch;
use super::model::Workspace;
use super::model::npcs::{self, NpcFiles};
use super::worker::{Attachment, Attention, Checked, Frame, LuaStop, Reload, Request, Worker};

/// What the worker was last sent, so that nothing is sent twice.
#[derive(Default)]
struct Sent {
    /// The revision of the workspace.
    revision: Option<u64>,
    attention: Attention,
}

/// Tells one position on the table from another.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Position {
    /// How many games had been dealt, counting this one.
    game: u64,
    moves: usize,
}

pub struct Live {
    worker: Worker,
    sent: Sent,

    pub worlds: Worlds,
    pub npcs: NpcFiles,
    /// What the worker found when it last checked the project.
    pub checked: Checked,
    /// This is set whenever `checked` is replaced, and the editor clears it when it has taken note.
    pub is_freshly_checked: bool,
    problems_by_node: ProblemsByNode,
    pub scenarios: ScenarioResults,

    pub setup: MatchSetup,
    /// The spec of the world on the table. A replay brings its own, and an attached game has none.
    pub spec: Option<WorldSpec>,
    /// The game in another process, or the recording of one, that has taken the match's place.
    pub attachment: Option<Attachment>,
    /// The file in which the project has been given that game's manifest.
    pub manifest_file: Option<String>,
    /// Whether what is on the table, or about to be, was opened and not dealt.
    pub is_opened: bool,
    /// How many games have been dealt.
    pub games: u64,

    pub playing: bool,
    pub speed: f32,
    pub watched: usize,

    /// The match, or why there is none.
    pub frame: Result<Box<Frame>, String>,
    /// The position of the latest frame.
    shown: Position,
    /// This runs from when the position on the table was first shown.
    pub stopwatch: Stopwatch,
    /// The search that the worker is busy with, and since when.
    pub searching: Option<(Search, Instant)>,
    /// The seat whose thinking is being played back, and since when.
    pub pondering: Option<(usize, Manner, Instant)>,
    pub last_reload: Option<Result<Reload, Diagnostic>>,
    /// What the moment that was opened is about.
    pub caption: Option<String>,
    pub log: MatchLog,
    pub console: Console,
}

impl Live {
    /// Starts the worker, and deals a first match with `tree` in it. `wake` is called whenever there is something to poll.
    pub fn start(
        worlds: &Worlds,
        workspace: &Workspace,
        tree: Option<&str>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let setup = Seating { worlds, files: &workspace.files, npcs: &NpcFiles::new() }.first(tree);
        let mut live = Self {
            worker: Worker::start(worlds.clone(), wake),
            sent: Sent::default(),
            worlds: worlds.clone(),
            npcs: NpcFiles::new(),
            checked: Checked::default(),
            is_freshly_checked: false,
            problems_by_node: ProblemsByNode::default(),
            scenarios: ScenarioResults::default(),
            setup: setup.clone(),
            spec: None,
            attachment: None,
            manifest_file: None,
            is_opened: false,
            games: 0,
            playing: false,
            speed: 1.0,
            watched: 0,
            frame: Err("Dealing…".to_owned()),
            shown: Position::default(),
            stopwatch: Stopwatch::start(Instant::now()),
            searching: None,
            pondering: None,
            last_reload: None,
            caption: None,
            log: MatchLog::default(),
            console: Console::default(),
        };
        live.follow(workspace);
        live.control(Control::Deal(setup));
        let role = tree
            .zip(live.spec.as_ref())
            .and_then(|(tree, spec)| spec.seats.named_by(&tree_name(tree)));
        if let Some(seat) = role.filter(|&seat| seat > 0 && live.is_real_time()) {
            live.worker.send(Request::FollowSeat(seat));
        }
        live
    }

    /// Sends the worker the project, if it has changed.
    pub fn follow(&mut self, workspace: &Workspace) {
        if self.sent.revision != Some(workspace.revision) {
            self.sent.revision = Some(workspace.revision);
            self.npcs = npcs::updated(&workspace.files, std::mem::take(&mut self.npcs));
            self.worker.send(Request::Load {
                disk: workspace.disk.clone(),
                files: workspace.files.clone(),
            });
        }
    }

    /// Tells the worker what is being looked at, if that has changed.
    pub fn attend(&mut self, attention: Attention) {
        if attention != self.sent.attention {
            self.sent.attention = attention.clone();
            self.worker.send(Request::Attend(attention));
        }
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_deref().ok()
    }

    /// Counts the deals up to that of the frame. It is behind `games` until a new deal's first frame has come.
    pub fn games_shown(&self) -> u64 {
        self.shown.game
    }

    pub fn lua_stop(&self) -> Option<&LuaStop> {
        self.frame()?.lua.as_ref()
    }

    pub fn is_real_time(&self) -> bool {
        self.spec.as_ref().is_some_and(WorldSpec::is_real_time)
    }

    /// Whether the table shows something that a place could be picked on.
    pub fn has_places(&self) -> bool {
        let is_drawn = |frame: &Frame| {
            let has_own_panel =
                self.is_real_time() && !self.setup.is_sandbox && self.attachment.is_none();
            frame.picture.is_some() || has_own_panel
        };
        self.frame().is_some_and(is_drawn)
    }
}
