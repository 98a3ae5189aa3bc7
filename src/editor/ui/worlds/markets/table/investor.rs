//! One side's portrait, health, capital and debt.

use egui::{Align2, Color32, Painter, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use tickwright_arena::Mood;
use tickwright_arena::markets::{Investor, dollars};

use super::avatar::Avatar;
use super::card::font;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::fitted;
use crate::text::words::count;

pub struct Look<'a> {
    pub seat: usize,
    pub name: &'a str,
    pub avatar: &'a Avatar,
    pub is_moving: bool,
    pub is_target: bool,
}

pub fn paint(painter: &Painter, rect: Rect, investor: &Investor, look: &Look<'_>, theme: Theme) {
    let colour = theme.of_seat(look.seat);
    let outline = if look.is_target {
        Stroke::new(3.0, theme.red())
    } else if look.is_moving {
        Stroke::new(2.0, colour)
    } else {
        Stroke::new(1.0, theme.line())
    };
    painter.rect(rect, 8.0, theme.tint(colour, 0.1), outline, StrokeKind::Inside);
    let unit = (rect.width() / 122.0).min(rect.height() / 69.0);
    let area = Rect::from_center_size(rect.center(), vec2(112.0, 63.0) * unit);
    look.avatar.paint(
        painter,
        area.left_top() + vec2(19.0, 19.0) * unit,
        19.0 * unit,
        colour,
        theme,
    );
    let beside = area.left() + 43.0 * unit;
    painter.galley(
        pos2(beside, area.top()),
        fitted(
            painter,
            look.name,
            (12.5 * unit).max(11.0),
            theme.text(),
            area.right() - beside + 4.0,
            1,
        ),
        theme.text(),
    );
    let text = |x, down: f32, anchor, text: String, size: f32, colour| {
        painter.text(
            pos2(x, area.top() + down * unit),
            anchor,
            text,
            font((size * unit).max(10.0)),
            colour,
        )
    };
    text(
        beside,
        26.0,
        Align2::LEFT_CENTER,
        format!("{}{}", icons::HEART, investor.health),
        16.0,
        theme.red(),
    );
    text(
        area.right(),
        27.0,
        Align2::RIGHT_CENTER,
        format!("{}{}", icons::STACK, investor.deck),
        11.0,
        theme.muted(),
    );
    text(area.left(), 48.0, Align2::LEFT_CENTER, dollars(investor.capital), 13.0, theme.green());
    if investor.debt > 0 {
        text(
            area.right(),
            48.5,
            Align2::RIGHT_CENTER,
            format!("owes {}", dollars(investor.debt)),
            10.5,
            theme.amber(),
        );
    }
    // Each $1,000 of income has a pip, which is filled while it is unspent.
    for step in 0..(investor.income.max(investor.capital) / 1000).min(14) {
        let centre =
            pos2(area.left() + (3.0 + 8.1 * step as f32) * unit, area.bottom() - 2.0 * unit);
        let fill =
            if step < investor.capital / 1000 { theme.green() } else { Color32::TRANSPARENT };
        painter.circle(centre, 2.8 * unit, fill, Stroke::new(1.0, theme.green()));
    }
}

/// Shows a seat's words beside its portrait, over whatever lies there.
pub fn speech(ui: &Ui, portrait: Rect, words: &str, seat: usize, theme: Theme) {
    let galley = fitted(ui.painter(), words, 13.0, theme.text(), 190.0, 2);
    let bubble = Rect::from_min_size(
        portrait.right_top() + vec2(-6.0, -10.0),
        galley.size() + vec2(16.0, 8.0),
    );
    ui.painter().rect(
        bubble,
        9.0,
        theme.raised(),
        Stroke::new(1.0, theme.of_seat(seat)),
        StrokeKind::Inside,
    );
    ui.painter().galley(bubble.min + vec2(8.0, 4.0), galley, theme.text());
    ui.interact(bubble, ui.scope_id().with(("speech", seat)), Sense::hover())
        .accessible_name(format!("“{words}”"));
}

pub fn describe(investor: &Investor, mood: Mood) -> String {
    let shown = Mood::ALL.iter().find(|(other, _)| *other == mood && mood != Mood::Calm);
    let looks = shown.map(|(_, name)| format!("Looks {name}. ")).unwrap_or_default();
    let debt = match investor.debt {
        0 => "No debt.".to_owned(),
        debt => {
            format!("Owes {}, which costs {} a turn.", dollars(debt), dollars(investor.interest))
        }
    };
    let discard = if investor.discard.is_empty() {
        "nothing".to_owned()
    } else {
        investor.discard.join(", ")
    };
    format!(
        "{looks}{} health. {} to spend, of an income of {}. {debt}\n{} in the deck. Discarded: {discard}.\nRight-click to change the portrait.",
        investor.health,
        dollars(investor.capital),
        dollars(investor.income),
        count(investor.deck, "card")
    )
}
