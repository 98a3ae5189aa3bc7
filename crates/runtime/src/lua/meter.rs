//! The budget: counts instructions and allocated bytes, and stops a script that runs out.
//!
//! This needs Lua's C API. mlua can cap live memory but not count allocation, and one instruction
//! can copy megabytes; and its hook cannot be made to fire on the very next instruction, which is
//! what keeps a `pcall` from carrying on after the budget is spent.
#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CStr, c_int, c_void};

use mlua::{Thread, ffi};

use super::bytecode::TextWork;
use super::{OUR_CHUNK, insides, memory};
use crate::Limits;

/// Instructions between looks at the budget. It is prime, so that the looks fall on every instruction of a short loop.
const STEP: c_int = 127;
/// Allocating this many bytes costs as much as one instruction.
const BYTES_PER_INSTRUCTION: usize = 16;
/// Comparing long texts takes time and allocates nothing, so it costs one instruction for each
/// `COMPARED_AN_INSTRUCTION` bytes.
const LONG_TEXT: usize = 16 << 10;
const COMPARED_AN_INSTRUCTION: usize = 2 << 10;
/// Turning a text into a number goes byte by byte, and takes about this many times as long as comparing it.
const CONVERTING_IS_SLOWER: usize = 16;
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
    /// The script ran out of something, and recursion is plainly why.
    Depth,
}

