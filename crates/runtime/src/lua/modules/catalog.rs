//! Which file each script is, by the names that `require` takes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::sources::{FileKind, module_name};
use crate::suggest::with_hint;
use crate::{Diagnostic, Sources};

/// A project's scripts. A script's name has slashes and no extension: `lib/plans`.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    pub(super) sources: Sources,
    /// For a world's files, their folder, which `require` takes for granted. Their names begin with it.
    folder: Option<String>,
    files: BTreeMap<String, String>,
    /// Each script's bytecode, for VMs that are made by the thousand.
    pub(super) compiled: BTreeMap<String, OnceLock<Vec<u8>>>,
}

impl Catalog {
    /// Lists a project's scripts, and reports each file that comes to the same name as another.
    pub fn of(sources: &Sources, errors: &mut Vec<Diagnostic>) -> Self {
        Self::of_kind(sources, FileKind::Script, errors)
    }

    /// Lists the files of one world, which are all in `folder`.
    pub fn of_world(sources: &Sources, folder: &str, errors: &mut Vec<Diagnostic>) -> Self {
        let folder = Some(module_name(folder));
        Self { folder, ..Self::of_kind(sources, FileKind::World, errors) }
    }

    fn of_kind(sources: &Sources, kind: FileKind, errors: &mut Vec<Diagnostic>) -> Self {
        let mut files = BTreeMap::<_, String>::new();
        for (file, _) in sources.files(kind) {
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
        let compiled = files.keys().map(|name| (name.clone(), OnceLock::new())).collect();
        Self { sources: sources.clone(), folder: None, files, compiled }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn file(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(String::as_str)
    }

    /// Gives the name of the script that `require` gives for what was written: `dice`, or failing that `dice/init`.
    pub(super) fn resolve(&self, written: &str) -> Option<&str> {
        let name = module_name(written);
        // A library that works out its own folder, and finds that it is in none, asks for `.helper`.
        let name = name.strip_prefix('/').unwrap_or(&name);
        let beside = self.folder.as_ref().and_then(|folder| self.find(&format!("{folder}/{name}")));
        beside.or_else(|| self.find(name))
    }

    fn find(&self, name: &str) -> Option<&str> {
        let found = self.files.get_key_value(name);
        let (name, _) = found.or_else(|| self.files.get_key_value(&format!("{name}/init")))?;
        Some(name)
    }

    /// Says that `require` cannot find what was written.
    pub(super) fn lacks(&self, written: &str) -> String {
        let (reach, skipped) = match &self.folder {
            Some(folder) => ("the world's own folder", folder.len() + 1),
            None => ("the scripts folder", 0),
        };
        let message = format!("there is no script `{written}`; `require` reaches only {reach}");
        with_hint(message, &module_name(written), self.names().map(|name| &name[skipped..]))
    }

    /// Gives what a script is told that it is called. It runs once however it is asked for, so this is the usual
    /// spelling.
    pub(super) fn own_name(&self, name: &str) -> String {
        let folder = name.strip_suffix("/init").filter(|folder| !self.files.contains_key(*folder));
        folder.unwrap_or(name).replace('/', ".")
    }
}
