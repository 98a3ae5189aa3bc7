//! Edits within one tree.

use tickwright_runtime::{Document, Entries, Field, Key, KeyType, Kind, Literal, MAX_DEPTH, Node};

use super::catalog::blank;
use super::ids::Ids;
use super::label::title;
use super::{Id, Outline, Row, Spot, machines};

/// New values by name, where `None` clears one.
pub type Fields = Vec<(String, Option<Literal>)>;

#[derive(Clone, Debug, PartialEq)]
pub enum TreeOp {
    /// Puts in deep copies, with fresh ids.
    Insert(Spot, Vec<Node>),
    /// Their comments stay in the file.
    Remove(Vec<Id>),
    /// As `Remove`, for nodes that have gone to the clipboard with their comments.
    Cut(Vec<Id>),
    Move(Vec<Id>, Spot),
    Duplicate(Vec<Id>),
    /// Puts siblings under a new node of the named kind.
    Wrap(Vec<Id>, &'static str),
    /// Replaces a node with its children.
    Unwrap(Id),
    ChangeKind(Vec<Id>, &'static str),
    SetFields(Vec<(Id, Fields)>),
    /// Declares a number, under a name that must be free.
    AddKey(String),
    SetKey(Key),
    RemoveKey(String),
    SetWorld(Option<String>),
}

impl TreeOp {
    /// Sets one field of a node, and clears those that it stands in for.
    pub fn set_field(row: &Row, field: &str, value: Option<Literal>) -> Self {
        Self::SetFields(vec![(row.id.clone(), with_displaced(row, field, value))])
    }

    /// Does to several nodes what has been done to a field of the one that was `shown`. Of their arguments, only those
    /// that changed there are set.
    pub fn set_field_of_all(
        rows: &[Row],
        shown: &Node,
        field: &str,
        value: Option<Literal>,
    ) -> Self {
        let value_for = |row: &Row| match &value {
            _ if field != "args" || row.node == *shown => value.clone(),
            Some(Literal::Map(after)) => with_changes(row.node.args(), &shown.args(), after),
            _ => with_changes(row.node.args(), &shown.args(), &Entries::default()),
        };
        Self::SetFields(
            rows.iter()
                .map(|row| (row.id.clone(), with_displaced(row, field, value_for(row))))
                .collect(),
        )
    }

    /// Gives the words that follow "Undo" in the menu.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Insert(..) => "adding nodes",
            Self::Remove(_) => "deleting nodes",
            Self::Cut(_) => "cutting nodes",
            Self::Move(..) => "moving nodes",
            Self::Duplicate(_) => "duplicating nodes",
            Self::Wrap(..) => "wrapping nodes",
            Self::Unwrap(_) => "unwrapping a node",
            Self::ChangeKind(..) => "a change of kind",
            Self::SetFields(..) => "a change to a node",
            Self::AddKey(_) | Self::SetKey(_) | Self::RemoveKey(_) => "a change to the blackboard",
            Self::SetWorld(_) => "a change of world",
        }
    }

    /// Gives the new document, and what should be selected if that changes.
    pub(super) fn apply(
        self,
        document: &Document,
        outline: &Outline,
    ) -> Result<(Document, Option<Vec<Id>>), String> {
        let mut tree = TreeEditor::new(document.clone(), outline);
        let selection = match self {
            Self::Insert(spot, nodes) => Some(tree.insert_copies(&spot, nodes)?),
            Self::Remove(ids) => {
                tree.keep_comments_of(&ids)?;
                Some(tree.remove(&ids))
            }
            Self::Cut(ids) => Some(tree.remove(&ids)),
            Self::Move(ids, spot) => Some(tree.relocate(&ids, spot)?),
            Self::Duplicate(ids) => Some(tree.duplicate(&ids)?),
            Self::Wrap(ids, kind) => Some(tree.wrap(&ids, known(kind)?)?),
            Self::Unwrap(id) => Some(tree.unwrap(&id)?),
            Self::ChangeKind(ids, kind) => {
                for id in &ids {
                    tree.change_kind(id, known(kind)?)?;
                }
                None
            }
            Self::SetFields(nodes) => {
                for (id, fields) in &nodes {
                    for (transition, to) in fields
                        .iter()
                        .filter(|(field, _)| field == "name")
                        .flat_map(|(_, name)| machines::retargeted(outline, id, name.as_ref()))
                    {
                        tree.node_mut(transition)?.set_field("to", Some(to));
                    }
                    let node = tree.node_mut(tree.find(id)?)?;
                    for (name, value) in fields {
                        node.set_field(name, value.clone());
                    }
                }
                None
            }
            Self::AddKey(name) => tree.add_key(&name).map(|()| None)?,
            Self::SetKey(key) => {
                tree.document.set_key(&key);
                None
            }
            Self::RemoveKey(name) => {
                tree.document.remove_key(&name);
                None
            }
            Self::SetWorld(world) => {
                tree.document.set_world(world.as_deref());
                None
            }
        };
        check_depth(&tree.document)?;
        Ok((tree.document, selection))
    }
}

