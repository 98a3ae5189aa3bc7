//! A manifest as a file, so that the editor knows a game that is not running.

use serde::{Deserialize, Serialize};

use crate::Manifest;
use crate::{DataFile, Diagnostic};

/// The second format adds tasks, events, vectors and entities. A manifest that has none is written in the first.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct World<M> {
    format: u32,
    manifest: M,
}

impl Manifest {
    /// The text of `data/worlds/NAME.ron`. Scripts' leaves are left out, since the project declares those itself.
    pub fn to_ron(&self) -> String {
        let mut manifest = self.clone();
        manifest.leaves.retain(|leaf| leaf.declared_at.is_none());
        let format = if manifest == manifest.in_first_format() { 1 } else { FORMAT };
        let config = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(3);
        let text = ron::ser::to_string_pretty(&World { format, manifest }, config)
            .expect("a manifest is plain data");
        format!(
            "// What this game offers to trees. It is written from the game's `Api`, so changes here will be lost.\n{text}\n"
        )
    }

    /// Reads what [`to_ron`](Self::to_ron) wrote. `path` is only for the error.
    ///
    /// # Errors
    /// Fails if the text is not a manifest, or is of a newer format.
    pub fn from_ron(path: &str, text: &str) -> Result<Self, Diagnostic> {
        Ok(DataFile::parse(path, text, FORMAT)?.read::<World<Self>>()?.manifest)
    }
}
