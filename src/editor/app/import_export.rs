//! Importing and exporting trees from the File menu. Each gives what to show next.

use std::path::{Path, PathBuf};

use crate::editor::action::{Action, Choice, Dialog};
use crate::editor::export::svg::Look;
use crate::editor::export::{self, Format};
use crate::editor::model::Edit;
use crate::editor::model::search::Place;
use crate::editor::state::Editor;
use crate::exchange;
use crate::text::words::count;

impl Editor {
    /// One undo step, and unsaved like any other edit.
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
        let first = imported.files.first().map(|(path, _)| path.clone());
        self.edit(Edit::Write("import", imported.files), None)?;
        first.iter().for_each(|path| self.show(path, Place::Top));
        Ok(report(format!("imported {}", count(imported.trees.len(), "tree")), imported.warnings))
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
        Ok(report(format!("wrote {}", file.display()), warnings))
    }
}

fn report(done: String, warnings: Vec<String>) -> Action {
    if warnings.is_empty() {
        Action::Tell(Ok(done))
    } else {
        Action::Dialog(Dialog::Report(done, warnings.into()))
    }
}
