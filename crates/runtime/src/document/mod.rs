//! A tree as its author wrote it.
//!
//! A document may be invalid and still opens, edits and saves: unknown kinds and fields, missing
//! children and comments all survive. Only broken syntax or a newer format keeps a file from opening.

mod data;
mod deserialize;
mod keys;
mod literal;
pub mod merge;
mod node;
mod parse;
mod patch;
mod print;
mod scan;

pub use data::DataFile;
pub use keys::{Key, Scope};
pub use literal::{Entries, Literal};
pub(crate) use literal::{Entry, Span};
pub use node::Node;
use rustc_hash::FxHashSet;
use scan::{Numbers, Parsed, error};

use crate::Diagnostic;
use crate::limits::MAX_FILE_BYTES;
use crate::sources::{normalise, too_large};

/// The version of the tree file that this release reads and writes.
const FORMAT: f64 = 1.0;

/// The fields of `Tree(…)`, in canonical order.
pub(crate) const TREE_FIELDS: [&str; 4] = ["format", "world", "blackboard", "root"];

/// A tree file, with its comments.
///
/// ```
/// use tickwright_runtime::{Document, Literal};
///
/// let mut document = Document::parse("trees/idle.ron", "Tree(format: 1, root: Wait(seconds: 1))")?;
/// if let Some(root) = &mut document.root {
///     root.set_field("seconds", Some(Literal::Number(2.5)));
/// }
/// assert_eq!(document.to_ron(), "Tree(\n    format: 1,\n    root: Wait(seconds: 2.5),\n)\n");
/// # Ok::<(), tickwright_runtime::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The top node.
    pub root: Option<Node>,
    /// Everything else in `Tree(…)`, in canonical order.
    pub(crate) fields: Entries,
    /// Comments above the tree.
    opening: Vec<String>,
    /// Comments below the tree.
    closing: Vec<String>,
}

impl Default for Document {
    fn default() -> Self {
        let mut fields = Entries::default();
        fields.set("format", Literal::Number(FORMAT));
        Self { root: None, fields, opening: Vec::new(), closing: Vec::new() }
    }
}

impl Document {
    /// Reads a tree file. The `path` is only for the error.
    ///
    /// # Errors
    /// Fails on broken syntax, past a limit, or when the file's format is newer than this release.
    pub fn parse(path: &str, text: &str) -> Result<Self, Diagnostic> {
        if text.len() > MAX_FILE_BYTES {
            return Err(too_large(path));
        }
        let text = &normalise(text);
        // A newer format may have syntax that we do not know, so its number is looked at first.
        if let Some((format, span)) = parse::format(text) {
            refuse_newer(path, text, format, span)?;
        }
        let syntax = |error: Box<scan::SyntaxError>| {
            Diagnostic::error("syntax", path, error.message)
                .at(text, error.span)
                .with_help(error.help)
        };
        parse::parse(text, Numbers::Exact).and_then(Self::read).map_err(syntax)
    }

    fn read(file: parse::File) -> Parsed<Self> {
        let start = file.entry.span.range().start;
        let mut fields = match file.entry.value {
            Literal::Call(name, fields) if name == "Tree" || name.is_empty() => fields,
            _ => {
                let help = "a tree file reads `Tree(format: 1, root: …)`";
                return error(file.entry.span.range(), "this is not a tree", help);
            }
        };
        match fields.entry("format") {
            Some(format) if format.value == Literal::Number(FORMAT) => {}
            Some(other) => {
                return error(other.span.range(), "this is not a format", "write `format: 1`");
            }
            None => {
                let help = "add `format: 1,` as its first field";
                return error(start..start + 4, "this tree does not give its format", help);
            }
        }
        if fields.get("root").and_then(Literal::as_word) == Some("None") {
            fields.remove("root");
        }
        let root = fields.take("root").map(|root| Node::read(root, 1)).transpose()?;
        let mut document =
            Self { root, fields, opening: file.entry.comments.before, closing: file.closing };
        document.sort_fields();
        Ok(document)
    }

    /// The canonical text of the file.
    pub fn to_ron(&self) -> String {
        print::document(self)
    }

    /// Lists every node, each parent before its children. Diagnostics count nodes in this order.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.root.iter().flat_map(Node::nodes)
    }

    /// Keeps, at the end of the file, every comment of a root that has been taken out.
    pub fn keep_comments_of(&mut self, removed: &Node) {
        self.fields.closing.extend(removed.all_comments());
    }

    /// The world that the tree is written for, if it names one.
    pub fn world(&self) -> Option<&str> {
        self.fields.get("world")?.as_text()
    }

    /// Names the world, or with `None` makes the tree fit any.
    pub fn set_world(&mut self, world: Option<&str>) {
        self.set_field("world", world.map(Literal::from));
    }

    /// The declared blackboard keys, in order. A part that is wrong reads as its default.
    pub fn keys(&self) -> Vec<Key> {
        self.key_entries().iter().map(|entry| Key::read(entry, &mut drop)).collect()
    }

    /// Declares a key, or changes the one of that name.
    pub fn set_key(&mut self, key: &Key) {
        self.set_keys([key]);
    }

    /// Sets several keys like [`set_key`](Self::set_key), in time that grows only with their number.
    pub fn set_keys<'a>(&mut self, keys: impl IntoIterator<Item = &'a Key>) {
        self.edit_keys(|entries| {
            let mut taken: FxHashSet<_> =
                entries.named().map(|(name, _)| name.to_owned()).collect();
            for key in keys {
                if taken.insert(key.name.clone()) {
                    entries.items.push(Entry::new(Some(&key.name), key.to_literal(None)));
                } else {
                    entries.set(&key.name, key.to_literal(entries.get(&key.name)));
                }
            }
        });
    }

    /// Renames a key's declaration, unless the new name is taken. Its uses are left as they are.
    pub fn rename_key(&mut self, from: &str, to: &str) {
        self.edit_keys(|keys| keys.rename(from, to));
    }

    /// Removes a key's declaration. Its uses are left as they are.
    pub fn remove_key(&mut self, name: &str) {
        self.edit_keys(|keys| {
            keys.remove(name);
        });
    }

    pub(crate) fn key_entries(&self) -> &[Entry] {
        match self.fields.get("blackboard") {
            Some(Literal::Map(keys)) => &keys.items,
            _ => &[],
        }
    }

    fn edit_keys(&mut self, edit: impl FnOnce(&mut Entries)) {
        let mut keys = match self.fields.get("blackboard") {
            Some(Literal::Map(keys)) => keys.clone(),
            _ => Entries::default(),
        };
        edit(&mut keys);
        self.set_field("blackboard", (!keys.is_empty()).then_some(Literal::Map(keys)));
    }

    fn set_field(&mut self, name: &str, value: Option<Literal>) {
        self.fields.put(name, value);
        self.sort_fields();
    }

    fn sort_fields(&mut self) {
        let rank = |entry: &Entry| TREE_FIELDS.iter().position(|&name| name == entry.name());
        self.fields.items.sort_by_key(|entry| rank(entry).unwrap_or(usize::MAX));
    }
}

fn refuse_newer(path: &str, text: &str, format: f64, span: Span) -> Result<(), Diagnostic> {
    if format <= FORMAT {
        return Ok(());
    }
    let message = format!("this tree has format {format}, and this release reads up to {FORMAT}");
    Err(Diagnostic::error("newer-format", path, message)
        .at(text, span.range())
        .with_help("open it with a newer release of Tickwright".to_owned()))
}
