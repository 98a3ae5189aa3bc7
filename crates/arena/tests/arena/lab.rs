//! Batches: threads, shards, intervals, coverage, comparisons and tournaments.

use tickwright_arena::lab::*;

use super::worlds::in_world;
use super::{arena, setup};

fn detailed(a: &str, b: &str, games: usize) -> Batch {
    let mut batch = Batch::new(setup(a, b), games);
    batch.has_details = true;
    batch
}

fn run(lab: &Lab, batch: &Batch) -> Results {
    lab.run(batch, |_, _| {}).unwrap()
}

const FLAKY: &str = r#"Tree(format: 1, root: Fallback(children: [
    Condition(lua: "world:turn() > 8 and world:me().health % 5 == 0 and error('oops')"), Subtree(tree: "rusher"), Fail(name: "Never")]))"#;

#[test]
fn any_number_of_jobs_or_shards_gives_the_same_results() {
    let mut lab = Lab::new(&arena(&[("trees/it.ron", FLAKY)]));
    let mut batch = detailed("it", "greedy", 15);
    batch.entrants.push(Entrant::new("random".parse().unwrap(), Some("reborn".to_owned())));
    lab.jobs = 1;
    let whole = run(&lab, &batch);
    assert!(whole.is_complete() && whole.games() == 45 && whole.first_forfeit().is_some());
    lab.jobs = 3;
    assert_eq!(run(&lab, &batch), whole);
    for count in [2, 3, 30] {
        let shards = (1..=count).rev().map(|index| {
            batch.shard = format!("{index}/{count}").parse().ok();
            (
                String::new(),
                serde_json::from_str(&serde_json::to_string(&run(&lab, &batch)).unwrap()).unwrap(),
            )
        });
        assert_eq!(Results::merge(shards.collect()).unwrap(), whole, "{count} shards");
    }
}

