//! One version of the files of a world that is written in Lua.

use std::sync::OnceLock;

use tickwright_runtime::{Diagnostic, Errors, FileKind, Limits, Sources};

/// Where a project keeps its worlds, each in a folder of its own.
pub const FOLDER: &str = "worlds/";

/// The files of a world that is written in Lua.
#[derive(Debug)]
pub struct Script {
    pub(crate) name: String,
    /// The path of its `world.lua`.
    pub entry: String,
    pub(crate) files: Sources,
    pub(crate) limits: Limits,
    /// Why it cannot be loaded, if it cannot.
    pub(crate) errors: OnceLock<Errors>,
    /// What its quick games have shown, once they have been played.
    pub(crate) findings: OnceLock<Vec<Diagnostic>>,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        (&self.entry, &self.files, self.limits) == (&other.entry, &other.files, other.limits)
    }
}

impl Script {
    pub(crate) fn new(name: &str, entry: &str, project: &Sources, limits: Limits) -> Self {
        Self {
            name: name.to_owned(),
            entry: entry.to_owned(),
            files: project.only_under(&format!("{FOLDER}{name}/"), FileKind::World),
            limits,
            errors: OnceLock::new(),
            findings: OnceLock::new(),
        }
    }

    /// Gives the errors that keep it from loading.
    pub fn errors(&self) -> Option<&Errors> {
        self.errors.get()
    }

    fn text(&self) -> &str {
        self.files.get(&self.entry).and_then(Result::ok).unwrap_or_default()
    }

    /// Makes an error at the place in `world.lua` where a field, such as `options.size`, is given.
    pub(crate) fn error_at(&self, field: &str, message: impl Into<String>) -> Diagnostic {
        self.place(Diagnostic::error("broken-world", &self.entry, message), field)
    }

    pub(crate) fn place(&self, diagnostic: Diagnostic, field: &str) -> Diagnostic {
        let text = self.text();
        let last_return = text.rfind("\nreturn").map_or(0, |before| before + 1);
        let mut span = last_return..last_return + "return".len();
        let mut from = 0;
        for name in field.split('.').filter(|name| !name.is_empty()) {
            let is_given = |&start: &usize| {
                let after = text[start + name.len()..].trim_start();
                !text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                    && after.starts_with('=')
                    && !after.starts_with("==")
            };
            let starts = text[from..].match_indices(name).map(|(start, _)| from + start);
            let Some(start) = starts.into_iter().find(is_given) else { break };
            span = start..start + name.len();
            from = span.end;
        }
        diagnostic.at(text, span)
    }
}
