//! What the editor remembers for its user, whatever the project.

pub mod docks;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::docks::Docks;

/// Names the window, and the folder that preferences are kept in.
pub const APP_ID: &str = "tickwright";
/// The format's version is in its key, so a newer release's preferences are neither read nor overwritten.
const KEY: &str = "preferences-2";
/// Version 1 had no outline panel, and no layouts for a small window.
const FIRST_KEY: &str = "preferences-1";
const MOST_RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prefs {
    pub light: bool,
    /// `None` is 100%.
    pub scale: Option<f32>,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub docks: Docks,
}

impl Prefs {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let stored = |key| storage.and_then(|storage| eframe::get_value::<Self>(storage, key));
        stored(KEY).unwrap_or_else(|| {
            let mut first = stored(FIRST_KEY).unwrap_or_default();
            first.docks.add_outline();
            first
        })
    }

    pub fn store(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, self);
    }

    pub fn remember(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(MOST_RECENT);
    }

    pub fn scale_by(&mut self, step: f32) {
        self.scale = Some((self.scale.unwrap_or(1.0) + step).clamp(0.7, 2.0));
    }

    pub fn apply(&self, context: &egui::Context) {
        context.set_theme(if self.light { egui::Theme::Light } else { egui::Theme::Dark });
        context.set_zoom_factor(self.scale.unwrap_or(1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::docks::Panel;
    use super::*;

    struct Sample(&'static str, &'static str);

    impl eframe::Storage for Sample {
        fn get_string(&self, key: &str) -> Option<String> {
            (key == self.0).then(|| self.1.to_owned())
        }

        fn set_string(&mut self, _: &str, _: String) {}

        fn remove_string(&mut self, _: &str) {}

        fn flush(&mut self) {}
    }

    #[test]
    fn those_of_every_version_are_read() {
        for sample in [
            Sample("preferences-1", include_str!("../../../tests/formats/preferences.ron")),
            Sample("preferences-2", include_str!("../../../tests/formats/preferences-2.ron")),
        ] {
            let mut prefs = Prefs::load(Some(&sample));
            assert!(prefs.light && prefs.recent.len() == 1 && prefs.docks.shows(Panel::Outline));
        }
    }
}
