//! Reads RON into [`Literal`]s, for trees and data files alike.
//!
//! Serde would drop comments, places and the names of unknown kinds, and a document has to keep
//! all three. The `ron` crate still decides what the escapes in a string mean.

use rustc_hash::FxHashSet;

use super::Node;
use super::literal::{Entries, Entry, Literal, Span};
use super::scan::{Numbers, Parsed, Scanner, error};
use crate::limits::{MAX_DEPTH, MAX_VALUE_DEPTH};

/// Two brackets for each level of a tree, two for each level of a value, and a few around them.
const MAX_NESTING: usize = 2 * (MAX_DEPTH + MAX_VALUE_DEPTH) + 8;

/// A file's one value, and the comments below it.
pub(super) struct File {
    pub entry: Entry,
    pub closing: Vec<String>,
}

pub(super) fn parse(source: &str, numbers: Numbers) -> Parsed<File> {
    let mut parser = Parser { scanner: Scanner::new(source), numbers, nesting: 0 };
    let mut before = Vec::new();
    parser.preamble(&mut before)?;
    let entry = parser.entry(before, Bracket::Square)?;
    let mut closing = Vec::new();
    parser.scanner.trivia(&mut closing)?;
    if parser.scanner.eat(',') {
        parser.scanner.trivia(&mut closing)?;
    }
    match parser.scanner.peek() {
        None => Ok(File { entry, closing }),
        Some(_) => parser.scanner.unexpected("the end of the file", "is there a bracket too many?"),
    }
}

