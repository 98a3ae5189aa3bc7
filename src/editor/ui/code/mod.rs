//! The code view: scripts, data, and trees that do not parse.

mod completion;
mod find;
mod highlight;
mod marks;

use std::ops::Range;
use std::sync::Arc;

use completion::Completion;
use egui::text::CCursorRange;
use egui::text_edit::TextEditState;
use egui::{Align, Galley, Key, Layout, Margin, Modifiers, TextEdit, Ui};
pub use highlight::highlighted;
use marks::{Page, cursor_at, line_offset, offset_of};
use tickwright_runtime::{Diagnostic, FileKind};

use super::problems::explain;
use super::widgets::{banner, hint, keyboard_is_free, primary};
use super::{Cx, tabs};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::model::typing::{self, Typed};
use crate::editor::model::vocabulary::Vocabulary;
use crate::editor::model::{Content, Edit};
use crate::editor::state::Reveal;
use crate::text::syntax::Language;
use crate::text::words::capitalised;

/// Room for the line numbers.
const GUTTER: i8 = 46;

#[derive(Default)]
pub struct Code {
    find: find::Find,
    completion: Completion,
    /// The file and text of the last frame, to see where an undo changed it.
    shown: (String, Arc<str>),
    /// Whether a broken tree has been scrolled to its error yet.
    error_shown: bool,
}

impl Code {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let editor = cx.editor;
        let Some((path, content)) = editor
            .view
            .text
            .as_deref()
            .and_then(|path| Some((path, editor.workspace.files.content(path)?)))
        else {
            hint(ui, "No script is open. Double-click a leaf on the canvas, or write a new one.");
            ui.vertical_centered(|ui| {
                cx.command_button(ui, primary("New action…", cx.theme), Command::NewAction)
            });
            return;
        };
        let problems: Vec<_> = editor
            .live
            .problems()
            .map(|problem| &problem.diagnostic)
            .filter(|found| found.file() == path)
            .take(100)
            .collect();
        header(ui, cx, path, content, &problems);
        let original = content.text();
        let id = egui::Id::unique(("code", path));
        let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
        let [start, end] = state
            .cursor
            .char_range()
            .unwrap_or_default()
            .sorted_cursors()
            .map(|cursor| offset_of(&original, cursor));
        let has_keyboard = ui.memory(|memory| memory.has_focus(id));

        let was_finding = self.find.open;
        let found = self.find.ui(ui, &original, &(start..end), cx.reveal == Some(Reveal::Find));
        let moved = self.go_to(cx, path, &original, &problems).map(|at| {
            let length = if matches!(cx.reveal, Some(Reveal::Placeholder(_))) {
                original[at..].find('\n').unwrap_or(0)
            } else {
                0
            };
            Typed { text: original.to_string(), selection: at..at + length }
        });
        let typed = found
            .or_else(|| self.keys(ui, cx, path, &original, start..end, has_keyboard))
            .or(moved);
        if let Some(Typed { text, selection }) = &typed {
            state.cursor.set_char_range(Some(CCursorRange::two(
                cursor_at(text, selection.start),
                cursor_at(text, selection.end),
            )));
            state.store(ui.ctx(), id);
        }
        if (editor.in_code && keyboard_is_free(ui))
            || matches!(cx.reveal, Some(Reveal::Line(_) | Reveal::Placeholder(_)))
            || (was_finding && !self.find.open)
        {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let scroll_to = typed.as_ref().map(|typed| typed.selection.clone());
        let mut text = typed.map_or_else(|| original.to_string(), |typed| typed.text);
        let sheet = Sheet {
            id,
            path,
            problems: &problems,
            writable: matches!(content, Content::Text(_)),
            scroll_to,
        };
        egui::Frame::new().fill(cx.theme.canvas()).corner_radius(4).show(ui, |ui| {
            egui::ScrollArea::both()
                .id_salt(id)
                .auto_shrink(false)
                .show(ui, |ui| self.sheet(ui, cx, &sheet, &mut text));
        });
        self.shown = (path.to_owned(), if *text == *original { original } else { text.into() });
        if !content.text().eq(&self.shown.1) && sheet.writable {
            cx.push(Action::Gesture(Edit::SetText(path.to_owned(), self.shown.1.clone()), id));
        }
    }

