//! Turns a sandbox into a world in Lua that does the same, for a designer to fill in.

use tickwright_arena::sandbox::{Offer, Role};
use tickwright_runtime::{LeafKind, Param, ParamType, Signature, Value};
use tickwright_world::lua;

use crate::text::lua_text::{field, index, is_identifier, quoted};

const RULES: &str = include_str!("sandbox_world.txt");

/// Gives the paths and texts of the world's rules and, if it needs one, of a script with its leaves.
pub fn files(world: &str, offers: &[Offer], events: &[Signature]) -> Vec<(String, String)> {
    // Every offer becomes a call, and a leaf may have the name of one.
    let mut calls: Vec<_> = offers.iter().collect();
    calls.sort_by_key(|offer| (&offer.signature.name, !offer.role.takes_time()));
    calls.dedup_by_key(|offer| &offer.signature.name);
    let section = |is_in: fn(Role) -> bool, write: fn(&Offer) -> String| -> String {
        calls.iter().filter(|offer| is_in(offer.role)).map(|offer| write(offer)).collect()
    };
    let is_asked = |role: Role| !role.is_order();
    let parts = [
        ("title", quoted(world)),
        ("answers", section(is_asked, answer)),
        ("queries", section(is_asked, query)),
        ("intents", section(|role| !role.is_answered(), intent)),
        ("tasks", section(Role::takes_time, task)),
        ("events", events_field(events)),
    ];
    // Each place is filled once, so that no name of a user's can be taken for one.
    let fill = |(place, piece): (usize, &str)| match parts.iter().find(|(name, _)| *name == piece) {
        Some((_, text)) if place % 2 == 1 => text.clone(),
        _ => piece.to_owned(),
    };
    let rules = RULES.split('$').enumerate().map(fill).collect();
    let mut files = vec![(format!("{}{world}/world.lua", lua::FOLDER), rules)];
    let leaves: Vec<_> = offers.iter().filter_map(leaf).collect();
    if !leaves.is_empty() {
        files.push((format!("scripts/{world}/leaves.lua"), leaves.join("\n")));
    }
    files
}

fn answer(offer: &Offer) -> String {
    format!("        {} = {},\n", field(&offer.signature.name), literal(&offer.answer))
}

fn query(offer: &Offer) -> String {
    let body = format!("return state.answers{}", index(&offer.signature.name));
    let returns = offer.signature.returns.iter().map(|ty| format!("returns = {}", quoted(ty)));
    call(offer, returns.chain([function("run", offer, &body)]))
}

fn intent(offer: &Offer) -> String {
    let body = format!("state.last_command = {}", quoted(&offer.signature.name));
    call(offer, [function("run", offer, &body)])
}

fn task(offer: &Offer) -> String {
    let body = format!("state.task = {}", quoted(&offer.signature.name));
    call(
        offer,
        [
            function("start", offer, &body),
            "cancel = function(state) state.task = nil end".to_owned(),
        ],
    )
}

fn call(offer: &Offer, fields: impl IntoIterator<Item = String>) -> String {
    let Signature { name, doc, params, .. } = &offer.signature;
    let mut all = vec![format!("doc = {}", quoted(doc))];
    if !offer.takes_anything && !params.is_empty() {
        all.push(format!("params = {}", params_list(params)));
    }
    all.extend(fields);
    let lines: String = all.iter().map(|line| format!("      {line},\n")).collect();
    format!("    {} = {{\n{lines}    }},\n", field(name))
}

fn function(name: &str, offer: &Offer, body: &str) -> String {
    let own = offer.signature.params.iter().map(|param| param.name.as_str());
    let is_usable = |name| is_identifier(name) && !["state", "id", "args"].contains(&name);
    let mut names = vec!["state", "id"];
    if offer.takes_anything || !own.clone().all(is_usable) {
        names.push("...");
    } else {
        names.extend(own);
    }
    format!("{name} = function({})\n        {body}\n      end", names.join(", "))
}

fn params_list(params: &[Param]) -> String {
    let each = params.iter().map(|param| declaration(param, Some(&param.name)));
    format!("{{ {} }}", each.collect::<Vec<_>>().join(", "))
}

fn declaration(param: &Param, name: Option<&str>) -> String {
    let ty = match param.ty {
        ParamType::Bool => "boolean".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    let mut fields = Vec::from_iter(name.map(|name| format!("name = {}", quoted(name))));
    fields.push(format!("type = {}", quoted(&ty)));
    if !param.default.is_nil() {
        fields.push(format!("default = {}", literal(&param.default)));
    } else if param.optional {
        fields.push("optional = true".to_owned());
    }
    format!("{{ {} }}", fields.join(", "))
}

fn events_field(events: &[Signature]) -> String {
    let event = |Signature { name, doc, params, .. }: &Signature| {
        format!(
            "    {} = {{ doc = {}, params = {} }},\n",
            field(name),
            quoted(doc),
            params_list(params)
        )
    };
    let all: String = events.iter().map(event).collect();
    if all.is_empty() { all } else { format!("  events = {{\n{all}  }},\n\n") }
}

/// An action needs no script, since it has become a task.
fn leaf(offer: &Offer) -> Option<String> {
    let Signature { name, doc, params, .. } = &offer.signature;
    let kind = match offer.role {
        Role::Leaf(kind) if kind != LeafKind::Action => kind.name(),
        _ => return None,
    };
    let by_name =
        params.iter().map(|param| format!("{} = {}", field(&param.name), declaration(param, None)));
    let args: Vec<_> = params.iter().map(|param| format!("args{}", index(&param.name))).collect();
    let asking = if is_identifier(name) {
        format!("ctx.world:{name}({})", args.join(", "))
    } else {
        format!(
            "ctx.world{}({})",
            index(name),
            [vec!["ctx.world".to_owned()], args].concat().join(", ")
        )
    };
    Some(format!(
        "{kind}({}, {{\n  doc = {},\n  params = {{ {} }},\n  run = function(ctx, args)\n    return {asking}\n  end,\n}})\n",
        quoted(name),
        quoted(doc),
        by_name.collect::<Vec<_>>().join(", "),
    ))
}

fn literal(value: &Value) -> String {
    let table = |entries: Vec<String>| match entries.is_empty() {
        true => "{}".to_owned(),
        false => format!("{{ {} }}", entries.join(", ")),
    };
    match value {
        Value::Nil => "nil".to_owned(),
        Value::Text(text) => quoted(text),
        Value::List(items) => table(items.iter().map(literal).collect()),
        Value::Map(_) if let Some(entity) = value.as_entity() => entity.cast_signed().to_string(),
        Value::Map(map) if value.as_vector().is_none() => {
            let numbered =
                value.ids().map(|(id, item)| format!("[{}] = {}", id.cast_signed(), literal(item)));
            let named =
                map.iter().map(|(name, item)| format!("{} = {}", field(name), literal(item)));
            table(numbered.chain(named).collect())
        }
        other => other.to_string(),
    }
}
