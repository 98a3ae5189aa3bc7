//! Keys that stand or fall together, such as a subtree's parameter and the key that is passed for it.

use std::collections::{BTreeMap, BTreeSet};

/// One key among all the trees of an import or an export.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyId {
    /// The place of its tree, or `None` if all trees share it.
    pub tree: Option<usize>,
    pub name: String,
}

/// Disjoint sets of keys. What is noted of one key holds for every key that is joined to it, earlier or later.
pub struct Groups<Fact> {
    places: BTreeMap<KeyId, usize>,
    members: Vec<Member<Fact>>,
}

/// Only a group's leader, which is its own parent, has a true `size` and `facts`.
struct Member<Fact> {
    parent: usize,
    size: usize,
    facts: BTreeSet<Fact>,
}

impl<Fact> Default for Groups<Fact> {
    fn default() -> Self {
        Self { places: BTreeMap::new(), members: Vec::new() }
    }
}

impl<Fact: Ord> Groups<Fact> {
    pub fn note(&mut self, key: &KeyId, fact: Fact) {
        let leader = self.add(key);
        self.members[leader].facts.insert(fact);
    }

    pub fn join(&mut self, one: &KeyId, other: &KeyId) {
        let mut leaders = [self.add(one), self.add(other)];
        // Hanging the smaller group under the larger keeps the way to a leader short.
        leaders.sort_by_key(|&leader| self.members[leader].size);
        let [smaller, larger] = leaders;
        if smaller != larger {
            let facts = std::mem::take(&mut self.members[smaller].facts);
            self.members[larger].facts.extend(facts);
            self.members[larger].size += self.members[smaller].size;
            self.members[smaller].parent = larger;
        }
    }

    /// Gives all that has been noted of a key's group.
    pub fn facts(&self, key: &KeyId) -> impl Iterator<Item = &Fact> {
        self.group_of(key).into_iter().flat_map(|leader| &self.members[leader].facts)
    }

    pub fn has(&self, key: &KeyId, fact: Fact) -> bool {
        self.group_of(key).is_some_and(|leader| self.members[leader].facts.contains(&fact))
    }

    /// Gives a number that the keys of one group share, if anything is known of the key.
    pub fn group_of(&self, key: &KeyId) -> Option<usize> {
        let mut place = *self.places.get(key)?;
        while self.members[place].parent != place {
            place = self.members[place].parent;
        }
        Some(place)
    }

    /// Gives the leader of a key's group, which is the key itself if it is new.
    fn add(&mut self, key: &KeyId) -> usize {
        self.group_of(key).unwrap_or_else(|| {
            let place = self.members.len();
            self.places.insert(key.clone(), place);
            self.members.push(Member { parent: place, size: 1, facts: BTreeSet::new() });
            place
        })
    }
}
