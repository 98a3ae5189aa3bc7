//! Rust's own types into values, and back.

use super::{EXACT, Map, Rejected, Value};

macro_rules! numbers_are_values {
    ($($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
numbers_are_values!(f64, f32, i8, i16, i32, u8, u16, u32, usize);

/// Keeps all 64 bits. One over 2^53 is no number, and is read with [`as_entity`](Value::as_entity).
impl From<u64> for Value {
    fn from(whole: u64) -> Self {
        if whole <= EXACT.cast_unsigned() {
            Self::Number(whole as f64)
        } else {
            Self::Map(Map::of_entity(whole))
        }
    }
}

/// Keeps all 64 bits. One beyond ±2^53 is no number, and is read with `i64::try_from`.
impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        if (-EXACT..=EXACT).contains(&whole) {
            Self::Number(whole as f64)
        } else {
            Self::Map(Map::of_entity(whole.cast_unsigned()))
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

fn not_a(wanted: &str, value: &Value) -> Rejected {
    let found = match (value.as_vector(), value.as_number()) {
        (Some(axes), _) => format!("a vector of {}", axes.len()),
        (_, Some(number)) => number.to_string(),
        _ => value.described().to_owned(),
    };
    Rejected(format!("{wanted} is needed, but this is {found}"))
}

macro_rules! arrays_are_vectors {
    ($([$number:ty; $size:literal]),*) => {$(
        /// An array of numbers becomes a vector.
        impl From<[$number; $size]> for Value {
            fn from(axes: [$number; $size]) -> Self {
                Self::Map(Map::vector(&axes.map(f64::from)))
            }
        }

        impl TryFrom<&Value> for [$number; $size] {
            type Error = Rejected;

            fn try_from(value: &Value) -> Result<Self, Rejected> {
                let axes = value.as_vector().and_then(|axes| <[f64; $size]>::try_from(axes).ok());
                let axes = axes.ok_or_else(|| not_a(concat!("a vector of ", $size), value))?;
                Ok(axes.map(|axis| axis as $number))
            }
        }
    )*};
}
arrays_are_vectors!([f32; 2], [f32; 3], [f64; 2], [f64; 3]);

macro_rules! values_are_read_as {
    ($($type:ty: $wanted:literal, $read:expr;)*) => {$(
        impl<'a> TryFrom<&'a Value> for $type {
            type Error = Rejected;

            fn try_from(value: &'a Value) -> Result<Self, Rejected> {
                $read(value).ok_or_else(|| not_a($wanted, value))
            }
        }
    )*};
}
values_are_read_as! {
    bool: "true or false", Value::as_bool;
    f64: "a number", Value::as_number;
    u64: "an entity", Value::as_entity;
    i64: "a whole number", |value: &Value| value.as_entity().map(u64::cast_signed);
    usize: "a whole number from 0 up", |value: &Value| usize::try_from(value.as_integer()?).ok();
    &'a str: "text", Value::as_text;
    &'a [Value]: "a list", Value::as_list;
}
