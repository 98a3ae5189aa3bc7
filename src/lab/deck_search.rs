//! Looks for the deck that does best against a project's own, to show whether its cards stand up to deck builders.
//!
//! It is the cross-entropy method. Each round draws many decks by the cards' weights, and plays each a few times. The
//! weights then move towards the decks that did best. A deck's luck hardly matters, since it is the cards that many
//! good decks share which gain. The deck of the heaviest cards is checked on games that had no part in finding it.

use anyhow::{Result, bail, ensure};
use rand::{RngExt, SeedableRng};
use tickwright_arena::lab::{Batch, Lab, Pairs};
use tickwright_arena::markets::{self, CardView, Deck};
use tickwright_arena::{MatchSetup, PlayerSpec};
use tickwright_search::Rng;
use tickwright_world::data::quoted;

use super::report::{Cell, Table, words};
use crate::text::words::count;

const DECKS_A_ROUND: usize = 80;
/// The weights move towards the mean of so many of a round's best decks, by this share of the way.
const BEST_A_ROUND: usize = 20;
const STEP: f64 = 0.6;
/// Every card keeps at least this weight, so that none is ever ruled out.
const LEAST_WEIGHT: f64 = 0.01;
/// A deck that scores more than this against the project's own is far ahead.
const FAR_AHEAD: f64 = 0.6;

#[derive(Clone)]
pub struct Plan {
    /// The player who plays both sides.
    pub player: PlayerSpec,
    pub seed: u64,
    pub rounds: usize,
    /// The games of each deck that is tried, and of the check. They are shared among the project's decks.
    pub games: usize,
    pub check_games: usize,
}

impl Plan {
    pub const ROUNDS: usize = 20;
    pub const GAMES: usize = 32;
    pub const CHECK_GAMES: usize = 4000;

    pub fn new(player: PlayerSpec) -> Self {
        Self {
            player,
            seed: 1,
            rounds: Self::ROUNDS,
            games: Self::GAMES,
            check_games: Self::CHECK_GAMES,
        }
    }
}

/// What a search for a deck has found so far.
#[derive(Clone, Default)]
pub struct Found {
    /// The rounds played, and planned.
    pub rounds: [usize; 2],
    /// The best deck so far, cheapest card first, with the copies of each.
    pub cards: Vec<(CardView, usize)>,
    /// How it did against each of the project's decks. It is empty until the check is over.
    pub checks: Vec<(String, Pairs)>,
}

impl Found {
    fn overall(&self) -> Pairs {
        let mut all = Pairs::default();
        for (_, pairs) in &self.checks {
            for (sum, more) in all.0.iter_mut().zip(pairs.0) {
                *sum += more;
            }
        }
        all
    }

    /// Gives its share of the points in the check.
    pub fn score(&self) -> f64 {
        score_of(self.overall())
    }

    pub fn is_far_ahead(&self) -> bool {
        self.score() > FAR_AHEAD
    }

    pub fn conclusion(&self) -> String {
        if self.checks.is_empty() {
            return "It was stopped before the best deck could be checked.".to_owned();
        }
        let [low, high] = self.overall().rating().score_interval.map(words::percent);
        let verdict = match self.is_far_ahead() {
            true => "That is far ahead, so some of its cards may be too strong.",
            false => "That is not far ahead.",
        };
        let decks = count(self.checks.len(), "deck");
        format!(
            "The best deck found scores {} ({low} to {high}) against the project's {decks}. {verdict}",
            words::percent(self.score())
        )
    }

    pub fn scores(&self) -> Table {
        let row = |(deck, pairs): &(String, Pairs)| {
            vec![deck.as_str().into(), Cell::Share(Some(score_of(*pairs)))]
        };
        Table::new("scores", "against score", self.checks.iter().map(row))
    }

    pub fn list(&self) -> Table {
        let row = |(card, copies): &(CardView, usize)| {
            vec![(*card.name).into(), (card.cost as usize).into(), (*copies).into()]
        };
        Table::new("cards", "card cost copies", self.cards.iter().map(row))
    }

    /// Writes the deck as its file.
    pub fn to_ron(&self) -> String {
        deck_file(self.cards.iter().map(|(card, copies)| (card, *copies)))
    }
}

/// A pair of games is worth from 0 to 4 half points.
fn score_of(pairs: Pairs) -> f64 {
    let half_points: usize = pairs.0.iter().enumerate().map(|(worth, count)| worth * count).sum();
    half_points as f64 / (4 * pairs.count()).max(1) as f64
}

fn deck_file<'a>(cards: impl Iterator<Item = (&'a CardView, usize)>) -> String {
    let line =
        |(card, copies): (&CardView, usize)| format!("        {}: {copies},\n", quoted(&card.key));
    let lines: String = cards.filter(|(_, copies)| *copies > 0).map(line).collect();
    format!("Deck(\n    format: 1,\n    cards: {{\n{lines}    }},\n)\n")
}

/// For each card, the chance that a deck has a first copy of it, a second and a third.
struct Weights(Vec<[f64; Deck::MOST_COPIES]>);

