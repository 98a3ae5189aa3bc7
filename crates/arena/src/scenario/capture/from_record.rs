//! Writes ticks of a recording down as a scenario that needs no game: it has what the game answered and did.

use std::collections::BTreeMap;

use tickwright_runtime::rerun::{
    Act, Call, CallRole, Ending, Excerpt, Given, Happening, Question, Supplied, TakeBack,
};
use tickwright_runtime::{Recording, Sources, Value};
use tickwright_world::TICK;
use tickwright_world::data::{quoted, spelt};

use super::{Captured, Expect, Fields, UNFAITHFUL, file_name, tried};
use crate::Arena;
use crate::scenario_file::{Key, Pattern};

/// Some ticks of a recorded agent, the last of which is to be kept as a test.
#[derive(Clone, Copy, Debug)]
pub struct OnRecord<'a> {
    /// The recording that the decision is in.
    pub recording: &'a Recording,
    /// The id of the agent.
    pub agent: u64,
    /// The numbers of the first and the last.
    pub ticks: [u64; 2],
    /// What the project's files of today made of them, if it is that which is to be kept.
    pub edited: Option<&'a TakeBack>,
    /// The answers that the designer has given where the game did not.
    pub supplied: &'a [Supplied],
}

/// What the agent did in the last tick.
struct LastTick<'a> {
    orders: Vec<Pattern>,
    has_faulted: bool,
    /// The files with which it did that.
    sources: &'a Sources,
}

/// Writes down a decision that is on record, with all that it depended on.
///
/// # Errors
/// Says why it cannot be a scenario.
pub fn keep(arena: &Arena, on_record: &OnRecord<'_>, expect: &Expect) -> Result<Captured, String> {
    let with_lead_in = capture_excerpt(arena, on_record, true, expect)?;
    if with_lead_in.is_faithful {
        return Ok(with_lead_in);
    }
    let without = capture_excerpt(arena, on_record, false, expect).ok();
    Ok(without.filter(|without| without.is_faithful).unwrap_or(with_lead_in))
}

fn capture_excerpt(
    arena: &Arena,
    on_record: &OnRecord<'_>,
    leads_in: bool,
    expect: &Expect,
) -> Result<Captured, String> {
    let &OnRecord { recording, agent, ticks, edited, supplied } = on_record;
    let excerpt =
        recording.excerpt(agent, ticks, leads_in, supplied).map_err(|why| why.to_string())?;
    let count = u16::try_from(excerpt.ticks.len())
        .map_err(|_| "that would take over 65,535 ticks to lead up to")?;
    let last_tick = last_tick_of(&excerpt, edited, arena.sources())?;
    let manifest = recording.manifest();

    let mut fields = Fields::default();
    fields.add("tree", quoted(&excerpt.tree));
    fields.add("world", quoted(&manifest.world));
    if arena.worlds().contains(&manifest.world) {
        fields.add("alone", true);
    }
    if !excerpt.keys.is_empty() {
        fields.add("blackboard", spelt(&Value::map(excerpt.keys.clone())));
    }
    add_answers(&mut fields, &excerpt);
    add_happenings(&mut fields, &excerpt);
    fields.add("ticks", count);
    if count > 1 {
        fields.add("from_tick", count);
    }
    fields.add_saved(&excerpt.saved);

    let mut sources = last_tick.sources.clone();
    for (path, text) in arena.sources().files_under("worlds/", tickwright_runtime::FileKind::World)
    {
        sources.insert(path, text.unwrap_or_default());
    }
    sources.insert(&format!("{}{}.ron", Arena::WORLDS_FOLDER, manifest.world), manifest.to_ron());
    let (verdict, again) =
        tried(arena, sources, &fields.text(&expectation(&last_tick.orders, true)));
    let faults_again = again
        .is_some_and(|again| again.game().fault().is_some() && again.game().unanswered().is_none());
    let is_faithful =
        if last_tick.has_faulted { faults_again } else { verdict.failures.is_empty() };

    let did = last_tick.in_words();
    let first = last_tick.orders.first().map_or("anything", |order| &order.0.name);
    let (what, expectation) = match expect {
        Expect::Runs(_) => expect.written(""),
        Expect::SameMove if last_tick.has_faulted => {
            return Err("the agent faults in this tick, which cannot be right".to_owned());
        }
        _ if last_tick.has_faulted => ("no fault".to_owned(), "must_not_fault: true".to_owned()),
        _ => {
            let is_right = *expect == Expect::SameMove;
            let what = if is_right != last_tick.orders.is_empty() {
                first.to_owned()
            } else {
                format!("not {first}")
            };
            (what, expectation(&last_tick.orders, is_right))
        }
    };
    let name =
        recording.agents().find(|known| known.id == agent).map_or("the agent", |agent| &agent.name);
    let when = format!("At {:.1} s", excerpt.time);
    let how = if edited.is_some() { " with an edit" } else { "" };
    let story = format!("{when}{how}, {name} {did}.").replace(char::is_control, " ");
    let warning = if is_faithful { "" } else { UNFAITHFUL };
    Ok(Captured {
        name: file_name(&format!("{} at {:.0} s {what}", excerpt.tree, excerpt.time.floor())),
        text: format!("// {story}\n{warning}{}", fields.text(&expectation)),
        is_faithful,
    })
}

