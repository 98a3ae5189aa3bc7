//! The panels of Fantasy Markets: the card table, the deck builder, the card form and the rules.

mod card_form;
mod decks;
pub mod table;

use egui::Ui;
use tickwright_arena::View;

use crate::editor::look::theme::Theme;
use crate::editor::ui::world_panel::{PanelContext, WorldPanel};

#[derive(Default)]
pub struct Panels {
    table: table::Table,
    decks: decks::Decks,
}

impl WorldPanel for Panels {
    fn table(&mut self, ui: &mut Ui, context: &mut PanelContext<'_, '_>) {
        match context.cx.editor.live.frame() {
            Some(frame) if let View::Markets(table) = &frame.view => {
                self.table.ui(ui, context.cx, frame, table)
            }
            _ => context.show_picture(ui),
        }
    }

    fn workshop(&mut self, ui: &mut Ui, context: &mut PanelContext<'_, '_>) -> bool {
        self.decks.ui(ui, context.cx);
        true
    }

    fn rules(&mut self, ui: &mut Ui) -> bool {
        table::rules::page(ui, Theme { dark: ui.visuals().dark_mode });
        true
    }
}
