//! The built-in worlds as constants. [`Worlds`] says more, and knows of added worlds too.

use std::sync::LazyLock;

use crate::{Worlds, static_text};

/// The names of the built-in worlds, the default first.
pub const WORLDS: &[&str] = &["markets", "oware", "tictactoe", "nim", "pig", "yard"];

/// The name and title of a built-in world.
#[derive(Debug)]
#[non_exhaustive]
pub struct WorldInfo {
    /// Its name, as in [`WORLDS`].
    pub name: &'static str,
    /// The title that people see.
    pub title: &'static str,
    /// Searches that suit it and take well under a second a move. The first is the one to analyse with.
    pub searches: &'static [&'static str],
    /// How many random moves open each pair of a batch. It is 0 where cards or dice vary the games.
    pub opening: usize,
}

impl WorldInfo {
    /// Finds the world of this name, if it is built in.
    pub fn of(name: &str) -> Option<&'static Self> {
        static ALL: LazyLock<Vec<WorldInfo>> = LazyLock::new(|| {
            let info = |spec: &tickwright_world::WorldSpec| WorldInfo {
                name: static_text::text(&spec.name),
                title: static_text::text(&spec.title),
                searches: static_text::list(&spec.searches),
                opening: spec.opening,
            };
            Worlds::built_in().specs().map(info).collect()
        });
        ALL.iter().find(|world| world.name == name)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_list_is_the_registrys() {
        assert_eq!(Vec::from_iter(crate::Worlds::built_in().names()), super::WORLDS);
    }
}
