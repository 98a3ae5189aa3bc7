//! Every change that can be made to a project.

use std::sync::Arc;

use tickwright_arena::scenario::FOLDER;
use tickwright_arena::{UNWRITTEN, data_name};
use tickwright_runtime::{Document, FileKind, LeafKind, Literal, tree_name};
use tickwright_world::lua;

use super::catalog::leaf_node;
use super::effect::Effect;
use super::history::{FileRename, StepKind};
use super::{
    Content, Files, Id, Named, Outline, Spot, TreeOp, cards, decks, file_path, maps, npcs, rename,
    scenarios, subtrees,
};
use crate::project::Template;
use crate::text::lua_text::quoted;
use crate::text::syntax;

/// One change to the project, which is one undo step. Its paths are within the project.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Tree(String, TreeOp),
    SetText(String, Arc<str>),
    /// Opens as a tree a file that was being mended as text.
    Reparse(String),
    Create {
        path: String,
        world: Option<String>,
    },
    Delete(String),
    /// Renames a file, and every call or `require` of it.
    RenameFile {
        from: String,
        to: String,
    },
    RenameLeaf {
        from: String,
        to: String,
    },
    RenameKey {
        tree: String,
        from: String,
        to: String,
    },
    /// Moves a branch to a new tree, and calls that in its place.
    Extract {
        tree: String,
        node: Id,
        into: String,
    },
    /// Replaces a `Subtree` node with a copy of the tree that it calls.
    Inline {
        tree: String,
        node: Id,
    },
    /// Writes a file with one working card of this name.
    NewCard(String),
    /// Replaces the card that has this id. A card of the starter's becomes the project's own.
    SetCard(String, Literal),
    /// Writes a scenario, under another name if this one is taken.
    NewScenario {
        name: String,
        text: String,
    },
    /// Writes a scenario for a designer to fill in, under the name that they have typed.
    WrittenScenario {
        name: String,
        text: String,
    },
    /// Writes a deck that is empty, or a copy of `like`.
    NewDeck {
        name: String,
        like: Option<String>,
    },
    /// Sets how many copies of a card a deck has. A deck of the starter's becomes the project's own.
    SetCopies {
        deck: String,
        card: String,
        copies: usize,
    },
    /// Writes an NPC that is a copy of `like`.
    NewNpc {
        name: String,
        like: String,
    },
    /// Sets a field, or an entry of one, to some RON. An NPC of the starter's becomes the project's own.
    SetNpc {
        name: String,
        field: Vec<String>,
        value: String,
    },
    /// Writes a map that is a copy of `like`.
    NewMap {
        name: String,
        like: String,
    },
    /// Sets some cells of a map to a tile. A map of the starter's becomes the project's own.
    Paint {
        map: String,
        cells: Vec<[usize; 2]>,
        tile: char,
    },
    /// Copies a template's world, with its trees, scripts and scenarios.
    NewWorld {
        name: String,
        like: Template,
    },
    /// Writes the files of a world that began as a sandbox, none of which may be there.
    WorldFromSandbox(Vec<(String, String)>),
    /// Writes text files, over any that are there.
    Write(&'static str, Vec<(String, String)>),
    /// Writes a working leaf, and puts it to use.
    NewLeaf {
        kind: LeafKind,
        name: String,
        tree: String,
        home: Home,
    },
}

/// Where a new leaf is first used.
#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    /// The leaf gets a node of its own at this spot.
    At(Spot),
    /// The leaf goes in a field of a node.
    In(Id, &'static str),
    /// The tree names the leaf already, and so is left as it is.
    InUse,
}

