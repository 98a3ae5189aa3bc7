//! Values as the short texts that a debugger shows.

use std::collections::BTreeSet;

use tickwright_runtime::Value;

const LONGEST: usize = 160;

/// A value in a few words. A map with a `name` goes by that, and a number within another value by two decimals.
pub(super) fn shown(value: &Value) -> String {
    if let Value::Number(number) = value {
        return number.to_string();
    }
    shown_in_part(value, &BTreeSet::new())
}

/// Shows a value as [`shown`] does, but a number with many decimals loses most of them, and says so.
pub(super) fn shown_roughly(value: &Value) -> String {
    let exact = shown(value);
    match value {
        Value::Number(number)
            if number.abs() >= 0.01
                && exact.split_once('.').is_some_and(|(_, decimals)| decimals.len() > 4) =>
        {
            format!("about {}", (number * 1e4).round() / 1e4)
        }
        _ => exact,
    }
}

/// Shows a value as [`shown`] does, but a map that has any of the `fields` shows only those.
pub(super) fn shown_in_part(value: &Value, fields: &BTreeSet<&str>) -> String {
    let mut text = String::new();
    write(&mut text, value, fields);
    if text.len() > LONGEST {
        text.truncate(text.floor_char_boundary(LONGEST));
        text.push('…');
    }
    text
}

fn write(text: &mut String, value: &Value, fields: &BTreeSet<&str>) {
    let cut = |long: &str| long[..long.floor_char_boundary(LONGEST)].to_owned();
    match value {
        Value::Number(number) => text.push_str(&rounded(*number)),
        Value::Text(long) => text.push_str(&format!("{:?}", cut(long))),
        _ if let Some(axes) = value.as_vector() => {
            let axes: Vec<_> = axes.iter().copied().map(rounded).collect();
            text.push_str(&format!("vec({})", axes.join(", ")));
        }
        Value::Map(map) if value.as_entity().is_none() => {
            let name = value.get("name").as_text();
            let is_read =
                |field: &str| fields.contains(field) && (field != "name" || name.is_none());
            let label = |(field, item)| (format!("{field} = "), item);
            let read: Vec<_> = map.iter().filter(|(field, _)| is_read(field)).map(label).collect();
            if let Some(name) = name {
                text.push_str(&format!(
                    "“{}”{}",
                    cut(name),
                    if read.is_empty() { "" } else { " " }
                ));
            }
            if !read.is_empty() {
                let has_more = name.is_none() && read.len() < map.iter().count();
                write_table(text, read.into_iter(), fields);
                if has_more && text.ends_with('}') {
                    text.insert_str(text.len() - 1, ", …");
                }
            } else if name.is_none() {
                let by_id = value.ids().map(|(id, item)| (format!("[{id}] = "), item));
                write_table(text, by_id.chain(map.iter().map(label)), fields);
            }
        }
        Value::List(items) => {
            write_table(text, items.iter().map(|item| (String::new(), item)), fields)
        }
        _ => text.push_str(&value.to_string()),
    }
}

/// Writes a table. Each of the `entries` is the text that stands before a value, and that value.
fn write_table<'a>(
    text: &mut String,
    entries: impl Iterator<Item = (String, &'a Value)>,
    fields: &BTreeSet<&str>,
) {
    text.push('{');
    for (place, (label, item)) in entries.enumerate() {
        if text.len() > LONGEST {
            return;
        }
        text.push_str(if place == 0 { "" } else { ", " });
        text.push_str(&label);
        write(text, item, fields);
    }
    text.push('}');
}

fn rounded(number: f64) -> String {
    match number.abs() {
        0.1..1e12 => ((number * 100.0).round() / 100.0).to_string(),
        _ => Value::Number(number).to_string(),
    }
}
