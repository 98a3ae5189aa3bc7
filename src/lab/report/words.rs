//! Puts the results of games and batches into sentences.

use tickwright_arena::lab::{
    Batch, GameResult, Meeting, Notable, PlayerSums, Results, Tally, Verdict,
};
use tickwright_arena::{MatchSetup, Outcome};
use tickwright_runtime::tree_name;

use crate::text::words::{capitalised, count, letter, listed, ordinal};

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// `+35 (95%: -2 to +71)`.
pub fn elo(tally: &Tally) -> String {
    let rating = tally.pairs.rating();
    let number = |elo: Option<f64>, endless: &str| {
        elo.map_or(endless.to_owned(), |elo| format!("{:+}", elo.round() as i64))
    };
    let estimate = if tally.pairs.count() == 0 {
        "unknown"
    } else if tally.score() > 0.5 {
        "+∞"
    } else {
        "-∞"
    };
    format!(
        "{} (95%: {} to {})",
        number(rating.elo, estimate),
        number(rating.interval[0], "-∞"),
        number(rating.interval[1], "+∞")
    )
}

/// `55.0% (95%: 49.7% to 60.1%)`.
pub fn score(tally: &Tally) -> String {
    let [low, high] = tally.pairs.rating().score_interval.map(percent);
    format!("{} (95%: {low} to {high})", percent(tally.score()))
}

/// Gives what the lengths of a batch's games are counted in.
pub fn unit(batch: &Batch) -> &'static str {
    if batch.is_real_time { "second" } else { "turn" }
}

fn lengths(batch: &Batch, tally: &Tally) -> String {
    let [fewest, median, most] = tally.turns();
    format!("{} as a rule, from {fewest} to {most}", count(median as usize, unit(batch)))
}

pub fn distinct(tally: &Tally) -> String {
    let (distinct, is_exact) = tally.distinct();
    let about = if is_exact { "" } else { "about " };
    let text = format!("{about}{distinct} of {}", count(tally.games, "game"));
    if distinct * 4 < tally.games {
        return format!(
            "{text}, so the intervals are too narrow; a longer random opening varies them"
        );
    }
    text
}

/// One line of a pairing's summary.
pub struct Figure {
    pub name: &'static str,
    pub text: String,
    /// An explanation of what the figure means.
    pub tip: &'static str,
}

/// Gives the lines of a pairing's summary that mean something for the way its players met.
pub fn figures(batch: &Batch, tally: &Tally) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut add = |name, text, tip| figures.push(Figure { name, text, tip });
    match batch.meeting {
        Meeting::InPairs => {
            let [won, lost] = tally.wins;
            let text = format!("{}: {won} won, {lost} lost, {} drawn", score(tally), tally.draws);
            add("score", text, "A's share of the points, with a draw worth half");
            add("Elo", elo(tally), "A's lead. 70 Elo is a score of about 60%");
        }
        Meeting::Apart { .. } => {
            let [low, high] = tally.pairs.rating().score_interval.map(lead);
            let text = format!("{} points (95%: {low} to {high})", lead(tally.score()));
            add(
                "difference",
                text,
                "How many more points in a hundred A takes than B does, on the same deals",
            );
        }
        _ => {}
    }
    if batch.roles.is_empty() && batch.entrants.len() + batch.others.len() > 1 {
        let text =
            format!("won {}", percent(tally.first_seat_wins as f64 / tally.games.max(1) as f64));
        add("first seat", text, "Each player has it as often as the others");
    }
    add(
        "length",
        lengths(batch, tally),
        "Every player's turns count, and seconds are those of the game",
    );
    add("distinct", distinct(tally), "Games that repeat add nothing new");
    let text = format!("{}, {}", count(tally.faults, "fault"), count(tally.stalls, "stall"));
    add("trouble", text, "A fault loses the game. A tree that stalls has a move made for it");
    figures
}

/// Turns the score of candidates who play apart into the difference between their shares of the points.
fn lead(score: f64) -> String {
    format!("{:+.1}", 200.0 * (score - 0.5))
}

/// Names an entrant with its role or its team, where it plays one at a table with the others.
pub fn with_role(batch: &Batch, entrant: usize) -> String {
    let seat = if let Meeting::Apart { seat } = batch.meeting { seat } else { Some(entrant) };
    match seat.and_then(|seat| batch.roles.get(seat)) {
        Some(role) => format!("{} as the {role}", batch.name(entrant)),
        None => {
            match batch.teams.filter(|&teams| teams > 1 && batch.meeting == Meeting::Together) {
                Some(teams) => format!("{} of team {}", batch.name(entrant), entrant % teams + 1),
                None => batch.name(entrant),
            }
        }
    }
}

pub fn notable(kind: Notable) -> &'static str {
    match kind {
        Notable::FastestLoss => "fastest loss",
        Notable::FastestWin => "fastest win",
        Notable::Longest => "longest game",
        _ => "first stall",
    }
}

