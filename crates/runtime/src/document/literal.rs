//! RON values as they were written: with their names, comments and places in the file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{KeyType, Value};

/// The value of a field in a tree or a data file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// A finite number; `5` and `5.0` are the same.
    Number(f64),
    /// A quoted string.
    Text(String),
    /// A bare name: `All`, `Turn`, `None`. Also the digits of an id that is too large for a number.
    Word(String),
    /// A list, such as `[a, b]`.
    List(Entries),
    /// A map, such as `{"a": 1}`.
    Map(Entries),
    /// `Name(a, b)` or `Name(field: a)`. A tuple has an empty name.
    Call(String, Entries),
}

impl Literal {
    /// Makes the literal `Name(arguments…)`.
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(name.to_owned(), arguments.into_iter().collect())
    }

    /// Makes `Key("name")`, which stands for the value of a blackboard key.
    pub fn key(name: &str) -> Self {
        Self::call("Key", [name.into()])
    }

    /// The text, if this is a quoted string.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The word, if this is a bare name.
    pub fn as_word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }

    /// The key's name, if this is `Key("name")`.
    pub fn as_key(&self) -> Option<&str> {
        self.unwrap_call("Key")?.as_text()
    }

    /// The ends, if this is `(low, high)` and the first is the lower.
    pub fn as_range(&self) -> Option<(f64, f64)> {
        number_pair(self).filter(|(low, high)| low < high)
    }

    /// Gives the argument of `name(argument)`.
    pub fn unwrap_call(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Call(called, entries) if called == name => match &entries.items[..] {
                [Entry { name: None, value, .. }] => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    /// The plain value that this spells, unless it holds a `Key` or another name.
    pub fn to_value(&self) -> Option<Value> {
        Some(match self {
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => text.as_str().into(),
            Self::Word(word) if word == "None" || word == "Nil" => Value::Nil,
            Self::Word(digits) => whole_value(digits)?,
            Self::List(items) => {
                Value::List(items.values().map(Self::to_value).collect::<Option<_>>()?)
            }
            Self::Map(entries) => entries.to_map()?,
            Self::Call(name, axes) if is_vector(name) => Value::vector(&axes.numbers()?)?,
            Self::Call(..) => match self.unwrap_call("Map")? {
                map @ Self::Map(_) => map.to_value()?,
                _ => return None,
            },
        })
    }

    /// Converts like [`to_value`](Self::to_value), where a type is wanted. There, `(1, 2)` and `[1, 2]` spell vectors
    /// too.
    pub(crate) fn to_value_of(&self, wanted: KeyType) -> Option<Value> {
        match self {
            Self::Call(name, axes) if name.is_empty() && wanted == KeyType::Vector => {
                Some(wanted.convert(Value::list(axes.numbers()?)))
            }
            _ => Some(wanted.convert(self.to_value()?)),
        }
    }

    /// Says what is wrong with a vector that is written here or within, if there is such a one.
    pub(crate) fn misspelt_vector(&self) -> Option<String> {
        match self {
            Self::Call(name, _) if is_vector(name) && self.to_value().is_none() => {
                Some(format!("{self} is no vector: that has 2 or 3 numbers, as in `vec(1, 2)`"))
            }
            _ => self.entries()?.values().find_map(Self::misspelt_vector),
        }
    }

    /// Gives what stands between its brackets, to change. `Map({…})` counts as the map itself.
    pub fn entries_mut(&mut self) -> Option<&mut Entries> {
        if matches!(self.unwrap_call("Map"), Some(Self::Map(_))) {
            let Self::Call(_, wrapped) = self else { return None };
            return wrapped.items[0].value.entries_mut();
        }
        match self {
            Self::List(entries) | Self::Map(entries) | Self::Call(_, entries) => Some(entries),
            _ => None,
        }
    }

    /// Lists every comment within it.
    pub(super) fn comments(&self) -> Vec<String> {
        self.entries().map(Entries::comments).unwrap_or_default()
    }

    pub(super) fn entries(&self) -> Option<&Entries> {
        match self {
            Self::List(entries) | Self::Map(entries) | Self::Call(_, entries) => Some(entries),
            _ => None,
        }
    }
}

fn is_vector(call: &str) -> bool {
    matches!(call, "vec" | "Vector")
}

/// Gives the value of a whole number of up to 64 bits, with or without a sign.
pub(super) fn whole_value(digits: &str) -> Option<Value> {
    digits.parse::<u64>().map(Value::from).or(digits.parse::<i64>().map(Value::from)).ok()
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&Value> for Literal {
    fn from(value: &Value) -> Self {
        match value {
            Value::Nil => Self::Word("None".to_owned()),
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Map(map) if map.large_entity().is_some() => Self::Word(value.to_string()),
            Value::Map(map) if let Some(axes) = map.axes() => {
                Self::call("vec", axes.iter().copied().map(Self::Number))
            }
            Value::Map(map) => {
                let by_id = map.ids().iter().map(|(id, value)| Entry {
                    is_id: true,
                    ..Entry::new(Some(&Value::from(*id).to_string()), value.into())
                });
                let named = map.iter().map(|(name, value)| Entry::new(Some(name), value.into()));
                let items = by_id.chain(named);
                Self::call(
                    "Map",
                    [Self::Map(Entries { items: items.collect(), ..Entries::default() })],
                )
            }
        }
    }
}

/// What stands between a pair of brackets: items, with or without names, and their comments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entries {
    pub(crate) items: Vec<Entry>,
    /// Comments after the last item.
    pub(crate) closing: Vec<String>,
    /// Where the entries were written, brackets included.
    pub(super) span: Span,
}

impl Entries {
    /// Gives the value with this name.
    pub fn get(&self, name: &str) -> Option<&Literal> {
        self.entry(name).map(|entry| &entry.value)
    }

    /// Gives the value with this name, to change in place.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Literal> {
        self.position(name).map(|index| &mut self.items[index].value)
    }

    /// Replaces the value with this name, or appends it. It keeps its place, and every comment on it or within it.
    pub fn set(&mut self, name: &str, value: Literal) {
        let Some(index) = self.position(name) else {
            return self.items.push(Entry::new(Some(name), value));
        };
        let entry = &mut self.items[index];
        let mut lost = entry.value.comments();
        if !lost.is_empty() {
            let mut kept = FxHashMap::<_, usize>::default();
            for comment in value.comments() {
                *kept.entry(comment).or_default() += 1;
            }
            lost.retain(|comment| match kept.get_mut(comment) {
                Some(copies @ 1..) => {
                    *copies -= 1;
                    false
                }
                _ => true,
            });
        }
        entry.comments.before.append(&mut lost);
        entry.value = value;
    }

    /// Removes the value with this name. Every comment on it or within it stays.
    pub fn remove(&mut self, name: &str) -> Option<Literal> {
        let entry = self.take(name)?;
        self.closing.extend(entry.comments());
        Some(entry.value)
    }

    /// Sets a value, or with `None` removes it.
    pub fn put(&mut self, name: &str, value: Option<Literal>) {
        match value {
            Some(value) => self.set(name, value),
            None => {
                self.remove(name);
            }
        }
    }

    /// Lists every value, in order.
    pub fn values(&self) -> impl Iterator<Item = &Literal> {
        self.items.iter().map(|entry| &entry.value)
    }

    /// Lists every value, to change in place.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Literal> {
        self.items.iter_mut().map(|entry| &mut entry.value)
    }

    /// Gives a value another name, keeping its place and comments, unless that name is taken.
    pub fn rename(&mut self, from: &str, to: &str) {
        if let (Some(index), None) = (self.position(from), self.position(to)) {
            self.items[index].name = Some(to.to_owned());
            self.items[index].is_id = false;
        }
    }

    /// The values that have names, in order.
    pub fn named(&self) -> impl Iterator<Item = (&str, &Literal)> + Clone {
        self.items.iter().filter_map(|entry| Some((entry.name.as_deref()?, &entry.value)))
    }

    /// Whether there is neither a value nor a comment.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.closing.is_empty()
    }

    /// Gives the items, if they are all numbers without names.
    fn numbers(&self) -> Option<Vec<f64>> {
        let number = |entry: &Entry| match entry.value {
            Literal::Number(number) if entry.name.is_none() => Some(number),
            _ => None,
        };
        self.items.iter().map(number).collect()
    }

    fn to_map(&self) -> Option<Value> {
        let mut ids = Vec::new();
        let mut named = Vec::new();
        for entry in self.items.iter().filter(|entry| entry.name.is_some()) {
            let value = entry.value.to_value()?;
            if entry.is_id {
                ids.push((whole_value(entry.name())?.as_entity()?.cast_signed(), value));
            } else {
                named.push((entry.name().into(), value));
            }
        }
        Some(if ids.is_empty() { Value::Map(named.into()) } else { Value::table(ids, named) })
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        self.position(name).map(|index| &self.items[index])
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Entry> {
        self.position(name).map(|index| self.items.remove(index))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.items.iter().position(|entry| entry.name.as_deref() == Some(name))
    }

    /// Lists every comment inside, in order.
    pub(super) fn comments(&self) -> Vec<String> {
        self.items.iter().flat_map(Entry::comments).chain(self.closing.iter().cloned()).collect()
    }

    /// Whether there is a comment anywhere inside.
    pub(super) fn has_comments(&self) -> bool {
        !self.closing.is_empty() || self.items.iter().any(Entry::has_comments)
    }
}

