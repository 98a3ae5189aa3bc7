//! The yard keeps the promises of a real-time world, and every kind of path gets there without touching a wall.

use rand::{RngExt, SeedableRng};
use tickwright_runtime::Sources;
use tickwright_search::path::Pathfinder;
use tickwright_world::Rng;
use tickwright_world::data::File;

use super::map::Map;
use super::terrain::{Paths, Terrain, cell, centre, distance};

#[test]
fn conforms() {
    let starter = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    tickwright_world::conformance::check_with(&super::world(), &starter, &[], 1).unwrap();
}

#[test]
fn every_kind_of_path_joins_the_same_tiles_and_stays_clear_of_walls() {
    let rng = &mut Rng::seed_from_u64(1);
    let mut walked = [0.0; 3];
    for walls in [0.05, 0.15, 0.3, 0.4].repeat(5) {
        let row = |_| (0..23).map(|_| if rng.random_bool(walls) { '#' } else { '.' }).collect();
        let rows: Vec<String> = (0..17).map(row).collect();
        let text = format!("Map(format: 1, rows: {rows:?})");
        let terrain = Terrain::new("", Map::read(&File::new("map", &text)).unwrap());
        let open: Vec<_> =
            terrain.map.tiles().filter(|tile| tile.1 != '#').map(|tile| centre(tile.0)).collect();
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| open[rng.random_range(0..open.len())]);
            for (kind, paths) in
                [Paths::Grid, Paths::Waypoints, Paths::Mesh].into_iter().enumerate()
            {
                let path = terrain.path(&mut Pathfinder::default(), paths, from, to);
                assert_eq!(
                    path.last(),
                    terrain.check_way(from, to).ok().map(|()| &to),
                    "{paths:?} {rows:#?}"
                );
                for [a, b] in [&[from], &path[..]].concat().array_windows() {
                    walked[kind] += distance(*a, *b);
                    for step in 0..=200 {
                        let at = [0, 1]
                            .map(|axis| a[axis] + (b[axis] - a[axis]) * f64::from(step) / 200.0);
                        assert_ne!(
                            terrain.map.tile(cell(at)),
                            '#',
                            "{paths:?} from {a:?} to {b:?} in {rows:#?}"
                        );
                    }
                }
            }
        }
    }
    let [grid, waypoints, mesh] = walked;
    assert!(grid > 4000.0 && waypoints < 1.25 * grid && mesh < grid, "{walked:?}");
}
