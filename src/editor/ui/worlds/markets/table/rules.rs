//! The rules page, for someone who is about to play. The full rules are in docs/markets.md.

use egui::{RichText, Ui};
use tickwright_arena::markets::Keyword;

use super::card;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;

const SECTIONS: [(&str, &str, &str); 7] = [
    (
        icons::HEART,
        "The aim",
        "Each investor has 30 health. Bring your rival to 0. If both fall at once, or turn 100 comes, it is a draw.",
    ),
    (
        icons::ARROWS_CLOCKWISE,
        "The opening",
        "The first player has 3 cards and the second 4, with a one-off $1,500. Each may exchange any of them, once.",
    ),
    (
        icons::COINS,
        "A turn",
        "Your income grows by $1,000, up to $10,000, and your capital refills to it. You pay interest and draw. Then buy, attack, borrow and repay in any order. Capital that you leave is lost.",
    ),
    (
        icons::BUILDINGS,
        "Companies",
        "From the turn after you buy it, a company attacks once a turn: click it, then its target. Two companies damage each other, and damage stays. A board holds 7, and a hand 10.",
    ),
    (
        icons::BANK,
        "Loans",
        "Borrow in steps of $1,000, up to $3,000 in all. Each turn you pay the market's rate on your debt, and lose 1 health for each $250 that you cannot pay. You cannot repay in a turn in which you have borrowed.",
    ),
    (
        icons::TREND_UP,
        "Events",
        "An event acts once, or starts a trend that moves the market for both investors. Trends count both players' turns, and a fourth ends the oldest.",
    ),
    (icons::STACK, "An empty deck", "Each draw from it costs 1 health more than the last."),
];

pub fn page(ui: &mut Ui, theme: Theme) {
    ui.heading("How to play Fantasy Markets");
    for (icon, title, text) in SECTIONS {
        ui.label(RichText::new(format!("{icon} {title}")).color(theme.blue()));
        ui.label(text);
        ui.add_space(2.0);
    }
    for &keyword in Keyword::ALL {
        ui.label(format!("{} {}", card::keyword_icon(keyword), keyword.meaning()));
    }
}