    /// Where the cursor should jump: to a line that was asked for, to the error of a tree that
    /// does not parse, or to where something else has just changed the text.
    fn go_to(
        &mut self,
        cx: &Cx<'_>,
        path: &str,
        text: &Arc<str>,
        problems: &[&Diagnostic],
    ) -> Option<usize> {
        let is_same_file = self.shown.0 == path;
        self.error_shown &= is_same_file;
        let error = problems
            .first()
            .and_then(|first| first.line())
            .filter(|_| FileKind::of(path) == Some(FileKind::Tree) && !self.error_shown);
        self.error_shown |= error.is_some();
        if let Some(line) = if let Some(Reveal::Line(line) | Reveal::Placeholder(line)) = cx.reveal
        {
            Some(line)
        } else {
            error
        } {
            let rest = &text[line_offset(text, line)..];
            return Some(text.len() - rest.trim_start_matches([' ', '\t']).len());
        }
        let old = self.shown.1.as_bytes();
        let new = text.as_bytes();
        (is_same_file && old != new).then(|| {
            self.completion = Completion::default();
            let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let same_end = old[same_start..]
                .iter()
                .rev()
                .zip(new[same_start..].iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            text.floor_char_boundary(new.len() - same_end)
        })
    }

    /// The keys that do more than type.
    fn keys(
        &mut self,
        ui: &Ui,
        cx: &Cx<'_>,
        path: &str,
        text: &str,
        selection: Range<usize>,
        has_keyboard: bool,
    ) -> Option<Typed> {
        let language = Language::of(path);
        if cx.reveal == Some(Reveal::ToggleComment) {
            return Some(typing::toggle_comment(text, selection, language));
        }
        if self.completion.is_open(&selection)
            && let Some(typed) = has_keyboard.then(|| self.completion.keys(ui, text)).flatten()
        {
            return Some(typed);
        }
        let pressed =
            |modifiers, key| has_keyboard && ui.input_mut(|input| take_one(input, modifiers, key));
        if pressed(Modifiers::NONE, Key::Enter) {
            Some(typing::new_line(text, selection, language))
        } else if pressed(Modifiers::SHIFT, Key::Tab) {
            Some(typing::outdent(text, selection))
        } else {
            pressed(Modifiers::NONE, Key::Tab).then(|| typing::indent(text, selection))
        }
    }

    fn sheet(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, sheet: &Sheet<'_>, text: &mut String) {
        let theme = cx.theme;
        let language = Language::of(sheet.path);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
            laid_out(ui, text.as_str(), language, theme)
        };
        let locked = if sheet.writable { String::new() } else { text.clone() };
        let mut read_only = locked.as_str();
        let buffer: &mut dyn egui::TextBuffer = if sheet.writable { text } else { &mut read_only };
        let selected =
            TextEditState::load(ui.ctx(), sheet.id).and_then(|state| state.cursor.char_range());
        let mut output = TextEdit::multiline(buffer)
            .id(sheet.id)
            .font(highlight::FONT)
            .event_filter(egui::EventFilter {
                tab: true,
                horizontal_arrows: true,
                vertical_arrows: true,
                escape: true,
            })
            .frame(egui::Frame::new().inner_margin(Margin { left: GUTTER, ..Margin::same(6) }))
            .min_size(ui.available_size())
            .desired_width(f32::INFINITY)
            .layouter(&mut layouter)
            .show(ui);
        let response = output.response.response.accessible_name("Code");
        // A field that has no focus drops its selection, which the find bar works by.
        if self.find.open && !response.has_focus() {
            output.state.cursor.set_char_range(selected);
            output.state.clone().store(ui.ctx(), sheet.id);
        }
        if response.has_focus()
            && !cx.editor.in_code
            && (response.changed() || response.is_pointer_button_down_on())
        {
            cx.push(Action::Using { code: true });
        }
        let page = Page { text, galley: &output.galley, origin: output.galley_pos, theme };
        page.line_numbers(ui, sheet.problems);
        let selection = output
            .state
            .cursor
            .char_range()
            .unwrap_or_default()
            .sorted_cursors()
            .map(|cursor| offset_of(text, cursor));
        let selection = selection[0]..selection[1];
        if self.find.open {
            typing::occurrences(text, &self.find.needle).iter().take(500).for_each(|found| {
                page.highlight(ui, found, if *found == selection { 0.5 } else { 0.18 })
            });
        }
        if let Some(span) = &sheet.scroll_to {
            ui.scroll_to_rect(page.rect(span).expand2(egui::vec2(60.0, 70.0)), None);
        }
        let vocabulary = || {
            let trees = cx.editor.workspace.files.trees();
            let path = cx.editor.view.text.as_deref().unwrap_or_default();
            Vocabulary {
                manifest: cx.editor.manifest_for(path),
                is_of_rules: path.starts_with(tickwright_world::lua::FOLDER),
                keys: trees.flat_map(|(_, tree)| tree.keys()).collect(),
            }
        };
        let underlined: Vec<_> = sheet
            .problems
            .iter()
            .filter_map(|found| Some((page.underline(ui, found)?, found)))
            .collect();
        if let Some(pointer) = response.hover_pos().filter(|_| !self.completion.is_open(&selection))
        {
            let offset = page.offset_at(pointer);
            let is_on_text = language == Language::Lua
                && page.rect(&(offset..offset)).expand(6.0).contains(pointer);
            if let Some((_, found)) =
                underlined.iter().find(|(rect, _)| rect.expand(2.0).contains(pointer))
            {
                response.clone().on_hover_ui_at_pointer(|ui| explain(ui, theme, found));
            } else if let Some(known) =
                is_on_text.then(|| vocabulary().describe(text, offset)).flatten()
            {
                response.clone().on_hover_ui_at_pointer(|ui| {
                    drop((ui.code(&known.usage), ui.label(&known.doc)))
                });
            }
        }
        if response.changed() && language == Language::Lua {
            self.completion = Completion::new(vocabulary().complete(text, selection.end));
        }
        let below_cursor = page.rect(&selection).left_bottom();
        if let Some(typed) = self
            .completion
            .is_open(&selection)
            .then(|| self.completion.ui(ui, theme, text, below_cursor))
            .flatten()
        {
            let mut state = output.state;
            state.cursor.set_char_range(Some(CCursorRange::one(cursor_at(
                &typed.text,
                typed.selection.end,
            ))));
            state.store(ui.ctx(), sheet.id);
            response.request_focus();
            *text = typed.text;
        }
    }
}

