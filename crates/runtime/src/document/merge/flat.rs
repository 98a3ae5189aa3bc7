//! One version of a tree, as rows.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::document::literal::Comments;
use crate::{Document, Literal, Node};

pub struct Row<'a> {
    /// `None` for the first row, which stands above the root.
    pub node: Option<&'a Node>,
    pub parent: usize,
    pub children: Vec<usize>,
    /// One past the row's last descendant.
    pub end: usize,
    /// A hash of the node's kind and its fields, without its id or any comment.
    pub own: u64,
    /// The same kind of hash for the node's whole branch.
    pub whole: u64,
}

impl<'a> Row<'a> {
    pub fn kind(&self) -> &'a str {
        self.node.map_or("", Node::kind)
    }

    pub fn text(&self, field: &str) -> Option<&'a str> {
        self.node?.text(field)
    }

    /// Gives what the node calls, reads or waits for.
    pub fn target(&self) -> Option<&'a str> {
        ["leaf", "tree", "key", "event"].into_iter().find_map(|field| self.text(field))
    }
}

/// Gives a tree's rows, each parent before its children.
pub fn rows_of(document: &Document) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    add(&mut rows, None, document.root.as_slice(), 0);
    rows
}

fn add<'a>(rows: &mut Vec<Row<'a>>, node: Option<&'a Node>, children: &'a [Node], parent: usize) {
    let place = rows.len();
    let own = node.map_or(0, own_hash);
    rows.push(Row { node, parent, children: Vec::new(), end: 0, own, whole: own });
    for child in children {
        let below = rows.len();
        add(rows, Some(child), child.children(), place);
        rows[place].children.push(below);
        rows[place].whole = xxh3_64_with_seed(&rows[below].whole.to_le_bytes(), rows[place].whole);
    }
    rows[place].end = rows.len();
}

/// Gives a value without its comments.
pub fn without_comments(value: &Literal) -> Literal {
    let mut value = value.clone();
    if let Literal::List(entries) | Literal::Map(entries) | Literal::Call(_, entries) = &mut value {
        entries.closing.clear();
        for entry in &mut entries.items {
            entry.comments = Comments::default();
            entry.value = without_comments(&entry.value);
        }
    }
    value
}

fn own_hash(node: &Node) -> u64 {
    let fields = node.fields().named().filter(|(name, _)| *name != "id");
    fields.fold(xxh3_64_with_seed(node.kind().as_bytes(), 0), |hash, (name, value)| {
        xxh3_64_with_seed(format!("{name}:{}", without_comments(value)).as_bytes(), hash)
    })
}
