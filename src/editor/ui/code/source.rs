//! A text with its tokens and lines, which are found once for each version of it, and its colours.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};

use crate::editor::look::theme::Theme;
use crate::text::syntax::{Language, Token, tokens};

pub const FONT: egui::FontId = egui::FontId::monospace(12.5);

#[derive(Default)]
pub struct Source {
    pub text: String,
    pub tokens: Vec<(Token, Range<usize>)>,
    line_starts: Vec<usize>,
    language: Option<Language>,
}

impl Source {
    pub fn update(&mut self, text: &str, language: Language) {
        if self.text != text || self.language != Some(language) {
            *self = Self {
                text: text.to_owned(),
                tokens: tokens(text, language).collect(),
                line_starts: [0]
                    .into_iter()
                    .chain(text.match_indices('\n').map(|(at, _)| at + 1))
                    .collect(),
                language: Some(language),
            };
        }
    }

    pub fn lines(&self) -> usize {
        self.line_starts.len()
    }

    /// Gives the bytes of a line, counted from 1, without its line break.
    pub fn line(&self, number: usize) -> Range<usize> {
        let start =
            self.line_starts.get(number.saturating_sub(1)).copied().unwrap_or(self.text.len());
        start..self.line_starts.get(number.max(1)).map_or(self.text.len(), |next| next - 1)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn tokens_in(&self, span: &Range<usize>) -> &[(Token, Range<usize>)] {
        let first = self.tokens.partition_point(|(_, own)| own.end <= span.start);
        &self.tokens[first..self.tokens.partition_point(|(_, own)| own.start < span.end).max(first)]
    }

    /// Lays the text out with only some lines coloured, since egui goes through every run of colour in each frame.
    pub fn job(&self, coloured_lines: &Range<usize>, theme: Theme) -> LayoutJob {
        let coloured = self
            .tokens_in(&(self.line(coloured_lines.start).start..self.line(coloured_lines.end).end));
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        let mut append = |span: Range<usize>, colour| {
            job.append(&self.text[span], 0.0, TextFormat::simple(FONT, colour))
        };
        append(0..coloured.first().map_or(0, |(_, first)| first.start), theme.text());
        for (token, span) in coloured {
            let colour = match (token, &self.text[span.clone()]) {
                (Token::Comment, _) => theme.muted(),
                (Token::Text, _) => theme.green(),
                (Token::Number, _) | (Token::Keyword, "true" | "false" | "nil") => theme.orange(),
                (Token::Keyword, _) => theme.violet(),
                (Token::Name, "ctx" | "bb" | "world" | "args") => theme.teal(),
                (Token::Name, _) if self.text[span.end..].starts_with('(') => theme.blue(),
                _ => theme.text(),
            };
            append(span.clone(), colour);
        }
        append(coloured.last().map_or(0, |(_, last)| last.end)..self.text.len(), theme.text());
        job
    }
}

pub fn highlighted(text: &str, language: Language, theme: Theme) -> LayoutJob {
    let mut source = Source::default();
    source.update(text, language);
    source.job(&(1..source.lines()), theme)
}
