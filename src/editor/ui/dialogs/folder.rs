//! Chooses a place on disk. The system's dialog opens over this one where there is one, and this serves where not.

use std::path::{Path, PathBuf};

use egui::{Key, Sense, Ui};

use super::system::SystemDialog;
use super::{Reply, confirm, pressed, text_field};
use crate::editor::action::{Action, Leave, Purpose, Wants};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::ListRow;
use crate::project::{Template, is_project};

pub struct Folder {
    purpose: Purpose,
    place: String,
    name: String,
    template: Template,
    /// The folders in `place`, each with whether it is a project. This is `None` before the first frame.
    listing: Option<Vec<(PathBuf, bool)>>,
    /// The name of a folder that is about to be made, and why the last try failed.
    making: Option<(String, String)>,
    system: Option<SystemDialog>,
}

impl Folder {
    pub(super) fn new(purpose: Purpose, start: Option<PathBuf>, name: String) -> Self {
        let place = start
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
            .display()
            .to_string();
        Self {
            purpose,
            place,
            name,
            template: Template::Starter,
            listing: None,
            making: None,
            system: None,
        }
    }

    fn folder(&self) -> PathBuf {
        match (self.place.trim().strip_prefix('~'), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest.trim_start_matches(['/', '\\'])),
            _ => self.place.trim().into(),
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, theme: Theme) -> Reply {
        let Purpose { title, verb, wants, action } = self.purpose;
        ui.heading(title);
        let mut entered = pressed(ui, Key::Enter);
        let is_new = self.listing.is_none();
        let is_named = matches!(wants, Wants::NewProject | Wants::Name);
        if is_named {
            text_field(ui, &mut self.name, "New name", is_new);
            ui.weak("In the folder");
        }
        let typed = text_field(ui, &mut self.place, "Folder", is_new && !is_named).changed();
        let chosen = self.system_dialog(ui, is_new && !is_named);
        if chosen == Some(None) && SystemDialog::IS_CERTAIN && !is_named {
            return Reply::Cancelled;
        }
        let chosen = chosen.flatten();
        entered |= chosen.is_some() && !is_named;
        let mut entering = self.browse(ui, theme).or(chosen);
        if !matches!(wants, Wants::File(_) | Wants::Project) {
            let is_for_the_folder = self.making.is_some() && std::mem::take(&mut entered);
            entering = entering.or(self.new_folder(ui, theme, is_for_the_folder));
        }
        if let Some(folder) = &entering {
            self.place = folder.display().to_string();
        }
        if is_new || typed || entering.is_some() {
            self.listing = Some(list(
                &self.folder(),
                if let Wants::File(extensions) = wants { extensions } else { &[] },
            ));
            ui.ctx().request_repaint();
        }
        if wants == Wants::NewProject {
            for template in [Template::Starter, Template::Empty].into_iter().chain(Template::GAMES)
            {
                let (title, detail) = template.words();
                ui.horizontal(|ui| {
                    ui.radio_value(&mut self.template, template, title);
                    ui.weak(detail);
                });
            }
        }
        let target = if is_named { self.folder().join(self.name.trim()) } else { self.folder() };
        let obstacle = match wants {
            Wants::Project if !is_project(&target) => {
                Some("this folder is not a project: it has no trees folder")
            }
            Wants::File(_) if !target.is_file() => Some("choose a file"),
            Wants::Folder if !target.is_dir() => Some("choose a folder"),
            _ if is_named && self.name.trim().is_empty() => Some("it needs a name"),
            Wants::NewProject if is_project(&target) => {
                Some("there is a project of that name already")
            }
            _ => None,
        };
        let replaces = is_named && (target.is_file() || target.join("results.json").is_file());
        let action = match action(target) {
            Action::Leave(Leave::Create(folder, _)) => {
                Action::Leave(Leave::Create(folder, self.template))
            }
            action => action,
        };
        confirm(
            ui,
            theme,
            if replaces { "Replace the file" } else { verb },
            entered && !replaces,
            obstacle.map_or(Ok(action), Err),
        )
    }

    /// Offers the system's own dialog. In the frame in which that closes, this gives what was chosen in it.
    fn system_dialog(&mut self, ui: &mut Ui, opens_at_once: bool) -> Option<Option<PathBuf>> {
        if !SystemDialog::is_likely(ui.ctx()) {
            return None;
        }
        if ui.add_enabled(self.system.is_none(), egui::Button::new("Browse…")).clicked()
            || opens_at_once
        {
            self.system = Some(SystemDialog::open(ui.ctx(), self.purpose, &self.folder()));
        }
        let chosen = self.system.as_ref()?.poll()?;
        self.system = None;
        Some(chosen)
    }

    /// Offers to make a folder, and gives the one that has just been made.
    fn new_folder(&mut self, ui: &mut Ui, theme: Theme, entered: bool) -> Option<PathBuf> {
        let is_new = self.making.is_none();
        if is_new && ui.button(format!("{} New folder", icons::FOLDER_PLUS)).clicked() {
            self.making = Some(Default::default());
        }
        let parent = self.folder();
        let (name, trouble) = self.making.as_mut()?;
        let made = ui.horizontal(|ui| {
            let clicked = ui.button("Make the folder").clicked();
            text_field(ui, name, "The new folder's name", is_new);
            clicked
        });
        if !trouble.is_empty() {
            ui.colored_label(theme.amber(), &*trouble);
        }
        if !(made.inner || entered) {
            return None;
        }
        let folder = parent.join(name.trim());
        if let Err(error) = std::fs::create_dir_all(&folder) {
            *trouble = format!("Cannot make {}: {error}", folder.display());
            return None;
        }
        self.making = None;
        Some(folder)
    }

    /// Lists the folders, and gives the one that was clicked.
    fn browse(&self, ui: &mut Ui, theme: Theme) -> Option<PathBuf> {
        let up = self.folder().parent().map(|parent| (parent.to_owned(), "..".into(), false));
        let inside = self.listing.iter().flatten().map(|(folder, is_project)| {
            (folder.clone(), folder.file_name().unwrap_or_default().to_string_lossy(), *is_project)
        });
        let others = if self.purpose.wants == Wants::NewProject { 270.0 } else { 130.0 };
        let height = (super::room_for_body(ui) - others).clamp(48.0, 200.0);
        let rows = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let mut clicked = None;
                for (path, title, is_project) in up.into_iter().chain(inside) {
                    let (icon, detail) = if is_project {
                        ((theme.blue(), icons::TREE_STRUCTURE), "a project")
                    } else if path.extension().is_some() && path.is_file() {
                        ((theme.orange(), icons::FILE), "")
                    } else {
                        ((theme.muted(), icons::FOLDER), "")
                    };
                    let row = ListRow { icon, title: &title, detail, selected: false };
                    if row.show(ui, theme, Sense::CLICK).clicked() {
                        clicked = Some(path);
                    }
                }
                clicked
            });
        rows.inner
    }
}

fn list(folder: &Path, extensions: &[&str]) -> Vec<(PathBuf, bool)> {
    let entries = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut folders: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| {
            path.is_dir()
                || path.extension().is_some_and(|own| {
                    extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted))
                })
        })
        .map(|path| (path.clone(), is_project(&path)))
        .collect();
    folders.sort();
    folders
}
