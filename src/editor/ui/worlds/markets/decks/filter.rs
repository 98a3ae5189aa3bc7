//! Narrows the list of cards.

use egui::{TextEdit, Ui};
use tickwright_arena::markets::{CardView, Deck, Sector, dollars};

use crate::editor::ui::widgets::{combo, named};
use crate::text::words::capitalised;

#[derive(Default)]
pub struct Filter {
    words: String,
    sector: Option<Sector>,
    is_event: Option<bool>,
    /// The price to list, in whole thousands. [`DEAREST`] also takes in every price above it.
    cost: Option<u32>,
    only_in_deck: bool,
}

/// The last column of the cost curve, in thousands.
pub const DEAREST: u32 = 8;

pub fn cost_band(card: &CardView) -> u32 {
    (card.cost / 1000).min(DEAREST)
}

impl Filter {
    pub fn ui(&mut self, ui: &mut Ui) {
        named(
            ui.add(
                TextEdit::singleline(&mut self.words)
                    .hint_text("Name or text")
                    .desired_width(130.0),
            ),
            "Search the cards",
            "",
        );
        let sectors = Sector::ALL.iter().map(|&sector| (Some(sector), capitalised(sector.name())));
        combo(
            ui,
            "Sector",
            "Show one sector",
            &mut self.sector,
            [(None, "Any sector".to_owned())].into_iter().chain(sectors),
            92.0,
        );
        let kinds = [(None, "Any type"), (Some(false), "Companies"), (Some(true), "Events")]
            .map(|(kind, label)| (kind, label.to_owned()));
        combo(ui, "Type", "Show companies or events", &mut self.is_event, kinds, 92.0);
        let costs = (0..=DEAREST).map(|band| {
            let most = if band == DEAREST { "more".to_owned() } else { dollars(band * 1000 + 500) };
            (Some(band), format!("{} or {most}", dollars(band * 1000)))
        });
        combo(
            ui,
            "Cost",
            "Show one price",
            &mut self.cost,
            [(None, "Any cost".to_owned())].into_iter().chain(costs),
            84.0,
        );
        ui.toggle_value(&mut self.only_in_deck, "In this deck")
            .on_hover_text("Hide the cards that this deck does not have");
    }

    pub fn passes(&self, card: &CardView, deck: &Deck) -> bool {
        let text = format!("{} {}", card.name, card.text).to_lowercase();
        self.words.to_lowercase().split_whitespace().all(|word| text.contains(word))
            && self.sector.is_none_or(|sector| sector == card.sector)
            && self.is_event.is_none_or(|is_event| is_event == card.is_event)
            && self.cost.is_none_or(|band| band == cost_band(card))
            && (!self.only_in_deck || deck.copies(&card.key) > 0)
    }
}
