//! Draws the frames that lie behind branches: comments, subtrees that are open in place, and the reach of a guard.

use egui::{
    Align2, Color32, Painter, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};

use super::paint::{Picture, TEXT_ZOOM};
use crate::editor::look::icons;
use crate::editor::model::label::title;
use crate::editor::model::layout::{NOTE_LINE, NOTE_PADDING, NOTE_SIZE};
use crate::editor::model::reach::Reach;
use crate::editor::ui::widgets::fitted;

/// At most this many guards have their reach outlined, since more would be a tangle.
const MOST_GUARDS: usize = 4;

impl Picture<'_> {
    pub(super) fn frames(&self, ui: &Ui, painter: &Painter) {
        let zoom = self.camera.zoom;
        let window = self.camera.window();
        let layout = &self.scene.layout;
        for root in self.scene.grafts.iter().skip(1).filter_map(|graft| graft.root()) {
            if layout.extents[root].intersects(window) && !self.scene.is_hidden(root) {
                let frame = self.camera.rect_to_screen(layout.extents[root].expand(4.0));
                let colour = self.theme.muted();
                let outline = Stroke::new(1.0, colour.gamma_multiply(0.5));
                painter.rect(
                    frame,
                    8.0 * zoom,
                    colour.gamma_multiply(0.09),
                    outline,
                    StrokeKind::Inside,
                );
            }
        }
        for comment in
            layout.comments.iter().rev().filter(|comment| comment.frame.intersects(window))
        {
            let frame = self.camera.rect_to_screen(comment.frame);
            let colour = self.theme.green();
            let outline = Stroke::new(1.0, colour.gamma_multiply(0.45));
            painter.rect(
                frame,
                6.0 * zoom,
                colour.gamma_multiply(0.07),
                outline,
                StrokeKind::Inside,
            );
            if zoom < TEXT_ZOOM {
                continue;
            }
            let ink = colour.lerp_to_gamma(self.theme.text(), 0.45);
            let room = frame.width() - NOTE_PADDING * zoom;
            for (place, line) in comment.lines.iter().enumerate() {
                let at = frame.min + vec2(NOTE_PADDING, 3.0 + NOTE_LINE * place as f32) * zoom;
                painter.galley(at, fitted(painter, line, NOTE_SIZE * zoom, ink, room, 1), ink);
            }
            let header =
                frame.with_max_y(frame.top() + NOTE_LINE * comment.lines.len() as f32 * zoom);
            self.announce(
                ui,
                header,
                comment.row,
                &format!("Comment: {}", comment.lines.join(" ")),
            );
        }
    }

    /// Outlines what each selected guard can interrupt.
    pub(super) fn reach(&self, ui: &Ui, painter: &Painter) {
        let outline = &*self.scene.outline;
        let guards = self.selected.iter().filter(|&&row| outline.rows[row].node.kind() == "Guard");
        for &guard in guards.take(MOST_GUARDS) {
            let reach = Reach::of(outline, guard);
            let own = reach.own.map(|row| (row, self.theme.teal(), "halts when it fails"));
            let lower = reach.lower.iter().map(|&row| (row, self.theme.blue(), "takes over from"));
            for (row, colour, deed) in own.into_iter().chain(lower) {
                let extent = self.scene.layout.extents[row];
                if self.scene.is_hidden(row) || !extent.intersects(self.camera.window()) {
                    continue;
                }
                let frame = self.camera.rect_to_screen(extent.expand(3.0));
                self.dashed(painter, frame, colour, deed);
                let branch = title(&outline.rows[row].node);
                self.announce(ui, frame, row, &format!("The guard {deed}: {branch}"));
            }
        }
    }

    fn dashed(&self, painter: &Painter, frame: Rect, colour: Color32, deed: &str) {
        // Dashes are made one by one, so only those that can be seen are.
        let near = frame.intersect(self.camera.screen.expand(20.0));
        painter.rect_filled(near, 2.0, colour.gamma_multiply(0.10));
        let corners = [
            near.left_top(),
            near.right_top(),
            near.right_bottom(),
            near.left_bottom(),
            near.left_top(),
        ];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(1.5, colour), 6.0, 4.0));
        let words = format!("{} {deed}", icons::SHIELD);
        let galley =
            painter.layout_no_wrap(words, egui::FontId::proportional(11.0), self.theme.canvas());
        let corner = frame.intersect(self.camera.screen.shrink(8.0)).right_bottom();
        let tag = Align2::RIGHT_CENTER.anchor_size(corner, galley.size() + vec2(8.0, 0.0));
        painter.rect_filled(tag, 4.0, colour);
        painter.galley(tag.min + vec2(4.0, 0.0), galley, colour);
    }

    /// Makes something that is only painted known to screen readers.
    fn announce(&self, ui: &Ui, rect: Rect, row: usize, text: &str) {
        let id = ui.scope_id().with((row, text));
        let response = ui.interact(rect.intersect(self.camera.screen), id, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    }
}
