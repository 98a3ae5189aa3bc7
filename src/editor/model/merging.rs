//! A tree with conflict markers, as two trees to pick between.
//!
//! The file stays the only truth. A pick is an edit that writes it again with one conflict less, so it can be undone and
//! saved, and the last pick leaves a plain tree.

use std::sync::Arc;

use tickwright_runtime::merge::{Base, Conflict, Picks, Side, merge};
use tickwright_runtime::{Document, decode};

use super::{Content, Edit, Outline, Workspace, ids};
use crate::disk::git;
use crate::text::conflicts;

pub struct Merging {
    pub path: String,
    /// The text that it was made from.
    text: Arc<str>,
    ancestor: Option<Document>,
    /// Ours and theirs, here and below.
    documents: [Document; 2],
    labels: [String; 2],
    pub sides: [SideView; 2],
}

/// The merged tree, with every conflict settled for one side.
pub struct SideView {
    /// Such as "Ours (HEAD)".
    pub title: String,
    pub outline: Arc<Outline>,
    /// They are the same on both sides but for their nodes, which are rows of this outline.
    pub conflicts: Vec<Conflict>,
}

impl Merging {
    /// Gives `None` unless the file has markers, and two trees can be had for its sides.
    pub fn of(workspace: &Workspace, path: &str) -> Option<Self> {
        let text =
            workspace.files.content(path).filter(|_| workspace.files.is_unmerged(path))?.text();
        let marked = conflicts::split(&text)?;
        let parse = |text: &str| Document::parse(path, text).ok();
        let staged = |stage| {
            let bytes = git::version_of(&workspace.folder.join(path), stage).ok()?;
            parse(&decode(path, &bytes).ok()?)
        };
        let (ancestor, documents) = match marked.sides.each_ref().map(|side| parse(side)) {
            [Some(ours), Some(theirs)] => {
                (marked.base.as_deref().and_then(parse).or_else(|| staged(":1")), [ours, theirs])
            }
            // Merging by lines can leave a bracket on the wrong side of a marker.
            _ => (staged(":1"), [staged(":2")?, staged(":3")?]),
        };
        let view = |side: Side, name: &str| {
            let base = ancestor.as_ref().map_or(Base::Unknown, Base::Ancestor);
            let mut merged = merge(base, &documents[0], &documents[1], &Picks::all(side));
            ids::complete(&mut merged.document, path);
            let label = &marked.labels[side as usize];
            let is_telling = !label.is_empty() && !label.eq_ignore_ascii_case(name);
            SideView {
                title: if is_telling { format!("{name} ({label})") } else { name.to_owned() },
                outline: Arc::new(Outline::of(&merged.document)),
                conflicts: merged.conflicts,
            }
        };
        let sides = [view(Side::Ours, "Ours"), view(Side::Theirs, "Theirs")];
        Some(Self {
            path: path.to_owned(),
            text,
            ancestor,
            documents,
            labels: marked.labels,
            sides,
        })
    }

    /// Whether the file is still as it was when this was made.
    pub fn is_current(&self, workspace: &Workspace) -> bool {
        matches!(workspace.files.content(&self.path), Some(Content::Text(text)) if Arc::ptr_eq(text, &self.text))
    }

    pub fn conflicts(&self) -> &[Conflict] {
        &self.sides[0].conflicts
    }

    /// Gives the edit that settles one conflict for a side, or with `None` all of them.
    pub fn pick(&self, conflict: Option<&Conflict>, side: Side) -> Edit {
        let base = self.ancestor.as_ref().map_or(Base::Unknown, Base::Ancestor);
        let [ours, theirs] = Side::BOTH.map(|usual| {
            let picks = match conflict {
                Some(conflict) if usual != side => {
                    Picks { usual, exceptions: vec![conflict.topic.clone()] }
                }
                Some(_) => Picks::all(usual),
                None => Picks::all(side),
            };
            merge(base, &self.documents[0], &self.documents[1], &picks).document.to_ron()
        });
        let text = conflicts::join([&ours, &theirs], self.labels.each_ref().map(String::as_str));
        Edit::Write("picking a side", vec![(self.path.clone(), text)])
    }
}
