//! Says in words why a move was made, and why a node did or did not run. It reads only the replay.

mod causes;
mod evidence;
mod machines;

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
    /// What the node did, in words.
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
    /// For each node, this holds how its last visit in this tick ended.
    statuses: Vec<Option<Status>>,
    tells_values: bool,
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
        Some(Self { replay, at, seat, tree, notes: &detail.notes, statuses, tells_values: true })
    }

    /// Makes it leave out every value, item and reason, since those may give away what a seat holds.
    #[must_use]
    pub fn without_values(self) -> Self {
        Self { tells_values: false, ..self }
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

    /// Explains the way from the root to the node that made the move, or else to where the tick ended, with the branches
    /// that were tried on the way.
    pub fn path(&self) -> Vec<Remark> {
        let mover = self.notes.iter().find(|(_, note)| *note == Note::Moved).map(|&(node, _)| node);
        let last = mover
            .or_else(|| std::iter::successors(Some(0), |&node| self.tried(node).pop()).last())
            .unwrap_or(0);
        let mut lineage: Vec<_> = self.tree.lineage(last).collect();
        lineage.reverse();
        // A state with no body ends its tick on a transition that was not taken.
        let is_resting = lineage.pop_if(|last| self.is_untaken(*last)).is_some();
        let mut path = Vec::new();
        for (depth, &node) in lineage.iter().enumerate() {
            if let Some(parent) = self.tree.nodes[node].parent {
                let mut earlier = self.tried(parent);
                earlier.truncate(earlier.iter().position(|&tried| tried == node).unwrap_or(0));
                path.extend(self.asides(&earlier, depth));
                path.extend(self.displaced_by(node, depth));
            }
            path.push(self.remark(node, depth));
        }
        if let Some(&state) = lineage.last().filter(|_| is_resting) {
            path.extend(self.asides(&self.tried(state), lineage.len()));
        }
        path
    }

    /// Tells of siblings that were tried and passed over.
    fn asides(&self, siblings: &[usize], depth: usize) -> Vec<Remark> {
        let others = siblings.iter().filter(|&&node| self.missed_event(node).is_none());
        let others = others.map(|&node| Remark {
            is_aside: true,
            text: self.outcome(node, false),
            evidence: self.evidence(self.culprit(node)),
            ..self.remark(node, depth)
        });
        self.missed_events(siblings, depth).into_iter().chain(others).collect()
    }

    /// Tells of the later siblings that were running, and were halted for a node to run.
    fn displaced_by(&self, node: usize, depth: usize) -> impl Iterator<Item = Remark> {
        let parent = self.tree.nodes[node].parent;
        let is_displaced = move |(other, note): &&(usize, Note)| {
            *note == Note::Halted
                && *other > node
                && self.tree.nodes[*other].parent == parent
                && self.kind(node) != "Transition"
                && self.kind(node) != "State"
        };
        self.notes.iter().filter(is_displaced).map(move |&(halted, _)| Remark {
            is_aside: true,
            text: format!("{} was halted, as {} took over", self.name(halted), self.name(node)),
            status: None,
            ..self.remark(halted, depth)
        })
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
        let text = match (self.kind(node), self.statuses[node]) {
            ("Transition", Some(Status::Success)) => self.transition(node, true),
            ("State", _) => format!("In the state {}", self.name(node)),
            _ => self.tree.nodes[node].label.to_string(),
        };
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

    /// Tells the time of a moment: "in this tick", "in turn 3" or "at 3 s".
    fn when(&self, at: usize) -> String {
        match self.replay.moments[at].turn {
            _ if at == self.at => "in this tick".to_owned(),
            second if self.replay.is_real_time() => format!("at {second} s"),
            turn => format!("in turn {turn}"),
        }
    }

    fn name(&self, node: usize) -> String {
        format!("“{}”", self.tree.nodes[node].label)
    }

    fn kind(&self, node: usize) -> &'a str {
        &self.tree.nodes[node].kind
    }
}
