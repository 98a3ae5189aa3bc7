//! Writes a change to a file's values into its text, and leaves the rest of the text as it was.
//!
//! A tree is printed whole, in one form. A data file has no such form: a map's rows and a deck's groups are laid out
//! as their author likes. So the old and new values are compared, and only the differences are printed.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::literal::{Entries, Entry, Literal};
use super::print;
use super::scan::Scanner;

/// `old` must have been parsed from `source`.
pub(super) fn apply(source: &str, old: &Entry, new: &Entry) -> String {
    let mut patch = Patch { source, splices: Vec::new() };
    patch.value(old, &new.value);
    // The sort is stable, so two insertions at one place stay in order.
    patch.splices.sort_by_key(|(range, _)| (range.start, range.end));
    let mut text = String::with_capacity(source.len());
    let mut copied = 0;
    for (range, replacement) in &patch.splices {
        text += &source[copied..range.start.max(copied)];
        text += replacement;
        copied = range.end.max(copied);
    }
    text + &source[copied..]
}

struct Patch<'a> {
    source: &'a str,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Patch<'a> {
    fn value(&mut self, old: &Entry, new: &Literal) {
        match (&old.value, new) {
            (same, _) if same == new => {}
            (Literal::List(old), Literal::List(new)) => self.entries(old, new, false),
            (Literal::Map(old), Literal::Map(new)) => self.entries(old, new, true),
            (Literal::Call(name, old), Literal::Call(same, new)) if name == same => {
                self.entries(old, new, false)
            }
            _ => {
                let span = old.span.range();
                self.splices.push((span.clone(), format!("{}{new}", self.comments_in(span))));
            }
        }
    }

    /// `quoted` says whether names are in quotes, as in a map.
    fn entries(&mut self, old: &Entries, new: &Entries, quoted: bool) {
        let partners = partners(old, new);
        let mut is_kept = vec![false; old.items.len()];
        let mut added = Vec::new();
        for (entry, partner) in new.items.iter().zip(partners) {
            let Some(place) = partner else {
                added.push(entry);
                continue;
            };
            is_kept[place] = true;
            let before = &old.items[place];
            if before.name != entry.name {
                let name = if quoted && !entry.is_id {
                    Literal::from(entry.name()).to_string()
                } else {
                    entry.name().to_owned()
                };
                self.splices.push((before.name_span.range(), name));
            }
            self.value(before, &entry.value);
        }
        for (entry, _) in old.items.iter().zip(&is_kept).filter(|(_, is_kept)| !**is_kept) {
            self.remove(entry);
        }
        if !added.is_empty() {
            let last_kept = old.items.iter().zip(&is_kept).rfind(|(_, is_kept)| **is_kept);
            self.append(old, last_kept.map(|(entry, _)| entry), &added, quoted);
        }
    }

    /// Takes out an entry and its comma, and its line if that leaves it blank.
    fn remove(&mut self, entry: &Entry) {
        let start = start_of(entry);
        let end = self.comma_after(entry).unwrap_or(entry.span.range().end);
        let comments = self.comments_in(start..end);
        let after = self.source[end..].trim_start_matches([' ', '\t']);
        let end = self.source.len() - after.len();
        let line_start = self.line_start(start);
        if comments.is_empty()
            && self.source[line_start..start].trim().is_empty()
            && after.starts_with('\n')
        {
            self.splices.push((line_start..end + 1, String::new()));
        } else {
            self.splices.push((start..end, comments));
        }
    }

    /// Adds entries before the closing bracket: each on a line if the bracket has its own, or else on the same line.
    fn append(&mut self, old: &Entries, last_kept: Option<&Entry>, added: &[&Entry], quoted: bool) {
        if let Some(last) = last_kept.filter(|last| self.comma_after(last).is_none()) {
            let end = last.span.range().end;
            self.splices.push((end..end, ",".to_owned()));
        }
        let closer = old.span.range().end - 1;
        let line_start = self.line_start(closer);
        if self.source[line_start..closer].trim().is_empty() {
            let indent = match old.items.last().map(start_of) {
                Some(start) if self.line_start(start) > old.span.range().start => {
                    self.indent(start).to_owned()
                }
                _ => format!("{}    ", self.indent(closer)),
            };
            let line = |entry| {
                format!("{indent}{},\n", print::entry(entry, quoted, true, indent.len() / 4))
            };
            self.splices.push((line_start..line_start, added.iter().copied().map(line).collect()));
        } else {
            let is_last_kept = last_kept
                .is_some_and(|kept| old.items.last().is_some_and(|last| std::ptr::eq(kept, last)));
            let space =
                if is_last_kept && !self.source[..closer].ends_with(' ') { " " } else { "" };
            let printed: Vec<_> =
                added.iter().map(|entry| print::entry(entry, quoted, false, 0)).collect();
            self.splices.push((closer..closer, format!("{space}{}", printed.join(", "))));
        }
    }

    /// Finds where the comma after an entry ends.
    fn comma_after(&self, entry: &Entry) -> Option<usize> {
        let mut scanner = Scanner::new(self.source);
        scanner.offset = entry.span.range().end;
        scanner.trivia(&mut Vec::new()).ok()?;
        scanner.eat(',').then_some(scanner.offset)
    }

    /// Gives the comments in text that is to go, each ending its line.
    fn comments_in(&self, span: Range<usize>) -> String {
        let comments = Scanner::new(&self.source[span.clone()]).comments();
        comments.iter().map(|comment| format!("{comment}\n{}", self.indent(span.start))).collect()
    }

    fn line_start(&self, offset: usize) -> usize {
        self.source[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn indent(&self, offset: usize) -> &'a str {
        let line = &self.source[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

fn start_of(entry: &Entry) -> usize {
    if entry.name.is_some() { entry.name_span.range().start } else { entry.span.range().start }
}

/// Finds, for each new entry, the place of the old one that it is a version of: the one that it was cloned from, or
/// else the one with its name, or for an item of a list the one in its place.
fn partners(old: &Entries, new: &Entries) -> Vec<Option<usize>> {
    let mut by_name = FxHashMap::default();
    let mut by_span = FxHashMap::default();
    for (place, entry) in old.items.iter().enumerate().filter(|(_, entry)| entry.name.is_some()) {
        by_name.insert(entry.name(), place);
        by_span.insert(entry.span.range(), place);
    }
    let is_clone = old.span.range() == new.span.range();
    let mut is_taken = vec![false; old.items.len()];
    let partner = |(place, entry): (usize, &Entry)| {
        let found = match &entry.name {
            None => old.items.get(place).filter(|old| old.name.is_none()).map(|_| place),
            Some(name) => by_span
                .get(&entry.span.range())
                .filter(|_| is_clone)
                .or(by_name.get(&**name))
                .copied(),
        };
        found.filter(|&place| !std::mem::replace(&mut is_taken[place], true))
    };
    new.items.iter().enumerate().map(partner).collect()
}
