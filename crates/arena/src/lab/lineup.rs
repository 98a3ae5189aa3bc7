//! Who sits where in each game of a batch.

use std::borrow::Cow;

use tickwright_runtime::tree_name;
use tickwright_world::engine::{Stream, derive};
use tickwright_world::{Error, Rng, WorldSpec};

use super::{Batch, Entrant, Meeting};
use crate::{Arena, MatchSetup, PlayerSpec};

/// The seats of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lineup<'a> {
    /// The number of its deal. Games with the same one have the same seed.
    pub deal: usize,
    /// Who has each seat.
    pub seats: Vec<&'a Entrant>,
    /// The seat of each of the batch's [players](super::Tally::players) that is in this game.
    pub sides: Vec<Option<usize>>,
}

impl Lineup<'_> {
    /// Gives the seat of A, which is side 0, or of B. If that one is not in this game, it gives the other's.
    pub fn seat_of(&self, side: usize) -> usize {
        let own = self.sides.get(side).copied().flatten();
        own.or_else(|| self.sides.iter().find_map(|seat| *seat)).unwrap_or(0)
    }
}

impl Batch {
    /// Makes the entrants candidates for one seat, if the world needs that or any `against` are given.
    ///
    /// They then play apart, on the same seeds, against the same players. `role` is the one that they take, in a world with
    /// roles; by default it is the one whose actors usually run the first entrant's tree, or else the first. `against`
    /// fills the other seats, and one player alone fills them all. By default those have `greedy`, or in real time their
    /// usual trees.
    ///
    /// # Errors
    /// Fails if there is no such world or role, or the other seats cannot be filled.
    pub fn compete(
        &mut self,
        arena: &Arena,
        role: Option<&str>,
        against: Vec<Entrant>,
    ) -> Result<(), Error> {
        let spec = arena.worlds().spec(&self.world)?;
        if role.is_none()
            && against.is_empty()
            && spec.seats.are_alike()
            && spec.seats.is_duel(spec.seats.usual)
        {
            self.meeting = Meeting::InPairs;
            return Ok(());
        }
        let first = self.entrants.first().map_or(&PlayerSpec::Greedy, |entrant| &entrant.player);
        let (seat, others) = arena.place(&self.table(), first, role, against)?;
        self.meeting = Meeting::Apart { seat: (!spec.seats.are_alike()).then_some(seat) };
        self.others = others;
        Ok(())
    }

    /// Gives a setup with this batch's world and options, and nobody in particular in its seats.
    fn table(&self) -> MatchSetup {
        let mut setup = MatchSetup::new([PlayerSpec::Greedy, PlayerSpec::Greedy], self.seed);
        setup.world.clone_from(&self.world);
        for (name, value) in &self.options {
            setup.set_option(name, value);
        }
        setup
    }

    /// Fills in what follows from the world: its roles, its teams, its pace, and whether two entrants can meet in pairs.
    pub(crate) fn settled(&self, arena: &Arena) -> Result<Cow<'_, Self>, Error> {
        let spec = arena.worlds().spec(&self.world)?;
        let seats = &spec.seats;
        let mut batch = Cow::Borrowed(self);
        if self.roles != seats.roles
            || self.teams != seats.teams
            || self.is_real_time != spec.is_real_time()
        {
            let batch = batch.to_mut();
            batch.roles.clone_from(&seats.roles);
            batch.teams = seats.teams;
            batch.is_real_time = spec.is_real_time();
        }
        if self.meeting == Meeting::InPairs && !(seats.are_alike() && seats.is_duel(2)) {
            if self.entrants.len() == 2 && self.margin.is_none() {
                batch.to_mut().meeting = Meeting::Together;
            } else {
                batch.to_mut().compete(arena, None, Vec::new())?;
            }
        }
        Ok(batch)
    }

    /// Says who has each seat in a game of a pairing. Ask this of the batch in some [results](super::Results::batch),
    /// which knows its world's roles.
    pub fn lineup(&self, pairing: [usize; 2], game: usize) -> Lineup<'_> {
        let at_the_table: Vec<_> = match self.meeting {
            Meeting::InPairs => pairing.iter().map(|&place| &self.entrants[place]).collect(),
            Meeting::Together => self.entrants.iter().collect(),
            Meeting::Apart { seat } => {
                let deal = game / 2;
                let count = self.others.len() + 1;
                let seat = seat.unwrap_or(deal) % count;
                let mut seats: Vec<_> = self.others.iter().collect();
                seats.insert(seat, &self.entrants[pairing[game % 2]]);
                let sides = (0..2).map(|side| (side == game % 2).then_some(seat)).collect();
                return Lineup { deal, seats, sides };
            }
        };
        let count = at_the_table.len();
        let turned = if self.roles.is_empty() { game % count } else { 0 };
        let deal = match self.meeting {
            _ if !self.roles.is_empty() => game,
            Meeting::Together => game / seatings(&at_the_table),
            _ => game / count,
        };
        let mut seats = at_the_table;
        seats.rotate_right(turned);
        Lineup {
            deal,
            seats,
            sides: (0..count).map(|side| Some((side + turned) % count)).collect(),
        }
    }

    /// Gives the match that plays a game of a pairing. In pairs, A has the first seat if the game's number is even.
    ///
    /// # Errors
    /// Fails if there is no such world, or its files have errors.
    pub fn setup(
        &self,
        arena: &Arena,
        pairing: [usize; 2],
        game: usize,
    ) -> Result<MatchSetup, Error> {
        let batch = self.settled(arena)?;
        let lineup = batch.lineup(pairing, game);
        let mut setup = self.table();
        // Ten digits are few enough to type when replaying a game.
        setup.seed = derive(self.seed, Stream::Pair, lineup.deal) % 10_000_000_000;
        setup.set_players(lineup.seats.iter().map(|entrant| entrant.player.clone()).collect());
        for (seat, entrant) in lineup.seats.iter().enumerate() {
            setup.deck_mut(seat).clone_from(&entrant.deck);
        }
        arena.rules(&self.world)?;
        let length = self.opening.unwrap_or(arena.worlds().spec(&self.world)?.opening);
        let opened = if length > 0 { self.random_opening(arena, &setup, length) } else { None };
        setup.moves = opened.unwrap_or_else(|| self.moves.clone());
        Ok(setup)
    }

    /// Gives the batch's moves and then some at random. Any that cannot be made are for the match to report.
    fn random_opening(&self, arena: &Arena, setup: &MatchSetup, length: usize) -> Option<String> {
        // The games of one deal must open alike, and with other decks in the seats they could not.
        if arena.worlds().spec(&self.world).ok()?.decks.is_some() {
            return None;
        }
        let mut play = arena.start_game(setup, &[], None, false).ok()?;
        let turns = play.turns_mut()?;
        turns.lead_in(&self.moves).ok()?;
        let rng: &mut Rng =
            &mut rand::SeedableRng::seed_from_u64(derive(setup.seed, Stream::Opening, 0));
        turns.random_opening(length, rng)
    }
}

