//! A tree as the canvas shows it: with the subtrees that have been opened in place hung under their calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Outline, Row, TreeView, Workspace};

/// Subtrees that call others twice over could otherwise double the rows at each level.
const MOST_ROWS: usize = 20_000;

/// One appearance of a file's tree.
pub struct Graft {
    pub path: String,
    source: Arc<Outline>,
    /// Where each of the source's rows is among those that are shown.
    rows: Vec<usize>,
}

impl Graft {
    /// The shown row of its root, unless its tree is empty.
    pub fn root(&self) -> Option<usize> {
        self.rows.first().copied()
    }
}

#[derive(Default)]
pub struct Expanded {
    /// Ids may repeat in it, so its rows are looked up through [`rows_of`](Self::rows_of).
    pub outline: Arc<Outline>,
    /// The outermost tree first.
    pub grafts: Vec<Graft>,
    graft_of: Vec<usize>,
}

/// Where subtrees are found, and which are open.
#[derive(Clone, Copy)]
pub struct Subtrees<'a> {
    pub workspace: &'a Workspace,
    pub views: &'a BTreeMap<String, TreeView>,
}

impl Expanded {
    /// Expands the tree at a path with the subtrees that are open in it. With no `subtrees`, none is opened.
    pub fn of(path: &str, source: Arc<Outline>, subtrees: Option<Subtrees<'_>>) -> Self {
        let count = source.rows.len();
        let toggled =
            subtrees.and_then(|subtrees| subtrees.views.get(path)).map(|view| &view.toggled);
        let mut toggled_rows = toggled.into_iter().flatten().filter_map(|id| source.row(id));
        let Some(subtrees) = subtrees.filter(|_| toggled_rows.any(Row::is_call)) else {
            let graft =
                Graft { path: path.to_owned(), source: source.clone(), rows: (0..count).collect() };
            return Self { outline: source, grafts: vec![graft], graft_of: vec![0; count] };
        };
        let mut builder = Builder { subtrees, rows: Vec::new(), expanded: Self::default() };
        builder.graft(path, source, None, 0);
        Self { outline: Arc::new(Outline::of_rows(builder.rows)), ..builder.expanded }
    }

    /// Gives the path of the file that a row is written in.
    pub fn file_of(&self, row: usize) -> &str {
        &self.grafts[self.graft_of[row]].path
    }

    /// Gives each row at which a file's node is shown.
    pub fn rows_of<'a>(&'a self, file: &'a str, id: &'a str) -> impl Iterator<Item = usize> + 'a {
        let grafts = self.grafts.iter().filter(move |graft| graft.path == file);
        grafts.filter_map(move |graft| Some(graft.rows[graft.source.find(id)?]))
    }

    /// Gives the row of the call that a row was opened from, unless it is of the outermost tree.
    pub fn caller_of(&self, row: usize) -> Option<usize> {
        self.outline.rows[self.grafts[self.graft_of[row]].root()?].parent
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.grafts.iter().any(|graft| graft.path == path)
    }
}

struct Builder<'a> {
    subtrees: Subtrees<'a>,
    rows: Vec<Row>,
    expanded: Expanded,
}

impl Builder<'_> {
    fn graft(&mut self, path: &str, source: Arc<Outline>, caller: Option<usize>, index: usize) {
        let graft = self.expanded.grafts.len();
        self.expanded.grafts.push(Graft {
            path: path.to_owned(),
            source: source.clone(),
            rows: Vec::new(),
        });
        if !source.rows.is_empty() {
            self.add(graft, &source, 0, caller, index);
        }
    }

    fn add(
        &mut self,
        graft: usize,
        source: &Outline,
        from: usize,
        parent: Option<usize>,
        index: usize,
    ) {
        let written = &source.rows[from];
        let row = self.rows.len();
        let disabled = written.disabled || parent.is_some_and(|parent| self.rows[parent].disabled);
        self.rows.push(Row { parent, index, disabled, ..written.clone() });
        self.expanded.graft_of.push(graft);
        self.expanded.grafts[graft].rows.push(row);
        for (index, child) in source.children(from).enumerate() {
            self.add(graft, source, child, Some(row), index);
        }
        let view = self.subtrees.views.get(&self.expanded.grafts[graft].path);
        if written.is_call() && view.is_some_and(|view| view.toggled.contains(&written.id)) {
            let workspace = self.subtrees.workspace;
            let callees = written.node.trees().filter_map(|name| workspace.files.tree_path(name));
            for (index, callee) in callees.enumerate() {
                if self.rows.len() < MOST_ROWS && !self.is_within(row, callee) {
                    self.graft(callee, workspace.outline(callee), Some(row), index);
                }
            }
        }
        self.rows[row].end = self.rows.len();
    }

    /// Whether a row is written in a file, or is under a call from it. To open that file again would never end.
    fn is_within(&self, row: usize, path: &str) -> bool {
        let mut lineage = std::iter::successors(Some(row), |&row| self.rows[row].parent);
        lineage.any(|above| self.expanded.file_of(above) == path)
    }
}
