//! `tickwright analyse` shows a position's legal moves, and what a player makes of them.

use serde_json::{Value as Json, json};
use tickwright_arena::{Finding, Match, Outcome, PlayerSpec, Role, Step};

use super::Passed;
use super::context::{Context, WrongCall, remark, report, report_log, say};
use super::seats::{Decks, GameArgs, player};
use crate::text::words::{listed, ordinal};

/// Shows a position's legal moves, and what a search or any other player makes of them
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Examples:\n  tickwright analyse --world oware --moves \"0 3 5\" --player minimax:10\n  tickwright analyse --world nim --player minimax:4 --tree"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    decks: Decks,
    /// Who to ask [default: a search that suits the world]
    #[arg(long)]
    pub player: Option<String>,
    /// Also count the lines of play that are this many moves long
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=64))]
    perft: Option<u8>,
    /// Also show the game tree of a small minimax search, with its cut-offs
    #[arg(long)]
    tree: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let mut sources = context.sources.clone();
    let named = args.game.world.as_ref().unwrap_or(&context.worlds.usual_world().name);
    let usual = context.worlds.spec(named)?.searches.first();
    let asked = player(
        args.player.as_ref().or(usual).map_or("random", String::as_str),
        context,
        &mut sources,
    )?;
    let arena = context.arena(&sources);
    let setup = args.game.against(&arena, asked.clone(), asked.clone(), &args.decks.by_seat())?;
    if context.worlds.spec(&setup.world)?.is_real_time() {
        let why = format!(
            "`{}` runs in real time, and has no moves to analyse; watch a tree there with `run` or `play`",
            setup.world
        );
        return Err(WrongCall(why).into());
    }
    let mut game = Match::new(&arena, &setup)?;
    let mover = game.to_move();
    let outcome = game.outcome();
    let scores: Vec<_> = (0..setup.seats()).map(|seat| number(game.score(seat))).collect();
    let legal = game.legal_moves();
    let counts = args.perft.map(|depth| game.perft(depth.into()));
    let perft = counts.as_ref().map(|counts| counts.last().copied().unwrap_or(1));

    let Some(Choice { best, finding }) = ask(&mut game, &asked)? else { return Ok(false) };
    let winner = if let Some(Outcome::Win(seat)) = outcome { Some(seat) } else { None };

    if args.json {
        let of_finding = |part: &dyn Fn(&Finding) -> Json| finding.as_ref().map(part);
        let candidates = |finding: &Finding| {
            let each = finding.candidates.iter().map(|rated| {
                json!({ "move": written(&rated.notation), "value": number(rated.value), "at_most": rated.is_bound, "visits": rated.visits })
            });
            each.collect()
        };
        say(json!({
            "over": mover.is_none(), "to_move": mover, "winner": winner, "scores": scores,
            "legal": legal.iter().map(|notation| written(notation)).collect::<Json>(),
            "player": asked.to_string(), "best": best.as_deref().map(written),
            "value": of_finding(&|finding| number(finding.candidates[0].value)),
            "candidates": of_finding(&candidates),
            "line": of_finding(&|finding| finding.line.iter().map(|(_, title)| json!(title)).collect()),
            "steps": of_finding(&|finding| json!(finding.steps)), "depth": of_finding(&|finding| json!(finding.depth)),
            "tree": of_finding(&|finding| json!(finding.tree)).filter(|_| args.tree),
            "perft": perft, "perft_by_depth": counts,
        }))?;
        return Ok(true);
    }
    let state = state_in_words(mover, outcome, setup.seats());
    say(format_args!(
        "{state}. The scores are {}.",
        listed(&Vec::from_iter(scores.iter().map(Json::to_string)))
    ))?;
    if let Some(best) = best {
        say(format_args!("Legal moves: {}", legal.join(", ")))?;
        tell(&asked, &best, finding.as_ref(), args.tree)?;
    }
    for (depth, count) in (1..).zip(counts.unwrap_or_default()) {
        say(format_args!("perft {depth:2}  {count}"))?;
    }
    Ok(true)
}

