//! What a host's query or command is told.

use crate::value::NIL;
use crate::{Rejected, Value};

/// Marks a reason that is no refusal. No text from C has a zero in it.
const FAULT: char = '\0';

/// Gives the reason with which a query, a move or an intent's check faults its agent, and does not merely refuse. It is
/// for an exception in a game that is written in another language.
#[doc(hidden)]
pub fn as_fault(message: &str) -> String {
    format!("{FAULT}{message}")
}

/// Gives the message of a reason that was made by [`as_fault`].
pub(crate) fn fault_in(reason: &str) -> Option<&str> {
    reason.strip_prefix(FAULT)
}

/// One call of a query or command: who is asking, and with what.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub(crate) entity: u64,
    pub(crate) args: &'a [Value],
}

impl<'a> Request<'a> {
    /// The asking agent's [entity](crate::Spawn::entity).
    pub fn entity(&self) -> u64 {
        self.entity
    }

    /// Gives an argument, already checked against its parameter and with its default filled in.
    pub fn arg(&self, index: usize) -> &Value {
        self.args.get(index).unwrap_or(&NIL)
    }

    /// Gives all the arguments, one for each parameter.
    pub fn args(&self) -> &'a [Value] {
        self.args
    }

    /// Gives an argument as one of Rust's types: `bool`, `f64`, `i64`, `usize`, `u64` for an entity, `&str`,
    /// `&[Value]`, or an array of two or three floats for a vector.
    ///
    /// # Errors
    /// Fails if there is no such parameter, or the argument is missing or of another type.
    pub fn get<T: TryFrom<&'a Value, Error = Rejected>>(
        &self,
        index: usize,
    ) -> Result<T, Rejected> {
        let Some(argument) = self.args.get(index) else {
            let count = self.args.len();
            return Err(Rejected(format!(
                "there is no argument {index}; the call has {count}, counted from 0"
            )));
        };
        T::try_from(argument).map_err(|why| Rejected(format!("for argument {index}, {why}")))
    }

    /// Gives an argument that was declared as a number. Zero if it is missing or anything else, which
    /// [`get`](Self::get) tells.
    pub fn number(&self, index: usize) -> f64 {
        self.arg(index).as_number().unwrap_or_default()
    }

    /// Gives an argument that was declared as text. Empty if it is missing or anything else.
    pub fn text(&self, index: usize) -> &str {
        self.arg(index).as_text().unwrap_or_default()
    }
}
