//! A game in this process, and editors on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tickwright_runtime::attach::protocol::{Breakpoints, EVENTS, MOST_BYTES, ToEditor, ToGame};
use tickwright_runtime::attach::{Client, Link, Listener};
use tickwright_runtime::{
    AgentId, Api, Manifest, Param, Project, Runtime, Signature, Sources, Spawn, Status, Traced,
};

const TOKEN: &str = "open sesame";
const TREE: &str = "trees/it.ron";

fn tree(step: u32) -> String {
    format!(
        r#"Tree(format: 1, blackboard: {{"n": Number(default: 0)}}, root: Action(lua: "bb.n = bb.n + 1; world:add({step})"))"#
    )
}

/// Each of two agents adds to a sum of its own.
struct Game {
    runtime: Runtime<[f64; 2]>,
    agents: [AgentId; 2],
    sums: [f64; 2],
    link: Link,
}

fn api() -> Api<[f64; 2]> {
    let add = Signature::new("add", "Adds \"it\".")
        .param(Param::number("amount").default(1).range(0.0, 1e6));
    Api::new("sums").intent(add, |sums: &mut [f64; 2], request| {
        sums[request.entity() as usize] += request.number(0)
    })
}

impl Game {
    fn new() -> Self {
        let mut sources = Sources::new();
        sources.insert(TREE, tree(0));
        let mut runtime =
            Runtime::new(&api(), &Project::compile(&sources, api().manifest())).unwrap();
        let agents =
            [0, 1].map(|entity| runtime.spawn("it", Spawn::seed(1).entity(entity)).unwrap());
        Self {
            link: Link::listen("127.0.0.1:0", TOKEN, &runtime).unwrap(),
            runtime,
            agents,
            sums: [0.0; 2],
        }
    }

    /// Gives what each agent added.
    fn frame(&mut self) -> [f64; 2] {
        self.sums = [0.0; 2];
        for &agent in &self.agents {
            _ = self.runtime.tick(agent, &mut self.sums, Duration::from_millis(10));
        }
        self.link.exchange(&mut self.runtime, &mut self.sums);
        self.sums
    }

