//! The modal dialogs. At most one is open, and each works by keyboard alone.

mod folder;
mod picker;

use std::rc::Rc;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modifiers, TextEdit, Ui};

use super::widgets::{heading, primary, unless};
use super::worlds::Extensions;
use crate::editor::action::{Action, Answer, COMMANDS, Dialog, Leave, MENUS};
use crate::editor::look::theme::Theme;
use crate::editor::state::Editor;
use crate::text::words::capitalised;

/// A dialog that is open, with what has been typed in it.
pub enum Modal {
    Picker(picker::Picker),
    Prompt(Prompt),
    Folder(folder::Folder),
    Unsaved(Leave),
    Report(String, Rc<[String]>),
    Shortcuts,
    Rules,
}

impl From<Dialog> for Modal {
    fn from(dialog: Dialog) -> Self {
        match dialog {
            Dialog::Picker { title, find } => Self::Picker(picker::Picker::new(title, find)),
            Dialog::Prompt { title, text, answer } => {
                Self::Prompt(Prompt { title, text, answer, verdict: None })
            }
            Dialog::Folder { purpose, start, name } => {
                Self::Folder(folder::Folder::new(purpose, start, name))
            }
            Dialog::Unsaved(leave) => Self::Unsaved(leave),
            Dialog::Report(done, warnings) => Self::Report(done, warnings),
            Dialog::Shortcuts => Self::Shortcuts,
            Dialog::Rules => Self::Rules,
        }
    }
}

/// What a dialog made of a frame.
enum Reply {
    Open,
    Cancelled,
    Done(Box<Action>),
}

impl From<Action> for Reply {
    fn from(action: Action) -> Self {
        Self::Done(Box::new(action))
    }
}

impl Modal {
    /// Says whether it is still open.
    pub fn show(
        &mut self,
        context: &egui::Context,
        editor: Option<&Editor>,
        extensions: &Extensions,
        theme: Theme,
        actions: &mut Vec<Action>,
    ) -> bool {
        let id = egui::Id::unique("dialog");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
        let shown = egui::Modal::new(id).area(area).frame(frame).show(context, |ui| {
            ui.set_width(match self {
                Self::Shortcuts | Self::Report(..) => 860.0,
                Self::Rules => 680.0,
                _ => 540.0,
            });
            match self {
                Self::Picker(picker) => picker.ui(ui, editor, theme),
                Self::Prompt(prompt) => prompt.ui(ui, editor, theme),
                Self::Folder(folder) => folder.ui(ui, theme),
                Self::Unsaved(leave) => unsaved(ui, editor, theme, leave),
                Self::Report(done, warnings) => report(ui, theme, done, warnings),
                Self::Shortcuts => shortcuts(ui),
                Self::Rules => rules(ui, editor, extensions),
            }
        });
        let dismissed = shown.should_close();
        match shown.inner {
            Reply::Open if !dismissed => return true,
            Reply::Done(action) => actions.push(*action),
            _ => {}
        }
        false
    }
}

/// Takes a key press for the dialog.
fn pressed(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// A text field that has the keyboard, with all its text selected at first.
fn text_field(ui: &mut Ui, text: &mut String, name: &str, is_new: bool) -> egui::Response {
    let id = egui::Id::unique(("dialog field", name));
    // A dialog's first frame only measures it, and a field that has no focus drops its selection.
    let takes_focus = is_new || ui.memory(|memory| memory.focused().is_none());
    let response = ui
        .add(TextEdit::singleline(text).id(id).desired_width(f32::INFINITY).margin(6))
        .accessible_name(name);
    if takes_focus {
        let mut state = egui::text_edit::TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(0),
            CCursor::new(text.chars().count()),
        )));
        state.store(ui.ctx(), id);
        response.request_focus();
    }
    response
}

/// OK and Cancel. Enter is as good as OK, unless there is an obstacle.
fn confirm(
    ui: &mut Ui,
    theme: Theme,
    label: &str,
    entered: bool,
    action: Result<Action, &str>,
) -> Reply {
    let obstacle = action.as_ref().err().copied();
    ui.add_space(4.0);
    let buttons = ui.horizontal(|ui| {
        let clicks = (
            unless(ui.add_enabled(obstacle.is_none(), primary(label, theme)), obstacle).clicked(),
            ui.button("Cancel").clicked(),
        );
        ui.add(
            egui::Label::new(
                egui::RichText::new(capitalised(obstacle.unwrap_or_default())).color(theme.amber()),
            )
            .wrap(),
        );
        clicks
    });
    match buttons.inner {
        (_, true) => Reply::Cancelled,
        (clicked, _) if clicked || entered => action.map_or(Reply::Open, Reply::from),
        _ => Reply::Open,
    }
}

pub struct Prompt {
    title: String,
    text: String,
    answer: Answer,
    /// On the text as it stands. `None` before the first frame.
    verdict: Option<Result<Box<Action>, String>>,
}

