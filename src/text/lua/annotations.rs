//! Reads LuaLS comments: `---@class`, `---@field`, `---@alias`, `---@param`, `---@return` and `---@type`.

use std::rc::Rc;

use super::library::{Class, Library};
use super::types::{Member, Origin, Signature, Type};
use crate::text::syntax::is_name_char;

/// A type that is written at greater length than this is read only so far, which bounds how deeply it can nest.
const LONGEST_TYPE: usize = 400;

/// What the comment above a declaration says.
#[derive(Default)]
pub struct Notes {
    pub prose: String,
    pub params: Vec<Member>,
    pub returns: Type,
    /// The type that `@type` or `@class` gives.
    pub ty: Type,
}

impl Notes {
    pub fn read(comment: &str) -> Self {
        let mut notes = Self::default();
        let mut prose = Vec::new();
        for line in comment.lines() {
            match tag_of(line) {
                Some(("param", rest)) => notes.params.push(member(rest, Origin::default())),
                Some(("return", rest)) => notes.returns = notes.returns.or(split_type(rest).0),
                Some(("type", rest)) => notes.ty = split_type(rest).0,
                Some(("class", rest)) => notes.ty = Type::named(TypeText(rest).name()),
                Some(_) => {}
                None => prose.push(line.trim().trim_start_matches('-').trim()),
            }
        }
        Self { prose: prose.join(" "), ..notes }
    }
}

/// Adds every class and alias that a text declares.
pub fn declare_types(library: &mut Library, file: &Rc<str>, text: &str) {
    let mut class = None;
    let mut line_end = 0;
    for line in text.split_inclusive('\n') {
        line_end += line.len();
        match tag_of(line) {
            Some(("class", rest)) => {
                let mut rest = TypeText(rest);
                let name = rest.name();
                let parent = rest.eat(":").then(|| rest.name().into());
                library.classes.insert(name.into(), Class { parent, ..Class::closed(file) });
                class = Some(name);
            }
            Some(("field", rest)) if let Some(class) = class => {
                let origin = Origin { file: file.clone(), offset: line_end - rest.len() };
                library.add(class, member(rest, origin));
            }
            Some(("alias", rest)) => {
                let mut rest = TypeText(rest);
                library.aliases.insert(rest.name().into(), split_type(rest.0).0);
            }
            _ => {}
        }
    }
}

fn tag_of(line: &str) -> Option<(&str, &str)> {
    let tagged = line.trim_start().strip_prefix("---")?.trim_start().strip_prefix('@')?;
    Some(tagged.split_once(' ').unwrap_or((tagged, "")))
}

/// Reads `name? type What it means`.
fn member(text: &str, origin: Origin) -> Member {
    let mut text = TypeText(text);
    let name = text.name().to_owned();
    let is_optional = text.eat("?");
    let (ty, doc) = split_type(text.0);
    let doc = doc.trim().trim_start_matches("# ").to_owned();
    Member { name, ty: if is_optional { ty.or_nil() } else { ty }, doc, origin }
}

/// Gives the type that a text begins with, and the rest.
fn split_type(text: &str) -> (Type, &str) {
    let head = &text[..text.floor_char_boundary(LONGEST_TYPE)];
    let mut rest = TypeText(head);
    let ty = rest.union();
    (ty, &text[head.len() - rest.0.len()..])
}

/// What is left to read of a type.
struct TypeText<'a>(&'a str);

impl<'a> TypeText<'a> {
    fn eat(&mut self, symbol: &str) -> bool {
        self.0.trim_start().strip_prefix(symbol).map(|rest| self.0 = rest).is_some()
    }

    fn name(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let (name, rest) = text.split_at(
            text.find(|letter| !is_name_char(letter) && letter != '.').unwrap_or(text.len()),
        );
        self.0 = rest;
        name
    }

    fn union(&mut self) -> Type {
        let mut all = vec![self.with_suffixes()];
        while self.eat("|") {
            all.push(self.with_suffixes());
        }
        if all.len() == 1 { all.remove(0) } else { Type::Either(all.into()) }
    }

    fn with_suffixes(&mut self) -> Type {
        let mut ty = self.simple();
        loop {
            if self.eat("[]") {
                ty = Type::List(ty.into());
            } else if self.eat("?") {
                ty = ty.or_nil();
            } else {
                return ty;
            }
        }
    }

    fn simple(&mut self) -> Type {
        if self.eat("\"") {
            let (text, rest) = self.0.split_once('"').unwrap_or((self.0, ""));
            self.0 = rest;
            Type::Text(text.into())
        } else if self.eat("(") {
            let inner = self.union();
            self.eat(")");
            inner
        } else if self.eat("{") {
            self.members("}");
            Type::named("table")
        } else if self.eat("fun(") {
            let params = self.members(")");
            let returns = if self.eat(":") { self.union() } else { Type::Unknown };
            Type::Function(Signature { params, returns, is_method: false }.into())
        } else if self.eat("table<") {
            self.union();
            self.eat(",");
            let values = self.union();
            self.eat(">");
            Type::Map(values.into())
        } else {
            Some(self.name()).filter(|name| !name.is_empty()).map_or(Type::Unknown, Type::named)
        }
    }

    /// Reads `a: T, b?: U` and the bracket that closes it.
    fn members(&mut self, close: &str) -> Vec<Member> {
        let mut members = Vec::new();
        while let name = self.name()
            && !name.is_empty()
        {
            let is_optional = self.eat("?");
            let ty = if self.eat(":") { self.union() } else { Type::Unknown };
            let ty = if is_optional { ty.or_nil() } else { ty };
            members.push(Member { name: name.to_owned(), ty, ..Member::default() });
            self.eat(",");
        }
        self.eat(close);
        members
    }
}
