//! Watches Lua run line by line, for a debugger, a profile or coverage. It is no part of the stable interface.
//!
//! Ticks are atomic and repeatable, so no VM ever pauses. A debugger runs a tick again, in a copy of the game, and says
//! beforehand what it wants to know of it.
//!
//! Only a VM that was made within [`preparing`] or [`watching`] can be watched. Any other has no line hook, and so pays
//! nothing. Both functions act on their own thread alone, and a watched VM must stay on that thread while they run.
#![allow(missing_docs)]

mod evaluation;
mod stack;
mod values;
mod watcher;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use mlua::{Lua, LuaOptions, StdLib, Table};
use serde::{Deserialize, Serialize};

use self::stack::HookedVm;
pub use self::values::{MOST_VALUES, Variable};
use self::watcher::Watcher;
use super::meter::Observer;
use super::{Shared, bytecode, compile, without_shebang};
use crate::NodePlace;

thread_local! {
    static IS_PREPARING: Cell<bool> = const { Cell::new(false) };
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

/// What stands for the file of Lua that is written in a tree.
pub const INLINE: &str = "";

/// What to find out. Each line that is run is a step, and steps are numbered from 0.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// The steps whose places are kept.
    pub steps: Range<usize>,
    /// The steps at which the stack and the variables are kept.
    pub snapshots: BTreeSet<usize>,
    /// The call whose variables are meant, where 0 is the innermost.
    pub level: usize,
    /// A step, and the expressions to work out at it. What follows that step is not to be trusted.
    pub expressions: Option<(usize, Vec<String>)>,
    pub breakpoints: Vec<LineBreakpoint>,
    /// No step before this hits a breakpoint.
    pub breakpoints_from: usize,
    /// The file and the line of a fault whose step is wanted. Any line will do for [`INLINE`].
    pub fault_at: Option<(String, usize)>,
    pub counts_lines: bool,
    /// Whether what scripts run as they load counts.
    pub with_loading: bool,
    /// Whether the moves that a leaf's search tries out in a Lua world's rules count.
    pub with_searches: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineBreakpoint {
    pub file: String,
    pub line: usize,
    /// A Lua expression, or nothing.
    pub condition: String,
}

#[derive(Debug, Default)]
pub struct Report {
    /// How many steps there were, kept or not.
    pub total: usize,
    pub steps: Vec<Step>,
    pub files: Vec<String>,
    pub callers: Vec<Caller>,
    pub snapshots: BTreeMap<usize, Snapshot>,
    /// The values of the expressions that were asked for.
    pub results: Vec<Result<Variable, String>>,
    /// The first step that hit a breakpoint, and the mistake in its condition if that is why.
    pub hit: Option<(usize, Option<String>)>,
    /// The step of [`Wanted::fault_at`].
    pub fault: Option<usize>,
    pub counts: LineCounts,
}

/// A line that is about to run.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The place of the line's file in [`Report::files`].
    pub file: u32,
    pub line: u32,
    /// How many calls are open.
    pub depth: u32,
    /// A number that changes with each call into Lua.
    pub entry: u32,
    /// The place of the line's caller in [`Report::callers`].
    pub caller: u32,
}

/// Says on whose behalf Lua is running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Caller {
    Node { entity: u64, node: NodePlace },
    Game,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The open calls, with the innermost first.
    pub calls: Vec<OpenCall>,
    /// The variables of the call at [`Wanted::level`]: its locals, and then those of the functions round it that it
    /// uses.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenCall {
    pub file: String,
    pub line: usize,
    /// Where its function begins.
    pub first_line: usize,
}

/// The counts for each line, by file and then by line number.
pub type LineCounts = BTreeMap<String, BTreeMap<usize, LineCount>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCount {
    pub runs: u64,
    /// What it took of the budget, without the functions of the user's that it called.
    pub cost: u64,
}

/// Does some work in which every VM that is made can be watched later.
pub fn preparing<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_PREPARING.set(self.0);
        }
    }
    let _restore = Restore(IS_PREPARING.replace(true));
    work()
}

/// Does some work, and reports on the Lua that it runs in VMs that can be watched.
pub fn watching<R>(wanted: Wanted, work: impl FnOnce() -> R) -> (R, Report) {
    struct Dismiss;
    impl Drop for Dismiss {
        fn drop(&mut self) {
            WATCHER.take();
        }
    }
    WATCHER.set(Some(Watcher::new(wanted)));
    let _dismiss = Dismiss;
    let done = preparing(work);
    (done, WATCHER.take().map(Watcher::finish).unwrap_or_default())
}

/// Gives what a new VM's hook should call, if it is to be watchable.
pub(super) fn observer(
    lua: &Lua,
    shared: &Rc<Shared>,
    inline_globals: Rc<OnceCell<Table>>,
) -> Option<Observer> {
    if !IS_PREPARING.get() {
        return None;
    }
    let machine = HookedVm::new(lua, shared, inline_globals);
    Some(Box::new(move |thread, record| {
        with_watcher(|watcher| watcher.observe(&machine, thread, record));
    }))
}

/// Says that a call has ended in an error, at a file and a line or else in inline Lua.
pub(super) fn note_fault(place: Option<&(String, usize)>) {
    with_watcher(|watcher| watcher.note_fault(place));
}

fn with_watcher(tell: impl FnOnce(&mut Watcher)) {
    WATCHER.with(|watcher| {
        // It is in use while it runs Lua of its own, which is not to be watched.
        if let Ok(mut watcher) = watcher.try_borrow_mut()
            && let Some(watcher) = &mut *watcher
        {
            tell(watcher);
        }
    });
}

/// Gives the lines of a script that have code to run, or `None` if it does not parse.
pub fn lines_with_code(script: &str) -> Option<BTreeSet<usize>> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).ok()?;
    let dump = compile(&lua, without_shebang(script), "").into_function().ok()?.dump(false);
    let main = bytecode::read(&dump)?;
    let mut lines = BTreeSet::new();
    let mut waiting = vec![&main];
    while let Some(function) = waiting.pop() {
        // The last instruction returns, and is there even if it cannot be reached.
        let written = function.code.split_last().map_or(&[][..], |(_, written)| written);
        // A chunk's first takes in its arguments, before any line.
        lines.extend(written.iter().skip(usize::from(function.line == 0)).map(|&(_, line)| line));
        waiting.extend(&function.nested);
    }
    let texts: Vec<_> = script.lines().collect();
    lines.retain(|&line| texts.get(line.wrapping_sub(1)).is_some_and(|text| !only_closes(text)));
    Some(lines)
}

/// Lua puts jumps and the making of functions on such lines, which says nothing of what was tested.
fn only_closes(line: &str) -> bool {
    let code = line.split("--").next().unwrap_or_default();
    code.split(|letter: char| letter.is_whitespace() || ")},;".contains(letter))
        .all(|word| matches!(word, "" | "end" | "else"))
}
