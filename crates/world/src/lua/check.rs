//! Plays a few quick games of a Lua world at random, and finds the mistakes that would make its matches, searches or
//! replays go wrong without a word. No tree runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::SeedableRng;
use tickwright_runtime::guarded::{Function, Variable};
use tickwright_runtime::{Diagnostic, Value};
use tickwright_search::{Game, Rng, any_of};

use super::Script;
use super::declaration::InTurns;
use super::real_time::LuaSimulation;
use super::rulebook::{Rulebook, Table};
use super::turns::{LuaGame, Move};
use crate::promises::hash_of;
use crate::{Error, Events, RealTime, Start, TurnBased, legal_moves};

const GAMES: u64 = 4;

/// This many of each game's first positions are looked at closely, and then ever fewer.
const POSITIONS_CHECKED_CLOSELY: usize = 40;

/// A real-time game in which nobody acts is given this many steps to end in, and is compared for the first few.
const MOST_STEPS: usize = 20_000;
const STEPS_COMPARED: usize = 100;

const OUTSIDE: &str = "keep all that changes in the state, and take luck only from `math.random`";

/// What a game comes to: a hash of each state in it.
type StateHashes = Vec<u64>;

impl Script {
    /// Gives what is wrong with the world, which is worked out once.
    pub(super) fn findings(self: &Arc<Self>) -> Vec<Diagnostic> {
        self.findings.get_or_init(|| check(self)).clone()
    }
}

fn check(script: &Arc<Script>) -> Vec<Diagnostic> {
    let [Ok(book), Ok(fresh)] = [(); 2].map(|()| Rulebook::open(script)) else { return Vec::new() };
    let variables = || book.with(|lua| Ok(lua.variables())).unwrap_or_default();
    let before = BTreeSet::from_iter(variables());
    let mut found = book.declared.warnings.clone();
    let checked = match book.declared.real_time() {
        Some(_) => check_real_time(&book, &fresh),
        None => check_turns(&book, &fresh),
    };
    let mistake = book.replace_mistake(None).or(fresh.mistake());
    let changed = variables().into_iter().filter(|variable| !before.contains(variable)).min();
    match checked {
        Ok(warning) => found.extend(warning.into_iter().chain(mistake)),
        Err(Error::Files(errors)) => {
            found.extend(mistake.or(errors.diagnostics().first().cloned()))
        }
        Err(other) => found.push(mistake.unwrap_or_else(|| script.error_at("", other.to_string()))),
    }
    found.extend(changed.and_then(|variable| kept_outside(&book, &variable)));
    found
}

fn kept_outside(book: &Rulebook, variable: &Variable) -> Option<Diagnostic> {
    let message =
        format!("the rules keep state outside the state: playing changes `{}`", variable.name);
    let help = "searches, rewinding and tests see only the state, so move it there; fill any cache as the file loads";
    book.with(|lua| {
        Ok(lua.warning_at(variable, "shared-state", message).with_help(help.to_owned()))
    })
}

/// Fails with a mistake of one function's.
fn blame<T>(book: &Rulebook, function: &Function, message: String, help: &str) -> Result<T, Error> {
    book.with::<()>(|lua| Err(lua.mistake(function, message).with_help(help.to_owned())));
    Err(book.error())
}

fn does_not_repeat<T>(book: &Rulebook, function: &Function, when: &str) -> Result<T, Error> {
    let message =
        format!("the rules do not repeat: `{}` gives another result {when}", function.name);
    blame(book, function, message, OUTSIDE)
}

/// Fails if something that should only read the state changes it.
fn only_reads(
    book: &Rulebook,
    state: &Table,
    function: &Function,
    call: impl FnOnce(),
) -> Result<(), Error> {
    let before = state.value();
    call();
    match difference(&before, &state.value()) {
        _ if book.mistake().is_some() => Err(book.error()),
        Some((way, ..)) => {
            let message = format!(
                "`{}` must only read the state, but it changes `state{way}`",
                function.name
            );
            blame(book, function, message, "work on a copy of what you sort or remove from")
        }
        None => Ok(()),
    }
}