impl FromIterator<Literal> for Entries {
    fn from_iter<I: IntoIterator<Item = Literal>>(values: I) -> Self {
        let items = values.into_iter().map(|value| Entry::new(None, value)).collect();
        Self { items, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub name: Option<String>,
    /// Whether the name is a whole number without quotes, as in `{17: 0.5}`.
    pub is_id: bool,
    pub value: Literal,
    pub comments: Comments,
    pub name_span: Span,
    pub span: Span,
}

impl Entry {
    pub fn new(name: Option<&str>, value: Literal) -> Self {
        Self {
            name: name.map(str::to_owned),
            is_id: false,
            value,
            comments: Comments::default(),
            name_span: Span::default(),
            span: Span::default(),
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub(super) fn comments(&self) -> Vec<String> {
        [&self.comments.before[..], &self.value.comments(), &self.comments.after].concat()
    }

    pub(super) fn has_comments(&self) -> bool {
        !self.comments.is_empty() || self.value.entries().is_some_and(Entries::has_comments)
    }
}

/// Comments, each with its `//` or `/* */`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Comments {
    /// The comments on the lines above.
    pub before: Vec<String>,
    /// The comments at the end of the same line. Only the last can be a `//` comment.
    pub after: Vec<String>,
}

impl Comments {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

/// Bytes of the file. Where a thing was written is no part of what it is, so all spans are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Files are far smaller than `u32::MAX`.
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl PartialEq for Span {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Gives the numbers of `(a, b)`.
pub(super) fn number_pair(value: &Literal) -> Option<(f64, f64)> {
    let Literal::Call(name, entries) = value else { return None };
    match entries.numbers()?[..] {
        [low, high] if name.is_empty() => Some((low, high)),
        _ => None,
    }
}
