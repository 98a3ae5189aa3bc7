//! Merging two versions of a tree.
//!
//! The random edits are made on a model of their own, which shares nothing with the merge.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tickwright_runtime::Document;
use tickwright_runtime::merge::{Base, Merged, Picks, Side, merge};

fn parsed(text: &str) -> Document {
    let whole =
        if text.contains("Tree(") { text } else { &format!("Tree(format: 1, root: {text}\n)") };
    Document::parse("", whole).unwrap_or_else(|error| panic!("{error:?} in {text}"))
}

fn merged([base, ours, theirs]: [&str; 3], side: Side) -> Merged {
    merge(Base::Ancestor(&parsed(base)), &parsed(ours), &parsed(theirs), &Picks::all(side))
}

/// Spells out a short form: `S[a I[b]]` is a sequence of the action `a` and an inverter, and `a=2` has an argument.
fn tree(short: &str) -> String {
    let mut ron = String::new();
    for word in short.replace('[', "[ ").replace(']', " ]").split_whitespace() {
        let (name, value) =
            word.trim_end_matches('[').split_once('=').unwrap_or((word.trim_end_matches('['), "0"));
        let kind = match &name[..1] {
            "S" => "Sequence",
            "F" => "Fallback",
            "I" => "Inverter",
            _ => "ForceSuccess",
        };
        ron += &match word {
            "]" => "]),".to_owned(),
            _ if word.ends_with('[') => {
                format!("{kind}(id: {name:?}, note: {value:?}, children: [")
            }
            _ => format!("Action(id: {name:?}, leaf: {name:?}, args: {{\"n\": {value}}}),"),
        };
    }
    ron
}

fn without_ids(ron: &str) -> String {
    let mut parts = ron.split("id: ");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + part.split_once(", ").unwrap().1)
}

/// Expects the same of the versions with ids and without, and with the sides exchanged.
#[track_caller]
fn expect(short: [&str; 3], results: [&str; 2], conflicts: usize) {
    for strip in [str::to_owned, without_ids] {
        let [base, ours, theirs] = short.map(|short| strip(&tree(short)));
        for (side, result) in Side::BOTH.into_iter().zip(results) {
            let wanted = (parsed(&strip(&tree(result))).to_ron(), conflicts);
            for found in [
                merged([&base, &ours, &theirs], side),
                merged([&base, &theirs, &ours], side.other()),
            ] {
                assert_eq!(
                    (found.document.to_ron(), found.conflicts.len()),
                    wanted,
                    "{short:?}, {side:?}"
                );
            }
        }
    }
}

#[test]
fn edits_follow_their_nodes() {
    for [base, ours, theirs, both] in [
        ["S[a b]", "S[a=1 b]", "S[a b=2]", "S[a=1 b=2]"],
        ["F[S1[a b] S2[c]]", "F[S2[c S1[a b]]]", "F[S1[a b=2 d] S2[c]]", "F[S2[c S1[a b=2 d]]]"],
        ["S[a b c]", "S[a I[b] c]", "S[a n b=2 m c]", "S[a n I[b=2] m c]"],
        ["S[a I[b] c]", "S[a b c]", "S[a I[b=2] c]", "S[a b=2 c]"],
        ["S[a b]", "F[S[a b] c]", "S[a=1 b]", "F[S[a=1 b] c]"],
        ["S[a b c d]", "S[b a c d]", "S[a b d c]", "S[b a d c]"],
        ["S[a b c d]", "S[b c d a]", "S[a b c d n]", "S[b c d a n]"],
        ["S[a b c]", "S[a c]", "S[a b]", "S[a]"],
        ["S[a]", "S[a n m]", "S[a=1 n x m]", "S[a=1 n x m]"],
    ] {
        // Where both add in one gap, ours comes first, so only one way round gives this. And without ids, two additions are
        // one only if they follow the same node.
        if theirs.ends_with(" n]") || theirs.contains('x') {
            let found = merged([&tree(base), &tree(ours), &tree(theirs)], Side::Ours);
            assert_eq!((found.document, found.conflicts), (parsed(&tree(both)), Vec::new()));
        } else {
            expect([base, ours, theirs], [both; 2], 0);
        }
    }
}

