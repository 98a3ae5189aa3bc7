//! Works out what a world must offer from how its trees and their scripts use it. Each guess goes by the words around a
//! call, and only decides where the call is listed and what it first answers.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{
    CallKind, Document, Entries, Field, FieldType, Kind, LeafKind, Literal, Node, Param, ParamType,
    Project, Signature, Value, tree_name,
};

use super::offer::{Offer, Role, blank_of_one};
use crate::Arena;

/// How many arguments a call can be given when its parameters are unknown.
const MOST_ARGUMENTS: usize = 8;

#[derive(Default)]
struct Uses {
    leaves: BTreeMap<String, Offer>,
    calls: BTreeMap<String, CallUse>,
    scripts: BTreeSet<String>,
}

#[derive(Default)]
struct CallUse {
    /// Whether anything looks at its answer.
    is_asked: bool,
    /// The LuaLS type that the answer seems to have.
    lua_type: Option<&'static str>,
}

/// Gives the documents of a world's trees, of the tree `also`, and of all that those call.
fn documents(arena: &Arena, world: &str, also: Option<String>) -> Vec<Document> {
    let own = arena.tree_names().filter(|tree| arena.world_named_by(tree) == Some(world));
    let mut waiting: Vec<_> = own.map(str::to_owned).chain(also).collect();
    let mut seen = BTreeSet::new();
    let mut documents = Vec::new();
    while let Some(tree) = waiting.pop() {
        if let Some((path, Ok(text))) = arena.tree_file(&tree)
            && seen.insert(tree)
            && let Ok(document) = Document::parse(path, text)
        {
            waiting.extend(document.nodes().flat_map(Node::trees).map(tree_name));
            documents.push(document);
        }
    }
    documents
}

pub(super) fn leaves_used(arena: &Arena, world: &str, also: Option<String>) -> BTreeSet<String> {
    let documents = documents(arena, world, also);
    let nodes = documents.iter().flat_map(Document::nodes);
    nodes.filter_map(|node| node.text("leaf")).map(str::to_owned).collect()
}

pub(super) fn offers(arena: &Arena, world: &str, also: Option<String>) -> Vec<Offer> {
    let project = arena.default_project();
    let mut uses = Uses::default();
    for node in documents(arena, world, also).iter().flat_map(Document::nodes) {
        uses.add_node(node, project);
    }
    for script in std::mem::take(&mut uses.scripts) {
        uses.add_script(&script, project);
    }
    let calls = uses.calls.into_iter().map(|(name, used)| call_offer(&name, &used));
    calls.chain(uses.leaves.into_values()).collect()
}

pub(super) fn command(name: &str) -> Offer {
    call_offer(name, &CallUse::default())
}

fn call_offer(name: &str, used: &CallUse) -> Offer {
    let argument = |place| Param::new(&format!("argument{place}"), ParamType::Any).optional();
    let signature = (1..=MOST_ARGUMENTS).map(argument).fold(name.into(), Signature::param);
    let kind = if used.is_asked { CallKind::Query } else { CallKind::Intent };
    let mut offer = Offer::new(Role::Call(kind), signature);
    offer.takes_anything = true;
    if used.is_asked {
        offer.answer = used.lua_type.map_or(Value::Bool(false), blank_of_one);
    }
    offer
}

impl Uses {
    fn add_node(&mut self, node: &Node, project: &Project) {
        let Some(kind) = Kind::named(node.kind()) else { return };
        let is_action =
            kind.fields.iter().any(|field| field.ty == FieldType::Leaf(LeafKind::Action));
        for field in kind.fields.iter().chain(Field::CARRIED.iter().copied()) {
            let Some(written) = node.field(field.name) else { continue };
            match (field.ty, written) {
                (FieldType::Lua, Literal::Text(lua)) => self.add_lua(lua, is_action),
                (FieldType::Leaf(kind), Literal::Text(leaf)) => {
                    self.add_leaf(leaf, kind, &node.args(), project);
                }
                (FieldType::Source(kind), source) => self.add_source(source, kind, project),
                _ => {}
            }
        }
    }

    fn add_source(&mut self, source: &Literal, kind: LeafKind, project: &Project) {
        if let Some(lua) = source.unwrap_call("Lua").and_then(Literal::as_text) {
            // Only the word `ipairs` would say that its answer is a list.
            let lua = if kind == LeafKind::List { &format!("ipairs({lua})") } else { lua };
            return self.add_lua(lua, kind == LeafKind::Action);
        }
        let parts: Vec<_> = match source {
            Literal::Call(name, parts) if name == "Leaf" => parts.values().collect(),
            name => vec![name],
        };
        match parts[..] {
            [Literal::Text(leaf), Literal::Map(args)] => self.add_leaf(leaf, kind, args, project),
            [Literal::Text(leaf)] => self.add_leaf(leaf, kind, &Entries::default(), project),
            _ => {}
        }
    }

