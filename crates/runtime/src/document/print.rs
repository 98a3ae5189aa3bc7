//! Writes a document in its one canonical form.
//!
//! A node takes one line and its children are indented below it, so one edit makes one small diff.
//! Only a comment makes fields spread over several lines.

use std::fmt::{self, Write};

use super::literal::{Comments, Entries, Entry, Literal, number_pair};
use super::{Document, Node};
use crate::value::exact_integer;

/// A decorator and the leaf under it share a line up to this many bytes.
const WIDTH: usize = 100;

pub(super) fn document(document: &Document) -> String {
    let mut printer = Printer::default();
    printer.comment_lines(&document.opening);
    printer.out.push_str("Tree(\n");
    printer.depth = 1;
    for entry in &document.fields.items {
        printer.entry_line(entry, false, entry.name() == "blackboard");
    }
    if let Some(root) = &document.root {
        printer.node_line("root: ", root);
    }
    printer.comment_lines(&document.fields.closing);
    printer.out.push_str(")\n");
    printer.depth = 0;
    printer.comment_lines(&document.closing);
    printer.out
}

fn node(node: &Node) -> String {
    let mut printer = Printer::default();
    printer.node_line("", node);
    printer.out
}

fn literal(value: &Literal) -> String {
    let mut printer = Printer::default();
    printer.value(value, false);
    printer.out
}

/// Prints an entry that is to go into a file at some depth. With `spread`, a map in it has a line for each of its own
/// entries.
pub(super) fn entry(entry: &Entry, quoted: bool, spread: bool, depth: usize) -> String {
    let mut printer = Printer { depth, ..Printer::default() };
    printer.entry(entry, quoted, spread && matches!(entry.value, Literal::Map(_)));
    printer.out
}

#[derive(Default)]
struct Printer {
    out: String,
    depth: usize,
}

impl Printer {
    fn indent(&mut self) {
        self.out.extend(std::iter::repeat_n("    ", self.depth));
    }

    fn comment_lines(&mut self, comments: &[String]) {
        for comment in comments {
            self.indent();
            self.out.push_str(comment);
            self.out.push('\n');
        }
    }

    /// Prints one item on a line of its own, between its comments.
    fn line(&mut self, comments: &Comments, item: impl FnOnce(&mut Self)) {
        self.comment_lines(&comments.before);
        self.indent();
        item(self);
        self.out.push(',');
        for comment in &comments.after {
            self.out.push(' ');
            self.out.push_str(comment);
        }
        self.out.push('\n');
    }

    /// Prints indented lines, leaving the place for a closing bracket.
    fn block(&mut self, closing: &[String], lines: impl FnOnce(&mut Self)) {
        self.out.push('\n');
        self.depth += 1;
        lines(self);
        self.comment_lines(closing);
        self.depth -= 1;
        self.indent();
    }

    fn node_line(&mut self, prefix: &str, node: &Node) {
        self.line(&node.comments, |printer| {
            printer.out.push_str(prefix);
            printer.node(node);
        });
    }

    fn node(&mut self, node: &Node) {
        let start = self.out.len();
        self.out.push_str(node.kind());
        self.out.push('(');
        let fields = &node.fields;
        let has_children = !node.children.is_empty() || node.lists_children();
        if fields.items.iter().any(Entry::has_comments)
            || !(has_children || fields.closing.is_empty())
        {
            self.block(&fields.closing, |printer| {
                for entry in &fields.items {
                    printer.entry_line(entry, false, false);
                }
                match &node.children[..] {
                    [child] if !node.lists_children() => printer.node_line("child: ", child),
                    _ if has_children => {
                        printer.line(&Comments::default(), |p| p.child_list(node, &[]))
                    }
                    _ => {}
                }
            });
        } else {
            self.inline(&fields.items, false);
            if has_children && !fields.items.is_empty() {
                self.out.push_str(", ");
            }
            match &node.children[..] {
                [child] if !node.lists_children() => self.only_child(child, &fields.closing, start),
                _ if has_children => self.child_list(node, &fields.closing),
                _ => {}
            }
        }
        self.out.push(')');
    }

