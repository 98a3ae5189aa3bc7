//! `tickwright test` plays a project's scenarios.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;
use tickwright_arena::scenario::{self, FOLDER, Verdict};
use tickwright_runtime::FileKind;

use super::Passed;
use super::context::{Context, WrongCall, report, say};
use crate::disk::save;
use crate::lab::line_coverage::{LCOV_START, LineCoverage};
use crate::lab::report::Reach;
use crate::text::words::{count, listed, scenario_name, xml_escaped};

/// Plays the scenarios in data/scenarios, and fails if a tree does not do as one expects
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright test lethal --junit results.xml")]
pub struct Args {
    /// Plays only those whose paths hold this text
    filter: Option<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also show which nodes and lines of Lua the scenarios reached
    #[arg(long)]
    coverage: bool,
    /// Also write how often each line of Lua ran, as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    if let Some(file) = &args.junit {
        save::check_replaceable(file, "a JUnit report", is_our_junit)?;
    }
    if let Some(file) = &args.lcov {
        save::check_replaceable(file, "an LCOV report", |start| start.starts_with(LCOV_START))?;
    }
    let mut lines =
        (args.coverage || args.lcov.is_some()).then(|| LineCoverage::of(&context.sources));
    let arena = counted(&mut lines, || context.arena(&context.sources));
    let filter =
        args.filter.as_deref().unwrap_or_default().trim_start_matches("./").replace('\\', "/");
    let paths = scenario::paths(&context.sources).filter(|path| path.contains(&filter));
    let mut reach = Reach::default();
    let mut results = Vec::new();
    for path in paths {
        let (verdict, played) = counted(&mut lines, || scenario::run(&arena, path));
        if let Some(played) = played.filter(|_| args.coverage) {
            reach.add_match(played.replay());
        }
        results.push((path, verdict));
    }
    let trees = context.sources.files(FileKind::Tree).map(|(path, _)| path.to_owned());
    let untested: Vec<_> = trees.filter(|path| !reach.has(path)).collect();
    match &args.filter {
        Some(filter) if results.is_empty() => {
            return Err(WrongCall(format!("no scenario's path holds `{filter}`")).into());
        }
        None if results.is_empty() => {
            anyhow::bail!("there are no scenarios in {FOLDER}, so nothing was tested")
        }
        _ => {}
    }
    let failed = results.iter().filter(|(_, verdict)| !verdict.failures.is_empty()).count();
    if let Some(file) = &args.junit {
        save::write(file, &junit(&results, failed))?;
    }
    let lines = lines.unwrap_or_default();
    if let Some(file) = &args.lcov {
        save::write(file, &lines.to_lcov(&way_to_project(context)))?;
    }
    if args.json {
        let scenarios = results.iter().map(|(path, verdict)| json!({ "path": path, "passed": verdict.failures.is_empty(), "failures": verdict.failures, "played": verdict.played }));
        let mut all = json!({ "passed": results.len() - failed, "failed": failed, "scenarios": scenarios.collect::<Vec<_>>() });
        if args.coverage {
            all["nodes"] = reach.to_json();
            all["untested_trees"] = untested.into();
            all["lines"] = lines.to_json();
        }
        say(all)?;
        return Ok(failed == 0);
    }
    tell_each(&results)?;
    if args.coverage {
        say(&reach)?;
        if !untested.is_empty() {
            say(format_args!("No scenario runs {}.\n", listed(&untested)))?;
        }
        say(&lines)?;
    }
    say(format_args!(
        "{}: {} passed, {failed} failed.",
        count(results.len(), "scenario"),
        results.len() - failed
    ))?;
    Ok(failed == 0)
}

/// Prints each scenario's result. A mistake in a file that several of them need is reported once.
fn tell_each(results: &[(&str, Verdict)]) -> std::io::Result<()> {
    let mut reported = std::collections::HashSet::new();
    for (path, verdict) in results {
        let mark = if verdict.failures.is_empty() { "ok    " } else { "FAILED" };
        say(format_args!("{mark} {}", scenario_name(path)))?;
        for failure in &verdict.failures {
            say(format_args!("         {failure}"))?;
        }
        for diagnostic in &verdict.diagnostics {
            if reported.insert(diagnostic) {
                report(diagnostic);
            }
        }
    }
    Ok(())
}

/// Counting slows Lua down, so it is done only when it is wanted.
fn counted<R>(lines: &mut Option<LineCoverage>, work: impl FnOnce() -> R) -> R {
    match lines {
        Some(lines) => lines.count(work),
        None => work(),
    }
}

/// Gives what goes before a path of the project so that it leads there from the current folder.
fn way_to_project(context: &Context) -> String {
    let folder = context
        .folder
        .as_deref()
        .and_then(|folder| std::path::absolute(folder).ok())
        .unwrap_or_default();
    let way = folder.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(&folder);
    if way.as_os_str().is_empty() { String::new() } else { format!("{}/", way.display()) }
}

fn is_our_junit(start: &str) -> bool {
    start.lines().nth(2).is_some_and(|line| line.starts_with(r#"  <testsuite name="scenarios" "#))
}

fn junit(results: &[(&str, Verdict)], failed: usize) -> String {
    let errors = results.iter().filter(|(_, verdict)| !verdict.diagnostics.is_empty()).count();
    let counts =
        format!(r#"tests="{}" failures="{}" errors="{errors}""#, results.len(), failed - errors);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"scenarios\" {counts}>\n"
    );
    for (path, verdict) in results {
        _ = write!(
            xml,
            r#"    <testcase classname="scenarios" name="{}" file="{}">"#,
            xml_escaped(scenario_name(path)),
            xml_escaped(path)
        );
        if let Some(first) = verdict.failures.first() {
            let tag = if verdict.diagnostics.is_empty() { "failure" } else { "error" };
            _ = write!(
                xml,
                r#"<{tag} message="{}">{}</{tag}>"#,
                xml_escaped(first),
                xml_escaped(&verdict.failures.join("\n"))
            );
        }
        xml += "</testcase>\n";
    }
    xml + "  </testsuite>\n</testsuites>\n"
}
