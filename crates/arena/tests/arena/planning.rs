//! NPCs that plan their turns, feel the game, give up and ease off.

use tickwright_arena::replay::{Recorder, Replay, Why};

use super::*;

fn played_out(arena: &Arena, setup: &MatchSetup) -> Replay {
    let mut recorder = Recorder::new(arena, setup).unwrap();
    while matches!(recorder.step(), Step::Moved(_) | Step::Thinking) {}
    assert_eq!(recorder.game().fault(), None);
    Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap()
}

#[test]
fn a_rehearsal_is_seen_by_queries_and_changes_nothing() {
    let lua = "world:rehearse('borrow 2000'); ctx:yield(); print(world:me().debt, world:rehearsed())
        world:stop_rehearsing(); ctx:yield(); print(world:me().debt, world:rehearsed()); world:end_turn()";
    let mut setup = setup("it", "random");
    setup.moves = "keep, keep".to_owned();
    let mut game = Match::new(&with_root(&format!(r#"Action(lua: "{lua}")"#)), &setup).unwrap();
    let before = game.hash();
    game.step();
    assert_eq!(game.hash(), before);
    assert_eq!(next_move(&mut game).0.notation, "end");
    let printed: Vec<_> = game.drain_log(0).map(|line| line.text).collect();
    assert_eq!(printed, ["2000 1", "0 0"]);
}

#[test]
fn conceding_is_no_listed_move_and_loses_the_game_in_the_replay_too() {
    let arena = with_root(
        r#"Action(lua: "world:feel('worried'); world:emote('Enough'); world:concede()")"#,
    );
    let setup = setup("it", "random");
    assert!(!Match::new(&arena, &setup).unwrap().legal_moves().contains(&"concede".to_owned()));
    let replay = played_out(&arena, &setup);
    let (_, last) = replay.moves().last().unwrap();
    assert!(last.concedes() && last.mood.is_some() && last.emote.as_deref() == Some("Enough"));
    assert_eq!(replay.moments()[replay.end()].winner, Some(1));
    Recorder::verify(&replay).unwrap();
}

#[test]
fn an_npc_thinks_once_a_turn_borrows_only_to_buy_and_names_each_decision() {
    const DECISIONS: [&str; 9] = [
        "Choose an opening",
        "Finish the",
        "Draw first",
        "Borrow for",
        "Strengthen",
        "Race",
        "Hold",
        "Defend",
        "Wrap up",
    ];
    let bold =
        r#"Npc(format: 1, tree: "npc", risk: 1, decks: ["leverage"], habits: {"take_lethal": 1})"#;
    let arena = arena(&[("data/npcs/it.ron", bold)]);
    let mut first = Vec::new();
    let mut later = Vec::new();
    let mut loans = 0;
    for seed in 0..6 {
        let mut setup = setup("npc:it", "greedy");
        setup.seed = seed;
        let replay = played_out(&arena, &setup);
        let moves: Vec<_> = replay.moves().collect();
        for turn in moves.chunk_by(|a, b| a.1.seat == b.1.seat).filter(|turn| turn[0].1.seat == 0) {
            for (place, (at, played)) in turn.iter().enumerate() {
                if place == 0 { &mut first } else { &mut later }.push(played.think_seconds);
                let path = format!("{:?}", Why::of(&replay, *at, 0).unwrap().path());
                assert!(DECISIONS.iter().any(|name| path.contains(name)), "{path}");
                if played.notation.starts_with("borrow") {
                    loans += 1;
                    assert!(turn[place + 1].1.notation.starts_with("buy"), "{seed}: {turn:?}");
                }
            }
        }
    }
    let [first, later] = [first, later].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    assert!(loans > 0 && (2.5..7.0).contains(&(first / later)), "{loans} {first} {later}");
}

#[test]
fn an_adaptive_npc_lets_a_beginner_win_and_needs_no_file_of_the_project() {
    let losses = |adaptive: bool| {
        let npc = format!(r#"Npc(format: 2, tree: "npc", risk: 1, adaptive: {adaptive})"#);
        let mut sources = Sources::new();
        sources.insert("data/npcs/it.ron", npc);
        let tally = batch(&arena(&[]).with_sources(&sources), "npc:it", "npc:novice", 40);
        assert_eq!((tally.faults, tally.stalls), (0, 0), "{:?}", tally.first_forfeit);
        tally.wins[1]
    };
    let [plain, adaptive] = [false, true].map(losses);
    assert!(adaptive >= plain + 5, "{plain} {adaptive}");
}

#[test]
fn tells_flags_a_tree_that_takes_a_persons_time_over_any_move_that_breaks_no_habit() {
    let script = r#"local habits = require("lib.habits")
        list("tidy_moves", function(ctx)
          local tidy = {}
          for _, move in ipairs(ctx.world:moves()) do
            local breaks = false
            for _, habit in ipairs(habits) do breaks = breaks or habit.broken(ctx.world, move) end
            if not breaks or move.kind == "end" then tidy[#tidy + 1] = { move = move, ends = breaks or false } end
          end
          return tidy
        end)
        score("any_tidy", function(_, _, option) return option.ends and -1 or math.random() end)"#;
    let tree = r#"Tree(format: 1, blackboard: {"it": Any()}, root: PickBest(list: "tidy_moves", score: "any_tidy", into: "it", child:
        Sequence(children: [Action(leaf: "deliberate", args: {"choice": Key("it")}), Action(lua: "world:make(bb.it.move)")])))"#;
    let arena = arena(&[("trees/it.ron", tree), ("scripts/it.lua", script)]);
    let subject = tells::Subject::Batch(Box::new(Batch::new(setup("it", "starter"), 20)));
    let tells = Lab::new(&arena).tells(&subject, &"vegas:200".parse().unwrap(), |_| {}).unwrap();
    let flags = tells.flags();
    assert!(
        flags.iter().any(|flag| flag.text.contains("worse than a beginner")),
        "{flags:?} {:?}",
        tells.expertise()
    );
}
