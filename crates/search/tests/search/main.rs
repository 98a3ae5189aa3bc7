//! Each search against known answers, and against the plainest way to get them.
#![allow(clippy::unwrap_used)]

mod games;
mod local;
mod paths;
mod peer;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use games::{Graph, Nim, Place};
use rand::SeedableRng;
use tickwright_search::*;

fn ample() -> Budget {
    Budget::of(u64::MAX)
}

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

fn won(game: &impl Game, seat: usize) -> f64 {
    game.outcome().map_or(0.5, |outcome| outcome.score(seat))
}

/// The textbook definition.
fn plain(
    game: &Graph,
    seat: usize,
    depth: u32,
    luck: Luck,
    evaluate: &dyn Fn(&Graph) -> f64,
) -> f64 {
    let Some(mover) = game.to_move().filter(|_| depth > 0 || game.is_chance()) else {
        return evaluate(game);
    };
    let values = game.here().next.iter().map(|&next| {
        (
            next,
            plain(
                &Graph(game.0.clone(), next),
                seat,
                depth - u32::from(!game.is_chance()),
                luck,
                evaluate,
            ),
        )
    });
    match (game.is_chance(), luck) {
        (true, Luck::Average) => values.map(|(next, value)| game.probability(next) * value).sum(),
        (true, Luck::Optimistic) => values.map(|(_, value)| value).fold(f64::MIN, f64::max),
        (false, _) if mover == seat => values.map(|(_, value)| value).fold(f64::MIN, f64::max),
        _ => values.map(|(_, value)| value).fold(f64::MAX, f64::min),
    }
}

#[test]
fn pruning_ordering_and_the_table_never_change_the_value() {
    let mut steps = [0; 2];
    for seed in 0..240 {
        let game = Graph::random(seed, if seed % 2 == 0 { 0.0 } else { 0.25 });
        let depth = 1 + seed as u32 % 5;
        let seat = game.here().mover;
        let luck = [Luck::Average, Luck::Optimistic, Luck::Pessimistic][seed as usize % 3];
        let worth = |game: &Graph, depth| plain(game, seat, depth, luck, &|game| game.value(seat));
        for (prunes, slots, bounds) in
            [(false, 0, None), (true, 3, None), (true, 999, Some((-9.0, 9.0)))]
        {
            let mut search = Minimax::to_depth(depth);
            search.prunes = prunes;
            search.table_slots = slots;
            search.bounds = bounds;
            search.luck = luck;
            let analysis = search.search(&game, &ample(), Graph::value);
            let best = analysis.best().unwrap();
            for value in [best.value, worth(&Graph(game.0.clone(), best.chosen), depth - 1)] {
                assert!((value - worth(&game, depth)).abs() < 1e-9, "seed {seed}, {search:?}");
            }
            assert_eq!(analysis.line[0], best.chosen);
            steps[usize::from(prunes)] += if slots == 3 { 0 } else { analysis.steps };
        }
    }
    assert!(steps[1] < steps[0] / 2, "{steps:?}");
}

#[test]
fn over_several_deals_a_move_is_worth_its_mean() {
    for seed in 0..40 {
        let first = Graph::random(seed, 0.1);
        let other =
            first.0.iter().map(|place| Place { value: (place.value * 7.0) % 5.0, ..place.clone() });
        let seat = first.here().mover;
        let deals = [first.clone(), Graph(other.collect(), 0)];
        for found in Minimax::to_depth(4).search_deals(&deals, &ample(), Graph::value).candidates {
            let [a, b] = deals.each_ref().map(|deal| {
                plain(&Graph(deal.0.clone(), found.chosen), seat, 3, Luck::Average, &|game| {
                    game.value(seat)
                })
            });
            assert!((found.value - (a + b) / 2.0).abs() < 1e-9, "seed {seed}");
        }
    }
}

