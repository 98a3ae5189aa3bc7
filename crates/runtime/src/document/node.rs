//! One authored node.

use std::sync::Arc;

use super::literal::{Comments, Entries, Entry, Literal, Span};
use super::scan::{Parsed, error};
use crate::Text;
use crate::kinds::{self, Arity, Kind};
use crate::limits::MAX_DEPTH;

/// A node as its author wrote it. It may be invalid: of an unknown kind, or short of a child.
///
/// Clones share whatever neither has changed, so a snapshot of a whole tree costs next to nothing.
#[derive(Clone, Debug)]
pub struct Node {
    kind: Text,
    /// Everything but the children, in canonical order.
    pub(crate) fields: Arc<Entries>,
    pub(crate) children: Arc<Vec<Node>>,
    /// Whether a kind that we do not know was written with `child:` rather than `children:`.
    wrote_child: bool,
    pub(super) comments: Comments,
    /// The kind's name in the file.
    pub(crate) span: Span,
}

/// What two nodes share is not looked into, so comparing snapshots costs only as much as what changed.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        fn same<T: PartialEq>(a: &Arc<T>, b: &Arc<T>) -> bool {
            Arc::ptr_eq(a, b) || a == b
        }
        let Self { kind, fields, children, wrote_child, comments, span: _ } = self;
        (kind, wrote_child, comments) == (&other.kind, &other.wrote_child, &other.comments)
            && same(fields, &other.fields)
            && same(children, &other.children)
    }
}

impl Node {
    /// Makes a node with no fields and no children.
    pub fn new(kind: &Kind) -> Self {
        Self::named(kind.name)
    }

    fn named(kind: &str) -> Self {
        Self {
            kind: kind.into(),
            fields: Arc::default(),
            children: Arc::default(),
            wrote_child: false,
            comments: Comments::default(),
            span: Span::default(),
        }
    }

    /// The name of its kind: `Sequence`, `Action`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Makes it another kind, keeping its fields, children and comments.
    pub fn set_kind(&mut self, kind: &Kind) {
        self.kind = kind.name.into();
        self.wrote_child = false;
        self.sort_fields();
    }

    /// Gives the node's children, in order of priority.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// Gives the node's children, to change.
    pub fn children_mut(&mut self) -> &mut Vec<Self> {
        Arc::make_mut(&mut self.children)
    }

    /// Gives a field's value. A field that is written as `None` counts as missing.
    pub fn field(&self, name: &str) -> Option<&Literal> {
        self.fields.get(name).filter(|value| value.as_word() != Some("None"))
    }

