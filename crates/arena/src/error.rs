//! The arena's one error.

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
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Self {
        let hint = suggest(name, known).map(|hint| format!("; {hint}")).unwrap_or_default();
        Self::Unknown(format!("there is no {what} `{name}`{hint}"))
    }
}

pub(crate) fn failure(diagnostic: Diagnostic) -> Error {
    Error::Files(diagnostic.into())
}
