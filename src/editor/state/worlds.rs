//! Seats players, and keeps the match and the files for code editors in step with the project's own worlds.

use tickwright_arena::{Arena, MatchSetup, PlayerSpec};
use tickwright_runtime::Manifest;
use tickwright_world::lua;

use super::Editor;
use crate::editor::live::Control;
use crate::editor::live::seating::Seating;
use crate::editor::model::search::Place;
use crate::project::luals;

impl Editor {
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

    /// Lists every player of a world that is not a person.
    pub fn players(&self, world: &str) -> Vec<PlayerSpec> {
        self.seating().players(world)
    }

    pub fn seat(&mut self, seat: usize, player: PlayerSpec) {
        let mut setup = self.live.setup.clone();
        self.seating().sit(&mut setup, seat, player);
        self.deal(setup);
    }

    /// Deals a match that uses the latest edits.
    pub(super) fn deal(&mut self, setup: MatchSetup) {
        self.live.follow(&self.workspace);
        self.live.control(Control::Deal(setup));
    }

    /// Opens a new world's rules and its first tree. `paths` are its files, the rules first.
    pub(super) fn show_new_world(&mut self, name: &str, paths: &[String]) {
        let seating = self.seating();
        let trees = paths.iter().filter(|path| seating.named_by(path) == Some(name));
        self.awaited_tree = trees.min_by_key(|path| (path.matches('/').count(), *path)).cloned();
        for path in self.awaited_tree.clone().iter().chain(paths.first()) {
            self.show(path, Place::Top);
        }
    }

    /// Deals again where the project has outgrown the setup, unless that would throw away a game that is under way.
    pub(super) fn refit_match(&mut self) {
        let live = &self.live;
        let has_nothing_to_lose = live.frame().is_none_or(|frame| {
            frame.past.is_none() && (frame.steps == 0 || live.setup.is_sandbox)
        });
        let is_ready = |tree: &&str| self.seating().world_of(tree).is_some();
        let setup = match self.awaited_tree.as_deref().filter(is_ready) {
            _ if live.attachment.is_some() => None,
            Some(tree) => Some(self.seating().first(Some(tree))),
            None if has_nothing_to_lose && !live.is_opened => {
                self.seating().refitted(&live.setup, live.spec.as_ref())
            }
            None => None,
        };
        if let Some(setup) = setup {
            self.awaited_tree = None;
            self.live.control(Control::Deal(setup));
        }
    }

    /// Rewrites the LuaLS definitions of a project that has them and worlds of its own, once all is saved. They are a
    /// convenience, so a failure is left for `tickwright luals` to report.
    pub fn refresh_definitions(&self) {
        let workspace = &self.workspace;
        if self.live.worlds.of_project().next().is_some()
            && workspace.files.dirty().next().is_none()
            && workspace.folder.join(luals::FOLDER).is_dir()
        {
            luals::refresh(&workspace.folder, &self.live.worlds, &workspace.disk).ok();
        }
    }
}
