//! Plays a scenario, and holds what happened against what should have.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Diagnostic, Document, suggest};

use super::calls::CallWatch;
use crate::replay::{Input, Note, Recorder, Replay};
use crate::scenario_file::{Pattern, Scenario, Span, TimedEvent};
use crate::{Arena, Error, Match, Step};
use tickwright_world::data::File;

/// What came of a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Each expectation that was not met, or why it could not be played.
    pub failures: Vec<String>,
    /// The mistakes in its file or in those that it needs, if that is why.
    pub diagnostics: Vec<Diagnostic>,
    /// The moves that were made, as a scenario spells them.
    pub played: Vec<String>,
    /// The moment of its match that best shows what went wrong, or else the last.
    pub moment: usize,
}

/// Plays the scenario in a file of the project. Also gives the match, unless it could not begin.
pub fn run(arena: &Arena, path: &str) -> (Verdict, Option<Recorder>) {
    match play(arena, path) {
        Ok((verdict, recorder)) => (verdict, Some(recorder)),
        Err(Error::Files(errors)) => {
            let diagnostics = errors.diagnostics().to_vec();
            let failures = diagnostics.iter().map(|found| {
                format!("{}:{}: {}", found.file(), found.line().unwrap_or(1), found.message())
            });
            (Verdict { failures: failures.collect(), diagnostics, ..Verdict::default() }, None)
        }
        Err(other) => (Verdict { failures: vec![other.to_string()], ..Verdict::default() }, None),
    }
}

/// A scenario that is ready to be played.
struct Prepared {
    scenario: Scenario,
    recorder: Recorder,
    names: Vec<NodeNames>,
    watch: CallWatch,
}

/// Deals the scenario, and finds every mistake in it that does not need it played.
fn prepare(arena: &Arena, path: &str) -> Result<Prepared, Error> {
    let (scenario, file) = Scenario::read(arena.sources(), path)?;
    let recorder =
        Recorder::new(arena, &arena.setup_of(&scenario, &file)?).map_err(|error| match error {
            Error::Unknown(message) => file.error(&scenario.tree, message).into(),
            other => other,
        })?;
    let names = node_names(recorder.replay());
    scenario.check(arena, recorder.game(), &file, &names)?;
    let watch = CallWatch::new(&scenario, recorder.game(), seat(recorder.replay()), &file)?;
    Ok(Prepared { scenario, recorder, names, watch })
}

/// What a scenario may call a node.
#[derive(Clone, Default)]
struct NodeNames {
    /// The node's name, its leaf or tree, and its id.
    names: [Option<String>; 3],
    /// Whether the node calls a leaf that can be mocked.
    is_mockable: bool,
}

/// An expectation that was not met: the moment that shows it best, and what went wrong.
type Failure = (usize, String);

/// Gives the seat that the scenario's tree is in.
fn seat(replay: &Replay) -> usize {
    (0..replay.setup().seats()).find(|&seat| replay.tree(0, seat).is_some()).unwrap_or(0)
}

/// Gives the names of each node of the scenario's tree.
fn node_names(replay: &Replay) -> Vec<NodeNames> {
    let sources = replay.sources(0);
    let mut files = BTreeMap::<_, Vec<_>>::new();
    let Some(tree) = replay.tree(0, seat(replay)) else { return Vec::new() };
    let nodes = tree.nodes.iter().enumerate().map(|(place, node)| {
        let names = |written: &tickwright_runtime::Node| {
            let names =
                [written.text("name"), written.text("leaf").or(written.text("tree")), written.id()];
            NodeNames {
                names: names.map(|name| name.map(str::to_owned)),
                is_mockable: written.kind() != "Set"
                    && written.text("leaf").or(written.text("lua")).is_some(),
            }
        };
        let parse = || Document::parse(&node.file, sources.get(&node.file)?.ok()?).ok();
        if tree.is_choice(place) {
            return NodeNames {
                names: [None, Some(node.label.to_string()), None],
                is_mockable: false,
            };
        }
        files
            .entry(&node.file)
            .or_insert_with(|| parse().iter().flat_map(Document::nodes).map(names).collect())
            .get(node.position)
            .cloned()
            .unwrap_or_default()
    });
    nodes.collect()
}

