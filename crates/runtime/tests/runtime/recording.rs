//! The flight recorder, and running what it has kept again with no game.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwright_runtime::rerun::{Ending, Given, Obstacle, Supplied, TakeBack};
use tickwright_runtime::*;

use crate::random_trees::root_of;
use crate::rig::{self, Rig, TICK, World, assert_has};

const ALL: Duration = Duration::from_secs(3600);
const SCRIPT: &str =
    r#"action("probe", function(ctx) ctx.bb.any = ctx.world:coins() + math.random() end)"#;

/// None of these is a Lua action that outlasts a tick.
const PLAIN_LEAVES: &[&str] = &[
    "Succeed()",
    "Fail()",
    "Wait(seconds: 0.1, up_to: 0.4)",
    r#"WaitForEvent(event: "ping")"#,
    r#"Condition(lua: "world:coins() % 3 == 0")"#,
    r#"Condition(leaf: "is_rich")"#,
    r#"Action(lua: "world:say('at ' .. world:coins() % 2)")"#,
    r#"Action(lua: "world:say('luck ' .. math.random(2))")"#,
    r#"Action(lua: "bb.n = (bb.n + 1) % 3")"#,
    r#"Action(leaf: "go", args: {"to": "town"})"#,
];
const ALL_LEAVES: &[&str] = &[
    "Fail()",
    "Wait(seconds: 0.1, up_to: 0.4)",
    r#"Condition(leaf: "is_rich")"#,
    r#"Action(leaf: "haggle")"#,
    r#"Action(leaf: "go", args: {"to": "town"})"#,
    r#"Action(lua: "world:go('nowhere')")"#,
    r#"Action(lua: "world:say('rude')")"#,
    r#"Action(lua: "ctx:emit_group('ping', world:coins())")"#,
    r#"Action(lua: "bb.flag = not bb.flag")"#,
    r#"Action(leaf: "step", args: {"name": "short", "ticks": 2})"#,
    r#"Action(leaf: "step", args: {"name": "long", "ticks": 90})"#,
];

/// Adds leaves in Rust that read the game, write keys, remember, and draw on the agent's luck.
fn api() -> Api<World> {
    rig::api_with_tasks().condition("is_rich", |leaf| leaf.host().coins % 4 > 1).action(
        "haggle",
        |leaf| {
            let offer = leaf.random() + f64::from(leaf.host().coins);
            leaf.set("any", offer);
            leaf.remember("offer", offer);
            if leaf.host().coins % 3 == 0 { Status::Success } else { Status::Running }
        },
    )
}

fn recorded(root: &str) -> Rig {
    let mut rig = Rig::from(api(), rig::sources(root, SCRIPT), &Options::default());
    rig.runtime.start_recording(Keep::last(ALL));
    rig
}