fn known(kind: &str) -> Result<&'static Kind, String> {
    Kind::named(kind).ok_or_else(|| format!("there is no kind of node `{kind}`"))
}

/// Whatever can be saved must load again.
pub(super) fn check_depth(document: &Document) -> Result<(), String> {
    fn depth(node: &Node) -> usize {
        1 + node.children().iter().map(depth).max().unwrap_or(0)
    }
    if document.root.as_ref().map_or(0, depth) > MAX_DEPTH {
        return Err(format!(
            "that would make the tree deeper than the limit of {MAX_DEPTH} levels"
        ));
    }
    Ok(())
}

/// Moves the fields that a node holds for its parent, such as `weight`, to the node that takes its place.
pub(super) fn hand_over(from: &mut Node, to: &mut Node) {
    for field in Field::CARRIED {
        if let Some(value) = from.field(field.name).cloned() {
            to.set_field(field.name, Some(value));
            from.set_field(field.name, None);
        }
    }
}

pub(super) fn id_of(node: &Node) -> Id {
    node.id().unwrap_or_default().into()
}

/// A document being changed, and its outline from before. A row still leads to its node as long as
/// nothing has been added or taken away in front of it, so removals go from last to first.
pub(super) struct TreeEditor<'a> {
    pub document: Document,
    pub outline: &'a Outline,
    ids: Ids,
}

impl<'a> TreeEditor<'a> {
    pub fn new(document: Document, outline: &'a Outline) -> Self {
        Self { document, outline, ids: Ids::random() }
    }

    /// Gives a node and all below it new ids.
    pub fn renew(&mut self, node: &mut Node) {
        self.ids.renew(node, |id| self.outline.find(id).is_some());
    }

    pub fn find(&self, id: &str) -> Result<usize, String> {
        self.outline.find(id).ok_or_else(|| "that node is no longer in the tree".to_owned())
    }

    pub fn node_mut(&mut self, row: usize) -> Result<&mut Node, String> {
        let path: Vec<_> =
            self.outline.lineage(row).map(|row| self.outline.rows[row].index).collect();
        let root = self.document.root.as_mut();
        let node = path
            .iter()
            .rev()
            .skip(1)
            .fold(root, |node, &index| node?.children_mut().get_mut(index));
        node.ok_or_else(|| "that node is no longer in the tree".to_owned())
    }

    /// Replaces `count` nodes at a spot with others.
    fn splice(
        &mut self,
        spot: &Spot,
        count: usize,
        mut nodes: Vec<Node>,
    ) -> Result<Vec<Id>, String> {
        let ids = nodes.iter().map(id_of).collect();
        let Some(parent) = &spot.parent else {
            if nodes.len() + usize::from(self.document.root.is_some()) > 1 + count {
                return Err(
                    "a tree has one root; wrap it in a Sequence or a Fallback first".to_owned()
                );
            }
            self.document.root = nodes.pop();
            return Ok(ids);
        };
        let row = self.find(parent)?;
        let most = self.outline.rows[row].kind.map_or(usize::MAX, |kind| kind.arity.most());
        let parent = self.node_mut(row)?;
        if nodes.len() > count && parent.children().len() + nodes.len() - count > most {
            let limit = match most {
                0 => "takes no children".to_owned(),
                1 => "takes one child; wrap that child in a Sequence first".to_owned(),
                _ => format!("takes at most {most} children"),
            };
            return Err(format!("{} {limit}", title(parent)));
        }
        let start = spot.index.min(parent.children().len() - count);
        parent.children_mut().splice(start..start + count, nodes);
        Ok(ids)
    }

