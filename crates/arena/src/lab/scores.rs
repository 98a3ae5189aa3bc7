//! A batch's games one by one, each with a score of the designer's own.

use tickwright_runtime::Value;

use super::{Batch, Lab};
use crate::{Error, Step};

impl Lab {
    /// For each game of the first pairing: A's points from 0 to 1, and what a Lua expression gives at the end,
    /// as the root of A's tree would see it. With no expression, both are the points. There are fewer if the
    /// brake is put on.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does, at the first fault, and if the expression gives no number or boolean.
    pub fn scores(&self, batch: &Batch, expression: Option<&str>) -> Result<Vec<[f64; 2]>, Error> {
        batch.check()?;
        let play = |lab: &Self, number: usize| {
            let (mut game, seat) = (lab.start(batch, [0, 1], number, false)?, number % 2);
            while matches!(game.step(), Step::Moved(_) | Step::Thinking) && !lab.brake.is_on() {}
            if let Some((_, fault)) = game.fault() {
                return Err(Error::Files(fault.diagnostic.clone().into()));
            }
            let points = game.outcome().map_or(0.5, |outcome| outcome.score(seat));
            let score = match expression.map(|expression| game.inspect(seat, 0, expression)) {
                None => Ok(points),
                Some(Ok(Value::Number(score))) => Ok(score),
                Some(Ok(Value::Bool(holds))) => Ok(holds.into()),
                Some(Ok(other)) => Err(format!("it gives {other}, and must give a number")),
                Some(Err(why)) => Err(why),
            };
            Ok([
                points,
                score.map_err(|why| {
                    Error::Unknown(format!("the score cannot be worked out: {why}"))
                })?,
            ])
        };
        let mut scores = Vec::new();
        self.in_order(batch.games, play, |score| {
            scores.push(score);
            true
        })?;
        Ok(scores)
    }
}
