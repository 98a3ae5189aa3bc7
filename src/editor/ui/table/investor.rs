//! One side's portrait, health and capital.

use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, pos2, vec2};
use egui_phosphor::regular as icons;
use tickwright_arena::PlayerSpec;
use tickwright_arena::markets::{Investor, dollars};

use super::card::font;
use crate::editor::live::Live;
use crate::editor::theme::Theme;
use crate::editor::ui::widgets::fitted;

pub fn paint(
    painter: &Painter,
    rect: Rect,
    investor: &Investor,
    seat: usize,
    live: &Live,
    theme: Theme,
    glow: Option<Color32>,
) {
    let colour = if seat == 0 { theme.blue() } else { theme.orange() };
    let is_moving = live.frame().is_some_and(|frame| frame.to_move == Some(seat));
    let outline = glow.map(|glow| Stroke::new(3.0, glow)).unwrap_or(if is_moving {
        Stroke::new(2.0, colour)
    } else {
        Stroke::new(1.0, theme.line())
    });
    painter.rect(rect, 8.0, theme.tint(colour, 0.1), outline, StrokeKind::Inside);
    let unit = (rect.width() / 112.0).min(rect.height() / 70.0);
    let area = Rect::from_center_size(rect.center(), vec2(100.0, 60.0) * unit);
    let face = area.left_top() + vec2(16.0, 16.0) * unit;
    let icon = match live.setup.players[seat] {
        PlayerSpec::Human => icons::USER,
        PlayerSpec::Tree(_) => icons::TREE_STRUCTURE,
        _ => icons::ROBOT,
    };
    painter.circle(face, 16.0 * unit, theme.tint(colour, 0.35), Stroke::new(1.5, colour));
    painter.text(face, Align2::CENTER_CENTER, icon, font(19.0 * unit), theme.text());
    let beside = area.left() + 38.0 * unit;
    painter.galley(
        pos2(beside, area.top()),
        fitted(
            painter,
            &live.name(seat),
            12.5 * unit,
            theme.text(),
            area.right() - beside + 4.0,
            1,
        ),
        theme.text(),
    );
    painter.text(
        pos2(beside, area.top() + 15.0 * unit),
        Align2::LEFT_TOP,
        format!("{} {}", icons::HEART, investor.health),
        font(16.0 * unit),
        theme.red(),
    );
    let foot = area.top() + 38.0 * unit;
    painter.text(
        pos2(area.left(), foot),
        Align2::LEFT_TOP,
        dollars(investor.capital),
        font(13.0 * unit),
        theme.green(),
    );
    painter.text(
        pos2(area.right(), foot + unit),
        Align2::RIGHT_TOP,
        format!("{} {}", icons::STACK, investor.deck),
        font(11.5 * unit),
        theme.muted(),
    );
    // A pip for each $1,000 of income, filled while it is unspent.
    for step in 0..investor.income.max(investor.capital) / 1000 {
        let centre =
            pos2(area.left() + (4.0 + 9.0 * step as f32) * unit, area.bottom() - 2.0 * unit);
        let fill =
            if step < investor.capital / 1000 { theme.green() } else { Color32::TRANSPARENT };
        painter.circle(centre, 3.0 * unit, fill, Stroke::new(1.0, theme.green()));
    }
}

pub fn describe(investor: &Investor) -> String {
    format!(
        "{} health. {} to spend, refilling to {}. {} cards in the deck, and {} discarded.",
        investor.health,
        dollars(investor.capital),
        dollars(investor.income),
        investor.deck,
        investor.discard
    )
}
