//! Opens a project, and chooses what to show first.

use std::path::Path;

use tickwright_arena::Worlds;
use tickwright_runtime::{Limits, Sources, Watcher};
use tickwright_world::lua;

use super::code::BreakpointTexts;
use super::lab::LabWork;
use super::past::Past;
use super::{DeckBuilder, Editor, Overlays};
use crate::editor::live::{Control, Live};
use crate::editor::model::search::Place;
use crate::editor::model::{Files, Sidecar, Workspace};
use crate::editor::worker::Request;
use crate::project::overlooked;

impl Editor {
    /// Opens the project in a folder, with `file` in view. It also gives the notes that the user should be shown.
    pub fn open(
        worlds: &Worlds,
        folder: &Path,
        file: Option<&str>,
        context: &egui::Context,
    ) -> std::io::Result<(Self, Vec<String>)> {
        let waker = || {
            let context = context.clone();
            move || context.request_repaint()
        };
        let (watcher, disk, unwatched) = match Watcher::start(folder, waker()) {
            Ok((watcher, disk)) => (Some(watcher), disk, None),
            Err(error) => (
                None,
                Sources::read(folder)?,
                Some(format!("changes by other programs will show only when you save: {error}")),
            ),
        };
        let (workspace, mut notes) = Workspace::open(folder.to_owned(), disk);
        // The first match depends on these, so they are loaded here once. From then on the worker does it.
        let worlds = &worlds.for_project(&workspace.sources(), Limits::default());
        notes.extend(overlooked::on_disk(folder).iter().take(3).map(overlooked::in_words));
        let (mut view, is_newer) = Sidecar::read(folder);
        notes.extend(unwatched);
        if is_newer {
            notes.push(
                "a newer release stored this project's tabs and zoom; they are left alone"
                    .to_owned(),
            );
        }
        let tree = first_tree(worlds, &workspace.files, file, view.tree.as_deref());
        view.text = view.text.or_else(|| first_script(&workspace.files));
        view.open.extend(view.text.clone().filter(|text| !view.open.contains(text)));
        let live = Live::start(worlds, &workspace, tree.as_deref(), waker());
        let mut editor = Self::new(workspace, watcher, live, view);
        editor.show_first(tree.as_deref(), file);
        Ok((editor, notes))
    }

    fn new(workspace: Workspace, watcher: Option<Watcher>, live: Live, view: Sidecar) -> Self {
        Self {
            workspace,
            watcher,
            live,
            lab: LabWork::default(),
            story: None,
            awaited_tree: None,
            view,
            selection: Vec::new(),
            trail: Vec::new(),
            outer_tree: None,
            past: Past::default(),
            merging: None,
            changes: None,
            in_code: false,
            shows_script_as_it_ran: false,
            breakpoint_texts: BreakpointTexts::default(),
            overlays: Overlays::default(),
            deck_builder: DeckBuilder::default(),
            problems_visited: 0,
            pick: None,
            panel_to_show: None,
        }
    }

    /// Shows the first tree, and then the file that was asked for, or else a tree that has conflicts to resolve.
    fn show_first(&mut self, tree: Option<&str>, file: Option<&str>) {
        for path in tree.into_iter().chain(file) {
            self.show(path, Place::Top);
        }
        self.tidy();
        match file.map(Path::new) {
            None => self.show_next_unmerged(),
            Some(replay) if crate::disk::can_be_watched(replay) => {
                self.live.control(Control::Debug(Request::OpenReplay(replay.to_owned())));
            }
            Some(_) => {}
        }
    }
}

/// Chooses the tree for the canvas: the one that was asked for, or the one last shown, or else the likeliest.
fn first_tree(
    worlds: &Worlds,
    files: &Files,
    asked_for: Option<&str>,
    last_shown: Option<&str>,
) -> Option<String> {
    let added = worlds.specs().nth(Worlds::built_in().iter().len());
    let candidates = [
        asked_for,
        last_shown,
        // A program with a world of its own is for that world.
        added.and_then(|spec| files.tree_path(spec.usual_tree.as_ref()?)),
        worlds.default_world().usual_tree.as_ref().and_then(|tree| files.tree_path(tree)),
        files.trees().map(|(path, _)| path).min_by_key(|path| path.matches('/').count()),
    ];
    candidates.into_iter().flatten().find(|path| files.document(path).is_ok()).map(str::to_owned)
}

/// Chooses the file for the code view: the rules of the project's own world, or else its outermost script.
fn first_script(files: &Files) -> Option<String> {
    let rules = files.iter().map(|(path, _)| path).find(|path| lua::world_at(path).is_some());
    let outermost =
        || files.scripts().map(|(path, _)| path).min_by_key(|path| path.matches('/').count());
    rules.or_else(outermost).map(str::to_owned)
}