#[test]
fn the_drawn_tree_shows_each_cut_off_and_is_the_deepest_pass_that_fits() {
    let place = |mover, value, next: &[usize]| Place {
        mover,
        value,
        next: next.to_vec(),
        is_chance: false,
    };
    let mut places = vec![place(0, 0.0, &[1, 2]), place(1, 1.0, &[3, 4]), place(1, 0.0, &[5, 6])];
    places.extend([3.0, 12.0, 2.0, 99.0].map(|value| place(0, value, &[])));
    let game = Graph(places.into(), 0);
    let mut search = Minimax::to_depth(2);
    let mut drawn = |most| {
        search.most_drawn = most;
        let tree = search.search(&game, &ample(), Graph::value).tree;
        tree.iter()
            .map(|visit| (visit.from, visit.role, visit.window.0, visit.value))
            .collect::<Vec<_>>()
    };
    let none = f64::NEG_INFINITY;
    assert_eq!(
        drawn(7),
        [
            (None, Role::Max, none, 3.0),
            (Some((0, 1)), Role::Min, none, 3.0),
            (Some((1, 3)), Role::Leaf, none, 3.0),
            (Some((1, 4)), Role::Leaf, none, 12.0),
            (Some((0, 2)), Role::Min, 3.0, 2.0),
            (Some((4, 5)), Role::Leaf, 3.0, 2.0),
            (Some((4, 6)), Role::AlphaCut, 3.0, 0.0),
        ]
    );
    assert_eq!((drawn(6).len(), drawn(0).len()), (3, 0));
}

#[test]
fn a_monte_carlo_tree_that_is_full_goes_on_refining_what_it_has() {
    let mut small = Mcts::default();
    small.most_edges = 5;
    let analysis = small.search::<Nim>(&Nim(4, 0), &Budget::of(500), &mut rng(1));
    assert_eq!(
        (analysis.line[0], analysis.candidates.iter().map(|found| found.visits).sum()),
        (3, 500u64)
    );
}

#[test]
fn max_n_is_minimax_when_two_seats_are_opposed_and_lets_a_third_look_after_itself() {
    for seed in 0..60 {
        let game = Graph::random(seed, 0.2);
        let seat = game.here().mover;
        let found = max_n(&game, 3, &ample(), |game| [game.value(0), game.value(1)]);
        assert!(
            (found.best().unwrap().value
                - plain(&game, seat, 3, Luck::Average, &|game| game.value(seat)))
            .abs()
                < 1e-9
        );
    }
    let place = |mover, next: &[usize]| Place { mover, next: next.to_vec(), ..Place::default() };
    let game = Graph(
        [place(0, &[1, 2]), place(0, &[]), place(2, &[3, 4]), place(0, &[]), place(0, &[])].into(),
        0,
    );
    let values = [[0.0; 3], [1.0, 0.0, 0.0], [0.0; 3], [-5.0, 9.0, 1.0], [5.0, 0.0, 2.0]];
    assert_eq!(
        max_n(&game, 2, &ample(), |game| values[game.1])
            .best()
            .map(|best| (best.chosen, best.value)),
        Some((2, 5.0))
    );
}

#[test]
fn every_search_finds_the_one_winning_move_from_seven_matches() {
    let game = Nim(7, 0);
    let budget = Budget::of(3000);
    let one_tree =
        |budget: &Budget, rng: &mut Rng| Mcts::default().search::<Nim>(&game, budget, rng);
    let threaded = || Mcts::threaded(3, &budget, &mut rng(1), one_tree);
    let found = [
        Minimax::to_depth(99).search(&game, &budget, won),
        Mcts::default().search::<Nim>(&game, &budget, &mut rng(1)),
        threaded(),
        Vegas::with_length(9)
            .search(&game, &budget, &mut rng(1), |game: &Nim, seat| won(game, seat)),
    ];
    assert_eq!(
        found.each_ref().map(|analysis| (analysis.best().unwrap().chosen, analysis.line[0])),
        [(2, 2); 4]
    );
    assert!(found[0].steps < 200 && found[1..].iter().all(|analysis| analysis.steps == 3000));
    assert_eq!(found[2], threaded());
}

#[test]
fn monte_carlo_weighs_chance_by_its_odds() {
    let place = |is_chance, value, next: &[usize]| Place {
        mover: 0,
        is_chance,
        value,
        next: next.to_vec(),
    };
    let mut places = vec![place(false, 0.0, &[1]), place(true, 0.0, &[2, 8])];
    places.extend((2..9).map(|end| place(false, f64::from(end - 5), &[])));
    let game = Graph(places.into(), 0);
    let budget = Budget::of(4000);
    for analysis in [
        Mcts::default().search::<Graph>(&game, &budget, &mut rng(1)),
        Vegas::with_length(1)
            .search(&game, &budget, &mut rng(1), |game: &Graph, seat| won(game, seat)),
    ] {
        assert!((analysis.best().unwrap().value - 0.8).abs() < 0.03, "{analysis:?}");
    }
}

