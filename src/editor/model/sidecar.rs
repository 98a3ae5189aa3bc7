//! The editor's own files in a project, which git ignores: how each tree is being looked at, and
//! the recovery journals.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Breakpoints, Id};
use crate::disk::save;
use crate::project;

const VIEWS: &str = "views.json";
/// The version of every file in the folder.
const FORMAT: u64 = 1;

pub(super) enum Stored<T> {
    Read(T),
    Newer,
    /// Missing or damaged.
    Unusable,
}

pub(super) fn load<T: DeserializeOwned>(file: &Path) -> Stored<T> {
    let json: serde_json::Value = std::fs::read(file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    match json["format"].as_u64() {
        Some(FORMAT) => serde_json::from_value(json).map_or(Stored::Unusable, Stored::Read),
        Some(FORMAT..) => Stored::Newer,
        _ => Stored::Unusable,
    }
}

pub(super) fn store(file: &Path, content: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_value(content)?;
    json["format"] = FORMAT.into();
    save::write(file, &json.to_string())
}

/// How one tree is being looked at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeView {
    /// The point of the tree in the middle of the canvas, and the zoom. With `None` the canvas chooses them.
    pub camera: Option<([f32; 2], f32)>,
    /// The branches that are folded, and the `Subtree` nodes that are open in place.
    #[serde(rename = "folded")]
    pub toggled: BTreeSet<Id>,
}

/// What was open in a project, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sidecar {
    pub trees: BTreeMap<String, TreeView>,
    /// The tabs, in order, and the chosen one among the trees and among the texts.
    pub open: Vec<String>,
    pub tree: Option<String>,
    pub text: Option<String>,
    pub top_down: bool,
    pub wraps_lines: bool,
    pub breakpoints: Breakpoints,
    /// Lua expressions.
    pub watches: Vec<String>,
}

impl Sidecar {
    /// Also says whether the file is a newer release's, in which case it is neither used nor written.
    pub fn read(project: &Path) -> (Self, bool) {
        match load(&project.join(project::SCRATCH).join(VIEWS)) {
            Stored::Read(sidecar) => (sidecar, false),
            other => (Self::default(), matches!(other, Stored::Newer)),
        }
    }

    pub fn write(&self, project: &Path) -> Result<()> {
        match Self::read(project) {
            (stored, is_newer) if is_newer || stored == *self => Ok(()),
            _ => store(&project::scratch(project)?.join(VIEWS), self),
        }
    }
}
