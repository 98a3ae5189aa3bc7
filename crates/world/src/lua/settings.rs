//! The fields of a world's table that are plain data: its seats, its options and the like.

use tickwright_runtime::guarded::read_param;
use tickwright_runtime::{Diagnostic, Param, ParamType, Value};

use super::Script;
use crate::{Error, MOST_SEATS, OptionSpec, Seats, Start, WorldSpec};

/// The range of a whole option that gives none.
const WIDEST: f64 = 1e9;

pub(super) struct Settings {
    /// All of the spec that needs no function.
    pub spec: WorldSpec,
    options: Vec<Param>,
    /// The weights of the features that do not weigh 1.
    pub weights: Vec<(String, f64)>,
    pub scale: f64,
    pub opening: usize,
}

impl Settings {
    /// `data` gives a field of the world's table.
    pub fn read(
        script: &Script,
        mut data: impl FnMut(&str) -> Result<Value, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut read = |name: &'static str| Ok::<_, Diagnostic>(Field(name, data(name)?));
        let wrong = |(field, why): Mistake| script.error_at(&field, why);

        let title = read("title")?.text().map_err(wrong)?;
        let mut spec = WorldSpec::new(&script.name, title.as_ref().unwrap_or(&script.name));
        spec.how_to_play = read("how_to_play")?.paragraphs().map_err(wrong)?;
        spec.seats = read("seats")?.seats().map_err(wrong)?;
        if let Some(teams) = read("teams")?.count(1, MOST_SEATS).map_err(wrong)? {
            spec.seats = spec.seats.teams(teams);
            let fewest = spec.seats.counts().next();
            spec.seats.usual = fewest.ok_or_else(|| {
                script.error_at("teams", "the seats cannot be split into so many teams of one size")
            })?;
        }
        spec.personality = read("personality")?.params().map_err(wrong)?;
        let options = read("options")?.params().map_err(wrong)?;
        for option in &options {
            spec = spec.option(option_spec(option).map_err(wrong)?);
        }
        Ok(Self {
            spec,
            options,
            weights: read("weights")?.weights().map_err(wrong)?,
            scale: read("scale")?.scale().map_err(wrong)?,
            opening: read("opening")?.count(0, 100).map_err(wrong)?.unwrap_or(0),
        })
    }

    /// Gives a match's options as `start` gets them, each as a value of its own type.
    pub fn options_of(&self, start: &Start<'_>) -> Result<Value, Error> {
        let mut options = Vec::new();
        for option in &self.options {
            let written = start.option(&option.name);
            let value = match option.ty {
                ParamType::Text => written.into(),
                _ if written.is_empty() => Value::Nil,
                _ if let Ok(flag) = written.parse::<bool>() => flag.into(),
                _ if let Some(number) =
                    written.parse::<f64>().ok().filter(|number| number.is_finite()) =>
                {
                    number.into()
                }
                _ => written.into(),
            };
            let value =
                option.check(value).map_err(|why| Error::Unknown(format!("the option {why}")))?;
            options.push((option.name.as_str(), value));
        }
        Ok(Value::map(options))
    }
}

/// A field that is wrong, and why.
type Mistake = (String, String);

