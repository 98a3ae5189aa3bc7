//! Mistakes in Lua that can be seen without running it.
//!
//! These are warnings: the line may never be reached. If it is, the same words come as a fault.

mod calls;
mod fields;
mod outline;
mod probes;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use calls::{CallUse, calls_of_leaf, passings};
pub(crate) use fields::FieldReads;
pub(crate) use outline::{KeyUse, Outline, Pauses, Use};

use crate::suggest::{nearest, suggest};
use crate::{LeafKind, Manifest, Text};

/// What the sandbox gives every chunk.
const STANDARD_GLOBALS: [&str; 30] = [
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
    "vec",
    "xpcall",
];
const INLINE_GLOBALS: [&str; 3] = ["bb", "ctx", "world"];

#[derive(Clone)]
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

/// While a file loads an unknown global is nil, so Lua complains only of what is then done with it. This says why.
pub(super) fn explain_nil_global(message: &str, script: &str) -> Option<Finding> {
    let name = message.split_once("a nil value (global '")?.1.strip_suffix("')")?;
    let words = script.split(|c: char| !c.is_alphanumeric() && c != '_');
    // A name that the file spells only once is unlikely to be the one that was meant.
    let mut seen = BTreeSet::new();
    let repeated: BTreeSet<_> = words.filter(|word| !seen.insert(*word)).collect();
    Some(unknown_global(name, STANDARD_GLOBALS.into_iter().chain(repeated), false))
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

/// Judges one use in the inline Lua of some kind of leaf. Keys are for the caller to judge.
pub(crate) fn judge_inline(found: &Use, kind: LeafKind, manifest: &Manifest) -> Option<Finding> {
    let known = || STANDARD_GLOBALS.into_iter().chain(INLINE_GLOBALS);
    match found {
        Use::Call(name) => judge_call(name, manifest)
            .or_else(|| CallUse::MadeBy(name.clone(), kind).judge(manifest)),
        Use::Passes(name, count) => CallUse::Given(name.clone(), *count).judge(manifest),
        Use::ReadsGlobal(name) if known().all(|known| *known != **name) => {
            Some(unknown_global(name, known(), false))
        }
        Use::WritesGlobal(name) => Some(unknown_global(name, known(), true)),
        _ => None,
    }
}

/// Judges a whole script, giving each finding with its line.
pub(crate) fn judge_script(outline: &Outline, manifest: &Manifest) -> Vec<(Finding, usize)> {
    let own = own_globals(outline);
    let known = || own.iter().copied().chain(STANDARD_GLOBALS);
    let is_mistake = |name: &str, function: usize| {
        if own.contains(name) || STANDARD_GLOBALS.contains(&name) || (name == "_G" && function == 0)
        {
            return false;
        }
        // `if DEBGU then` has the form of a probe, and is plainly a slip.
        let is_slip_for = |meant: &&str| name.len() > 3 && strsim::osa_distance(name, meant) == 1;
        !outline.probed.contains(name) || own.iter().any(is_slip_for)
    };
    let uses = outline.functions.iter().enumerate().flat_map(|(place, function)| {
        function.uses.iter().map(move |(found, line)| (place, found, *line))
    });
    let findings = uses.filter_map(|(function, found, line)| {
        let finding = match found {
            Use::ReadsGlobal(name) if is_mistake(name, function) => {
                unknown_global(name, known(), false)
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
        Some((finding, line))
    });
    findings.take(200).collect()
}

fn own_globals(outline: &Outline) -> BTreeSet<&str> {
    let written = outline.uses().filter_map(|(found, _)| match found {
        Use::WritesGlobal(name) => Some(&**name),
        _ => None,
    });
    written.collect()
}

/// What can be seen of a leaf's function, with the helpers that it calls.
#[derive(Debug, Default)]
pub(crate) struct LeafFacts {
    pub keys: BTreeMap<Text, KeyUse>,
    pub pauses: Pauses,
    /// The leaf's uses of the host's calls, of events, and of the texts in keys.
    pub other_uses: Vec<Use>,
}

/// Judges the leaf whose function starts on `line`, with the helpers that it calls.
pub(crate) fn judge_leaf(
    outline: &Outline,
    leaf: &str,
    line: usize,
) -> (LeafFacts, Vec<(Finding, usize)>) {
    let Some((first, reached)) = functions_of_leaf(outline, line) else {
        return Default::default();
    };
    let functions = &outline.functions;
    let declared = |name: &Text| outline.declared.contains(name);
    let pauses = outline.pauses_in(first, reached.iter().copied());
    let mut facts = LeafFacts { pauses, ..LeafFacts::default() };
    let mut findings = Vec::new();
    for (found, line) in reached.iter().flat_map(|&function| &functions[function].uses) {
        match found {
            Use::Key(key, how) => how.note(key, &mut facts.keys),
            Use::Call(_) | Use::Listens(_) | Use::ComparesKey(..) => {
                facts.other_uses.push(found.clone())
            }
            Use::Changes(variable) if !reached.contains(&variable.owner) => {
                findings.push((shared_state(leaf, &variable.name), *line))
            }
            Use::WritesGlobal(name) if declared(name) => {
                findings.push((shared_state(leaf, name), *line))
            }
            Use::WritesGlobal(name) => {
                findings.push((unknown_global(name, std::iter::empty(), true), *line))
            }
            // It may be probed for while the file loads, but a leaf that reads it faults.
            Use::ReadsGlobal(name)
                if outline.probed.contains(name)
                    && !STANDARD_GLOBALS.contains(&&**name)
                    && !declared(name) =>
            {
                findings.push((unknown_global(name, std::iter::empty(), false), *line))
            }
            _ => {}
        }
    }
    (facts, findings)
}

/// Finds the function that starts on a line, and with it all those that it reaches.
fn functions_of_leaf(outline: &Outline, line: usize) -> Option<(usize, BTreeSet<usize>)> {
    // Functions are in the order of their first lines.
    let functions = &outline.functions;
    let first = functions.partition_point(|function| function.line < line);
    if functions.get(first)?.line != line {
        return None;
    }
    let mut waiting = vec![first];
    let mut reached = BTreeSet::new();
    while let Some(function) = waiting.pop() {
        if reached.insert(function) {
            waiting.extend(&functions[function].reaches);
        }
    }
    // If several start on this line, there is no telling which is the leaf, unless the first holds the others.
    let mut on_the_line =
        (first..functions.len()).take_while(|&other| functions[other].line == line);
    on_the_line.all(|other| reached.contains(&other)).then_some((first, reached))
}

fn shared_state(leaf: &str, variable: &str) -> Finding {
    Finding {
        code: "shared-state",
        message: format!("the leaf `{leaf}` changes the file-level variable `{variable}`, which all agents share"),
        help: Some("keep it in `ctx.memory` or `ctx.bb`, which belong to one agent and survive reloads and saves".to_owned()),
        word: variable.to_owned(),
    }
}
