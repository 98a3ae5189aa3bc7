//! An experiment's answer, and the figures and plots behind it.

use egui::{Align, Button, Label, Layout, ProgressBar, RichText, Sense, Ui, vec2};
use tickwright_arena::lab::Verdict;

use super::{Focus, Games, plots};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::prefs::docks::Panel;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{ListRow, banner, heading, hint, table, verdict};
use crate::lab::report::words;
use crate::text::words::{capitalised, clipped, count};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, games: &mut Games) {
    let theme = cx.theme;
    let experiment = cx.editor.lab.experiment.as_ref();
    if let Some(why) = experiment.and_then(|experiment| experiment.failure.as_ref()) {
        return banner(ui, theme, true, &format!("It cannot be played: {}", why.trim()), |_| {});
    } else if experiment.is_some_and(|experiment| experiment.report.is_none()) {
        return hint(ui, "Playing the first games…");
    }
    let Some(focus) = Focus::or_hint(
        ui,
        cx,
        "Set an experiment up, and press Run. It plays with your unsaved edits, and the answer comes here as the games finish.",
    ) else {
        return;
    };
    let results = &focus.report.results;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let colour = match results.verdict() {
            Some(Verdict::Better) => theme.green(),
            Some(Verdict::Worse) => theme.red(),
            _ => theme.blue(),
        };
        verdict(ui, theme, colour, &words::conclusion(results));
        progress(ui, cx, &focus);
        if let Some(forfeit) = results.first_forfeit() {
            let faults: usize = results.tallies.iter().map(|tally| tally.faults).sum();
            banner(
                ui,
                theme,
                true,
                &format!(
                    "{} ended in a fault: {}",
                    count(faults, "game"),
                    forfeit.fault.diagnostic.message()
                ),
                |ui| {
                    if ui.button("Open the first").on_hover_text("See it in the debugger").clicked()
                    {
                        cx.push(Action::OpenGame {
                            pairing: forfeit.game.pairing,
                            game: forfeit.game.number,
                            side: 0,
                            moves: usize::MAX,
                        });
                    }
                },
            );
        }
        if results.tallies.len() > 1 {
            cross_table(ui, cx, &focus);
            heading(ui, &format!("{} against {}", focus.names[0], focus.names[1]));
        }
        figures(ui, cx, &focus);
        comparison(ui, cx, &focus);
        heading(ui, &format!("The score of {} so far, with its 95% interval", focus.names[0]));
        plots::score(ui, theme, &focus);
        heading(
            ui,
            &format!("Games by their length in {}s", words::unit(&focus.report.results.batch)),
        );
        if let Some(turns) = plots::lengths(ui, theme, &focus) {
            games.of_length(turns);
            cx.push(Action::Front(Panel::Games));
        }
    });
}

fn progress(ui: &mut Ui, cx: &mut Cx<'_>, Focus { experiment, report, .. }: &Focus<'_>) {
    let played = report.results.games();
    let planned = report.results.batch.planned();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if experiment.is_running {
                cx.command_button(ui, Button::new("Cancel"), Command::CancelExperiment);
                let of = if report.results.batch.margin.is_some() { "of at most" } else { "of" };
                let bar = ProgressBar::new(played as f32 / planned as f32).corner_radius(4);
                ui.add(bar.text(format!("{played} {of} {planned} games")));
                return;
            }
            cx.command_button(
                ui,
                Button::new(format!("{} Export…", icons::EXPORT)),
                Command::ExportResults,
            );
            let state = if report.results.is_complete() {
                "Finished".to_owned()
            } else {
                format!("Cancelled after {played} of {planned} games")
            };
            let age = if experiment.revision == cx.editor.workspace.revision {
                ""
            } else {
                ". The project has changed since"
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(format!("{state}{age}.")).weak()).truncate())
            });
        });
    });
}

