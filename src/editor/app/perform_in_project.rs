//! Does what panels and commands have asked of the open project.

use std::path::Path;

use tickwright_arena::PlayerSpec;
use tickwright_arena::lab::Batch;
use tickwright_arena::scenario::Captured;
use tickwright_runtime::{Node, tree_name};

use crate::editor::action::Action;
use crate::editor::commands;
use crate::editor::live::Control;
use crate::editor::model::search::Place;
use crate::editor::model::{Edit, Keep, TreeOp};
use crate::editor::prefs::docks::Panel;
use crate::editor::state::lab::experiment::{Experiment, Old};
use crate::editor::state::{Editor, Reveal};

impl Editor {
    /// Performs an action, and gives a notice for the user if it has one.
    pub(super) fn perform(
        &mut self,
        action: Action,
        context: &egui::Context,
    ) -> Result<Option<String>, String> {
        match action {
            Action::Edit(edit) => self.edit(edit, None)?,
            Action::Gesture(edit, widget) => self.edit(edit, Some(widget.value()))?,
            Action::Add(nodes) => self.add_nodes(nodes)?,
            Action::Paste(text) => self.add_nodes(commands::pasted_nodes(&text)?)?,
            Action::Select(selection) => self.selection = selection,
            Action::UndoOrRedo { is_undo } => return Ok(self.undo_or_redo(is_undo)),
            Action::WorkIn(path) => self.work_in(&path),
            Action::Toggle(node) => self.toggle(node),
            Action::Camera(camera) => {
                if let Some(tree) = self.outermost().map(|(tree, _)| tree.to_owned()) {
                    self.view.trees.entry(tree).or_default().camera = camera;
                }
            }
            Action::Show(path, place) => self.show(&path, place),
            Action::Enter(path) => self.enter(&path),
            Action::ChooseDeck(name) => self.deck_builder.deck = Some(name),
            Action::ChooseCard(id) => self.deck_builder.card = id,
            Action::ConflictsAsText => self.show_conflicts_as_text(),
            Action::CloseTab(path) => self.close_tab(&path),
            Action::Using { code } => self.in_code = code,
            Action::Control(control) => self.control_match(control),
            Action::ChangeWorld(world) => self.change_world(&world),
            Action::Resolve(path, keep) => return self.resolve_conflict(&path, keep).map(Some),
            Action::Experiment(batch, old) => self.start_experiment(*batch, old, context),
            Action::Focus(pairing, side) => {
                if let Some(experiment) = &mut self.lab.experiment {
                    experiment.focus = (pairing, side);
                }
            }
            Action::ExportResults(folder) => return self.export_results(&folder).map(Some),
            Action::Inquire(inquiry) => self.inquire(inquiry, context),
            Action::Train(wanted) => self.train(wanted, context)?,
            Action::Story(person) => {
                self.play_story(&person).map_err(|error| format!("{error:#}"))?
            }
            Action::CancelTells => {
                if let Some(tells) = &self.lab.tells {
                    tells.cancel();
                }
            }
            Action::ExportStudy => return self.export_study().map(Some),
            Action::Breakpoints(breakpoints) => self.view.breakpoints = breakpoints,
            Action::PointAt(field) => {
                self.panel_to_show = Some((Panel::Inspector, Some(Reveal::Field(field))))
            }
            Action::ShowStep => self.show_step(),
            Action::Watches(watches) => self.view.watches = watches,
            Action::AsItWas(tree) => self.show_as_it_was(tree),
            Action::KeepTest(captured) => return self.keep_test(captured).map(Some),
            // The window has performed these itself.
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

    fn add_nodes(&mut self, nodes: Vec<Node>) -> Result<(), String> {
        let tree = self.tree().ok_or("open or make a tree first")?.to_owned();
        let spot = self.outline().spot_for(self.selection.last()).ok_or(commands::NO_ROOM)?;
        self.edit(Edit::Tree(tree, TreeOp::Insert(spot, nodes)), None)
    }

    /// Brings the worker up to date first, so that the control acts on what the user sees.
    fn control_match(&mut self, control: Control) {
        self.live.follow(&self.workspace);
        self.attend();
        self.live.control(control);
    }

    fn change_world(&mut self, world: &str) {
        let files = &self.workspace.files;
        let mut setup = self.live.setup.clone();
        self.seating().change_world(&mut setup, world);
        let is_seated = |path: &&str| {
            setup.all_players().any(|player| *player == PlayerSpec::Tree(tree_name(path)))
        };
        let tree = files.trees().map(|(path, _)| path).find(is_seated).map(str::to_owned);
        self.control_match(Control::Deal(setup));
        if let Some(tree) = tree {
            self.show(&tree, Place::Top);
        }
    }

    fn resolve_conflict(&mut self, path: &str, keep: Keep) -> Result<String, String> {
        let backup = self.workspace.resolve(path, keep).map_err(|error| format!("{error:#}"))?;
        self.tidy();
        Ok(format!("the other version is kept in {backup}"))
    }

    fn start_experiment(&mut self, batch: Batch, old: Option<Old>, context: &egui::Context) {
        let context = context.clone();
        let wake = move || context.request_repaint();
        self.lab.experiment =
            Some(Experiment::start(batch, old, &self.workspace, &self.live.worlds, wake));
    }

    fn export_results(&self, folder: &Path) -> Result<String, String> {
        let report = self.lab.experiment.as_ref().and_then(|experiment| experiment.report.as_ref());
        let report = report.ok_or("there are no results")?;
        let written = report.export(folder).map_err(|error| format!("{error:#}"))?;
        Ok(format!("wrote {} in {}", written.join(", "), folder.display()))
    }

    fn export_study(&self) -> Result<String, String> {
        let open = self.lab.study.as_ref().and_then(|task| task.latest.as_ref());
        let (results, folder) = open.ok_or("no study is open")?;
        results.export(folder).map_err(|error| format!("{error:#}"))?;
        Ok(format!("wrote players.csv, judges.csv and ratings.csv in {}", folder.display()))
    }

    fn show_as_it_was(&mut self, tree: Option<String>) {
        self.past.wanted = tree.clone();
        if let Some(tree) = tree {
            self.show(&tree, Place::Top);
        }
        self.recall_past();
        self.tidy();
    }

    /// Adds a captured scenario to the project and saves it. One that may not reproduce its move is kept, with a warning.
    fn keep_test(&mut self, captured: Captured) -> Result<String, String> {
        let Captured { name, text, is_faithful, .. } = captured;
        let applied =
            self.workspace.apply(Edit::NewScenario { name, text }, None, &self.selection)?;
        let path = applied.paths.concat();
        self.workspace.save_new(&path).map_err(|error| format!("{error:#}"))?;
        // With no game, the test needs to know what the game offers.
        let is_new = |path: &String| self.workspace.disk.get(path).is_none();
        if let Some(manifest) = self.live.manifest_file.take().filter(is_new) {
            self.workspace.save_new(&manifest).map_err(|error| format!("{error:#}"))?;
        }
        let doubt = "but the move turned on something that a test does not hold, such as a forced node or a script's file-level variable";
        if is_faithful {
            Ok(format!("wrote {path}"))
        } else {
            Err(format!("wrote {path}, {doubt}"))
        }
    }
}
