//! Marks a player's numbers, sets a goal, and shows the search for better values.

use clap::ValueEnum;
use egui::{Button, ProgressBar, TextEdit, Ui};
use egui_plot::{HLine, Line, LineStyle, Points};
use tickwright_arena::{MatchSetup, PlayerSpec};

use super::form::{at_the_table, checklist};
use super::plots;
use crate::editor::action::Action;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::state::lab::task::in_words;
use crate::editor::state::lab::training::TrainingRequest;
use crate::editor::ui::Cx;
use crate::editor::ui::transport::player_label;
use crate::editor::ui::widgets::{
    NumberField, banner, combo, complain, explain_disabled, heading, named, primary, prose, table,
    verdict,
};
use crate::lab::tuning::numbers::{Number, numbers};
use crate::lab::tuning::{Goal, Method, Plan, Progress};
use crate::text::words::{capitalised, clipped};

const NO_NUMBERS: &str = "This player has no numbers. \
    Give its tree a Number key with a default, or a leaf with a numeric argument.";

/// The numbers that could be tuned in a player, kept until the player or the files change.
struct FoundNumbers {
    player: PlayerSpec,
    revision: u64,
    numbers: Result<Vec<Number>, String>,
}

pub struct TunePanel {
    /// The player to tune. It follows the one at the table until it is chosen here.
    player: Option<PlayerSpec>,
    /// The seat that the player is tuned in, where the roles differ.
    seat: usize,
    opponents: Vec<PlayerSpec>,
    goal: Goal,
    method: Method,
    /// How many trials to make, how many games each plays, and how many games check the result.
    counts: [usize; 3],
    found: Option<FoundNumbers>,
}

impl Default for TunePanel {
    fn default() -> Self {
        Self {
            player: None,
            seat: 0,
            opponents: Vec::new(),
            goal: Goal::Wins,
            method: Method::default(),
            counts: [Plan::TRIALS, Plan::GAMES, Plan::CHECK_GAMES],
            found: None,
        }
    }
}