    fn add_key(&mut self, name: &str) -> Result<(), String> {
        if name.is_empty() || self.document.keys().iter().any(|key| key.name == name) {
            return Err(if name.is_empty() {
                "it needs a name".to_owned()
            } else {
                format!("there is a key `{name}` already")
            });
        }
        // There is no telling what a list's items or an event's payload will be.
        let receives = self.document.nodes().any(|node| node.text("into") == Some(name));
        let mut key = Key::new(name, if receives { KeyType::Any } else { KeyType::Number });
        if !receives {
            key.default = 0.into();
        }
        self.document.set_key(&key);
        Ok(())
    }

    fn insert_copies(&mut self, spot: &Spot, mut nodes: Vec<Node>) -> Result<Vec<Id>, String> {
        for node in &mut nodes {
            self.renew(node);
        }
        self.splice(spot, 0, nodes)
    }

    fn nodes(&self, rows: &[usize]) -> Vec<Node> {
        rows.iter().map(|&row| self.outline.rows[row].node.clone()).collect()
    }

    fn take_out(&mut self, rows: &[usize]) {
        for &row in rows.iter().rev() {
            // Taking a node out cannot overfill its parent.
            self.splice(&self.outline.beside(row, 0), 1, Vec::new()).ok();
        }
    }

    /// The canvas shows no comments, so nobody who deletes a node there can have meant them to go.
    fn keep_comments_of(&mut self, ids: &[Id]) -> Result<(), String> {
        for row in self.outline.outermost(ids) {
            let removed = &self.outline.rows[row];
            match removed.parent {
                Some(parent) => self.node_mut(parent)?.keep_comments_of(&removed.node),
                None => self.document.keep_comments_of(&removed.node),
            }
        }
        Ok(())
    }

    /// Selects what is now nearest, so that the keyboard has somewhere to go on from.
    fn remove(&mut self, ids: &[Id]) -> Vec<Id> {
        let rows = self.outline.outermost(ids);
        self.take_out(&rows);
        let Some((first, parent)) =
            rows.first().and_then(|&first| Some((first, self.outline.rows[first].parent?)))
        else {
            return Vec::new();
        };
        let (before, after): (Vec<_>, Vec<_>) = self
            .outline
            .children(parent)
            .filter(|row| rows.binary_search(row).is_err())
            .partition(|&row| row < first);
        vec![self.outline.rows[*after.first().or(before.last()).unwrap_or(&parent)].id.clone()]
    }

    fn relocate(&mut self, ids: &[Id], mut spot: Spot) -> Result<Vec<Id>, String> {
        let rows = self.outline.outermost(ids);
        let parent = spot.parent.as_ref().map(|parent| self.find(parent)).transpose()?;
        if parent
            .is_some_and(|parent| self.outline.lineage(parent).any(|above| rows.contains(&above)))
        {
            return Err("a node cannot be moved under itself".to_owned());
        }
        spot.index -= rows
            .iter()
            .map(|&row| &self.outline.rows[row])
            .filter(|row| row.parent == parent && row.index < spot.index)
            .count();
        self.take_out(&rows);
        let outline = Outline::of(&self.document);
        let mut rest = TreeEditor::new(self.document.clone(), &outline);
        let moved = rest.splice(&spot, 0, self.nodes(&rows))?;
        self.document = rest.document;
        Ok(moved)
    }

    fn duplicate(&mut self, ids: &[Id]) -> Result<Vec<Id>, String> {
        let rows = self.outline.outermost(ids);
        let spot = rows.last().and_then(|&last| self.outline.spot_after(last));
        self.insert_copies(
            &spot.ok_or("there is no room for a copy; wrap the node in a Sequence first")?,
            self.nodes(&rows),
        )
    }

