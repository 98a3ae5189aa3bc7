//! The classic worlds, against known answers.

use tickwright_arena::classic::Pieces;
use tickwright_arena::replay::{Recorder, Replay};

use super::*;

pub fn in_world(world: &str, moves: &str, players: [&str; 2]) -> MatchSetup {
    let mut setup = setup(players[0], players[1]);
    setup.world = world.to_owned();
    setup.moves = moves.to_owned();
    setup
}

fn after(arena: &Arena, world: &str, moves: &str) -> Match {
    Match::new(arena, &in_world(world, moves, ["human"; 2])).unwrap()
}

fn houses(game: &Match) -> Vec<u8> {
    let View::Classic(board) = game.view() else { panic!() };
    let Pieces::Oware(rows) = board.pieces else { panic!() };
    rows.concat()
}

fn best(game: &Match, search: &str) -> (String, f64) {
    let best = game.analyse(&search.parse().unwrap()).unwrap().unwrap().candidates.remove(0);
    (best.notation, best.value)
}

#[test]
fn oware_has_the_known_counts_and_positions() {
    let arena = arena(&[]);
    assert_eq!(
        after(&arena, "oware", "").perft(10),
        [6, 36, 190, 1014, 5219, 27332, 139_157, 711_414, 3_592_872, 18_137_964]
    );
    let game = after(&arena, "oware", "5 4 0 2 5 1 3 5 0 4");
    assert_eq!((houses(&game), game.scores()), (vec![1, 9, 7, 1, 7, 2, 8, 1, 0, 7, 0, 1], [2, 2]));
    let game = after(&arena, "oware", "5 4 0 2 5 1 3 5 0 4 4 2 0 0 0 3 2 1 3");
    assert_eq!((houses(&game), game.scores()), (vec![0, 13, 0, 0, 3, 6, 2, 0, 3, 2, 5, 1], [7, 6]));
}

#[test]
#[ignore = "reads ../shared"]
fn oware_agrees_with_every_recorded_game() {
    let arena = arena(&[]);
    let games = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/data/games/oware.jsonl"
    ))
    .unwrap();
    for line in games.lines() {
        let recorded = serde_json::from_str::<serde_json::Value>(line).unwrap();
        let mut game = after(&arena, "oware", "");
        for (ply, chosen) in recorded["moves"].as_array().unwrap().iter().enumerate() {
            let mask: u64 =
                game.legal_moves().iter().map(|house| 1 << house.parse::<u8>().unwrap()).sum();
            assert_eq!(recorded["legal_masks"][ply], mask, "ply {ply} of {line}");
            game.submit(ply % 2, &chosen.to_string()).unwrap();
        }
        assert_eq!(
            (game.to_move(), &serde_json::json!(game.scores())),
            (None, &recorded["final_scores"])
        );
    }
    assert_eq!(games.lines().count(), 100);
}

#[test]
fn tic_tac_toe_has_the_known_counts_and_perfect_play_draws() {
    let arena = arena(&[]);
    let counts = after(&arena, "tictactoe", "").perft(10);
    assert_eq!(counts, [9, 72, 504, 3024, 15120, 54720, 148_176, 200_448, 127_872, 0]);
    assert_eq!(best(&after(&arena, "tictactoe", ""), "minimax:9").1, 0.0);
    let tally = |rival| {
        Lab::new(&arena)
            .tally(&Batch::new(in_world("tictactoe", "", ["minimax:9", rival]), 40))
            .unwrap()
    };
    assert_eq!(best(&after(&arena, "tictactoe", "0 1"), "minimax:9").1, 1000.0);
    assert!(matches!(tally("random").wins, [21..=40, 0]));
}

#[test]
fn nim_has_the_known_answers() {
    let arena = arena(&[]);
    assert_eq!(best(&after(&arena, "nim", ""), "minimax:4"), ("1".to_owned(), 6.0));
    assert_eq!(best(&after(&arena, "nim", "3"), "mcts:2000").0, "2");
    let all = after(&arena, "nim", "3")
        .analyse(&"minimax:10".parse().unwrap())
        .unwrap()
        .unwrap()
        .candidates;
    assert_eq!(
        all.iter().map(|rated| (rated.value, rated.is_bound)).collect::<Vec<_>>(),
        [1e3, -1e3, -1e3].map(|value| (value, false))
    );
    for taken in 0..10 {
        let (_, value) = best(&after(&arena, "nim", &"1 ".repeat(taken)), "minimax:10");
        assert_eq!(value, if (10 - taken) % 4 == 1 { -1000.0 } else { 1000.0 });
    }
}

