//! Path search.

use rand::{RngExt, SeedableRng};
use tickwright_search::Rng;
use tickwright_search::path::*;

use crate::peer;

#[test]
fn on_random_maps_a_star_costs_the_same_as_dijkstra_and_the_pathfinding_crate() {
    let rng = &mut Rng::seed_from_u64(1);
    let finder = &mut Pathfinder::default();
    let mut found = 0;
    for round in 0..300 {
        let side = rng.random_range(2..30);
        let grid = peer::random_grid(side, round % 2 == 0, rng);
        let [start, goal] = [(); 2].map(|()| [(); 2].map(|()| rng.random_range(0..side)));
        let expected = peer::cost(&grid, start, goal);
        let mut cost = |grid: &Grid, method, heuristic| {
            grid.path(finder, start, goal, method, heuristic).ok().map(|path| path.cost)
        };
        let is_same = |a: Option<f64>, b: Option<f64>| {
            a.is_some() == b.is_some() && a.zip(b).is_none_or(|(a, b)| (a - b).abs() < 1e-6)
        };
        for (method, heuristic) in [
            (Method::AStar, Heuristic::Octile),
            (Method::AStar, Heuristic::Euclidean),
            (Method::Dijkstra, Heuristic::Manhattan),
        ] {
            assert!(is_same(cost(&grid, method, heuristic), expected), "{round}");
        }
        let greedy = cost(&grid, Method::Greedy, Heuristic::Octile);
        assert!(
            greedy.is_some() == expected.is_some() && greedy.map(|cost| cost + 1e-6) >= expected
        );
        let square = grid.without_diagonals();
        assert!(is_same(
            cost(&square, Method::AStar, Heuristic::Manhattan),
            cost(&square, Method::Dijkstra, Heuristic::Manhattan)
        ));
        found += usize::from(expected.is_some());
    }
    assert!((100..250).contains(&found), "{found}");
}

#[test]
fn no_way_says_why_and_a_star_explores_less_than_dijkstra() {
    let mut grid = Grid::new(20, 20);
    let finder = &mut Pathfinder::default();
    let mut explored = |method| {
        grid.path(finder, [10, 10], [19, 13], method, Heuristic::Octile)
            .map(|_| finder.explored().len())
            .unwrap()
    };
    assert!(explored(Method::AStar) < 30 && explored(Method::Dijkstra) > 200);
    for y in 0..20 {
        grid.set([5, y], Grid::WALL);
    }
    let whys = [([5, 0], [0, 0]), ([0, 0], [20, 0]), ([0, 0], [9, 9])].map(|(start, goal)| {
        grid.path(finder, start, goal, Method::AStar, Heuristic::Octile).unwrap_err()
    });
    assert_eq!(whys, [NoWay::BadStart, NoWay::BadGoal, NoWay::Unreachable]);
}

#[test]
fn waypoints_go_round_a_dear_link_and_not_against_a_one_way() {
    let mut roads = Waypoints::default();
    let finder = &mut Pathfinder::default();
    let [a, b, c] = [[0.0, 0.0], [3.0, 4.0], [6.0, 0.0]].map(|point| roads.add(point));
    for (from, to, weight) in [(a, c, 2.0), (a, b, 1.0), (b, c, 1.0)] {
        roads.link(from, to, weight);
    }
    let path = roads.path(finder, roads.nearest([0.5, 0.5]).unwrap(), c, Method::AStar).unwrap();
    assert_eq!((path.places, path.cost), (vec![a, b, c], 10.0));
    assert_eq!(roads.path(finder, c, a, Method::AStar), Err(NoWay::Unreachable));
}

