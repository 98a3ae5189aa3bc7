//! Finding a way: across a weighted [`Grid`], between [`Waypoints`], over a [`NavMesh`], or through any [`Graph`].
//!
//! ```
//! use tickwright_search::path::{Grid, Heuristic, Method, Pathfinder};
//!
//! let mut grid = Grid::new(3, 3);
//! grid.set([1, 1], Grid::WALL);
//! let path = grid.path(&mut Pathfinder::default(), [0, 0], [2, 2], Method::AStar, Heuristic::Octile)?;
//! assert_eq!(path.cost, 4.0);
//! # Ok::<(), tickwright_search::path::NoWay>(())
//! ```

mod grid;
mod mesh;
mod queue;
mod waypoints;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

pub use grid::Grid;
pub use mesh::{BadMesh, NavMesh};
pub use queue::PathQueue;
pub use waypoints::Waypoints;

/// A place on a plane.
pub type Point = [f64; 2];

/// Nodes that are numbered from 0, and the edges between them.
pub trait Graph {
    /// How many nodes there are.
    fn size(&self) -> usize;

    /// Calls `visit` with each node that can be reached from this one, and the cost, which must not be negative.
    fn edges(&self, node: usize, visit: impl FnMut(usize, f64));
}

/// How a search chooses the node to look at next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// The least cost so far plus the estimate. The path is the cheapest, if the estimate is never too high.
    #[default]
    AStar,
    /// The least cost so far. The path is the cheapest, and the estimate is not used.
    Dijkstra,
    /// The least estimate. It looks at few nodes, and its path may be dear.
    Greedy,
}

/// An estimate of the distance between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Heuristic {
    /// Along the axes. It is too high wherever diagonal moves are allowed.
    Manhattan,
    /// Along the axes and the diagonals. It is too high only where any angle is allowed.
    #[default]
    Octile,
    /// The distance in a straight line. It is never too high.
    Euclidean,
}

impl Heuristic {
    /// Gives the distance between two points, by this measure.
    #[inline]
    pub fn distance(self, from: Point, to: Point) -> f64 {
        let across = (from[0] - to[0]).abs();
        let down = (from[1] - to[1]).abs();
        match self {
            Self::Manhattan => across + down,
            Self::Octile => across.max(down) + (std::f64::consts::SQRT_2 - 1.0) * across.min(down),
            Self::Euclidean => (across * across + down * down).sqrt(),
        }
    }
}

/// A way from a start to a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path<Place> {
    /// The places along the path, with both ends.
    pub places: Vec<Place>,
    /// The total cost of the path's steps.
    pub cost: f64,
}

impl<Place> Path<Place> {
    fn map<Other>(self, convert: impl FnMut(Place) -> Other) -> Path<Other> {
        Path { places: self.places.into_iter().map(convert).collect(), cost: self.cost }
    }
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoWay {
    /// The start is in a wall, or off the map.
    BadStart,
    /// The goal is in a wall, or off the map.
    BadGoal,
    /// No path joins the start to the goal.
    Unreachable,
}

impl fmt::Display for NoWay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BadStart => "the start is in a wall, or off the map",
            Self::BadGoal => "the goal is in a wall, or off the map",
            Self::Unreachable => "there is no way from the start to the goal",
        })
    }
}

impl std::error::Error for NoWay {}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    cost: f64,
    from: u32,
    /// The search that wrote it, so that nothing need be cleared for the next.
    search: u32,
}

/// The working memory of searches. Keep one: then each costs only what it explores, however large the graph.
#[derive(Clone, Debug, Default)]
pub struct Pathfinder {
    records: Vec<Record>,
    search: u32,
    /// Priority, cost and node. Costs are not negative, so their bits order as they do. Of equals, the furthest on is first.
    open: BinaryHeap<(Reverse<u64>, u64, u32)>,
    explored: Vec<usize>,
}

impl Pathfinder {
    /// `estimate` guesses the cost from a node to the goal.
    ///
    /// # Errors
    /// Says why there is no path.
    ///
    /// # Panics
    /// If the graph has 2³² nodes or more, or an edge to a node that it lacks.
    pub fn find(
        &mut self,
        graph: &impl Graph,
        start: usize,
        goal: usize,
        method: Method,
        estimate: impl Fn(usize) -> f64,
    ) -> Result<Path<usize>, NoWay> {
        self.set_off(graph.size(), start, goal)?;
        let ending = self.go_on(graph, [start, goal], method, estimate, usize::MAX);
        ending.unwrap_or(Err(NoWay::Unreachable))
    }

    fn set_off(&mut self, size: usize, start: usize, goal: usize) -> Result<(), NoWay> {
        self.begin(size);
        match (start < size, goal < size) {
            (false, _) => return Err(NoWay::BadStart),
            (_, false) => return Err(NoWay::BadGoal),
            _ => {}
        }
        self.records[start] = Record { cost: 0.0, from: start as u32, search: self.search };
        self.open.push((Reverse(0), 0, start as u32));
        Ok(())
    }

    /// Goes on with the search until it ends, or has explored `most` nodes in all.
    fn go_on(
        &mut self,
        graph: &impl Graph,
        [start, goal]: [usize; 2],
        method: Method,
        estimate: impl Fn(usize) -> f64,
        most: usize,
    ) -> Option<Result<Path<usize>, NoWay>> {
        let Self { records, search, open, explored } = self;
        while explored.len() < most {
            let Some((_, cost, node)) = open.pop() else { return Some(Err(NoWay::Unreachable)) };
            let cost = f64::from_bits(cost);
            let node = node as usize;
            if cost > records[node].cost {
                continue;
            }
            explored.push(node);
            if node == goal {
                let before = |&node: &usize| (node != start).then(|| records[node].from as usize);
                let mut places: Vec<_> = std::iter::successors(Some(goal), before).collect();
                places.reverse();
                return Some(Ok(Path { places, cost }));
            }
            graph.edges(node, |next, step| {
                let cost = cost + step.max(0.0);
                let known = &mut records[next];
                // The same steps in another order can differ in their last digit, which is no reason to search again.
                if known.search != *search
                    || (method != Method::Greedy && cost < known.cost * (1.0 - 1e-12))
                {
                    *known = Record { cost, from: node as u32, search: *search };
                    let priority = match method {
                        Method::AStar => cost + estimate(next),
                        Method::Dijkstra => cost,
                        Method::Greedy => estimate(next),
                    };
                    open.push((
                        Reverse(priority.max(0.0).to_bits() >> 12),
                        cost.to_bits(),
                        next as u32,
                    ));
                }
            });
        }
        None
    }

    fn begin(&mut self, size: usize) {
        assert!(u32::try_from(size).is_ok(), "a graph has fewer than 2³² nodes");
        if self.search == u32::MAX {
            self.search = 0;
            self.records = Vec::new();
        }
        self.search += 1;
        self.records.resize(size.max(self.records.len()), Record::default());
        self.open.clear();
        self.explored.clear();
    }

    /// The nodes that the latest search looked at, in order.
    pub fn explored(&self) -> &[usize] {
        &self.explored
    }
}
