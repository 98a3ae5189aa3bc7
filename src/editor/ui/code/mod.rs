//! The code view: scripts, data, and trees that do not parse.

mod carets;
mod completion;
mod draft;
mod field;
mod find;
mod gutter;
mod header;
mod hints;
mod keys;
mod page;
mod source;
mod values;

use std::ops::Range;
use std::sync::Arc;

use egui::{TextEdit, Ui};
use tickwright_runtime::{Diagnostic, FileKind};

use self::draft::Draft;
pub use self::find::take_enter;
use self::source::Source;
pub use self::source::highlighted;
use super::Cx;
use super::widgets::{hint, keyboard_is_free, primary};
use crate::editor::action::{Action, Command};
use crate::editor::commands::{code_id, definition_at, help_at, toggle_breakpoint, uses_at};
use crate::editor::model::{Content, Edit, typing};
use crate::editor::state::Reveal;
use crate::text::syntax::Language;

#[derive(Default)]
pub struct Code {
    source: Source,
    find: find::Find,
    hints: hints::Hints,
    carets: carets::Carets,
    /// Which text `source` held in the last frame, to see whether something else has changed it.
    shown: Option<egui::Id>,
    /// The numbers of the first and the last line that were in view.
    in_view: Range<usize>,
    /// Whether a broken tree has been scrolled to its error yet.
    is_error_shown: bool,
}

/// The file that is being shown, with its problems and the debugger's place in it.
struct ShownFile<'a> {
    id: egui::Id,
    path: &'a str,
    /// The text as it was when the frame began.
    text: Arc<str>,
    is_writable: bool,
    /// Whether the text is the version that the debugger is stepping through, and not the current one.
    is_as_it_ran: bool,
    problems: Vec<&'a Diagnostic>,
    stop: Option<values::Stop<'a>>,
}

impl<'a> ShownFile<'a> {
    fn of(cx: &Cx<'a>) -> Option<Self> {
        let editor = cx.editor;
        let stepped = editor.live.lua_stop().filter(|_| editor.shows_script_as_it_ran);
        if let Some((path, text)) =
            stepped.and_then(|stop| stop.call().file.as_deref().zip(stop.script.as_deref()))
        {
            let stop = values::Stop::in_text(cx, path, text);
            return Some(Self {
                id: code_id(""),
                path,
                text: text.into(),
                is_writable: false,
                is_as_it_ran: true,
                problems: Vec::new(),
                stop,
            });
        }
        let path = editor.view.text.as_deref()?;
        let content = editor.workspace.files.content(path)?;
        let problems = editor.live.problems().map(|problem| &problem.diagnostic);
        Some(Self {
            id: code_id(path),
            path,
            text: content.text(),
            is_writable: matches!(content, Content::Text(_)),
            is_as_it_ran: false,
            problems: problems.filter(|found| found.file() == path).take(100).collect(),
            stop: values::Stop::in_text(cx, path, &content.text()),
        })
    }
}

