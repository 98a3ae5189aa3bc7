//! Importing and exporting trees from the File menu. Each gives what to show next.

use std::path::{Path, PathBuf};

use crate::editor::action::{Action, Choice, Dialog, Report};
use crate::editor::export::svg::Look;
use crate::editor::export::{self, Format};
use crate::editor::model::Edit;
use crate::editor::model::search::Place;
use crate::editor::state::Editor;
use crate::text::words::count;
use crate::{exchange, project};

impl Editor {
    /// Imports a file's trees as one undo step, which is unsaved like any other edit.
    pub(super) fn import(&mut self, file: PathBuf, replaces: bool) -> Result<Action, String> {
        let imported = exchange::import(&file, &self.live.worlds, &self.workspace.sources())
            .map_err(|error| format!("{error:#}"))?;
        let clashes = imported.clashes(self.workspace.files.iter().map(|(path, _)| path));
        if let (Some(first), false) = (clashes.first(), replaces) {
            let choices = vec![
                Choice::new(
                    "Keep mine, and import nothing",
                    "",
                    Action::Tell(Ok("nothing was imported".to_owned())),
                ),
                Choice::new(
                    format!("Replace {}", count(clashes.len(), "tree")),
                    "Undo brings them back",
                    Action::Import { file, replaces: true },
                ),
            ];
            return Ok(Dialog::pick(&format!("{first} is already there"), choices));
        }
        let paths: Vec<_> = imported.files.iter().map(|(path, _)| path.clone()).collect();
        self.edit(Edit::Write("import", imported.files), None)?;
        if let Some(first) = paths.first() {
            self.show(first, Place::Top);
        }
        let checked =
            tickwright_arena::check(&project::arena(&self.live.worlds, &self.workspace.sources()));
        let errors = checked
            .diagnostics
            .iter()
            .filter(|found| found.is_error() && paths.iter().any(|path| path == found.file()));
        let errors = errors.map(|error| {
            format!("{}:{}: {}", error.file(), error.line().unwrap_or(1), error.message())
        });
        // Every import has leaves to write, so what could not be carried over goes before those.
        let mut warnings = imported.warnings;
        warnings.sort_by_key(|warning| warning.contains("is to be written in"));
        let done = format!("imported {}", count(imported.trees.len(), "tree"));
        Ok(show(Report { done, errors: errors.collect(), warnings }))
    }

    pub(super) fn export_tree(&self, file: &Path, dark: bool) -> Result<Action, String> {
        let (tree, document) = self.document().ok_or("open a tree first")?;
        let format = Format::of(file)
            .ok_or("end the file's name in .svg, .xml, .dot or .mmd, to say what to write")?;
        let (text, warnings) = format.write(
            tree,
            document,
            &self.live.worlds,
            &self.workspace.sources(),
            Look { top_down: self.view.top_down, dark },
        );
        export::save(file, &text).map_err(|error| format!("{error:#}"))?;
        Ok(show(Report { done: format!("wrote {}", file.display()), errors: Vec::new(), warnings }))
    }
}

fn show(report: Report) -> Action {
    if report.errors.is_empty() && report.warnings.is_empty() {
        Action::Tell(Ok(report.done))
    } else {
        Action::Dialog(Dialog::Report(report.into()))
    }
}
