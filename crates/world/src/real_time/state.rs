//! One real-time game in progress, and what its calls can do with the host.

use std::any::Any;
use std::sync::Arc;

use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, LogLine, Request};
use tickwright_search::Outcome;

use super::simulation::RealTime;
use crate::host::SAME_WORLD;
use crate::play::{Play, Position, Scene, Simulation, Unfit};
use crate::promises::hash_of;
use crate::{Actor, Deed, Events, Host, WorldSpec, plain_picture};

pub(super) type Obey<S> = fn(&mut S, usize, &str) -> Result<String, String>;
type MakeScene<S> = Box<dyn Fn(&S) -> Box<dyn Scene> + Send + Sync>;

/// The methods of [`RealTimeWorld`](crate::RealTimeWorld) say what each field is for.
pub(super) struct Definition<S> {
    pub spec: Arc<WorldSpec>,
    pub obey: Option<Obey<S>>,
    pub scene: Option<MakeScene<S>>,
    pub write_state: Option<fn(&S) -> String>,
    pub scripted: Option<Scripted<S>>,
}

/// What a world that is written in Lua has beyond one in Rust.
pub(crate) struct Scripted<S> {
    /// Has a game that has just begun take over another, which is under way on an earlier version of the script.
    pub carry_on: fn(&mut S, &S) -> Result<(), Unfit>,
    /// Gives the state that a scenario began it with, as RON.
    pub given_state: fn(&S) -> Option<String>,
    pub take_output: fn(&S) -> Vec<LogLine>,
}

pub(super) struct Running<S> {
    pub definition: Arc<Definition<S>>,
    pub state: S,
    pub seats: usize,
    pub steps: u32,
}

impl<S: RealTime> Position for Running<S> {
    fn outcome(&self) -> Option<Outcome> {
        self.state.outcome()
    }

    fn score(&self, seat: usize) -> f64 {
        self.state.score(seat)
    }

    fn turn(&self) -> u32 {
        (self.definition.spec.tick() * self.steps).as_secs() as u32
    }

    fn progress(&self) -> usize {
        self.steps as usize
    }

    fn hash(&self) -> u64 {
        hash_of(&self.state)
    }

    fn picture(&self, viewer: Option<usize>) -> Option<Picture> {
        let mut picture = self.state.picture(viewer);
        if self.state.mistake().is_some() {
            return None;
        } else if picture.layers.is_empty() {
            if self.definition.scene.is_some() {
                return None;
            }
            let row = |actor: Actor| (format!("Actor {}", actor.id), actor.name.to_string());
            picture = plain_picture::table(self.state.actors().into_iter().map(row));
        }
        Some(plain_picture::with_scores(picture, (0..self.seats).map(|seat| self.score(seat))))
    }

    fn scene(&self) -> Option<Box<dyn Scene>> {
        self.definition.scene.as_ref().map(|scene| scene(&self.state))
    }

    fn written_state(&self) -> Option<String> {
        match &self.definition.scripted {
            Some(scripted) => (scripted.given_state)(&self.state),
            None => self.definition.write_state.map(|write| write(&self.state)),
        }
    }

    fn mistake(&self) -> Option<Diagnostic> {
        self.state.mistake()
    }

    fn take_output(&self) -> Vec<LogLine> {
        let scripted = self.definition.scripted.as_ref();
        scripted.map(|scripted| (scripted.take_output)(&self.state)).unwrap_or_default()
    }
}

impl<S: RealTime> Simulation for Running<S> {
    fn actors(&self) -> Vec<Actor> {
        self.state.actors()
    }

    fn has_fixed_cast(&self) -> bool {
        self.state.has_fixed_cast()
    }

    fn work_budget(&self) -> Option<u64> {
        self.state.work_budget()
    }

    fn advance(&mut self, events: &mut Events) {
        self.state.advance(events);
        self.steps += u32::from(self.state.mistake().is_none());
    }

    fn order(&mut self, seat: usize, order: &str) -> Result<Deed, String> {
        let obey = self.definition.obey.ok_or("this world takes no orders from people")?;
        let order = order.trim();
        Ok(Deed::new(order, obey(&mut self.state, seat, order)?))
    }

    fn watch(&mut self, actor: usize) {
        self.state.watch(actor);
    }

    fn take_over(&mut self, old: &dyn Simulation) -> Result<(), Unfit> {
        let old = (old as &dyn Any).downcast_ref::<Self>();
        let Some((old, scripted)) = old.zip(self.definition.scripted.as_ref()) else {
            return Err(Unfit::Impossible("it began as another game".to_owned()));
        };
        (scripted.carry_on)(&mut self.state, &old.state)?;
        self.steps = old.steps;
        Ok(())
    }
}

#[inline]
pub(super) fn state_in<S: RealTime>(play: &mut Play) -> &mut S {
    let running =
        play.simulation_mut().and_then(|any| (any as &mut dyn Any).downcast_mut::<Running<S>>());
    &mut running.expect(SAME_WORLD).state
}

/// These are for real-time worlds. Each panics unless `S` is the state of the world whose call is being answered.
impl Host {
    /// Gives the state of the game.
    #[inline]
    pub fn state<S: RealTime>(&self) -> &S {
        let running =
            self.play.simulation().and_then(|any| (any as &dyn Any).downcast_ref::<Running<S>>());
        &running.expect(SAME_WORLD).state
    }

    /// Gives the state of the game, for an [intent](tickwright_runtime::Api::intent) to change.
    #[inline]
    pub fn state_mut<S: RealTime>(&mut self) -> &mut S {
        state_in(&mut self.play)
    }

    /// Tells of what an intent has done. If its actor is the one being watched, the last deed of a tick is its move: the
    /// log shows it, the debugger explains it, and a scenario can ask for it.
    pub fn report(&mut self, request: &Request<'_>, deed: Deed) {
        if self.watched == Some(request.entity() as usize) {
            self.done = Some(deed);
        }
    }
}