/// A field's name and its value, which is nil if it is not given.
struct Field(&'static str, Value);

impl Field {
    fn must_be(&self, what: &str) -> Mistake {
        (self.0.to_owned(), format!("`{}` must be {what}, but it is {}", self.0, self.1))
    }

    fn text(&self) -> Result<Option<String>, Mistake> {
        match &self.1 {
            Value::Nil => Ok(None),
            Value::Text(text) => Ok(Some(text.to_string())),
            _ => Err(self.must_be("a text")),
        }
    }

    fn paragraphs(&self) -> Result<Vec<String>, Mistake> {
        let all = self.1.as_list().unwrap_or(std::slice::from_ref(&self.1));
        let texts =
            all.iter().filter(|item| !item.is_nil()).map(|item| item.as_text().map(str::to_owned));
        texts.collect::<Option<_>>().ok_or_else(|| self.must_be("a text, or a list of them"))
    }

    fn count(&self, least: usize, most: usize) -> Result<Option<usize>, Mistake> {
        match whole(&self.1) {
            _ if self.1.is_nil() => Ok(None),
            Some(count) if (least..=most).contains(&count) => Ok(Some(count)),
            _ => Err(self.must_be(&format!("a whole number from {least} to {most}"))),
        }
    }

    fn scale(&self) -> Result<f64, Mistake> {
        match self.1 {
            Value::Nil => Ok(10.0),
            Value::Number(scale) if scale > 0.0 => Ok(scale),
            _ => Err(self.must_be("a number over 0")),
        }
    }

    fn seats(&self) -> Result<Seats, Mistake> {
        let count = |value: &Value| whole(value).filter(|count| (1..=MOST_SEATS).contains(count));
        let seats = match &self.1 {
            Value::Nil => Some(Seats::default()),
            Value::List(roles) if (1..=MOST_SEATS).contains(&roles.len()) => {
                let roles = roles.iter().map(Value::as_text).collect::<Option<Vec<_>>>();
                roles.map(|roles| Seats::roles(&roles))
            }
            Value::Map(_) => match (count(self.1.get("min")), count(self.1.get("max"))) {
                (Some(min), Some(max)) if min <= max => {
                    Some(Seats::alike(min..=max).usually(count(self.1.get("usual")).unwrap_or(min)))
                }
                _ => None,
            },
            exactly => count(exactly).map(Seats::exactly),
        };
        seats.ok_or_else(|| {
            let forms = "`{ min = 2, max = 4 }` or a list of roles";
            self.must_be(&format!("a number from 1 to {MOST_SEATS}, {forms}"))
        })
    }

    fn entries(&self) -> Result<Vec<(&str, &Value)>, Mistake> {
        match &self.1 {
            Value::Map(map) => Ok(map.iter().collect()),
            none if none.is_nil() || none.as_list() == Some(&[]) => Ok(Vec::new()),
            _ => Err(self.must_be("a table that goes by names")),
        }
    }

    fn weights(&self) -> Result<Vec<(String, f64)>, Mistake> {
        let weight = |(name, weight): (&str, &Value)| Some((name.to_owned(), weight.as_number()?));
        let weights = self.entries()?.into_iter().map(weight).collect::<Option<_>>();
        weights.ok_or_else(|| self.must_be("a table of numbers"))
    }

    /// Each is declared as a leaf's parameter is, or else by its default alone.
    fn params(&self) -> Result<Vec<Param>, Mistake> {
        let read = |(name, declared): (&str, &Value)| {
            let param = match declared {
                Value::Map(_) | Value::List(_) => read_param(name, declared),
                default => read_param(name, &Value::map([("default", default.clone())])),
            };
            let path = format!("{}.{name}", self.0);
            param.map(typed_by_default).map_err(|why| (path.clone(), format!("in `{path}`, {why}")))
        };
        self.entries()?.into_iter().map(read).collect()
    }
}

fn whole(value: &Value) -> Option<usize> {
    value.as_integer()?.try_into().ok()
}

fn typed_by_default(mut param: Param) -> Param {
    if param.ty == ParamType::Any {
        param.ty = match param.default {
            Value::Bool(_) => ParamType::Bool,
            Value::Number(_) => ParamType::Number,
            Value::Text(_) => ParamType::Text,
            _ => ParamType::Any,
        };
    }
    param
}

fn option_spec(option: &Param) -> Result<OptionSpec, Mistake> {
    let Param { name, doc, .. } = option;
    let choices: Vec<_> = option.choices.iter().map(String::as_str).collect();
    let mut spec = match option.ty {
        _ if !choices.is_empty() => OptionSpec::one_of(name, doc, &choices),
        ParamType::Bool => OptionSpec::one_of(name, doc, &["false", "true"]),
        ParamType::Integer => {
            let least = option.min.unwrap_or(-WIDEST).ceil() as i64;
            OptionSpec::whole(name, doc, least..=option.max.unwrap_or(WIDEST).floor() as i64, 0)
        }
        _ => OptionSpec::text(name, doc, ""),
    };
    match &option.default {
        Value::Text(text) => spec.default = text.to_string(),
        scalar @ (Value::Bool(_) | Value::Number(_)) => spec.default = scalar.to_string(),
        Value::Nil if !choices.is_empty() || option.ty == ParamType::Bool => {}
        _ => {
            let why = format!(
                "the option `{name}` needs a `default` that is a number, a text or a boolean"
            );
            return Err((format!("options.{name}"), why));
        }
    }
    Ok(spec)
}
