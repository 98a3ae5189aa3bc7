//! The budget: counts instructions and allocated bytes, and stops a script that runs out.
//!
//! This needs Lua's C API. mlua can cap live memory but not count allocation, and one instruction
//! can copy megabytes; and its hook cannot be made to fire on the very next instruction, which is
//! what keeps a `pcall` from carrying on after the budget is spent.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;

use mlua::{Lua, Thread, ffi};

use super::OUR_CHUNK;
use crate::Limits;

/// Instructions between looks at the budget.
const STEP: c_int = 128;
/// Allocating this many bytes costs as much as one instruction.
const BYTES_PER_INSTRUCTION: usize = 16;
/// Comparing long texts takes time and allocates nothing, so while a function holds one, each of its
/// instructions costs one more for each `COMPARED_AN_INSTRUCTION` bytes.
const LONG_TEXT: usize = 16 << 10;
const COMPARED_AN_INSTRUCTION: usize = 2 << 10;
/// Passing `...` on copies all of it in one instruction.
const MOST_ARGUMENTS: c_int = 8000;
/// More calls within calls than any leaf means to make.
const DEEP: c_int = 10_000;
/// How many ticks' budgets the evaluations of one tick's searches may use in all.
const SEARCH_BUDGETS: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stop {
    Budget,
    Memory,
    Arguments,
    /// It ran out of something, and recursion is plainly why.
    Depth,
}

pub(super) struct Meter {
    limits: Limits,
    left: Cell<i64>,
    /// What evaluations have spent since the last refill.
    spent_apart: Cell<u64>,
    /// Sticky until the next refill.
    stop: Cell<Option<Stop>>,
    /// The chunk and line at which the hook stopped the script.
    stopped_at: RefCell<Option<(String, usize)>>,
    live_bytes: Cell<usize>,
    /// Whether there has ever been a long text, and so whether to look for one.
    has_long_text: Cell<bool>,
    /// The main thread, or the action being resumed. Always alive.
    running: Cell<*mut ffi::lua_State>,
    /// mlua's own allocator, which does the allocating.
    inner: (ffi::lua_Alloc, *mut c_void),
}

/// Keeps a meter attached to a VM. It holds both, so neither can go while they are linked.
pub(super) struct Attachment {
    lua: Lua,
    pub meter: Rc<Meter>,
}

impl Attachment {
    /// `lua` must be new: not running, and with no coroutines.
    pub fn new(lua: &Lua, limits: Limits) -> mlua::Result<Self> {
        // The hook enforces the real limit and can name a line. This ceiling is for a single
        // instruction that asks for far more.
        lua.set_memory_limit(limits.memory_bytes.saturating_mul(2).saturating_add(1 << 20))?;
        let (state, mut inner_data) = (lua.state(), std::ptr::null_mut());
        // SAFETY: `state` is the live main thread of `lua`.
        let inner = unsafe { ffi::lua_getallocf(state, &raw mut inner_data) };
        let meter = Rc::new(Meter {
            limits,
            left: Cell::new(i64::MAX),
            spent_apart: Cell::new(0),
            stop: Cell::new(None),
            stopped_at: RefCell::default(),
            live_bytes: Cell::new(lua.used_memory()),
            has_long_text: Cell::new(false),
            running: Cell::new(state),
            inner: (inner, inner_data),
        });
        // SAFETY: the meter outlives its use, since `drop` below unlinks it before letting it go.
        // Coroutines inherit the hook from the thread that creates them.
        unsafe {
            ffi::lua_setallocf(state, allocate, Rc::as_ptr(&meter).cast_mut().cast());
            ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, STEP);
        }
        Ok(Self { lua: lua.clone(), meter })
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let (state, (inner, inner_data)) = (self.lua.state(), self.meter.inner);
        // SAFETY: `self.lua` keeps the state alive. A coroutine's hook may fire after this, and
        // finds that the allocator is no longer ours.
        unsafe {
            ffi::lua_sethook(state, None, 0, 0);
            ffi::lua_setallocf(state, inner, inner_data);
        }
    }
}

