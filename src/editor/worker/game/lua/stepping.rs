//! Chooses the line that is looked at: by a stride, at a breakpoint, or at a fault.

use tickwright_runtime::FileKind;
use tickwright_runtime::probe::{Caller, INLINE, OpenCall, Wanted};
use tickwright_world::lua;

use super::super::{Line, LiveMatch};
use super::steps::{MOST_STEPS, Stepping, entity_of};
use crate::editor::model::{Breakpoints, NodeRef};
use crate::editor::worker::{
    Attention, Event, LineStride, LuaCall, LuaRequest, LuaStop, StopCause,
};
use crate::text::syntax::function_name;

/// How many ticks are looked through for one that runs Lua.
const MOST_PASSED_OVER: usize = 200;

impl LiveMatch<'_> {
    pub fn handle_lua(&mut self, request: LuaRequest, attention: &Attention) -> Result<(), String> {
        let selected = attention.node.as_ref();
        match (request, self.lua.stepping.take()) {
            (LuaRequest::Begin, _) | (LuaRequest::Step(_), None) => self.begin_stepping(selected),
            (LuaRequest::Step(stride), Some(stepping)) => self.stride(stepping, stride),
            (LuaRequest::Level(level), Some(mut stepping)) => {
                stepping.level = level;
                stepping.report.snapshots.clear();
                self.stand_at(stepping)
            }
            (LuaRequest::OpenFault, _) => self.open_fault(),
            (LuaRequest::Evaluate(expression), stepping) => {
                self.lua.stepping = stepping;
                self.evaluate_for_console(expression, selected);
                Ok(())
            }
            (LuaRequest::Stop | LuaRequest::Level(_), _) => Ok(()),
        }
    }

    /// Runs its tick again, for the steps around one.
    fn fetch(&mut self, stepping: &mut Stepping, step: usize) -> Result<(), String> {
        let wanted = stepping.wanted_around(step);
        stepping.first = wanted.steps.start;
        (stepping.report, stepping.sources) = self.watch(stepping.moment, wanted)?;
        Ok(())
    }

    fn stand_at(&mut self, mut stepping: Stepping) -> Result<(), String> {
        let step = stepping.step;
        if !stepping.report.snapshots.contains_key(&step) {
            self.fetch(&mut stepping, step)?;
        }
        if !stepping.report.snapshots.contains_key(&step) {
            return Err("this tick does not run the same lines each time".to_owned());
        }
        self.remark = None;
        self.go_to(stepping.moment);
        self.watch_actor(stepping.moment.min(self.replay().end()));
        self.lua.stepping = Some(stepping);
        Ok(())
    }

    /// Gives a moment's lines, unless it runs none.
    fn lines_of(&mut self, moment: usize) -> Result<Option<Stepping>, String> {
        let replay = self.replay();
        let has_tree =
            replay.moments()[moment].seat.is_some_and(|seat| replay.tree(moment, seat).is_some());
        let has_rules = || {
            let folder = format!("{}{}/", lua::FOLDER, replay.setup().world);
            replay.sources(moment).files_under(&folder, FileKind::World).next().is_some()
        };
        if !(has_tree || replay.is_real_time() || has_rules()) {
            return Ok(None);
        }
        let mut stepping = Stepping::new(moment);
        self.fetch(&mut stepping, 0)?;
        Ok(Some(stepping).filter(|stepping| stepping.report.total > 0))
    }

    fn begin_stepping(&mut self, selected: Option<&NodeRef>) -> Result<(), String> {
        let latest = self.replay().last_step(self.at());
        let mut moments = [self.subject().filter(|_| selected.is_some()), latest, self.subject()]
            .into_iter()
            .flatten();
        let found = moments.find_map(|moment| self.lines_of(moment).transpose()).transpose()?;
        let mut stepping = match found {
            Some(stepping) => stepping,
            None => self.next_tick(self.at(), false)?,
        };
        let position = selected
            .and_then(|node| self.names.position(self.line.replay(), stepping.moment, node));
        stepping.step = self.first_step(&stepping, selected.map(|(file, _)| &**file).zip(position));
        self.stand_at(stepping)
    }

    /// Gives the first step of a node, or else of the watched agent, or else of all.
    fn first_step(&self, stepping: &Stepping, node: Option<(&str, usize)>) -> usize {
        let actor = self.watched_actor(stepping.moment);
        let is_watched = |caller: &Caller| {
            entity_of(caller).is_some_and(|entity| actor.is_none_or(|actor| actor == entity))
        };
        let is_at_node = |caller: &Caller| matches!(caller, Caller::Node { node: own, .. } if node == Some((&own.file, own.position)));
        let of_node = stepping.first_for(|caller| is_watched(caller) && is_at_node(caller));
        of_node.or(stepping.first_for(is_watched)).unwrap_or(0)
    }

    /// Gives the entity that is watched, where one moment holds the ticks of several.
    fn watched_actor(&self, moment: usize) -> Option<u64> {
        let replay = self.replay();
        let tree = replay.tree(moment.min(replay.end()), 0).filter(|_| self.fed().is_none())?;
        Some(tree.actor.as_ref()?.0 as u64)
    }

    /// Gives the nearest tick that runs Lua. From the present, the match plays on for it.
    fn next_tick(&mut self, mut moment: usize, is_back: bool) -> Result<Stepping, String> {
        for _ in 0..MOST_PASSED_OVER {
            if !is_back
                && self.replay().last_step(usize::MAX) <= Some(moment)
                && matches!(self.line, Line::Live(_))
            {
                self.go_to(usize::MAX);
                self.advance(&Breakpoints::default());
            }
            let moments = self.replay().moments();
            let is_step = |&at: &usize| moments[at].input.is_step();
            let next = if is_back {
                (0..moment).rfind(|at| is_step(at) || (*at == 0 && self.fed().is_none()))
            } else {
                (moment + 1..moments.len()).find(is_step)
            };
            let Some(next) = next else { break };
            if let Some(stepping) = self.lines_of(next)? {
                return Ok(stepping);
            }
            moment = next;
        }
        Err(format!("no Lua runs {} this", if is_back { "before" } else { "after" }))
    }

    fn stride(&mut self, mut stepping: Stepping, stride: LineStride) -> Result<(), String> {
        if std::mem::take(&mut stepping.level) > 0 {
            stepping.report.snapshots.clear();
        }
        if let Some(step) = self.end_of_stride(&mut stepping, stride)? {
            return self.stand_at(Stepping { step, ..stepping });
        }
        match self.next_tick(stepping.moment, stride.is_back) {
            Ok(next) => {
                let step = if stride.is_back {
                    next.report.total - 1
                } else {
                    self.first_step(&next, None)
                };
                self.stand_at(Stepping { step, ..next })
            }
            Err(why) => self.stand_at(stepping).and(Err(why)),
        }
    }

    /// Gives `None` if the tick ends first.
    fn end_of_stride(
        &mut self,
        stepping: &mut Stepping,
        stride: LineStride,
    ) -> Result<Option<usize>, String> {
        let Some(from) = stepping.get(stepping.step) else { return Ok(None) };
        let mut step = stepping.step;
        loop {
            let next = if stride.is_back { step.checked_sub(1) } else { Some(step + 1) };
            let Some(next) = next.filter(|&next| next < stepping.report.total) else {
                return Ok(None);
            };
            step = next;
            if stepping.get(step).is_none() {
                self.fetch(stepping, step)?;
            }
            if stepping.get(step).is_some_and(|to| stepping.ends_stride(stride, from, to)) {
                return Ok(Some(step));
            }
        }
    }

    /// Says whether a moment hits a line breakpoint from a step on, and if so goes to it.
    pub(in super::super) fn stops_at_line(
        &mut self,
        moment: usize,
        from: usize,
        breakpoints: &Breakpoints,
    ) -> bool {
        if breakpoints.lines.is_empty() || self.lua.has_given_up {
            return false;
        }
        let wanted = Wanted {
            breakpoints: breakpoints.lines.clone(),
            breakpoints_from: from,
            ..Wanted::default()
        };
        let stopped = self.watch(moment, wanted).and_then(|(report, _)| {
            let Some((step, mistake)) = report.hit else { return Ok(false) };
            let cause =
                Some((step, mistake.map_or(StopCause::Breakpoint, StopCause::BadCondition)));
            self.stand_at(Stepping {
                step,
                cause,
                began_at_breakpoint: true,
                ..Stepping::new(moment)
            })
            .map(|()| true)
        });
        // The timeline already shows which ticks of a record cannot be run again.
        stopped.unwrap_or_else(|why| {
            if self.fed().is_none() {
                self.lua.has_given_up = true;
                (self.emit)(Event::Told(Err(format!(
                    "line breakpoints cannot stop it, since {why}"
                ))));
            }
            false
        })
    }

    /// Does nothing where there is no fault, or it is not one that a line of Lua ran into.
    pub fn open_fault(&mut self) -> Result<(), String> {
        let at = self.at();
        let replay = self.replay();
        let faulted =
            (0..=at).rev().take_while(|&moment| replay.moments()[moment].fault.is_some()).last();
        let (diagnostic, moments) = match (&replay.moments()[at].fault, self.mistake()) {
            (Some(fault), _) => (fault.1.diagnostic.clone(), vec![replay.last_step(at), faulted]),
            // The rules may have gone wrong in a step that therefore was not recorded.
            (None, Some(mistake)) => (mistake, vec![Some(at + 1), Some(at), replay.last_step(at)]),
            (None, None) => return Ok(()),
        };
        let is_inline = FileKind::of(diagnostic.file()) == Some(FileKind::Tree);
        let place = (
            if is_inline { INLINE } else { diagnostic.file() }.to_owned(),
            diagnostic.line().unwrap_or(0),
        );
        for with_searches in [false, true] {
            for &moment in moments.iter().flatten() {
                let wanted =
                    Wanted { fault_at: Some(place.clone()), with_searches, ..Wanted::default() };
                if let Some(step) = self.watch(moment, wanted)?.0.fault {
                    let cause = Some((step, StopCause::Fault(diagnostic.message().to_owned())));
                    return self.stand_at(Stepping {
                        step,
                        cause,
                        with_searches,
                        ..Stepping::new(moment)
                    });
                }
            }
        }
        Ok(())
    }

    pub(in super::super) fn lua_stop(&mut self) -> Option<LuaStop> {
        let stepping = self.lua.stepping.as_ref()?;
        let snapshot = stepping.report.snapshots.get(&stepping.step)?;
        let script = |file: &str| stepping.sources.get(file)?.ok();
        let named = |OpenCall { file, line, first_line }: &OpenCall| LuaCall {
            function: script(file).map_or("the node's own Lua".to_owned(), |script| {
                function_name(script, *first_line)
            }),
            file: Some(file.clone()).filter(|file| file != INLINE),
            line: *line,
            first_line: *first_line,
        };
        let level = stepping.level.min(snapshot.calls.len().checked_sub(1)?);
        let moment = stepping.moment.min(self.replay().end());
        let (node, caller) = match stepping.caller(stepping.get(stepping.step)?) {
            Caller::Game => (None, "the rules".to_owned()),
            Caller::Node { entity, node } => {
                let is_other = self.watched_actor(moment).is_some_and(|watched| watched != *entity);
                let whose = if is_other { format!(" of actor {entity}") } else { String::new() };
                (
                    self.names.of(self.line.replay(), moment, &node.file, node.position),
                    format!("“{}”{whose}", node.label),
                )
            }
        };
        Some(LuaStop {
            moment: stepping.moment,
            step: stepping.step,
            steps: stepping.report.total,
            cut_to: (stepping.report.total > MOST_STEPS).then_some(MOST_STEPS),
            node,
            caller,
            cause: stepping
                .cause
                .clone()
                .filter(|(step, _)| *step == stepping.step)
                .map(|(_, cause)| cause),
            calls: snapshot.calls.iter().map(named).collect(),
            level,
            variables: snapshot.variables.clone(),
            script: script(&snapshot.calls[level].file).map(str::to_owned),
        })
    }
}
