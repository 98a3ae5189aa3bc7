//! The yard as scripts see it. Every command is an intent.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature, Value};
use tickwright_search::path::Point;

use super::state::{REACH, SHOUT, Yard, place};
use super::terrain::{cell, distance};
use super::{Kind, NAME, SHOTS};
use crate::TICK;
use crate::world::calls::{integer, seat as own_id, typed};
use crate::world::{Made, Stage};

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
            (at, None) if !wants_objects => Some(place(*at)),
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
        let id = request.number(0) as usize;
        self.actors
            .get(id)
            .filter(|actor| actor.kind != Kind::Director)
            .map(|_| id)
            .ok_or_else(|| "there is no such agent".to_owned())
    }

    /// Why an agent cannot act, or cannot reach a point.
    fn check_able(&self, request: &Request<'_>, target: Option<Point>) -> Result<(), String> {
        let why = match &self.actors[own_id(request)] {
            actor if actor.kind == Kind::Director => "the director has no body",
            actor if !actor.is_alive() => "the dead cannot act",
            actor if target.is_some_and(|target| distance(actor.at, target) > REACH) => {
                "that is out of reach"
            }
            _ => return Ok(()),
        };
        Err(why.to_owned())
    }

    /// The watched agent's last new order in a tick counts as its move.
    fn tell(&mut self, request: &Request<'_>, words: impl FnOnce(&Self) -> [String; 2]) {
        if self.watched == Some(own_id(request)) {
            let [pattern, story] = words(self);
            self.made = Some(Made { notation: pattern.clone(), pattern, story });
        }
    }
}

fn records(api: Api<Stage>) -> Api<Stage> {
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
    typed("place", "Place|Actor|Object", "Anything with `x` and `y`.")
}

fn someone() -> Param {
    integer("actor", "").range(0.0, 1e9).lua_type("Actor|integer")
}

fn queries(api: Api<Stage>) -> Api<Stage> {
    type Answer = fn(&Yard, &Request<'_>) -> Value;
    let (query, radius) = (
        |name, returns, doc| Signature::new(name, doc).returns(returns),
        || Param::number("radius").range(0.0, 64.0).doc("In tiles."),
    );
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
            query("posts", "Place[]", "The patrol posts near us, the nearest first.")
                .param(radius()),
            |yard, request| yard.marks(request, false),
        ),
        (
            query("home", "Place", "Where we began. That is also the intruder's way out."),
            |yard, request| place(yard.actors[own_id(request)].home),
        ),
        (query("loot", "Place?", "Where the loot is, until it is taken."), |yard, _| {
            yard.terrain.loot.filter(|_| !yard.has_loot).map(place).into()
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
        api.query(signature, move |stage: &Stage, request| answer(stage.yard(), request))
    })
}

fn intents(api: Api<Stage>) -> Api<Stage> {
    type Check = fn(&Yard, &Request<'_>) -> Result<(), String>;
    type Apply = fn(&mut Yard, &Request<'_>);
    let all: [(Signature, Check, Apply); VERBS.len()] = [
        (
            Signature::new(
                "go_to",
                "Finds a path to a place, and sets off along it. It is refused if there is no way.",
            )
            .param(somewhere())
            .param(Param::text("pace").choices(&["walk", "run"]).default("walk")),
            |yard, request| {
                yard.check_able(request, None).and_then(|()| {
                    yard.terrain.check_way(yard.actors[own_id(request)].at, point(request)?)
                })
            },
            |yard, request| {
                let (goal, pace) = (point(request).unwrap_or_default(), request.text(1));
                if let Some([x, y]) = Some(cell(goal))
                    .filter(|goal| yard.actors[own_id(request)].path.first() != Some(goal))
                {
                    yard.tell(request, |_| {
                        [format!("go_to {x} {y}"), format!("{pace}s to {x}, {y}")]
                    });
                }
                yard.go_to(own_id(request), goal, pace == "run");
            },
        ),
        (
            Signature::new("stop", "Stops walking, or using an object."),
            |_, _| Ok(()),
            |yard, request| {
                if !yard.actors[own_id(request)].path.is_empty() {
                    yard.tell(request, |_| ["stop", "stops"].map(str::to_owned));
                }
                yard.actors[own_id(request)].stop();
            },
        ),
        (
            Signature::new(
                "strike",
                "Hits an agent within reach. A blow falls at most every 0.8 s.",
            )
            .param(someone()),
            |yard, request| match yard.other(request)? {
                target if target == own_id(request) || !yard.actors[target].is_alive() => {
                    Err("that is no living rival".to_owned())
                }
                target => yard.check_able(request, Some(yard.actors[target].at)),
            },
            |yard, request| {
                let target = request.number(0) as usize;
                if yard.strike(own_id(request), target) {
                    yard.tell(request, |yard| {
                        ["strike".to_owned(), format!("strikes {}", yard.actors[target].name())]
                    });
                }
            },
        ),
        (
            Signature::new(
                "use",
                "Begins to use an object within reach, for as long as that takes.",
            )
            .param(integer("object", "").range(0.0, 1e9).lua_type("Object|integer")),
            |yard, request| match yard.terrain.marks.get(request.number(0) as usize) {
                Some((at, Some(_))) => yard.check_able(request, Some(*at)),
                _ => Err("there is no such object".to_owned()),
            },
            |yard, request| {
                let mark = request.number(0) as usize;
                let Some(object) = yard.terrain.marks[mark].1.clone() else { return };
                yard.actors[own_id(request)].stop();
                yard.actors[own_id(request)].using =
                    Some((mark, yard.steps + (object.seconds / TICK.as_secs_f64()).round() as u32));
                yard.tell(request, |_| {
                    [format!("use {}", object.name), format!("uses the {}", object.name)]
                });
            },
        ),
        (
            Signature::new("shout", "Makes a sound that carries far."),
            |yard, request| yard.check_able(request, None),
            |yard, request| {
                yard.sound(own_id(request), SHOUT);
                yard.tell(request, |_| ["shout", "shouts"].map(str::to_owned));
            },
        ),
        (
            Signature::new("frame", "Points the camera at an agent.")
                .param(someone())
                .param(Param::text("shot").choices(&SHOTS.map(|(name, _)| name)).default("medium")),
            |yard, request| yard.other(request).map(drop),
            |yard, request| {
                let (subject, shot) = (request.number(0) as usize, request.text(1));
                let camera =
                    (subject, SHOTS.iter().position(|(name, _)| *name == shot).unwrap_or(0));
                if yard.camera.replace(camera) != Some(camera) {
                    yard.tell(request, |yard| {
                        [
                            format!("frame {shot}"),
                            format!("cuts to a {shot} shot of {}", yard.actors[subject].name()),
                        ]
                    });
                }
            },
        ),
    ];
    all.into_iter().fold(api, |api, (signature, check, apply)| {
        api.checked_intent(
            signature,
            move |stage: &Stage, request| check(stage.yard(), request),
            move |stage, request| apply(stage.yard_mut(), request),
        )
    })
}

pub(crate) fn api() -> Api<Stage> {
    intents(queries(records(Api::new(NAME))))
}
