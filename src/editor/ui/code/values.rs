//! Shows the line that the debugger has stopped at, with the values of its variables beside the code.

use std::collections::BTreeMap;

use egui::{Align2, Ui, vec2};
use tickwright_runtime::probe::Variable;

use super::Cx;
use super::page::Page;
use super::source::FONT;
use crate::editor::model::typing;
use crate::editor::worker::StopCause;
use crate::text::syntax::Token;
use crate::text::words::clipped;

/// The width that a short value needs, in points.
const ROOM: f32 = 150.0;

/// The debugger's place in the text that is shown.
pub struct Stop<'a> {
    pub line: usize,
    /// The line on which the stopped function begins.
    pub first_line: usize,
    pub variables: &'a [Variable],
    pub fault: Option<&'a str>,
}

impl<'a> Stop<'a> {
    /// Finds the debugger's place in `text`, which may have been edited since it ran.
    pub fn in_text(cx: &Cx<'a>, path: &str, text: &str) -> Option<Self> {
        let frame = cx.editor.live.frame()?;
        let stop = frame.lua.as_ref().filter(|stop| stop.call().file.as_deref() == Some(path))?;
        let then = stop.script.as_deref()?;
        let line = if then == text {
            stop.call().line
        } else {
            typing::moved_line(then, text, stop.call().line)
        };
        Some(Self {
            line,
            first_line: (stop.call().first_line + line).saturating_sub(stop.call().line),
            variables: if frame.kept_from.is_some() { &[] } else { &stop.variables },
            fault: match &stop.cause {
                Some(StopCause::Fault(message)) if stop.level == 0 => Some(message),
                _ => None,
            },
        })
    }

    /// Paints each variable's value once, on the last line that names it and has room beside it, up to the line that is
    /// about to run.
    pub fn paint(&self, ui: &Ui, page: &Page<'_>) {
        let theme = page.theme;
        page.tint_line(
            ui,
            self.line,
            if self.fault.is_some() { theme.red() } else { theme.amber() }.gamma_multiply(0.16),
        );
        let source = page.source;
        let function = source.line(self.first_line).start..source.line(self.line).end;
        let mut last_lines = BTreeMap::new();
        for (token, span) in source.tokens_in(&function) {
            if *token == Token::Name && !source.text[..span.start].ends_with(['.', ':']) {
                let number = source.line_at(span.start);
                let has_room = page
                    .line(number)
                    .is_some_and(|line| line.end.x + ROOM < ui.clip_rect().right());
                let last = last_lines.entry(&source.text[span.clone()]).or_insert(number);
                if has_room {
                    *last = number;
                }
            }
        }
        let mut by_line = BTreeMap::<_, Vec<_>>::new();
        for variable in
            self.variables.iter().filter(|variable| !matches!(&*variable.name, "ctx" | "world"))
        {
            if let Some(&line) = last_lines.get(&*variable.name) {
                by_line.entry(line).or_default().push(format!(
                    "{} = {}",
                    variable.name,
                    clipped(&variable.text, 44)
                ));
            }
        }
        for (number, values) in by_line {
            if let Some(line) = page.line(number) {
                ui.painter().text(
                    line.end + vec2(18.0, 0.0),
                    Align2::LEFT_TOP,
                    values.join("   "),
                    FONT,
                    theme.amber().gamma_multiply(0.85),
                );
            }
        }
    }

    /// Finds the value of the name, or of a chain such as `card.cost`, that ends with the word at `at`.
    pub fn value_at(&self, text: &str, at: usize) -> Option<&'a Variable> {
        let end = typing::word_at(text, at).end;
        let start = text[..end]
            .trim_end_matches(|letter| crate::text::syntax::is_name_char(letter) || letter == '.')
            .len();
        let mut fields = self.variables;
        let mut found = None;
        for name in text[start..end].split('.') {
            let variable = fields.iter().rfind(|field| field.name == name)?;
            fields = &variable.fields;
            found = Some(variable);
        }
        found
    }
}
