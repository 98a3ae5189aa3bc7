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
use crate::editor::look::theme::Theme;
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
    to_front: Option<(Panel, Option<Reveal>)>,
) {
    // The diagram and the outline show the same tree, so a node selected there need not bring the canvas forward.
    let is_in_states =
        std::mem::take(&mut panels.showed_states) && to_front.is_some() && is_part_of_a_machine(cx);
    let is_in_outline = std::mem::take(&mut panels.showed_outline);
    if let Some(&(panel, _)) = to_front.as_ref()
        && (panel != Panel::Tree || !(is_in_states || is_in_outline))
    {
        docks.bring_to_front(panel);
    }

    let space = docks.current;
    let icon_only = icon_only_tabs(docks);
    DockArea::new(docks.layout())
        .id(egui::Id::unique(("dock", space as usize)))
        .style(style(ui, cx.theme))
        .show_close_buttons(false)
        .show_leaf_close_all_buttons(false)
        .show_leaf_collapse_buttons(false)
        .tab_context_menus(false)
        .show_inside(ui, &mut Viewer { cx, panels, to_front, icon_only });
    maximise_buttons(ui, cx, docks);
}

fn style(ui: &Ui, theme: Theme) -> egui_dock::Style {
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.tab_bar.bg_fill = theme.backdrop();
    style.tab_bar.hline_color = theme.backdrop();
    style.tab_bar.height = TAB_BAR;
    style.tab_bar.inner_margin.right = TAB_BAR as i8;
    style.tab_bar.corner_radius = CornerRadius::ZERO;
    style.separator.color_idle = theme.backdrop();
    style.separator.color_hovered = theme.accent();
    style.separator.color_dragged = theme.accent();
    style.separator.width = 3.0;
    style.separator.extra = 110.0;
    style.tab.tab_body.corner_radius = CornerRadius::ZERO;
    style.tab.tab_body.bg_fill = theme.panel();
    style.tab.tab_body.stroke = Stroke::NONE;
    let tab = &mut style.tab;
    for (look, fill, text) in [
        (&mut tab.active, theme.panel(), theme.text()),
        (&mut tab.focused, theme.panel(), theme.text()),
        (&mut tab.hovered, theme.control(), theme.text()),
        (&mut tab.inactive, theme.backdrop(), theme.muted()),
    ] {
        look.bg_fill = fill;
        look.outline_color = fill;
        look.text_color = text;
    }
    style
}

/// Gives the tabs that show only their icons, since their group has no room for all the names. The last tabs lose their
/// names first.
fn icon_only_tabs(docks: &mut Docks) -> Vec<Panel> {
    let name_width = |panel: Panel| measure::width(&name_of(panel), 13.5) + 4.0;
    let mut icon_only = Vec::new();
    for (_, group) in docks.layout().iter_leaves().filter(|(_, group)| group.rect.is_positive()) {
        let needed: f32 = group.tabs.iter().map(|&panel| name_width(panel) + 30.0).sum();
        let mut excess = needed + TAB_BAR - group.rect.width();
        for (place, &panel) in group.tabs.iter().enumerate().rev() {
            if excess > 0.0 && place != group.active.0 {
                icon_only.push(panel);
                excess -= name_width(panel);
            }
        }
    }
    icon_only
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
    /// Whether the States panel was shown in the last frame.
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
    to_front: Option<(Panel, Option<Reveal>)>,
    icon_only: Vec<Panel>,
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
        let name = if self.icon_only.contains(panel) {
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
        if self.icon_only.contains(panel) {
            response.clone().on_hover_text(name_of(*panel));
        }
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        let cx = &mut *self.cx;
        cx.reveal =
            self.to_front.take_if(|(wanted, _)| wanted == panel).and_then(|(_, reveal)| reveal);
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

    /// Turns the dock's scroll bars off, since each panel scrolls the part of itself that should.
    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false, false]
    }
}

/// Whether the selection can be seen in the state diagram.
fn is_part_of_a_machine(cx: &Cx<'_>) -> bool {
    let outline = cx.editor.outline();
    let is_drawn = cx
        .editor
        .selected(&outline)
        .is_none_or(|row| matches!(row.node.kind(), "StateMachine" | "State" | "Transition"));
    is_drawn && Machine::around(&outline, None).is_some()
}
