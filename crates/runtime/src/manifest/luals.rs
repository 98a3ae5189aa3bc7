//! Writes a manifest as a LuaLS definition file, for completion and type checks in code editors.

use super::{CallInfo, CallKind, Manifest, Param, ParamType, Signature};

/// The part that is the same for every host.
const BUILT_IN: &str = include_str!("built_in.lua");

impl Manifest {
    /// Writes a `---@meta` file that describes `ctx`, the leaf declarations and this world to LuaLS.
    pub fn to_luals(&self) -> String {
        let mut lines = vec![BUILT_IN.to_owned()];
        for record in &self.records {
            lines.extend(doc_lines(&record.doc));
            lines.push(format!("---@class {}", one_line(&record.name)));
            lines.extend(
                record.params.iter().map(|field| annotation("field", field, field.optional)),
            );
            lines.push(String::new());
        }
        lines.push("---The name of an event.".to_owned());
        lines.push("---@alias EventName string".to_owned());
        for event in self.events.iter().flatten() {
            lines.push(format!("---| {} # {}", quoted(&event.name), one_line(&event.doc)));
        }
        lines.push(String::new());
        lines.push("---The game, as this agent may see and change it.".to_owned());
        lines.push("---@class World".to_owned());
        lines.push(format!(
            "{} = {{}}",
            if self.calls.is_empty() { "local _" } else { "local World" }
        ));
        for call in &self.calls {
            lines.push(String::new());
            lines.extend(method(call));
        }
        lines.join("\n") + "\n"
    }
}

fn method(call: &CallInfo) -> Vec<String> {
    let Signature { name, doc, params, returns } = &call.signature;
    let mut lines: Vec<_> = doc_lines(doc).collect();
    lines.extend(params.iter().map(|param| annotation("param", param, !param.is_required())));
    if !call.kind.is_command() {
        lines.push(format!("---@return {}", one_line(returns.as_deref().unwrap_or("any"))));
    } else if call.kind == CallKind::Task {
        let result = one_line(returns.as_deref().unwrap_or("true"));
        lines.push(format!("---@return {result}? result # Given once the game has completed it."));
        lines.push("---@return string? reason # Why it failed.".to_owned());
    } else {
        lines.push("---@return true? done".to_owned());
        lines.push("---@return string? reason # Why it was refused.".to_owned());
    }
    let names: Vec<_> = params.iter().map(|param| identifier(&param.name)).collect();
    lines.push(if identifier(name) == *name {
        format!("function World:{name}({}) end", names.join(", "))
    } else {
        let names = [vec!["self".to_owned()], names].concat();
        format!("World[{}] = function({}) end", quoted(name), names.join(", "))
    });
    lines
}

fn annotation(tag: &str, param: &Param, optional: bool) -> String {
    let ty = match (&param.lua_type, param.ty) {
        (Some(exact), _) => one_line(exact),
        _ if !param.choices.is_empty() => {
            param.choices.iter().map(|choice| quoted(choice)).collect::<Vec<_>>().join("|")
        }
        (_, ParamType::Bool) => "boolean".to_owned(),
        (_, ParamType::Number) => "number".to_owned(),
        (_, ParamType::Integer) => "integer".to_owned(),
        (_, ParamType::Text) => "string".to_owned(),
        (_, ParamType::List) => "any[]".to_owned(),
        (_, ParamType::Any) => "any".to_owned(),
        (_, ParamType::Vector) if tag == "param" => "Point".to_owned(),
        (_, ParamType::Vector) => "Vector".to_owned(),
        (_, ParamType::Entity) if tag == "param" => "integer|{ id: integer }".to_owned(),
        (_, ParamType::Entity) => "integer".to_owned(),
    };
    let name = identifier(&param.name);
    let mark = if optional { "?" } else { "" };
    format!("---@{tag} {name}{mark} {ty} {}", one_line(&param.doc)).trim_end().to_owned()
}

/// A doc stays a comment, whatever it holds.
fn doc_lines(doc: &str) -> impl Iterator<Item = String> {
    doc.split(['\n', '\r']).filter(|line| !line.is_empty()).map(|line| {
        format!("---{}{line}", if line.trim_start().starts_with('@') { "\\" } else { "" })
    })
}

fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '\0'..' ' => format!("\\{:03}", c as u32),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Gives the nearest thing to `name` that Lua takes as a name.
fn identifier(name: &str) -> String {
    const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil \
                            not or repeat return then true until while";
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let starts_well = plain.starts_with(|c: char| !c.is_ascii_digit());
    if starts_well && !KEYWORDS.split(' ').any(|word| word == plain) {
        plain
    } else {
        format!("_{plain}")
    }
}
