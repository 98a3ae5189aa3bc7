//! How a day in the field begins, goes on and ends. With this the editor can rewind it, and the lab can play it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use tickwright_runtime::attach::{GameError, Outcome, Repeatable, Start};
use tickwright_runtime::{Runtime, Spawn, Value};

use crate::field::Pasture;
use crate::picture;

/// The group that all the sheep are in.
const FLOCK: u64 = 0;
/// How long a day is in the lab.
const SECONDS: f64 = 60.0;
/// The flock has won if its sheep have eaten so much, on average.
const GOOD_DAY: f64 = 39.0;

impl Repeatable for Pasture {
    const ROLES: &[&str] = &["sheep"];
    const STEP: Duration = Duration::from_millis(100);

    fn restart(&mut self, start: &Start, runtime: &mut Runtime<Self>) -> Result<(), GameError> {
        *self = Self::new(self.sheep.len());
        for (entity, sheep) in (0..).zip(&self.sheep) {
            let seed = start.seed().wrapping_mul(1000).wrapping_add(entity);
            let spawn = Spawn::seed(seed).entity(entity).group(FLOCK).profile(start.profile(0));
            let agent = runtime.spawn(start.tree(0), spawn)?;
            runtime.set_name(agent, &sheep.name)?;
            self.agents.push(agent);
        }
        Ok(())
    }

    /// Lets the sheep think, moves the field on, and tells the sheep what came of it.
    fn step(&mut self, runtime: &mut Runtime<Self>) -> Result<(), GameError> {
        runtime.tick_all(self, Self::STEP);
        let news = self.advance(Self::STEP);
        for task in news.arrivals {
            runtime.complete(self.agents[task.entity() as usize], task, Value::Nil)?;
        }
        if let Some(place) = news.bark {
            for &agent in &self.agents {
                runtime.emit(agent, "bark", place)?;
            }
        }
        runtime.show(|| picture::of(self));
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let winners = if self.score(0) >= GOOD_DAY { vec![0] } else { Vec::new() };
        (self.seconds >= SECONDS).then_some(Outcome::WonBy(winners))
    }

    fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for sheep in &self.sheep {
            [sheep.at[0], sheep.at[1], sheep.eaten].map(f64::to_bits).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn score(&self, _role: usize) -> f64 {
        self.sheep.iter().map(|sheep| sheep.eaten).sum::<f64>() / self.sheep.len().max(1) as f64
    }
}
