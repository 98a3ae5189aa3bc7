//! What holds in every position of seeded random games, with decks drawn from all the cards.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tickwright_runtime::{Project, Runtime, Spawn};
use tickwright_search::{Budget, Outcome, Rng};
use tickwright_world::engine::Choice;
use tickwright_world::{Host, Rules, Start, TICK};

use super::*;
use crate::markets::{Move, evaluate};

/// Starts every match in one position.
struct Given(Markets);

impl Rules for Given {
    type State = Markets;

    fn start(&self, _: &Start<'_>) -> Result<Markets, tickwright_world::Error> {
        Ok(self.0.clone())
    }
}

fn hosting(game: &Markets) -> Host {
    let game = game.clone();
    let world = crate::markets::put_together(move |_| Ok(Given(game.clone())));
    let mut start = Start::default();
    start.seats = vec![Default::default(); 2];
    Host::new(
        world.load(Data::new(&STARTER, &STARTER)).unwrap().start(&start, true).unwrap(),
        7,
        true,
    )
}

/// Calls `check` before each move. A game that did not end would fail on its count of moves.
fn on_random_positions(games: u64, mut check: impl FnMut(&Markets, &[Move], &mut Rng)) {
    let chains = company(
        "chain",
        "on_purchase: [Return(Weakest(Both))], on_bankruptcy: [Revive(9000), Damage(3, All(Both)), Draw(1)]",
    );
    let cards = catalogue(&chains).cards;
    for seed in 0..games {
        let rng = &mut Rng::seed_from_u64(seed);
        let chain = kind_of(&cards, "chain").unwrap();
        let decks =
            [(); 2].map(|()| {
                (0..30)
                    .map(|place| {
                        if place < seed % 8 {
                            chain
                        } else {
                            rng.random_range(0..cards.len() as u16)
                        }
                    })
                    .collect::<Vec<_>>()
            });
        let mut game = Markets::deal(cards.clone(), [&decks[0], &decks[1]], seed);
        let mut moves = Vec::new();
        for made in 0.. {
            moves.clear();
            game.legal_moves(&mut moves);
            assert!(made < 5000 && moves.is_empty() == game.outcome().is_some());
            let Some(&chosen) = moves.choose(rng) else { break };
            check(&game, &moves, rng);
            game.apply(chosen);
        }
    }
}

#[test]
fn every_legal_move_applies_without_allocating_and_conserves_the_cards() {
    let cards = |game: &Markets| {
        game.sides.map(|side| {
            let on_board =
                side.board.iter().filter(|company| !company.is_copy).map(|company| company.kind);
            let mut kinds: Vec<_> = side
                .deck
                .into_iter()
                .chain(side.discard)
                .chain(side.hand.iter().map(|held| held.kind))
                .chain(on_board)
                .collect();
            kinds.sort_unstable();
            kinds
        })
    };
    on_random_positions(60, |game, legal, _| {
        for &chosen in legal {
            let mut after = None;
            let allocations =
                allocation_counter::measure(|| after.insert(game.clone()).apply(chosen));
            let after = after.unwrap();
            assert_eq!((allocations.count_total, cards(&after)), (0, cards(game)), "{chosen}");
            assert!(
                after.sides.iter().all(|side| side.spendable() >= 0
                    && side.board.iter().all(|company| company.health > 0))
            );
            assert_eq!(chosen.to_string().parse(), Ok(chosen));
        }
    });
}

#[test]
fn a_move_that_is_not_listed_changes_nothing_and_says_why() {
    on_random_positions(12, |game, legal, _| {
        let ids = game.sides.iter().flat_map(|side| {
            side.hand.iter().map(|held| held.id).chain(side.board.iter().map(|company| company.id))
        });
        let pairs = ids
            .clone()
            .flat_map(|card| ids.clone().map(Some).chain([None]).map(move |target| (card, target)));
        let aimed = pairs.flat_map(|(card, target)| {
            [Move::Buy { card, target }, Move::Attack { attacker: card, target }]
        });
        let loans = (0..9).flat_map(|half| [Move::Borrow(500 * half), Move::Repay(500 * half)]);
        let mut host = hosting(game);
        for candidate in
            aimed.chain(loans).chain((0..32).map(Move::Mulligan)).chain([Move::EndTurn])
        {
            assert!(host.make::<Markets>(1 - game.mover(), candidate).is_err());
            if legal.contains(&candidate) {
                assert_eq!(game.why_illegal(candidate), None, "{candidate}");
            } else {
                assert!(
                    host.make::<Markets>(game.mover(), candidate).is_err_and(|why| !why.is_empty()),
                    "{candidate}"
                );
            }
        }
        assert_eq!(host.game::<Markets>(), game);
    });
}

