//! The names that completion offers, and their docs.

use std::collections::BTreeSet;
use std::ops::Range;

use tickwright_runtime::{Key, Manifest};
use tickwright_world::lua;

use super::typing::line_start;
use crate::text::lua_text::KEYWORDS;
use crate::text::syntax::{Language, Token, is_name_char, tokens};

/// A name that fits at some place in a script.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub name: String,
    /// How it is used: `wait(seconds)`.
    pub usage: String,
    pub doc: String,
}

/// What completion knows of.
pub struct Vocabulary<'a> {
    pub manifest: &'a Manifest,
    pub keys: Vec<Key>,
    /// Whether the text is a world's rules, and not a tree's script.
    pub is_of_rules: bool,
}

impl Vocabulary<'_> {
    /// The word that ends at the cursor, and the names that could finish it.
    pub fn complete(&self, text: &str, cursor: usize) -> (Range<usize>, Vec<Suggestion>) {
        let start = text[..cursor].trim_end_matches(is_name_char).len();
        let typed = &text[start..cursor];
        let line = &text[line_start(text, cursor)..cursor];
        let in_prose = matches!(
            tokens(line, Language::Lua).last(),
            Some((Token::Comment | Token::Text | Token::Number, _))
        );
        let is_member = text[..start].ends_with(['.', ':']) && !text[..start].ends_with("..");
        let mut names = if in_prose || (!is_member && typed.len() < 3) {
            Vec::new()
        } else {
            self.names_at(text, start)
        };
        names.retain(|suggestion| suggestion.name.starts_with(typed));
        // A finished word needs no finishing, and Enter after it must start a new line.
        if names.iter().any(|suggestion| suggestion.name == typed) {
            names.clear();
        }
        (start..cursor, names)
    }

    /// The documentation of the name under the pointer.
    pub fn describe(&self, text: &str, at: usize) -> Option<Suggestion> {
        let start = text[..at].trim_end_matches(is_name_char).len();
        let word = text[start..].split(|c| !is_name_char(c)).next()?;
        self.names_at(text, start)
            .into_iter()
            .find(|suggestion| suggestion.name == word && !suggestion.doc.is_empty())
    }

    fn names_at(&self, text: &str, start: usize) -> Vec<Suggestion> {
        let before = &text[..start];
        let receiver = before
            .strip_suffix(['.', ':'])
            .map(|chain| &chain[chain.trim_end_matches(is_name_char).len()..]);
        // The definitions that LuaLS gets are the one description of the API, so they serve here too.
        let definitions =
            if self.is_of_rules { lua::DEFINITIONS.to_owned() } else { self.manifest.to_luals() };
        let members = |owner: &dyn Fn(&str) -> bool, methods: bool| {
            let all = definitions_in(&definitions).into_iter();
            all.filter(|(class, member)| owner(class) && member.usage.contains('(') == methods)
                .map(|(_, member)| member)
                .collect::<Vec<_>>()
        };
        let is_method = before.ends_with(':');
        let plain = |name: &str| Suggestion {
            name: name.to_owned(),
            usage: name.to_owned(),
            doc: String::new(),
        };
        let mut names = match receiver {
            Some("picture") if self.is_of_rules => members(&|class| class == "Picture", is_method),
            Some("game") if self.is_of_rules => members(&|class| class == "Game", is_method),
            Some("setup") if self.is_of_rules => members(&|class| class == "Setup", is_method),
            Some("paths") if self.is_of_rules => members(&|class| class == "paths", !is_method),
            Some("state" | "view") if self.is_of_rules => {
                let position =
                    self.manifest.records.iter().filter(|record| record.name == "Position");
                let known = position.flat_map(|record| &record.params).map(|field| &*field.name);
                let known = known.filter(|name| !["our_move", "result"].contains(name));
                known.chain(fields_of_state(text, start)).map(plain).collect()
            }
            Some("ctx") => members(&|class| class == "Context", is_method),
            Some("world") => {
                members(&|class| class == "World", true).into_iter().filter(|_| is_method).collect()
            }
            Some("bb") => self
                .keys
                .iter()
                .map(|key| Suggestion {
                    usage: format!("{}: {}", key.name, key.ty.name()),
                    doc: format!("A blackboard key. {}", key.doc),
                    ..plain(&key.name)
                })
                .collect(),
            Some("args") => {
                let leaf = crate::text::syntax::leaf_declarations(before)
                    .pop()
                    .and_then(|(_, name)| self.manifest.leaf(name));
                leaf.iter()
                    .flat_map(|leaf| &leaf.signature.params)
                    .map(|param| Suggestion { doc: param.doc.clone(), ..plain(&param.name) })
                    .collect()
            }
            Some("math" | "string" | "table" | "memory" | "profile") => Vec::new(),
            Some(_) => members(
                &|class| self.manifest.records.iter().any(|record| record.name == class),
                false,
            )
            .into_iter()
            .filter(|_| !is_method)
            .collect(),
            None => {
                let written = tokens(text, Language::Lua)
                    .filter(|(token, span)| *token == Token::Name && span.start != start);
                let words: BTreeSet<_> =
                    written.map(|(_, span)| &text[span]).chain(KEYWORDS).collect();
                let fields = |class: &str| self.is_of_rules && !["Setup", "paths"].contains(&class);
                let all = definitions_in(&definitions).into_iter();
                let fields =
                    all.filter(|(class, member)| fields(class) && member.usage.contains(": "));
                members(&str::is_empty, true)
                    .into_iter()
                    .chain(fields.map(|(_, member)| member))
                    .chain(words.into_iter().map(plain))
                    .collect()
            }
        };
        let mut seen = BTreeSet::new();
        names.retain(|suggestion| seen.insert(suggestion.name.clone()));
        names
    }
}

