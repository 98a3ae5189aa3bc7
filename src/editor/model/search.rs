//! Finds text, or the uses of a name, in trees and scripts.

use tickwright_runtime::Node;

use super::label::{summary, title};
use super::pattern::Pattern;
use super::{Content, Files, Id, Named, references};
use crate::text::syntax;
use crate::text::words::clipped;

/// More than anyone reads.
const MOST_HITS: usize = 200;

/// A place in a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Top,
    Node(Id),
    /// A line, counted from 1.
    Line(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub path: String,
    pub place: Place,
    pub text: String,
}

/// `in_text` is given a path and its text, and gives the places in that.
pub fn hits<'a>(
    files: impl Iterator<Item = (&'a str, &'a Content)>,
    in_node: &dyn Fn(&Node) -> bool,
    in_text: &dyn Fn(&str, &str) -> Vec<usize>,
) -> Vec<Hit> {
    let found = files.flat_map(|(path, content)| {
        let hit = |place, text: &str| Hit { path: path.to_owned(), place, text: clipped(text, 70) };
        if let Content::Tree(document) = content {
            let nodes = document.nodes().filter(|node| in_node(node)).take(MOST_HITS);
            return nodes
                .map(|node| {
                    hit(
                        Place::Node(node.id().unwrap_or_default().into()),
                        &format!("{} {}", title(node), summary(node)),
                    )
                })
                .collect();
        }
        let text = content.text();
        let mut lines: Vec<_> = in_text(path, &text)
            .into_iter()
            .take(MOST_HITS)
            .map(|at| text[..at].matches('\n').count())
            .collect();
        lines.dedup();
        lines
            .into_iter()
            .map(|line| hit(Place::Line(line + 1), text.lines().nth(line).unwrap_or_default()))
            .collect::<Vec<_>>()
    });
    found.take(MOST_HITS).collect()
}

/// Searches for some text in the file `within`, or with `None` in all files.
pub fn text(files: &Files, within: Option<&str>, needle: &str) -> Vec<Hit> {
    let pattern = Pattern { text: needle.to_owned(), ..Pattern::default() };
    let has = |text: &str| !pattern.find_in(text).is_empty();
    let in_node = |node: &Node| {
        has(node.kind())
            || node.fields().named().any(|(name, value)| name != "id" && has(&value.to_string()))
    };
    let in_text =
        |_: &str, text: &str| pattern.find_in(text).into_iter().map(|span| span.start).collect();
    hits(
        files.iter().filter(|(path, _)| within.is_none_or(|within| within == *path)),
        &in_node,
        &in_text,
    )
}

pub fn uses(files: &Files, what: Named, name: &str) -> Vec<Hit> {
    let in_node =
        |node: &Node| references(node).iter().any(|(named, used)| *named == what && used == name);
    let in_text = |_: &str, text: &str| {
        let found = match what {
            Named::Key => syntax::key_uses(text),
            Named::Leaf => syntax::leaf_declarations(text),
            Named::Tree => Vec::new(),
        };
        found.into_iter().filter(|(_, used)| *used == name).map(|(span, _)| span.start).collect()
    };
    hits(files.iter(), &in_node, &in_text)
}
