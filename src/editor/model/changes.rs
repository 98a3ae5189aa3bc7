//! How a tree differs from its last commit.

use tickwright_runtime::merge::{Base, Conflict, Difference, Picks, Side, merge};
use tickwright_runtime::{Document, decode};

use super::{Edit, Workspace};
use crate::disk::git;
use crate::text::words::{capitalised, clipped};

pub struct Changes {
    pub path: String,
    /// The error says why there is none, in words that follow "since".
    pub committed: Result<Document, String>,
    /// Ours is the tree as it is now, and theirs is the commit.
    pub list: Vec<Conflict>,
    /// The workspace's revision that the list is for.
    revision: Option<u64>,
}

impl Changes {
    /// Asks git for the tree at a path.
    pub fn of(workspace: &Workspace, path: &str) -> Self {
        let committed = git::version_of(&workspace.folder.join(path), "HEAD").and_then(|bytes| {
            let parsed = decode(path, &bytes).and_then(|text| Document::parse(path, &text));
            parsed.map_err(|error| format!("its last commit cannot be read: {}", error.message()))
        });
        let mut changes =
            Self { path: path.to_owned(), committed, list: Vec::new(), revision: None };
        changes.follow(workspace);
        changes
    }

    /// Compares again, if anything has been edited.
    pub fn follow(&mut self, workspace: &Workspace) {
        if self.revision.replace(workspace.revision) == Some(workspace.revision) {
            return;
        }
        self.list = match (workspace.files.document(&self.path), &self.committed) {
            (Ok(now), Ok(committed)) => {
                merge(Base::Ours, now, committed, &Picks::all(Side::Ours)).conflicts
            }
            _ => Vec::new(),
        };
    }

    /// Gives the changes to the node of a row. If it has none, they are the deletions of its children.
    pub fn of_row(&self, row: usize) -> Vec<&Conflict> {
        let own: Vec<_> = self.list.iter().filter(|change| change.nodes.contains(&row)).collect();
        let below = || self.list.iter().filter(|change| change.under == Some(row)).collect();
        if own.is_empty() { below() } else { own }
    }

    /// Gives the edit that takes some changes back.
    pub fn revert(&self, workspace: &Workspace, changes: &[&Conflict]) -> Result<Edit, String> {
        let committed = self
            .committed
            .as_ref()
            .map_err(|why| format!("nothing can be reverted, since {why}"))?;
        if changes.is_empty() {
            return Err("this node is as it was in the last commit".to_owned());
        }
        let exceptions = changes.iter().map(|change| change.topic.clone()).collect();
        let now = workspace.files.document(&self.path)?;
        let reverted = merge(Base::Ours, now, committed, &Picks { usual: Side::Ours, exceptions });
        Ok(Edit::Write("reverting a change", vec![(self.path.clone(), reverted.document.to_ron())]))
    }
}

/// Says what a change is, in a sentence without its full stop.
pub fn in_words(change: &Conflict) -> String {
    let about = capitalised(&change.about);
    let [now, then] = change.sides.each_ref().map(|side| clipped(side, 60));
    match change.difference {
        Difference::Added => format!("{about} was added"),
        Difference::Removed => format!("{about} was deleted"),
        Difference::Moved | Difference::Changed => format!("{about} was {then}, and is now {now}"),
    }
}