impl LastTick<'_> {
    /// Says what the agent did, to follow its name.
    fn in_words(&self) -> String {
        match &self.orders[..] {
            _ if self.has_faulted => "faulted".to_owned(),
            [] => "gave no command".to_owned(),
            orders => format!(
                "called {}",
                Vec::from_iter(orders.iter().map(|order| order.0.to_string())).join(", ")
            ),
        }
    }
}

fn last_tick_of<'a>(
    excerpt: &'a Excerpt,
    edited: Option<&TakeBack>,
    today: &'a Sources,
) -> Result<LastTick<'a>, String> {
    let orders = |calls: &[Call]| {
        let orders = calls.iter().filter(|call| call.role == CallRole::Orders);
        orders.map(|call| Pattern(call.what.clone())).collect()
    };
    Ok(match edited.map(|edited| &edited.ending) {
        None => LastTick {
            orders: orders(&excerpt.commands),
            has_faulted: excerpt.has_faulted,
            sources: &excerpt.sources,
        },
        Some(Ending::Same) => {
            LastTick { orders: orders(&excerpt.commands), has_faulted: false, sources: today }
        }
        Some(Ending::Differs { now, .. }) => {
            LastTick { orders: orders(now), has_faulted: false, sources: today }
        }
        Some(Ending::Faults(_)) => {
            LastTick { orders: Vec::new(), has_faulted: true, sources: today }
        }
        Some(Ending::Unanswered(question)) => {
            return Err(format!("first say what the game would answer to {question}"));
        }
    })
}

/// Writes the field that asks for these orders, or forbids them. Giving no order is a decision too.
fn expectation(orders: &[Pattern], is_right: bool) -> String {
    let mut patterns: Vec<_> = orders.iter().map(|order| quoted(&order.to_string())).collect();
    let field = if is_right != orders.is_empty() { "must_call" } else { "must_not_call" };
    if orders.is_empty() {
        patterns.push(quoted(Pattern::ANY));
    } else if !is_right {
        // Any before the last are most often clean-up, which a better choice would do too.
        patterns.drain(..orders.len() - 1);
    }
    format!("{field}: [{}]", patterns.join(", "))
}

/// One answer, and the ticks in a row in which it was given.
struct AnswerRun<'a> {
    given: &'a Given,
    ticks: [u16; 2],
    is_supplied: bool,
}

fn runs(excerpt: &Excerpt) -> Vec<AnswerRun<'_>> {
    let mut runs: Vec<AnswerRun<'_>> = Vec::new();
    let mut latest = BTreeMap::<String, usize>::new();
    // Those that were supplied come first, so that the game's own take their place where both hold.
    for is_supplied in [true, false] {
        for (tick, held) in (1..).zip(&excerpt.ticks) {
            let all = if is_supplied { &held.supplied } else { &held.answers };
            for (place, given) in all.iter().enumerate() {
                let before = all[..place].iter().rfind(|earlier| earlier.to == given.to);
                if before.is_some_and(|before| {
                    Given { from_asking: before.from_asking, ..given.clone() } == *before
                }) {
                    continue;
                }
                let name = format!("{is_supplied} {} {}", given.from_asking, given.to);
                let going_on = latest.get(&name).map(|&place| &mut runs[place]);
                match going_on.filter(|run| run.given == given && run.ticks[1] + 1 == tick) {
                    Some(run) => run.ticks[1] = tick,
                    None => {
                        latest.insert(name, runs.len());
                        runs.push(AnswerRun { given, ticks: [tick; 2], is_supplied });
                    }
                }
            }
        }
    }
    runs
}

