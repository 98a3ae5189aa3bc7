//! Hands parsed RON to serde, and words what does not fit as the tree compiler would.

use std::fmt::Display;
use std::ops::Range;

use serde::de::value::{I64Deserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::literal::{Entry, Literal, Span};
use super::scan::{NOT_FINITE, TOO_LARGE, whole_number};
use crate::suggest;

/// See `DataFile::SPELT_VALUE`.
pub(super) const SPELT_VALUE: &str = "$tickwright::SpeltValue";

pub(super) fn read<T: DeserializeOwned>(entry: &Entry, source: &str) -> Result<T, Misfit> {
    Reader { entry, source }.give_to(std::marker::PhantomData)
}

/// A value that is not what its place needs.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Misfit {
    pub message: String,
    pub help: Option<String>,
    /// Set by the innermost reader that it passes through.
    pub span: Option<Range<usize>>,
}

impl Misfit {
    fn new(message: impl Into<String>, help: Option<String>) -> Self {
        Self { message: message.into(), help, span: None }
    }

    fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span.range());
        self
    }
}

impl de::Error for Misfit {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string(), None)
    }

    fn unknown_variant(found: &str, expected: &'static [&'static str]) -> Self {
        Self::new(
            format!("`{found}` is not one of the choices here"),
            suggest(found, expected.iter().copied()),
        )
    }

    fn unknown_field(found: &str, expected: &'static [&'static str]) -> Self {
        Self::new(
            format!("there is no field `{found}` here"),
            suggest(found, expected.iter().copied()),
        )
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("this needs the field `{field}`"), None)
    }
}

/// Reads one entry's value.
#[derive(Clone, Copy)]
struct Reader<'a> {
    entry: &'a Entry,
    source: &'a str,
}

impl<'a> Reader<'a> {
    fn give_to<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Misfit> {
        seed.deserialize(self).map_err(|misfit| misfit.at(self.entry.span))
    }

    fn items(self, items: &'a [Entry]) -> Items<'a> {
        Items { rest: items, source: self.source }
    }

    fn wrong<T>(self, expected: &str, help: Option<String>) -> Result<T, Misfit> {
        let subject =
            self.entry.name.as_ref().map_or("this".to_owned(), |name| format!("`{name}`"));
        Err(Misfit::new(format!("{subject} must be {expected}"), help))
    }

    /// Gives the hint for a number or a word that has been put in quotes.
    fn unquoted(self) -> Option<String> {
        let text = self.entry.value.as_text()?;
        let is_meant = matches!(Literal::parse(text), Ok(Literal::Number(_) | Literal::Bool(_)));
        is_meant.then(|| format!("write `{text}`, without the quotes"))
    }

    fn is_nil(self) -> bool {
        matches!(self.entry.value.as_word(), Some("None" | "Nil"))
    }

    /// Reads a whole number again from the text, since a `Literal` keeps only 53 bits.
    fn written_whole(self) -> Option<i128> {
        whole_number(&self.source[self.entry.span.range()])
    }

    fn whole<T: TryFrom<i128> + Display>(self, least: T, most: T) -> Result<T, Misfit> {
        let whole = match self.entry.value {
            Literal::Number(number) if number.fract() == 0.0 => {
                self.written_whole().or(Some(number as i128))
            }
            _ => None,
        };
        match whole.and_then(|whole| T::try_from(whole).ok()) {
            Some(whole) => Ok(whole),
            None => self.wrong(&format!("a whole number from {least} to {most}"), self.unquoted()),
        }
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        items: &'a [Entry],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match items.iter().find(|item| item.name.is_none()) {
            Some(unnamed) => {
                Err(Misfit::new("this value needs a field's name", None).at(unnamed.span))
            }
            None => visitor.visit_map(self.items(items)),
        }
    }

    /// Gives the values in `(a, b)` or `Name(a, b)`, of which there must be `count`.
    fn in_order(self, count: usize) -> Result<&'a [Entry], Misfit> {
        let items = self.entry.value.entries().map_or(&[][..], |entries| &entries.items);
        if items.len() == count && items.iter().all(|item| item.name.is_none()) {
            return Ok(items);
        }
        let subject = match &self.entry.value {
            Literal::Word(name) | Literal::Call(name, _) if !name.is_empty() => format!("`{name}`"),
            _ => "this".to_owned(),
        };
        let values = if count == 1 { "value" } else { "values" };
        Err(Misfit::new(
            format!("{subject} takes {count} {values} in brackets, without names"),
            None,
        ))
    }
}

