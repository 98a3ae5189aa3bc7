//! Recording, rewinding and replay files.

use rand::{RngExt, SeedableRng};
use tickwright_arena::replay::{Note, Recorder, Replay, ReplayError};

use super::*;

/// It thinks for some ticks in a coroutine, with luck, memory and file-level state, before each move.
fn slow(greed: u32) -> Arena {
    let tree = format!(
        r#"Tree(format: 1, blackboard: {{"n": Number(default: {greed})}}, root: Sequence(id: "s", children: [
            Action(id: "p", leaf: "ponder"), Fallback(id: "f", children: [Chance(id: "c", probability: 0.8, child: Subtree(id: "t", tree: "starter")), Subtree(id: "r", tree: "rusher")])]))"#
    );
    let script = "local calls = 0\naction('ponder', function(ctx) calls = calls + 1; ctx.memory.m = (ctx.memory.m or 0) + calls
        for _ = 1, math.random(0, 2) do ctx:yield(); ctx.bb.n = ctx.bb.n + ctx.memory.m end end)";
    let cards = include_str!("../../../../data/cards/clone.ron")
        .replace("attack: 1,", &format!("attack: {greed},"));
    arena(&[
        ("trees/it.ron", &tree),
        ("scripts/it.lua", &format!("{script} -- {greed}")),
        ("data/cards/clone.ron", &cards),
    ])
}

/// Takes a match one input on. What it does depends only on the seed and on how far the match has come.
fn drive(recorder: &mut Recorder, versions: &[Arena], seed: u64) -> bool {
    let rng =
        &mut tickwright_search::Rng::seed_from_u64(seed << 20 | recorder.replay().end() as u64);
    match rng.random_range(0..30) {
        0 => {
            recorder.reload(&versions[rng.random_range(0..versions.len())]).unwrap();
        }
        1 => recorder.set(0, "trees/starter.ron", "greed", rng.random_range(-5..5).into()).unwrap(),
        2 => recorder.force(0, "trees/it.ron", 3, rng.random_bool(0.3).then_some(false)).unwrap(),
        _ => match (recorder.step(), recorder.game().view()) {
            (Step::NeedsHuman, View::Markets(table)) => {
                let chosen = table.legal[rng.random_range(0..table.legal.len())];
                recorder.submit(1, &chosen.to_string()).unwrap();
            }
            (Step::Over(_), _) => return false,
            (step, _) => assert!(matches!(step, Step::Moved(_) | Step::Thinking), "{step:?}"),
        },
    }
    true
}

#[test]
fn rewinding_to_any_tick_and_playing_on_unchanged_gives_the_same_match() {
    let versions = [slow(1), slow(2)];
    let mut into_running = 0;
    for (seed, rival) in (0..).zip(["human", "it", "random"]) {
        let mut whole = Recorder::new(
            &versions[0],
            &MatchSetup::new(["it", rival].map(|name| name.parse().unwrap()), seed),
        )
        .unwrap();
        while drive(&mut whole, &versions, seed) {}
        let replay = Replay::parse(whole.replay().to_text().unwrap().as_bytes()).unwrap();
        assert_eq!(&replay, whole.replay());
        assert!(replay.version(replay.end()) > 0);
        for at in (seed as usize..=replay.end()).step_by(replay.end() / 9) {
            let mut again = Recorder::resume(&replay, at).unwrap();
            into_running += again.game().agent(0).unwrap().running().count();
            while drive(&mut again, &versions, seed) {}
            assert_eq!(
                (again.game().hash(), again.replay().end()),
                (whole.game().hash(), replay.end()),
                "seed {seed}, moment {at}"
            );
        }
    }
    assert!(into_running > 0);
}

fn recorded() -> Recorder {
    let mut recorder = Recorder::new(&arena(&[]), &setup("starter", "greedy")).unwrap();
    while !matches!(recorder.step(), Step::Over(_)) {}
    recorder
}

#[test]
fn an_edit_after_a_rewind_shows_as_the_first_difference() {
    let old = recorded().replay().clone();
    let (attack, _) = old
        .moves()
        .find(|(_, played)| played.seat == 0 && played.notation.starts_with("attack"))
        .unwrap();
    let mut new = Recorder::resume(&old, 2).unwrap();
    let pacifist = include_str!("../../../../trees/starter.ron")
        .replace("id: \"t9fe\"", "disabled: true")
        .replace("id: \"f2ce\"", "disabled: true");
    new.reload(&arena(&[("trees/starter.ron", &pacifist)])).unwrap();
    while !matches!(new.step(), Step::Over(_)) {}
    assert_eq!(new.replay().first_difference(&old), Some((attack + 1, attack)));
    assert!(
        old.sources(attack).get("trees/starter.ron")
            != new.replay().sources(attack).get("trees/starter.ron")
    );
}