#[test]
fn a_missing_repeated_mismatched_or_unfinished_shard_is_refused() {
    let lab = Lab::new(&arena(&[]));
    let shard = |lab: &Lab, name: &str, change: fn(&mut Batch)| {
        let mut batch = Batch::new(setup("random", "random"), 12);
        batch.shard = name.parse().ok();
        change(&mut batch);
        (name.to_owned(), run(lab, &batch))
    };
    let refusal = |other: Option<_>| {
        Results::merge([shard(&lab, "1/2", |_| {})].into_iter().chain(other).collect()).unwrap_err()
    };
    let stopped = Lab::new(&lab.arena);
    stopped.brake.abort();
    for (other, cause) in [
        (None, "missing: 2/2"),
        (Some(shard(&lab, "1/2", |_| {})), "both shard 1/2"),
        (Some(shard(&lab, "2/3", |_| {})), "another number of shards"),
        (Some(shard(&lab, "2/2", |batch| batch.seed = 9)), "another seed"),
        (Some(shard(&lab, "2/2", |batch| batch.world = "nim".to_owned())), "another world"),
        (
            Some(shard(&Lab::new(&arena(&[("scripts/new.lua", "")])), "2/2", |_| {})),
            "other trees, scripts or data",
        ),
        (Some(shard(&stopped, "2/2", |_| {})), "stopped after 0 of its 6 games"),
    ] {
        let said = refusal(other);
        assert!(said.contains(cause), "{said}");
    }
    assert!(["0/2", "3/2", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn a_batch_that_is_stopped_has_the_results_of_a_shorter_one() {
    let lab = Lab::new(&arena(&[]));
    let stop_at_ten = |results: &Results, _: &[GameResult]| {
        if results.games() >= 10 {
            lab.brake.abort();
        }
    };
    let stopped = lab.run(&detailed("greedy", "random", usize::MAX), stop_at_ten).unwrap();
    assert!(!stopped.is_complete());
    assert_eq!(
        stopped.tallies,
        run(&Lab::new(&lab.arena), &detailed("greedy", "random", stopped.games())).tallies
    );
}

#[test]
fn between_equal_players_the_interval_covers_a_half_nineteen_times_in_twenty() {
    // A seat's luck is the same in both games of a pair, so one player against itself would split every pair.
    // These two are equal because they are each other's mirror image.
    let mirror = |name, pick| {
        (
            name,
            format!(
                r#"Tree(format: 1, root: Action(lua: "local m = world:moves() return world:make(m[{pick}])"))"#
            ),
        )
    };
    let trees = [
        mirror("trees/a.ron", "math.random(#m)"),
        mirror("trees/b.ron", "#m + 1 - math.random(#m)"),
    ];
    let mut sources = tickwright_runtime::Sources::new();
    for (path, text) in trees.iter() {
        sources.insert(path, text);
    }
    let lab = Lab::new(&arena(&[]).with_sources(&sources));
    let mut batch = Batch::new(in_world("nim", "", ["a", "b"]), 60);
    let covered = (0..100).filter(|&seed| {
        batch.seed = seed;
        let pairs = lab.tally(&batch).unwrap().pairs;
        assert!(pairs.0[2] < 30);
        matches!(pairs.rating().score_interval, [0.0..=0.5, 0.5..=1.0])
    });
    let covered = covered.count();
    assert!((89..=99).contains(&covered), "{covered} of 100");
}

#[test]
fn worlds_without_chance_open_at_random_and_distinct_games_are_counted() {
    let lab = Lab::new(&arena(&[]));
    let mut batch = Batch::new(in_world("oware", "", ["minimax:2", "greedy"]), 40);
    assert_eq!(lab.tally(&batch).unwrap().distinct(), (40, true));
    batch.opening = Some(0);
    assert_eq!(lab.tally(&batch).unwrap().distinct(), (2, true));
    let perfect = lab.tally(&Batch::new(in_world("tictactoe", "", ["minimax:9"; 2]), 400)).unwrap();
    assert_eq!((perfect.draws, perfect.distinct()), (400, (24, true)));
    let (many, is_exact) =
        lab.tally(&Batch::new(in_world("pig", "", ["greedy"; 2]), 24_000)).unwrap().distinct();
    assert!(!is_exact && many.abs_diff(12_000) < 400, "{many}");
}

#[test]
fn coverage_cards_and_notable_games_agree_with_the_games_themselves() {
    let lab = Lab::new(&arena(&[("trees/it.ron", FLAKY)]));
    let batch = detailed("it", "greedy", 12);
    let tally = lab.tally(&batch).unwrap();
    let node = |label: &str| tally.nodes[0].iter().find(|node| &*node.label == label).unwrap();
    let games: Vec<_> = (0..12).map(|game| lab.record(&batch, [0, 1], game, 0).unwrap()).collect();
    let made = |verb: &str| {
        let ours = games.iter().enumerate().flat_map(|(number, game)| {
            game.replay().moves().filter(move |(_, played)| played.seat == number % 2)
        });
        ours.filter(|(_, played)| played.notation.starts_with(verb)).count()
    };
    assert_eq!(
        (node("Never").ticks, node("Never").ran.score(), tally.nodes[1].len()),
        (0, None, 0)
    );
    assert_eq!(
        (node("end_turn").successes, node("Fallback").ran.score()),
        (made("end"), Some(tally.score()))
    );
    assert_eq!(tally.cards[0].values().map(|card| card.purchases).sum::<usize>(), made("buy"));
    let forfeit = tally.first_forfeit.as_ref().unwrap();
    assert_eq!(games[forfeit.game.number].game().fault().unwrap().1, &forfeit.fault);
    let longest = tally.notable[&Notable::Longest];
    assert_eq!(games[longest.number].replay().moments().last().unwrap().turn, tally.turns()[2]);
}

#[test]
fn a_comparison_stops_when_it_is_clear_and_shows_what_differs() {
    let old = arena(&[]);
    let text = old.sources().get("trees/starter.ron").unwrap().unwrap();
    let new = arena(&[(
        "trees/starter.ron",
        &text.replace(r#"leaf: "attack_face")"#, r#"leaf: "attack_face", disabled: true)"#),
    )]);
    let mut batch = Batch::new(setup("starter", "starter"), 10_000);
    batch.margin = Some(100.0);
    batch.entrants[1].is_old = true;
    let lab = Lab::new(&new).with_old(old.sources());
    let results = run(&lab, &batch);
    assert_eq!((results.verdict(), results.games() < 200), (Some(Verdict::Worse), true));
    let differences = lab.differences(&results).unwrap();
    let [ours, theirs] = &differences[0].decisions;
    assert!(
        differences.len() == 5
            && theirs.path == ["attack_face"]
            && theirs.story.starts_with("attacks the rival"),
        "{theirs:?}"
    );
    let recorded = lab.record(&batch, [0, 1], ours.game, 0).unwrap();
    assert_eq!(recorded.replay().moves().nth(differences[0].after).unwrap().1.story, ours.story);
    assert!(recorded.game().outcome().is_some());
}

#[test]
fn changes_are_found_by_node_with_or_without_ids() {
    let tree = |keys: &str, children: &str| {
        format!("Tree(format: 1, blackboard: {{{keys}}}, root: Fallback(children: [{children}]))")
    };
    let old = tree(
        r#""n": Number(default: 1)"#,
        r#"Fail(name: "a"), Wait(seconds: 1), Log(message: "x"), Action(leaf: "borrow"), Succeed()"#,
    );
    let new = tree(
        r#""n": Number(default: 2)"#,
        r#"Action(id: "q", leaf: "borrow", args: {"amount": 2000}), Fail(id: "r", name: "a"), Wait(id: "s", seconds: 2), Inverter(id: "t", child: Succeed(id: "u"))"#,
    );
    let arenas = [
        arena(&[("trees/it.ron", &new), ("scripts/new.lua", "")]),
        arena(&[("trees/it.ron", &old)]),
    ];
    let found = changes(arenas.each_ref(), [Some("it"); 2]);
    let expected = [
        (None, "the key `n` was 1, and is 2"),
        (Some(1), "“borrow”: the argument `amount` is now 2000"),
        (Some(1), "“borrow” has moved, and is before “a”"),
        (Some(3), "“Wait”: `seconds` was 1, and is 2"),
        (Some(4), "“Inverter” is new"),
        (Some(5), "“Succeed” has moved, and is last under “Inverter”"),
        (Some(0), "“Log” is gone"),
        (None, "this file is new"),
    ];
    assert_eq!(
        found.iter().map(|change| (change.position, &*change.text)).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(changes([&arenas[0]; 2], [Some("rusher"); 2]), []);
}

#[test]
fn a_tournament_ranks_its_players_and_two_get_their_own_elo() {
    let lab = Lab::new(&arena(&[]));
    let mut batch = Batch::new(in_world("oware", "", ["greedy", "minimax:2"]), 400);
    let results = run(&lab, &batch);
    let [first, second] = <[_; 2]>::try_from(results.standings()).unwrap();
    let rating = results.tallies[0].pairs.rating();
    assert!(
        (second.elo - first.elo - rating.elo.unwrap()).abs() < 5.0
            && (first.elo + second.elo).abs() < 1e-6
    );
    let [low, high] = rating.interval.map(Option::unwrap);
    assert!((4.0 * first.margin.unwrap() / (high - low) - 1.0).abs() < 0.15);
    batch.games = 40;
    batch.entrants.push(Entrant::new("minimax:4".parse().unwrap(), None));
    let standings = run(&lab, &batch).standings();
    assert!(
        standings.iter().map(|row| row.entrant).eq([2, 1, 0])
            && standings.iter().all(|row| row.elo.is_finite() && row.games == 80)
    );
}
