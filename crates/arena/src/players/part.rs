//! Finds the tree that a player runs, and checks all that the player needs.

use tickwright_runtime::{Errors, FileKind, Value, tree_name};
use tickwright_world::data::File;
use tickwright_world::engine::Predictor;
use tickwright_world::{Error, Search};

use crate::arena::CompiledWorld;
use crate::{Arena, MatchSetup, PlayerSpec};

/// All that a seat needs to run a tree.
pub(crate) struct Part<'a> {
    pub compiled: &'a CompiledWorld,
    pub tree: String,
    pub profile: Value,
}

impl<'a> Part<'a> {
    /// Gives `None` for a player that runs no tree. `compiled` is of `arena`, for the match's world.
    pub fn of(
        setup: &MatchSetup,
        seat: usize,
        arena: &'a Arena,
        compiled: &'a CompiledWorld,
    ) -> Result<Option<Self>, Error> {
        let world = &setup.world;
        match setup.player(seat) {
            PlayerSpec::Tree(tree) => {
                Self { compiled, tree: tree.clone(), profile: Value::Nil }.checked(arena, None)
            }
            PlayerSpec::Npc(name) => {
                let (npc, file) = arena.npc(name)?;
                let home = arena.home_of(&npc.tree);
                let compiled =
                    if std::ptr::eq(home, arena) { compiled } else { home.compiled(world)? };
                let personality =
                    arena.worlds().spec(world).map_or(&[][..], |spec| &spec.personality);
                let profile = npc.profile_with(personality, &file)?;
                Self { compiled, tree: npc.tree, profile }.checked(arena, Some(file))
            }
            PlayerSpec::Learned(model) => {
                arena.models().weights(model, world, Predictor::Moves).map(|_| None)
            }
            PlayerSpec::Search(search) => {
                search.check_seats(arena.worlds().spec(world)?, setup.seats())?;
                if let Some(model) = search.model() {
                    arena.models().weights(model, world, Predictor::Win)?;
                }
                if let Some(model) = search.like() {
                    arena.models().weights(model, world, Predictor::Moves)?;
                }
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    /// `npc` is the file that names the tree, if one does.
    fn checked(self, arena: &Arena, npc: Option<File<'_>>) -> Result<Option<Self>, Error> {
        // Asking for the program gives the errors of the tree along with those of the scripts.
        let Err(errors) = self.compiled.project.program(&self.tree) else { return Ok(Some(self)) };
        Err(match (missing_tree(&errors), npc) {
            (Some(message), Some(file)) => file.error(&self.tree, message.to_owned()).into(),
            (Some(_), None) => unknown_player(&self.tree, arena),
            (None, _) => errors.into(),
        })
    }
}

/// Gives the message if all that is wrong is that the tree itself is not there.
fn missing_tree(errors: &Errors) -> Option<&str> {
    match errors.diagnostics() {
        [only] if only.code() == "unknown-tree" && only.line().is_none() => Some(only.message()),
        _ => None,
    }
}

fn unknown_player(name: &str, arena: &Arena) -> Error {
    if Search::is_meant(&format!("{name}:")) {
        return Error::Unknown(format!(
            "`{name}` needs a number: `minimax:4`, `maxn:3`, `mcts:1000`, `vegas:500`"
        ));
    }
    let spell = |path: &str| if name.contains('.') { path.to_owned() } else { tree_name(path) };
    let mut known = ["random", "greedy"].map(str::to_owned).to_vec();
    known.extend(arena.names_in("npcs").iter().map(|npc| format!("npc:{npc}")));
    known.extend(["minimax:4", "maxn:3", "mcts:1000", "vegas:500"].map(str::to_owned));
    known.extend(arena.sources().files(FileKind::Tree).map(|(path, _)| spell(path)));
    Error::unknown("player or tree", name, known.iter().map(String::as_str))
}
