//! What a debugger asks of a project about the Lua behind its trees.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Project;
use crate::lua::lint::FieldReads;
use crate::program::op::Target;
use crate::sources::tree_name;
use crate::{Program, Text};

/// The fields that the project's Lua reads.
#[derive(Debug, Default)]
pub(super) struct LuaReads {
    /// The fields that each script reads, by its path.
    pub scripts: FxHashMap<String, FieldReads>,
    /// The fields that each chunk of inline Lua reads, by its text.
    pub inline: FxHashMap<String, FieldReads>,
    /// For each leaf, the path of its script, and the line on which its function starts.
    pub leaves: FxHashMap<Text, (String, usize)>,
}

impl Project {
    /// Gives the names that the Lua of a node, at a position in a file, may read from the answer of a query.
    #[doc(hidden)]
    pub fn fields_read(&self, file: &str, position: usize, query: &str) -> BTreeSet<&str> {
        let reads = &self.0.reads;
        let nodes = self.0.trees.get(&tree_name(file)).map_or(&[][..], |tree| &tree.unit.nodes);
        let node = nodes.get(nodes.partition_point(|node| (node.position as usize) < position));
        let mut names = BTreeSet::new();
        for call in node.into_iter().flat_map(|node| node.calls()) {
            match &call.target {
                Target::Inline(chunk) if let Some(own) = reads.inline.get(&**chunk) => {
                    names.extend(FieldReads::of_answer(&[own], 0, query));
                }
                Target::Script(leaf) => names.extend(self.read_by(leaf, query)),
                _ => {}
            }
        }
        names
    }

    /// Gives the calls to the world that a leaf's own function makes, and the functions that it calls.
    #[doc(hidden)]
    pub fn calls_behind(&self, leaf: &str) -> BTreeSet<&str> {
        let named = self.read_by(leaf, "");
        let of_scripts =
            self.scripts_behind(leaf).into_iter().flat_map(|script| self.world_calls(script));
        of_scripts.map(|(name, _)| name).filter(|name| named.contains(name)).collect()
    }

    fn read_by(&self, leaf: &str, query: &str) -> BTreeSet<&str> {
        let reads = &self.0.reads;
        let Some((script, line)) = reads.leaves.get(leaf) else { return BTreeSet::new() };
        let mut files = self.scripts_behind(leaf);
        files.sort_by_key(|file| file != script);
        let chunks: Vec<_> = files.into_iter().filter_map(|file| reads.scripts.get(file)).collect();
        FieldReads::of_answer(&chunks, *line, query)
    }

    /// Gives the path of each tree in a program, and of each script behind its leaves.
    #[doc(hidden)]
    pub fn files_behind<'a>(&'a self, program: &'a Program) -> BTreeSet<&'a str> {
        let mut files = BTreeSet::new();
        let mut leaves = BTreeSet::new();
        for unit in program.frames.iter().map(|frame| &frame.unit) {
            if !files.insert(&*unit.file) {
                continue;
            }
            for call in unit.nodes.iter().flat_map(|node| node.calls()) {
                if let Target::Script(leaf) = &call.target {
                    leaves.insert(leaf);
                }
            }
        }
        files.extend(leaves.into_iter().flat_map(|leaf| self.scripts_behind(leaf)));
        files
    }
}
