//! The yard's tasks: orders that an agent works at over many steps.

use tickwright_runtime::{Param, Request, Signature, TaskId};
use tickwright_world::{Deed, RealTimeWorld};

use super::state::{Job, REACH, Yard};
use super::terrain::distance;

/// A pursuer looks for its way again after this many steps.
const BETWEEN_LOOKS: u32 = 3;

type Started = Result<Option<Deed>, String>;

pub(super) fn declare(world: RealTimeWorld<Yard>) -> RealTimeWorld<Yard> {
    let target = || Param::entity("target").doc("An agent.").lua_type("Actor|integer");
    let move_to = Signature::new("move_to", "Goes to a place. Fails if there is no way.")
        .param(Param::vector("place", 2).doc("In tiles.").lua_type("Vector|Place|Actor|Object"))
        .param(super::api::pace());
    let pursue = Signature::new(
        "pursue",
        "Runs after an agent until it is halted. Fails if there is no way.",
    );
    let fight = Signature::new("fight", "Strikes an agent until it falls. Fails if it gets away.");
    let use_object =
        Signature::new("use_object", "Uses an object within reach, for as long as that takes.")
            .param(Param::entity("object").lua_type("Object|integer"));
    world
        .task(move_to, start_moving, cancel)
        .task(pursue.param(target()), start_pursuing, cancel)
        .task(fight.param(target()), start_fighting, cancel)
        .task(use_object, start_using, cancel)
}

fn start_moving(yard: &mut Yard, id: usize, request: &Request<'_>, task: TaskId) -> Started {
    let goal = request.get(0)?;
    yard.check_walk(id, goal)?;
    yard.take_up(id, task, Job::MoveTo(goal));
    Ok(yard.set_off(id, goal, request.text(1)))
}

fn start_pursuing(yard: &mut Yard, id: usize, request: &Request<'_>, task: TaskId) -> Started {
    let target = yard.body_of(request.get(0)?)?;
    let goal = yard.actors[target].at;
    yard.check_walk(id, goal)?;
    yard.take_up(id, task, Job::Pursue { target, since: yard.steps });
    Ok(yard.set_off(id, goal, "run"))
}

fn start_fighting(yard: &mut Yard, id: usize, request: &Request<'_>, task: TaskId) -> Started {
    let target = yard.body_of(request.get(0)?)?;
    yard.check_able(id, None)?;
    if target == id {
        return Err("it cannot fight itself".to_owned());
    }
    yard.take_up(id, task, Job::Fight(target));
    let rival = &yard.actors[target];
    let can_strike = rival.is_alive() && distance(yard.actors[id].at, rival.at) <= REACH;
    Ok(yard
        .told(id, || Deed::new("strike", format!("fights {}", rival.name())))
        .filter(|_| can_strike))
}

fn start_using(yard: &mut Yard, id: usize, request: &Request<'_>, task: TaskId) -> Started {
    let mark = request.get(0)?;
    yard.check_use(id, mark)?;
    yard.take_up(id, task, Job::Use);
    Ok(yard.begin_using(id, mark))
}

fn cancel(yard: &mut Yard, id: usize, task: TaskId) {
    yard.displaced.retain(|displaced| *displaced != task);
    let actor = &mut yard.actors[id];
    if actor.job.take_if(|(own, _)| *own == task).is_some() {
        actor.stop();
    }
}

impl Yard {
    fn take_up(&mut self, id: usize, task: TaskId, job: Job) {
        if let Some((earlier, _)) = self.actors[id].job.replace((task, job)) {
            self.displaced.push(earlier);
        }
    }

    /// Does what an agent's job asks in this step, before anyone moves.
    pub(super) fn work(&mut self, id: usize) {
        let Some((_, job)) = self.actors[id].job.filter(|_| self.actors[id].is_alive()) else {
            return;
        };
        match job {
            Job::Pursue { target, since } if (self.steps - since).is_multiple_of(BETWEEN_LOOKS) => {
                self.go_to(id, self.actors[target].at, true)
            }
            Job::Fight(target) if self.ending_of(id, job).is_none() => _ = self.strike(id, target),
            _ => {}
        }
    }

    /// Says how an agent's job has ended, if it has.
    pub(super) fn ending_of(&self, id: usize, job: Job) -> Option<Result<(), String>> {
        let actor = &self.actors[id];
        let failure = |why: &str| Some(Err(why.to_owned()));
        match job {
            _ if !actor.is_alive() => failure("the dead cannot act"),
            Job::MoveTo(_) if !actor.path.is_empty() => None,
            Job::MoveTo(goal) if distance(actor.at, goal) < 1.0 => Some(Ok(())),
            Job::MoveTo(_) => failure("it was stopped on the way"),
            Job::Pursue { target, .. } => {
                self.terrain.check_way(actor.at, self.actors[target].at).err().map(Err)
            }
            Job::Fight(target) if !self.actors[target].is_alive() => Some(Ok(())),
            Job::Fight(target) if distance(actor.at, self.actors[target].at) > REACH => {
                failure("it got away")
            }
            Job::Fight(_) => None,
            Job::Use => actor.using.is_none().then_some(Ok(())),
        }
    }
}
