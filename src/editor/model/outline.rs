//! A tree flattened into rows, to look nodes up by id and walk up from them.

use rustc_hash::FxHashMap;
use tickwright_runtime::{Arity, Document, Family, Kind, Node};

use super::{Id, Named, references};

/// A place where nodes can be put.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// `None` for the root of an empty tree.
    pub parent: Option<Id>,
    pub index: usize,
}

#[derive(Clone)]
pub struct Row {
    pub id: Id,
    pub node: Node,
    /// `None` if the kind is unknown.
    pub kind: Option<&'static Kind>,
    pub parent: Option<usize>,
    /// Its place among its siblings.
    pub index: usize,
    /// One past its last descendant.
    pub end: usize,
    /// Whether it, or a node above it, is disabled.
    pub disabled: bool,
}

impl Row {
    /// Whether it is drawn as a strip on top of its child.
    pub fn is_decorator(&self) -> bool {
        self.kind.is_some_and(|kind| kind.family == Family::Decorator)
    }

    /// Whether it runs another tree.
    pub fn is_call(&self) -> bool {
        self.node.kind() == "Subtree"
    }

    /// The first leaf that it names.
    pub fn leaf(&self) -> Option<String> {
        references(&self.node)
            .into_iter()
            .find(|(named, _)| *named == Named::Leaf)
            .map(|(_, leaf)| leaf)
    }

    /// How many more children it can take.
    pub fn room(&self) -> usize {
        self.kind
            .map_or(Arity::Many, |kind| kind.arity)
            .most()
            .saturating_sub(self.node.children().len())
    }
}

/// In preorder, so a row's number is the position that diagnostics and programs use.
#[derive(Default)]
pub struct Outline {
    pub rows: Vec<Row>,
    by_id: FxHashMap<Id, usize>,
}

impl Outline {
    pub fn of(document: &Document) -> Self {
        let mut outline =
            Self { rows: Vec::with_capacity(document.nodes().count()), ..Self::default() };
        if let Some(root) = &document.root {
            outline.add(root, None, 0);
        }
        outline.by_id =
            outline.rows.iter().enumerate().map(|(row, node)| (node.id.clone(), row)).collect();
        outline
    }

    /// Holds rows from several files, among which no id can be looked up.
    pub(super) fn of_rows(rows: Vec<Row>) -> Self {
        Self { rows, by_id: FxHashMap::default() }
    }

    fn add(&mut self, node: &Node, parent: Option<usize>, index: usize) {
        let row = self.rows.len();
        let disabled =
            node.is_disabled() || parent.is_some_and(|parent| self.rows[parent].disabled);
        let id = node.id().unwrap_or_default().into();
        let kind = Kind::named(node.kind());
        self.rows.push(Row { id, node: node.clone(), kind, parent, index, end: 0, disabled });
        for (index, child) in node.children().iter().enumerate() {
            self.add(child, Some(row), index);
        }
        self.rows[row].end = self.rows.len();
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn row(&self, id: &str) -> Option<&Row> {
        self.find(id).map(|row| &self.rows[row])
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |&row: &usize| row < self.rows[parent].end;
        std::iter::successors(Some(parent + 1).filter(within), move |&row| {
            Some(self.rows[row].end).filter(within)
        })
    }

    /// A row, then its parent, and so on up to the root.
    pub fn lineage(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| self.rows[row].parent)
    }

    /// The rows of these ids in order, leaving out those that lie under another of them.
    pub fn outermost(&self, ids: &[Id]) -> Vec<usize> {
        let mut rows: Vec<_> = ids.iter().filter_map(|id| self.find(id)).collect();
        rows.sort_unstable();
        rows.dedup_by(|row, kept| *row < self.rows[*kept].end);
        rows
    }

    /// The place that a row has among its siblings, or the one `offset` further on.
    pub fn beside(&self, row: usize, offset: usize) -> Spot {
        let row = &self.rows[row];
        Spot {
            parent: row.parent.map(|parent| self.rows[parent].id.clone()),
            index: row.index + offset,
        }
    }

    /// The place after a row's last child.
    pub fn under(&self, row: usize) -> Spot {
        Spot {
            parent: Some(self.rows[row].id.clone()),
            index: self.rows[row].node.children().len(),
        }
    }

    /// Where a new node goes when this one is selected: under it if it has room, and otherwise
    /// after it, or after the nearest node above it whose parent has room.
    pub fn spot_for(&self, selected: Option<&Id>) -> Option<Spot> {
        if self.rows.is_empty() {
            return Some(Spot { parent: None, index: 0 });
        }
        let row = selected.and_then(|id| self.find(id)).unwrap_or(0);
        if self.rows[row].room() > 0 { Some(self.under(row)) } else { self.spot_after(row) }
    }

    pub fn spot_after(&self, row: usize) -> Option<Spot> {
        let has_room_beside =
            |&row: &usize| self.rows[row].parent.is_some_and(|parent| self.rows[parent].room() > 0);
        self.lineage(row).find(has_room_beside).map(|row| self.beside(row, 1))
    }
}
