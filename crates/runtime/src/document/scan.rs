//! The tokens of RON: names, numbers, strings, punctuation and comments.

use std::ops::Range;

use crate::value::EXACT;

/// Why a text is not RON.
#[derive(Debug)]
pub(super) struct SyntaxError {
    pub message: String,
    pub help: Option<String>,
    pub span: Range<usize>,
}

pub(super) type Parsed<T> = Result<T, Box<SyntaxError>>;

pub(super) fn error<T>(span: Range<usize>, message: impl Into<String>, help: &str) -> Parsed<T> {
    let help = (!help.is_empty()).then(|| help.to_owned());
    Err(Box::new(SyntaxError { message: message.into(), help, span }))
}

pub(super) const TOO_LARGE: &str = "this number is too large to keep exactly";
pub(super) const NOT_FINITE: &str = "numbers must be finite";

/// Which numbers a file may hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    /// Only the numbers that a [`Value`](crate::Value) keeps exactly, as in a tree.
    Exact,
    /// Any, since the field that holds it will judge: a seed takes 64 bits, and a bound may be infinite.
    Any,
}

/// Gives the number, if it is written as a whole one, in any base.
pub(super) fn whole_number(written: &str) -> Option<i128> {
    // Plain ones are most of what there is, and ron is slow to start up for each.
    let is_fraction = written.contains('.');
    written.parse().ok().or_else(|| if is_fraction { None } else { ron::from_str(written).ok() })
}

