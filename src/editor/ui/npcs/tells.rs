//! What may give a player away, under the four headings that judges go by.

use egui::{Button, ProgressBar, RichText, Sense, Ui};
use egui_plot::{Bar, BarChart, FilledArea, Legend};
use tickwright_arena::PlayerSpec;
use tickwright_arena::lab::Batch;
use tickwright_arena::tells::{Criterion, Timing};

use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::prefs::docks::Panel;
use crate::editor::state::lab::believability::{Examined, Inquiry};
use crate::editor::ui::Cx;
use crate::editor::ui::lab::at_the_table;
use crate::editor::ui::lab::plots;
use crate::editor::ui::transport::player_label;
use crate::editor::ui::widgets::{
    ListRow, NumberField, banner, combo, hint, primary, table, verdict,
};
use crate::editor::worker::Request;
use crate::lab::tells;

pub struct TellsPanel {
    /// The player to examine. It is the seated one, until another is picked here.
    player: Option<PlayerSpec>,
    games: usize,
}

impl Default for TellsPanel {
    fn default() -> Self {
        Self { player: None, games: 40 }
    }
}

impl TellsPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.horizontal_wrapped(|ui| self.form(ui, cx));
        let job = cx.editor.lab.tells.as_ref();
        let theme = cx.theme;
        if let Some(why) = job.and_then(|job| job.failure.as_ref()) {
            return banner(ui, theme, true, &format!("It cannot be done: {}", why.trim()), |_| {});
        }
        let Some(found) = job.and_then(|job| job.latest.as_ref()) else {
            let promise = "Press Look to play some games, and see what may give this player away: its timing, expertise, personality and habits.";
            return hint(ui, if job.is_some() { "Playing the first game…" } else { promise });
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| report(ui, cx, found));
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let mut setup = at_the_table(cx);
        let spec = cx.editor.seating().spec(&setup.world);
        let players = cx.editor.players(&spec.name);
        if cx.reveal.is_some()
            || self.player.as_ref().is_some_and(|player| !players.contains(player))
        {
            self.player = None;
        }
        let is_npc = |player: &&PlayerSpec| matches!(player, PlayerSpec::Npc(_));
        let seated = live
            .setup
            .all_players()
            .find(is_npc)
            .or(players.iter().find(is_npc))
            .or(Some(setup.player(0)));
        let before = self.player.as_ref().or(seated).cloned().unwrap_or(PlayerSpec::Greedy);
        let mut player = before.clone();
        combo(
            ui,
            "Whose tells",
            "Any player",
            &mut player,
            players.iter().map(|player| (player.clone(), player_label(player))),
            140.0,
        );
        if player != before {
            self.player = Some(player.clone());
        }
        let tip = "In the world on the table, against its usual tree, or greedy if there is none";
        NumberField::new("Games to look at", tip)
            .range(1..=1000)
            .suffix(" games")
            .show(ui, &mut self.games);
        if let Some(job) = cx.editor.lab.tells.as_ref().filter(|job| job.is_running) {
            if ui.button("Cancel").on_hover_text("Keep what has been seen").clicked() {
                cx.push(Action::CancelTells);
            }
            let done = job
                .latest
                .as_ref()
                .map_or(0.0, |found| found.tells.games() as f32 / found.planned as f32);
            ui.add(ProgressBar::new(done).desired_width(160.0).corner_radius(4));
        } else {
            if ui.add(primary("Look", cx.theme)).on_hover_text("With your unsaved edits").clicked()
                || cx.reveal.is_some()
            {
                let rival = spec
                    .usual_tree
                    .clone()
                    .map(PlayerSpec::Tree)
                    .filter(|usual| players.contains(usual));
                for seat in 0..setup.seats() {
                    *setup.player_mut(seat) = if seat == 0 {
                        player.clone()
                    } else {
                        rival.clone().unwrap_or(PlayerSpec::Greedy)
                    };
                    *setup.deck_mut(seat) = None;
                }
                setup.seed = 1;
                cx.push(Action::Inquire(Inquiry::TellsOf(Box::new(Batch::new(setup, self.games)))));
            }
            cx.command_button(ui, Button::new("A person's replays…"), Command::TellsOfReplays);
        }
    }
}

