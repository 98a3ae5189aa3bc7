//! A user's own game, the example Prizes, through every command and through the editor's whole loop.

#[path = "../../examples/prizes/game.rs"]
mod game;

use std::path::PathBuf;
use std::sync::LazyLock;

use egui::{Key, Modifiers};
use tickwright::{Application, PanelContext, WorldPanel};

use crate::cli::{Folder, example};
use crate::window::{CTRL, Window, harness, harness_of};

const BIDDER: &str = "trees/prizes/bidder.ron";

/// A new project, in which the example's own binary is run.
fn project() -> Folder {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| example("prizes"));
    let folder = Folder(crate::cli::scratch(), PROGRAM.clone());
    folder.run("new .", 0);
    folder
}

fn window_of(application: Application) -> Window {
    let Folder(folder, _) = project();
    Window {
        harness: harness_of(application, Some(folder.path().to_owned()), Some(BIDDER)),
        folder,
    }
}

#[test]
fn it_conforms_and_is_short() {
    tickwright::world::conformance::check(&game::world(), 20).unwrap();
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/prizes"));
    let texts =
        files.into_iter().filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok());
    let lines: usize = texts.map(|text| text.lines().count()).sum();
    assert!((100..250).contains(&lines), "{lines}");
}

#[test]
fn the_commands_for_files_take_it() {
    let folder = project();
    folder.run("check --deny-warnings", 0);
    folder.run("fmt --check", 0);
    let definitions = folder.read("luals/worlds/prizes.lua");
    assert!(definitions.contains("best_bid") && !definitions.contains("mulligan"));
    assert_eq!(folder.json("run prizes/bidder --ticks 2", 0)[1]["root"], "success");
    folder.run("export prizes/bidder --out bidder.xml", 0);
    folder.run("import bidder.xml --into imported", 0);
    assert!(folder.run("completions bash", 0).0.contains("prizes"));

    // Seed 1 deals the first seat 3, 10, 13, 14 and 16, and the first prize is a small one.
    let scenario = r#"Scenario(format: 1, tree: "prizes/bidder", within: Move, must_play: ["3"])"#;
    folder.write("data/scenarios/small_prize.ron", scenario);
    assert_eq!(folder.json("test small_prize", 0)[0]["passed"], 1);
    folder.write("data/scenarios/small_prize.ron", &scenario.replace('3', "16"));
    assert!(folder.run("test small_prize", 1).0.contains("it did not play `16`, but `3`"));
}

#[test]
fn the_commands_for_one_game_take_it() {
    let folder = project();
    let played =
        folder.json("play prizes/bidder npc:miser maxn:2 --record games/it.replay", 0).remove(0);
    assert_eq!(played["moves"].as_array().unwrap().len(), 15);
    assert_eq!(played["hash"], folder.json("replay games/it.replay", 0)[0]["hash"]);
    // Five cards for each of three players, and then four.
    assert_eq!(folder.json("analyse --world prizes --perft 4", 0)[0]["perft"], 5 * 5 * 5 * 4);
    assert!(folder.run("play prizes/bidder greedy", 2).1.contains("takes 3 players, and not 2"));
    assert!(
        folder.run("play minimax:2 greedy greedy --world prizes", 2).1.contains("use `maxn:2`")
    );
    assert!(
        folder.run("play starter prizes/bidder greedy --world prizes", 1).1.contains("markets")
    );

    folder.run("study new trial games", 0);
    assert!(folder.run("study results trial", 0).0.contains("npc:miser"));
    let refusal = crate::cli::tickwright(folder.0.path(), "replay games/it.replay");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("`prizes`"));
}

#[test]
fn the_commands_for_many_games_take_it() {
    let folder = project();
    let batch = "simulate mcts:60 prizes/bidder random --games 90";
    let whole = folder.json(batch, 0).remove(0);
    let wins: Vec<u64> = serde_json::from_value(whole["wins"].clone()).unwrap();
    assert!(wins.len() == 3 && wins[0] > wins[2] && wins.iter().sum::<u64>() >= 90, "{wins:?}");
    for part in 1..=2 {
        folder
            .write(&format!("{part}.json"), &folder.run(&format!("{batch} --shard {part}/2"), 0).0);
    }
    assert_eq!(folder.json("merge 1.json 2.json", 0)[0], whole);

    folder.run("compare mcts:60 random --world prizes --against prizes/bidder --require better", 0);
    let (table, _) = folder.run("tournament random mcts:60 npc:miser --games 100", 0);
    assert!(table.lines().any(|line| line.trim_start().starts_with("1  mcts:60")), "{table}");

    // It fights for nothing, so nearly any other number is better.
    folder.write(BIDDER, &folder.read(BIDDER).replace("default: 3", "default: 6"));
    folder.run("tune prizes/bidder --against random --trials 8 --games 60 --check 300 --apply", 0);
    assert!(!folder.read(BIDDER).contains("default: 6"));
}