    fn child_list(&mut self, node: &Node, closing: &[String]) {
        self.out.push_str("children: [");
        if !(node.children.is_empty() && closing.is_empty()) {
            self.block(closing, |printer| {
                for child in node.children.iter() {
                    printer.node_line("", child);
                }
            });
        }
        self.out.push(']');
    }

    fn only_child(&mut self, child: &Node, closing: &[String], parent_start: usize) {
        self.out.push_str("child:");
        let start = self.out.len();
        if child.children.is_empty() && child.comments.is_empty() && closing.is_empty() {
            self.out.push(' ');
            self.node(child);
            let width = 4 * self.depth + self.out.len() - parent_start + "),".len();
            if width <= WIDTH && !self.out[start..].contains('\n') {
                return;
            }
            self.out.truncate(start);
        }
        self.block(closing, |printer| printer.node_line("", child));
    }

    fn entry_line(&mut self, entry: &Entry, quoted: bool, spread: bool) {
        self.line(&entry.comments, |printer| printer.entry(entry, quoted, spread));
    }

    fn inline(&mut self, items: &[Entry], quoted: bool) {
        for (index, entry) in items.iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            self.entry(entry, quoted, false);
        }
    }

    fn entry(&mut self, entry: &Entry, quoted: bool, spread: bool) {
        if let Some(name) = &entry.name {
            if quoted && !entry.is_id {
                self.text(name)
            } else {
                self.out.push_str(name)
            }
            self.out.push_str(": ");
        }
        self.value(&entry.value, spread);
    }

    fn value(&mut self, value: &Literal, spread: bool) {
        match value {
            Literal::Bool(flag) => self.display(flag),
            Literal::Number(number) => match exact_integer(*number) {
                Some(whole) => self.display(whole),
                None => self.display(format_args!("{number:?}")),
            },
            Literal::Text(text) => self.text(text),
            Literal::Word(word) => self.out.push_str(word),
            Literal::List(entries) => self.bracketed(['[', ']'], entries, spread),
            Literal::Map(entries) => self.bracketed(['{', '}'], entries, spread),
            Literal::Call(name, entries) => match range(value) {
                // A range is a span of real numbers, and reads as one.
                Some((low, high)) => self.display(format_args!("({low:?}, {high:?})")),
                None => {
                    self.out.push_str(name);
                    self.bracketed(['(', ')'], entries, false);
                }
            },
        }
    }

    fn bracketed(&mut self, [open, close]: [char; 2], entries: &Entries, spread: bool) {
        let quoted = open == '{';
        self.out.push(open);
        if entries.has_comments() || (spread && !entries.is_empty()) {
            self.block(&entries.closing, |printer| {
                for entry in &entries.items {
                    printer.entry_line(entry, quoted, false);
                }
            });
        } else {
            self.inline(&entries.items, quoted);
        }
        self.out.push(close);
    }

    /// Lua with quotes or several lines stays readable as a raw string.
    fn text(&mut self, text: &str) {
        let needs_escapes = text.contains(|c: char| c.is_control() && c != '\n' && c != '\t');
        if needs_escapes {
            self.display(format_args!("\"{}\"", text.escape_debug()));
        } else if text.contains(['"', '\\', '\n']) {
            let hashes_after = |(at, _)| text[at + 1..].bytes().take_while(|&b| b == b'#').count();
            let fence =
                "#".repeat(text.match_indices('"').map(hashes_after).max().unwrap_or(0) + 1);
            self.display(format_args!("r{fence}\"{text}\"{fence}"));
        } else {
            self.out.extend(["\"", text, "\""]);
        }
    }

    fn display(&mut self, value: impl std::fmt::Display) {
        // Writing to a `String` cannot fail.
        write!(self.out, "{value}").ok();
    }
}

fn range(value: &Literal) -> Option<(f64, f64)> {
    let commented = value.entries().is_some_and(Entries::has_comments);
    number_pair(value).filter(|_| !commented)
}

/// A literal prints as canonical RON.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&literal(self))
    }
}

impl Node {
    /// Gives the lines that the node and its children take in a tree file, not indented.
    pub fn to_ron(&self) -> String {
        node(self)
    }
}
