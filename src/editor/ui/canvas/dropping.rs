//! Where something that is dragged over the canvas would land.

use egui::{Pos2, Rect, Vec2};
use tickwright_runtime::{Family, Kind, Node};

use super::scene::PlacedTree;
use crate::editor::model::label::title;
use crate::editor::model::{Id, Spot, TreeOp};

/// How far from a node, in the tree's own units, a drop still counts as aimed at it.
const REACH: f32 = 150.0;

/// What is being dragged.
pub enum Dragged {
    /// A new node from the palette.
    New(Node),
    /// Nodes of a tree, with the path of their file, which they cannot leave.
    Nodes(String, Vec<Id>),
}

pub struct Landing {
    pub file: String,
    pub op: TreeOp,
    /// What to light up: a thin bar between siblings, or the node that will take it.
    pub mark: Rect,
    pub words: String,
}

impl Dragged {
    fn at(&self, spot: Spot) -> TreeOp {
        match self {
            Self::New(node) => TreeOp::Insert(spot, vec![node.clone()]),
            Self::Nodes(_, ids) => TreeOp::Move(ids.clone(), spot),
        }
    }

    pub fn landing(&self, scene: &PlacedTree, pointer: Pos2) -> Option<Landing> {
        let outline = &*scene.outline;
        let layout = &scene.layout;
        if outline.rows.is_empty() {
            return Some(Landing {
                file: scene.grafts[0].path.clone(),
                op: self.at(Spot { parent: None, index: 0 }),
                mark: layout.bounds(),
                words: "as the root".to_owned(),
            });
        }
        let distance = |row: usize| layout.boxes[row].distance_to_pos(pointer);
        let near = scene
            .touching(Rect::from_pos(pointer).expand(REACH))
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
        let file = scene.file_of(near);
        let moving: Vec<_> = match self {
            Self::Nodes(own, _) if own != file => return None,
            Self::Nodes(_, ids) => ids.iter().flat_map(|id| scene.rows_of(file, id)).collect(),
            Self::New(_) => Vec::new(),
        };
        if outline.lineage(near).any(|above| moving.contains(&above)) {
            return None;
        }
        let (top, body) = scene.stack(near);
        let stack = layout.boxes[top] | layout.boxes[body];
        let across = layout.across();
        let share = (pointer[across] - stack.min[across]) / stack.size()[across];
        let beyond = pointer[1 - across] > stack.max[1 - across];
        let on = |row: usize, op, word: &str| {
            Some(Landing {
                file: file.to_owned(),
                op,
                mark: layout.boxes[row],
                words: format!("{word} {}", title(&outline.rows[row].node)),
            })
        };
        let has_room_beside = outline.rows[top].parent.is_some_and(|parent| {
            outline.rows[parent].room() > 0
                || moving.iter().any(|&row| outline.rows[row].parent == Some(parent))
        });
        if beyond || (0.25..0.75).contains(&share) || !has_room_beside {
            let kind = if let Self::New(node) = self { Kind::named(node.kind()) } else { None };
            let has_room = outline.rows[body].room() > 0;
            // A decorator dropped on a node wraps it, and so does any parent that has nowhere else to go.
            match kind.filter(|kind| kind.family != Family::Leaf && (!beyond || !has_room)) {
                Some(kind)
                    if kind.family == Family::Decorator || !(has_room || has_room_beside) =>
                {
                    return on(
                        near,
                        TreeOp::Wrap(vec![outline.rows[near].id.clone()], kind.name),
                        "around",
                    );
                }
                _ if has_room => return on(body, self.at(outline.under(body)), "under"),
                _ => {}
            }
        }
        let after = share >= 0.5;
        let mut centre = stack.center();
        let mut size = stack.size();
        centre[across] = if after { stack.max[across] + 6.0 } else { stack.min[across] - 6.0 };
        size[across] = 0.0;
        let words = format!(
            "{} {}",
            if after { "after" } else { "before" },
            title(&outline.rows[top].node)
        );
        has_room_beside.then(|| Landing {
            file: file.to_owned(),
            op: self.at(outline.beside(top, after.into())),
            mark: Rect::from_center_size(centre, size.max(Vec2::ZERO)),
            words,
        })
    }
}
