//! Who is where in the yard, and what one step of time does to them.

use std::sync::Arc;

use tickwright_runtime::Value;
use tickwright_search::Outcome;
use tickwright_search::path::{Pathfinder, Point};

use super::Kind;
use super::terrain::{Buckets, Terrain, cell, centre, distance};
use crate::TICK;
use crate::world::Made;

/// In tiles a second, on firm ground.
const WALK: f64 = 1.6;
const RUN: f64 = 3.0;
/// How far an agent can strike or use an object, in tiles.
pub(super) const REACH: f64 = 1.5;
/// How far an agent sees, in tiles.
pub const SIGHT: f64 = 7.0;
/// The cosine of the widest angle from straight ahead at which it does.
pub const SIGHT_COSINE: f64 = 0.55;
/// In steps.
const BETWEEN_BLOWS: u32 = 8;
const BETWEEN_FOOTSTEPS: u32 = 5;
/// How much hunger, tiredness and loneliness grow in a second.
const NEEDS_GROW: [f64; 3] = [0.012, 0.007, 0.01];

/// What it is called, and how many tiles it carries.
pub(super) type Sound = (&'static str, f64);
const FOOTSTEPS: Sound = ("footsteps", 6.0);
const FIGHT: Sound = ("fight", 8.0);
pub(super) const SHOUT: Sound = ("shout", 13.0);

#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub kind: Kind,
    /// Among those of its kind, from 1.
    pub number: usize,
    pub at: Point,
    pub home: Point,
    pub facing: Point,
    pub health: i32,
    pub needs: [f64; 3],
    /// The tiles still to be walked, the next last.
    pub path: Vec<[usize; 2]>,
    pub is_running: bool,
    /// The mark of the object that it is using, and the step at which it is done.
    pub using: Option<(usize, u32)>,
    /// The step from which it can strike again.
    pub next_blow: u32,
    /// Where it last saw the intruder, while it does.
    pub sighting: Option<Point>,
}

