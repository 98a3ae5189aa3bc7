//! Seeded properties of random trees.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tickwright_runtime::*;

use crate::rig::*;

/// `probe` tells the world of each start and each ending, runs for a random time, and seldom faults.
const PROBE: &str = r#"action("probe", function(ctx)
  ctx.world:say("start")
  ctx:on_exit(function() ctx.world:say("end") end)
  ctx.bb.n, ctx.bb.flag = math.random(0, 2), math.random() < 0.5
  if math.random() < 0.2 then ctx:emit("ping") end
  while math.random() < 0.6 do ctx:yield() end
  assert(math.random() > 0.01)
  return math.random() < 0.6
end)"#;

const LEAVES: &[&str] = &[
    r#"Action(leaf: "probe")"#,
    r#"Action(leaf: "probe")"#,
    r#"Action(leaf: "probe")"#,
    r#"Condition(lua: "bb.flag")"#,
    r#"Condition(lua: "math.random() < 0.6")"#,
    "Wait(seconds: 0.2)",
    r#"WaitForEvent(event: "ping")"#,
    r#"Set(key: "n", value: 1)"#,
    r#"Subtree(tree: "sub")"#,
    r#"Log(message: "hi")"#,
    "Succeed()",
    "Fail(disabled: true)",
];

fn root() -> impl Strategy<Value = String> {
    crate::random_trees::root_of(LEAVES)
}

fn rig(root: &str) -> Rig {
    let mut files = sources(root, PROBE);
    files.insert(
        "trees/sub.ron",
        tree(r#"Sequence(children: [Action(leaf: "probe"), Action(leaf: "probe")])"#),
    );
    let mut rig = Rig::from(api(), files, &Options::default());
    rig.runtime.set_tracing(rig.agent, true);
    rig
}

fn traced_tick(rig: &mut Rig) -> Vec<(NodeId, Traced)> {
    rig.tick();
    rig.runtime.agent(rig.agent).trace().map(|(node, traced)| (node, traced.clone())).collect()
}

fn open_probes(rig: &Rig) -> isize {
    rig.world.journal.iter().map(|said| if said == "start" { 1 } else { -1 }).sum()
}

fn nth<'a>(node: &'a mut Node, position: &mut usize) -> Option<&'a mut Node> {
    let Some(further) = position.checked_sub(1) else { return Some(node) };
    *position = further;
    node.children_mut().iter_mut().find_map(|child| nth(child, position))
}