    /// Gives a field's value, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.field(name)?.as_text()
    }

    /// The trees that it may call, as they are written: its `tree`, or those that it chooses `among`.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        let among = self.field("among").and_then(Literal::entries);
        let listed = among.into_iter().flat_map(Entries::values).filter_map(Literal::as_text);
        self.text("tree").into_iter().chain(listed)
    }

    /// Gives the node's `args`, or none if that is not a map.
    pub fn args(&self) -> Entries {
        match self.field("args").map(|args| args.unwrap_call("Map").unwrap_or(args)) {
            Some(Literal::Map(args)) => args.clone(),
            _ => Entries::default(),
        }
    }

    /// Gives every field that was written, known or not.
    pub fn fields(&self) -> &Entries {
        &self.fields
    }

    /// Sets a field, or with `None` removes it.
    pub fn set_field(&mut self, name: &str, value: Option<Literal>) {
        Arc::make_mut(&mut self.fields).put(name, value);
        self.sort_fields();
    }

    /// What tells it from the file's other nodes across edits.
    pub fn id(&self) -> Option<&str> {
        self.text("id")
    }

    /// Whether it is switched off.
    pub fn is_disabled(&self) -> bool {
        self.field("disabled") == Some(&Literal::Bool(true))
    }

    /// Whether an import left it in the place of a control node or a decorator that we lack. Its field `was` has that
    /// one's name.
    #[doc(hidden)]
    pub fn is_placeholder(&self) -> bool {
        self.text("was").is_some() && Kind::named(&self.kind).is_none()
    }

    /// Lists this node and all below it, each parent before its children.
    pub fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Puts above this node every comment of the one whose place it has taken.
    pub fn inherit_comments(&mut self, replaced: &Self) {
        self.comments.before.splice(..0, replaced.all_comments());
    }

    /// Keeps, after this node's children, every comment of a child that has been taken out.
    pub fn keep_comments_of(&mut self, removed: &Self) {
        let comments = removed.all_comments();
        if !comments.is_empty() {
            Arc::make_mut(&mut self.fields).closing.extend(comments);
        }
    }

    /// Lists the comments on this node, within it and on the nodes below it.
    pub(super) fn all_comments(&self) -> Vec<String> {
        let of_one = |node: &Self| {
            [&node.comments.before[..], &node.fields.comments(), &node.comments.after].concat()
        };
        self.nodes().flat_map(of_one).collect()
    }

    /// Whether it is written with `children: [...]`.
    pub(super) fn lists_children(&self) -> bool {
        match Kind::named(&self.kind).map(|kind| kind.arity) {
            Some(Arity::One) => self.children.len() > 1,
            Some(Arity::Many | Arity::Slots(_)) => true,
            _ => self.children.len() > usize::from(self.wrote_child),
        }
    }

    fn sort_fields(&mut self) {
        let kind = Kind::named(&self.kind);
        Arc::make_mut(&mut self.fields)
            .items
            .sort_by_key(|entry| kinds::field_rank(kind, entry.name()));
    }

    pub(super) fn read(entry: Entry, depth: usize) -> Parsed<Self> {
        let span = entry.span.range();
        let (kind, fields) = match entry.value {
            Literal::Call(kind, fields) if !kind.is_empty() => (kind, fields),
            Literal::Word(kind) if kind != "None" => (kind, Entries::default()),
            _ => return error(span, "expected a node", "write one like `Wait(seconds: 1)`"),
        };
        let span = span.start..span.start + kind.len();
        if depth > MAX_DEPTH {
            return error(
                span,
                format!("this node is deeper than the limit of {MAX_DEPTH} levels"),
                "",
            );
        }
        let mut node = Self {
            fields: Arc::new(fields),
            comments: entry.comments,
            span: Span::new(span),
            ..Self::named(&kind)
        };
        node.read_children(depth)?;
        node.sort_fields();
        Ok(node)
    }

    fn read_children(&mut self, depth: usize) -> Parsed<()> {
        let has_child = self.field("child").is_some();
        let fields = Arc::make_mut(&mut self.fields);
        let children = Arc::make_mut(&mut self.children);
        if !has_child {
            fields.remove("child");
        }
        match (fields.take("child"), fields.take("children")) {
            (None, None) => {}
            (Some(_), Some(list)) => {
                return error(
                    list.name_span.range(),
                    "this node has both `child` and `children`",
                    "",
                );
            }
            (Some(child), None) => {
                self.wrote_child = Kind::named(&self.kind).is_none();
                children.push(Self::read(child, depth + 1)?);
            }
            (None, Some(Entry { value: Literal::List(mut list), mut comments, .. })) => {
                // The word `children` gets no line of its own, so its comments go to its neighbours.
                let first = list.items.first_mut().map(|first| &mut first.comments.before);
                first.unwrap_or(&mut list.closing).splice(..0, comments.before);
                list.closing.append(&mut comments.after);
                fields.closing.splice(..0, list.closing);
                children.reserve_exact(list.items.len());
                for child in list.items {
                    children.push(Self::read(child, depth + 1)?);
                }
            }
            (None, Some(other)) => {
                return error(
                    other.span.range(),
                    "`children` must be a list",
                    "put `[` and `]` around it",
                );
            }
        }
        Ok(())
    }
}
