//! One game of a batch, played again to be looked at.

use serde::{Deserialize, Serialize};

use tickwright_runtime::Fault;

use super::{Batch, Lab, Results};
use crate::replay::Recorder;
use crate::{Error, Played, PlayerSpec, Step};

/// The first place in a pair of games at which A and B, in the same position, chose differently.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The turn.
    pub turn: u32,
    /// How many moves the players had made before it.
    pub after: usize,
    /// A's and B's.
    pub decisions: [Decision; 2],
}

/// A move, and what chose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The number of the game in which it was made.
    pub game: usize,
    /// As [`Played::story`].
    pub story: String,
    /// For a tree: the nodes from under its root down to the leaf.
    pub path: Vec<String>,
}

type Faulted = (usize, Fault);

impl Lab {
    /// Its moves, and any fault with its seat.
    pub(crate) fn moves_of(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
    ) -> Result<(Vec<Played>, Option<Faulted>), Error> {
        let (mut game, mut moves) = (self.start(batch, pairing, game, true)?, Vec::new());
        loop {
            match game.step() {
                Step::Moved(played) => moves.push(played),
                Step::Thinking => {}
                _ => return Ok((moves, game.fault().map(|(seat, fault)| (seat, fault.clone())))),
            }
        }
    }

    /// A game of a batch, with its replay. A replay holds one version of the files, so between two versions
    /// it has the tree of one `side` (0 is A), or of the side that faulted, and the other's moves as a person's.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does.
    pub fn record(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
        side: usize,
    ) -> Result<Recorder, Error> {
        let is_mixed = pairing.iter().any(|&entrant| batch.entrants[entrant].is_old);
        let (moves, faulted) =
            if is_mixed { self.moves_of(batch, pairing, game)? } else { Default::default() };
        self.record_seat(
            batch,
            pairing,
            game,
            faulted.map_or((game + side) % 2, |(seat, _)| seat),
            is_mixed.then_some(&moves),
        )
    }

    /// With `moves`, the other seat's are taken from there, and it goes no further than they do.
    fn record_seat(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
        seat: usize,
        moves: Option<&[Played]>,
    ) -> Result<Recorder, Error> {
        let mut setup = batch.setup(&self.arena, pairing, game)?;
        if moves.is_some() {
            setup.players[1 - seat] = PlayerSpec::Human;
        }
        let (mut recorder, mut made) =
            (Recorder::new(self.arenas(batch, pairing, game)[seat], &setup)?, 0);
        recorder.set_brake(&self.brake);
        loop {
            match (recorder.step(), moves.and_then(|moves| moves.get(made))) {
                (Step::Thinking, _) => continue,
                (Step::Moved(_), _) => {}
                (Step::NeedsHuman, Some(next))
                    if recorder.submit_after(next.manner(), next.seat, &next.notation).is_ok() => {}
                _ => return Ok(recorder),
            }
            made += 1;
        }
    }

    /// Of the first few pairs of the first pairing whose games went differently. The decks must be equal.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does.
    pub fn differences(&self, results: &Results) -> Result<Vec<Difference>, Error> {
        let (batch, mut found) = (&results.batch, Vec::new());
        for pair in results.tallies.iter().take(1).flat_map(|tally| &tally.first_unlike) {
            let moves = [
                self.moves_of(batch, [0, 1], 2 * pair)?.0,
                self.moves_of(batch, [0, 1], 2 * pair + 1)?.0,
            ];
            // A fault ends one game early, with no other move to show.
            let Some(after) =
                moves[0].iter().zip(&moves[1]).position(|(a, b)| a.notation != b.notation)
            else {
                continue;
            };
            let (seat, mut turn) = (moves[0][after].seat, 0);
            let mut decision = |side: usize| {
                let (game, moves) = (2 * pair + (seat + side) % 2, &moves[(seat + side) % 2]);
                let recorder =
                    self.record_seat(batch, [0, 1], game, seat, Some(&moves[..=after]))?;
                let (replay, mut path) = (recorder.replay(), Vec::new());
                let at = replay.moves().nth(after).map_or(0, |(at, _)| at);
                let leaf = replay.moments()[at]
                    .detail
                    .as_ref()
                    .and_then(|detail| Some(detail.notes[detail.mover()?].0));
                if let Some((chart, leaf)) = replay.chart(at, seat).zip(leaf) {
                    path.extend(
                        chart
                            .lineage(leaf)
                            .filter(|&node| node > 0 || leaf == 0)
                            .map(|node| chart.nodes[node].label.to_string()),
                    );
                    path.reverse();
                }
                turn = replay.moments()[at].turn;
                Ok::<_, Error>(Decision { game, story: moves[after].story.clone(), path })
            };
            let decisions = [decision(0)?, decision(1)?];
            found.push(Difference { turn, after, decisions });
        }
        Ok(found)
    }
}
