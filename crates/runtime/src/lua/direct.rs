//! Calls between Rust and Lua that go straight through the C API.
//!
//! A leaf is mostly such calls, and mlua's general way costs as much again as the work in them. An error in Lua jumps out of
//! the Rust frames above it. So here, all that can raise one is done either in [`protected`], or by a C function that holds
//! nothing which needs dropping.
#![allow(unsafe_code)]

use std::any::Any;
use std::ffi::c_int;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use mlua::{Function, Lua, RegistryKey, ffi};

use super::Shared;
use super::convert::Form;
use super::stack::{Failure, State, protected};
use crate::Value;

/// A call from Lua that is being answered. Its arguments are counted from 1.
pub(super) struct Called<'a> {
    /// Invariant: Lua has called a C function on it, which has not returned, and most of its 20 free slots are left.
    state: State,
    pub shared: &'a Shared,
    not_send: PhantomData<&'a *const ()>,
}

/// How many results have been pushed.
pub(super) struct Results(c_int);

impl Results {
    pub const NONE: Self = Self(0);
}

pub(super) type Reply = Result<Results, Failure>;

impl Called<'_> {
    /// Counts the arguments. Call it before any result is given.
    #[inline]
    pub fn count(&self) -> c_int {
        // SAFETY: by the invariant.
        unsafe { ffi::lua_gettop(self.state) }
    }

    #[inline]
    pub fn is_table(&self, place: c_int) -> bool {
        // SAFETY: by the invariant. A place past the last argument has no type.
        unsafe { ffi::lua_type(self.state, place) == ffi::LUA_TTABLE }
    }

    /// Whether an argument is a table with no metatable.
    #[inline]
    pub fn is_plain_table(&self, place: c_int) -> bool {
        // SAFETY: by the invariant. A metatable that is pushed is popped.
        self.is_table(place)
            && unsafe {
                let has_metatable = ffi::lua_getmetatable(self.state, place);
                ffi::lua_pop(self.state, has_metatable);
                has_metatable == 0
            }
    }

    pub fn is_one(&self, place: c_int) -> bool {
        // SAFETY: by the invariant.
        unsafe {
            ffi::lua_isinteger(self.state, place) != 0 && ffi::lua_tointeger(self.state, place) == 1
        }
    }

    /// Reads the name of a key, an argument or an event.
    #[inline]
    pub fn name(&self, place: c_int) -> Result<&str, Failure> {
        // SAFETY: by the invariant. The bytes stay where they are while their string is an argument.
        let bytes = unsafe {
            if ffi::lua_type(self.state, place) != ffi::LUA_TSTRING {
                return Err(self.not_a_name(place));
            }
            let mut length = 0;
            let start = ffi::lua_tolstring(self.state, place, &raw mut length);
            std::slice::from_raw_parts(start.cast::<u8>(), length)
        };
        str::from_utf8(bytes)
            .map_err(|_| super::convert::refuse("it holds text that is not UTF-8").into())
    }

    #[cold]
    fn not_a_name(&self, place: c_int) -> Failure {
        // SAFETY: by the invariant. The names of types are constants.
        let found = unsafe {
            match ffi::lua_type(self.state, place) {
                ffi::LUA_TNONE => c"nil",
                _ if ffi::lua_isinteger(self.state, place) != 0 => c"integer",
                other => std::ffi::CStr::from_ptr(ffi::lua_typename(self.state, other)),
            }
        };
        mlua::Error::runtime(format!(
            "a name is needed here, as text, not {}",
            found.to_string_lossy()
        ))
        .into()
    }

    /// Copies an argument out of Lua.
    #[inline]
    pub fn value(&self, place: c_int) -> Result<Value, Failure> {
        // SAFETY: by the invariant.
        Ok(unsafe { self.shared.value_at(self.state, place) }?)
    }

    /// Puts its `id` in place of an argument that is a table which has one.
    pub fn replace_with_id(&self, place: c_int) -> Result<(), Failure> {
        if !self.is_table(place) {
            return Ok(());
        }
        // SAFETY: by the invariant. The lookup may run a script's `__index`, so it is protected.
        unsafe {
            ffi::lua_pushvalue(self.state, place);
            protected(self.state, 1, |state| _ = ffi::lua_getfield(state, 1, c"id".as_ptr()))?;
            if ffi::lua_isnil(self.state, -1) == 0 {
                ffi::lua_copy(self.state, -1, place);
            }
            ffi::lua_pop(self.state, 1);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn give(self, value: &Value, form: Form) -> Reply {
        // SAFETY: by the invariant.
        unsafe { self.shared.push(self.state, value, form) }.map(|()| Results(1))
    }

    /// Gives a copy of an answer, or else nil and the reason.
    pub fn give_result(self, result: Result<Value, String>) -> Reply {
        match result {
            Ok(answer) => self.give(&answer, Form::Copy),
            Err(reason) => {
                // SAFETY: by the invariant.
                unsafe { ffi::lua_pushnil(self.state) };
                self.give(&reason.into(), Form::Copy).map(|_| Results(2))
            }
        }
    }
}

/// What a direct function has to raise. Only mlua can put these in a form that it knows again.
pub(super) enum PendingError {
    Mistake(Box<mlua::Error>),
    Panic(Box<dyn Any + Send>),
}

/// Makes the function through which direct ones raise their pending errors.
pub(super) fn raiser(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<Function> {
    let shared = shared.clone();
    lua.create_function(move |_, ()| match shared.pending_error.take() {
        Some(PendingError::Mistake(error)) => Err(*error),
        Some(PendingError::Panic(panic)) => resume_unwind(panic),
        None => Ok(()),
    })
}

struct Direct<F> {
    /// The VM's state outlives every call that its Lua makes.
    shared: *const Shared,
    answer: F,
}

/// Makes a Lua function of `answer`, which lasts as long as the VM.
pub(super) fn function<F>(
    lua: &Lua,
    shared: &Rc<Shared>,
    raiser: &Function,
    answer: F,
) -> mlua::Result<Function>
where
    F: Fn(Called<'_>) -> Reply + 'static,
{
    let direct = Rc::new(Direct { shared: Rc::as_ptr(shared), answer });
    let address = Rc::as_ptr(&direct).cast_mut().cast();
    shared.direct_functions.borrow_mut().push(direct);
    // SAFETY: `exec_raw` protects the call, and puts `raiser` on the stack.
    unsafe {
        lua.exec_raw(raiser, |state| {
            ffi::lua_pushlightuserdata(state, address);
            ffi::lua_pushcclosure(state, call_direct::<F>, 2);
        })
    }
}

unsafe extern "C-unwind" fn call_direct<F: Fn(Called<'_>) -> Reply>(state: State) -> c_int {
    // SAFETY: the upvalues are as `function` made them. All that needs dropping is gone before an error is raised.
    unsafe {
        let direct = &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(2)).cast::<Direct<F>>();
        let shared = &*direct.shared;
        let called = Called { state, shared, not_send: PhantomData };
        let pending_error = match catch_unwind(AssertUnwindSafe(|| (direct.answer)(called))) {
            Ok(Ok(Results(count))) => return count,
            Ok(Err(Failure::Raised)) => None,
            Ok(Err(Failure::Mistake(error))) => Some(PendingError::Mistake(error)),
            Err(panic) => Some(PendingError::Panic(panic)),
        };
        let is_raised = pending_error.is_none();
        shared.pending_error.set(pending_error);
        if is_raised {
            ffi::lua_error(state);
        }
        ffi::lua_settop(state, 0);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_call(state, 0, 0);
        0
    }
}

/// Calls the leaves that end within their call: conditions, lists and scores.
pub(super) struct Caller {
    /// The VM's main thread. It is idle whenever a leaf is called.
    state: State,
    ctx: RegistryKey,
    /// Where an error waits for mlua to read it.
    error: RegistryKey,
}

/// A leaf's function and its `args`.
pub(super) struct Callee(pub RegistryKey, pub RegistryKey);

/// Restores the height of a stack.
struct RestoreStack(State, c_int);

impl Drop for RestoreStack {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: it is made by `Caller::call`, and lowers the stack to where that found it.
        unsafe { ffi::lua_settop(self.0, self.1) }
    }
}

impl Caller {
    pub fn new(lua: &Lua, ctx: &mlua::Table) -> mlua::Result<Self> {
        Ok(Self {
            state: lua.state(),
            ctx: lua.create_registry_value(ctx)?,
            error: lua.create_registry_value(false)?,
        })
    }

    #[inline]
    pub fn ask(&self, lua: &Lua, shared: &Shared, callee: &Callee) -> mlua::Result<bool> {
        let _height = self.call(lua, shared, callee, None)?;
        // SAFETY: the result is on top.
        Ok(unsafe { ffi::lua_toboolean(self.state, -1) != 0 })
    }

    pub fn evaluate(
        &self,
        lua: &Lua,
        shared: &Shared,
        callee: &Callee,
        item: &Value,
    ) -> mlua::Result<Value> {
        let height = self.call(lua, shared, callee, Some(item))?;
        // SAFETY: the result lies on the handler, with free slots above it.
        unsafe { shared.value_at(self.state, height.1 + 2) }
    }

    /// Leaves the result on top of the stack.
    #[inline(always)]
    fn call(
        &self,
        lua: &Lua,
        shared: &Shared,
        callee: &Callee,
        item: Option<&Value>,
    ) -> mlua::Result<RestoreStack> {
        let state = self.state;
        // SAFETY: an idle thread has 20 free slots, and mlua leaves its stack empty. None of the pushes can raise an error.
        unsafe {
            let height = RestoreStack(state, ffi::lua_gettop(state));
            ffi::lua_pushcfunction(state, add_traceback);
            for key in [&callee.0, &self.ctx, &callee.1] {
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, key.id().into());
            }
            match item.map_or(Ok(()), |item| shared.push(state, item, Form::View)) {
                Ok(()) => {}
                Err(Failure::Mistake(error)) => return Err(*error),
                Err(Failure::Raised) => return Err(self.take_error(lua)),
            }
            match ffi::lua_pcall(state, 2 + c_int::from(item.is_some()), 1, height.1 + 1) {
                ffi::LUA_OK => Ok(height),
                _ => Err(self.take_error(lua)),
            }
        }
    }

    /// Gives the error on top of the stack as mlua would have. If it is a panic, that goes on.
    ///
    /// # Safety
    /// There must be a value on the stack.
    #[cold]
    unsafe fn take_error(&self, lua: &Lua) -> mlua::Error {
        // SAFETY: the registry has this place already, so nothing is allocated.
        unsafe { ffi::lua_rawseti(self.state, ffi::LUA_REGISTRYINDEX, self.error.id().into()) };
        match lua.registry_value(&self.error) {
            Ok(mlua::Value::Error(error)) => *error,
            // Lua calls no handler for an allocation that was refused, so this has no traceback.
            Ok(mlua::Value::String(text)) if text == "not enough memory" => {
                mlua::Error::MemoryError(text.to_string_lossy())
            }
            Ok(mlua::Value::String(text)) => mlua::Error::RuntimeError(text.to_string_lossy()),
            Ok(_) => mlua::Error::runtime("stopped"),
            Err(error) => error,
        }
    }
}

/// Turns an error into text with a traceback. One of mlua's own, the only userdata there is, has one already.
unsafe extern "C-unwind" fn add_traceback(state: State) -> c_int {
    // SAFETY: Lua calls this with the error and free stack slots, and it holds nothing that needs dropping.
    unsafe {
        if ffi::lua_type(state, 1) != ffi::LUA_TUSERDATA {
            let message = ffi::luaL_tolstring(state, 1, std::ptr::null_mut());
            ffi::luaL_traceback(state, state, message, 0);
        }
    }
    1
}
