//! Draws one card, at any size and in any proportions.
//!
//! Words never shrink below what can be read. A small card gives up rows of its rules text instead, and has them all on
//! hover.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, Color32, FontId, Galley, Painter, Rect, Stroke, StrokeKind, pos2, vec2};
use tickwright_arena::markets::{CardView, Keyword, dollars};

use super::art;
pub use super::art::font;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::text::measure;

/// A card's width divided by its height, where there is room to choose.
pub const ASPECT: f32 = 0.72;
const SMALLEST_TEXT: f32 = 10.0;
const MARGIN: f32 = 3.0;

/// A card in hand shows its price and its rules. One in play is a token: art, name and numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Where {
    Hand,
    Board,
}

pub fn back(painter: &Painter, rect: Rect, theme: Theme) {
    let shade = |strength| theme.tint(theme.teal(), strength);
    painter.rect(rect, 4.0, shade(0.22), Stroke::new(1.0, shade(0.6)), StrokeKind::Inside);
    painter.rect_stroke(rect.shrink(MARGIN), 2.0, Stroke::new(1.0, shade(0.4)), StrokeKind::Inside);
    let size = rect.size().min_elem() * 0.5;
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        icons::CHART_LINE_UP,
        font(size),
        shade(0.7),
    );
}

pub fn face(
    painter: &Painter,
    rect: Rect,
    card: &CardView,
    place: Where,
    theme: Theme,
    glow: Option<Color32>,
) {
    frame(painter, rect, card, place, theme, glow);
    let inner = rect.shrink(MARGIN);
    let size = (rect.height() * 0.085).min(rect.width() * 0.125).clamp(SMALLEST_TEXT + 0.5, 18.0);
    let foot = inner.with_min_y(inner.bottom() - (size * 1.45).round());
    let above_foot = foot.top() - inner.top();

    // A long word is set a little smaller, rather than be broken.
    let longest = card.name.split(' ').map(|word| measure::width(word, 0.92)).fold(1.0, f32::max);
    let name_size = size.min(inner.width() / longest).max(SMALLEST_TEXT - 1.0);
    let name_rows = if above_foot >= 4.0 * size { 2 } else { 1 };
    let name = centred(painter, &card.name, name_size, theme.text(), inner.width(), name_rows);

    let least_art = (rect.height() * 0.2).max(24.0);
    let text_size = (size * 0.85).max(SMALLEST_TEXT);
    let text_rows = ((above_foot - least_art - name.size().y - 3.0) / (text_size * 1.2)) as usize;
    let has_text =
        text_rows > 0 && !card.text.is_empty() && (place == Where::Hand || text_rows > 1);
    let ink = theme.text().lerp_to_gamma(theme.muted(), 0.5);
    let text =
        has_text.then(|| centred(painter, &card.text, text_size, ink, inner.width(), text_rows));

    let words = name.size().y + text.as_ref().map_or(0.0, |text| text.size().y + 1.0);
    let art_height = (above_foot - words - 2.0).min(rect.height() * 0.55);
    let art = inner.with_max_y(inner.top() + art_height);
    if art_height >= 10.0 {
        // The price stands over the art's corner, and in a low picture it would hide the emblem.
        let is_low = place == Where::Hand && art_height < 44.0;
        art::paint(painter, art, if is_low { 0.76 } else { 0.5 }, card, theme);
    }
    let mut top = art.bottom() + 1.0;
    for words in std::iter::once(name).chain(text) {
        let height = words.size().y;
        painter.galley(pos2(rect.center().x, top), words, theme.text());
        top += height + 1.0;
    }
    if place == Where::Hand {
        let ink = compared(theme, card.printed[2], card.cost as i32);
        let tag = Badge { text: dollars(card.cost), size, colour: theme.green(), ink };
        tag.paint(painter, inner, Align2::LEFT_TOP, theme);
    }
    numbers(painter, foot, card, size, theme);
}

fn frame(
    painter: &Painter,
    rect: Rect,
    card: &CardView,
    place: Where,
    theme: Theme,
    glow: Option<Color32>,
) {
    let (colour, _) = theme.of_sector(card.sector);
    let rounding = if place == Where::Board { 9.0 } else { 4.0 };
    if let Some(glow) = glow {
        painter.rect_stroke(
            rect,
            rounding,
            Stroke::new(4.0, glow.gamma_multiply(0.3)),
            StrokeKind::Outside,
        );
        painter.rect_stroke(rect, rounding, Stroke::new(2.0, glow), StrokeKind::Outside);
    }
    let fill = theme.tint(colour, if place == Where::Board { 0.2 } else { 0.0 });
    let outline = match place {
        Where::Board if card.keywords.contains(&Keyword::Defender) => {
            Stroke::new(2.5, theme.text())
        }
        Where::Board => Stroke::new(1.5, theme.tint(colour, 0.85)),
        Where::Hand => Stroke::new(1.0, theme.tint(theme.muted(), 0.6)),
    };
    painter.rect(rect, rounding, fill, outline, StrokeKind::Inside);
}

