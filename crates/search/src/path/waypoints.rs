//! Points, and the links between them.

use super::{Graph, Heuristic, Method, NoWay, Path, Pathfinder, Point};

/// A link costs its length times its weight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waypoints {
    points: Vec<Point>,
    links: Vec<Vec<(usize, f64)>>,
}

impl Waypoints {
    /// Adds a point, and gives its number.
    pub fn add(&mut self, point: Point) -> usize {
        self.points.push(point);
        self.links.push(Vec::new());
        self.points.len() - 1
    }

    /// Links two points one way. A weight under 1 counts as 1, so that a straight line is never too high an estimate.
    ///
    /// # Panics
    /// If either has not been added.
    pub fn link(&mut self, from: usize, to: usize, weight: f64) {
        self.links[from].push((
            to,
            Heuristic::Euclidean.distance(self.points[from], self.points[to]) * weight.max(1.0),
        ));
    }

    /// Gives every point, in the order of their numbers.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The number of the one that is nearest to a point.
    pub fn nearest(&self, point: Point) -> Option<usize> {
        let distance =
            |&waypoint: &usize| Heuristic::Euclidean.distance(self.points[waypoint], point);
        (0..self.points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The number of every waypoint on the way.
    ///
    /// # Errors
    /// Says why there is no path.
    pub fn path(
        &self,
        finder: &mut Pathfinder,
        start: usize,
        goal: usize,
        method: Method,
    ) -> Result<Path<usize>, NoWay> {
        finder.find(self, start, goal, method, |waypoint| {
            Heuristic::Euclidean.distance(self.points[waypoint], self.points[goal])
        })
    }
}

impl Graph for Waypoints {
    fn size(&self) -> usize {
        self.points.len()
    }

    fn edges(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        for &(to, cost) in &self.links[node] {
            visit(to, cost);
        }
    }
}
