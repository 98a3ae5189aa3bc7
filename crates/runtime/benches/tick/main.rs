//! The runtime's speed, beside bonsai-bt and hand-written mlua. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-runtime` runs every section; add `-- time`, `instructions`, `scripts`,
//! `waiting`, `recording`, `guard`, `saves` or `threads` for one. Instructions are counted by valgrind's callgrind, which
//! repeats exactly on a noisy machine where times do not.
#![allow(clippy::unwrap_used)]

mod cases;
mod crowds;
mod peers;

use std::process::Command;
use std::time::{Duration, Instant};

use cases::{Case, VISITS};

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let [flag, case, rounds] = &args[..]
        && flag == "--run"
    {
        let mut round = cases::named(case);
        for _ in 0..rounds.parse::<usize>().unwrap() {
            round();
        }
        return;
    }
    let sections: [(&str, fn()); 8] = [
        ("time", time),
        ("instructions", instructions),
        ("scripts", scripts),
        ("waiting", waiting),
        ("recording", recording),
        ("guard", guard),
        ("saves", crowds::saves),
        ("threads", crowds::threads),
    ];
    for (name, section) in sections {
        if args.is_empty() || args.iter().any(|arg| arg == name) {
            section();
        }
    }
}

/// The best of several batches of each case, taken in turns so that all meet the same noise.
fn nanoseconds<const N: usize>(names: [&str; N], rounds: u32) -> [f64; N] {
    let mut cases: [Case; N] = names.map(cases::named);
    let mut best = [Duration::MAX; N];
    for _ in 0..15 {
        for (round, best) in cases.iter_mut().zip(&mut best) {
            let start = Instant::now();
            for _ in 0..rounds {
                round();
            }
            *best = start.elapsed().min(*best);
        }
    }
    best.map(|time| time.as_secs_f64() * 1e9 / f64::from(rounds))
}

fn time() {
    println!("Time a tick ({VISITS} node visits)");
    for (agents, rounds) in [(1, 10_000), (10_000, 1)] {
        let names = ["rust", "bonsai", "traced"].map(|engine| format!("{engine} {agents}"));
        let [ours, bonsai, traced] = nanoseconds(names.each_ref().map(String::as_str), rounds)
            .map(|time| time / f64::from(agents));
        println!(
            "  {agents} agents: {ours:.0} ns, bonsai-bt {bonsai:.0} ns ({:.1}x ours), traced {traced:.0} ns ({:.2}x)",
            bonsai / ours,
            traced / ours
        );
    }
    let mut round = cases::named("rust 1");
    round();
    println!(
        "  allocations in 1,000 steady ticks: {}",
        allocation_counter::measure(|| for _ in 0..1000 {
            round();
        })
        .count_total
    );
    for engine in ["rust", "bonsai"] {
        let held = |agents| {
            allocation_counter::measure(|| {
                std::mem::forget(cases::named(&format!("{engine} {agents}")))
            })
            .bytes_current
        };
        println!("  bytes an agent, {engine}: {}", (held(10_001) - held(1)) / 10_000);
    }
}

/// The instructions of one round: the difference between two runs, which cancels the set-up.
fn count(case: &str, rounds: u64) -> Option<f64> {
    let total = |rounds: u64| {
        let output = Command::new("valgrind")
            .args(["--tool=callgrind", "--callgrind-out-file=/dev/null"])
            .arg(std::env::current_exe().ok()?)
            .args(["--run", case, &rounds.to_string()])
            .output()
            .ok()?;
        let report = String::from_utf8(output.stderr).ok().filter(|_| output.status.success())?;
        report.split_once("Collected :")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    Some((total(2 * rounds)? - total(rounds)?) / rounds as f64)
}

fn instructions() {
    println!("Instructions (callgrind)");
    for (title, ours, other, rounds, each) in [
        ("a tick against bonsai-bt", "rust 1", "bonsai 1", 200, 1.0),
        ("a traced tick against an untraced one", "traced 1", "rust 1", 200, 1.0),
        ("a Lua condition that reads a key, against mlua", "lua key", "mlua field", 200, 100.0),
        (
            "a Lua condition that makes a query, against mlua",
            "lua query",
            "mlua method",
            200,
            100.0,
        ),
        (
            "a lone such condition, a whole tick each, against mlua",
            "lua lone",
            "mlua field",
            200,
            100.0,
        ),
        ("the same against mlua with a scope for each call", "lua lone", "mlua scoped", 200, 100.0),
        ("loading 50,000 nodes against 5,000", "load 50000", "load 5000", 1, 1.0),
    ] {
        let (Some(ours), Some(other)) = (count(ours, rounds), count(other, rounds)) else {
            return println!("  needs valgrind");
        };
        println!("  {title}: {:.0} / {:.0} = {:.2}", ours / each, other / each, ours / other);
    }
}

fn scripts() {
    println!("The same tick with script leaves");
    let cases = [
        ("ours, inline conditions", "inline key"),
        ("ours, Lua leaves", "lua key"),
        ("a tree in stock Lua", "peer lua"),
        ("bonsai-bt calling mlua", "peer bonsai"),
    ];
    let times = nanoseconds(cases.map(|(_, case)| case), 500);
    for ((title, case), time) in cases.into_iter().zip(times) {
        println!("  {title}: {time:.0} ns, {}", described(count(case, 200)));
    }
}

fn waiting() {
    println!("A tick of an agent that only waits");
    for what in ["time", "event", "task"] {
        println!(
            "  {what}: {}",
            described(count(&format!("waiting {what}"), 200).map(|all| all / 100.0))
        );
    }
}

fn described(instructions: Option<f64>) -> String {
    instructions.map_or("needs valgrind".to_owned(), |count| format!("{count:.0} instructions"))
}

fn recording() {
    println!("A recorded tick against an untraced one");
    for (title, variant) in [
        ("100 Lua conditions that read a key", "key"),
        ("100 Lua conditions that make a query", "query"),
        ("a lone Lua condition", "lone"),
    ] {
        let names = ["recorded", "lua"].map(|engine| format!("{engine} {variant}"));
        let [recorded, plain] = nanoseconds(names.each_ref().map(String::as_str), 640);
        let counts = count(&names[0], 256).zip(count(&names[1], 256));
        let by_count = counts
            .map_or("needs valgrind".to_owned(), |(ours, other)| format!("{:.2}x", ours / other));
        println!("  {title}: time {:.2}x, instructions {by_count}", recorded / plain);
    }
}

fn guard() {
    println!("Time until a runaway script is stopped");
    for (code, _) in include!("../../tests/runtime/runaways.in") {
        let mut run = cases::runaway(code);
        let start = Instant::now();
        run();
        println!("  {:5} ms  {code}", start.elapsed().as_millis());
    }
}
