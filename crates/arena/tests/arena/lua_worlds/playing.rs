//! What the contract promises a world that has no mistakes.

use tickwright_arena::lab::{Batch, Lab};

use super::*;

fn wins(arena: &Arena, players: &str, games: usize) -> [usize; 2] {
    Lab::new(arena).tally(&Batch::new(seated(players), games)).unwrap().wins
}

#[test]
fn five_functions_give_every_player_and_a_replay() {
    let arena =
        project(NIM, &["Action(lua: \"return world:make(world:search('minimax:10').move)\")"]);
    assert_eq!(check(&arena).diagnostics, []);
    for player in ["a", "minimax:10", "maxn:10", "mcts:2000"] {
        let mut recorder = Recorder::new(&arena, &seated(&format!("{player} greedy"))).unwrap();
        assert_eq!(play_out(&mut recorder), Step::Over(Outcome::Win(0)), "{player}");
        assert_verifies(&recorder);
    }
    assert!(wins(&arena, "vegas:200 random", 40)[0] > 30);
    tickwright_world::conformance::check(arena.worlds().get("own").unwrap(), 4).unwrap();
}

#[test]
fn a_batch_is_the_same_on_any_number_of_threads() {
    let hash = |jobs| {
        let mut lab = Lab::new(&project(PIG, &[]));
        lab.jobs = jobs;
        lab.tally(&Batch::new(seated("greedy random"), 8)).unwrap()
    };
    assert_eq!(hash(1), hash(3));
}

#[test]
fn no_search_sees_the_luck_to_come_or_a_secret() {
    let calling =
        edited(GUESS, "digit == state.secrets[3 - state.turn]", "digit == math.random(9)");
    let calling = edited(&calling, "observe =", "_observe =").replace("sample =", "_sample =");
    for rules in [GUESS, &calling] {
        let arena = project(rules, &[]);
        for player in ["greedy", "minimax:1", "mcts:30", "vegas:30"] {
            let wins_at_once = |&seed: &u64| {
                let mut setup = seated(&format!("{player} random"));
                setup.seed = seed;
                let mut game = Match::new(&arena, &setup).unwrap();
                game.step();
                game.outcome().is_some()
            };
            // One guess in nine is right.
            let lucky = (0..45).filter(wins_at_once).count();
            assert!((1..15).contains(&lucky), "{player}: {lucky}");
        }
    }
}

#[test]
fn a_tree_and_a_person_are_shown_only_their_view() {
    let root = r#"Action(lua: "print(world:secrets(), world:position().secrets, world:position().own > 0, world:seat())")"#;
    let mut recorder = Recorder::new(&project(GUESS, &[root]), &seated("a human")).unwrap();
    recorder.step();
    assert_eq!(printed(&recorder), ["nil nil true 1"]);
    let tooltips = |viewer| {
        let picture = recorder.replay().picture(0, viewer).unwrap();
        picture.shapes().filter_map(|shape| shape.tooltip.clone()).collect::<String>()
    };
    assert!(tooltips(None).contains("secrets") && !tooltips(Some(1)).contains("secrets"));
}

