//! The workspaces: arrangements of panels that can be changed, are remembered, and can be reset.

use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    Tree,
    Code,
    Table,
    Palette,
    Project,
    Inspector,
    Blackboard,
    Log,
    Problems,
    Decks,
    Why,
    Breakpoints,
    Tests,
    Search,
    Experiment,
    Results,
    Games,
    Coverage,
    Purchases,
    Npcs,
    Tells,
    Study,
    States,
    Tune,
    Learn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Space {
    #[default]
    Design,
    Script,
    Test,
    Cards,
    Lab,
    Npcs,
}

impl Space {
    /// Each shows at most five panels, with all that editing may summon behind them.
    fn layout(self) -> DockState<Panel> {
        use Panel::*;
        let root = NodeIndex::root();
        let mut dock;
        match self {
            Self::Design => {
                dock = DockState::new(vec![Tree, Code, States, Search]);
                let tree = dock.main_surface_mut();
                let [centre, left] = tree.split_left(root, 0.205, vec![Palette, Project]);
                tree.split_below(left, 0.44, vec![Inspector, Why]);
                let [_, right] = tree.split_right(centre, 0.54, vec![Table]);
                tree.split_below(right, 0.69, vec![Log, Blackboard, Problems, Tests]);
            }
            Self::Script => {
                dock = DockState::new(vec![Code]);
                let tree = dock.main_surface_mut();
                let [centre, _] = tree.split_left(root, 0.17, vec![Project, Palette]);
                let [code, _] = tree.split_right(centre, 0.57, vec![Table, Tree, Inspector]);
                tree.split_below(code, 0.78, vec![Problems, Log, Blackboard, Tests, Why]);
            }
            Self::Test => {
                dock = DockState::new(vec![Table]);
                let tree = dock.main_surface_mut();
                let [table, left] = tree.split_left(root, 0.44, vec![Tree, Code, States]);
                let [_, log] = tree.split_below(table, 0.72, vec![Log, Problems]);
                tree.split_right(log, 0.6, vec![Tests, Breakpoints]);
                tree.split_below(
                    left,
                    0.6,
                    vec![Why, Search, Blackboard, Inspector, Palette, Project],
                );
            }
            Self::Lab => {
                dock = DockState::new(vec![Results, Tune, Learn]);
                let tree = dock.main_surface_mut();
                let [centre, _] = tree.split_left(root, 0.2, vec![Experiment, Inspector]);
                let [_, right] = tree.split_right(centre, 0.52, vec![Tree, Code, Project]);
                tree.split_below(right, 0.58, vec![Games, Coverage, Purchases, Problems]);
            }
            Self::Npcs => {
                dock = DockState::new(vec![Npcs, Tells, Study, Tree, Code]);
                let tree = dock.main_surface_mut();
                let [_, table] = tree.split_right(root, 0.56, vec![Table]);
                tree.split_below(table, 0.72, vec![Log, Why, Problems, Inspector, Project]);
            }
            Self::Cards => {
                dock = DockState::new(vec![Decks, Code, Tree, Table, Project, Problems]);
            }
        }
        dock
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Docks {
    pub current: Space,
    layouts: std::collections::BTreeMap<Space, DockState<Panel>>,
}

impl Docks {
    /// The current workspace's.
    pub fn layout(&mut self) -> &mut DockState<Panel> {
        self.layouts.entry(self.current).or_insert_with(|| self.current.layout())
    }

    pub fn reset(&mut self) {
        self.layouts.remove(&self.current);
    }

    /// Whether this workspace has a panel, in front or not.
    pub fn shows(&mut self, panel: Panel) -> bool {
        self.layout().find_tab(&panel).is_some()
    }

    /// A panel that this workspace lacks joins the log, or else the first group of tabs.
    pub fn bring_to_front(&mut self, panel: Panel) {
        // The deck builder needs a whole window.
        if panel == Panel::Decks {
            self.current = Space::Cards;
        }
        let dock = self.layout();
        match (dock.find_tab(&panel), dock.find_tab(&Panel::Log)) {
            (Some(path), _) => drop(dock.set_active_tab(path)),
            (None, Some(log)) => dock[log.surface][log.node].append_tab(panel),
            (None, None) => dock.push_to_first_leaf(panel),
        }
    }
}
