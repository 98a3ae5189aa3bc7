//! Reads what a world's `outcome` returns.

use tickwright_runtime::Value;
use tickwright_search::Outcome;

/// Gives the seat, counted from 0, that a value counts from 1.
pub(super) fn seat_in(value: &Value, seats: usize) -> Option<usize> {
    usize::try_from(value.as_integer()?).ok()?.checked_sub(1).filter(|&seat| seat < seats)
}

/// Gives each seat's score, if there is one for each.
pub(super) fn scores_in(returned: &Value, seats: usize) -> Option<Vec<f64>> {
    let scores = returned.get("scores").as_list().filter(|scores| scores.len() == seats)?;
    scores.iter().map(Value::as_number).collect()
}

/// Gives `None` while the game goes on. `team_of` gives a seat's team, which wins as a whole.
pub(super) fn read(
    returned: &Value,
    seats: usize,
    team_of: impl Fn(usize) -> usize,
) -> Result<Option<Outcome>, String> {
    if !returned.is_truthy() {
        return Ok(None);
    }
    let seat = |value: &Value| {
        seat_in(value, seats).ok_or(format!(
            "`outcome` gave {value} as a winner, but the seats go from 1 to {seats}"
        ))
    };
    let winners = match (returned.get("winner"), returned.get("winners"), returned.get("scores")) {
        _ if returned.get("draw").is_truthy() => return Ok(Some(Outcome::Draw)),
        (Value::Nil, Value::List(winners), _) => {
            winners.iter().map(seat).collect::<Result<_, _>>()?
        }
        (Value::Nil, _, Value::Nil) => {
            let forms = "nil, `{ winner = seat }`, `{ draw = true }` or `{ scores = { … } }`";
            return Err(format!("`outcome` must return {forms}, but it returned {returned}"));
        }
        (Value::Nil, _, given) => {
            let scores = scores_in(returned, seats).ok_or(format!(
                "`outcome` must give a score for each of the {seats} seats, but it gave {given}"
            ))?;
            let best = scores.iter().copied().fold(f64::MIN, f64::max);
            let winners: Vec<_> = (0..seats).filter(|&seat| scores[seat] == best).collect();
            if winners.len() == seats && (1..seats).any(|seat| team_of(seat) != team_of(0)) {
                return Ok(Some(Outcome::Draw));
            }
            winners
        }
        (winner, ..) => vec![seat(winner)?],
    };
    let has_won = |&seat: &usize| winners.iter().any(|&winner| team_of(winner) == team_of(seat));
    Ok(Some(Outcome::won_by((0..seats).filter(has_won))))
}
