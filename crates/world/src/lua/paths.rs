//! `paths`: path search for a world's rules. Each function is given its whole map as plain data, and the last map of each
//! kind is kept ready.

use std::sync::Mutex;

use tickwright_runtime::Value;
use tickwright_runtime::guarded::{Native, Natives};
use tickwright_search::path::{
    Grid, Heuristic, Method, NavMesh, NoWay, Pathfinder, Point, Waypoints,
};

use super::lock::locked;

const MOST_TILES: usize = 2048 * 2048;

/// Gives the points after the start, and what the way costs.
type Find<Map> = fn(&Map, &mut Pathfinder, Point, Point) -> Result<(Vec<Point>, f64), NoWay>;

pub(super) fn natives() -> Natives {
    vec![
        ("on_grid", native("on_grid", grid, across_grid)),
        ("on_waypoints", native("on_waypoints", waypoints, along_waypoints)),
        ("on_mesh", native("on_mesh", mesh, across_mesh)),
    ]
}

fn native<Map: Send + 'static>(
    name: &'static str,
    read: fn(&Value) -> Result<Map, String>,
    find: Find<Map>,
) -> Native {
    let ready = Mutex::new((None::<(Value, Map)>, Pathfinder::default()));
    Box::new(move |args| {
        let mistake = |why: &str| format!("in `paths.{name}(map, from, to)`, {why}");
        let [given, from, to] = args else { return Err(mistake("there must be three arguments")) };
        let (from, to) =
            place(from).zip(place(to)).ok_or_else(|| mistake("`from` and `to` must be points"))?;
        let (kept, finder) = &mut *locked(&ready);
        let (_, map) = match kept {
            Some(same) if same.0 == *given => same,
            _ => kept.insert((given.clone(), read(given).map_err(|why| mistake(&why))?)),
        };
        Ok(match find(map, finder, from, to) {
            Ok((points, cost)) => vec![Value::list(points), cost.into()],
            Err(no_way) => vec![Value::Nil, no_way.to_string().into()],
        })
    })
}

/// Reads a vector, any table with `x` and `y`, or a list of two numbers.
pub(super) fn place(value: &Value) -> Option<Point> {
    match value.as_list() {
        Some([x, y]) => Some([x.as_number()?, y.as_number()?]),
        _ => Some([value.get("x").as_number()?, value.get("y").as_number()?]),
    }
}

fn points_of(map: &Value) -> Result<Vec<Point>, String> {
    let points = map.get("points").as_list().and_then(|points| points.iter().map(place).collect());
    points.ok_or_else(|| "the map's `points` must be a list of points".to_owned())
}

/// Reads a list of lists of places among the points, which Lua counts from 1.
fn lists_in(map: &Value, field: &str, points: usize) -> Result<Vec<Vec<usize>>, String> {
    let point = |number: &Value| super::outcome::seat_in(number, points);
    let list = |list: &Value| list.as_list()?.iter().map(point).collect();
    let lists = map.get(field).as_list().and_then(|lists| lists.iter().map(list).collect());
    lists.ok_or_else(|| format!("the map's `{field}` must be lists of numbers from 1 to {points}"))
}

fn grid(map: &Value) -> Result<Grid, String> {
    let rows = map.get("rows").as_list().and_then(|rows| rows.iter().map(Value::as_text).collect());
    let rows: Vec<_> = rows.ok_or("the map's `rows` must be a list of texts")?;
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    if width * rows.len() > MOST_TILES {
        return Err(format!("the map has more than the limit of {MOST_TILES} tiles"));
    }
    let mut grid = Grid::new(width, rows.len());
    for (y, row) in rows.iter().enumerate() {
        let tiles = row.chars().chain(std::iter::repeat('#'));
        for (x, tile) in tiles.take(width).enumerate() {
            let cost = match map.get("costs").get(tile.encode_utf8(&mut [0; 4])) {
                Value::Nil => Some(if tile == '#' { Grid::WALL } else { 1 }),
                given => given.as_integer().and_then(|cost| cost.try_into().ok()),
            };
            grid.set(
                [x, y],
                cost.ok_or("each of the map's `costs` must be from 1 to 255, or 0 for a wall")?,
            );
        }
    }
    Ok(if map.get("diagonals") == &Value::Bool(false) { grid.without_diagonals() } else { grid })
}

/// A tile is one unit across, with the first one's corner at 0, as `picture:tiles` draws them.
fn across_grid(
    grid: &Grid,
    finder: &mut Pathfinder,
    from: Point,
    to: Point,
) -> Result<(Vec<Point>, f64), NoWay> {
    let tile =
        |point: Point| point.map(|along| if along < 0.0 { usize::MAX } else { along as usize });
    let path = grid.path(finder, tile(from), tile(to), Method::AStar, Heuristic::Octile)?;
    let centres = path.places.iter().skip(1).map(|tile| tile.map(|along| along as f64 + 0.5));
    Ok((centres.collect(), path.cost))
}

fn waypoints(map: &Value) -> Result<Waypoints, String> {
    let points = points_of(map)?;
    let mut graph = Waypoints::default();
    for &point in &points {
        graph.add(point);
    }
    for chain in lists_in(map, "links", points.len())? {
        for &[from, to] in chain.array_windows() {
            graph.link(from, to, 1.0);
            graph.link(to, from, 1.0);
        }
    }
    Ok(graph)
}

fn along_waypoints(
    graph: &Waypoints,
    finder: &mut Pathfinder,
    from: Point,
    to: Point,
) -> Result<(Vec<Point>, f64), NoWay> {
    let first = graph.nearest(from).ok_or(NoWay::BadStart)?;
    let last = graph.nearest(to).ok_or(NoWay::BadGoal)?;
    let path = graph.path(finder, first, last, Method::AStar)?;
    let points = path.places.iter().map(|&waypoint| graph.points()[waypoint]);
    Ok((points.skip_while(|point| *point == from).collect(), path.cost))
}

fn mesh(map: &Value) -> Result<NavMesh, String> {
    let points = points_of(map)?;
    NavMesh::new(&points, &lists_in(map, "polygons", points.len())?).map_err(|bad| {
        format!(
            "the map's polygon {} is not convex, or shares an edge with two others",
            bad.polygon + 1
        )
    })
}

fn across_mesh(
    mesh: &NavMesh,
    finder: &mut Pathfinder,
    from: Point,
    to: Point,
) -> Result<(Vec<Point>, f64), NoWay> {
    let path = mesh.path(finder, from, to, Method::AStar)?;
    Ok((path.places.into_iter().skip(1).collect(), path.cost))
}
