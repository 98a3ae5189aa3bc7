//! A game's telemetry: a table with a row for each move that people made.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tickwright_arena::tells::{Subject, TimedMove};
use tickwright_arena::{Arena, MatchSetup, NotAGame, Transcript};

use super::learning::MOST_GAMES;
use crate::disk::sheet::{Row, Sheet, number_in};

/// Gives each game's rows. The games are in the order of their first rows, and may be interleaved.
fn games_of(sheet: &Sheet) -> Result<Vec<Vec<&Row>>> {
    let column = sheet.needed_column("game")?;
    let mut places = HashMap::new();
    let mut games: Vec<Vec<_>> = Vec::new();
    for row in &sheet.rows {
        ensure!(
            !row.cell(column).is_empty(),
            "row {} does not say which `game` it is of",
            row.number
        );
        let place = *places.entry(row.cell(column)).or_insert(games.len());
        games.resize(games.len().max(place + 1), Vec::new());
        games[place].push(row);
    }
    ensure!(!games.is_empty(), "it has no rows of moves");
    ensure!(
        games.len() <= MOST_GAMES,
        "it has {} games, and at most {MOST_GAMES} can be used at once",
        games.len()
    );
    Ok(games)
}

/// A blank is no time at all.
fn seconds_in(row: &Row, column: Option<usize>) -> Result<f64> {
    let cell = row.cell(column);
    let seconds = if cell.is_empty() {
        Some(0.0)
    } else {
        number_in(cell).filter(|seconds| (0.0..1e9).contains(seconds))
    };
    seconds.with_context(|| format!("row {}: `{cell}` is not a number of seconds", row.number))
}

/// A spreadsheet may have given a whole number decimals.
fn without_decimals(cell: &str) -> &str {
    let is_whole = |(digits, zeros): &(&str, &str)| {
        digits.parse::<i64>().is_ok() && ["0", "00"].contains(zeros)
    };
    cell.split_once(['.', ',']).filter(is_whole).map_or(cell, |(digits, _)| digits)
}

/// Plays the games of a table through, and gives every seat that moved, or only those of one player.
pub fn subject(
    arena: &Arena,
    setup: &MatchSetup,
    file: &Path,
    who: Option<&str>,
) -> Result<Subject> {
    seats_in(&Sheet::read(file)?, arena, setup, who)
        .map(Subject::Recorded)
        .with_context(|| format!("cannot use {}", file.display()))
}

fn seats_in(
    sheet: &Sheet,
    arena: &Arena,
    setup: &MatchSetup,
    who: Option<&str>,
) -> Result<Vec<(Transcript, usize)>> {
    let games = games_of(sheet)?;
    let moves = sheet.needed_column("move")?;
    let player =
        if who.is_some() { sheet.needed_column("player")? } else { sheet.column("player")? };
    let seconds = sheet.column("seconds")?;
    let mut seats = Vec::new();
    for rows in games {
        let (setup, has_the_seed) = setup_of(sheet, rows[0], setup)?;
        let written = rows.iter().map(|row| {
            Ok((without_decimals(row.cell(moves)).to_owned(), seconds_in(row, seconds)?))
        });
        let written = written.collect::<Result<Vec<_>>>()?;
        let (transcript, places) = match Transcript::of_moves(arena, &setup, has_the_seed, &written)
        {
            Ok(played) => played,
            Err(NotAGame::Move(place, _)) if written[place].0.is_empty() => {
                bail!("row {} has no move", rows[place].number)
            }
            Err(NotAGame::Move(place, why)) => {
                bail!("row {}: `{}` cannot be played: {why}", rows[place].number, written[place].0)
            }
            Err(NotAGame::Setup(error)) => bail!("row {}: {error}", rows[0].number),
            Err(other) => bail!("{other:?}"),
        };
        let is_wanted = |place: usize| {
            who.is_none_or(|who| rows[place].cell(player).to_lowercase() == who.to_lowercase())
        };
        let moved = transcript.moves().iter().zip(places).filter(|&(_, place)| is_wanted(place));
        let wanted: BTreeSet<_> = moved.map(|(played, _)| played.seat).collect();
        seats.extend(wanted.into_iter().map(|seat| (transcript.clone(), seat)));
    }
    ensure!(!seats.is_empty(), "`{}` plays in none of its games", who.unwrap_or_default());
    Ok(seats)
}

/// Gives a game's setup by its first row, and whether that has its seed.
fn setup_of(sheet: &Sheet, first: &Row, usual: &MatchSetup) -> Result<(MatchSetup, bool)> {
    let mut setup = usual.clone();
    let seed = without_decimals(first.cell(sheet.column("seed")?));
    if !seed.is_empty() {
        setup.seed = seed.parse().ok().with_context(|| {
            format!("row {}: the seed `{seed}` is not a whole number", first.number)
        })?;
    }
    for (seat, deck) in
        first.cell(sheet.column("decks")?).split_whitespace().enumerate().take(setup.seats())
    {
        *setup.deck_mut(seat) = Some(deck.to_owned());
    }
    Ok((setup, !seed.is_empty()))
}

/// Gives only the times of a table, for each player of each game. It need not have moves, or be of any world of ours.
pub fn times(file: &Path) -> Result<Vec<Vec<TimedMove>>> {
    times_in(&Sheet::read(file)?).with_context(|| format!("cannot use {}", file.display()))
}

fn times_in(sheet: &Sheet) -> Result<Vec<Vec<TimedMove>>> {
    let seconds = sheet.needed_column("seconds")?;
    let player = sheet.column("player")?;
    let opens = sheet.column("opens_turn")?;
    ensure!(
        player.or(opens).is_some(),
        "it needs a column `player` or `opens_turn`, to tell where a turn begins"
    );
    let mut all = Vec::new();
    for rows in games_of(sheet)? {
        let mut players = std::collections::BTreeMap::<_, Vec<_>>::new();
        let mut last = None;
        for row in rows {
            let follows_another = last.replace(row.cell(player)) != Some(row.cell(player));
            let opens_turn = match without_decimals(row.cell(opens)).to_lowercase().as_str() {
                _ if opens.is_none() => follows_another,
                "1" | "true" | "yes" => true,
                "0" | "false" | "no" | "" => false,
                other => bail!("row {}: `opens_turn` is 1 or 0, not `{other}`", row.number),
            };
            players
                .entry(row.cell(player))
                .or_default()
                .push(TimedMove::new(seconds_in(row, seconds)?, opens_turn));
        }
        all.extend(players.into_values());
    }
    Ok(all)
}