fn text_of(recording: &Recording) -> String {
    let mut bytes = Vec::new();
    recording.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Gives the rig's recording as its file has it, and the id of its first agent.
fn saved(rig: &Rig) -> (Recording, u64) {
    let recording =
        Recording::parse(text_of(&rig.runtime.recording().unwrap()).as_bytes()).unwrap();
    let agent = recording.agents().next().unwrap().id;
    (recording, agent)
}

/// Does one of the things that a game does between ticks.
fn meddle(rig: &mut Rig, act: u8) {
    rig.world.coins += u32::from(act % 3);
    let is_ours = |task: &TaskId| task.entity() == 0;
    let own_task = rig.world.tasks.iter().position(is_ours);
    match (act, own_task) {
        (0 | 1, _) => _ = rig.emit("ping", act),
        (2, _) => _ = rig.set("flag", rig.world.coins.is_multiple_of(2)),
        (3..=6, Some(place)) => {
            let task = rig.world.tasks.remove(place);
            rig.runtime.complete(rig.agent, task, act).unwrap();
        }
        (7, _) => _ = rig.end_turn(),
        (8, _) => rig.runtime.halt(rig.agent, &mut rig.world),
        _ => {}
    }
}

/// Plays two agents of one group, with a reload on the way, and gives what they did.
fn play_a_pair(rig: &mut Rig, edited: &str, acts: &[u8]) -> String {
    rig.runtime.set_group(rig.agent, Some(1), &mut rig.world).unwrap();
    let other = rig.runtime.spawn("main", Spawn::seed(2).entity(1).group(1)).unwrap();
    for (tick, &act) in acts.iter().enumerate() {
        meddle(rig, act);
        if tick == 100 {
            rig.edit(edited);
        }
        if act % 2 == 0 {
            rig.runtime.tick_all(&mut rig.world, TICK);
        } else {
            rig.runtime.tick(other, &mut rig.world, TICK * 2);
            rig.tick();
        }
    }
    rig.said()
}

/// Gives what the game was told in each tick. The tree is edited just before the tick `edit` has, counted from 1.
fn journals(rig: &mut Rig, acts: &[u8], edit: Option<(usize, &str)>) -> Vec<String> {
    let mut journals = Vec::new();
    for (tick, &act) in (1..).zip(acts) {
        if let Some((_, root)) = edit.filter(|&(at, _)| at == tick) {
            rig.edit(root);
        }
        meddle(rig, act);
        rig.tick();
        journals.push(rig.said());
    }
    journals
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn recording_changes_nothing_and_every_tick_is_verified_with_no_game(
        root in root_of(ALL_LEAVES), edited in root_of(ALL_LEAVES), acts in prop::collection::vec(0..20_u8, 150),
    ) {
        let mut plain = recorded(&root);
        plain.runtime.stop_recording();
        let mut rig = recorded(&root);
        prop_assert_eq!(play_a_pair(&mut rig, &edited, &acts), play_a_pair(&mut plain, &edited, &acts));
        let (recording, _) = saved(&rig);
        prop_assert_eq!(recording.agents().count(), 2);
        for agent in recording.agents() {
            let verified = recording.verify(agent.id).map_err(|why| why.to_string());
            prop_assert_eq!(verified.map(|verified| (verified.ticks, verified.only_viewed)), Ok((150, 0)));
        }
    }

    /// The game is played again with the edit, and what it was told is held against what the take-back says.
    #[test]
    fn a_take_back_ends_where_the_real_game_first_hears_another_command(
        shared in root_of(PLAIN_LEAVES), old in root_of(PLAIN_LEAVES), new in root_of(PLAIN_LEAVES),
        acts in prop::collection::vec(0..20_u8, 100), from in 1..90_usize,
    ) {
        let [old, new] = [old, new].map(|last| format!("Sequence(children: [ForceSuccess(child: {shared}), {last}])"));
        let mut rig = recorded(&old);
        let then = journals(&mut rig, &acts, None);
        let mut again = recorded(&old);
        let now = journals(&mut again, &acts, Some((from, &new)));
        let parts_at = (1..).zip(then.iter().zip(&now)).find(|(_, (then, now))| then != now).map(|(tick, _)| tick);

        let (recording, agent) = saved(&rig);
        let tried = recording.take_back(agent, from as u64, &again.sources, &[]).unwrap();
        match tried.ending {
            Ending::Same => prop_assert_eq!(parts_at, None),
            Ending::Differs { .. } => prop_assert_eq!(parts_at, Some(tried.last_tick)),
            Ending::Unanswered(_) => prop_assert!(parts_at.is_none_or(|tick| tick >= tried.last_tick)),
            Ending::Faults(fault) => prop_assert!(false, "{fault}"),
        }
    }
}

fn after_ticks(root: &str, ticks: u32) -> Rig {
    let mut rig = recorded(root);
    for coins in 1..=ticks {
        rig.world.coins = coins;
        rig.tick();
    }
    rig
}

fn tried(rig: &Rig, tick: u64, root: &str, supplied: &[Supplied]) -> TakeBack {
    let (recording, agent) = saved(rig);
    recording.take_back(agent, tick, &rig::sources(root, SCRIPT), supplied).unwrap()
}

fn commands(tried: &TakeBack) -> [String; 2] {
    let Ending::Differs { then, now, .. } = &tried.ending else { panic!("{:?}", tried.ending) };
    [then, now].map(|calls| Vec::from_iter(calls.iter().map(ToString::to_string)).join(", "))
}

const BOASTS: &str = r#"Action(lua: "if world:coins() > 6 then world:say('rich') end")"#;

#[test]
fn a_take_back_gives_the_first_different_command() {
    let tried = tried(&after_ticks(BOASTS, 10), 2, &BOASTS.replace("> 6", "> 4"), &[]);
    assert_eq!((tried.first_tick, tried.last_tick), (2, 5));
    assert_eq!(commands(&tried), ["", r#"say("rich")"#]);
}

#[test]
fn what_the_game_was_never_asked_is_not_guessed_and_can_be_supplied() {
    let rig = after_ticks(BOASTS, 10);
    let edited =
        r#"Action(lua: "if world:coins() > 2 then world:say('has ' .. #world:cards()) end")"#;
    let asked = tried(&rig, 1, edited, &[]);
    let Ending::Unanswered(question) = asked.ending else { panic!("{:?}", asked.ending) };
    assert_eq!((asked.last_tick, question.to_string()), (3, "cards()".to_owned()));

    let supplied = Supplied { from_tick: 1, answer: Given::new(question, Value::list([7, 8])) };
    assert_eq!(commands(&tried(&rig, 1, edited, &[supplied]))[1], r#"say("has 2")"#);
}

#[test]
fn an_answer_from_another_tick_is_no_answer() {
    let asks_once =
        r#"Sequence(children: [Condition(lua: "world:coins() > 0"), Wait(seconds: 9)])"#;
    let tried = tried(&after_ticks(asks_once, 5), 3, BOASTS, &[]);
    assert!(matches!(tried.ending, Ending::Unanswered(_)), "{:?}", tried.ending);
}

#[test]
fn an_edit_to_a_running_lua_action_is_tried_from_where_that_began() {
    let rig = after_ticks("Sequence(children: [Wait(seconds: 0.2), @walk:20])", 12);
    let (recording, agent) = saved(&rig);
    let mut sources = rig.sources.clone();
    sources.insert("scripts/step.lua", rig::STEP.replace("say(args.name)", "say('run')"));
    let tried = recording.take_back(agent, 9, &sources, &[]).unwrap();
    assert_eq!(
        (tried.first_tick, commands(&tried)),
        (3, [r#"say("walk")"#, r#"say("run")"#].map(String::from))
    );
}

#[test]
fn a_changed_script_is_found_out_at_its_tick() {
    let text = text_of(&saved(&after_ticks(BOASTS, 10)).0);
    let tampered = Recording::parse(text.replace("> 6", "> 7").as_bytes()).unwrap();
    let why = tampered.verify(tampered.agents().next().unwrap().id).unwrap_err();
    assert_has(&why.to_string(), r#"in tick 7, at 0.6 s, the record has say("rich")"#);
}

#[test]
fn a_recording_that_is_cut_anywhere_opens_up_to_the_cut() {
    let text = text_of(&saved(&after_ticks(BOASTS, 10)).0);
    let header = text.find('\n').unwrap();
    assert_eq!(Recording::parse(&text.as_bytes()[..header / 2]), Err(RecordingError::CutOff));
    let mut most = 0;
    for end in (header..text.len() - 2).step_by(23) {
        let recording = Recording::parse(&text.as_bytes()[..end]).unwrap();
        assert!(recording.cut_at().is_some());
        let ticks = recording.agents().map(|agent| recording.verify(agent.id).unwrap().ticks).sum();
        assert!(ticks >= most);
        most = ticks;
    }
    assert!(most >= 9);
}

#[test]
fn a_newer_or_damaged_recording_is_refused() {
    let text = text_of(&saved(&after_ticks(BOASTS, 3)).0);
    let refusal =
        |from: &str, to: &str| Recording::parse(text.replacen(from, to, 1).as_bytes()).unwrap_err();
    assert_eq!(refusal("recording\":1", "recording\":2"), RecordingError::Newer(2));
    assert_eq!(refusal("tickwright_recording", "other"), RecordingError::NotARecording);
    assert!(matches!(refusal("\"agent\"", "\"agnet\""), RecordingError::Damaged(4, _)));
}

#[test]
fn a_long_lua_action_keeps_its_inputs_back_to_its_start_and_one_from_before_the_record_is_only_viewed()
 {
    let mut rig = recorded("@long:500");
    rig.runtime.start_recording(Keep::last(Duration::from_secs(2)));
    for _ in 0..400 {
        rig.tick();
    }
    let (recording, agent) = saved(&rig);
    assert_eq!(
        recording.verify(agent).map(|verified| (verified.ticks, verified.only_viewed)),
        Ok((400, 0))
    );

    rig.runtime.stop_recording();
    rig.runtime.start_recording(Keep::last(ALL));
    for _ in 0..150 {
        rig.tick();
    }
    let (recording, agent) = saved(&rig);
    assert_eq!(
        recording.verify(agent).map(|verified| (verified.ticks, verified.only_viewed)),
        Ok((49, 101))
    );
    assert_eq!(recording.take_back(agent, 50, &rig.sources, &[]).unwrap_err(), Obstacle::InMidRun);
}

#[test]
fn old_ticks_are_forgotten_and_memory_stays_within_the_bound() {
    let mut rig = recorded(BOASTS);
    rig.runtime.start_recording(Keep::last(Duration::from_secs(20)));
    for _ in 0..5000 {
        rig.tick();
    }
    let (recording, agent) = saved(&rig);
    assert!((200..300).contains(&recording.verify(agent).unwrap().ticks));

    const BOUND: usize = 400_000;
    let agents: Vec<_> =
        (1..40).map(|seed| rig.runtime.spawn("main", Spawn::seed(seed)).unwrap()).collect();
    let held = allocation_counter::measure(|| {
        rig.runtime.start_recording(Keep::last(ALL).within_bytes(BOUND));
        for agent in agents.iter().cycle().take(60_000) {
            rig.runtime.tick(*agent, &mut rig.world, TICK);
        }
    });
    assert!((BOUND / 2..BOUND * 11 / 10).contains(&(held.bytes_max as usize)), "{held:?}");
}

#[test]
fn only_chosen_agents_are_kept_under_their_names_and_past_their_end() {
    let mut rig = recorded(BOASTS);
    rig.runtime.start_recording(Keep::last(ALL).only_chosen());
    let chosen = rig.runtime.spawn("main", Spawn::seed(2).entity(9)).unwrap();
    rig.runtime.set_name(chosen, "Ada").unwrap();
    rig.runtime.set_recorded(chosen, true).unwrap();
    rig.runtime.tick_all(&mut rig.world, TICK);
    rig.runtime.despawn(chosen, &mut rig.world);
    let (recording, agent) = saved(&rig);
    let agents: Vec<_> =
        recording.agents().map(|agent| (&*agent.name, agent.entity, agent.is_gone)).collect();
    assert_eq!((agents, recording.verify(agent).unwrap().ticks), (vec![("Ada", 9, true)], 1));
}

#[test]
fn a_fault_is_given_once_and_a_take_back_shows_its_cure() {
    let faulty = r#"Action(lua: "assert(world:coins() < 3)")"#;
    let mut rig = after_ticks(faulty, 2);
    assert!(rig.runtime.recording_after_fault().is_none());
    rig.world.coins = 3;
    rig.fault();
    let recording = rig.runtime.recording_after_fault().unwrap();
    assert_eq!(recording.verify(saved(&rig).1).unwrap().ticks, 3);
    rig.tick();
    assert!(rig.runtime.recording_after_fault().is_none());
    let cured = tried(&rig, 1, &faulty.replace("< 3", "< 9"), &[]);
    assert!(matches!(cured.ending, Ending::Differs { had_faulted: true, .. }));
}
