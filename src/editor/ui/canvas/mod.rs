//! The tree, laid out by itself, and everything that the mouse does to it.

mod camera;
mod dropping;
mod findings;
mod minimap;
mod paint;
mod profile;
mod scene;

use camera::Camera;
pub use dropping::Dragged;
use egui::{
    Align, Align2, DragAndDrop, FontId, Layout, Painter, PointerButton, Pos2, Rect, Response,
    Sense, Stroke, StrokeKind, Ui, vec2,
};
use paint::Picture;
use tickwright_runtime::tree_name;

use super::widgets::{hint, keyboard_is_free, primary};
use super::{Cx, tabs};
use crate::editor::action::{Action, Command};
use crate::editor::commands::CANVAS;
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::model::{Edit, Id, TreeView, label};
use crate::editor::prefs::docks::Space;
use crate::editor::state::Reveal;
use crate::text::words::count;

#[derive(Default)]
pub struct Canvas {
    scene: scene::PlacedTree,
    minimap: minimap::Minimap,
    /// Where a box selection began, in the tree's coordinates.
    box_from: Option<Pos2>,
}

impl Canvas {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let editor = cx.editor;
        let Some(tree) = editor.tree() else {
            hint(ui, "No tree is open. Choose one in the Project panel, or make one.");
            ui.vertical_centered(|ui| {
                cx.command_button(ui, primary("New tree…", cx.theme), Command::NewTree)
            });
            return;
        };
        header(ui, cx, tree);
        let unseen = TreeView::default();
        let view = editor.view.trees.get(tree).unwrap_or(&unseen);
        if self.scene.update(
            tree,
            editor.outline(),
            &view.folded,
            editor.view.top_down,
            ui.input(|input| input.time),
        ) {
            ui.ctx().request_repaint();
        }
        let screen = ui.available_rect_before_wrap();
        let response = ui
            .interact(screen, egui::Id::unique(CANVAS), Sense::click_and_drag())
            .accessible_name("Canvas");
        take_keyboard(ui, cx, &response);
        let fitting = Camera::fitting(screen, self.scene.layout.bounds());
        let before = view
            .camera
            .filter(|&(_, zoom)| zoom > 0.0)
            .map_or(fitting, |(centre, zoom)| Camera { screen, centre: centre.into(), zoom });
        let mut camera = self.steer(ui, cx, &response, before);