fn report(ui: &mut Ui, cx: &mut Cx<'_>, examined: &Examined) {
    let found = &examined.tells;
    let theme = cx.theme;
    let flags = found.flags();
    verdict(
        ui,
        theme,
        if flags.is_empty() { theme.green() } else { theme.amber() },
        &tells::conclusion(&examined.name, found),
    );
    ui.weak(tells::CAVEAT);
    for (criterion, title) in tells::HEADINGS {
        ui.add_space(8.0);
        ui.label(RichText::new(title).size(15.0).color(theme.blue()));
        for flag in flags.iter().filter(|flag| flag.criterion == criterion) {
            banner(ui, theme, false, &flag.text, |_| {});
        }
        match criterion {
            _ if let Some(lack) = tells::lacking(found, criterion) => {
                ui.weak(lack);
            }
            Criterion::ThinkTime => {
                ui.label(tells::comparison(found));
                histogram(ui, theme, &found.timing());
                table(ui, &tells::timing(found));
            }
            Criterion::Expertise => {
                ui.label(tells::expertise(found));
                lapses(ui, cx, examined, None, "Blunders");
            }
            Criterion::Personality => table(ui, &tells::style(found)),
            Criterion::GoodPractice => {
                for (place, habit) in found.habits.iter().enumerate() {
                    lapses(ui, cx, examined, Some(place), &habit.doc);
                }
            }
        }
    }
}

/// Lists the lapses from one habit or, with no habit, the blunders. A click opens one at its moment.
fn lapses(ui: &mut Ui, cx: &mut Cx<'_>, examined: &Examined, habit: Option<usize>, title: &str) {
    let lapses: Vec<_> =
        examined.tells.lapses.iter().filter(|lapse| lapse.habit == habit).collect();
    let title = format!(
        "{title}   {:.2} a game",
        lapses.len() as f64 / examined.tells.games().max(1) as f64
    );
    let shown =
        egui::CollapsingHeader::new(title).id_salt(habit).enabled(!lapses.is_empty()).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                egui::ScrollArea::vertical()
                    .min_scrolled_height(220.0)
                    .max_height(220.0)
                    .show_rows(ui, ListRow::HEIGHT, lapses.len(), |ui, rows| {
                        for lapse in &lapses[rows] {
                            let title = tells::sentence(lapse);
                            let detail = format!("game {}", lapse.game);
                            let row = ListRow {
                                icon: (cx.theme.amber(), icons::FILM_STRIP),
                                title: &title,
                                detail: &detail,
                                selected: false,
                            };
                            if row
                                .show(ui, cx.theme, Sense::click())
                                .on_hover_text(format!("{title}.\nClick to open this moment."))
                                .clicked()
                            {
                                cx.push(Action::Debug(examined.open(lapse)));
                                cx.ask(Request::Caption(format!("{title}.")));
                                cx.push(Action::Front(Panel::Log));
                            }
                        }
                    });
            },
        );
    // These lists are at the foot of a long page.
    let is_opening = shown.header_response.clicked() || shown.openness < 1.0;
    if let Some(list) = shown.body_response.filter(|_| is_opening) {
        list.scroll_to_me(Some(egui::Align::Center));
    }
}

fn histogram(ui: &mut Ui, theme: Theme, timing: &Timing) {
    let bins = &timing.histogram;
    let edges = [-0.5, 0.5];
    let label = |place: f64| {
        bins.get(place as usize)
            .filter(|_| place.fract() == 0.0 && place >= 0.0)
            .map(|bin| format!("{} s", bin.label))
            .unwrap_or_default()
    };
    let plot = plots::fixed("think times", theme)
        .height(150.0)
        .legend(Legend::default())
        .show_grid([false, true])
        .label_formatter(|_| None);
    let plot = plot
        .x_axis_formatter(|mark, _| label(mark.value))
        .y_axis_formatter(|mark, _| format!("{}%", mark.value))
        .show(ui, |plot| {
            let bars = bins.iter().enumerate().map(|(place, bin)| {
                Bar::new(place as f64, 100.0 * bin.share)
                    .width(0.6)
                    .fill(theme.blue().gamma_multiply(0.7))
            });
            plot.bar_chart(
                BarChart::new(
                    format!("Its moves; half take over {:.1} s", timing.median),
                    bars.collect(),
                )
                .color(theme.blue())
                .allow_hover(false),
            );
            let places: Vec<_> =
                (0..bins.len()).flat_map(|place| edges.map(|edge| place as f64 + edge)).collect();
            let [least, most] = [0, 1].map(|end| {
                bins.iter().flat_map(|bin| [100.0 * bin.band[end]; 2]).collect::<Vec<_>>()
            });
            plot.add(
                FilledArea::new("People at that pace", &places, &least, &most)
                    .fill_color(theme.green().gamma_multiply(0.35))
                    .allow_hover(false),
            );
        });
    plot.response.accessible_name("Plot of the think times");
}
