//! `ticks FOLDER TREE COUNT` ticks one agent so many times, from Rust. ticks.c does the same through C.

use std::error::Error;
use std::time::Duration;

use tickwright_runtime::{Api, Project, Runtime, Sources, Spawn, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, tree, count] = &arguments[..] else {
        return Err("usage: ticks FOLDER TREE COUNT".into());
    };
    let api = Api::<f64>::new("bench")
        .condition("yes", |leaf| *leaf.host() > 10.0)
        .condition("no", |leaf| *leaf.host() < 10.0)
        .query("health", |health, _| *health);
    let mut runtime =
        Runtime::new(&api, &Project::compile(&Sources::read(folder)?, api.manifest()))?;
    let agent = runtime.spawn(tree, Spawn::seed(0))?;
    let mut health = 50.0;
    let mut failures = 0;
    for _ in 0..count.parse::<u32>()? {
        let status = runtime.tick(agent, &mut health, Duration::from_millis(16));
        failures += u32::from(status == Status::Failure);
    }
    println!("{failures} failures");
    Ok(())
}