#[test]
fn a_true_conflict_keeps_each_side_with_all_that_merged() {
    for [base, ours, theirs, with_ours, with_theirs] in [
        ["S[a b]", "S[a=1 b]", "S[a=2 b=3]", "S[a=1 b=3]", "S[a=2 b=3]"],
        ["F[S[a b] c]", "F[c=1]", "F[S[a b=2] c]", "F[c=1]", "F[S[a b=2] c=1]"],
        ["F[S[a] c]", "F[c]", "F[S[a n] c]", "F[c]", "F[S[a n] c]"],
        [
            "F[a S1[b] S2[c]]",
            "F[S1[b a] S2[c]]",
            "F[S1[b] S2[c a]]",
            "F[S1[b a] S2[c]]",
            "F[S1[b] S2[c a]]",
        ],
        ["F[S1[a] S2[b]]", "F[S1[a S2[b]]]", "F[S2[b S1[a]]]", "F[S1[a S2[b]]]", "F[S2[b S1[a]]]"],
        ["S[a b]", "S[I[a] b]", "S[G[a] b]", "S[I[a] b]", "S[G[a] b]"],
        ["S[a b c d e]", "S[c a b d e]", "S[a b d e c]", "S[c a b d e]", "S[a b d e c]"],
        ["I[a]", "I[S[b]]", "I[F[c]]", "I[S[b]]", "I[F[c]]"],
    ] {
        expect([base, ours, theirs], [with_ours, with_theirs], 1);
    }
}

