//! The editor, attached over loopback to the example game in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use egui::Key;

use crate::cli::{Folder, tickwright};
use crate::window::{CTRL, Window, harness};

const TOKEN: &str = "for-this-test";
pub const SHEEP: &str = "trees/sheep.ron";
const PROJECT: [&str; 3] = [SHEEP, "scripts/sheep.lua", "data/worlds/pasture.ron"];

pub static EXAMPLE: LazyLock<PathBuf> = LazyLock::new(|| crate::cli::example("pasture"));

fn read(path: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/pasture").join(path),
    )
    .unwrap()
    .replace("\r\n", "\n")
}

/// A copy of the example's project.
pub fn pasture() -> Folder {
    let folder = Folder::with(&[]);
    for path in PROJECT.into_iter().chain(["data/scenarios/flees_from_the_dog.ron"]) {
        folder.write(path, &read(path));
    }
    folder
}

struct Game(Child, String);

impl Game {
    fn start(address: &str) -> Self {
        Self::start_in(Path::new("."), address, &[])
    }

    fn start_in(folder: &Path, address: &str, arguments: &[&str]) -> Self {
        let mut command = Command::new(&*EXAMPLE);
        command.current_dir(folder).args(arguments).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command
            .env("TICKWRIGHT_TOKEN", TOKEN)
            .env("TICKWRIGHT_ADDRESS", address)
            .spawn()
            .unwrap();
        let (mut output, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
        Self(child, line.split_whitespace().last().unwrap().to_owned())
    }

    fn type_line(&mut self, line: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{line}").unwrap();
    }
}

fn window_on(Folder(folder, _): Folder, file: Option<&str>) -> Window {
    let file = file.map(|file| folder.path().join(file).display().to_string());
    Window { harness: harness(Some(folder.path().to_owned()), file.as_deref()), folder }
}

/// Rewrites a file as another editor would.
fn change(window: &mut Window, path: &str, from: &str, to: &str) {
    let text = window.on_disk(path);
    assert!(text.contains(from));
    std::fs::write(window.path(path), text.replace(from, to)).unwrap();
}

impl Drop for Game {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn it_attaches_pushes_an_edit_breaks_and_connects_again_with_its_breakpoints() {
    let (game, files) = (Game::start("127.0.0.1:0"), PROJECT.map(|path| (path, read(path))));
    let Folder(folder, _) = Folder::with(&[0, 1].map(|place| (files[place].0, &*files[place].1)));
    let mut window = Window { harness: harness(Some(folder.path().to_owned()), None), folder };
    window
        .wait_for("graze node")
        .command("Attach to a game")
        .answer(&game.1)
        .answer("the wrong one")
        .wait_for("the token is wrong");
    window
        .command("Attach to a game")
        .answer(&game.1)
        .answer(TOKEN)
        .wait_for("graze node, running")
        .wait_for("No problems");
    assert!(window.shows("Maggie") && window.saved(PROJECT[2]) == files[2].1);

    window
        .command("Send an event")
        .answer("bark")
        .answer("vec(1, 2)")
        .keys(&[Key::F5])
        .wait_for("Dolly: event bark vec(1, 2)");

    window.click("graze node").keys(&[Key::F9]).wait_for("Breakpoint: “graze” starts");
    window
        .click("graze node")
        .keys(&[Key::F2])
        .chord(CTRL, Key::A)
        .write("Munch")
        .wait_for("Munch node");
    window.keys(&[Key::F5]).wait_for("Breakpoint: “Munch” starts");

    #[cfg(unix)]
    {
        let signal = |name: &str| {
            assert!(
                Command::new("kill")
                    .args([name, &game.0.id().to_string()])
                    .status()
                    .unwrap()
                    .success()
            );
        };
        signal("-STOP");
        window.wait_for("Trying again");
        signal("-CONT");
        window.wait_for("Attached to");
    }

