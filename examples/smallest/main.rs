//! The smallest embedding: one guard, with hot reload.
//!
//! Run `cargo run --example smallest`, and edit the tree or the script in examples/smallest while it
//! runs. Give a number to stop after that many ticks.

use std::time::Duration;

use tickwright_runtime::{Api, Param, Project, Runtime, Signature, Spawn, Watcher};

struct Game {
    position: f64,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let step = Signature::new("step", "Walks along the wall.").param(Param::number("metres"));
    let api = Api::<Game>::new("wall")
        .query("position", |game, _| game.position)
        .intent(step, |game, request| game.position += request.number(0));

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/smallest");
    let (watcher, sources) = Watcher::start(folder, || {})?;
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    let guard = runtime.spawn("guard", Spawn::seed(1))?;

    let mut game = Game { position: 0.0 };
    let dt = Duration::from_millis(100);
    let ticks = std::env::args().nth(1).map_or(Ok(usize::MAX), |ticks| ticks.parse())?;
    for _ in 0..ticks {
        if let Some(sources) = watcher.poll() {
            match runtime.reload(&Project::compile(&sources?, api.manifest()), &mut game) {
                Ok(report) => println!("Reloaded: {report}"),
                Err(errors) => println!("{errors}\nThe last good version runs on."),
            }
        }
        let status = runtime.tick(guard, &mut game, dt);
        for line in runtime.drain_log() {
            println!("{}", line.text);
        }
        println!("{status:8} at {:.1} m", game.position);
        std::thread::sleep(dt);
    }
    Ok(())
}
