//! How fast worlds in Lua run. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench lua_worlds`
#![allow(clippy::unwrap_used)]

mod counting;

use std::time::{Duration, Instant};

use counting::{counted, instructions};
use tickwright_arena::replay::Recorder;
use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec, Step};
use tickwright_runtime::{Options, Sources};

const CONNECT_FOUR: &str = include_str!("worlds/connect_four.lua");
const SIMULATIONS: usize = 2000;

/// Plays whole games at random within Lua, with nothing to copy and nothing to check.
const BARE_PLAYOUTS: &str = "local rules, games = ...
for _ = 1, games do
  local state = rules.start()
  while not rules.outcome(state) do
    local moves = rules.moves(state)
    rules.apply(state, moves[math.random(#moves)])
  end
end";

/// It looks at all 100 rivals in every tick.
const ANIMAL: &str = r#"Tree(format: 1, world: "herds", blackboard: {"goal": Vector()}, root: ReactiveFallback(children: [
    Sequence(children: [
        Condition(lua: "world:gap() < 1"),
        Set(key: "goal", lua: "world:place() + vec(3, 3)"),
        Action(leaf: "move_to", args: {"place": Key("goal")}),
    ]),
    Sequence(children: [
        Set(key: "goal", lua: "world:place() + vec(math.random(-5, 5), math.random(-5, 5))"),
        Action(leaf: "move_to", args: {"place": Key("goal")}),
    ]),
]))"#;

fn main() {
    let mut sources = Sources::new();
    sources.insert("worlds/connect_four/world.lua", CONNECT_FOUR);
    sources.insert("worlds/herds/world.lua", include_str!("worlds/herds.lua"));
    sources.insert("trees/animal.ron", ANIMAL);
    let arena = Arena::new(&sources, &Sources::new(), &Options::default());
    let mut cases: [Box<dyn FnMut() -> usize>; 2] = [Box::new(searches(&arena)), Box::new(bare())];
    if let Some(case) = counting::case() {
        return println!("{}", counted(&mut *cases[usize::from(case == "bare")]));
    }

    let mut best = [Duration::MAX; 2];
    for _ in 0..15 {
        for (case, best) in cases.iter_mut().zip(&mut best) {
            let start = Instant::now();
            case();
            *best = start.elapsed().min(*best);
        }
    }
    let [ours, bare] = best.map(|time| SIMULATIONS as f64 / time.as_secs_f64());
    println!("Connect four, from the empty board");
    println!("  a second: mcts {ours:.0}, bare playouts {bare:.0} ({:.0}%)", 100.0 * ours / bare);
    if let [Some(ours), Some(bare)] = ["mcts", "bare"].map(instructions) {
        println!("  instructions: mcts {ours:.0}, bare {bare:.0} ({:.0}%)", 100.0 * bare / ours);
    }

    let setup = MatchSetup::of("herds", vec![PlayerSpec::Tree("animal".to_owned()); 2], 1);
    let mut game = Match::new(&arena, &setup).unwrap();
    let mut recorder = Recorder::new(&arena, &setup).unwrap();
    println!("200 actors, against real time");
    println!("  in a batch: {:.0} times", pace(|| game.step()));
    println!("  recorded: {:.0} times", pace(|| recorder.step()));
}

fn searches(arena: &Arena) -> impl FnMut() -> usize {
    let setup = MatchSetup::of("connect_four", vec![PlayerSpec::Human; 2], 1);
    let game = Match::new(arena, &setup).unwrap();
    let search = format!("mcts:{SIMULATIONS}").parse().unwrap();
    move || {
        let steps = game.analyse(&search).unwrap().unwrap().steps as usize;
        assert_eq!(steps, SIMULATIONS);
        steps
    }
}

fn bare() -> impl FnMut() -> usize {
    let lua = mlua::Lua::new();
    let rules: mlua::Table = lua.load(CONNECT_FOUR).eval().unwrap();
    move || {
        lua.load(BARE_PLAYOUTS).call::<()>((&rules, SIMULATIONS)).unwrap();
        SIMULATIONS
    }
}

/// Plays a game to its end, and gives how many of its seconds go by in one of ours.
fn pace(mut step: impl FnMut() -> Step) -> f64 {
    let start = Instant::now();
    let mut steps = 0.0;
    loop {
        match step() {
            Step::Moved(_) | Step::Thinking => steps += 1.0,
            Step::Over(_) => return 0.1 * steps / start.elapsed().as_secs_f64(),
            other => panic!("{other:?}"),
        }
    }
}
