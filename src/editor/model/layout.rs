//! Places a tree's nodes. Boxes have fixed sizes, so this needs no fonts and takes one pass each way.

use std::collections::BTreeSet;

use emath::{Pos2, Rect, Vec2, pos2, vec2};

use super::{Id, Outline};

pub const WIDTH: f32 = 184.0;
const HEIGHT: f32 = 42.0;
/// A decorator is a strip on top of its child.
const STRIP: f32 = 24.0;
const STRIP_GAP: f32 = 2.0;
const SIBLING_GAP: f32 = 12.0;
const LEVEL_GAP: f32 = 42.0;

/// By row of the outline.
#[derive(Default)]
pub struct Layout {
    pub top_down: bool,
    /// Each node's box. One hidden by a fold has that of the folded node.
    pub boxes: Vec<Rect>,
    /// Around each node and all that shows below it.
    pub extents: Vec<Rect>,
    /// Whether a node's children are folded away.
    pub folded: Vec<bool>,
}

impl Layout {
    pub fn of(outline: &Outline, folded: &BTreeSet<Id>, top_down: bool) -> Self {
        let count = outline.rows.len();
        let folded = outline.rows.iter().map(|row| {
            !folded.is_empty() && !row.node.children().is_empty() && folded.contains(&row.id)
        });
        let mut layout = Self {
            top_down,
            boxes: vec![Rect::NOTHING; count],
            extents: vec![Rect::NOTHING; count],
            folded: folded.collect(),
        };
        if count > 0 {
            layout.place(outline, 0, Pos2::ZERO);
        }
        layout
    }

    /// Around the whole tree.
    pub fn bounds(&self) -> Rect {
        self.extents
            .first()
            .copied()
            .unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(WIDTH, HEIGHT)))
    }

    /// Whether a node sits on top of its only child.
    pub fn is_strip(&self, outline: &Outline, row: usize) -> bool {
        outline.rows[row].is_decorator()
            && outline.rows[row].node.children().len() == 1
            && !self.folded[row]
    }

    /// The axis along which siblings follow each other.
    pub fn across(&self) -> usize {
        usize::from(!self.top_down)
    }

    /// The rows that show and whose branch touches `window`, in order.
    pub fn visible<'a>(
        &'a self,
        outline: &'a Outline,
        window: Rect,
    ) -> impl Iterator<Item = usize> + 'a {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let row = next;
                let touches = self.extents.get(row)?.intersects(window);
                next = if touches && !self.folded[row] { row + 1 } else { outline.rows[row].end };
                if touches {
                    return Some(row);
                }
            }
        })
    }

    /// The four points of the curve from a parent's box to a child's.
    pub fn link(&self, parent: Rect, child: Rect) -> [Pos2; 4] {
        let (from, to) = if self.top_down {
            (parent.center_bottom(), child.center_top())
        } else {
            (parent.right_center(), child.left_center())
        };
        let mut lead = Vec2::ZERO;
        lead[1 - self.across()] = (to - from)[1 - self.across()] / 2.0;
        [from, from + lead, to - lead * 1.4, to]
    }

    /// The bottom right corner of the label that gives a child's number or role.
    pub fn role_anchor(&self, child: Rect) -> Pos2 {
        if self.top_down {
            child.center_top() - vec2(5.0, 2.0)
        } else {
            child.left_center() - vec2(4.0, 2.0)
        }
    }

    /// Lays out a stack (any decorators, and the node under them) and its branches, from a corner.
    fn place(&mut self, outline: &Outline, top: usize, corner: Pos2) {
        let body = (top..).find(|&row| !self.is_strip(outline, row)).unwrap_or(top);
        let stack = vec2(WIDTH, (body - top) as f32 * (STRIP + STRIP_GAP) + HEIGHT);
        let across = self.across();
        let along = 1 - self.across();
        let mut next = corner;
        next[along] += stack[along] + LEVEL_GAP;
        let mut extent = Rect::NOTHING;
        let mut ends = None;
        for child in outline.children(body).filter({
            let shown = !self.folded[body];
            move |_| shown
        }) {
            self.place(outline, child, next);
            extent |= self.extents[child];
            next[across] = self.extents[child].max[across] + SIBLING_GAP;
            let middle = self.boxes[child].center()[across];
            ends = Some(ends.map_or((middle, middle), |(first, _)| (first, middle)));
        }
        // The body is centred between its first and last child, but the stack never starts before the corner.
        let mut offset = Vec2::ZERO;
        let body_middle = if self.top_down { WIDTH / 2.0 } else { stack.y - HEIGHT / 2.0 };
        offset[across] = ends.map_or(0.0, |(first, last)| {
            ((first + last) / 2.0 - body_middle - corner[across]).max(0.0)
        });
        let origin = corner + offset;
        extent |= Rect::from_min_size(origin, stack);
        for row in top..=body {
            let y = origin.y + (row - top) as f32 * (STRIP + STRIP_GAP);
            self.boxes[row] = Rect::from_min_size(
                pos2(origin.x, y),
                vec2(WIDTH, if row == body { HEIGHT } else { STRIP }),
            );
            self.extents[row] = extent;
        }
        if self.folded[body] {
            let folded = self.boxes[body];
            self.boxes[body + 1..outline.rows[body].end].fill(folded);
        }
    }
}
