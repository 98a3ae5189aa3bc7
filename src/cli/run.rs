//! `tickwright run` ticks one tree, and shows what its leaves do.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::json;
use tickwright_arena::sandbox::Offer;
use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec, Step, TICK};
use tickwright_runtime::rerun::{Given, Question};
use tickwright_runtime::{
    Agent, Api, Document, Errors, Family, Manifest, Options, Project, Runtime, Spawn, Status,
    Traced, decode,
};

use super::Passed;
use super::context::{Context, WrongCall, remark, report, report_log, say};
use crate::lab::report::Reach;
use crate::project::FALLBACK;

/// Ticks one tree, 0.1 s a tick, and shows what its leaves do
///
/// A tree that names a world that is here plays there against `greedy`, and is dealt a new game when one ends. A world that is known only by its manifest gives the plainest answers.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright run starter --ticks 20")]
pub struct Args {
    /// The tree's name or path
    pub tree: String,
    /// How many ticks
    #[arg(long, default_value_t = 20)]
    ticks: u64,
    /// JSON from a node's name, or its leaf's, to the statuses it cycles through: {"see_enemy": ["failure", "success"]}
    #[arg(long, value_name = "FILE")]
    mock: Option<PathBuf>,
    /// Decides the tree's luck, and the deal
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also show which nodes were reached
    #[arg(long)]
    coverage: bool,
    /// Print a line of JSON for each tick
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Passed> {
    let (sources, path, document) = context.document(&args.tree)?;
    let mut options = Options::default();
    options.mocks = args.mock.as_deref().map(read_mocks).transpose()?.unwrap_or_default();
    let arena = Arena::for_worlds(&context.worlds, &sources, &FALLBACK, &options);
    let own_world = arena.own_world().unwrap_or_default();
    let world = document.world().unwrap_or(&own_world);
    let mut reach = Reach::default();
    let show = &mut |tick, agent: &Agent| {
        if args.coverage {
            reach.add_tick(agent);
        }
        show_tick(args, tick, agent)
    };
    // A tree that names no world needs none, so no rules can end its run early.
    let passed = if document.world().is_some_and(|world| context.worlds.contains(world)) {
        warn_of_idle_mocks(arena.project(world)?, &path, &options)?;
        run_in_world(args, &arena, world, &path, show)?
    } else {
        let (manifest, offers) =
            arena.blank_answers(world).unwrap_or((Manifest::new(world), Vec::new()));
        let api = Api::standing_in(&manifest);
        options.runs_placeholders = true;
        let mut project = Project::compile_with(&sources, api.manifest(), &options);
        warn_of_idle_mocks(&project, &path, &options)?;
        if mock_imports(&project, &path, &mut options)? {
            project = Project::compile_with(&sources, api.manifest(), &options);
        }
        run_alone(args, Runtime::new(&api, &project)?, &offers, &path, show)?
    };
    match (args.coverage, args.json) {
        (true, true) => say(json!({ "nodes": reach.to_json() }))?,
        (true, false) => say(reach.to_string().trim_end())?,
        (false, _) => {}
    }
    Ok(passed)
}

/// Takes each tick with its number, and says whether to go on.
type Show<'a> = &'a mut dyn FnMut(u64, &Agent) -> Result<bool>;

/// `offers` has what to answer for the game.
fn run_alone(
    args: &Args,
    mut runtime: Runtime<()>,
    offers: &[Offer],
    tree: &str,
    show: Show<'_>,
) -> Result<Passed> {
    let agent = runtime.spawn(tree, Spawn::seed(args.seed))?;
    runtime.set_tracing(agent, true);
    let asked = offers.iter().filter(|offer| !offer.role.is_order());
    let answers: Vec<_> = asked
        .map(|offer| Given::new(Question::new(&offer.signature.name, &[]), offer.answer.clone()))
        .collect();
    if !offers.is_empty() {
        remark!(
            "note: the game is not here, so each query gives the plainest answer, and no task ends; a scenario can give others"
        );
    }
    for tick in 1..=args.ticks {
        if !answers.is_empty() {
            runtime.give_answers(agent, answers.clone(), false);
        }
        runtime.tick(agent, &mut (), TICK);
        for line in runtime.drain_log() {
            report_log(line);
        }
        if !show(tick, runtime.agent(agent))? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn run_in_world(
    args: &Args,
    arena: &Arena,
    world: &str,
    tree: &str,
    show: Show<'_>,
) -> Result<Passed> {
    let spec = arena.worlds().playable(world)?;
    let mut players = vec![PlayerSpec::Greedy; spec.seats.usual];
    players[0] = PlayerSpec::Tree(tree.to_owned());
    let mut setup = MatchSetup::of(world, players, args.seed);
    let mut tick = 0;
    while tick < args.ticks {
        let mut game = Match::new(arena, &setup)?;
        anyhow::ensure!(game.to_move().is_some(), "the game is over before its first tick");
        game.set_tracing(true);
        while let Some(seat) = game.to_move().filter(|_| tick < args.ticks) {
            let stalled = match game.step() {
                Step::Blocked(errors) => return Err(errors.into()),
                step => matches!(step, Step::Moved(played) if played.stalled),
            };
            for line in game.drain_log(seat) {
                report_log(line);
            }
            if stalled {
                remark!("The tree stalled, and the world moved for it.");
            } else if let Some(agent) = game.agent(seat) {
                tick += 1;
                if !show(tick, agent)? {
                    return Ok(false);
                }
            }
            Errors::check(game.mistake())?;
            // In real time, another agent's fault stops the match too.
            if let Some((_, fault)) = game.fault() {
                report(&fault.diagnostic);
                return Ok(false);
            }
        }
        setup.seed = setup.seed.wrapping_add(1);
    }
    Ok(true)
}

fn read_mocks(file: &Path) -> Result<BTreeMap<String, Vec<Status>>> {
    let name = file.display().to_string();
    let bytes =
        std::fs::read(file).map_err(|error| WrongCall(format!("cannot read {name}: {error}")))?;
    serde_json::from_str(&decode(&name, &bytes).map_err(Errors::from)?)
        .map_err(|error| anyhow!("in {name}: {error}\nA mock file reads like this: {{\"see_enemy\": [\"failure\", \"success\"]}}"))
}

/// Gives the documents of a tree and of those that it calls.
fn documents(project: &Project, tree: &str) -> Result<Vec<Document>> {
    let program = project.program(tree)?;
    let files: BTreeSet<_> = program.nodes().map(|node| program.node(node).file).collect();
    let parse = |file| Document::parse(file, project.sources().get(file)?.ok()?).ok();
    Ok(files.into_iter().filter_map(parse).collect())
}

/// Mocks a tree's imported leaves that are still to be written, and says what stands in for what. Gives whether there
/// are any.
fn mock_imports(project: &Project, tree: &str, options: &mut Options) -> Result<bool> {
    let unwritten = tickwright_arena::unwritten_imports(project);
    let mut mocked = BTreeSet::new();
    let mut placeholders = BTreeSet::new();
    let documents = documents(project, tree)?;
    for node in documents.iter().flat_map(Document::nodes) {
        let is_mocked =
            |field| node.text(field).is_some_and(|name| options.mocks.contains_key(name));
        if node.is_placeholder() {
            placeholders.extend(node.text("was"));
        } else if !is_mocked("name") && !is_mocked("leaf") {
            mocked.extend(node.text("leaf").filter(|leaf| unwritten.contains(leaf)));
        }
    }
    for name in placeholders {
        remark!("note: the placeholder `{name}` runs as a Sequence, until you change its kind");
    }
    for &leaf in &mocked {
        remark!(
            "note: the imported leaf `{leaf}` is not written yet, so it is mocked, and succeeds"
        );
        options.mocks.insert(leaf.to_owned(), vec![Status::Success]);
    }
    Ok(!mocked.is_empty())
}

/// A misspelt mock would otherwise leave the real leaf running, with nothing to show it.
fn warn_of_idle_mocks(project: &Project, tree: &str, options: &Options) -> Result<()> {
    let documents = documents(project, tree)?;
    let callers = documents
        .iter()
        .flat_map(Document::nodes)
        .filter(|node| node.text("leaf").or(node.text("lua")).is_some());
    let known: Vec<_> =
        callers.flat_map(|node| [node.text("name"), node.text("leaf")]).flatten().collect();
    for name in options.mocks.keys().filter(|name| !known.contains(&name.as_str())) {
        remark!("warning: the mock `{name}` names no condition or action of this tree");
    }
    Ok(())
}

/// False if the agent has faulted.
fn show_tick(args: &Args, tick: u64, agent: &Agent) -> Result<bool> {
    let mut root = Status::Fault;
    let mut events = Vec::new();
    for (id, traced) in agent.trace() {
        let node = agent.program().node(id);
        let is_leaf = node.kind.family == Family::Leaf && node.kind.name != "Subtree";
        match *traced {
            Traced::Ticked(status) => {
                root = status;
                events.extend(is_leaf.then_some((node.label, Some(status))));
            }
            Traced::Halted if is_leaf => events.push((node.label, None)),
            _ => {}
        }
    }
    if args.json {
        let keys = agent.blackboard().filter(|entry| entry.subtree.is_none());
        let blackboard: serde_json::Map<_, _> = keys
            .map(|entry| (entry.key.name.clone(), crate::text::json::of(entry.value)))
            .collect();
        let events = events.iter().map(|(name, status)| json!({ "event": status.map_or("halt", |_| "tick"), "name": name, "status": status }));
        say(
            json!({ "tick": tick, "root": root, "blackboard": blackboard, "events": events.collect::<Vec<_>>() }),
        )?;
    } else {
        let events = events.iter().map(|(name, status)| {
            format!("{name}: {}", status.map_or("halted".to_owned(), |status| status.to_string()))
        });
        say(format_args!("{tick:4}  {root:7}  {}", events.collect::<Vec<_>>().join(", ")))?;
    }
    let Some(fault) = agent.fault() else { return Ok(true) };
    report(&fault.diagnostic);
    Ok(false)
}
