//! Asks things of a copy of the match: the console's and the watches' expressions, and what each line has cost.

use std::sync::Arc;

use tickwright_arena::replay::{Input, Moment};
use tickwright_runtime::Value;
use tickwright_runtime::probe::{self, LineCounts, Variable, Wanted};

use super::super::LiveMatch;
use super::reruns::RerunCache;
use crate::editor::model::NodeRef;
use crate::editor::worker::{Attention, Evaluated, Event};

type Answers = Vec<Result<Variable, String>>;

impl LiveMatch<'_> {
    pub(super) fn evaluate_for_console(&mut self, expression: String, selected: Option<&NodeRef>) {
        for evaluated in self.evaluate(&[expression], selected, &mut RerunCache::default()) {
            (self.emit)(Event::Evaluated(evaluated));
        }
    }

    /// Whether the watches were last worked out for some other place.
    pub fn has_stale_watches(&self, attention: &Attention) -> bool {
        let known = self.lua.watched_at.as_ref();
        !attention.watches.is_empty()
            && known
                .is_none_or(|(place, known)| *place != self.watched_place() || known != attention)
    }

    fn watched_place(&self) -> [usize; 4] {
        let line = self.lua.stepping.as_ref().map(|stepping| (stepping.step, stepping.level));
        let (step, level) = line.unwrap_or((usize::MAX, 0));
        [self.at(), self.watched, step, level]
    }

    pub fn refresh_watches(&mut self, attention: &Attention) {
        let known = self.lua.watched_at.replace((self.watched_place(), attention.clone()));
        // A watch that has gone may have changed a script's variables in the copy.
        let is_spoiled = known.is_some_and(|(_, known)| known.watches != attention.watches);
        let mut copy =
            if is_spoiled { RerunCache::default() } else { std::mem::take(&mut self.lua.asked) };
        (self.emit)(Event::Watched(self.evaluate(
            &attention.watches,
            attention.node.as_ref(),
            &mut copy,
        )));
        self.lua.asked = copy;
    }

    /// It is at the line that is being looked at, or else as a node at the end of the moment.
    fn evaluate(
        &mut self,
        expressions: &[String],
        selected: Option<&NodeRef>,
        copy: &mut RerunCache,
    ) -> Vec<Evaluated> {
        let answers = match &self.lua.stepping {
            Some(stepping) => {
                let wanted = Wanted {
                    expressions: Some((stepping.step, expressions.to_vec())),
                    ..stepping.wanted()
                };
                self.watch(stepping.moment, wanted).map(|(report, _)| report.results)
            }
            None => self.evaluate_as_node(expressions, selected, copy),
        };
        let answers = answers.unwrap_or_else(|why| vec![Err(why); expressions.len()]);
        expressions
            .iter()
            .cloned()
            .zip(answers)
            .map(|(expression, value)| Evaluated { expression, value })
            .collect()
    }

    /// The root stands in for a node that the watched agent does not run.
    fn evaluate_as_node(
        &mut self,
        expressions: &[String],
        selected: Option<&NodeRef>,
        copy: &mut RerunCache,
    ) -> Result<Answers, String> {
        let at = self.at();
        let seat = self.watched;
        let replay = self.line.replay();
        let tree = replay.tree(at, seat).ok_or("no tree is being watched")?;
        let place =
            |node: &NodeRef| tree.find(&node.0, self.names.position(replay, at, node)?).next();
        let node = selected.and_then(place).unwrap_or(0);
        let each = |inspect: &mut dyn FnMut(&str) -> Result<Value, String>| {
            expressions
                .iter()
                .map(|expression| Ok(Variable::of_value(expression, &inspect(expression)?)))
                .collect()
        };
        if self.fed().is_none() {
            let recorder = &mut copy.played_to(replay, at)?.recorder;
            return Ok(each(&mut |expression| recorder.inspect(seat, node, expression)));
        }
        let (record, tick) = self.record_of(self.subject().ok_or("go to a tick first")?)?;
        let mut again = record.again_from(tick)?;
        again.tick().map_err(|why| why.to_string())?;
        Ok(each(&mut |expression| again.inspect(node, expression)))
    }

    /// A file's are over the match since it was last edited. A game that is still running elsewhere has none.
    pub(in super::super) fn line_costs(&mut self) -> LineCounts {
        let can_count =
            self.fed().is_none() || (self.line.is_over() && !self.lua.records.is_empty());
        while can_count
            && let Some(uncounted) =
                self.line.replay().moments().get(self.lua.costs.1..).filter(|rest| !rest.is_empty())
        {
            if let Input::Load(changed) = &uncounted[0].input {
                self.lua.costs.0.retain(|file, _| !changed.contains_key(file));
            }
            let is_same_version = |moment: &&Arc<Moment>| {
                self.fed().is_some() || !matches!(moment.input, Input::Load(_))
            };
            let last = self.lua.costs.1 + uncounted[1..].iter().take_while(is_same_version).count();
            let wanted = Wanted { counts_lines: true, with_searches: true, ..Wanted::default() };
            let (has_repeated, report) = probe::watching(wanted, || self.play_for_costs(last));
            self.lua.costs.1 = if has_repeated { last + 1 } else { usize::MAX };
            for (file, lines) in report.counts {
                let totals = self.lua.costs.0.entry(file).or_default();
                for (line, count) in lines {
                    let total = totals.entry(line).or_default();
                    total.runs += count.runs;
                    total.cost += count.cost;
                }
            }
        }
        self.lua.costs.0.clone()
    }

    fn play_for_costs(&mut self, last: usize) -> bool {
        let replay = self.line.replay();
        let Some(feed) = self.fed() else {
            return self.lua.profiled.played_to(replay, last).is_ok();
        };
        let first = feed.places().iter().flatten().find(|place| place.can_rerun);
        let again = first
            .zip(self.lua.records.first())
            .and_then(|(first, record)| record.again_from(first.tick).ok());
        again.is_some_and(|mut again| {
            while again.tick().is_ok_and(|has_ticked| has_ticked) {}
            true
        })
    }
}
