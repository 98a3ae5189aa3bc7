//! The laid-out tree, kept between frames, and its glide from one shape to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use egui::{Pos2, Rect};

use crate::editor::model::layout::{Layout, WIDEST};
use crate::editor::model::{Expanded, Id, Outline};
use crate::editor::state::Editor;

const GLIDE_SECONDS: f64 = 0.18;
/// A tree with more rows than this jumps to its new layout: most of it is out of sight, and matching it all up would
/// slow every edit.
const MOST_GLIDING: usize = 1000;

/// All that a scene's rows and folds are made from.
#[derive(Default, PartialEq)]
struct Inputs {
    tree: String,
    /// The address of that tree's outline, which the scene keeps alive.
    outline: usize,
    /// The workspace's revision. It matters only while a subtree is open, and is `None` otherwise.
    revision: Option<u64>,
    toggled: BTreeMap<String, BTreeSet<Id>>,
    top_down: bool,
}

#[derive(Default)]
pub struct PlacedTree {
    inputs: Inputs,
    expanded: Expanded,
    pub layout: Layout,
    /// The layout with only the designer's own folds, while idle branches are folded too.
    full_layout: Option<Layout>,
    /// The rows that are folded only because nothing is happening in them.
    pub idle: BTreeSet<usize>,
    /// This goes up with each new layout.
    pub version: u64,
    /// This goes up only when the rows change, and not when idle branches fold.
    pub rows_version: u64,
    /// Where each row's box was when the glide began. This is empty when nothing glides.
    from: Vec<Rect>,
    began: f64,
    /// How far the glide has got, from 0 to 1.
    progress: f32,
}

impl Deref for PlacedTree {
    type Target = Expanded;

    fn deref(&self) -> &Expanded {
        &self.expanded
    }
}

impl PlacedTree {
    /// Lays the tree out again if it, or how it is looked at, has changed.
    pub fn update(&mut self, editor: &Editor, tree: &str, outline: &Arc<Outline>, now: f64) {
        let views = editor.view.trees.iter().filter(|(_, view)| !view.toggled.is_empty());
        let toggled: BTreeMap<_, _> =
            views.map(|(path, view)| (path.clone(), view.toggled.clone())).collect();
        let inputs = Inputs {
            tree: tree.to_owned(),
            outline: Arc::as_ptr(outline).addr(),
            revision: toggled.contains_key(tree).then_some(editor.workspace.revision),
            toggled,
            top_down: editor.view.top_down,
        };
        if inputs == self.inputs {
            return;
        }
        let expanded = Expanded::of(tree, outline.clone(), editor.subtrees());
        let rows = &expanded.outline.rows;
        let is_folded = |row: usize| {
            let toggled = inputs.toggled.get(expanded.file_of(row));
            !rows[row].node.children().is_empty()
                && toggled.is_some_and(|ids| ids.contains(&rows[row].id))
        };
        let folded = (0..rows.len()).map(is_folded).collect();
        let layout = Layout::of(&expanded.outline, folded, inputs.top_down, WIDEST);
        let was = |row: usize| {
            let earlier = self.rows_of(expanded.file_of(row), &rows[row].id).next();
            earlier.map_or(layout.boxes[row], |earlier| self.rect(earlier))
        };
        let glides = tree == self.inputs.tree && rows.len() <= MOST_GLIDING;
        let from = if glides { (0..rows.len()).map(was).collect() } else { Vec::new() };
        *self = Self {
            inputs,
            expanded,
            layout,
            version: self.version + 1,
            rows_version: self.rows_version + 1,
            from,
            began: now,
            ..Self::default()
        };
    }

    /// Gives the layout as it is with no idle branch folded.
    pub fn full_layout(&self) -> &Layout {
        self.full_layout.as_ref().unwrap_or(&self.layout)
    }

    /// Folds these rows, in place of those that were idle before.
    pub fn fold_idle(&mut self, idle: BTreeSet<usize>, now: f64) {
        if idle == self.idle {
            return;
        }
        let count = self.outline.rows.len();
        self.from =
            (0..count).filter(|_| count <= MOST_GLIDING).map(|row| self.rect(row)).collect();
        let full_layout =
            self.full_layout.take().unwrap_or_else(|| std::mem::take(&mut self.layout));
        if idle.is_empty() {
            self.layout = full_layout;
        } else {
            let folded =
                (0..count).map(|row| full_layout.folded[row] || idle.contains(&row)).collect();
            self.layout = Layout::of(&self.outline, folded, full_layout.top_down, WIDEST);
            self.full_layout = Some(full_layout);
        }
        self.idle = idle;
        self.version += 1;
        self.began = now;
    }

    /// Moves the glide on, and says whether the tree is still on the move.
    pub fn glide(&mut self, now: f64) -> bool {
        self.progress =
            egui::emath::easing::cubic_out(((now - self.began) / GLIDE_SECONDS).min(1.0) as f32);
        if self.progress >= 1.0 || self.from == self.layout.boxes {
            self.from = Vec::new();
        }
        !self.from.is_empty()
    }

    /// Gives where a row's box is at this moment.
    #[inline]
    pub fn rect(&self, row: usize) -> Rect {
        let to = self.layout.boxes[row];
        self.from.get(row).map_or(to, |from| from.lerp_towards(&to, self.progress))
    }

    /// Gives the rows whose boxes touch an area.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.layout
            .visible(&self.outline, area)
            .filter(move |&row| self.layout.boxes[row].intersects(area))
    }

    pub fn row_at(&self, point: Pos2) -> Option<usize> {
        self.touching(Rect::from_pos(point)).next()
    }

    /// Whether a row is out of sight under a fold.
    pub fn is_hidden(&self, row: usize) -> bool {
        self.outline.lineage(row).skip(1).any(|above| self.layout.folded[above])
    }

    /// Gives the first and last row of the stack of decorators that a row is part of.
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
