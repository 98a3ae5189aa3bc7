//! What each node and each card did over many games, and how those games ended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Agent, Program, Status, Text, Traced};

use super::add_up;
use crate::Match;

/// Some of a side's games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Share {
    /// The number of these games.
    pub games: usize,
    /// What the side took from them: 2 for a win and 1 for a draw.
    pub half_points: usize,
}

impl Share {
    fn of_game(counts: bool, half_points: u8) -> Self {
        Self { games: counts.into(), half_points: usize::from(counts) * usize::from(half_points) }
    }

    fn merge(&mut self, other: Self) {
        add_up([&mut self.games, &mut self.half_points], [other.games, other.half_points]);
    }

    /// The side's score in them, from 0 to 1, if there are any.
    pub fn score(self) -> Option<f64> {
        (self.games > 0).then(|| self.half_points as f64 / 2.0 / self.games as f64)
    }
}

/// A node as it is written, with all the calls of its subtree together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeUse {
    /// The path of the file that the node is written in.
    pub file: Text,
    /// Its place in that file's nodes.
    pub position: usize,
    /// Its name, or else its leaf, tree or kind.
    pub label: Text,
    /// How far below the root it is first used.
    pub depth: usize,
    /// How often it was ticked.
    pub ticks: usize,
    /// How often it ended in success.
    pub successes: usize,
    /// How often in failure or a fault.
    pub failures: usize,
    /// The games in which it was ticked.
    pub ran: Share,
    /// The games in which the node succeeded.
    pub succeeded: Share,
}

impl NodeUse {
    pub(super) fn end_game(&mut self, half_points: u8) {
        self.ran = Share::of_game(self.ticks > 0, half_points);
        self.succeeded = Share::of_game(self.successes > 0, half_points);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        add_up(
            [&mut self.ticks, &mut self.successes, &mut self.failures],
            [other.ticks, other.successes, other.failures],
        );
        self.ran.merge(other.ran);
        self.succeeded.merge(other.succeeded);
    }
}

/// Counts an agent's ticks in one game.
pub(super) struct Counter {
    pub nodes: Vec<NodeUse>,
    /// The place among those of each node of its program. The calls that a `Subtree` chooses among have none, since they
    /// are not written.
    places: Vec<Option<usize>>,
}

impl Counter {
    pub fn new(agent: &Agent) -> Self {
        Self::of(agent.program())
    }

    pub fn of(program: &Program) -> Self {
        let mut known = BTreeMap::new();
        let mut depths = Vec::new();
        let mut nodes = Vec::new();
        let mut places = Vec::new();
        for info in program.nodes().map(|node| program.node(node)) {
            let depth = info.parent.map_or(0, |parent| depths[parent.index()] + 1);
            let parent = info.parent.map(|parent| program.node(parent));
            if parent
                .is_some_and(|above| (above.file, above.position) == (info.file, info.position))
            {
                depths.push(depth - 1);
                places.push(None);
                continue;
            }
            depths.push(depth);
            let place = *known.entry((info.file, info.position)).or_insert_with(|| {
                nodes.push(NodeUse {
                    file: info.file.into(),
                    position: info.position,
                    label: info.label.into(),
                    depth,
                    ..NodeUse::default()
                });
                nodes.len() - 1
            });
            places.push(Some(place));
        }
        Self { nodes, places }
    }

    /// Adds how often each node of its program was ticked, succeeded and failed.
    pub fn add_counts(&mut self, counts: &[[usize; 3]]) {
        for (place, &counts) in self.places.iter().zip(counts) {
            if let Some(node) = place.map(|place| &mut self.nodes[place]) {
                add_up([&mut node.ticks, &mut node.successes, &mut node.failures], counts);
            }
        }
    }

    pub fn add_tick(&mut self, agent: &Agent) {
        for (node, traced) in agent.trace() {
            let &Traced::Ticked(status) = traced else { continue };
            let Some(place) = self.places[node.index()] else { continue };
            let node = &mut self.nodes[place];
            node.ticks += 1;
            node.successes += usize::from(status == Status::Success);
            node.failures += usize::from(matches!(status, Status::Failure | Status::Fault));
        }
    }
}

/// What a side did with a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CardUse {
    /// How often it was bought.
    pub purchases: usize,
    /// The games in which it was.
    pub bought: Share,
    turns: usize,
}

impl CardUse {
    /// The mean turn of its purchases, counting both players' turns.
    pub fn usual_turn(&self) -> Option<f64> {
        (self.purchases > 0).then(|| self.turns as f64 / self.purchases as f64)
    }

    pub(super) fn end_game(&mut self, half_points: u8) {
        self.bought = Share::of_game(true, half_points);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        add_up([&mut self.purchases, &mut self.turns], [other.purchases, other.turns]);
        self.bought.merge(other.bought);
    }
}

pub(super) fn cards_of(game: &Match, seat: usize) -> BTreeMap<String, CardUse> {
    let mut cards = BTreeMap::<_, CardUse>::new();
    for (name, turn) in game.turns().map(|turns| turns.cards_played(seat)).unwrap_or_default() {
        cards.entry(name.to_string()).or_default().merge(&CardUse {
            purchases: 1,
            turns: turn as usize,
            ..CardUse::default()
        });
    }
    cards
}
