//! The tasks that an agent has given the host. A node has at most one at a time.

use crate::{TaskId, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Tasks {
    /// The [series](TaskId) of its ids. It is set as the first task starts.
    pub series: u32,
    pub started: u32,
    /// A bit for each of the latest tasks, the newest lowest, that is set if it was cancelled. It is only for messages.
    pub cancelled: u32,
    pub open: Vec<OpenTask>,
}

/// A task whose node has yet to learn how it ended.
#[derive(Clone, Debug)]
pub(crate) struct OpenTask {
    pub node: u32,
    /// The task's place among the host's calls.
    pub call: usize,
    pub serial: u32,
    pub ending: Option<Result<Value, String>>,
}

impl Tasks {
    pub fn id(&self, entity: u64, serial: u32) -> TaskId {
        TaskId { entity, series: self.series, serial }
    }

    /// Gives the new task's serial number.
    pub fn start(&mut self, birth: u32, node: u32, call: usize) -> u32 {
        if self.started == 0 {
            self.series = birth;
        }
        let serial = self.started;
        self.started = serial.wrapping_add(1);
        self.cancelled <<= 1;
        self.open.push(OpenTask { node, call, serial, ending: None });
        serial
    }

    pub fn of(&self, node: u32) -> Option<&OpenTask> {
        self.open.iter().find(|task| task.node == node)
    }

    pub fn take(&mut self, node: u32) -> Option<OpenTask> {
        let place = self.open.iter().position(|task| task.node == node)?;
        Some(self.open.remove(place))
    }

    pub fn note_cancelled(&mut self, serial: u32) {
        self.cancelled |= self.bit_of(serial).unwrap_or(0);
    }

    fn bit_of(&self, serial: u32) -> Option<u32> {
        1_u32.checked_shl(self.started.wrapping_sub(serial).wrapping_sub(1))
    }

    /// Keeps how a task ended until its node is next ticked. `entity` is that of the agent whose tasks these are.
    /// Gives the task's place among the host's calls.
    pub fn end(
        &mut self,
        entity: u64,
        id: TaskId,
        ending: Result<Value, String>,
    ) -> Result<usize, String> {
        const TWICE: &str = "this task has already been completed or failed";
        if self.id(entity, id.serial) != id {
            return Err(format!(
                "this task was started by another agent, with the entity {}",
                id.entity
            ));
        }
        if let Ok(result) = &ending {
            result.weigh().map_err(|why| format!("this task's result cannot be kept: {why}"))?;
        }
        let bit = self.bit_of(id.serial);
        let why = match (self.open.iter_mut().find(|task| task.serial == id.serial), bit) {
            (Some(task), _) if task.ending.is_none() => {
                task.ending = Some(ending);
                return Ok(task.call);
            }
            (Some(_), _) => TWICE,
            (None, Some(bit)) if self.cancelled & bit == 0 => TWICE,
            (None, Some(_)) => "this task was cancelled when its node was halted",
            (None, None) => "this task is not running: it ended, or was cancelled, long ago",
        };
        Err(why.to_owned())
    }
}
