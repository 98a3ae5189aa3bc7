//! Values as the short texts that a debugger shows.

use std::fmt::Write;

use tickwright_runtime::Value;

/// A value in a few words. A map with a `name` goes by that, and a number within another value by two decimals.
pub(super) fn shown(value: &Value) -> String {
    const LONGEST: usize = 160;
    fn write(text: &mut String, value: &Value) {
        let entries: &mut dyn Iterator<Item = (&str, &Value)> = match value {
            Value::Number(number) if number.abs() >= 0.1 && number.abs() < 1e12 => {
                return write!(text, "{}", (number * 100.0).round() / 100.0).unwrap_or_default();
            }
            Value::Map(_) if let Some(name) = value.get("name").as_text() => {
                return write!(text, "“{}”", &name[..name.floor_char_boundary(LONGEST)])
                    .unwrap_or_default();
            }
            Value::Text(long) => {
                return write!(text, "{:?}", &long[..long.floor_char_boundary(LONGEST)])
                    .unwrap_or_default();
            }
            Value::Map(map) => &mut map.iter(),
            Value::List(items) => &mut items.iter().map(|item| ("", item)),
            _ => return write!(text, "{value}").unwrap_or_default(),
        };
        text.push('{');
        for (place, (name, item)) in entries.enumerate() {
            if text.len() > LONGEST {
                return;
            }
            text.extend([
                if place == 0 { "" } else { ", " },
                name,
                if name.is_empty() { "" } else { " = " },
            ]);
            write(text, item);
        }
        text.push('}');
    }
    let mut text = String::new();
    match value {
        Value::Number(number) => return number.to_string(),
        _ => write(&mut text, value),
    }
    if text.len() > LONGEST {
        text.truncate(text.floor_char_boundary(LONGEST));
        text.push('…');
    }
    text
}
