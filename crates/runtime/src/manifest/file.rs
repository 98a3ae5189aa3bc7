//! A manifest as a file, so that the editor knows a game that is not running.

use serde::{Deserialize, Serialize};

use super::Manifest;
use crate::Diagnostic;

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct World<M> {
    format: u64,
    manifest: M,
}

impl Manifest {
    /// The text of `data/worlds/NAME.ron`. Scripts' leaves are left out, since the project declares those itself.
    pub fn to_ron(&self) -> String {
        let mut manifest = self.clone();
        manifest.leaves.retain(|leaf| leaf.declared_at.is_none());
        let config = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(3);
        let text = ron::ser::to_string_pretty(&World { format: FORMAT, manifest }, config)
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
        let unreadable = |error: ron::error::SpannedError| {
            let start: usize =
                text.split_inclusive('\n').take(error.span.start.line - 1).map(str::len).sum();
            Diagnostic::error(
                "bad-data",
                path,
                format!("this is not a game's manifest: {}", error.code),
            )
            .at(text, start..start)
        };
        match ron::from_str::<World<serde::de::IgnoredAny>>(text).map_err(unreadable)?.format {
            ..=FORMAT => Ok(ron::from_str::<World<Self>>(text).map_err(unreadable)?.manifest),
            newer => Err(Diagnostic::error(
                "newer-format",
                path,
                format!(
                    "this file has format {newer}, and this release reads up to {FORMAT}; it needs a newer release of Tickwright"
                ),
            )),
        }
    }
}
