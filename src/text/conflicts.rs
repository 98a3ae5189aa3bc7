//! Tree files with git's conflict markers.
//!
//! Such a file is two whole versions of the tree, with what they share written once.

use similar::{Algorithm, DiffTag};

use super::syntax::{self, Language, Token};

/// How long git's markers are, unless it has been told to make them longer.
const MARKER: usize = 7;

/// The versions that a file with markers holds.
#[derive(Debug, PartialEq)]
pub struct Marked {
    /// Our version of the text, and theirs.
    pub sides: [String; 2],
    /// What follows each one's marker, such as a branch's name.
    pub labels: [String; 2],
    /// What both began as, if every conflict has a part for that.
    pub base: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Shared,
    Ours,
    Base,
    Theirs,
}

/// Gives the length of the marker that a line begins with, and the label after it.
fn marker(line: &str, mark: char) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches(mark);
    let length = line.len() - rest.len();
    (length >= MARKER && rest.chars().next().is_none_or(char::is_whitespace))
        .then(|| (length, rest.trim()))
}

/// Gives `None` unless the text has a conflict, and all of its conflicts are closed.
pub fn split(text: &str) -> Option<Marked> {
    if !text.contains(&"<".repeat(MARKER)) {
        return None;
    }
    let mut ours = String::new();
    let mut base = String::new();
    let mut theirs = String::new();
    let mut labels = [const { String::new() }; 2];
    let mut part = Part::Shared;
    let mut length = 0;
    let mut conflicts = 0;
    let mut bases = 0;
    for line in text.split_inclusive('\n') {
        // Markers of another length belong to a conflict within this one.
        let label_of =
            |mark| marker(line, mark).filter(|found| found.0 == length).map(|found| found.1);
        match part {
            Part::Shared if let Some((opened, label)) = marker(line, '<') => {
                part = Part::Ours;
                length = opened;
                label.clone_into(&mut labels[0]);
            }
            Part::Ours if label_of('|').is_some() => {
                part = Part::Base;
                bases += 1;
            }
            Part::Ours | Part::Base if label_of('=') == Some("") => part = Part::Theirs,
            Part::Theirs if let Some(label) = label_of('>') => {
                part = Part::Shared;
                conflicts += 1;
                label.clone_into(&mut labels[1]);
            }
            Part::Shared => {
                for version in [&mut ours, &mut base, &mut theirs] {
                    version.push_str(line);
                }
            }
            Part::Ours => ours.push_str(line),
            Part::Base => base.push_str(line),
            Part::Theirs => theirs.push_str(line),
        }
    }
    let base = (bases == conflicts).then_some(base);
    (conflicts > 0 && part == Part::Shared).then_some(Marked {
        sides: [ours, theirs],
        labels,
        base,
    })
}

/// Writes two versions as one file, with markers around what differs. If nothing does, there are none.
pub fn join(sides: [&str; 2], [our_label, their_label]: [&str; 2]) -> String {
    let [ours, theirs] = sides.map(lines);
    let mut joined = String::new();
    for step in similar::capture_diff_slices(Algorithm::Patience, &ours, &theirs) {
        let our_lines = ours[step.old_range()].concat();
        let their_lines = theirs[step.new_range()].concat();
        joined += &match step.tag() {
            DiffTag::Equal => our_lines,
            _ => format!(
                "<<<<<<< {our_label}\n{our_lines}=======\n{their_lines}>>>>>>> {their_label}\n"
            ),
        };
    }
    joined
}

/// Splits a tree into lines, but not within a text or a comment, where a marker would pass for part of it.
fn lines(ron: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for (_, blank) in syntax::tokens(ron, Language::Ron).filter(|(token, _)| *token == Token::Blank)
    {
        if let Some(last) = ron[blank.clone()].rfind('\n') {
            let end = blank.start + last + 1;
            lines.push(&ron[start..end]);
            start = end;
        }
    }
    lines.extend(Some(&ron[start..]).filter(|rest| !rest.is_empty()));
    lines
}
