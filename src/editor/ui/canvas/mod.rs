//! The tree, laid out by itself, and the camera that looks at it.

mod camera;
mod changes;
mod conflicts;
mod dropping;
mod findings;
mod follow;
mod frames;
mod header;
mod marks;
mod minimap;
mod paint;
mod pointer;
mod profile;
mod scene;

use camera::Camera;
pub use dropping::Dragged;
use egui::{Align2, DragAndDrop, FontId, PointerButton, Pos2, Rect, Response, Sense, Ui};
use paint::Picture;

use super::Cx;
use super::widgets::{hint, keyboard_is_free, primary};
use crate::editor::action::{Action, Command};
use crate::editor::commands::CANVAS;
use crate::editor::prefs::docks::Space;
use crate::editor::state::Reveal;

#[derive(Default)]
pub struct Canvas {
    scene: scene::PlacedTree,
    follower: follow::Follower,
    /// The tree that the follower is for, and whether it was top down.
    followed_tree: (String, bool),
    minimap: minimap::Minimap,
    conflicts: conflicts::ConflictView,
    /// Where a box selection began, in the tree's coordinates.
    box_from: Option<Pos2>,
}

impl Canvas {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let editor = cx.editor;
        if let Some(merging) = &editor.merging {
            return self.conflicts.ui(ui, cx, merging);
        }
        let Some((tree, outline)) = editor.outermost() else {
            hint(ui, "No tree is open. Choose one in the Project panel, or make one.");
            ui.vertical_centered(|ui| {
                cx.command_button(ui, primary("New tree…", cx.theme), Command::NewTree)
            });
            return;
        };
        header::ui(ui, cx, tree);
        let now = ui.input(|input| input.time);
        self.scene.update(editor, tree, &outline, now);
        let screen = ui.available_rect_before_wrap();
        let response = ui
            .interact(screen, egui::Id::unique(CANVAS), Sense::click_and_drag())
            .accessible_name("Canvas");
        take_keyboard(ui, cx, &response);

        let edited = editor.tree().unwrap_or(tree);
        let selected: Vec<_> =
            editor.selection.iter().flat_map(|id| self.scene.rows_of(edited, id)).collect();
        if let (Some(Reveal::Fold), Some(&row)) = (&cx.reveal, selected.last()) {
            self.toggle(cx, row, now);
        }
        let before = self.camera(ui, cx, tree, screen, &selected);
        let mut camera = self.steer(ui, cx, &response, before);
        if self.scene.glide(now) {
            ui.ctx().request_repaint();
        }