impl Edit {
    /// Gives the words that follow "Undo" in the menu.
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Tree(_, op) => op.label(),
            Self::SetText(..) => "typing",
            Self::Reparse(_) => "opening as a tree",
            Self::Create { .. }
            | Self::NewCard(_)
            | Self::NewDeck { .. }
            | Self::NewNpc { .. }
            | Self::NewMap { .. } => "making a file",
            Self::NewWorld { .. } | Self::WorldFromSandbox(_) => "making a world",
            Self::Paint { .. } => "painting",
            Self::Write(label, _) => label,
            Self::SetCard(..) => "changing a card",
            Self::SetNpc { .. } => "changing an NPC",
            Self::SetCopies { .. } => "changing a deck",
            Self::NewScenario { .. } | Self::WrittenScenario { .. } => "making a test",
            Self::Delete(_) => "deleting a file",
            Self::RenameFile { .. } | Self::RenameLeaf { .. } | Self::RenameKey { .. } => {
                "renaming"
            }
            Self::Extract { .. } => "extracting a subtree",
            Self::Inline { .. } => "inlining a subtree",
            Self::NewLeaf { .. } => "making a leaf",
        }
    }

    pub(super) fn step_kind(&self) -> StepKind {
        match self {
            Self::RenameFile { from, to } => {
                StepKind::Rename(FileRename { from: from.clone(), to: to.clone() })
            }
            _ => StepKind::Ordinary,
        }
    }

    /// Works out the new contents, or says why the edit cannot be made. Nothing is changed.
    pub(super) fn effect(
        self,
        files: &Files,
        outline_of: &dyn Fn(&str) -> Arc<Outline>,
    ) -> Result<Effect, String> {
        let rewrite =
            |(path, text): (String, String)| Effect::of(&path, Some(Content::Text(text.into())));
        match self {
            Self::Tree(path, op) => in_tree(files, &path, &outline_of(&path), op),
            Self::SetText(path, text) => match files.content(&path) {
                Some(Content::Text(_)) => Ok(Effect::of(&path, Some(Content::Text(text)))),
                _ => Err(format!("{path} cannot be edited as text")),
            },
            Self::Reparse(path) => {
                let text = files.content(&path).map(Content::text).unwrap_or_default();
                Document::parse(&path, &text).map_err(|error| error.message().to_owned())?;
                Ok(Effect::of(&path, Some(Content::read(&path, Ok(&text)))))
            }
            Self::Create { path, world } => new_empty_file(files, &path, world.as_deref()),
            Self::NewCard(name) => {
                let (path, text) = cards::new_card(files, &name)?;
                new_text(files, &path, text.into())
            }
            Self::SetCard(id, card) => cards::with_card(files, &id, card).map(rewrite),
            Self::NewScenario { name, text } => {
                new_text(files, &free_scenario_path(files, &name), text.into())
            }
            Self::WrittenScenario { name, text } => {
                let name = data_name(&name).replace(' ', "_");
                new_text(files, &format!("{FOLDER}{name}.ron"), text.into())
            }
            Self::NewDeck { name, like } => {
                new_text(files, &decks::path_of(&name), decks::copy_of(files, like.as_deref()))
            }
            Self::SetCopies { deck, card, copies } => {
                decks::with_copies(files, &deck, &card, copies).map(rewrite)
            }
            Self::NewNpc { name, like } => {
                let like = npcs::all(files).remove(&like).ok_or("there is no NPC to copy")?;
                new_text(files, &npcs::path_of(&name), like.text)
            }
            Self::SetNpc { name, field, value } => {
                npcs::with_setting(files, &name, &field, &value).map(rewrite)
            }
            Self::NewMap { name, like } => {
                new_text(files, &maps::path_of(&name), maps::source(files, &like)?.1)
            }
            Self::Paint { map, cells, tile } => {
                maps::painted(files, &map, &cells, tile).map(rewrite)
            }
            Self::NewWorld { name, like } => new_world(files, &name, like),
            Self::WorldFromSandbox(written) => world_from_sandbox(files, written),
            Self::Write(_, written) => overwrite(files, written),
            Self::Delete(path) => movable(files, &path).map(|_| Effect::of(&path, None)),
            Self::RenameFile { from, to } => rename_file(files, &from, &to),
            Self::RenameLeaf { from, to } => rename::leaf(files, &from, &to)
                .map(|effect| scenarios::rename(files, effect, Named::Leaf, &from, &to)),
            Self::RenameKey { tree, from, to } => rename::key(files, &tree, &from, &to)
                .map(|effect| scenarios::rename(files, effect, Named::Key, &from, &to)),
            Self::Extract { tree, node, into } => check_free(files, &into)
                .and_then(|()| subtrees::extract(files, &tree, &outline_of(&tree), &node, &into)),
            Self::Inline { tree, node } => {
                subtrees::inline(files, &tree, &outline_of(&tree), &node)
            }
            Self::NewLeaf { kind, name, tree, home } => {
                new_leaf(files, &tree, &outline_of(&tree), kind, &name, home)
            }
        }
    }
}

fn in_tree(files: &Files, path: &str, outline: &Outline, op: TreeOp) -> Result<Effect, String> {
    let (document, selection) = op.apply(files.document(path)?, outline)?;
    Ok(Effect { selection, ..Effect::of(path, Some(Content::Tree(document))) })
}

fn new_empty_file(files: &Files, path: &str, world: Option<&str>) -> Result<Effect, String> {
    if FileKind::of(path) != Some(FileKind::Tree) {
        return new_text(files, path, "".into());
    }
    check_free(files, path)?;
    let mut document = Document::default();
    document.set_world(world);
    Ok(Effect::of(path, Some(Content::Tree(document))))
}

/// Gives the path for a scenario of this name, with a number added if that is taken.
fn free_scenario_path(files: &Files, name: &str) -> String {
    let mut paths = (1..1000).map(|copy| match copy {
        1 => format!("{FOLDER}{name}.ron"),
        _ => format!("{FOLDER}{name}_{copy}.ron"),
    });
    paths.find(|path| check_free(files, path).is_ok()).unwrap_or_default()
}

fn new_world(files: &Files, name: &str, like: Template) -> Result<Effect, String> {
    if !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return Err("a world's name has only letters, digits, `_` and `-`".to_owned());
    }
    let is_taken = |leaf: &str| rename::check_leaf_name(files, leaf).is_err();
    new_files(files, like.as_world(name, is_taken))
}

fn world_from_sandbox(files: &Files, written: Vec<(String, String)>) -> Result<Effect, String> {
    if !written.iter().any(|(path, _)| lua::world_at(path).is_some()) {
        return Err("this world's name cannot be a folder's; give the tree another".to_owned());
    }
    new_files(files, written)
}

