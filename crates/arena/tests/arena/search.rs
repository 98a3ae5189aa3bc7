//! Search as a seat, and from Lua.

use tickwright_arena::replay::Recorder;

use super::worlds::in_world;
use super::*;

/// What a block of Lua prints in the first tick, and its fault if it has one.
fn said(world: &str, moves: &str, lua: &str) -> String {
    let script = format!("action('it', function(ctx) local world = ctx.world\n{lua}\nend)");
    let arena = arena(&[
        ("trees/it.ron", r#"Tree(format: 1, root: Action(leaf: "it"))"#),
        ("scripts/it.lua", &script),
    ]);
    let mut game = Match::new(&arena, &in_world(world, moves, ["it"; 2])).unwrap();
    let seat = game.to_move().unwrap();
    game.step();
    game.drain_log(seat).map(|line| line.text).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_badly_named_search_is_refused_with_its_cause() {
    for (name, cause) in [
        ("mcts:", "the iterations must be a whole number from 1"),
        ("minimax:0", "the depth must be a whole number from 1 to 64"),
        ("mcts:5,thread=2", "did you mean `threads`"),
        ("vegas:5,seconds=nan", "`seconds` must be"),
        ("minimax:5,adaptive=no", "takes no value"),
    ] {
        let said = name.parse::<PlayerSpec>().unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
    assert!(
        Match::new(&arena(&[]), &setup("mcts", "random"))
            .unwrap_err()
            .to_string()
            .contains("needs a number")
    );
}

#[test]
fn searches_repeat_exactly_on_threads_too_and_beat_greedy() {
    let arena = arena(&[]);
    for player in ["mcts:60", "mcts:60,threads=2", "vegas:60", "minimax:1,deals=2"] {
        assert_eq!(
            batch(&arena, player, "greedy", 2),
            batch(&arena, player, "greedy", 2),
            "{player}"
        );
    }
    assert!(batch(&arena, "mcts:100", "greedy", 40).score() > 0.6);
}

#[test]
fn a_seat_that_is_stopped_makes_no_move_and_later_the_same_one() {
    let arena = arena(&[]);
    let cancel = Cancel::default();
    let start = |search| {
        let mut game = Match::new(&arena, &in_world("oware", "", [search; 2])).unwrap();
        game.set_cancel(&cancel);
        game
    };
    let expected = start("mcts:50").step();
    let mut game = start("mcts:50");
    cancel.pause();
    assert_eq!(
        [game.step(), start("minimax:64").step(), start("vegas:1000000000").step()],
        [const { Step::Interrupted }; 3]
    );
    cancel.release();
    assert_eq!(game.step(), expected);
}

#[test]
fn a_replay_keeps_what_was_found_and_the_moves_of_a_timed_search() {
    let mut recorder = Recorder::new(
        &arena(&[]),
        &in_world("oware", "", ["mcts:1000000000,seconds=0.002", "minimax:2"]),
    )
    .unwrap();
    for _ in 0..12 {
        recorder.step();
    }
    let replay = recorder.replay();
    assert_eq!(Recorder::verify(replay).unwrap().replay(), replay);
    assert_eq!(Recorder::resume(replay, 12).unwrap().replay(), replay);
    let (moment, played) = replay.moves().nth(1).unwrap();
    let finding = &replay.moments()[moment].detail.as_ref().unwrap().findings[0];
    assert_eq!((&finding.candidates[0].notation, finding.line.len()), (&played.notation, 2));
    assert!(finding.tree.iter().any(|branch| branch.role == Role::AlphaCut));
}

#[test]
fn a_script_searches_by_weights_or_by_a_function_of_its_own() {
    let lua = "
        local by_weights = world:search('minimax:4', { seeds = 0.5, rival_score = -2 })
        local by_function = world:search('minimax:4', function(position)
          local seeds = 0
          for _, held in ipairs(position.houses) do seeds = seeds + held end
          return position.score - 2 * position.rival_score + 0.5 * seeds
        end)
        print(by_weights.value == by_function.value, by_weights.move.number == by_function.move.number)
        print(by_weights.value ~= world:search('minimax:4').value, #by_weights.line, by_weights.depth)";
    assert_eq!(said("oware", "5 4 0 2", lua), "true true\ntrue 4 4");
    let timid = "print(world:search('mcts:200', function(position) return -position.rival_score end).steps)";
    assert_eq!(said("oware", "", timid), "200");
    let spendthrift = "print(world:search('minimax:1', { debt = 50 }).move.name, world:search('vegas:50', function(p) return p.me.debt / 100 end).move.kind)";
    assert_eq!(said("markets", "keep, keep", spendthrift), "borrow $3,000 borrow");
}

#[test]
fn a_script_proves_a_win_only_where_there_is_one() {
    assert_eq!(said("nim", "3", "print(world:forced_win()[1].number)"), "2");
    assert_eq!(said("nim", "1", "print(world:forced_win())"), "nil");
    assert_eq!(said("pig", &"roll 6 ".repeat(16), "print(world:forced_win(6))"), "nil");
}

#[test]
fn a_long_search_in_a_leaf_keeps_to_its_budget_and_does_not_trip_the_guard() {
    assert_eq!(said("oware", "", "print(world:search('minimax:64').steps)"), "1000000");
    let dear = "local found = world:search('minimax:64,nodes=600', function(p) for _ = 1, 50000 do end return p.score end) print(found.steps)";
    assert_eq!(said("oware", "", dear), "600");
}

#[test]
fn a_script_that_misuses_search_faults_with_the_cause() {
    for (lua, cause) in [
        ("world:search('alphabeta:3')", "a search is `minimax:DEPTH`"),
        ("world:search('minimax:2', { sedes = 1 })", "did you mean `seeds`"),
        ("world:search('minimax:2', { seeds = 'lots' })", "must be a number"),
        ("world:search('minimax:2', 3)", "a function or a table of weights"),
        ("world:search('mcts:5,seconds=1')", "could then not be played again"),
        ("world:search('mcts:5,threads=2', function() return 1 end)", "one thread"),
        ("while true do world:search('minimax:1') end", "one tick may make 256 searches"),
    ] {
        let said = said("oware", "", lua);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn halving_spends_its_playouts_on_the_best_moves() {
    let lua = "local found = world:search('vegas:300,halving')
        local all = found.candidates
        print(found.move.notation, all[1].visits > 3 * all[#all].visits, found.steps <= 300)";
    let best = said("tictactoe", "0 3 1 4", "print(world:search('minimax:1').move.notation)");
    assert_eq!(said("tictactoe", "0 3 1 4", lua), format!("{best} true true"));
}

#[test]
fn likeness_trades_a_searchs_moves_for_a_models() {
    let meek = r#"Model(format: 1, world: "markets", moves: {"ends_with_purchases": 9, "ends_with_attacks": 9})"#;
    let arena = arena(&[("data/models/meek.ron", meek)]);
    let wins = |likeness| {
        batch(&arena, &format!("vegas:30,like=meek,likeness={likeness}"), "random", 12).wins[0]
    };
    assert!(wins("0") >= 10 && wins("1") <= 2);
}