/// Says how a game went for A or, where the candidates play apart, for the one that played it.
pub fn result(batch: &Batch, game: &GameResult) -> &'static str {
    let is_of_b = side_in(batch, game) == 1;
    match (
        if is_of_b { 2_u8.saturating_sub(game.half_points) } else { game.half_points },
        game.is_forfeit,
    ) {
        (0, false) => "lost",
        (0, true) => "lost by a fault",
        (1, _) => "drew",
        (_, false) => "won",
        (_, true) => "won by a fault",
    }
}

/// Gives the side that [`result`] speaks of: 0 for A, and 1 for B.
pub fn side_in(batch: &Batch, game: &GameResult) -> usize {
    if matches!(batch.meeting, Meeting::Apart { .. }) { game.number % 2 } else { 0 }
}

/// Gives the seat that that side had.
pub fn seat_in(batch: &Batch, game: &GameResult) -> usize {
    batch.lineup(batch.first_pairing(), game.number).seat_of(0)
}

/// Names that seat by its role, or else by its place.
pub fn seat_name(batch: &Batch, game: &GameResult) -> String {
    let seat = seat_in(batch, game);
    batch.roles.get(seat).cloned().unwrap_or_else(|| ordinal(seat).to_lowercase())
}

/// The answer, as far as the games go.
pub fn conclusion(results: &Results) -> String {
    let batch = &results.batch;
    let games = count(results.games(), "game");
    let [tally] = &results.tallies[..] else {
        let standings = results.standings();
        let first = &standings[0];
        let second = &standings[1];
        let doubt = first.margin.zip(second.margin).map_or(f64::INFINITY, |(a, b)| a.hypot(b));
        let [a, b] = [first, second].map(|row| batch.name(row.entrant));
        return if first.elo - second.elo > doubt {
            format!("After {games}, {a} is the strongest.")
        } else {
            format!("After {games}, {a} leads, but not clearly from {b}.")
        };
    };
    if batch.meeting == Meeting::Together {
        let won = |(entrant, sums): (usize, &PlayerSums)| {
            format!("{} won {}", with_role(batch, entrant), percent(sums.win_rate()))
        };
        let each: Vec<_> = tally.players.iter().enumerate().map(won).collect();
        return if each.is_empty() {
            "No game has been played.".to_owned()
        } else {
            format!("Over {games}, {}.", listed(&each))
        };
    }
    let [a, b] = [0, 1].map(|side| batch.name(side));
    let new = if batch.entrants[1].is_old { format!("the new {a}") } else { a };
    let [low, high] = tally.pairs.rating().score_interval;
    let (lead, score) = match &tally.players[..] {
        [own, other] => (String::new(), shares(own, other)),
        _ => {
            let lead =
                tally.pairs.rating().elo.map(|elo| format!(", by about {:.0} Elo", elo.abs()));
            (lead.unwrap_or_default(), format!("scores {}", percent(tally.score())))
        }
    };
    capitalised(&match (results.verdict(), batch.margin) {
        (Some(Verdict::Better), _) => {
            format!("after {games}, {new} is better than {b}{lead}: it {score}.")
        }
        (Some(Verdict::Worse), _) => {
            format!("after {games}, {new} is worse than {b}{lead}: it {score}.")
        }
        (Some(Verdict::Same), _) if tally.unlike_pairs == 0 => {
            format!("in {games}, {new} made the very same moves as {b}.")
        }
        (Some(Verdict::Same), Some(margin)) => format!(
            "after {games}, {new} is as good as {b}, to within about {margin} Elo: it {score}."
        ),
        (_, Some(_)) => format!(
            "after {games}, it is not yet clear whether {new} is any better than {b}: it {score}."
        ),
        _ if low > 0.5 => format!("over {games}, {new} is stronger than {b}{lead}."),
        _ if high < 0.5 => format!("over {games}, {new} is weaker than {b}{lead}."),
        _ => format!("over {games}, neither {new} nor {b} is clearly stronger."),
    })
}

/// Says how two candidates did, each in its own games.
fn shares(own: &PlayerSums, other: &PlayerSums) -> String {
    if own.draws + other.draws == 0 {
        return format!(
            "wins {} of its games, against {}",
            percent(own.win_rate()),
            percent(other.win_rate())
        );
    }
    let points = |sums: &PlayerSums| {
        percent((sums.wins as f64 + sums.draws as f64 / 2.0) / sums.games.max(1) as f64)
    };
    format!(
        "takes {} of its points, against {}, with a draw worth half",
        points(own),
        points(other)
    )
}

/// Names the player in a seat, such as `A (starter)`.
pub fn player_name(setup: &MatchSetup, seat: usize) -> String {
    format!("{} ({})", letter(seat), tree_name(&setup.player(seat).to_string()))
}

/// Says how one game ended, given its winners' names.
pub fn ending(result: Option<Outcome>, winners: &[String], is_forfeit: bool) -> String {
    let how = if is_forfeit { " by forfeit" } else { "" };
    match (result, winners) {
        (None, _) => "The game is unfinished".to_owned(),
        (Some(Outcome::Draw), _) => "A draw".to_owned(),
        (_, []) => "The game is lost".to_owned(),
        (_, [only]) => format!("{only} wins{how}"),
        (_, several) => format!("{} win{how}", listed(several)),
    }
}