impl TunePanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let mut setup = at_the_table(cx);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Grid::new("tuning")
                .spacing([10.0, 5.0])
                .show(ui, |ui| self.form(ui, cx, &mut setup));
            self.controls(ui, cx, setup);
            match cx.editor.lab.training.tuning.as_ref() {
                Some(job) if let Some(why) = &job.failure => banner(
                    ui,
                    cx.theme,
                    true,
                    &format!("It cannot be done: {}", why.trim()),
                    |_| {},
                ),
                Some(job) if let Some(found) = &job.latest => {
                    self.findings(ui, cx, found, job.is_running)
                }
                _ => {}
            }
            heading(ui, "The numbers to tune, and their ranges");
            self.number_list(ui, cx);
        });
    }

    fn number_list(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        match self.found.as_ref().map(|found| &found.numbers) {
            Some(Ok(numbers)) if !numbers.is_empty() => {
                egui::Grid::new("marks").striped(true).show(ui, |ui| {
                    for number in numbers {
                        mark(ui, cx, number);
                    }
                });
            }
            Some(Err(why)) => {
                ui.label(prose(&capitalised(why), 13.5, cx.theme.amber()));
            }
            _ => {
                ui.weak(NO_NUMBERS);
            }
        }
    }

    /// Gives the player's numbers that have a range, which are the ones that are tuned.
    fn marked_numbers(&self) -> impl Iterator<Item = &Number> {
        let numbers = self.found.iter().flat_map(|found| found.numbers.iter().flatten());
        numbers.filter(|number| number.range.is_some())
    }

    fn form(&mut self, ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup) {
        let all = cx.editor.players(&setup.world);
        let player = self.player_row(ui, &all, setup);
        self.find_numbers(cx, &player);
        self.seat_player(cx, setup, player);
        self.opponents_row(ui, &all, setup);
        ui.label("For");
        ui.horizontal(|ui| self.goal(ui));
        ui.end_row();
        ui.label("By");
        let methods = Method::value_variants().iter().filter_map(|method| {
            Some((*method, capitalised(&method.to_possible_value()?.get_name().replace('-', " "))))
        });
        combo(ui, "The method", "How to search", &mut self.method, methods, 190.0);
        ui.end_row();
        ui.label("With");
        ui.horizontal(|ui| {
            let fields = [
                ("Trials", " trials", 2, "How many sets of values to try"),
                ("Games a trial", " games each", 2, "More games mean less luck"),
                (
                    "Games of the check",
                    " to check",
                    20,
                    "Unseen games, for the old values and the new",
                ),
            ];
            for (count, (name, suffix, least, tip)) in self.counts.iter_mut().zip(fields) {
                NumberField::new(name, tip).range(least..=100_000).suffix(suffix).show(ui, count);
            }
        });
        ui.end_row();
    }

    fn player_row(&mut self, ui: &mut Ui, all: &[PlayerSpec], setup: &MatchSetup) -> PlayerSpec {
        let tunable: Vec<_> = all
            .iter()
            .filter(|player| matches!(player, PlayerSpec::Tree(_) | PlayerSpec::Npc(_)))
            .collect();
        let usual = [self.player.as_ref(), Some(setup.player(0)), tunable.first().copied()]
            .into_iter()
            .flatten()
            .find(|player| tunable.contains(player));
        let before = usual.cloned().unwrap_or(PlayerSpec::Greedy);
        let mut player = before.clone();
        ui.label("Tune");
        combo(
            ui,
            "The player to tune",
            "A tree or an NPC",
            &mut player,
            tunable.iter().map(|&player| (player.clone(), player_label(player))),
            190.0,
        );
        ui.end_row();
        if player != before {
            self.player = Some(player.clone());
        }
        player
    }

    fn find_numbers(&mut self, cx: &Cx<'_>, player: &PlayerSpec) {
        let workspace = &cx.editor.workspace;
        let manifest = &cx.editor.live.checked.manifest;
        let is_current = self
            .found
            .as_ref()
            .is_some_and(|found| found.player == *player && found.revision == workspace.revision);
        if is_current || manifest.calls.is_empty() {
            return;
        }
        self.found = Some(FoundNumbers {
            player: player.clone(),
            revision: workspace.revision,
            numbers: numbers(&workspace.sources(), manifest, player)
                .map_err(|error| in_words(&error)),
        });
    }

    fn seat_player(&mut self, cx: &Cx<'_>, setup: &mut MatchSetup, player: PlayerSpec) {
        let seating = cx.editor.seating();
        let spec = seating.spec(&setup.world);
        // In unlike roles, a player is tuned in the seat that it has, or that it is the usual tree of.
        let is_its_own = |&seat: &usize| {
            *setup.player(seat) == player
                || seating.usual_tree(spec, seat).as_ref() == Some(&player)
        };
        self.seat =
            (0..setup.seats()).find(is_its_own).filter(|_| !spec.seats.are_alike()).unwrap_or(0);
        seating.sit(setup, self.seat, player);
    }

    fn opponents_row(&mut self, ui: &mut Ui, all: &[PlayerSpec], setup: &MatchSetup) {
        self.opponents.retain(|opponent| all.contains(opponent));
        if self.opponents.is_empty() {
            self.opponents.push(
                Some(setup.player((self.seat + 1) % setup.seats()).clone())
                    .filter(|seated| all.contains(seated))
                    .unwrap_or(PlayerSpec::Greedy),
            );
        }
        ui.label("Against");
        let names = self.opponents.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let menu = egui::ComboBox::from_id_salt("opponents")
            .width(190.0)
            .selected_text(clipped(&names, 26));
        let menu = menu
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show_ui(ui, |ui| checklist(ui, all, &mut self.opponents, player_label));
        named(
            menu.response,
            "Its opponents",
            "They share the games evenly. The world and the decks are those at the table.",
        );
        ui.end_row();
    }

    fn goal(&mut self, ui: &mut Ui) {
        let goals = [
            (Goal::Wins, "The most wins"),
            (Goal::Target(0.35), "A win rate of"),
            (Goal::Score("world:turn()".to_owned()), "The highest Lua score"),
        ];
        let before = goals
            .iter()
            .position(|(goal, _)| {
                std::mem::discriminant(goal) == std::mem::discriminant(&self.goal)
            })
            .unwrap_or(0);
        let mut chosen = before;
        combo(
            ui,
            "The goal",
            "What to aim for",
            &mut chosen,
            goals.iter().map(|(_, name)| (*name).to_owned()).enumerate(),
            190.0,
        );
        if chosen != before {
            self.goal = goals[chosen].0.clone();
        }
        match &mut self.goal {
            Goal::Wins => {}
            Goal::Target(share) => {
                let mut percent = (*share * 100.0).round();
                NumberField::new("The target", "A draw counts as half a win")
                    .range(1..=99)
                    .whole(true)
                    .suffix("%")
                    .show(ui, &mut percent);
                *share = percent / 100.0;
            }
            Goal::Score(lua) => {
                let tip =
                    "An expression, worked out at the end of each game. It sees world and bb.";
                named(ui.add(TextEdit::singleline(lua).code_editor()), "The score", tip);
            }
        }
    }

    fn controls(&self, ui: &mut Ui, cx: &mut Cx<'_>, setup: MatchSetup) {
        let job = cx.editor.lab.training.tuning.as_ref();
        let so_far = job.and_then(|job| job.latest.as_ref());
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if job.is_some_and(|job| job.is_running) {
                if ui
                    .button(format!("{} Stop", icons::STOP))
                    .on_hover_text("It can be resumed, even on another day")
                    .clicked()
                {
                    cx.push(Action::Train(TrainingRequest::StopTuning));
                }
                let (stage, [done, all]) =
                    so_far.map_or(("Beginning", [0, 1]), |found| (found.stage, found.games));
                ui.add(
                    ProgressBar::new(done as f32 / all as f32)
                        .text(format!("{stage}: {done} games")),
                );
                return;
            }
            let is_marked = self.marked_numbers().next().is_some();
            let verb = if so_far.is_some_and(|found| found.checked.is_none()) {
                "Resume tuning"
            } else {
                "Start tuning"
            };
            let button =
                ui.add_enabled(is_marked, primary(&format!("{} {verb}", icons::PLAY), cx.theme));
            if explain_disabled(button, (!is_marked).then_some("tick a number below first"))
                .clicked()
            {
                let mut plan = Plan::new(setup, self.opponents.clone());
                plan.seat = self.seat;
                plan.goal = self.goal.clone();
                plan.method = self.method;
                [plan.trials, plan.games, plan.check_games] = self.counts;
                cx.push(Action::Train(TrainingRequest::Tune(Box::new(plan))));
            }
        });
    }

    fn findings(&self, ui: &mut Ui, cx: &mut Cx<'_>, found: &Progress, is_running: bool) {
        ui.add_space(4.0);
        let is_good = found.checked.as_ref().is_some_and(|checked| checked.is_better);
        if !is_running {
            verdict(
                ui,
                cx.theme,
                if is_good && !found.misses_target() { cx.theme.green() } else { cx.theme.amber() },
                &found.conclusion(),
            );
        }
        if let Some(checked) = &found.checked {
            let is_used =
                self.marked_numbers().map(|number| number.value).eq(checked.values.iter().copied());
            let label = if is_used { "These numbers are in use" } else { "Use the new numbers" };
            let button = ui.add_enabled(
                !is_used,
                if is_good { primary(label, cx.theme) } else { Button::new(label) },
            );
            if button.on_hover_text("An edit like any other, which Undo takes back").clicked() {
                cx.push(Action::Train(TrainingRequest::UseTuned));
            }
        }
        plot(ui, cx.theme, found);
        if found.checked.is_some() {
            table(ui, &found.changes());
        }
    }
}

