//! Small pieces of English that the editor and the command line share.

/// Writes a number with its noun, such as `1 tree` or `2 trees`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The text with its first letter in capitals, to open a sentence. A path stays as it is.
pub fn capitalised(text: &str) -> String {
    if text.split(' ').next().is_some_and(|word| word.contains('/') && word.contains('.')) {
        return text.to_owned();
    }
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A file's name as a label: `Blue chip` for `blue_chip`.
pub fn titled(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

/// Cuts text to at most `most` characters on one line, ending in an ellipsis if there were more.
pub fn clipped(text: &str, most: usize) -> String {
    let mut letters =
        text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let kept: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { kept + "…" } else { kept }
}

/// Escapes any text for XML's content or attributes.
pub fn xml_escaped(text: &str) -> String {
    let forbidden = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(forbidden, "\u{fffd}")
}

/// What a scenario goes by: its path without the folder or the extension.
pub fn scenario_name(path: &str) -> &str {
    let name = path.strip_prefix(tickwright_arena::scenario::FOLDER).unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Names a place that counts from 0: "First", "Second", and after the eighth "9th".
pub fn ordinal(place: usize) -> String {
    let words = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];
    words.get(place).map_or_else(|| format!("{}th", place + 1), |&word| word.to_owned())
}

/// Names a seat, or a player of a batch, by a letter: A, B, C.
pub fn letter(place: usize) -> char {
    ('A'..='Z').nth(place).unwrap_or('?')
}

/// Joins some items as a sentence does: "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// Gives a move's story with a name in place of "the rival", who is the reader themselves as often as not.
pub fn with_rival_named(story: &str, rival: &str) -> String {
    story.replace("the rival", rival)
}

/// Lists the first few of some items, and counts the rest: "a, b, c and 4 more".
pub fn some_of(items: &[String]) -> String {
    const MOST: usize = 4;
    match items.len() {
        0..=MOST => listed(items),
        all => format!("{} and {} more", items[..MOST - 1].join(", "), all - (MOST - 1)),
    }
}

/// Puts a caught panic in words. The fault may lie in a world's rules as well as in Tickwright.
pub fn panic_in_words(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    format!("a panic in the Rust code of this world, or of Tickwright ({cause})")
}
