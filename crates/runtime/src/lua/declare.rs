//! `condition`, `action`, `list` and `score`: reads a leaf's declaration.

use std::rc::Rc;

use mlua::{Function, Lua, Table};

use super::Shared;
use super::modules::ScriptLeaf;
use crate::suggest::with_hint;
use crate::{LeafInfo, LeafKind, Map, Param, ParamType, Signature, Value};

pub(super) fn declare(
    lua: &Lua,
    shared: &Shared,
    kind: LeafKind,
    name: &mlua::Value,
    leaf: mlua::Value,
) -> mlua::Result<()> {
    let declarer = kind.name();
    let Some(file) = shared.with_loading(|loading| Some(loading.current()?.0.to_owned())).flatten()
    else {
        return Err(mistake(format!(
            "`{declarer}` declares a leaf, which can be done only while a script loads"
        )));
    };
    let Some(name) =
        name.as_string().map(mlua::LuaString::to_string_lossy).filter(|name| !name.is_empty())
    else {
        return Err(mistake(format!(
            "a leaf's name comes first: `{declarer}(\"name\", function(ctx, args) … end)`"
        )));
    };
    shared.charge(200)?;
    let mut signature = Signature::new(&name, "");
    let function = match leaf {
        mlua::Value::Function(function) => function,
        mlua::Value::Table(table) => read_table(lua, shared, &table, &mut signature)?,
        other => {
            return Err(mistake(format!(
                "`{name}` needs a function, or a table with `run`, not {}",
                other.type_name()
            )));
        }
    };
    // A helper in another file may be doing the declaring, and the line that matters is this file's.
    let chunk = super::errors::chunk_name(&file);
    let line = (1..16).find_map(|level| {
        lua.inspect_stack(level, |frame| {
            frame.current_line().filter(|_| frame.source().short_src.as_deref() == Some(&chunk))
        })
        .flatten()
    });
    let info = LeafInfo { kind, signature, declared_at: Some((file, line.unwrap_or(1))) };
    shared.with_loading(|loading| {
        if let Some((_, made)) = loading.current() {
            made.leaves.push(Rc::new(ScriptLeaf { info, function }));
        }
    });
    Ok(())
}

fn read_table(
    lua: &Lua,
    shared: &Shared,
    table: &Table,
    signature: &mut Signature,
) -> mlua::Result<Function> {
    const FIELDS: [&str; 3] = ["doc", "params", "run"];
    let name = signature.name.clone();
    let fields = table.pairs::<mlua::Value, mlua::Value>().map(|pair| {
        Ok(pair?.0.as_string().map_or("?".to_owned(), mlua::LuaString::to_string_lossy))
    });
    let fields = fields.collect::<mlua::Result<Vec<_>>>()?;
    if let Some(unknown) = fields.iter().filter(|field| !FIELDS.contains(&field.as_str())).min() {
        return Err(mistake(with_hint(
            format!("the declaration of `{name}` has no field `{unknown}`"),
            unknown,
            FIELDS,
        )));
    }
    match shared.to_value(lua, &table.raw_get("doc")?)? {
        Value::Nil => {}
        Value::Text(doc) => signature.doc = doc.to_string(),
        _ => return Err(mistake(format!("the `doc` of `{name}` must be text"))),
    }
    match shared.to_value(lua, &table.raw_get("params")?)? {
        Value::Map(params) if params.ids().is_empty() => {
            for (param, declared) in params.iter() {
                let read = read_declaration(param, declared);
                signature.params.push(read.map_err(|why| {
                    mistake(format!("in the parameter `{param}` of `{name}`: {why}"))
                })?);
            }
        }
        other if other.is_nil() || other.as_list() == Some(&[]) => {}
        _ => {
            return Err(mistake(format!(
                "the `params` of `{name}` go by name: `{{ below = {{ type = \"number\" }} }}`"
            )));
        }
    }
    match table.raw_get("run")? {
        mlua::Value::Function(function) => Ok(function),
        _ => Err(mistake(format!(
            "the declaration of `{name}` needs `run = function(ctx, args) … end`"
        ))),
    }
}

pub(super) fn read_declaration(name: &str, declared: &Value) -> Result<Param, String> {
    match declared {
        Value::Map(fields) => read_param(name, fields),
        Value::List(items) if items.is_empty() => read_param(name, &Map::default()),
        _ => Err("it must be a table, like `{ type = \"number\", default = 1 }`".into()),
    }
}

fn read_param(name: &str, fields: &Map) -> Result<Param, String> {
    const FIELDS: [&str; 8] =
        ["type", "doc", "default", "optional", "min", "max", "choices", "size"];
    if let Some((_, unnamed)) = fields.ids().first() {
        return Err(format!("{unnamed} needs a field's name, as in `type = {unnamed}`"));
    }
    let mut param = Param::new(name, ParamType::Any);
    for (field, value) in fields.iter() {
        match (field, value) {
            ("type", Value::Text(ty)) => {
                let usual = ParamType::SPELLINGS[..8].iter().map(|&(spelling, _)| spelling);
                let found = ParamType::SPELLINGS.iter().find(|(spelling, _)| **spelling == **ty);
                param.ty = found
                    .ok_or_else(|| with_hint(format!("there is no type `{ty}`"), ty, usual))?
                    .1;
            }
            ("doc", Value::Text(doc)) => param.doc = doc.to_string(),
            ("default", _) => param.default = value.clone(),
            ("optional", Value::Bool(optional)) => param.optional = *optional,
            ("min", Value::Number(min)) => param.min = Some(*min),
            ("max", Value::Number(max)) => param.max = Some(*max),
            ("size", &Value::Number(size @ (2.0 | 3.0))) => param.size = Some(size as usize),
            ("size", _) => return Err(format!("a vector's `size` is 2 or 3, not {value}")),
            ("choices", Value::List(choices)) => {
                let texts = choices.iter().map(|choice| choice.as_text().map(str::to_owned));
                param.choices = texts.collect::<Option<_>>().ok_or("`choices` must all be text")?;
            }
            _ if FIELDS.contains(&field) => {
                return Err(format!("`{field}` cannot be {}", value.described()));
            }
            _ => {
                return Err(with_hint(
                    format!("a parameter has no field `{field}`"),
                    field,
                    FIELDS,
                ));
            }
        }
    }
    if param.min.zip(param.max).is_some_and(|(min, max)| min > max) {
        return Err("`min` is more than `max`".to_owned());
    }
    if !param.default.is_nil() {
        param.default = param
            .admit(param.default.clone())
            .map_err(|misfit| format!("the default does not fit: {}", misfit.message))?;
    }
    Ok(param)
}

fn mistake(message: String) -> mlua::Error {
    mlua::Error::RuntimeError(message)
}
