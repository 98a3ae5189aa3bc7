//! Trains a model on games, and shows how good it is and what it goes by.

use egui::{ProgressBar, Rect, Sense, TextEdit, Ui, pos2, vec2};
use tickwright_arena::MatchSetup;
use tickwright_arena::lab::Batch;
use tickwright_arena::learning::{Features, Model, Trained};

use super::form::at_the_table;
use crate::editor::action::{Action, Dialog};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::state::lab::training::{Games, Lesson, TrainingRequest};
use crate::editor::ui::Cx;
use crate::editor::ui::transport::player_label;
use crate::editor::ui::widgets::{
    NumberField, banner, combo, heading, hint, named, primary, prose, table, verdict,
};
use crate::lab::learning::{self, MOST_GAMES, PREDICTORS};
use crate::text::words::{capitalised, count};

/// How many of a predictor's features are drawn.
const SHOWN: usize = 10;

const ABOUT: &str = "A model predicts who wins, and what a player does next. \
    It can play, judge positions for a search, or give an NPC a style.";

/// Where the games to learn from come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    NewGames,
    Replays,
    Records,
}

pub struct LearnPanel {
    name: String,
    origin: Origin,
    is_network: bool,
    /// The folder of replays and the file of records are relative to the project, unless they are absolute.
    folder: String,
    file: String,
    /// The player to learn from and its opponent. They follow those at the table until they are chosen here.
    players: [Option<tickwright_arena::PlayerSpec>; 2],
    games: usize,
}

impl Default for LearnPanel {
    fn default() -> Self {
        Self {
            name: "meta".to_owned(),
            origin: Origin::NewGames,
            is_network: false,
            file: "records.csv".to_owned(),
            folder: "replays".to_owned(),
            players: [None, None],
            games: 400,
        }
    }
}

impl LearnPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let games = egui::Grid::new("learning")
                .spacing([10.0, 5.0])
                .show(ui, |ui| self.form(ui, cx))
                .inner;
            ui.add_space(4.0);
            ui.horizontal(|ui| self.controls(ui, cx, games));
            ui.add_space(4.0);
            match cx.editor.lab.training.learning.as_ref().map(|job| (&job.failure, &job.latest)) {
                Some((Some(why), _)) => banner(
                    ui,
                    cx.theme,
                    true,
                    &format!("It cannot be done: {}", why.trim()),
                    |_| {},
                ),
                Some((_, Some(Lesson::Trained(path, trained)))) => {
                    findings(ui, cx.theme, path, trained)
                }
                Some((_, Some(Lesson::Written(file)))) => {
                    verdict(ui, cx.theme, cx.theme.green(), &format!("Wrote {}.", file.display()))
                }
                Some(_) => {}
                None => hint(ui, ABOUT),
            }
        });
    }

    /// Shows the fields, and gives the games that they describe.
    fn form(&mut self, ui: &mut Ui, cx: &Cx<'_>) -> Games {
        let mut setup = at_the_table(cx);
        self.origin_rows(ui, cx, &mut setup);
        if self.origin != Origin::Records {
            ui.label(if self.origin == Origin::Replays { "The latest" } else { "How many" });
            NumberField::new("Games to learn from", "One in five is held out, to test the model")
                .range(1..=MOST_GAMES)
                .suffix(" games")
                .show(ui, &mut self.games);
            ui.end_row();
        }
        ui.label("Kind");
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.is_network, false, "Linear")
                .on_hover_text("Quick, and its file can be read");
            ui.radio_value(&mut self.is_network, true, "Network")
                .on_hover_text("Slower, and finds features that matter only together");
        });
        ui.end_row();
        ui.label("The model");
        named(
            ui.add_sized([190.0, 22.0], TextEdit::singleline(&mut self.name)),
            "The model's name",
            "One that has the world's name draws the chance of winning on the timeline",
        );
        ui.end_row();
        let project = &cx.editor.workspace.folder;
        match self.origin {
            Origin::NewGames => Games::Played(Box::new(Batch::new(setup, self.games))),
            Origin::Replays => Games::Replays(project.join(self.folder.trim()), self.games),
            Origin::Records => Games::Records(project.join(self.file.trim()), Box::new(setup)),
        }
    }

    fn origin_rows(&mut self, ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup) {
        ui.label("From");
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.origin, Origin::NewGames, "New games")
                .on_hover_text("In the world that is at the table");
            ui.radio_value(&mut self.origin, Origin::Replays, "Replays")
                .on_hover_text("A person's moves, or if there is none, both seats'");
            let tip =
                "A table of moves from your game's telemetry, in the world that is at the table";
            self.is_network |= ui
                .radio_value(&mut self.origin, Origin::Records, "Records")
                .on_hover_text(tip)
                .changed();
        });
        ui.end_row();
        if self.origin == Origin::Records {
            ui.label("In the file");
            let tip = "CSV with the columns game and move. Within the project, or a whole path";
            named(
                ui.add_sized([190.0, 22.0], TextEdit::singleline(&mut self.file)),
                "The file of records",
                tip,
            );
            ui.end_row();
        } else if self.origin == Origin::Replays {
            ui.label("In the folder");
            named(
                ui.add_sized([190.0, 22.0], TextEdit::singleline(&mut self.folder)),
                "The folder of replays",
                "Within the project, or a whole path",
            );
            ui.end_row();
        } else {
            self.player_rows(ui, cx, setup);
        }
    }

    /// Picks the player to learn from and its opponent, who takes every other seat of `setup`.
    fn player_rows(&mut self, ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup) {
        let all = cx.editor.players(&setup.world);
        for (seat, (title, name)) in
            [("Of", "The player to learn from"), ("Against", "Its opponent")]
                .into_iter()
                .enumerate()
        {
            let before = self.players[seat]
                .clone()
                .filter(|player| all.contains(player))
                .unwrap_or(setup.player(seat.min(setup.seats() - 1)).clone());
            let mut player = before.clone();
            ui.label(title);
            combo(
                ui,
                name,
                "Any player",
                &mut player,
                all.iter().map(|player| (player.clone(), player_label(player))),
                190.0,
            );
            ui.end_row();
            if player != before {
                self.players[seat] = Some(player.clone());
            }
            for filled in if seat == 0 { 0..1 } else { 1..setup.seats() } {
                cx.editor.seating().sit(setup, filled, player.clone());
            }
        }
    }

    fn controls(&self, ui: &mut Ui, cx: &mut Cx<'_>, games: Games) {
        if let Some(job) = cx.editor.lab.training.learning.as_ref().filter(|job| job.is_running) {
            if ui
                .button(format!("{} Cancel", icons::STOP))
                .on_hover_text("Nothing is kept")
                .clicked()
            {
                cx.push(Action::Train(TrainingRequest::StopLearning));
            }
            let [done, all] =
                if let Some(Lesson::Gathering(games)) = job.latest { games } else { [0, 1] };
            ui.add(ProgressBar::new(done as f32 / all as f32).text(if done == all {
                "Training".to_owned()
            } else {
                count(done, "game")
            }));
        } else if let Games::Played(batch) = &games
            && let Err(why) = Features::of_spec(cx.editor.seating().spec(&batch.world))
        {
            ui.label(prose(&capitalised(&why.to_string()), 13.5, cx.theme.amber()));
        } else {
            if ui
                .add(primary(&format!("{} Train", icons::BRAIN), cx.theme))
                .on_hover_text("Writes the model, as an edit that Undo takes back")
                .clicked()
            {
                cx.push(Action::Train(TrainingRequest::Learn {
                    name: self.name.trim().to_owned(),
                    games: games.clone(),
                    is_network: self.is_network,
                }));
            }
            if ui
                .button("Export as CSV…")
                .on_hover_text("A row for each move of these games, with its position and outcome")
                .clicked()
            {
                let folder = cx.editor.workspace.folder.clone();
                cx.push(Dialog::ask(
                    "The file to write, in the project's folder",
                    "games.csv",
                    move |name| match name.to_lowercase().ends_with(".csv") {
                        true => Ok(Action::Train(TrainingRequest::WriteCsv(
                            folder.join(name),
                            games.clone(),
                        ))),
                        false => Err("end the name in .csv".to_owned()),
                    },
                ));
            }
        }
    }
}

