//! A stand-in for a world that is not here, so that any tree can be run. A designer sets its answers by hand, and it tells
//! of each command that it is given.
//!
//! [`MatchSetup::sandbox`] sets one up, and [`Recorder::answer`](crate::replay::Recorder::answer) sets an answer. Its
//! [scene](crate::View::scene) is a list of [`Offer`]s. It offers what the world's manifest declares or, with no manifest,
//! whatever the world's trees and their scripts are seen to use.

mod guessing;
mod offer;
mod state;

use std::borrow::Cow;

pub use offer::{ENDINGS, Offer, Role};
pub(crate) use state::Sandbox;

use crate::{Arena, MatchSetup};

impl Arena {
    /// Gives the arena in which a match is played. That is this one, unless the match needs a sandbox.
    pub(crate) fn hosting(&self, setup: &MatchSetup) -> Cow<'_, Self> {
        if !setup.is_sandbox {
            return Cow::Borrowed(self);
        }
        let manifest = self.outside_worlds().flatten().find(|known| known.world == setup.world);
        let offers = match &manifest {
            Some(manifest) => offer::declared_in(manifest),
            None => guessing::offers(self, &setup.world),
        };
        let events = manifest.and_then(|manifest| manifest.events);
        Cow::Owned(self.with_world(state::world(&setup.world, offers, events)))
    }
}
