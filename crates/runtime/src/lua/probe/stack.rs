//! Reads the calls that are open, and their variables, from within a hook. mlua has no way to read a local.
#![allow(unsafe_code)]

use std::cell::OnceCell;
use std::ffi::{CStr, c_int};
use std::rc::{Rc, Weak};

use mlua::{Lua, MultiValue, Table, WeakLua, ffi};

use crate::lua::{OUR_CHUNK, Shared};

/// Calls further out than this in one thread are not looked at, since finding each takes longer than the last.
const MOST_LEVELS: c_int = 64;

/// A VM, as its own hook holds it.
#[derive(Clone)]
pub(super) struct HookedVm {
    lua: WeakLua,
    shared: Weak<Shared>,
    inline_globals: Rc<OnceCell<Table>>,
}

/// A call of one of the user's functions. It must not be kept once the hook has returned.
pub(super) struct Call {
    pub machine: HookedVm,
    thread: *mut ffi::lua_State,
    record: ffi::lua_Debug,
}

impl HookedVm {
    pub fn new(lua: &Lua, shared: &Rc<Shared>, inline_globals: Rc<OnceCell<Table>>) -> Self {
        Self { lua: lua.weak(), shared: Rc::downgrade(shared), inline_globals }
    }

    pub fn shared(&self) -> Option<Rc<Shared>> {
        self.shared.upgrade()
    }

    pub fn lua(&self) -> Option<Lua> {
        self.lua.try_upgrade()
    }

    pub fn inline_globals(&self) -> Option<&Table> {
        self.inline_globals.get()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.shared.ptr_eq(&other.shared)
    }

    /// Adds the open calls of this VM, the innermost first. `hooked` is the thread that is in its hook, if it is one of
    /// this VM's, with how many of its levels to leave out.
    pub fn add_calls(&self, hooked: Option<(*mut ffi::lua_State, c_int)>, calls: &mut Vec<Call>) {
        let Some(running) = self.shared().map(|shared| shared.meter.running()) else { return };
        let outer = Some((running, 0))
            .filter(|_| !running.is_null() && hooked.is_none_or(|(thread, _)| thread != running));
        for (thread, first) in hooked.into_iter().chain(outer) {
            for level in first..MOST_LEVELS {
                // SAFETY: both threads are alive. All-zero is a valid record, which `lua_getstack` fills before
                // `lua_getinfo` reads it. Neither allocates or raises an error.
                let record = unsafe {
                    let mut record: ffi::lua_Debug = std::mem::zeroed();
                    if ffi::lua_getstack(thread, level, &raw mut record) == 0 {
                        break;
                    }
                    ffi::lua_getinfo(thread, c"Slt".as_ptr(), &raw mut record);
                    record
                };
                if is_the_users(&record) {
                    calls.push(Call { machine: self.clone(), thread, record });
                }
            }
        }
    }
}

fn chunk_of(record: &ffi::lua_Debug) -> &str {
    // SAFETY: `lua_getinfo` leaves it zero-terminated.
    unsafe { CStr::from_ptr(record.short_src.as_ptr()) }.to_str().unwrap_or_default()
}

fn is_the_users(record: &ffi::lua_Debug) -> bool {
    let chunk = chunk_of(record);
    record.currentline > 0 && chunk != OUR_CHUNK && !chunk.starts_with("__mlua")
}

/// What a hook has been called for.
pub(super) enum Event {
    /// A line of the user's is about to run.
    Line,
    /// A function of the user's is about to return.
    Return,
}

impl Event {
    /// Gives `None` for whatever happens in our own Lua, or in C.
    pub fn of(thread: *mut ffi::lua_State, record: *mut ffi::lua_Debug) -> Option<Self> {
        // SAFETY: these are what the hook was given.
        let record = unsafe {
            ffi::lua_getinfo(thread, c"Sl".as_ptr(), record);
            &*record
        };
        is_the_users(record).then_some(if record.event == ffi::LUA_HOOKLINE {
            Self::Line
        } else {
            Self::Return
        })
    }
}

impl Call {
    pub fn chunk(&self) -> &str {
        chunk_of(&self.record)
    }

    pub fn line(&self) -> usize {
        self.record.currentline as usize
    }

    pub fn first_line(&self) -> usize {
        self.record.linedefined.max(0) as usize
    }

    /// Whether it has taken the place of its caller, as in `return helper()`.
    pub fn is_tail_call(&self) -> bool {
        self.record.istailcall != 0
    }

    /// Gives the variables of the functions round it that it uses, and then its locals. A later one hides an earlier.
    pub fn variables(&mut self, lua: &Lua) -> mlua::Result<[Vec<(String, mlua::Value)>; 2]> {
        let Self { thread, record, .. } = self;
        let thread = *thread;
        let record = &raw mut *record;
        // SAFETY: the call is open, and there is room for what is pushed. `exec_raw` protects against a lack of
        // memory, and these closures hold nothing that needs dropping.
        unsafe {
            if ffi::lua_checkstack(thread, 2) == 0 {
                return Ok(Default::default());
            }
            let hand_over = move |state, name| {
                ffi::lua_xmove(thread, state, 1);
                ffi::lua_pushstring(state, name);
                ffi::luaL_checkstack(state, 4, std::ptr::null());
            };
            let outer = lua.exec_raw((), |state| {
                for place in 1.. {
                    ffi::lua_getinfo(thread, c"f".as_ptr(), record);
                    let name = ffi::lua_getupvalue(thread, -1, place);
                    ffi::lua_remove(thread, if name.is_null() { -1 } else { -2 });
                    if name.is_null() {
                        break;
                    }
                    hand_over(state, name);
                }
            })?;
            let locals = lua.exec_raw((), |state| {
                for place in 1.. {
                    let name = ffi::lua_getlocal(thread, record, place);
                    if name.is_null() {
                        break;
                    }
                    hand_over(state, name);
                    // Lua's temporaries come last, and on this thread they would include what has just been pushed.
                    if CStr::from_ptr(name) == c"(temporary)" {
                        break;
                    }
                }
            })?;
            Ok([named(outer), named(locals)])
        }
    }
}

/// Each value is followed by its name. Lua's own, such as a loop's state, have their names in brackets.
fn named(mut values: MultiValue) -> Vec<(String, mlua::Value)> {
    let mut variables = Vec::new();
    while let Some((value, name)) = values.pop_front().zip(values.pop_front()) {
        let name = name.as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default();
        if !name.starts_with('(') {
            variables.push((name, value));
        }
    }
    variables
}
