//! Works the camera until the designer takes it over.
//!
//! It shows the whole tree where that can be read. Where it cannot, it stays at a readable size, keeps the running branch
//! in view, and folds idle branches to make room for it.

use std::collections::BTreeSet;

use egui::{Pos2, Rect, Ui, Vec2};
use tickwright_runtime::Status;

use super::camera::Camera;
use super::scene::PlacedTree;
use crate::editor::model::NodeRef;
use crate::editor::worker::{ByNode, Light};

/// Folding fewer nodes than this gains too little room to be worth hiding them.
const FEWEST_FOLDED: usize = 3;
const GLIDE_SECONDS: f32 = 0.18;

#[derive(Default)]
pub struct Follower {
    /// Where the camera is heading. `None` starts from the root.
    centre: Option<Pos2>,
    /// What the folds were last chosen for: the version of the scene's rows, the busy rows and the canvas's size.
    chosen_for: (u64, Vec<usize>, Vec2),
    /// The end of the running branch when it was last brought into view, with the scene's version and the canvas's size.
    followed: Option<(usize, u64, Vec2)>,
    /// The idle branches that the designer has opened.
    kept_open: Vec<NodeRef>,
}

/// Gives the rows that ran well in the latest tick, in order. One that was opened from a call counts only if that ran.
pub fn active_rows(scene: &PlacedTree, lights: &ByNode<Light>) -> Vec<usize> {
    let mut active = BTreeSet::new();
    for (file, lights) in lights {
        for (id, light) in lights {
            if light.age == 0 && light.status.is_some_and(|status| status != Status::Failure) {
                active.extend(scene.rows_of(file, id));
            }
        }
    }
    let is_called =
        |&row: &usize| scene.caller_of(row).is_none_or(|caller| active.contains(&caller));
    active.iter().copied().filter(is_called).collect()
}

impl Follower {
    pub fn keep_open(&mut self, scene: &mut PlacedTree, row: usize, now: f64) {
        self.kept_open.push((scene.file_of(row).to_owned(), scene.outline.rows[row].id.clone()));
        let mut idle = scene.idle.clone();
        idle.remove(&row);
        scene.fold_idle(idle, now);
    }

    /// Folds idle branches, the largest first, until the tree fits. Those that hold an active or a selected row stay open.
    pub fn fold_idle(
        &mut self,
        scene: &mut PlacedTree,
        screen: Rect,
        active: &[usize],
        selected: &[usize],
        now: f64,
    ) {
        let mut busy = active.to_vec();
        busy.extend(selected.iter().filter_map(|&row| scene.outline.rows[row].parent));
        busy.extend(self.kept_open.iter().flat_map(|(file, id)| scene.rows_of(file, id)));
        let wanted_for = (scene.rows_version, busy, screen.size());
        if wanted_for == self.chosen_for {
            return;
        }
        self.chosen_for = wanted_for;
        let idle = if active.is_empty() {
            BTreeSet::new()
        } else {
            idle_branches(scene, &self.chosen_for.1, Camera::readable_room(screen))
        };
        scene.fold_idle(idle, now);
    }

    /// Gives the camera for this frame. It goes to `wanted` if there is one, and to the running branch when that changes.
    pub fn camera(
        &mut self,
        ui: &Ui,
        scene: &PlacedTree,
        screen: Rect,
        active: &[usize],
        wanted: Option<usize>,
    ) -> Camera {
        let layout = &scene.layout;
        let mut goal = Camera::readable(screen, layout.bounds());
        let is_new = self.centre.is_none();
        goal.centre = self.centre.or(layout.boxes.first().map(Rect::center)).unwrap_or(goal.centre);
        goal.keep_within(layout.bounds());
        let running = active.last().map(|&row| (row, scene.version, screen.size()));
        if running != self.followed
            && let Some((end, ..)) = running
        {
            // The end of the branch matters most, and then as much of the way to it as there is room for.
            let lineage: Vec<_> = scene.outline.lineage(end).collect();
            for &row in lineage.iter().rev() {
                goal.reveal(layout.boxes[row]);
            }
        }
        self.followed = running;
        if let Some(row) = wanted {
            goal.reveal(layout.boxes[row]);
        }
        goal.keep_within(layout.bounds());
        self.centre = Some(goal.centre);

        let seconds = if is_new { 0.0 } else { GLIDE_SECONDS };
        let glide = |part: &str, value: f32| {
            ui.ctx().animate_value_with_time(ui.scope_id().with(("camera", part)), value, seconds)
        };
        let centre = Pos2::new(glide("x", goal.centre.x), glide("y", goal.centre.y));
        Camera { screen, centre, zoom: glide("zoom", goal.zoom) }
    }
}

fn idle_branches(scene: &PlacedTree, busy: &[usize], room: Vec2) -> BTreeSet<usize> {
    let outline = &*scene.outline;
    let layout = scene.full_layout();
    let across = layout.across();
    let open: BTreeSet<_> = busy.iter().flat_map(|&row| outline.lineage(row)).collect();
    let mut candidates = Vec::new();
    for &parent in open.iter().filter(|&&parent| !layout.folded[parent]) {
        for top in outline.children(parent).filter(|child| !open.contains(child)) {
            let body = (top..).find(|&row| !layout.is_strip(outline, row)).unwrap_or(top);
            if outline.rows[body].end - body > FEWEST_FOLDED && !layout.folded[body] {
                let stack = layout.boxes[top] | layout.boxes[body];
                candidates.push((body, layout.extents[body].size()[across] - stack.size()[across]));
            }
        }
    }
    candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut excess = layout.bounds().size()[across] - room[across];
    let mut idle = BTreeSet::new();
    for (row, gain) in candidates {
        if excess > 0.0 && gain > 0.0 {
            idle.insert(row);
            excess -= gain;
        }
    }
    idle
}