#[test]
fn the_commands_that_study_a_player_take_it() {
    let folder = project();
    let (csv, _) = folder.run("games --player prizes/bidder --against random --games 2", 0);
    assert!(csv.lines().count() == 31 && csv.contains("move_points_in_reach"), "{csv}");
    folder.run("learn copy --player prizes/bidder --games 60", 0);
    let report = folder.json("simulate learned:copy random random --games 90", 0).remove(0);
    assert!(report["wins"][0].as_u64() > report["wins"][1].as_u64(), "{report}");

    let lapses = |player: &str| {
        let command = format!("tells {player} --world prizes --games 6 --judge vegas:20");
        let output = std::process::Command::new(&folder.1)
            .args(command.split(' '))
            .current_dir(folder.0.path())
            .output();
        String::from_utf8(output.unwrap().stdout)
            .unwrap()
            .contains("a lower card would have lost as well")
    };
    assert!(lapses("random") && !lapses("npc:miser"));

    folder.write(
        "data/npcs/miser.ron",
        r#"Npc(format: 1, tree: "prizes/bidder", settings: {"thrift": 7})"#,
    );
    assert!(folder.run("check", 1).1.contains("thrift"));
    folder.write("data/npcs/miser.ron", "Npc(format: 1");
    assert!(folder.run("play npc:miser greedy greedy", 1).1.contains("data/npcs/miser.ron"));
}

#[test]
fn a_person_plays_it_by_clicking_and_sees_only_their_own_hand() {
    let mut window = window_of(Application::new().world(game::world()));
    window.wait_for("to move").command("Play against this tree").wait_for("Your move: bid a card");
    let faces = |window: &Window| {
        window
            .labels()
            .iter()
            .filter(|label| label.starts_with("Bid ") && !label.contains("node"))
            .count()
    };
    assert_eq!(faces(&window), 5);
    assert_eq!(faces(window.click("Show everything")), 15);
    window.click("Show everything").click("Bid 16").wait_for("Player bids 16");
    assert!(window.command("Rules of the game").shows("The highest takes the prize"));
}

#[test]
fn the_whole_loop_works_in_it() {
    let mut window = window_of(Application::new().world(game::world()));
    window.chord(CTRL, Key::Num3).wait_for("to move").keys(&[Key::F12]).wait_for("Bidder bids 3");
    window
        .click("Bidder bids 3")
        .wait_for("“Fight for it” failed, because “A large prize” was false");
    window.click("Keep as a test: this move must not be played").wait_for("1 of 23 tests failed");

    window.click("A large prize node").keys(&[Key::D]).wait_for("23 tests passed");
    window.chord(Modifiers::SHIFT, Key::F5).wait_for("First difference").wait_for("Bidder bids 16");
    window.chord(CTRL, Key::S);
    let Window { folder, .. } = window;
    assert_eq!(Folder(folder, example("prizes")).json("test bidder", 0)[0]["passed"], 1);
}

#[test]
fn its_replay_is_shown_by_a_program_that_lacks_the_world() {
    let project = project();
    project.run("play prizes/bidder greedy greedy --record it.replay", 0);
    let Folder(folder, _) = project;
    let replay = folder.path().join("it.replay");
    let mut window =
        Window { harness: harness(Some(folder.path().to_owned()), replay.to_str()), folder };
    window.wait_for("Timeline").keys(&[Key::F12]).wait_for("Bidder bids 3");
    assert!(window.shows("Bid 10"), "{:#?}", window.labels());
}

struct Buttons;

impl WorldPanel for Buttons {
    fn table(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_, '_>) {
        if context.person_to_move().is_some() {
            for notation in context.legal_moves() {
                if ui.button(format!("Throw {notation}")).clicked() {
                    context.play(notation);
                }
            }
        }
        context.show_picture(ui);
    }

    fn workshop(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_, '_>) -> bool {
        const MISER: &str = "data/npcs/miser.ron";
        if let Some(text) = context.read(MISER)
            && ui.button("Make the miser meaner").clicked()
        {
            context.write("meanness", MISER, &text.replace("0.3", "0.9"));
        }
        true
    }
}

#[test]
fn a_panel_of_its_own_can_play_and_edit() {
    let mut window = window_of(Application::new().world(game::world()).panel("prizes", || Buttons));
    window.wait_for("to move").command("Play against this tree").wait_for("Throw 13");
    window.click("Throw 13").wait_for("Player bids 13");
    window.chord(CTRL, Key::Num4).wait_for("meaner").click("Make the miser meaner");
    assert!(window.saved("data/npcs/miser.ron").contains("0.9"));
}
