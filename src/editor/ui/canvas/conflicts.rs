//! Shows the two sides of a tree that has conflicts next to each other, and takes a pick for each conflict in turn.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Button, Label, Rect, RichText, Sense, Ui};
use tickwright_arena::lab::ChangeKind;
use tickwright_runtime::merge::{Conflict, Difference, Side};

use super::camera::Camera;
use super::findings::Findings;
use super::paint::Picture;
use super::scene::PlacedTree;
use crate::editor::action::Action;
use crate::editor::look::icons;
use crate::editor::model::merging::{Merging, SideView};
use crate::editor::ui::widgets::{banner, icon_button, primary, prose};
use crate::editor::ui::{Cx, tabs};
use crate::text::words::{capitalised, clipped, count};

/// Each side's description gets room for two lines, so that both canvases begin at one height.
const DESCRIPTION_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub struct ConflictView {
    /// The index of the conflict that is being decided.
    current: usize,
    /// That conflict and the address of the outline, as they were when the cameras were aimed.
    aimed_at: (usize, usize),
    panes: [Pane; 2],
}

#[derive(Default)]
struct Pane {
    scene: PlacedTree,
    /// This is `None` while the pane looks at the current conflict, until the designer moves the view.
    camera: Option<Camera>,
}

impl ConflictView {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, merging: &Merging) {
        ui.horizontal(|ui| tabs::file_tabs(ui, cx, true));
        tabs::conflicts(ui, cx);
        summary(ui, cx, merging);
        let conflicts = merging.conflicts();
        self.current = self.current.min(conflicts.len().saturating_sub(1));
        if let Some(conflict) = conflicts.get(self.current) {
            self.stepper(ui, cx, conflict, conflicts.len());
        }
        let aim = (self.current, Arc::as_ptr(&merging.sides[0].outline).addr());
        if std::mem::replace(&mut self.aimed_at, aim) != aim {
            for pane in &mut self.panes {
                pane.camera = None;
            }
        }
        if conflicts.is_empty() {
            return self.panes[0].ui(ui, cx, &merging.sides[0], None);
        }
        ui.columns_const(|columns: &mut [Ui; 2]| {
            for ((ui, pane), side) in columns.iter_mut().zip(&mut self.panes).zip(Side::BOTH) {
                let view = &merging.sides[side as usize];
                let conflict = view.conflicts.get(self.current);
                ui.push_id(&view.title, |ui| {
                    if let Some(conflict) = conflict {
                        let card = egui::Frame::new().fill(cx.theme.control()).corner_radius(4);
                        card.inner_margin(6).show(ui, |ui| offer(ui, cx, merging, conflict, side));
                    }
                    pane.ui(ui, cx, view, conflict);
                });
            }
        });
    }

    fn stepper(&mut self, ui: &mut Ui, cx: &Cx<'_>, conflict: &Conflict, all: usize) {
        ui.horizontal(|ui| {
            if all > 1 {
                if icon_button(ui, icons::CARET_LEFT, "Previous conflict").clicked() {
                    self.current = (self.current + all - 1) % all;
                }
                ui.label(format!("{} of {all}", self.current + 1));
                if icon_button(ui, icons::CARET_RIGHT, "Next conflict").clicked() {
                    self.current = (self.current + 1) % all;
                }
            }
            ui.add(
                Label::new(prose(&capitalised(&conflict.about), 15.0, cx.theme.text())).truncate(),
            );
        });
    }
}

fn summary(ui: &mut Ui, cx: &mut Cx<'_>, merging: &Merging) {
    let found = merging.conflicts().len();
    let text = match found {
        0 => "Git could not merge this tree by lines, but its edits do not clash. This is the tree with all of them.".to_owned(),
        _ => format!("This tree has {}. All else is merged already.", count(found, "conflict")),
    };
    banner(ui, cx.theme, false, &text, |ui| {
        if found == 0 && ui.add(primary("Use the merged tree", cx.theme)).clicked() {
            cx.push(picking(merging, None, Side::Ours));
        }
        for (side, label) in Side::BOTH.into_iter().zip(["Keep all of ours", "Keep all of theirs"])
        {
            if found > 1 && ui.button(label).on_hover_text("For the conflicts alone").clicked() {
                cx.push(picking(merging, None, side));
            }
        }
        if ui.add(Button::new("Edit as text")).clicked() {
            cx.push(Action::ConflictsAsText);
        }
    });
}