impl Meter {
    /// Grants a whole budget, and forgets any stop.
    #[inline]
    pub fn refill(&self) {
        self.left.set(self.whole());
        self.spent_apart.set(0);
        if self.stop.take().is_some() {
            self.stopped_at.take();
        }
    }

    #[inline]
    fn whole(&self) -> i64 {
        self.limits.instructions.min(1 << 62) as i64
    }

    /// Runs a search's evaluation on a whole budget of its own, unless evaluations have had their share.
    pub fn apart<R>(&self, evaluate: impl FnOnce() -> R) -> Option<R> {
        if self.spent_apart.get() >= self.limits.instructions.saturating_mul(SEARCH_BUDGETS) {
            return None;
        }
        let kept = self.left.replace(self.whole());
        let result = evaluate();
        self.spent_apart.update(|spent| spent + self.whole().abs_diff(self.left.replace(kept)));
        Some(result)
    }

    /// Counts work that was done outside Lua's instructions.
    #[inline]
    pub fn charge(&self, instructions: usize) -> Result<(), String> {
        self.spend(instructions);
        if self.left.get() >= 0 {
            return Ok(());
        }
        self.stop.set(self.stop.get().or(Some(Stop::Budget)));
        self.look_soon();
        Err(self.complaint().unwrap_or_default())
    }

    /// How much more may be spent.
    pub fn left(&self) -> usize {
        self.left.get().max(0) as usize
    }

    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.stop.get().is_some()
    }

    /// Why the script was stopped, if it was.
    #[cold]
    pub fn complaint(&self) -> Option<String> {
        Some(match self.stop.get()? {
            Stop::Budget => format!(
                "the script used up its budget of {} instructions, which memory allocation, pattern matching and \
                 host calls count against too; is there a loop that never ends, or one that should `ctx:yield()`?",
                self.limits.instructions
            ),
            Stop::Memory => self.out_of_memory(),
            Stop::Depth => super::errors::TOO_DEEP.to_owned(),
            Stop::Arguments => {
                format!("a function was given more than the limit of {MOST_ARGUMENTS} arguments")
            }
        })
    }

    pub fn out_of_memory(&self) -> String {
        let limit = self.limits.memory_bytes as f64 / f64::from(1 << 20);
        format!("the scripts are out of memory: the limit is {limit} MiB")
    }

    pub fn stopped_at(&self) -> Option<(String, usize)> {
        self.stopped_at.borrow().clone()
    }

    /// Runs `resume` with `thread` as the one to stop when allocation overdraws the budget.
    #[inline]
    pub fn on_thread<R>(&self, thread: &Thread, resume: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a Meter, *mut ffi::lua_State);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.running.set(self.1);
            }
        }
        let _restore = Restore(self, self.running.replace(thread.state()));
        resume()
    }

    #[inline]
    fn spend(&self, instructions: usize) {
        self.left.set(self.left.get().saturating_sub_unsigned(instructions as u64));
    }

    /// Has the hook fire on the running thread's next instruction.
    fn look_soon(&self) {
        // SAFETY: `running` is alive: `on_thread` borrows a coroutine for as long as it is there, and
        // the meter is used only while its VM lives. Lua allows this call at any moment, even
        // from a signal handler.
        unsafe { ffi::lua_sethook(self.running.get(), Some(hook), ffi::LUA_MASKCOUNT, 1) }
    }

    /// # Safety
    /// `state` must be the thread whose hook is running, and `frame` the hook's record.
    unsafe fn look(&self, state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
        // SAFETY: a hook may use the API on its own thread, with a few free stack slots. None of
        // these calls raises an error: scripts cannot have finalizers.
        unsafe {
            let mut longest = 0;
            for local in (1..).take_while(|_| self.has_long_text.get()) {
                if ffi::lua_getlocal(state, frame, local).is_null() {
                    break;
                }
                if ffi::lua_type(state, -1) == ffi::LUA_TSTRING {
                    longest = longest.max(ffi::lua_rawlen(state, -1));
                }
                ffi::lua_pop(state, 1);
            }
            self.spend(
                ffi::lua_gethookcount(state) as usize * (1 + longest / COMPARED_AN_INSTRUCTION),
            );
            let mut stop = self.stop.get();
            if stop.is_none() && self.live_bytes.get() > self.limits.memory_bytes {
                ffi::lua_gc(state, ffi::LUA_GCCOLLECT);
                // Nearly full counts as full, or every few allocations would cost a whole collection.
                stop = (self.live_bytes.get() > self.limits.memory_bytes / 8 * 7)
                    .then_some(Stop::Memory);
            }
            if !ffi::lua_getlocal(state, frame, -MOST_ARGUMENTS - 1).is_null() {
                ffi::lua_pop(state, 1);
                stop = stop.or(Some(Stop::Arguments));
            }
            stop = stop.or((self.left.get() < 0).then_some(Stop::Budget));
            self.stop.set(stop);
            if stop.is_some() && self.stopped_at.borrow().is_none() {
                self.stopped_at.replace(script_line(state));
                if ffi::lua_getstack(state, DEEP, &mut std::mem::zeroed()) != 0 {
                    self.stop.set(Some(Stop::Depth));
                }
            }
        }
    }
}

