//! Who is where in the yard, and what one step of time does to them.

mod pacing;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tickwright_runtime::{TaskId, Value, tree_name};
use tickwright_search::Outcome;
use tickwright_search::path::{PathQueue, Pathfinder, Point};

use super::Kind;
use super::map::Map;
use super::terrain::{Buckets, Paths, Terrain, cell, centre, distance};
use tickwright_world::{Actor, Events, RealTime, Seated, TICK};

/// Walking speed on firm ground, in tiles a second.
const WALK: f64 = 1.6;
const RUN: f64 = 3.0;
/// How far an agent can strike or use an object, in tiles.
pub(super) const REACH: f64 = 1.5;
/// How far an agent sees, in tiles.
pub const SIGHT: f64 = 7.0;
/// The cosine of the widest angle from straight ahead at which it does.
pub const SIGHT_COSINE: f64 = 0.55;
/// An agent waits this many steps between blows.
const BETWEEN_BLOWS: u32 = 8;
const BETWEEN_FOOTSTEPS: u32 = 5;
/// How much hunger, tiredness and loneliness grow in a second.
const NEEDS_GROW: [f64; 3] = [0.012, 0.007, 0.01];

/// What it is called, and how many tiles it carries.
pub(super) type Sound = (&'static str, f64);
const FOOTSTEPS: Sound = ("footsteps", 6.0);
const FIGHT: Sound = ("fight", 8.0);
pub(super) const SHOUT: Sound = ("shout", 13.0);

/// What an agent is working at. It has at most one job at a time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Job {
    MoveTo(Point),
    Pursue { target: usize, since: u32 },
    Fight(usize),
    Use,
}

/// An actor as the yard has it.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub kind: Kind,
    /// The agent's number among those of its kind, from 1.
    pub number: usize,
    pub at: Point,
    pub home: Point,
    pub facing: Point,
    pub health: i32,
    pub needs: [f64; 3],
    /// The points still to be walked through, the next last.
    pub path: Vec<Point>,
    /// While it waits for its way to be found, the number of that search. Its path is then only its goal.
    pub awaited_way: Option<u64>,
    pub is_running: bool,
    /// The mark of the object that it is using, and the step at which it is done.
    pub using: Option<(usize, u32)>,
    /// The step from which it can strike again.
    pub next_blow: u32,
    /// Where it last saw the intruder, while it does.
    pub sighting: Option<Point>,
    pub job: Option<(TaskId, Job)>,
}

impl Body {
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
        self.path = Vec::new();
        self.awaited_way = None;
        self.using = None;
    }

    fn face(&mut self, target: Point) {
        let length = distance(self.at, target);
        if length > 1e-6 {
            self.facing = [0, 1].map(|axis| (target[axis] - self.at[axis]) / length);
        }
    }
}

