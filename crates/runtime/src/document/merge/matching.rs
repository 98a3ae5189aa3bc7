//! Decides which node of a newer version is which node of an older one.
//!
//! Ids decide where both have them. Other nodes are paired by ever weaker signs: being the only branch of their exact
//! contents, their name, their children, what they call, and last their place. A node that stays unpaired counts as
//! deleted or added, which at worst makes a conflict.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::flat::Row;

/// Gives the new row of each old one.
pub fn matched(old: &[Row<'_>], new: &[Row<'_>]) -> Vec<Option<usize>> {
    let mut matcher =
        Matcher { old, new, to_new: vec![None; old.len()], to_old: vec![None; new.len()] };
    matcher.pair(0, 0);
    matcher.by_ids();
    matcher.by_unique_branches();
    matcher.by_unique(|row| Some((row.kind(), row.text("name")?)));
    matcher.by_children();
    matcher.among_siblings(Matcher::same_branches);
    matcher.by_unique_branches();
    matcher.by_unique(|row| row.children.is_empty().then_some(row.own));
    matcher.by_unique(|row| Some((row.kind(), row.target()?)));
    matcher.by_children();
    matcher.among_siblings(|matcher, old, new| {
        matcher.same_branches(old, new);
        matcher.same_places(old, new);
    });
    matcher.to_new
}

struct Matcher<'m, 'a> {
    old: &'m [Row<'a>],
    new: &'m [Row<'a>],
    to_new: Vec<Option<usize>>,
    to_old: Vec<Option<usize>>,
}

/// Old rows and new rows that have something in common.
type Alike = (Vec<usize>, Vec<usize>);

