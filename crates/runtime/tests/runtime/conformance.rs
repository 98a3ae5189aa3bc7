//! The runtime against other people's definitions: BehaviorTree.CPP's traces and the textbook.

use serde_json::{Value as Json, json};
use tickwright_runtime::*;

use crate::rig::*;

fn mocked(root: &str, mocks: impl IntoIterator<Item = (String, Vec<Status>)>) -> Rig {
    let mut options = Options::default();
    options.mocks.extend(mocks);
    let mut rig = Rig::from(api(), sources(root, ""), &options);
    rig.runtime.set_tracing(rig.agent, true);
    rig
}

fn letter(status: Status) -> String {
    status.to_string()[..1].to_uppercase()
}

/// One tick, in the shape of the recorded traces.
fn recorded_tick(rig: &mut Rig) -> Json {
    let root = rig.tick();
    let agent = rig.runtime.agent(rig.agent);
    let events = agent
        .trace()
        .map(|(node, traced)| (agent.program().node(node), traced))
        .filter_map(|(node, traced)| match traced {
            _ if node.kind.family != Family::Leaf => None,
            Traced::Ticked(status) => Some(json!(["tick", node.label, letter(*status)])),
            Traced::Halted => Some(json!(["halt", node.label])),
            _ => None,
        });
    json!({ "events": events.collect::<Vec<_>>(), "root": letter(root) })
}

#[test]
fn reactive_parallel_is_the_textbook_parallel() {
    const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];
    for n in 1..=4_usize {
        // Child i cycles through digit i of every base-3 number, so the ticks cover every combination.
        let ticks = 3_usize.pow(n as u32);
        let status = |child: usize, tick: usize| STATUSES[tick / 3_usize.pow(child as u32) % 3];
        let children: Vec<_> = (0..n).map(|child| format!(r#"Action(leaf: "{child}")"#)).collect();
        for m in 1..=n {
            let root = format!(
                "ReactiveParallel(success: Count({m}), children: [{}])",
                children.join(", ")
            );
            let mut rig = mocked(
                &root,
                (0..n).map(|child| {
                    (child.to_string(), (0..ticks).map(|tick| status(child, tick)).collect())
                }),
            );
            for tick in 0..ticks {
                let with = |wanted| (0..n).filter(move |&child| status(child, tick) == wanted);
                let root = match (
                    with(Status::Success).count() >= m,
                    with(Status::Failure).count() > n - m,
                ) {
                    (true, _) => "S",
                    (_, true) => "F",
                    _ => "R",
                };
                let ticked = (0..n)
                    .map(|child| json!(["tick", child.to_string(), letter(status(child, tick))]));
                let halted = with(Status::Running)
                    .filter(|_| root != "R")
                    .map(|child| json!(["halt", child.to_string()]));
                let expected =
                    json!({ "events": ticked.chain(halted).collect::<Vec<_>>(), "root": root });
                assert_eq!(recorded_tick(&mut rig), expected, "{m} of {n}, tick {tick}");
            }
        }
    }
}

fn to_ron(node: roxmltree::Node<'_, '_>) -> String {
    let children = node.children().map(to_ron).collect::<Vec<_>>().join(", ");
    let count = |name, default| {
        Some(node.attribute(name).unwrap_or(default)).filter(|&count| count != "-1")
    };
    let threshold = |name, default| {
        count(name, default).map_or("All".to_owned(), |count| format!("Count({count})"))
    };
    let times = |name| count(name, "-1").unwrap_or("None");
    match node.tag_name().name() {
        "Cond" => format!(r#"Condition(leaf: "{}")"#, node.attribute("name").unwrap()),
        "Act" => format!(r#"Action(leaf: "{}")"#, node.attribute("name").unwrap()),
        "Parallel" => {
            format!(
                "Parallel(success: {}, failure: {}, children: [{children}])",
                threshold("success_count", "-1"),
                threshold("failure_count", "1")
            )
        }
        "Repeat" => format!("Repeat(times: {}, child: {children})", times("num_cycles")),
        "RetryUntilSuccessful" => {
            format!("Retry(times: {}, child: {children})", times("num_attempts"))
        }
        "KeepRunningUntilFailure" => format!("UntilFailure(child: {children})"),
        same => format!("{same}(children: [{children}])"),
    }
}

#[test]
#[ignore = "reads ../shared"]
fn all_recorded_behaviortree_cpp_traces_match() {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/btcpp-traces/traces.jsonl");
    let traces = std::fs::read_to_string(path).unwrap();
    assert_eq!(traces.lines().count(), 400);
    for line in traces.lines() {
        let trace: Json = serde_json::from_str(line).unwrap();
        let xml = roxmltree::Document::parse(trace["xml"].as_str().unwrap()).unwrap();
        let root = to_ron(xml.root_element().first_child().unwrap().first_child().unwrap());
        let status = |letter: &Json| {
            [Status::Success, Status::Failure, Status::Running]
                ["SFR".find(letter.as_str().unwrap()).unwrap()]
        };
        let leaves = trace["leaves"].as_object().unwrap().iter();
        let mut rig = mocked(
            &root,
            leaves.map(|(name, leaf)| {
                (name.clone(), leaf["script"].as_array().unwrap().iter().map(status).collect())
            }),
        );
        for (tick, expected) in trace["ticks"].as_array().unwrap().iter().enumerate() {
            assert_eq!(&recorded_tick(&mut rig), expected, "{}, tick {tick}: {root}", trace["id"]);
        }
    }
}
