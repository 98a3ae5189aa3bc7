//! What a search found: its candidate moves, the line that it expects, and for a small one its game tree.

mod tree;

use egui::{Align2, FontId, Key, RichText, Role, Sense, TextEdit, Ui, WidgetInfo, vec2};
use tickwright_arena::{Finding, Search};

use super::Cx;
use super::widgets::{explain_disabled, fitted, heading, hint, named, primary, prose};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::worker::Request;
use crate::text::words::capitalised;

#[derive(Default)]
pub struct SearchPanel {
    /// The search to analyse with, as it is typed, and the world that it was meant for.
    search: String,
    world: String,
}

impl SearchPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.ask(ui, cx);
        let live = &cx.editor.live;
        let theme = cx.theme;
        let Some(searched) = live.frame().and_then(|frame| frame.searched.as_ref()) else {
            return hint(
                ui,
                "Press Analyse to search the position on the table. A search in a seat, or in a tree's leaf, shows here by itself.",
            );
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let name = live.name(searched.seat);
            let occasion = if searched.was_asked_for {
                format!("For {name}'s next move")
            } else {
                format!("{name}, in turn {}", searched.turn)
            };
            for (place, finding) in searched.findings.iter().enumerate().rev() {
                ui.add_space(4.0);
                ui.horizontal_wrapped(|ui| {
                    ui.label(&occasion);
                    ui.weak(format!("{}: {}", finding.search, finding.effort()));
                });
                if finding.candidates.is_empty() {
                    continue;
                }
                candidates(ui, theme, finding, searched.seat);
                heading(ui, "Best line");
                ui.horizontal_wrapped(|ui| {
                    for (step, (seat, title)) in finding.line.iter().enumerate() {
                        let arrow = if step == 0 { "" } else { icons::CARET_RIGHT };
                        ui.add(
                            egui::Label::new(
                                RichText::new(format!("{arrow} {title}").trim())
                                    .color(theme.of_seat(*seat)),
                            )
                            .extend(),
                        );
                    }
                });
                ui.push_id(place, |ui| tree::ui(ui, theme, finding, searched.seat));
            }
        });
    }

    fn ask(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let usual = live.spec.as_ref().map_or(&[][..], |world| &world.searches);
        if self.world != live.setup.world {
            self.world = live.setup.world.clone();
            self.search = usual.first().cloned().unwrap_or_default();
        }
        let mut is_asked = cx.reveal.is_some();
        ui.horizontal_wrapped(|ui| {
            let field =
                ui.add(TextEdit::singleline(&mut self.search).desired_width(130.0).margin(4));
            is_asked |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            named(
                field,
                "Search to analyse with",
                "A search, named as a player is. Options follow commas: minimax:3,unpruned",
            );
            let menu = ui.menu_button(icons::CARET_DOWN, |ui| {
                for name in usual.iter().map(String::as_str).chain(["minimax:2"]) {
                    if ui.button(name).clicked() {
                        self.search = name.to_owned();
                        is_asked = true;
                    }
                }
            });
            named(menu.response, "Searches that suit this world", "");
            let search = self.search.parse::<Search>();
            let has_mover = live.frame().is_some_and(|frame| frame.to_move.is_some());
            let obstacle = search
                .as_ref()
                .err()
                .map(String::as_str)
                .or((!has_mover).then_some("nobody is to move"));
            let button = ui.add_enabled(obstacle.is_none(), primary("Analyse", cx.theme));
            is_asked |= explain_disabled(
                button.on_hover_text("Search the position on the table, for whoever moves next"),
                obstacle,
            )
            .clicked();
            match search {
                Ok(search) if is_asked => cx.ask(Request::Analyse(search)),
                Ok(_) => {}
                Err(why) => {
                    ui.label(prose(&capitalised(&why), 13.5, cx.theme.amber()));
                }
            }
        });
    }
}

/// Shows a row for each candidate move, with a bar for its share of the search's effort.
fn candidates(ui: &mut Ui, theme: Theme, finding: &Finding, seat: usize) {
    let most = finding.candidates.iter().map(|rated| rated.visits).max().unwrap_or(0).max(1);
    let row = |ui: &mut Ui, [title, value, visits]: [&str; 3], size: f32, colour, share: f32| {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), size + 7.0), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Label, true, format!("{title}: {value}, {visits}"))
        });
        let painter = ui.painter();
        painter.rect_filled(
            rect.with_max_x(rect.left() + rect.width() * share),
            3.0,
            theme.of_seat(seat).gamma_multiply(0.16),
        );
        let galley = fitted(painter, title, size, colour, rect.width() - 150.0, 1);
        painter.galley(rect.left_center() + vec2(5.0, -galley.size().y / 2.0), galley, colour);
        for (text, inset, colour) in [(value, 72.0, colour), (visits, 5.0, theme.muted())] {
            painter.text(
                rect.right_center() - vec2(inset, 0.0),
                Align2::RIGHT_CENTER,
                text,
                FontId::proportional(size),
                colour,
            );
        }
        response
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        row(
            ui,
            ["MOVE", if finding.in_chances { "CHANCE" } else { "VALUE" }, "VISITS"],
            10.5,
            theme.muted(),
            0.0,
        );
        for (place, rated) in finding.candidates.iter().enumerate() {
            let value =
                format!("{}{}", if rated.is_bound { "≤ " } else { "" }, finding.shown(rated.value));
            let colour = if place == 0 { theme.green() } else { theme.text() };
            let share = rated.visits as f32 / most as f32;
            let response =
                row(ui, [&rated.title, &value, &rated.visits.to_string()], 13.0, colour, share);
            let bound = if rated.is_bound {
                " Once it was known to be no better than the best, it was searched no further."
            } else {
                ""
            };
            response.on_hover_text(format!("{}.{bound}", capitalised(&rated.title)));
        }
    });
}
