//! Works on whole lines: those that a selection touches.

use std::ops::Range;

use similar::{DiffTag, TextDiff};

use super::{Typed, indent_of, line_start, replace, touched_lines};

/// Gives the line, counted from 1, that holds a place.
pub fn line_number(text: &str, at: usize) -> usize {
    text[..text.floor_char_boundary(at)].matches('\n').count() + 1
}

/// Gives where a line of one text has got to in another. For one that has gone, it is the line that took its place.
pub fn moved_line(then: &str, now: &str, line: usize) -> usize {
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_millis(20)).diff_lines(then, now);
    let place = line.saturating_sub(1);
    let Some(change) = diff.ops().iter().find(|change| change.old_range().contains(&place)) else {
        return line;
    };
    let new = change.new_range();
    // A line that has been dragged past its neighbours shows as gone here, and added there.
    let inserted = diff
        .ops()
        .iter()
        .filter(|other| other.tag() != DiffTag::Equal)
        .flat_map(|other| other.new_range());
    let mut twins = inserted.filter(|&other| diff.new_slices()[other] == diff.old_slices()[place]);
    let twin = twins.next().filter(|_| change.tag() != DiffTag::Equal);
    1 + twin
        .unwrap_or(new.start + (place - change.old_range().start).min(new.len().saturating_sub(1)))
}

/// Home: to the line's first letter, or from there to its very start.
pub fn home(text: &str, caret: usize) -> usize {
    let start = line_start(text, caret);
    let first = start + indent_of(&text[start..]).len();
    if caret == first { start } else { first }
}

/// Gives the place that is so many lines further on, or back, in the same column if it can.
pub fn lines_away(text: &str, caret: usize, lines: isize) -> usize {
    let column = text[line_start(text, caret)..caret].chars().count();
    let Some(line) = (line_number(text, caret) - 1).checked_add_signed(lines) else { return 0 };
    let start = text.split_inclusive('\n').take(line).map(str::len).sum();
    start
        + text[start..]
            .chars()
            .take_while(|&letter| letter != '\n')
            .take(column)
            .map(char::len_utf8)
            .sum::<usize>()
}

/// Gives the lines with the line break after them.
pub fn whole_lines(text: &str, selection: Range<usize>) -> Range<usize> {
    let lines = touched_lines(text, selection);
    lines.start..text.len().min(lines.end + 1)
}

pub fn delete_lines(text: &str, selection: Range<usize>) -> Typed {
    let lines = touched_lines(text, selection);
    let gone = if lines.end < text.len() {
        lines.start..lines.end + 1
    } else {
        lines.start.saturating_sub(1)..lines.end
    };
    replace(text, gone, "")
}

/// The selection ends up in the upper copy if `is_up`, and otherwise in the lower.
pub fn copy_lines(text: &str, selection: Range<usize>, is_up: bool) -> Typed {
    let lines = touched_lines(text, selection.clone());
    let shift = if is_up { 0 } else { lines.len() + 1 };
    let copied = replace(text, lines.start..lines.start, &format!("{}\n", &text[lines]));
    Typed { selection: selection.start + shift..selection.end + shift, ..copied }
}

pub fn move_lines(text: &str, selection: Range<usize>, is_up: bool) -> Typed {
    let lines = touched_lines(text, selection.clone());
    let neighbour = if is_up {
        lines.start.checked_sub(1)
    } else {
        Some(lines.end + 1).filter(|&next| next < text.len())
    };
    let Some(other) = neighbour.map(|at| touched_lines(text, at..at)) else {
        return Typed { text: text.to_owned(), selection };
    };
    let shift = other.len() + 1;
    let [upper, lower] = if is_up { [other, lines] } else { [lines, other] };
    let swapped =
        replace(text, upper.start..lower.end, &format!("{}\n{}", &text[lower], &text[upper]));
    let shifted = |at: usize| if is_up { at - shift } else { text.len().min(at + shift) };
    Typed { selection: shifted(selection.start)..shifted(selection.end), ..swapped }
}

pub fn line_above(text: &str, caret: usize) -> Typed {
    let start = line_start(text, caret);
    let indent = indent_of(&text[start..]);
    let caret = start + indent.len();
    Typed { selection: caret..caret, ..replace(text, start..start, &format!("{indent}\n")) }
}
