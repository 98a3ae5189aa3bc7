//! Which lines of a project's Lua some work has run.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use tickwright_runtime::probe::{self, Wanted};
use tickwright_runtime::{FileKind, Sources};

use crate::text::words::some_of;

/// How a file of ours in the LCOV format begins.
pub const LCOV_START: &str = "TN:tickwright\n";

/// How often each line with code on it has run, by file and then by line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LineCoverage(BTreeMap<String, BTreeMap<usize, u64>>);

impl LineCoverage {
    /// Nothing has run yet. A script that does not parse is left out.
    pub fn of(sources: &Sources) -> Self {
        let scripts = sources.files(FileKind::Script).chain(sources.files(FileKind::World));
        let unrun = scripts.filter_map(|(path, text)| {
            let lines = probe::lines_with_code(text.ok()?)?;
            Some((path.to_owned(), lines.into_iter().map(|line| (line, 0)).collect()))
        });
        Self(unrun.collect())
    }

    /// Does some work, and counts the lines that it runs. The arena that it uses must have been made in such work too.
    pub fn count<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let wanted = Wanted {
            counts_lines: true,
            with_loading: true,
            with_searches: true,
            ..Wanted::default()
        };
        let (done, report) = probe::watching(wanted, work);
        for (path, counts) in report.counts {
            for (line, runs) in self.0.get_mut(&path).into_iter().flatten() {
                *runs += counts.get(line).map_or(0, |count| count.runs);
            }
        }
        done
    }

    /// Gives `None` for a line that has no code.
    pub fn has_run(&self, path: &str, line: usize) -> Option<bool> {
        Some(*self.0.get(path)?.get(&line)? > 0)
    }

    /// Gives how many of a file's lines have run, and how many it has with code.
    pub fn share(&self, path: &str) -> Option<(usize, usize)> {
        self.0
            .get(path)
            .map(|lines| (lines.values().filter(|&&runs| runs > 0).count(), lines.len()))
    }

    /// `folder` goes before each path, and ends in a slash unless it is empty.
    pub fn to_lcov(&self, folder: &str) -> String {
        let mut text = LCOV_START.to_owned();
        for (path, lines) in &self.0 {
            _ = writeln!(
                text,
                "SF:{}",
                format!("{folder}{path}").replace(char::is_control, "\u{fffd}")
            );
            for (line, runs) in lines {
                _ = writeln!(text, "DA:{line},{runs}");
            }
            let (run, all) = self.share(path).unwrap_or_default();
            _ = writeln!(text, "LF:{all}\nLH:{run}\nend_of_record");
        }
        text
    }

    pub fn to_json(&self) -> serde_json::Value {
        let file = |(path, lines): (&String, &BTreeMap<usize, u64>)| {
            let missed: Vec<_> =
                lines.iter().filter(|&(_, &runs)| runs == 0).map(|(line, _)| line).collect();
            serde_json::json!({ "path": path, "lines": lines.len(), "missed": missed })
        };
        self.0.iter().map(file).collect()
    }
}

/// Gives each run of lines that were missed: `4`, `9-12`. Lines without code do not break a run.
fn missed_stretches(lines: &BTreeMap<usize, u64>) -> Vec<String> {
    let lines: Vec<_> = lines.iter().map(|(&line, &runs)| (line, runs == 0)).collect();
    let missed = lines.chunk_by(|a, b| a.1 == b.1).filter(|stretch| stretch[0].1);
    let in_words = |stretch: &[(usize, bool)]| match stretch {
        [(first, _), .., (last, _)] => format!("{first}-{last}"),
        _ => stretch[0].0.to_string(),
    };
    missed.map(in_words).collect()
}

/// A line for each file that has lines which were missed, and one for the whole.
impl fmt::Display for LineCoverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut total = (0, 0);
        for (path, lines) in &self.0 {
            let (run, all) = self.share(path).unwrap_or_default();
            total = (total.0 + run, total.1 + all);
            if run < all {
                writeln!(
                    f,
                    "{path}: {run} of {all} lines ran; not {}",
                    some_of(&missed_stretches(lines))
                )?;
            }
        }
        writeln!(f, "The scenarios ran {} of {} lines of Lua.", total.0, total.1)
    }
}
