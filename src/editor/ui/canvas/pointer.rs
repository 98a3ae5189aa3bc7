//! What the mouse does to the nodes: selecting them, picking them up, and dropping them.

use egui::{
    DragAndDrop, FontId, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, vec2,
};

use super::camera::Camera;
use super::{Canvas, Dragged};
use crate::editor::action::{Action, Command};
use crate::editor::model::{Edit, Id, label};
use crate::editor::ui::Cx;
use crate::text::words::count;

impl Canvas {
    /// Handles clicks, box selection, and picking nodes up.
    pub(super) fn select(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        response: &Response,
        camera: Camera,
        painter: &Painter,
    ) {
        let (pressed_at, adds) = ui.input(|input| {
            (input.pointer.press_origin(), input.modifiers.command || input.modifiers.shift)
        });
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let row_at = |point: Pos2| self.scene.row_at(camera.to_tree(point));
        if response.clicked_by(PointerButton::Primary) {
            let hit = row_at(pointer);
            let (mut ids, id) = self.switch_to_file_of(cx, hit);
            match ids.iter().position(|selected| Some(selected) == id.as_ref()) {
                _ if !adds => ids = Vec::from_iter(id),
                Some(place) => {
                    ids.remove(place);
                }
                None => ids.extend(id),
            }
            cx.push(Action::Select(ids));
            if response.double_clicked() && !adds {
                cx.push(Action::Run(match hit {
                    Some(row) if self.scene.layout.folded[row] => Command::Fold,
                    Some(_) => Command::Definition,
                    None => Command::Add,
                }));
            }
        } else if response.secondary_clicked() {
            self.grab(cx, row_at(pointer));
        } else if response.drag_started_by(PointerButton::Primary) {
            let origin = pressed_at.unwrap_or(pointer);
            let hit = row_at(origin);
            self.box_from = hit.is_none().then(|| camera.to_tree(origin));
            if let Some(row) = hit {
                let ids = self.grab(cx, hit);
                DragAndDrop::set_payload(
                    ui.ctx(),
                    Dragged::Nodes(self.scene.file_of(row).to_owned(), ids),
                );
            }
        }
        if let Some(from) = self.box_from {
            let area = Rect::from_two_pos(from, camera.to_tree(pointer));
            let accent = cx.theme.accent();
            let on_screen = camera.rect_to_screen(area);
            painter.rect(
                on_screen,
                2.0,
                accent.gamma_multiply(0.15),
                Stroke::new(1.0, accent),
                StrokeKind::Middle,
            );
            if !response.dragged() {
                self.select_within(cx, area, adds);
                self.box_from = None;
            }
        }
    }

    /// Turns the editor to the file of a row, or with none to the outermost tree. Gives what is selected in that file, and
    /// the row's id.
    fn switch_to_file_of(&self, cx: &mut Cx<'_>, row: Option<usize>) -> (Vec<Id>, Option<Id>) {
        let file = row.map_or(&*self.scene.grafts[0].path, |row| self.scene.file_of(row));
        let id = row.map(|row| self.scene.outline.rows[row].id.clone());
        if cx.editor.tree() == Some(file) {
            return (cx.editor.selection.clone(), id);
        }
        cx.push(Action::WorkIn(file.to_owned()));
        (Vec::new(), id)
    }

    /// Selects a row, unless it is part of the selection already, and gives the selection.
    fn grab(&self, cx: &mut Cx<'_>, row: Option<usize>) -> Vec<Id> {
        let (selected, id) = self.switch_to_file_of(cx, row);
        let ids = match id {
            Some(id) if selected.contains(&id) => selected,
            other => Vec::from_iter(other),
        };
        cx.push(Action::Select(ids.clone()));
        ids
    }

    /// Selects the nodes in a box. A selection is of one file, which is that of the first node in the box.
    fn select_within(&self, cx: &mut Cx<'_>, area: Rect, adds: bool) {
        let scene = &self.scene;
        let first = scene.touching(area).next();
        let (mut ids, _) = self.switch_to_file_of(cx, first);
        if !adds {
            ids.clear();
        }
        let before = ids.len();
        for row in scene.touching(area) {
            let id = &scene.outline.rows[row].id;
            if first.is_some_and(|first| scene.file_of(first) == scene.file_of(row))
                && !ids[..before].contains(id)
            {
                ids.push(id.clone());
            }
        }
        cx.push(Action::Select(ids));
    }

    /// Shows where a drag would land, and lands it on release.
    pub(super) fn accept_drop(
        &self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        response: &Response,
        camera: Camera,
        painter: &Painter,
    ) {
        let (Some(dragged), Some(pointer)) =
            (DragAndDrop::payload::<Dragged>(ui.ctx()), ui.ctx().pointer_latest_pos())
        else {
            return;
        };
        let landing = dragged
            .landing(&self.scene, camera.to_tree(pointer))
            .filter(|_| response.contains_pointer());
        let what = match &*dragged {
            Dragged::New(node) => label::title(node).to_owned(),
            Dragged::Nodes(file, ids) if let [only] = &ids[..] => {
                let row = self.scene.rows_of(file, only).next();
                row.map(|row| label::title(&self.scene.outline.rows[row].node).to_owned())
                    .unwrap_or_default()
            }
            Dragged::Nodes(_, ids) => count(ids.len(), "node"),
        };
        let tag = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id));
        let words =
            landing.as_ref().map_or(what.clone(), |landing| format!("{what}, {}", landing.words));
        let galley = tag.layout_no_wrap(words, FontId::proportional(13.0), cx.theme.on_accent());
        let at = pointer + vec2(18.0, 16.0);
        tag.rect_filled(
            Rect::from_min_size(at, galley.size()).expand(5.0),
            5.0,
            if landing.is_some() { cx.theme.accent() } else { cx.theme.muted() },
        );
        tag.galley(at, galley, cx.theme.on_accent());
        ui.ctx().request_repaint();
        let Some(landing) = landing else { return };
        painter.rect_stroke(
            camera.rect_to_screen(landing.mark),
            4.0,
            Stroke::new(2.5, cx.theme.accent()),
            StrokeKind::Outside,
        );
        if ui.input(|input| input.pointer.primary_released()) {
            cx.actions.extend([
                Action::Using { code: false },
                Action::WorkIn(landing.file.clone()),
                Action::Edit(Edit::Tree(landing.file, landing.op)),
            ]);
        }
    }
}