impl Weights {
    /// Gives the copies of each card in a deck of the least size, which is the best size for drawing one's best cards.
    /// `rank` says how far ahead a copy of some weight is.
    fn deck(&self, mut rank: impl FnMut(f64) -> f64) -> Vec<usize> {
        let mut copies = Vec::new();
        for (card, weights) in self.0.iter().enumerate() {
            copies.extend(weights.map(|weight| (rank(weight), card)));
        }
        copies.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deck = vec![0; self.0.len()];
        for (_, card) in copies.into_iter().take(*Deck::SIZE.start()) {
            deck[card] += 1;
        }
        deck
    }

    fn draw(&self, rng: &mut Rng) -> Vec<usize> {
        let odds = |chance: f64| chance / (1.0 - chance);
        self.deck(|weight| {
            odds(weight.clamp(LEAST_WEIGHT, 1.0 - LEAST_WEIGHT)) / odds(rng.random())
        })
    }

    fn move_towards(&mut self, decks: &[&Vec<usize>]) {
        for (card, weights) in self.0.iter_mut().enumerate() {
            for (copy, weight) in weights.iter_mut().enumerate() {
                let share = decks.iter().filter(|deck| deck[card] > copy).count() as f64
                    / decks.len() as f64;
                *weight += STEP * (share - *weight);
            }
        }
    }
}

struct Search<'a> {
    plan: &'a Plan,
    lab: &'a Lab,
    cards: Vec<CardView>,
    rivals: Vec<String>,
    rng: Rng,
}

impl Search<'_> {
    /// Plays each of some decks against each of the project's, all on the same new deals.
    fn play(&mut self, decks: &[Vec<usize>], games: usize) -> Result<Vec<Vec<Pairs>>> {
        let name = |place: usize| format!("(tried {place})");
        let mut sources = self.lab.arena.sources().clone();
        for (place, deck) in decks.iter().enumerate() {
            sources.insert(
                &format!("data/decks/{}.ron", name(place)),
                deck_file(self.cards.iter().zip(deck.iter().copied())),
            );
        }
        let mut lab = self.lab.clone();
        lab.arena = self.lab.arena.with_sources(&sources);
        let seed: u32 = self.rng.random();
        let games_each = 2 * games.div_ceil(2 * self.rivals.len());
        let against = |place: usize, rival: usize| {
            let mut setup = MatchSetup::of(
                markets::NAME,
                vec![self.plan.player.clone(); 2],
                u64::from(seed) + rival as u64,
            );
            setup.decks = [Some(name(place)), Some(self.rivals[rival].clone())];
            Batch::new(setup, games_each)
        };
        let rivals = self.rivals.len();
        let batches: Vec<_> =
            (0..decks.len() * rivals).map(|at| against(at / rivals, at % rivals)).collect();
        let tallies = lab.tally_each(&batches)?;
        if let Some(forfeit) = tallies.iter().find_map(|tally| tally.first_forfeit.as_ref()) {
            bail!("`{}` faulted: {}", self.plan.player, forfeit.fault.diagnostic.message());
        }
        Ok(tallies
            .chunks(rivals)
            .map(|each| each.iter().map(|tally| tally.pairs).collect())
            .collect())
    }
}

/// Searches, and tells `report` of each round. If the lab is cancelled, it gives what it has, unchecked.
pub fn search(plan: &Plan, lab: &Lab, report: &dyn Fn(&Found)) -> Result<Found> {
    // A game is started first, so that a mistake in a card file or a player is told as it is.
    lab.tally(&Batch::new(
        MatchSetup::of(markets::NAME, vec![plan.player.clone(); 2], plan.seed),
        2,
    ))?;
    let mut cards = lab.arena.cards();
    cards.sort_by_key(|card| (card.cost, card.name.clone()));
    let copies = cards.len() * Deck::MOST_COPIES;
    ensure!(copies > *Deck::SIZE.start(), "there are too few cards to choose among");
    let mut weights =
        Weights(vec![[*Deck::SIZE.start() as f64 / copies as f64; Deck::MOST_COPIES]; cards.len()]);
    let rivals = lab.arena.decks_in(markets::NAME);
    let mut search = Search { plan, lab, cards, rivals, rng: Rng::seed_from_u64(plan.seed) };
    let mut found = Found::default();
    for round in 1..=plan.rounds {
        let decks: Vec<_> = (0..DECKS_A_ROUND).map(|_| weights.draw(&mut search.rng)).collect();
        let results = search.play(&decks, plan.games)?;
        if lab.brake.is_on() {
            return Ok(found);
        }
        let scores = results.into_iter().map(|each| each.into_iter().map(score_of).sum::<f64>());
        let mut ranked: Vec<_> = scores.zip(&decks).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        weights.move_towards(&Vec::from_iter(ranked[..BEST_A_ROUND].iter().map(|(_, deck)| *deck)));

        let best = search.cards.iter().cloned().zip(weights.deck(|weight| weight));
        found.cards = best.filter(|(_, copies)| *copies > 0).collect();
        found.rounds = [round, plan.rounds];
        report(&found);
    }
    let checks = search.play(&[weights.deck(|weight| weight)], plan.check_games)?;
    if !lab.brake.is_on() {
        found.checks = search.rivals.into_iter().zip(checks.concat()).collect();
    }
    Ok(found)
}
