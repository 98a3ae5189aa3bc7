//! An editor that knows of records, on loopback: crowds, history, pausing and rewinding.

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use tickwright_runtime::attach::protocol::{
    AgentInfo, Breakpoints, EVENTS, RECORDING, REWIND, ToEditor, ToGame,
};
use tickwright_runtime::attach::view::{Shown, Viewer};
use tickwright_runtime::attach::{Client, GameError, Link, Outcome, Repeatable, Start};
use tickwright_runtime::*;

const TOKEN: &str = "open sesame";
const TREE: &str = r#"Tree(format: 1, blackboard: {"n": Number(default: 0)}, root: Sequence(children: [
    Action(name: "Count", lua: "bb.n = bb.n + 1"), Action(name: "Add", lua: "world:add(1)"),
]))"#;

/// Three agents add to one sum.
#[derive(Default)]
struct Sums {
    sum: f64,
    steps: u64,
    agents: Vec<AgentId>,
    /// A game that does not repeat adds this in its fifth step.
    noise: f64,
}

impl Repeatable for Sums {
    const ROLES: &[&str] = &["it"];
    const STEP: Duration = Duration::from_millis(10);

    fn restart(&mut self, start: &Start, runtime: &mut Runtime<Self>) -> Result<(), GameError> {
        *self = Self { noise: self.noise, ..Self::default() };
        for (entity, name) in (0..).zip(["Ada", "Bo", "Cy"]) {
            let agent = runtime.spawn(start.tree(0), Spawn::seed(start.seed()).entity(entity))?;
            runtime.set_name(agent, name)?;
            self.agents.push(agent);
        }
        Ok(())
    }

    fn step(&mut self, runtime: &mut Runtime<Self>) -> Result<(), GameError> {
        runtime.tick_all(self, Self::STEP);
        self.steps += 1;
        self.sum += if self.steps == 5 { self.noise } else { 0.0 };
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn hash(&self) -> u64 {
        self.sum.to_bits()
    }
}

/// A game and its editor.
struct Pair {
    runtime: Runtime<Sums>,
    game: Sums,
    link: Link,
    is_repeatable: bool,
    client: Client,
    heard: Receiver<ToEditor>,
    record: Recording,
    agents: Vec<AgentInfo>,
}

impl Pair {
    fn new(is_repeatable: bool) -> Self {
        let add = Signature::new("add", "").param(Param::number("amount"));
        let api =
            Api::new("sums").intent(add, |game: &mut Sums, request| game.sum += request.number(0));
        let mut sources = Sources::new();
        sources.insert("trees/it.ron", TREE);
        let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest())).unwrap();
        let mut link = Link::listen("127.0.0.1:0", TOKEN, &runtime).unwrap();
        let mut game = Sums::default();
        let start = Start::usual::<Sums>(1);
        let begun = if is_repeatable {
            link.restart(start, &mut runtime, &mut game)
        } else {
            game.restart(&start, &mut runtime)
        };
        begun.unwrap();
        let (client, mut listener, manifest) =
            Client::connect_knowing(link.address(), TOKEN, &[EVENTS, RECORDING, REWIND]).unwrap();
        let (sender, heard) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| listener.receive().ok())
                .try_for_each(|message| sender.send(message))
        });
        let record = Recording::new(&manifest, Limits::default());
        let mut pair =
            Self { runtime, game, link, is_repeatable, client, heard, record, agents: Vec::new() };
        pair.link.exchange(&mut pair.runtime, &mut pair.game);
        pair.hear(|message| matches!(message, ToEditor::Agents(..)));
        pair
    }

    /// A game that can be played again goes on meanwhile, and another only exchanges. The limit ends a failing test.
    #[track_caller]
    fn hear(&mut self, is_wanted: impl Fn(&ToEditor) -> bool) -> ToEditor {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < Duration::from_secs(40));
            let Ok(message) = self.heard.recv_timeout(Duration::from_millis(2)) else {
                self.client.send(&ToGame::Ping).unwrap();
                match self.is_repeatable {
                    true => self.link.step(&mut self.runtime, &mut self.game).unwrap(),
                    false => self.link.exchange(&mut self.runtime, &mut self.game),
                }
                continue;
            };
            match message.clone() {
                ToEditor::RecordBegins(..) => {
                    self.record = Recording::new(self.record.manifest(), Limits::default())
                }
                ToEditor::Recorded(pieces) => {
                    for piece in pieces {
                        self.record.push(piece).unwrap();
                    }
                }
                ToEditor::Agents(agents, _) => self.agents = agents,
                _ => {}
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    #[track_caller]
    fn ask(&mut self, request: ToGame, is_answer: impl Fn(&ToEditor) -> bool) -> ToEditor {
        self.client.send(&request).unwrap();
        self.hear(is_answer)
    }

    fn watch(&mut self, place: usize) -> u64 {
        let id = self.agents[place].id;
        self.ask(ToGame::Watch(id), |message| matches!(message, ToEditor::Paused(_)));
        id
    }

    /// Takes steps with no exchange between them.
    fn rush(&mut self, steps: usize) {
        for _ in 0..steps {
            self.game.step(&mut self.runtime).unwrap();
        }
    }

    fn ticks_of(&self, agent: u64) -> usize {
        let shown = Viewer::of(agent).catch_up(&self.record);
        shown.iter().filter(|shown| matches!(shown, Shown::Tick(..))).count()
    }
}

