//! A small game of its own, with all that Tickwright can do for one: sheep graze in a field, and flock away from a dog.
//!
//! ```sh
//! cargo build --example pasture
//! TICKWRIGHT_TOKEN=pick-your-own target/debug/examples/pasture
//! tickwright examples/pasture      # Match › Attach to a game…
//! tickwright simulate sheep --project examples/pasture --program target/debug/examples/pasture
//! ```
//!
//! While it runs, Enter writes a recording, and a sheep's name has the editor watch that sheep. Without a token it does
//! not listen. See docs/attach.md.

mod field;
mod game;
mod picture;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use clap::Parser;
use field::Pasture;
use tickwright_runtime::attach::{GameError, LabCopy, Link, Repeatable, Start};
use tickwright_runtime::{Keep, Project, Recording, Runtime, Sources};

#[derive(Parser)]
struct Args {
    /// Print data/worlds/pasture.ron, and end
    #[arg(long)]
    manifest: bool,
    /// How many sheep
    #[arg(long, default_value_t = 3)]
    sheep: usize,
    /// Where its trees and scripts are
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pasture"))]
    project: PathBuf,
}

fn main() -> Result<(), GameError> {
    let args = Args::parse();
    let api = field::api();
    let mut field = Pasture::new(args.sheep);
    if args.manifest {
        print!("{}", api.manifest().to_ron());
        return Ok(());
    } else if let Some(copy) = LabCopy::asked_for() {
        return copy.serve(&api, field);
    }
    let sources = Sources::read(&args.project)?;
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    runtime.start_recording(Keep::last(Duration::from_secs(30)));

    let start = Start::usual::<Pasture>(1);
    let mut link = listen(&runtime)?;
    match &mut link {
        Some(link) => link.restart(start, &mut runtime, &mut field)?,
        None => field.restart(&start, &mut runtime)?,
    }
    let typed = typed_lines();
    loop {
        match &mut link {
            Some(link) => link.step(&mut runtime, &mut field)?,
            None => field.step(&mut runtime)?,
        }
        save(runtime.recording_after_fault(), "fault")?;
        for line in typed.try_iter() {
            match link.as_mut().zip(field.agent_named(line.trim())) {
                Some((link, sheep)) => link.select(sheep),
                None => save(runtime.recording(), "pasture")?,
            }
        }
        eprint!("\r{}", picture::as_line(&field));
        std::thread::sleep(Pasture::STEP);
    }
}

fn listen(runtime: &Runtime<Pasture>) -> std::io::Result<Option<Link>> {
    let Ok(token) = std::env::var("TICKWRIGHT_TOKEN") else { return Ok(None) };
    let address = std::env::var("TICKWRIGHT_ADDRESS").unwrap_or("127.0.0.1:7420".to_owned());
    let link = Link::listen(address, &token, runtime)?;
    eprintln!("The editor can attach at {}", link.address());
    Ok(Some(link))
}

fn save(recording: Option<Recording>, name: &str) -> std::io::Result<()> {
    if let Some(recording) = recording {
        eprintln!("\nWrote {}", recording.save_in(".", name)?.display());
    }
    Ok(())
}

/// Stands for a game's key presses.
fn typed_lines() -> Receiver<String> {
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}
