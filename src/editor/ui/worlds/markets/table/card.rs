//! Draws one card, at any size. Its art is made from shapes and its sector's icon.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, pos2, vec2};
use tickwright_arena::markets::{CardView, Keyword, dollars};

use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::fitted;

/// Width over height.
pub const ASPECT: f32 = 0.72;

pub fn font(size: f32) -> FontId {
    FontId::proportional(size.round().max(6.0))
}

pub fn back(painter: &Painter, rect: Rect, theme: Theme) {
    let unit = rect.height() / 100.0;
    painter.rect(
        rect,
        6.0 * unit,
        theme.tint(theme.teal(), 0.22),
        Stroke::new(1.0, theme.tint(theme.teal(), 0.6)),
        StrokeKind::Inside,
    );
    painter.rect_stroke(
        rect.shrink(6.0 * unit),
        3.0 * unit,
        Stroke::new(1.0, theme.tint(theme.teal(), 0.4)),
        StrokeKind::Inside,
    );
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        icons::CHART_LINE_UP,
        font(34.0 * unit),
        theme.tint(theme.teal(), 0.7),
    );
}

pub fn face(painter: &Painter, rect: Rect, card: &CardView, theme: Theme, glow: Option<Color32>) {
    let unit = rect.height() / 100.0;
    let (colour, icon) = theme.of_sector(card.sector);
    if let Some(glow) = glow {
        painter.rect_stroke(
            rect,
            6.0 * unit,
            Stroke::new(6.0, glow.gamma_multiply(0.3)),
            StrokeKind::Outside,
        );
        painter.rect_stroke(rect, 6.0 * unit, Stroke::new(2.0, glow), StrokeKind::Outside);
    }
    let frame = Stroke::new(
        if card.keywords.contains(&Keyword::Defender) { 3.0 } else { 1.2 },
        theme.tint(colour, 0.8),
    );
    painter.rect(
        rect,
        6.0 * unit,
        theme.tint(colour, if card.is_event { 0.14 } else { 0.0 }),
        frame,
        StrokeKind::Inside,
    );

    // Small cards give the room for rules text to a name that can still be read.
    let has_text = rect.height() >= 128.0;
    let art = Rect::from_min_size(
        rect.min + vec2(4.0, 4.0) * unit,
        vec2(rect.width() - 8.0 * unit, if has_text { 31.0 } else { 42.0 } * unit),
    );
    let draw = if card.is_event { burst } else { skyline };
    draw(painter, art, card, theme.tint(colour, 0.25), theme.tint(colour, 0.42));
    painter.text(
        art.center(),
        Align2::CENTER_CENTER,
        icon,
        font(23.0 * unit),
        theme.tint(colour, 0.95).lerp_to_gamma(theme.text(), 0.3),
    );
    let mut top = art.bottom() + 2.0 * unit;
    let lines = [
        (&card.name, if has_text { 8.2 } else { 12.0 }, theme.text(), 2),
        (&card.text, if card.text.len() > 70 { 5.6 } else { 6.4 }, theme.muted(), 5),
    ];
    for (text, size, colour, rows) in lines.into_iter().take(1 + usize::from(has_text)) {
        // A long word is set smaller, not broken.
        let room = rect.width() - 7.0 * unit;
        let longest = text.split(' ').map(|word| word.chars().count()).max().unwrap_or(1);
        let galley = fitted(
            painter,
            text,
            (size * unit).min(room / (0.53 * longest as f32)),
            colour,
            room,
            rows,
        );
        let place = pos2(rect.center().x - galley.size().x / 2.0, top);
        top += galley.size().y + unit;
        painter.galley(place, galley, colour);
    }

    let radius = if has_text { 7.5 } else { 11.0 } * unit;
    let gem = |centre: Pos2, fill: Color32, text: String, ink: Color32| {
        let size = radius * if text.len() > 2 { 1.05 } else { 1.25 };
        painter.circle(centre, radius, theme.tint(fill, 0.3), Stroke::new(1.2, fill));
        painter.text(centre, Align2::CENTER_CENTER, text, font(size), ink);
    };
    let compared = |now: i32, printed: i32| {
        [theme.red(), theme.text(), theme.green()][(now.cmp(&printed) as i32 + 1) as usize]
    };
    let corners = rect.shrink(radius * 0.85);
    gem(
        corners.left_top(),
        theme.green(),
        (f64::from(card.cost) / 1000.0).to_string(),
        compared(card.printed[2], card.cost as i32),
    );
    if card.is_event {
        painter.text(
            corners.center_bottom(),
            Align2::CENTER_CENTER,
            "EVENT",
            font(radius * 0.85),
            colour,
        );
        return;
    }
    gem(
        corners.left_bottom(),
        theme.amber(),
        card.attack.to_string(),
        compared(card.attack, card.printed[0]),
    );
    gem(
        corners.right_bottom(),
        theme.red(),
        card.health.to_string(),
        compared(card.health, card.printed[1]),
    );
    let marks = card.keywords.iter().copied().map(keyword_icon);
    painter.text(
        corners.center_bottom(),
        Align2::CENTER_CENTER,
        marks.collect::<String>(),
        font(radius * 1.3),
        theme.text(),
    );
}

