//! The help that comes with Lua: completion, the signature of the call being written, and what is under the pointer.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Key, Pos2, Response, Ui};

use super::completion::CompletionList;
use super::draft::Draft;
use super::page::Page;
use super::source::FONT;
use super::{Cx, ShownFile};
use crate::editor::ui::widgets::prose;
use crate::text::lua::{Script, SignatureHelp};
use crate::text::syntax::is_name_char;

#[derive(Default)]
pub struct Hints {
    /// The analysed script, with the revision of the project that it was read in. It is read only when something needs it.
    script: Option<(Script, u64)>,
    completion: CompletionList,
    /// Whether a call is being written, and its help has not been dismissed.
    is_in_call: bool,
}

impl Hints {
    fn script(&mut self, cx: &Cx<'_>, path: &str, text: &str) -> &Script {
        let revision = cx.editor.workspace.revision;
        // The revision goes up once more when the edit that has just been made is taken in.
        self.script.take_if(|(script, known)| script.text() != text || revision > *known + 1);
        &self.script.get_or_insert_with(|| (cx.editor.surroundings().read(path, text), revision)).0
    }

    pub fn take_keys(&mut self, ui: &Ui, draft: &mut Draft) {
        if self.completion.is_open(draft) {
            self.is_in_call |= self.completion.take_keys(ui, draft);
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.is_in_call = false;
        }
    }

    /// Updates the hints after an edit. `letter` is what has just been typed, if anything.
    pub fn edited(&mut self, cx: &Cx<'_>, path: &str, draft: &Draft, letter: Option<char>) {
        self.is_in_call |= matches!(letter, Some('(' | ','));
        let is_in_name =
            letter.is_some_and(|letter| is_name_char(letter) || ".:\"'".contains(letter));
        self.completion = if is_in_name {
            CompletionList::new(self.script(cx, path, &draft.text).complete(draft.caret, false))
        } else {
            CompletionList::default()
        };
    }

    pub fn complete(&mut self, cx: &Cx<'_>, path: &str, draft: &Draft) {
        self.completion =
            CompletionList::new(self.script(cx, path, &draft.text).complete(draft.caret, true));
        self.is_in_call = true;
    }

    pub fn is_completing(&self, draft: &Draft) -> bool {
        self.completion.is_open(draft)
    }

    /// Shows the hints beside the caret, and says whether a completion was clicked.
    pub fn ui(
        &mut self,
        ui: &Ui,
        cx: &Cx<'_>,
        path: &str,
        page: &Page<'_>,
        draft: &mut Draft,
    ) -> bool {
        let caret = page.rect(&(draft.caret..draft.caret));
        if !ui.clip_rect().intersects(caret) {
            return false;
        }
        let help = self
            .is_in_call
            .then(|| self.script(cx, path, &draft.text).signature_help(draft.caret))
            .flatten();
        self.is_in_call = help.is_some();
        if let Some(help) = help {
            signature(ui, cx, &help, caret.left_top());
        }
        let is_chosen = self.completion.is_open(draft)
            && self.completion.ui(ui, cx.theme, draft, caret.left_bottom());
        self.is_in_call |= is_chosen;
        is_chosen
    }

    /// Says what the name at a place is, and what it holds if the debugger knows.
    pub fn hover(
        &mut self,
        response: &Response,
        cx: &Cx<'_>,
        file: &ShownFile<'_>,
        text: &str,
        at: usize,
    ) {
        let value = file.stop.as_ref().and_then(|stop| stop.value_at(text, at));
        let known = self.script(cx, file.path, text).describe(at);
        if value.is_none() && known.is_none() {
            return;
        }
        response.clone().on_hover_ui_at_pointer(|ui| {
            if let Some(known) = &known {
                ui.code(&known.usage);
                if !known.doc.is_empty() {
                    ui.label(prose(&known.doc, 13.5, cx.theme.text()));
                }
            }
            if let Some(value) = value {
                let fields = value
                    .fields
                    .iter()
                    .take(20)
                    .map(|field| format!("{} = {}", field.name, field.text));
                let words = if value.fields.is_empty() {
                    value.text.clone()
                } else {
                    fields.collect::<Vec<_>>().join("\n")
                };
                ui.label(egui::RichText::new(words).font(FONT).color(cx.theme.amber()));
            }
        });
    }
}

fn signature(ui: &Ui, cx: &Cx<'_>, help: &SignatureHelp, above: Pos2) {
    let theme = cx.theme;
    let mut job = LayoutJob::default();
    let parts = [
        (0..help.current.start, theme.muted()),
        (help.current.clone(), theme.blue()),
        (help.current.end..help.usage.len(), theme.muted()),
    ];
    for (part, colour) in parts {
        job.append(&help.usage[part], 0.0, TextFormat::simple(FONT, colour));
    }
    let area = egui::Area::new(ui.scope_id().with("signature"))
        .order(egui::Order::Foreground)
        .interactable(false);
    area.pivot(Align2::LEFT_BOTTOM).fixed_pos(above - egui::vec2(20.0, 3.0)).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(440.0);
            ui.label(job);
            if !help.doc.is_empty() {
                ui.label(prose(&help.doc, 12.5, theme.muted()));
            }
        });
    });
}