    fn add_leaf(&mut self, name: &str, kind: LeafKind, args: &Entries, project: &Project) {
        let scripts = project.scripts_behind(name);
        if !scripts.is_empty() {
            return self.scripts.extend(scripts.into_iter().map(str::to_owned));
        }
        let new = || Offer::new(Role::Leaf(kind), name.into());
        let params = &mut self.leaves.entry(name.to_owned()).or_insert_with(new).signature.params;
        for (argument, _) in args.named() {
            if params.iter().all(|known| known.name != argument) {
                params.push(Param::new(argument, ParamType::Any).optional());
            }
        }
    }

    fn add_lua(&mut self, lua: &str, is_action: bool) {
        for (start, _) in lua.match_indices("world:") {
            self.add_call(lua, start + "world".len(), is_action);
        }
    }

    fn add_script(&mut self, script: &str, project: &Project) {
        let Some(Ok(text)) = project.sources().get(script) else { return };
        let line_starts: Vec<_> = text.match_indices('\n').map(|(end, _)| end + 1).collect();
        for (name, line) in project.world_calls(script) {
            let from = line.checked_sub(2).and_then(|before| line_starts.get(before)).unwrap_or(&0);
            let Some(colon) = text[*from..].find(&format!(":{name}")).map(|at| from + at) else {
                self.calls.entry(name.to_owned()).or_default().is_asked = true;
                continue;
            };
            let declarers = LeafKind::ALL.iter().filter_map(|&kind| {
                Some((text[..colon].rfind(&format!("{}(", kind.name()))?, kind))
            });
            let nearest = declarers.max_by_key(|&(start, _)| start).map(|(_, kind)| kind);
            self.add_call(text, colon, nearest == Some(LeafKind::Action));
        }
    }

    /// `colon` is where the call's name is introduced. Only an action can give a command.
    fn add_call(&mut self, text: &str, colon: usize, is_in_action: bool) {
        let name = first_word(&text[colon + 1..]);
        if name.is_empty() {
            return;
        }
        let before = text[..colon].trim_end_matches(|c| is_in_word(c) || c == '.').trim_end();
        let after = after_arguments(&text[colon + 1 + name.len()..]);
        let used = self.calls.entry(name.to_owned()).or_default();
        let lua_type = type_between(before, after).or_else(|| type_of_local(before, after));
        used.lua_type = used.lua_type.or(lua_type);
        let is_looked_at = before.ends_with(['=', '(', ',', '{', '['])
            || ["if", "elseif", "while", "until", "and", "or", "not"].contains(&last_word(before));
        used.is_asked |= !is_in_action || is_looked_at || lua_type.is_some();
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> &str {
    &text[..text.find(|c| !is_in_word(c)).unwrap_or(text.len())]
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

/// Skips the brackets that a text begins with.
fn after_arguments(text: &str) -> &str {
    let mut depth = 0;
    for (place, c) in text.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth <= 0 {
            return text[place + c.len_utf8()..].trim_start_matches(' ');
        }
    }
    ""
}

/// Gives the type that the words before and after a value call for.
fn type_between(before: &str, after: &str) -> Option<&'static str> {
    let arithmetic = ['<', '>', '+', '-', '*', '/', '%', '^'];
    if before.ends_with('#') || before.ends_with("pairs(") {
        Some("any[]")
    } else if [".x", ".y"]
        .iter()
        .any(|axis| after.starts_with(axis) && first_word(&after[1..]).len() == 1)
    {
        Some("Vector")
    } else if before.ends_with("..")
        || ["..", "== \"", "== '"].iter().any(|sign| after.starts_with(sign))
    {
        Some("string")
    } else if after.starts_with(['.', '[']) {
        Some("table")
    } else if before.ends_with(arithmetic)
        || before.ends_with("<=")
        || before.ends_with(">=")
        || (after.starts_with(arithmetic) && !after.starts_with("--"))
    {
        Some("number")
    } else {
        None
    }
}

/// Guesses the type of the value in `local name = value`, from how that name is next used.
fn type_of_local(before: &str, after: &str) -> Option<&'static str> {
    let name = last_word(before.strip_suffix('=')?.trim_end());
    let (start, _) = after.match_indices(name).find(|&(start, _)| {
        !name.is_empty()
            && !after[..start].ends_with(is_in_word)
            && first_word(&after[start..]) == name
    })?;
    type_between(after[..start].trim_end(), after[start + name.len()..].trim_start_matches(' '))
}
