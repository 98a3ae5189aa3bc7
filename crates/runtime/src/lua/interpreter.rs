//! Starts and closes Lua itself.
//!
//! mlua could do that, but then Lua would have hashed its first strings with a random seed, and made its first objects
//! with mlua's allocator, before we had any say. So we make the state, and mlua only borrows it.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use mlua::{Lua, StdLib, ffi};

use super::insides::FirstBlock;
use super::meter::{self, Meter};
use crate::Limits;

/// A Lua with its guard on, and with the standard libraries that the sandbox draws on.
///
/// No clone of its [`Lua`] may outlive it. Tables, functions and other handles may, and are then dead.
pub(super) struct Interpreter {
    lua: ManuallyDrop<Lua>,
    main: *mut ffi::lua_State,
    pub meter: Rc<Meter>,
}

/// What the allocator knows while `lua_newstate` runs.
struct Startup {
    meter: *mut c_void,
    first: Option<FirstBlock>,
    /// `None` until it has been tried.
    is_seed_fixed: Option<bool>,
}

impl Interpreter {
    pub fn new(limits: Limits) -> mlua::Result<Self> {
        let meter = Rc::new(Meter::new(limits));
        let meter_data = Rc::as_ptr(&meter).cast_mut().cast();
        let mut startup = Startup { meter: meter_data, first: None, is_seed_fixed: None };
        // SAFETY: `startup` is used only until the allocator is replaced below, and the meter outlives the state.
        let main = unsafe { ffi::lua_newstate(allocate_at_startup, (&raw mut startup).cast()) };
        let Some(first) = startup.first.filter(|_| !main.is_null()) else {
            return Err(mlua::Error::MemoryError("there is no memory for it".to_owned()));
        };
        // SAFETY: `main` is a new, idle state. mlua lets go of it when `drop` closes it.
        let (interpreter, is_strong) = unsafe {
            ffi::lua_setallocf(main, meter::allocate, meter_data);
            let is_strong = first.ignore_weak_mode(main);
            let lua = ManuallyDrop::new(Lua::get_or_init_from_ptr(main).clone());
            meter.start(main);
            (Self { lua, main, meter }, is_strong)
        };
        if startup.is_seed_fixed != Some(true) || !is_strong {
            return Err(mlua::Error::runtime("its global state is not laid out as in Lua 5.4"));
        }
        interpreter.open_libraries()?;
        Ok(interpreter)
    }

    fn open_libraries(&self) -> mlua::Result<()> {
        // SAFETY: `exec_raw` protects the call.
        unsafe {
            self.lua.exec_raw::<()>((), |state| {
                ffi::luaL_requiref(state, c"_G".as_ptr(), ffi::luaopen_base, 1);
            })?;
        }
        self.lua.load_std_libs(
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8,
        )
    }
}

impl std::ops::Deref for Interpreter {
    type Target = Lua;

    #[inline]
    fn deref(&self) -> &Lua {
        &self.lua
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        // SAFETY: this was the last `Lua` outside the state, and nothing is running. Closing runs only mlua's own
        // finalizers, since scripts can have none.
        unsafe {
            ManuallyDrop::drop(&mut self.lua);
            self.meter.finish();
            ffi::lua_close(self.main);
        }
    }
}

unsafe extern "C" fn allocate_at_startup(
    data: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: Lua hands back the `Startup` that it was given, and the rest are its own arguments.
    unsafe {
        let startup = &mut *data.cast::<Startup>();
        if let (Some(first), None) = (startup.first, startup.is_seed_fixed) {
            startup.is_seed_fixed = Some(first.fix_seed(data));
        }
        let given = meter::allocate(startup.meter, block, old, new);
        if startup.first.is_none() && !given.is_null() {
            given.write_bytes(0, new);
            startup.first = Some(FirstBlock { start: given, size: new });
        }
        given
    }
}
