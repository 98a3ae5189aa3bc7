//! Searches for the best deck, and shows how far ahead of the project's own it is.

use egui::{ProgressBar, Ui};
use tickwright_arena::PlayerSpec;
use tickwright_arena::markets;

use crate::editor::action::{Action, Dialog};
use crate::editor::look::icons;
use crate::editor::model::{Edit, decks};
use crate::editor::state::lab::training::TrainingRequest;
use crate::editor::ui::Cx;
use crate::editor::ui::transport::player_label;
use crate::editor::ui::widgets::{
    NumberField, banner, combo, heading, hint, primary, table, verdict,
};
use crate::lab::deck_search::{Found, Plan};

pub struct BalancePanel {
    plan: Plan,
}

impl Default for BalancePanel {
    fn default() -> Self {
        Self { plan: Plan::new(PlayerSpec::Greedy) }
    }
}

const ABOUT: &str = "Players will look for the best deck of Fantasy Markets. \
    Look first, and see whether any card is too strong.";

impl BalancePanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Grid::new("balance").spacing([10.0, 5.0]).show(ui, |ui| self.form(ui, cx));
            ui.add_space(4.0);
            ui.horizontal(|ui| self.controls(ui, cx));
            ui.add_space(4.0);
            let Some(job) = &cx.editor.lab.training.deck_search else {
                return hint(ui, ABOUT);
            };
            if let Some(why) = &job.failure {
                banner(ui, cx.theme, true, &format!("It cannot be done: {}", why.trim()), |_| {});
            } else if let Some(found) = &job.latest {
                findings(ui, cx, found, job.is_running);
            }
        });
    }

    fn form(&mut self, ui: &mut Ui, cx: &Cx<'_>) {
        ui.label("Played by");
        let players = cx
            .editor
            .players(markets::NAME)
            .into_iter()
            .map(|player| (player.clone(), player_label(&player)));
        combo(
            ui,
            "The player of every deck",
            "It plays both sides. Greedy is by far the quickest.",
            &mut self.plan.player,
            players,
            190.0,
        );
        ui.end_row();
        ui.label("With");
        ui.horizontal(|ui| {
            NumberField::new("Rounds", "Each tries 80 decks")
                .range(1..=1000)
                .suffix(" rounds")
                .show(ui, &mut self.plan.rounds);
            NumberField::new("Games a deck", "More games mean less luck")
                .range(2..=100_000)
                .suffix(" games a deck")
                .show(ui, &mut self.plan.games);
            NumberField::new("Games of the deck's check", "Unseen games, for the best deck")
                .range(20..=100_000)
                .suffix(" to check")
                .show(ui, &mut self.plan.check_games);
        });
        ui.end_row();
    }

    fn controls(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if let Some(job) = cx.editor.lab.training.deck_search.as_ref().filter(|job| job.is_running)
        {
            if ui.button(format!("{} Stop", icons::STOP)).clicked() {
                cx.push(Action::Train(TrainingRequest::StopDeckSearch));
            }
            let [done, all] =
                job.latest.as_ref().map_or([0, self.plan.rounds], |found| found.rounds);
            let stage = if done == all {
                "Checking".to_owned()
            } else {
                format!("Round {} of {all}", done + 1)
            };
            ui.add(ProgressBar::new(done as f32 / (all + 1) as f32).text(stage));
        } else if ui
            .add(primary(&format!("{} Find the best deck", icons::PLAY), cx.theme))
            .clicked()
        {
            cx.push(Action::Train(TrainingRequest::SearchDecks(self.plan.clone())));
        }
    }
}

fn findings(ui: &mut Ui, cx: &mut Cx<'_>, found: &Found, is_running: bool) {
    if !is_running {
        let is_sound = !found.checks.is_empty() && !found.is_far_ahead();
        verdict(
            ui,
            cx.theme,
            if is_sound { cx.theme.green() } else { cx.theme.amber() },
            &found.conclusion(),
        );
    }
    if found.cards.is_empty() {
        return;
    }
    if !is_running
        && ui
            .button("Keep as a deck…")
            .on_hover_text("Adds it to the project, as an edit that Undo takes back")
            .clicked()
    {
        let text = found.to_ron();
        let taken = cx.editor.live.checked.decks.clone();
        cx.push(Dialog::ask("The new deck's name", "found", move |name| {
            let name = crate::editor::model::cards::id_for(name);
            if name.is_empty() || taken.contains(&name) {
                return Err("give it a name that no deck has".to_owned());
            }
            Ok(Action::Edit(Edit::Write(
                "keeping a deck",
                vec![(decks::path_of(&name), text.clone())],
            )))
        }));
    }
    ui.columns(2, |columns| {
        heading(&mut columns[0], if is_running { "The best so far" } else { "The deck" });
        table(&mut columns[0], &found.list());
        if !found.checks.is_empty() {
            heading(&mut columns[1], "How it does");
            table(&mut columns[1], &found.scores());
        }
    });
}
