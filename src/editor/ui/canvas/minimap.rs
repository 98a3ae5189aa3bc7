//! The whole tree in a corner, while some of it is out of view. Click or drag it to go there.

use std::sync::Arc;

use egui::{Align2, Mesh, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use rustc_hash::FxHashSet;

use super::camera::Camera;
use super::scene::PlacedTree;
use crate::editor::look::theme::Theme;

const SIZE: Vec2 = vec2(110.0, 84.0);
const CORNERS: [Align2; 4] =
    [Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM, Align2::RIGHT_TOP, Align2::LEFT_TOP];

/// A small map of the whole tree. Its picture is kept, since drawing it means going through every node.
#[derive(Default)]
pub struct Minimap {
    /// The shape of the tree, where the map is, and the theme that the mesh was made for.
    made_for: Option<(u64, Rect, Theme)>,
    mesh: Arc<Mesh>,
    /// The map's index in [`CORNERS`].
    corner: usize,
}

impl Minimap {
    /// Shows the map, and gives the point of the tree to put in the middle of the canvas, if one was chosen.
    pub fn ui(
        &mut self,
        ui: &Ui,
        scene: &PlacedTree,
        camera: Camera,
        theme: Theme,
    ) -> Option<Pos2> {
        let bounds = scene.layout.bounds();
        if camera.window().expand(1.0).contains_rect(bounds)
            || camera.screen.size().min_elem() < 170.0
        {
            return None;
        }
        let frame = self.place(ui, scene, camera);
        // Each axis has its own scale, or a long tree would be a hairline.
        let to_map = egui::emath::RectTransform::from_to(bounds, frame.shrink(6.0));
        if self.made_for.replace((scene.version, frame, theme)) != self.made_for {
            let mut mesh = Mesh::default();
            let mut covered = FxHashSet::default();
            for row in scene.layout.visible(&scene.outline, bounds) {
                let rect = to_map.transform_rect(scene.layout.boxes[row]);
                if covered.insert((rect.min.x as i32, rect.min.y as i32)) {
                    let colour = theme.tint(theme.of_kind(scene.outline.rows[row].kind).0, 0.6);
                    mesh.add_colored_rect(
                        Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.0))),
                        colour,
                    );
                }
            }
            self.mesh = Arc::new(mesh);
        }
        let painter = ui.painter_at(frame);
        painter.rect(
            frame,
            5.0,
            theme.panel().gamma_multiply(0.92),
            Stroke::new(1.0, theme.line()),
            StrokeKind::Inside,
        );
        painter.add(egui::Shape::Mesh(self.mesh.clone()));
        painter.rect_stroke(
            to_map.transform_rect(camera.window()).intersect(frame.shrink(2.0)),
            2.0,
            Stroke::new(1.0, theme.text()),
            StrokeKind::Middle,
        );
        let response = ui
            .interact(frame, ui.scope_id().with("minimap"), Sense::CLICK | Sense::DRAG)
            .on_hover_text("Click or drag to look elsewhere");
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Minimap"));
        response
            .interact_pointer_pos()
            .map(|pointer| bounds.clamp(to_map.inverse().transform_pos(pointer)))
    }

    /// Places the map. It moves to an empty corner if it would cover a node, but never from under the pointer or during
    /// a drag.
    fn place(&mut self, ui: &Ui, scene: &PlacedTree, camera: Camera) -> Rect {
        let frame =
            |corner: usize| CORNERS[corner].align_size_within_rect(SIZE, camera.screen.shrink(8.0));
        let is_empty = |&corner: &usize| {
            let covered = Rect::from_min_max(
                camera.to_tree(frame(corner).min),
                camera.to_tree(frame(corner).max),
            );
            let mut near = scene.layout.visible(&scene.outline, covered);
            !near.any(|row| scene.layout.boxes[row].intersects(covered))
        };
        let is_in_use = ui.rect_contains_pointer(frame(self.corner))
            || ui.input(|input| input.pointer.any_down());
        if !is_in_use && !is_empty(&self.corner) {
            self.corner = (0..CORNERS.len()).find(is_empty).unwrap_or(self.corner);
        }
        frame(self.corner)
    }
}