impl<'a> Matcher<'_, 'a> {
    fn pair(&mut self, old: usize, new: usize) {
        if self.to_new[old].is_none() && self.to_old[new].is_none() {
            self.to_new[old] = Some(new);
            self.to_old[new] = Some(old);
        }
    }

    /// Pairs two rows, unless their ids say that they are different nodes.
    fn pair_if_may(&mut self, old: usize, new: usize) {
        if self.old[old].text("id").is_none() || self.new[new].text("id").is_none() {
            self.pair(old, new);
        }
    }

    /// Pairs two branches of the same contents, row by row.
    fn pair_branches(&mut self, old: usize, new: usize) {
        if self.to_new[old].is_none() && self.to_old[new].is_none() {
            for (old, new) in (old..self.old[old].end).zip(new..self.new[new].end) {
                self.pair(old, new);
            }
        }
    }

    /// Groups the unpaired among some rows by a key, in the order of the old ones.
    fn alike<Key: Hash + Eq>(
        &self,
        old: impl IntoIterator<Item = usize>,
        new: impl IntoIterator<Item = usize>,
        key: impl Fn(&Row<'a>) -> Option<Key>,
    ) -> Vec<Alike> {
        let mut places = FxHashMap::default();
        let mut groups = Vec::<Alike>::new();
        for row in old.into_iter().filter(|&row| self.to_new[row].is_none()) {
            let Some(key) = key(&self.old[row]) else { continue };
            let place = *places.entry(key).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Alike::default());
            }
            groups[place].0.push(row);
        }
        for row in new.into_iter().filter(|&row| self.to_old[row].is_none()) {
            if let Some(&place) = key(&self.new[row]).and_then(|key| places.get(&key)) {
                groups[place].1.push(row);
            }
        }
        groups
    }

    /// Gives the pairs of rows that are each the only unpaired one in their version with some key.
    fn unique<Key: Hash + Eq>(&self, key: impl Fn(&Row<'a>) -> Option<Key>) -> Vec<(usize, usize)> {
        let groups = self.alike(0..self.old.len(), 0..self.new.len(), key);
        let only = |(old, new): Alike| (old.len() == 1 && new.len() == 1).then(|| (old[0], new[0]));
        groups.into_iter().filter_map(only).collect()
    }

    fn by_ids(&mut self) {
        for (old, new) in self.alike(0..self.old.len(), 0..self.new.len(), |row| row.text("id")) {
            for (old, new) in old.into_iter().zip(new) {
                self.pair(old, new);
            }
        }
    }

    /// This goes against ids too, since cutting and pasting a branch gives it new ones.
    fn by_unique_branches(&mut self) {
        for (old, new) in self.unique(|row| Some(row.whole)) {
            self.pair_branches(old, new);
        }
    }

    fn by_unique<Key: Hash + Eq>(&mut self, key: impl Fn(&Row<'a>) -> Option<Key>) {
        for (old, new) in self.unique(key) {
            self.pair_if_may(old, new);
        }
    }

    /// Pairs a parent with the one of its kind that most of its children are now under, or within.
    fn by_children(&mut self) {
        for old in (1..self.old.len()).rev() {
            if self.to_new[old].is_some() {
                continue;
            }
            let children = self.old[old].children.iter().filter_map(|&child| self.to_new[child]);
            let mut homes: Vec<_> =
                children.filter_map(|child| self.home_for(old, child)).collect();
            homes.sort_unstable();
            let is_same = |new: usize| self.new[new].own == self.old[old].own;
            let most =
                homes.chunk_by(|a, b| a == b).max_by_key(|votes| (votes.len(), is_same(votes[0])));
            if let Some(votes) = most.filter(|votes| 2 * votes.len() > self.old[old].children.len())
                && !self.has_dissolved_into(old, votes[0])
            {
                self.pair_if_may(old, votes[0]);
            }
        }
    }

    /// Whether the row `new` is more likely the parent of `old`, which has taken over its children.
    fn has_dissolved_into(&self, old: usize, new: usize) -> bool {
        let old = &self.old[old];
        let new = &self.new[new];
        let kind = self.old[old.parent].kind();
        let parent_is_there = self.to_new[old.parent].is_some()
            || (self.to_old[new.parent].is_none() && self.new[new.parent].kind() == kind);
        !parent_is_there && new.kind() == kind && new.children.len() > old.children.len()
    }

    /// Finds the unpaired row above `child` that could be the row `old`. New wrappers may have come between them, and
    /// those hold nothing from outside its branch.
    fn home_for(&self, old: usize, child: usize) -> Option<usize> {
        let branch = old..self.old[old].end;
        let mut nearest = None;
        let mut row = self.new[child].parent;
        while self.to_old[row].is_none() {
            let is_stranger =
                |&below: &usize| self.to_old[below].is_some_and(|was| !branch.contains(&was));
            let has_strangers = self.new[row].children.iter().any(is_stranger);
            if self.new[row].own == self.old[old].own && !has_strangers {
                return Some(row);
            } else if self.new[row].kind() == self.old[old].kind() {
                nearest = nearest.or(Some(row));
            }
            if has_strangers || self.new[row].children.len() > self.old[old].children.len() {
                break;
            }
            row = self.new[row].parent;
        }
        nearest
    }

    /// Runs `align` on the children of each pair of parents, from the root down.
    fn among_siblings(&mut self, align: impl Fn(&mut Self, &[usize], &[usize])) {
        let old_rows = self.old;
        let new_rows = self.new;
        for (old, row) in old_rows.iter().enumerate() {
            if let Some(new) = self.to_new[old] {
                align(self, &row.children, &new_rows[new].children);
            }
        }
    }

    /// Pairs siblings that have the same contents: first those that have kept their places, and then the rest in order.
    fn same_branches(&mut self, old: &[usize], new: &[usize]) {
        let old_rows = self.old;
        let new_rows = self.new;
        let is_same = |&(&old, &new): &(&usize, &usize)| old_rows[old].whole == new_rows[new].whole;
        let from_start = old.iter().zip(new).take_while(is_same);
        let from_end = old.iter().rev().zip(new.iter().rev()).take_while(is_same);
        let in_place = old.iter().zip(new).filter(|pair| old.len() == new.len() && is_same(pair));
        let kept = from_start.chain(from_end).chain(in_place).map(|(&old, &new)| (old, new));
        for (old, new) in kept.collect::<Vec<_>>() {
            self.pair_siblings(old, new);
        }
        for (old, new) in
            self.alike(old.iter().copied(), new.iter().copied(), |row| Some(row.whole))
        {
            for (old, new) in old.into_iter().zip(new) {
                self.pair_siblings(old, new);
            }
        }
    }

    fn pair_siblings(&mut self, old: usize, new: usize) {
        if self.old[old].text("id").is_none() || self.new[new].text("id").is_none() {
            self.pair_branches(old, new);
        }
    }

    /// Pairs the siblings that stand between the same paired ones, if as many of their sort stand there as before.
    fn same_places(&mut self, old: &[usize], new: &[usize]) {
        let (Some(&old_first), Some(&new_first)) = (old.first(), new.first()) else { return };
        let parents = [self.old[old_first].parent, self.new[new_first].parent];
        let has_stayed =
            |old: usize, new: usize| [self.old[old].parent, self.new[new].parent] == parents;
        // A gap is known by the old row of the paired sibling before it.
        let mut gaps = BTreeMap::<Option<usize>, Alike>::new();
        let mut after = None;
        for &row in old {
            match self.to_new[row] {
                Some(paired) if has_stayed(row, paired) => after = Some(row),
                _ => gaps.entry(after).or_default().0.push(row),
            }
        }
        after = None;
        for &row in new {
            match self.to_old[row] {
                Some(paired) if has_stayed(paired, row) => after = Some(paired),
                _ => gaps.entry(after).or_default().1.push(row),
            }
        }
        for (old, new) in gaps.values() {
            self.evenly(old, new, |row| row.own);
            self.evenly(old, new, |row| (row.kind(), row.target()));
            self.evenly(old, new, |row| row.kind());
            self.evenly(old, new, |row| row.children.is_empty());
        }
        // One that has been both changed and moved may still be the only one of its kind.
        self.evenly(old, new, |row| (row.kind(), row.target()));
    }

    /// Pairs in order the rows of each sort that there are equally many of.
    fn evenly<Sort: Hash + Eq>(
        &mut self,
        old: &[usize],
        new: &[usize],
        sort: impl Fn(&Row<'a>) -> Sort,
    ) {
        for (old, new) in
            self.alike(old.iter().copied(), new.iter().copied(), |row| Some(sort(row)))
        {
            if old.len() == new.len() {
                for (old, new) in old.into_iter().zip(new) {
                    self.pair_if_may(old, new);
                }
            }
        }
    }
}
