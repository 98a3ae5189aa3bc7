//! Draws a workspace: its tabs, and the panel behind each.

use egui::{CornerRadius, Stroke, Ui};
use egui_dock::{DockArea, TabViewer};

use super::widgets::named;
use super::{
    Cx, blackboard, breakpoints, browser, canvas, code, inspector, lab, log, lua, npcs, outline,
    palette, problems, scenarios, search, states, table, timeline, why,
};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::machines::Machine;
use crate::editor::prefs::docks::{Docks, Panel};
use crate::editor::state::Reveal;
use crate::text::measure;

const TAB_BAR: f32 = 26.0;

pub(super) fn show(
    docks: &mut Docks,
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    panels: &mut Panels,
    summons: Option<(Panel, Option<Reveal>)>,
) {
    // The diagram and the outline show the same tree, so a node selected there need not bring the canvas forward.
    let is_in_states =
        std::mem::take(&mut panels.showed_states) && summons.is_some() && is_part_of_a_machine(cx);
    let is_in_outline = std::mem::take(&mut panels.showed_outline);
    if let Some(&(panel, _)) = summons.as_ref()
        && (panel != Panel::Tree || !(is_in_states || is_in_outline))
    {
        docks.bring_to_front(panel);
    }

    let theme = cx.theme;
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    (style.tab_bar.bg_fill, style.tab_bar.hline_color, style.tab_bar.height) =
        (theme.backdrop(), theme.backdrop(), TAB_BAR);
    style.tab_bar.inner_margin.right = TAB_BAR as i8;
    (style.tab_bar.corner_radius, style.tab.tab_body.corner_radius) =
        (CornerRadius::ZERO, CornerRadius::ZERO);
    (style.separator.color_idle, style.separator.color_hovered, style.separator.width) =
        (theme.backdrop(), theme.accent(), 3.0);
    style.separator.color_dragged = theme.accent();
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
    let nameless = nameless_tabs(docks);
    DockArea::new(docks.layout())
        .id(egui::Id::unique(("dock", space as usize)))
        .style(style)
        .show_close_buttons(false)
        .show_leaf_close_all_buttons(false)
        .show_leaf_collapse_buttons(false)
        .tab_context_menus(false)
        .show_inside(ui, &mut Viewer { cx, panels, summons, nameless });
    maximise_buttons(ui, cx, docks);
}

/// Gives the tabs that show only their icons, since their group has no room for all the names. The last go first.
fn nameless_tabs(docks: &mut Docks) -> Vec<Panel> {
    let name_width = |panel: Panel| measure::width(&name_of(panel), 13.5) + 4.0;
    let mut nameless = Vec::new();
    for (_, group) in docks.layout().iter_leaves().filter(|(_, group)| group.rect.is_positive()) {
        let needed: f32 = group.tabs.iter().map(|&panel| name_width(panel) + 30.0).sum();
        let mut excess = needed + TAB_BAR - group.rect.width();
        for (place, &panel) in group.tabs.iter().enumerate().rev() {
            if excess > 0.0 && place != group.active.0 {
                nameless.push(panel);
                excess -= name_width(panel);
            }
        }
    }
    nameless
}

fn maximise_buttons(ui: &mut Ui, cx: &mut Cx<'_>, docks: &mut Docks) {
    let (icon, verb) = if docks.is_maximised() {
        (icons::CORNERS_IN, "Restore")
    } else {
        (icons::CORNERS_OUT, "Maximise")
    };
    for (path, group) in docks.layout().iter_leaves() {
        let Some(&panel) = group.tabs.get(group.active.0).filter(|_| path.surface.is_main()) else {
            continue;
        };
        let corner = egui::Rect::from_min_size(
            group.rect.right_top() - egui::vec2(TAB_BAR, 0.0),
            egui::Vec2::splat(TAB_BAR),
        );
        let button = egui::Button::new(egui::RichText::new(icon).weak()).frame(false);
        let tip = format!("{verb} this panel ({})", Command::Maximise.shortcut_text(ui.ctx()));
        if named(ui.place(corner, button), &format!("{verb} {}", name_of(panel)), &tip).clicked() {
            cx.push(Action::Maximise(panel));
        }
    }
}

