//! From a replay's nodes to the editor's. A file with no ids is given the ones that the editor gave it.

use std::collections::BTreeMap;

use tickwright_arena::replay::Replay;
use tickwright_runtime::Node;

use crate::editor::model::{Content, NodeRef};

#[derive(Default)]
pub struct Names {
    /// Each file's nodes in order, by the moment that loaded it.
    nodes: BTreeMap<usize, BTreeMap<String, Vec<Node>>>,
    /// The last moment that was asked about, and its version. Finding one means looking back.
    latest: Option<(usize, usize)>,
}

impl Names {
    fn nodes(&mut self, replay: &Replay, at: usize, file: &str) -> &[Node] {
        let version = self
            .latest
            .filter(|latest| latest.0 == at)
            .map_or_else(|| replay.version(at), |latest| latest.1);
        self.latest = Some((at, version));
        let files = self.nodes.entry(version).or_default();
        if !files.contains_key(file) {
            let content = replay.sources(version).get(file).map(|text| Content::read(file, text));
            let nodes = content.iter().filter_map(Content::document).flat_map(|tree| tree.nodes());
            files.insert(file.to_owned(), nodes.cloned().collect());
        }
        &files[file]
    }

    pub fn node(
        &mut self,
        replay: &Replay,
        at: usize,
        file: &str,
        position: usize,
    ) -> Option<&Node> {
        self.nodes(replay, at, file).get(position)
    }

    pub fn of(
        &mut self,
        replay: &Replay,
        at: usize,
        file: &str,
        position: usize,
    ) -> Option<NodeRef> {
        Some((file.to_owned(), self.node(replay, at, file, position)?.id()?.into()))
    }

    pub fn of_charted(
        &mut self,
        replay: &Replay,
        at: usize,
        seat: usize,
        node: usize,
    ) -> Option<NodeRef> {
        let node = replay.tree(at, seat)?.nodes.get(node)?;
        self.of(replay, at, &node.file, node.position)
    }

    pub fn position(&mut self, replay: &Replay, at: usize, (file, id): &NodeRef) -> Option<usize> {
        self.nodes(replay, at, file).iter().position(|node| node.id() == Some(id))
    }
}
