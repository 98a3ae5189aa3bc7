//! Checks an event against its declaration.

use super::{Manifest, Signature};
use crate::{KeyType, Value};

impl Manifest {
    /// Finds the declaration of one of the host's events.
    pub fn event(&self, name: &str) -> Option<&Signature> {
        self.events.as_ref()?.iter().find(|event| event.name == name)
    }

    /// Gives a payload as trees will see it, if it fits its event's declaration or the event has none.
    pub(crate) fn check_payload(&self, name: &str, payload: Value) -> Result<Value, String> {
        let Some(event) = self.event(name) else { return Ok(payload) };
        let checked = match &event.params[..] {
            [] if payload.is_nil() => Ok(payload),
            [] => Err(format!("it has none, but was given {}", payload.described())),
            [whole] => whole.check(payload),
            _ => check_fields(event, &payload),
        };
        checked.map_err(|why| format!("the payload of the event `{name}` is wrong: {why}"))
    }

    /// Whether a key of some type could receive an event's payload.
    pub(crate) fn payload_may_suit(&self, name: &str, key: KeyType) -> bool {
        let Some(event) = self.event(name) else { return true };
        let has = |field: &str| event.params.iter().any(|param| param.name == field);
        match (&event.params[..], key) {
            ([], _) | (_, KeyType::Any) => true,
            ([whole], _) => whole.ty.key_type().overlaps(key),
            (_, KeyType::Vector) => has("x") && has("y"),
            (_, KeyType::Entity) => has("id"),
            _ => false,
        }
    }
}

fn check_fields(event: &Signature, payload: &Value) -> Result<Value, String> {
    let Value::Map(given) = payload else {
        let names: Vec<_> = event.params.iter().map(|param| &*param.name).collect();
        let found = payload.described();
        return Err(format!("it must be a map with `{}`, but it is {found}", names.join("`, `")));
    };
    let mut changed = Vec::new();
    for param in &event.params {
        let field = payload.get(&param.name);
        let checked = param.check(field.clone())?;
        if checked != *field {
            changed.push((param.name.as_str(), checked));
        }
    }
    if changed.is_empty() {
        return Ok(payload.clone());
    }
    Ok(Value::map(given.iter().map(|(name, value)| (name, value.clone())).chain(changed)))
}
