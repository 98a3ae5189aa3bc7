//! A game of a real-time Lua world.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rand::SeedableRng;
use tickwright_runtime::guarded::{Arg, Terms};
use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, Errors, TaskId, Value};
use tickwright_search::{Outcome, Rng};

use super::messenger::{Message, Messenger};
use crate::data::{Plain, spelt};
use crate::lua::calls::Call;
use crate::lua::declaration::InRealTime;
use crate::lua::outcome::seat_in;
use crate::lua::rulebook::{NO_LUCK, Rulebook, Table, rows_of, seat_arg};
use crate::play::Unfit;
use crate::seed::{Stream, derive};
use crate::{Actor, Deed, Error, Events, RealTime, Start, plain_picture};

/// A game that goes on for longer is taken to be endless.
const MOST_STEPS: u32 = 100_000;

const MISTAKEN: &str = "the rules have made a mistake";

pub(in crate::lua) struct LuaSimulation {
    pub book: Arc<Rulebook>,
    pub state: Table,
    /// The state that a scenario gave it to begin with, as RON.
    pub given_state: Option<String>,
    seats: usize,
    seed: u64,
    luck: Rng,
    steps: u32,
    /// These two are as the rules last gave them.
    cast: Vec<Actor>,
    ending: Option<Outcome>,
    /// Each actor's task, with its name. An actor has one at a time.
    tasks: BTreeMap<usize, (TaskId, String)>,
    /// The tasks whose actors have begun others since the last step.
    displaced: Vec<TaskId>,
    messenger: Messenger,
}

fn rules_in(book: &Rulebook) -> &InRealTime {
    book.declared.real_time().expect("a real-time game is made only from such rules")
}

/// Writes a call as a scenario spells it: its name, and then each argument as words.
fn written(name: &str, args: &[Value]) -> String {
    let short = |number: f64| ((number * 100.0).round() / 100.0 + 0.0).to_string();
    let mut words = vec![name.to_owned()];
    for arg in args {
        match arg {
            Value::Nil => {}
            Value::Number(number) => words.push(short(*number)),
            Value::Text(text) => words.push(text.to_string()),
            _ if let Some(axes) = arg.as_vector() => words.extend(axes.iter().copied().map(short)),
            _ => words.push(arg.to_string()),
        }
    }
    words.join(" ")
}

impl LuaSimulation {
    pub fn start(book: Arc<Rulebook>, start: &Start<'_>) -> Result<Self, Error> {
        let people = Value::list(start.seats.iter().map(|seated| seated.is_person));
        let mut game = Self {
            state: book.first_state(start, people)?,
            given_state: start.state::<Plain>()?.map(|given| spelt(&given.0)),
            seats: start.seats.len(),
            seed: start.seed,
            luck: Rng::seed_from_u64(derive(start.seed, Stream::Dice, 0)),
            steps: 0,
            cast: Vec::new(),
            ending: None,
            tasks: BTreeMap::new(),
            displaced: Vec::new(),
            messenger: Messenger::new(&book).ok_or_else(|| book.error())?,
            book,
        };
        game.take_stock().ok_or_else(|| game.book.error())?;
        Ok(game)
    }

    /// Asks the rules for the actors and the outcome. After a mistake, both stay as they were.
    fn take_stock(&mut self) -> Option<()> {
        let ending = self.book.outcome(&self.state, self.seats)?;
        if ending.is_none() && self.steps >= MOST_STEPS {
            let message =
                format!("the game never ends: it has no `outcome` after {MOST_STEPS} steps");
            return self.book.blame(&self.book.declared.outcome, message);
        }
        let function = &rules_in(&self.book).actors;
        let listed = self.book.ask(function, &[self.state.arg()], NO_LUCK)?;
        self.cast = actors_in(&listed, self.seats)
            .map_or_else(|why| self.book.blame(function, why), Some)?;
        self.ending = ending;
        Some(())
    }

    pub fn answer(&self, query: &str, actor: usize, given: Vec<Value>) -> Option<Value> {
        let query = self.book.declared.queries.get(query)?;
        // A debugger may ask too, so this luck is apart from the match's.
        let seed = derive(self.seed.wrapping_add(self.steps.into()), Stream::Search, actor);
        let terms = Terms { luck: Some(&mut Rng::seed_from_u64(seed)), is_quiet: false };
        Some(self.book.call(query, [self.state.arg(), Arg::Whole(actor as i64)], given, terms)?.0)
    }

