//! Results in sentences.

use tickwright_arena::lab::{GameResult, Notable, Results, Tally, Verdict};

use crate::words::{capitalised, count};

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// `+35 (95%: -2 to +71)`.
pub fn elo(tally: &Tally) -> String {
    let (rating, number) = (tally.pairs.rating(), |elo: Option<f64>, endless: &str| {
        elo.map_or(endless.to_owned(), |elo| format!("{:+}", elo.round() as i64))
    });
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

pub fn lengths(tally: &Tally) -> String {
    let [fewest, median, most] = tally.turns();
    format!("{median} turns as a rule, from {fewest} to {most}")
}

pub fn distinct(tally: &Tally) -> String {
    let (distinct, is_exact) = tally.distinct();
    format!("{}{distinct} of {}", if is_exact { "" } else { "about " }, count(tally.games, "game"))
}

pub fn notable(kind: Notable) -> &'static str {
    match kind {
        Notable::FastestLoss => "fastest loss",
        Notable::FastestWin => "fastest win",
        Notable::Longest => "longest game",
        _ => "first stall",
    }
}

/// From A's side.
pub fn result(game: &GameResult) -> &'static str {
    match (game.half_points, game.is_forfeit) {
        (0, false) => "lost",
        (0, true) => "lost by a fault",
        (1, _) => "drew",
        (_, false) => "won",
        (_, true) => "won by a fault",
    }
}

/// The answer, as far as the games go.
pub fn conclusion(results: &Results) -> String {
    let (batch, games) = (&results.batch, count(results.games(), "game"));
    let [tally] = &results.tallies[..] else {
        let standings = results.standings();
        let [first, second] = [&standings[0], &standings[1]];
        let doubt = first.margin.zip(second.margin).map_or(f64::INFINITY, |(a, b)| a.hypot(b));
        let [a, b] = [first, second].map(|row| batch.name(row.entrant));
        return if first.elo - second.elo > doubt {
            format!("After {games}, {a} is the strongest.")
        } else {
            format!("After {games}, {a} leads, but not clearly from {b}.")
        };
    };
    let ([a, b], [low, high]) =
        ([0, 1].map(|side| batch.name(side)), tally.pairs.rating().score_interval);
    let lead = tally
        .pairs
        .rating()
        .elo
        .map_or(String::new(), |elo| format!(", by about {:.0} Elo", elo.abs()));
    let (new, score) =
        (if batch.entrants[1].is_old { format!("the new {a}") } else { a }, percent(tally.score()));
    capitalised(&match (results.verdict(), batch.margin) {
        (Some(Verdict::Better), _) => {
            format!("after {games}, {new} is better than {b}{lead}: it scores {score}.")
        }
        (Some(Verdict::Worse), _) => {
            format!("after {games}, {new} is worse than {b}{lead}: it scores {score}.")
        }
        (Some(Verdict::Same), _) if tally.unlike_pairs == 0 => {
            format!("in {games}, {new} made the very same moves as {b}.")
        }
        (Some(Verdict::Same), Some(margin)) => format!(
            "after {games}, {new} is as good as {b}, to within about {margin} Elo: it scores {score}."
        ),
        (_, Some(_)) => format!(
            "after {games}, it is not yet clear whether {new} is any better than {b}: it scores {score}."
        ),
        _ if low > 0.5 => format!("over {games}, {new} is stronger than {b}{lead}."),
        _ if high < 0.5 => format!("over {games}, {new} is weaker than {b}{lead}."),
        _ => format!("over {games}, neither {new} nor {b} is clearly stronger."),
    })
}
