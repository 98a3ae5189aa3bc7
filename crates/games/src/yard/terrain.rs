//! A map made ready for questions: what is near, what can be reached, and what can be seen. None of those costs more on
//! a larger map.

use std::sync::OnceLock;

use tickwright_search::path::{Graph, Grid, Heuristic, NavMesh, Pathfinder, Point};

use super::map::{Map, Object};
use super::ways::{self, WaypointGraph};

/// What agents find their way on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Paths {
    Grid,
    Waypoints,
    Mesh,
}

impl Paths {
    /// The values of the option `paths`, the default first.
    pub const NAMES: [&str; 3] = ["grid", "waypoints", "mesh"];

    pub fn named(name: &str) -> Self {
        match name {
            "waypoints" => Self::Waypoints,
            "mesh" => Self::Mesh,
            _ => Self::Grid,
        }
    }
}

/// The side of a bucket, in tiles.
const BUCKET: usize = 8;

pub(super) fn distance(from: Point, to: Point) -> f64 {
    Heuristic::Euclidean.distance(from, to)
}

/// A tile's centre is at its whole column and row.
pub(super) fn cell(point: Point) -> [usize; 2] {
    point.map(|along| if along < -0.5 { usize::MAX } else { (along + 0.5) as usize })
}

pub(super) fn centre(cell: [usize; 2]) -> Point {
    cell.map(|along| along as f64)
}

/// Numbers, filed by where their owners are.
#[derive(Clone, Debug)]
pub(super) struct Buckets {
    size: [usize; 2],
    lists: Vec<Vec<(usize, Point)>>,
}

impl Buckets {
    pub fn new(tiles: [usize; 2]) -> Self {
        let size = tiles.map(|tiles| tiles.div_ceil(BUCKET));
        Self { lists: vec![Vec::new(); size[0] * size[1]], size }
    }

    fn of(&self, point: Point) -> [usize; 2] {
        [0, 1].map(|axis| ((point[axis] + 0.5) as usize / BUCKET).min(self.size[axis] - 1))
    }

    pub fn refill(&mut self, points: impl Iterator<Item = (usize, Point)>) {
        for list in &mut self.lists {
            list.clear();
        }
        for (number, point) in points {
            let [x, y] = self.of(point);
            self.lists[y * self.size[0] + x].push((number, point));
        }
    }

    /// Finds all that lie within a radius of a point, the nearest first, each with its distance.
    pub fn within(&self, radius: f64, around: Point) -> Vec<(usize, f64)> {
        let [from, to] = [-radius, radius].map(|reach| self.of(around.map(|along| along + reach)));
        let lists =
            (from[1]..=to[1]).flat_map(|y| &self.lists[y * self.size[0]..][from[0]..=to[0]]);
        let mut found: Vec<_> = lists
            .flatten()
            .map(|&(number, point)| (number, distance(around, point)))
            .filter(|found| found.1 <= radius)
            .collect();
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    }
}

pub(super) struct Terrain {
    pub name: String,
    pub map: Map,
    pub grid: Grid,
    /// Each node's region. Nodes that are joined have the same number, and a wall has 0.
    regions: Vec<u32>,
    /// Posts and objects, each with where it is. A post has no object.
    pub marks: Vec<(Point, Option<Object>)>,
    pub near_marks: Buckets,
    pub loot: Option<Point>,
    /// These two are made when a match first asks for them.
    waypoints: OnceLock<WaypointGraph>,
    mesh: OnceLock<NavMesh>,
}

impl Terrain {
    pub fn new(name: &str, map: Map) -> Self {
        let grid = map.grid();
        let objects = map.objects();
        let mut regions = vec![0; grid.size()];
        for (seed, region) in
            (0..grid.size()).zip(1..).filter(|&(seed, _)| grid.cost(grid.cell(seed)) != Grid::WALL)
        {
            let mut open = vec![seed];
            while let Some(node) = open.pop() {
                if regions[node] == 0 {
                    regions[node] = region;
                    grid.edges(node, |next, _| open.extend((regions[next] == 0).then_some(next)));
                }
            }
        }
        let is_mark = |&(_, tile): &([usize; 2], char)| tile == '+' || objects.contains_key(&tile);
        let marks: Vec<_> = map
            .tiles()
            .filter(is_mark)
            .map(|(cell, tile)| (centre(cell), objects.get(&tile).copied().cloned()))
            .collect();
        let mut near_marks = Buckets::new(map.size());
        near_marks.refill(marks.iter().map(|(point, _)| *point).enumerate());
        let loot = map.tiles().find(|&(_, tile)| tile == '$').map(|(cell, _)| centre(cell));
        Self {
            name: name.to_owned(),
            map,
            grid,
            regions,
            marks,
            near_marks,
            loot,
            waypoints: OnceLock::new(),
            mesh: OnceLock::new(),
        }
    }

    /// Gives the points to walk through from one place to the middle of another's tile, or none if there is no way.
    pub fn path(
        &self,
        finder: &mut Pathfinder,
        paths: Paths,
        from: Point,
        to: Point,
    ) -> Vec<Point> {
        let Self { grid, map, .. } = self;
        let found = match paths {
            Paths::Grid => {
                let path = grid.path(finder, cell(from), cell(to), map.paths, map.heuristic);
                path.ok().map(|path| without_start(path.places.into_iter().map(centre)))
            }
            Paths::Waypoints => {
                let graph = self.waypoints.get_or_init(|| WaypointGraph::new(grid, map.size()));
                graph.path(finder, cell(from), cell(to), map.paths)
            }
            Paths::Mesh => {
                let mesh = self.mesh.get_or_init(|| ways::mesh(grid, map.size()));
                // A wall that was painted beside an agent can leave it in the margin.
                let start = if mesh.locate(from).is_some() { from } else { centre(cell(from)) };
                let path = mesh.path(finder, start, centre(cell(to)), map.paths);
                path.ok().map(|path| without_start(path.places.into_iter()))
            }
        };
        found.unwrap_or_default()
    }

    /// Why there is no way between two points, if there is none.
    pub fn check_way(&self, from: Point, to: Point) -> Result<(), String> {
        let region = |point| self.grid.node(cell(point)).map_or(0, |node| self.regions[node]);
        match (region(from), region(to)) {
            (_, 0) => Err("that place is in a wall, or off the map".to_owned()),
            (ours, theirs) if ours != theirs => Err("there is no way there".to_owned()),
            _ => Ok(()),
        }
    }

    /// Walls and hedges block the view, and so a hedge hides whoever is in it.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let steps = (4.0 * distance(from, to)).ceil() as u32;
        (1..=steps).all(|step| {
            let tile = cell([0, 1].map(|axis| {
                from[axis] + (to[axis] - from[axis]) * f64::from(step) / f64::from(steps)
            }));
            tile == cell(from) || !matches!(self.map.tile(tile), '#' | '%')
        })
    }
}

/// An agent need not go back to where its path starts, unless that is the goal too.
fn without_start(points: impl ExactSizeIterator<Item = Point>) -> Vec<Point> {
    let skipped = usize::from(points.len() > 1);
    points.skip(skipped).collect()
}