/// Finds the first part in which two values differ: the way to it, such as `.hand[2]`, and what each has there.
fn difference<'a>(first: &'a Value, second: &'a Value) -> Option<(String, &'a Value, &'a Value)> {
    let parts = |value: &'a Value| -> Option<Vec<(String, &'a Value)>> {
        let numbered = |(id, item)| (format!("[{id}]"), item);
        match value {
            Value::List(items) => Some((1..).zip(items.iter()).map(numbered).collect()),
            Value::Map(map) => {
                let named = map.iter().map(|(name, item)| (format!(".{name}"), item));
                Some(value.ids().map(numbered).chain(named).collect())
            }
            _ => None,
        }
    };
    if first == second {
        return None;
    }
    let Some((ours, theirs)) = parts(first).zip(parts(second)) else {
        return Some((String::new(), first, second));
    };
    let find = |parts: &[(String, &'a Value)], step: &str| {
        parts.iter().find(|(own, _)| own == step).map_or(&Value::Nil, |(_, item)| *item)
    };
    ours.iter().chain(&theirs).find_map(|(step, _)| {
        let (rest, first, second) = difference(find(&ours, step), find(&theirs, step))?;
        Some((format!("{step}{rest}"), first, second))
    })
}

fn start_of(book: &Rulebook, seed: u64) -> Start<'static> {
    let spec = &book.declared.settings.spec;
    let seats = if seed.is_multiple_of(2) {
        spec.seats.counts().next()
    } else {
        spec.seats.counts().last()
    };
    Start::usual(spec, seats.unwrap_or(spec.seats.usual), seed)
}

/// Each game is played in `book` with a close look at its positions, then there again, and then in `fresh`.
fn check_turns(book: &Arc<Rulebook>, fresh: &Arc<Rulebook>) -> Result<Option<Diagnostic>, Error> {
    let mut warning = None;
    for seed in 0..GAMES {
        let start = start_of(book, seed);
        let mut game = LuaGame::start(book.clone(), Arc::default(), &start)?;
        warning = warning.or_else(|| repeated_move(&game));
        let first = hash_of(&game);
        let line = play_at_random(&mut game, seed, &mut warning)?;
        for again in [book, fresh] {
            let mut game = LuaGame::start(again.clone(), Arc::default(), &start)?;
            if hash_of(&game) != first {
                return does_not_repeat(book, &book.declared.start, "for the same seed");
            }
            for (number, &(chosen, hash)) in (1..).zip(&line) {
                game.apply(chosen);
                if hash.is_some_and(|hash| hash != hash_of(&game)) {
                    let when = format!("by move {number} when a game is played again");
                    return does_not_repeat(book, &rules_of(book).apply, &when);
                }
            }
        }
    }
    Ok(warning)
}

fn rules_of(book: &Rulebook) -> &InTurns {
    book.declared.turns().expect("only such rules are checked in turns")
}

/// Gives each move, with the hash of the position after it if that was looked at.
fn play_at_random(
    game: &mut LuaGame,
    seed: u64,
    warning: &mut Option<Diagnostic>,
) -> Result<Vec<(Move, Option<u64>)>, Error> {
    let rng = &mut Rng::seed_from_u64(seed);
    let mut line = Vec::new();
    check_position(game, rng)?;
    while let Some(chosen) = any_of(game, &legal_moves(game), rng) {
        game.apply(chosen);
        let made = line.len() + 1;
        let is_looked_at =
            made <= POSITIONS_CHECKED_CLOSELY || made.is_power_of_two() || game.outcome().is_some();
        if is_looked_at {
            game.vet();
            check_position(game, rng)?;
            *warning = warning.take().or_else(|| repeated_move(game));
        }
        line.push((chosen, is_looked_at.then(|| hash_of(game))));
        if made == POSITIONS_CHECKED_CLOSELY && line.iter().all(|(_, hash)| *hash == line[0].1) {
            let message = format!("the game never ends: {made} moves have not changed the state");
            let help = "`apply` must change the table that it is given, and not return another";
            return blame(&game.book, &game.rules().apply, message, help);
        }
    }
    game.book.mistake().map_or(Ok(line), |mistake| Err(mistake.into()))
}

