//! What the editor holds of each file.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickwright_arena::data_name;
use tickwright_runtime::{Diagnostic, Document, FileKind, Sources};

use crate::project::data_files::name_in;
use crate::text::conflicts;

/// A file's content. Cheap to clone, which is all that an undo step is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// Every node has an id of its own, whether or not it has one on disk yet.
    Tree(#[serde(serialize_with = "as_ron", deserialize_with = "from_ron")] Document),
    /// A script, a data file, or a tree that does not parse.
    Text(Arc<str>),
    /// What cannot be decoded, or was written by a newer release. It is shown and never written.
    Locked { text: Arc<str>, why: Diagnostic },
}

impl Content {
    pub fn read(path: &str, text: Result<&str, &Diagnostic>) -> Self {
        let text = match text {
            Ok(text) => text,
            Err(why) => return Self::Locked { text: "".into(), why: why.clone() },
        };
        match (FileKind::of(path) == Some(FileKind::Tree)).then(|| Document::parse(path, text)) {
            // Git may have put its markers within a text of several lines.
            Some(Ok(_)) if conflicts::split(text).is_some() => Self::Text(text.into()),
            Some(Ok(mut document)) => {
                super::ids::complete(&mut document, path);
                Self::Tree(document)
            }
            Some(Err(why)) if why.code() == "newer-format" => {
                Self::Locked { text: text.into(), why }
            }
            None if FileKind::of(path) == Some(FileKind::Data)
                && let Some(why) = tickwright_arena::newer_data(path, text) =>
            {
                Self::Locked { text: text.into(), why }
            }
            _ => Self::Text(text.into()),
        }
    }

    pub fn text(&self) -> Arc<str> {
        match self {
            Self::Tree(document) => document.to_ron().into(),
            Self::Text(text) | Self::Locked { text, .. } => text.clone(),
        }
    }

    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::Tree(document) => Some(document),
            _ => None,
        }
    }
}

fn as_ron<S: Serializer>(document: &Document, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&document.to_ron())
}

fn from_ron<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Document, D::Error> {
    Document::parse("", &String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// One path of the project.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct File {
    /// `None` once it is deleted.
    pub content: Option<Content>,
    /// What the disk held when it was last read or written. `None` if it has never been there.
    pub saved: Option<Content>,
    /// Whether the two differ.
    pub dirty: bool,
    /// Whether the disk changed under unsaved edits. Until that is settled, saving skips the file.
    pub conflict: bool,
    /// Another window's unsaved version, if two were recovered. Until one is picked, saving skips the file too.
    pub rival: Option<Rival>,
}

/// A recovered version of a file that is not the one in use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rival {
    pub content: Content,
    /// The path of a backup that holds it already, so that nothing done to the file can lose it.
    pub backup: String,
}

/// Every file of the project, by its path within the project.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files(pub BTreeMap<String, File>);

impl Files {
    pub fn content(&self, path: &str) -> Option<&Content> {
        self.0.get(path)?.content.as_ref()
    }

    /// Those that exist, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Content)> {
        self.0.iter().filter_map(|(path, file)| Some((path.as_str(), file.content.as_ref()?)))
    }

    pub fn trees(&self) -> impl Iterator<Item = (&str, &Document)> {
        self.iter().filter_map(|(path, content)| Some((path, content.document()?)))
    }

    pub fn scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter_map(|(path, content)| match content {
            Content::Text(text) if FileKind::of(path) == Some(FileKind::Script) => {
                Some((path, &**text))
            }
            _ => None,
        })
    }

    pub fn document(&self, path: &str) -> Result<&Document, String> {
        self.content(path)
            .and_then(Content::document)
            .ok_or_else(|| format!("{path} is not open as a tree"))
    }

    /// The path of the tree that a `Subtree` node names.
    pub fn tree_path(&self, name: &str) -> Option<&str> {
        let name = tickwright_runtime::tree_name(name);
        self.iter().map(|(path, _)| path).find(|path| {
            FileKind::of(path) == Some(FileKind::Tree)
                && tickwright_runtime::tree_name(path) == name
        })
    }

    /// The path and content of the deck, NPC, map or model of this name, in a folder such as `data/decks/`.
    pub fn data_file(&self, folder: &str, name: &str) -> Option<(&str, &Content)> {
        let wanted = Some(data_name(name));
        self.iter().find(|(path, _)| name_in(folder, path) == wanted)
    }

    /// What is on disk, with the unsaved edits.
    pub fn laid_over(&self, mut disk: Sources) -> Sources {
        for (path, file) in self.dirty() {
            match &file.content {
                Some(content) => disk.insert(path, &*content.text()),
                None => disk.remove(path),
            }
        }
        disk
    }

    /// Whether a file is a tree with git's conflict markers in it.
    pub fn is_unmerged(&self, path: &str) -> bool {
        FileKind::of(path) == Some(FileKind::Tree)
            && matches!(self.content(path), Some(Content::Text(text)) if conflicts::split(text).is_some())
    }

    pub fn is_dirty(&self, path: &str) -> bool {
        self.0.get(path).is_some_and(|file| file.dirty)
    }

    pub fn dirty(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().filter(|(_, file)| file.dirty).map(|(path, file)| (path.as_str(), file))
    }

    pub(super) fn set(&mut self, path: &str, content: Option<Content>) {
        let file = self.0.entry(path.to_owned()).or_default();
        file.dirty = content != file.saved;
        file.conflict &= file.dirty;
        file.rival.take_if(|_| !file.dirty);
        file.content = content;
    }
}

/// The path of a new file from the name that a person typed: `trees/guards/night.ron` from `guards/night`.
pub fn file_path(kind: FileKind, typed: &str) -> String {
    let (folder, extension) = match kind {
        FileKind::Script => ("scripts/", ".lua"),
        FileKind::Data => ("data/", ".ron"),
        FileKind::World => ("worlds/", ".lua"),
        _ => ("trees/", ".ron"),
    };
    let name = typed.trim().replace('\\', "/");
    let name = name.strip_prefix(folder).unwrap_or(&name);
    format!("{folder}{}{extension}", name.strip_suffix(extension).unwrap_or(name))
}