        let painter = ui.painter_at(screen);
        painter.rect_filled(screen, 4.0, cx.theme.canvas());
        let in_lab = cx.space == Space::Lab;
        let frame = editor.live.frame().filter(|_| !in_lab);
        let files = || self.scene.grafts.iter().map(|graft| graft.path.as_str());
        let experiment = editor.lab.experiment.as_ref().filter(|_| in_lab);
        let toggled = Picture {
            scene: &self.scene,
            camera,
            theme: cx.theme,
            live: &editor.live,
            lights: frame.map(|frame| &frame.lights),
            selected: selected.into_iter().collect(),
            breakpoints: &editor.view.breakpoints,
            has_knobs: true,
            findings: files()
                .filter_map(|file| Some((file, findings::Findings::of(experiment?, file)?)))
                .chain(changes::marks(editor))
                .collect(),
            profiles: files()
                .filter(|_| editor.overlays.profile)
                .filter_map(|file| Some((file, profile::Profile::of(&frame?.profile, file))))
                .collect(),
        }
        .paint(ui, &painter);
        if self.scene.outline.rows.is_empty() {
            let text = "This tree is empty.\nPress A, or drag a node here from the palette.\nMost trees start with a Fallback.";
            let font = FontId::proportional(14.0);
            painter.text(screen.center(), Align2::CENTER_CENTER, text, font, cx.theme.muted());
        }
        self.select(ui, cx, &response, camera, &painter);
        self.accept_drop(ui, cx, &response, camera, &painter);
        camera.centre = self.minimap.ui(ui, &self.scene, camera, cx.theme).unwrap_or(camera.centre);
        if camera != before {
            cx.push(Action::Camera(Some((camera.centre.into(), camera.zoom))));
        }
        if let Some(row) = toggled {
            self.toggle(cx, row, now);
        }
        response.context_menu(|ui| context_menu(ui, cx));
    }

    /// Folds or unfolds a branch, or opens or closes a subtree.
    fn toggle(&mut self, cx: &mut Cx<'_>, row: usize, now: f64) {
        if self.scene.idle.contains(&row) {
            self.follower.keep_open(&mut self.scene, row, now);
        } else {
            let id = self.scene.outline.rows[row].id.clone();
            cx.push(Action::Toggle((self.scene.file_of(row).to_owned(), id)));
        }
    }

    /// Gives the designer's camera, or else the follower's, at the selection if that has been asked for.
    fn camera(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        tree: &str,
        screen: Rect,
        selected: &[usize],
    ) -> Camera {
        let editor = cx.editor;
        let now = ui.input(|input| input.time);
        let followed_tree = (tree.to_owned(), editor.view.top_down);
        if followed_tree != self.followed_tree || cx.reveal == Some(Reveal::Start) {
            self.follower = follow::Follower::default();
            self.followed_tree = followed_tree;
        }
        let wanted = selected.last().copied().filter(|_| cx.reveal == Some(Reveal::Selection));
        let own = editor.view.trees.get(tree).and_then(|view| view.camera);
        if let Some((centre, zoom)) = own.filter(|&(_, zoom)| zoom > 0.0) {
            let mut camera = Camera { screen, centre: centre.into(), zoom };
            if let Some(row) = wanted {
                let hiding = |&idle: &usize| {
                    self.scene.outline.lineage(row).skip(1).any(|above| above == idle)
                };
                self.scene.fold_idle(
                    self.scene.idle.iter().copied().filter(|idle| !hiding(idle)).collect(),
                    now,
                );
                camera.reveal(self.scene.layout.boxes[row]);
                cx.push(Action::Camera(Some((camera.centre.into(), camera.zoom))));
            }
            return camera;
        }
        let frame = editor.live.frame().filter(|_| cx.space != Space::Lab);
        let active =
            frame.map(|frame| follow::active_rows(&self.scene, &frame.lights)).unwrap_or_default();
        // Nothing may move away from under a pointer that is pressing on it.
        if !ui.input(|input| input.pointer.any_down()) {
            self.follower.fold_idle(&mut self.scene, screen, &active, selected, now);
        }
        self.follower.camera(ui, &self.scene, screen, &active, wanted)
    }

    fn steer(&mut self, ui: &Ui, cx: &Cx<'_>, response: &Response, mut camera: Camera) -> Camera {
        let bounds = self.scene.layout.bounds();
        if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            camera.centre -= response.drag_delta() / camera.zoom;
        }
        if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer())
        {
            camera.follow_wheel(ui, pointer, bounds);
            // A drag that nears an edge pulls more of the tree into view.
            let overshoot = pointer - camera.screen.shrink(14.0).clamp(pointer);
            if DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx())
                && !camera.window().contains_rect(bounds)
            {
                camera.centre = bounds
                    .union(Rect::from_pos(camera.centre))
                    .clamp(camera.centre + overshoot / camera.zoom);
            }
        }
        match cx.reveal {
            Some(Reveal::Zoom(factor)) => camera.zoom_by(factor, camera.screen.center(), bounds),
            Some(Reveal::WholeTree) => {
                self.scene.fold_idle(Default::default(), ui.input(|input| input.time));
                camera = Camera::fitting(camera.screen, self.scene.layout.bounds());
            }
            _ => {}
        }
        camera
    }
}

/// While the canvas has the keyboard, the arrow keys are its own and do not move egui's focus.
fn take_keyboard(ui: &Ui, cx: &mut Cx<'_>, response: &Response) {
    let is_free = !cx.editor.in_code && keyboard_is_free(ui);
    if is_free || response.is_pointer_button_down_on() || cx.reveal == Some(Reveal::Selection) {
        response.request_focus();
    }
    if response.has_focus() {
        let filter = egui::EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
            ..Default::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        if cx.editor.in_code && response.is_pointer_button_down_on() {
            cx.push(Action::Using { code: false });
        }
    }
}

/// Offers what can be done with the selection, or with the tree if there is none.
pub(super) fn context_menu(ui: &mut Ui, cx: &mut Cx<'_>) {
    use Command::*;
    let on_node: &[&[Command]] = &[
        &[Add, AddAfter, NewCondition, NewAction],
        &[Definition, FindUses, RenameLeaf],
        &[Wrap, Unwrap, ChangeKind, Disable, Comment, Fold, Extract, Inline],
        &[Cut, Copy, Paste, Duplicate, Delete, Revert],
        &[Why, Breakpoint, ForceSuccess, ForceFailure, Unforce],
    ];
    let on_background: &[&[Command]] = &[
        &[Add, NewCondition, NewAction, Paste],
        &[Fit, WholeTree, Orientation, ShowChanges, ExportTree],
        &[SeatTree, PlayAgainstTree],
    ];
    let groups = if cx.editor.selection.is_empty() { on_background } else { on_node };
    super::widgets::long_menu(ui, |ui| {
        for (place, group) in groups.iter().enumerate() {
            if place > 0 {
                ui.separator();
            }
            for &command in *group {
                cx.menu_item(ui, command);
            }
        }
    });
}