fn overwrite(files: &Files, written: Vec<(String, String)>) -> Result<Effect, String> {
    let mut effect = Effect::default();
    for (path, text) in written {
        if files.content(&path).is_some() {
            movable(files, &path)?;
        } else {
            check_free(files, &path)?;
        }
        effect.put(&path, Content::read(&path, Ok(&text)));
    }
    Ok(effect)
}

fn rename_file(files: &Files, from: &str, to: &str) -> Result<Effect, String> {
    check_free_but_for(files, to, (from != to).then_some(from))?;
    let effect = rename::file(files, from, to, movable(files, from)?)?;
    Ok(scenarios::rename(files, effect, Named::Tree, &tree_name(from), &tree_name(to)))
}

fn new_leaf(
    files: &Files,
    tree: &str,
    outline: &Outline,
    kind: LeafKind,
    name: &str,
    home: Home,
) -> Result<Effect, String> {
    if home != Home::InUse {
        rename::check_leaf_name(files, name)?;
    }
    let mut effect = match home {
        Home::At(spot) => {
            let insert = TreeOp::Insert(spot, Vec::from_iter(leaf_node(kind, name)));
            in_tree(files, tree, outline, insert)?
        }
        Home::In(node, field) => {
            let row = outline.row(&node).ok_or("that node is no longer in the tree")?;
            in_tree(files, tree, outline, TreeOp::set_field(row, field, Some(name.into())))?
        }
        Home::InUse => Effect::default(),
    };
    let (path, text) = with_new_leaf(files, tree, kind, name)?;
    effect.put(&path, Content::Text(text.into()));
    Ok(effect)
}

fn new_text(files: &Files, path: &str, text: Arc<str>) -> Result<Effect, String> {
    check_free(files, path).map(|()| Effect::of(path, Some(Content::Text(text))))
}

fn new_files(files: &Files, written: Vec<(String, String)>) -> Result<Effect, String> {
    let mut effect = Effect::default();
    for (path, text) in written {
        check_free(files, &path)?;
        effect.put(&path, Content::read(&path, Ok(&text)));
    }
    Ok(effect)
}

fn check_free(files: &Files, path: &str) -> Result<(), String> {
    check_free_but_for(files, path, None)
}

/// Checks that a new file can have this path. `leaving` is a file that is about to give up its name.
fn check_free_but_for(files: &Files, path: &str, leaving: Option<&str>) -> Result<(), String> {
    let (stem, _) = path.rsplit_once('.').unwrap_or((path, ""));
    if stem.split('/').any(|part| part.trim().is_empty()) {
        return Err("it needs a name".to_owned());
    }
    if FileKind::of(path).is_none() {
        return Err(
            "a name cannot start with `.`, `#` or `~`, or look like a merge tool's leftover"
                .to_owned(),
        );
    }
    if let Some(odd) = path.chars().find(|&c| c.is_control() || "<>:\"|?*".contains(c)) {
        return Err(format!("a name cannot hold {odd:?}, which some systems forbid"));
    }
    // Windows and macOS would take two names that differ only in case for one file.
    let folded = data_name(path);
    match files.iter().find(|&(other, _)| Some(other) != leaving && data_name(other) == folded) {
        Some((other, _)) => Err(format!("{other} already exists")),
        None => Ok(()),
    }
}

/// Gives a file's content, unless the editor could not write it back.
fn movable<'a>(files: &'a Files, path: &str) -> Result<&'a Content, String> {
    match files.content(path) {
        Some(Content::Locked { why, .. }) => {
            Err(format!("{path} is left alone: {}", why.message()))
        }
        other => other.ok_or_else(|| format!("{path} does not exist")),
    }
}

/// Gives the path and the text of the script that is named after a tree, with a new leaf at its end.
fn with_new_leaf(
    files: &Files,
    tree: &str,
    kind: LeafKind,
    name: &str,
) -> Result<(String, String), String> {
    let path = file_path(FileKind::Script, &tree_name(tree));
    let existing = files
        .content(&path)
        .map(|_| movable(files, &path))
        .transpose()?
        .map(Content::text)
        .unwrap_or_default();
    let (doc, parameters, body) = match kind {
        LeafKind::Condition => ("True when", "ctx, args", "return true"),
        LeafKind::List => ("The items that", "ctx, args", "return {}"),
        LeafKind::Score => ("Prefers", "ctx, args, item", "return 1"),
        _ => (
            "Does",
            "ctx, args",
            "-- Return nothing to succeed, or false and a reason to fail.\n    return true",
        ),
    };
    let leaf = format!(
        "{}({}, {{\n  doc = \"{doc} ...\",\n  run = function({parameters})\n    {body} -- This {UNWRITTEN}.\n  end,\n}})\n",
        kind.name(),
        quoted(name)
    );
    // A module ends with its `return`, and nothing may follow that.
    let split = syntax::final_return(&existing).unwrap_or(existing.len());
    let parts = [existing[..split].trim_end(), leaf.trim_end(), existing[split..].trim_end()];
    Ok((
        path,
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n",
    ))
}