fn figures(ui: &mut Ui, cx: &mut Cx<'_>, Focus { report, tally, pairing, .. }: &Focus<'_>) {
    if report.results.tallies.len() == 1 && !tally.players.is_empty() {
        egui::ScrollArea::horizontal()
            .id_salt("players")
            .show(ui, |ui| table(ui, &report.players()));
        ui.add_space(6.0);
    }
    egui::Grid::new("figures").min_row_height(0.0).spacing([14.0, 3.0]).show(ui, |ui| {
        for figure in words::figures(&report.results.batch, tally) {
            ui.weak(capitalised(figure.name)).on_hover_text(figure.tip);
            ui.label(figure.text).on_hover_text(figure.tip);
            ui.end_row();
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (&kind, game) in &tally.notable {
            let button =
                ui.button(format!("{} {}", icons::FILM_STRIP, capitalised(words::notable(kind))));
            if button
                .on_hover_text(format!(
                    "Open game {}, of {}, in the debugger",
                    game.number,
                    count(game.turns as usize, words::unit(&report.results.batch))
                ))
                .clicked()
            {
                cx.push(Action::OpenGame {
                    pairing: *pairing,
                    game: game.number,
                    side: 0,
                    moves: 0,
                });
            }
        }
    });
}

fn comparison(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    Focus { experiment, report, tally, names, .. }: &Focus<'_>,
) {
    if report.results.batch.margin.is_none() {
        return;
    }
    heading(ui, "What changed");
    if report.changes.is_empty() {
        ui.weak("Nothing, in the trees and scripts.");
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for change in report.changes.iter().take(200) {
            let row = ListRow {
                icon: cx.theme.of_change(change.kind),
                title: &change.text,
                detail: &change.file,
                selected: false,
            };
            if row.show(ui, cx.theme, Sense::click()).on_hover_text(&change.text).clicked() {
                let node =
                    change.position.and_then(|position| experiment.node(&change.file, position));
                cx.push(Action::Show(
                    change.file.clone(),
                    node.map_or(Place::Top, |(_, id)| Place::Node(id)),
                ));
            }
        }
    });
    if !report.differences.is_empty() {
        heading(
            ui,
            &format!(
                "The first decisions that differ, of {} in {}",
                tally.unlike_pairs,
                count(tally.pairs.count(), "deal")
            ),
        );
    }
    for difference in &report.differences {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (side, decision) in difference.decisions.iter().enumerate() {
                let story = decision.story.split(';').next().unwrap_or_default();
                let path = decision.path.join(" › ");
                let title = format!("Turn {}: {} {story}", difference.turn, names[side]);
                let icon = if side == 0 {
                    (cx.theme.blue(), icons::GIT_BRANCH)
                } else {
                    (cx.theme.muted(), icons::ARROW_ELBOW_DOWN_RIGHT)
                };
                let row = ListRow { icon, title: &title, detail: &path, selected: false }.show(
                    ui,
                    cx.theme,
                    Sense::click(),
                );
                if row
                    .on_hover_text(format!(
                        "{}.\n{path}\nClick to open this moment in the debugger.",
                        capitalised(&decision.story)
                    ))
                    .clicked()
                {
                    cx.push(Action::OpenGame {
                        pairing: 0,
                        game: decision.game,
                        side,
                        moves: difference.after + 1,
                    });
                }
            }
        });
    }
}

fn cross_table(ui: &mut Ui, cx: &mut Cx<'_>, focus: &Focus<'_>) {
    let results = &focus.report.results;
    let theme = cx.theme;
    let standings = results.standings();
    egui::ScrollArea::horizontal().show(ui, |ui| {
        egui::Grid::new("cross-table").spacing([3.0, 3.0]).min_col_width(30.0).show(ui, |ui| {
            for title in ["", "Elo", "Score", "Games  "] {
                ui.weak(title);
            }
            for rank in 1..=standings.len() {
                ui.weak(format!("v {rank}"));
            }
            ui.end_row();
            for (rank, row) in (1..).zip(&standings) {
                let name = results.batch.name(row.entrant);
                ui.label(format!("{rank}. {}  ", clipped(&name, 48))).on_hover_text(&name);
                ui.label(format!(
                    "{:+.0}{}  ",
                    row.elo,
                    row.margin.map(|margin| format!(" ± {margin:.0}")).unwrap_or_default()
                ));
                ui.label(format!("{}  ", words::percent(row.score)))
                    .on_hover_text("Of all its games, with a draw as half a win");
                ui.label(format!("{} ", row.games));
                for other in &standings {
                    let Some((pairing, score)) = row.against[other.entrant] else {
                        ui.label("");
                        continue;
                    };
                    let fill = theme.tint(
                        if score < 0.5 { theme.red() } else { theme.green() },
                        (score - 0.5).abs() as f32 * 1.1,
                    );
                    let outline = egui::Stroke::new(
                        1.0,
                        if pairing == focus.pairing { theme.text() } else { fill },
                    );
                    let cell = ui.add(
                        Button::new(format!("{:.0}", 100.0 * score))
                            .fill(fill)
                            .stroke(outline)
                            .min_size(vec2(32.0, 22.0)),
                    );
                    let about = format!("{name} against {}", results.batch.name(other.entrant));
                    if cell
                        .accessible_name(&about)
                        .on_hover_text(format!(
                            "{about}: {}. Click for its games.",
                            words::percent(score)
                        ))
                        .clicked()
                    {
                        cx.push(Action::Focus(pairing, usize::from(row.entrant > other.entrant)));
                    }
                }
                ui.end_row();
            }
        });
    });
}
