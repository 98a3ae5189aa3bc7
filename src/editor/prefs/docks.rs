//! The workspaces: arrangements of panels that can be changed, are remembered, and can be reset.

use std::collections::BTreeMap;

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
    Outline,
    Lua,
    Balance,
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
                let [centre, left] = tree.split_left(root, 0.205, vec![Palette, Outline, Project]);
                tree.split_below(left, 0.48, vec![Inspector, Why]);
                let [_, right] = tree.split_right(centre, 0.54, vec![Table, Lua]);
                tree.split_below(right, 0.72, vec![Log, Blackboard, Problems, Tests]);
            }
            Self::Script => {
                dock = DockState::new(vec![Code]);
                let tree = dock.main_surface_mut();
                let [centre, _] = tree.split_left(root, 0.17, vec![Project, Palette, Outline]);
                let [code, _] = tree.split_right(centre, 0.57, vec![Table, Tree, Lua, Inspector]);
                tree.split_below(code, 0.78, vec![Problems, Log, Blackboard, Tests, Why]);
            }
            Self::Test => {
                dock = DockState::new(vec![Table]);
                let tree = dock.main_surface_mut();
                let [table, left] = tree.split_left(root, 0.46, vec![Tree, Outline, Code, States]);
                let [_, log] = tree.split_below(table, 0.72, vec![Log, Problems]);
                tree.split_right(log, 0.64, vec![Tests, Breakpoints]);
                tree.split_below(
                    left,
                    0.6,
                    vec![Why, Lua, Search, Blackboard, Inspector, Palette, Project],
                );
            }
            Self::Lab => {
                dock = DockState::new(vec![Results, Tune, Learn, Balance]);
                let tree = dock.main_surface_mut();
                let [centre, _] = tree.split_left(root, 0.2, vec![Experiment, Inspector]);
                let [_, right] = tree.split_right(centre, 0.55, vec![Tree, Outline, Code, Project]);
                tree.split_below(right, 0.58, vec![Games, Coverage, Purchases, Problems]);
            }
            Self::Npcs => {
                dock = DockState::new(vec![Npcs, Tells, Study, Tree, Code]);
                let tree = dock.main_surface_mut();
                let [_, table] = tree.split_right(root, 0.58, vec![Table]);
                tree.split_below(table, 0.74, vec![Log, Why, Problems, Inspector, Project]);
            }
            Self::Cards => {
                dock = DockState::new(vec![Decks, Code, Tree, Table, Project, Problems]);
            }
        }
        dock
    }

    /// The same panels in two groups, for a window that has no room for more.
    fn cramped_layout(self) -> DockState<Panel> {
        use Panel::*;
        let (side, share, main) = match self {
            Self::Design => (
                vec![Inspector, Palette, Outline, Project, Blackboard, Problems, Lua],
                0.33,
                vec![Tree, Table, Code, States, Log, Why, Tests, Search],
            ),
            Self::Script => (
                vec![Project, Problems, Log, Blackboard, Tests, Why, Lua],
                0.33,
                vec![Code, Table, Tree, Inspector, Palette],
            ),
            Self::Test => (
                vec![Tree, Outline, Why, Log, Blackboard, Inspector, Code],
                0.42,
                vec![Table, Lua, States, Search, Tests, Breakpoints, Problems, Palette, Project],
            ),
            Self::Lab => (
                vec![Experiment, Inspector, Project, Problems],
                0.3,
                vec![Results, Tune, Learn, Balance, Games, Coverage, Purchases, Tree, Code],
            ),
            Self::Npcs => {
                return DockState::new(vec![
                    Npcs, Tells, Study, Table, Log, Why, Tree, Code, Problems, Inspector, Project,
                ]);
            }
            Self::Cards => return self.layout(),
        };
        let mut dock = DockState::new(main);
        dock.main_surface_mut().split_left(NodeIndex::root(), share, side);
        dock
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Docks {
    pub current: Space,
    layouts: BTreeMap<Space, DockState<Panel>>,
    #[serde(default)]
    cramped_layouts: BTreeMap<Space, DockState<Panel>>,
    #[serde(skip)]
    is_cramped: bool,
    /// The group of tabs that has the whole window for now, and the workspace that it is from.
    #[serde(skip)]
    maximised: Option<(Space, DockState<Panel>)>,
}

impl Docks {
    /// Chooses between the two sets of layouts, by the window's size in points.
    pub fn fit(&mut self, window: egui::Vec2) {
        self.is_cramped = window.x < 1150.0 || window.y < 640.0;
        self.maximised.take_if(|(space, _)| *space != self.current);
    }

    /// The current workspace's, whether or not a group is maximised.
    fn whole(&mut self) -> &mut DockState<Panel> {
        let space = self.current;
        if self.is_cramped {
            self.cramped_layouts.entry(space).or_insert_with(|| space.cramped_layout())
        } else {
            self.layouts.entry(space).or_insert_with(|| space.layout())
        }
    }

    /// What is on the screen.
    pub fn layout(&mut self) -> &mut DockState<Panel> {
        match self.maximised {
            Some((_, ref mut group)) => group,
            None => self.whole(),
        }
    }

    pub fn reset(&mut self) {
        self.maximised = None;
        self.layouts.remove(&self.current);
        self.cramped_layouts.remove(&self.current);
    }

    /// Whether this workspace has a panel, in front or not.
    pub fn shows(&mut self, panel: Panel) -> bool {
        self.whole().find_tab(&panel).is_some()
    }

    /// In a small window the table is behind the tree, where a match that begins would not be seen.
    pub fn show_match(&mut self) {
        if self.is_cramped && self.current == Space::Design {
            self.bring_to_front(Panel::Table);
        }
    }

    pub fn is_maximised(&self) -> bool {
        self.maximised.is_some()
    }

    /// Gives the window to a panel's group of tabs, or else gives it back to the workspace.
    pub fn toggle_maximised(&mut self, panel: Panel) {
        if self.maximised.take().is_none() {
            let group = self.whole().iter_leaves().find(|(_, leaf)| leaf.tabs.contains(&panel));
            let tabs = group.map(|(_, leaf)| leaf.tabs.clone());
            self.maximised = tabs.map(|tabs| (self.current, DockState::new(tabs)));
        }
        self.bring_to_front(panel);
    }

    /// Gives the panel in front of the group at a place on the screen, or else of the first group.
    pub fn panel_at(&mut self, place: Option<egui::Pos2>) -> Option<Panel> {
        let groups = self.layout().iter_leaves().map(|(_, leaf)| leaf);
        let group =
            groups.min_by_key(|leaf| !place.is_some_and(|place| leaf.rect.contains(place)))?;
        group.tabs.get(group.active.0).copied()
    }

    /// A panel that this workspace lacks joins the log, or else the first group of tabs.
    pub fn bring_to_front(&mut self, panel: Panel) {
        // The deck builder needs a whole window.
        if panel == Panel::Decks {
            self.current = Space::Cards;
        }
        self.maximised
            .take_if(|(space, group)| *space != self.current || group.find_tab(&panel).is_none());
        let dock = self.layout();
        match (dock.find_tab(&panel), dock.find_tab(&Panel::Log)) {
            (Some(path), _) => {
                dock.set_active_tab(path).ok();
            }
            (None, Some(log)) => dock[log.surface][log.node].append_tab(panel),
            (None, None) => dock.push_to_first_leaf(panel),
        }
    }

    /// Puts the outline behind the tree, in layouts that were stored before there was one.
    pub(super) fn add_outline(&mut self) {
        for dock in self.layouts.values_mut() {
            if let (None, Some(tree)) =
                (dock.find_tab(&Panel::Outline), dock.find_tab(&Panel::Tree))
                && let Ok(group) = dock.leaf_mut(tree.node_path())
            {
                group.tabs.push(Panel::Outline);
            }
        }
    }
}
