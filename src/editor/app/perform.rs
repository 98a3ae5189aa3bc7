//! Does what panels and commands have asked for.

use egui::ViewportCommand;
use tickwright_arena::PlayerSpec;
use tickwright_arena::scenario::Captured;
use tickwright_runtime::tree_name;

use super::App;
use crate::editor::action::{Action, Command, Dialog, Leave};
use crate::editor::commands;
use crate::editor::live::Control;
use crate::editor::model::search::Place;
use crate::editor::model::{Edit, TreeOp};
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::state::lab::experiment::Experiment;
use crate::editor::state::lab::job::Job;
use crate::editor::state::{Editor, Reveal};
use crate::editor::ui::{Judging, Manual};
use crate::project;

impl App {
    /// The error is for the user.
    pub(super) fn perform(
        &mut self,
        action: Action,
        context: &egui::Context,
    ) -> Result<(), String> {
        let has_unsaved = self
            .editor
            .as_ref()
            .is_some_and(|editor| editor.workspace.files.dirty().next().is_some());
        match action {
            Action::Run(command) => return self.run(command, context),
            Action::Dialog(dialog) => {
                self.dialog = Some(dialog.into());
                self.keyboard.dialog_opened();
            }
            Action::All(actions) => {
                return actions.into_iter().try_for_each(|action| self.perform(action, context));
            }
            Action::Maximise(panel) => self.prefs.docks.toggle_maximised(panel),
            Action::Manual(topic) => self.manual = Some(Manual::open(context, topic)),
            Action::Front(panel) => self.prefs.docks.bring_to_front(panel),
            Action::Pick(pick) => {
                let editor = self.editor.as_mut().ok_or("open a project first")?;
                if pick.is_some() {
                    if !editor.live.has_places() {
                        return Err("there is no picture to pick on; start a match in a world that draws one".to_owned());
                    }
                    self.prefs.docks.bring_to_front(Panel::Table);
                }
                editor.pick = pick.as_ref().map(|pick| pick.purpose.clone());
                self.pick = pick;
            }
            Action::Picked(place) => {
                let awaited = self.editor.as_mut().and_then(|editor| editor.pick.take());
                if let Some(pick) = awaited.and(self.pick.take()) {
                    return self.perform((pick.then)(place), context);
                }
            }
            Action::OpenGame { pairing, game, side, moves } => {
                let request = self
                    .editor
                    .iter()
                    .flat_map(|editor| &editor.experiment)
                    .find_map(|experiment| experiment.open(pairing, game, side, moves));
                return request
                    .map_or(Ok(()), |request| self.perform(Action::Debug(request), context));
            }
            Action::Debug(request) => {
                self.prefs.docks.current = Space::Test;
                return self.perform(Action::Control(Control::Debug(request)), context);
            }
            Action::Judge(file) => {
                self.editor
                    .iter_mut()
                    .for_each(|editor| editor.live.control(Control::Playing(false)));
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
            Action::Tell(news) => self.notices.tell(news?),
            Action::Leave(leave) if has_unsaved => {
                self.dialog = Some(Dialog::Unsaved(leave).into())
            }
            Action::Leave(leave) | Action::DiscardAndLeave(leave) => {
                return self.leave(leave, context);
            }
            Action::SaveAndLeave(leave) => {
                return self.run(Command::Save, context).and_then(|()| self.leave(leave, context));
            }
            action => {
                if let Some(note) = self
                    .editor
                    .as_mut()
                    .map(|editor| editor.perform(action, context))
                    .transpose()?
                    .flatten()
                {
                    self.notices.tell(note);
                }
            }
        }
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

impl Editor {
    /// May give something to tell the user.
    fn perform(
        &mut self,
        action: Action,
        context: &egui::Context,
    ) -> Result<Option<String>, String> {
        match action {
            Action::Edit(edit) => self.edit(edit, None)?,
            Action::Gesture(edit, widget) => self.edit(edit, Some(widget.value()))?,
            Action::Add(nodes) => {
                let tree = self.tree().ok_or("open or make a tree first")?.to_owned();
                let spot =
                    self.outline().spot_for(self.selection.last()).ok_or(commands::NO_ROOM)?;
                self.edit(Edit::Tree(tree, TreeOp::Insert(spot, nodes)), None)?;
            }
            Action::Paste(text) => {
                return self.perform(Action::Add(commands::pasted_nodes(&text)?), context);
            }
            Action::Select(selection) => self.selection = selection,
            Action::Retrace { is_undo } => return Ok(self.retrace(is_undo)),
            Action::WorkIn(path) => self.work_in(&path),
            Action::Toggle(node) => self.toggle(node),
            Action::Camera(camera) => {
                if let Some(tree) = self.outermost().map(|(tree, _)| tree.to_owned()) {
                    self.view.trees.entry(tree).or_default().camera = camera;
                }
            }
            Action::Show(path, place) => self.show(&path, place),
            Action::Enter(path) => self.enter(&path),
            Action::ChooseDeck(name) => self.deck = Some(name),
            Action::ChooseCard(id) => self.card = id,
            Action::ConflictsAsText => self.show_conflicts_as_text(),
            Action::CloseTab(path) => self.close_tab(&path),
            Action::Using { code } => self.in_code = code,
            Action::Control(control) => {
                self.live.follow(&self.workspace);
                self.attend();
                self.live.control(control);
            }
            Action::ChangeWorld(world) => {
                let files = &self.workspace.files;
                let mut setup = self.live.setup.clone();
                self.seating().change_world(&mut setup, &world);
                let is_seated = |path: &&str| {
                    setup.all_players().any(|player| *player == PlayerSpec::Tree(tree_name(path)))
                };
                let tree = files.trees().map(|(path, _)| path).find(is_seated).map(str::to_owned);
                self.perform(Action::Control(Control::Deal(setup)), context)?;
                tree.iter().for_each(|tree| self.show(tree, Place::Top));
            }
            Action::Resolve(path, keep) => {
                let backup =
                    self.workspace.resolve(&path, keep).map_err(|error| format!("{error:#}"))?;
                self.tidy();
                return Ok(Some(format!("the other version is kept in {backup}")));
            }
            Action::Experiment(batch, old) => {
                let context = context.clone();
                self.experiment = Some(Experiment::start(
                    *batch,
                    old,
                    &self.workspace,
                    &self.live.worlds,
                    move || context.request_repaint(),
                ));
            }
            Action::Focus(pairing, side) => {
                self.experiment.iter_mut().for_each(|experiment| experiment.focus = (pairing, side))
            }
            Action::ExportResults(folder) => {
                let report = self
                    .experiment
                    .as_ref()
                    .and_then(|experiment| experiment.report.as_ref())
                    .ok_or("there are no results")?;
                let written = report.export(&folder).map_err(|error| format!("{error:#}"))?;
                return Ok(Some(format!("wrote {} in {}", written.join(", "), folder.display())));
            }
            Action::Inquire(inquiry) => self.inquire(inquiry, context),
            Action::Train(wanted) => self.train(wanted, context)?,
            Action::Story(person) => {
                self.play_story(&person).map_err(|error| format!("{error:#}"))?
            }
            Action::CancelTells => self.tells.iter().for_each(Job::cancel),
            Action::ExportStudy => {
                let (results, folder) = self
                    .study
                    .iter()
                    .find_map(|job| job.latest.as_ref())
                    .ok_or("no study is open")?;
                results.export(folder).map_err(|error| format!("{error:#}"))?;
                return Ok(Some(format!(
                    "wrote players.csv, judges.csv and ratings.csv in {}",
                    folder.display()
                )));
            }
            Action::Breakpoints(breakpoints) => self.view.breakpoints = breakpoints,
            Action::PointAt(field) => {
                self.summons = Some((Panel::Inspector, Some(Reveal::Field(field))))
            }
            Action::ShowStep => self.show_step(),
            Action::Watches(watches) => self.view.watches = watches,
            Action::AsItWas(tree) => {
                self.past.wanted = tree.clone();
                tree.iter().for_each(|tree| self.show(tree, Place::Top));
                self.recall_past();
                self.tidy();
            }
            Action::KeepTest(Captured { name, text, is_faithful, .. }) => {
                let path = self
                    .workspace
                    .apply(Edit::NewScenario { name, text }, None, &self.selection)?
                    .paths
                    .concat();
                self.workspace.save_new(&path).map_err(|error| format!("{error:#}"))?;
                // With no game, the test needs to know what the game offers.
                let is_new = |path: &String| self.workspace.disk.get(path).is_none();
                if let Some(manifest) = self.live.manifest_file.take().filter(is_new) {
                    self.workspace.save_new(&manifest).map_err(|error| format!("{error:#}"))?;
                }
                let doubt = "but the move turned on something that a test does not hold, such as a forced node or a script's file-level variable";
                return if is_faithful {
                    Ok(Some(format!("wrote {path}")))
                } else {
                    Err(format!("wrote {path}, {doubt}"))
                };
            }
            Action::Run(_)
            | Action::Judge(_)
            | Action::Import { .. }
            | Action::ExportTree(_)
            | Action::Debug(_)
            | Action::All(_)
            | Action::Maximise(_)
            | Action::Manual(_)
            | Action::Front(_)
            | Action::Pick(_)
            | Action::Picked(_)
            | Action::Tell(_)
            | Action::OpenGame { .. }
            | Action::Dialog(_)
            | Action::Leave(_)
            | Action::SaveAndLeave(_)
            | Action::DiscardAndLeave(_) => {}
        }
        Ok(None)
    }
}
