//! Settles which nodes are in the result, and under which parents.
//!
//! A node is *contested* if the two sides differ in that. Contested nodes that only make sense together form a *cluster*,
//! such as a deleted branch, or a new wrapper and the node that went into it. A cluster is merged node by node if that
//! works out. Otherwise it is one conflict, and all of it comes from the side that is picked.

use std::collections::BTreeMap;

use super::versions::{TOP, Versions};
use super::{Aspect, Conflict, Difference, Picks, Side, Topic, words};
use crate::{Kind, MAX_DEPTH};

pub struct Places {
    /// For each node, the side whose place it takes, or `None` if both sides have changed it.
    verdicts: Vec<Option<Side>>,
    /// For each node, a member of its cluster that is nearer to that cluster's leader. A leader has itself.
    links: Vec<usize>,
    /// Whether each cluster is a conflict, indexed by its leader.
    is_conflict: Vec<bool>,
    /// The parents whose kind goes with a cluster of their children, each with one of those.
    tied_kinds: BTreeMap<usize, usize>,
    /// For each node, the side that it has been given, and its children in no order.
    sides: Vec<Side>,
    pub children: Vec<Vec<usize>>,
}

impl Places {
    pub fn settle(versions: &Versions<'_>, picks: &Picks) -> Self {
        let count = versions.count();
        let mut places = Self {
            verdicts: (0..count).map(|node| verdict(versions, node)).collect(),
            links: (0..count).collect(),
            is_conflict: vec![false; count],
            tied_kinds: BTreeMap::new(),
            sides: Vec::new(),
            children: Vec::new(),
        };
        places.form_clusters(versions);
        // Trying both sides throughout first makes the conflicts the same whatever is picked.
        let trials = [&Picks::all(Side::Ours), &Picks::all(Side::Theirs), picks];
        while trials.iter().any(|picks| places.mend(versions, picks)) {}
        places
    }

    fn form_clusters(&mut self, versions: &Versions<'_>) {
        let contested = || (0..versions.count()).filter(|&node| is_contested(versions, node));
        for node in contested() {
            for parent in versions.parents(node)[1..].iter().flatten() {
                if versions.is_one_sided(*parent) {
                    self.join(node, *parent);
                }
            }
        }
        let parent_of = |node: usize| Some(self.verdicts[node]?.of(versions.parents(node)));
        let is_stranded = |&node: &usize| match parent_of(node) {
            None => true,
            Some(parent) => parent.is_some_and(|parent| parent_of(parent) == Some(None)),
        };
        for node in contested().filter(is_stranded).collect::<Vec<_>>() {
            let leader = self.leader(node);
            self.is_conflict[leader] = true;
        }
    }

    fn leader(&self, mut node: usize) -> usize {
        while self.links[node] != node {
            node = self.links[node];
        }
        node
    }

