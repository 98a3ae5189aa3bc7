//! All that we assume about the private structures of Lua 5.4, where its API cannot do the job.
//!
//! mlua builds Lua from source, but a later patch release could still move a field. So nothing is written without
//! first recognising what lies around it, and `self_check.rs` tries each assumption before any script runs.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_uint, c_void};

use mlua::ffi;

/// The first block that Lua allocates, which holds its main thread and its `global_State`.
#[derive(Clone, Copy)]
pub(super) struct FirstBlock {
    pub start: *mut c_void,
    pub size: usize,
}

/// The start of `global_State`.
#[repr(C)]
struct Globals {
    _allocator: usize,
    allocator_data: *const c_void,
    total_bytes: usize,
    _collector: [usize; 3],
    strings: *const c_void,
    string_counts: [c_int; 2],
    _registry: TaggedValue,
    nil: TaggedValue,
    seed: c_uint,
}

#[repr(C)]
struct TaggedValue {
    value: u64,
    tag: u8,
}

impl FirstBlock {
    fn word(self, place: usize) -> *mut *const c_void {
        self.start.cast::<*const c_void>().wrapping_add(place)
    }

    fn words(self) -> usize {
        self.size / size_of::<usize>()
    }

    /// Replaces the random seed of Lua's string hashes with a fixed one, and says whether it could.
    ///
    /// The seed decides when a table grows, and that decides what `#` gives for a table with a gap.
    ///
    /// # Safety
    /// The block must have been zeroed, and `lua_newstate` must be making its second allocation: by then it has filled
    /// in the fields, and has not yet hashed a string.
    pub unsafe fn fix_seed(self, allocator_data: *const c_void) -> bool {
        const SEED: c_uint = 0x7469_636b;
        for place in 0..self.words().saturating_sub(size_of::<Globals>() / size_of::<usize>()) {
            let candidate = self.word(place).cast::<Globals>();
            if !candidate.is_aligned() {
                continue;
            }
            // SAFETY: it lies within the block, every byte of which has been written, and Lua is waiting for us.
            let globals = unsafe { &mut *candidate };
            let is_new_state = globals.allocator_data == allocator_data
                && globals.total_bytes == self.size
                && globals.strings.is_null()
                && globals.string_counts == [0, 0]
                && (globals.nil.value, globals.nil.tag) == (0, ffi::LUA_TNUMBER as u8);
            if is_new_state {
                globals.seed = SEED;
                return true;
            }
        }
        false
    }

    /// Makes the collector look for weakness under another name than `__mode`, and says whether it could.
    ///
    /// A weak table would show a script when garbage is collected. This keeps every table strong, however and whenever
    /// its metatable got the field, and scripts still read back the `__mode` that they wrote.
    ///
    /// # Safety
    /// `state` must be the idle main thread of this block's VM.
    pub unsafe fn ignore_weak_mode(self, state: *mut ffi::lua_State) -> bool {
        // SAFETY: Lua makes each of these texts as it starts and never frees them, so pushing one allocates nothing.
        let address = |text: &CStr| unsafe {
            ffi::lua_pushlstring(state, text.as_ptr(), text.count_bytes());
            let address = ffi::lua_topointer(state, -1);
            ffi::lua_pop(state, 1);
            address
        };
        let neighbours = [c"__gc", c"__mode", c"__len"].map(address);
        let harmless = address(c"not enough memory");
        for place in 0..self.words().saturating_sub(neighbours.len()) {
            // SAFETY: these words lie within the block, and Lua is idle.
            unsafe {
                if self.word(place).cast::<[*const c_void; 3]>().read() == neighbours {
                    self.word(place + 1).write(harmless);
                    return true;
                }
            }
        }
        false
    }
}

/// Says about how many slots a table has, full or empty. Lua looks at each of them in a walk.
///
/// # Safety
/// `table` must be the address of a live table.
pub(super) unsafe fn slots(table: *const c_void) -> usize {
    /// The start of `Table`.
    #[repr(C)]
    struct Head {
        _next: *const u8,
        _type_marks_and_flags: [u8; 3],
        log_of_hash_slots: u8,
        /// This is at least half of the array's slots.
        array_limit: c_uint,
    }
    // SAFETY: no table is smaller than this.
    let head = unsafe { table.cast::<Head>().read() };
    (1_usize << head.log_of_hash_slots.min(30)).saturating_add(head.array_limit as usize)
}

/// Gives the address of the instruction that is about to run.
///
/// # Safety
/// `frame` must be the record that a count hook has been given.
pub(super) unsafe fn next_instruction(frame: *const ffi::lua_Debug) -> *const u32 {
    /// The start of `CallInfo`.
    #[repr(C)]
    struct Call {
        _stack_and_links: [usize; 4],
        after_next_instruction: *const u32,
    }
    // SAFETY: the record's last field points to the running call, which is no smaller than this.
    unsafe {
        let call = frame.add(1).cast::<*const Call>().sub(1).read();
        (*call).after_next_instruction.wrapping_sub(1)
    }
}
