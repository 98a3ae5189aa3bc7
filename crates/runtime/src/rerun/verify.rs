//! Holds a recording against its own trees, run again.

use super::Obstacle;
use super::difference::Difference;
use super::player::Player;
use crate::Recording;

/// How many of an agent's ticks have been run again and gone the same, and how many can only be viewed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verified {
    pub ticks: usize,
    pub only_viewed: usize,
}

#[doc(hidden)]
impl Recording {
    /// Runs an agent again through all that can be, and compares each step with the record.
    ///
    /// # Errors
    /// Names the first step that differs, or says why the agent cannot be run.
    pub fn verify(&self, agent: u64) -> Result<Verified, Obstacle> {
        let track = self.tracks.get(&agent).ok_or(Obstacle::NotOnRecord)?;
        let mut verified = Verified::default();
        let mut player: Option<Player<'_>> = None;
        for (place, step) in track.steps() {
            let Some(origin) = track.origin_of(place) else {
                verified.only_viewed += usize::from(step.is_tick());
                player = None;
                continue;
            };
            let going_on = player.take().filter(|player| player.peek().is_some());
            let player =
                player.insert(going_on.map_or_else(|| Player::at(self, track, origin), Ok)?);
            while player.place <= place {
                let played = match player.next(&[]) {
                    Ok(Some(played)) => played,
                    // The file was cut just after a reload.
                    Ok(None) | Err(Obstacle::NotOnRecord) => return Ok(verified),
                    Err(obstacle) => return Err(obstacle),
                };
                player.pieces.clear();
                if player.place > place
                    && let Some(difference) = Difference::between(self, player.program, &played)
                {
                    return Err(Obstacle::Differs(difference));
                }
            }
            verified.ticks += usize::from(step.is_tick());
        }
        Ok(verified)
    }
}
