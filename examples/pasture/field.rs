//! The game itself, and what it offers to trees.

use std::time::Duration;

use tickwright_runtime::{AgentId, Api, Param, Request, Signature, TaskId};

/// In metres.
pub const SIZE: [f64; 2] = [60.0, 10.0];
const SECONDS_BETWEEN_BARKS: f64 = 12.0;
/// A sheep is nipped while the dog is within so many metres, and loses so much of its meal each second.
const NIP_REACH: f64 = 2.0;
const NIP_COST: f64 = 5.0;
const NAMES: [&str; 5] = ["Dolly", "Shaun", "Maggie", "Clover", "Bramble"];

pub type Place = [f64; 2];

pub struct Pasture {
    /// A sheep's entity is its place among these, and so is its agent's.
    pub sheep: Vec<Sheep>,
    pub agents: Vec<AgentId>,
    pub dog: Place,
    pub seconds: f64,
}

pub struct Sheep {
    pub name: String,
    pub at: Place,
    /// It eats 1 for each second that it stands still.
    pub eaten: f64,
    walk: Option<Walk>,
}

/// A task that has been started, and has yet to end.
struct Walk {
    task: TaskId,
    goal: Place,
    speed: f64,
}

/// What happened in a frame that the sheep should know of.
pub struct News {
    pub arrivals: Vec<TaskId>,
    pub bark: Option<Place>,
}

fn distance(from: Place, to: Place) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

impl Pasture {
    pub fn new(count: usize) -> Self {
        let sheep = (0..count).map(|place| {
            let name = NAMES[place % NAMES.len()];
            Sheep {
                name: if place < NAMES.len() {
                    name.to_owned()
                } else {
                    format!("{name} {}", place / NAMES.len() + 1)
                },
                at: [SIZE[0] * (place + 1) as f64 / (count + 1) as f64, SIZE[1] / 2.0],
                eaten: 0.0,
                walk: None,
            }
        });
        Self { sheep: sheep.collect(), agents: Vec::new(), dog: [0.0, 5.0], seconds: 0.0 }
    }

    pub fn agent_named(&self, name: &str) -> Option<AgentId> {
        Some(self.agents[self.sheep.iter().position(|sheep| sheep.name == name)?])
    }

    fn place_of(&self, sheep: u64) -> Place {
        self.sheep[sheep as usize].at
    }

    pub fn advance(&mut self, frame: Duration) -> News {
        let barks_by = |seconds: f64| (seconds / SECONDS_BETWEEN_BARKS).floor();
        let before = self.seconds;
        self.seconds += frame.as_secs_f64();
        self.dog[0] = SIZE[0] / 2.0 * (1.0 - (self.seconds / 5.0).cos());
        let mut arrivals = Vec::new();
        for sheep in &mut self.sheep {
            if distance(sheep.at, self.dog) < NIP_REACH {
                sheep.eaten -= NIP_COST * frame.as_secs_f64();
            }
            let Some(walk) = &sheep.walk else {
                sheep.eaten += frame.as_secs_f64();
                continue;
            };
            let share = walk.speed * frame.as_secs_f64() / distance(sheep.at, walk.goal);
            if share >= 1.0 {
                sheep.at = walk.goal;
                arrivals.push(walk.task);
                sheep.walk = None;
            } else {
                sheep.at =
                    [0, 1].map(|axis| sheep.at[axis] + share * (walk.goal[axis] - sheep.at[axis]));
            }
        }
        News { arrivals, bark: (barks_by(self.seconds) > barks_by(before)).then_some(self.dog) }
    }
}

fn start_walking(field: &mut Pasture, request: &Request<'_>, task: TaskId) -> Result<(), String> {
    let wanted: Place = request.get(0)?;
    let goal = [0, 1].map(|axis| wanted[axis].clamp(0.0, SIZE[axis]));
    let sheep = &mut field.sheep[request.entity() as usize];
    if sheep.walk.is_some() {
        return Err("it is already on its way somewhere".to_owned());
    }
    sheep.walk = Some(Walk { task, goal, speed: request.get(1)? });
    Ok(())
}

fn stop_walking(field: &mut Pasture, task: TaskId) {
    field.sheep[task.entity() as usize].walk = None;
}

pub fn api() -> Api<Pasture> {
    let position = Signature::new("position", "Where we are, in metres.").returns("Vector");
    let dog_position = Signature::new("dog_position", "Where the dog is.").returns("Vector");
    let dog = Signature::new(
        "dog",
        "How far along the field the dog is from us. To the left is negative.",
    );
    let step = Signature::new("step", "Jumps along the field.")
        .param(Param::number("metres").range(-2.0, 2.0));
    let walk_to = Signature::new("walk_to", "Walks to a place, or as near as the fence allows.")
        .param(Param::vector("place", 2))
        .param(Param::number("speed").default(1).range(0.1, 8.0).doc("In metres a second."));
    let is_near = Signature::new("dog_is_near", "True when the dog is within some metres.")
        .param(Param::number("within").default(5));
    let bark = Signature::new("bark", "The dog has barked.").param(Param::vector("place", 2));
    Api::<Pasture>::new("pasture")
        .query(position, |field, request| field.place_of(request.entity()))
        .query(dog_position, |field, _| field.dog)
        .query(dog.returns("number"), |field, request| {
            field.dog[0] - field.place_of(request.entity())[0]
        })
        .intent(step, |field, request| {
            let x = &mut field.sheep[request.entity() as usize].at[0];
            *x = (*x + request.number(0)).clamp(0.0, SIZE[0]);
        })
        .task(walk_to, start_walking, stop_walking)
        .event(bark)
        .condition(is_near, |leaf| {
            let away = distance(leaf.host().dog, leaf.host().place_of(leaf.entity()));
            leaf.arg("within").as_number().is_some_and(|within| away < within)
        })
}
