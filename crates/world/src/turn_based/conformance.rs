//! What every turn-based game must do, checked in each position of one random game.

use std::collections::HashMap;

use tickwright_search::{Outcome, Rng, any_of};

use super::definition::{Definition, check_move};
use super::game::{TurnBased, legal_moves};
use super::state::GameState;
use crate::WIN;
use crate::play::{Choice, Turns};
use crate::promises::{check_outcome, check_picture, hash_of, require};
use crate::search::{Search, Searches};

/// A random game that goes on for longer is taken to be endless.
const MOST_MOVES: usize = 10_000;

/// `again` is the same game, started a second time.
pub(super) fn check_game<G: TurnBased>(
    first: GameState<G>,
    mut again: GameState<G>,
    rng: &mut Rng,
) -> Result<(), String> {
    require(
        hash_of(&first.game) == hash_of(&again.game),
        "the same start must give the same game",
    )?;
    let world = first.definition();
    let seats = first.searcher.seats;
    let mut game = first.game.clone();
    let mut line: Vec<String> = Vec::new();
    let mut last = None;
    let mut by_key = HashMap::new();
    let mut for_players = Vec::new();
    let mut clicks = Clicks::default();
    loop {
        let checked = check_position(world, &game, seats, last, rng)
            .and_then(|()| check_key(&game, &mut by_key))
            .and_then(|()| require(line.len() < MOST_MOVES, "a game of random moves must end"));
        checked.map_err(|why| after(&line, &why))?;
        if line.len().is_multiple_of(7) && game.to_move().is_some() && !game.is_chance() {
            for_players.push((line.len(), game.clone()));
        }
        clicks.note(&game, last);
        let Some(chosen) = any_of(&game, &legal_moves(&game), rng) else { break };
        let turn = game.turn();
        game.apply(chosen);
        line.push(chosen.to_string());
        last = Some(chosen);
        require(game.turn() >= turn, "`turn` must never go down")
            .map_err(|why| after(&line, &why))?;
    }
    clicks.check()?;
    // These come last, since a search would never return in a game that does not end.
    for (moves, position) in &for_players {
        check_players(&first, position, rng).map_err(|why| after(&line[..*moves], &why))?;
    }
    again
        .lead_in(&line.join(", "))
        .map_err(|why| format!("its written moves must play it again: {why}"))?;
    require(hash_of(&again.game) == hash_of(&game), "the same moves must give the same game")
}

/// What the pictures of one game have offered to the mover.
#[derive(Default)]
struct Clicks {
    first: Option<String>,
    has_legal_one: bool,
}

impl Clicks {
    fn note<G: TurnBased>(&mut self, game: &G, last: Option<G::Move>) {
        let legal: Vec<_> = legal_moves(game).iter().map(ToString::to_string).collect();
        for click in
            game.picture(game.to_move(), last).shapes().filter_map(|shape| shape.click.as_ref())
        {
            // One with `{x}` in it depends on where the click lands.
            self.has_legal_one |= click.contains('{') || legal.contains(click);
            self.first.get_or_insert_with(|| click.clone());
        }
    }

    fn check(self) -> Result<(), String> {
        match self.first {
            Some(click) if !self.has_legal_one => Err(format!(
                "no `on_click`, such as `{click}`, was ever the notation of a legal move"
            )),
            _ => Ok(()),
        }
    }
}

fn after(line: &[String], why: &str) -> String {
    const SHOWN: usize = 40;
    match line.len() {
        0 => format!("at the start, {why}"),
        1..=SHOWN => format!("after `{}`, {why}", line.join(", ")),
        moves => format!("after {moves} moves, {why}"),
    }
}

fn check_position<G: TurnBased>(
    world: &Definition<G>,
    game: &G,
    seats: usize,
    last: Option<G::Move>,
    rng: &mut Rng,
) -> Result<(), String> {
    let moves = legal_moves(game);
    let is_over = game.outcome().is_some();
    require(
        game.to_move().is_none() == is_over,
        "`to_move` must give a seat exactly while there is no `outcome`",
    )?;
    require(
        moves.is_empty() == is_over,
        "there must be legal moves exactly while there is no `outcome`",
    )?;
    check_picture(&game.picture(None, last))?;
    for seat in 0..seats {
        check_seat(world, game, seat, last, rng)?;
    }
    let Some(mover) = game.to_move() else {
        let outcome = game.outcome().unwrap_or(Outcome::Draw);
        let is_exact = |seat| world.evaluate(game, seat) == WIN * (2.0 * outcome.score(seat) - 1.0);
        require(
            (0..seats).all(is_exact),
            "the evaluation of a finished game must be `WIN`, `-WIN` or 0",
        )?;
        return check_outcome(outcome, &world.spec, seats);
    };
    require(mover < seats, "`to_move` must give one of the match's seats")?;
    let mut added = moves.clone();
    game.legal_moves(&mut added);
    require(
        added == moves.repeat(2),
        "`legal_moves` must add to its list, always in the same order",
    )?;
    let guess = G::sample(&game.observe(mover), rng);
    require(
        legal_moves(&guess) == moves,
        "a `sample` must have the same legal moves for the mover",
    )?;
    require(
        game.fallback().is_some_and(|chosen| moves.contains(&chosen)),
        "`fallback` must give a legal move",
    )?;
    if game.is_chance() {
        let total: f64 = moves.iter().map(|&outcome| game.probability(outcome)).sum();
        require(
            (total - 1.0).abs() < 1e-9,
            "the probabilities of chance's outcomes must add up to 1",
        )?;
    }
    for (place, &chosen) in moves.iter().enumerate() {
        require(!moves[..place].contains(&chosen), "it must be listed only once")
            .and_then(|()| check_legal_move(world, game, mover, chosen))
            .map_err(|why| format!("for the move `{chosen}`, {why}"))?;
    }
    Ok(())
}

