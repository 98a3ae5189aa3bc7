//! Changes one value in a data file. Its comments and its layout stay.

use tickwright_arena::parse_data;
use tickwright_runtime::{Diagnostic, Entries, Literal};

/// Sets a field of the file, or with a longer `place` an entry of a map in it. With `None` it removes it. A map that
/// is missing is added.
pub fn with_field(
    path: &str,
    text: &str,
    place: &[&str],
    value: Option<Literal>,
) -> Result<String, Diagnostic> {
    Ok(parse_data(path, text)?.edited(|fields| put(fields, place, value)))
}

fn put(entries: &mut Entries, place: &[&str], value: Option<Literal>) {
    match place {
        [] => {}
        [name] => entries.put(name, value),
        [name, within @ ..] => {
            if entries.get(name).is_none() && value.is_some() {
                entries.set(name, Literal::Map(Entries::default()));
            }
            if let Some(inner) = entries.get_mut(name).and_then(Literal::entries_mut) {
                put(inner, within, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_value_changes_and_what_is_missing_is_added() {
        let text = "Npc(format: 1, /* risk: 9 */ decks: [\"risk\", \"b\"], risk: 0.5, // Why.\nhabits: {\"a\": 1})";
        let set = |place: &[&str]| with_field("", text, place, Some(Literal::Number(7.0))).unwrap();
        assert_eq!(set(&["risk"]), text.replace("0.5", "7"));
        assert_eq!(set(&["decks"]), text.replace("[\"risk\", \"b\"]", "7"));
        assert_eq!(set(&["habits", "a"]), text.replace("1}", "7}"));
        assert_eq!(set(&["habits", "b"]), text.replace("1}", "1, \"b\": 7}"));
        assert_eq!(set(&["settings", "x"]), text.replace("})", "}, settings: {\"x\": 7})"));
    }
}