#[test]
fn changing_what_a_seat_cannot_see_never_changes_its_decision() {
    let api = crate::markets::world().api();
    let project = Project::compile(&STARTER, api.manifest());
    let mut tried = 0;
    let mut differed = 0;
    on_random_positions(10, |game, _, rng| {
        if rng.random_range(0..6) > 0 {
            return;
        }
        let seat = game.mover();
        let mut other = game.clone();
        other
            .position
            .rearrange_hidden(seat, |unseen| rand::seq::SliceRandom::shuffle(unseen, rng));
        tried += 1;
        differed += usize::from(other.sides[1 - seat].hand != game.sides[1 - seat].hand);
        assert_eq!(other.observe(seat), game.observe(seat));
        for player in
            ["random", "greedy", "starter", "mcts:30", "vegas:30", "minimax:1,deals=2,nodes=200"]
        {
            let [first, second] = [game, &other].map(|game| {
                let mut host = hosting(game);
                let rng = &mut Rng::seed_from_u64(7);
                let turns = host.play.turns_mut().unwrap();
                let done = match player {
                    "random" => turns.play(Choice::Random(rng)).ok(),
                    "greedy" => turns.play(Choice::Greedy(rng)).ok(),
                    "starter" => {
                        let mut runtime = Runtime::loading_on_demand(&api, &project).unwrap();
                        let agent =
                            runtime.spawn(player, Spawn::seed(7).entity(seat as u64)).unwrap();
                        runtime.tick(agent, &mut host, TICK);
                        host.done.take()
                    }
                    _ => turns.play(Choice::Search(&player.parse().unwrap(), &host.searches)).ok(),
                };
                (done.unwrap().notation, host.searches.take_findings())
            });
            assert_eq!(first, second, "{player}");
        }
    });
    assert!(tried > 100 && differed > tried / 2, "{differed} of {tried}");
}

#[test]
fn a_forced_win_wins_whatever_is_hidden() {
    let mut proofs = 0;
    on_random_positions(30, |game, _, rng| {
        let seat = game.mover();
        if game.sides[1 - seat].health > 10 {
            return;
        }
        let line =
            Markets::sample(&game.observe(seat), rng).forced_win(12, &Budget::of(200), rng).line;
        if !line.is_empty() {
            let mut game = game.clone();
            play(&mut game, &line.iter().map(ToString::to_string).collect::<Vec<_>>().join(","));
            assert_eq!(game.outcome(), Some(Outcome::Win(seat)));
            proofs += 1;
        }
    });
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn a_win_that_needs_the_next_card_is_not_forced() {
    let cards = event("Draw(1)") + &company("rusher", "keywords: [Rush]");
    let mut game = position(&cards, "it", "", "");
    game.position.sides[0].deck[..].fill(kind_of(&game.cards, "rusher").unwrap());
    game.position.sides[1].health = 1;
    let wins = |game: &Markets| {
        game.forced_win(12, &Budget::of(5000), &mut Rng::seed_from_u64(1)).best().is_some()
    };
    assert!(!wins(&game));
    play(&mut game, "buy 100");
    assert!(wins(&game));
}

#[test]
fn the_usual_weights_give_the_usual_evaluation_and_the_policy_moves_legally() {
    on_random_positions(10, |game, _, _| {
        let mut features = vec![0.0; evaluate::FEATURES.len()];
        evaluate::measure(game, game.mover(), &mut features);
        let weighed: f64 = evaluate::FEATURES
            .iter()
            .zip(features)
            .map(|((_, weight), feature)| weight * feature)
            .sum();
        assert!(game.turn < 1 || (weighed - evaluate::position(game, game.mover())).abs() < 1e-9);
        let mut later = game.clone();
        later.play_until(game.turn + 2);
        assert!(later.outcome().is_some() || later.turn == game.turn + 2);
        assert!(later.sides.iter().all(|side| side.spendable() >= 0));
    });
}

#[test]
fn orders_of_moves_that_come_to_the_same_have_one_key() {
    let key = |moves| {
        let mut game = position("", "s1 s2 s2", "s4", "s1");
        play(&mut game, moves);
        game.key()
    };
    assert_eq!(key("buy 100, buy 101, attack 200"), key("attack 200, buy 102, buy 100"));
    assert_ne!(key("buy 100, attack 200"), key("buy 100, attack 200 300"));
}
