//! Sets a message's `code` in the code font, in place of showing its backticks.

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat};

/// Lays out text in which backticks mark code. A lone backtick is left as it is.
pub fn prose(text: &str, size: f32, colour: Color32) -> LayoutJob {
    let plain = TextFormat {
        valign: egui::Align::Center,
        ..TextFormat::simple(FontId::proportional(size), colour)
    };
    let code = TextFormat {
        font_id: FontId::monospace(size - 1.5),
        background: colour.gamma_multiply(0.12),
        ..plain.clone()
    };
    let mut job = LayoutJob::default();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('`')
        && let Some((within, after)) = after.split_once('`')
    {
        job.append(before, 0.0, plain.clone());
        job.append(within, 0.0, code.clone());
        rest = after;
    }
    job.append(rest, 0.0, plain);
    job
}
