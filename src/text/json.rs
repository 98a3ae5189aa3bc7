//! Values as JSON.

use serde_json::{Value as Json, json};
use tickwright_runtime::Value;

pub fn of(value: &Value) -> Json {
    match value {
        Value::Nil => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Number(number) => value.as_integer().map_or(json!(number), Json::from),
        Value::Text(text) => json!(text),
        Value::List(items) => items.iter().map(of).collect(),
        Value::Map(map) => map.iter().map(|(name, item)| (name, of(item))).collect(),
    }
}
