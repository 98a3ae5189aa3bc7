//! What an attached game streams, kept as a replay so that the debugger can look at it. It cannot be played again.

use std::sync::Arc;

use tickwright_runtime::attach::protocol::{Tick, Tree};
use tickwright_runtime::{Limits, Manifest, Sources};

use super::file::check;
use super::note::notes;
use super::shown::shown;
use super::{Detail, Header, Input, Line, Moment, RecordedNode, RecordedTree, Replay};
use crate::{MatchSetup, PlayerSpec};

/// When it has this many moments, the older half goes.
const MOST_MOMENTS: usize = 4000;

/// One agent's ticks, in the first seat. A game may send anything, so all of it is checked as a file would be.
#[derive(Debug)]
pub struct Feed {
    replay: Replay,
    manifest: Manifest,
    sizes: [usize; 2],
    /// The nodes that are forced, and whether each succeeds.
    pub forced: Vec<(usize, bool)>,
}

fn moment(input: Input, turn: u32) -> Moment {
    let seat = input.is_step().then_some(0);
    Moment {
        input,
        seat,
        turn,
        played: None,
        to_move: Some(0),
        winner: None,
        win_chance: None,
        fault: None,
        hash: "".into(),
        detail: None,
        keys: Vec::new(),
        trees: Vec::new(),
        pictures: Vec::new(),
        winners: None,
        view: None,
    }
}

impl Feed {
    /// Of the agent whose tree this is.
    ///
    /// # Errors
    /// Fails if the tree does not hold together.
    pub fn new(manifest: &Manifest, tree: Tree) -> Result<Self, String> {
        let root = tree.nodes.first().map(|(.., (file, _))| file.clone()).unwrap_or_default();
        let mut setup = MatchSetup::new([PlayerSpec::Tree(root), PlayerSpec::Random], 0);
        // So that it is never taken for a built-in world of the same name.
        setup.world = format!("{} (attached)", manifest.world);
        let Limits { instructions, memory_bytes, .. } = Limits::default();
        let header = Header {
            rules: 0,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            setup,
            instructions,
            memory_bytes,
            mocks: Default::default(),
            spec: None,
        };
        let mut feed = Self {
            replay: Replay { header, moments: Vec::new(), worlds: Default::default() },
            manifest: manifest.clone(),
            sizes: [0; 2],
            forced: Vec::new(),
        };
        feed.load(tree).map(|()| feed)
    }

    /// All that is still kept.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    fn push(&mut self, moment: Moment) -> Result<(), String> {
        check(&moment, self.replay.moments.is_empty(), &mut self.sizes)
            .map_err(|why| format!("the game's message is garbled: {why}"))?;
        self.replay.moments.push(Arc::new(moment));
        Ok(())
    }

    /// After a reload.
    ///
    /// # Errors
    /// Fails as [`new`](Self::new) does.
    pub fn load(&mut self, tree: Tree) -> Result<(), String> {
        let before = self.replay.files(self.replay.end());
        let mut sources = Sources::new();
        tree.files.iter().for_each(|(path, text)| sources.insert(path, text));
        let gone = before
            .keys()
            .filter(|path| !tree.files.contains_key(*path))
            .map(|path| (path.clone(), None));
        let changed = tree
            .files
            .iter()
            .filter(|&(path, text)| before.get(path).is_none_or(|old| **old != **text));
        let input = Input::Load(
            changed
                .map(|(path, text)| (path.clone(), Some(text.as_str().into())))
                .chain(gone)
                .collect(),
        );
        let nodes =
            tree.nodes.into_iter().map(|(parent, kind, label, (file, position))| RecordedNode {
                parent,
                kind: kind.into(),
                label: label.into(),
                given: String::new(),
                file: file.into(),
                position,
            });
        let recorded = RecordedTree::explained(
            nodes,
            tree.keys.iter().map(|(tree, name, _)| (tree.clone(), name.clone())).collect(),
            &sources,
        );
        let keys = tree
            .keys
            .iter()
            .enumerate()
            .map(|(place, (.., value))| (0, place, shown(value)))
            .collect();
        self.push(Moment {
            trees: vec![Some(Arc::new(recorded)), None],
            keys,
            ..moment(input, self.replay.moments.last().map_or(0, |last| last.turn))
        })
    }

    /// Gives the place among its notes of the breakpoint that it hit.
    ///
    /// # Errors
    /// Fails if it names a node that the tree lacks.
    pub fn tick(&mut self, tick: Tick) -> Result<Option<usize>, String> {
        let kind_of = |name: &str| {
            self.manifest
                .calls
                .iter()
                .find(|call| call.signature.name == name)
                .map(|call| call.kind)
        };
        let notes_of = |count: usize| {
            notes(tick.trace.iter().take(count).map(|(node, traced)| (*node, traced)), kind_of)
        };
        let hit = tick.hit.map(|hit| notes_of(hit).len());
        let notes = notes_of(usize::MAX);
        let log = tick
            .log
            .into_iter()
            .map(|(kind, node, text)| Line { seat: 0, kind, node, text })
            .collect();
        self.forced = tick.forced;
        self.push(Moment {
            detail: Some(Detail { notes, costs: tick.costs, log, findings: Vec::new() }),
            keys: tick.keys.iter().map(|(place, value)| (0, *place, shown(value))).collect(),
            fault: tick.fault.map(|fault| Box::new((0, fault))),
            ..moment(Input::Step, tick.time as u32)
        })?;
        Ok(hit)
    }

    /// Forgets the oldest moments if there are too many, and says whether it did.
    pub fn trim(&mut self) -> bool {
        let replay = &mut self.replay;
        let Some(cut) =
            replay.moments.len().checked_sub(MOST_MOMENTS).map(|excess| excess + MOST_MOMENTS / 2)
        else {
            return false;
        };
        let input = Input::Load(
            replay.files(cut).into_iter().map(|(path, text)| (path, Some(text))).collect(),
        );
        let keys = replay
            .keys(cut, 0)
            .into_iter()
            .enumerate()
            .map(|(place, value)| (0, place, value.to_owned()))
            .collect();
        let first = Moment {
            trees: vec![replay.tree(cut, 0).cloned(), None],
            keys,
            ..moment(input, replay.moments[cut].turn)
        };
        replay.moments.splice(..=cut, [Arc::new(first)]);
        true
    }
}