/// A chart that is each company's own, since it is made from its name.
fn skyline(painter: &Painter, art: Rect, card: &CardView, sky: Color32, bars: Color32) {
    const BARS: u8 = 7;
    painter.rect_filled(art, art.height() / 12.0, sky);
    for (bar, letter) in (0..BARS).zip(card.name.bytes().cycle()) {
        let width = art.width() / f32::from(BARS);
        let height = art.height() * (0.15 + f32::from(letter % 7) / 11.0);
        let left = art.left() + width * f32::from(bar);
        painter.rect_filled(
            Rect::from_min_max(
                pos2(left + 1.0, art.bottom() - height),
                pos2(left + width - 1.0, art.bottom()),
            ),
            0.0,
            bars,
        );
    }
}

/// An event's art: rays, as many as its name has letters.
fn burst(painter: &Painter, art: Rect, card: &CardView, sky: Color32, rays: Color32) {
    painter.rect_filled(art, art.height() / 12.0, sky);
    let painter = painter.with_clip_rect(art);
    let count = card.name.len().clamp(7, 14);
    let tip = |step: usize| {
        art.center()
            + egui::Vec2::angled(std::f32::consts::PI * step as f32 / count as f32) * art.width()
    };
    for ray in 0..count {
        painter.add(egui::Shape::convex_polygon(
            vec![art.center(), tip(2 * ray), tip(2 * ray + 1)],
            rays,
            Stroke::NONE,
        ));
    }
}

pub fn keyword_icon(keyword: Keyword) -> &'static str {
    match keyword {
        Keyword::Defender => icons::SHIELD,
        Keyword::Rush => icons::FAST_FORWARD,
        _ => icons::UMBRELLA,
    }
}

/// For screen readers.
pub fn summary(card: &CardView) -> String {
    let numbers =
        if card.is_event { "event".to_owned() } else { format!("{}/{}", card.attack, card.health) };
    format!("{}, {}, {numbers}", card.name, dollars(card.cost))
}

/// For a tooltip.
pub fn enlarged(ui: &mut egui::Ui, card: &CardView, theme: Theme) {
    let (large, _) = ui.allocate_exact_size(vec2(ASPECT, 1.0) * 260.0, egui::Sense::hover());
    face(ui.painter(), large, card, theme, None);
    ui.set_max_width(large.width());
    ui.small(format!("{}, {}.", dollars(card.cost), card.sector.name()));
    // A card's face has room for only so much.
    if card.text.len() > 100 {
        ui.small(&card.text);
    }
    let mentioned =
        Keyword::ALL.iter().filter(|keyword| card.text.contains(&format!("{keyword:?}")));
    mentioned.for_each(|keyword| drop(ui.small(keyword.meaning())));
}