impl Scenario {
    /// A misspelt name in a `must_not` would otherwise pass for ever.
    fn check(
        &self,
        arena: &Arena,
        game: &Match,
        file: &File<'_>,
        names: &[NodeNames],
    ) -> Result<(), Diagnostic> {
        let moves = self.must_play.iter().chain(&self.must_not_play);
        let nodes = self.must_run.iter().chain(&self.must_not_run);
        let expects_moves = moves.clone().next().is_some() || self.must_win;
        let calls = self.must_call.len() + self.must_not_call.len() + self.must_set.0.len();
        if !expects_moves && nodes.clone().next().is_none() && calls == 0 && !self.must_not_fault {
            let help = "add `must_play`, `must_call`, `must_run`, one of their `must_not` forms, `must_set` or `must_win`";
            return Err(file
                .error_at("tree", "this scenario expects nothing".to_owned())
                .with_help(help.to_owned()));
        } else if expects_moves && game.spec().is_none() {
            let why = "this tree's world is not built in, so it has no position and no moves";
            return Err(file.error_at("tree", why.to_owned()));
        } else if self.ticks == Some(0) {
            return Err(file.error_at("ticks", "`ticks` must be at least 1".to_owned()));
        }
        let known = names.iter().flat_map(|node| &node.names).flatten().map(String::as_str);
        if let Some(unknown) =
            nodes.into_iter().find(|name| known.clone().all(|known| known != *name))
        {
            return Err(file
                .error(
                    unknown,
                    format!("the tree has no node with the name, leaf or id `{unknown}`"),
                )
                .with_help(suggest(unknown, known)));
        }
        let mockable = names
            .iter()
            .filter(|node| node.is_mockable)
            .flat_map(|node| &node.names[..2])
            .flatten()
            .map(String::as_str);
        if let Some(idle) = self
            .mocks
            .0
            .iter()
            .map(|(name, _)| name)
            .find(|name| mockable.clone().all(|known| known != *name))
        {
            return Err(file
                .error(
                    idle,
                    format!("no condition or action of the tree has the name or leaf `{idle}`"),
                )
                .with_help(suggest(idle, mockable)));
        }
        for written in moves {
            if let Some(Err(why)) = check_pattern(arena, game, written) {
                return Err(file.error(written, why));
            }
        }
        Ok(())
    }
}

/// Says whether a pattern could ever be met, or gives `None` if the world cannot tell.
fn check_pattern(arena: &Arena, game: &Match, pattern: &str) -> Option<Result<(), String>> {
    let by_the_rules = arena.rules(&game.setup.world).ok()?.check_pattern(pattern);
    by_the_rules.or_else(|| game.turns()?.check_notation(pattern))
}

/// A real-time scenario plays this many ticks, unless it says otherwise.
const USUAL_TICKS: usize = 100;

