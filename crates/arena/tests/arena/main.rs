//! Matches and batches, with the starter project.
#![allow(clippy::unwrap_used)]

mod answers;
mod lab;
mod learning;
mod lua_worlds;
mod npcs;
mod own_worlds;
mod planning;
mod replays;
mod sandbox;
mod scenarios;
mod search;
mod squads;
mod why;
mod worlds;
mod yards;

use tickwright_arena::lab::{Batch, Lab, Tally};
use tickwright_arena::*;
use tickwright_runtime::{Options, Sources};

fn arena(files: &[(&str, &str)]) -> Arena {
    let starter = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let mut sources = starter.clone();
    for (path, text) in files.iter() {
        sources.insert(path, text);
    }
    Arena::new(&sources, &starter, &Options::default())
}

fn with_root(root: &str) -> Arena {
    arena(&[("trees/it.ron", &format!("Tree(format: 1, root: {root})"))])
}

fn setup(a: &str, b: &str) -> MatchSetup {
    MatchSetup::new([a, b].map(|name| name.parse().unwrap()), 1)
}

fn batch(arena: &Arena, a: &str, b: &str, games: usize) -> Tally {
    Lab::new(arena).tally(&Batch::new(setup(a, b), games)).unwrap()
}

fn next_move(game: &mut Match) -> (Played, usize) {
    (1..)
        .find_map(|steps| match game.step() {
            Step::Moved(played) => Some((played, steps)),
            Step::Thinking => None,
            other => panic!("{other:?}"),
        })
        .unwrap()
}

#[test]
fn the_starter_is_clean() {
    assert_eq!(check(&arena(&[])).diagnostics, []);
}

#[test]
fn the_starter_tree_beats_random_in_nine_games_of_ten() {
    let tally = batch(&arena(&[]), "starter", "random", 1000);
    assert!(tally.wins[0] >= 900 && tally.faults + tally.stalls == 0, "{tally:?}");
}

#[test]
fn equal_players_split_every_pair() {
    assert_eq!(batch(&arena(&[]), "starter", "starter", 20).pairs.0, [0, 0, 10, 0, 0]);
}

#[test]
fn a_tree_that_makes_no_move_stalls_and_the_world_moves_for_it() {
    for (root, ticks) in [("Succeed()", 20), ("Wait(seconds: 999)", 1200)] {
        let (played, steps) =
            next_move(&mut Match::new(&with_root(root), &setup("it", "random")).unwrap());
        assert_eq!((played.notation.as_str(), played.stalled, steps), ("keep", true, ticks + 1));
    }
    assert!(batch(&with_root("Fail()"), "it", "greedy", 2).stalls > 10);
}

#[test]
fn the_turn_passing_halts_the_tree_and_thinking_costs_no_ticks() {
    let root = r#"Action(lua: "ctx:on_halt(function() print('halted') end); world:think(2); world:mulligan(); ctx:wait(9)")"#;
    let mut game = Match::new(&with_root(root), &setup("it", "random")).unwrap();
    let (played, steps) = next_move(&mut game);
    assert_eq!((played.think_seconds, steps), (2.1, 1));
    assert_eq!(game.drain_log(0).map(|line| line.text).collect::<Vec<_>>(), ["halted"]);
}

