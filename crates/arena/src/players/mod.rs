//! Who can sit in a seat. People, trees and the built-in opponents share one interface.

mod crowd;
mod tree;

pub(crate) use crowd::Crowd;
use rand::SeedableRng;
use tickwright_runtime::{AgentId, Fault, FileKind, Sources, Value, tree_name};
use tickwright_search::Rng;
use tree::Part;
pub(crate) use tree::TreePlayer;

use crate::arena::Venue;
use crate::error::failure;
use crate::world::model::Use;
use crate::world::{Choice, Stage};
use crate::{Arena, Error, PlayerSpec, Search};

/// What a player did when it was asked to act.
pub(crate) enum Acted {
    /// It took a step, in which it may have moved.
    Stepped,
    /// It has gone too long without a move.
    Stalled,
    NeedsHuman,
    Interrupted,
}

pub(crate) trait Player {
    /// Takes one step towards a move. Called only while its seat must move.
    fn act(&mut self, stage: &mut Stage) -> Acted;

    /// Told of each move made for its seat, and whether that passed the turn.
    fn moved(&mut self, _stage: &mut Stage, _turn_passed: bool) {}

    fn tree(&self) -> Option<&TreePlayer> {
        None
    }

    fn tree_mut(&mut self) -> Option<&mut TreePlayer> {
        None
    }

    fn fault(&self) -> Option<&Fault> {
        self.tree().and_then(|tree| tree.runtime.agent(tree.agent).fault())
    }

    /// Where a seat has many agents.
    fn agent_of(&self, _actor: usize) -> Option<AgentId> {
        None
    }
}

impl PlayerSpec {
    /// If it runs a tree. Any model that it needs is checked. `venue` is the match's, of `arena`.
    pub(crate) fn part<'a>(
        &self,
        arena: &'a Arena,
        venue: &'a Venue,
    ) -> Result<Option<Part<'a>>, Error> {
        let model = match self {
            Self::Learned(model) => Some((model, Use::Moves)),
            Self::Search(search) => search.model.as_ref().map(|model| (model, Use::Win)),
            _ => None,
        };
        model
            .map(|(model, wanted)| {
                arena.models().weights(model, &venue.api.manifest().world, wanted)
            })
            .transpose()?;
        let (part, file) = match self {
            Self::Tree(tree) => (Part { venue, tree: tree.clone(), profile: Value::Nil }, None),
            Self::Npc(name) => {
                let (npc, file) = arena.npc(name)?;
                let home = arena.home_of(&npc.tree);
                let venue = if std::ptr::eq(home, arena) {
                    venue
                } else {
                    home.venue(&venue.api.manifest().world)?
                };
                (Part { venue, profile: npc.profile(), tree: npc.tree }, Some(file))
            }
            _ => return Ok(None),
        };
        // Asking for the program gives the errors of the tree along with those of the scripts.
        part.venue.project.program(&part.tree).map_err(|errors| {
            match (errors.diagnostics(), file) {
                ([only], _) if only.code() != "unknown-tree" || only.line().is_some() => {
                    errors.into()
                }
                ([only], Some(file)) => failure(file.error(&part.tree, only.message().to_owned())),
                ([_], None) => unknown_player(&part.tree, venue.project.sources()),
                _ => errors.into(),
            }
        })?;
        Ok(Some(part))
    }

    pub(crate) fn seat(
        &self,
        arena: &Arena,
        venue: &Venue,
        seat: usize,
        seed: u64,
    ) -> Result<Box<dyn Player>, Error> {
        if let Some(part) = self.part(arena, venue)? {
            return Ok(Box::new(TreePlayer::new(part, seat, seed)?));
        }
        Ok(match self {
            Self::Random => Box::new(BuiltIn {
                choice: |rng| Choice::Random(rng),
                rng: Rng::seed_from_u64(seed),
            }),
            Self::Greedy => Box::new(BuiltIn {
                choice: |rng| Choice::Greedy(rng),
                rng: Rng::seed_from_u64(seed),
            }),
            Self::Search(search) => Box::new(search.clone()),
            Self::Learned(model) => Box::new(Learned { model: model.clone(), seat }),
            _ => Box::new(Human),
        })
    }
}

fn unknown_player(name: &str, sources: &Sources) -> Error {
    if Search::is_meant(&format!("{name}:")) {
        return Error::Unknown(format!(
            "`{name}` needs a number: `minimax:4`, `mcts:1000`, `vegas:500`"
        ));
    }
    let spell = |path: &str| if name.contains('.') { path.to_owned() } else { tree_name(path) };
    let trees: Vec<_> = sources.files(FileKind::Tree).map(|(path, _)| spell(path)).collect();
    Error::unknown(
        "player or tree",
        name,
        [
            "random",
            "greedy",
            "npc:aggressive",
            "npc:annoying",
            "npc:defensive",
            "npc:novice",
            "minimax:4",
            "mcts:1000",
            "vegas:500",
        ]
        .into_iter()
        .chain(trees.iter().map(String::as_str)),
    )
}

pub(crate) struct Human;

impl Player for Human {
    fn act(&mut self, _: &mut Stage) -> Acted {
        Acted::NeedsHuman
    }
}

struct BuiltIn {
    choice: fn(&mut Rng) -> Choice<'_>,
    rng: Rng,
}

impl Player for BuiltIn {
    fn act(&mut self, stage: &mut Stage) -> Acted {
        stage.world.play((self.choice)(&mut self.rng)).map_or(Acted::Stalled, |()| Acted::Stepped)
    }
}

struct Learned {
    model: String,
    seat: usize,
}

impl Player for Learned {
    fn act(&mut self, stage: &mut Stage) -> Acted {
        let weights = stage.searches.weights(self.seat, &self.model, Use::Moves).ok();
        weights
            .and_then(|weights| stage.world.play(Choice::Likeliest(&weights)).ok())
            .map_or(Acted::Stalled, |()| Acted::Stepped)
    }
}

impl Player for Search {
    fn act(&mut self, stage: &mut Stage) -> Acted {
        stage
            .world
            .play(Choice::Search(self, &stage.searches))
            .map_or(Acted::Interrupted, |()| Acted::Stepped)
    }
}
