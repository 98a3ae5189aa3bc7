//! Which nodes of some trees have been reached, for `test --coverage` and `run --coverage`.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value as Json;
use tickwright_arena::replay::{Note, Replay};
use tickwright_runtime::{Agent, Status, Traced};

use super::{Cell, Table};
use crate::text::words::clipped;

/// The nodes of each tree as they are written, by its file and then by their places in it.
#[derive(Debug, Default)]
pub struct Reach(BTreeMap<String, BTreeMap<usize, Counts>>);

#[derive(Debug, Default)]
struct Counts {
    label: String,
    depth: usize,
    ticks: usize,
    successes: usize,
    failures: usize,
}

/// A node of a tree whose subtrees have been expanded.
struct Expanded<'a> {
    parent: Option<usize>,
    file: &'a str,
    position: usize,
    label: &'a str,
}

impl Reach {
    /// Adds the last tick of an agent that is traced.
    pub fn add_tick(&mut self, agent: &Agent) {
        let program = agent.program();
        let nodes = program.nodes().map(|node| program.node(node)).map(|node| Expanded {
            parent: node.parent.map(|parent| parent.index()),
            file: node.file,
            position: node.position,
            label: node.label,
        });
        let ticked = agent.trace().filter_map(|(node, traced)| match traced {
            Traced::Ticked(status) => Some((node.index(), *status)),
            _ => None,
        });
        self.add(&nodes.collect::<Vec<_>>(), ticked);
    }

    /// Adds every tick of a match in which nothing was reloaded.
    pub fn add_match(&mut self, replay: &Replay) {
        for seat in 0..replay.setup().seats() {
            let Some(tree) = replay.tree(0, seat) else { continue };
            let nodes = tree.nodes.iter().map(|node| Expanded {
                parent: node.parent,
                file: &node.file,
                position: node.position,
                label: &node.label,
            });
            let notes = replay.ticks(replay.end(), seat).flat_map(|(_, tick)| &tick.notes);
            let ticked = notes.filter_map(|(node, note)| match note {
                Note::Ticked(status) => Some((*node, *status)),
                _ => None,
            });
            self.add(&nodes.collect::<Vec<_>>(), ticked);
        }
    }

    fn add(&mut self, nodes: &[Expanded<'_>], ticked: impl Iterator<Item = (usize, Status)>) {
        let parent_in_file = |node: &Expanded<'_>| {
            node.parent.map(|parent| &nodes[parent]).filter(|parent| parent.file == node.file)
        };
        for node in nodes {
            let of_file = self.0.entry(node.file.to_owned()).or_default();
            let depth =
                parent_in_file(node).map_or(0, |parent| of_file[&parent.position].depth + 1);
            let fresh = || Counts { label: node.label.to_owned(), depth, ..Counts::default() };
            of_file.entry(node.position).or_insert_with(fresh);
        }
        for (node, status) in ticked {
            let node = &nodes[node];
            // The calls that a `Subtree` chooses among are not written, and have its place.
            let is_choice =
                parent_in_file(node).is_some_and(|parent| parent.position == node.position);
            let counts = self.0.get_mut(node.file).and_then(|nodes| nodes.get_mut(&node.position));
            if let Some(counts) = counts.filter(|_| !is_choice) {
                counts.ticks += 1;
                counts.successes += usize::from(status == Status::Success);
                counts.failures += usize::from(matches!(status, Status::Failure | Status::Fault));
            }
        }
    }

    /// Whether the tree in a file was part of any that ran.
    pub fn has(&self, file: &str) -> bool {
        self.0.contains_key(file)
    }

    pub fn to_json(&self) -> Json {
        let rows = self.0.iter().flat_map(|(file, nodes)| {
            nodes.iter().map(|(&position, node)| {
                let place = [file.as_str().into(), position.into(), node.label.as_str().into()];
                [place, node.cells()].concat()
            })
        });
        Table::new("nodes", "file position node ticks successes failures", rows).to_json()
    }
}

impl Counts {
    fn cells(&self) -> [Cell; 3] {
        [self.ticks, self.successes, self.failures].map(Cell::from)
    }
}

/// A table for each file.
impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (file, nodes) in &self.0 {
            let rows = nodes.values().map(|node| {
                let indent = "  ".repeat(node.depth.min(20));
                let remark = if node.ticks == 0 { " (never ran)" } else { "" };
                let label = Cell::Text(format!("{indent}{}{remark}", clipped(&node.label, 40)));
                [label].into_iter().chain(node.cells()).collect()
            });
            let reached = nodes.values().filter(|node| node.ticks > 0).count();
            let table = Table::new("nodes", "node ticks successes failures", rows);
            write!(f, "\n{file}: {reached} of {} nodes reached\n{table}\n", nodes.len())?;
        }
        Ok(())
    }
}