#[test]
fn keys_arguments_and_comments_merge_one_by_one() {
    let version = |above: &str, keys: &str, args: &str, after: &str| {
        format!(
            "{above}\nTree(format: 1, blackboard: {{{keys}}}, root: Sequence(children: [\n\
            // Why.\nAction(leaf: \"a\", args: {{{args}}}), {after}\n]))"
        )
    };
    let base = version("", r#""k": Number(default: 1), "old": Any()"#, r#""x": 1"#, "");
    let ours = version(
        "// Ours.",
        r#""k": Number(default: 2), "mine": Any()"#,
        r#""x": 1, "y": 2"#,
        "// One.",
    );
    let theirs =
        version("// Theirs.", r#""k": Number(default: 1, doc: "K"), "old": Any()"#, "", "// Two.");
    let found = merged([&base, &ours, &theirs], Side::Ours);
    let both = version(
        "// Ours.\n// Theirs.",
        r#""k": Number(default: 2, doc: "K"), "mine": Any()"#,
        r#""y": 2"#,
        "// Two.",
    );
    assert_eq!(found.conflicts, []);
    assert_eq!(
        found.document.to_ron(),
        parsed(&both.replace("// Why.", "// Why.\n// One.")).to_ron()
    );
}

#[test]
fn ids_that_each_side_has_given_are_no_conflict_and_stay_unique() {
    let base = "Sequence(children: [Wait(seconds: 1), Fail()])";
    let ours = r#"Sequence(id: "a", children: [Wait(id: "b", seconds: 2), Fail(id: "c")])"#;
    let theirs = r#"Sequence(id: "x", children: [Wait(id: "y", seconds: 1), Fail(id: "z"), Succeed(id: "c")])"#;
    let both =
        r#"Sequence(id: "a", children: [Wait(id: "b", seconds: 2), Fail(id: "c"), Succeed()])"#;
    let found = merged([base, ours, theirs], Side::Theirs);
    assert_eq!((found.document, found.conflicts), (parsed(both), Vec::new()));
}

#[test]
fn a_new_kind_conflicts_with_a_field_that_it_lacks() {
    let base = r#"Wait(id: "a", seconds: 1)"#;
    let ours = r#"Log(id: "a", message: "hi")"#;
    let named = merged([base, ours, r#"Wait(id: "a", name: "Rest", seconds: 1)"#], Side::Ours);
    assert_eq!(named.document, parsed(r#"Log(id: "a", name: "Rest", message: "hi")"#));
    let theirs = r#"Wait(id: "a", seconds: 1, up_to: 2)"#;
    let found = merged([base, ours, theirs], Side::Theirs);
    assert_eq!((found.document, found.conflicts.len()), (parsed(theirs), 1));
}

#[derive(Clone, Debug)]
struct Model {
    number: usize,
    value: usize,
    note: usize,
    /// `None` for a leaf.
    children: Option<Vec<Model>>,
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Value(usize),
    Comment(usize),
    Delete(usize),
    /// The last number is the new node's.
    Wrap(usize, usize),
    Unwrap(usize),
    Add {
        parent: usize,
        first: bool,
        number: usize,
    },
    Move {
        node: usize,
        parent: usize,
        first: bool,
    },
}

impl Model {
    fn random(rng: &mut Pcg32, count: &mut usize, depth: usize) -> Self {
        *count += 1;
        let number = *count;
        let is_parent = depth == 0 || (depth < 4 && rng.random_bool(0.45));
        let children = is_parent.then(|| {
            (0..rng.random_range(2..5)).map(|_| Self::random(rng, count, depth + 1)).collect()
        });
        Self { number, value: 0, note: 0, children }
    }

    fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flatten().flat_map(Self::all)).collect()
    }

    fn find(&mut self, number: usize) -> Option<&mut Self> {
        if self.number == number {
            return Some(self);
        }
        self.children.iter_mut().flatten().find_map(|child| child.find(number))
    }

    fn parent_of(&self, number: usize) -> Option<usize> {
        let holds =
            |node: &&Self| node.children.iter().flatten().any(|child| child.number == number);
        self.all().into_iter().find(holds).map(|parent| parent.number)
    }

    /// Puts what `with` gives in the place of a node.
    fn replace(&mut self, number: usize, with: impl FnOnce(Self) -> Vec<Self>) {
        let siblings =
            self.find(self.parent_of(number).unwrap()).unwrap().children.as_mut().unwrap();
        let place = siblings.iter().position(|child| child.number == number).unwrap();
        let nodes = with(siblings.remove(place));
        siblings.splice(place..place, nodes);
    }

    fn put(&mut self, node: Self, parent: usize, first: bool) {
        let siblings = self.find(parent).unwrap().children.as_mut().unwrap();
        siblings.insert(if first { 0 } else { siblings.len() }, node);
    }

    fn apply(&mut self, edit: Edit) {
        let new = |number, children| Self { number, value: 0, note: 0, children };
        match edit {
            Edit::Value(node) => self.find(node).unwrap().value += 1,
            Edit::Comment(node) => self.find(node).unwrap().note += 1,
            Edit::Delete(node) => self.replace(node, |_| Vec::new()),
            Edit::Wrap(node, number) => {
                self.replace(node, |node| vec![new(number, Some(vec![node]))])
            }
            Edit::Unwrap(node) => self.replace(node, |node| node.children.unwrap()),
            Edit::Add { parent, first, number } => self.put(new(number, None), parent, first),
            Edit::Move { node, parent, first } => {
                let moved = self.find(node).unwrap().clone();
                self.replace(node, |_| Vec::new());
                self.put(moved, parent, first);
            }
        }
    }

    fn with(&self, edits: &[Edit]) -> Self {
        let mut edited = self.clone();
        for &edit in edits.iter() {
            edited.apply(edit);
        }
        edited
    }

    /// Without ids, a parent has nothing but its kind and its children to be known by.
    fn ron(&self, has_ids: bool) -> String {
        let Self { number, value, note, .. } = self;
        let id = if has_ids { format!("id: \"n{number}\", ") } else { String::new() };
        let comment = if *note > 0 { format!("// On {number}.\n") } else { String::new() };
        let Some(children) = &self.children else {
            return format!(
                "{comment}Action({id}leaf: \"l{number}\", args: {{\"n\": {value}}}),\n"
            );
        };
        let kind = if *number >= 1000 { "Parallel" } else { ["Sequence", "Fallback"][number % 2] };
        let children: String = children.iter().map(|child| child.ron(has_ids)).collect();
        format!("{comment}{kind}({id}note: \"{value}\", children: [\n{children}]),\n")
    }

    /// Gives an edit, and the nodes that nobody else may edit if it is to be unambiguous.
    fn random_edit(&mut self, rng: &mut Pcg32, number: usize) -> Option<(Edit, Vec<usize>)> {
        let all: Vec<_> = self.all().into_iter().cloned().collect();
        let [node, other] = [(); 2].map(|()| &all[rng.random_range(0..all.len())]);
        let branch: Vec<_> = node.all().iter().map(|below| below.number).collect();
        let children = node.children.iter().flatten().map(|child| child.number);
        let first = rng.random_bool(0.5);
        let parent = other.children.as_ref().map(|_| other.number);
        let node = node.number;
        Some(match rng.random_range(0..7) {
            0 => (Edit::Value(node), vec![node]),
            1 => (Edit::Comment(node), vec![node]),
            2 => (Edit::Add { parent: parent?, first, number }, vec![parent?]),
            _ if node == self.number => return None,
            3 => (Edit::Delete(node), branch),
            4 => (Edit::Wrap(node, number), vec![node]),
            5 if branch.len() > 1 => (Edit::Unwrap(node), children.chain([node]).collect()),
            _ if branch.contains(&parent?) => return None,
            _ => {
                // Moving two branches into each other is a conflict, so the way up from the new place counts as edited.
                let above = std::iter::successors(parent, |&below| self.parent_of(below));
                let mut edited: Vec<_> = above.filter(|&above| above != self.number).collect();
                edited.extend([node, parent?]);
                (Edit::Move { node, parent: parent?, first }, edited)
            }
        })
    }

    /// Gives up to `most` edits for each side. Unless they `may_clash`, no node is edited twice.
    fn random_edits(&self, rng: &mut Pcg32, most: usize, may_clash: bool) -> [Vec<Edit>; 2] {
        let mut edits = [Vec::new(), Vec::new()];
        let mut taken = BTreeSet::new();
        for number in 1000..1000 + 2 * most {
            let side = &mut edits[number % 2];
            if let Some((edit, nodes)) = self.with(side).random_edit(rng, number)
                && (may_clash || nodes.iter().all(|node| !taken.contains(node)))
            {
                taken.extend(nodes);
                side.push(edit);
            }
        }
        edits
    }
}

fn cases(
    count: u64,
    most: usize,
    may_clash: bool,
) -> impl Iterator<Item = (Model, [Vec<Edit>; 2])> {
    (0..count).map(move |seed| {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let base = Model::random(rng, &mut 0, 0);
        let edits = base.random_edits(rng, most, may_clash);
        (base, edits)
    })
}

#[test]
fn edits_to_different_nodes_merge_to_the_tree_that_making_both_gives() {
    for (has_ids, most) in [(true, 1), (true, 5), (false, 1)] {
        let mut two_sided = 0;
        for (base, [ours, theirs]) in cases(600, most, false) {
            let versions = [&[][..], &ours, &theirs].map(|edits| base.with(edits).ron(has_ids));
            let found = merged(versions.each_ref().map(String::as_str), Side::Theirs);
            let both = parsed(&base.with(&ours).with(&theirs).ron(has_ids));
            assert!(
                found.conflicts.is_empty() && found.document == both,
                "{}\n{ours:?}\n{theirs:?}\n{:?}\n{}",
                parsed(&base.ron(true)).to_ron(),
                found.conflicts,
                found.document.to_ron()
            );
            two_sided += usize::from(!ours.is_empty() && !theirs.is_empty());
        }
        assert!(two_sided > 150, "{two_sided}");
    }
}

#[test]
fn whatever_is_picked_nothing_that_both_kept_is_lost_or_doubled() {
    let mut clashes = 0;
    for (base, edits) in cases(500, 6, true) {
        let [ours, theirs] = edits.map(|edits| parsed(&base.with(&edits).ron(true)));
        let base = parsed(&base.ron(true));
        let ids = |tree: &Document| {
            Vec::from_iter(tree.nodes().map(|node| node.id().unwrap().to_owned()))
        };
        let with = |picks: &Picks| merge(Base::Ancestor(&base), &ours, &theirs, picks);
        let [with_ours, with_theirs] = Side::BOTH.map(|side| with(&Picks::all(side)));
        assert_eq!(with_ours.conflicts.is_empty(), with_ours.document == with_theirs.document);
        let exceptions =
            with_ours.conflicts.iter().step_by(2).map(|found| found.topic.clone()).collect();
        let mixed = with(&Picks { usual: Side::Ours, exceptions });
        for found in [&with_ours, &with_theirs, &mixed] {
            let kept = ids(&found.document);
            assert!(ids(&ours).iter().all(|id| !ids(&theirs).contains(id) || kept.contains(id)));
            assert_eq!(BTreeSet::from_iter(&kept).len(), kept.len());
        }
        // What a side has added is there when that side is picked.
        for (side, found) in [(&ours, &with_ours), (&theirs, &with_theirs)] {
            assert!(
                ids(side)
                    .iter()
                    .all(|id| ids(&base).contains(id) || ids(&found.document).contains(id))
            );
        }
        clashes += with_ours.conflicts.len();
    }
    assert!(clashes > 150, "{clashes}");
}

#[test]
fn reverting_the_changes_one_by_one_leads_back_to_the_old_tree() {
    for (base, [mut edits, _]) in cases(300, 6, true) {
        edits.retain(|edit| !matches!(edit, Edit::Comment(_)));
        let old = parsed(&base.ron(true));
        let mut now = parsed(&base.with(&edits).ron(true));
        for _ in 0..30 {
            let compared = merge(Base::Ours, &now, &old, &Picks::all(Side::Ours));
            assert_eq!(compared.document, now);
            let exceptions =
                Vec::from_iter(compared.conflicts.last().map(|last| last.topic.clone()));
            if exceptions.is_empty() {
                break;
            }
            now = merge(Base::Ours, &now, &old, &Picks { usual: Side::Ours, exceptions }).document;
        }
        assert_eq!(now.to_ron(), old.to_ron(), "{edits:?}");
    }
}