#[test]
fn seats_options_and_scores_reach_the_rules_and_come_back() {
    let rules = r#"return {
      format = 1, seats = { min = 1, max = 4 },
      options = { best = { type = "integer", default = 1 }, rate = 0.5, loud = false, word = "x" },
      start = function(setup) print(setup.options) return { left = setup.seats, setup = setup } end,
      to_move = function(state) return state.left end,
      moves = function() return { "+1", "a, b", "007" } end,
      apply = function(state) state.left = state.left - 1 end,
      outcome = function(state)
        local scores = {}
        for seat = 1, state.setup.seats do scores[seat] = seat >= state.setup.options.best and 7 or 2 end
        return state.left == 0 and { scores = scores } or nil
      end }"#;
    let arena = project(rules, &[r#"Action(lua: "return world:make(world:moves()[1])")"#]);
    let mut setup = seated("a a a a");
    setup.moves = "a, b 007".to_owned();
    for (name, value) in [("best", "3"), ("rate", "2.5"), ("loud", "true"), ("word", "12")] {
        setup.set_option(name, value);
    }
    let mut recorder = Recorder::new(&arena, &setup).unwrap();
    assert_eq!(play_out(&mut recorder), Step::Over(Outcome::won_by([2, 3])));
    assert_eq!(
        Vec::from_iter(recorder.replay().moves().map(|(_, played)| &*played.notation)),
        ["+1", "+1"]
    );
    assert_eq!((recorder.game().score(0), recorder.game().score(3)), (2.0, 7.0));
    let options = printed(&recorder).concat();
    assert!(["2.5", "true", "\"12\""].iter().all(|part| options.contains(part)), "{options}");
    setup.set_option("rate", "fast");
    assert!(Match::new(&arena, &setup).unwrap_err().to_string().contains("rate"));
    assert_eq!(Match::new(&arena, &seated("random")).unwrap().to_move(), Some(0));
}

#[test]
fn a_move_is_kept_as_a_test_with_the_state_that_it_was_made_in() {
    let arena = project(
        PIG,
        &[r#"Action(lua: "return world:make(world:position().stake > 7 and 'hold' or 'roll')")"#],
    );
    let mut recorder = Recorder::new(&arena, &seated("a random")).unwrap();
    play_out(&mut recorder);
    let is_it = |(_, played): &(usize, &Played)| played.seat == 0 && played.notation == "hold";
    let (at, _) = recorder.replay().moves().find(is_it).unwrap();
    let kept =
        scenario::capture(&arena, recorder.replay(), at, &scenario::Expect::SameMove).unwrap();
    assert!(kept.is_faithful && kept.text.contains("\"stake\":"), "{}", kept.text);
}

#[test]
fn actors_ask_act_wait_for_tasks_and_hear_events_and_a_person_gives_orders() {
    let chaser = r#"Action(lua: "print(world:rest()) while true do world:go(world:gap() > 0 and 2 or 0) ctx:yield() end")"#;
    let runner = r#"Sequence(children: [WaitForEvent(event: "near", into: "kept"), Action(lua: "print(bb.kept > 5) ctx:wait(99)")])"#;
    let arena = project(CHASE, &[chaser, runner]);
    assert_eq!(check(&arena).diagnostics, []);
    let mut recorder = Recorder::new(&arena, &seated("a b")).unwrap();
    assert_eq!(play_out(&mut recorder), Step::Over(Outcome::Win(0)));
    assert_eq!(printed(&recorder), ["rested", "true"]);
    assert_verifies(&recorder);

    let mut recorder = Recorder::new(&arena, &seated("a human")).unwrap();
    assert!(recorder.submit(1, "shov 1").unwrap_err().contains("did you mean `shove`"));
    recorder.submit(1, "shove 100").unwrap();
    assert_eq!(play_out(&mut recorder), Step::Over(Outcome::Win(1)));
    assert_verifies(&recorder);
}

#[test]
fn the_rules_find_ways_on_grids_waypoints_and_meshes() {
    let ways = r###"
      local function show(way, cost) print(way and #way, way and way[#way], type(cost) == "number" and ("%.2f"):format(cost)) end
      show(paths.on_grid({ rows = { "...", "##.", "..." }, diagonals = false }, vec(0.5, 0.5), vec(0.5, 2.5)))
      show(paths.on_grid({ rows = { ".~.", "..." }, costs = { ["~"] = 9 }, diagonals = false }, { 0, 0 }, { 2, 0 }))
      show(paths.on_grid({ rows = { ".#." } }, { 0, 0 }, { 2, 0 }))
      show(paths.on_waypoints({ points = { { 0, 0 }, { 3, 0 }, { 3, 4 } }, links = { { 1, 2, 3 } } }, { 0, 0 }, { 3, 4 }))
      local points = { { 0, 0 }, { 4, 0 }, { 4, 1 }, { 0, 1 }, { 5, 0 }, { 5, 1 }, { 5, 5 }, { 4, 5 } }
      show(paths.on_mesh({ points = points, polygons = { { 1, 2, 3, 4 }, { 2, 5, 6, 3 }, { 3, 6, 7, 8 } } }, { 1, 1 }, { 4, 4 }))
    "###;
    let recorder =
        Recorder::new(&project(&format!("{ways}{NIM}"), &[]), &seated("human human")).unwrap();
    let expected = [
        "6 vec(0.5, 2.5) 6.00",
        "4 vec(2.5, 0.5) 4.00",
        "nil nil false",
        "2 vec(3, 4) 7.00",
        "2 vec(4, 4) 6.00",
    ];
    assert_eq!(printed(&recorder), expected.map(|line| format!("the rules print: {line}")));
}

#[test]
fn a_world_requires_only_the_files_beside_it_and_may_take_a_built_in_name() {
    let with = |required: &str| {
        let mut sources = Sources::new();
        sources.insert(
            "worlds/nim/world.lua",
            edited(NIM, "heap = 10", &format!("heap = require('{required}')")),
        );
        sources.insert("worlds/nim/lib/heap.lua", "return 2");
        sources.insert("scripts/size.lua", "return 3");
        let arena = Arena::new(&sources, &Sources::new(), &Options::default());
        Match::new(&arena, &MatchSetup::of("nim", vec![PlayerSpec::Human; 2], 1))
            .map(|game| game.legal_moves().len())
    };
    for required in ["lib.heap", "lib/heap", "./lib/heap.lua", "worlds.nim.lib.heap"] {
        assert_eq!(with(required).unwrap(), 2);
    }
    assert!(with("size").unwrap_err().to_string().contains("reaches only the world's own folder"));
    assert!(with("lib.hep").unwrap_err().to_string().contains("did you mean `lib/heap`"));
}
