//! What is drawn around and over the text: line numbers, matches, underlined problems and tooltips.

use std::ops::Range;

use egui::text::CCursor;
use egui::{Align2, Galley, Pos2, Rect, Shape, Stroke, Ui, pos2};
use tickwright_runtime::Diagnostic;

use super::highlight::FONT;
use crate::editor::look::theme::Theme;
use crate::text::syntax::is_name_char;

pub fn cursor_at(text: &str, offset: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(offset)].chars().count())
}

pub fn offset_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(offset, _)| offset)
}

/// The offset at which a line, counted from 1, starts.
pub fn line_offset(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// A text as it lies on the screen.
pub struct Page<'a> {
    pub text: &'a str,
    pub galley: &'a Galley,
    pub origin: Pos2,
    pub theme: Theme,
}

impl Page<'_> {
    pub fn rect(&self, span: &Range<usize>) -> Rect {
        let [start, end] = [span.start, span.end]
            .map(|offset| self.galley.pos_from_cursor(cursor_at(self.text, offset)));
        (start | end).translate(self.origin.to_vec2())
    }

    pub fn offset_at(&self, point: Pos2) -> usize {
        offset_of(self.text, self.galley.cursor_from_pos(point - self.origin))
    }

    /// A line with a problem has its number in that problem's colour.
    pub fn line_numbers(&self, ui: &Ui, problems: &[&Diagnostic]) {
        for (row, number) in self.galley.rows.iter().zip(1..).filter(|(row, _)| {
            ui.clip_rect().y_range().expand(20.0).contains(self.origin.y + row.pos.y)
        }) {
            let worst = problems
                .iter()
                .filter(|found| found.line() == Some(number))
                .map(|found| found.is_error())
                .max();
            let colour = worst.map_or(self.theme.muted().gamma_multiply(0.75), |is_error| {
                self.theme.of_severity(is_error).0
            });
            ui.painter().text(
                pos2(self.origin.x - 12.0, self.origin.y + row.pos.y),
                Align2::RIGHT_TOP,
                number,
                FONT,
                colour,
            );
        }
    }

    pub fn highlight(&self, ui: &Ui, span: &Range<usize>, strength: f32) {
        ui.painter().rect_filled(self.rect(span), 2.0, self.theme.amber().gamma_multiply(strength));
    }

    /// Underlines the word that a problem points at, or all of its line, and gives where.
    pub fn underline(&self, ui: &Ui, problem: &Diagnostic) -> Option<Rect> {
        let start = line_offset(self.text, problem.line()?);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let column =
            line.char_indices().nth(problem.column()? - 1).map_or(line.len(), |(offset, _)| offset);
        let rest = &line[column..];
        let length = if line[..column].trim().is_empty() {
            rest.len()
        } else {
            rest.find(|c| !is_name_char(c)).unwrap_or(rest.len())
        };
        let mut rect = self.rect(&(start + column..start + column + length));
        rect.max.x = rect.max.x.max(rect.min.x + 8.0);
        let wave = (0..=(rect.width() / 2.5) as u16).map(|step| {
            pos2(rect.left() + f32::from(step) * 2.5, rect.bottom() - f32::from(step % 2) * 2.0)
        });
        ui.painter().add(Shape::line(
            wave.collect(),
            Stroke::new(1.0, self.theme.of_severity(problem.is_error()).0),
        ));
        Some(rect)
    }
}
