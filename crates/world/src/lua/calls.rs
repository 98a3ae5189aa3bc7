//! The declarations of a world's queries, intents, tasks, orders and events.

use tickwright_runtime::guarded::{Function, Part, read_param};
use tickwright_runtime::{Param, ParamType, Signature, Value, suggest};

/// Every such function is first given the state or a view, and who is asking.
const GIVEN_FIRST: usize = 2;

/// How many arguments a function that takes `...` can be given there.
const MOST_VARIADIC: usize = 8;

/// A query, an intent, a task or an order.
pub(super) struct Call {
    pub signature: Signature,
    pub run: Function,
    /// What a task does when it is halted.
    pub cancel: Option<Function>,
    /// Whether `run` takes its arguments as one table called `args`, as a leaf does.
    takes_table: bool,
}

impl Call {
    /// Reads a function, or a table that has one with its `doc`, `params` and `returns`.
    pub fn read(name: &str, declared: Part, is_task: bool) -> Result<Self, String> {
        let main = if is_task { "start" } else { "run" };
        let fields = match declared {
            Part::Table(fields) => fields,
            Part::Function(_) => vec![(main.to_owned(), declared)],
            Part::Data(_) => Vec::new(),
        };
        let mut signature = Signature::new(name, "");
        let mut run = None;
        let mut cancel = None;
        let mut params = Value::Nil;
        for (field, part) in fields {
            match (field.as_str(), part) {
                ("run" | "start", Part::Function(function)) => run = Some(function),
                ("cancel", Part::Function(function)) if is_task => cancel = Some(function),
                ("doc", Part::Data(Value::Text(doc))) => signature.doc = doc.to_string(),
                ("returns" | "type", Part::Data(Value::Text(ty))) => {
                    signature = signature.returns(lua_type(&ty))
                }
                ("params", Part::Data(declared)) => params = declared,
                (field, _) => {
                    let known = ["doc", "params", main, if is_task { "cancel" } else { "returns" }];
                    return Err(wrong_field(field, &known));
                }
            }
        }
        let run = run.ok_or(format!(
            "there must be a function, or a table with `{main} = function … end`"
        ))?;
        let own_names = run.parameters.get(GIVEN_FIRST..).unwrap_or_default();
        let takes_table = !params.is_nil() && own_names == ["args"] && params.get("args").is_nil();
        signature.params = match params {
            Value::Nil => unchecked(own_names, run.is_variadic),
            Value::List(listed) => listed.iter().map(named_param).collect::<Result<_, _>>()?,
            by_name => in_order(params_by_name(&by_name)?, own_names)?,
        };
        Ok(Self { signature, run, cancel, takes_table })
    }

    /// Gives the arguments that follow the first two. `given` has one for each parameter, with its default filled in.
    pub fn arguments(&self, mut given: Vec<Value>) -> Vec<Value> {
        if self.takes_table {
            return vec![Value::map(
                self.signature.params.iter().map(|param| param.name.as_str()).zip(given),
            )];
        }
        while given.pop_if(|last| last.is_nil()).is_some() {}
        given
    }
}

fn wrong_field(field: &str, known: &[&str]) -> String {
    if known.contains(&field) {
        return format!("`{field}` is of the wrong type");
    }
    let hint = suggest(field, known.iter().copied()).map(|hint| format!("; {hint}"));
    format!("there is no field `{field}`{}", hint.unwrap_or_default())
}

/// Spells a parameter's type as LuaLS does. Anything else is taken to be in its words already.
fn lua_type(ty: &str) -> &str {
    match ty {
        "text" => "string",
        "bool" => "boolean",
        "list" => "any[]",
        "vector" => "Vector",
        "entity" => "integer",
        other => other,
    }
}

fn unchecked(names: &[String], is_variadic: bool) -> Vec<Param> {
    let more = (1..=MOST_VARIADIC).filter(|_| is_variadic).map(|place| format!("more{place}"));
    names
        .iter()
        .cloned()
        .chain(more)
        .map(|name| Param::new(&name, ParamType::Any).optional())
        .collect()
}