fn play(arena: &Arena, path: &str) -> Result<(Verdict, Recorder), Error> {
    let Prepared { scenario, mut recorder, names, mut watch } = prepare(arena, path)?;
    let rules = arena.rules(&recorder.replay().setup().world).ok();
    let covers = |pattern: &str, made: &str| rules.is_some_and(|rules| rules.covers(pattern, made));
    let seat = seat(recorder.replay());
    // Where the world cannot tell a misspelt move, one that is forbidden must at least be legal at some point.
    let is_doubtful = |banned: &&String| {
        recorder.game().turns().is_some() && check_pattern(arena, recorder.game(), banned).is_none()
    };
    let mut never_legal: Vec<_> = scenario.must_not_play.iter().filter(is_doubtful).collect();
    let mut failures = Vec::new();
    // Expectations apply from this moment on.
    let mut first = (scenario.from_tick <= 1).then_some(0);
    for _ in 0..most_ticks(&scenario, recorder.game()) {
        never_legal.retain(|banned| {
            !recorder.game().legal_moves().iter().any(|legal| covers(banned, legal))
        });
        let step = recorder.step();
        let now = recorder.replay().end();
        let has_ticked = !matches!(&step, Step::Moved(played) if played.stalled);
        if has_ticked && recorder.game().cues.ticks >= scenario.from_tick {
            first.get_or_insert(now);
            watch.add_tick(recorder.game(), seat, now);
        }
        if let Some(question) = recorder.game().unanswered() {
            let tick = recorder.game().cues.ticks;
            let key = Pattern(question.clone());
            let why = format!(
                "in tick {tick} it asked `{key}`, and `answers` does not say what the game would answer"
            );
            let verdict = Verdict { failures: vec![why], moment: now, ..Verdict::default() };
            return Ok((verdict, recorder));
        }
        match step {
            Step::Blocked(errors) => return Err(errors.into()),
            Step::Moved(played) if played.stalled => {
                failures.push((recorder.replay().end(), "the tree stalled".to_owned()))
            }
            Step::Moved(_)
                if scenario.within == Span::Turn && recorder.game().to_move() == Some(seat) =>
            {
                continue;
            }
            Step::Thinking => continue,
            _ => {}
        }
        break;
    }
    recorder.game().check_rules()?;
    let replay = recorder.replay();
    let end = replay.end();
    for banned in never_legal {
        failures.push((
            end,
            format!("`{banned}` was never a legal move here, so forbidding it tests nothing"),
        ));
    }
    failures.extend(unused_cues(&scenario, &recorder, first.is_some()));
    failures.extend(recorder.game().cues.mistakes.iter().map(|mistake| (end, mistake.clone())));
    failures.extend(recorder.game().fault().map(|(_, fault)| (end, fault.to_string())));
    failures.extend(watch.failures(recorder.game(), seat, end));

    let observed = Observed::new(replay, seat, first.unwrap_or(end));
    failures.extend(observed.move_failures(&scenario, covers));
    failures.extend(observed.node_failures(&scenario, &names));
    failures.extend(observed.failure_to_win(&scenario));
    let verdict = Verdict {
        moment: failures.first().map_or(end, |&(at, _)| at),
        failures: failures.into_iter().map(|(_, failure)| failure).collect(),
        diagnostics: Vec::new(),
        played: observed.played,
    };
    Ok((verdict, recorder))
}

fn most_ticks(scenario: &Scenario, game: &Match) -> usize {
    let usual_ticks = match game.spec() {
        None => game.cues.last_tick().max(scenario.from_tick).max(1).into(),
        Some(spec) if spec.is_real_time() => USUAL_TICKS,
        Some(_) => usize::MAX,
    };
    scenario.ticks.map_or(usual_ticks, usize::from)
}

/// Finds what the scenario had planned for ticks that never came. `has_begun` says whether `from_tick` was reached.
fn unused_cues(scenario: &Scenario, recorder: &Recorder, has_begun: bool) -> Vec<Failure> {
    let replay = recorder.replay();
    let mut failures = Vec::new();
    let ticks = replay.moments().iter().filter(|moment| moment.input == Input::Step).count();
    if let Some(late) = scenario.events.iter().find(|event| usize::from(event.tick) > ticks) {
        let TimedEvent { name, tick, .. } = late;
        let why =
            format!("`{name}` was never sent: it is for tick {tick}, and the last was {ticks}");
        failures.push((replay.end(), why));
    }
    if !has_begun || scenario.changes.iter().any(|change| usize::from(change.tick) > ticks) {
        let last_cue = recorder.game().cues.last_tick().max(scenario.from_tick);
        let why = format!("it ended after tick {ticks}, and has more to do in tick {last_cue}");
        failures.push((replay.end(), why));
    }
    failures
}

/// The part of a finished match that a scenario's expectations apply to.
struct Observed<'a> {
    replay: &'a Replay,
    seat: usize,
    /// The moment at which this part begins.
    first: usize,
    /// The moment of its first move, or its last moment if it has no move.
    first_move: usize,
    /// Its moves, as a scenario spells them.
    played: Vec<String>,
}

