//! The yard as a waypoint graph and as a navigation mesh. Both are made by cutting the open ground into rectangles.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_search::path::{Grid, Method, NavMesh, Pathfinder, Point, Waypoints};

/// The longest side of a rectangle, in cells. Long ones would make the choice of a way through them a poor one.
const LONGEST: usize = 8;

/// How far from a tile's centre the mesh reaches towards a wall, which is half a tile away.
const REACH: f64 = 0.3;

/// Cells that are all of one kind. The ends are exclusive.
struct Rectangle {
    from: [usize; 2],
    to: [usize; 2],
    kind: u8,
}

/// Ground that has been cut up.
struct Pieces {
    width: usize,
    rectangles: Vec<Rectangle>,
    /// Row by row, the place of each cell's rectangle.
    owners: Vec<Option<u32>>,
}

impl Pieces {
    /// Covers every cell whose `kind` is not [`Grid::WALL`].
    fn cut([width, height]: [usize; 2], kind: impl Fn([usize; 2]) -> u8) -> Self {
        let mut pieces = Self { width, rectangles: Vec::new(), owners: vec![None; width * height] };
        for from in (0..height).flat_map(|y| (0..width).map(move |x| [x, y])) {
            let own = kind(from);
            let fits = |cell| kind(cell) == own && pieces.owner(cell).is_none();
            if own == Grid::WALL || !fits(from) {
                continue;
            }
            let across = (from[0]..width).take(LONGEST).take_while(|&x| fits([x, from[1]])).count();
            let columns = from[0]..from[0] + across;
            let row_fits = |&y: &usize| columns.clone().all(|x| fits([x, y]));
            let down = (from[1]..height).take(LONGEST).take_while(row_fits).count();
            for y in from[1]..from[1] + down {
                pieces.owners[y * width..][columns.clone()]
                    .fill(Some(pieces.rectangles.len() as u32));
            }
            pieces.rectangles.push(Rectangle {
                from,
                to: [columns.end, from[1] + down],
                kind: own,
            });
        }
        pieces
    }

    fn owner(&self, [x, y]: [usize; 2]) -> Option<usize> {
        let owner = self
            .owners
            .get(y.checked_mul(self.width)?.checked_add(x)?)
            .filter(|_| x < self.width)?;
        owner.map(|owner| owner as usize)
    }
}

/// A waypoint on each side of the middle of every border between two rectangles. Those within one rectangle are all
/// linked, since nothing stands between them, and a link through mud costs more.
pub(super) struct WaypointGraph {
    pieces: Pieces,
    /// The first waypoints are the rectangles' centres, in their order. A search begins and ends at those.
    waypoints: Waypoints,
}

impl WaypointGraph {
    pub fn new(grid: &Grid, size: [usize; 2]) -> Self {
        let pieces = Pieces::cut(size, |cell| grid.cost(cell));
        let mut waypoints = Waypoints::default();
        let mut within = Vec::new();
        for Rectangle { from, to, .. } in &pieces.rectangles {
            within.push(vec![
                waypoints.add([0, 1].map(|axis| (from[axis] + to[axis] - 1) as f64 / 2.0)),
            ]);
        }
        for (own, rectangle) in pieces.rectangles.iter().enumerate() {
            for (other, cells) in borders(&pieces, rectangle) {
                let [inside, outside] =
                    cells.map(|cell| waypoints.add(cell.map(|along| along as f64)));
                waypoints.link(inside, outside, pieces.rectangles[other].kind.into());
                waypoints.link(outside, inside, rectangle.kind.into());
                within[own].push(inside);
                within[other].push(outside);
            }
        }
        for (rectangle, points) in pieces.rectangles.iter().zip(&within) {
            for &from in points {
                for &to in points.iter().filter(|&&to| to != from) {
                    waypoints.link(from, to, rectangle.kind.into());
                }
            }
        }
        Self { pieces, waypoints }
    }

    /// Gives the points to walk through from one tile to another, ending with the goal.
    pub fn path(
        &self,
        finder: &mut Pathfinder,
        from: [usize; 2],
        to: [usize; 2],
        method: Method,
    ) -> Option<Vec<Point>> {
        let path = self
            .waypoints
            .path(finder, self.pieces.owner(from)?, self.pieces.owner(to)?, method)
            .ok()?;
        let on_borders =
            path.places.into_iter().filter(|&waypoint| waypoint >= self.pieces.rectangles.len());
        let mut points: Vec<_> =
            on_borders.map(|waypoint| self.waypoints.points()[waypoint]).collect();
        points.push(to.map(|along| along as f64));
        points.dedup();
        Some(points)
    }
}

/// Gives each rectangle to the right of one or below it, with the two cells at the middle of their border.
fn borders(
    pieces: &Pieces,
    Rectangle { from, to, .. }: &Rectangle,
) -> Vec<(usize, [[usize; 2]; 2])> {
    let right = (from[1]..to[1]).map(|y| [[to[0] - 1, y], [to[0], y]]);
    let below = (from[0]..to[0]).map(|x| [[x, to[1] - 1], [x, to[1]]]);
    let mut crossings = BTreeMap::<_, Vec<_>>::new();
    for cells in right.chain(below) {
        if let Some(other) = pieces.owner(cells[1]) {
            crossings.entry(other).or_default().push(cells);
        }
    }
    crossings.into_iter().map(|(other, all)| (other, all[all.len() / 2])).collect()
}

/// The open ground, less a margin along the walls so that a path which is pulled tight never touches one. It knows
/// nothing of mud.
pub(super) fn mesh(grid: &Grid, size: [usize; 2]) -> NavMesh {
    // On this finer lattice, an even cell is the middle of a tile, and an odd one is the gap between two.
    let is_open = |[x, y]: [usize; 2]| {
        let tiles = [x / 2, x.div_ceil(2)].map(|x| [[x, y / 2], [x, y.div_ceil(2)]]);
        u8::from(tiles.as_flattened().iter().all(|&tile| grid.cost(tile) != Grid::WALL))
    };
    let pieces = Pieces::cut(size.map(|tiles| 2 * tiles - 1), is_open);
    let corners = pieces
        .rectangles
        .iter()
        .flat_map(|&Rectangle { from, to, .. }| [from, [to[0], from[1]], to, [from[0], to[1]]]);
    let corners = Vec::from_iter(BTreeSet::from_iter(corners));
    // Polygons are joined where they share both ends of an edge, so each takes in its neighbours' corners too.
    let polygon = |&Rectangle { from, to, .. }: &Rectangle| {
        let around = ((from[0]..to[0]).map(|x| [x, from[1]]))
            .chain((from[1]..to[1]).map(|y| [to[0], y]))
            .chain((from[0] + 1..=to[0]).rev().map(|x| [x, to[1]]))
            .chain((from[1] + 1..=to[1]).rev().map(|y| [from[0], y]));
        around.filter_map(|point| corners.binary_search(&point).ok()).collect()
    };
    let along =
        |line: usize| (line / 2) as f64 + if line.is_multiple_of(2) { -REACH } else { REACH };
    let vertices: Vec<Point> = corners.iter().map(|corner| corner.map(along)).collect();
    let polygons: Vec<_> = pieces.rectangles.iter().map(polygon).collect();
    NavMesh::new(&vertices, &polygons).expect("rectangles that do not overlap make a mesh")
}
