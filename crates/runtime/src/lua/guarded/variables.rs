//! Takes a fingerprint of each file-level variable, so that a caller can tell which ones its calls have changed.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::{Guarded, raw};
use crate::Diagnostic;
use crate::diagnostic::find_word;

/// A file-level variable of a script, or a field of the table that a script returns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable {
    /// The script that it is in.
    pub file: String,
    /// The variable's name in its script.
    pub name: String,
    fingerprint: u64,
}

struct Walk<'a> {
    guarded: &'a Guarded,
    found: Vec<Variable>,
    /// The tables and functions that have been reached, by address.
    seen: FxHashSet<usize>,
    /// Functions whose upvalues have yet to be looked at.
    waiting: Vec<mlua::Function>,
}

impl Guarded {
    /// Lists the variables that the scripts' functions can reach. One that is equal to an earlier one has not changed.
    pub fn variables(&self) -> Vec<Variable> {
        let (found, seen, waiting) = Default::default();
        let mut walk = Walk { guarded: self, found, seen, waiting };
        let modules = self.vm.shared.modules.borrow();
        let scripts: Vec<_> = modules.loaded().collect();
        // These are looked at field by field, wherever else they are reached from.
        for (_, returned, globals) in &scripts {
            walk.seen.extend([returned.to_pointer().addr(), globals.to_pointer().addr()]);
        }
        for (name, returned, globals) in scripts {
            let file = modules.file_of(name).unwrap_or_default();
            for table in returned.as_table().into_iter().chain([globals]) {
                for field in super::names_in(table) {
                    walk.add(file, &field, &table.raw_get(&*field).unwrap_or_default());
                }
            }
            walk.waiting.extend(returned.as_function().cloned());
        }
        while let Some(function) = walk.waiting.pop() {
            walk.add_upvalues(&function);
        }
        walk.found
    }

    /// Makes a warning at the first place where a variable is named.
    pub fn warning_at(&self, variable: &Variable, code: &str, message: String) -> Diagnostic {
        let text = self.sources.text(&variable.file);
        let declared =
            text.find(&format!("local {}", variable.name)).map(|start| start + "local ".len());
        let start = declared.or_else(|| find_word(text, &variable.name)).unwrap_or(0);
        Diagnostic::warning(code, &variable.file, message)
            .at(text, start..start + variable.name.len())
    }
}

impl Walk<'_> {
    fn add(&mut self, file: &str, name: &str, value: &mlua::Value) {
        let fingerprint = self.fingerprint(value);
        self.found.push(Variable { file: file.to_owned(), name: name.to_owned(), fingerprint });
    }

    fn add_upvalues(&mut self, function: &mlua::Function) {
        let vm = &self.guarded.vm;
        let Some(file) = function.info().short_src.and_then(|chunk| vm.shared.chunks.file(&chunk))
        else {
            return;
        };
        for place in 1.. {
            let Ok(Some((name, value))) = raw::upvalue(&vm.lua, function, place) else { break };
            self.add(&file, &name, &value);
        }
    }

    /// Adds up the entries of every table within a value that has not been reached before, in no order.
    fn fingerprint(&mut self, value: &mlua::Value) -> u64 {
        let mut sum = identity(value);
        let mut within = vec![value.clone()];
        while let Some(value) = within.pop() {
            let address = value.to_pointer().addr();
            match value {
                mlua::Value::Function(function) if self.seen.insert(address) => {
                    self.waiting.push(function)
                }
                mlua::Value::Table(table) if self.seen.insert(address) => {
                    for (key, item) in table.pairs::<mlua::Value, mlua::Value>().flatten() {
                        sum = sum.wrapping_add(hash_of((address, identity(&key), identity(&item))));
                        if item.is_table() || item.is_function() {
                            within.push(item);
                        }
                    }
                }
                _ => {}
            }
        }
        sum
    }
}

/// Hashes a value without looking inside it.
fn identity(value: &mlua::Value) -> u64 {
    match value {
        mlua::Value::Boolean(flag) => hash_of((1, flag)),
        mlua::Value::Integer(whole) => hash_of((2, whole)),
        mlua::Value::Number(number) => hash_of((3, number.to_bits())),
        mlua::Value::String(text) => hash_of((4, &*text.as_bytes())),
        other => hash_of((5, other.to_pointer().addr())),
    }
}

fn hash_of(parts: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    parts.hash(&mut hasher);
    hasher.finish()
}