/// Shows a number, with a checkbox that marks it for tuning and the range to search.
fn mark(ui: &mut Ui, cx: &mut Cx<'_>, number: &Number) {
    let mut is_marked = number.range.is_some();
    ui.checkbox(&mut is_marked, clipped(&number.label(), 40)).on_hover_text(&number.file);
    ui.weak(number.value.to_string());
    let mut range = is_marked.then(|| number.range.unwrap_or(number.usual_range()));
    if let Some((low, high)) = &mut range {
        let speed = (*high - *low) / 200.0;
        for (end, name) in [(low, "from"), (high, "to")] {
            NumberField::new(&format!("{} {name}", number.label()), "")
                .range(number.bounds.0..=number.bounds.1)
                .speed(speed)
                .prefix(format!("{name}  "))
                .on_leaving()
                .show(ui, end);
        }
    }
    match range {
        _ if range == number.range => {}
        Some((low, high)) if low >= high => complain(
            ui.ctx(),
            format!("a range cannot run from {low} to {high}, so it is left as it was"),
        ),
        _ => cx.push(Action::Train(TrainingRequest::Mark(number.clone(), range))),
    }
    ui.end_row();
}

fn plot(ui: &mut Ui, theme: Theme, found: &Progress) {
    heading(ui, "Each trial, and the best so far");
    let numbered = |values: &mut dyn Iterator<Item = f64>| {
        (1..).zip(values).map(|(trial, value)| [f64::from(trial), value]).collect::<Vec<_>>()
    };
    let plot = plots::fixed("trials", theme)
        .include_x(0.0)
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|input| {
            // This gives from two to ten labels, whatever the scale.
            [10_f64.powf(((input.bounds.1 - input.bounds.0) / 1.5).log10().floor()); 3]
        }))
        .y_axis_formatter(|mark, _| found.shown(mark.value).replace(".0%", "%"))
        .label_formatter(|_| None);
    let plot = plot.show(ui, |plot| {
        if let Goal::Target(target) = found.goal {
            plot.hline(
                HLine::new("", target).color(theme.green()).style(LineStyle::dashed_loose()),
            );
        }
        plot.points(
            Points::new("", numbered(&mut found.trials.iter().copied()))
                .radius(2.5)
                .color(theme.muted()),
        );
        plot.line(Line::new("", numbered(&mut found.best_so_far())).color(theme.blue()).width(2.0));
    });
    plot.response.accessible_name("Plot of the trials");
}