fn repeated_move(game: &LuaGame) -> Option<Diagnostic> {
    let mut seen = BTreeSet::new();
    let twice = legal_moves(game).into_iter().find(|chosen| !seen.insert(chosen.to_string()))?;
    let message = format!("`moves` lists `{twice}` twice, so a search would count it twice");
    game.book.with(|lua| Ok(lua.mistake(&game.rules().moves, message).softened()))
}

fn check_position(game: &LuaGame, rng: &mut Rng) -> Result<(), Error> {
    let LuaGame { book, state, .. } = game;
    let rules = game.rules();
    only_reads(book, state, &book.declared.outcome, || _ = book.outcome(state, game.seats))?;
    only_reads(
        book,
        state,
        book.declared.score.as_ref().unwrap_or(&book.declared.outcome),
        || _ = game.score(0),
    )?;
    game.picture(None, None);
    let Some(mover) = game.to_move() else { return Ok(()) };
    game.picture(Some(mover), None);

    let mut moves = Vec::new();
    only_reads(book, state, &rules.moves, || moves = legal_moves(game))?;
    if moves != legal_moves(game) {
        return does_not_repeat(book, &rules.moves, "each time that it is asked");
    }
    let chosen = any_of(game, &moves, rng).unwrap_or(moves[0]);
    if let Some(features) = &rules.features {
        only_reads(book, state, features, || _ = game.features_of(mover))?;
    }
    if let Some(move_features) = &rules.move_features {
        only_reads(book, state, move_features, || _ = game.features_of_move(chosen))?;
    }
    if let Some(describe) = &rules.describe {
        only_reads(book, state, describe, || _ = game.describe(chosen))?;
    }
    for (name, query) in
        book.declared.queries.iter().filter(|(_, query)| query.signature.params.is_empty())
    {
        only_reads(book, state, &query.run, || _ = game.answer(name, mover, Vec::new()))?;
    }
    // Copies print nothing and keep the same luck, so these two must come out alike.
    let [first, second] = [(); 2].map(|()| {
        let mut after = game.clone();
        after.apply(chosen);
        after
    });
    game.narrate(chosen, &first);
    if hash_of(&first) != hash_of(&second) {
        return does_not_repeat(
            book,
            &rules.apply,
            &format!("each time that `{chosen}` is made in one position"),
        );
    }
    match &rules.sample {
        Some(sample) => {
            (0..game.seats).try_for_each(|seat| check_sample(game, sample, seat, &moves, rng))
        }
        None => Ok(()),
    }
}

fn check_sample(
    game: &LuaGame,
    sample: &Function,
    seat: usize,
    moves: &[Move],
    rng: &mut Rng,
) -> Result<(), Error> {
    let guess = LuaGame::sample(&game.observe(seat), rng);
    let [seen, seen_in_guess] =
        [game, &guess].map(|game| game.view(seat).map(|view| view.value()).unwrap_or_default());
    let number = seat + 1;
    let contradiction = if let Some((way, seen, guessed)) = difference(&seen, &seen_in_guess) {
        format!(
            "seat {number} sees {seen} in `view{way}`, and in a sample of that view it sees {guessed}"
        )
    } else if game.to_move() == Some(seat) && guess.to_move() != Some(seat) {
        format!("seat {number} is to move, and in a sample of its view it is not")
    } else if game.to_move() == Some(seat) && !has_same_moves(&guess, moves) {
        format!("seat {number} has other moves in a sample of its view")
    } else {
        return play_on_from(guess, rng.clone());
    };
    let help = "`sample` must keep all that the seat sees, and guess only at the rest";
    blame(&game.book, sample, format!("`sample` contradicts `observe`: {contradiction}"), help)
}

