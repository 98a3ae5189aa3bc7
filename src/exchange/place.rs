//! A line of a file that is being imported.

use std::fmt;
use std::rc::Rc;

use anyhow::anyhow;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: Rc<str>,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Place {
    pub fn error(&self, message: impl fmt::Display) -> anyhow::Error {
        anyhow!("{self}: {message}")
    }
}
