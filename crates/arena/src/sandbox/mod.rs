//! A stand-in for a world that is not here, so that any tree can be run. A designer sets its answers by hand, and it tells
//! of each command that it is given.
//!
//! [`MatchSetup::sandbox`] sets one up, and [`Recorder::answer`](crate::replay::Recorder::answer) sets an answer. Its
//! [scene](crate::View::scene) is a list of [`Offer`]s. It offers what the world's manifest declares or, with no manifest,
//! whatever the world's trees and their scripts are seen to use. It also stands in for an import's unwritten leaves.

mod guessing;
mod offer;
mod state;

use std::borrow::Cow;

#[doc(hidden)]
pub use offer::declared_in;
pub use offer::{ENDINGS, Offer, Role};
pub(crate) use state::Sandbox;

use tickwright_runtime::{CallKind, Manifest, tree_name};

use crate::scenario_file::{Key, Scenario};
use crate::{Arena, MatchSetup};

impl Arena {
    /// Gives the arena in which a match is played. That is this one, unless the match needs a sandbox.
    pub(crate) fn hosting(&self, setup: &MatchSetup) -> Cow<'_, Self> {
        if !setup.is_sandbox {
            return Cow::Borrowed(self);
        }
        let manifest = self.outside_worlds().flatten().find(|known| known.world == setup.world);
        let tree = self.tree_of(setup.player(0)).map(|tree| tree_name(&tree));
        let mut offers = match &manifest {
            Some(manifest) => offer::declared_in(manifest),
            None => guessing::offers(self, &setup.world, tree.clone()),
        };
        let events = manifest.and_then(|manifest| manifest.events);
        let mut options = self.options.clone();
        options.runs_placeholders = true;
        let project = self.default_project();
        let unwritten = crate::unwritten_imports(project);
        options.replaced_leaves = unwritten.iter().map(|&leaf| leaf.to_owned()).collect();
        let used = guessing::leaves_used(self, &setup.world, tree);
        for leaf in project.manifest().leaves.iter() {
            let name = leaf.signature.name.as_str();
            let is_offered = offers.iter().any(|offer| offer.signature.name == name);
            if unwritten.contains(name) && used.contains(name) && !is_offered {
                offers.push(Offer::mocking(leaf));
            }
        }
        Cow::Owned(self.with_world(state::world(&setup.world, offers, events), &options))
    }

    /// Guesses what a scenario's tree uses of a world that has no manifest. A call that the scenario answers is a query,
    /// and one that it only expects or forbids is a command.
    pub(crate) fn guessed_manifest(&self, world: &str, scenario: &Scenario) -> Manifest {
        let name_in = |written: &String| Some(Key::parse(written).ok()?.pattern.0.name.to_string());
        let answered: Vec<_> =
            scenario.answers.0.iter().filter_map(|(written, _)| name_in(written)).collect();
        let expected: Vec<_> =
            scenario.must_call.iter().chain(&scenario.must_not_call).filter_map(name_in).collect();
        let mut offers = guessing::offers(self, world, Some(tree_name(&scenario.tree)));
        for offer in offers.iter_mut().filter(|offer| matches!(offer.role, Role::Call(_))) {
            if answered.contains(&offer.signature.name) {
                offer.role = Role::Call(CallKind::Query);
            } else if expected.contains(&offer.signature.name) {
                offer.role = Role::Call(CallKind::Intent);
            }
        }
        // With no manifest, a command that the tree never gives is no sign of a slip.
        for name in expected.iter().filter(|&name| name != "*") {
            if offers.iter().all(|offer| offer.signature.name != *name) {
                offers.push(guessing::command(name));
            }
        }
        state::world(world, offers, None).api().manifest().clone()
    }

    /// Gives the plainest answer to each query and leaf of a world that is known by its manifest.
    pub fn blank_answers(&self, world: &str) -> Option<(Manifest, Vec<Offer>)> {
        let manifest = self.outside_worlds().flatten().find(|known| known.world == world)?;
        let mut offers = offer::declared_in(&manifest);
        offers.retain(|offer| offer.role.is_answered());
        Some((manifest, offers))
    }
}
