//! `tickwright learn` trains a model that predicts wins and moves.

use anyhow::Result;
use serde_json::json;
use tickwright_arena::learning::Model;
use tickwright_runtime::Sources;

use super::Passed;
use super::context::{Context, WrongCall, remark, say};
use super::games::Source;
use crate::disk::save;
use crate::lab::learning::{self, PREDICTORS};
use crate::text::words::count;

/// How many of a predictor's features are told in words.
const SHOWN: usize = 8;

/// Trains a model that predicts who wins, and a player's moves, in a world whose moves have features
///
/// It is written to data/models/NAME.ron, and an open editor takes it up at once.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright learn meta --replays replays --recent 100\n  tickwright learn sower --player minimax:4 --world oware\n  tickwright learn people --world four --records games.csv"
)]
pub struct Args {
    /// The model's name
    name: String,
    #[command(flatten)]
    pub source: Source,
    /// Train nothing, and test the model that is there on all of these games
    #[arg(long)]
    test: bool,
    /// A network takes longer to train, and finds features that matter only together [default: network for --records, else linear]
    #[arg(long, value_parser = ["linear", "network"], conflicts_with = "test")]
    kind: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Passed> {
    if args.test {
        let (lab, features, examples) = args.source.examples(context)?;
        let found = lab.arena.model(&args.name, features.world)?.assess(&examples);
        if args.json {
            say(json!({ "games": examples.len(), "win": found[0], "moves": found[1] }))?
        } else {
            say(learning::accuracies(&found))?
        }
        return Ok(true);
    }
    let folder = context.folder.as_ref().ok_or(WrongCall(
        "a model is kept in a project; make one with `tickwright new`".to_owned(),
    ))?;
    learning::model_path(&context.worlds, &args.name, None, &context.sources)?;
    let (_, features, examples) = args.source.examples(context)?;
    let path =
        learning::model_path(&context.worlds, &args.name, Some(features.world), &context.sources)?;
    let is_network =
        args.kind.as_ref().map_or(args.source.records.is_some(), |kind| kind == "network");
    let train = if is_network { Model::train_network } else { Model::train };
    let trained = train(&features, &examples).map_err(|error| anyhow::anyhow!("{error}"))?;
    save::write(
        &folder.join(&path),
        &learning::model_text(&path, &trained.model, &Sources::read(folder)?)?,
    )?;
    for doubt in learning::doubts(&trained.assessments) {
        remark!("warning: {doubt}");
    }
    let [games, held_out] = trained.games;
    let [win, moves] = trained.assessments;
    if args.json {
        let [of_win, of_moves] =
            trained.importance.map(|shares| shares.into_iter().collect::<serde_json::Value>());
        let importance = json!({ "win": of_win, "moves": of_moves });
        say(
            json!({ "path": path, "world": features.world, "games": games, "held_out": held_out, "win": win, "moves": moves, "importance": importance }),
        )?;
        return Ok(true);
    }
    say(format_args!(
        "Wrote {path}, from {}. On {held_out} others that were held out:\n",
        count(games, "game")
    ))?;
    say(learning::accuracies(&trained.assessments))?;
    for ((name, _), shares) in PREDICTORS.iter().zip(&trained.importance) {
        say(format_args!(
            "\n{name}: {}",
            if shares.is_empty() {
                "too few games were won to learn this"
            } else {
                "what matters most"
            }
        ))?;
        for (feature, share) in shares.iter().take(SHOWN) {
            say(format_args!("  {:+4.0}%  {feature}", 100.0 * share))?;
        }
    }
    Ok(true)
}
