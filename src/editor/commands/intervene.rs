//! Asks what to do to the watched agent: what a key should hold, or which event it should be sent.

use std::collections::BTreeMap;

use tickwright_runtime::rerun::Question;
use tickwright_runtime::{Key, KeyType, Kind, Node, ParamType, Signature, Value};

use crate::editor::action::{Action, Choice, Dialog, Pick};
use crate::editor::live::Control;
use crate::editor::state::Editor;
use crate::editor::worker::{Intervention, Request, TrialChange};
use crate::text::fuzzy::fuzzy;
use crate::text::typed;

fn intervene(intervention: Intervention) -> Action {
    Action::Control(Control::Debug(Request::Intervene(intervention)))
}

fn typed(text: &str) -> Result<Value, String> {
    typed::value(text, KeyType::Any)
}

/// Writes a key in the live match, which the tree in this file can see.
pub fn set_key(tree: &str, key: &Key, value: Value) -> Action {
    match key.check(value) {
        Ok(value) => {
            intervene(Intervention::Set { tree: tree.to_owned(), key: key.name.clone(), value })
        }
        Err(why) => Action::Tell(Err(why)),
    }
}

/// Asks what a key should hold in the live match, starting from what it holds `now`.
pub fn set_key_prompt(tree: &str, key: &Key, now: &str) -> Action {
    let title = format!("What should {} hold now?", key.name);
    if !key.choices.is_empty() {
        let choice =
            |name: &String| Choice::new(name, "", set_key(tree, key, name.as_str().into()));
        return Dialog::pick(&title, key.choices.iter().map(choice).collect());
    }
    let tree = tree.to_owned();
    let key = key.clone();
    let start = now.to_owned();
    Dialog::ask(&title, now, move |text| match text {
        // What is shown may be rounded or cut short, and so is not written back.
        _ if text == start => Ok(Action::Tell(Ok(format!("{} is left as it is", key.name)))),
        "" => Err("type a value, or nil to clear it".to_owned()),
        _ => Ok(set_key(&tree, &key, key.check(typed::value(text, key.ty)?)?)),
    })
}

/// Tells the sandbox what to answer.
pub fn answer(name: &str, value: Value) -> Action {
    intervene(Intervention::Answer { name: name.to_owned(), value })
}

/// Asks what the sandbox should answer.
pub fn answer_prompt(name: &str, now: &Value) -> Action {
    let title = format!("What should {name} give?");
    let name = name.to_owned();
    let start = if now.is_nil() { String::new() } else { now.to_string() };
    Dialog::ask(&title, &start, move |text| Ok(answer(&name, typed(text)?)))
}

/// Asks what a game would have answered to a question that is not on its record.
pub fn supply_prompt(question: Question) -> Action {
    let title = format!("What would the game answer to {question}?");
    Dialog::ask(&title, "", move |text| {
        let change = TrialChange::Answer(question.clone(), typed(text)?);
        Ok(Action::Control(Control::Debug(Request::Trial(change))))
    })
}

/// Gives the events that a tree's world declares and those that its trees wait for, each with its declaration.
pub fn known_events<'a>(
    editor: &'a Editor,
    tree: &str,
) -> BTreeMap<&'a str, Option<&'a Signature>> {
    let manifest = editor.manifest_for(tree);
    let trees = editor.workspace.files.trees().map(|(_, document)| document);
    let of_world = trees.filter(|tree| tree.world().is_none_or(|world| world == manifest.world));
    let awaited =
        of_world.flat_map(|tree| tree.nodes()).flat_map(events_of).map(|name| (name, None));
    let declared = manifest.events.iter().flatten().map(|event| (event.name.as_str(), Some(event)));
    awaited.chain(declared).collect()
}

fn events_of(node: &Node) -> impl Iterator<Item = &str> {
    let fields = Kind::named(node.kind()).map_or(&[][..], |kind| kind.fields);
    fields.iter().filter(|field| field.names_event()).filter_map(|field| node.text(field.name))
}

/// Asks which event to send, and then for its payload.
pub(super) fn event_picker(editor: &Editor) -> Action {
    let watched = editor.live.tree_in(editor.live.watched);
    let tree = watched.and_then(|tree| editor.workspace.files.tree_path(&tree)).or(editor.tree());
    let mut choices = Vec::new();
    for (name, declared) in known_events(editor, tree.unwrap_or_default()) {
        let doc = declared.map_or("", |event| &event.doc);
        choices.push(Choice::new(name, doc, payload_prompt(name, declared)));
        if declared.is_some_and(carries_place) && editor.live.has_places() {
            let event = name.to_owned();
            let pick =
                Pick::ask(format!("the event {name}"), move |place| emit(&event, place.into()));
            choices.push(Choice::new(format!("{name}, at a place that you click"), "", pick));
        }
    }
    Dialog::search("Send an event to the watched agent", move |_, query| {
        let mut found: Vec<_> =
            fuzzy(&choices, query, |choice| &choice.title).into_iter().cloned().collect();
        // A script may listen for an event that no node waits for.
        let query = query.trim();
        if !query.is_empty() && choices.iter().all(|choice| choice.title != query) {
            found.push(Choice::new(
                query,
                "An event that only a script listens for",
                payload_prompt(query, None),
            ));
        }
        found
    })
}

fn carries_place(event: &Signature) -> bool {
    let required = event.params.iter().filter(|param| param.is_required());
    match &event.params[..] {
        [only] => only.ty == ParamType::Vector && only.size != Some(3),
        _ => required.map(|param| param.name.as_str()).eq(["x", "y"]),
    }
}

fn emit(event: &str, payload: Value) -> Action {
    intervene(Intervention::Emit { event: event.to_owned(), payload })
}

fn payload_prompt(name: &str, declared: Option<&Signature>) -> Action {
    let params = declared.map(|event| event.params.clone());
    let (title, start) = match params.as_deref() {
        Some([]) => return emit(name, Value::Nil),
        Some([only]) => (format!("The {} that goes with {name}", only.name), String::new()),
        Some(fields) => {
            let required = fields.iter().filter(|field| field.is_required());
            let blanks: Vec<_> = required.map(|field| format!("{} = 0", field.name)).collect();
            (format!("What goes with {name}?"), format!("{{{}}}", blanks.join(", ")))
        }
        None => (format!("What goes with {name}, if anything?"), String::new()),
    };
    let name = name.to_owned();
    Dialog::ask(&title, &start, move |text| {
        let payload = typed(text)?;
        match params.as_deref().unwrap_or_default() {
            [only] => {
                only.check(payload.clone())?;
            }
            fields => {
                for field in fields {
                    field.check(payload.get(&field.name).clone())?;
                }
            }
        }
        Ok(emit(&name, payload))
    })
}