impl Code {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(file) = ShownFile::of(cx) else {
            hint(ui, "No script is open. Double-click a leaf on the canvas, or write a new one.");
            ui.vertical_centered(|ui| {
                cx.command_button(ui, primary("New action…", cx.theme), Command::NewAction)
            });
            return;
        };
        header::ui(ui, cx, &file);
        let cursors =
            TextEdit::load_state(ui.ctx(), file.id).and_then(|state| state.cursor.char_range());
        let mut draft =
            Draft::new(&file.text, Language::of(file.path), cursors.unwrap_or_default());
        self.place_caret(cx, &file, &mut draft);
        let selected_before = draft.selection();
        let letter = self.take_input(ui, cx, &file, &mut draft);
        if !file.is_writable && *draft.text != *file.text {
            draft = Draft::new(&file.text, draft.language, cursors.unwrap_or_default());
        }
        if draft.has_moved {
            store_selection(ui, file.id, &draft);
        }
        egui::Frame::new()
            .fill(cx.theme.canvas())
            .corner_radius(4)
            .show(ui, |ui| self.body(ui, cx, &file, &mut draft, letter));
        self.source.update(&draft.text, draft.language);
        if *draft.text != *file.text {
            self.carets.note([(&file.text, selected_before), (&draft.text, draft.selection())]);
            let edit = Edit::SetText(file.path.to_owned(), draft.text.into());
            cx.push(if draft.is_command {
                Action::Edit(edit)
            } else {
                Action::Gesture(edit, file.id)
            });
        }
    }

    /// The caret jumps to a line that was asked for, to the error of a tree that does not parse, or to where something
    /// else has just changed the text.
    fn place_caret(&mut self, cx: &Cx<'_>, file: &ShownFile<'_>, draft: &mut Draft) {
        let is_same_file = self.shown.replace(file.id) == Some(file.id);
        if !is_same_file || *self.source.text != *file.text {
            self.hints = hints::Hints::default();
            if is_same_file {
                draft.select(self.carets.after_change(&self.source.text, &file.text));
            }
        }
        self.source.update(&file.text, draft.language);
        self.is_error_shown &= is_same_file;
        let is_tree = FileKind::of(file.path) == Some(FileKind::Tree);
        let error = file
            .problems
            .first()
            .and_then(|first| first.line())
            .filter(|_| is_tree && !self.is_error_shown);
        self.is_error_shown |= error.is_some();
        let asked_for = if let Some(Reveal::Line(line) | Reveal::Placeholder(line)) = cx.reveal {
            Some(line)
        } else {
            None
        };
        if let Some(line) = asked_for.or(error).map(|number| self.source.line(number)) {
            let start = line.end - file.text[line.clone()].trim_start().len();
            draft.select(
                start..if matches!(cx.reveal, Some(Reveal::Placeholder(_))) {
                    line.end
                } else {
                    start
                },
            );
        }
    }

    /// Applies this frame's input to the draft, and gives the last letter that was typed.
    fn take_input(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        file: &ShownFile<'_>,
        draft: &mut Draft,
    ) -> Option<char> {
        let command =
            if let Some(Reveal::Code(command)) = cx.reveal { Some(command) } else { None };
        let was_finding = self.find.is_open;
        self.find.ui(ui, draft, command);
        match command {
            Some(Command::Complete) => self.hints.complete(cx, file.path, draft),
            Some(Command::NameDefinition) => {
                cx.push(definition_at(cx.editor, file.path, &draft.text, draft.caret))
            }
            Some(Command::Help) => cx.push(help_at(cx.editor, file.path, &draft.text, draft.caret)),
            Some(Command::NameUses) => {
                cx.push(uses_at(cx.editor, file.path, &draft.text, draft.caret))
            }
            Some(Command::LineBreakpoint) => {
                cx.push(toggle_breakpoint(
                    cx.editor,
                    file.path,
                    &draft.text,
                    typing::line_number(&draft.text, draft.caret),
                ));
            }
            Some(other) => keys::run(other, draft),
            None => {}
        }
        let mut letter = None;
        if ui.memory(|memory| memory.has_focus(file.id)) {
            self.hints.take_keys(ui, draft);
            letter = keys::take_events(ui, draft, self.in_view.len());
        }
        let is_summoned = matches!(cx.reveal, Some(Reveal::Line(_) | Reveal::Placeholder(_)));
        if is_summoned
            || (cx.editor.in_code && keyboard_is_free(ui))
            || (was_finding && !self.find.is_open)
        {
            ui.memory_mut(|memory| memory.request_focus(file.id));
        }
        letter
    }

    fn body(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        file: &ShownFile<'_>,
        draft: &mut Draft,
        letter: Option<char>,
    ) {
        let whole = ui.available_rect_before_wrap();
        let (margin, rest) =
            whole.split_left_right_at_x(whole.left() + gutter::width(cx, &self.source));
        let wheel = if ui.rect_contains_pointer(margin) {
            ui.input(|input| input.smooth_scroll_delta)
        } else {
            egui::Vec2::ZERO
        };
        let area = egui::ScrollArea::new([!cx.editor.view.wraps_lines, true])
            .id_salt(file.id)
            .auto_shrink(false);
        let scrolled = ui.scope_builder(egui::UiBuilder::new().max_rect(rest), |ui| {
            area.show(ui, |ui| {
                if wheel != egui::Vec2::ZERO {
                    ui.scroll_with_delta_animation(wheel, egui::style::ScrollAnimation::none());
                }
                self.field(ui, cx, file, draft, letter)
            })
        });
        let margin = margin.with_max_y(scrolled.inner.inner_rect.bottom());
        gutter::ui(ui, cx, file, margin, &scrolled.inner.inner, self.source.line_at(draft.caret));
    }
}

fn store_selection(ui: &Ui, id: egui::Id, draft: &Draft) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(draft.cursors()));
    state.store(ui.ctx(), id);
}