/// A square for each open cell, half of them listed backwards.
fn mesh_of(grid: &Grid, side: usize) -> NavMesh {
    let vertices: Vec<_> = (0..(side + 1).pow(2))
        .map(|place| [(place % (side + 1)) as f64, (place / (side + 1)) as f64])
        .collect();
    let squares = (0..side * side)
        .map(|node| grid.cell(node))
        .filter(|&cell| grid.cost(cell) > 0)
        .map(|[x, y]| {
            let corners =
                [0, 1, side + 2, side + 1].map(|offset| y * (side + 1) + x + offset).into_iter();
            if x % 2 == 0 { corners.collect() } else { corners.rev().collect() }
        });
    NavMesh::new(&vertices, &squares.collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_mesh_path_bends_only_at_corners_and_never_leaves_the_mesh() {
    let mut bend = Grid::new(3, 3);
    let finder = &mut Pathfinder::default();
    for cell in [[1, 0], [1, 1]] {
        bend.set(cell, Grid::WALL);
    }
    let path = mesh_of(&bend, 3).path(finder, [0.5, 0.5], [2.5, 0.5], Method::AStar).unwrap();
    assert_eq!(path.places, [[0.5, 0.5], [1.0, 2.0], [2.0, 2.0], [2.5, 0.5]]);

    let rng = &mut Rng::seed_from_u64(2);
    for round in 0..300 {
        let grid = peer::random_grid(9, false, rng).without_diagonals();
        let mesh = mesh_of(&grid, 9);
        let cells = [(); 2].map(|()| [(); 2].map(|()| rng.random_range(0..9)));
        let by_cells =
            grid.path(finder, cells[0], cells[1], Method::Dijkstra, Heuristic::Manhattan);
        let [start, goal] = cells.map(|cell| cell.map(|along| along as f64 + 0.5));
        let path = mesh.path(finder, start, goal, Method::AStar);
        assert_eq!(path.as_ref().err(), by_cells.as_ref().err());
        let Ok(path) = path else { continue };
        assert!(path.cost <= by_cells.unwrap().cost + 1e-9 && path.places.last() == Some(&goal));
        for &[from, to] in path.places.array_windows() {
            let along = |step: u8| {
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / 50.0)
            };
            assert!((0..=50).all(|step| mesh.locate(along(step)).is_some()), "{round}: {path:?}");
        }
    }
}

#[test]
fn a_bad_polygon_is_named() {
    let vertices = [[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]];
    for (second, why) in [
        (vec![0, 1, 2, 3], "is not convex"),
        (vec![0, 1], "has no area"),
        (vec![0, 1, 9], "names a vertex"),
        (vec![0, 1, 2], "overlaps"),
    ] {
        assert!(
            NavMesh::new(&vertices, &[vec![0, 1, 3], second])
                .unwrap_err()
                .to_string()
                .starts_with(&format!("polygon 1 {why}"))
        );
    }
}

#[test]
fn a_search_that_is_spread_over_ticks_finds_the_same_path_within_each_budget() {
    let rng = &mut Rng::seed_from_u64(2);
    for _ in 0..100 {
        let grid = peer::random_grid(12, true, rng);
        let mut queue = PathQueue::default();
        let questions = [(); 4].map(|()| [(); 2].map(|()| rng.random_range(0..144)));
        for (asker, [start, goal]) in questions.into_iter().enumerate() {
            queue.ask(asker, start, goal);
        }
        queue.next_found(&grid, Method::Dijkstra, |_, _| 0.0, &mut 1);
        queue.retain(|&asker| asker != 0);
        for (asker, [start, goal]) in questions.into_iter().enumerate().skip(1) {
            let mut finder = Pathfinder::default();
            let at_once = finder.find(&grid, start, goal, Method::Dijkstra, |_| 0.0);
            let (ticks, found) = (1..200)
                .find_map(|ticks| {
                    Some((ticks, queue.next_found(&grid, Method::Dijkstra, |_, _| 0.0, &mut 5)?))
                })
                .unwrap();
            assert_eq!(found, (asker, at_once));
            assert!(5 * ticks >= finder.explored().len());
        }
    }
}
