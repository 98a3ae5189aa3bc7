//! A game's side of the lab: a headless copy of it, which plays whatever games it is given.
//!
//! The lab listens on loopback and starts the copy, which connects back. So the game may print whatever it likes.

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::protocol::{Files, MOST_BYTES};
use super::repeatable::{GameError, Outcome, Repeatable, Start};
use super::wire;
use crate::{
    Api, Diagnostic, Errors, Fault, Keep, Manifest, Project, Runtime, Sources, Status, Traced,
    tree_name,
};

/// The variable by which the lab tells a copy its address and its token.
pub(super) const VARIABLE: &str = "TICKWRIGHT_LAB";
/// The version of the messages here.
pub(super) const VERSION: u32 = 1;

const MOST_STEPS: u64 = 1_000_000;
const SIGN_OF_LIFE: Duration = Duration::from_millis(200);

/// A copy's first message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    pub(super) tickwright_lab: u32,
    pub(super) token: String,
    /// What the game offers to trees.
    pub manifest: Manifest,
    /// The game's [`Repeatable::ROLES`].
    pub roles: Vec<String>,
    /// The game's [`Repeatable::STEP`].
    pub step: Duration,
}

/// A game to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// The trees and scripts, unless they are those of the last game.
    pub(super) files: Option<Files>,
    pub(super) start: Start,
    pub(super) wanted: Wanted,
}

/// What to tell of a game besides its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wanted {
    /// Only the result is wanted.
    #[default]
    Result,
    /// What each node did.
    Nodes,
    /// The hash after every step.
    Hashes,
    /// A recording of its last ticks.
    Recording,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Report {
    /// The copy is still playing.
    Ping,
    Played(Box<Played>),
    /// The game could not begin, so that no other would.
    Refused(Vec<Diagnostic>),
    /// This one game went wrong.
    Failed(String),
}

/// A game that has been played to its end, or to a fault.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Played {
    /// How it ended, unless a fault came first.
    pub outcome: Option<Outcome>,
    /// Each role's score.
    pub scores: Vec<f64>,
    /// How many steps it took.
    pub steps: u64,
    /// The hash after each step if all were asked for, and otherwise after the last.
    pub hashes: Vec<u64>,
    /// The first fault, and the role whose tree had it.
    pub fault: Option<(Option<usize>, Fault)>,
    /// How often each node was ticked, succeeded and failed, by tree and then by node of its program.
    pub nodes: BTreeMap<String, Vec<[usize; 3]>>,
    /// The text of a recording's file.
    pub recording: String,
}

/// The lab's request that this process be a headless copy of the game, for `simulate`, `compare` or `tune`.
///
/// Ask for one first thing in `main`, before any window is opened:
///
/// ```no_run
/// # use tickwright_runtime::{Api, attach::{GameError, LabCopy, Repeatable}};
/// # fn run<Game: Repeatable>(api: Api<Game>, game: Game) -> Result<(), GameError> {
/// if let Some(copy) = LabCopy::asked_for() {
///     return copy.serve(&api, game);
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct LabCopy {
    address: SocketAddr,
    token: String,
}

impl LabCopy {
    /// Gives the request, if the lab has started this process. It says so in the variable `TICKWRIGHT_LAB`, which is
    /// heeded only if it names a loopback address.
    pub fn asked_for() -> Option<Self> {
        let request = std::env::var(VARIABLE).ok()?;
        let (address, token) = request.split_once(' ')?;
        let address =
            address.parse().ok().filter(|address: &SocketAddr| address.ip().is_loopback())?;
        Some(Self { address, token: token.to_owned() })
    }

    /// Plays games until the lab has no more.
    ///
    /// # Errors
    /// Fails if the lab cannot be reached, or is garbled.
    pub fn serve<G: Repeatable>(self, api: &Api<G>, mut game: G) -> Result<(), GameError> {
        let stream = TcpStream::connect(self.address)?;
        let mut reader = wire::prepare(&stream)?;
        stream.set_read_timeout(None)?;
        let (roles, step) = game.roles_and_step();
        let hello = Hello {
            tickwright_lab: VERSION,
            token: self.token,
            manifest: api.manifest().clone(),
            roles,
            step,
        };
        wire::send(&stream, &hello)?;
        let mut project = Project::compile(&Sources::new(), api.manifest());
        loop {
            let order: Order = match wire::receive(&mut reader, MOST_BYTES) {
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    return Err(error.into());
                }
                Err(_) => return Ok(()),
                Ok(order) => order,
            };
            if let Some(files) = &order.files {
                let mut sources = Sources::new();
                for (path, text) in files {
                    sources.insert(path, text);
                }
                project = Project::compile(&sources, api.manifest());
            }
            let report = match begin(api, &project, &order.start, &mut game) {
                Ok(mut runtime) => play(&order, &mut runtime, &mut game, &stream).map_or_else(
                    |why| Report::Failed(why.to_string()),
                    |played| Report::Played(Box::new(played)),
                ),
                Err(errors) => Report::Refused(errors),
            };
            wire::send(&stream, &report)?;
        }
    }
}

