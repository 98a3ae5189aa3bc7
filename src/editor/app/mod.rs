//! The window. Each frame takes in the results of background work, reads shortcuts, draws, and then does what was asked.

mod import_export;
mod keyboard;
mod perform;
mod perform_in_project;
mod window;

pub use window::open_window;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::ViewportCommand;

use self::keyboard::Keyboard;
use super::action::{Action, Leave};
use super::commands;
use super::look::theme::Theme;
use super::model::{Edit, RECOVERY_ADVICE};
use super::prefs::Prefs;
use super::prefs::docks::Space;
use super::state::Editor;
use super::state::lab::believability::Inquiry;
use super::ui::{self, Extensions, Judging, Manual, Modal, Notices, Panels};
use super::worker::Request;

/// A pause in typing that lets the match have the text.
const TYPING_PAUSE: f64 = 0.3;
/// A pause that ends an undo step.
const GESTURE_PAUSE: f64 = 1.0;

/// The editor's window.
pub struct App {
    extensions: Extensions,
    prefs: Prefs,
    editor: Option<Editor>,
    /// What to do with the place that the designer has been asked to click.
    pick: Option<super::action::Pick>,
    dialog: Option<Modal>,
    /// The study that is being judged. While there is one, nothing else shows.
    judging: Option<Judging>,
    manual: Option<Manual>,
    notices: Notices,
    panels: Panels,
    keyboard: Keyboard,
    title: String,
    /// When the last edit of a gesture was made, and the last one of code.
    gestured_at: f64,
    typed_at: f64,
}