unsafe extern "C" fn allocate(
    meter: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: Lua hands back the pointer that `Attachment::new` gave it with this function.
    let meter = unsafe { &*meter.cast::<Meter>() };
    // SAFETY: the arguments are Lua's own, passed to the allocator that made every block.
    let moved = unsafe { (meter.inner.0)(meter.inner.1, block, old, new) };
    if moved.is_null() && new > 0 {
        // Lua collects all garbage after a refusal, and a `pcall` could ask again and again.
        meter.spend(meter.live_bytes.get() / BYTES_PER_INSTRUCTION + 4096);
        meter.look_soon();
        return moved;
    }
    // For a new block, `old` is the type of what it will hold.
    let (is_text, old) =
        if block.is_null() { (old == ffi::LUA_TSTRING as usize, 0) } else { (false, old) };
    meter.live_bytes.set((meter.live_bytes.get() + new).saturating_sub(old));
    if new > old {
        meter.spend((new - old) / BYTES_PER_INSTRUCTION);
        if is_text && new >= LONG_TEXT {
            meter.has_long_text.set(true);
        }
        if meter.left.get() < 0 || meter.live_bytes.get() > meter.limits.memory_bytes {
            meter.look_soon();
        }
    }
    moved
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls this on a live thread. While the allocator is ours, its data is the meter.
    // Raising an error jumps out of this frame, which by then holds nothing that needs dropping.
    unsafe {
        let mut data = std::ptr::null_mut();
        if !std::ptr::fn_addr_eq(
            ffi::lua_getallocf(state, &raw mut data),
            allocate as ffi::lua_Alloc,
        ) {
            return;
        }
        let meter = &*data.cast::<Meter>();
        meter.look(state, frame);
        let next = if meter.has_stopped() { 1 } else { STEP };
        if ffi::lua_gethookcount(state) != next {
            ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, next);
        }
        if meter.has_stopped() {
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state);
        }
    }
}

/// The innermost line on a thread's stack that is the user's.
///
/// # Safety
/// `state` must be a live thread, and not in the middle of an allocation.
unsafe fn script_line(state: *mut ffi::lua_State) -> Option<(String, usize)> {
    (0..32).find_map(|level| {
        // SAFETY: all-zero is a valid `lua_Debug`; `lua_getinfo` reads it only once `lua_getstack`
        // has filled it, and leaves `short_src` zero-terminated.
        unsafe {
            let mut frame: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getstack(state, level, &raw mut frame) == 0
                || ffi::lua_getinfo(state, c"Sl".as_ptr(), &raw mut frame) == 0
            {
                return None;
            }
            let chunk = CStr::from_ptr(frame.short_src.as_ptr()).to_string_lossy();
            (frame.currentline > 0 && chunk != OUR_CHUNK)
                .then(|| (chunk.into_owned(), frame.currentline as usize))
        }
    })
}
