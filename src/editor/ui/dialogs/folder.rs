//! Chooses a place on disk. It is our own because a system dialog may be missing, and then looks like Cancel.

use std::path::{Path, PathBuf};

use egui::{Key, Sense, Ui};
use egui_phosphor::regular as icons;

use super::{Reply, confirm, pressed, text_field};
use crate::editor::action::{Action, Leave};
use crate::editor::live::Control;
use crate::editor::theme::Theme;
use crate::editor::ui::widgets::ListRow;
use crate::editor::worker::Request;
use crate::project::{Template, is_project};
use crate::replays;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    OpenProject,
    NewProject,
    ExportSvg,
    ExportResults,
    SaveReplay,
    OpenReplay,
}

#[derive(Clone)]
pub struct Folder {
    purpose: Purpose,
    place: String,
    name: String,
    empty: bool,
    /// The folders in `place`, each with whether it is a project. `None` before the first frame.
    listing: Option<Vec<(PathBuf, bool)>>,
}

impl Folder {
    pub(super) fn new(purpose: Purpose, start: Option<PathBuf>, name: &str) -> Self {
        let place = start
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
            .display()
            .to_string();
        Self { purpose, place, name: name.to_owned(), empty: false, listing: None }
    }

    fn folder(&self) -> PathBuf {
        match (self.place.trim().strip_prefix('~'), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest.trim_start_matches(['/', '\\'])),
            _ => self.place.trim().into(),
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, theme: Theme) -> Reply {
        let (title, verb) = match self.purpose {
            Purpose::OpenProject => ("Open a project", "Open"),
            Purpose::NewProject => ("New project", "Create"),
            Purpose::ExportSvg => ("Export the tree as SVG", "Export"),
            Purpose::ExportResults => ("Export the results, as a folder of JSON and CSV", "Export"),
            Purpose::SaveReplay => ("Save the replay", "Save"),
            Purpose::OpenReplay => ("Open a replay", "Open"),
        };
        ui.heading(title);
        let (entered, is_new, is_named) = (
            pressed(ui, Key::Enter),
            self.listing.is_none(),
            !matches!(self.purpose, Purpose::OpenProject | Purpose::OpenReplay),
        );
        if is_named {
            text_field(ui, &mut self.name, "New name", is_new);
            ui.weak("In the folder");
        }
        let typed = text_field(ui, &mut self.place, "Folder", is_new && !is_named).changed();
        let entering = self.browse(ui, theme);
        if let Some(folder) = &entering {
            self.place = folder.display().to_string();
        }
        if is_new || typed || entering.is_some() {
            self.listing = Some(list(&self.folder(), self.purpose == Purpose::OpenReplay));
            ui.ctx().request_repaint();
        }
        if self.purpose == Purpose::NewProject {
            ui.horizontal(|ui| {
                ui.radio_value(&mut self.empty, false, "With the starter's trees and scripts");
                ui.radio_value(&mut self.empty, true, "Empty");
            });
        }
        let target = if is_named { self.folder().join(self.name.trim()) } else { self.folder() };
        let obstacle = match self.purpose {
            Purpose::OpenProject if !is_project(&target) => {
                Some("this folder is not a project: it has no trees folder")
            }
            Purpose::OpenReplay if !target.is_file() => Some("choose a .replay file"),
            _ if is_named && self.name.trim().is_empty() => Some("it needs a name"),
            Purpose::NewProject if is_project(&target) => {
                Some("there is a project of that name already")
            }
            _ => None,
        };
        let replaces = is_named && (target.is_file() || target.join("results.json").is_file());
        let action = match self.purpose {
            Purpose::OpenProject => Action::Leave(Leave::Open(target)),
            Purpose::NewProject => Action::Leave(Leave::Create(
                target,
                if self.empty { Template::Empty } else { Template::Starter },
            )),
            Purpose::ExportSvg => Action::ExportSvg(target),
            Purpose::ExportResults => Action::ExportResults(target),
            Purpose::SaveReplay => Action::Control(Control::Debug(Request::SaveReplay(target))),
            Purpose::OpenReplay => Action::Control(Control::Debug(Request::OpenReplay(target))),
        };
        confirm(
            ui,
            theme,
            if replaces { "Replace the file" } else { verb },
            entered && !replaces,
            obstacle.map_or(Ok(action), Err),
        )
    }

    /// Gives the folder that was clicked.
    fn browse(&self, ui: &mut Ui, theme: Theme) -> Option<PathBuf> {
        let up = self.folder().parent().map(|parent| (parent.to_owned(), "..".into(), false));
        let inside = self.listing.iter().flatten().map(|(folder, is_project)| {
            (folder.clone(), folder.file_name().unwrap_or_default().to_string_lossy(), *is_project)
        });
        let rows = egui::ScrollArea::vertical()
            .max_height(200.0)
            .min_scrolled_height(200.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let clicked = up.into_iter().chain(inside).filter(|(_, title, is_project)| {
                    let (icon, detail) = if *is_project {
                        ((theme.blue(), icons::TREE_STRUCTURE), "a project")
                    } else if title.ends_with(replays::EXTENSION) {
                        ((theme.orange(), icons::FILM_STRIP), "")
                    } else {
                        ((theme.muted(), icons::FOLDER), "")
                    };
                    ListRow { icon, title, detail, selected: false }
                        .show(ui, theme, Sense::CLICK)
                        .clicked()
                });
                clicked.last().map(|(folder, ..)| folder)
            });
        rows.inner
    }
}

fn list(folder: &Path, with_replays: bool) -> Vec<(PathBuf, bool)> {
    let entries = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut folders: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() || (with_replays && replays::is_replay(path)))
        .map(|path| (path.clone(), is_project(&path)))
        .collect();
    folders.sort();
    folders
}