/// Describes one side of a conflict, with the button that picks it.
fn offer(ui: &mut Ui, cx: &mut Cx<'_>, merging: &Merging, conflict: &Conflict, side: Side) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let label = if side == Side::Ours { "Keep ours" } else { "Keep theirs" };
            if ui.add(primary(label, cx.theme)).clicked() {
                cx.push(picking(merging, Some(conflict), side));
            }
            let title = RichText::new(&merging.sides[side as usize].title).strong();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(title).truncate());
            });
        });
    });
    let mut words = conflict.sides[side as usize].clone();
    // A field's value stays as it is written.
    if conflict.difference != Difference::Changed {
        words = capitalised(&words);
    }
    let area =
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(DESCRIPTION_HEIGHT);
    area.max_height(DESCRIPTION_HEIGHT)
        .show(ui, |ui| ui.label(prose(&words, 13.5, cx.theme.text())));
}

fn picking(merging: &Merging, conflict: Option<&Conflict>, side: Side) -> Action {
    let edit = Action::Edit(merging.pick(conflict, side));
    if conflict.is_some() && merging.conflicts().len() > 1 {
        return edit;
    }
    let news = format!("{} is merged; save it, and then `git add` it", merging.path);
    Action::All(vec![edit, Action::Tell(Ok(news))])
}

impl Pane {
    fn ui(&mut self, ui: &mut Ui, cx: &Cx<'_>, view: &SideView, current: Option<&Conflict>) {
        // No file has the side's title as its path, so no folds, problems or breakpoints are shown.
        self.scene.update(cx.editor, &view.title, &view.outline, 0.0);
        self.scene.glide(f64::INFINITY);
        let screen = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(screen, Sense::drag()).accessible_name(&view.title);
        let rows: Vec<_> = current.iter().flat_map(|conflict| &conflict.nodes).copied().collect();
        let mut camera = self
            .camera
            .map_or_else(|| self.aimed(screen, current), |camera| Camera { screen, ..camera });
        let before = camera;
        camera.centre -= response.drag_delta() / camera.zoom;
        if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer())
        {
            camera.follow_wheel(ui, pointer, self.scene.layout.bounds());
        }
        if camera != before {
            self.camera = Some(camera);
        }
        let painter = ui.painter_at(screen);
        painter.rect_filled(screen, 4.0, cx.theme.canvas());
        Picture {
            scene: &self.scene,
            camera,
            theme: cx.theme,
            live: &cx.editor.live,
            lights: None,
            selected: rows.into_iter().collect(),
            breakpoints: &cx.editor.view.breakpoints,
            has_knobs: false,
            findings: BTreeMap::from([(view.title.as_str(), marks(view))]),
            profiles: BTreeMap::new(),
        }
        .paint(ui, &painter);
    }

    /// Gives a camera that looks at a conflict's first node or, if this side lacks it, at where it would be.
    fn aimed(&self, screen: Rect, conflict: Option<&Conflict>) -> Camera {
        let layout = &self.scene.layout;
        let mut camera = Camera::readable(screen, layout.bounds());
        let own = conflict.and_then(|conflict| conflict.nodes.first());
        let parent = conflict.and_then(|conflict| conflict.under);
        if let Some(&rect) = layout.boxes.get(own.copied().or(parent).unwrap_or(0)) {
            let sibling = parent.and_then(|parent| self.scene.outline.children(parent).next());
            camera.centre =
                sibling.map_or(rect, |sibling| rect.union(layout.boxes[sibling])).center();
            camera.keep_within(layout.bounds());
        }
        camera
    }
}

/// Marks the nodes of every conflict. Where this side lacks them, the mark is on their parent.
fn marks(view: &SideView) -> Findings<'_> {
    let mut findings = Findings::default();
    for conflict in &view.conflicts {
        let present = conflict.nodes.iter().map(|&row| (row, ChangeKind::Edited));
        for (row, kind) in present.chain(conflict.under.map(|row| (row, ChangeKind::Removed))) {
            let text = format!("In conflict: {}", clipped(&conflict.about, 80));
            findings.mark(view.outline.rows[row].id.clone(), kind, text);
        }
    }
    findings
}
