//! An open runtime, and what stands for the game on the Rust side of it.

use std::collections::{HashMap, VecDeque};
use std::ffi::c_void;

use tickwright_runtime::attach::Link;
use tickwright_runtime::{AgentId, Api, Runtime, Watcher};

use crate::boundary::Result;
use crate::handles::{Handle, Table};

/// A pointer of the game's, which is only ever handed back to it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct UserData(pub *mut c_void);

// SAFETY: it is never read here. The header says on which threads callbacks are called.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

pub struct Host {
    pub game: UserData,
    /// The entities whose intents or tasks have faulted after their ticks, each with the message.
    pub late_faults: Vec<(u64, String)>,
    /// Whether there is one says whether the game can be played again.
    pub repeating: Option<Repeating>,
}

pub type Restart = unsafe extern "C" fn(UserData, Handle, u64, *const c_void) -> u8;
pub type Step = unsafe extern "C" fn(UserData, Handle, &mut Standing) -> u8;

pub const MOST_ROLES: usize = 8;

#[repr(C)]
#[derive(Clone, Default)]
pub struct Standing {
    pub hash: u64,
    pub is_over: u8,
    pub is_draw: u8,
    pub winners: u32,
    pub scores: [f64; MOST_ROLES],
}

#[derive(Clone)]
pub struct Repeating {
    /// The runtime that its callbacks are given.
    pub handle: Handle,
    pub roles: Vec<String>,
    pub step_time: std::time::Duration,
    pub restart: Restart,
    pub step: Step,
    pub standing: Standing,
}

impl Host {
    pub fn new(game: UserData) -> Self {
        Self { game, late_faults: Vec::new(), repeating: None }
    }

    /// Stops the agents whose callbacks have faulted. Their clean-up may fault too, which stops nobody twice.
    #[cold]
    pub fn settle(&mut self, runtime: &mut Runtime<Self>) {
        for (entity, message) in std::mem::take(&mut self.late_faults) {
            let agent = runtime.agents().find(|&agent| runtime.agent(agent).entity() == entity);
            if let Some(agent) = agent {
                runtime.fault(agent, self, &message);
            }
        }
        self.late_faults.clear();
    }
}

/// Who has an instance's runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Custody {
    Own,
    /// The editor's link or the lab has it, and the instance holds a spare.
    Away,
    /// It has been lent back for the length of a callback.
    Lent,
}

pub struct Instance {
    pub api: Api<Host>,
    pub runtime: Runtime<Host>,
    pub host: Host,
    pub by_entity: HashMap<u64, AgentId>,
    pub watcher: Option<Watcher>,
    pub link: Option<Link>,
    /// The lines that the game has yet to take, each with the number of its kind.
    pub log: VecDeque<(i32, String)>,
    pub custody: Custody,
    pub spare: Option<Runtime<Host>>,
}

impl Instance {
    pub fn new(api: Api<Host>, runtime: Runtime<Host>, game: UserData) -> Self {
        Self {
            api,
            runtime,
            host: Host::new(game),
            by_entity: HashMap::new(),
            watcher: None,
            link: None,
            log: VecDeque::new(),
            custody: Custody::Own,
            spare: None,
        }
    }

    /// Call this when the runtime's agents have all been replaced.
    pub fn find_agents(&mut self) {
        self.by_entity = self
            .runtime
            .agents()
            .map(|agent| (self.runtime.agent(agent).entity(), agent))
            .collect();
    }

    pub fn check_own(&self) -> Result {
        if self.custody == Custody::Own { Ok(()) } else { Err(RUNTIMES.busy()) }
    }
}

pub static APIS: Table<Api<Host>> = Table::new("an API");
pub static RUNTIMES: Table<Instance> = Table::new("a runtime");

#[inline]
pub fn with_runtime<R>(handle: Handle, work: impl FnOnce(&mut Instance) -> Result<R>) -> Result<R> {
    RUNTIMES.with(handle, |instance| {
        if instance.custody == Custody::Away {
            return Err(RUNTIMES.busy());
        }
        let done = work(instance);
        if !instance.host.late_faults.is_empty() {
            instance.host.settle(&mut instance.runtime);
        }
        done
    })
}
