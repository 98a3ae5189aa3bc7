//! Ticks a crowd within a budget for the frame, and its less important agents less often.

use std::time::Duration;

use crate::{AgentId, Runtime, Status};

/// Whose turn it is among a runtime's agents, from frame to frame. Give it to [`Runtime::tick_within`].
///
/// An agent that is passed over loses nothing. Its events wait, and its next tick is given all the time that has gone by.
/// A schedule is no part of a saved game, so make a new one after loading.
///
/// ```
/// use std::time::Duration;
/// use tickwright_runtime::{Api, Project, Rate, Runtime, Schedule, Sources, Spawn};
///
/// let api = Api::<u32>::new("town").intent("wave", |waves, _| *waves += 1);
/// let mut sources = Sources::new();
/// sources.insert("trees/local.ron", r#"Tree(format: 1, root: Action(lua: "world:wave()"))"#);
/// let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
/// let crowd: Vec<_> = (0..100).map(|seed| runtime.spawn("local", Spawn::seed(seed))).collect::<Result<_, _>>()?;
///
/// let mut schedule = Schedule::default();
/// schedule.set_rate(crowd[0], Rate::Always);
/// schedule.set_rate(crowd[99], Rate::Every(10));
///
/// // Each of these ticks runs a leaf and makes a call, which is 2 of work.
/// let mut waves = 0;
/// let ticked = runtime.tick_within(&mut schedule, &mut waves, Duration::from_millis(16), 40);
/// assert_eq!((ticked.len(), waves), (20, 20));
/// # Ok::<(), tickwright_runtime::Errors>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// Each agent's place in the schedule, indexed by its slot.
    places: Vec<Place>,
    /// The slot at which the budget last ran out.
    next: usize,
    frame: u64,
}

/// How important it is that an agent is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rate {
    /// The agent ticks in every frame, before the others, and even if there is no budget left.
    Always,
    /// The agent ticks once in this many frames, when the budget allows. Agents begin with `Every(1)`.
    Every(u32),
}

#[derive(Clone, Copy, Debug)]
struct Place {
    birth: u32,
    rate: Rate,
    /// The frame from which it is waiting for its turn.
    due: u64,
    /// The time that has gone by since it was last ticked.
    owed: Duration,
}

impl Place {
    fn of(agent: AgentId) -> Self {
        Self { birth: agent.birth, rate: Rate::Every(1), due: 0, owed: Duration::ZERO }
    }
}

impl Schedule {
    /// Sets how often an agent is ticked, for instance by its distance from the player. Agents that are given the same
    /// rate are spread evenly over the frames. Setting the rate that it has changes nothing.
    pub fn set_rate(&mut self, agent: AgentId, rate: Rate) {
        let frame = self.frame;
        let place = self.place(agent);
        if std::mem::replace(&mut place.rate, rate) != rate {
            place.due = next_turn(agent, rate, frame);
        }
    }

    /// An agent that has taken over another's slot starts afresh.
    fn place(&mut self, agent: AgentId) -> &mut Place {
        let slot = agent.slot as usize;
        if self.places.len() <= slot {
            self.places.resize(slot + 1, Place::of(agent));
        }
        let place = &mut self.places[slot];
        if place.birth != agent.birth {
            *place = Place::of(agent);
        }
        place
    }
}

/// Gives the first of an agent's own frames from `frame` on.
fn next_turn(agent: AgentId, rate: Rate, frame: u64) -> u64 {
    match rate {
        Rate::Every(frames @ 2..) => {
            let offset = u64::from(agent.slot);
            (frame + offset).next_multiple_of(frames.into()) - offset
        }
        _ => frame,
    }
}

impl<H: 'static> Runtime<H> {
    /// Ticks the agents that are due, one after another, until `work` has been done. The next frame begins with those
    /// that were left out. Gives the status of each that was ticked.
    ///
    /// Work is one for each leaf that runs, and one for each call to the game. An agent that only waits takes none. So the
    /// result is the same on every machine, and with tracing on or off. A tick is never cut short, so the last may go over.
    pub fn tick_within(
        &mut self,
        schedule: &mut Schedule,
        host: &mut H,
        dt: Duration,
        work: u64,
    ) -> Vec<(AgentId, Status)> {
        self.tick_while(schedule, host, dt, |done| done < work)
    }

    /// Ticks like [`tick_within`](Self::tick_within), for as long as `has_room` says so. It is given the work that has
    /// been done. For a budget in time, look at the clock: `|_| Instant::now() < deadline`. The result then depends on
    /// the machine.
    pub fn tick_while(
        &mut self,
        schedule: &mut Schedule,
        host: &mut H,
        dt: Duration,
        mut has_room: impl FnMut(u64) -> bool,
    ) -> Vec<(AgentId, Status)> {
        let frame = schedule.frame;
        schedule.frame += 1;
        let mut first = Vec::new();
        let mut waiting = Vec::with_capacity(self.engine.agents.len());
        for (id, agent) in self.engine.agents.iter_undisturbed() {
            // One that is passed over has done nothing in this frame, and its trace should say so.
            if let Some(trace) = agent.state.trace.as_mut().filter(|trace| trace.tape.is_none()) {
                trace.clear();
            }
            let place = schedule.place(id);
            place.owed = place.owed.saturating_add(dt);
            if place.rate == Rate::Always {
                first.push(id);
            } else if place.due <= frame {
                waiting.push(id);
            }
        }
        let resume_at = waiting.partition_point(|id| (id.slot as usize) < schedule.next);
        waiting.rotate_left(resume_at);

        let work_before = self.engine.work();
        let mut ticked = Vec::with_capacity(first.len() + waiting.len());
        for id in first.into_iter().chain(waiting) {
            let place = schedule.place(id);
            if place.rate != Rate::Always && !has_room(self.engine.work() - work_before) {
                schedule.next = id.slot as usize;
                break;
            }
            place.due = next_turn(id, place.rate, frame + 1);
            ticked.push((id, self.tick(id, host, std::mem::take(&mut place.owed))));
        }
        ticked
    }
}
