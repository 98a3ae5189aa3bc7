//! The scrolling field that holds the text, and all that is drawn over it.

use std::ops::Range;

use egui::text_edit::TextEditOutput;
use egui::{Align, Margin, Response, TextBuffer, TextEdit, Ui};

use super::draft::Draft;
use super::page::{self, Line, Page};
use super::source::FONT;
use super::{Code, Cx, ShownFile};
use crate::editor::commands::definition_at;
use crate::editor::model::typing;
use crate::editor::ui::problems::explain;
use crate::text::syntax::Language;

/// Lines are coloured in blocks of this many, so that scrolling seldom needs a new layout.
const BLOCK: usize = 100;

fn block_around(lines: &Range<usize>) -> Range<usize> {
    lines.start.saturating_sub(BLOCK / 2) / BLOCK * BLOCK
        ..(lines.end + BLOCK / 2).next_multiple_of(BLOCK)
}

impl Code {
    /// Shows the text field, and gives the lines that are in view. `letter` is what has just been typed.
    pub(super) fn field(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        file: &ShownFile<'_>,
        draft: &mut Draft,
        letter: Option<char>,
    ) -> Vec<Line> {
        let output = self.text_edit(ui, cx, file, draft);
        let response = output.response.response.accessible_name("Code");
        let is_edited = *draft.text != *file.text;
        if response.has_focus()
            && !cx.editor.in_code
            && (is_edited || response.is_pointer_button_down_on())
        {
            cx.push(crate::editor::action::Action::Using { code: true });
        }
        let is_lua = draft.language == Language::Lua;
        if is_lua && (letter.is_some() || response.changed()) {
            self.hints.edited(cx, file.path, draft, letter);
        }
        self.source.update(&draft.text, draft.language);
        let lines =
            page::lines_in_view(&output.galley, output.galley_pos, ui.clip_rect().y_range());
        let in_view =
            lines.first().map_or(0, |line| line.number)..lines.last().map_or(0, |line| line.number);
        if block_around(&std::mem::replace(&mut self.in_view, in_view))
            != block_around(&self.in_view)
        {
            ui.request_repaint();
        }
        let page = Page {
            source: &self.source,
            galley: &output.galley,
            origin: output.galley_pos,
            theme: cx.theme,
            lines,
        };
        if draft.has_moved {
            scroll_to_caret(ui, &page, draft);
        }
        let matches = if self.find.is_open { self.find.matches(&draft.text) } else { &[] };
        paint_marks(ui, &page, draft, matches, response.has_focus());
        if let Some(stop) = &file.stop {
            stop.paint(ui, &page);
        }
        let mut underlined = Vec::new();
        for found in &file.problems {
            if let Some(rect) = page.underline(ui, found) {
                underlined.push((rect, found));
            }
        }
        if let Some(pointer) = response.hover_pos().filter(|_| !self.hints.is_completing(draft)) {
            if let Some((_, found)) =
                underlined.iter().find(|(rect, _)| rect.expand(2.0).contains(pointer))
            {
                response.clone().on_hover_ui_at_pointer(|ui| explain(ui, cx.theme, found));
            } else if let Some(at) = page.offset_at(pointer).filter(|_| is_lua) {
                self.hints.hover(&response, cx, file, &draft.text, at);
            }
        }
        if is_lua && response.clicked() && ui.input(|input| input.modifiers.command) {
            cx.push(definition_at(cx.editor, file.path, &draft.text, draft.caret));
        }
        if is_lua && self.hints.ui(ui, cx, file.path, &page, draft) {
            super::store_selection(ui, file.id, draft);
            response.request_focus();
        }
        context_menu(&response, cx, is_lua);
        page.lines
    }

    fn text_edit(
        &mut self,
        ui: &mut Ui,
        cx: &Cx<'_>,
        file: &ShownFile<'_>,
        draft: &mut Draft,
    ) -> TextEditOutput {
        let language = draft.language;
        let coloured = block_around(&self.in_view);
        let wrap_width = if cx.editor.view.wraps_lines {
            (ui.available_width() - 14.0).floor()
        } else {
            f32::INFINITY
        };
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            self.source.update(text.as_str(), language);
            let mut job = self.source.job(&coloured, cx.theme);
            job.wrap.max_width = wrap_width;
            ui.painter().layout_job(job)
        };
        let selected = draft.cursors();
        let mut read_only = &*file.text;
        let buffer: &mut dyn TextBuffer =
            if file.is_writable { &mut draft.text } else { &mut read_only };
        let mut output = TextEdit::multiline(buffer)
            .id(file.id)
            .font(FONT)
            .cursor_at_end(false)
            .event_filter(egui::EventFilter {
                tab: true,
                horizontal_arrows: true,
                vertical_arrows: true,
                escape: true,
            })
            .frame(egui::Frame::new().inner_margin(Margin::same(6)))
            .min_size(ui.available_size())
            .desired_width(f32::INFINITY)
            .layouter(&mut layouter)
            .show(ui);
        // A field drops its selection when it loses the keyboard, but the find bar and the menus need the selection.
        if !output.response.has_focus() {
            output.state.cursor.set_char_range(Some(selected));
        }
        // Undo is the project's, so the field's own copies of the text would only take room.
        output.state.clear_undoer();
        output.state.clone().store(ui.ctx(), file.id);
        draft.follow(output.state.cursor.char_range().unwrap_or(selected));
        output
    }
}

/// Scrolls the caret into view, and to the middle of the view if it was far off.
fn scroll_to_caret(ui: &Ui, page: &Page<'_>, draft: &Draft) {
    let caret = page.rect(&(draft.caret..draft.caret));
    let is_near = ui.clip_rect().y_range().expand(caret.height()).contains(caret.center().y);
    let view = ui.clip_rect().size();
    let margin = egui::vec2(60.0, if is_near { 30.0 } else { view.y / 2.0 })
        .min((view - caret.size()) / 2.0);
    ui.scroll_to_rect_animation(
        caret.expand2(margin),
        None::<Align>,
        egui::style::ScrollAnimation::none(),
    );
}

fn paint_marks(
    ui: &Ui,
    page: &Page<'_>,
    draft: &Draft,
    matches: &[Range<usize>],
    has_keyboard: bool,
) {
    let in_view = page.in_view();
    let first = matches.partition_point(|found| found.end < in_view.start);
    for found in matches[first..].iter().take_while(|found| found.start <= in_view.end).take(500) {
        page.tint(
            ui,
            found,
            page.theme.amber().gamma_multiply(if *found == draft.selection() { 0.5 } else { 0.18 }),
        );
    }
    if has_keyboard && draft.selection().is_empty() {
        page.tint_line(
            ui,
            page.source.line_at(draft.caret),
            page.theme.text().gamma_multiply(0.04),
        );
        for bracket in typing::matching_brackets(&draft.text, &page.source.tokens, draft.caret)
            .into_iter()
            .flatten()
        {
            page.outline(ui, &(bracket..bracket + 1));
        }
    }
}

fn context_menu(response: &Response, cx: &mut Cx<'_>, is_lua: bool) {
    use crate::editor::action::Command::*;
    if is_lua {
        response.context_menu(|ui| {
            for command in [
                NameDefinition,
                NameUses,
                LineBreakpoint,
                StepThrough,
                ToggleComment,
                Replace,
                WrapLines,
            ] {
                cx.menu_item(ui, command);
            }
        });
    }
}
