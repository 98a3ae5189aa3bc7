//! Spreads a crowd's thinking and its searches for paths over the steps, when a match asks for `pace=spread`.

use tickwright_search::path::Point;

use super::Yard;
use crate::yard::terrain::{cell, centre};

/// What one step may take for each ten actors: the work of their trees, and the tiles that searches explore.
const WORK_FOR_TEN: usize = 5;
const TILES_FOR_TEN: usize = 10;
/// A small cast is given as much as one of this size.
const FEWEST_ACTORS: usize = 1000;

impl Yard {
    fn share(&self, for_ten: usize) -> usize {
        self.actors.len().max(FEWEST_ACTORS) * for_ten / 10
    }

    pub(super) fn work_a_step(&self) -> Option<u64> {
        self.is_spread.then(|| self.share(WORK_FOR_TEN) as u64)
    }

    /// Has an actor stand, bound for a goal, until its way has been found.
    pub(super) fn ask_the_way(&mut self, id: usize, goal: Point) {
        let actor = &mut self.actors[id];
        let node = |point| self.terrain.grid.node(cell(point)).unwrap_or(usize::MAX);
        self.questions += 1;
        self.searches.ask((id, self.questions), node(actor.at), node(goal));
        actor.path = vec![centre(cell(goal))];
        actor.awaited_way = Some(self.questions);
    }

    pub(super) fn find_ways(&mut self) {
        self.searches.retain(|&(id, question)| self.actors[id].awaited_way == Some(question));
        let mut budget = self.share(TILES_FOR_TEN);
        let grid = &self.terrain.grid;
        let map = &self.terrain.map;
        let point = |node| centre(grid.cell(node));
        let estimate = |node, goal| map.heuristic.distance(point(node), point(goal));
        while let Some(((id, _), found)) =
            self.searches.next_found(grid, map.paths, estimate, &mut budget)
        {
            let places = found.map(|path| path.places).unwrap_or_default();
            let actor = &mut self.actors[id];
            // It is in the first tile already, unless that is the goal too.
            let ahead = places.get(usize::from(places.len() > 1)..).unwrap_or_default();
            actor.path = ahead.iter().rev().map(|&node| point(node)).collect();
            actor.awaited_way = None;
            if self.watched == Some(id) {
                self.explored = self.searches.explored().to_vec();
            }
        }
    }
}
