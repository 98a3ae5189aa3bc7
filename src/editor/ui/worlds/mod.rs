//! The panels of the built-in worlds, and the list that they and a program's own are on.

pub(super) mod markets;
mod yard;

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use tickwright_arena::Worlds;

use super::world_panel::WorldPanel;

/// All that a program has given the editor: its worlds, and what makes their own panels.
#[derive(Clone)]
pub struct Extensions {
    pub worlds: Worlds,
    panels: BTreeMap<String, Rc<dyn Fn() -> Box<dyn WorldPanel>>>,
}

impl Default for Extensions {
    fn default() -> Self {
        let mut extensions = Self { worlds: Worlds::built_in(), panels: BTreeMap::new() };
        extensions.add_panel(tickwright_arena::markets::NAME, markets::Panels::default);
        extensions.add_panel(tickwright_arena::yard::NAME, yard::Yard::default);
        extensions
    }
}

impl Extensions {
    pub fn add_panel<Panel: WorldPanel + 'static>(&mut self, world: &str, make: fn() -> Panel) {
        self.panels.insert(world.to_owned(), Rc::new(move || Box::new(make())));
    }

    /// Makes a world's own panel, if it has one.
    pub(super) fn panel_of(&self, world: &str) -> Option<Box<dyn WorldPanel>> {
        self.panels.get(world).map(|make| make())
    }

    /// Makes every world's own panel.
    pub(super) fn panels(&self) -> BTreeMap<String, Box<dyn WorldPanel>> {
        self.panels.iter().map(|(world, make)| (world.clone(), make())).collect()
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extensions").field("worlds", &self.worlds).finish_non_exhaustive()
    }
}
