//! From a replay's nodes to the editor's. A file with no ids is given the ones that the editor gave it.

use std::collections::BTreeMap;

use tickwright_arena::replay::Replay;

use crate::editor::model::{Content, Id, NodeRef};

#[derive(Default)]
pub struct Names {
    /// The ids of each file's nodes in order, by the moment that loaded it.
    ids: BTreeMap<usize, BTreeMap<String, Vec<Id>>>,
    /// The last moment that was asked about, and its version. Finding one means looking back.
    latest: Option<(usize, usize)>,
}

impl Names {
    fn ids(&mut self, replay: &Replay, at: usize, file: &str) -> &[Id] {
        let version = self
            .latest
            .filter(|latest| latest.0 == at)
            .map_or_else(|| replay.version(at), |latest| latest.1);
        self.latest = Some((at, version));
        let files = self.ids.entry(version).or_default();
        if !files.contains_key(file) {
            let content = replay.sources(version).get(file).map(|text| Content::read(file, text));
            let nodes = content.iter().filter_map(Content::document).flat_map(|tree| tree.nodes());
            files.insert(
                file.to_owned(),
                nodes.map(|node| node.id().unwrap_or_default().into()).collect(),
            );
        }
        &files[file]
    }

    pub fn of(
        &mut self,
        replay: &Replay,
        at: usize,
        file: &str,
        position: usize,
    ) -> Option<NodeRef> {
        Some((file.to_owned(), self.ids(replay, at, file).get(position)?.clone()))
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
        self.ids(replay, at, file).iter().position(|other| other == id)
    }
}
