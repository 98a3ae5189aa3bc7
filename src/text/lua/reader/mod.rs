//! Goes through a script once, from top to bottom, and through those that it requires.

mod expressions;
mod statements;
mod tables;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tickwright_world::lua;

use super::annotations::declare_types;
use super::findings::Findings;
use super::library::{Class, GLOBALS, Library, STATE};
use super::types::{Member, NAMELESS, Origin, Type};
use super::words::{Word, words};

/// What is nested deeper than this, in blocks, brackets and required scripts together, is passed over.
const DEEPEST: usize = 100;

pub struct Reader<'a> {
    pub library: Library,
    scripts: &'a BTreeMap<&'a str, &'a str>,
    /// What each script that has been required returns, by path.
    exports: FxHashMap<&'a str, Type>,
    definition_files: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(scripts: &'a BTreeMap<&'a str, &'a str>) -> Self {
        Self {
            library: Library::default(),
            scripts,
            exports: FxHashMap::default(),
            definition_files: 0,
            depth: 0,
        }
    }

    /// Takes in a file of definitions, whose globals every script has.
    pub fn learn(&mut self, definitions: &str) {
        self.definition_files += 1;
        let findings = self.read(&format!("{NAMELESS}{}", self.definition_files), definitions);
        for (_, global) in findings.variables.iter().filter(|(reach, _)| reach.start == 0) {
            self.library.add(GLOBALS, Member::clone(global));
        }
    }

    pub fn read(&mut self, path: &str, text: &str) -> Findings {
        let file = Rc::from(path);
        declare_types(&mut self.library, &file, text);
        let mut walk = Walk {
            reader: self,
            file,
            words: words(text),
            length: text.len(),
            next: 0,
            in_reach: FxHashMap::default(),
            open_locals: Vec::new(),
            returned: Type::Unknown,
            wanted_result: lua::world_at(path).map_or(Type::Unknown, |_| Type::named("Rules")),
            args: None,
            found: Findings::default(),
        };
        if path.starts_with(lua::FOLDER) {
            walk.gather_state();
        }
        walk.chunk();
        Findings { export: walk.returned, ..walk.found }
    }

    /// Gives the path of the script that a name in `require` means, and what that returns.
    fn require(&mut self, name: &str, from: &str) -> Option<(&'a str, Type)> {
        let world = from.strip_prefix(lua::FOLDER).and_then(|within| within.split('/').next());
        let folder = world.map_or("scripts".to_owned(), |world| format!("{}{world}", lua::FOLDER));
        let stem = format!("{folder}/{}", name.replace('.', "/"));
        let candidates = [format!("{stem}.lua"), format!("{stem}/init.lua")];
        let (&path, &text) =
            candidates.iter().find_map(|path| self.scripts.get_key_value(path.as_str()))?;
        if !self.exports.contains_key(path) {
            // Scripts may require each other in a ring.
            self.exports.insert(path, Type::Unknown);
            let export = self.read(path, text).export;
            if let Some(class) = self.library.own_class(&export, path) {
                class.is_closed = true;
            }
            self.exports.insert(path, export);
        }
        Some((path, self.exports[path].clone()))
    }
}

/// The reading of one file.
struct Walk<'r, 'a, 't> {
    reader: &'r mut Reader<'a>,
    file: Rc<str>,
    words: Vec<Word<'t>>,
    length: usize,
    /// The place in `words` of the one that has yet to be read.
    next: usize,
    /// For each name, the places in `found.variables` of those that have it. The last hides the others.
    in_reach: FxHashMap<&'t str, Vec<usize>>,
    /// The locals whose blocks have not ended.
    open_locals: Vec<&'t str>,
    /// What the function that is being read has been seen to return, and what it should.
    returned: Type,
    wanted_result: Type,
    /// The type of `args`, within the declaration of a leaf that has `params`.
    args: Option<Type>,
    found: Findings,
}

impl<'t> Walk<'_, '_, 't> {
    fn peek(&self) -> Option<Word<'t>> {
        self.words.get(self.next).copied()
    }

    /// Gives the text of a word that is so many ahead, or nothing at the end.
    fn ahead(&self, steps: usize) -> &'t str {
        self.words.get(self.next + steps).map_or("", |word| word.text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.ahead(0) == text;
        self.next += usize::from(is_next);
        is_next
    }

    fn eat_name(&mut self) -> Option<Word<'t>> {
        let name = self.peek().filter(Word::is_name)?;
        self.next += 1;
        Some(name)
    }

    /// Gives the offset at which the next word starts.
    fn offset(&self) -> usize {
        self.peek().map_or(self.length, |word| word.start)
    }

    /// Gives the offset at which the last word that was read ends.
    fn end_of_last(&self) -> usize {
        self.words[..self.next].last().map_or(0, |word| word.span().end)
    }

    fn library(&mut self) -> &mut Library {
        &mut self.reader.library
    }

    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.reader.depth >= DEEPEST {
            return T::default();
        }
        self.reader.depth += 1;
        let read = read(self);
        self.reader.depth -= 1;
        read
    }

    fn member(&self, name: Word<'_>, ty: Type, doc: &str) -> Member {
        let origin = Origin { file: self.file.clone(), offset: name.start };
        Member { name: name.text.to_owned(), ty, doc: doc.to_owned(), origin }
    }

    /// Gives a class for the table whose first word is next.
    fn new_class(&mut self) -> Rc<str> {
        let name: Rc<str> = format!("{NAMELESS}{}:{}", self.file, self.offset()).into();
        self.reader.library.classes.insert(name.clone(), Class::open(&self.file));
        name
    }

    /// No one declares a world's state, so its fields are whatever the rules name, and what a first state was seen to have.
    fn gather_state(&mut self) {
        for words in self.words.windows(3) {
            if matches!(words[0].text, "state" | "view")
                && words[1].text == "."
                && words[2].is_name()
            {
                let field = self.member(words[2], Type::Unknown, "");
                self.reader.library.add(STATE, field);
            }
        }
        let library = self.library();
        let seen: Vec<_> = library.members(&Type::named("Position")).into_iter().cloned().collect();
        for field in seen.into_iter().filter(|field| !matches!(&*field.name, "our_move" | "result"))
        {
            library.add(STATE, field);
        }
    }
}