/// Gives each name that follows `state.` or `view.` in a text, except the one that begins at `typed`.
fn fields_of_state(text: &str, typed: usize) -> impl Iterator<Item = &str> {
    let starts = ["state.", "view."]
        .into_iter()
        .flat_map(|owner| text.match_indices(owner).map(|(start, owner)| start + owner.len()));
    let names = starts.filter(move |&start| start != typed);
    names
        .filter_map(|start| text[start..].split(|c| !is_name_char(c)).next())
        .filter(|name| !name.is_empty())
}

/// Each field and function of a LuaLS definition file, with its class. A global's class is empty.
fn definitions_in(definitions: &str) -> Vec<(&str, Suggestion)> {
    let mut found = Vec::new();
    let mut class = "";
    let mut doc = "";
    for line in definitions.lines() {
        if let Some(name) = line.strip_prefix("---@class ") {
            class = name;
        } else if let Some((name, rest)) =
            line.strip_prefix("---@field ").and_then(|field| field.split_once(' '))
        {
            // A type has no space in it but after a comma or a colon.
            let end = rest
                .match_indices(' ')
                .map(|(at, _)| at)
                .find(|&at| !rest[..at].ends_with([',', ':']))
                .unwrap_or(rest.len());
            let name = name.trim_end_matches('?').to_owned();
            found.push((
                class,
                Suggestion {
                    usage: format!("{name}: {}", &rest[..end]),
                    doc: rest[end..].trim().to_owned(),
                    name,
                },
            ));
        } else if let Some(signature) =
            line.strip_prefix("function ").and_then(|function| function.strip_suffix(" end"))
        {
            let (owner, usage) = signature.split_once([':', '.']).unwrap_or(("", signature));
            let name = usage.split('(').next().unwrap_or_default().to_owned();
            found.push((
                owner,
                Suggestion {
                    name,
                    usage: usage.to_owned(),
                    doc: std::mem::take(&mut doc).to_owned(),
                },
            ));
        } else if let Some(prose) = line.strip_prefix("---").filter(|prose| !prose.starts_with('@'))
        {
            doc = prose;
        }
    }
    found
}
