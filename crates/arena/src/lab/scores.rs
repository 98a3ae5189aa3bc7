//! A batch's games one by one, each with a score of the designer's own.

use tickwright_runtime::Value;
use tickwright_runtime::attach::copies::Wanted;

use super::{Batch, Lab};
use crate::{Error, Step};

impl Lab {
    /// Gives two numbers for each game of the first pairing: A's points from 0 to 1, and what a Lua expression gives at
    /// the end, as the root of A's tree would see it. With no expression, both are the points. There are fewer games if the
    /// lab is cancelled. One that another program has [lost](super::LostGame) counts as a draw.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does, at the first fault, and if the expression gives no number or boolean.
    pub fn scores(&self, batch: &Batch, expression: Option<&str>) -> Result<Vec<[f64; 2]>, Error> {
        self.scores_of(batch, 0, expression)
    }

    /// Gives the [scores](Self::scores) of any one of the entrants who are at the table.
    ///
    /// # Errors
    /// Fails as `scores` does.
    pub fn scores_of(
        &self,
        batch: &Batch,
        side: usize,
        expression: Option<&str>,
    ) -> Result<Vec<[f64; 2]>, Error> {
        batch.check()?;
        let batch = &*batch.settled(&self.arena)?;
        let pairing = batch.first_pairing();
        self.try_out(batch, pairing, 0)?;
        if self.outside.is_some() && expression.is_some() {
            return Err(Error::Unknown(
                "a game in another program is scored by its outcome, and not by Lua".to_owned(),
            ));
        }
        let play = |lab: &Self, number: usize| {
            let seat = batch.lineup(pairing, number).seat_of(side);
            if let Some(game) = &lab.outside {
                let played = lab.play_outside(game, batch, pairing, number, Wanted::Result)?;
                if let Some((_, fault)) = played.as_ref().and_then(|played| played.fault.clone()) {
                    return Err(fault.diagnostic.into());
                }
                return Ok([played.map_or(0.5, |played| game.result_of(&played).score(seat)); 2]);
            }
            let mut game = lab.start(batch, pairing, number, false)?;
            while !lab.brake.is_on() {
                match game.step() {
                    Step::Moved(_) | Step::Thinking => {}
                    Step::Blocked(errors) => return Err(errors.into()),
                    Step::Faulted(_, fault) => return Err(fault.diagnostic.into()),
                    _ => break,
                }
            }
            let points = game.outcome().map_or(0.5, |outcome| outcome.score(seat));
            let actor = game.playing_for(seat).first().and_then(|(actor, _)| *actor);
            let score = match expression.map(|expression| game.inspect(seat, actor, 0, expression))
            {
                None => Ok(points),
                Some(Ok(Value::Number(score))) => Ok(score),
                Some(Ok(Value::Bool(holds))) => Ok(holds.into()),
                Some(Ok(other)) => Err(format!("it gives {other}, and must give a number")),
                Some(Err(why)) => Err(why),
            };
            let score = score
                .map_err(|why| Error::Unknown(format!("the score cannot be worked out: {why}")))?;
            Ok([points, score])
        };
        let mut scores = Vec::new();
        self.in_order(batch.games, play, |score| {
            scores.push(score);
            true
        })?;
        Ok(scores)
    }
}
