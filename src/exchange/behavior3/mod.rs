//! behavior3's JSON: that of the original editor, and that of the behavior3lua fork.

mod fork;
mod json;
mod original;
mod overrides;

use anyhow::{Result, bail};
use tickwright_runtime::{Entries, Literal};

use super::draft::Draft;
use super::input::Input;
use super::nodes::inferred;
use json::Json;

const LOOPS: &str = "a loop now takes a tick for each round that ends at once, where behavior3 goes round within one tick";

pub(super) fn import(input: &Input, draft: &mut Draft) -> Result<()> {
    let json = Json::parse(input)?;
    let top = json.object();
    let data = top.get("data").filter(|data| data.is_object()).map_or(top, Json::object);
    let has = |json: &Json<'_>, field| json.object().get(field).is_some();
    let listed = json.items();
    match () {
        () if data.get("root").is_some_and(Json::is_object) => fork::import(input, draft),
        () if data.get("trees").is_some() => original::import(&data, &data.items("trees"), draft),
        () if data.get("nodes").is_some_and(Json::is_object) => {
            original::import(&data, &[json.object().get("data").unwrap_or(json)], draft)
        }
        () if !listed.is_empty()
            && listed.iter().all(|node| has(node, "name") && has(node, "category")) =>
        {
            original::declare(&listed, draft);
            Ok(())
        }
        () if !listed.is_empty()
            && listed.iter().all(|node| has(node, "name") && has(node, "type")) =>
        {
            fork::declare(&listed, draft);
            Ok(())
        }
        () => bail!(
            "{} is JSON, but not a behavior3 tree, project or list of nodes: it has no `root`, `nodes` or `trees`",
            input.name
        ),
    }
}

/// Whether there are no arguments but these.
fn has_only(args: &Entries, names: &[&str]) -> bool {
    args.named().all(|(name, _)| names.contains(&name))
}

/// Reads a number, which the editors store as text if it was typed that way.
fn number(value: &Literal) -> Option<f64> {
    match value.as_text().map_or(value.clone(), inferred) {
        Literal::Number(number) => Some(number),
        _ => value.as_text()?.parse().ok().filter(|number: &f64| *number == f64::INFINITY),
    }
}

/// Reads a count of rounds, in which the inner `None` means for ever.
fn rounds(given: Option<&Literal>) -> Option<Option<Literal>> {
    let rounds = given.map_or(Some(-1.0), number)?;
    Some((0.0..=1e9).contains(&rounds).then_some(Literal::Number(rounds.ceil())))
}