    /// Calls an intent, a task or an order. It gives the story that the function told, if any, or why it refused.
    fn change(
        &mut self,
        call: &Call,
        who: Arg<'_>,
        given: Vec<Value>,
    ) -> Result<Option<String>, String> {
        let terms = Terms { luck: Some(&mut self.luck), is_quiet: false };
        match self.book.call(call, [self.state.arg(), who], given, terms) {
            None => Err(MISTAKEN.to_owned()),
            Some((refusal, why))
                if refusal == Value::Bool(false) || (refusal.is_nil() && why.is_truthy()) =>
            {
                Err(why.as_text().unwrap_or("the rules do not allow that now").to_owned())
            }
            Some((story, _)) => Ok(story.as_text().map(str::to_owned)),
        }
    }

    fn deed(name: &str, args: &[Value], story: Option<String>) -> Deed {
        let pattern = written(name, args);
        let story = story.unwrap_or_else(|| format!("does {pattern}"));
        Deed::new(pattern, story)
    }

    pub fn intend(&mut self, intent: &str, actor: usize, args: &[Value]) -> Option<Deed> {
        let book = self.book.clone();
        let call = rules_in(&book).intents.get(intent)?;
        let story = self.change(call, Arg::Whole(actor as i64), args.to_vec()).ok()?;
        Some(Self::deed(intent, args, story))
    }

    pub fn start_task(
        &mut self,
        name: &str,
        task: TaskId,
        args: &[Value],
    ) -> Result<Option<Deed>, String> {
        let book = self.book.clone();
        let call = rules_in(&book).tasks.get(name).ok_or("the rules no longer have this task")?;
        let actor = task.entity() as usize;
        if let Some(&(earlier, _)) = self.tasks.get(&actor) {
            self.cancel(earlier);
            self.displaced.push(earlier);
        }
        let story = self.change(call, Arg::Whole(actor as i64), args.to_vec())?;
        self.tasks.insert(actor, (task, name.to_owned()));
        Ok(Some(Self::deed(name, args, story)))
    }

    pub fn cancel(&mut self, task: TaskId) {
        self.displaced.retain(|displaced| *displaced != task);
        let actor = task.entity() as usize;
        let Some((_, name)) = self.tasks.get(&actor).filter(|(own, _)| *own == task) else {
            return;
        };
        // An actor that has left the game is no longer the rules' concern.
        if let Some(cancel) =
            rules_in(&self.book).tasks.get(name).and_then(|call| call.cancel.as_ref())
            && self.cast.iter().any(|known| known.id == actor)
        {
            let terms = Terms { luck: Some(&mut self.luck), is_quiet: false };
            self.book.with(|lua| {
                lua.perform(cancel, &[self.state.arg(), Arg::Whole(actor as i64)], terms)
            });
        }
        self.tasks.remove(&actor);
    }

    /// Carries out a person's order, whose first word is its name and whose other words are its arguments.
    pub fn obey(&mut self, seat: usize, order: &str) -> Result<String, String> {
        let book = self.book.clone();
        let orders = &rules_in(&book).orders;
        let mut words = order.split_whitespace();
        let name = words.next().unwrap_or_default();
        let unknown =
            || Error::unknown("order", name, orders.keys().map(String::as_str)).to_string();
        let call = orders.get(name).ok_or_else(unknown)?;
        let value = |word: &str| {
            word.parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())
                .map_or(word.into(), Value::from)
        };
        let given = call
            .signature
            .params
            .iter()
            .map(|param| param.check(words.next().map(value).unwrap_or_default()));
        let given = given.collect::<Result<_, _>>()?;
        if let Some(extra) = words.next() {
            return Err(format!("`{name}` has no use for `{extra}`"));
        }
        let before = book.copy(&self.state, "state", &call.run).ok_or(MISTAKEN)?;
        let luck = self.luck.clone();
        let story = self.change(call, seat_arg(seat), given);
        // An order that is refused is not recorded, so it must leave no trace.
        let story =
            story.and_then(|story| self.take_stock().map(|()| story).ok_or(MISTAKEN.to_owned()));
        if story.is_err() {
            self.state = before;
            self.luck = luck;
        }
        Ok(story?.unwrap_or_else(|| format!("orders {order}")))
    }

    /// Takes over a game that is under way on an earlier version of the script. The new rules are first tried on a copy.
    pub fn carry_on_from(&mut self, old: &Self) -> Result<(), Unfit> {
        let book = old.book.reopen(&self.book.script).map_err(Unfit::Broken)?;
        let old_mistake = book.replace_mistake(None);
        let carried = old.copy_under(&book);
        if let Some(mut trial) = old.copy_under(&book) {
            trial.try_out();
        }
        book.take_output();
        if let (Some(carried), None) = (carried, book.mistake()) {
            *self = carried;
            return Ok(());
        }
        let mistake = book.replace_mistake(old_mistake).map(|mistake| {
            format!("{}:{}: {}", mistake.file(), mistake.line().unwrap_or(1), mistake.message())
        });
        self.try_out();
        Errors::check(self.mistake()).map_err(Unfit::Broken)?;
        Err(Unfit::Impossible(format!(
            "its state does not fit them, at {}",
            mistake.unwrap_or_default()
        )))
    }

    fn try_out(&mut self) {
        self.picture(None);
        if self.ending.is_none() {
            self.advance(&mut Events::default());
        }
    }

    fn copy_under(&self, book: &Arc<Rulebook>) -> Option<Self> {
        let mut copy = Self {
            state: book.copy(&self.state, "state", &rules_in(book).advance)?,
            given_state: self.given_state.clone(),
            luck: self.luck.clone(),
            cast: Vec::new(),
            tasks: self.tasks.clone(),
            displaced: self.displaced.clone(),
            messenger: Messenger::new(book)?,
            book: book.clone(),
            ..*self
        };
        copy.take_stock().map(|()| copy)
    }

    fn try_advance(&mut self) -> Option<()> {
        let rules = rules_in(&self.book);
        let dt = rules.tick.as_secs_f64().into();
        let args = [self.state.arg(), Arg::Value(&dt), Arg::Held(&self.messenger.object)];
        let terms = Terms { luck: Some(&mut self.luck), is_quiet: false };
        self.book.with(|lua| lua.perform(&rules.advance, &args, terms))?;
        self.book.copy(&self.state, "state", &rules.advance)?;
        self.steps += 1;
        self.take_stock()
    }
}

