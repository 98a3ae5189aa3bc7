//! A small game of its own, which the editor can attach to: sheep graze along a field, and run from a dog.
//!
//! ```sh
//! TICKWRIGHT_TOKEN=pick-your-own cargo run --example pasture
//! tickwright examples/pasture      # Match › Attach to a game…
//! ```
//!
//! Without a token it does not listen. `--manifest` prints data/worlds/pasture.ron. See docs/attach.md.

use std::time::Duration;

use tickwright_runtime::attach::Link;
use tickwright_runtime::{Api, Param, Project, Runtime, Signature, Sources, Spawn};

const LENGTH: f64 = 60.0;
const FRAME: Duration = Duration::from_millis(100);

struct Pasture {
    sheep: [f64; 3],
    dog: f64,
}

fn api() -> Api<Pasture> {
    let to_dog = |field: &Pasture, sheep: u64| field.dog - field.sheep[sheep as usize];
    let step = Signature::new("step", "Moves along the field.")
        .param(Param::number("metres").range(-2.0, 2.0));
    let is_near = Signature::new("dog_is_near", "True when the dog is within some metres.")
        .param(Param::number("within").default(5));
    Api::new("pasture")
        .query(
            Signature::new("dog", "How far away the dog is. To the left is negative.")
                .returns("number"),
            move |field, request| to_dog(field, request.entity()),
        )
        .intent(step, |field, request| {
            let sheep = &mut field.sheep[request.entity() as usize];
            *sheep = (*sheep + request.number(0)).clamp(0.0, LENGTH);
        })
        .condition(is_near, move |leaf| {
            to_dog(leaf.host(), leaf.entity()).abs() < leaf.arg("within").as_number().unwrap_or(0.0)
        })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let api = api();
    if std::env::args().any(|word| word == "--manifest") {
        print!("{}", api.manifest().to_ron());
        return Ok(());
    }
    let sources = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pasture"))?;
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    let flock = (0..3)
        .map(|sheep| runtime.spawn("sheep", Spawn::seed(sheep).entity(sheep)))
        .collect::<Result<Vec<_>, _>>()?;
    let (mut field, mut time) = (Pasture { sheep: [15.0, 30.0, 45.0], dog: 0.0 }, 0.0_f64);

    let address = std::env::var("TICKWRIGHT_ADDRESS").unwrap_or("127.0.0.1:7420".to_owned());
    let mut link = std::env::var("TICKWRIGHT_TOKEN")
        .ok()
        .map(|token| Link::listen(address, &token, &runtime))
        .transpose()?;
    link.iter().for_each(|link| eprintln!("The editor can attach at {}", link.address()));

    loop {
        // The whole field waits at a breakpoint. Without this, only the watched sheep would.
        if !link.as_ref().is_some_and(Link::is_paused) {
            time += FRAME.as_secs_f64();
            field.dog = LENGTH / 2.0 * (1.0 - (time / 5.0).cos());
            flock.iter().for_each(|&sheep| _ = runtime.tick(sheep, &mut field, FRAME));
            draw(&field);
        }
        if let Some(link) = &mut link {
            link.exchange(&mut runtime, &mut field);
        }
        std::thread::sleep(FRAME);
    }
}

fn draw(field: &Pasture) {
    let mut line = ['.'; LENGTH as usize + 1];
    field.sheep.iter().for_each(|&sheep| line[sheep as usize] = 'o');
    line[field.dog as usize] = 'D';
    eprint!("\r{}", String::from_iter(line));
}
