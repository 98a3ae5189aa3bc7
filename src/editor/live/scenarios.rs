//! The results of the project's scenarios, which the worker runs in the background.

use std::collections::BTreeMap;

use tickwright_arena::scenario::Verdict;

use crate::lab::line_coverage::LineCoverage;

#[derive(Default)]
pub struct ScenarioResults {
    /// The verdict of each scenario, by its path. A scenario keeps its last verdict until it has a new one.
    pub verdicts: BTreeMap<String, Option<Verdict>>,
    /// The lines that the scenarios run, once they have been counted for this version of the project.
    pub coverage: Option<LineCoverage>,
}

impl ScenarioResults {
    /// Notes which scenarios are about to run. While a script does not parse, none of them has a verdict.
    pub(super) fn begin_run(&mut self, paths: Vec<String>, scripts_parse: bool) {
        let mut known = std::mem::take(&mut self.verdicts);
        if !scripts_parse {
            known.clear();
        }
        for path in paths {
            let verdict = known.remove(&path).flatten();
            self.verdicts.insert(path, verdict);
        }
        self.coverage = None;
    }

    pub(super) fn record(&mut self, path: String, verdict: Verdict) {
        self.verdicts.insert(path, Some(verdict));
    }
}
