//! The editor, attached over loopback to the example game in a process of its own.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use egui::Key;

use crate::cli::{Folder, tickwright};
use crate::window::{CTRL, Window, harness};

const TOKEN: &str = "for-this-test";
const PROJECT: [&str; 3] = ["trees/sheep.ron", "scripts/sheep.lua", "data/worlds/pasture.ron"];

static EXAMPLE: LazyLock<PathBuf> = LazyLock::new(|| crate::cli::example("pasture"));

fn read(path: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/pasture").join(path),
    )
    .unwrap()
    .replace("\r\n", "\n")
}

struct Game(Child, String);

impl Game {
    fn start(address: &str) -> Self {
        let mut command = Command::new(&*EXAMPLE);
        let mut child = command
            .env("TICKWRIGHT_TOKEN", TOKEN)
            .env("TICKWRIGHT_ADDRESS", address)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
        Self(child, line.split_whitespace().last().unwrap().to_owned())
    }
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
        .wait_for("Start that game")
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
    assert!(window.shows("Entity 2") && window.saved(PROJECT[2]) == files[2].1);

    window
        .command("Send an event")
        .answer("bark")
        .answer("vec(1, 2)")
        .keys(&[Key::F5])
        .wait_for("event bark vec(1, 2)");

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
        .wait_for("Start that game");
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
