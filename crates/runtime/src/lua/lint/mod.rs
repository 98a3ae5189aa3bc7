//! Mistakes in Lua that can be seen without running it.
//!
//! These are warnings: the line may never be reached. If it is, the same words come as a fault.

mod outline;

use std::collections::BTreeSet;

pub(crate) use outline::{Outline, Use};

use crate::suggest::{nearest, suggest};
use crate::{Manifest, Text};

/// What `sandbox.lua` gives every chunk.
const STANDARD_GLOBALS: [&str; 29] = [
    "_VERSION",
    "action",
    "assert",
    "condition",
    "coroutine",
    "error",
    "getmetatable",
    "ipairs",
    "list",
    "math",
    "next",
    "pairs",
    "pcall",
    "print",
    "rawequal",
    "rawget",
    "rawlen",
    "rawset",
    "require",
    "score",
    "select",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "utf8",
    "xpcall",
];
const INLINE_GLOBALS: [&str; 3] = ["bb", "ctx", "world"];

pub(crate) struct Finding {
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    /// What to underline.
    pub word: String,
}

impl Finding {
    /// The message and its help as one line.
    pub fn joined(self) -> String {
        self.help.map_or(self.message.clone(), |help| format!("{}; {help}", self.message))
    }
}

pub(super) fn unknown_global<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    created: bool,
) -> Finding {
    let near = nearest(name, known.filter(|&known| known != name))
        .map(|near| format!("did you mean `{near}`?"));
    let (message, help) = if created {
        let local = format!("write `local {name}`, or keep it in `ctx.memory`");
        (
            format!("a leaf cannot create the global `{name}`"),
            Some(near.map_or(local.clone(), |near| format!("{near} If not, {local}"))),
        )
    } else {
        let why = match name {
            "io" | "os" | "package" | "debug" | "load" | "loadfile" | "loadstring" | "dofile" | "_G" => {
                Some("scripts cannot reach files, processes, the clock or other code; for game time, use `ctx.time`".to_owned())
            }
            "collectgarbage" => Some("it is unavailable, since it would make runs differ".to_owned()),
            "unpack" => Some("write `table.unpack`".to_owned()),
            "bb" | "world" => Some(format!("in a script, write `ctx.{name}`")),
            "ctx" | "args" => Some("take it as a parameter: `function(ctx, args)`".to_owned()),
            _ => near,
        };
        (format!("there is no global `{name}`"), why)
    };
    Finding { code: "unknown-global", message, help, word: name.to_owned() }
}

pub(super) fn unknown_call(name: &str, manifest: &Manifest) -> Finding {
    let help = suggest(name, manifest.calls.iter().map(|call| &*call.signature.name));
    Finding {
        code: "unknown-call",
        message: format!("this world has no query or command `{name}`"),
        help,
        word: name.to_owned(),
    }
}

fn judge_call(name: &str, manifest: &Manifest) -> Option<Finding> {
    // A world that declares nothing is one that we have not been told about.
    let unknown =
        !manifest.calls.is_empty() && manifest.calls.iter().all(|call| call.signature.name != name);
    unknown.then(|| unknown_call(name, manifest))
}

/// Judges one use in inline Lua. Keys are for the caller to judge.
pub(crate) fn judge_inline(found: &Use, manifest: &Manifest) -> Option<Finding> {
    let known = || STANDARD_GLOBALS.into_iter().chain(INLINE_GLOBALS);
    match found {
        Use::Call(name) => judge_call(name, manifest),
        Use::ReadsGlobal(name) if known().all(|known| *known != **name) => {
            Some(unknown_global(name, known(), false))
        }
        Use::WritesGlobal(name) => Some(unknown_global(name, known(), true)),
        _ => None,
    }
}

/// Judges a whole script, giving each finding with its line.
pub(crate) fn judge_script(outline: &Outline, manifest: &Manifest) -> Vec<(Finding, usize)> {
    let written = outline.uses().filter_map(|(found, _)| {
        if let Use::WritesGlobal(name) = found { Some(&**name) } else { None }
    });
    let known: BTreeSet<_> = written.chain(STANDARD_GLOBALS).collect();
    let findings = outline.uses().filter_map(|(found, line)| {
        let finding = match found {
            Use::ReadsGlobal(name) if !known.contains(&**name) => {
                unknown_global(name, known.iter().copied(), false)
            }
            // A script may serve several worlds, so only a near miss is surely a mistake.
            Use::Call(name)
                if nearest(name, manifest.calls.iter().map(|call| &*call.signature.name))
                    .is_some() =>
            {
                judge_call(name, manifest)?
            }
            _ => return None,
        };
        Some((finding, *line))
    });
    findings.take(200).collect()
}

/// Judges the leaf whose function starts on `line`, with the helpers that it calls. Also gives the
/// keys that it uses.
pub(crate) fn judge_leaf(
    outline: &Outline,
    leaf: &str,
    line: usize,
) -> (Vec<Text>, Vec<(Finding, usize)>) {
    let functions = &outline.functions;
    // Functions are in the order of their first lines. If several start on this one, there is no
    // telling which is the leaf, unless the first holds the others.
    let first = functions.partition_point(|function| function.line < line);
    let mut waiting: Vec<_> = functions
        .get(first)
        .filter(|function| function.line == line)
        .map(|_| first)
        .into_iter()
        .collect();
    let mut reached = BTreeSet::new();
    while let Some(function) = waiting.pop() {
        if reached.insert(function) {
            waiting.extend(&functions[function].reaches);
        }
    }
    if (first..functions.len())
        .take_while(|&other| functions[other].line == line)
        .any(|other| !reached.contains(&other))
    {
        return (Vec::new(), Vec::new());
    }
    let declared = |name: &Text| {
        functions[0].uses.iter().any(|(found, _)| *found == Use::WritesGlobal(name.clone()))
    };
    let (mut keys, mut findings) = (BTreeSet::new(), Vec::new());
    for (found, line) in reached.iter().flat_map(|&function| &functions[function].uses) {
        match found {
            Use::Key(key) => drop(keys.insert(key.clone())),
            Use::Changes(variable) if !reached.contains(&variable.owner) => {
                findings.push((shared_state(leaf, &variable.name), *line))
            }
            Use::WritesGlobal(name) if declared(name) => {
                findings.push((shared_state(leaf, name), *line))
            }
            Use::WritesGlobal(name) => {
                findings.push((unknown_global(name, std::iter::empty(), true), *line))
            }
            _ => {}
        }
    }
    (keys.into_iter().collect(), findings)
}

fn shared_state(leaf: &str, variable: &str) -> Finding {
    Finding {
        code: "shared-state",
        message: format!("the leaf `{leaf}` changes the file-level variable `{variable}`, which all agents share"),
        help: Some("keep it in `ctx.memory` or `ctx.bb`, which belong to one agent and survive reloads and saves".to_owned()),
        word: variable.to_owned(),
    }
}