    /// The limit is only there to end a failing test.
    #[track_caller]
    fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !done(self) {
            assert!(began.elapsed() < Duration::from_secs(40));
            self.frame();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn serve<T: Send>(&mut self, peer: impl FnOnce(std::net::SocketAddr) -> T + Send) -> T {
        let address = self.link.address();
        std::thread::scope(|scope| {
            let peer = scope.spawn(move || peer(address));
            self.run_until(|_| peer.is_finished());
            peer.join().unwrap()
        })
    }
}

fn next<T>(listener: &mut Listener, wanted: impl Fn(ToEditor) -> Option<T>) -> T {
    std::iter::repeat_with(|| listener.receive().unwrap()).find_map(wanted).unwrap()
}

/// Watches the first agent, pushes an edit, sees it, and stops the agent at a breakpoint.
fn edit_and_break(address: &str, step: u32) -> (Client, Listener) {
    let (client, mut listener, manifest) = Client::connect(address, TOKEN).unwrap();
    assert_eq!(&manifest, api().manifest());
    let agents = next(&mut listener, |message| {
        if let ToEditor::Agents(agents, 2) = message { Some(agents) } else { None }
    });
    client.send(&ToGame::Watch(agents[0].id)).unwrap();
    client.send(&ToGame::Push([(TREE.to_owned(), "Tree(".to_owned())].into())).unwrap();
    next(&mut listener, |message| matches!(message, ToEditor::Reloaded(Err(_))).then_some(()));
    client.send(&ToGame::Push([(TREE.to_owned(), tree(step))].into())).unwrap();
    let adds = |(_, traced): &(usize, Traced)| matches!(traced, Traced::Called { args, .. } if args[..] == [step.into()]);
    next(&mut listener, |message| {
        matches!(message, ToEditor::Tick(tick) if tick.trace.iter().any(adds)).then_some(())
    });
    let mut breakpoints = Breakpoints::default();
    breakpoints.nodes.push((
        (TREE.to_owned(), 0),
        vec![Traced::Entered],
        "bb.n % 5 == 0".to_owned(),
    ));
    client.send(&ToGame::Breakpoints(breakpoints)).unwrap();
    let hit = next(&mut listener, |message| {
        if let ToEditor::Tick(tick) = message { tick.hit.map(|_| tick) } else { None }
    });
    assert_eq!(hit.keys[0].1.as_integer().unwrap() % 5, 0);
    (client, listener)
}

#[test]
fn an_editor_in_another_process_edits_is_killed_and_attaches_again() {
    const AS_EDITOR: &str = "TICKWRIGHT_TEST_GAME";
    if let Ok(job) = std::env::var(AS_EDITOR) {
        let (address, step) = job.split_once(' ').unwrap();
        let (client, mut listener) = edit_and_break(address, step.parse().unwrap());
        while client.send(&ToGame::Ping).is_ok() && listener.receive().is_ok() {}
        return;
    }
    let mut game = Game::new();
    for step in [3, 4] {
        let mut editor = Command::new(std::env::current_exe().unwrap());
        editor
            .arg("an_editor_in_another_process")
            .env(AS_EDITOR, format!("{} {step}", game.link.address()));
        let mut editor = editor.stdout(Stdio::null()).spawn().unwrap();
        game.run_until(|game| game.link.is_paused());
        assert_eq!(game.frame(), [0.0, f64::from(step)]);
        assert_eq!(game.runtime.agent(game.agents[1]).trace().count(), 0);
        editor.kill().unwrap();
        editor.wait().unwrap();
        game.run_until(|game| game.frame() == [f64::from(step); 2]);
    }
}

#[test]
fn a_paused_agent_steps_and_goes_on_when_the_link_is_dropped() {
    let mut game = Game::new();
    let (client, _listener) = game.serve(|address| edit_and_break(&address.to_string(), 2));
    client.send(&ToGame::Step).unwrap();
    game.run_until(|game| !game.link.is_paused());
    assert_eq!([game.frame(), game.frame()], [[2.0, 2.0], [0.0, 2.0]]);
    game.link = Link::listen("127.0.0.1:0", TOKEN, &game.runtime).unwrap();
    assert_eq!(game.frame(), [2.0, 2.0]);
}

#[test]
fn wrong_tokens_and_oversized_or_garbled_messages_are_refused() {
    let mut game = Game::new();
    let greeting = format!("{{\"tickwright_attach\": 1, \"token\": \"{TOKEN}\"}}\n");
    for (sent, expected) in [
        (greeting.replace("sesame", "sesamE"), "the token is wrong"),
        (greeting.replace("sesame", "ses"), "the token is wrong"),
        (greeting.replace(": 1", ": 2"), "version 1 of the protocol"),
        ("x".repeat(4097), "over the limit of 4096"),
        (format!("{greeting}{{\"push\": 7}}\n"), "cannot be read"),
        (format!("{greeting}{}", " ".repeat(MOST_BYTES + 1)), "over the limit of 33554432"),
    ] {
        let answer = game.serve(|address| {
            let mut stream = TcpStream::connect(address).unwrap();
            let mut answer = String::new();
            stream.write_all(sent.as_bytes()).unwrap();
            stream.read_to_string(&mut answer).unwrap();
            answer
        });
        assert!(
            answer
                .lines()
                .last()
                .is_some_and(|last| last.contains("refused") && last.contains(expected)),
            "{answer}"
        );
    }
    // Neither gets as far as a socket.
    assert!(
        Link::listen("0.0.0.0:0", "short", &game.runtime)
            .unwrap_err()
            .to_string()
            .contains("not a loopback")
    );
    assert!(
        Link::listen("127.0.0.1:0", "short", &game.runtime)
            .unwrap_err()
            .to_string()
            .contains("token")
    );
}

/// A refusal tells an editor to give up, so one that is only slow must never get one.
#[test]
fn an_editor_that_goes_silent_is_dropped_without_a_refusal() {
    let greeting = format!("{{\"tickwright_attach\": 1, \"token\": \"{TOKEN}\"}}\n");
    let heard = Game::new().serve(|address| {
        let connect = |sent: &str| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(sent.as_bytes()).unwrap();
            stream
        };
        [&greeting[..9], &greeting]
            .map(connect)
            .map(|stream| std::io::read_to_string(stream).unwrap())
    });
    assert_eq!(heard[0], "");
    assert!(heard[1].contains("welcome") && !heard[1].contains("refused"), "{}", heard[1]);
}

