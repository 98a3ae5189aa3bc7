//! One game of a batch, played again to be looked at.

use serde::{Deserialize, Serialize};

use super::{Batch, Lab, Meeting, Results};
use crate::replay::Recorder;
use crate::{Error, Match, Played, PlayerSpec, Step};

/// The first place in a pair of games at which A and B, in the same position, chose differently.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The turn in which the two players chose differently.
    pub turn: u32,
    /// How many moves the players had made before it.
    pub after: usize,
    /// What A decided, and what B decided.
    pub decisions: [Decision; 2],
}

/// A move, and what chose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The number of the game in which it was made.
    pub game: usize,
    /// The move in words, as in [`Played::story`].
    pub story: String,
    /// If the player is a tree, these are the nodes from under its root down to the leaf.
    pub path: Vec<String>,
}

impl Lab {
    /// Plays a game to its end, and gives its moves with the match as it then stands.
    pub(crate) fn moves_of(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
    ) -> Result<(Vec<Played>, Match), Error> {
        let mut game = self.start(batch, pairing, game, true)?;
        let mut moves = Vec::new();
        loop {
            match game.step() {
                Step::Moved(played) => moves.push(played),
                Step::Thinking => {}
                Step::Blocked(errors) => return Err(errors.into()),
                _ => return Ok((moves, game)),
            }
        }
    }

    /// Plays a game of a batch again, with its replay.
    ///
    /// A replay holds one version of the files. So between two versions it has the tree of one `side` (0 is A), or of the
    /// seat that faulted, and the others' moves as people's. In real time it has all the trees of that side's version.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does, or if a real-time game does not go the same on one version.
    pub fn record(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
        side: usize,
    ) -> Result<Recorder, Error> {
        let batch = &*batch.settled(&self.arena)?;
        let lineup = batch.lineup(pairing, game);
        if !lineup.seats.iter().any(|entrant| entrant.is_old) {
            return self.record_seat(batch, pairing, game, lineup.seat_of(side), None);
        }
        let (moves, played) = self.moves_of(batch, pairing, game)?;
        if !played.is_real_time() {
            let seat = played.faulty_seat().unwrap_or(lineup.seat_of(side));
            return self.record_seat(batch, pairing, game, seat, Some(&moves));
        }
        let recorder = self.record_seat(batch, pairing, game, lineup.seat_of(side), None)?;
        if recorder.game().hash() != played.hash() {
            let why = "this game cannot be shown: a replay holds one version of the files, and the other actors' trees differ between the two";
            return Err(Error::Unknown(why.to_owned()));
        }
        Ok(recorder)
    }

    /// Records a game for one seat. With `moves`, the other seats' moves are taken from there, and it stops where they do.
    fn record_seat(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
        seat: usize,
        moves: Option<&[Played]>,
    ) -> Result<Recorder, Error> {
        let mut setup = batch.setup(&self.arena, pairing, game)?;
        let lineup = batch.lineup(pairing, game);
        if moves.is_some() {
            for other in (0..setup.seats()).filter(|&other| other != seat) {
                *setup.deck_mut(other) = self.files_of(lineup.seats[other]).deck_of(&setup, other);
                *setup.player_mut(other) = PlayerSpec::Human;
            }
        }
        let files = self.files_of(lineup.seats[seat]);
        if seat > 0 && files.worlds().spec(&setup.world)?.is_real_time() {
            setup.watched =
                Match::new(files, &setup)?.playing_for(seat).first().and_then(|(actor, _)| *actor);
        }
        let mut recorder = Recorder::new(files, &setup)?;
        recorder.set_cancel(&self.brake);
        let mut made = 0;
        loop {
            let has_moved = match (recorder.step(), moves.and_then(|moves| moves.get(made))) {
                (Step::Thinking, _) => continue,
                (Step::Moved(_), _) => true,
                (Step::NeedsHuman, Some(next)) => {
                    recorder.submit_after(next.manner(), next.seat, &next.notation).is_ok()
                }
                _ => false,
            };
            if !has_moved {
                return Ok(recorder);
            }
            made += 1;
        }
    }

    /// Finds where A and B first chose differently, in the first few pairs of the first pairing whose games differ. The
    /// decks must be equal. In real time there are no moves to hold against each other, and it finds none.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does.
    pub fn differences(&self, results: &Results) -> Result<Vec<Difference>, Error> {
        let batch = &results.batch;
        if batch.meeting == Meeting::Together
            || self.arena.worlds().spec(&batch.world)?.is_real_time()
        {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        for pair in results.tallies.iter().take(1).flat_map(|tally| &tally.first_unlike) {
            let games = [2 * pair, 2 * pair + 1];
            let moves = [
                self.moves_of(batch, [0, 1], games[0])?.0,
                self.moves_of(batch, [0, 1], games[1])?.0,
            ];
            // A fault ends one game early, with no other move to show.
            let Some(after) =
                moves[0].iter().zip(&moves[1]).position(|(a, b)| a.notation != b.notation)
            else {
                continue;
            };
            // This is the one of the two games in which A has the seat that chose.
            let of_a =
                usize::from(batch.lineup([0, 1], games[0]).sides[0] != Some(moves[0][after].seat));
            let (turn, first) = self.decision(batch, games[of_a], &moves[of_a][..=after])?;
            let (_, second) = self.decision(batch, games[1 - of_a], &moves[1 - of_a][..=after])?;
            found.push(Difference { turn, after, decisions: [first, second] });
        }
        Ok(found)
    }

    /// Explains the last of some moves of a game, and gives its turn too.
    fn decision(
        &self,
        batch: &Batch,
        game: usize,
        moves: &[Played],
    ) -> Result<(u32, Decision), Error> {
        let last = &moves[moves.len() - 1];
        let recorder = self.record_seat(batch, [0, 1], game, last.seat, Some(moves))?;
        let replay = recorder.replay();
        let at = replay.moves().nth(moves.len() - 1).map_or(0, |(at, _)| at);
        let moment = &replay.moments()[at];
        let leaf = moment.detail.as_ref().and_then(|detail| Some(detail.notes[detail.mover()?].0));
        let mut path = Vec::new();
        if let Some((tree, leaf)) = replay.tree(at, last.seat).zip(leaf) {
            let below_the_root = tree.lineage(leaf).filter(|&node| node > 0 || leaf == 0);
            path.extend(below_the_root.map(|node| tree.nodes[node].label.to_string()));
            path.reverse();
        }
        Ok((moment.turn, Decision { game, story: last.story.clone(), path }))
    }
}
