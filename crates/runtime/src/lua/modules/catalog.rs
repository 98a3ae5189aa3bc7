//! Which file each script is, by the names that `require` takes.

use std::collections::BTreeMap;

use crate::sources::{FileKind, module_name};
use crate::{Diagnostic, Sources};

/// A project's scripts. A script's name has slashes and no extension: `lib/plans`.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    pub(super) sources: Sources,
    files: BTreeMap<String, String>,
}

impl Catalog {
    /// Also reports each file that comes to the same name as another.
    pub fn of(sources: &Sources, errors: &mut Vec<Diagnostic>) -> Self {
        let mut files = BTreeMap::<_, String>::new();
        for (file, _) in sources.files(FileKind::Script) {
            let name = module_name(file);
            if let Some(first) = files.get(&name) {
                let message = format!("this file and {first} are both the script `{name}`");
                errors.push(
                    Diagnostic::error("duplicate-script", file, message)
                        .with_help("rename or delete one".to_owned()),
                );
            } else {
                files.insert(name, file.to_owned());
            }
        }
        Self { sources: sources.clone(), files }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn file(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(String::as_str)
    }

    /// The name of the script that `require` gives for what was written: `dice`, or failing that `dice/init`.
    pub(super) fn resolve(&self, written: &str) -> Option<&str> {
        let name = module_name(written);
        // A library that works out its own folder, and finds that it is in none, asks for `.helper`.
        let name = name.strip_prefix('/').unwrap_or(&name);
        let found = self.files.get_key_value(name);
        let (name, _) = found.or_else(|| self.files.get_key_value(&format!("{name}/init")))?;
        Some(name)
    }

    /// What a script is told that it is called. It runs once however it is asked for, so this is the usual spelling.
    pub(super) fn own_name(&self, name: &str) -> String {
        let folder = name.strip_suffix("/init").filter(|folder| !self.files.contains_key(*folder));
        folder.unwrap_or(name).replace('/', ".")
    }
}