/// Finds the number in the file's `format` field, if all before it parses. What follows may be written in any way.
pub(super) fn format(source: &str) -> Option<(f64, Span)> {
    let mut parser = Parser { scanner: Scanner::new(source), numbers: Numbers::Any, nesting: 0 };
    let skipped = &mut Vec::new();
    parser.preamble(skipped).ok()?;
    parser.scanner.name();
    parser.scanner.trivia(skipped).ok()?;
    parser.scanner.eat('(').then_some(())?;
    loop {
        parser.scanner.trivia(skipped).ok()?;
        let mut entry = parser.entry(Vec::new(), Bracket::Round).ok()?;
        if let ("format", &Literal::Number(format)) = (entry.name(), &entry.value) {
            return Some((format, entry.span));
        }
        parser.separator(&mut entry, skipped, ')').ok()?;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    fn closer(self) -> char {
        match self {
            Self::Round => ')',
            Self::Square => ']',
            Self::Curly => '}',
        }
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    numbers: Numbers,
    nesting: usize,
}

impl Parser<'_> {
    /// Skips `#![enable(…)]` lines, which ask for what a tree file has anyway.
    fn preamble(&mut self, comments: &mut Vec<String>) -> Parsed<()> {
        self.scanner.trivia(comments)?;
        while self.scanner.rest().starts_with("#![") {
            self.scanner.take_while(|c| c != ']');
            self.scanner.eat(']');
            self.scanner.trivia(comments)?;
        }
        Ok(())
    }

    fn entry(&mut self, mut before: Vec<String>, within: Bracket) -> Parsed<Entry> {
        let start = self.scanner.offset;
        let mut entry = Entry::new(None, Literal::Bool(false));
        entry.is_id = within == Bracket::Curly && self.scanner.at_id();
        if let Some((name, end)) = self.entry_name(within, &mut before)? {
            entry.name = Some(name);
            entry.name_span = Span::new(start..end);
            self.scanner.trivia(&mut before)?;
        }
        let start = self.scanner.offset;
        entry.value = self.value(&mut before)?;
        entry.span = Span::new(start..self.scanner.offset);
        entry.comments.before = before;
        Ok(entry)
    }

    /// Reads `name:` if it is there, giving the name and where it ends.
    fn entry_name(
        &mut self,
        within: Bracket,
        comments: &mut Vec<String>,
    ) -> Parsed<Option<(String, usize)>> {
        let start = self.scanner.offset;
        let count = comments.len();
        let name = match within {
            Bracket::Curly if self.scanner.at_text() => self.scanner.text()?,
            Bracket::Curly if let Some(id) = self.scanner.id() => id.to_owned(),
            Bracket::Curly => {
                return self.scanner.unexpected("a name in quotes", "write `{\"name\": value}`");
            }
            Bracket::Round if self.scanner.at_name() => self.scanner.name().to_owned(),
            _ => return Ok(None),
        };
        let end = self.scanner.offset;
        self.scanner.trivia(comments)?;
        if self.scanner.eat(':') {
            Ok(Some((name, end)))
        } else if within == Bracket::Curly {
            self.scanner.unexpected("`:`", "")
        } else {
            self.scanner.offset = start;
            comments.truncate(count);
            Ok(None)
        }
    }

    fn value(&mut self, comments: &mut Vec<String>) -> Parsed<Literal> {
        match self.scanner.peek() {
            Some('[') => self.entries(Bracket::Square).map(Literal::List),
            Some('{') => self.entries(Bracket::Curly).map(Literal::Map),
            Some('(') => Ok(Literal::Call(String::new(), self.entries(Bracket::Round)?)),
            Some('0'..='9' | '-')
                if self.numbers == Numbers::Exact
                    && let Some(id) = self.scanner.large_id() =>
            {
                Ok(Literal::Word(id.to_owned()))
            }
            Some('0'..='9' | '-' | '+' | '.') => {
                self.scanner.number(self.numbers).map(Literal::Number)
            }
            _ if self.scanner.at_text() => self.scanner.text().map(Literal::Text),
            _ if self.scanner.at_name() => self.named_value(comments),
            _ => self.scanner.unexpected("a value", ""),
        }
    }

    fn named_value(&mut self, comments: &mut Vec<String>) -> Parsed<Literal> {
        let name = self.scanner.name();
        let end = self.scanner.offset;
        let count = comments.len();
        self.scanner.trivia(comments)?;
        if self.scanner.peek() != Some('(') {
            self.scanner.offset = end;
            comments.truncate(count);
            return Ok(name.parse().map_or_else(|_| Literal::Word(name.to_owned()), Literal::Bool));
        }
        let mut entries = self.entries(Bracket::Round)?;
        if name == "Some" && matches!(entries.items[..], [Entry { name: None, .. }]) {
            let inner = entries.items.remove(0);
            comments
                .extend([inner.comments.before, inner.comments.after, entries.closing].concat());
            return Ok(inner.value);
        }
        Ok(Literal::Call(name.to_owned(), entries))
    }

    fn entries(&mut self, bracket: Bracket) -> Parsed<Entries> {
        let opened = self.scanner.offset;
        self.scanner.offset += 1;
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("this is nested deeper than the limit of {MAX_DEPTH} levels");
            return error(opened..opened + 1, message, "");
        }
        let closer = bracket.closer();
        let mut entries = Entries::default();
        let mut pending = Vec::new();
        loop {
            self.scanner.trivia(&mut pending)?;
            if self.scanner.eat(closer) {
                break;
            }
            if self.scanner.peek().is_none() {
                let help = format!("the file ends before its `{closer}`");
                return error(opened..opened + 1, "this bracket is never closed", &help);
            }
            let mut entry = self.entry(std::mem::take(&mut pending), bracket)?;
            self.separator(&mut entry, &mut pending, closer)?;
            entries.items.push(entry);
        }
        self.nesting -= 1;
        entries.closing = pending;
        entries.span = Span::new(opened..self.scanner.offset);
        no_name_twice(&entries, bracket)?;
        Ok(entries)
    }

    /// Reads up to the next entry. Comments that are not this entry's go to `pending`.
    fn separator(
        &mut self,
        entry: &mut Entry,
        pending: &mut Vec<String>,
        closer: char,
    ) -> Parsed<()> {
        let after = &mut entry.comments.after;
        self.scanner.trailing_comments(after)?;
        self.scanner.trivia(pending)?;
        if self.scanner.eat(',') {
            if pending.is_empty() && !after.last().is_some_and(|last| last.starts_with("//")) {
                self.scanner.trailing_comments(after)?;
            }
            return Ok(());
        }
        match self.scanner.peek() {
            None => Ok(()),
            Some(next) if next == closer => Ok(()),
            Some(_) if self.scanner.at_name() || self.scanner.at_text() => {
                let end = entry.span.range().end;
                let help =
                    "put a `,` here, or check that the quotes and brackets before it are closed";
                error(end..end, format!("expected `,` or `{closer}`"), help)
            }
            Some(_) => self.scanner.unexpected(&format!("`,` or `{closer}`"), ""),
        }
    }
}

fn no_name_twice(entries: &Entries, bracket: Bracket) -> Parsed<()> {
    let mut seen = FxHashSet::default();
    let mut named = entries.items.iter().filter(|entry| entry.name.is_some());
    match named.find(|entry| !seen.insert(entry.name())) {
        Some(twice) => {
            let verb = if matches!(bracket, Bracket::Curly) { "listed" } else { "given" };
            let message = format!("`{}` is {verb} twice", twice.name());
            error(twice.name_span.range(), message, "remove one of them")
        }
        None => Ok(()),
    }
}

impl Literal {
    /// Reads one value.
    ///
    /// # Errors
    /// Says what is wrong with the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        parse(text, Numbers::Exact).map(|file| file.entry.value).map_err(|error| error.message)
    }
}

impl Node {
    /// Reads nodes separated by commas, as [`to_ron`](Self::to_ron) writes them.
    ///
    /// # Errors
    /// Says what is wrong with the text.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, String> {
        let list = parse(&format!("[{}\n]", crate::sources::normalise(text)), Numbers::Exact)
            .map_err(|error| error.message)?;
        let Literal::List(nodes) = list.entry.value else {
            return Err("expected nodes".to_owned());
        };
        nodes
            .items
            .into_iter()
            .map(|node| Self::read(node, 1).map_err(|error| error.message))
            .collect()
    }
}
