//! Reads a signature, such as `walk_to(place: vector2, speed: number = 2, who: entity?) -> boolean`.

use tickwright_runtime::{Param, ParamType, Signature, Value};

use crate::boundary::Result;

pub const MOST_PARAMS: usize = 15;

pub fn parse(text: &str, doc: &str) -> Result<Signature> {
    read(text, doc).map_err(|why| format!("in the signature `{text}`, {why}").into())
}

fn read(text: &str, doc: &str) -> Result<Signature> {
    let (name, params, rest) = if let Some((name, rest)) = text.split_once('(') {
        let params = split_outside_quotes(rest, ')')[0];
        (name, params, rest.get(params.len() + 1..).ok_or("a bracket is not closed")?)
    } else {
        let (name, rest) = text.split_at(text.find("->").unwrap_or(text.len()));
        (name, "", rest)
    };
    let mut signature = Signature::new(named(name)?, doc);
    for param in
        split_outside_quotes(params, ',').into_iter().filter(|param| !param.trim().is_empty())
    {
        signature = signature.param(parameter(param)?);
    }
    match rest.trim().strip_prefix("->") {
        _ if signature.params.len() > MOST_PARAMS => {
            Err(format!("there are over {MOST_PARAMS} parameters").into())
        }
        Some(returns) => Ok(signature.returns(returns.trim())),
        None if rest.trim().is_empty() => Ok(signature),
        None => Err("only `->` and a type may follow the brackets".into()),
    }
}

fn split_outside_quotes(text: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let splits = |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    };
    text.split(splits).collect()
}

fn named(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_name { Ok(name) } else { Err(format!("`{name}` is not a name").into()) }
}

fn unquoted(text: &str) -> Option<&str> {
    text.trim().strip_prefix('"')?.strip_suffix('"')
}

fn parameter(text: &str) -> Result<Param> {
    let (name, rest) = text
        .split_once(':')
        .ok_or_else(|| format!("`{}` needs a colon and a type", text.trim()))?;
    let name = named(name)?;
    let ty = split_outside_quotes(rest, '=')[0];
    let default = rest.get(ty.len() + 1..).map(str::trim);
    let mut param = match ty.trim().trim_end_matches('?') {
        "boolean" => Param::new(name, ParamType::Bool),
        "number" => Param::number(name),
        "integer" => Param::new(name, ParamType::Integer),
        "text" => Param::text(name),
        "list" => Param::new(name, ParamType::List),
        "entity" => Param::entity(name),
        "vector2" => Param::vector(name, 2),
        "vector3" => Param::vector(name, 3),
        "any" => Param::new(name, ParamType::Any),
        other => {
            let choices: Option<Vec<_>> =
                split_outside_quotes(other, '|').into_iter().map(unquoted).collect();
            Param::text(name).choices(&choices.ok_or_else(|| format!("`{other}` is not a type"))?)
        }
    };
    if ty.trim().ends_with('?') {
        param = param.optional();
    }
    let Some(default) = default else { return Ok(param) };
    let plain = default
        .parse::<bool>()
        .map(Value::from)
        .ok()
        .or(default.parse::<f64>().map(Value::from).ok());
    let value = plain
        .or(unquoted(default).map(Value::from))
        .ok_or_else(|| format!("`{default}` is not a number, a boolean or a quoted text"))?;
    let value = param.check(value)?;
    Ok(param.default(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signatures_are_read_and_mistakes_are_named() {
        let read = parse(r#" go ( to: vector2, pace: "a, b)"|"run" = "run", who: entity? , n:number=-2.5) -> boolean"#, "").unwrap();
        let wanted = Signature::new("go", "")
            .param(Param::vector("to", 2))
            .param(Param::text("pace").choices(&["a, b)", "run"]).default("run"))
            .param(Param::entity("who").optional())
            .param(Param::number("n").default(-2.5));
        assert_eq!(read, wanted.returns("boolean"));
        assert_eq!(
            parse("health -> number", "").unwrap(),
            Signature::new("health", "").returns("number")
        );
        for (text, cause) in [
            ("", "is not a name"),
            ("go(to", "not closed"),
            ("go(to)", "needs a colon"),
            ("go(to: place)", "`place` is not a type"),
            ("go(to: number = \"far\")", "`to`"),
            ("go() number", "only `->`"),
        ] {
            assert!(parse(text, "").unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
