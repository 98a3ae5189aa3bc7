//! The one error of worlds and matches.

use tickwright_runtime::{Diagnostic, Errors, suggest};

/// Why a match cannot be played.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A tree, script or data file has errors.
    #[error(transparent)]
    Files(#[from] Errors),
    /// There is no such world, deck, player or move as was asked for.
    #[error("{0}")]
    Unknown(String),
}

impl Error {
    /// Says that there is no `what` of this name, and suggests one of those that are `known`.
    pub fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Self {
        let hint = suggest(name, known).map(|hint| format!("; {hint}")).unwrap_or_default();
        Self::Unknown(format!("there is no {what} `{name}`{hint}"))
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Files(diagnostic.into())
    }
}
