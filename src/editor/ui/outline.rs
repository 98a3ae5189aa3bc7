//! The tree as an indented list, which stays readable however large the tree and however small the window.

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::Cx;
use super::widgets::{ListRow, hint};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::label::{summary, title};
use crate::editor::model::search::Place;
use crate::editor::model::{Id, Row};

const INDENT: f32 = 12.0;
const CARET: f32 = 14.0;

#[derive(Default)]
pub struct OutlinePanel {
    /// The node that was selected when the list last scrolled to the selection.
    followed: Option<Id>,
}

impl OutlinePanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let editor = cx.editor;
        let outline = editor.outline();
        let Some(tree) = editor.tree().filter(|_| !outline.rows.is_empty()) else {
            return hint(ui, "The nodes of the open tree are listed here.");
        };
        let toggled = editor.view.trees.get(tree).map(|view| &view.toggled);
        let is_folded = |row: &Row| toggled.is_some_and(|ids| ids.contains(&row.id));
        let next = |&place: &usize| {
            let row = &outline.rows[place];
            Some(if is_folded(row) { row.end } else { place + 1 })
                .filter(|&next| next < outline.rows.len())
        };
        let shown: Vec<_> = std::iter::successors(Some(0), next).collect();

        ui.spacing_mut().item_spacing.y = 0.0;
        let selected = editor.selection.last();
        let is_new = self.followed.as_ref() != selected;
        self.followed = selected.cloned();
        let wanted =
            selected.filter(|_| is_new).and_then(|id| shown.binary_search(&outline.find(id)?).ok());
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ListRow::HEIGHT,
            shown.len(),
            |ui, rows| {
                if let Some(line) = wanted {
                    let down = ListRow::HEIGHT * (line as f32 - rows.start as f32);
                    let rect = Rect::from_min_size(
                        ui.cursor().min + vec2(0.0, down),
                        vec2(1.0, ListRow::HEIGHT),
                    );
                    ui.scroll_to_rect(rect, None);
                }
                for &place in &shown[rows] {
                    let row = &outline.rows[place];
                    let depth = outline.lineage(place).count() - 1;
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 0.0;
                        ui.add_space((INDENT * depth as f32).min(ui.available_width() / 2.0));
                        caret(ui, cx, tree, row, is_folded(row));
                        line(ui, cx, tree, row);
                    });
                }
            },
        );
    }
}

fn caret(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, row: &Row, is_folded: bool) {
    if row.node.children().is_empty() {
        return ui.add_space(CARET);
    }
    let (rect, response) = ui.allocate_exact_size(vec2(CARET, ListRow::HEIGHT), Sense::CLICK);
    let (icon, verb) =
        if is_folded { (icons::CARET_RIGHT, "Expand") } else { (icons::CARET_DOWN, "Collapse") };
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{verb} {}", title(&row.node)))
    });
    let font = egui::FontId::proportional(12.0);
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon, font, cx.theme.muted());
    if response.clicked() {
        cx.push(Action::Toggle((tree.to_owned(), row.id.clone())));
    }
}

/// Shows one node. Its icon gives way to its worst problem, or else to what it has just done.
fn line(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, row: &Row) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    let selection = &cx.editor.selection;
    let problem = live.problems_of(tree, &row.id).map(|found| found.is_error()).max();
    let light = live.frame().and_then(|frame| frame.lights.get(tree)?.get(&row.id));
    let status = light.filter(|light| light.age == 0).map(|light| theme.of_status(light.status));
    let icon = match (problem, status) {
        (Some(is_error), _) => theme.of_severity(is_error),
        (None, Some((colour, glyph, _))) => (colour, glyph),
        (None, None) => theme.of_kind(row.kind),
    };
    if row.disabled {
        ui.set_opacity(0.5);
    }
    let detail = summary(&row.node);
    let listed = ListRow {
        icon,
        title: title(&row.node),
        detail: &detail,
        selected: selection.contains(&row.id),
    };
    let response =
        listed.show(ui, theme, Sense::CLICK).on_hover_text(format!("{} {detail}", listed.title));
    response.widget_info(|| {
        let status = status.map(|(.., word)| format!(", {word}")).unwrap_or_default();
        WidgetInfo::selected(
            Role::TreeItem,
            true,
            listed.selected,
            format!("{} in the outline{status}", listed.title),
        )
    });
    if response.clicked() && ui.input(|input| input.modifiers.command || input.modifiers.shift) {
        let others = selection.iter().filter(|&id| *id != row.id).cloned();
        cx.push(Action::Select(others.chain((!listed.selected).then(|| row.id.clone())).collect()));
    } else if response.clicked() || (response.secondary_clicked() && !listed.selected) {
        cx.push(Action::Show(tree.to_owned(), Place::Node(row.id.clone())));
    }
    if response.double_clicked() {
        cx.push(Action::Run(Command::Definition));
    }
    response.context_menu(|ui| super::canvas::context_menu(ui, cx));
}