impl<'a> Observed<'a> {
    fn new(replay: &'a Replay, seat: usize, first: usize) -> Self {
        let moves = || replay.moves().filter(|&(at, _)| at >= first);
        let played = moves().map(|(_, played)| played.pattern.clone()).collect();
        let first_move = moves().next().map_or(replay.end(), |(at, _)| at);
        Self { replay, seat, first, first_move, played }
    }

    /// Gives the first command that the world refused, and why. A misspelt move shows only in this way.
    fn first_refusal(&self) -> Option<(&str, &str)> {
        let moments = self.replay.moments().iter().skip(self.first);
        let mut notes = moments.flat_map(|moment| &moment.detail).flat_map(|detail| &detail.notes);
        notes.find_map(|(_, note)| match note {
            crate::replay::Note::Refused(command, reason) => Some((&**command, &**reason)),
            _ => None,
        })
    }

    /// Checks `must_play` and `must_not_play`. `covers(pattern, made)` says whether a move fits a pattern.
    fn move_failures(
        &self,
        scenario: &Scenario,
        covers: impl Fn(&str, &str) -> bool,
    ) -> Vec<Failure> {
        let mut failures = Vec::new();
        let mut later = self.played.iter();
        if let Some(missed) =
            scenario.must_play.iter().find(|wanted| !later.any(|made| covers(wanted, made)))
        {
            let was_played = self.played.iter().any(|made| covers(missed, made));
            let order = if was_played { " at that point" } else { "" };
            let mut why = if self.played.is_empty() {
                format!("it did not play `{missed}`, or anything else")
            } else {
                format!("it did not play `{missed}`{order}, but `{}`", self.played.join("`, `"))
            };
            if let Some((command, reason)) = self.first_refusal() {
                why += &format!("; `{command}` was refused: {reason}");
            }
            failures.push((self.first_move, why));
        }
        for banned in &scenario.must_not_play {
            let mut moves = self.replay.moves().filter(|&(at, _)| at >= self.first);
            if let Some((at, played)) = moves.find(|(_, played)| covers(banned, &played.pattern)) {
                failures.push((at, format!("it played `{}`, which it must not", played.pattern)));
            }
        }
        failures
    }

    /// Checks `must_run` and `must_not_run`.
    fn node_failures(&self, scenario: &Scenario, names: &[NodeNames]) -> Vec<Failure> {
        let mut failures = Vec::new();
        for name in &scenario.must_run {
            if self.first_run(name, names).is_none() {
                failures.push((self.first_move, format!("`{name}` did not run")));
            }
        }
        for name in &scenario.must_not_run {
            if let Some(at) = self.first_run(name, names) {
                failures.push((at, format!("`{name}` ran, which it must not")));
            }
        }
        failures
    }

    /// Gives the earliest moment at which a node of this name was ticked.
    fn first_run(&self, name: &str, names: &[NodeNames]) -> Option<usize> {
        let nodes: BTreeSet<_> = (0..names.len())
            .filter(|&node| names[node].names.iter().flatten().any(|known| known == name))
            .collect();
        self.replay
            .ticks(self.replay.end(), self.seat)
            .take_while(|&(at, _)| at >= self.first)
            .filter(|(_, tick)| {
                tick.notes
                    .iter()
                    .any(|(node, note)| matches!(note, Note::Ticked(_)) && nodes.contains(node))
            })
            .last()
            .map(|(at, _)| at)
    }

    /// Checks `must_win`.
    fn failure_to_win(&self, scenario: &Scenario) -> Option<Failure> {
        let outcome = self.replay.moments()[self.replay.end()].outcome();
        if !scenario.must_win || outcome.is_some_and(|outcome| outcome.is_won_by(self.seat)) {
            return None;
        }
        let mut told = self.played.clone();
        // In real time, one order may be given hundreds of times in a row.
        if self.replay.is_real_time() {
            told.dedup();
        }
        Some((self.first_move, format!("it did not win, after `{}`", told.join("`, `"))))
    }
}
