//! Counts instructions by running the benchmark again under valgrind's callgrind.

use std::process::Command;

/// Named, and never inlined, so that callgrind counts this and nothing else.
#[inline(never)]
pub fn counted(work: &mut dyn FnMut() -> usize) -> usize {
    std::hint::black_box(work())
}

/// What to count, if this is the run under valgrind. That run prints how many things it did.
pub fn case() -> Option<String> {
    std::env::args().skip_while(|arg| arg != "--run").nth(1)
}

/// For each thing done in a case.
pub fn instructions(case: &str) -> Option<f64> {
    let mut valgrind = Command::new("valgrind");
    valgrind.args([
        "--tool=callgrind",
        "--callgrind-out-file=/dev/null",
        "--toggle-collect=*counting::counted",
    ]);
    let output = valgrind.arg(std::env::current_exe().ok()?).args(["--run", case]).output().ok()?;
    let total: f64 = String::from_utf8(output.stderr)
        .ok()?
        .split_once("Collected :")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(total / String::from_utf8(output.stdout).ok()?.trim().parse::<f64>().ok()?)
}
