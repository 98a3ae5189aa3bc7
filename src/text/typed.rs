//! Reads a value as a designer types it: as a tree file spells it, or as Lua and the debugger do.

use tickwright_runtime::{KeyType, Literal, MAX_DEPTH, Value};

/// Reads a field's text. Nothing, or `nil`, is `None`. Words that spell no value are text.
///
/// Where a vector is `wanted`, `15, 1` and `{x = 15, y = 1}` are vectors too.
pub fn literal(text: &str, wanted: KeyType) -> Result<Option<Literal>, String> {
    let text = text.trim();
    if text.is_empty() || text == "nil" {
        return Ok(None);
    }
    let is_bracketed = text.starts_with(['[', '{', '(', '"', '\'', '“']) || text.contains('(');
    let spelt = if wanted == KeyType::Vector && !is_bracketed {
        format!("[{text}]")
    } else {
        as_ron(text, 0)?
    };
    let read = match Literal::parse(&spelt) {
        Ok(read) if read.as_key().is_some() => return Ok(Some(read)),
        Ok(Literal::Call(name, axes)) if name.is_empty() => Literal::List(axes),
        Ok(read) if read.to_value().is_some() => read,
        _ if wanted == KeyType::Vector || text.starts_with("vec(") => {
            return Err(NO_VECTOR.to_owned());
        }
        Ok(_) if is_bracketed => return Err("text within it needs quotes".to_owned()),
        Err(why) if is_bracketed => return Err(format!("that is not a whole value yet: {why}")),
        _ => text.into(),
    };
    let value = read.to_value().unwrap_or_default();
    match tickwright_runtime::Key::new("it", wanted).check(value.clone()) {
        Ok(converted) if converted != value => Ok(Some((&converted).into())),
        Ok(_) => Ok(Some(read)),
        Err(_) if wanted == KeyType::Vector => Err(NO_VECTOR.to_owned()),
        Err(_) if wanted == KeyType::Text && !is_bracketed => Ok(Some(text.into())),
        Err(_) => Err(format!("that is no {}", wanted.name().to_lowercase())),
    }
}

/// Reads text as [`literal`] does, where only a plain value will do.
pub fn value(text: &str, wanted: KeyType) -> Result<Value, String> {
    match literal(text, wanted)? {
        Some(read) => {
            read.to_value().ok_or_else(|| "a key cannot stand for a value here".to_owned())
        }
        None => Ok(Value::Nil),
    }
}

const NO_VECTOR: &str = "a vector has 2 or 3 numbers, as in vec(1, 2)";

/// Turns Lua's tables, `nil` and single quotes into RON. Anything else is left for the RON parser to judge.
fn as_ron(text: &str, depth: usize) -> Result<String, String> {
    let text = text.trim();
    if text.starts_with('“') {
        return Err(
            "curly quotes mark a table that is shown by its name; put text in straight ones"
                .to_owned(),
        );
    } else if text.ends_with('…') && !text.contains('"') {
        return Err("it has been cut short, at the …".to_owned());
    } else if text.contains("r#") && Literal::parse(text).is_ok() {
        // Only RON has raw strings, and their quotes would be miscounted below.
        return Ok(text.to_owned());
    } else if text == "nil" {
        return Ok("None".to_owned());
    } else if let Some(quoted) = between(text, '\'', '\'') {
        return Ok(Literal::from(quoted).to_string());
    }
    let table = between(text, '{', '}').filter(|inner| split(inner, ':').len() == 1);
    let Some(inner) = table.or(between(text, '[', ']')).filter(|_| depth < MAX_DEPTH) else {
        return Ok(text.to_owned());
    };
    let mut entries = Vec::new();
    let mut has_names = false;
    for entry in split(inner, ',').into_iter().filter(|entry| !entry.trim().is_empty()) {
        entries.push(match split(entry, '=')[..] {
            [name, value] => {
                has_names = true;
                let name = name.trim();
                let name = between(name, '[', ']')
                    .map_or_else(|| Literal::from(name).to_string(), str::to_owned);
                format!("{name}: {}", as_ron(value, depth + 1)?)
            }
            _ => as_ron(entry, depth + 1)?,
        });
    }
    let entries = entries.join(", ");
    Ok(if has_names { format!("{{{entries}}}") } else { format!("[{entries}]") })
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// Splits at a separator where it stands outside all quotes and brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut quote = None;
    let mut is_escaped = false;
    for (at, letter) in text.char_indices() {
        match (quote, letter) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if letter == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if letter == separator && depth == 0 => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            (None, _) => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

    use super::*;

    fn any_value() -> impl Strategy<Value = Value> {
        let plain = prop_oneof![
            any::<bool>().prop_map(Value::from),
            (-1e6..1e6_f64).prop_map(Value::from),
            "[a-z =,:{}'\"\\\\\n“…]{0,6}".prop_map(|text| Value::from(text.as_str())),
            (-9..9_i32, -9..9_i32).prop_map(|(x, y)| Value::from([f64::from(x), f64::from(y)])),
        ];
        plain.prop_recursive(3, 20, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::list),
                prop::collection::btree_map("[a-w][a-w_ ]{0,4}[a-w]", inner, 1..4).prop_map(
                    |map| Value::map(map.iter().map(|(name, item)| (name.as_str(), item.clone())))
                ),
            ]
        })
    }

    #[test]
    fn whatever_is_printed_can_be_typed_back() {
        let seeded = TestRng::deterministic_rng(RngAlgorithm::default());
        let check = |printed: Value| {
            for text in [printed.to_string(), Literal::from(&printed).to_string()] {
                prop_assert_eq!(value(&text, KeyType::Any), Ok(printed.clone()), "{}", text);
            }
            Ok(())
        };
        TestRunner::new_with_rng(Default::default(), seeded)
            .run(&any_value(), check)
            .expect("it holds");
    }

    #[test]
    fn a_vector_has_many_spellings_and_a_mistake_is_named() {
        for text in ["15, 1", "(15, 1)", "[15, 1]", "{15, 1}", "{x = 15, y = 1}", "vec(15, 1)"] {
            assert_eq!(value(text, KeyType::Vector), Ok([15.0, 1.0].into()), "{text}");
        }
        assert_eq!(value("calm sea", KeyType::Any), Ok("calm sea".into()));
        assert_eq!(value("12", KeyType::Text), Ok("12".into()));
        for (text, wanted, cause) in [
            ("15", KeyType::Vector, "2 or 3 numbers"),
            ("{x = 1", KeyType::Any, "not a whole value"),
            ("{a = 1, …}", KeyType::Any, "cut short"),
            ("“buy Dam”", KeyType::Any, "shown by its name"),
            ("[calm]", KeyType::List, "needs quotes"),
            ("many", KeyType::Number, "no number"),
        ] {
            assert!(value(text, wanted).is_err_and(|why| why.contains(cause)), "{text}");
        }
    }
}
