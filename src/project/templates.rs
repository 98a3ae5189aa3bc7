//! What a new project or a new world starts with. The files are built into the binary.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use tickwright_arena::Worlds;
use tickwright_runtime::{FileKind, Sources};
use tickwright_world::lua;

use crate::text::syntax;

static FOLDERS: [(&str, Dir<'_>); 3] = [
    ("trees", include_dir!("$CARGO_MANIFEST_DIR/trees")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ("data", include_dir!("$CARGO_MANIFEST_DIR/data")),
];

/// It has a folder for each template that is a game.
static GAMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The starter project.
pub static STARTER: LazyLock<Sources> = LazyLock::new(|| {
    let mut sources = Sources::new();
    for (name, top) in &FOLDERS {
        for (path, content) in files_in(top) {
            sources.insert(&format!("{name}/{path}"), content);
        }
    }
    sources
});

/// The cards, decks and card model of release 0.1.0.
static FIRST_CARDS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/fallback");

/// What stands in for the files that a project lacks. It is the starter, but with the first release's cards, so that
/// mending the starter's cards never changes the games of a project that has none of its own.
pub static FALLBACK: LazyLock<Sources> = LazyLock::new(|| {
    let mut sources = STARTER.clone();
    for (path, content) in files_in(&FIRST_CARDS) {
        sources.insert(&path, content);
    }
    sources
});

/// Gives each file under a folder, with its path from there.
fn files_in(top: &'static Dir<'_>) -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    let mut folders = vec![top];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(top.path()).unwrap_or(file.path());
            files.push((path.display().to_string(), file.contents()));
        }
    }
    files
}

/// What a new project starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    /// Fantasy Markets and the other built-in games, with their trees
    Starter,
    /// No trees and no scripts
    Empty,
    /// A game in a page of Lua, to write your own over
    Small,
    /// Four in a row, in Lua
    Board,
    /// A card game with hidden hands for two to four, in Lua
    Cards,
    /// Two squads in real time, in Lua
    Squad,
}

impl Template {
    /// The templates that bring a world of their own.
    pub const GAMES: [Self; 4] = [Self::Small, Self::Board, Self::Cards, Self::Squad];

    /// Gives what the editor calls it, and a few words on it.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Starter => ("The starter", "Fantasy Markets and the other built-in games"),
            Self::Empty => ("Empty", "no trees and no scripts"),
            Self::Small => ("Small game", "a page of Lua to write your own over"),
            Self::Board => ("Board game", "four in a row"),
            Self::Cards => ("Card game", "hidden hands, for two to four"),
            Self::Squad => ("Squads", "real time, with cover and sight"),
        }
    }

    pub fn sources(self, worlds: &Worlds) -> Sources {
        if self == Self::Starter { worlds.added_to(&STARTER) } else { self.game() }
    }

    fn game(self) -> Sources {
        let mut sources = Sources::new();
        let folder = GAMES.get_dir(format!("{self:?}").to_lowercase());
        for (path, content) in folder.map(files_in).unwrap_or_default() {
            sources.insert(&path, content);
        }
        sources
    }

    /// Gives its files with its world called `name`, the rules first. Leaves go by their names throughout a project, so
    /// any that `is_taken` has the world's name added to its own.
    pub fn as_world(self, name: &str, is_taken: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let game = self.game();
        let worlds = game.files(FileKind::World).find_map(|(path, _)| lua::world_at(path));
        let Some(old) = worlds else { return Vec::new() };
        let mut swaps = vec![
            (format!("world: \"{old}\""), format!("world: \"{name}\"")),
            (format!("\"{old}/"), format!("\"{name}/")),
        ];
        for text in game.files(FileKind::Script).filter_map(|(_, text)| text.ok()) {
            let taken =
                syntax::leaf_declarations(text).into_iter().filter(|(_, leaf)| is_taken(leaf));
            swaps.extend(
                taken.map(|(_, leaf)| (format!("\"{leaf}\""), format!("\"{leaf}_{name}\""))),
            );
        }
        let renamed = |(path, text): (&str, Result<&str, _>)| {
            let text = text.unwrap_or_default().to_owned();
            let text = swaps.iter().fold(text, |text, (from, to)| text.replace(from, to));
            (path.replace(&format!("/{old}/"), &format!("/{name}/")), text)
        };
        let mut files: Vec<_> =
            FileKind::ALL.iter().flat_map(|&kind| game.files(kind)).map(renamed).collect();
        files.sort_by_key(|(path, _)| lua::world_at(path).is_none());
        files
    }
}