/// Reads one of a list of parameters: `{ name = "way", type = "number" }`.
fn named_param(declared: &Value) -> Result<Param, String> {
    let (Some(name), Value::Map(fields)) = (declared.get("name").as_text(), declared) else {
        return Err("each of a list of `params` needs a `name`".to_owned());
    };
    let others = fields.iter().filter(|(field, _)| *field != "name");
    let others = Value::map(others.map(|(field, value)| (field, value.clone())));
    read_param(name, &others).map_err(|why| format!("for the parameter `{name}`, {why}"))
}

fn params_by_name(declared: &Value) -> Result<Vec<Param>, String> {
    let Value::Map(params) = declared else {
        return Err(
            "`params` must be a table, such as `{ way = { type = \"number\" } }`".to_owned()
        );
    };
    let read = |(name, declared)| {
        read_param(name, declared).map_err(|why| format!("for the parameter `{name}`, {why}"))
    };
    params.iter().map(read).collect()
}

/// A Lua table has no order, so parameters that go by names take that of the function's own.
fn in_order(mut params: Vec<Param>, names: &[String]) -> Result<Vec<Param>, String> {
    let place = |param: &Param| names.iter().position(|name| *name == param.name);
    if params.len() > 1
        && let Some(lost) =
            params.iter().find(|param| place(param).is_none_or(|place| place >= params.len()))
    {
        return Err(format!(
            "the order of the `params` is not known, since the function has no parameter `{}` in its place; name its parameters after them, or give them as a list, each with its `name`",
            lost.name
        ));
    }
    params.sort_by_key(place);
    Ok(params)
}

/// An event that a world sends.
#[derive(Clone)]
pub(super) struct Event {
    doc: String,
    payload: Payload,
}

#[derive(Clone)]
enum Payload {
    Unchecked,
    Whole(Param),
    Fields(Vec<Param>),
}

impl Event {
    /// Reads its `doc`, with the `type` of its payload or else the `params` that are its fields.
    pub fn read(name: &str, declared: &Value) -> Result<Self, String> {
        let doc =
            declared.as_text().or(declared.get("doc").as_text()).unwrap_or_default().to_owned();
        let payload = match (declared, declared.get("params")) {
            (Value::Map(fields), Value::Nil) if fields.iter().any(|(field, _)| field != "doc") => {
                Payload::Whole(read_param(name, declared)?)
            }
            (_, Value::Nil) => Payload::Unchecked,
            (_, Value::List(listed)) => {
                Payload::Fields(listed.iter().map(named_param).collect::<Result<_, _>>()?)
            }
            (_, by_name) => Payload::Fields(params_by_name(by_name)?),
        };
        Ok(Self { doc, payload })
    }

    pub fn signature(&self, name: &str) -> Signature {
        let mut signature = Signature::new(name, &self.doc);
        signature.params = match &self.payload {
            Payload::Whole(whole) => vec![whole.clone()],
            Payload::Fields(fields) if fields.len() != 1 => fields.clone(),
            // To the runtime, a lone parameter is the whole payload and not a field of it.
            _ => vec![Param::new("payload", ParamType::Any).optional()],
        };
        signature
    }

    pub fn check(&self, payload: &Value) -> Result<(), String> {
        let fields = match &self.payload {
            Payload::Unchecked => return Ok(()),
            Payload::Whole(whole) => {
                whole.check(payload.clone())?;
                return Ok(());
            }
            Payload::Fields(fields) => fields,
        };
        match &fields[..] {
            [] if !payload.is_nil() => return Err(format!("it has none, but was given {payload}")),
            [only] if payload.get(&only.name).is_nil() => {
                only.check(payload.clone())?;
            }
            _ => {
                for field in fields {
                    field.check(payload.get(&field.name).clone())?;
                }
            }
        }
        Ok(())
    }
}
