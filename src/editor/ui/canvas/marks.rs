//! Draws what sits on a node's edges: its problems and breakpoints, its timer, and the knob that folds it.

use egui::{
    Align2, Color32, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2,
    vec2,
};

use super::paint::Picture;
use crate::editor::look::icons;
use crate::editor::model::NodeRef;
use crate::editor::model::label::title;
use crate::editor::worker::Timer;

impl Picture<'_> {
    fn badge(&self, painter: &Painter, centre: Pos2, (colour, icon): (Color32, &str)) {
        painter.circle_filled(centre, 8.5 * self.camera.zoom, colour);
        painter.text(centre, Align2::CENTER_CENTER, icon, self.font(12.0), self.theme.canvas());
    }

    /// Paints a node's badges. A folded node also shows the worst problem that it hides.
    pub(super) fn badges(&self, painter: &Painter, place: usize, rect: Rect) {
        let rows = &self.scene.outline.rows;
        let file = self.scene.file_of(place);
        let zoom = self.camera.zoom;
        let end = if self.scene.layout.folded[place] { rows[place].end } else { place + 1 };
        let problems = (place..end)
            .flat_map(|row| self.live.problems_of(self.scene.file_of(row), &rows[row].id));
        if let Some(is_error) = problems.map(|found| found.is_error()).max() {
            let centre = pos2(rect.right() - 8.0 * zoom, rect.top());
            self.badge(painter, centre, self.theme.of_severity(is_error));
        }
        let is_this = |(tree, id): &NodeRef| tree == file && *id == rows[place].id;
        let has_breakpoint =
            self.breakpoints.nodes.iter().any(|breakpoint| is_this(&breakpoint.node));
        let forced =
            self.live.frame().and_then(|frame| frame.forced.iter().find(|(node, _)| is_this(node)));
        let marks = [
            has_breakpoint.then(|| (self.theme.red(), icons::PAUSE)),
            forced.map(|_| (self.theme.teal(), icons::PUSH_PIN)),
        ];
        for (slot, mark) in marks.into_iter().flatten().enumerate() {
            self.badge(painter, rect.left_top() + vec2(4.0 + 19.0 * slot as f32, 2.0) * zoom, mark);
        }
    }

    pub(super) fn timer(&self, row: usize) -> Option<&Timer> {
        let timers = self
            .live
            .frame()
            .filter(|_| self.lights.is_some())?
            .timers
            .get(self.scene.file_of(row))?;
        timers.get(&self.scene.outline.rows[row].id)
    }

    /// Fills the box as a wait goes by, and empties it as a cooldown does.
    pub(super) fn progress(&self, painter: &Painter, timer: &Timer, rect: Rect, rounding: f32) {
        let zoom = self.camera.zoom;
        let (colour, share) = if timer.is_cooling {
            (self.theme.blue(), 1.0 - timer.share())
        } else {
            (self.theme.amber(), timer.share())
        };
        let filled = rect.with_max_x(rect.left() + rect.width() * share);
        painter.with_clip_rect(filled).rect_filled(rect, rounding, colour.gamma_multiply(0.25));
        let galley =
            painter.layout_no_wrap(timer.to_string(), self.font(11.5), self.theme.canvas());
        let anchor = rect.right_top() - vec2(18.0 * zoom, 0.0);
        let tag = Align2::RIGHT_CENTER.anchor_size(anchor, galley.size() + vec2(8.0 * zoom, 0.0));
        painter.rect_filled(tag, 5.0 * zoom, colour);
        painter.galley(tag.center() - galley.size() / 2.0, galley, colour);
    }

    /// Shows the knob that folds a branch or opens a subtree in place, and says whether it was clicked. That of an open
    /// branch shows only under the pointer.
    pub(super) fn knob(&self, ui: &Ui, painter: &Painter, place: usize, rect: Rect) -> bool {
        let row = &self.scene.outline.rows[place];
        let layout = &self.scene.layout;
        let zoom = self.camera.zoom;
        let below = row.end - place - 1;
        let name = title(&row.node);
        let (text, label) = match (row.is_call(), below) {
            _ if layout.folded[place] => (format!("+{below}"), format!("Unfold {name}")),
            (true, 0) => (icons::PLUS.to_owned(), format!("Open {name} in place")),
            (true, _) => (icons::MINUS.to_owned(), format!("Close {name}")),
            (false, 1..)
                if !layout.is_strip(&self.scene.outline, place)
                    && ui.rect_contains_pointer(rect.expand(20.0 * zoom)) =>
            {
                (icons::MINUS.to_owned(), format!("Fold {name}"))
            }
            _ => return false,
        };
        let galley = painter.layout_no_wrap(text, self.font(12.0), self.theme.text());
        let size = vec2(galley.size().x + 8.0 * zoom, 18.0 * zoom);
        let knob = if layout.top_down {
            Align2::CENTER_TOP.anchor_size(rect.center_bottom(), size)
        } else {
            Align2::LEFT_CENTER.anchor_size(rect.right_center(), size)
        };
        let id = ui.scope_id().with(("knob", place));
        let response =
            ui.interact(knob.intersect(self.camera.screen), id, Sense::CLICK).on_hover_text(&label);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        let fill = if response.hovered() { self.theme.hover() } else { self.theme.control() };
        painter.rect(
            knob,
            9.0 * zoom,
            fill,
            Stroke::new(1.0, self.theme.muted()),
            StrokeKind::Inside,
        );
        painter.galley(knob.center() - galley.size() / 2.0, galley, self.theme.text());
        response.clicked()
    }
}