fn edit(document: &mut Document, target: Index, other: Index, how: u8) {
    let count = document.nodes().count();
    let graft = document.nodes().nth(other.index(count)).unwrap().clone();
    let node = nth(document.root.as_mut().unwrap(), &mut target.index(count)).unwrap();
    match how {
        0 => *node = graft,
        1 => node.children_mut().reverse(),
        2 => node.children_mut().insert(0, graft),
        3 => _ = node.children_mut().pop(),
        4 => node.set_field("disabled", Some(Literal::Bool(!node.is_disabled()))),
        5 => node.set_field("id", Some(format!("id{}", other.index(1000)).as_str().into())),
        _ => {
            let inner = std::mem::replace(node, Node::new(Kind::named("Sequence").unwrap()));
            node.children_mut().push(inner);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_start_ends_exactly_once(root in root()) {
        let mut rig = rig(&root);
        let mut open = BTreeMap::new();
        for tick in 0..40 {
            rig.tick();
            if tick % 10 == 9 {
                rig.end_turn();
            }
            let agent = rig.runtime.agent(rig.agent);
            for (node, traced) in agent.trace() {
                match traced {
                    Traced::Entered => prop_assert_eq!(open.insert(node, false), None),
                    Traced::Ticked(Status::Running) => prop_assert!(open.insert(node, true).is_some()),
                    Traced::Ticked(_) => prop_assert!(open.remove(&node).is_some()),
                    Traced::Halted => prop_assert_eq!(open.remove(&node), Some(true)),
                    _ => {}
                }
            }
            prop_assert!(agent.running().eq(open.keys().copied()));
        }
        prop_assert_eq!((open.len(), open_probes(&rig)), (0, 0));
    }

    #[test]
    fn reloading_unchanged_sources_changes_no_trace(root in root()) {
        let mut plain = rig(&root); let mut reloaded = rig(&root);
        for _ in 0..15 {
            prop_assert_eq!(traced_tick(&mut plain), traced_tick(&mut reloaded));
            if plain.runtime.agent(plain.agent).fault().is_some() {
                break;
            }
            let report = reloaded.reload("trees/main.ron", &tree(&root)).unwrap();
            prop_assert!(report.changes.iter().all(|change| change.fate == Fate::Kept));
        }
    }

    #[test]
    fn a_random_edit_in_mid_run_leaks_no_running_leaf(root in root(), edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..7_u8), 8)) {
        let mut rig = rig(&root);
        let mut document = Document::parse("", &tree(&root)).unwrap();
        for (target, other, how) in edits {
            rig.tick();
            rig.tick();
            let mut edited = document.clone();
            edit(&mut edited, target, other, how);
            if rig.reload("trees/main.ron", &edited.to_ron()).is_ok() {
                document = edited;
            }
            let agent = rig.runtime.agent(rig.agent);
            let running: Vec<_> = agent.running().map(|node| agent.program().node(node)).collect();
            prop_assert!(running.iter().all(|node| node.parent.is_none_or(|parent| agent.running().any(|other| other == parent))));
            let probes = |kinds: &[&str]| running.iter().filter(|node| kinds.contains(&node.kind.name)).count() as isize;
            prop_assert!((probes(&["Action"])..=probes(&["Action", "Service"])).contains(&open_probes(&rig)));
        }
        prop_assert_eq!(open_probes(rig.end_turn()), 0);
    }

    #[test]
    fn saving_then_loading_a_document_is_the_identity(root in root(), text in any::<String>(), quotes in "[\"#\\\\\r\n\0a]{0,6}", number in prop::num::f64::NORMAL) {
        let mut document = Document::parse("", &tree(&root)).unwrap();
        let node = document.root.as_mut().unwrap();
        node.set_field("note", Some(text.as_str().into()));
        node.set_field("name", Some(quotes.as_str().into()));
        let mut key = Key::new(&(text + &quotes), KeyType::Any);
        key.default = Value::map([(quotes, Value::list([number]))]);
        document.set_key(&key);
        let loaded = Document::parse("", &document.to_ron()).unwrap();
        prop_assert_eq!(loaded.keys().pop(), Some(key));
        prop_assert_eq!(loaded, document);
    }

    #[test]
    fn saving_then_restoring_an_idle_agent_is_the_identity(root in root()) {
        let mut rig = rig(&root);
        for _ in 0..7 { traced_tick(&mut rig); }
        prop_assume!(rig.runtime.agent(rig.agent).fault().is_none());
        rig.end_turn();
        let saved = serde_json::to_string(&rig.runtime.save(rig.agent)).unwrap();
        let expected: Vec<_> = (0..10).map(|_| traced_tick(&mut rig)).collect();
        rig.agent = rig.runtime.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
        rig.runtime.set_tracing(rig.agent, true);
        prop_assert_eq!((0..10).map(|_| traced_tick(&mut rig)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn mangled_files_never_panic(root in root(), damage in prop::collection::vec((any::<Index>(), 0..12_usize, "[()\\[\\]{},:\"'r#/*é0.\n-]{0,2}"), 12)) {
        for (path, text) in [("trees/main.ron", tree(&root)), ("scripts/main.lua", PROBE.to_owned())] {
            let mut rig = rig(&root);
            for (place, length, junk) in &damage {
                let start = place.index(text.len());
                let mangled = format!("{}{junk}{}", &text[..start], &text[text.len().min(start + length)..]);
                match rig.reload(path, &mangled) {
                    Ok(_) => _ = traced_tick(&mut rig),
                    Err(errors) => prop_assert!(errors.to_string().starts_with("error[")),
                }
                if let Ok(document) = Document::parse(path, &mangled) {
                    let once = document.to_ron();
                    prop_assert_eq!(Document::parse(path, &once).unwrap().to_ron(), once);
                }
            }
        }
    }
}