        let painter = ui.painter_at(screen);
        painter.rect_filled(screen, 4.0, cx.theme.canvas());
        let in_lab = cx.space == Space::Lab;
        let lights =
            editor.live.frame().filter(|_| !in_lab).and_then(|frame| frame.lights.get(tree));
        let selected =
            editor.selection.iter().filter_map(|id| self.scene.outline.find(id)).collect();
        Picture {
            scene: &self.scene,
            camera,
            theme: cx.theme,
            tree,
            live: &editor.live,
            lights,
            selected,
            breakpoints: &editor.view.breakpoints,
            findings: editor
                .experiment
                .as_ref()
                .filter(|_| in_lab)
                .and_then(|experiment| findings::Findings::of(experiment, tree)),
            profile: editor
                .live
                .frame()
                .filter(|_| editor.shows_profile && !in_lab)
                .map(|frame| profile::Profile::of(&frame.profile, tree)),
        }
        .paint(ui, &painter);
        if self.scene.outline.rows.is_empty() {
            let text = "This tree is empty.\nPress A, or drag a node here from the palette.\nMost trees start with a Fallback.";
            painter.text(
                screen.center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(14.0),
                cx.theme.muted(),
            );
        }
        self.select(ui, cx, &response, camera, &painter);
        self.accept_drop(ui, cx, &response, camera, &painter);
        camera.centre = self.minimap.ui(ui, &self.scene, camera, cx.theme).unwrap_or(camera.centre);
        if camera != before {
            cx.push(Action::Camera(Some((camera.centre.into(), camera.zoom))));
        }
        response.context_menu(|ui| context_menu(ui, cx));
    }

    fn steer(&self, ui: &Ui, cx: &Cx<'_>, response: &Response, mut camera: Camera) -> Camera {
        let bounds = self.scene.layout.bounds();
        if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            camera.centre -= response.drag_delta() / camera.zoom;
        }
        if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer())
        {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            if scroll.y != 0.0 || pinch != 1.0 {
                camera.zoom_by(pinch * (scroll.y / 300.0).exp(), pointer, bounds);
            }
            camera.centre.x -= scroll.x / camera.zoom;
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
        match (&cx.reveal, cx.editor.selection.last().and_then(|id| self.scene.outline.find(id))) {
            (Some(Reveal::Zoom(factor)), _) => {
                camera.zoom_by(*factor, camera.screen.center(), bounds)
            }
            (Some(Reveal::Selection), Some(row)) => camera.reveal(self.scene.layout.boxes[row]),
            _ => {}
        }
        camera
    }

    /// Clicks, box selection, and picking nodes up.
    fn select(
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
        let selection = &cx.editor.selection;
        let scene = &self.scene;
        let id_at = |point: Pos2| {
            scene.row_at(camera.to_tree(point)).map(|row| scene.outline.rows[row].id.clone())
        };
        let including = |id: Id| if selection.contains(&id) { selection.clone() } else { vec![id] };
        if response.clicked_by(PointerButton::Primary) {
            let hit = id_at(pointer);
            let kept = selection.iter().filter(|&id| adds && Some(id) != hit.as_ref()).cloned();
            cx.push(Action::Select(
                kept.chain(hit.clone().filter(|hit| !(adds && selection.contains(hit)))).collect(),
            ));
            if response.double_clicked() && !adds {
                cx.push(match hit.and_then(|id| scene.outline.find(&id)) {
                    Some(row) if scene.layout.folded[row] => Action::Run(Command::Fold),
                    Some(_) => Action::Run(Command::Definition),
                    None => Action::Run(Command::Add),
                });
            }
        } else if response.secondary_clicked() {
            cx.push(Action::Select(id_at(pointer).map(including).unwrap_or_default()));
        } else if response.drag_started_by(PointerButton::Primary) {
            let origin = pressed_at.unwrap_or(pointer);
            self.box_from = id_at(origin).is_none().then(|| camera.to_tree(origin));
            if let Some(ids) = id_at(origin).map(including) {
                cx.push(Action::Select(ids.clone()));
                DragAndDrop::set_payload(ui.ctx(), Dragged::Nodes(ids));
            }
        }
        let Some(area) =
            self.box_from.map(|from| Rect::from_two_pos(from, camera.to_tree(pointer)))
        else {
            return;
        };
        painter.rect(
            camera.rect_to_screen(area),
            2.0,
            cx.theme.accent().gamma_multiply(0.15),
            Stroke::new(1.0, cx.theme.accent()),
            StrokeKind::Middle,
        );
        if !response.dragged() {
            let boxed = scene
                .touching(area)
                .map(|row| scene.outline.rows[row].id.clone())
                .filter(|id| !(adds && selection.contains(id)));
            cx.push(Action::Select(
                selection.iter().filter(|_| adds).cloned().chain(boxed).collect(),
            ));
            self.box_from = None;
        }
    }

    /// Shows where a drag would land, and lands it on release.
    fn accept_drop(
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
            Dragged::Nodes(ids) if let [only] = &ids[..] => self
                .scene
                .outline
                .row(only)
                .map(|row| label::title(&row.node).to_owned())
                .unwrap_or_default(),
            Dragged::Nodes(ids) => count(ids.len(), "node"),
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
        let Some((landing, tree)) = landing.zip(cx.editor.tree()) else { return };
        painter.rect_stroke(
            camera.rect_to_screen(landing.mark),
            4.0,
            Stroke::new(2.5, cx.theme.accent()),
            StrokeKind::Outside,
        );
        if ui.input(|input| input.pointer.primary_released()) {
            cx.actions.extend([
                Action::Using { code: false },
                Action::Edit(Edit::Tree(tree.to_owned(), landing.op)),
            ]);
        }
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

fn header(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            cx.icon_button(ui, icons::CORNERS_OUT, Command::Fit);
            cx.icon_button(ui, icons::ARROW_ELBOW_RIGHT_DOWN, Command::Orientation);
            cx.command_button(
                ui,
                egui::Button::new(icons::GAUGE)
                    .frame_when_inactive(cx.editor.shows_profile)
                    .selected(cx.editor.shows_profile),
                Command::Profile,
            );
            cx.icon_button(ui, icons::MAGNIFYING_GLASS, Command::Find);
            cx.icon_button(ui, icons::PLUS, Command::Add);
            tabs::file_tabs(ui, cx, true);
        });
    });
    if !cx.editor.trail.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for caller in &cx.editor.trail {
                if ui.link(tree_name(caller)).on_hover_text("Back to this caller").clicked() {
                    cx.push(Action::Show(caller.clone(), Place::Top));
                }
                ui.weak(icons::CARET_RIGHT);
            }
            ui.label(tree_name(tree));
        });
    }
    tabs::conflicts(ui, cx);
    if cx.editor.past.differs() {
        let is_shown = cx.editor.past.shown().is_some();
        let (text, label) = if is_shown {
            ("This is the tree as it was then.", "Back to today's")
        } else {
            ("This tree has changed since.", "Show it as it was")
        };
        ui.horizontal(|ui| {
            ui.colored_label(
                cx.theme.amber(),
                format!("{} {text}", icons::CLOCK_COUNTER_CLOCKWISE),
            );
            if ui.small_button(label).on_hover_text("The past cannot be edited").clicked() {
                cx.push(Action::AsItWas((!is_shown).then(|| tree.to_owned())));
            }
        });
    }
}

fn context_menu(ui: &mut Ui, cx: &mut Cx<'_>) {
    use Command::*;
    let on_node: &[&[Command]] = &[
        &[Add, AddAfter, NewCondition, NewAction],
        &[Definition, FindUses, RenameLeaf],
        &[Wrap, Unwrap, ChangeKind, Disable, Fold, Extract, Inline],
        &[Cut, Copy, Paste, Duplicate, Delete],
        &[Why, Breakpoint, ForceSuccess, ForceFailure, Unforce],
    ];
    let on_background: &[&[Command]] = &[
        &[Add, NewCondition, NewAction, Paste],
        &[Fit, Orientation, ExportTree],
        &[SeatTree, PlayAgainstTree],
    ];
    ui.spacing_mut().item_spacing.y = 1.0;
    for (place, group) in
        if cx.editor.selection.is_empty() { on_background } else { on_node }.iter().enumerate()
    {
        if place > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| cx.menu_item(ui, command));
    }
}
