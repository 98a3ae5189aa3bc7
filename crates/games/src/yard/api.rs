//! The yard as scripts see it. Its commands here are intents, and its tasks are in `jobs.rs`.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature, Value};
use tickwright_search::path::Point;
use tickwright_world::{Deed, Host, TICK};

use super::state::{REACH, SHOUT, Yard};
use super::terrain::{cell, distance};
use super::{Kind, SHOTS};
use crate::params::{asker as own_id, integer, typed};

/// The first word of each order, as a scenario spells it.
pub(super) const VERBS: [&str; 6] = ["go_to", "stop", "strike", "use", "shout", "frame"];
const NEEDS: [&str; 3] = ["hunger", "rest", "company"];

fn point(request: &Request<'_>) -> Result<Point, String> {
    let [x, y] = ["x", "y"].map(|axis| request.arg(0).get(axis).as_number());
    x.zip(y)
        .map(Into::into)
        .ok_or_else(|| format!("{} is not a place, which has `x` and `y`", request.arg(0)))
}

impl Yard {
    pub(super) fn record(&self, id: usize) -> Value {
        let actor = &self.actors[id];
        Value::map([
            ("company", actor.needs[2].into()),
            ("doing", self.doing(id).into()),
            ("health", actor.health.max(0).into()),
            ("hunger", actor.needs[0].into()),
            ("id", id.into()),
            ("kind", actor.kind.name().into()),
            ("name", actor.name().into()),
            ("rest", actor.needs[1].into()),
            ("sees_intruder", actor.sighting.is_some().into()),
            ("x", actor.at[0].into()),
            ("y", actor.at[1].into()),
        ])
    }

    pub(super) fn doing(&self, id: usize) -> &'static str {
        match &self.actors[id] {
            actor if !actor.is_alive() => "dead",
            actor if actor.next_blow > self.steps => "fighting",
            actor if actor.using.is_some() => "using",
            actor if actor.path.is_empty() => "standing",
            actor if actor.is_running => "running",
            _ => "walking",
        }
    }

    fn marks(&self, request: &Request<'_>, wants_objects: bool) -> Value {
        let near =
            self.terrain.near_marks.within(request.number(0), self.actors[own_id(request)].at);
        Value::list(near.into_iter().filter_map(|(id, distance)| match &self.terrain.marks[id] {
            (at, None) if !wants_objects => Some((*at).into()),
            (at, Some(object)) if wants_objects => Some(Value::map([
                ("company", object.company.into()),
                ("distance", distance.into()),
                ("hunger", object.hunger.into()),
                ("id", id.into()),
                ("name", object.name.as_str().into()),
                ("rest", object.rest.into()),
                ("seconds", object.seconds.into()),
                ("x", at[0].into()),
                ("y", at[1].into()),
            ])),
            _ => None,
        }))
    }

    /// The one that the first argument names, if it has a body.
    fn other(&self, request: &Request<'_>) -> Result<usize, String> {
        self.body_of(request.number(0) as usize)
    }

    /// Gives an id back, if it is that of an agent with a body.
    pub(super) fn body_of(&self, id: usize) -> Result<usize, String> {
        match self.actors.get(id) {
            Some(actor) if actor.kind != Kind::Director => Ok(id),
            _ => Err("there is no such agent".to_owned()),
        }
    }

    /// Why an agent cannot act, or cannot reach a point.
    pub(super) fn check_able(&self, id: usize, target: Option<Point>) -> Result<(), String> {
        let why = match &self.actors[id] {
            actor if actor.kind == Kind::Director => "the director has no body",
            actor if !actor.is_alive() => "the dead cannot act",
            actor if target.is_some_and(|target| distance(actor.at, target) > REACH) => {
                "that is out of reach"
            }
            _ => return Ok(()),
        };
        Err(why.to_owned())
    }

    pub(super) fn check_walk(&self, id: usize, goal: Point) -> Result<(), String> {
        self.check_able(id, None)?;
        self.terrain.check_way(self.actors[id].at, goal)
    }

    pub(super) fn check_use(&self, id: usize, mark: usize) -> Result<(), String> {
        match self.terrain.marks.get(mark) {
            Some((at, Some(_))) => self.check_able(id, Some(*at)),
            _ => Err("there is no such object".to_owned()),
        }
    }

    /// Puts an order in words, if it is the watched agent's.
    pub(super) fn told(&self, id: usize, words: impl FnOnce() -> Deed) -> Option<Deed> {
        (self.watched == Some(id)).then(words)
    }

    /// Gives the order in words, unless the agent was already on its way there.
    pub(super) fn set_off(&mut self, id: usize, goal: Point, pace: &str) -> Option<Deed> {
        let was_on_its_way = self.is_bound_for(id, goal);
        self.go_to(id, goal, pace == "run");
        if was_on_its_way {
            return None;
        }
        let [x, y] = cell(goal);
        self.told(id, || Deed::new(format!("go_to {x} {y}"), format!("{pace}s to {x}, {y}")))
    }

    pub(super) fn begin_using(&mut self, id: usize, mark: usize) -> Option<Deed> {
        let object = self.terrain.marks[mark].1.as_ref()?;
        let actor = &mut self.actors[id];
        actor.stop();
        let steps = (object.seconds / TICK.as_secs_f64()).round() as u32;
        actor.using = Some((mark, self.steps + steps));
        let name = &object.name;
        self.told(id, || Deed::new(format!("use {name}"), format!("uses the {name}")))
    }
}

