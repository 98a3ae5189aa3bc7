//! The workspaces: arrangements of panels that can be changed, are remembered, and can be reset.

use egui::{CornerRadius, Stroke, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use egui_phosphor::regular as icons;
use serde::{Deserialize, Serialize};

use super::{
    Cx, blackboard, breakpoints, browser, canvas, code, decks, inspector, lab, log, npcs, palette,
    problems, scenarios, search, states, table, timeline, why,
};
use crate::editor::model::machines::Machine;
use crate::editor::state::Reveal;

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
    pub fn reset(&mut self) {
        self.layouts.remove(&self.current);
    }

    /// Whether this workspace has a panel, in front or not.
    pub fn shows(&mut self, panel: Panel) -> bool {
        self.layouts
            .entry(self.current)
            .or_insert_with(|| self.current.layout())
            .find_tab(&panel)
            .is_some()
    }

    /// A panel that this workspace lacks joins the log, or else the first group of tabs.
    pub fn bring_to_front(&mut self, panel: Panel) {
        // The deck builder needs a whole window.
        if panel == Panel::Decks {
            self.current = Space::Cards;
        }
        let dock = self.layouts.entry(self.current).or_insert_with(|| self.current.layout());
        match (dock.find_tab(&panel), dock.find_tab(&Panel::Log)) {
            (Some(path), _) => drop(dock.set_active_tab(path)),
            (None, Some(log)) => dock[log.surface][log.node].append_tab(panel),
            (None, None) => dock.push_to_first_leaf(panel),
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        panels: &mut Panels,
        summons: Option<(Panel, Option<Reveal>)>,
    ) {
        // The diagram shows the same tree, so an edit made there need not bring the canvas forward.
        let is_in_states = std::mem::take(&mut panels.showed_states)
            && summons.is_some()
            && is_part_of_a_machine(cx);
        summons
            .iter()
            .filter(|(panel, _)| *panel != Panel::Tree || !is_in_states)
            .for_each(|&(panel, _)| self.bring_to_front(panel));
        let dock = self.layouts.entry(self.current).or_insert_with(|| self.current.layout());
        let theme = cx.theme;
        let mut style = egui_dock::Style::from_egui(ui.style());
        style.main_surface_border_stroke = Stroke::NONE;
        (style.tab_bar.bg_fill, style.tab_bar.hline_color, style.tab_bar.height) =
            (theme.backdrop(), theme.backdrop(), 26.0);
        (style.tab_bar.corner_radius, style.tab.tab_body.corner_radius) =
            (CornerRadius::ZERO, CornerRadius::ZERO);
        (style.separator.color_idle, style.separator.color_hovered, style.separator.width) =
            (theme.backdrop(), theme.accent(), 3.0);
        (style.tab.tab_body.bg_fill, style.tab.tab_body.stroke, style.separator.extra) =
            (theme.panel(), Stroke::NONE, 110.0);
        let tab = &mut style.tab;
        for (look, fill, text) in [
            (&mut tab.active, theme.panel(), theme.text()),
            (&mut tab.focused, theme.panel(), theme.text()),
            (&mut tab.hovered, theme.control(), theme.text()),
            (&mut tab.inactive, theme.backdrop(), theme.muted()),
        ] {
            (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        }
        DockArea::new(dock)
            .id(egui::Id::unique(("dock", self.current as usize)))
            .style(style)
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .tab_context_menus(false)
            .show_inside(ui, &mut Viewer { cx, panels, summons });
    }
}

/// What the panels keep from frame to frame.
#[derive(Default)]
pub struct Panels {
    canvas: canvas::Canvas,
    code: code::Code,
    table: table::Table,
    palette: palette::Palette,
    decks: decks::Decks,
    log: log::Log,
    form: lab::Form,
    games: lab::Games,
    tune: lab::TunePanel,
    learn: lab::LearnPanel,
    tells: npcs::TellsPanel,
    /// In the last frame.
    showed_states: bool,
    search: search::SearchPanel,
    pub(super) timeline: timeline::Timeline,
}

struct Viewer<'a, 'c> {
    cx: &'a mut Cx<'c>,
    panels: &'a mut Panels,
    summons: Option<(Panel, Option<Reveal>)>,
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = Panel;

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::unique(*panel)
    }

    fn title(&mut self, panel: &mut Panel) -> egui::WidgetText {
        let icon = match panel {
            Panel::Tree => icons::TREE_STRUCTURE,
            Panel::Code => icons::CODE,
            Panel::Table => icons::CARDS,
            Panel::Palette => icons::SHAPES,
            Panel::Project => icons::FOLDER,
            Panel::Inspector => icons::SLIDERS_HORIZONTAL,
            Panel::Blackboard => icons::CHALKBOARD_SIMPLE,
            Panel::Log => icons::LIST_BULLETS,
            Panel::Problems => icons::WARNING,
            Panel::Decks => icons::CARDS_THREE,
            Panel::Why => icons::QUESTION,
            Panel::Breakpoints => icons::RECORD,
            Panel::Tests => icons::FLASK,
            Panel::Search => icons::BINOCULARS,
            Panel::Experiment => icons::TEST_TUBE,
            Panel::Results => icons::CHART_LINE,
            Panel::Games => icons::FILM_STRIP,
            Panel::Coverage => icons::GAUGE,
            Panel::Npcs => icons::SMILEY,
            Panel::Tells => icons::DETECTIVE,
            Panel::States => icons::GRAPH,
            Panel::Tune => icons::FADERS,
            Panel::Learn => icons::BRAIN,
            Panel::Study => icons::GAVEL,
            Panel::Purchases => icons::SHOPPING_CART_SIMPLE,
        };
        match self.cx.editor.live.problems().count() {
            count @ 1.. if *panel == Panel::Problems => format!("{icon} Problems ({count})").into(),
            _ => format!("{icon} {panel:?}").replace("Npc", "NPC").into(),
        }
    }

    fn on_tab_button(&mut self, panel: &mut Panel, response: &egui::Response) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Tab, true, format!("{panel:?} panel"))
        });
        if response.clicked() && matches!(panel, Panel::Tree | Panel::Code) {
            self.cx.push(crate::editor::action::Action::Using { code: *panel == Panel::Code });
        }
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        let cx = &mut *self.cx;
        cx.reveal =
            self.summons.take_if(|(summoned, _)| summoned == panel).and_then(|(_, reveal)| reveal);
        match panel {
            Panel::Tree => self.panels.canvas.ui(ui, cx),
            Panel::Code => self.panels.code.ui(ui, cx),
            Panel::Table => self.panels.table.ui(ui, cx),
            Panel::Palette => self.panels.palette.ui(ui, cx),
            Panel::Project => browser::ui(ui, cx),
            Panel::Inspector => inspector::ui(ui, cx),
            Panel::Blackboard => blackboard::ui(ui, cx),
            Panel::Log => self.panels.log.ui(ui, cx),
            Panel::Why => why::ui(ui, cx),
            Panel::Experiment => self.panels.form.ui(ui, cx),
            Panel::Results => lab::results(ui, cx, &mut self.panels.games),
            Panel::Games => self.panels.games.ui(ui, cx),
            Panel::Coverage => lab::coverage(ui, cx),
            Panel::Purchases => lab::purchases(ui, cx),
            Panel::Npcs => npcs::settings(ui, cx),
            Panel::Tells => self.panels.tells.ui(ui, cx),
            Panel::States => self.panels.showed_states = states::ui(ui, cx),
            Panel::Tune => self.panels.tune.ui(ui, cx),
            Panel::Learn => self.panels.learn.ui(ui, cx),
            Panel::Study => npcs::study(ui, cx),
            Panel::Search => self.panels.search.ui(ui, cx),
            Panel::Breakpoints => breakpoints::ui(ui, cx),
            Panel::Tests => scenarios::ui(ui, cx),
            Panel::Problems => problems::ui(ui, cx),
            Panel::Decks => self.panels.decks.ui(ui, cx),
        }
    }

    fn is_closeable(&self, _: &Panel) -> bool {
        false
    }

    /// Each panel scrolls the part of itself that should.
    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false, false]
    }
}

/// Whether what is selected can be seen in the diagram.
fn is_part_of_a_machine(cx: &Cx<'_>) -> bool {
    let outline = cx.editor.outline();
    let is_drawn = cx
        .editor
        .selected(&outline)
        .is_none_or(|row| matches!(row.node.kind(), "StateMachine" | "State" | "Transition"));
    is_drawn && Machine::around(&outline, None).is_some()
}
