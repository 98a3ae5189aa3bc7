//! The record of a match: enough to look at any moment without playing it, and to play it again.
//!
//! A replay is a list of moments. Each holds one input and what it changed, so the state at a moment
//! is found by looking back. Nothing in it refers to a project, and a [`Recorder`] makes one.

mod feed;
mod file;
mod moment;
mod note;
mod pictures;
mod profile;
mod recorder;
mod shown;
mod tree;
mod verify;
mod why;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use feed::Feed;
pub use file::ReplayError;
pub use moment::{Detail, Input, Line, Moment};
pub use note::Note;
pub use profile::{NodeProfile, Profile};
pub use recorder::Recorder;
use serde::{Deserialize, Serialize};
use tickwright_runtime::{FileKind, Options, Sources, Status};
pub use tree::{RecordedNode, RecordedTree};
pub use verify::Mismatch;
#[doc(hidden)]
pub use verify::Rerun;
pub use why::{Remark, Why};

use tickwright_runtime::picture::Picture;
use tickwright_world::WorldSpec;

use crate::{Arena, MatchSetup, Played, View, Worlds};

/// The former name of [`RecordedTree`].
#[deprecated(since = "0.1.1", note = "it is now called `RecordedTree`")]
pub type Chart = RecordedTree;

/// The former name of [`RecordedNode`].
#[deprecated(since = "0.1.1", note = "it is now called `RecordedNode`")]
pub type Charted = RecordedNode;

/// Goes up whenever the same files, seed and inputs would give another match.
const RULES: u32 = 1;
/// Where the files that stood behind the project's are kept among its own.
const STARTER: &str = "starter/";

/// What decides a match, apart from its moments' inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Header {
    rules: u32,
    release: String,
    setup: MatchSetup,
    instructions: u64,
    memory_bytes: usize,
    mocks: BTreeMap<String, Vec<Status>>,
    /// The world as it described itself. Replays of release 0.1.0, and of a world that was not there, have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spec: Option<WorldSpec>,
}

/// A match, moment by moment. There is always a first moment, the deal. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Replay {
    header: Header,
    moments: Vec<Arc<Moment>>,
    /// The worlds in which it can be played again. They are no part of its file.
    worlds: Worlds,
}

impl PartialEq for Replay {
    fn eq(&self, other: &Self) -> bool {
        self.header == other.header && self.moments == other.moments
    }
}

impl Replay {
    /// Gives it the worlds in which to be verified, resumed or gone through. One that has been read from a file has the
    /// built-in ones. Looking at it needs none.
    #[must_use]
    pub fn in_worlds(self, worlds: &Worlds) -> Self {
        Self { worlds: worlds.clone(), ..self }
    }

    /// Gives the spec of its world, as it was recorded.
    pub fn spec(&self) -> Option<&WorldSpec> {
        self.header.spec.as_ref().or_else(|| self.worlds.spec(&self.header.setup.world).ok())
    }

    /// Whether each step is a tick of every agent, and not one player's turn to move.
    pub fn is_real_time(&self) -> bool {
        self.spec().is_some_and(WorldSpec::is_real_time)
    }

    /// Gives the picture after a moment, unless the world draws none. A `viewer` who is a person has the picture that was
    /// drawn for their seat, and any other has a spectator's.
    pub fn picture(&self, at: usize, viewer: Option<usize>) -> Option<Picture> {
        let latest = |viewer| {
            pictures::latest(self.back_from(at).map(|(_, moment)| &moment.pictures[..]), viewer)
        };
        latest(viewer).or_else(|| latest(None)).or_else(|| match self.view(at) {
            // Release 0.1.0 recorded only the board.
            View::Classic(board) => {
                Some(board.picture(viewer, self.moments[at.min(self.end())].to_move))
            }
            _ => None,
        })
    }

    /// In real time, gives the name of the actor whose tree is on record after a moment.
    pub fn watched_name(&self, at: usize) -> Option<&str> {
        match (&self.tree(at, 0)?.actor, self.view(at)) {
            (Some((_, name)), _) => Some(name),
            // Release 0.1.0 recorded it only in the scene.
            (None, View::Yard(scene)) => Some(&scene.actors.get(scene.watched)?.name),
            (None, _) => None,
        }
    }

    /// Says who played, and with what.
    pub fn setup(&self) -> &MatchSetup {
        &self.header.setup
    }

    /// Gives every moment, in order.
    pub fn moments(&self) -> &[Arc<Moment>] {
        &self.moments
    }

    /// The place of the last moment.
    pub fn end(&self) -> usize {
        self.moments.len().saturating_sub(1)
    }

