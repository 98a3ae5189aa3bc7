//! Merges the order of a node's children, or of a map's entries.
//!
//! The base's items mark out the places, including those that are gone. An item that a side has left in order keeps its
//! place. One that it has added or moved goes midway between its neighbours that kept theirs, so a wrapper takes the place
//! of what it wraps. Where both sides put something in one gap, ours comes first.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Aspect, Merger, Side, Topic, words};

/// Comparing every two of more siblings than this would take long, so reordering them on both sides is a conflict.
const MOST_COMPARED: usize = 2000;

/// Where a side has an item. Places count from 1, and 0 is before them all.
#[derive(Clone, Copy)]
struct Spot {
    /// The places that it lies between. They are equal if it has kept its own.
    after: usize,
    before: usize,
    /// The item's index in that side's list.
    index: usize,
    /// Whether all that the side has put in this gap comes from elsewhere in the list.
    is_only_moved: bool,
}

impl Spot {
    fn is_new(self) -> bool {
        self.after != self.before
    }

    fn overlaps(self, other: Self) -> bool {
        self.after.max(other.after) < self.before.min(other.before)
    }

    fn sort_key(self, side: Side) -> SortKey {
        // Which of two swapped items has moved is a guess, so it must not push a new one away from an end of the list.
        let goes_late = self.is_only_moved == (self.after == 0);
        [self.after + self.before, goes_late.into(), side as usize, self.index, 0]
    }
}

type SortKey = [usize; 5];

fn spots<T: Copy + Eq + Hash>(base: &[T], list: &[T]) -> FxHashMap<T, Spot> {
    let places: FxHashMap<_, _> = base.iter().copied().zip(1..).collect();
    let places: Vec<_> = list.iter().map(|item| places.get(item).copied()).collect();
    let kept = longest_rise(&places);
    let mut spots = FxHashMap::default();
    let mut after = 0;
    let mut start = 0;
    for end in kept.into_iter().chain([list.len()]) {
        let before = places.get(end).copied().flatten().unwrap_or(base.len() + 1);
        let is_only_moved = places[start..end].iter().all(Option::is_some);
        for (index, &item) in list.iter().enumerate().take(end + 1).skip(start) {
            let after = if index == end { before } else { after };
            spots.insert(item, Spot { after, before, index, is_only_moved });
        }
        after = before;
        start = end + 1;
    }
    spots
}

/// Gives the indexes of a longest run of rising numbers, which need not be next to each other.
fn longest_rise(numbers: &[Option<usize>]) -> Vec<usize> {
    // For each length, where the run of that length with the lowest end does end.
    let mut ends = Vec::<usize>::new();
    let mut previous = vec![None; numbers.len()];
    for index in (0..numbers.len()).filter(|&index| numbers[index].is_some()) {
        let length = ends.partition_point(|&end| numbers[end] < numbers[index]);
        previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut run: Vec<_> =
        std::iter::successors(ends.last().copied(), |&index| previous[index]).collect();
    run.reverse();
    run
}

/// Sorts `items` by the lists of the base, ours and theirs.
///
/// `decide` is asked about each item that theirs has put somewhere else than ours has it, and is told whether ours has
/// moved it too. `replaced` gives the base's item whose place a side has given to a new one, which then goes wherever the
/// other side has moved that.
pub fn sort<T: Copy + Eq + Hash>(
    items: &mut [T],
    [base, ours, theirs]: [&[T]; 3],
    replaced: impl Fn(T, Side) -> Option<T>,
    mut decide: impl FnMut(T, bool) -> Side,
) {
    let base = with_agreed(base, ours, theirs);
    let spots = [ours, theirs].map(|list| spots(&base, list));
    let one_sided = |item: T, spot: &Spot, side: Side| {
        let moved = replaced(item, side).and_then(|old| spots[side.other() as usize].get(&old));
        let Some(moved) = moved.filter(|moved| moved.is_new()) else { return spot.sort_key(side) };
        let mut key = moved.sort_key(side.other());
        key[4] = spot.index;
        key
    };
    items.sort_by_cached_key(|&item| match (spots[0].get(&item), spots[1].get(&item)) {
        (Some(our), Some(their)) if their.is_new() && !our.overlaps(*their) => {
            let side = decide(item, our.is_new());
            if side == Side::Ours { our.sort_key(side) } else { their.sort_key(side) }
        }
        (Some(our), Some(_)) => our.sort_key(Side::Ours),
        (Some(our), None) => one_sided(item, our, Side::Ours),
        (None, Some(their)) => one_sided(item, their, Side::Theirs),
        (None, None) => SortKey::default(),
    });
}

/// Gives the base as it is with what both sides have put in the same gap.
fn with_agreed<T: Copy + Eq + Hash>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
    let [our_spots, their_spots] = [ours, theirs].map(|list| spots(base, list));
    let is_agreed = |item: &T| {
        our_spots
            .get(item)
            .zip(their_spots.get(item))
            .is_some_and(|(our, their)| our.overlaps(*their))
    };
    let kept = base.iter().zip(1..).filter(|(item, _)| !is_agreed(item));
    let kept = kept.map(|(&item, place)| ([2 * place, 0, 0, 0, 0], item));
    let agreed = ours.iter().filter(|item| is_agreed(item));
    let mut all: Vec<_> =
        kept.chain(agreed.map(|&item| (our_spots[&item].sort_key(Side::Ours), item))).collect();
    all.sort_by_key(|&(key, _)| key);
    all.into_iter().map(|(_, item)| item).collect()
}

