//! The events that the yard sends to its agents.

use tickwright_runtime::{Param, Signature};
use tickwright_world::RealTimeWorld;

use super::state::Yard;
use crate::params::typed;

pub(super) fn declare(world: RealTimeWorld<Yard>) -> RealTimeWorld<Yard> {
    let about = |name, doc, who| Signature::new(name, doc).param(typed("actor", "Actor", who));
    let lost = Signature::new("lost", "The intruder has gone out of sight.")
        .param(Param::vector("place", 2).doc("Where it was last seen."));
    let sound = Param::text("sound").choices(&["footsteps", "fight", "shout"]).optional();
    let heard = Signature::new("heard", "A sound was made within earshot, at this place.")
        .param(Param::number("x"))
        .param(Param::number("y"))
        .param(sound);
    world
        .event(about("saw", "The intruder has come into sight.", "The intruder."))
        .event(lost)
        .event(heard)
        .event(about("hurt", "It has been struck, and lives.", "Who struck."))
        .event(about("died", "It has been struck dead.", "Who struck."))
}