impl Actor {
    pub fn name(&self) -> String {
        match self.kind {
            Kind::Guard | Kind::Villager => format!("{:?} {}", self.kind, self.number),
            only => format!("{only:?}"),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn stop(&mut self) {
        (self.path, self.using) = (Vec::new(), None);
    }

    fn face(&mut self, target: Point) {
        let length = distance(self.at, target);
        if length > 1e-6 {
            self.facing = [0, 1].map(|axis| (target[axis] - self.at[axis]) / length);
        }
    }
}

/// An agent's entity is its place among the actors.
pub(crate) struct Yard {
    pub(super) terrain: Arc<Terrain>,
    pub(super) actors: Vec<Actor>,
    pub(super) near_actors: Buckets,
    pub(super) intruder: Option<usize>,
    pub(super) has_loot: bool,
    /// Whom the person has told the intruder to hunt.
    pub(super) quarry: Option<usize>,
    /// The subject, and the place of the shot among the `SHOTS`.
    pub(super) camera: Option<(usize, usize)>,
    pub(super) steps: u32,
    finder: Pathfinder,
    /// Those of this step, and of the last.
    sounds: Vec<(usize, Sound)>,
    pub(super) heard: Vec<(Point, f64)>,
    /// For the agents' next tick.
    pub events: Vec<(usize, &'static str, Value)>,
    /// The one whose orders are told as moves, if any are.
    pub watched: Option<usize>,
    pub(super) explored: Vec<usize>,
    pub(super) made: Option<Made>,
}

impl Yard {
    pub(super) fn new(terrain: Arc<Terrain>) -> Self {
        let (mut counts, map) = ([0; 4], &terrain.map);
        let placed = map.tiles().filter_map(|(cell, tile)| {
            Some((centre(cell), [Kind::Guard, Kind::Villager, Kind::Intruder]["GVI".find(tile)?]))
        });
        let director = map
            .tree(Kind::Director)
            .map(|_| (centre(map.size().map(|side| side / 2)), Kind::Director));
        let actors = placed.chain(director).map(|(at, kind)| {
            counts[kind as usize] += 1;
            let number = counts[kind as usize];
            // Neighbours start out wanting different things.
            let needs = [3, 5, 7].map(|stride| (number * stride % 8) as f64 / 10.0);
            let health = if kind == Kind::Intruder { 10 } else { 4 };
            Actor {
                kind,
                number,
                at,
                home: at,
                facing: [0.0, 1.0],
                health,
                needs,
                path: Vec::new(),
                is_running: false,
                using: None,
                next_blow: 0,
                sighting: None,
            }
        });
        let actors: Vec<_> = actors.collect();
        let mut yard = Self {
            intruder: actors.iter().position(|actor| actor.kind == Kind::Intruder),
            near_actors: Buckets::new(map.size()),
            actors,
            terrain,
            has_loot: false,
            quarry: None,
            camera: None,
            steps: 0,
            finder: Pathfinder::default(),
            sounds: Vec::new(),
            heard: Vec::new(),
            events: Vec::new(),
            watched: None,
            explored: Vec::new(),
            made: None,
        };
        yard.file_actors();
        yard
    }

    /// Everyone stays where they are, unless that is now a wall, and looks for their way again.
    pub(super) fn repave(&mut self, terrain: Arc<Terrain>) {
        (self.near_actors, self.terrain, self.explored) =
            (Buckets::new(terrain.map.size()), terrain, Vec::new());
        for id in 0..self.actors.len() {
            let (actor, map) = (&mut self.actors[id], &self.terrain.map);
            if map.tile(cell(actor.at)) == '#' {
                let open =
                    map.tiles().filter(|&(_, tile)| tile != '#').map(|(cell, _)| centre(cell));
                actor.at = open
                    .min_by(|&a, &b| distance(a, actor.at).total_cmp(&distance(b, actor.at)))
                    .unwrap_or(actor.at);
            }
            let (goal, runs) = (actor.path.first().copied(), actor.is_running);
            actor.stop();
            goal.into_iter().for_each(|goal| self.go_to(id, centre(goal), runs));
        }
        self.file_actors();
    }

    fn file_actors(&mut self) {
        let bodies =
            self.actors.iter().enumerate().filter(|(_, actor)| actor.kind != Kind::Director);
        self.near_actors.refill(bodies.map(|(id, actor)| (id, actor.at)));
    }

    pub(super) fn result(&self) -> Option<Outcome> {
        match self.intruder.map(|id| &self.actors[id]) {
            Some(intruder) if !intruder.is_alive() => Some(Outcome::Win(0)),
            Some(intruder) if self.has_loot && distance(intruder.at, intruder.home) < 0.5 => {
                Some(Outcome::Win(1))
            }
            _ => (self.seconds() >= self.terrain.map.seconds.into()).then_some(Outcome::Draw),
        }
    }

    pub(super) fn seconds(&self) -> u32 {
        (TICK * self.steps).as_secs() as u32
    }

    pub(super) fn go_to(&mut self, id: usize, goal: Point, runs: bool) {
        let (actor, Terrain { grid, map, .. }) = (&mut self.actors[id], &*self.terrain);
        (actor.is_running, actor.using) = (runs, None);
        if actor.path.first() != Some(&cell(goal)) {
            let path = grid
                .path(&mut self.finder, cell(actor.at), cell(goal), map.paths, map.heuristic)
                .map(|path| path.places)
                .unwrap_or_default();
            // It need not go back to the middle of the tile that it is in, unless that is the goal.
            actor.path = path.iter().skip(usize::from(path.len() > 1)).rev().copied().collect();
            if self.watched == Some(id) {
                self.explored = self.finder.explored().to_vec();
            }
        }
    }

    /// Says whether a blow fell. Between blows, it only turns to face the target.
    pub(super) fn strike(&mut self, id: usize, target: usize) -> bool {
        let (at, striker) = (self.actors[target].at, &mut self.actors[id]);
        striker.face(at);
        if self.steps < striker.next_blow {
            return false;
        }
        striker.next_blow = self.steps + BETWEEN_BLOWS;
        self.actors[target].health -= if self.intruder == Some(id) { 2 } else { 1 };
        self.events.push((
            target,
            if self.actors[target].is_alive() { "hurt" } else { "died" },
            self.record(id),
        ));
        if !self.actors[target].is_alive() {
            self.actors[target].stop();
        }
        self.sound(id, FIGHT);
        true
    }

    pub(super) fn sound(&mut self, id: usize, sound: Sound) {
        self.sounds.push((id, sound));
    }

    pub(super) fn can_see(&self, id: usize, point: Point) -> bool {
        let Actor { at, facing, .. } = self.actors[id];
        let (away, ahead) =
            (distance(at, point), (point[0] - at[0]) * facing[0] + (point[1] - at[1]) * facing[1]);
        self.actors[id].is_alive()
            && (away <= REACH
                || (away <= SIGHT
                    && ahead >= away * SIGHT_COSINE
                    && self.terrain.is_clear(at, point)))
    }

    /// After every agent's tick: moves them, and works out what they notice.
    pub fn advance(&mut self) {
        self.hunt();
        (0..self.actors.len()).for_each(|id| self.live(id));
        self.steps += 1;
        self.file_actors();
        if let Some(intruder) = self.intruder {
            let Actor { at, is_running, ref path, .. } = self.actors[intruder];
            self.has_loot |= self.terrain.loot.is_some_and(|loot| distance(at, loot) < 0.5);
            if is_running && !path.is_empty() && self.steps.is_multiple_of(BETWEEN_FOOTSTEPS) {
                self.sound(intruder, FOOTSTEPS);
            }
            (0..self.actors.len()).for_each(|id| self.look(id, intruder));
        }
        self.heard.clear();
        for (source, (name, carry)) in std::mem::take(&mut self.sounds) {
            let at = self.actors[source].at;
            let sound =
                Value::map([("sound", name.into()), ("x", at[0].into()), ("y", at[1].into())]);
            let listeners = self
                .near_actors
                .within(carry, at)
                .into_iter()
                .filter(|&(id, _)| id != source && self.actors[id].is_alive());
            self.events.extend(listeners.map(|(id, _)| (id, "heard", sound.clone())));
            self.heard.push((at, carry));
        }
    }

    fn hunt(&mut self) {
        self.quarry.take_if(|quarry| !self.actors[*quarry].is_alive());
        let Some((id, quarry)) = self.intruder.zip(self.quarry) else { return };
        if distance(self.actors[id].at, self.actors[quarry].at) <= REACH {
            self.actors[id].stop();
            self.strike(id, quarry);
        } else {
            self.go_to(id, self.actors[quarry].at, true);
        }
    }

    fn live(&mut self, id: usize) {
        let (actor, seconds) = (&mut self.actors[id], TICK.as_secs_f64());
        actor.using.take_if(|(_, until)| *until <= self.steps);
        let object = actor.using.and_then(|(mark, _)| self.terrain.marks[mark].1.as_ref());
        for (need, level) in actor.needs.iter_mut().enumerate() {
            let relief = object.map_or(0.0, |object| object.relief()[need] / object.seconds);
            *level = (*level + (NEEDS_GROW[need] - relief) * seconds).clamp(0.0, 1.0);
        }
        let mut stride = seconds * if actor.is_running { RUN } else { WALK }
            / f64::from(self.terrain.grid.cost(cell(actor.at)).max(1));
        while let Some(next) = actor.path.last().map(|&next| centre(next)).filter(|_| stride > 0.0)
        {
            let away = distance(actor.at, next);
            actor.face(next);
            actor.at = if away <= stride {
                next
            } else {
                [0, 1].map(|axis| actor.at[axis] + actor.facing[axis] * stride)
            };
            actor.path.pop_if(|_| away <= stride);
            stride -= away;
        }
    }

    fn look(&mut self, id: usize, intruder: usize) {
        let at = self.actors[intruder].at;
        let sighting = (matches!(self.actors[id].kind, Kind::Guard | Kind::Villager)
            && self.can_see(id, at))
        .then_some(at);
        match (std::mem::replace(&mut self.actors[id].sighting, sighting), sighting) {
            (None, Some(_)) => self.events.push((id, "saw", self.record(intruder))),
            (Some(last), None) => self.events.push((id, "lost", place(last))),
            _ => {}
        }
    }
}

pub(super) fn place([x, y]: Point) -> Value {
    Value::map([("x", x.into()), ("y", y.into())])
}
