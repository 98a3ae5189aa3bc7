//! The laid-out tree, kept between frames, and its glide from one shape to the next.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Pos2, Rect};

use crate::editor::model::layout::Layout;
use crate::editor::model::{Id, Outline};

const GLIDE_SECONDS: f64 = 0.18;
/// A larger tree jumps: most of it is out of sight, and matching it all up would slow every edit.
const MOST_GLIDING: usize = 1000;

#[derive(Default)]
pub struct PlacedTree {
    tree: String,
    folded: BTreeSet<Id>,
    pub outline: Arc<Outline>,
    pub layout: Layout,
    /// Goes up with each new layout.
    pub version: u64,
    /// Where each row's box was when the glide began. Empty when there is none.
    from: Vec<Rect>,
    began: f64,
    /// From 0 to 1.
    progress: f32,
}

impl PlacedTree {
    /// Says whether the tree is still on the move.
    pub fn update(
        &mut self,
        tree: &str,
        outline: Arc<Outline>,
        folded: &BTreeSet<Id>,
        top_down: bool,
        now: f64,
    ) -> bool {
        if !Arc::ptr_eq(&outline, &self.outline)
            || *folded != self.folded
            || top_down != self.layout.top_down
        {
            let layout = Layout::of(&outline, folded, top_down);
            let glides = tree == self.tree && outline.rows.len() <= MOST_GLIDING;
            let was = |(row, &is): (usize, &Rect)| {
                self.outline.find(&outline.rows[row].id).map_or(is, |earlier| self.rect(earlier))
            };
            let from = if glides {
                layout.boxes.iter().enumerate().map(was).collect()
            } else {
                Vec::new()
            };
            *self = Self {
                tree: tree.to_owned(),
                folded: folded.clone(),
                outline,
                layout,
                version: self.version + 1,
                from,
                began: now,
                progress: 0.0,
            };
        }
        self.progress =
            egui::emath::easing::cubic_out(((now - self.began) / GLIDE_SECONDS).min(1.0) as f32);
        if self.progress >= 1.0 || self.from == self.layout.boxes {
            self.from = Vec::new();
        }
        !self.from.is_empty()
    }

    /// Where a row's box is at this moment.
    #[inline]
    pub fn rect(&self, row: usize) -> Rect {
        let to = self.layout.boxes[row];
        self.from.get(row).map_or(to, |from| from.lerp_towards(&to, self.progress))
    }

    /// The rows whose boxes touch an area.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.layout
            .visible(&self.outline, area)
            .filter(move |&row| self.layout.boxes[row].intersects(area))
    }

    pub fn row_at(&self, point: Pos2) -> Option<usize> {
        self.touching(Rect::from_pos(point)).next()
    }

    /// The first and last row of the stack of decorators that a row is part of.
    pub fn stack(&self, row: usize) -> (usize, usize) {
        let is_strip = |row| self.layout.is_strip(&self.outline, row);
        let top = self
            .outline
            .lineage(row)
            .skip(1)
            .take_while(|&above| is_strip(above))
            .last()
            .unwrap_or(row);
        (top, (row..).find(|&below| !is_strip(below)).unwrap_or(row))
    }
}
