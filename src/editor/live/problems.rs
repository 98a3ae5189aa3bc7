//! Finds the problems of the project and of the match, all together or for one node.

use rustc_hash::FxHashMap;
use tickwright_runtime::Diagnostic;

use super::Live;
use crate::editor::model::Id;
use crate::editor::worker::Problem;

/// An index into a list of problems, by tree and then by node, since the canvas asks about each node in every frame.
#[derive(Default)]
pub(super) struct ProblemsByNode(FxHashMap<String, FxHashMap<Id, Vec<usize>>>);

impl ProblemsByNode {
    pub fn of(problems: &[Problem]) -> Self {
        let mut index = Self::default();
        for (place, problem) in problems.iter().enumerate() {
            if let Some((tree, node)) = problem.node.clone() {
                index.0.entry(tree).or_default().entry(node).or_default().push(place);
            }
        }
        index
    }

    /// Gives the places of a node's problems in the list.
    fn places(&self, tree: &str, node: &str) -> &[usize] {
        self.0.get(tree).and_then(|nodes| nodes.get(node)).map_or(&[], Vec::as_slice)
    }
}

impl Live {
    /// Gives the fault that the match is waiting on, and then every error and warning.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let fault = self.frame().and_then(|frame| frame.fault.as_ref());
        let others =
            self.checked.problems.iter().filter(move |found| {
                fault.is_none_or(|fault| fault.diagnostic != found.diagnostic)
            });
        fault.into_iter().chain(others)
    }

    /// Gives the error with which the last reload was refused, if it is that only a new match can play by the new rules.
    pub fn impossibility(&self) -> Option<&Diagnostic> {
        self.last_reload.as_ref()?.as_ref().err().filter(|error| error.code() == "impossible-match")
    }

    pub fn problems_of<'a>(
        &'a self,
        tree: &'a str,
        node: &'a str,
    ) -> impl Iterator<Item = &'a Diagnostic> {
        let fault = self.frame().and_then(|frame| frame.fault.as_ref());
        let fault = fault.filter(|fault| {
            fault.node.as_ref().is_some_and(|(file, id)| file == tree && **id == *node)
        });
        let places = self.problems_by_node.places(tree, node).iter();
        fault
            .into_iter()
            .chain(places.map(|&place| &self.checked.problems[place]))
            .map(|problem| &problem.diagnostic)
    }
}
