//! A project as one file, for shipping.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::limits::MAX_FILE_BYTES;
use crate::sources::too_large;
use crate::{DataFile, Diagnostic, FileKind, Sources, decode};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pack {
    format: u32,
    checksum: String,
    files: BTreeMap<String, String>,
}

/// The checksum catches damage and slips. Anyone who means to change a pack can work it out again.
fn checksum(files: &BTreeMap<String, String>) -> String {
    let mut hasher = Xxh3::new();
    for part in files.iter().flat_map(|(path, text)| [path, text]) {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part.as_bytes());
    }
    format!("{:016x}", hasher.digest())
}

impl Sources {
    /// Writes the trees, scripts and data as one text, with a checksum. This is what `tickwright pack` makes. It does
    /// not hide them: anyone can read a pack.
    ///
    /// # Errors
    /// Fails if a file could not be read, or the pack would be over [`MAX_FILE_BYTES`].
    pub fn to_pack(&self) -> Result<String, Diagnostic> {
        let mut files = BTreeMap::new();
        for kind in [FileKind::Tree, FileKind::Script, FileKind::Data] {
            for (path, text) in self.files(kind) {
                files.insert(path.to_owned(), text.map_err(Clone::clone)?.to_owned());
            }
        }
        let pack = Pack { format: FORMAT, checksum: checksum(&files), files };
        let config = ron::ser::PrettyConfig::new().new_line("\n").struct_names(true);
        let text = ron::ser::to_string_pretty(&pack, config).expect("a pack is plain data") + "\n";
        if text.len() > MAX_FILE_BYTES { Err(too_large("the pack")) } else { Ok(text) }
    }

    /// Reads a pack. `path` is only for errors.
    ///
    /// ```
    /// use tickwright_runtime::Sources;
    ///
    /// let mut sources = Sources::new();
    /// sources.insert("trees/idle.ron", "Tree(format: 1, root: Succeed())");
    /// let pack = sources.to_pack()?;
    /// assert_eq!(Sources::from_pack("ai.pack", &pack)?, sources);
    /// assert!(Sources::from_pack("ai.pack", pack.replace("Succeed", "Fail")).is_err());
    /// # Ok::<(), tickwright_runtime::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// Fails if it is no pack, is of a newer format, or has been cut short or changed.
    pub fn from_pack(path: &str, content: impl AsRef<[u8]>) -> Result<Self, Diagnostic> {
        let damaged = |why: &str| {
            let message =
                format!("this is not a whole pack as `tickwright pack` writes one: {why}");
            Diagnostic::error("damaged-pack", path, message)
                .with_help("pack the project again".to_owned())
        };
        let text = decode(path, content.as_ref())?;
        let pack: Pack = match DataFile::parse(path, &text, FORMAT).and_then(|file| file.read()) {
            Ok(pack) => pack,
            Err(error) if error.code() == "newer-format" => return Err(error),
            Err(error) => return Err(damaged(error.message())),
        };
        if pack.format != FORMAT || pack.checksum != checksum(&pack.files) {
            return Err(damaged("it has been changed since it was packed"));
        }
        let mut sources = Self::new();
        for (path, text) in &pack.files {
            sources.insert(path, text);
        }
        Ok(sources)
    }
}