    let address = game.1.clone();
    drop(game);
    window.wait_for("Not connected to");
    let _again = Game::start(&address);
    window
        .wait_for("Attached to")
        .wait_for("Breakpoint: “Munch” starts")
        .click("Detach")
        .wait("the sandbox", |window| !window.shows("Attached to") && window.shows("dog_position"));
}

#[test]
fn a_crowd_is_named_counted_filtered_and_chosen_from_the_game() {
    let mut game = Game::start_in(Path::new("."), "127.0.0.1:0", &["--sheep", "200"]);
    let mut window = window_on(pasture(), None);
    window
        .command("Attach to a game")
        .answer(&game.1)
        .answer(TOKEN)
        .wait_for("200 AGENTS")
        .wait_for("graze: ");
    window.wait_for("Dolly does walk_to");
    // Each sheep is in the picture, and one that is listed is there too.
    let times =
        |window: &Window, name: &str| window.labels().iter().filter(|label| *label == name).count();
    assert_eq!([times(&window, "Maggie"), times(&window, "Shaun 37")], [2, 1]);
    window.click("Filter the agents").write("shaun 37");
    assert_eq!([times(&window, "Maggie"), times(&window, "Shaun 37")], [1, 2]);
    game.type_line("Clover 12");
    window.wait_for("Clover 12 does walk_to");
}

#[test]
fn a_live_game_is_taken_back_kept_as_a_test_and_truly_rewound() {
    let game = Game::start("127.0.0.1:0");
    let mut window = window_on(pasture(), None);
    window.command("Attach to a game").answer(&game.1).answer(TOKEN).wait_for("Dolly does walk_to");
    window
        .chord(CTRL, Key::Num3)
        .command("Back a move")
        .command("Back a tick")
        .command("Back a tick");
    window.wait_for("to see what this agent would have done");

    change(&mut window, SHEEP, r#"Key("spot")})"#, r#"Key("spot"), "speed": 2.5})"#);
    window.wait_for("With today's files, Dolly gives walk_to(").wait_for("2.5) at ");
    window.command("this move must be played").wait_for("2 tests passed");
    let Window { folder, .. } = &window;
    let tested = tickwright(folder.path(), "test");
    assert!(String::from_utf8_lossy(&tested.stdout).contains("2 passed"));

    window.command("Play on from here").wait_for("Your edits reach the game").wait_for(", 2.5).");
    change(&mut window, SHEEP, r#", "speed": 2.5"#, "");
    window.wait_for("1 of 2 tests failed");
}

#[test]
fn a_playtests_fault_is_opened_taken_back_answered_and_kept_with_no_game() {
    let folder = pasture();
    std::fs::remove_dir_all(folder.path("data")).unwrap();
    let faulty = "world:position() + vec(0, 0) * (ctx.entity == 1 and {} or 1) +";
    folder.write(SHEEP, &folder.read(SHEEP).replace("world:position() +", faulty));
    let mut game = Game::start_in(folder.0.path(), "127.0.0.1:0", &["--project", "."]);
    let mut window = window_on(folder, None);
    window.wait("a recording", |window| window.path("fault.recording").exists());
    game.type_line("");
    window.wait("another", |window| window.path("pasture.recording").exists());
    drop(game);

    let mut window = window_on(Folder(window.folder, PathBuf::new()), Some("fault.recording"));
    window.wait_for("Faulted: 1").chord(CTRL, Key::Num3).wait_for("Shaun: ");
    assert!(window.shows("The dog"));
    window.command("this move must not be played").wait_for("1 of 1 test failed");
    assert!(window.path("data/worlds/pasture.ron").exists());

    change(&mut window, SHEEP, "(ctx.entity == 1 and {} or 1)", "world:dog()");
    window.wait_for("Shaun asks dog() at ").click("Supply the answer").answer("-3");
    window
        .wait_for("In the game it faulted")
        .wait_for("From you, and not from the game: dog() gives -3");
    change(&mut window, SHEEP, "world:dog()", "1");
    window.wait_for("1 test passed").click("Back to what happened");
    window.wait("the fault", |window| !window.shows("With today's files"));
}

#[test]
fn a_scenario_from_the_file_menu_answers_for_the_game_and_passes() {
    let mut window = window_on(pasture(), None);
    window
        .wait_for("1 test passed")
        .command("New test scenario")
        .answer("Stays calm")
        .wait_for("2 tests passed");
    assert!(window.saved("data/scenarios/stays_calm.ron").contains(r#""dog_is_near": false"#));
}

#[test]
fn with_its_manifest_a_game_that_is_not_running_is_checked_in_full() {
    assert_eq!(
        String::from_utf8(Command::new(&*EXAMPLE).arg("--manifest").output().unwrap().stdout)
            .unwrap(),
        read(PROJECT[2])
    );
    let texts = PROJECT.map(read);
    let folder = Folder::with(&[0, 1, 2].map(|place| (PROJECT[place], &*texts[place])));
    folder.run("check --deny-warnings", 0);
    std::fs::write(folder.0.path().join(PROJECT[0]), texts[0].replace("\"within\"", "\"withn\""))
        .unwrap();
    let checked = tickwright(folder.0.path(), "check");
    assert!(
        !checked.status.success()
            && String::from_utf8_lossy(&[checked.stdout, checked.stderr].concat())
                .contains("did you mean `within`")
    );
}
