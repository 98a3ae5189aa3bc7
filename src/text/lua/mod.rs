//! Understands a script well enough to help write it: what each name stands for, and what type it has.
//!
//! It accepts any text, since what is being typed seldom parses. It learns the API from the definitions that LuaLS is
//! given, and reads LuaLS comments in scripts too.

mod annotations;
mod findings;
mod library;
mod lint;
mod reader;
mod script;
#[cfg(test)]
mod tests;
mod types;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use tickwright_arena::Arena;
use tickwright_runtime::{FileKind, Key, Manifest, Sources};
use tickwright_world::lua;

use self::reader::Reader;
pub use self::script::{Completion, Script, SignatureHelp};
pub use self::types::Origin;

/// What a script is read among.
pub struct Surroundings<'a> {
    /// One for each world. The first is for a script that could be any world's.
    pub manifests: Vec<&'a Manifest>,
    pub keys: Vec<Key>,
    /// Every script and file of rules, by path.
    pub scripts: BTreeMap<&'a str, &'a str>,
}

impl<'a> Surroundings<'a> {
    /// It has no keys, which only completion needs.
    pub fn of(sources: &'a Sources, manifests: &'a [Manifest]) -> Self {
        let files = sources.files(FileKind::Script).chain(sources.files(FileKind::World));
        let scripts = files.filter_map(|(path, text)| Some((path, text.ok()?))).collect();
        Self { manifests: manifests.iter().collect(), keys: Vec::new(), scripts }
    }

    /// `text` takes the place of the one in `scripts`.
    pub fn read(&self, path: &str, text: &str) -> Script {
        let mut reader = self.reader(self.manifest_of(path, text), path);
        let findings = reader.read(path, text);
        Script::new(text, reader.library, findings)
    }

    /// Gives the path and the place of each mention of what was declared at an origin. `path` is that of the script in
    /// which it was met, whose world says what the API's names mean.
    pub fn uses(&self, path: &str, origin: &Origin) -> Vec<(&'a str, usize)> {
        let text = self.scripts.get(path).unwrap_or(&"");
        let mut reader = self.reader(self.manifest_of(path, text), path);
        let mut uses = Vec::new();
        for (&path, text) in &self.scripts {
            let mentions = reader.read(path, text).mentions.into_iter();
            let own = mentions.filter(|(_, member)| member.origin == *origin);
            uses.extend(own.map(|(span, _)| (path, span.start)));
        }
        uses.sort_unstable();
        uses
    }

    /// Gives the world that a script's path names, or else the one that has the most of the calls that it makes.
    pub fn manifest_of(&self, path: &str, text: &str) -> Option<&'a Manifest> {
        let worlds = self.manifests.iter().map(|manifest| manifest.world.as_str());
        let named = match path.strip_prefix(lua::FOLDER) {
            Some(within) => within.split('/').next(),
            None => Arena::world_of_script(path, worlds),
        };
        let mut manifests = self.manifests.iter().copied();
        if let Some(named) = named {
            return manifests.find(|manifest| manifest.world == named);
        }
        let after_colons = text.split("world:").skip(1);
        let made: BTreeSet<_> = after_colons.filter_map(|rest| rest.split('(').next()).collect();
        manifests.min_by_key(|manifest| {
            let known = manifest.calls.iter().filter(|call| made.contains(&*call.signature.name));
            made.len().saturating_sub(known.count())
        })
    }

    fn reader(&self, manifest: Option<&Manifest>, path: &str) -> Reader<'_> {
        let mut reader = Reader::new(&self.scripts);
        reader.learn(include_str!("standard.lua"));
        reader.learn(&manifest.map_or_else(|| Manifest::default().to_luals(), Manifest::to_luals));
        reader.library.add_blackboard(&self.keys);
        if path.starts_with(lua::FOLDER) {
            reader.learn(lua::DEFINITIONS);
        }
        reader
    }
}
