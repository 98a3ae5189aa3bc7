//! Warns of a misspelt field of a known record, and of a method that lacks its colon.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{Diagnostic, suggest};
use tickwright_world::lua;

use super::Surroundings;
use super::findings::Access;
use super::library::Library;
use super::types::{NAMELESS, Type};
use super::words::words;

/// A file with more than this has some other trouble.
const MOST_IN_A_FILE: usize = 20;

/// The names that the project's own code gives to fields.
#[derive(Default)]
struct OwnFields<'a> {
    /// Those that a record from the game could have been given.
    assigned: BTreeSet<&'a str>,
    /// The fields that only a script's own tables have.
    written: BTreeSet<&'a str>,
}

impl Surroundings<'_> {
    /// `known` are the problems that have been found already. A line that has one gets no more.
    pub fn lint(&self, known: &[Diagnostic]) -> Vec<Diagnostic> {
        let troubled: BTreeSet<_> =
            known.iter().map(|found| (found.file(), found.line())).collect();
        let own = self.own_fields();
        let mut readers = BTreeMap::new();
        let mut found = Vec::new();
        for (&path, &text) in &self.scripts {
            let manifest = self.manifest_of(path, text);
            let kind = (manifest.map(|manifest| &manifest.world), path.starts_with(lua::FOLDER));
            let reader = readers.entry(kind).or_insert_with(|| self.reader(manifest, path));
            let accesses = reader.read(path, text).accesses;
            let warning = |access: &Access| {
                let name = &text[access.name.clone()];
                let warning = if access.lacks_colon {
                    Some(lacking_colon(path, name))
                } else {
                    misspelling(&reader.library, &own, path, access, name)
                };
                Some(warning?.at(text, access.name.clone()))
            };
            let warnings = accesses.iter().filter_map(warning).take(MOST_IN_A_FILE);
            found.extend(warnings.filter(|warning| !troubled.contains(&(path, warning.line()))));
        }
        found
    }

    fn own_fields(&self) -> OwnFields<'_> {
        let mut own = OwnFields::default();
        for (path, text) in &self.scripts {
            let mut is_function_name = false;
            for words in words(text).windows(3) {
                let [before, name, after] = [0, 1, 2].map(|place| words[place].text);
                is_function_name = before == "function" || (is_function_name && before != "(");
                match (before, after) {
                    ("." | ":", "(") if is_function_name => own.assigned.insert(name),
                    (".", "=") => own.assigned.insert(name),
                    // What the rules put in a table may reach a script as a record.
                    (_, "=") if path.starts_with(lua::FOLDER) => own.assigned.insert(name),
                    (_, "=") => own.written.insert(name),
                    _ => false,
                };
            }
        }
        own
    }
}

fn lacking_colon(path: &str, name: &str) -> Diagnostic {
    Diagnostic::warning(
        "missing-colon",
        path,
        format!("`{name}` is a method, and a dot does not call it"),
    )
    .with_help(format!("write a colon before it, and brackets after it: `:{name}()`"))
}

/// A name that is like none of the record's may well be one that the game adds, so only a near miss counts.
fn misspelling(
    library: &Library,
    own: &OwnFields<'_>,
    path: &str,
    access: &Access,
    name: &str,
) -> Option<Diagnostic> {
    let classes = library.classes_of(&access.owner);
    let is_guess = matches!(access.owner, Type::Guessed(_));
    let is_missing = !classes.is_empty()
        && classes.iter().all(|class| class.is_closed && !class.members.contains_key(name));
    let may_be_own = own.assigned.contains(name) || (is_guess && own.written.contains(name));
    // The standard library is known only in part, and the compiler looks after the world's calls.
    let owner = access.owner.to_string();
    if !is_missing
        || may_be_own
        || name.is_empty()
        || matches!(&*owner, "World" | "string" | "stringlib" | "mathlib" | "coroutinelib")
    {
        return None;
    }
    let members = library.members(&access.owner);
    let help = suggest(name, members.iter().map(|member| &*member.name))
        .filter(|help| help.starts_with("did you mean"))?;
    let is_nameless = matches!(&access.owner, Type::Named(class) if class.starts_with(NAMELESS))
        || owner == "tablelib";
    let owner = if is_nameless { "this table" } else { owner.trim_end_matches('?') };
    Some(
        Diagnostic::warning("unknown-member", path, format!("`{name}` is not a field of {owner}"))
            .with_help(help),
    )
}
