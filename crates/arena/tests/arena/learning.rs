//! Models: training them, playing with them, and what is said of one that does not fit.

use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::learning::{Example, Features, Model};
use tickwright_arena::replay::Recorder;
use tickwright_arena::tells::Subject;
use tickwright_arena::*;

use crate::{arena, next_move, setup};

fn batch_in(world: &str, players: [&str; 2], games: usize, seed: u64) -> Batch {
    let mut setup = setup(players[0], players[1]);
    setup.world = world.to_owned();
    setup.seed = seed;
    Batch::new(setup, games)
}

fn examples(arena: &Arena, batch: Batch) -> Vec<Example> {
    let mut examples = Vec::new();
    Lab::new(arena)
        .examples(&Subject::Batch(Box::new(batch)), |example| examples.push(example))
        .unwrap();
    examples
}

fn train(world: &str, games: &[Example]) -> Result<learning::Trained, Error> {
    Model::train(&Features::of(world)?, games)
}

#[test]
fn in_oware_a_learned_evaluation_beats_the_score_difference() {
    let trained =
        train("oware", &examples(&arena(&[]), batch_in("oware", ["minimax:2"; 2], 300, 1)))
            .unwrap();
    let arena = arena(&[("data/models/it.ron", &trained.model.to_ron())]);
    assert_eq!(arena.model("it", "oware").unwrap(), &trained.model);
    let tally = Lab::new(&arena)
        .tally(&batch_in("oware", ["minimax:2,model=it", "minimax:2"], 100, 2))
        .unwrap();
    assert!(tally.pairs.rating().score_interval[0] > 0.5, "{:?}", tally.wins);
}

#[test]
fn a_model_knows_its_own_npc_best_and_another_can_follow_it() {
    let starter = arena(&[]);
    let players = ["npc:novice", "npc:defensive"];
    let of = |arena: &Arena, player, games, seed| {
        examples(arena, batch_in("markets", [player, "greedy"], games, seed))
    };
    let models =
        players.map(|player| train("markets", &of(&starter, player, 40, 1)).unwrap().model);
    let accuracy = |model: &Model, games: &[Example]| model.assess(games)[1].unwrap().accuracy;
    for (own, player) in players.into_iter().enumerate() {
        let unseen = of(&starter, player, 20, 2);
        let [ours, theirs] = [own, 1 - own].map(|model| accuracy(&models[model], &unseen));
        assert!(ours > theirs + 0.05, "{player}: {ours} and {theirs}");
    }
    let follower = |imitation| {
        let npc = format!("Npc(format: 1, tree: \"npc\", model: \"meta\", imitation: {imitation})");
        let arena =
            arena(&[("data/models/meta.ron", &models[0].to_ron()), ("data/npcs/it.ron", &npc)]);
        accuracy(&models[0], &of(&arena, "npc:it", 10, 3))
    };
    assert!(follower(0.0) + 0.15 < follower(1.0));
}

#[test]
fn games_are_held_out_whole_and_repeats_do_not_count() {
    let games = examples(&arena(&[]), batch_in("markets", ["random", "greedy"], 30, 1));
    let trained = train("markets", &[games.clone(), games.clone()].concat()).unwrap();
    assert_eq!(trained.games, [24, 6]);
    let held_out = [8, 9, 18, 19, 28, 29].map(|game| &games[game]);
    assert_eq!(trained.assessments, trained.model.assess(held_out));
    let refusal = train("markets", &[&games[..10]; 3].concat()).unwrap_err().to_string();
    assert!(
        refusal.contains("at least 20 different games") && refusal.ends_with("there are 10"),
        "{refusal}"
    );
}

#[test]
fn a_model_that_does_not_fit_is_named() {
    let asks = r#"Tree(format: 1, root: Condition(leaf: "likely_to_win", args: {"model": "it"}))"#;
    for (model, cause) in [
        (
            r#"Model(format: 1, world: "oware", win: {"score": 1})"#,
            "trained on `oware`, and cannot be used in `markets`",
        ),
        (r#"Model(format: 3, layers: [])"#, "needs a newer release"),
        (
            r#"Model(format: 1, world: "markets", win: {"luck": 1})"#,
            "no feature `luck` in this version",
        ),
        (r#"Model(format: 1, world: "markets", moves: {"wins": 1})"#, "has no win predictor"),
        (r#"Model(format: 1, world: "nim")"#, "give the world `move_features`"),
    ] {
        let arena = arena(&[("data/models/it.ron", model), ("trees/it.ron", asks)]);
        let refusal =
            Match::new(&arena, &setup("minimax:1,model=it", "random")).unwrap_err().to_string();
        let fault = format!("{:?}", Match::new(&arena, &setup("it", "random")).unwrap().step());
        assert!(
            refusal.contains(cause) && fault.contains(cause),
            "{cause} in {refusal} and {fault}"
        );
    }
}

#[test]
fn a_new_model_reaches_the_match_and_its_replay_and_a_broken_one_does_not() {
    let with = |weights: &str| {
        arena(&[(
            "data/models/it.ron",
            &format!("Model(format: 1, world: \"oware\", moves: {{{weights}}})"),
        )])
    };
    let mut setup = setup("learned:it", "learned:it");
    setup.world = "oware".to_owned();
    let mut game = Recorder::new(&with("\"from_2\": 1"), &setup).unwrap();
    game.step();
    game.reload(&with("\"from_4\": 1")).unwrap();
    assert!(game.reload(&with("\"from_9\": 1")).is_err());
    game.step();
    assert_eq!(
        Vec::from_iter(game.replay().moves().map(|(_, played)| &*played.notation)),
        ["2", "4"]
    );

    while !matches!(game.step(), Step::Over(_)) {}
    let chances =
        Vec::from_iter(game.replay().moments().iter().filter_map(|moment| moment.win_chance));
    assert_eq!(
        (chances.len(), chances.last().copied()),
        (game.replay().moves().count(), game.game().outcome().map(|outcome| outcome.score(0)))
    );
    assert!((0.3..0.7).contains(&chances[0]));

    let tree = r#"Tree(format: 1, blackboard: {"move": Any()}, root: PickBest(list: "legal_moves", score: Leaf("preference", {"model": "oware"}), into: "move", child: Action(lua: "world:make(bb.move)")))"#;
    let mut games = ["it", "learned:oware"].map(|player| {
        setup.players = [player; 2].map(|name| name.parse().unwrap());
        Match::new(&arena(&[("trees/it.ron", tree)]), &setup).unwrap()
    });
    for _ in 0..12 {
        assert_eq!(next_move(&mut games[0]).0.notation, next_move(&mut games[1]).0.notation);
    }
}