/// Whatever a seat is shown must be the same in any position that it cannot tell from the true one.
fn check_seat<G: TurnBased>(
    world: &Definition<G>,
    game: &G,
    seat: usize,
    last: Option<G::Move>,
    rng: &mut Rng,
) -> Result<(), String> {
    let features = world.position_features(game, seat);
    require(features.iter().all(|feature| feature.is_finite()), "every feature must be finite")?;
    require(game.score(seat).is_finite(), "`score` must be finite")?;
    require(world.evaluate(game, seat).abs() <= WIN, "the evaluation must lie within `WIN` of 0")?;
    let picture = game.picture(Some(seat), last);
    check_picture(&picture)?;
    let guess = G::sample(&game.observe(seat), rng);
    if !world.spec.hides_information {
        let why = "a `sample` must be the state itself, unless the spec says `hides_information`";
        return require(hash_of(&guess) == hash_of(game), why);
    }
    // Once the game is over, all may be shown.
    if game.outcome().is_some() {
        return Ok(());
    }
    let leaks = [
        (guess.position(seat) != game.position(seat), "`position`"),
        (guess.picture(Some(seat), last) != picture, "`picture`"),
        (world.position_features(&guess, seat) != features, "a feature"),
        (guess.score(seat) != game.score(seat), "`score`"),
    ];
    match leaks.into_iter().find(|&(differs, _)| differs) {
        Some((_, what)) => Err(format!(
            "{what} differs for seat {seat} in a `sample` of what it observes; either it gives something hidden away, or `observe` drops something that is known"
        )),
        None => Ok(()),
    }
}

fn check_legal_move<G: TurnBased>(
    world: &Definition<G>,
    game: &G,
    mover: usize,
    chosen: G::Move,
) -> Result<(), String> {
    let notation = chosen.to_string();
    let has_separator = notation.contains([',', ';', '\n'])
        || (world.has_one_word_moves && notation.contains(char::is_whitespace));
    require(
        !notation.is_empty() && !has_separator,
        "its notation must not be empty, or hold what separates moves",
    )?;
    require(
        world.parse(game, &notation) == Ok(chosen),
        "its notation must be read as the same move",
    )?;
    require(check_move(game, mover, chosen).is_ok(), "`refusal` must not refuse it")?;
    if !game.is_chance() {
        let read = world.read(game, mover, &world.record(game, chosen));
        require(read == Ok(chosen), "its record for scripts must be read as the same move")?;
        let features = world.features_of_move(game, chosen);
        let is_sound = features.len() == world.spec.features.moves.len()
            && features.iter().all(|feature| feature.is_finite());
        require(is_sound, "it must have one finite feature for each name")?;
    }
    let [first, second] = [(); 2].map(|()| {
        let mut after = game.clone();
        after.apply(chosen);
        after
    });
    require(
        hash_of(&first) == hash_of(&second),
        "`apply` must do the same each time; keep any luck in the state",
    )?;
    require(hash_of(&first) != hash_of(game), "it must change the state's hash")?;
    let is_told = first.is_chance() || !game.narrate(chosen, &first).is_empty();
    let has_words = is_told && !game.describe(chosen).is_empty();
    require(has_words, "`describe` and `narrate` must say something")
}

/// The mover, its score and its number of moves, which positions with one key must share.
type Likeness = (Option<usize>, Option<f64>, usize);

fn check_key<G: TurnBased>(game: &G, seen: &mut HashMap<u64, Likeness>) -> Result<(), String> {
    let Some(key) = game.key() else { return Ok(()) };
    let likeness =
        (game.to_move(), game.to_move().map(|seat| game.score(seat)), legal_moves(game).len());
    require(
        *seen.entry(key).or_insert(likeness) == likeness,
        "positions with the same `key` must play on alike",
    )
}

/// Every built-in player must come to a legal move.
fn check_players<G: TurnBased>(
    first: &GameState<G>,
    game: &G,
    rng: &mut Rng,
) -> Result<(), String> {
    let names = [
        "minimax:3,nodes=150,deals=2",
        "maxn:2,nodes=150,deals=2",
        "mcts:10,guided",
        "mcts:3,random",
        "vegas:20,guided",
        "vegas:20,random",
    ];
    let searches = Searches::new(1, true);
    let play = |name: &str, choice: Choice<'_>| {
        let made = first.with_game(game.clone()).play(choice);
        match made {
            Ok(_) => Ok(()),
            Err(why) => Err(format!("`{name}` must be able to move: {why}")),
        }
    };
    for name in names {
        let search: Search = name.parse()?;
        if search.check_seats(&first.definition().spec, first.searcher.seats).is_ok() {
            play(name, Choice::Search(&search, &searches))?;
        }
    }
    play("greedy", Choice::Greedy(rng))?;
    play("random", Choice::Random(rng))
}
