//! Convex polygons that can be walked, and paths that are pulled tight through them.

use std::collections::BTreeMap;
use std::fmt;

use super::{Heuristic, Method, NoWay, Path, Pathfinder, Point, Waypoints};

/// Two polygons are joined where they share both ends of an edge.
///
/// The polygons on the way are chosen by the distances between their centres, and the path is the shortest through
/// those. Where polygons differ much in size, a shorter one may run through others.
#[derive(Clone, Debug)]
pub struct NavMesh {
    /// The corners of each polygon, anticlockwise.
    polygons: Vec<Vec<Point>>,
    centres: Waypoints,
    /// For each step from one polygon into another, this holds the left and the right end of their shared edge.
    portals: BTreeMap<[usize; 2], [Point; 2]>,
}

/// A polygon that cannot be part of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadMesh {
    /// The place of the bad polygon among those that were given.
    pub polygon: usize,
    why: &'static str,
}

impl fmt::Display for BadMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "polygon {} {}", self.polygon, self.why)
    }
}

impl std::error::Error for BadMesh {}

const SLACK: f64 = 1e-9;

/// Positive if `point` is to the left of the line from `from` to `to`.
fn side(from: Point, to: Point, point: Point) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn contains(polygon: &[Point], point: Point) -> bool {
    edges(polygon).all(|(from, to)| side(from, to, point) >= -SLACK)
}

impl NavMesh {
    /// Each polygon lists its corners, by their places in `vertices`, in either direction.
    ///
    /// # Errors
    /// Names a polygon that is not convex, has no area, lacks a vertex, or overlaps another along an edge.
    pub fn new(vertices: &[Point], polygons: &[Vec<usize>]) -> Result<Self, BadMesh> {
        let mut mesh =
            Self { polygons: Vec::new(), centres: Waypoints::default(), portals: BTreeMap::new() };
        let mut owners = BTreeMap::new();
        for (polygon, corners) in polygons.iter().enumerate() {
            let bad = |why| BadMesh { polygon, why };
            let mut corners = corners.clone();
            let mut points = corners
                .iter()
                .map(|&corner| vertices.get(corner).copied())
                .collect::<Option<Vec<_>>>()
                .ok_or(bad("names a vertex that is not there"))?;
            let area: f64 = edges(&points).map(|(from, to)| side(points[0], from, to)).sum();
            if !area.is_finite() || area.abs() <= SLACK {
                return Err(bad("has no area"));
            } else if area < 0.0 {
                corners.reverse();
                points.reverse();
            }
            if !points.iter().all(|&point| contains(&points, point)) {
                return Err(bad("is not convex"));
            }
            mesh.centres.add([0, 1].map(|axis| {
                points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64
            }));
            for (right, left) in edges(&corners) {
                if owners.insert((right, left), polygon).is_some() {
                    return Err(bad("overlaps another"));
                }
                if let Some(&other) = owners.get(&(left, right)) {
                    for (from, to, ends) in
                        [(polygon, other, [left, right]), (other, polygon, [right, left])]
                    {
                        mesh.centres.link(from, to, 1.0);
                        mesh.portals.insert([from, to], ends.map(|end| vertices[end]));
                    }
                }
            }
            mesh.polygons.push(points);
        }
        Ok(mesh)
    }

    /// The first polygon that holds a point. It looks at each in turn.
    pub fn locate(&self, point: Point) -> Option<usize> {
        self.polygons.iter().position(|polygon| contains(polygon, point))
    }

    /// The two ends, and each corner that the path bends around. Its cost is its length.
    ///
    /// # Errors
    /// Says why there is no path.
    pub fn path(
        &self,
        finder: &mut Pathfinder,
        start: Point,
        goal: Point,
        method: Method,
    ) -> Result<Path<Point>, NoWay> {
        let [first, last] = [start, goal].map(|point| self.locate(point).unwrap_or(usize::MAX));
        let corridor = self.centres.path(finder, first, last, method)?.places;
        let portals: Vec<_> =
            corridor.array_windows().map(|pair| self.portals[pair]).chain([[goal; 2]]).collect();
        let places = pull_tight(start, &portals);
        Ok(Path {
            cost: places
                .array_windows()
                .map(|&[from, to]| Heuristic::Euclidean.distance(from, to))
                .sum(),
            places,
        })
    }
}

/// The funnel algorithm. The last portal is the goal.
fn pull_tight(start: Point, portals: &[[Point; 2]]) -> Vec<Point> {
    let mut places = vec![start];
    let mut apex = start;
    let mut next = 0;
    // The funnel's left and right ends, each with the place of its portal.
    let mut funnel = [(start, 0); 2];
    while let Some(portal) = portals.get(next) {
        next += 1;
        for (hand, inwards) in [(0, -1.0), (1, 1.0)] {
            let (own, _) = funnel[hand];
            let (other, after) = funnel[1 - hand];
            if inwards * side(apex, own, portal[hand]) < 0.0 {
                continue;
            }
            if other == apex || inwards * side(apex, other, portal[hand]) <= SLACK {
                funnel[hand] = (portal[hand], next);
                continue;
            }
            places.push(other);
            apex = other;
            funnel = [(other, after); 2];
            next = after;
            break;
        }
    }
    places.extend(portals.last().map(|[goal, _]| *goal));
    places.dedup();
    places
}
