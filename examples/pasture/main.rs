//! A small game of its own, which the editor can attach to: sheep graze in a field, and flock away from a dog.
//!
//! ```sh
//! TICKWRIGHT_TOKEN=pick-your-own cargo run --example pasture
//! tickwright examples/pasture      # Match › Attach to a game…
//! ```
//!
//! Without a token it does not listen. `--manifest` prints data/worlds/pasture.ron. See docs/attach.md.

mod field;

use std::time::Duration;

use field::Pasture;
use tickwright_runtime::attach::Link;
use tickwright_runtime::{AgentId, Project, Rejected, Runtime, Sources, Spawn, Value};

const FRAME: Duration = Duration::from_millis(100);
/// The group that all the sheep are in.
const FLOCK: u64 = 0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let api = field::api();
    if std::env::args().any(|word| word == "--manifest") {
        print!("{}", api.manifest().to_ron());
        return Ok(());
    }
    let sources = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pasture"))?;
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    let mut field = Pasture::new();
    let mut flock = Vec::new();
    for sheep in 0..field::SHEEP as u64 {
        flock.push(runtime.spawn("sheep", Spawn::seed(sheep).entity(sheep).group(FLOCK))?);
    }

    let mut link = None;
    if let Ok(token) = std::env::var("TICKWRIGHT_TOKEN") {
        let address = std::env::var("TICKWRIGHT_ADDRESS").unwrap_or("127.0.0.1:7420".to_owned());
        let listening = link.insert(Link::listen(address, &token, &runtime)?);
        eprintln!("The editor can attach at {}", listening.address());
    }

    loop {
        // The whole field waits at a breakpoint. Without this, only the watched sheep would.
        if !link.as_ref().is_some_and(Link::is_paused) {
            play_frame(&mut runtime, &flock, &mut field)?;
            eprint!("\r{}", field.drawn());
        }
        if let Some(link) = &mut link {
            link.exchange(&mut runtime, &mut field);
        }
        std::thread::sleep(FRAME);
    }
}

/// Lets the sheep think, moves the field on, and tells the sheep what came of it.
fn play_frame(
    runtime: &mut Runtime<Pasture>,
    flock: &[AgentId],
    field: &mut Pasture,
) -> Result<(), Rejected> {
    runtime.tick_all(field, FRAME);
    let news = field.advance(FRAME);
    for task in news.arrivals {
        runtime.complete(flock[task.entity() as usize], task, Value::Nil)?;
    }
    if let Some(place) = news.bark {
        for &sheep in flock {
            runtime.emit(sheep, "bark", place)?;
        }
    }
    Ok(())
}