/// An agent's entity is its place among the actors.
pub(super) struct Yard {
    pub(super) terrain: Arc<Terrain>,
    pub(super) actors: Vec<Body>,
    pub(super) near_actors: Buckets,
    pub(super) intruder: Option<usize>,
    pub(super) has_loot: bool,
    /// Whom the person has told the intruder to hunt.
    pub(super) quarry: Option<usize>,
    /// The subject, and the place of the shot among the `SHOTS`.
    pub(super) camera: Option<(usize, usize)>,
    pub(super) steps: u32,
    paths: Paths,
    finder: Pathfinder,
    pub(super) is_spread: bool,
    /// The searches that are waiting, each by its actor and its number, and how many there have been.
    searches: PathQueue<(usize, u64)>,
    questions: u64,
    /// The actors as a match sees them. They stay as they were at the start.
    cast: Vec<Actor>,
    /// The sounds of this step, and of the last.
    sounds: Vec<(usize, Sound)>,
    pub(super) heard: Vec<(Point, f64)>,
    /// The events that the agents will get in their next tick.
    events: Vec<(usize, &'static str, Value)>,
    /// The tasks whose agents have been given others in this step.
    pub(super) displaced: Vec<TaskId>,
    /// The one whose orders are put in words, and whose search for a path is kept.
    pub watched: Option<usize>,
    pub(super) explored: Vec<usize>,
}

impl Yard {
    pub(super) fn new(terrain: Arc<Terrain>, paths: Paths, seats: &[Seated]) -> Self {
        let map = &terrain.map;
        let mut counts = [0; 4];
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
            Body {
                kind,
                number,
                at,
                home: at,
                facing: [0.0, 1.0],
                health,
                needs,
                path: Vec::new(),
                awaited_way: None,
                is_running: false,
                using: None,
                next_blow: 0,
                sighting: None,
                job: None,
            }
        });
        let actors: Vec<_> = actors.collect();
        let mut yard = Self {
            intruder: actors.iter().position(|actor| actor.kind == Kind::Intruder),
            near_actors: Buckets::new(map.size()),
            cast: cast(&actors, map, seats),
            actors,
            terrain,
            paths,
            has_loot: false,
            quarry: None,
            camera: None,
            steps: 0,
            finder: Pathfinder::default(),
            is_spread: false,
            searches: PathQueue::default(),
            questions: 0,
            sounds: Vec::new(),
            heard: Vec::new(),
            events: Vec::new(),
            displaced: Vec::new(),
            watched: None,
            explored: Vec::new(),
        };
        yard.file_actors();
        yard
    }

    /// Everyone stays where they are, unless that is now a wall, and looks for their way again.
    pub(super) fn repave(&mut self, terrain: Arc<Terrain>) {
        self.near_actors = Buckets::new(terrain.map.size());
        self.terrain = terrain;
        self.explored.clear();
        for id in 0..self.actors.len() {
            let actor = &mut self.actors[id];
            let map = &self.terrain.map;
            if map.tile(cell(actor.at)) == '#' {
                let open =
                    map.tiles().filter(|&(_, tile)| tile != '#').map(|(cell, _)| centre(cell));
                actor.at = open
                    .min_by(|&a, &b| distance(a, actor.at).total_cmp(&distance(b, actor.at)))
                    .unwrap_or(actor.at);
            }
            let goal = actor.path.first().copied();
            let runs = actor.is_running;
            actor.stop();
            if let Some(goal) = goal {
                self.go_to(id, goal, runs);
            }
        }
        self.file_actors();
    }

    fn file_actors(&mut self) {
        let bodies =
            self.actors.iter().enumerate().filter(|(_, actor)| actor.kind != Kind::Director);
        self.near_actors.refill(bodies.map(|(id, actor)| (id, actor.at)));
    }

    pub(super) fn seconds(&self) -> u32 {
        (TICK * self.steps).as_secs() as u32
    }

    /// Whether an actor is on its way to the tile that a point is in.
    pub(super) fn is_bound_for(&self, id: usize, goal: Point) -> bool {
        self.actors[id].path.first() == Some(&centre(cell(goal)))
    }

    pub(super) fn go_to(&mut self, id: usize, goal: Point, runs: bool) {
        let needs_path = !self.is_bound_for(id, goal);
        let actor = &mut self.actors[id];
        actor.is_running = runs;
        actor.using = None;
        if needs_path && self.is_spread && self.paths == Paths::Grid {
            self.ask_the_way(id, goal);
        } else if needs_path {
            actor.path = self.terrain.path(&mut self.finder, self.paths, actor.at, goal);
            actor.path.reverse();
            if self.watched == Some(id) && self.paths == Paths::Grid {
                self.explored = self.finder.explored().to_vec();
            }
        }
    }

    /// Says whether a blow fell. Between blows, it only turns to face the target.
    pub(super) fn strike(&mut self, id: usize, target: usize) -> bool {
        let at = self.actors[target].at;
        let striker = &mut self.actors[id];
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
        let Body { at, facing, .. } = self.actors[id];
        let away = distance(at, point);
        let ahead = (point[0] - at[0]) * facing[0] + (point[1] - at[1]) * facing[1];
        self.actors[id].is_alive()
            && (away <= REACH
                || (away <= SIGHT
                    && ahead >= away * SIGHT_COSINE
                    && self.terrain.is_clear(at, point)))
    }

    /// Moves the agents and works out what they notice. It runs after every agent has ticked.
    fn step(&mut self) {
        self.hunt();
        for id in 0..self.actors.len() {
            self.work(id);
        }
        self.find_ways();
        for id in 0..self.actors.len() {
            self.live(id);
        }
        self.steps += 1;
        self.file_actors();
        if let Some(intruder) = self.intruder {
            let Body { at, is_running, ref path, .. } = self.actors[intruder];
            self.has_loot |= self.terrain.loot.is_some_and(|loot| distance(at, loot) < 0.5);
            if is_running && !path.is_empty() && self.steps.is_multiple_of(BETWEEN_FOOTSTEPS) {
                self.sound(intruder, FOOTSTEPS);
            }
            for id in 0..self.actors.len() {
                self.look(id, intruder);
            }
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
        let actor = &mut self.actors[id];
        let seconds = TICK.as_secs_f64();
        actor.using.take_if(|(_, until)| *until <= self.steps);
        let object = actor.using.and_then(|(mark, _)| self.terrain.marks[mark].1.as_ref());
        for (need, level) in actor.needs.iter_mut().enumerate() {
            let relief = object.map_or(0.0, |object| object.relief()[need] / object.seconds);
            *level = (*level + (NEEDS_GROW[need] - relief) * seconds).clamp(0.0, 1.0);
        }
        let mut stride = seconds * if actor.is_running { RUN } else { WALK }
            / f64::from(self.terrain.grid.cost(cell(actor.at)).max(1));
        while let Some(next) = actor.path.last().copied()
            && stride > 0.0
            && actor.awaited_way.is_none()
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
            (Some(last), None) => self.events.push((id, "lost", last.into())),
            _ => {}
        }
    }
}

