//! Just enough of the syntax of Lua and RON to colour it and to find names in it. It accepts any
//! text, since what is being typed is seldom valid.

use std::ops::Range;

use crate::text::lua_text::KEYWORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Lua,
    Ron,
}

impl Language {
    pub fn of(path: &str) -> Self {
        if path.to_ascii_lowercase().ends_with(".lua") { Self::Lua } else { Self::Ron }
    }

    pub fn line_comment(self) -> &'static str {
        if self == Self::Lua { "--" } else { "//" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Blank,
    Comment,
    Text,
    Number,
    Keyword,
    Name,
    Symbol,
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Covers the whole text, in order.
pub fn tokens(text: &str, language: Language) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (token, length) = first_token(&text[at..], language)?;
        at += length;
        Some((token, at - length..at))
    })
}

fn first_token(text: &str, language: Language) -> Option<(Token, usize)> {
    let run = |of: &dyn Fn(char) -> bool| text.find(|c| !of(c)).unwrap_or(text.len());
    let through = |skip: usize, end: &str| {
        text[skip..].find(end).map_or(text.len(), |at| skip + at + end.len())
    };
    // Lua's `[==[ … ]==]` and RON's `r#" … "#`.
    let fenced = |skip: usize| {
        let (open, fence, close) =
            if language == Language::Lua { ('[', '=', '[') } else { ('r', '#', '"') };
        let inside = text[skip..].strip_prefix(open)?;
        let marks = &inside[..inside.len() - inside.trim_start_matches(fence).len()];
        let end =
            if language == Language::Lua { format!("]{marks}]") } else { format!("\"{marks}") };
        inside[marks.len()..].starts_with(close).then(|| through(skip + marks.len() + 2, &end))
    };
    let first = text.chars().next()?;
    Some(match first {
        _ if first.is_whitespace() => (Token::Blank, run(&char::is_whitespace)),
        _ if text.starts_with(language.line_comment()) => (
            Token::Comment,
            fenced(2).filter(|_| language == Language::Lua).unwrap_or_else(|| run(&|c| c != '\n')),
        ),
        '/' if language == Language::Ron && text.starts_with("/*") => {
            (Token::Comment, through(2, "*/"))
        }
        _ if let Some(length) = fenced(0) => (Token::Text, length),
        '"' | '\'' => {
            let mut escaped = false;
            let end = text[1..].find(|c| {
                !std::mem::replace(&mut escaped, false)
                    && (c == first
                        || c == '\n'
                        || (c == '\\' && std::mem::replace(&mut escaped, true)))
            });
            (Token::Text, end.map_or(text.len(), |end| end + 2))
        }
        '0'..='9' => (Token::Number, run(&|c| is_name_char(c) || c == '.')),
        _ if is_name_char(first) => {
            let word = &text[..run(&is_name_char)];
            let reserved = if language == Language::Lua {
                KEYWORDS.contains(&word)
            } else {
                word.starts_with(char::is_uppercase)
            };
            (if reserved { Token::Keyword } else { Token::Name }, word.len())
        }
        _ => (Token::Symbol, first.len_utf8()),
    })
}

/// The tokens that mean something, each with its text.
fn words(lua: &str) -> Vec<(Token, Range<usize>, &str)> {
    let meaningful = tokens(lua, Language::Lua)
        .filter(|(token, _)| !matches!(token, Token::Blank | Token::Comment));
    meaningful.map(|(token, span)| (token, span.clone(), &lua[span])).collect()
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

/// Finds each `bb.name` and `bb["name"]`, and gives the span of all after `bb`, and the name.
pub fn key_uses(lua: &str) -> Vec<(Range<usize>, &str)> {
    let words = words(lua);
    let uses = (0..words.len()).filter_map(|at| match &words[at..] {
        [(_, _, "bb"), (_, dot, "."), (Token::Name, end, name), ..] => {
            Some((dot.start..end.end, *name))
        }
        [(_, _, "bb"), (_, open, "["), (Token::Text, _, name), (_, close, "]"), ..] => {
            Some((open.start..close.end, unquoted(name)?))
        }
        _ => None,
    });
    uses.collect()
}

/// Whether a key is assigned to.
pub fn writes_key(lua: &str, key: &str) -> bool {
    key_uses(lua).into_iter().any(|(span, name)| {
        let rest = lua[span.end..].trim_start();
        name == key && rest.starts_with(['=', ',']) && !rest.starts_with("==")
    })
}

/// Whether `bb` is ever used other than by naming a key.
pub fn uses_keys_indirectly(text: &str) -> bool {
    text.match_indices("bb").any(|(at, _)| {
        let before = &text[..at];
        let after = &text[at + 2..];
        let is_named =
            after.starts_with('.') || after.starts_with("[\"") || after.starts_with("['");
        !(before.ends_with(is_name_char) || after.starts_with(is_name_char) || is_named)
    })
}

/// The quoted first argument of each call of one of these functions: its span, and what it says.
pub fn first_arguments<'a>(lua: &'a str, functions: &[&str]) -> Vec<(Range<usize>, &'a str)> {
    let words = words(lua);
    let arguments = (0..words.len()).filter_map(|at| match &words[at..] {
        [(_, _, function), (_, _, "("), (Token::Text, span, text), ..]
        | [(_, _, function), (Token::Text, span, text), ..]
            if functions.contains(function) =>
        {
            Some((span.clone(), unquoted(text)?))
        }
        _ => None,
    });
    arguments.collect()
}

pub fn leaf_declarations(lua: &str) -> Vec<(Range<usize>, &str)> {
    first_arguments(lua, &["condition", "action", "list", "score"])
}

/// Finds where the `return` that ends a script starts. One inside a function or any other block does not count.
pub fn final_return(lua: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (token, span, word) in words(lua) {
        match (token, word) {
            // `while` and `for` open their blocks with `do`.
            (Token::Keyword, "function" | "if" | "do" | "repeat") => depth += 1,
            (Token::Keyword, "end" | "until") => depth = depth.saturating_sub(1),
            (Token::Keyword, "return") if depth == 0 => return Some(span.start),
            _ => {}
        }
    }
    None
}

/// Gives what to call the function that begins on a line, counted from 1. A leaf's goes by the leaf's name.
pub fn function_name(lua: &str, line: usize) -> String {
    let end = lua.split_inclusive('\n').take(line).map(str::len).sum();
    let written = lua[..end].lines().next_back().unwrap_or_default();
    let Some((before, after)) = written.split_once("function") else {
        return "the script".to_owned();
    };
    let own = after.split('(').next().unwrap_or_default().trim();
    let given = before
        .trim_end()
        .strip_suffix('=')
        .and_then(|before| before.split_whitespace().next_back());
    let is_leaf = given == Some("run") || !leaf_declarations(written).is_empty();
    match (own, leaf_declarations(&lua[..end]).pop().filter(|_| is_leaf)) {
        ("", Some((_, leaf))) => leaf.to_owned(),
        ("", None) => given.unwrap_or("a function").to_owned(),
        _ => own.to_owned(),
    }
}
