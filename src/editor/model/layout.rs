//! Places a tree's nodes. Each box is as wide as its words are estimated to be, so this needs no fonts.

use emath::{Pos2, Rect, Vec2, pos2, vec2};

use super::Outline;
use super::label::{summary, title};
use crate::text::measure;

pub const TITLE_SIZE: f32 = 14.5;
pub const STRIP_TITLE_SIZE: f32 = 13.0;
pub const SUMMARY_SIZE: f32 = 12.5;
pub const NOTE_SIZE: f32 = 12.5;
pub const NOTE_LINE: f32 = 16.0;
/// Between a comment's frame and what it holds.
pub const NOTE_PADDING: f32 = 7.0;
/// The widest box on the canvas. Longer words are cut, and told whole on hover.
pub const WIDEST: f32 = 300.0;

const NARROWEST: f32 = 110.0;
/// What a box needs beside its words: an icon before them, and a status after.
const TRIMMINGS: f32 = 32.0 + 22.0;
const HEIGHT: f32 = 42.0;
/// A decorator is a strip on top of its child. It has one line if that is no wider than this, and otherwise two.
const WIDEST_STRIP_LINE: f32 = 210.0;
pub const STRIP: f32 = 24.0;
const TALL_STRIP: f32 = 38.0;
const STRIP_GAP: f32 = 2.0;
const SIBLING_GAP: f32 = 10.0;
const LEVEL_GAP: f32 = 44.0;
const NOTE_WIDTH: f32 = 250.0;
const MOST_NOTE_LINES: usize = 6;

/// A note, in a frame round the branch that it is on. Neighbouring branches with the same note share one.
pub struct Comment {
    pub frame: Rect,
    pub lines: Vec<String>,
    /// The row whose note it is.
    pub row: usize,
}

/// Where a tree's nodes go on the canvas. What it holds for each node is indexed by the node's row in the outline.
#[derive(Default)]
pub struct Layout {
    pub top_down: bool,
    /// Each node's box. One hidden by a fold has that of the folded node.
    pub boxes: Vec<Rect>,
    /// The rectangle around each node and all that shows below it.
    pub extents: Vec<Rect>,
    /// Whether a node's children are folded away.
    pub folded: Vec<bool>,
    /// The comments on the canvas. Each comes after those within it.
    pub comments: Vec<Comment>,
    widest: f32,
}

impl Layout {
    /// `folded` says of each row whether its children are hidden. No box is wider than `widest`.
    pub fn of(outline: &Outline, folded: Vec<bool>, top_down: bool, widest: f32) -> Self {
        let count = outline.rows.len();
        let mut layout = Self {
            top_down,
            boxes: vec![Rect::NOTHING; count],
            extents: vec![Rect::NOTHING; count],
            folded,
            comments: Vec::new(),
            widest,
        };
        if count > 0 {
            layout.place_siblings(outline, &[0], Pos2::ZERO);
        }
        layout
    }

