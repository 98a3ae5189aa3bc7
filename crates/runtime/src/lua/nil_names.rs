//! Names the nil in those of Lua's errors that do not: a comparison, a function's argument, and a loop's bounds.
//!
//! It goes by the text of the line. Where that leaves a choice, it names each that it could be.

/// Gives the message with the name added, or as it was.
pub(super) fn with_nil_named(message: String, line: &str) -> String {
    let code = line.split("--").next().unwrap_or_default();
    let mut suspects = if let Some(types) = message.strip_prefix("attempt to compare ") {
        compared(types, code)
    } else if message.starts_with("bad argument #") && message.contains("got nil") {
        argument(&message, code)
    } else if message.contains("'for' limit") {
        let bounds = code.split_once('=').map_or("", |(_, bounds)| bounds);
        Vec::from_iter(split_at_commas(bounds).get(1).map(|limit| operand_at_start(limit)))
    } else {
        Vec::new()
    };
    suspects.retain(|suspect| {
        suspect.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && *suspect != "nil"
    });
    suspects.dedup();
    if suspects.is_empty() {
        message
    } else {
        format!("{message}: `{}` is nil", suspects.join("` or `"))
    }
}

/// Lua turns `a > b` into `b < a`, and gives the types in that order.
fn compared<'a>(types: &str, code: &'a str) -> Vec<&'a str> {
    let are_both = types.starts_with("two nil");
    let is_lesser = are_both || types.starts_with("nil ");
    let is_greater = are_both || types.ends_with(" nil");
    let mut suspects = Vec::new();
    for (at, sign) in code.match_indices(['<', '>']) {
        let left = operand_at_end(&code[..at]);
        let right = operand_at_start(code[at + 1..].trim_start_matches('='));
        let [lesser, greater] = if sign == "<" { [left, right] } else { [right, left] };
        suspects.extend(is_lesser.then_some(lesser));
        suspects.extend(is_greater.then_some(greater));
    }
    suspects
}

/// The message is such as "bad argument #2 to 'max' (number expected, got nil)".
fn argument<'a>(message: &str, code: &'a str) -> Vec<&'a str> {
    let place = message.split(['#', ' ']).find_map(|word| word.parse::<usize>().ok()).unwrap_or(1);
    let function = message.split('\'').nth(1).unwrap_or_default();
    let function = if function == "for iterator" { "pairs" } else { function };
    let calls = code
        .match_indices(function)
        .filter_map(|(at, _)| code[at + function.len()..].strip_prefix('('));
    let given = calls
        .filter_map(|arguments| split_at_commas(arguments).get(place.saturating_sub(1)).copied());
    given.map(str::trim).collect()
}

/// Stops at the bracket that closes the list.
fn split_at_commas(code: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, letter) in code.char_indices() {
        depth += nesting(letter);
        if depth < 0 || (depth == 0 && letter == ',') {
            parts.push(&code[start..at]);
            start = at + 1;
        }
        if depth < 0 {
            return parts;
        }
    }
    parts.push(&code[start..]);
    parts
}

fn nesting(letter: char) -> i32 {
    i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter))
}

/// Counts the bytes of a chain such as `hand[i].cost`. `direction` is 1 if the letters go forwards, and -1 if backwards.
fn chain_length(letters: impl Iterator<Item = char>, direction: i32) -> usize {
    let mut depth = 0;
    let is_within = |&letter: &char| {
        let was_nested = depth > 0;
        depth += direction * nesting(letter);
        was_nested || depth > 0 || letter.is_alphanumeric() || "_.:".contains(letter)
    };
    letters.take_while(is_within).map(char::len_utf8).sum()
}

fn operand_at_start(code: &str) -> &str {
    let code = code.trim_start();
    &code[..chain_length(code.chars(), 1)]
}

fn operand_at_end(code: &str) -> &str {
    let code = code.trim_end();
    &code[code.len() - chain_length(code.chars().rev(), -1)..]
}