/// A function that is told of each new line and each return, with the thread and the hook's record.
pub(super) type Observer = Box<dyn Fn(*mut ffi::lua_State, *mut ffi::lua_Debug)>;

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
    /// How many tables, functions and coroutines have been made.
    births: Cell<u64>,
    /// The main thread, or the action being resumed. Alive, or else null while the VM starts and closes.
    running: Cell<*mut ffi::lua_State>,
    observer: OnceCell<Observer>,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            left: Cell::new(i64::MAX),
            spent_apart: Cell::new(0),
            stop: Cell::new(None),
            stopped_at: RefCell::default(),
            live_bytes: Cell::new(0),
            has_long_text: Cell::new(false),
            births: Cell::new(0),
            running: Cell::new(std::ptr::null_mut()),
            observer: OnceCell::new(),
        }
    }

    /// Starts to count instructions. Coroutines inherit the hook from the thread that creates them.
    ///
    /// # Safety
    /// `main` must be the main thread of a VM that allocates through [`allocate`] with this meter. It must stay alive
    /// until [`finish`](Self::finish).
    pub unsafe fn start(&self, main: *mut ffi::lua_State) {
        self.running.set(main);
        // SAFETY: `main` is alive.
        unsafe { self.set_hook(main, STEP) }
    }

    /// Call it before any coroutine is made. It starts the count afresh with or without an observer, so that a script
    /// is stopped at the same instruction either way.
    pub fn set_observer(&self, observer: Option<Observer>) {
        if let Some(observer) = observer {
            self.observer.get_or_init(|| observer);
        }
        // SAFETY: `running` is alive from `start` on.
        unsafe { self.set_hook(self.running.get(), STEP) }
    }

    /// Has the budget looked at after so many instructions.
    ///
    /// # Safety
    /// `thread` must be a live thread of this meter's VM.
    unsafe fn set_hook(&self, thread: *mut ffi::lua_State, count: c_int) {
        const OBSERVED: c_int = ffi::LUA_MASKCOUNT | ffi::LUA_MASKLINE | ffi::LUA_MASKRET;
        // SAFETY: Lua allows this call at any moment, even from a signal handler.
        unsafe {
            match self.observer.get() {
                None => ffi::lua_sethook(thread, Some(hook), ffi::LUA_MASKCOUNT, count),
                Some(_) => ffi::lua_sethook(thread, Some(observing_hook), OBSERVED, count),
            }
        }
    }

    /// Gives the main thread, or the action that is being resumed.
    pub fn running(&self) -> *mut ffi::lua_State {
        self.running.get()
    }

    /// Forgets the VM's threads, which are about to be freed.
    pub fn finish(&self) {
        self.running.set(std::ptr::null_mut());
    }

    /// Finds the meter of a thread's VM. If the VM has lost it, this raises a Lua error, so that no script runs
    /// unguarded.
    ///
    /// # Safety
    /// Lua must have called the caller on `state`, and the caller must hold nothing that needs dropping.
    #[inline]
    pub unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Self {
        // SAFETY: while the allocator is ours its data is the meter, which outlives the VM.
        unsafe {
            let mut data = std::ptr::null_mut();
            let allocator = ffi::lua_getallocf(state, &raw mut data);
            if !std::ptr::fn_addr_eq(allocator, allocate as ffi::lua_Alloc) {
                ffi::lua_pushstring(state, c"the guard has been taken off Lua".as_ptr());
                ffi::lua_error(state);
            }
            &*data.cast::<Self>()
        }
    }

    /// Whether a thread is the one that a leaf or a load runs in, and not a coroutine that a script made.
    #[inline]
    pub fn is_ours(&self, thread: *mut ffi::lua_State) -> bool {
        self.running.get() == thread
    }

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

    /// Does some work, such as loading a script, on a whole budget of its own, and leaves the caller's as it was.
    pub fn on_fresh_budget<R>(&self, work: impl FnOnce() -> R) -> R {
        let left = self.left.replace(self.whole());
        let stop = self.stop.take();
        let stopped_at = self.stopped_at.take();
        let done = work();
        self.left.set(left);
        self.stop.set(stop);
        self.stopped_at.replace(stopped_at);
        done
    }

    /// Spends instructions like [`charge`](Self::charge), but leaves it to the hook to stop the script.
    #[inline]
    pub fn spend_now(&self, instructions: usize) {
        self.spend(instructions);
        if self.left.get() < 0 {
            self.look_soon();
        }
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

    /// Says why the script was stopped, if it was.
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

    /// After a script has failed, frees what it held. Left on the stack, that would count against the next to run.
    pub fn recover_memory(&self, lua: &mlua::Lua) {
        if self.live_bytes.get() > self.limits.memory_bytes / 2 {
            // Only a finalizer could fail, and scripts have none.
            _ = lua.gc_collect();
        }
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
        let running = self.running.get();
        if !running.is_null() {
            // SAFETY: `running` is alive: `on_thread` borrows a coroutine for as long as it is there.
            unsafe { self.set_hook(running, 1) }
        }
    }

    /// # Safety
    /// `state` must be the thread whose hook is running, and `frame` the hook's record.
    unsafe fn look(&self, state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
        // SAFETY: a hook may use the API on its own thread, with a few free stack slots. None of
        // these calls raises an error: scripts cannot have finalizers.
        unsafe {
            // The instruction in hand stands for all since the last look.
            let compared = if self.has_long_text.get() { bytes_compared(state, frame) } else { 0 };
            self.spend(
                ffi::lua_gethookcount(state) as usize * (1 + compared / COMPARED_AN_INSTRUCTION),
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

/// Says how many bytes of text the instruction that is about to run may have to go through.
///
/// # Safety
/// As for [`Meter::look`].
unsafe fn bytes_compared(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) -> usize {
    // SAFETY: the self-check has shown that this is an instruction. A hook may read its function's registers, which
    // Lua numbers from 1.
    unsafe {
        let length = |register: usize| {
            if ffi::lua_getlocal(state, frame, register as c_int + 1).is_null() {
                return 0;
            }
            let is_text = ffi::lua_type(state, -1) == ffi::LUA_TSTRING;
            let length = if is_text { ffi::lua_rawlen(state, -1) } else { 0 };
            ffi::lua_pop(state, 1);
            length
        };
        match TextWork::of(insides::next_instruction(frame).read()) {
            Some(TextWork::Compares(a, b)) => length(a).min(length(b)),
            Some(TextWork::LooksUp(key)) => length(key),
            Some(TextWork::Converts(a, b)) => length(a).max(length(b)) * CONVERTING_IS_SLOWER,
            None => 0,
        }
    }
}

/// Lua's allocator. `meter` is the [`Meter`], and for a new block `old` is the type of what it will hold.
///
/// Never inlined, since [`Meter::of`] knows it by its address.
#[inline(never)]
pub(super) unsafe extern "C" fn allocate(
    meter: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: Lua hands back the pointer that it was given with this function.
    let meter = unsafe { &*meter.cast::<Meter>() };
    let (lua_type, old) = if block.is_null() { (old, 0) } else { (0, old) };
    let live_bytes = (meter.live_bytes.get() - old).saturating_add(new);
    // The hook enforces the real limit and can name a line. This ceiling is for one instruction that asks for far more.
    let ceiling = meter.limits.memory_bytes.saturating_mul(2).saturating_add(1 << 20);
    let given = if (new > old && live_bytes > ceiling) || (block.is_null() && new == 0) {
        std::ptr::null_mut()
    } else if block.is_null() {
        let number = if memory::is_numbered(lua_type) {
            Some(meter.births.replace(meter.births.get() + 1))
        } else {
            None
        };
        memory::allocate(new, number)
    } else {
        // SAFETY: Lua gives back only blocks that it had from here, with their sizes.
        unsafe { memory::resize(block, old, new) }
    };
    if given.is_null() && new > 0 {
        // Lua collects all garbage after a refusal, and a `pcall` could ask again and again.
        meter.spend(meter.live_bytes.get() / BYTES_PER_INSTRUCTION + 4096);
        meter.look_soon();
        return given;
    }
    meter.live_bytes.set(live_bytes);
    if new > old {
        meter.spend((new - old) / BYTES_PER_INSTRUCTION);
        if lua_type == ffi::LUA_TSTRING as usize && new >= LONG_TEXT {
            meter.has_long_text.set(true);
        }
        if meter.left.get() < 0 || live_bytes > meter.limits.memory_bytes {
            meter.look_soon();
        }
    }
    given
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls this on a live thread.
    // Raising an error jumps out of this frame, which by then holds nothing that needs dropping.
    unsafe {
        let meter = Meter::of(state);
        meter.look(state, frame);
        let next = if meter.has_stopped() { 1 } else { STEP };
        if ffi::lua_gethookcount(state) != next {
            meter.set_hook(state, next);
        }
        if meter.has_stopped() {
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state);
        }
    }
}

unsafe extern "C-unwind" fn observing_hook(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: as for `hook`.
    unsafe {
        if (*frame).event == ffi::LUA_HOOKCOUNT {
            hook(state, frame);
        } else if let Some(observer) = Meter::of(state).observer.get() {
            observer(state, frame);
        }
    }
}

/// Finds the innermost line on a thread's stack that is the user's.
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