fn records(api: Api<Host>) -> Api<Host> {
    let placed = |name, doc| {
        Signature::new(name, doc)
            .param(Param::number("x").doc("In tiles, from the left."))
            .param(Param::number("y").doc("From the top."))
    };
    let with_needs = |record: Signature, doc| {
        NEEDS.iter().fold(record, |record, need| record.param(Param::number(need).doc(doc)))
    };
    let named = |record: Signature| {
        record
            .param(integer("id", "What commands call it; the table itself will do too."))
            .param(Param::text("name"))
    };
    api.record(placed("Place", "A point in the yard. A tile's centre is at whole numbers."))
        .record(
            with_needs(
                named(placed("Actor", "An agent in the yard.")),
                "How badly it needs this, from 0 to 1.",
            )
            .param(Param::text("kind").choices(&Kind::NAMES))
            .param(
                Param::text("doing")
                    .choices(&["standing", "walking", "running", "using", "fighting", "dead"]),
            )
            .param(integer("health", "It dies at 0."))
            .param(Param::new("sees_intruder", ParamType::Bool)),
        )
        .record(
            with_needs(
                named(placed("Object", "Something in the yard that can be used.")),
                "How much of this need one use takes away.",
            )
            .param(Param::number("seconds").doc("How long one use takes."))
            .param(Param::number("distance").doc("From us, in a straight line.")),
        )
}

fn somewhere() -> Param {
    typed("place", "Vector|Place|Actor|Object", "Anything with `x` and `y`.")
}

pub(super) fn pace() -> Param {
    Param::text("pace").choices(&["walk", "run"]).default("walk")
}

fn someone() -> Param {
    integer("actor", "").range(0.0, 1e9).lua_type("Actor|integer")
}

