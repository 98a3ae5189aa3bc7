//! What an attached game streams, or a recording holds of one agent, kept as a replay so that the debugger can look at it.
//! It is not played again as a match is.

use std::sync::{Arc, OnceLock};

use tickwright_runtime::attach::protocol::{Tick, Tree};
use tickwright_runtime::attach::view::{Shown, TickPlace};
use tickwright_runtime::{CallKind, LeafKind, Limits, LogKind, Manifest, Project, Sources, Text};
use tickwright_world::{Pace, TICK, WorldSpec};

use super::file::check;
use super::note::notes;
use super::shown::shown;
use super::{Detail, Header, Input, Line, Moment, Note, RecordedNode, RecordedTree, Replay};
use crate::{MatchSetup, Played, PlayerSpec};

/// When it has this many moments, the older half goes.
const MOST_MOMENTS: usize = 4000;

/// One agent's ticks, in the first seat. A game may send anything, so all of it is checked as a file would be.
#[derive(Clone, Debug)]
pub struct Feed {
    replay: Replay,
    manifest: Manifest,
    /// The game's latest files, compiled once it matters which fields their Lua reads.
    project: OnceLock<Project>,
    sizes: [usize; 2],
    /// For each moment that is a tick of a record, where it is there.
    places: Vec<Option<TickPlace>>,
    /// The agent's entity and its name, if those are known.
    actor: Option<(usize, String)>,
    /// Other agents' lines, which wait for the next tick.
    lines: Vec<Line>,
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
    /// Starts a feed for the agent that runs this tree.
    ///
    /// # Errors
    /// Fails if the tree does not hold together.
    pub fn new(manifest: &Manifest, tree: Tree) -> Result<Self, String> {
        Self::named(manifest, tree, None)
    }

    /// Starts a feed as [`new`](Self::new) does, for an agent whose entity and name may be known.
    #[doc(hidden)]
    pub fn named(
        manifest: &Manifest,
        tree: Tree,
        agent: Option<(u64, &str)>,
    ) -> Result<Self, String> {
        let root = tree.nodes.first().map(|(.., (file, _))| file.clone()).unwrap_or_default();
        let mut setup = MatchSetup::new([PlayerSpec::Tree(root), PlayerSpec::Random], 0);
        // So that it is never taken for a built-in world of the same name.
        setup.world = format!("{} (attached)", manifest.world);
        let Limits { instructions, memory_bytes, .. } = Limits::default();
        let mut spec = WorldSpec::new(&setup.world, &manifest.world);
        spec.pace = Pace::RealTime { tick: TICK };
        let header = Header {
            rules: 0,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            setup,
            instructions,
            memory_bytes,
            mocks: Default::default(),
            spec: Some(spec),
        };
        let mut feed = Self {
            replay: Replay { header, moments: Vec::new(), worlds: Default::default() },
            manifest: manifest.clone(),
            project: OnceLock::new(),
            sizes: [0; 2],
            places: Vec::new(),
            actor: agent.map(|(entity, name)| (entity as usize, name.to_owned())),
            lines: Vec::new(),
            forced: Vec::new(),
        };
        feed.load(tree).map(|()| feed)
    }

