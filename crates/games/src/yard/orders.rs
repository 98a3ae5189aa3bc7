//! The orders that a person can give the intruder.

use super::Kind;
use super::state::Yard;

/// Carries an order out, and gives its story.
pub(super) fn obey(yard: &mut Yard, order: &str) -> Result<String, String> {
    let intruder = yard.intruder.ok_or("this map has no intruder")?;
    let (verb, numbers) = order.split_once(' ').unwrap_or((order, ""));
    let numbers: Result<Vec<u16>, _> = numbers.split_whitespace().map(str::parse).collect();
    match (verb, numbers.as_deref()) {
        ("walk" | "run", Ok(&[x, y])) => {
            let goal = [x.into(), y.into()];
            yard.terrain.check_way(yard.actors[intruder].at, goal)?;
            yard.go_to(intruder, goal, verb == "run");
            yard.quarry = None;
            Ok(format!("{verb}s to {x}, {y}"))
        }
        ("attack", Ok(&[target])) => match yard.actors.get(usize::from(target)) {
            Some(rival)
                if rival.is_alive() && matches!(rival.kind, Kind::Guard | Kind::Villager) =>
            {
                yard.quarry = Some(target.into());
                Ok(format!("goes for {}", rival.name()))
            }
            _ => Err("that is no living rival".to_owned()),
        },
        ("stop", Ok([])) => {
            yard.actors[intruder].stop();
            yard.quarry = None;
            Ok("stops".to_owned())
        }
        _ => Err(format!(
            "`{order}` is not an order; write `walk 3 4`, `run 3 4`, `attack 2` or `stop`"
        )),
    }
}