#[test]
fn an_editor_that_never_reads_does_not_hold_the_game_up() {
    let mut game = Game::new();
    let _deaf = game.serve(|address| {
        let mut stream = TcpStream::connect(address).unwrap();
        writeln!(stream, "{{\"tickwright_attach\": 1, \"token\": \"{TOKEN}\"}}").unwrap();
        let listing = BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .find(|line| line.contains("agents"))
            .unwrap();
        writeln!(
            stream,
            "{{\"watch\": {}}}",
            serde_json::from_str::<serde_json::Value>(&listing).unwrap()["agents"][0][0]["id"]
        )
        .unwrap();
        stream
    });
    game.run_until(|game| game.runtime.agent(game.agents[0]).trace().count() > 0);
    let count =
        |game: &Game| game.runtime.agent(game.agents[0]).get("n").unwrap().as_integer().unwrap();
    let before = count(&game);
    for _ in 0..60_000 {
        game.frame();
    }
    assert_eq!(count(&game), before + 60_000);
}

#[test]
fn a_manifest_survives_its_file_and_a_newer_one_is_refused() {
    let text = api().manifest().to_ron();
    assert_eq!(&Manifest::from_ron("it.ron", &text).unwrap(), api().manifest());
    assert_eq!(
        Manifest::from_ron("it.ron", &text.replace("format: 1", "format: 3")).unwrap_err().code(),
        "newer-format"
    );
}

/// A game whose tree waits for an event and starts a task, which the first version of the protocol cannot speak of.
fn game_with_events() -> Game {
    let api = api().event(Signature::new("bark", "").param(Param::vector("place", 2))).task(
        "hide",
        |sums, _, _| sums[0] = 1.0,
        |_, _| {},
    );
    let mut sources = Sources::new();
    sources.insert(
        TREE,
        r#"Tree(format: 1, root: Sequence(children: [Wait(seconds: 0, up_to: 0.02), WaitForEvent(event: "bark"), Action(leaf: "hide")]))"#,
    );
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest())).unwrap();
    let agents = [0, 1].map(|entity| runtime.spawn("it", Spawn::seed(1).entity(entity)).unwrap());
    Game {
        link: Link::listen("127.0.0.1:0", TOKEN, &runtime).unwrap(),
        runtime,
        agents,
        sums: [0.0; 2],
    }
}

fn watch_first(client: &Client, listener: &mut Listener) {
    let first = next(listener, |message| match message {
        ToEditor::Agents(agents, _) => Some(agents[0].id),
        _ => None,
    });
    client.send(&ToGame::Watch(first)).unwrap();
    let waits =
        |(node, traced): &(usize, Traced)| *node == 2 && *traced == Traced::Ticked(Status::Running);
    next(listener, |message| {
        matches!(message, ToEditor::Tick(tick) if tick.trace.iter().any(waits)).then_some(())
    });
}

#[test]
fn an_editor_that_knows_of_events_can_send_one() {
    game_with_events().serve(|address| {
        let (client, mut listener, manifest) =
            Client::connect_knowing(address, TOKEN, &[EVENTS]).unwrap();
        assert!(manifest.has_task("hide") && manifest.event("bark").is_some());
        assert_eq!(listener.receive().unwrap(), ToEditor::Offers(vec![EVENTS.to_owned()]));
        watch_first(&client, &mut listener);
        client.send(&ToGame::Emit("bark".to_owned(), "loud".into())).unwrap();
        let why =
            next(
                &mut listener,
                |message| if let ToEditor::Failed(why) = message { Some(why) } else { None },
            );
        assert!(why.contains("`place` must be a vector"), "{why}");
        client.send(&ToGame::Emit("bark".to_owned(), [1.0, 2.0].into())).unwrap();
        let came = (0, Traced::Event("bark".into(), [1.0, 2.0].into()));
        next(&mut listener, |message| {
            matches!(message, ToEditor::Tick(tick) if tick.trace.contains(&came)).then_some(())
        });
    });
}

#[test]
fn a_released_editor_is_sent_nothing_that_it_cannot_read() {
    let mut game = game_with_events();
    let (_client, mut listener) = game.serve(|address| {
        let (client, mut listener, manifest) = Client::connect(address, TOKEN).unwrap();
        assert!(!manifest.has_task("hide") && manifest.events.is_none());
        watch_first(&client, &mut listener);
        (client, listener)
    });
    game.runtime.emit(game.agents[0], "bark", [1.0, 2.0]).unwrap();
    let trace = game.serve(|_| {
        next(&mut listener, |message| match message {
            ToEditor::Tick(tick) if tick.trace.iter().any(|(node, _)| *node == 3) => {
                Some(tick.trace)
            }
            _ => None,
        })
    });
    assert!(trace.iter().any(|(_, traced)| matches!(traced, Traced::Called { .. })), "{trace:?}");
    assert!(
        !trace.iter().any(|(_, traced)| matches!(traced, Traced::Event(..) | Traced::Heard(_)))
    );
}