    /// Gives the moments that are still kept, as a replay.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    fn push(&mut self, moment: Moment) -> Result<(), String> {
        check(&moment, self.replay.moments.is_empty(), &mut self.sizes)
            .map_err(|why| format!("the game's message is garbled: {why}"))?;
        self.replay.moments.push(Arc::new(moment));
        self.places.push(None);
        Ok(())
    }

    /// Adds a tree or a tick from a record, and gives what [`tick`](Self::tick) does.
    #[doc(hidden)]
    pub fn show(&mut self, shown: Shown) -> Result<Option<usize>, String> {
        match shown {
            Shown::Tree(tree) => self.load(tree).map(|()| None),
            Shown::Tick(tick, place) => {
                let hit = self.tick(tick)?;
                self.places[self.replay.end()] = Some(place);
                Ok(hit)
            }
        }
    }

    /// Gives, for each moment, where it is in the record, if it is a tick of one.
    #[doc(hidden)]
    pub fn places(&self) -> &[Option<TickPlace>] {
        &self.places
    }

    /// Gives a copy that ends before a tick of the record.
    #[doc(hidden)]
    #[must_use]
    pub fn before_tick(&self, tick: u64) -> Self {
        let end =
            self.places.iter().position(|place| place.is_some_and(|place| place.tick >= tick));
        let mut copy = self.clone();
        copy.project = OnceLock::new();
        copy.places.truncate(end.unwrap_or(usize::MAX));
        copy.replay.moments.truncate(copy.places.len());
        copy.sizes[0] = copy.replay.tree(copy.replay.end(), 0).map_or(0, |tree| tree.nodes.len());
        copy
    }

    /// Adds a line that is not the agent's own to its next tick. `agent` is the name of the one whose it is.
    #[doc(hidden)]
    pub fn add_line(&mut self, agent: Text, kind: LogKind, text: String) {
        if self.lines.len() < MOST_MOMENTS {
            self.lines.push(Line { seat: 0, agent: Some(agent), kind, node: None, text });
        }
    }

    /// Takes up the tree that the agent runs after a reload.
    ///
    /// # Errors
    /// Fails as [`new`](Self::new) does.
    pub fn load(&mut self, tree: Tree) -> Result<(), String> {
        self.project = OnceLock::new();
        let before = self.replay.files(self.replay.end());
        let mut sources = Sources::new();
        for (path, text) in &tree.files {
            sources.insert(path, text);
        }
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
                trigger: None,
                file: file.into(),
                position,
            });
        let mut recorded = RecordedTree::explained(
            nodes,
            tree.keys.iter().map(|(tree, name, _)| (tree.clone(), name.clone())).collect(),
            &sources,
        );
        recorded.actor.clone_from(&self.actor);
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
            let call = self.manifest.calls.iter().find(|call| call.signature.name == name);
            let is_action =
                || self.manifest.leaf(name).is_some_and(|leaf| leaf.kind == LeafKind::Action);
            call.map(|call| call.kind).or_else(|| is_action().then_some(CallKind::Intent))
        };
        let end = self.replay.end();
        let fields_read = |node: usize, query: &str| {
            let project = self.project.get_or_init(|| {
                let mut host = self.manifest.clone();
                host.leaves.retain(|leaf| leaf.declared_at.is_none());
                Project::compile(&self.replay.sources(end), &host)
            });
            let written = self.replay.tree(end, 0).and_then(|tree| tree.nodes.get(node));
            written
                .map(|written| project.fields_read(&written.file, written.position, query))
                .unwrap_or_default()
        };
        let notes_of = |count: usize| {
            let trace = tick.trace.iter().take(count).map(|(node, traced)| (*node, traced));
            notes(trace, kind_of, fields_read)
        };
        let hit = tick.hit.map(|hit| notes_of(hit).len());
        let notes = notes_of(usize::MAX);
        let own = tick.log.into_iter().map(|(kind, node, text)| Line {
            seat: 0,
            agent: None,
            kind,
            node,
            text,
        });
        let log = self.lines.drain(..).chain(own).collect();
        self.forced = tick.forced;
        self.push(Moment {
            played: commands_in(&notes),
            detail: Some(Detail {
                notes,
                costs: tick.costs,
                log,
                findings: Vec::new(),
                time: Some(tick.time),
            }),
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
        self.places.splice(..=cut, [None]);
        true
    }
}

/// All the commands of a tick together are its move.
fn commands_in(notes: &[(usize, Note)]) -> Option<Played> {
    let commands = notes.iter().filter_map(|(_, note)| {
        if let Note::Did(command) = note { Some(&**command) } else { None }
    });
    let all = Vec::from_iter(commands).join(", ");
    (!all.is_empty()).then(|| Played {
        seat: 0,
        story: format!("does {all}"),
        pattern: all.clone(),
        notation: all,
        think_seconds: 0.0,
        gestures: Vec::new(),
        mood: None,
        emote: None,
        stalled: false,
    })
}
