//! The `game` that a real-time world's `advance` is given, through which it sends events and ends tasks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use tickwright_runtime::Value;
use tickwright_runtime::guarded::{Held, Native};

use crate::Error;
use crate::lua::calls::Event;
use crate::lua::lock::locked;
use crate::lua::rulebook::Rulebook;

/// What `advance` has said to one actor.
pub(super) enum Message {
    Event(String, Value),
    /// The result of its task, or the reason that it failed.
    Ending(Result<Value, String>),
}

/// Reads the arguments of a method, after the actor's id.
type Read = dyn Fn(&Value, &Value) -> Result<Message, String> + Send;

pub(super) struct Messenger {
    pub object: Held,
    outbox: Arc<Mutex<Vec<(usize, Message)>>>,
}

impl Messenger {
    pub fn new(book: &Rulebook) -> Option<Self> {
        let outbox = Arc::<Mutex<Vec<_>>>::default();
        let method = |usage: &'static str, read: Box<Read>| -> Native {
            let outbox = outbox.clone();
            Box::new(move |args| {
                let [id, second, third] =
                    [0, 1, 2].map(|place| args.get(place).unwrap_or(&Value::Nil));
                let actor = id.as_integer().and_then(|id| id.try_into().ok());
                let actor = actor.ok_or(format!("`game:{usage}` needs an actor's id, not {id}"))?;
                let message =
                    read(second, third).map_err(|why| format!("in `game:{usage}`, {why}"))?;
                locked(&outbox).push((actor, message));
                Ok(Vec::new())
            })
        };
        let declared = book.declared.events.clone();
        let send = move |name: &Value, payload: &Value| event(declared.as_ref(), name, payload);
        let complete = |result: &Value, _: &Value| Ok(Message::Ending(Ok(result.clone())));
        let fail = |reason: &Value, _: &Value| {
            Ok(Message::Ending(Err(reason.as_text().unwrap_or("it could not be done").to_owned())))
        };
        let methods = vec![
            ("send", method("send(id, event, payload)", Box::new(send))),
            ("complete", method("complete(id, result)", Box::new(complete))),
            ("fail", method("fail(id, reason)", Box::new(fail))),
        ];
        Some(Self { object: book.with(|lua| lua.object(methods))?, outbox })
    }

    /// Takes what has been said, in order.
    pub fn take(&self) -> Vec<(usize, Message)> {
        std::mem::take(&mut locked(&self.outbox))
    }
}

fn event(
    declared: Option<&BTreeMap<String, Event>>,
    name: &Value,
    payload: &Value,
) -> Result<Message, String> {
    let name = name.as_text().ok_or(format!("an event's name must be a text, not {name}"))?;
    if let Some(declared) = declared {
        let unknown = || {
            Error::unknown("declared event", name, declared.keys().map(String::as_str)).to_string()
        };
        let event = declared.get(name).ok_or_else(unknown)?;
        event.check(payload).map_err(|why| format!("the payload of `{name}` is wrong: {why}"))?;
    }
    Ok(Message::Event(name.to_owned(), payload.clone()))
}
