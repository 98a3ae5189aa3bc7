//! The kinds of node, as data. The compiler, the printer, the editor's palette and inspector, and
//! the manual's node reference all read this one table.

mod table;

use crate::LeafKind;

/// A kind of node, such as `Sequence`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Kind {
    /// The kind's spelling in a tree file.
    pub name: &'static str,
    /// The group that it belongs to.
    pub family: Family,
    /// The children that it takes.
    pub arity: Arity,
    /// What it does, in a sentence or two.
    pub doc: &'static str,
    /// A use of it, as RON.
    pub example: &'static str,
    /// The kind's own fields. Every node also takes those of [`Field::COMMON`].
    pub fields: &'static [Field],
    /// A field that it reads from each of its children, such as `weight`. Keeping it on the child
    /// means that it stays with the child when the order changes.
    pub child_field: Option<&'static Field>,
}

impl Kind {
    /// Every kind, family by family.
    pub const ALL: &[Self] = table::KINDS;

    /// What stands in for a node that is disabled but holds a place.
    pub(crate) const FAIL: &Self = &table::FAIL;

    /// Finds the kind with this spelling.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|kind| kind.name == name)
    }

    /// Finds one of the kind's own fields.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

/// A group of kinds that behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Picks up at the child that was running.
    Resuming,
    /// Starts from its first child on every tick.
    Reactive,
    /// Picks a child by score, by chance or by a key.
    Choosing,
    /// Changes what its one child does.
    Decorator,
    /// A node that has no children.
    Leaf,
}

/// The children that a kind takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arity {
    /// The node takes no children.
    None,
    /// Exactly one, written `child:`.
    One,
    /// The node takes any number of children.
    Many,
    /// One for each of these roles, in order. The last may be left out.
    Slots(&'static [&'static str]),
}

impl Arity {
    /// The most children allowed.
    pub fn most(self) -> usize {
        match self {
            Self::None => 0,
            Self::One => 1,
            Self::Many => usize::MAX,
            Self::Slots(roles) => roles.len(),
        }
    }
}

/// A field of a node.
#[derive(Debug)]
#[non_exhaustive]
pub struct Field {
    /// The field's spelling in a tree file.
    pub name: &'static str,
    /// What the field holds.
    pub ty: FieldType,
    /// Whether the node is an error without it.
    pub required: bool,
    /// What the field means.
    pub doc: &'static str,
}

impl Field {
    /// The fields that every node takes.
    pub const COMMON: &[Self] = table::COMMON;
    /// The fields that some kinds read from their children.
    pub const CARRIED: &[&Self] = table::CARRIED;

    /// Whether its text is the name of an event.
    pub fn names_event(&self) -> bool {
        matches!(self.name, "event" | "reset_on_event")
    }

    /// Checks a number, whether written in the tree or read from a key.
    pub(crate) fn check_number(&self, number: f64) -> Result<(), String> {
        let (max, whole) = match self.ty {
            FieldType::Number { max, whole } => (max, whole),
            _ => (crate::limits::MAX_NODES as f64, true),
        };
        let rule = if number < 0.0 {
            "at least 0".to_owned()
        } else if number > max {
            format!("at most {max}")
        } else if whole && number.fract() != 0.0 {
            "a whole number".to_owned()
        } else {
            return Ok(());
        };
        Err(format!("`{}` must be {rule}, but it is {number}", self.name))
    }
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldType {
    /// `true` or `false`.
    Bool,
    /// Text.
    Text,
    /// A number from zero to `max`, or a `Key` that holds one.
    Number {
        /// The largest value that is allowed.
        max: f64,
        /// Whether it must be whole.
        whole: bool,
    },
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// `All`, `Any` or `Count(n)`.
    Threshold,
    /// The name of a leaf of this kind.
    Leaf(LeafKind),
    /// Inline Lua.
    Lua,
    /// Values or `Key`s, by name.
    Args,
    /// Where a list or score comes from: a leaf's name, `Leaf("name", {args})`, `Lua("expression")`,
    /// a `Key` or a plain value.
    Source(LeafKind),
    /// The name of a blackboard key.
    KeyName,
    /// A list of the names of blackboard keys.
    KeyNames,
    /// The name of a tree, or a `Key` that holds one.
    Tree,
    /// Any value, or a `Key`.
    Value,
    /// `(low, high)`, by name.
    Ranges,
    /// A list of the names of trees.
    Trees,
}

/// Says where a field goes in canonical output. Unknown ones keep their order, at the end.
pub(crate) fn field_rank(kind: Option<&Kind>, name: &str) -> usize {
    Field::COMMON
        .iter()
        .chain(Field::CARRIED.iter().copied())
        .chain(kind.map_or(&[][..], |kind| kind.fields))
        .position(|field| field.name == name)
        .unwrap_or(usize::MAX)
}