macro_rules! whole_numbers {
    ($($method:ident => $visit:ident($type:ty)),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            visitor.$visit(self.whole(<$type>::MIN, <$type>::MAX)?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Misfit;

    /// Reads plain data, spelt as in a tree. A word or a call that would have to be guessed at is refused.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        const PLAIN: &str = "a number, true or false, text in quotes, a list, a map or `None`";
        match &self.entry.value {
            Literal::Bool(flag) => visitor.visit_bool(*flag),
            Literal::Number(number) if !number.is_finite() => Err(Misfit::new(NOT_FINITE, None)),
            Literal::Number(number)
                if self.written_whole().is_some_and(|whole| whole != *number as i128) =>
            {
                Err(Misfit::new(TOO_LARGE, Some("put an id in quotes".to_owned())))
            }
            Literal::Number(number) => visitor.visit_f64(*number),
            Literal::Text(text) => visitor.visit_str(text),
            Literal::Word(_) if self.is_nil() => visitor.visit_unit(),
            Literal::Word(word) if matches!(&**word, "inf" | "NaN") => {
                Err(Misfit::new(NOT_FINITE, None))
            }
            Literal::Word(word) => {
                let meant = ["true", "false", "None"]
                    .into_iter()
                    .find(|known| known.eq_ignore_ascii_case(word));
                let meant = meant.map_or_else(|| format!("\"{word}\""), str::to_owned);
                self.wrong(PLAIN, Some(format!("write `{meant}`")))
            }
            Literal::List(entries) => visitor.visit_seq(self.items(&entries.items)),
            Literal::Map(_) => self.deserialize_map(visitor),
            value if value.unwrap_call("Map").is_some() => self.deserialize_map(visitor),
            Literal::Call(name, entries) => match &entries.items[..] {
                [] if name.is_empty() => visitor.visit_unit(),
                items @ [Entry { name: Some(_), .. }, ..] => self.fields(items, visitor),
                items if name.is_empty() || items.len() > 1 => {
                    visitor.visit_seq(self.items(self.in_order(items.len())?))
                }
                _ => self.wrong(PLAIN, None),
            },
        }
    }

    serde::forward_to_deserialize_any!(i128 u128 char bytes byte_buf unit unit_struct identifier);

    whole_numbers!(
        deserialize_i8 => visit_i8(i8), deserialize_i16 => visit_i16(i16),
        deserialize_i32 => visit_i32(i32), deserialize_i64 => visit_i64(i64),
        deserialize_u8 => visit_u8(u8), deserialize_u16 => visit_u16(u16),
        deserialize_u32 => visit_u32(u32), deserialize_u64 => visit_u64(u64)
    );

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.entry.value {
            Literal::Bool(flag) => visitor.visit_bool(flag),
            _ => self.wrong("`true` or `false`", self.unquoted()),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match &self.entry.value {
            Literal::Number(number) => visitor.visit_f64(*number),
            Literal::Word(word) if word == "inf" => visitor.visit_f64(f64::INFINITY),
            Literal::Word(word) if word == "NaN" => visitor.visit_f64(f64::NAN),
            _ => self.wrong("a number", self.unquoted()),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match &self.entry.value {
            Literal::Text(text) => visitor.visit_str(text),
            other => self
                .wrong("text in quotes", other.as_word().map(|word| format!("write `\"{word}\"`"))),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.is_nil() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        if name == SPELT_VALUE {
            let written = &self.source[self.entry.span.range()];
            if Literal::parse(written).is_ok_and(|literal| literal.to_value().is_some()) {
                return visitor.visit_str(written);
            } else if let Some(mistake) = self.entry.value.misspelt_vector() {
                return Err(Misfit::new(mistake, None));
            }
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match &self.entry.value {
            Literal::List(entries) => visitor.visit_seq(self.items(&entries.items)),
            _ => self.wrong("a list", Some("put `[` and `]` around it".to_owned())),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_seq(self.items(self.in_order(count)?))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.entry.value.unwrap_call("Map").unwrap_or(&self.entry.value) {
            Literal::Map(entries) => visitor.visit_map(self.items(&entries.items)),
            _ => self.wrong("a map", Some("write `{\"name\": value}`".to_owned())),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match &self.entry.value {
            Literal::Call(written, entries) if written.is_empty() || written == name => {
                self.fields(&entries.items, visitor)
            }
            _ => self.wrong(&format!("written `{name}(…)`"), None),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match &self.entry.value {
            Literal::Word(name) | Literal::Call(name, _) if !name.is_empty() => {
                visitor.visit_enum(Variant { name, reader: self })
            }
            other => {
                let hint = suggest(other.as_text().unwrap_or_default(), variants.iter().copied());
                self.wrong("one of its choices, without quotes", hint)
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }
}

/// The entries between a pair of brackets that have yet to be read.
struct Items<'a> {
    rest: &'a [Entry],
    source: &'a str,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Misfit> {
        let Some(entry) = self.rest.split_off_first() else { return Ok(None) };
        Reader { entry, source: self.source }.give_to(seed).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Misfit> {
        let Some(entry) = self.rest.first() else { return Ok(None) };
        let key = match entry.name().parse() {
            Ok(id) if entry.is_id => seed.deserialize(I64Deserializer::<Misfit>::new(id)),
            _ => seed.deserialize(StrDeserializer::<Misfit>::new(entry.name())),
        };
        key.map(Some).map_err(|misfit| misfit.at(entry.name_span))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        de::SeqAccess::next_element_seed(self, seed)?
            .ok_or_else(|| Misfit::new("a value is missing", None))
    }
}

/// An enum's variant, written as `Name` or `Name(…)`.
struct Variant<'a> {
    name: &'a str,
    reader: Reader<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Misfit;
    type Variant = Reader<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Reader<'a>), Misfit> {
        let start = self.reader.entry.span.range().start;
        let variant = seed.deserialize(StrDeserializer::<Misfit>::new(self.name));
        Ok((
            variant.map_err(|misfit| misfit.at(Span::new(start..start + self.name.len())))?,
            self.reader,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Misfit;

    fn unit_variant(self) -> Result<(), Misfit> {
        self.in_order(0)?;
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Misfit> {
        Reader { entry: &self.in_order(1)?[0], ..self }.give_to(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Misfit> {
        de::Deserializer::deserialize_tuple(self, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.fields(self.entry.value.entries().map_or(&[], |entries| &entries.items), visitor)
    }
}