fn begin<G: Repeatable>(
    api: &Api<G>,
    project: &Project,
    start: &Start,
    game: &mut G,
) -> Result<Runtime<G>, Vec<Diagnostic>> {
    let mut runtime =
        Runtime::loading_on_demand(api, project).map_err(|errors| errors.diagnostics().to_vec())?;
    let Err(error) = game.restart(start, &mut runtime) else { return Ok(runtime) };
    if let Some(errors) = error.downcast_ref::<Errors>() {
        return Err(errors.diagnostics().to_vec());
    }
    let message = format!("the game could not restart: {error}");
    Err(vec![Diagnostic::error("broken-world", &api.manifest().world, message)])
}

fn play<G: Repeatable>(
    order: &Order,
    runtime: &mut Runtime<G>,
    game: &mut G,
    lab: &TcpStream,
) -> Result<Played, GameError> {
    let mut played = Played::default();
    let mut spoke = Instant::now();
    if order.wanted == Wanted::Recording {
        // The recording, as text, must fit in one message.
        runtime.start_recording(Keep::last(Duration::MAX).within_bytes(3 << 20));
    }
    while game.outcome().is_none() && played.fault.is_none() {
        if played.steps == MOST_STEPS {
            return Err(format!("it had no outcome after {MOST_STEPS} steps").into());
        } else if spoke.elapsed() > SIGN_OF_LIFE {
            wire::send(lab, &Report::Ping)?;
            spoke = Instant::now();
        }
        if order.wanted == Wanted::Nodes {
            for id in runtime.engine.agents.ids() {
                let trace = runtime.engine.agents[id].state.trace.get_or_insert_default();
                trace.is_wanted = true;
                trace.clear();
            }
        }
        game.step(runtime)?;
        played.steps += 1;
        if order.wanted == Wanted::Hashes {
            played.hashes.push(game.hash());
        }
        played.look_at_agents::<G>(runtime, &order.start);
    }
    if let Some(recording) = runtime.recording().filter(|_| order.wanted == Wanted::Recording) {
        let mut text = Vec::new();
        recording.write(&mut text)?;
        played.recording = String::from_utf8(text)?;
    }
    if order.wanted != Wanted::Hashes {
        played.hashes.push(game.hash());
    }
    played.outcome = game.outcome();
    played.scores = (0..order.start.roles()).map(|role| game.score(role)).collect();
    if played.scores.iter().any(|score| !score.is_finite()) {
        return Err("its `score` is not a finite number".into());
    }
    Ok(played)
}

impl Played {
    fn look_at_agents<G: Repeatable>(&mut self, runtime: &Runtime<G>, start: &Start) {
        for (_, agent) in runtime.engine.agents.iter() {
            let tree = agent.program.tree();
            if let Some(fault) = agent.fault().filter(|_| self.fault.is_none()) {
                let role = (0..start.roles()).find(|&role| tree_name(start.tree(role)) == tree);
                self.fault = Some((role, fault.clone()));
            }
            let Some(trace) = &agent.state.trace else { continue };
            if !self.nodes.contains_key(tree) {
                self.nodes.insert(tree.to_owned(), vec![[0; 3]; agent.program.nodes.len()]);
            }
            let Some(nodes) = self.nodes.get_mut(tree) else { continue };
            for (node, traced) in trace.iter() {
                if let (&Traced::Ticked(status), Some(counts)) =
                    (traced, nodes.get_mut(node as usize))
                {
                    counts[0] += 1;
                    counts[1] += usize::from(status == Status::Success);
                    counts[2] += usize::from(matches!(status, Status::Failure | Status::Fault));
                }
            }
        }
    }
}