fn actors_in(listed: &Value, seats: usize) -> Result<Vec<Actor>, String> {
    let all =
        listed.as_list().ok_or(format!("`actors` must return a list, but it returned {listed}"))?;
    let mut actors = Vec::with_capacity(all.len());
    for given in all {
        let wrong = |what: &str| format!("`actors` gave {given}, which needs {what}");
        let id = given.get("id").as_integer().and_then(|id| usize::try_from(id).ok());
        let id = id.ok_or_else(|| wrong("an `id` that is a whole number from 0"))?;
        let mut actor = match given.get("name").as_text() {
            Some(name) => Actor::new(id, name),
            None => Actor::new(id, &format!("Actor {id}")),
        };
        if given.get("seat").is_truthy() {
            actor.seat = Some(
                seat_in(given.get("seat"), seats)
                    .ok_or_else(|| wrong(&format!("a `seat` from 1 to {seats}")))?,
            );
        }
        if given.get("tree").is_truthy() {
            actor = actor
                .tree(given.get("tree").as_text().ok_or_else(|| wrong("a text for its `tree`"))?);
        }
        if given.get("group").is_truthy() {
            actor = actor.group(
                given
                    .get("group")
                    .as_entity()
                    .ok_or_else(|| wrong("a whole number for its `group`"))?,
            );
        }
        actors.push(actor);
    }
    actors.sort_by_key(|actor| actor.id);
    match actors.array_windows().find(|[first, second]| first.id == second.id) {
        Some([twice, _]) => Err(format!("`actors` gave the id {} twice", twice.id)),
        None => Ok(actors),
    }
}

impl RealTime for LuaSimulation {
    fn actors(&self) -> Vec<Actor> {
        self.cast.clone()
    }

    /// A step that goes wrong is taken back, so that the match can go on from before it once the rules are mended.
    fn advance(&mut self, events: &mut Events) {
        let Some(before) = self.book.copy(&self.state, "state", &rules_in(&self.book).advance)
        else {
            return;
        };
        let luck = self.luck.clone();
        let has_advanced = self.try_advance().is_some();
        let messages = self.messenger.take();
        if !has_advanced {
            self.state = before;
            self.luck = luck;
            return;
        }
        for task in self.displaced.drain(..) {
            events.fail(task, "another order took its place");
        }
        for (actor, message) in messages {
            match message {
                Message::Event(name, payload) => events.send(actor, &name, payload),
                Message::Ending(ending) => match (self.tasks.remove(&actor), ending) {
                    (Some((task, _)), Ok(result)) => events.complete(task, result),
                    (Some((task, _)), Err(reason)) => events.fail(task, &reason),
                    (None, _) => {}
                },
            }
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending
    }

    fn picture(&self, viewer: Option<usize>) -> Picture {
        let advance = &rules_in(&self.book).advance;
        let drawn = self.book.picture(&self.state, viewer, 0, advance);
        drawn.filter(|picture| !picture.layers.is_empty()).unwrap_or_else(|| {
            let shown = viewer.map_or(Some(self.state.value()), |seat| {
                Some(self.book.view(&self.state, seat, advance)?.value())
            });
            plain_picture::with_actors(rows_of(&shown.unwrap_or_default()), &self.cast)
        })
    }

    fn score(&self, seat: usize) -> f64 {
        self.book.score(&self.state, seat, self.seats, self.ending)
    }

    fn mistake(&self) -> Option<Diagnostic> {
        self.book.mistake()
    }
}

impl Hash for LuaSimulation {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
