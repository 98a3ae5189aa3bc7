//! Colours code.

use egui::text::{LayoutJob, TextFormat};

use crate::editor::look::theme::Theme;
use crate::text::syntax::{Language, Token, tokens};

pub const FONT: egui::FontId = egui::FontId::monospace(12.5);

pub fn highlighted(text: &str, language: Language, theme: Theme) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.append("", 0.0, TextFormat::simple(FONT, theme.text()));
    for (token, span) in tokens(text, language) {
        let colour = match (token, &text[span.clone()]) {
            (Token::Comment, _) => theme.muted(),
            (Token::Text, _) => theme.green(),
            (Token::Number, _) | (Token::Keyword, "true" | "false" | "nil") => theme.orange(),
            (Token::Keyword, _) => theme.violet(),
            (Token::Name, "ctx" | "bb" | "world" | "args") => theme.teal(),
            (Token::Name, _) if text[span.end..].starts_with('(') => theme.blue(),
            _ => theme.text(),
        };
        job.append(&text[span], 0.0, TextFormat::simple(FONT, colour));
    }
    job
}