fn add_answers(fields: &mut Fields, excerpt: &Excerpt) {
    let mut by_key = Vec::<(String, AnswerRun<'_>)>::new();
    for run in runs(excerpt) {
        let [first, last] = run.ticks;
        let ticks = (excerpt.ticks.len() > 1).then_some(first..=last);
        let key = Key {
            pattern: Pattern(run.given.to.clone()),
            ticks,
            from_asking: run.given.from_asking,
        };
        let key = quoted(&key.to_string());
        by_key.retain(|(known, other)| !(other.is_supplied && *known == key));
        by_key.push((key, run));
    }
    let mut answers = Vec::new();
    let mut refusals = Vec::new();
    let mut effects = Vec::new();
    for (key, AnswerRun { given, is_supplied, .. }) in by_key {
        let remark = if is_supplied { " // This is not from the game." } else { "" };
        match &given.result {
            Ok(answer) => answers.push(format!("{key}: {},{remark}", spelt(answer))),
            Err(reason) => refusals.push(format!("{key}: {},", quoted(reason))),
        }
        effects.extend(effects_of(given).map(|written| format!("{key}: ({written}),")));
    }
    fields.add_lines("answers", "{}", &answers);
    fields.add_lines("refusals", "{}", &refusals);
    fields.add_lines("effects", "{}", &effects);
}

fn effects_of(given: &Given) -> Option<String> {
    let mut maps = BTreeMap::<_, Vec<_>>::new();
    let mut calls = Vec::new();
    for act in &given.acts {
        let (field, name, value) = match act {
            Act::Set(key, value) => ("set", key, value),
            Act::Remember(name, value) => ("remember", name, value),
            Act::Emit { name, payload, to_group } => {
                (if *to_group { "emit_group" } else { "emit" }, name, payload)
            }
            Act::Command(name, args) => {
                calls.push(quoted(&Pattern(Question::new(name, args)).to_string()));
                continue;
            }
            _ => continue,
        };
        let entries = maps.entry(field).or_default();
        entries.retain(|(known, _)| *known != name);
        entries.push((name, value));
    }
    let entry = |&(name, value): &(&tickwright_runtime::Text, &Value)| {
        format!("{}: {}", quoted(name), spelt(value))
    };
    let map = |(field, entries): (_, Vec<_>)| {
        format!("{field}: {{{}}}", Vec::from_iter(entries.iter().map(entry)).join(", "))
    };
    let mut parts: Vec<_> = maps.into_iter().map(map).collect();
    parts.extend((!calls.is_empty()).then(|| format!("call: [{}]", calls.join(", "))));
    parts.extend((given.draws > 0).then(|| format!("draws: {}", given.draws)));
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn add_happenings(fields: &mut Fields, excerpt: &Excerpt) {
    let mut events = Vec::new();
    let mut changes = Vec::new();
    let mut dt = TICK;
    for (tick, held) in (1..).zip(&excerpt.ticks) {
        if std::mem::replace(&mut dt, held.dt) != held.dt {
            changes.push(format!("(tick: {tick}, seconds: {}),", dt.as_secs_f64()));
        }
        for happening in &held.before {
            let change = match happening {
                Happening::Event(name, payload) => {
                    let payload = if payload.is_nil() {
                        String::new()
                    } else {
                        format!(", payload: {}", spelt(payload))
                    };
                    events.push(format!("(tick: {tick}, name: {}{payload}),", quoted(name)));
                    continue;
                }
                Happening::Set(key, value) => format!("set: {{{}: {}}}", quoted(key), spelt(value)),
                Happening::TaskEnded(task, Ok(result)) => {
                    format!("complete: {{{}: {}}}", quoted(task), spelt(result))
                }
                Happening::TaskEnded(task, Err(reason)) => {
                    format!("fail: {{{}: {}}}", quoted(task), quoted(reason))
                }
                Happening::Halt => "halt: true".to_owned(),
                Happening::EndTurn => "end_turn: true".to_owned(),
                Happening::Reset => "reset: true".to_owned(),
            };
            changes.push(format!("(tick: {tick}, {change}),"));
        }
    }
    fields.add_lines("events", "[]", &events);
    fields.add_lines("changes", "[]", &changes);
}
