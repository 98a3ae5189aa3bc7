//! JSON that knows its place in the file. Each level is parsed only when it is asked for.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::value::RawValue;
use tickwright_runtime::{Entries, Literal};

use crate::exchange::draft::{MOST_PORTS, too_deep};
use crate::exchange::input::Input;
use crate::exchange::nodes::number;
use crate::exchange::place::Place;

/// The deepest nesting that is read. Each level of a tree takes two, an object and a list.
const DEEPEST: usize = 2 * tickwright_runtime::MAX_DEPTH + 16;
/// An argument that nests deeper is kept as text.
const DEEPEST_VALUE: usize = 8;

#[derive(Clone, Copy)]
pub struct Json<'a> {
    text: &'a str,
    input: &'a Input,
}

/// The fields of a JSON object. Any other value reads as an empty object.
pub struct Object<'a> {
    pub fields: BTreeMap<String, Json<'a>>,
    pub place: Place,
}

impl<'a> Json<'a> {
    pub fn parse(input: &'a Input) -> Result<Self> {
        let raw: &RawValue = serde_json::from_str(&input.text).map_err(|error| {
            Place { file: input.name.clone(), line: error.line().max(1) }
                .error(format!("this is not valid JSON: {error}"))
        })?;
        let mut depth = 0;
        let mut is_quoted = false;
        let mut bytes = input.text.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => {
                    bytes.next();
                }
                b'"' => is_quoted = !is_quoted,
                b'{' | b'[' if !is_quoted && depth == DEEPEST => {
                    return Err(too_deep(&input.place(at)));
                }
                b'{' | b'[' if !is_quoted => depth += 1,
                b'}' | b']' if !is_quoted => depth -= 1,
                _ => {}
            }
        }
        Ok(Self { text: raw.get(), input })
    }

    fn part(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }

    pub fn place(self) -> Place {
        self.input.place(self.text.as_ptr().addr() - self.input.text.as_ptr().addr())
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn object(self) -> Object<'a> {
        let fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(self.text).unwrap_or_default();
        let given = fields.into_iter().filter(|(_, raw)| raw.get() != "null");
        Object {
            fields: given.map(|(name, raw)| (name, self.part(raw))).collect(),
            place: self.place(),
        }
    }

    /// Gives the items of a list, and none for any other value.
    pub fn items(self) -> Vec<Self> {
        serde_json::from_str::<Vec<&RawValue>>(self.text)
            .unwrap_or_default()
            .into_iter()
            .map(|raw| self.part(raw))
            .collect()
    }

    /// Gives a string's content, or any other value as it was written.
    pub fn text(self) -> String {
        serde_json::from_str(self.text).unwrap_or_else(|_| self.text.to_owned())
    }

    pub fn literal(self) -> Literal {
        self.literal_within(DEEPEST_VALUE)
    }

    fn literal_within(self, depth: usize) -> Literal {
        match self.text.as_bytes() {
            b"true" | b"false" => Literal::Bool(self.text == "true"),
            b"null" => Literal::Word("None".to_owned()),
            [b'[', ..] if depth > 0 => Literal::List(
                self.items().into_iter().map(|item| item.literal_within(depth - 1)).collect(),
            ),
            [b'{', ..] if depth > 0 && self.object().fields.len() <= MOST_PORTS => {
                let mut entries = Entries::default();
                for (name, value) in &self.object().fields {
                    entries.set(name, value.literal_within(depth - 1));
                }
                Literal::call("Map", [Literal::Map(entries)])
            }
            _ => self
                .text
                .parse()
                .ok()
                .and_then(number)
                .unwrap_or_else(|| Literal::Text(self.text())),
        }
    }
}

impl<'a> Object<'a> {
    pub fn get(&self, name: &str) -> Option<Json<'a>> {
        self.fields.get(name).copied()
    }

    /// Gives the text of a field, unless that is missing or empty.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(Json::text).filter(|text| !text.is_empty())
    }

    pub fn items(&self, name: &str) -> Vec<Json<'a>> {
        self.get(name).map(Json::items).unwrap_or_default()
    }

    /// Gathers a node's arguments from whichever of the named objects it has.
    pub fn arguments(&self, names: &[&str]) -> Result<Entries> {
        let fields: Vec<_> = names
            .iter()
            .filter_map(|name| self.get(name))
            .flat_map(|object| object.object().fields)
            .collect();
        anyhow::ensure!(
            fields.len() <= MOST_PORTS,
            self.place.error(format!("a node is limited to {MOST_PORTS} arguments"))
        );
        let mut entries = Entries::default();
        for (name, value) in &fields {
            entries.set(name, value.literal());
        }
        Ok(entries)
    }
}