/// Paints attack and health, with the keywords between them where there is room.
fn numbers(painter: &Painter, foot: Rect, card: &CardView, size: f32, theme: Theme) {
    if card.is_event {
        let (colour, _) = theme.of_sector(card.sector);
        painter.text(foot.center(), Align2::CENTER_CENTER, "EVENT", font(size * 0.9), colour);
        return;
    }
    let badge = |now: i32, printed, colour, corner| {
        let badge = Badge {
            text: now.to_string(),
            size: size + 1.0,
            colour,
            ink: compared(theme, now, printed),
        };
        badge.paint(painter, foot, corner, theme)
    };
    let attack = badge(card.attack, card.printed[0], theme.amber(), Align2::LEFT_BOTTOM);
    let health = badge(card.health, card.printed[1], theme.red(), Align2::RIGHT_BOTTOM);
    let room = ((health.left() - attack.right()) / size) as usize;
    let marks: String = card.keywords.iter().copied().map(keyword_icon).take(room).collect();
    painter.text(foot.center(), Align2::CENTER_CENTER, marks, font(size), theme.text());
}

/// Gives green if `first` is the greater, and red if it is the less.
fn compared(theme: Theme, first: i32, second: i32) -> Color32 {
    match first.cmp(&second) {
        std::cmp::Ordering::Less => theme.red(),
        std::cmp::Ordering::Equal => theme.text(),
        std::cmp::Ordering::Greater => theme.green(),
    }
}

struct Badge {
    text: String,
    size: f32,
    colour: Color32,
    ink: Color32,
}

impl Badge {
    /// Paints the badge wholly within the card, so that it cannot touch a neighbour's.
    fn paint(self, painter: &Painter, within: Rect, corner: Align2, theme: Theme) -> Rect {
        let words = painter.layout_no_wrap(self.text, font(self.size), self.ink);
        let height = (self.size * 1.3).round();
        let rect =
            corner.align_size_within_rect(vec2((words.size().x + 6.0).max(height), height), within);
        let outline = Stroke::new(1.0, self.colour);
        painter.rect(rect, height / 2.0, theme.tint(self.colour, 0.2), outline, StrokeKind::Inside);
        painter.galley(rect.center() - words.size() / 2.0, words, self.ink);
        rect
    }
}

/// The text is centred, and is placed by the middle of its top edge.
fn centred(
    painter: &Painter,
    text: &str,
    size: f32,
    colour: Color32,
    width: f32,
    rows: usize,
) -> Arc<Galley> {
    let mut job = LayoutJob::simple(
        text.to_owned(),
        FontId::proportional((size * 2.0).floor() / 2.0),
        colour,
        width,
    );
    job.halign = Align::Center;
    job.wrap = TextWrapping {
        max_width: width,
        max_rows: rows,
        break_anywhere: rows == 1,
        ..Default::default()
    };
    painter.layout_job(job)
}

pub fn keyword_icon(keyword: Keyword) -> &'static str {
    match keyword {
        Keyword::Defender => icons::SHIELD,
        Keyword::Rush => icons::FAST_FORWARD,
        _ => icons::UMBRELLA,
    }
}

/// Describes a card for screen readers.
pub fn summary(card: &CardView) -> String {
    let numbers =
        if card.is_event { "event".to_owned() } else { format!("{}/{}", card.attack, card.health) };
    format!("{}, {}, {numbers}", card.name, dollars(card.cost))
}

/// Shows a card at full size, for a tooltip.
pub fn enlarged(ui: &mut egui::Ui, card: &CardView, theme: Theme) {
    let (large, _) = ui.allocate_exact_size(vec2(ASPECT, 1.0) * 260.0, egui::Sense::hover());
    face(ui.painter(), large, card, Where::Hand, theme, None);
    ui.set_max_width(large.width());
    ui.small(format!("{}, {}.", dollars(card.cost), card.sector.name()));
    // A card's face has room for only so much.
    if card.text.len() > 160 {
        ui.small(&card.text);
    }
    let mentioned =
        Keyword::ALL.iter().filter(|keyword| card.text.contains(&format!("{keyword:?}")));
    for keyword in mentioned {
        ui.small(keyword.meaning());
    }
}