fn queries(api: Api<Host>) -> Api<Host> {
    type Answer = fn(&Yard, &Request<'_>) -> Value;
    let query = |name, returns, doc| Signature::new(name, doc).returns(returns);
    let radius = || Param::number("radius").range(0.0, 64.0).doc("In tiles.");
    let all: [(Signature, Answer); 11] = [
        (query("myself", "Actor", "This agent."), |yard, request| yard.record(own_id(request))),
        (query("doing", "string", "What we are doing, as `myself().doing`."), |yard, request| {
            yard.doing(own_id(request)).into()
        }),
        (
            query("actor", "Actor?", "Another agent as it is now, seen or not.").param(someone()),
            |yard, request| yard.other(request).ok().map(|id| yard.record(id)).into(),
        ),
        (query("intruder", "Actor?", "The intruder, seen or not."), |yard, _| {
            yard.intruder.map(|id| yard.record(id)).into()
        }),
        (
            query(
                "nearby",
                "Actor[]",
                "The other agents near us, or near a place, the nearest first.",
            )
            .param(radius())
            .param(somewhere().optional()),
            |yard, request| {
                let [x, y] = ["x", "y"].map(|axis| request.arg(1).get(axis).as_number());
                let near = yard.near_actors.within(
                    request.number(0),
                    x.zip(y).map_or(yard.actors[own_id(request)].at, Into::into),
                );
                Value::list(
                    near.into_iter()
                        .filter(|&(id, _)| id != own_id(request))
                        .map(|(id, _)| yard.record(id)),
                )
            },
        ),
        (
            query("objects", "Object[]", "What can be used near us, the nearest first.")
                .param(radius()),
            |yard, request| yard.marks(request, true),
        ),
        (
            query("posts", "Vector[]", "The patrol posts near us, the nearest first.")
                .param(radius()),
            |yard, request| yard.marks(request, false),
        ),
        (
            query("home", "Vector", "Where we began. That is also the intruder's way out."),
            |yard, request| yard.actors[own_id(request)].home.into(),
        ),
        (query("loot", "Vector?", "Where the loot is, until it is taken."), |yard, _| {
            yard.terrain.loot.filter(|_| !yard.has_loot).into()
        }),
        (
            query("distance", "number?", "From us to a place, in a straight line.")
                .param(somewhere()),
            |yard, request| {
                point(request).ok().map(|to| distance(yard.actors[own_id(request)].at, to)).into()
            },
        ),
        (
            query("can_see", "boolean", "Whether a place is in our sight.").param(somewhere()),
            |yard, request| point(request).is_ok_and(|to| yard.can_see(own_id(request), to)).into(),
        ),
    ];
    all.into_iter().fold(api, |api, (signature, answer)| {
        api.query(signature, move |host: &Host, request| answer(host.state(), request))
    })
}

type Check = fn(&Yard, &Request<'_>) -> Result<(), String>;
/// It gives the order in words if it was a new one.
type Apply = fn(&mut Yard, &Request<'_>) -> Option<Deed>;

fn go_to(yard: &mut Yard, request: &Request<'_>) -> Option<Deed> {
    yard.set_off(own_id(request), point(request).ok()?, request.text(1))
}

fn stop(yard: &mut Yard, request: &Request<'_>) -> Option<Deed> {
    let actor = &mut yard.actors[own_id(request)];
    let was_moving = !actor.path.is_empty();
    actor.stop();
    if was_moving { yard.told(own_id(request), || Deed::new("stop", "stops")) } else { None }
}

fn check_strike(yard: &Yard, request: &Request<'_>) -> Result<(), String> {
    let target = yard.other(request)?;
    if target == own_id(request) || !yard.actors[target].is_alive() {
        return Err("that is no living rival".to_owned());
    }
    yard.check_able(own_id(request), Some(yard.actors[target].at))
}

fn strike(yard: &mut Yard, request: &Request<'_>) -> Option<Deed> {
    let target = request.number(0) as usize;
    if !yard.strike(own_id(request), target) {
        return None;
    }
    yard.told(own_id(request), || {
        Deed::new("strike", format!("strikes {}", yard.actors[target].name()))
    })
}

fn shout(yard: &mut Yard, request: &Request<'_>) -> Option<Deed> {
    yard.sound(own_id(request), SHOUT);
    yard.told(own_id(request), || Deed::new("shout", "shouts"))
}

fn frame(yard: &mut Yard, request: &Request<'_>) -> Option<Deed> {
    let subject = request.number(0) as usize;
    let shot = request.text(1);
    let camera = (subject, SHOTS.iter().position(|(name, _)| *name == shot).unwrap_or(0));
    if yard.camera.replace(camera) == Some(camera) {
        return None;
    }
    let name = yard.actors[subject].name();
    yard.told(own_id(request), || {
        Deed::new(format!("frame {shot}"), format!("cuts to a {shot} shot of {name}"))
    })
}

fn intents(api: Api<Host>) -> Api<Host> {
    let object = integer("object", "").range(0.0, 1e9).lua_type("Object|integer");
    let shot = Param::text("shot").choices(&SHOTS.map(|(name, _)| name)).default("medium");
    let all: [(Signature, Check, Apply); VERBS.len()] = [
        (
            Signature::new(
                "go_to",
                "Finds a path to a place, and sets off along it. It is refused if there is no way.",
            )
            .param(somewhere())
            .param(pace()),
            |yard, request| yard.check_walk(own_id(request), point(request)?),
            go_to,
        ),
        (Signature::new("stop", "Stops walking, or using an object."), |_, _| Ok(()), stop),
        (
            Signature::new(
                "strike",
                "Hits an agent within reach. A blow falls at most every 0.8 s.",
            )
            .param(someone()),
            check_strike,
            strike,
        ),
        (
            Signature::new(
                "use",
                "Begins to use an object within reach, for as long as that takes.",
            )
            .param(object),
            |yard, request| yard.check_use(own_id(request), request.number(0) as usize),
            |yard, request| yard.begin_using(own_id(request), request.number(0) as usize),
        ),
        (
            Signature::new("shout", "Makes a sound that carries far."),
            |yard, request| yard.check_able(own_id(request), None),
            shout,
        ),
        (
            Signature::new("frame", "Points the camera at an agent.").param(someone()).param(shot),
            |yard, request| yard.other(request).map(drop),
            frame,
        ),
    ];
    all.into_iter().fold(api, |api, (signature, check, apply)| {
        api.checked_intent(
            signature,
            move |host: &Host, request| check(host.state(), request),
            move |host, request| {
                if let Some(deed) = apply(host.state_mut(), request) {
                    host.report(request, deed);
                }
            },
        )
    })
}

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    intents(queries(records(api)))
}
