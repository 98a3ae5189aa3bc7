//! Does what panels and commands have asked of the window. What they ask of the open project goes on to `perform_in_project`.

use egui::ViewportCommand;

use super::App;
use crate::editor::action::{Action, Command, Dialog, Leave, Pick};
use crate::editor::commands;
use crate::editor::live::Control;
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::ui::{Judging, Manual};
use crate::project;

impl App {
    /// Performs an action. The error is a message for the user.
    pub(super) fn perform(
        &mut self,
        action: Action,
        context: &egui::Context,
    ) -> Result<(), String> {
        match action {
            Action::Run(command) => return self.run(command, context),
            Action::Dialog(dialog) => {
                self.dialog = Some(dialog.into());
                self.keyboard.dialog_opened();
            }
            Action::All(actions) => {
                for action in actions {
                    self.perform(action, context)?;
                }
            }
            Action::Maximise(panel) => self.prefs.docks.toggle_maximised(panel),
            Action::Manual(topic) => self.manual = Some(Manual::open(context, topic)),
            Action::Front(panel) => self.prefs.docks.bring_to_front(panel),
            Action::Pick(pick) => self.await_pick(pick)?,
            Action::Picked(place) => {
                let awaited = self.editor.as_mut().and_then(|editor| editor.pick.take());
                if let Some(pick) = awaited.and(self.pick.take()) {
                    return self.perform((pick.then)(place), context);
                }
            }
            Action::OpenGame { pairing, game, side, moves } => {
                let experiment =
                    self.editor.as_ref().and_then(|editor| editor.lab.experiment.as_ref());
                if let Some(request) =
                    experiment.and_then(|experiment| experiment.open(pairing, game, side, moves))
                {
                    return self.perform(Action::Debug(request), context);
                }
            }
            Action::Debug(request) => {
                self.prefs.docks.current = Space::Test;
                return self.perform(Action::Control(Control::Debug(request)), context);
            }
            Action::Judge(file) => {
                if let Some(editor) = &mut self.editor {
                    editor.live.control(Control::Playing(false));
                }
                self.judging = Some(Judging::open(file).map_err(|error| format!("{error:#}"))?);
            }
            Action::Import { file, replaces } => {
                let editor = self.editor.as_mut().ok_or("open or make a project to import into")?;
                let next = editor.import(file, replaces)?;
                self.prefs.docks.current = Space::Design;
                return self.perform(next, context);
            }
            Action::ExportTree(file) => {
                let editor = self.editor.as_ref().ok_or("open a project first")?;
                return self.perform(
                    editor.export_tree(&file, context.theme() == egui::Theme::Dark)?,
                    context,
                );
            }
            Action::Tell(notice) => self.notices.tell(notice?),
            Action::Leave(leave) if self.has_unsaved_work() => {
                self.dialog = Some(Dialog::Unsaved(leave).into())
            }
            Action::Leave(leave) | Action::DiscardAndLeave(leave) => {
                return self.leave(leave, context);
            }
            Action::SaveAndLeave(leave) => {
                return self.run(Command::Save, context).and_then(|()| self.leave(leave, context));
            }
            action => {
                if let Some(editor) = &mut self.editor
                    && let Some(note) = editor.perform(action, context)?
                {
                    self.notices.tell(note);
                }
            }
        }
        Ok(())
    }

    fn has_unsaved_work(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.workspace.files.dirty().next().is_some())
    }

    /// Waits for a click on the world's picture, or with `None` stops waiting.
    fn await_pick(&mut self, pick: Option<Pick>) -> Result<(), String> {
        let editor = self.editor.as_mut().ok_or("open a project first")?;
        if pick.is_some() {
            if !editor.live.has_places() {
                return Err(
                    "there is no picture to pick on; start a match in a world that draws one"
                        .to_owned(),
                );
            }
            self.prefs.docks.bring_to_front(Panel::Table);
        }
        editor.pick = pick.as_ref().map(|pick| pick.purpose.clone());
        self.pick = pick;
        Ok(())
    }

    fn run(&mut self, command: Command, context: &egui::Context) -> Result<(), String> {
        let follow_up = commands::run(command, self.editor.as_mut(), &mut self.prefs, context)?;
        follow_up.map_or(Ok(()), |action| self.perform(action, context))
    }

    fn leave(&mut self, leave: Leave, context: &egui::Context) -> Result<(), String> {
        let next = match &leave {
            Leave::Quit | Leave::Close => None,
            Leave::Open(folder) if project::is_project(folder) => Some(folder),
            Leave::Open(folder) => {
                return Err(format!(
                    "{} is not a project: it has no trees folder",
                    folder.display()
                ));
            }
            Leave::Create(folder, template) => {
                project::create(&self.extensions.worlds, folder, *template)
                    .map(|()| Some(folder))
                    .map_err(|error| format!("{error:#}"))?
            }
        };
        self.store_view();
        if let Some(mut left) = self.editor.take() {
            left.workspace.discard();
        }
        if leave == Leave::Quit {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        next.map_or(Ok(()), |folder| self.open(folder, None, context))
    }
}
