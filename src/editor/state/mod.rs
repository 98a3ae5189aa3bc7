//! An open project and how it is being looked at. Panels read this; only actions change it.

mod code;
pub mod lab;
mod past;
pub mod story;
mod subtrees;
mod versions;
mod worlds;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tickwright_arena::{Arena, PlayerSpec, Worlds};
use tickwright_runtime::{Document, FileKind, Limits, Manifest, Sources, Watcher, tree_name};
use tickwright_world::lua;

use self::lab::believability::Examined;
use self::lab::experiment::Experiment;
use self::lab::job::Job;
use self::past::Past;
use super::command_list::Command;
use super::live::seating::Seating;
use super::live::{Control, Live, News};
use super::model::changes::Changes;
use super::model::merging::Merging;
use super::model::search::Place;
use super::model::{
    Applied, Content, Edit, Id, NodeRef, Outline, RENAMING, Row, Sidecar, Workspace,
};
use super::prefs::docks::Panel;
use super::worker::{Attention, Request};
use crate::project::overlooked;

/// Something for a panel to bring into view, once.
#[derive(Clone, Debug, PartialEq)]
pub enum Reveal {
    Selection,
    Line(usize),
    /// A line that is there to be typed over.
    Placeholder(usize),
    /// Put the keyboard in the inspector's name field.
    Name,
    /// The same for its note.
    Note,
    /// Point at one of the inspector's fields.
    Field(String),
    /// Fold or unfold the selected node.
    Fold,
    /// Have the canvas choose its view afresh.
    Start,
    WholeTree,
    /// Something for the code view to do at its caret.
    Code(Command),
    /// Begin the experiment that is set up, or else compare the seated tree with its saved self.
    Run {
        against_saved: bool,
    },
    /// Multiply the canvas's zoom.
    Zoom(f32),
}

pub struct Editor {
    pub workspace: Workspace,
    watcher: Option<Watcher>,
    pub live: Live,
    /// The latest that was begun in the Lab.
    pub experiment: Option<Experiment>,
    pub tells: Option<Job<Examined>>,
    pub story: Option<story::Story>,
    pub training: lab::training::Training,
    /// The results of the open study, and its folder.
    pub study: Option<Job<(crate::lab::study::Results, PathBuf)>>,
    pub view: Sidecar,
    /// In the tree on the canvas. The last is the one that the inspector shows.
    pub selection: Vec<Id>,
    /// The trees that were entered to reach the one on the canvas, outermost first.
    pub trail: Vec<String>,
    /// The tree on the canvas, while the one being edited is open in place within it.
    host: Option<String>,
    /// Whether a person who is playing has asked to see what the other seats hold.
    pub peeks: bool,
    /// Whether the code view, rather than the canvas, was the last to be used.
    pub in_code: bool,
    /// The one in the deck builder, unless that is the default.
    pub deck: Option<String>,
    /// The id of the card whose form is open in the deck builder.
    pub card: Option<String>,
    pub past: Past,
    /// The tree with conflicts that has the canvas, in place of the one being edited.
    pub merging: Option<Merging>,
    /// How the tree being edited differs from its last commit, while that is shown.
    pub changes: Option<Changes>,
    pub shows_profile: bool,
    pub shows_coverage: bool,
    /// Whether the code view shows the script that is being stepped through as it ran, and not today's.
    pub shows_script_as_it_ran: bool,
    /// For each script that has breakpoints, the text whose lines they are numbered by.
    breakpoint_texts: BTreeMap<String, Arc<str>>,
    /// How often "next problem" has been used.
    pub problems_visited: usize,
    /// What the next click on the world's picture is for, if it is not a move.
    pub pick: Option<String>,
    /// The panel that should come to the front, and what it should show.
    pub summons: Option<(Panel, Option<Reveal>)>,
    /// The tree of a new world, which is seated once that world has been loaded.
    awaited_tree: Option<String>,
}