fn name_of(panel: Panel) -> String {
    format!("{panel:?}").replace("Npc", "NPC")
}

/// What the panels keep from frame to frame.
pub struct Panels {
    canvas: canvas::Canvas,
    code: code::Code,
    table: table::Table,
    palette: palette::Palette,
    outline: outline::OutlinePanel,
    browser: browser::Browser,
    problems: problems::Problems,
    log: log::Log,
    lua: lua::LuaPanel,
    form: lab::Form,
    games: lab::Games,
    tune: lab::TunePanel,
    learn: lab::LearnPanel,
    balance: lab::BalancePanel,
    tells: npcs::TellsPanel,
    /// In the last frame.
    showed_states: bool,
    showed_outline: bool,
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
            outline: Default::default(),
            browser: Default::default(),
            problems: Default::default(),
            log: Default::default(),
            lua: Default::default(),
            form: Default::default(),
            games: Default::default(),
            tune: Default::default(),
            learn: Default::default(),
            balance: Default::default(),
            tells: Default::default(),
            search: Default::default(),
            timeline: Default::default(),
            showed_states: false,
            showed_outline: false,
        }
    }
}

struct Viewer<'a, 'c> {
    cx: &'a mut Cx<'c>,
    panels: &'a mut Panels,
    summons: Option<(Panel, Option<Reveal>)>,
    nameless: Vec<Panel>,
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = Panel;

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::unique(*panel)
    }

    fn title(&mut self, panel: &mut Panel) -> egui::WidgetText {
        let icon = match panel {
            Panel::Tree => icons::TREE_STRUCTURE,
            Panel::Outline => icons::TREE_VIEW,
            Panel::Code => icons::CODE,
            Panel::Lua => icons::BUG,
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
            Panel::Balance => icons::SCALES,
            Panel::Study => icons::GAVEL,
            Panel::Purchases => icons::SHOPPING_CART_SIMPLE,
        };
        let name = if self.nameless.contains(panel) {
            String::new()
        } else {
            format!(" {}", name_of(*panel))
        };
        match self.cx.editor.live.problems().count() {
            count @ 1.. if *panel == Panel::Problems => format!("{icon}{name} {count}").into(),
            _ => format!("{icon}{name}").into(),
        }
    }

    fn on_tab_button(&mut self, panel: &mut Panel, response: &egui::Response) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Tab, true, format!("{panel:?} panel"))
        });
        if response.clicked() && matches!(panel, Panel::Tree | Panel::Code) {
            self.cx.push(Action::Using { code: *panel == Panel::Code });
        }
        if response.double_clicked() {
            self.cx.push(Action::Maximise(*panel));
        }
        if self.nameless.contains(panel) {
            response.clone().on_hover_text(name_of(*panel));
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
            Panel::Outline => {
                self.panels.outline.ui(ui, cx);
                self.panels.showed_outline = true;
            }
            Panel::Project => self.panels.browser.ui(ui, cx),
            Panel::Inspector => inspector::ui(ui, cx),
            Panel::Blackboard => blackboard::ui(ui, cx),
            Panel::Log => self.panels.log.ui(ui, cx),
            Panel::Lua => self.panels.lua.ui(ui, cx),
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
            Panel::Balance => self.panels.balance.ui(ui, cx),
            Panel::Study => npcs::study(ui, cx),
            Panel::Search => self.panels.search.ui(ui, cx),
            Panel::Breakpoints => breakpoints::ui(ui, cx),
            Panel::Tests => scenarios::ui(ui, cx),
            Panel::Problems => self.panels.problems.ui(ui, cx),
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
