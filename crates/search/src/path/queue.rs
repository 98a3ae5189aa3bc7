//! Path searches that are spread over ticks.

use std::collections::VecDeque;

use super::{Graph, Method, NoWay, Path, Pathfinder};

/// Searches that wait their turn, so that no tick has to do them all. A long one goes on from tick to tick.
///
/// The budget is counted in nodes, so the result is the same on every machine. Each path is the one that
/// [`Pathfinder::find`] gives.
///
/// ```
/// use tickwright_search::path::{Grid, Method, PathQueue};
///
/// let grid = Grid::new(20, 1);
/// let mut queue = PathQueue::default();
/// queue.ask("scout", 0, 19);
/// let mut tick = || {
///     let mut budget = 12;
///     queue.next_found(&grid, Method::Dijkstra, |_, _| 0.0, &mut budget)
/// };
/// assert!(tick().is_none());
/// assert!(matches!(tick(), Some(("scout", Ok(path))) if path.cost == 19.0));
/// ```
#[derive(Clone, Debug)]
pub struct PathQueue<Asker> {
    waiting: VecDeque<(Asker, [usize; 2])>,
    finder: Pathfinder,
    /// Whether the search for the first has begun.
    is_under_way: bool,
}

impl<Asker> Default for PathQueue<Asker> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), finder: Pathfinder::default(), is_under_way: false }
    }
}

impl<Asker> PathQueue<Asker> {
    /// Asks for a path from one node to another. `asker` comes back with it.
    pub fn ask(&mut self, asker: Asker, start: usize, goal: usize) {
        self.waiting.push_back((asker, [start, goal]));
    }

    /// Drops the searches whose paths are no longer wanted.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&Asker) -> bool) {
        let mut is_first = true;
        self.waiting.retain(|(asker, _)| {
            let is_kept = is_wanted(asker);
            self.is_under_way &= is_kept || !is_first;
            is_first = false;
            is_kept
        });
    }

    /// Has the search that is under way begin again. Call it when the graph has changed.
    pub fn restart(&mut self) {
        self.is_under_way = false;
    }

    /// Works on the oldest search, and takes the nodes that it explores from `budget`. Gives `None` if the budget runs out
    /// first, or nothing is waiting. `estimate(node, goal)` guesses the cost from a node to a goal.
    ///
    /// # Panics
    /// As [`Pathfinder::find`] does, or if the graph has grown with no [`restart`](Self::restart).
    pub fn next_found(
        &mut self,
        graph: &impl Graph,
        method: Method,
        estimate: impl Fn(usize, usize) -> f64,
        budget: &mut usize,
    ) -> Option<(Asker, Result<Path<usize>, NoWay>)> {
        let &(_, [start, goal]) = self.waiting.front()?;
        let begun = match std::mem::replace(&mut self.is_under_way, true) {
            true => Ok(()),
            false => self.finder.set_off(graph.size(), start, goal),
        };
        let ending = match begun {
            Ok(()) => {
                let before = self.finder.explored.len();
                let most = before.saturating_add(*budget);
                let ending = self.finder.go_on(
                    graph,
                    [start, goal],
                    method,
                    |node| estimate(node, goal),
                    most,
                );
                *budget -= self.finder.explored.len() - before;
                ending?
            }
            Err(no_way) => Err(no_way),
        };
        self.is_under_way = false;
        self.waiting.pop_front().map(|(asker, _)| (asker, ending))
    }

    /// Gives the nodes that the latest search has looked at, in order.
    pub fn explored(&self) -> &[usize] {
        self.finder.explored()
    }
}
