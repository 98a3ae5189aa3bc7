//! Square cells, each with a cost.

use super::{Graph, Heuristic, Method, NoWay, Path, Pathfinder};

/// A step costs its length times the cost of the cell that it enters. No step cuts the corner of a wall.
/// As a [`Graph`], its nodes are its cells, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    costs: Vec<u8>,
    has_diagonals: bool,
}

impl Grid {
    /// The cost of a cell that cannot be entered.
    pub const WALL: u8 = 0;

    /// Makes a grid in which every cell costs 1 and diagonal steps are allowed.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, costs: vec![1; width * height], has_diagonals: true }
    }

    /// Allows steps only along the axes.
    #[must_use]
    pub fn without_diagonals(self) -> Self {
        Self { has_diagonals: false, ..self }
    }

    /// The node of the cell in this column and row, if there is one.
    pub fn node(&self, [x, y]: [usize; 2]) -> Option<usize> {
        y.checked_mul(self.width)?
            .checked_add(x)
            .filter(|&node| x < self.width && node < self.costs.len())
    }

    /// The column and row of a node.
    #[inline]
    pub fn cell(&self, node: usize) -> [usize; 2] {
        [node % self.width, node / self.width]
    }

    /// Outside the grid, all is wall.
    pub fn cost(&self, cell: [usize; 2]) -> u8 {
        self.node(cell).map_or(Self::WALL, |node| self.costs[node])
    }

    /// Outside the grid, this does nothing.
    pub fn set(&mut self, cell: [usize; 2], cost: u8) {
        if let Some(node) = self.node(cell) {
            self.costs[node] = cost;
        }
    }

    /// Every cell on the way.
    ///
    /// # Errors
    /// Says why there is no path.
    pub fn path(
        &self,
        finder: &mut Pathfinder,
        start: [usize; 2],
        goal: [usize; 2],
        method: Method,
        heuristic: Heuristic,
    ) -> Result<Path<[usize; 2]>, NoWay> {
        let open = |cell| {
            self.node(cell).filter(|&node| self.costs[node] != Self::WALL).unwrap_or(usize::MAX)
        };
        let point = |cell: [usize; 2]| cell.map(|along| along as f64);
        let path = finder.find(self, open(start), open(goal), method, |node| {
            heuristic.distance(point(self.cell(node)), point(goal))
        })?;
        Ok(path.map(|node| self.cell(node)))
    }
}

impl Graph for Grid {
    fn size(&self) -> usize {
        self.costs.len()
    }

    #[inline]
    fn edges(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let x = node % self.width;
        let mut step = |next: Option<usize>, length: f64| {
            let (next, cost) = next
                .and_then(|next| Some((next, *self.costs.get(next)?)))
                .filter(|&(_, cost)| cost != Self::WALL)?;
            visit(next, length * f64::from(cost));
            Some(next)
        };
        let across = [(x > 0).then(|| node - 1), (x + 1 < self.width).then_some(node + 1)]
            .map(|next| step(next, 1.0));
        let down =
            [node.checked_sub(self.width), Some(node + self.width)].map(|next| step(next, 1.0));
        for beside in across.into_iter().flatten().filter(|_| self.has_diagonals) {
            for below in down.into_iter().flatten() {
                step(Some(below + beside - node), std::f64::consts::SQRT_2);
            }
        }
    }
}
