//! What every game must do, checked in each position of seeded random games.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rand::SeedableRng;
use tickwright_search::{Rng, any_of};

use super::{Choice, GameWorld, Playable, World, legal};
use crate::classic::{Nim, Oware, Pig, TicTacToe};
use crate::world::WIN;
use crate::world::searching::Searches;
use crate::{Search, View};

#[test]
fn the_classic_games_conform() {
    check(|_| Oware::default(), 20);
    check(|_| TicTacToe::default(), 100);
    check(|_| Nim::default(), 20);
    check(|_| Pig::default(), 10);
}

pub(crate) fn check<G: Playable>(deal: impl Fn(u64) -> G, games: u64) {
    for seed in 0..games {
        let (rng, mut game, mut line) = (&mut Rng::seed_from_u64(seed), deal(seed), Vec::new());
        let mut by_key = HashMap::new();
        while let Some(chosen) = any_of(&game, &legal(&game), rng) {
            position(&game, rng);
            let traits = (game.to_move(), game.scores(), legal(&game).len());
            assert!(game.key().is_none_or(|key| *by_key.entry(key).or_insert(traits) == traits));
            if line.len() % 7 == 0 && !game.is_chance() {
                every_player_moves_legally(&game, rng);
            }
            let turn = game.turn();
            game.apply(chosen);
            line.push(chosen.to_string());
            assert!(game.turn() >= turn && line.len() < 5000);
        }
        let outcome = game.outcome().expect("a game with no moves is over");
        assert_eq!(game.to_move(), None);
        assert_eq!(
            [0, 1].map(|seat| game.evaluate(seat)),
            [0, 1].map(|seat| WIN * (2.0 * outcome.score(seat) - 1.0))
        );

        let mut again = GameWorld::new(deal(seed), seed, true);
        again.lead_in(&line.join(", ")).unwrap();
        assert_eq!(hash(again.game()), hash(&game), "its written moves play the game again");
        assert_eq!(again.play(Choice::Written(&line[0])), Err("the game is over".to_owned()));
    }
}

fn hash(game: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.hash(&mut hasher);
    hasher.finish()
}

fn position<G: Playable>(game: &G, rng: &mut Rng) {
    let (seat, moves) = (game.to_move().expect("a game with moves has a mover"), legal(game));
    assert!(game.outcome().is_none() && moves.contains(&game.fallback()));
    assert_eq!(legal(&G::sample(&game.observe(seat), rng)), moves, "a guess has the mover's moves");
    let mut added = moves.clone();
    game.legal_moves(&mut added);
    assert_eq!(added, moves.repeat(2), "moves are added, in one order");
    assert!(
        !game.is_chance()
            || (moves.iter().map(|&outcome| game.probability(outcome)).sum::<f64>() - 1.0).abs()
                < 1e-9
    );
    assert!((0..2).all(|seat| game.evaluate(seat).abs() <= WIN));
    let view = game.view(None);
    assert_eq!(serde_json::from_str::<View>(&serde_json::to_string(&view).unwrap()).unwrap(), view);
    for (place, &chosen) in moves.iter().enumerate() {
        assert!(!moves[..place].contains(&chosen), "{chosen} is listed twice");
        assert_eq!((G::parse(&chosen.to_string()), game.check(seat, chosen)), (Ok(chosen), Ok(())));
        assert!(game.check(1 - seat, chosen).is_err());
        assert!(game.is_chance() || game.read_move(seat, &game.move_record(chosen)) == Ok(chosen));
        let [mut first, mut second] = [game.clone(), game.clone()];
        first.apply(chosen);
        second.apply(chosen);
        assert!(hash(&first) == hash(&second) && hash(&first) != hash(game));
        assert!(!game.title(chosen).is_empty() && !game.narrate(chosen, &first).is_empty());
    }
}

fn every_player_moves_legally<G: Playable>(game: &G, rng: &mut Rng) {
    let names = [
        "minimax:3,nodes=150,deals=2",
        "mcts:10,guided",
        "mcts:3,random",
        "vegas:20,guided",
        "vegas:20,random",
    ];
    let (searches, shared) =
        (names.map(|name| name.parse::<Search>().unwrap()), Searches::new(1, true));
    let choices = searches.iter().map(|search| Choice::Search(search, &shared));
    for choice in choices.chain([Choice::Greedy(&mut rng.clone()), Choice::Random(rng)]) {
        GameWorld::new(game.clone(), 1, true).play(choice).unwrap();
    }
}
