//! Puts a real-time world together.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tickwright_runtime::{Api, Errors, Request, Signature, TaskId, Value};
use tickwright_search::Rng;

use super::simulation::RealTime;
use super::state::{Definition, Running, Scripted, state_in};
use crate::data::Data;
use crate::play::Play;
use crate::promises::{check_outcome, check_picture, hash_of, require};
use crate::rules::NoFiles;
use crate::world::{Declare, Kind, ReadRules};
use crate::{Deed, Error, Events, Host, Pace, Rules, Start, World, WorldSpec};

/// A game in which nobody acts is taken to be endless after this many steps.
const MOST_STEPS: usize = 200_000;

/// Starts a task, given the state, the asking actor, the arguments and the task's id.
type StartTask<S> = fn(&mut S, usize, &Request<'_>, TaskId) -> Result<Option<Deed>, String>;

/// A real-time world that is being put together.
///
/// ```
/// use std::time::Duration;
/// use tickwright_world::{Actor, Deed, Events, Outcome, RealTime, RealTimeWorld, Seats, WorldSpec};
///
/// /// A fox has five seconds to catch a hare on a line.
/// #[derive(Hash)]
/// struct Chase { at: [i32; 2], ticks: u32 }
///
/// impl RealTime for Chase {
///     fn actors(&self) -> Vec<Actor> { vec![Actor::new(0, "Fox").seat(0), Actor::new(1, "Hare").seat(1)] }
///     fn advance(&mut self, _: &mut Events) { self.ticks += 1 }
///     fn outcome(&self) -> Option<Outcome> {
///         if self.at[0] >= self.at[1] { Some(Outcome::Win(0)) } else { (self.ticks >= 50).then_some(Outcome::Win(1)) }
///     }
/// }
///
/// let spec = WorldSpec::new("chase", "The chase").seats(Seats::roles(&["fox", "hare"]));
/// let world = RealTimeWorld::new(spec, Duration::from_millis(100), |_| Chase { at: [0, 10], ticks: 0 })
///     .query("gap", |chase, _actor, _| chase.at[1] - chase.at[0])
///     .intent("run", |chase, actor, _| {
///         chase.at[actor] += 1;
///         Some(Deed::new("run", "runs"))
///     })
///     .build();
/// tickwright_world::conformance::check(&world, 2)?;
/// # Ok::<(), tickwright_world::conformance::Violation>(())
/// ```
#[must_use]
pub struct RealTimeWorld<S> {
    spec: WorldSpec,
    definition: Definition<S>,
    read: ReadRules<S>,
    declarations: Vec<Declare>,
}

impl<S: RealTime> RealTimeWorld<S> {
    /// Begins a world that has no files, and moves on by `tick` at each step. `start` sets up each game, and must give
    /// the same one for the same [`Start`].
    pub fn new(spec: WorldSpec, tick: Duration, start: fn(&Start<'_>) -> S) -> Self {
        Self::with_files(spec, tick, move |_| Ok(NoFiles(start)))
    }

    /// Begins a world whose [`Rules`] are read from a project's files. `read` is called again whenever they change.
    pub fn with_files<R: Rules<State = S>>(
        mut spec: WorldSpec,
        tick: Duration,
        read: impl Fn(Data<'_>) -> Result<R, Errors> + Send + Sync + 'static,
    ) -> Self {
        spec.pace = Pace::RealTime { tick };
        Self {
            spec,
            definition: Definition {
                spec: Arc::default(),
                obey: None,
                scene: None,
                write_state: None,
                scripted: None,
            },
            read: Box::new(move |data| Ok(Box::new(read(data)?))),
            declarations: Vec::new(),
        }
    }

    /// Adds a method of `ctx.world` that only reads. `answer` is given the state, the asking actor and the arguments.
    pub fn query<V: Into<Value> + 'static>(
        self,
        signature: impl Into<Signature>,
        answer: fn(&S, usize, &Request<'_>) -> V,
    ) -> Self {
        let signature = signature.into();
        self.calls(move |api| {
            api.query(signature.clone(), move |host: &Host, request| {
                answer(host.state(), request.entity() as usize, request)
            })
        })
    }

    /// Adds a method of `ctx.world` that takes effect after the asking actor's tick. `apply` gives a deed to
    /// [report](Host::report), or `None` if nothing new was done.
    pub fn intent(
        self,
        signature: impl Into<Signature>,
        apply: fn(&mut S, usize, &Request<'_>) -> Option<Deed>,
    ) -> Self {
        let signature = signature.into();
        self.calls(move |api| {
            api.intent(signature.clone(), move |host: &mut Host, request| {
                if let Some(deed) = apply(host.state_mut(), request.entity() as usize, request) {
                    host.report(request, deed);
                }
            })
        })
    }

    /// Adds an order that takes time, such as walking somewhere. It is a method of `ctx.world` that waits, and an action
    /// that needs no script.
    ///
    /// `start` is called after the asking actor's tick. It keeps the [`TaskId`] and gives a deed to report, or else says
    /// why the task cannot be done. Later, [`advance`](RealTime::advance) ends the task with [`Events::complete`] or
    /// [`Events::fail`]. If the node is halted first, `cancel` is called, and the world must forget the task.
    pub fn task(
        self,
        signature: impl Into<Signature>,
        start: StartTask<S>,
        cancel: fn(&mut S, usize, TaskId),
    ) -> Self {
        let signature = signature.into();
        let start = move |host: &mut Host, request: &Request<'_>, task| {
            let deed = start(host.state_mut(), request.entity() as usize, request, task)?;
            if let Some(deed) = deed {
                host.report(request, deed);
            }
            Ok(())
        };
        let cancel = move |host: &mut Host, task: TaskId| {
            cancel(host.state_mut(), task.entity() as usize, task)
        };
        self.calls(move |api| api.task(signature.clone(), start, cancel))
    }

    /// [Declares](Api::event) an event that the world sends, so that trees are checked against it. Once one is declared,
    /// all must be.
    pub fn event(self, signature: impl Into<Signature>) -> Self {
        let signature = signature.into();
        self.calls(move |api| api.event(signature.clone()))
    }

    /// Adds any calls, records and Rust leaves to the world's [`Api`].
    pub fn calls(
        mut self,
        declare: impl Fn(Api<Host>) -> Api<Host> + Send + Sync + 'static,
    ) -> Self {
        self.declarations.push(Box::new(declare));
        self
    }

    /// Lets a person sit in these seats, and give orders between two steps. `obey` is given the seat and the order. It
    /// gives the story of what is done, such as "runs to the gate", or else changes nothing and says why.
    pub fn orders(
        mut self,
        seats: &[usize],
        obey: fn(&mut S, usize, &str) -> Result<String, String>,
    ) -> Self {
        self.spec.steerable = seats.to_vec();
        self.definition.obey = Some(obey);
        self
    }

    /// Gives the data that the world's own panel in the editor draws. Replays keep it for every step that changes it.
    pub fn scene<T: Serialize + 'static>(mut self, scene: fn(&S) -> T) -> Self {
        self.definition.scene = Some(Box::new(move |state| Box::new(scene(state))));
        self
    }

    /// Lets a scenario give what a game starts from, such as the rows of a map. `write` gives that as RON, and the
    /// [`Rules`] read it with [`Start::state`]. `field` is `state`, or one of its other spellings, `position` and `rows`.
    pub fn scenario_state_as(mut self, field: &str, write: fn(&S) -> String) -> Self {
        self.spec.state_field = Some(field.to_owned());
        self.definition.write_state = Some(write);
        self
    }

    pub(crate) fn scripted(mut self, scripted: Scripted<S>) -> Self {
        self.spec.state_field = Some("state".to_owned());
        self.definition.scripted = Some(scripted);
        self
    }

    /// Finishes the world.
    pub fn build(self) -> World {
        let Self { spec, mut definition, read, declarations } = self;
        let spec = Arc::new(spec);
        definition.spec = spec.clone();
        let name = spec.name.clone();
        let declare =
            move || declarations.iter().fold(Api::new(&name), |api, declare| declare(api));
        World::new(spec, declare, read, Arc::new(InRealTime(Arc::new(definition))))
    }
}

struct InRealTime<S>(Arc<Definition<S>>);

impl<S: RealTime> Kind<S> for InRealTime<S> {
    fn start(
        &self,
        rules: &dyn Rules<State = S>,
        start: &Start<'_>,
        _: bool,
    ) -> Result<Play, Error> {
        let state = rules.start(start)?;
        let running =
            Running { definition: self.0.clone(), state, seats: start.seats.len(), steps: 0 };
        Ok(Play::RealTime(Box::new(running)))
    }

    fn refresh(&self, rules: &dyn Rules<State = S>, play: &mut Play) {
        rules.refresh(state_in(play));
    }

    /// Two copies of the game run side by side with nobody acting, and one of them is watched.
    fn check_game(
        &self,
        rules: &dyn Rules<State = S>,
        start: &Start<'_>,
        _: &mut Rng,
    ) -> Result<(), String> {
        let begin = || rules.start(start).map_err(|error| error.to_string());
        let mut state = begin()?;
        let mut watched = begin()?;
        if let Some(actor) = watched.actors().first() {
            watched.watch(actor.id);
        }
        for step in 0..MOST_STEPS {
            let seats = start.seats.len();
            check_step(&state, &watched, seats)
                .map_err(|why| format!("after {step} steps, {why}"))?;
            if let Some(outcome) = state.outcome() {
                return check_outcome(outcome, &self.0.spec, seats);
            }
            state.advance(&mut Events::default());
            watched.advance(&mut Events::default());
        }
        Err("a game in which nobody acts must end; give it a time limit".to_owned())
    }
}

fn check_step<S: RealTime>(state: &S, twin: &S, seats: usize) -> Result<(), String> {
    require(
        hash_of(state) == hash_of(twin),
        "the same start must give the same game, whoever is watched",
    )?;
    let actors = state.actors();
    require(
        actors.is_sorted_by(|a, b| a.id < b.id),
        "`actors` must be in the order of their ids, with no id twice",
    )?;
    let is_seated = actors.iter().all(|actor| actor.seat.is_none_or(|seat| seat < seats));
    require(is_seated, "an actor's seat must be one of the match's")?;
    require((0..seats).all(|seat| state.score(seat).is_finite()), "`score` must be finite")?;
    check_picture(&state.picture(None))
}
