//! Merges what one node holds: its kind, its fields and its comments.
//!
//! Maps, such as `args` and the blackboard, are merged entry by entry, and so are a key's settings. Comments never conflict.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flat::without_comments;
use super::versions::TOP;
use super::{Aspect, Base, Merger, Side, Topic, order, words};
use crate::document::literal::{Comments, Entry};
use crate::kinds::Field;
use crate::{Entries, Kind, Literal, Node};

impl Merger<'_> {
    /// Gives a node without regard to its children.
    pub(super) fn contents(&mut self, node: usize) -> Option<Node> {
        let all = self.versions.nodes(node);
        let [_, Some(ours), Some(theirs)] = all else { return all[1].or(all[2]).cloned() };
        let kinds = all.map(|node| node.map(Node::kind));
        let changer = self.versions.verdict(&kinds).filter(|&side| suits_other_side(all, side));
        let whole = match self.places.side_of_kind(node) {
            None if changer.is_none() => {
                let about = words::title(self.versions, node);
                let sides = [ours, theirs].map(words::contents);
                Some(self.conflict(Topic { node, aspect: Aspect::Kind }, about, sides))
            }
            tied => tied,
        };
        let mut merged = whole.or(changer)?.of(all)?.clone();
        if whole.is_none() {
            merged.fields =
                Arc::new(self.entries(node, &[], all.map(|node| node.map(Node::fields))));
        }
        // Setting a field puts them all in order.
        merged.set_field("id", self.id(all));
        merged.comments = self.comments_around(all.map(|node| node.map(|node| &node.comments)));
        Some(merged)
    }

    /// Both sides may have given a node an id when they saved it, which is no conflict.
    fn id(&self, all: [Option<&Node>; 3]) -> Option<Literal> {
        let ids = all.map(|node| node?.field("id"));
        self.versions.verdict(&ids).unwrap_or(Side::Ours).of(ids).or(ids[1]).or(ids[2]).cloned()
    }

    /// Merges entries that have names. `path` has the names that lead to them from `node`.
    pub(super) fn entries(
        &mut self,
        node: usize,
        path: &[String],
        all: [Option<&Entries>; 3],
    ) -> Entries {
        let items = all.map(|entries| entries.map_or(&[][..], |entries| &entries.items));
        // A value that lacks a name is a mistake, which must be kept too.
        let named = items.map(|items| {
            let names = items.iter().enumerate().map(|(index, entry)| match &entry.name {
                Some(name) => (name.as_str(), 0),
                None => ("", index + 1),
            });
            names.collect::<Vec<_>>()
        });
        let by_name: [FxHashMap<_, _>; 3] = std::array::from_fn(|version| {
            named[version].iter().copied().zip(items[version]).collect()
        });
        let only_theirs = named[2].iter().filter(|name| !by_name[1].contains_key(name));
        let mut names: Vec<_> = named[1].iter().chain(only_theirs).copied().collect();
        let has_ancestor = self.versions.has_ancestor();
        order::sort(
            &mut names,
            named.each_ref().map(Vec::as_slice),
            |_, _| None,
            |_, by_both| {
                if by_both || !has_ancestor { Side::Ours } else { Side::Theirs }
            },
        );
        let closing = all.map(|entries| entries.map_or(&[][..], |entries| &entries.closing));
        let mut merged = Entries { closing: self.comments(closing), ..Entries::default() };
        for name in names {
            let versions = by_name.each_ref().map(|entries| entries.get(&name).copied());
            let path = [path, &[name.0.to_owned()]].concat();
            match self.entry(node, &path, versions) {
                Some(entry) => merged.items.push(entry),
                None => {
                    let lost = self.new_comments(
                        versions.map(|entry| entry.map(Entry::comments)),
                        &merged.closing,
                    );
                    merged.closing.extend(lost);
                }
            }
        }
        merged
    }

    fn entry(&mut self, node: usize, path: &[String], all: [Option<&Entry>; 3]) -> Option<Entry> {
        let values = all.map(|entry| entry.map(|entry| &entry.value));
        let value = if node != TOP && path == ["id"] {
            values[1].or(values[2]).cloned()
        } else {
            self.value(node, path, values)
        }?;
        let mut comments =
            self.comments_around(all.map(|entry| entry.map(|entry| &entry.comments)));
        let kept = [value.comments(), comments.before.clone()].concat();
        comments
            .before
            .extend(self.new_comments(values.map(|value| value.map(Literal::comments)), &kept));
        Some(Entry { value, comments, ..all[1].or(all[2])?.clone() })
    }

    fn value(
        &mut self,
        node: usize,
        path: &[String],
        all: [Option<&Literal>; 3],
    ) -> Option<Literal> {
        if all[1] == all[2] {
            return all[1].cloned();
        }
        // Taking out a node's last argument, or a tree's last key, takes the map with it.
        let may_be_absent = path.len() == 1;
        let is_map = |value: &Option<&Literal>| {
            value.map_or(may_be_absent, |value| matches!(value, Literal::Map(_)))
        };
        let inner = all.map(|value| value.and_then(Literal::entries));
        if all.iter().all(is_map) {
            let merged = self.entries(node, path, inner);
            return (!merged.is_empty() || !all[1..].contains(&None))
                .then_some(Literal::Map(merged));
        } else if let Some(ty) = key_type(node, path, all) {
            return Some(Literal::Call(ty.to_owned(), self.entries(node, path, inner)));
        }
        let plain = all.map(|value| value.map(without_comments));
        let side = match self.versions.verdict(&plain) {
            // Only their comments differ.
            _ if plain[1] == plain[2] => self.versions.verdict(&all).unwrap_or(Side::Ours),
            Some(side) => side,
            None => {
                let about = words::field(self.versions, node, path);
                let sides = [&plain[1], &plain[2]].map(|value| words::value(value.as_ref()));
                self.conflict(Topic { node, aspect: Aspect::Field(path.to_vec()) }, about, sides)
            }
        };
        side.of(all).cloned()
    }

    /// Gives our comments without those that they have deleted, and then those that they have added.
    pub(super) fn comments(&self, [base, ours, theirs]: [&[String]; 3]) -> Vec<String> {
        let base = match self.versions.base {
            Base::Ours => return ours.to_vec(),
            Base::Unknown => &[],
            Base::Ancestor(_) if ours == base => return theirs.to_vec(),
            Base::Ancestor(_) => base,
        };
        let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(FxHashSet::from_iter);
        let kept = ours.iter().filter(|line| in_theirs.contains(line) || !in_base.contains(line));
        let added = theirs.iter().filter(|line| !in_base.contains(line) && !in_ours.contains(line));
        kept.chain(added).cloned().collect()
    }

    /// Gives the comments that either side has added to something, and that are not `kept` with it.
    fn new_comments(&self, all: [Option<Vec<String>>; 3], kept: &[String]) -> Vec<String> {
        let [base, ours, theirs] = all.map(Option::unwrap_or_default);
        let mut known: FxHashSet<_> = base.iter().chain(kept).collect();
        let theirs = if matches!(self.versions.base, Base::Ours) { &[] } else { &theirs[..] };
        ours.iter().chain(theirs).filter(|line| known.insert(line)).cloned().collect()
    }

    fn comments_around(&self, all: [Option<&Comments>; 3]) -> Comments {
        let none = Comments::default();
        // What only one side has keeps its comments as they are.
        if let [_, Some(only), None] | [_, None, Some(only)] = all {
            return only.clone();
        }
        let all = all.map(|comments| comments.unwrap_or(&none));
        let mut before = self.comments(all.map(|comments| &comments.before[..]));
        let mut after = self.comments(all.map(|comments| &comments.after[..]));
        // Nothing can follow a `//` on its line.
        let all_but_last = ..after.len().saturating_sub(1);
        before.extend(after.extract_if(all_but_last, |comment| comment.starts_with("//")));
        Comments { before, after }
    }
}

/// Whether the kind that a side has given a node has every field that the other side has set since.
fn suits_other_side(all: [Option<&Node>; 3], side: Side) -> bool {
    let (Some(base), Some(changed), Some(other)) = (all[0], side.of(all), side.other().of(all))
    else {
        return true;
    };
    let Some(kind) = Kind::named(changed.kind()).filter(|_| changed.kind() != other.kind()) else {
        return true;
    };
    other.fields().named().all(|(name, value)| {
        base.fields().get(name) == Some(value)
            || kind.field(name).is_some()
            || Field::COMMON
                .iter()
                .chain(Field::CARRIED.iter().copied())
                .any(|field| field.name == name)
    })
}

/// Gives a key's type, if these are declarations of a key and the type is the same in all.
fn key_type<'a>(node: usize, path: &[String], all: [Option<&'a Literal>; 3]) -> Option<&'a str> {
    let [base, ours, theirs] = all.map(|value| match value? {
        Literal::Call(ty, _) => Some(ty.as_str()),
        _ => None,
    });
    ours.filter(|_| node == TOP && path.len() == 2 && ours == theirs && ours == base)
}