#[test]
fn pig_banks_loses_and_is_searched_by_each_kind_of_luck() {
    let arena = arena(&[]);
    let game = after(&arena, "pig", "roll 4 roll 5 hold roll 6 roll 1");
    assert_eq!(
        (game.scores(), game.to_move(), game.legal_moves()),
        ([9, 0], Some(0), vec!["roll".to_owned()])
    );
    assert_eq!(after(&arena, "pig", &"roll 5 ".repeat(20)).outcome(), Some(Outcome::Win(0)));
    let at =
        |stake: usize, search| best(&after(&arena, "pig", &"roll 2 ".repeat(stake / 2)), search).0;
    assert_eq!([at(18, "minimax:1"), at(22, "minimax:1")], ["roll", "hold"]);
    assert_eq!([at(60, "minimax:1,optimistic"), at(2, "minimax:1,pessimistic")], ["roll", "hold"]);
    let game = after(&arena, "pig", "roll 6 roll 6");
    assert!((best(&game, "minimax:4").1 - best(&game, "minimax:4,unpruned").1).abs() < 1e-9);
}

#[test]
fn oware_is_searched_deeper_as_its_seeds_go() {
    let arena = arena(&[]);
    let depth = |moves, search: &str| {
        after(&arena, "oware", moves).analyse(&search.parse().unwrap()).unwrap().unwrap().depth
    };
    let later = "5 4 0 2 5 1 3 5 0 4 4 2 0 0 0 3 2 1 3";
    assert_eq!(
        [
            depth("", "minimax:4,adaptive"),
            depth(later, "minimax:4,adaptive"),
            depth(later, "minimax:4")
        ],
        [4, 5, 4]
    );
}

#[test]
fn each_worlds_tree_beats_random_and_its_replay_verifies() {
    let arena = arena(&[]);
    for world in WORLDS[1..].iter().filter(|world| **world != yard::NAME) {
        let setup = in_world(world, "", [&format!("worlds/{world}"), "random"]);
        let tally = Lab::new(&arena).tally(&Batch::new(setup.clone(), 30)).unwrap();
        assert!(tally.score() > 0.7 && tally.faults + tally.stalls == 0, "{world}: {tally:?}");
        let mut recorder = Recorder::new(&arena, &setup).unwrap();
        while !matches!(recorder.step(), Step::Over(_)) {}
        let read = Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap();
        assert_eq!(Recorder::verify(&read).unwrap().replay(), recorder.replay());
        let last = read.moves().rfind(|(_, played)| played.seat == 0).unwrap().0;
        let captured = scenario::capture(&arena, &read, last, &scenario::Expect::SameMove).unwrap();
        assert!(captured.is_faithful || *world == "nim", "{}", captured.text);
    }
}

#[test]
fn a_wrong_move_deck_or_tree_is_refused_with_its_cause() {
    let arena = arena(&[]);
    let refusal = |setup: MatchSetup| Match::new(&arena, &setup).unwrap_err().to_string();
    for (world, moves, cause) in [
        ("oware", "0 0 0", "move 3, `0`, cannot be made: that house is empty"),
        ("oware", "6", "from 0 to 5"),
        ("tictactoe", "4,4", "that cell is taken"),
        ("nim", "3 3 3 1 1", "the game is over"),
        ("pig", "hold", "nothing to hold"),
        ("pig", "4", "only after `roll`"),
        ("markets", "keep, end", "the mulligan comes first"),
        ("owari", "", "did you mean `oware`"),
    ] {
        let said = refusal(in_world(world, moves, ["random"; 2]));
        assert!(said.contains(cause), "{said}");
    }
    assert!(
        refusal(in_world("nim", "", ["starter", "random"])).contains("for the world `markets`")
    );
    let mut with_deck = in_world("nim", "", ["random"; 2]);
    with_deck.decks[1] = Some("clone".to_owned());
    assert!(refusal(with_deck).contains("without decks"));
}

#[test]
fn a_tree_is_checked_against_the_world_that_it_names() {
    let found = check(&arena(&[(
        "trees/it.ron",
        r#"Tree(format: 1, world: "nim", root: Condition(lua: "world:hand()"))"#,
    )]))
    .diagnostics;
    assert_eq!(found.iter().map(|found| found.code()).collect::<Vec<_>>(), ["unknown-call"]);
}
