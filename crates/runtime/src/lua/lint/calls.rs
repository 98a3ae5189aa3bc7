//! Calls of the world that cannot work as they are made: with the wrong number of arguments, or in a leaf that may only
//! ask.

use super::{Finding, Outline, Use, functions_of_leaf};
use crate::{LeafKind, Manifest, Param, Text};

/// Something about one call of a method of `world`.
#[derive(Clone, Debug)]
pub(crate) enum CallUse {
    /// The call is given so many arguments.
    Given(Text, usize),
    /// The call is made by a leaf of this kind.
    MadeBy(Text, LeafKind),
}

impl CallUse {
    pub fn name(&self) -> &str {
        let (Self::Given(name, _) | Self::MadeBy(name, _)) = self;
        name
    }

    /// Gives what is wrong with it, if the world has such a call and something is.
    pub fn judge(&self, manifest: &Manifest) -> Option<Finding> {
        let name = self.name();
        let call = manifest.calls.iter().find(|call| call.signature.name == name)?;
        let params = &call.signature.params;
        let fewest = params.iter().rposition(Param::is_required).map_or(0, |last| last + 1);
        let (code, message, help) = match *self {
            Self::Given(_, count) if !(fewest..=params.len()).contains(&count) => {
                let takes = match (fewest, params.len()) {
                    (_, 0) => "no arguments".to_owned(),
                    (1, 1) => "1 argument".to_owned(),
                    (fewest, most) if fewest == most => format!("{most} arguments"),
                    (fewest, most) => format!("from {fewest} to {most} arguments"),
                };
                let names: Vec<_> = params.iter().map(|param| param.name.as_str()).collect();
                let usage = format!("call it as `world:{name}({})`", names.join(", "));
                ("wrong-arguments", format!("`{name}` takes {takes}, and is given {count}"), usage)
            }
            Self::MadeBy(_, kind) if kind != LeafKind::Action && call.kind.is_command() => {
                let message =
                    format!("`{name}` changes the world, which {} may not do", kind.described());
                ("command-in-condition", message, "give that command in an action".to_owned())
            }
            _ => return None,
        };
        Some(Finding { code, message, help: Some(help), word: name.to_owned() })
    }
}

/// Gives each call of a script whose arguments can be counted, with its line.
pub(crate) fn passings(outline: &Outline) -> impl Iterator<Item = (CallUse, usize)> {
    outline.uses().filter_map(|(found, line)| match found {
        Use::Passes(name, count) => Some((CallUse::Given(name.clone(), *count), *line)),
        _ => None,
    })
}

/// Gives each call that is made by the leaf whose function starts on `line`, or by its helpers.
pub(crate) fn calls_of_leaf(
    outline: &Outline,
    kind: LeafKind,
    line: usize,
) -> Vec<(CallUse, usize)> {
    let reached = functions_of_leaf(outline, line).into_iter().flat_map(|(_, reached)| reached);
    let uses = reached.flat_map(|function| &outline.functions[function].uses);
    let calls = uses.filter_map(|(found, line)| match found {
        Use::Call(name) => Some((CallUse::MadeBy(name.clone(), kind), *line)),
        _ => None,
    });
    calls.collect()
}