    fn wrap(&mut self, ids: &[Id], kind: &'static Kind) -> Result<Vec<Id>, String> {
        let rows = self.outline.outermost(ids);
        let &first = rows.first().ok_or("select the nodes to wrap")?;
        if rows.iter().any(|&row| self.outline.rows[row].parent != self.outline.rows[first].parent)
        {
            return Err("only nodes with the same parent can be wrapped together".to_owned());
        }
        if rows.len() > kind.arity.most() {
            return Err(format!("{} cannot hold {} nodes", kind.name, rows.len()));
        }
        let mut wrapper = blank(kind);
        let mut inner = self.nodes(&rows);
        self.renew(&mut wrapper);
        hand_over(&mut inner[0], &mut wrapper);
        *wrapper.children_mut() = inner;
        self.take_out(&rows[1..]);
        self.splice(&self.outline.beside(first, 0), 1, vec![wrapper])
    }

    fn unwrap(&mut self, id: &str) -> Result<Vec<Id>, String> {
        let row = self.find(id)?;
        let mut wrapper = self.outline.rows[row].node.clone();
        let mut inner = std::mem::take(wrapper.children_mut());
        let first = inner.first_mut().ok_or("this node has nothing inside it")?;
        hand_over(&mut wrapper, first);
        first.inherit_comments(&wrapper);
        self.splice(&self.outline.beside(row, 0), 1, inner)
    }

    /// Keeps the children, and whichever fields the new kind has too.
    fn change_kind(&mut self, id: &str, kind: &'static Kind) -> Result<(), String> {
        let node = self.node_mut(self.find(id)?)?;
        if node.children().len() > kind.arity.most() {
            return Err(format!("{} cannot hold this node's children", kind.name));
        }
        let old = Kind::named(node.kind());
        for field in old.map_or(&[][..], |old| old.fields) {
            if kind.field(field.name).is_none_or(|new| new.ty != field.ty) {
                node.set_field(field.name, None);
            }
        }
        if old.is_none() {
            keep_origin_in_note(node);
        }
        node.set_kind(kind);
        for (name, value) in blank(kind).fields().named() {
            if node.field(name).is_none() && !(name == "lua" && node.field("leaf").is_some()) {
                node.set_field(name, Some(value.clone()));
            }
        }
        Ok(())
    }
}

/// Moves what an import's placeholder was, and what it was given, from its fields to its note. The note's "To do" is done.
fn keep_origin_in_note(node: &mut Node) {
    let was = node.text("was").unwrap_or(node.kind()).to_owned();
    let origin = match node.field("args") {
        Some(args) => format!("It was a {was}, with {args}."),
        None if node.is_placeholder() => format!("It was a {was}."),
        None => return,
    };
    let lines = node.text("note").into_iter().flat_map(str::lines);
    let kept = lines.filter(|line| !(line.starts_with("To do:") && line.contains("placeholder")));
    let note = kept.chain([origin.as_str()]).collect::<Vec<_>>().join("\n");
    node.set_field("note", Some(Literal::Text(note)));
    node.set_field("was", None);
    node.set_field("args", None);
}

/// Gives a field's new value, after `None` for each that it stands in for.
fn with_displaced(row: &Row, field: &str, value: Option<Literal>) -> Fields {
    let kind = row.kind.filter(|_| value.is_some());
    let names_one_tree = field == "tree" && value.as_ref().and_then(Literal::as_text).is_some();
    let displaced = if names_one_tree { &["among"] } else { displaced_by(field) };
    let displaced =
        displaced.iter().filter(|other| kind.is_some_and(|kind| kind.field(other).is_some()));
    displaced.map(|&other| (other.to_owned(), None)).chain([(field.to_owned(), value)]).collect()
}

/// Changes some arguments as others have changed from `before` to `after`.
fn with_changes(mut args: Entries, before: &Entries, after: &Entries) -> Option<Literal> {
    for (name, _) in before.named().chain(after.named()) {
        if before.get(name) != after.get(name) {
            args.put(name, after.get(name).cloned());
        }
    }
    (!args.is_empty()).then_some(Literal::Map(args))
}

/// The fields that make no sense once this one is given.
fn displaced_by(field: &str) -> &'static [&'static str] {
    match field {
        "leaf" => &["lua", "event", "args"],
        "lua" => &["leaf", "event", "args", "value"],
        "event" => &["leaf", "lua", "args"],
        "tree" => &["args"],
        "value" => &["lua"],
        "seconds" => &["turns"],
        "turns" => &["seconds"],
        _ => &[],
    }
}