impl Editor {
    /// Also gives things that the user should be told.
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
        notes.extend(unwatched.into_iter().chain(is_newer.then(|| {
            "a newer release stored this project's tabs and zoom; they are left alone".to_owned()
        })));
        let files = &workspace.files;
        let added = worlds.specs().nth(Worlds::built_in().iter().len());
        let candidates = [
            file,
            view.tree.as_deref(),
            // A program with a world of its own is for that world.
            added.and_then(|spec| files.tree_path(spec.usual_tree.as_ref()?)),
            worlds.default_world().usual_tree.as_ref().and_then(|tree| files.tree_path(tree)),
            files.trees().map(|(path, _)| path).min_by_key(|path| path.matches('/').count()),
        ];
        let tree = candidates
            .into_iter()
            .flatten()
            .find(|path| files.document(path).is_ok())
            .map(str::to_owned);
        let rules = files.iter().map(|(path, _)| path).find(|path| lua::world_at(path).is_some());
        view.text = view.text.or(rules.map(str::to_owned)).or_else(|| {
            files
                .scripts()
                .map(|(path, _)| path.to_owned())
                .min_by_key(|path| path.matches('/').count())
        });
        view.open.extend(view.text.clone().filter(|text| !view.open.contains(text)));
        let live = Live::start(worlds, &workspace, tree.as_deref(), waker());
        let mut editor = Self {
            workspace,
            watcher,
            live,
            experiment: None,
            tells: None,
            story: None,
            training: Default::default(),
            study: None,
            view,
            selection: Vec::new(),
            trail: Vec::new(),
            host: None,
            peeks: false,
            in_code: false,
            deck: None,
            card: None,
            past: Past::default(),
            merging: None,
            changes: None,
            shows_profile: false,
            shows_coverage: false,
            shows_script_as_it_ran: false,
            breakpoint_texts: BTreeMap::new(),
            problems_visited: 0,
            pick: None,
            summons: None,
            awaited_tree: None,
        };
        tree.as_deref().into_iter().chain(file).for_each(|path| editor.show(path, Place::Top));
        editor.tidy();
        if file.is_none() {
            editor.show_next_unmerged();
        }
        if let Some(replay) = file.map(Path::new).filter(|file| crate::disk::can_be_watched(file)) {
            editor.live.control(Control::Debug(Request::OpenReplay(replay.to_owned())));
        }
        Ok((editor, notes))
    }

    /// Takes in what has happened on disk and in the match, and gives any trouble.
    pub fn poll(&mut self, news: &mut Vec<News>) -> Option<String> {
        self.live.poll(news);
        if std::mem::take(&mut self.live.is_freshly_checked) {
            self.refit_match();
            self.refresh_definitions();
        }
        self.experiment.iter_mut().for_each(Experiment::poll);
        self.tells.iter_mut().for_each(Job::poll);
        self.study.iter_mut().for_each(Job::poll);
        match self.training.poll(&self.workspace) {
            Some(Ok(edit)) => news.push(News::Made(edit)),
            Some(Err(why)) => return Some(why),
            None => {}
        }
        self.recall_past();
        self.follow_versions();
        match self.watcher.as_ref().and_then(Watcher::poll) {
            Some(Ok(disk)) => {
                self.workspace.disk_changed(disk);
                self.reread_commit();
                self.tidy();
                None
            }
            Some(Err(error)) => Some(error.to_string()),
            None => self.workspace.journal_error(),
        }
    }

    /// The path of the tree being edited.
    pub fn tree(&self) -> Option<&str> {
        let edited = self.view.tree.as_deref().filter(|_| self.merging.is_none());
        self.past.shown().map(|(path, ..)| path).or(edited)
    }

    /// The path and the document of the tree on the canvas.
    pub fn document(&self) -> Option<(&str, &Document)> {
        let tree = self.tree()?;
        Some((
            tree,
            self.past
                .shown()
                .map(|(_, document, _)| document)
                .or_else(|| self.workspace.files.document(tree).ok())?,
        ))
    }

    pub fn selected_node(&self) -> Option<NodeRef> {
        Some((self.tree()?.to_owned(), self.selection.last()?.clone()))
    }

    /// Passes on to the worker what is being looked at.
    pub fn attend(&mut self) {
        self.move_line_breakpoints();
        let node = self.selected_node();
        let breakpoints = self.view.breakpoints.clone();
        self.live.attend(Attention {
            node,
            wants_profile: self.shows_profile,
            wants_coverage: self.shows_coverage,
            watches: self.view.watches.clone(),
            peeks: self.peeks,
            breakpoints,
        });
    }

    /// The file that commands such as "rename file" mean.
    pub fn current_file(&self) -> Option<&str> {
        let unmerged = self.merging.as_ref().map(|merging| merging.path.as_str());
        if self.in_code { self.view.text.as_deref() } else { unmerged.or(self.tree()) }
    }

    pub fn outline(&self) -> Arc<Outline> {
        self.past.shown().map_or_else(
            || self.workspace.outline(self.tree().unwrap_or_default()),
            |(.., outline)| outline.clone(),
        )
    }

    /// The node that the inspector shows.
    pub fn selected<'a>(&self, outline: &'a Outline) -> Option<&'a Row> {
        outline.row(self.selection.last()?)
    }

    fn open_tab(&mut self, path: &str) {
        if !self.view.open.iter().any(|open| open == path) {
            self.view.open.push(path.to_owned());
        }
    }

    /// Brings a file, and a place in it, into view.
    pub fn show(&mut self, path: &str, place: Place) {
        if self.past.wanted.is_some() && FileKind::of(path) == Some(FileKind::Tree) {
            self.past.wanted = Some(path.to_owned());
            self.recall_past();
        }
        if self.show_conflicts(path) {
            return;
        }
        let Some(content) = self.workspace.files.content(path) else {
            if let (Place::Node(id), true) = (place, self.tree() == Some(path)) {
                self.select_and_reveal(vec![id]);
            }
            return;
        };
        self.in_code = content.document().is_none();
        self.shows_script_as_it_ran = false;
        self.open_tab(path);
        if self.in_code {
            self.view.text = Some(path.to_owned());
            self.summons = Some((
                Panel::Code,
                if let Place::Line(line) = place { Some(Reveal::Line(line)) } else { None },
            ));
            return;
        }
        self.merging = None;
        if matches!(place, Place::Node(_)) && self.is_on_canvas(path) {
            self.work_in(path);
        } else {
            self.host = None;
        }
        if self.view.tree.as_deref() != Some(path) {
            self.view.tree = Some(path.to_owned());
            self.selection.clear();
            self.trail.truncate(self.trail.iter().position(|above| above == path).unwrap_or(0));
            if let Some(seat) =
                self.live.find_seat(|seat| self.live.tree_in(seat) == Some(tree_name(path)))
                && seat != self.live.watched
            {
                self.live.control(Control::Watch(seat));
            }
        }
        self.summons = Some((Panel::Tree, None));
        if let Place::Node(id) = place {
            self.select_and_reveal(vec![id]);
        }
    }

    /// Opens a subtree, leaving a trail back to its caller.
    pub fn enter(&mut self, path: &str) {
        let trail = self
            .trail
            .iter()
            .cloned()
            .chain(self.view.tree.clone())
            .take_while(|above| above != path)
            .collect();
        self.show(path, Place::Top);
        self.trail = trail;
    }

    pub fn select_and_reveal(&mut self, selection: Vec<Id>) {
        let outline = self.outline();
        let tree = self.tree().unwrap_or_default().to_owned();
        let view = self.view.trees.entry(tree).or_default();
        for above in selection
            .iter()
            .filter_map(|id| outline.find(id))
            .flat_map(|row| outline.lineage(row).skip(1))
        {
            view.toggled.remove(&outline.rows[above].id);
        }
        (self.selection, self.summons) = (selection, Some((Panel::Tree, Some(Reveal::Selection))));
    }

    pub fn close_tab(&mut self, path: &str) {
        self.view.open.retain(|open| open != path);
        self.merging.take_if(|merging| merging.path == path);
        self.tidy();
    }

    pub fn edit(&mut self, edit: Edit, gesture: Option<u64>) -> Result<(), String> {
        if self.past.shown().is_some()
            && matches!(
                edit,
                Edit::Tree(..) | Edit::Extract { .. } | Edit::Inline { .. } | Edit::NewLeaf { .. }
            )
        {
            return Err("this is the tree as it was; go back to today's to edit it".to_owned());
        }
        let applied = self.workspace.apply(edit.clone(), gesture, &self.selection)?;
        match &edit {
            Edit::Create { path, .. } | Edit::Reparse(path) => self.show(path, Place::Top),
            Edit::RenameFile { from, to } => self.follow_rename(from, to),
            Edit::RenameKey { from, to, .. } if self.view.breakpoints.keys.remove(from) => {
                _ = self.view.breakpoints.keys.insert(to.clone())
            }
            Edit::NewCard(name) => {
                self.card = Some(super::model::cards::id_for(name));
                self.summons = Some((Panel::Decks, None));
            }
            Edit::WrittenScenario { .. } => {
                applied.paths.iter().for_each(|path| self.show(path, Place::Top))
            }
            Edit::NewDeck { name, .. } => {
                (self.deck, self.summons) =
                    (Some(tickwright_arena::data_name(name)), Some((Panel::Decks, None)))
            }
            Edit::NewMap { name, .. } => {
                let mut setup = self.live.setup.clone();
                self.seating().change_world(&mut setup, tickwright_arena::yard::NAME);
                setup.map = Some(tickwright_arena::data_name(name));
                self.live.follow(&self.workspace);
                self.live.control(Control::Deal(setup));
            }
            Edit::NewWorld { name, .. } => self.show_new_world(name, &applied.paths),
            Edit::WorldFromSandbox(files) => self.show(&files[0].0, Place::Top),
            Edit::NewNpc { .. } => self.summons = Some((Panel::Npcs, None)),
            _ => {}
        }
        if let Some(selection) = applied.selection {
            self.select_and_reveal(selection);
        }
        if let (Edit::NewLeaf { name, .. }, Some(script)) = (&edit, applied.paths.last()) {
            let text = self.workspace.files.content(script).map(Content::text).unwrap_or_default();
            let declared = text.rfind(&crate::text::lua_text::quoted(name)).unwrap_or(0);
            let body =
                text[declared..].find("    return").map_or(declared, |offset| declared + offset);
            self.show(script, Place::Top);
            self.summons = Some((
                Panel::Code,
                Some(Reveal::Placeholder(text[..body].matches('\n').count() + 1)),
            ));
        }
        // The first tree of an empty project is the one that its author wants to see play.
        if let Edit::Create { path, .. } = &edit
            && FileKind::of(path) == Some(FileKind::Tree)
            && self.live.find_seat(|seat| self.live.tree_in(seat).is_some()).is_none()
        {
            self.seat(0, PlayerSpec::Tree(tree_name(path)));
        }
        self.tidy();
        Ok(())
    }

    pub fn seating(&self) -> Seating<'_> {
        Seating { worlds: &self.live.worlds, files: &self.workspace.files, npcs: &self.live.npcs }
    }

    /// Gives the calls and leaves that suit the tree or the script at a path. One that belongs to no world gets those of
    /// the world on the table.
    pub fn manifest_for(&self, path: &str) -> &Manifest {
        let checked = &self.live.checked;
        let own = match self.workspace.files.document(path) {
            Ok(tree) => tree.world(),
            Err(_) if let Some(within) = path.strip_prefix(lua::FOLDER) => within.split('/').next(),
            Err(_) => Arena::world_of_script(
                path,
                checked.worlds.iter().map(|world| world.manifest.world.as_str()),
            ),
        };
        // Nothing is known of a world that has no manifest, so everything is offered.
        checked
            .world(own.unwrap_or(&self.live.setup.world))
            .map_or(&checked.manifest, |world| &world.manifest)
    }

    /// Everyone but a person who can sit at a world's table.
    pub fn players(&self, world: &str) -> Vec<PlayerSpec> {
        self.seating().players(world)
    }

    pub fn seat(&mut self, seat: usize, player: PlayerSpec) {
        let mut setup = self.live.setup.clone();
        self.seating().sit(&mut setup, seat, player);
        self.live.follow(&self.workspace);
        self.live.control(Control::Deal(setup));
    }

    fn follow_rename(&mut self, from: &str, to: &str) {
        let view = &mut self.view;
        view.open
            .iter_mut()
            .chain(&mut view.tree)
            .chain(&mut self.host)
            .chain(&mut view.text)
            .chain(view.breakpoints.nodes.iter_mut().map(|breakpoint| &mut breakpoint.node.0))
            .chain(view.breakpoints.lines.iter_mut().map(|breakpoint| &mut breakpoint.file))
            .filter(|path| *path == from)
            .for_each(|path| *path = to.to_owned());
        if let Some(kept) = view.trees.remove(from) {
            view.trees.insert(to.to_owned(), kept);
        }
        for seat in 0..self.live.setup.seats() {
            if *self.live.setup.player(seat) == PlayerSpec::Tree(tree_name(from)) {
                self.seat(seat, PlayerSpec::Tree(tree_name(to)));
            }
        }
    }

    /// Shows what an undo or a redo changed, since it may be in another file.
    pub fn retraced(&mut self, applied: Applied) {
        if let (RENAMING, [to, .., from]) = (applied.label, &applied.paths[..])
            && self.workspace.files.content(from).is_none()
        {
            self.follow_rename(from, to);
        }
        if let Some(first) = applied
            .paths
            .first()
            .filter(|_| !applied.paths.iter().any(|path| Some(&**path) == self.current_file()))
        {
            self.show(first, Place::Top);
        }
        if let Some(selection) = applied.selection.filter(|_| !self.in_code) {
            self.select_and_reveal(selection);
        }
        self.tidy();
    }

    /// Drops whatever refers to a file or node that is gone, and moves a tree that no longer
    /// parses to the code view, and back.
    pub fn tidy(&mut self) {
        let files = &self.workspace.files;
        let view = &mut self.view;
        view.open.retain(|path| files.content(path).is_some());
        let is_tree = |path: &String| files.document(path).is_ok();
        let changed_form =
            [view.tree.clone().filter(|tree| !is_tree(tree)), view.text.clone().filter(is_tree)];
        for (chosen, wanted) in [(&mut view.tree, true), (&mut view.text, false)] {
            let fits = |path: &&String| is_tree(path) == wanted;
            *chosen = view
                .open
                .iter()
                .filter(fits)
                .find(|path| chosen.as_ref() == Some(path))
                .or(view.open.iter().rfind(fits))
                .cloned();
        }
        for path in changed_form
            .into_iter()
            .flatten()
            .filter(|path| self.view.open.contains(path))
            .collect::<Vec<_>>()
        {
            self.show(&path, Place::Top);
        }
        self.leave_closed_subtree();
        let outline = self.outline();
        self.selection.retain(|id| outline.find(id).is_some());
    }
}