impl App {
    /// Opens a project, and a file in it, or else shows the welcome screen. It has the built-in worlds.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        project: Option<PathBuf>,
        file: Option<String>,
    ) -> Self {
        Self::with_extensions(Extensions::default(), creation, project, file)
    }

    pub(crate) fn with_extensions(
        extensions: Extensions,
        creation: &eframe::CreationContext<'_>,
        project: Option<PathBuf>,
        file: Option<String>,
    ) -> Self {
        let context = &creation.egui_ctx;
        Theme::install(context);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.quit_shortcuts = Vec::new();
        });
        let mut app = Self {
            prefs: Prefs::load(creation.storage),
            editor: None,
            pick: None,
            dialog: None,
            judging: None,
            manual: None,
            notices: Notices::default(),
            panels: Panels::new(&extensions),
            extensions,
            keyboard: Keyboard::default(),
            title: String::new(),
            gestured_at: f64::NEG_INFINITY,
            typed_at: f64::NEG_INFINITY,
        };
        app.prefs.apply(context);
        let study =
            file.as_ref().map(PathBuf::from).filter(|file| crate::lab::study::is_study(file));
        if let Some(study) = study
            && let Err(why) = app.perform(Action::Judge(study), context)
        {
            app.notices.warn(why);
        }
        if let Some(folder) = project
            && let Err(why) = app.open(&folder, file.as_deref(), context)
        {
            app.notices.warn(why);
        }
        app
    }

    fn open(
        &mut self,
        folder: &Path,
        file: Option<&str>,
        context: &egui::Context,
    ) -> Result<(), String> {
        let folder: PathBuf =
            std::path::absolute(folder).map_err(|error| error.to_string())?.components().collect();
        let (editor, notes) = Editor::open(&self.extensions.worlds, &folder, file, context)
            .map_err(|error| error.to_string())?;
        for note in notes {
            self.notices.keep(note);
        }
        self.prefs.remember(&folder);
        if file.is_some_and(|file| crate::disk::can_be_watched(Path::new(file))) {
            self.prefs.docks.current = Space::Test;
        }
        self.editor = Some(editor);
        self.panels = Panels::new(&self.extensions);
        Ok(())
    }

    fn store_view(&self) {
        // Tabs and zoom are not worth an error message in a folder that cannot be written.
        if let Some(editor) = &self.editor {
            editor.view.write(&editor.workspace.folder).ok();
        }
    }

    fn draw(&mut self, ui: &mut egui::Ui, actions: &mut Vec<Action>) {
        let theme = Theme { dark: !self.prefs.light };
        match &mut self.editor {
            editor if self.judging.is_some() => {
                if let Some(judging) = &mut self.judging
                    && !judging.show(ui, theme)
                {
                    self.judging = None;
                    // The study that is open may have just gained a judge.
                    let open = editor
                        .as_ref()
                        .and_then(|editor| editor.lab.study.as_ref()?.latest.as_ref());
                    actions.extend(
                        open.map(|(_, folder)| Action::Inquire(Inquiry::OpenStudy(folder.clone()))),
                    );
                }
            }
            Some(editor) => {
                if editor.workspace.files.dirty().next().is_none() {
                    self.notices.withdraw(RECOVERY_ADVICE);
                }
                if let Err(error) = editor.follow_story() {
                    self.notices.warn(format!("{error:#}"));
                }
                let panel_to_show = editor.panel_to_show.take();
                ui::project_screen(
                    ui,
                    editor,
                    panel_to_show,
                    &mut self.panels,
                    &mut self.prefs,
                    theme,
                    actions,
                );
            }
            None => ui::welcome(ui, &self.prefs, theme, actions),
        }
        if let Some(manual) = &mut self.manual
            && !manual.show(ui.ctx())
        {
            self.manual = None;
        }
        if let Some(dialog) = &mut self.dialog
            && !dialog.show(ui.ctx(), self.editor.as_ref(), &self.extensions, theme, actions)
        {
            self.dialog = None;
        }
        self.notices.show(ui.ctx(), theme);
    }

    /// Passes edits on to the match, and closes undo steps, at the pauses that a person makes.
    fn keep_pace(&mut self, context: &egui::Context) {
        let Some(editor) = &mut self.editor else { return };
        let (now, released, held) = context
            .input(|input| (input.time, input.pointer.any_released(), input.pointer.any_down()));
        if released || (!held && now - self.gestured_at > GESTURE_PAUSE) {
            editor.workspace.end_gesture();
        }
        match self.typed_at + TYPING_PAUSE - now {
            wait if wait > 0.0 => context.request_repaint_after(Duration::from_secs_f64(wait)),
            _ => editor.live.follow(&editor.workspace),
        }
    }

    fn retitle(&mut self, context: &egui::Context) {
        let title =
            self.editor.as_ref().map_or("Tickwright".to_owned(), |Editor { workspace, .. }| {
                let mark = if workspace.files.dirty().next().is_some() { " (unsaved)" } else { "" };
                format!(
                    "{}{mark} - Tickwright",
                    workspace.folder.file_name().unwrap_or_default().to_string_lossy()
                )
            });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        let mut follow_ups = Vec::new();
        if let Some(editor) = &mut self.editor
            && context.input(|input| input.events.contains(&egui::Event::WindowFocused(true)))
        {
            editor.reread_commit();
        }
        if let Some(editor) = &mut self.editor
            && let Some(trouble) = editor.poll(&mut follow_ups)
        {
            self.notices.warn(trouble);
        }
        let mut actions: Vec<_> = follow_ups.into_iter().map(Action::from).collect();
        // An idle window draws no frames, so a pause may have gone by since the last one.
        self.keep_pace(context);
        let dropped: Vec<_> = context.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        });
        actions.extend(dropped.into_iter().map(opening));
        if self.editor.is_some() && context.input(|input| input.viewport().close_requested()) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            actions.push(Action::Leave(Leave::Quit));
        }
        if self.dialog.is_none() && self.judging.is_none() {
            commands::read_shortcuts(context, self.editor.as_ref(), &mut actions);
        }
        commands::drop_terminal_keys(context);
        self.draw(ui, &mut actions);
        if !actions.is_empty() {
            context.request_repaint();
        }
        for action in actions {
            if let Action::Gesture(edit, _) = &action {
                self.gestured_at = context.input(|input| input.time);
                if matches!(edit, Edit::SetText(..)) {
                    self.typed_at = self.gestured_at;
                }
            }
            if let Err(why) = self.perform(action, context) {
                self.notices.warn(why);
            }
        }
        self.keep_pace(context);
        if let Some(editor) = &mut self.editor {
            editor.attend();
        }
        self.retitle(context);
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if self.keyboard.pace(&mut input.events, context.text_edit_focused()) {
            context.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.prefs.store(storage);
        self.store_view();
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}

/// Gives the action for a file that is dropped on the window.
fn opening(file: PathBuf) -> Action {
    if crate::disk::can_be_watched(&file) {
        Action::Debug(Request::OpenReplay(file))
    } else if crate::lab::study::is_study(&file) {
        Action::Judge(file)
    } else {
        Action::Import { file, replaces: false }
    }
}