fn findings(ui: &mut Ui, theme: Theme, path: &str, trained: &Trained) {
    let [games, held_out] = trained.games;
    let name =
        path.trim_start_matches(Model::FOLDER).rsplit_once('.').map_or(path, |(name, _)| name);
    verdict(
        ui,
        theme,
        theme.green(),
        &format!("Trained {name} on {}, and tested it on {held_out} others.", count(games, "game")),
    );
    ui.weak(format!(
        "Seat it as learned:{name}, search with minimax:2,model={name}, or have an NPC follow it."
    ));
    table(ui, &learning::accuracies(&trained.assessments));
    for doubt in learning::doubts(&trained.assessments) {
        ui.colored_label(theme.amber(), doubt);
    }
    ui.columns(2, |columns| {
        for ((ui, (title, _)), shares) in
            columns.iter_mut().zip(PREDICTORS).zip(&trained.importance)
        {
            heading(ui, &format!("{title}: what matters"));
            let Some((_, most)) = shares.first() else {
                ui.weak("Too few games were won to learn this.");
                continue;
            };
            for (feature, share) in shares.iter().take(SHOWN) {
                importance_bar(ui, theme, feature, *share, *most);
            }
        }
    });
}

/// Draws how much a feature matters, as a bar that is full at `most`.
fn importance_bar(ui: &mut Ui, theme: Theme, feature: &str, share: f64, most: f64) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width() - 8.0, 18.0), Sense::hover());
    let (colour, way) = if share < 0.0 { (theme.red(), "against") } else { (theme.green(), "for") };
    let bar = Rect::from_min_size(
        rect.min,
        vec2(rect.width() * (share / most).abs() as f32, rect.height()),
    );
    let painter = ui.painter_at(rect);
    let font = egui::TextStyle::Body.resolve(ui.style());
    painter.rect_filled(bar, 3.0, theme.tint(colour, 0.3));
    painter.text(
        pos2(rect.left() + 5.0, rect.center().y),
        egui::Align2::LEFT_CENTER,
        feature.replace('_', " "),
        font.clone(),
        theme.text(),
    );
    painter.text(
        pos2(rect.right() - 4.0, rect.center().y),
        egui::Align2::RIGHT_CENTER,
        format!("{:+.0}%", 100.0 * share),
        font,
        theme.text(),
    );
    response.on_hover_text(format!("More of this counts {way} it"));
}
