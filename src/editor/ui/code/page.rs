//! A text as it lies on the screen, and the marks that can be made on it.

use std::ops::Range;

use egui::{Color32, Galley, Pos2, Rangef, Rect, Shape, Stroke, Ui, pos2};
use tickwright_runtime::Diagnostic;

use super::draft::{cursor_at, offset_of};
use super::source::Source;
use crate::editor::look::theme::Theme;
use crate::text::syntax::is_name_char;

/// A line that is in view. If it is wrapped, it has several rows.
pub struct Line {
    /// Lines are numbered from 1.
    pub number: usize,
    pub heights: Rangef,
    /// The top of its last row, just after the last letter.
    pub end: Pos2,
}

pub struct Page<'a> {
    pub source: &'a Source,
    pub galley: &'a Galley,
    pub origin: Pos2,
    pub theme: Theme,
    pub lines: Vec<Line>,
}

/// Gives the lines of a text that lie between two heights of the screen.
pub fn lines_in_view(galley: &Galley, origin: Pos2, view: Rangef) -> Vec<Line> {
    let lines =
        galley.rows.split_inclusive(|row| row.ends_with_newline).zip(1..).map(|(rows, number)| {
            let [first, last] =
                [&rows[0], &rows[rows.len() - 1]].map(|row| row.rect().translate(origin.to_vec2()));
            Line { number, heights: Rangef::new(first.top(), last.bottom()), end: last.right_top() }
        });
    lines
        .skip_while(|line| line.heights.max < view.min)
        .take_while(|line| line.heights.min < view.max)
        .collect()
}

impl Page<'_> {
    pub fn rect(&self, span: &Range<usize>) -> Rect {
        let [start, end] = [span.start, span.end]
            .map(|offset| self.galley.pos_from_cursor(cursor_at(&self.source.text, offset)));
        (start | end).translate(self.origin.to_vec2())
    }

    /// Gives the place of the letter under a point, if there is one.
    pub fn offset_at(&self, point: Pos2) -> Option<usize> {
        let offset = offset_of(&self.source.text, self.galley.cursor_from_pos(point - self.origin));
        self.rect(&(offset..offset)).expand2(egui::vec2(6.0, 0.0)).contains(point).then_some(offset)
    }

    pub fn line(&self, number: usize) -> Option<&Line> {
        self.lines.get(number.checked_sub(self.lines.first()?.number)?)
    }

    /// Gives the bytes of the lines that are in view.
    pub fn in_view(&self) -> Range<usize> {
        let [first, last] = [self.lines.first(), self.lines.last()]
            .map(|line| self.source.line(line.map_or(1, |line| line.number)));
        first.start..last.end
    }

    pub fn tint(&self, ui: &Ui, span: &Range<usize>, colour: Color32) {
        ui.painter().rect_filled(self.rect(span), 2.0, colour);
    }

    /// Tints the whole width of a line.
    pub fn tint_line(&self, ui: &Ui, number: usize, colour: Color32) {
        if let Some(line) = self.line(number) {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(ui.clip_rect().x_range(), line.heights),
                0.0,
                colour,
            );
        }
    }

    pub fn outline(&self, ui: &Ui, span: &Range<usize>) {
        ui.painter().rect_stroke(
            self.rect(span),
            1.0,
            Stroke::new(1.0, self.theme.muted()),
            egui::StrokeKind::Inside,
        );
    }

    /// Underlines the word that a problem points at, or all of its line, and gives where.
    pub fn underline(&self, ui: &Ui, problem: &Diagnostic) -> Option<Rect> {
        let span = self.source.line(self.line(problem.line()?)?.number);
        let line = &self.source.text[span.clone()];
        let column =
            line.char_indices().nth(problem.column()? - 1).map_or(line.len(), |(offset, _)| offset);
        let rest = &line[column..];
        let is_at_start = line[..column].trim().is_empty();
        let length = rest
            .find(|letter| !is_name_char(letter))
            .filter(|_| !is_at_start)
            .unwrap_or(rest.len());
        let mut rect = self.rect(&(span.start + column..span.start + column + length));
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