impl Arena {
    /// Finds a player's seat at a table, and fills the others as [`Batch::compete`] does. It gives that seat, and who has
    /// the others in their order. `setup` gives the world and its options.
    ///
    /// # Errors
    /// Fails if there is no such world or role, or the other seats cannot be filled.
    pub fn place(
        &self,
        setup: &MatchSetup,
        player: &PlayerSpec,
        role: Option<&str>,
        mut against: Vec<Entrant>,
    ) -> Result<(usize, Vec<Entrant>), Error> {
        let spec = self.worlds().spec(&setup.world)?;
        let seats = if against.len() > 1 {
            against.len() + 1
        } else {
            spec.seats.usual.max(against.len() + 1)
        };
        spec.seats.check(&spec.name, seats)?;
        let mut usual = vec![None; seats];
        if spec.is_real_time() {
            let mut table = setup.clone();
            table.set_players(vec![PlayerSpec::Greedy; seats]);
            usual = self.usual_trees(&table)?;
        }
        let tree = self.tree_of(player).map(|tree| tree_name(&tree));
        let seat = match role {
            Some(role) => role_named(spec, role)?,
            None if spec.seats.are_alike() => 0,
            None => {
                let of_actors = usual.iter().position(|usual| usual.is_some() && *usual == tree);
                of_actors.or_else(|| spec.seats.named_by(tree.as_ref()?)).unwrap_or(0)
            }
        };
        if let Some(only) = against.first().cloned() {
            against.resize(seats - 1, only);
            return Ok((seat, against));
        }
        usual.remove(seat);
        let stand_in = |usual: Option<String>| match usual {
            Some(tree) => Ok(Entrant::new(PlayerSpec::Tree(tree), None)),
            None if spec.is_real_time() => Err(Error::Unknown(format!(
                "the other seats of `{}` have no usual tree; name one to play against (`--against`), or name a tree after each role",
                spec.name
            ))),
            None => Ok(Entrant::new(PlayerSpec::Greedy, None)),
        };
        Ok((seat, usual.into_iter().map(stand_in).collect::<Result<_, _>>()?))
    }
}

/// Counts the seatings that moving round a table gives before one comes again. More would only repeat a game.
fn seatings(table: &[&Entrant]) -> usize {
    let comes_again =
        |&places: &usize| table.iter().zip(table.iter().cycle().skip(places)).all(|(a, b)| a == b);
    (1..table.len()).find(comes_again).unwrap_or(table.len())
}

fn role_named(spec: &WorldSpec, role: &str) -> Result<usize, Error> {
    let roles = spec.seats.roles.iter().map(String::as_str);
    match roles.clone().position(|known| known == role) {
        Some(seat) => Ok(seat),
        None if spec.seats.are_alike() => Err(Error::Unknown(format!(
            "the seats of `{}` are all alike, so there is no role `{role}`",
            spec.name
        ))),
        None => Err(Error::unknown("role", role, roles)),
    }
}