#[test]
fn each_tick_between_two_exchanges_arrives_and_history_outlasts_a_switch_and_a_despawn() {
    let mut pair = Pair::new(false);
    let ada = pair.watch(0);
    pair.rush(7);
    pair.hear(|message| matches!(message, ToEditor::Recorded(_)));
    assert_eq!(pair.ticks_of(ada), 7);

    pair.hear(|message| matches!(message, ToEditor::Agents(..)));
    let activity = pair.agents[1].activity.clone().unwrap();
    assert_eq!((&*activity.name, &*activity.node), ("Bo", "Add"));
    pair.runtime.despawn(pair.game.agents[1], &mut pair.game);
    let bo = pair.watch(1);
    assert_eq!((pair.ticks_of(ada), pair.record.verify(bo).unwrap().ticks), (7, 7));
}

#[test]
fn a_breakpoint_on_any_agent_stops_and_selects_the_one_that_hits_it() {
    let mut pair = Pair::new(false);
    let mut breakpoints = Breakpoints::default();
    breakpoints.nodes.push((
        ("trees/it.ron".to_owned(), 2),
        vec![Traced::Entered],
        "ctx.entity == 2 and bb.n == 4".to_owned(),
    ));
    breakpoints.on_any_agent = true;
    pair.client.send(&ToGame::Breakpoints(breakpoints)).unwrap();
    pair.watch(0);
    pair.rush(10);
    let cy = pair.agents[2].id;
    pair.hear(|message| *message == ToEditor::Selected(cy));
    let counts = pair
        .game
        .agents
        .iter()
        .map(|&agent| pair.runtime.agent(agent).get("n").unwrap().as_integer().unwrap());
    assert_eq!(counts.collect::<Vec<_>>(), [10, 10, 4]);

    pair.link.select(pair.game.agents[1]);
    let bo = pair.agents[1].id;
    pair.hear(|message| *message == ToEditor::Selected(bo));
}

#[test]
fn a_loop_that_waits_for_a_paused_agent_ends() {
    let mut pair = Pair::new(false);
    pair.watch(0);
    pair.ask(ToGame::Pause(true), |message| *message == ToEditor::Paused(true));
    let ada = pair.game.agents[0];
    assert!(pair.runtime.is_paused(ada) && !pair.runtime.is_paused(pair.game.agents[1]));

    // A game that was written before there was `is_paused` does not ask.
    let has_moved =
        (0..100_000).any(|_| pair.runtime.tick(ada, &mut pair.game, Sums::STEP) == Status::Success);
    assert!(has_moved);
    pair.hear(|message| matches!(message, ToEditor::Failed(why) if why.contains("is_paused")));
}

fn paused_after_many_steps(pair: &mut Pair) {
    pair.watch(0);
    while pair.game.steps < 12 {
        pair.hear(|message| matches!(message, ToEditor::Recorded(_)));
    }
    pair.ask(ToGame::Pause(true), |message| *message == ToEditor::Paused(true));
}

#[test]
fn a_repeatable_game_is_rewound_and_goes_on_with_the_edit() {
    let mut pair = Pair::new(true);
    paused_after_many_steps(&mut pair);
    let edited = [("trees/it.ron".to_owned(), TREE.replace("add(1)", "add(100)"))];
    pair.ask(ToGame::Push(edited.into()), |message| matches!(message, ToEditor::Reloaded(Ok(_))));
    pair.ask(ToGame::Rewind(8), |message| *message == ToEditor::Rewound(None));
    assert_eq!((pair.game.steps, pair.game.sum), (8, 24.0));

    pair.hear(|message| matches!(message, ToEditor::Recorded(_)));
    assert_eq!(pair.ticks_of(pair.agents[0].id), 8);
    pair.ask(ToGame::Step, |message| matches!(message, ToEditor::Recorded(_)));
    assert_eq!((pair.game.steps, pair.game.sum), (9, 324.0));
}

#[test]
fn a_game_that_does_not_repeat_is_told_the_first_tick_that_diverged() {
    let mut pair = Pair::new(true);
    paused_after_many_steps(&mut pair);
    pair.game.noise = 0.5;
    assert_eq!(
        pair.ask(ToGame::Rewind(10), |message| matches!(message, ToEditor::Rewound(_))),
        ToEditor::Rewound(Some(5))
    );
}