/// What is being shown, apart from its text.
struct Sheet<'a> {
    id: egui::Id,
    path: &'a str,
    problems: &'a [&'a Diagnostic],
    writable: bool,
    scroll_to: Option<Range<usize>>,
}

/// Takes the first press of a key with exactly these modifiers, and leaves any others.
fn take_one(input: &mut egui::InputState, wanted: Modifiers, key: Key) -> bool {
    let is_it = |event: &egui::Event| matches!(event, egui::Event::Key { key: pressed, pressed: true, modifiers, .. } if *pressed == key && modifiers.matches_exact(wanted));
    input.events.iter().position(is_it).map(|place| input.events.remove(place)).is_some()
}

/// Lines are never wrapped, so that each row has one number.
fn laid_out(ui: &Ui, text: &str, language: Language, theme: Theme) -> Arc<Galley> {
    ui.painter().layout_job(highlighted(text, language, theme))
}

fn header(ui: &mut Ui, cx: &mut Cx<'_>, path: &str, content: &Content, problems: &[&Diagnostic]) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if ui.rect_contains_pointer(ui.max_rect())
                && ui.input(|input| input.pointer.any_pressed())
            {
                cx.push(Action::Using { code: true });
            }
            cx.icon_button(ui, icons::ARROW_SQUARE_OUT, Command::OpenExternally);
            cx.icon_button(ui, icons::MAGNIFYING_GLASS, Command::Find);
            tabs::file_tabs(ui, cx, false);
        });
    });
    tabs::conflicts(ui, cx);
    if let Content::Locked { why, .. } = content {
        let text = format!(
            "{}. {}. It will not be changed.",
            capitalised(why.message()),
            capitalised(why.help().unwrap_or_default())
        );
        banner(ui, cx.theme, true, &text, |_| {});
    } else if FileKind::of(path) == Some(FileKind::Tree) {
        match problems.iter().find(|found| found.code() == "syntax") {
            Some(error) => banner(
                ui,
                cx.theme,
                true,
                &format!(
                    "This tree does not parse. Line {}: {}",
                    error.line().unwrap_or(1),
                    error.message()
                ),
                |_| {},
            ),
            None => banner(ui, cx.theme, false, "This tree is open as text.", |ui| {
                if ui
                    .button("Open as a tree")
                    .on_hover_text("Show it on the canvas again")
                    .clicked()
                {
                    cx.push(Action::Edit(Edit::Reparse(path.to_owned())));
                }
            }),
        }
    }
}