#[test]
fn verifying_names_the_first_difference() {
    let text = recorded().replay().to_text().unwrap();
    let verdict = |from: &str, to: &str| {
        assert!(text.contains(from), "{from}");
        let replay = Replay::parse(text.replacen(from, to, 1).as_bytes()).unwrap();
        Recorder::resume(&replay, replay.end()).unwrap_err().what
    };
    assert!(
        verdict("\"notation\":\"end\"", "\"notation\":\"buy 9\"")
            .contains("the replay has `buy 9` by seat 0, and playing it again gives `end`")
    );
    assert!(verdict("\"health\":30", "\"health\":31").contains("the position differs"));
    assert!(verdict("\"rules\":", "\"rules\":9").contains("can still be viewed"));
}

#[test]
fn a_cut_off_damaged_or_newer_file_says_so_and_never_panics() {
    let text = recorded().replay().to_text().unwrap();
    let parse = |text: &str| Replay::parse(text.as_bytes());
    assert!(parse(&format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))).is_ok());
    for end in [60, text.len() / 2, text.trim_end().rfind('\n').unwrap()] {
        assert!(
            matches!(Replay::parse(&text.as_bytes()[..end]), Err(ReplayError::CutOff(_))),
            "{end}"
        );
    }
    assert!(matches!(
        parse(&text.replacen("\"turn\"", "\"trun\"", 1)),
        Err(ReplayError::Damaged(2, _))
    ));
    assert!(matches!(
        parse(&text.replacen("[0,\"entered\"]", "[999,\"entered\"]", 1)),
        Err(ReplayError::Damaged(3, _))
    ));
    assert_eq!(
        (parse("{\"tickwright_replay\": 3, ???").unwrap_err(), parse("Tree()").unwrap_err()),
        (ReplayError::Newer(3), ReplayError::NotAReplay)
    );

    let rng = &mut tickwright_search::Rng::seed_from_u64(1);
    let lines: Vec<_> = text.lines().take(8).collect();
    let short = format!("{}\n{{\"moments\":7}}", lines.join("\n")).into_bytes();
    let digits: Vec<_> = (short.len() - lines[2..].concat().len() - 9000..short.len())
        .filter(|&place| short[place].is_ascii_digit())
        .collect();
    for _ in 0..150 {
        let mut mangled = short.clone();
        mangled[digits[rng.random_range(0..digits.len())]] = rng.random_range(b'0'..=b'9');
        for replay in Replay::parse(&mangled).iter() {
            for at in 0..=replay.end() {
                // Whatever the file holds, viewing it must not panic.
                replay.keys(at, 0);
                if let Some(why) = replay::Why::of(replay, at, 0) {
                    why.path();
                    why.node("trees/starter.ron", 5);
                }
            }
        }
    }
}

#[test]
fn the_oldest_detail_goes_once_there_is_too_much_and_the_match_still_rewinds() {
    let mut recorder = Recorder::new(
        &with_root(r#"Action(lua: "for i = 1, 900 do print(('x'):rep(2000)) end; ctx:yield()")"#),
        &setup("it", "random"),
    )
    .unwrap();
    for _ in 0..39 {
        recorder.step();
    }
    let moments = recorder.replay().moments();
    let kept: usize = moments
        .iter()
        .flat_map(|moment| &moment.detail)
        .flat_map(|detail| &detail.log)
        .map(|line| line.text.len())
        .sum();
    assert!(
        moments[1].detail.is_none()
            && moments[39].detail.is_some()
            && (25 << 20..32 << 20).contains(&kept),
        "{kept}"
    );
    Recorder::resume(recorder.replay(), 3).unwrap();
}

#[test]
fn a_forced_node_is_halted_and_stays_forced_through_a_reload_and_inspecting_changes_nothing() {
    let tree = |first: &str| {
        with_root(&format!(
            r#"Sequence(children: [{first} Action(id: "a", lua: "ctx:on_halt(function() print('halted') end); ctx:wait(9)")])"#
        ))
    };
    let mut recorder = Recorder::new(&tree(""), &setup("it", "random")).unwrap();
    recorder.step();
    recorder.force(0, "trees/it.ron", 1, Some(false)).unwrap();
    recorder.reload(&tree("Succeed(),")).unwrap();
    assert_eq!(
        recorder.inspect(0, 0, "(function() ctx.memory.x = 1; return world:me().health end)()"),
        Ok(30.into())
    );
    assert_eq!(
        recorder.inspect(0, 0, "ctx.memory.x == nil and math.random() == math.random()"),
        Ok(false.into())
    );
    assert_eq!(recorder.inspect(0, 0, "math.random()"), recorder.inspect(0, 0, "math.random()"));
    assert!(recorder.inspect(0, 0, "world:end_turn()").unwrap_err().contains("only an action"));
    recorder.step();
    let tick = recorder.replay().moments().last().unwrap().detail.clone().unwrap();
    let notes: Vec<_> =
        tick.notes.into_iter().filter(|(node, _)| *node == 2).map(|(_, note)| note).collect();
    assert_eq!(
        (notes, tick.log[0].text.as_str()),
        (vec![Note::Halted, Note::Entered, Note::Forced, Note::Ticked(false.into())], "halted")
    );
}
