//! What the editor knows of scripts beyond their text: their surroundings, their breakpoints and the line being stepped.

use std::collections::BTreeMap;
use std::sync::Arc;

use tickwright_runtime::FileKind;

use super::{Editor, Reveal};
use crate::editor::model::search::Place;
use crate::editor::model::{Breakpoints, Content, Files, typing};
use crate::editor::prefs::docks::Panel;
use crate::editor::worker::LuaStop;
use crate::text::lua::Surroundings;

/// For each script that has breakpoints, this holds the text whose lines they are numbered by.
#[derive(Default)]
pub(super) struct BreakpointTexts(BTreeMap<String, Arc<str>>);

impl BreakpointTexts {
    /// Keeps each breakpoint with its line of code, however that has been moved.
    pub fn move_breakpoints(&mut self, breakpoints: &mut Breakpoints, files: &Files) {
        let known = std::mem::take(&mut self.0);
        let lines = &mut breakpoints.lines;
        for breakpoint in lines.iter_mut() {
            let Some(Content::Text(now)) = files.content(&breakpoint.file) else {
                continue;
            };
            if let Some(then) = known.get(&breakpoint.file).filter(|then| *then != now) {
                breakpoint.line = typing::moved_line(then, now, breakpoint.line);
            }
            self.0.insert(breakpoint.file.clone(), now.clone());
        }
        lines.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        lines.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    }
}

impl Editor {
    /// Gathers what a script can refer to. A script that could be any world's gets the world on the table.
    pub fn surroundings(&self) -> Surroundings<'_> {
        let files = &self.workspace.files;
        let mut manifests: Vec<_> =
            self.live.checked.worlds.iter().map(|world| &world.manifest).collect();
        manifests.sort_by_key(|manifest| manifest.world != self.live.setup.world);
        let scripts =
            files.iter().filter_map(|(path, content)| match (FileKind::of(path)?, content) {
                (FileKind::Script | FileKind::World, Content::Text(text)) => Some((path, &**text)),
                _ => None,
            });
        let keys = files.trees().flat_map(|(_, tree)| tree.keys()).collect();
        Surroundings { manifests, keys, scripts: scripts.collect() }
    }

    /// Whether the script that is being stepped through has changed since it ran, or is not the project's.
    pub fn has_changed_since(&self, stop: &LuaStop) -> bool {
        let today = stop.call().file.as_ref().and_then(|file| self.workspace.files.content(file));
        stop.script.as_ref().is_some_and(|then| today.is_none_or(|today| *today.text() != **then))
    }

    /// Brings the line that the debugger has stopped at into view, or the node whose own Lua it is.
    pub fn show_step(&mut self) {
        let Some(stop) = self.live.lua_stop() else { return };
        let has_changed = self.has_changed_since(stop);
        let line = stop.call().line;
        match (stop.call().file.clone(), stop.node.clone()) {
            (Some(file), _) => {
                self.show(&file, Place::Line(line));
                self.shows_script_as_it_ran = has_changed;
                self.in_code = true;
                self.panel_to_show = Some((Panel::Code, Some(Reveal::Line(line))));
            }
            (None, Some((tree, node))) => self.show(&tree, Place::Node(node)),
            (None, None) => {}
        }
    }
}
