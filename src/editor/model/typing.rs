//! What a code editor does for you as you type: indenting, commenting and completing.
//!
//! Places are byte offsets.

use std::collections::BTreeSet;
use std::ops::Range;

use tickwright_runtime::{Key, Manifest};

use crate::text::lua_text::KEYWORDS;
use crate::text::syntax::{Language, Token, is_name_char, tokens};

const INDENT: &str = "  ";

/// A text and its selection.
#[derive(Debug, PartialEq)]
pub struct Typed {
    pub text: String,
    pub selection: Range<usize>,
}

/// Replaces a span, leaving the cursor after what was put in.
pub fn replace(text: &str, span: Range<usize>, with: &str) -> Typed {
    let cursor = span.start + with.len();
    Typed {
        text: [&text[..span.start], with, &text[span.end..]].concat(),
        selection: cursor..cursor,
    }
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn opens_block(line: &str, language: Language) -> bool {
    let depth =
        tokens(line, language).fold(0, |depth: u32, (token, span)| match (token, &line[span]) {
            (Token::Keyword, "function" | "do" | "then" | "else" | "repeat")
            | (Token::Symbol, "(" | "{" | "[") => depth + 1,
            (Token::Keyword, "end" | "until") | (Token::Symbol, ")" | "}" | "]") => {
                depth.saturating_sub(1)
            }
            _ => depth,
        });
    depth > 0
}

/// Enter: a new line as deep as this one, or a level deeper if this one opens a block. A line that
/// is just the end of a block is first moved back out to its place.
pub fn new_line(text: &str, selection: Range<usize>, language: Language) -> Typed {
    let start = line_start(text, selection.start);
    let mut line = &text[start..selection.start];
    let above =
        text[..start].lines().rev().find(|above| !above.trim().is_empty()).unwrap_or_default();
    let closes = matches!(line.trim().trim_end_matches([',', ')']), "end" | "else" | "}" | "]");
    let body_depth =
        indent_of(above).len() + if opens_block(above, language) { INDENT.len() } else { 0 };
    if closes && indent_of(line).len() == body_depth {
        line = line.strip_prefix(INDENT).unwrap_or(line);
    }
    let deeper = if opens_block(line, language) { INDENT } else { "" };
    replace(
        text,
        start..selection.end,
        &format!("{}\n{}{deeper}", line.trim_end(), indent_of(line)),
    )
}

/// Rewrites the whole lines that a selection touches, and selects them.
fn with_lines(
    text: &str,
    selection: Range<usize>,
    rewrite: impl FnOnce(Vec<&str>) -> Vec<String>,
) -> Typed {
    let last = if selection.is_empty() {
        selection.end
    } else {
        selection.end - usize::from(text[..selection.end].ends_with('\n'))
    };
    let span = line_start(text, selection.start)
        ..text[last..].find('\n').map_or(text.len(), |newline| last + newline);
    let mut typed =
        replace(text, span.clone(), &rewrite(text[span.clone()].split('\n').collect()).join("\n"));
    if !selection.is_empty() {
        typed.selection.start = span.start;
    }
    typed
}

/// Tab.
pub fn indent(text: &str, selection: Range<usize>) -> Typed {
    if selection.is_empty() {
        return replace(text, selection, INDENT);
    }
    with_lines(text, selection, |lines| {
        lines
            .iter()
            .map(|line| if line.is_empty() { String::new() } else { format!("{INDENT}{line}") })
            .collect()
    })
}

/// Shift+Tab.
pub fn outdent(text: &str, selection: Range<usize>) -> Typed {
    let outdented = |line: &&str| {
        line.strip_prefix(INDENT).or(line.strip_prefix([' ', '\t'])).unwrap_or(line).to_owned()
    };
    with_lines(text, selection, |lines| lines.iter().map(outdented).collect())
}

/// Comments the lines out, or back in if they all are out.
pub fn toggle_comment(text: &str, selection: Range<usize>, language: Language) -> Typed {
    let mark = language.line_comment();
    with_lines(text, selection, |lines| {
        let written = || lines.iter().filter(|line| !line.trim().is_empty());
        let all_out = written().all(|line| line[indent_of(line).len()..].starts_with(mark));
        let depth = written().map(|line| indent_of(line).len()).min().unwrap_or(0);
        let toggled = lines.iter().map(|line| match line.split_once(mark) {
            _ if line.trim().is_empty() => (*line).to_owned(),
            Some((indent, rest)) if all_out => {
                format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest))
            }
            _ => format!("{}{mark} {}", &line[..depth], &line[depth..]),
        });
        toggled.collect()
    })
}

/// Where `needle` occurs, whatever the case of its ASCII letters.
pub fn occurrences(text: &str, needle: &str) -> Vec<Range<usize>> {
    let text = text.to_ascii_lowercase();
    let needle = needle.to_ascii_lowercase();
    text.match_indices(&needle)
        .filter(|_| !needle.is_empty())
        .map(|(at, _)| at..at + needle.len())
        .collect()
}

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
        let definitions = self.manifest.to_luals();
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
                members(&str::is_empty, true)
                    .into_iter()
                    .chain(words.into_iter().map(plain))
                    .collect()
            }
        };
        let mut seen = BTreeSet::new();
        names.retain(|suggestion| seen.insert(suggestion.name.clone()));
        names
    }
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
            // A type has no space in it but after a comma.
            let end = rest
                .match_indices(' ')
                .map(|(at, _)| at)
                .find(|&at| !rest[..at].ends_with(','))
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
            let (owner, usage) = signature.split_once(':').unwrap_or(("", signature));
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
