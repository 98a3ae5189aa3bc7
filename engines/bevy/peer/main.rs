//! 10,000 agents on the same trees, in our plugin and in bevy_behave, on one thread each.
//!
//! In both trees, an agent looks at its health and then at its hunger, and acts. In the second it then walks, which a
//! system completes after 20 to 40 frames. bevy_behave takes a frame for each leaf, and we take one for all that end at
//! once, so the time for each decision is shown beside the time for each frame.

mod behave;
mod ours;

use std::time::Instant;

const AGENTS: u32 = 10_000;
const FRAMES: u32 = 120;
const BATCHES: usize = 9;

/// Plays a frame, and gives the number of decisions so far.
type Frame = Box<dyn FnMut() -> u64>;

/// A tenth of the agents are hurt, and a third are hungry.
fn health_and_hunger(agent: u32) -> (u32, u32) {
    (agent % 10 * 10, agent % 3 * 40)
}

fn frames_of_walk(agent: u32) -> u32 {
    20 + agent % 21
}

/// Gives the seconds for a frame, and for a decision.
fn batch(frame: &mut Frame) -> [f64; 2] {
    let before = frame();
    let start = Instant::now();
    let mut after = before;
    for _ in 0..FRAMES {
        after = frame();
    }
    let seconds = start.elapsed().as_secs_f64();
    assert!(after > before, "nobody has decided anything");
    [seconds / f64::from(FRAMES), seconds / (after - before) as f64]
}

fn main() {
    for tree in ["deciding", "walking"] {
        let mut engines = [ours::start(tree), behave::start(tree == "walking")];
        let mut best = [[f64::INFINITY; 2]; 2];
        for _ in 0..BATCHES {
            for (engine, best) in engines.iter_mut().zip(&mut best) {
                let [frame, decision] = batch(engine);
                *best = [best[0].min(frame), best[1].min(decision)];
            }
        }
        let [ours, theirs] = best;
        for (place, name, scale) in [(0, "ms a frame", 1e3), (1, "ns a decision", 1e9)] {
            let ratio = theirs[place] / ours[place];
            println!(
                "{tree}, {name}: {:.2} against {:.2}, {ratio:.1} times",
                ours[place] * scale,
                theirs[place] * scale
            );
        }
    }
}
