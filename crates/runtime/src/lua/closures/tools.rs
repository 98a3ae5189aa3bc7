//! What saving and rebuilding closures both need of a VM.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Table, ffi};
use rustc_hash::FxHashMap;

use super::Script;
use crate::Text;
use crate::lua::{INLINE_CHUNK, Vm, bytecode, compile, without_shebang};

/// The names of landmarks that belong to scripts. The first two are followed by a script's name.
pub(super) const MODULE: &str = "module ";
pub(super) const GLOBALS: &str = "globals of ";
pub(super) const INLINE_GLOBALS: &str = "inline globals";
/// The name that `facade.lua` gives the metatable of vectors.
pub(super) const VECTOR: &str = "Vector";

/// What saving and rebuilding closures need of a VM. It lasts until the next reload.
pub(in crate::lua) struct Tools {
    /// These four are from Lua's `debug` library, which no script sees.
    pub(super) get_upvalue: Function,
    pub(super) set_upvalue: Function,
    pub(super) upvalue_id: Function,
    pub(super) join_upvalue: Function,
    /// The landmarks that belong to no script, by name, and their names by address.
    pub(super) landmarks: FxHashMap<Text, mlua::Value>,
    pub(super) names: FxHashMap<usize, Text>,
    dumps: RefCell<FxHashMap<Script, Rc<[Vec<u8>]>>>,
}

impl Vm {
    pub(super) fn closure_tools(&self) -> mlua::Result<&Tools> {
        if let Some(tools) = self.closure_tools.get() {
            return Ok(tools);
        }
        // SAFETY: `exec_raw` protects the call, which only leaves a new table on the stack.
        let debug: Table = unsafe { self.lua.exec_raw((), |state| _ = ffi::luaopen_debug(state))? };
        let mut landmarks = FxHashMap::default();
        landmarks
            .insert(INLINE_GLOBALS.into(), mlua::Value::Table(self.facade.inline_globals.clone()));
        for pair in self.facade.landmarks.call::<Table>(())?.pairs::<String, mlua::Value>() {
            let (name, object) = pair?;
            if object.is_table() || object.is_function() {
                landmarks.insert(Text::from(name), object);
            }
        }
        let tools = Tools {
            get_upvalue: debug.get("getupvalue")?,
            set_upvalue: debug.get("setupvalue")?,
            upvalue_id: debug.get("upvalueid")?,
            join_upvalue: debug.get("upvaluejoin")?,
            names: landmarks
                .iter()
                .map(|(name, object)| (object.to_pointer().addr(), name.clone()))
                .collect(),
            landmarks,
            dumps: RefCell::default(),
        };
        Ok(self.closure_tools.get_or_init(|| tools))
    }

    /// Compiles a script without running it, and gives a dump of each of its functions.
    pub(super) fn functions_in(&self, script: &Script) -> mlua::Result<Rc<[Vec<u8>]>> {
        let known = &self.closure_tools()?.dumps;
        if let Some(dumps) = known.borrow().get(script) {
            return Ok(dumps.clone());
        }
        let chunk = match &script.file {
            Some(file) => compile(
                &self.lua,
                without_shebang(&script.text),
                &self.shared.chunks.register(file),
            ),
            None => compile(&self.lua, &script.text, INLINE_CHUNK),
        };
        let dumps: Rc<[_]> =
            bytecode::split(&chunk.into_function()?.dump(false)).unwrap_or_default().into();
        known.borrow_mut().insert(script.clone(), dumps.clone());
        Ok(dumps)
    }
}
