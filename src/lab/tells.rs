//! The report of a player's tells, which the command and the panel share.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};
use tickwright_arena::tells::{Criterion, Lapse, Subject, Tells, Timing};
use tickwright_arena::{PlayerSpec, Transcript, Worlds};
use tickwright_runtime::tree_name;

use crate::disk::replays;
use crate::lab::report::words::percent;
use crate::lab::report::{Cell, Table};
use crate::text::words::count;

pub const CAVEAT: &str =
    "These are proxies. Only judges, in an imitation study, can tell whether a player seems human.";

pub const HEADINGS: [(Criterion, &str); 4] = [
    (Criterion::ThinkTime, "Think time"),
    (Criterion::Expertise, "Expertise"),
    (Criterion::Personality, "Personality"),
    (Criterion::GoodPractice, "Good practice"),
];

/// The seats that a player has in some replays, and the file of each.
pub fn recorded(
    worlds: &Worlds,
    paths: &[PathBuf],
    who: &PlayerSpec,
) -> Result<(Subject, Vec<PathBuf>)> {
    let mut games = Vec::new();
    let mut files = Vec::new();
    let mut others = std::collections::BTreeSet::new();
    for file in replays::find(paths)? {
        let replay = replays::read(&file)?.in_worlds(worlds);
        for (seat, player) in replay.setup().all_players().enumerate() {
            let name = tree_name(&player.to_string());
            if name == tree_name(&who.to_string()) {
                games.push((
                    Transcript::of(&replay)
                        .with_context(|| format!("cannot use {}", file.display()))?,
                    seat,
                ));
                files.push(file.clone());
            }
            others.insert(name);
        }
    }
    if games.is_empty() {
        bail!(
            "`{who}` plays in none of these replays, which are of {}",
            Vec::from_iter(others).join(", ")
        );
    }
    Ok((Subject::Recorded(games), files))
}

/// Says what the world must add for there to be anything under a heading, if it lacks that.
pub fn lacking(tells: &Tells, criterion: Criterion) -> Option<&'static str> {
    match criterion {
        Criterion::Personality if tells.traits.is_empty() => {
            Some("This world has no measure of style. Give it `move_features`, or `style`.")
        }
        Criterion::GoodPractice if tells.habits.is_empty() => {
            Some("This world has no habits. List some in habits.lua, in its folder of scripts.")
        }
        _ => None,
    }
}

pub fn conclusion(name: &str, tells: &Tells) -> String {
    let seen = format!("In {} and {}", count(tells.games(), "game"), count(tells.moves(), "move"));
    match tells.flags().len() {
        0 => format!("{seen}, nothing here gives {name} away."),
        flags => format!("{seen}, {} may give {name} away.", count(flags, "thing")),
    }
}

pub fn expertise(tells: &Tells) -> String {
    let found = tells.expertise();
    format!(
        "Its skill is {:.2}, where chance has 0 and the judge 1. It loses {:.1} points in a hundred a move. {} of its moves are as good as the judge's, and {} are blunders.",
        found.skill,
        100.0 * found.loss,
        percent(found.best),
        percent(found.blunders)
    )
}

pub fn comparison(tells: &Tells) -> String {
    let Timing { people, separation, .. } = tells.timing();
    match separation {
        Some(separation) => format!(
            "Against {people}, a classifier scores {separation:.2}: 0.5 cannot tell them apart, and 1 always can."
        ),
        None => format!(
            "It is compared with {people}. With ten games or more, a classifier tries to tell them apart."
        ),
    }
}

pub fn timing(tells: &Tells) -> Table {
    let timing = tells.timing();
    let rows = timing.opening.into_iter().chain(timing.measures).map(|measure| {
        let band = match measure.band.into_inner() {
            (_, f64::INFINITY) => "not known".to_owned(),
            (least, most) => format!("{least} to {most}"),
        };
        vec![measure.title.into(), Cell::Number(measure.value, 2), Cell::Text(band)]
    });
    Table::new("timing", "figure value people", rows)
}

pub fn style(tells: &Tells) -> Table {
    let rows = tells.traits.iter().zip(tells.style()).map(|(side, found)| {
        let cell =
            |number| if side.is_share { Cell::Share(number) } else { Cell::Number(number, 2) };
        vec![
            side.title.as_str().into(),
            cell(found.map(|found| found.0)),
            cell(found.map(|found| found.1)),
        ]
    });
    Table::new("style", "trait mean varies_by", rows)
}

/// "Turn 4: it ends the turn, but it could still buy Dam"
pub fn sentence(lapse: &Lapse) -> String {
    format!(
        "Turn {}: it {}, but {}",
        lapse.turn,
        lapse.story.split(';').next().unwrap_or_default(),
        lapse.why
    )
}

/// `link` gives a lapse's moment in a replay, if there is one.
pub fn json(name: &str, tells: &Tells, link: &dyn Fn(&Lapse) -> Option<PathBuf>) -> Json {
    let timing = tells.timing();
    let expertise = tells.expertise();
    let lapses = |habit| {
        let each = tells.lapses.iter().filter(|lapse| lapse.habit == habit);
        each.map(|lapse| json!({ "game": lapse.game, "move": lapse.moves, "turn": lapse.turn, "story": lapse.story, "why": lapse.why, "replay": link(lapse) })).collect::<Json>()
    };
    let mut think_time: Json =
        timing.measures.iter().map(|measure| (measure.name, measure.value)).collect();
    think_time["median_seconds"] = timing.median.into();
    think_time["opening"] = timing.opening.as_ref().and_then(|measure| measure.value).into();
    think_time["separation"] = timing.separation.into();
    think_time["people"] = timing.people.as_str().into();
    think_time["histogram"] = timing
        .histogram
        .iter()
        .map(|bin| json!({ "seconds": bin.label, "share": bin.share, "people": bin.band }))
        .collect();
    let style = tells.traits.iter().zip(tells.style()).map(|(side, found)| {
        (
            side.name.as_str(),
            found.map(|(mean, deviation)| json!({ "mean": mean, "deviation": deviation })),
        )
    });
    let habits = tells.habits.iter().enumerate().map(|(place, habit)| json!({ "name": habit.name, "breaks_a_game": tells.breaks_a_game(place), "lapses": lapses(Some(place)) }));
    json!({
        "player": name,
        "games": tells.games(),
        "moves": tells.moves(),
        "caveat": CAVEAT,
        "flags": tells.flags(),
        "think_time": think_time,
        "expertise": { "skill": expertise.skill, "loss": expertise.loss, "best": expertise.best, "blunders": expertise.blunders, "lapses": lapses(None) },
        "style": style.collect::<Json>(),
        "habits": habits.collect::<Json>(),
    })
}
