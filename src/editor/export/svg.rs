//! Draws a tree as SVG, with the canvas's layout, labels and colours.

use egui::Color32;
use tickwright_runtime::{Document, tree_name};

use crate::editor::look::theme::Theme;
use crate::editor::model::Outline;
use crate::editor::model::label::{role, summary, title};
use crate::editor::model::layout::{Comment, Layout, NOTE_LINE, NOTE_PADDING, STRIP};
use crate::text::words::xml_escaped;

/// A picture has no tooltips to fall back on, so its boxes are as wide as their words.
const WIDEST: f32 = 2000.0;

#[derive(Clone, Copy)]
pub struct Look {
    pub top_down: bool,
    pub dark: bool,
}

pub fn draw(path: &str, document: &Document, look: Look) -> String {
    let theme = Theme { dark: look.dark };
    let outline = Outline::of(document);
    let layout = Layout::of(&outline, vec![false; outline.rows.len()], look.top_down, WIDEST);
    let page = layout.bounds().expand(24.0);
    let x = page.left();
    let y = page.top();
    let width = page.width();
    let height = page.height();
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" width="{width}" height="{height}" font-family="sans-serif">"#
        ),
        format!("<title>{}</title>", xml_escaped(&tree_name(path))),
        format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#,
            hex(theme.canvas())
        ),
    ];
    lines.extend(layout.comments.iter().rev().map(|comment| frame(comment, theme)));
    lines.extend((0..outline.rows.len()).filter_map(|row| link(&outline, &layout, row, theme)));
    lines.extend((0..outline.rows.len()).map(|row| node(&outline, &layout, row, theme)));
    lines.join("\n") + "\n</svg>\n"
}

fn frame(comment: &Comment, theme: Theme) -> String {
    let frame = comment.frame;
    let green = hex(theme.green());
    let mut svg = format!(
        r#"<rect x="{}" y="{}" width="{}" height="{}" rx="6" fill="{green}" fill-opacity="0.07" stroke="{green}" stroke-opacity="0.45"/>"#,
        frame.left(),
        frame.top(),
        frame.width(),
        frame.height(),
    );
    for (place, line) in comment.lines.iter().enumerate() {
        let x = frame.left() + NOTE_PADDING;
        let y = frame.top() + NOTE_LINE * (place + 1) as f32;
        svg += &format!(
            r#"<text x="{x}" y="{y}" font-size="11" fill="{green}">{}</text>"#,
            xml_escaped(line)
        );
    }
    svg
}

fn link(outline: &Outline, layout: &Layout, row: usize, theme: Theme) -> Option<String> {
    let parent = outline.rows[row].parent.filter(|&parent| !layout.is_strip(outline, parent))?;
    let [from, bend, other_bend, to] = layout
        .link(layout.boxes[parent], layout.boxes[row])
        .map(|point| format!("{} {}", point.x, point.y));
    let at = layout.role_anchor(layout.boxes[row]);
    let muted = hex(theme.muted());
    let role = xml_escaped(&role(outline, row).unwrap_or_default());
    Some(format!(
        r#"<path d="M{from} C{bend} {other_bend} {to}" fill="none" stroke="{muted}"/><text x="{}" y="{}" font-size="10" text-anchor="end" fill="{muted}">{role}</text>"#,
        at.x,
        at.y - 2.0,
    ))
}

fn node(outline: &Outline, layout: &Layout, row: usize, theme: Theme) -> String {
    let rect = layout.boxes[row];
    let has_one_line = rect.height() <= STRIP;
    let row = &outline.rows[row];
    let (colour, _) = theme.of_kind(row.kind);
    let title = title(&row.node);
    let summary = summary(&row.node);
    let text = |line: &str, dy: f32, size: f32, colour| {
        let line = xml_escaped(line);
        format!(
            r#"<text x="{}" y="{}" font-size="{size}" fill="{}">{line}</text>"#,
            rect.left() + 12.0,
            rect.center().y + dy,
            hex(colour)
        )
    };
    let labels = match (has_one_line, summary.is_empty()) {
        (false, false) => {
            text(title, -3.0, 13.0, theme.text()) + &text(&summary, 12.0, 10.5, theme.muted())
        }
        (false, true) => text(title, 4.5, 13.0, theme.text()),
        (true, _) => text(&format!("{title} {summary}"), 4.0, 10.5, theme.text()),
    };
    format!(
        r#"<g opacity="{}"><title>{}</title><rect x="{}" y="{}" width="{}" height="{}" rx="{}" fill="{}" stroke="{}"/>{labels}</g>"#,
        if row.disabled { 0.4 } else { 1.0 },
        xml_escaped([title, &summary, row.node.text("note").unwrap_or_default()].join("\n").trim()),
        rect.left(),
        rect.top(),
        rect.width(),
        rect.height(),
        Theme::rounding(row.kind),
        hex(theme.tint(colour, 0.12)),
        hex(colour),
    )
}

fn hex(colour: Color32) -> String {
    format!("#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b())
}