#[test]
fn a_fault_forfeits_in_a_batch_and_waits_for_the_fix_in_a_match() {
    let broken = with_root(r#"Action(lua: "error('oops')")"#);
    let tally = batch(&broken, "it", "random", 4);
    assert_eq!((tally.wins, tally.faults), ([0, 4], 4));
    let after_its_move = with_root(r#"Action(lua: "world:mulligan(); error('oops')")"#);
    assert_eq!(batch(&after_its_move, "it", "random", 4).wins, [0, 4]);

    let first = Batch::new(setup("it", "random"), 4).setup(
        &broken,
        [0, 1],
        tally.first_forfeit.unwrap().game.number,
    );
    let mut game = Match::new(&broken, &first.unwrap()).unwrap();
    assert!((0..3).all(|_| matches!(game.step(), Step::Faulted(0, _))));
    game.reload(&with_root("Nonsense()")).unwrap_err();
    game.reload(&with_root(r#"Action(leaf: "mulligan")"#)).unwrap();
    assert!(!next_move(&mut game).0.stalled);
}

#[test]
fn no_lua_state_passes_between_seats_or_matches() {
    let arena = arena(&[
        (
            "trees/it.ron",
            r#"Tree(format: 1, root: Fallback(children: [Action(leaf: "once"), Action(leaf: "end_turn")]))"#,
        ),
        (
            "scripts/once.lua",
            "local seen\naction('once', function(ctx) if not ctx.world:is_mulligan() then return false end; assert(not seen); seen = true; ctx.world:mulligan() end)",
        ),
    ]);
    assert_eq!(batch(&arena, "it", "it", 4).faults, 0);
}

#[test]
fn a_persons_illegal_move_changes_nothing_and_says_why() {
    let mut game = Match::new(&arena(&[]), &setup("human", "greedy")).unwrap();
    let hash = game.hash();
    assert_eq!(game.step(), Step::NeedsHuman);
    assert_eq!(game.submit(0, "end").unwrap_err(), "the mulligan comes first");
    assert_eq!(game.submit(1, "keep").unwrap_err(), "it is not your turn");
    assert_eq!(game.hash(), hash);
    assert_eq!(game.submit(0, "mulligan 1 2").unwrap().story, "exchanges 2 cards");
}

#[test]
fn mistakes_in_cards_and_decks_come_with_their_line() {
    let card = |fields| {
        format!(
            "Cards(format: 1, cards: [\nCompany(id: \"x\", name: \"X\", attack: 1.0, health: 1, {fields})])"
        )
    };
    let deck = |cards| format!("Deck(format: 1, cards: {{\n{cards}}})");
    for (path, text, part) in [
        ("data/cards/x.ron", card("cost: 1200, sector: Tech"), "steps of 500"),
        ("data/cards/x.ron", card("cost: 1000, sector: Teck"), "did you mean `Tech`?"),
        ("data/cards/x.ron", "Cards(\nformat: 2, new: <>)".to_owned(), "newer release"),
        (
            "data/cards/x.ron",
            card("cost: 0, sector: Tech, on_turn_end: [Damage(1, Chosen(Theirs))]"),
            "only on purchase",
        ),
        (
            "data/cards/x.ron",
            card("cost: 0, sector: Tech, on_purchase: [Buff(1, 1, Rival)]"),
            "aimed at an investor",
        ),
        (
            "data/cards/x.ron",
            card("cost: 0, sector: Tech, on_purchase: [Summon(1, \"dm\")]"),
            "did you mean `dam`?",
        ),
        ("data/decks/x.ron", deck(r#""dam": 4"#), "at most 3"),
        ("data/decks/x.ron", deck(r#""dam": 3, "dam": 3"#), "listed twice"),
        ("data/decks/x.ron", deck(r#""copy_shp": 3"#), "did you mean `copy_shop`?"),
    ] {
        let found = check(&arena(&[(path, &text)])).diagnostics.pop().unwrap();
        assert!(
            found.to_string().contains(part) && (found.file(), found.line()) == (path, Some(2)),
            "{found}"
        );
    }
}

#[test]
fn a_bad_deck_stops_only_the_matches_that_use_it_and_a_changed_one_is_dealt_before_the_first_move()
{
    let mut game = Match::new(
        &arena(&[("data/decks/short.ron", "Deck(format: 1, cards: {})")]),
        &setup("random", "random"),
    )
    .unwrap();
    assert!(
        game.reload(&arena(&[("data/decks/clone.ron", "Deck(format: 1, cards: {})")]))
            .unwrap_err()
            .to_string()
            .contains("20 to 50")
    );
    let other =
        arena(&[("data/decks/clone.ron", include_str!("../../../../data/decks/reborn.ron"))]);
    let dealt = game.hash();
    game.reload(&other).unwrap();
    assert_ne!(game.hash(), dealt);
    next_move(&mut game);
    let moved = game.hash();
    game.reload(&arena(&[])).unwrap();
    assert_eq!(game.hash(), moved);
}

#[test]
fn every_leaf_of_the_library_works_through_whole_games() {
    let starter = arena(&[]);
    let branch = |leaf: &tickwright_runtime::LeafInfo| {
        let name = &leaf.signature.name;
        let pick = r#"into: "move", child: Succeed()"#;
        match leaf.kind.name() {
            "condition" => format!(r#"Condition(leaf: "{name}")"#),
            "list" => format!(r#"PickBest(list: "{name}", score: "at_random", {pick})"#),
            "score" => format!(r#"PickBest(list: "legal_moves", score: "{name}", {pick})"#),
            _ if name == "make_move" || name == "end_turn" => "Succeed()".to_owned(),
            _ => format!(r#"Chance(probability: 0.2, child: Action(leaf: "{name}"))"#),
        }
    };
    let mut leaves = starter.manifest().leaves;
    // Those in folders belong to particular trees, and are played through those.
    leaves.retain(|leaf| {
        leaf.declared_at.as_ref().is_some_and(|(file, _)| file.matches('/').count() == 1)
    });
    let branches: String =
        leaves.iter().map(|leaf| format!("ForceSuccess(child: {}),", branch(leaf))).collect();
    let tree = format!(
        r#"Tree(format: 1, blackboard: {{"move": Any()}}, root: Sequence(children: [{branches} Subtree(tree: "rusher")]))"#
    );
    let tally = batch(&arena(&[("trees/it.ron", &tree)]), "it", "starter", 4);
    assert_eq!((tally.first_forfeit, leaves.len() >= 25), (None, true));
}

#[test]
fn forecasts_follow_several_moves_and_change_nothing() {
    let lua = r#"
        if world:is_mulligan() then return world:make({ kind = 'mulligan', cards = { world:hand()[1] } }) end
        local loan = { kind = 'borrow', amount = 3000 }
        local buy = world:moves('buy', loan)[1]
        local after = world:what_if({ loan, buy })
        print(after.me.debt, after.me.capital + buy.amount, world:me().debt, world:gain(loan) < 0, world:what_if({ loan, loan }))
        print(world:why_not({ loan, loan }), world:why_not({ kind = 'end' }), #world:history(), world:history(2)[1].amount)
        world:end_turn()"#;
    let mut game =
        Match::new(&with_root(&format!(r#"Action(lua: "{lua}")"#)), &setup("it", "greedy"))
            .unwrap();
    for _ in 0..3 {
        next_move(&mut game);
    }
    let printed: Vec<_> = game.drain_log(0).map(|line| line.text).collect();
    assert_eq!(printed, ["3000 4000 0 true nil", "debt cannot go over $3,000 nil 2 1"]);
}