impl RealTime for Yard {
    fn actors(&self) -> Vec<Actor> {
        self.cast.clone()
    }

    fn has_fixed_cast(&self) -> bool {
        true
    }

    fn work_budget(&self) -> Option<u64> {
        self.work_a_step()
    }

    fn advance(&mut self, events: &mut Events) {
        self.step();
        for (actor, event, payload) in self.events.drain(..) {
            events.send(actor, event, payload);
        }
        for task in self.displaced.drain(..) {
            events.fail(task, "another order took its place");
        }
        for id in 0..self.actors.len() {
            let Some((task, job)) = self.actors[id].job else { continue };
            match self.ending_of(id, job) {
                Some(Ok(())) => events.complete(task, Value::Nil),
                Some(Err(why)) => events.fail(task, &why),
                None => continue,
            }
            self.actors[id].job = None;
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.intruder.map(|id| &self.actors[id]) {
            Some(intruder) if !intruder.is_alive() => Some(Outcome::Win(0)),
            Some(intruder) if self.has_loot && distance(intruder.at, intruder.home) < 0.5 => {
                Some(Outcome::Win(1))
            }
            _ => (self.seconds() >= self.terrain.map.seconds.into()).then_some(Outcome::Draw),
        }
    }

    fn watch(&mut self, actor: usize) {
        self.watched = Some(actor);
    }
}

impl Hash for Yard {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.steps, self.has_loot, self.camera).hash(hasher);
        for actor in &self.actors {
            (actor.at.map(f64::to_bits), actor.needs.map(f64::to_bits), actor.health).hash(hasher);
        }
    }
}

/// Says who runs which tree. Each actor has the one that the map gives its kind, unless its seat's player brings another.
/// A tree in the first seat that the map gives to some kind is only there to be watched, and the guards keep their own.
fn cast(actors: &[Body], map: &Map, seats: &[Seated]) -> Vec<Actor> {
    let is_new = |tree: &String| map.trees().all(|known| tree_name(known) != *tree);
    let has_new_guards = seats[0].tree.as_ref().is_some_and(is_new);
    let has_new_intruder = seats[1].tree.is_some() || seats[1].is_person;
    let cast_one = |(id, body): (usize, &Body)| {
        let actor = Actor::new(id, &body.name());
        let (actor, is_replaced) = match body.kind {
            Kind::Guard => (actor.seat(0).group(0), has_new_guards),
            Kind::Intruder => (actor.seat(1), has_new_intruder),
            Kind::Villager | Kind::Director => (actor, false),
        };
        match map.tree(body.kind) {
            Some(own) if !is_replaced => actor.tree(&tree_name(own)),
            _ => actor,
        }
    };
    actors.iter().enumerate().map(cast_one).collect()
}