    /// Every move, with the place of its moment.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = (usize, &Played)> {
        self.moments
            .iter()
            .enumerate()
            .filter_map(|(at, moment)| Some((at, moment.played.as_ref()?)))
    }

    /// A moment and those before it, the latest first.
    fn back_from(&self, at: usize) -> impl Iterator<Item = (usize, &Moment)> {
        self.moments[..=at.min(self.end())]
            .iter()
            .enumerate()
            .rev()
            .map(|(at, moment)| (at, &**moment))
    }

    /// The position after a moment.
    pub fn view(&self, at: usize) -> &View {
        self.back_from(at).find_map(|(_, moment)| moment.view.as_deref()).unwrap_or(&View::Blank)
    }

    /// Gives the [view](Self::view) of a moment, filled out with the parts that are recorded only when they change.
    pub fn whole_view(&self, at: usize) -> View {
        let mut view = self.view(at).clone();
        if let (View::Yard(scene), View::Yard(loaded)) = (&mut view, self.view(self.version(at))) {
            scene.ground.clone_from(&loaded.ground);
        }
        view
    }

    /// The tree that was in a seat after a moment.
    pub fn tree(&self, at: usize, seat: usize) -> Option<&Arc<RecordedTree>> {
        self.back_from(at).find_map(|(_, moment)| moment.trees.get(seat)?.as_ref())
    }

    /// The former name of [`tree`](Self::tree).
    #[deprecated(since = "0.1.1", note = "it is now called `tree`")]
    pub fn chart(&self, at: usize, seat: usize) -> Option<&Arc<RecordedTree>> {
        self.tree(at, seat)
    }

    /// What a seat's keys held after a moment, in the order of its tree's.
    pub fn keys(&self, at: usize, seat: usize) -> Vec<&str> {
        let mut values = vec![None; self.tree(at, seat).map_or(0, |tree| tree.keys.len())];
        for (_, moment) in self.back_from(at) {
            for (_, key, value) in moment.keys.iter().filter(|(whose, ..)| *whose == seat) {
                values.get_mut(*key).map(|known| known.get_or_insert(value.as_str()));
            }
            if moment.trees.get(seat).is_some_and(Option::is_some) {
                break;
            }
        }
        values.into_iter().map(|value| value.unwrap_or("nil")).collect()
    }

    /// The moment that loaded the files which were in force at another.
    pub fn version(&self, at: usize) -> usize {
        self.back_from(at)
            .find(|(_, moment)| matches!(moment.input, Input::Load(_)))
            .map_or(0, |(at, _)| at)
    }

    /// The project's files as they were after a moment.
    pub fn sources(&self, at: usize) -> Sources {
        split(&self.files(at)).0
    }

    /// Only the data and the rules that were in force after a moment, so that no tree in it can run.
    pub(crate) fn data(&self, at: usize) -> Arena {
        let mut files = self.files(at);
        files.retain(|path, _| {
            let kind = FileKind::of(path.strip_prefix(STARTER).unwrap_or(path));
            matches!(kind, Some(FileKind::Data | FileKind::World))
        });
        let (project, starter) = split(&files);
        Arena::for_worlds(&self.worlds, &project, &starter, &Options::default())
    }

    fn files(&self, at: usize) -> Files {
        let mut files = Files::new();
        for moment in self.moments.iter().take(at.saturating_add(1)) {
            moment.input.apply_to(&mut files);
        }
        files
    }

    /// The latest moment up to this one at which a player acted.
    pub fn last_step(&self, at: usize) -> Option<usize> {
        self.back_from(at).find(|(_, moment)| moment.input.is_step()).map(|(at, _)| at)
    }

    /// The first step of the decision that was being made at a moment. A tree may take many to make one move,
    /// but in real time each tick is a decision.
    pub fn decision(&self, at: usize) -> Option<usize> {
        let last = self.last_step(at)?;
        if self.is_real_time() {
            return Some(last);
        }
        let since_last_move =
            self.back_from(last).take_while(|&(at, moment)| at == last || moment.played.is_none());
        since_last_move.filter(|(_, moment)| moment.input.is_step()).last().map(|(at, _)| at)
    }

    /// A seat's ticks up to a moment, the latest first, as far back as they are still on record.
    pub fn ticks(&self, at: usize, seat: usize) -> impl Iterator<Item = (usize, &Detail)> {
        let steps = self
            .back_from(at)
            .filter(move |(_, moment)| moment.seat == Some(seat) && moment.input == Input::Step);
        steps.filter_map(|(at, moment)| {
            Some((at, moment.detail.as_ref().filter(|detail| !detail.notes.is_empty())?))
        })
    }

    /// The moments of the first move that two lines of one match do not share: this one's, and the other's.
    pub fn first_difference(&self, other: &Self) -> Option<(usize, usize)> {
        let mut pairs = self.moves().zip(other.moves());
        pairs
            .find(|((_, ours), (_, theirs))| {
                (ours.seat, &ours.notation) != (theirs.seat, &theirs.notation)
            })
            .map(|(ours, theirs)| (ours.0, theirs.0))
    }
}

/// The text of each file, by its path.
type Files = BTreeMap<String, Arc<str>>;

/// The project's files, and the starter's.
fn split(files: &Files) -> (Sources, Sources) {
    let mut project = Sources::new();
    let mut starter = Sources::new();
    for (path, text) in files {
        match path.strip_prefix(STARTER) {
            Some(path) => starter.insert(path, &**text),
            None => project.insert(path, &**text),
        }
    }
    (project, starter)
}