#[test]
fn the_solver_is_never_wrong_on_any_budget_and_with_enough_finds_every_win() {
    for heap in 1..18 {
        assert_eq!(
            prove_win(&Nim(heap, 0), 99, &ample(), &mut rng(heap.into()), |_| true)
                .line
                .first()
                .copied(),
            Some((heap - 1) % 4).filter(|&taken| taken > 0)
        );
    }
    assert_eq!(prove_win(&Nim(7, 0), 99, &ample(), &mut rng(1), |game| game.0 != 1).best(), None);
    for seed in 0..200 {
        let game = Graph::random(seed, 0.2);
        let steps = if seed % 2 == 0 { u64::MAX } else { seed };
        let is_won = |game: &Graph, seat, depth| {
            plain(game, seat, depth, Luck::Pessimistic, &|game| won(game, seat)) == 1.0
        };
        match prove_win(&game, 7, &Budget::of(steps), &mut rng(seed), |_| true).best() {
            Some(&Candidate { chosen, .. }) => {
                assert!(is_won(&Graph(game.0.clone(), chosen), game.here().mover, 6), "seed {seed}")
            }
            None => assert!(steps == seed || !is_won(&game, game.here().mover, 7), "seed {seed}"),
        }
    }
}

#[test]
fn a_search_that_is_cancelled_or_out_of_time_still_gives_a_legal_move() {
    let game = Nim(200, 0);
    let mut cancelled = ample();
    let mut late = ample();
    cancelled.cancel = Some(Arc::new(AtomicBool::new(true)));
    late.deadline = Some(std::time::Instant::now());
    for budget in [cancelled, late, Budget::of(0)] {
        for analysis in [
            Minimax::to_depth(99).search(&game, &budget, won),
            max_n(&game, 99, &budget, |_| [0.0; 2]),
            Mcts::default().search::<Nim>(&game, &budget, &mut rng(1)),
            Vegas::with_length(5).search(&game, &budget, &mut rng(1), |_: &Nim, _| 0.0),
        ] {
            assert_eq!(
                (analysis.steps, analysis.candidates.len(), &analysis.line[..]),
                (0, 3, &[1][..])
            );
        }
        assert_eq!(prove_win(&game, 999, &budget, &mut rng(1), |_| true).best(), None);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn iterative_deepening_visits_the_leaves_of_the_worked_example() {
    let text = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/data/games/deepening.json"
    ))
    .unwrap();
    let example: serde_json::Value = serde_json::from_str(&text).unwrap();
    let names: Vec<_> = example["h"].as_object().unwrap().keys().collect();
    let place_of =
        |name: &serde_json::Value| names.iter().position(|known| name == *known).unwrap();
    let mut places = vec![Place::default(); names.len()];
    for (place, name) in names.iter().enumerate() {
        let next: Vec<_> =
            example["children"][name].as_array().into_iter().flatten().map(place_of).collect();
        for &child in next.iter() {
            places[child].mover = 1 - places[place].mover;
        }
        places[place].value = example["h"][name].as_f64().unwrap();
        places[place].next = next;
    }
    let game = Graph(places.into(), place_of(&example["root"]));
    let mut expected = Vec::new();
    for (depth, known) in (1..).zip(example["expected"].as_array().unwrap()) {
        let mut leaves = Vec::new();
        let analysis = Minimax::to_depth(depth)
            .search(&game, &ample(), |game, seat| (leaves.push(game.1), game.value(seat)).1);
        expected.extend(known["leaves_in_order"].as_array().unwrap().iter().map(place_of));
        let best = analysis.best().unwrap();
        assert_eq!(
            (&leaves, best.chosen, best.value),
            (&expected, place_of(&known["best_move"]), known["root_value"].as_f64().unwrap()),
            "depth {depth}"
        );
    }
}