fn state_in_words(mover: Option<usize>, outcome: Option<Outcome>, seats: usize) -> String {
    let winners: Vec<_> =
        (0..seats).filter(|&seat| outcome.is_some_and(|outcome| outcome.is_won_by(seat))).collect();
    let named = |seats: &[usize]| {
        listed(&Vec::from_iter(seats.iter().map(|&seat| ordinal(seat).to_lowercase())))
    };
    match (mover, outcome, winners.len()) {
        (Some(seat), ..) => format!("The {} seat is to move", named(&[seat])),
        (_, Some(Outcome::Draw), _) => "The game is drawn".to_owned(),
        (_, _, 0) => "The game is lost".to_owned(),
        (_, _, 1) => format!("The {} seat has won", named(&winners)),
        (_, _, _) => format!("The {} seats have won", named(&winners)),
    }
}

/// What a player made of a position.
struct Choice {
    /// The move that it chose, unless it made none.
    best: Option<String>,
    /// The search that led to that move, if one did.
    finding: Option<Finding>,
}

/// Asks the player who is to move for its choice. If its tree has a fault, this reports that and gives `None`.
fn ask(game: &mut Match, asked: &PlayerSpec) -> anyhow::Result<Option<Choice>> {
    if let PlayerSpec::Search(search) = asked {
        let finding = game.analyse(search)?;
        let best =
            finding.as_ref().and_then(|finding| Some(finding.candidates.first()?.notation.clone()));
        return Ok(Some(Choice { best, finding }));
    }
    let seat = game.to_move().unwrap_or(0);
    let mut finding = None;
    let best = loop {
        let step = game.step();
        finding = game.take_findings().pop().or(finding);
        for line in game.drain_log(seat) {
            report_log(line);
        }
        match step {
            Step::Thinking => {}
            Step::Blocked(errors) => return Err(errors.into()),
            Step::Moved(played) => break Some(played.notation),
            Step::Faulted(_, fault) => {
                report(&fault.diagnostic);
                return Ok(None);
            }
            _ => break None,
        }
    };
    // A tree may search, and then do something else.
    let finding = finding
        .filter(|finding| finding.candidates.first().map(|first| &first.notation) == best.as_ref());
    Ok(Some(Choice { best, finding }))
}

fn tell(
    asked: &PlayerSpec,
    best: &str,
    finding: Option<&Finding>,
    with_tree: bool,
) -> std::io::Result<()> {
    let effort = finding.map(|finding| format!(" ({})", finding.effort()));
    say(format_args!("{asked} plays `{best}`{}.", effort.unwrap_or_default()))?;
    if with_tree && finding.is_none_or(|finding| finding.tree.is_empty()) {
        remark!("There is no game tree to show: only minimax keeps one.");
    }
    let Some(finding) = finding else { return Ok(()) };
    say(format_args!("  {:>9} {:>9}  move", "value", "visits"))?;
    for rated in &finding.candidates {
        let value =
            format!("{}{}", if rated.is_bound { "≤ " } else { "" }, finding.shown(rated.value));
        say(format_args!("  {value:>9} {:>9}  {}", rated.visits, rated.title))?;
    }
    say(format_args!(
        "Best line: {}",
        finding.line.iter().map(|(_, title)| &**title).collect::<Vec<_>>().join(", ")
    ))?;
    for branch in finding.tree.iter().filter(|_| with_tree) {
        let verdict = match branch.role {
            Role::AlphaCut => "α cut-off".to_owned(),
            Role::BetaCut => "β cut-off".to_owned(),
            role => {
                format!("{} {}", format!("{role:?}").to_lowercase(), finding.shown(branch.value))
            }
        };
        let title = if branch.depth == 0 { "now" } else { &branch.title };
        say(format_args!("{:1$}{title}: {verdict}", "", 2 * usize::from(branch.depth)))?;
    }
    Ok(())
}

/// A move that is a number stays one.
fn written(notation: &str) -> Json {
    notation.parse::<u32>().map_or(json!(notation), Json::from)
}

fn number(value: f64) -> Json {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}