    /// Around the whole tree.
    pub fn bounds(&self) -> Rect {
        let empty = Rect::from_min_size(Pos2::ZERO, vec2(NARROWEST, HEIGHT));
        self.extents.first().copied().unwrap_or(empty)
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

    /// Gives the last row of a stack: any decorators, and the node under them.
    fn body_of(&self, outline: &Outline, top: usize) -> usize {
        (top..).find(|&row| !self.is_strip(outline, row)).unwrap_or(top)
    }

    /// Gives the size that a row's words need.
    fn size_of(&self, outline: &Outline, row: usize) -> Vec2 {
        let node = &outline.rows[row].node;
        let is_strip = self.is_strip(outline, row);
        let first =
            measure::width(title(node), if is_strip { STRIP_TITLE_SIZE } else { TITLE_SIZE });
        let second = measure::width(&summary(node), SUMMARY_SIZE);
        let in_one_line = TRIMMINGS + first + 6.0 + second;
        let size = if is_strip && (second == 0.0 || in_one_line <= WIDEST_STRIP_LINE) {
            vec2(in_one_line, STRIP)
        } else {
            vec2(TRIMMINGS + first.max(second), if is_strip { TALL_STRIP } else { HEIGHT })
        };
        vec2(size.x.ceil().clamp(NARROWEST, self.widest), size.y)
    }

    /// Lays out some stacks side by side from a corner, and gives the room that they take.
    fn place_siblings(&mut self, outline: &Outline, tops: &[usize], corner: Pos2) -> Rect {
        let across = self.across();
        for &top in tops {
            for row in top..=self.body_of(outline, top) {
                self.boxes[row] = Rect::from_min_size(Pos2::ZERO, self.size_of(outline, row));
            }
        }
        // From left to right, siblings have one width, so that the next level is a straight column.
        let widths = tops.iter().map(|&top| self.width_of(outline, top));
        let least_width = if self.top_down { 0.0 } else { widths.fold(0.0, f32::max) };
        let notes: Vec<_> = tops.iter().map(|&top| (top, self.note_on(outline, top))).collect();
        let shares_note = |a: &(usize, Option<(usize, &str)>),
                           b: &(usize, Option<(usize, &str)>)| {
            a.1.map(|(_, text)| text) == b.1.map(|(_, text)| text)
        };
        let mut next = corner;
        let mut whole = Rect::NOTHING;
        for group in notes.chunk_by(shares_note) {
            let (first, note) = group[0];
            let lines = note
                .map(|(_, text)| measure::wrapped(text, NOTE_SIZE, NOTE_WIDTH, MOST_NOTE_LINES));
            let inset = lines.as_ref().map_or(Vec2::ZERO, |lines| self.inset_for(lines));
            let mut inner = next + inset;
            let mut room = Rect::NOTHING;
            for &(top, _) in group {
                self.place(outline, top, inner, least_width);
                room |= self.extents[top];
                inner[across] = room.max[across] + SIBLING_GAP;
            }
            if let Some(((row, _), lines)) = note.zip(lines) {
                let longest =
                    lines.iter().map(|line| measure::width(line, NOTE_SIZE)).fold(0.0, f32::max);
                room.max.x = room.max.x.max(room.min.x + longest.min(self.widest));
                room = room.expand(NOTE_PADDING).with_min_y(next.y);
                self.extents[first] |= room;
                self.comments.push(Comment { frame: room, lines, row });
            }
            whole |= room;
            next[across] = room.max[across] + SIBLING_GAP;
        }
        whole
    }

    fn width_of(&self, outline: &Outline, top: usize) -> f32 {
        let stack = &self.boxes[top..=self.body_of(outline, top)];
        stack.iter().map(Rect::width).fold(0.0, f32::max)
    }

    /// Gives the first note in a stack, and its row.
    fn note_on<'a>(&self, outline: &'a Outline, top: usize) -> Option<(usize, &'a str)> {
        let note = |row: usize| Some((row, outline.rows[row].node.text("note")?));
        (top..=self.body_of(outline, top))
            .filter_map(note)
            .find(|(_, text)| !text.trim().is_empty())
    }

    /// Gives how far a comment's lines push its branches from the frame's corner.
    fn inset_for(&self, lines: &[String]) -> Vec2 {
        let header = lines.len() as f32 * NOTE_LINE + NOTE_PADDING;
        // Top down, a child's number stands above it.
        if self.top_down { vec2(NOTE_PADDING, header + 14.0) } else { vec2(0.0, header) }
    }

    /// Lays out a stack whose boxes have their sizes, and its branches.
    fn place(&mut self, outline: &Outline, top: usize, corner: Pos2, least_width: f32) {
        let body = self.body_of(outline, top);
        let strips: f32 =
            self.boxes[top..body].iter().map(|strip| strip.height() + STRIP_GAP).sum();
        let stack = vec2(self.width_of(outline, top).max(least_width), strips + HEIGHT);
        let across = self.across();
        let along = 1 - across;
        let mut next = corner;
        next[along] += stack[along] + LEVEL_GAP;
        let children: Vec<_> =
            if self.folded[body] { Vec::new() } else { outline.children(body).collect() };
        let mut extent = self.place_siblings(outline, &children, next);
        // The body is centred between its first and last child, but the stack never starts before the corner.
        let mut origin = corner;
        if let (Some(&first), Some(&last)) = (children.first(), children.last()) {
            let middle = self.boxes[first].center().lerp(self.boxes[last].center(), 0.5)[across];
            let body_middle = if self.top_down { stack.x / 2.0 } else { stack.y - HEIGHT / 2.0 };
            origin[across] = (middle - body_middle).max(corner[across]);
        }
        extent |= Rect::from_min_size(origin, stack);
        let mut y = origin.y;
        for row in top..=body {
            let height = self.boxes[row].height();
            self.boxes[row] = Rect::from_min_size(pos2(origin.x, y), vec2(stack.x, height));
            self.extents[row] = extent;
            y += height + STRIP_GAP;
        }
        if self.folded[body] {
            let folded = self.boxes[body];
            self.boxes[body + 1..outline.rows[body].end].fill(folded);
        }
    }
}