/// Plays a round from a sampled state, as a search would. That shows up a secret that `sample` has not filled in.
fn play_on_from(mut guess: LuaGame, mut rng: Rng) -> Result<(), Error> {
    let book = guess.book.clone();
    if book.mistake().is_some() {
        return Err(book.error());
    }
    for _ in 0..guess.seats {
        let Some(chosen) = any_of(&guess, &legal_moves(&guess), &mut rng) else { break };
        guess.apply(chosen);
    }
    let Some(mistake) = book.mistake() else { return Ok(()) };
    let help = "this was in a state from `sample`, which must fill in all that `observe` hides";
    book.replace_mistake(Some(mistake.with_help(help.to_owned())));
    Err(book.error())
}

fn has_same_moves(guess: &LuaGame, moves: &[Move]) -> bool {
    let guessed = legal_moves(guess);
    guessed.iter().all(|chosen| moves.contains(chosen))
        && moves.iter().all(|chosen| guessed.contains(chosen))
}

/// Nobody acts, so a game that does not end is only worth a warning.
fn check_real_time(
    book: &Arc<Rulebook>,
    fresh: &Arc<Rulebook>,
) -> Result<Option<Diagnostic>, Error> {
    let Some(rules) = book.declared.real_time() else { return Ok(None) };
    for seed in 0..2 {
        let start = start_of(book, seed);
        let course = stand_by(book, &start)?;
        for again in [book, fresh] {
            let repeated = stand_by(again, &start)?;
            if repeated[0] != course[0] {
                return does_not_repeat(book, &book.declared.start, "for the same seed");
            } else if repeated != course {
                return does_not_repeat(book, &rules.advance, "when a game is played again");
            }
        }
    }
    let mut game = LuaSimulation::start(book.clone(), &start_of(book, 0))?;
    // A crowd is given fewer steps, so that this stays quick.
    let steps = MOST_STEPS / game.actors().len().div_ceil(20).max(1);
    for _ in 0..steps {
        if game.outcome().is_some() || book.mistake().is_some() {
            return Ok(None);
        }
        game.advance(&mut Events::default());
    }
    let seconds = (rules.tick * steps as u32).as_secs();
    let message =
        format!("the game never ends if nobody acts: it has no `outcome` after {seconds} s");
    let help = "give it a time limit, so that a batch with idle trees ends too".to_owned();
    Ok(book.with(|lua| Ok(lua.mistake(&book.declared.outcome, message).softened().with_help(help))))
}

/// Plays the first steps of a game in which nobody acts.
fn stand_by(book: &Arc<Rulebook>, start: &Start<'_>) -> Result<StateHashes, Error> {
    let mut game = LuaSimulation::start(book.clone(), start)?;
    let mut course = vec![hash_of(&game)];
    while course.len() <= STEPS_COMPARED && game.outcome().is_none() && book.mistake().is_none() {
        if course.len() % 25 == 1 {
            game.picture(None);
            game.picture(Some(0));
            let askers = game.actors().into_iter().filter(|actor| actor.seat.is_some()).take(1);
            let queries =
                book.declared.queries.iter().filter(|(_, query)| query.signature.params.is_empty());
            for (actor, (name, query)) in
                askers.flat_map(|actor| queries.clone().map(move |query| (actor.id, query)))
            {
                only_reads(book, &game.state, &query.run, || {
                    _ = game.answer(name, actor, Vec::new())
                })?;
            }
        }
        game.advance(&mut Events::default());
        course.push(hash_of(&game));
    }
    book.mistake().map_or(Ok(course), |mistake| Err(mistake.into()))
}
