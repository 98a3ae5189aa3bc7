//! The head of an NPC's column: its portrait, its name, and the buttons that start a match with it.

use egui::{Sense, Ui, vec2};
use tickwright_arena::PlayerSpec;

use super::column::Column;
use crate::editor::action::Action;
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::icon_button;
use crate::editor::ui::worlds::markets::table::avatar;
use crate::text::words::capitalised;

pub(super) const HEIGHT: f32 = 44.0;

impl Column<'_> {
    pub(super) fn header(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let player = PlayerSpec::Npc(self.name.to_owned());
        let seat = live.setup.all_players().position(|seated| *seated == player);
        let radius = (self.width - 76.0).min(40.0) / 2.0 - 1.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let (rect, _) = ui.allocate_exact_size(vec2(2.0 * radius, HEIGHT), Sense::hover());
        let ring = seat.map_or(cx.theme.line(), |seat| cx.theme.of_seat(seat));
        avatar::ALL[self.npc.avatar as usize].paint(
            ui.painter(),
            rect.center(),
            radius,
            ring,
            cx.theme,
        );
        ui.vertical(|ui| {
            ui.add(
                egui::Label::new(egui::RichText::new(capitalised(self.name)).strong()).truncate(),
            );
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (icon, verb, against_person) in
                    [(icons::EYE, "Watch", false), (icons::SWORD, "Play against", true)]
                {
                    if icon_button(ui, icon, &format!("{verb} {}", self.name)).clicked() {
                        let mut setup = live.setup.clone();
                        cx.editor.seating().change_world(&mut setup, &self.world.name);
                        cx.editor.seating().face(&mut setup, player.clone(), against_person);
                        cx.actions.extend(
                            [Control::Deal(setup), Control::Playing(true)].map(Action::Control),
                        );
                    }
                }
                if cx.editor.workspace.files.content(self.path).is_some()
                    && icon_button(ui, icons::CODE, &format!("Open the file of {}", self.name))
                        .clicked()
                {
                    cx.push(Action::Show(self.path.to_owned(), Place::Top));
                }
            });
        });
    }
}