/// Gives the order in which two items have swapped if either side has swapped them, unless there is no such order.
fn with_all_swaps([base, ours, theirs]: &[Vec<usize>; 3]) -> Option<Vec<usize>> {
    if base.len() > MOST_COMPARED {
        return None;
    }
    let ranks = [ours, theirs].map(|list| {
        let ranks: FxHashMap<_, usize> = list.iter().zip(0..).collect();
        base.iter().map(|item| ranks[item]).collect::<Vec<_>>()
    });
    let mut ahead_of = vec![0; base.len()];
    for later in 0..base.len() {
        for earlier in 0..later {
            let is_swapped = ranks.iter().any(|ranks| ranks[later] < ranks[earlier]);
            ahead_of[if is_swapped { earlier } else { later }] += 1;
        }
    }
    let mut order = vec![None; base.len()];
    for (&item, rank) in base.iter().zip(ahead_of) {
        order[rank] = Some(item);
    }
    order.into_iter().collect()
}

impl Merger<'_> {
    pub(super) fn ordered_children(&mut self, parent: usize) -> Vec<usize> {
        let mut children = self.places.children[parent].clone();
        if children.len() < 2 {
            return children;
        }
        let versions = self.versions;
        let lists = versions.children(parent);
        let is_in_all = |&child: &usize| versions.parents(child) == [Some(parent); 3];
        let shared =
            lists.clone().map(|list| list.into_iter().filter(is_in_all).collect::<Vec<_>>());
        let conflicts = self.conflicts.len();
        let replaced = |child, side| versions.replaced_by(child, parent, side);
        sort(&mut children, lists.each_ref().map(Vec::as_slice), replaced, |child, by_both| {
            if versions.has_ancestor()
                && (!by_both || (is_in_all(&child) && shared[1] == shared[2]))
            {
                return Side::Theirs;
            }
            let sides = Side::BOTH
                .map(|side| words::rank(versions, child, side.of(lists.each_ref()).as_slice()));
            self.conflict(
                Topic { node: child, aspect: Aspect::Rank },
                words::title(versions, child),
                sides,
            )
        });
        if shared[1..].contains(&shared[0]) || self.conflicts.len() > conflicts {
            return children;
        }
        // Both have reordered, and which nodes each meant to move is a guess. Which two each has swapped is not.
        let agreed = (shared[1] == shared[2]).then(|| shared[1].clone());
        let order = agreed.or_else(|| with_all_swaps(&shared)).unwrap_or_else(|| {
            let about = format!("the order under {}", words::title(versions, parent));
            let sides =
                Side::BOTH.map(|side| words::list(versions, side.of(shared.each_ref()).as_slice()));
            let side = self.conflict(Topic { node: parent, aspect: Aspect::Order }, about, sides);
            side.of(shared.each_ref()).clone()
        });
        let ordered: FxHashSet<_> = order.iter().copied().collect();
        for (slot, child) in children.iter_mut().filter(|slot| ordered.contains(slot)).zip(order) {
            *slot = child;
        }
        children
    }
}