    /// Says whether they were in different clusters.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let leaders = [self.leader(one), self.leader(other)];
        let first = leaders[0].min(leaders[1]);
        self.is_conflict[first] = leaders.iter().any(|&leader| self.is_conflict[leader]);
        for node in [one, other, leaders[0], leaders[1]] {
            self.links[node] = first;
        }
        leaders[0] != leaders[1]
    }

    /// Makes one conflict of some nodes' clusters, and says whether that is news.
    fn tie(&mut self, nodes: &[usize]) -> bool {
        let Some(&first) = nodes.first() else { return false };
        let mut is_news = false;
        for &node in nodes {
            is_news |= self.join(first, node);
        }
        let leader = self.leader(first);
        !std::mem::replace(&mut self.is_conflict[leader], true) || is_news
    }

    /// Places the nodes as `picks` would. Where that gives no sound tree, it makes a conflict of the nodes that are to
    /// blame, and says so.
    fn mend(&mut self, versions: &Versions<'_>, picks: &Picks) -> bool {
        let flipped = picks.exceptions.iter().filter(|topic| topic.aspect == Aspect::Place);
        let flipped: Vec<_> = flipped.map(|topic| self.leader(topic.node)).collect();
        let side_of = |node: usize| match (self.leader(node), self.verdicts[node]) {
            (leader, Some(side)) if !self.is_conflict[leader] => side,
            (leader, _) if flipped.contains(&leader) => picks.usual.other(),
            _ => picks.usual,
        };
        self.sides = (0..versions.count()).map(side_of).collect();
        let parents: Vec<_> =
            (0..versions.count()).map(|node| self.sides[node].of(versions.parents(node))).collect();
        self.children = vec![Vec::new(); versions.count()];
        for (node, parent) in parents.iter().enumerate().skip(1) {
            if let Some(parent) = *parent {
                self.children[parent].push(node);
            }
        }
        let mut is_mended = false;
        for mut chain in endless_chains(&parents) {
            chain.retain(|&node| is_contested(versions, node));
            is_mended |= self.tie(&chain);
        }
        for parent in 0..versions.count() {
            if self.is_overfull(versions, parent, picks) {
                let mut rivals = versions.children(parent)[1..].concat();
                rivals.retain(|&child| is_contested(versions, child));
                is_mended |= self.tie(&rivals);
                let [_, ours, theirs] = versions.rows(parent).map(|row| row.map(|row| row.kind()));
                if let Some(&rival) = rivals.first().filter(|_| ours != theirs) {
                    is_mended |= self.tied_kinds.insert(parent, rival).is_none();
                }
            }
        }
        is_mended
    }

    /// Whether a node has more children than its kind takes, although it had not on either side.
    fn is_overfull(&self, versions: &Versions<'_>, node: usize, picks: &Picks) -> bool {
        let rows = versions.rows(node);
        let kinds = rows.map(|row| row.map(|row| row.kind()));
        let most = |kind: Option<&str>| match kind.and_then(Kind::named) {
            _ if node == TOP => 1,
            kind => kind.map_or(usize::MAX, |kind| kind.arity.most()),
        };
        let picked = || picks.side(&Topic { node, aspect: Aspect::Kind });
        let side = self.side_of_kind(node).or(versions.verdict(&kinds)).unwrap_or_else(picked);
        let was_sound =
            |side: Side| side.of(rows).is_none_or(|row| row.children.len() <= most(side.of(kinds)));
        self.children[node].len() > most(side.of(kinds)) && Side::BOTH.into_iter().all(was_sound)
    }

    /// Gives the side that a node's kind must come from, if that goes with its children.
    pub fn side_of_kind(&self, node: usize) -> Option<Side> {
        self.tied_kinds.get(&node).map(|&child| self.sides[child])
    }

    pub fn conflicts(&self, versions: &Versions<'_>) -> Vec<Conflict> {
        let mut clusters = BTreeMap::<_, Vec<_>>::new();
        for node in (0..versions.count()).filter(|&node| self.is_conflict[self.leader(node)]) {
            clusters.entry(self.leader(node)).or_default().push(node);
        }
        let conflict = |nodes: Vec<usize>| {
            let one_sided = nodes.iter().find(|&&node| versions.is_one_sided(node));
            let node = *one_sided.filter(|_| !versions.has_ancestor()).unwrap_or(&nodes[0]);
            let difference = match versions.parents(node) {
                [_, None, _] => Difference::Removed,
                [_, _, None] => Difference::Added,
                _ => Difference::Moved,
            };
            Conflict {
                topic: Topic { node, aspect: Aspect::Place },
                difference,
                about: words::title(versions, node),
                sides: Side::BOTH.map(|side| words::places(versions, node, &nodes, side)),
                nodes,
                under: None,
            }
        };
        clusters.into_values().map(conflict).collect()
    }
}

fn is_contested(versions: &Versions<'_>, node: usize) -> bool {
    let [_, ours, theirs] = versions.parents(node);
    ours != theirs
}

/// Gives the side that has moved, added or deleted a node. To delete what the other side has edited is a conflict.
fn verdict(versions: &Versions<'_>, node: usize) -> Option<Side> {
    let parents = versions.parents(node);
    let side = versions.verdict(&parents)?;
    (side.of(parents).is_some() || !versions.is_edited(node, side.other())).then_some(side)
}

/// Gives each ring of nodes that are each other's ancestors, and each chain that makes the tree too deep.
fn endless_chains(parents: &[Option<usize>]) -> Vec<Vec<usize>> {
    /// The depth of a node that is in a ring, or below one.
    const LOST: usize = usize::MAX;
    let mut depths = vec![None; parents.len()];
    depths[TOP] = Some(0);
    let mut visited_from = vec![TOP; parents.len()];
    let mut chains = Vec::new();
    let lineage = |node| std::iter::successors(Some(node), |&node: &usize| parents[node]);
    for start in (0..parents.len()).filter(|&node| parents[node].is_some()) {
        let mut path = Vec::new();
        let mut depth = LOST;
        for node in lineage(start) {
            if let Some(known) = depths[node] {
                depth = known;
                break;
            } else if visited_from[node] == start {
                chains.push(path.iter().copied().skip_while(|&below| below != node).collect());
                break;
            }
            visited_from[node] = start;
            path.push(node);
        }
        for node in path.into_iter().rev() {
            depth = depth.saturating_add(1);
            depths[node] = Some(depth);
            if depth == MAX_DEPTH + 1 {
                chains.push(lineage(node).take(depth).collect());
            }
        }
    }
    chains
}