pub(super) struct Scanner<'a> {
    source: &'a str,
    pub offset: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, offset: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn eat(&mut self, expected: char) -> bool {
        let found = self.rest().starts_with(expected);
        if found {
            self.offset += expected.len_utf8();
        }
        found
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(wanted).len()];
        self.offset += taken.len();
        taken
    }

    /// Skips blank space, adding the comments in it to `comments`.
    pub fn trivia(&mut self, comments: &mut Vec<String>) -> Parsed<()> {
        loop {
            self.take_while(is_blank);
            match self.comment()? {
                Some(comment) => comments.push(comment),
                None => return Ok(()),
            }
        }
    }

    /// Takes the comments that end the current line. One that has code after it belongs to that code.
    pub fn trailing_comments(&mut self, comments: &mut Vec<String>) -> Parsed<()> {
        let blank_in_line = |c| c != '\n' && is_blank(c);
        let start = self.offset;
        let count = comments.len();
        self.take_while(blank_in_line);
        while let Some(comment) = self.comment()? {
            comments.push(comment);
            self.take_while(blank_in_line);
        }
        if !matches!(self.peek(), None | Some('\n' | ',' | ')' | ']' | '}')) {
            self.offset = start;
            comments.truncate(count);
        }
        Ok(())
    }

    fn comment(&mut self) -> Parsed<Option<String>> {
        let start = self.offset;
        let rest = self.rest();
        if rest.starts_with("//") {
            return Ok(Some(self.take_while(|c| c != '\n').trim_end().to_owned()));
        }
        if !rest.starts_with("/*") {
            return Ok(None);
        }
        let mut depth = 0_usize;
        let mut length = 0;
        loop {
            match rest.as_bytes().get(length..length + 2) {
                Some(b"/*") => (depth, length) = (depth + 1, length + 2),
                Some(b"*/") => (depth, length) = (depth - 1, length + 2),
                Some(_) => length += 1,
                None => {
                    return error(start..start + 2, "this comment never ends", "end it with `*/`");
                }
            }
            if depth == 0 {
                self.offset += length;
                return Ok(Some(rest[..length].to_owned()));
            }
        }
    }

    pub fn at_name(&self) -> bool {
        starts_with_name(self.rest()) && !self.at_text()
    }

    pub fn name(&mut self) -> &'a str {
        if self.rest().strip_prefix("r#").is_some_and(starts_with_name) {
            self.offset += 2;
        }
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    pub fn at_text(&self) -> bool {
        let rest = self.rest();
        rest.strip_prefix('r').map_or(rest, |raw| raw.trim_start_matches('#')).starts_with('"')
    }

    pub fn text(&mut self) -> Parsed<String> {
        let start = self.offset;
        let unended = || error(start..start + 1, "this text never ends", "close it with `\"`");
        if self.eat('r') {
            let end = format!("\"{}", self.take_while(|c| c == '#'));
            self.eat('"');
            let Some((text, _)) = self.rest().split_once(&end) else { return unended() };
            self.offset += text.len() + end.len();
            return Ok(text.to_owned());
        }
        self.eat('"');
        let plain = self.take_while(|c| c != '"' && c != '\\');
        if self.eat('"') {
            return Ok(plain.to_owned());
        }
        while self.eat('\\') {
            self.offset += self.peek().map_or(0, char::len_utf8);
            self.take_while(|c| c != '"' && c != '\\');
        }
        if !self.eat('"') {
            return unended();
        }
        ron::from_str(&self.source[start..self.offset]).or_else(|cause| {
            let message = format!("this text has a bad escape: {}", cause.code);
            error(start..self.offset, message, "write a backslash as `\\\\`")
        })
    }

    /// Gives the digits that come next, if they spell a whole number of up to 64 bits.
    fn digits_ahead(&self) -> Option<&'a str> {
        let rest = &self.source[self.offset..];
        let digits = &rest[..rest.find(|c| !is_in_number(c)).unwrap_or(rest.len())];
        (digits.parse::<u64>().is_ok() || digits.parse::<i64>().is_ok()).then_some(digits)
    }

    pub fn at_id(&self) -> bool {
        self.digits_ahead().is_some()
    }

    /// Takes a whole number of up to 64 bits, if one comes next.
    pub fn id(&mut self) -> Option<&'a str> {
        let digits = self.digits_ahead()?;
        self.offset += digits.len();
        Some(digits)
    }

    /// Reads an id like [`id`](Self::id), but only one that a number could not hold exactly.
    pub fn large_id(&mut self) -> Option<&'a str> {
        let is_large = self.digits_ahead()?.parse::<i128>().ok()?.unsigned_abs() > EXACT as u128;
        if is_large { self.id() } else { None }
    }

    pub fn number(&mut self, numbers: Numbers) -> Parsed<f64> {
        let start = self.offset;
        let written = self.take_while(is_in_number);
        let span = start..self.offset;
        let is_checked = numbers == Numbers::Exact;
        match whole_number(written) {
            Some(whole) if is_checked && whole.unsigned_abs() > EXACT as u128 => {
                error(span, TOO_LARGE, "put an id in quotes")
            }
            Some(whole) => Ok(whole as f64),
            None => {
                match written.replace('_', "").parse::<f64>().or_else(|_| ron::from_str(written)) {
                    Ok(number) if is_checked && !number.is_finite() => error(span, NOT_FINITE, ""),
                    // Adding zero turns -0 into 0, which is how it will be written back.
                    Ok(number) => Ok(number + 0.0),
                    Err(_) => error(
                        span,
                        format!("`{written}` is not a number"),
                        "write it like `3` or `0.5`",
                    ),
                }
            }
        }
    }

    /// Lists every comment in a piece of RON that parses.
    pub fn comments(mut self) -> Vec<String> {
        let mut comments = Vec::new();
        while self.trivia(&mut comments).is_ok()
            && let Some(next) = self.peek()
        {
            if self.at_text() {
                _ = self.text();
            } else if self.name().is_empty() {
                self.offset += next.len_utf8();
            }
        }
        comments
    }

    /// Makes an error about whatever comes next, with a hint for the slips that people make.
    pub fn unexpected<T>(&self, expected: &str, otherwise: &str) -> Parsed<T> {
        let Some(found) = self.peek() else {
            let end = self.source.trim_end().len();
            let message = format!("the file ends where {expected} should be");
            return error(end..end, message, otherwise);
        };
        let conflict = ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|m| self.rest().starts_with(m));
        let help = match found {
            _ if conflict => {
                "this is a merge conflict; open the tree in the editor to pick sides, or keep one side and delete the markers"
            }
            '\u{201c}' | '\u{201d}' | '\u{201e}' | '\u{2018}' | '\u{2019}' | '\'' => {
                "text goes between straight double quotes: \"like this\""
            }
            '\u{2212}' | '\u{2013}' => "write a minus sign as `-`",
            '=' => "a name and its value are joined by `:`",
            ';' => "items are separated by `,`",
            '#' => "comments start with `//`",
            _ => otherwise,
        };
        let span = self.offset..self.offset + found.len_utf8();
        error(span, format!("expected {expected}, found `{found}`"), help)
    }
}

/// Includes the no-break and zero-width spaces that come along with text pasted from a web page.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

fn is_in_number(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+-._".contains(c)
}

fn starts_with_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
