//! A script's evaluation function, as a host's search sees it.

use std::fmt;

use crate::Value;

/// What a [search](crate::Api::search) does once it has taken what it needs from the host.
pub(crate) type PendingSearch = Box<dyn FnOnce(Option<Evaluation<'_>>) -> Result<Value, String>>;

/// The function that a script gave a [search](crate::Api::search).
pub struct Evaluation<'a>(pub(crate) &'a mut dyn FnMut(&Value) -> Option<f64>);

impl Evaluation<'_> {
    /// Asks what the script makes of a position. `None` means that the search should stop: either the function
    /// has faulted, or this tick's evaluations have used all that [they may](crate::Limits::instructions).
    pub fn of(&mut self, position: &Value) -> Option<f64> {
        (self.0)(position)
    }
}

impl fmt::Debug for Evaluation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Evaluation")
    }
}
