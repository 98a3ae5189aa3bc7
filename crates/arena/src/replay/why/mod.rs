//! Says in words why a move was made, and why a node did or did not run. It reads only the replay.

mod causes;
mod evidence;

use tickwright_runtime::Status;

use super::{Note, RecordedTree, Replay};

/// One line of an explanation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Remark {
    /// The node that it is about, by its place in the tree.
    pub node: usize,
    /// How that node's tick ended, if it was ticked.
    pub status: Option<Status>,
    /// How far down the tree it is.
    pub depth: usize,
    /// Whether it was tried and passed over, rather than being on the path.
    pub is_aside: bool,
    /// What it did.
    pub text: String,
    /// The values that it read, the answers that it got and the scores that it gave, a line each.
    pub evidence: Vec<String>,
}

/// One tick of one seat, to ask questions of.
#[derive(Debug)]
pub struct Why<'a> {
    replay: &'a Replay,
    at: usize,
    seat: usize,
    tree: &'a RecordedTree,
    notes: &'a [(usize, Note)],
    /// By node: how its last visit in this tick ended.
    statuses: Vec<Option<Status>>,
}

impl<'a> Why<'a> {
    /// A seat's latest tick up to a moment, unless there is none on record.
    pub fn of(replay: &'a Replay, at: usize, seat: usize) -> Option<Self> {
        let (at, detail) = replay.ticks(at, seat).next()?;
        let tree = replay.tree(at, seat)?;
        let mut statuses = vec![None; tree.nodes.len()];
        for (node, note) in &detail.notes {
            if let Note::Ticked(status) = note {
                statuses[*node] = Some(*status);
            }
        }
        Some(Self { replay, at, seat, tree, notes: &detail.notes, statuses })
    }

    /// The place of that tick's moment.
    pub fn moment(&self) -> usize {
        self.at
    }

    /// The tree as it was then.
    pub fn tree(&self) -> &'a RecordedTree {
        self.tree
    }

    /// The former name of [`tree`](Self::tree).
    #[deprecated(since = "0.1.1", note = "it is now called `tree`")]
    pub fn chart(&self) -> &'a RecordedTree {
        self.tree
    }

    /// From the root to the node that made the move, or else to where the tick ended, with the
    /// branches that were tried on the way.
    pub fn path(&self) -> Vec<Remark> {
        let mover = self.notes.iter().find(|(_, note)| *note == Note::Moved).map(|&(node, _)| node);
        let last = mover
            .or_else(|| std::iter::successors(Some(0), |&node| self.tried(node).pop()).last())
            .unwrap_or(0);
        let mut lineage: Vec<_> = self.tree.lineage(last).collect();
        lineage.reverse();
        let mut path = Vec::new();
        for (depth, &node) in lineage.iter().enumerate() {
            let siblings =
                self.tree.nodes[node].parent.map(|parent| self.tried(parent)).unwrap_or_default();
            for earlier in siblings.into_iter().take_while(|&sibling| sibling != node) {
                let culprit = self.culprit(earlier);
                path.push(Remark {
                    is_aside: true,
                    text: self.outcome(earlier, false),
                    evidence: self.evidence(culprit),
                    ..self.remark(earlier, depth)
                });
            }
            path.push(self.remark(node, depth));
        }
        path
    }

    /// Why a node of a file did what it did in this tick, or what kept it from running. Of several
    /// calls of one subtree, it is the one that came nearest to running. Its evidence is that of the
    /// node that decided the matter, which is the remark's `node`.
    pub fn node(&self, file: &str, position: usize) -> Option<Remark> {
        let distance = |&node: &usize| {
            self.tree.lineage(node).take_while(|&above| self.statuses[above].is_none()).count()
        };
        let node = self.tree.find(file, position).min_by_key(distance)?;
        let (text, culprit) = if self.statuses[node].is_some() {
            (self.outcome(node, true), self.culprit(node))
        } else {
            self.obstacle(node)
        };
        Some(Remark { text: text + ".", status: self.statuses[node], ..self.remark(culprit, 0) })
    }

    fn remark(&self, node: usize, depth: usize) -> Remark {
        let text = self.tree.nodes[node].label.to_string();
        Remark {
            node,
            status: self.statuses[node],
            depth,
            is_aside: false,
            text,
            evidence: self.evidence(node),
        }
    }

    /// The children that were ticked, in the order of their last visits.
    fn tried(&self, parent: usize) -> Vec<usize> {
        let mut seen = std::collections::BTreeSet::new();
        let is_child = |(node, note): &&(usize, Note)| {
            matches!(note, Note::Ticked(_)) && self.tree.nodes[*node].parent == Some(parent)
        };
        let mut tried: Vec<_> = self
            .notes
            .iter()
            .rev()
            .filter(is_child)
            .map(|&(node, _)| node)
            .filter(|&node| seen.insert(node))
            .collect();
        tried.reverse();
        tried
    }

    fn name(&self, node: usize) -> String {
        format!("“{}”", self.tree.nodes[node].label)
    }

    fn kind(&self, node: usize) -> &'a str {
        &self.tree.nodes[node].kind
    }
}
