//! Draws a workspace: its tabs, and the panel behind each.

use egui::{CornerRadius, Stroke, Ui};
use egui_dock::{DockArea, TabViewer};

use super::{
    Cx, blackboard, breakpoints, browser, canvas, code, inspector, lab, log, npcs, palette,
    problems, scenarios, search, states, table, timeline, why,
};
use crate::editor::look::icons;
use crate::editor::model::machines::Machine;
use crate::editor::prefs::docks::{Docks, Panel};
use crate::editor::state::Reveal;

pub(super) fn show(
    docks: &mut Docks,
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    panels: &mut Panels,
    summons: Option<(Panel, Option<Reveal>)>,
) {
    // The diagram shows the same tree, so an edit made there need not bring the canvas forward.
    let is_in_states =
        std::mem::take(&mut panels.showed_states) && summons.is_some() && is_part_of_a_machine(cx);
    summons
        .iter()
        .filter(|(panel, _)| *panel != Panel::Tree || !is_in_states)
        .for_each(|&(panel, _)| docks.bring_to_front(panel));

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
    let space = docks.current;
    DockArea::new(docks.layout())
        .id(egui::Id::unique(("dock", space as usize)))
        .style(style)
        .show_close_buttons(false)
        .show_leaf_close_all_buttons(false)
        .show_leaf_collapse_buttons(false)
        .tab_context_menus(false)
        .show_inside(ui, &mut Viewer { cx, panels, summons });
}

/// What the panels keep from frame to frame.
pub struct Panels {
    canvas: canvas::Canvas,
    code: code::Code,
    table: table::Table,
    palette: palette::Palette,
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

impl Panels {
    pub fn new(extensions: &super::worlds::Extensions) -> Self {
        Self {
            table: table::Table::new(extensions),
            canvas: Default::default(),
            code: Default::default(),
            palette: Default::default(),
            log: Default::default(),
            form: Default::default(),
            games: Default::default(),
            tune: Default::default(),
            learn: Default::default(),
            tells: Default::default(),
            search: Default::default(),
            timeline: Default::default(),
            showed_states: false,
        }
    }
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
            Panel::Decks => self.panels.table.workshop(ui, cx),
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