impl Prompt {
    fn ui(&mut self, ui: &mut Ui, editor: Option<&Editor>, theme: Theme) -> Reply {
        ui.heading(&self.title);
        let entered = pressed(ui, Key::Enter);
        if text_field(ui, &mut self.text, "New name", self.verdict.is_none()).changed()
            || self.verdict.is_none()
        {
            self.verdict =
                Some((self.answer)(self.text.trim()).and_then(|action| match (&action, editor) {
                    (Action::Edit(edit), Some(editor)) => {
                        editor.workspace.check(edit.clone()).map(|()| Box::new(action))
                    }
                    _ => Ok(Box::new(action)),
                }));
        }
        let verdict = self
            .verdict
            .as_ref()
            .map_or(Err(""), |verdict| verdict.as_deref().map_err(String::as_str));
        confirm(ui, theme, "OK", entered, verdict.cloned())
    }
}

fn unsaved(ui: &mut Ui, editor: Option<&Editor>, theme: Theme, leave: &Leave) -> Reply {
    ui.heading("Save your changes first?");
    editor
        .iter()
        .flat_map(|editor| editor.workspace.files.dirty())
        .take(12)
        .for_each(|(path, _)| drop(ui.weak(path)));
    ui.add_space(6.0);
    let buttons = ui.horizontal(|ui| {
        [ui.add(primary("Save", theme)), ui.button("Discard the changes"), ui.button("Cancel")]
            .map(|button| button.clicked())
    });
    match buttons.inner {
        [_, true, _] => Action::DiscardAndLeave(leave.clone()).into(),
        [_, _, true] => Reply::Cancelled,
        [save, ..] if save || pressed(ui, Key::Enter) => Action::SaveAndLeave(leave.clone()).into(),
        _ => Reply::Open,
    }
}

fn report(ui: &mut Ui, theme: Theme, done: &str, warnings: &[String]) -> Reply {
    const SHOWN: usize = 300;
    ui.heading(capitalised(done));
    ui.weak(format!("{} to look at:", crate::text::words::count(warnings.len(), "thing")));
    let height = ui.ctx().content_rect().height() - 230.0;
    egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for warning in warnings.iter().take(SHOWN) {
                let (place, message) = warning.split_once(": ").unwrap_or(("", warning));
                ui.horizontal_wrapped(|ui| {
                    (ui.colored_label(theme.amber(), place), ui.label(capitalised(message)))
                });
            }
            if warnings.len() > SHOWN {
                ui.weak("Copy the report to read the rest.");
            }
        });
    let buttons = ui.horizontal(|ui| (close_button(ui), ui.button("Copy the report").clicked()));
    let (reply, is_copied) = buttons.inner;
    if is_copied {
        ui.ctx().copy_text(warnings.join("\n"));
    }
    if pressed(ui, Key::Enter) { Reply::Cancelled } else { reply }
}

fn shortcuts(ui: &mut Ui) -> Reply {
    const MOUSE: [(&str, &str); 6] = [
        ("Select; add to the selection", "Click; Ctrl+click"),
        ("Box select", "Drag the background"),
        ("Move or reparent", "Drag a node"),
        ("Pan", "Right or middle drag"),
        ("Zoom", "Wheel"),
        ("Go to definition", "Double-click"),
    ];
    let line = |ui: &mut Ui, what: &str, how: &str| {
        egui::Sides::new().height(16.0).show(
            ui,
            |ui| ui.small(what),
            |ui| ui.label(egui::RichText::new(how).small().weak()),
        )
    };
    ui.heading("Keyboard and mouse");
    egui::ScrollArea::vertical()
        .max_height(ui.ctx().content_rect().height() - 190.0)
        .min_scrolled_height(ui.ctx().content_rect().height() - 190.0)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(24.0, 2.0);
            // Clear of the scroll bar.
            ui.set_width(ui.available_width() - 14.0);
            ui.columns(3, |columns| {
                heading(&mut columns[0], "Mouse on the canvas");
                MOUSE.into_iter().for_each(|(what, how)| drop(line(&mut columns[0], what, how)));
                for (menu, column) in MENUS.into_iter().zip([0, 0, 1, 2, 1, 0, 2, 0, 1]) {
                    let ui = &mut columns[column];
                    heading(ui, menu);
                    for spec in
                        COMMANDS.iter().filter(|spec| spec.menu == menu && spec.shortcut.is_some())
                    {
                        line(
                            ui,
                            spec.label.split(':').next().unwrap_or_default(),
                            &spec.command.shortcut_text(ui.ctx()),
                        );
                    }
                }
            });
        });
    close_button(ui)
}

fn rules(ui: &mut Ui, editor: Option<&Editor>, extensions: &Extensions) -> Reply {
    let on_the_table = editor.and_then(|editor| editor.live.spec.as_ref());
    let spec = on_the_table.unwrap_or(extensions.worlds.default_world());
    let has_own_page = extensions.panel_of(&spec.name).is_some_and(|mut panel| panel.rules(ui));
    if !has_own_page {
        super::table::how_to_play(ui, &spec.title, &spec.how_to_play);
    }
    close_button(ui)
}

fn close_button(ui: &mut Ui) -> Reply {
    if ui.button("Close").clicked() { Reply::Cancelled } else { Reply::Open }
}
