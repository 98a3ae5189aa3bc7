//! One turn-based game in progress: its state, its history and its dice.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rand::SeedableRng;
use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, LogLine, Text, Value};
use tickwright_search::{Outcome, Rng, any_of, greedy_move, perft, playout, random_move};
use xxhash_rust::xxh3::Xxh3;

use super::definition::{Definition, OVER, check_move, some_moves};
use super::game::{Past, TurnBased, legal_moves};
use super::searching::{Minimaxer, Searcher};
use crate::plain_picture;
use crate::play::{CONCEDE, Choice, Deed, Position, Scene, Turns};
use crate::search::{Finding, Search, Searches, predicted};
use crate::seed::{Stream, derive};

/// How many guesses at hidden information `greedy` averages over, unless the world says otherwise.
const USUAL_GUESSES: usize = 8;

/// How many random openings are tried before giving up on a fair one.
const OPENING_TRIES: usize = 100;

pub(super) struct GameState<G: TurnBased> {
    pub searcher: Searcher<G>,
    pub game: G,
    pub history: Vec<Past<G::Move>>,
    pub rehearsal: Option<Rehearsal<G>>,
    /// The seat that has given up.
    conceded: Option<usize>,
    /// What chance is known to do next, as it is written.
    foretold: VecDeque<String>,
    seats: Vec<Seat<G>>,
    /// The turn, for a game that does not number its own.
    counted_turn: u32,
    /// Batches have no use for words.
    narrated: bool,
    moves_hasher: Xxh3,
    /// Each player's move, after the position that it was made in, once that has been asked for.
    kept: Option<Vec<(G, G::Move)>>,
}

struct Seat<G> {
    /// Each seat has its own, so that one player's choices do not change another's luck.
    dice: Rng,
    /// The seat's guess at the true position, which is made on first use after each move.
    guess: OnceCell<G>,
}

/// The moves that the mover has made only in its mind.
pub(super) struct Rehearsal<G: TurnBased> {
    /// The imagined position. It began as the mover's guess, so it holds nothing that the mover cannot know.
    pub game: G,
    /// The real moves, and then the imagined ones.
    pub history: Vec<Past<G::Move>>,
}

impl<G: TurnBased> GameState<G> {
    pub fn new(
        definition: Arc<Definition<G>>,
        minimax: Minimaxer<G>,
        game: G,
        start: &crate::Start<'_>,
        narrated: bool,
    ) -> Self {
        let seat = |seat| Seat {
            dice: Rng::seed_from_u64(derive(start.seed, Stream::Dice, seat)),
            guess: OnceCell::new(),
        };
        Self {
            searcher: Searcher { definition, minimax, seats: start.seats.len() },
            game,
            history: Vec::new(),
            rehearsal: None,
            conceded: None,
            foretold: VecDeque::new(),
            seats: (0..start.seats.len()).map(seat).collect(),
            counted_turn: 1,
            narrated,
            moves_hasher: Xxh3::new(),
            kept: None,
        }
    }

    /// Makes a game of the same match that begins in another position.
    pub fn with_game(&self, game: G) -> Self {
        let start = crate::Start {
            seats: vec![Default::default(); self.seats.len()],
            ..Default::default()
        };
        Self::new(
            self.searcher.definition.clone(),
            self.searcher.minimax.clone(),
            game,
            &start,
            true,
        )
    }

    pub fn definition(&self) -> &Definition<G> {
        &self.searcher.definition
    }

    /// Gives a position that a seat could be in. It depends only on what that seat knows.
    pub fn guess(&self, seat: usize) -> G {
        if let Some(rehearsal) = &self.rehearsal {
            return rehearsal.game.clone();
        }
        let sample = || {
            let mut rng = Rng::seed_from_u64(self.history.len() as u64);
            G::sample(&self.game.observe(seat), &mut rng)
        };
        self.seats[seat].guess.get_or_init(sample).clone()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut G)) {
        change(&mut self.game);
        self.rehearsal = None;
        for seat in &mut self.seats {
            seat.guess = OnceCell::new();
        }
    }

    pub fn make(&mut self, seat: usize, chosen: G::Move) -> Result<Deed, String> {
        let tried = self.try_move(seat, chosen)?;
        if let Some(kept) = &mut self.kept {
            kept.push((self.game.clone(), chosen));
        }
        let before = self.narrated.then(|| self.game.clone());
        self.apply(seat, chosen, tried);
        let Some(before) = before else {
            self.settle_chance();
            return Ok(Deed::default());
        };
        let mut told = vec![before.narrate(chosen, &self.game)];
        while self.game.is_chance() {
            let waiting = self.game.clone();
            let Some(outcome) = self.roll() else { break };
            told.push(waiting.narrate(outcome, &self.game));
        }
        told.retain(|part| !part.is_empty());
        let pattern = match self.definition().pattern {
            Some(pattern) => pattern(&before, chosen),
            None => chosen.to_string(),
        };
        Ok(Deed { notation: chosen.to_string(), pattern, story: told.join(", and ") })
    }

    /// Checks a move. A script's rules may go wrong in making it, so those make it on a copy, which this gives.
    #[inline]
    fn try_move(&self, seat: usize, chosen: G::Move) -> Result<Option<G>, String> {
        let checked = check_move(&self.game, seat, chosen);
        let tried =
            self.definition().scripted.as_ref().filter(|_| checked.is_ok()).map(|scripted| {
                let mut after = self.game.clone();
                after.apply(chosen);
                (scripted.vet)(&after);
                after
            });
        match self.game.mistake() {
            Some(mistake) => Err(format!("the rules have a mistake: {}", mistake.message())),
            None => checked.map(|()| tried),
        }
    }

    /// Gives what the history keeps of a move that is about to be made in `game`.
    #[inline]
    pub fn past(&self, game: &G, seat: usize, chosen: G::Move) -> Past<G::Move> {
        let cards = self.definition().cards.map(|cards| cards(game, chosen));
        Past { seat, turn: self.turn(), chosen, cards: cards.unwrap_or_default() }
    }

    pub fn concede(&mut self, seat: usize) -> Result<Deed, String> {
        if Turns::to_move(self) != Some(seat) {
            return Err("it is not your turn".to_owned());
        } else if !self.definition().spec.seats.is_duel(self.seats.len()) {
            return Err("only a game of one player against another can be conceded".to_owned());
        }
        self.rehearsal = None;
        self.conceded = Some(seat);
        Ok(Deed::new(CONCEDE, "concedes"))
    }

    /// `tried` is the position after the move, if that is known already.
    #[inline]
    fn apply(&mut self, seat: usize, chosen: G::Move, tried: Option<G>) {
        self.history.push(self.past(&self.game, seat, chosen));
        self.change(|game| match tried {
            Some(after) => *game = after,
            None => game.apply(chosen),
        });
        if self.game.to_move().is_some_and(|next| next != seat) {
            self.counted_turn += 1;
        }
        chosen.hash(&mut self.moves_hasher);
    }

    /// Lets chance make one move, if it is to move, and gives that.
    fn roll(&mut self) -> Option<G::Move> {
        let seat = self.game.to_move().filter(|_| self.game.is_chance())?;
        let outcomes = legal_moves(&self.game);
        let foretold = self
            .foretold
            .front()
            .and_then(|written| self.definition().parse(&self.game, written).ok());
        let outcome = match foretold.filter(|outcome| outcomes.contains(outcome)) {
            Some(outcome) => self.foretold.pop_front().map(|_| outcome),
            None => any_of(&self.game, &outcomes, &mut self.seats[seat].dice),
        }?;
        self.apply(seat, outcome, None);
        Some(outcome)
    }

    fn settle_chance(&mut self) {
        while self.game.is_chance() && self.roll().is_some() {}
    }

    fn choose(&self, seat: usize, choice: Choice<'_>) -> Result<G::Move, String> {
        let definition = self.definition();
        let chosen = match choice {
            Choice::Random(rng) => random_move::<G>(&self.game.observe(seat), rng),
            Choice::Greedy(rng) => {
                let usual = if definition.needs_guesses() { USUAL_GUESSES } else { 1 };
                let guesses = definition.guesses.map_or(usual, |guesses| guesses(&self.game));
                let evaluate =
                    |game: &G, seat| definition.expect(game, seat, definition.greedy_rolls);
                greedy_move(&self.game.observe(seat), guesses, evaluate, rng)
            }
            Choice::Search(search, searches) => {
                let observation = self.game.observe(seat);
                let best =
                    self.searcher.choose(search, searches, seat, &observation, self.progress());
                return best.ok_or_else(|| "the search was stopped".to_owned());
            }
            Choice::Likeliest(weights) => {
                let guess = self.guess(seat);
                let rated = legal_moves(&guess).into_iter().map(|option| {
                    (option, predicted(weights, &definition.features_of_move(&guess, option)))
                });
                // Ties go to the first.
                rated.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(option, _)| option)
            }
            Choice::Fallback => self.game.fallback(),
            Choice::Written(notation) => return definition.parse(&self.game, notation),
        };
        chosen.ok_or_else(|| OVER.to_owned())
    }

    /// Makes one move of a lead-in. If chance is to move and this is not one of its outcomes, the dice go first.
    fn lead_with(&mut self, notation: &str) -> Result<(), String> {
        let mut outcomes = None;
        if self.game.is_chance() {
            let parsed = self.definition().parse(&self.game, notation);
            if !parsed.is_ok_and(|outcome| legal_moves(&self.game).contains(&outcome)) {
                outcomes = Some(some_moves(&self.game));
                self.settle_chance();
            }
        }
        let chosen =
            self.definition().parse(&self.game, notation).map_err(|why| match outcomes {
                Some(outcomes) => format!("{why}; or, for what chance did, {outcomes}"),
                None => why,
            })?;
        let seat = self.game.to_move().ok_or(OVER)?;
        let tried = self.try_move(seat, chosen)?;
        self.apply(seat, chosen, tried);
        Ok(())
    }

    /// Gives the first of a list of written moves. A script's moves may have anything in them, commas too, so there it
    /// is the longest legal one that the list begins with.
    fn first_written<'a>(&self, moves: &'a str) -> &'a str {
        let splits_words = self.definition().has_one_word_moves;
        let ends_a_move = |c: char| is_separator(c) || (splits_words && c.is_whitespace());
        let is_first = |legal: &String| {
            let rest = moves.strip_prefix(legal.as_str());
            rest.is_some_and(|rest| rest.chars().next().is_none_or(is_between_moves))
        };
        let legal = if self.definition().scripted.is_some() { self.legal() } else { Vec::new() };
        let longest = legal.into_iter().filter(is_first).map(|legal| legal.len()).max();
        &moves[..longest.or_else(|| moves.find(ends_a_move)).unwrap_or(moves.len())]
    }

    fn written(&self, moves: impl Iterator<Item = G::Move>) -> String {
        let separator = if self.definition().has_one_word_moves { " " } else { ", " };
        moves.map(|chosen| chosen.to_string()).collect::<Vec<_>>().join(separator)
    }

    /// Gives the mean of each feature of the moves that a seat chose, where it had a choice.
    fn mean_move_features(&self, seat: usize) -> Vec<Option<f64>> {
        let mut sums = vec![0.0; self.definition().spec.features.moves.len()];
        let mut count = 0.0;
        for (game, chosen) in self.kept.iter().flatten() {
            if game.to_move() == Some(seat) && legal_moves(game).len() > 1 {
                let features = self.definition().features_of_move(game, *chosen);
                for (sum, feature) in sums.iter_mut().zip(features) {
                    *sum += feature;
                }
                count += 1.0;
            }
        }
        sums.into_iter().map(|sum| (count > 0.0).then(|| sum / count)).collect()
    }

    fn last_move(&self) -> Option<G::Move> {
        self.history.last().map(|past| past.chosen)
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '\n')
}

fn is_between_moves(c: char) -> bool {
    is_separator(c) || c.is_whitespace()
}

impl<G: TurnBased> Position for GameState<G> {
    fn outcome(&self) -> Option<Outcome> {
        self.conceded.map(|seat| Outcome::Win(1 - seat)).or_else(|| self.game.outcome())
    }

    fn score(&self, seat: usize) -> f64 {
        self.game.score(seat)
    }

    fn turn(&self) -> u32 {
        self.game.turn().unwrap_or(self.counted_turn)
    }

    fn progress(&self) -> usize {
        self.history.len()
    }

    fn hash(&self) -> u64 {
        let mut hasher = self.moves_hasher.clone();
        self.game.hash(&mut hasher);
        if let Some(seat) = self.conceded {
            hasher.write_u8(seat as u8);
        }
        hasher.finish()
    }

    fn picture(&self, viewer: Option<usize>) -> Option<Picture> {
        let mut picture = self.game.picture(viewer, self.last_move());
        if self.game.mistake().is_some() {
            return None;
        } else if picture.layers.is_empty() {
            if self.definition().scene.is_some() {
                return None;
            }
            let fields = self.game.position(viewer.or(self.game.to_move()).unwrap_or(0));
            let rows = fields.into_iter().map(|(name, value)| (name.to_owned(), value.to_string()));
            picture = plain_picture::table(rows);
        }
        Some(plain_picture::with_scores(
            picture,
            (0..self.seats.len()).map(|seat| self.score(seat)),
        ))
    }

    fn scene(&self) -> Option<Box<dyn Scene>> {
        self.definition().scene.as_ref().map(|scene| scene(&self.game, self.last_move()))
    }

    fn written_state(&self) -> Option<String> {
        self.definition().write_state.map(|write| write(&self.game))
    }

    fn mistake(&self) -> Option<Diagnostic> {
        self.game.mistake()
    }

    fn take_output(&self) -> Vec<LogLine> {
        let scripted = self.definition().scripted.as_ref();
        scripted.map(|scripted| (scripted.take_output)(&self.game)).unwrap_or_default()
    }
}

impl<G: TurnBased> Turns for GameState<G> {
    fn to_move(&self) -> Option<usize> {
        self.game.to_move().filter(|_| self.conceded.is_none())
    }

    fn foretell(&mut self, outcomes: Vec<String>) -> usize {
        std::mem::replace(&mut self.foretold, outcomes.into()).len()
    }

    fn turns_on_the_seed(&self) -> bool {
        self.definition().needs_guesses()
    }

    fn play(&mut self, choice: Choice<'_>) -> Result<Deed, String> {
        let seat = Turns::to_move(self).ok_or(OVER)?;
        if matches!(choice, Choice::Written(CONCEDE))
            && self.legal().iter().all(|legal| legal != CONCEDE)
        {
            return self.concede(seat);
        }
        let chosen = self.choose(seat, choice)?;
        self.make(seat, chosen)
    }

    fn lead_in(&mut self, moves: &str) -> Result<(), String> {
        let mut rest = moves.trim_start_matches(is_between_moves);
        let mut number = 1;
        while !rest.is_empty() {
            let notation = self.first_written(rest).trim_end();
            self.lead_with(notation)
                .map_err(|why| format!("move {number}, `{notation}`, cannot be made: {why}"))?;
            rest = rest[notation.len()..].trim_start_matches(is_between_moves);
            number += 1;
        }
        self.settle_chance();
        Ok(())
    }

    fn written_moves(&self) -> String {
        self.written(self.history.iter().map(|past| past.chosen))
    }

    fn moves_made(&self) -> Vec<(usize, String)> {
        self.history.iter().map(|past| (past.seat, past.chosen.to_string())).collect()
    }

    fn random_opening(&self, length: usize, rng: &mut Rng) -> Option<String> {
        let is_fair = self.definition().is_fair_opening.unwrap_or(|game| game.outcome().is_none());
        (0..OPENING_TRIES).find_map(|_| {
            let mut game = self.game.clone();
            let mut line: Vec<_> = self.history.iter().map(|past| past.chosen).collect();
            for _ in 0..length {
                let chosen = any_of(&game, &legal_moves(&game), rng)?;
                game.apply(chosen);
                line.push(chosen);
            }
            is_fair(&game).then(|| self.written(line.into_iter()))
        })
    }

    fn legal(&self) -> Vec<String> {
        if self.conceded.is_some() {
            return Vec::new();
        }
        legal_moves(&self.game).iter().map(ToString::to_string).collect()
    }

    fn describe(&self, notation: &str) -> Option<String> {
        let chosen = self.definition().parse(&self.game, notation).ok()?;
        Some(self.game.describe(chosen))
    }

    fn check_notation(&self, notation: &str) -> Option<Result<(), String>> {
        let parse = self.definition().parse?;
        if notation != CONCEDE
            && let Err(why) = parse(notation)
        {
            return Some(Err(why));
        }
        Some(Ok(()))
    }

    fn move_record(&self, notation: &str) -> Value {
        let chosen = self.definition().parse(&self.game, notation).ok();
        chosen.map(|chosen| self.definition().record(&self.game, chosen)).into()
    }

    fn analyse(&self, search: &Search, searches: &Searches, is_judge: bool) -> Option<Finding> {
        let seat = Turns::to_move(self)?;
        let observation = self.game.observe(seat);
        Some(self.searcher.analyse(search, searches, seat, &observation, self.progress(), is_judge))
    }

    fn position_features(&self, seat: usize) -> Vec<f64> {
        self.definition().position_features(&self.game, seat)
    }

    fn move_features(&self) -> Vec<Vec<f64>> {
        let Some(seat) = self.game.to_move() else { return Vec::new() };
        let guess = self.guess(seat);
        let features = |option| self.definition().features_of_move(&guess, option);
        legal_moves(&guess).into_iter().map(features).collect()
    }

    fn perft(&self, depth: usize) -> Vec<u64> {
        perft(&self.game, depth)
    }

    fn random_playouts(&self, playouts: usize, rng: &mut Rng) -> usize {
        let mut game = self.game.clone();
        let mut scratch = Vec::new();
        let mut moves = 0;
        for _ in 0..playouts {
            game.clone_from(&self.game);
            moves += playout(&mut game, &mut scratch, rng);
        }
        moves
    }

    fn cards_played(&self, seat: usize) -> Vec<(Text, u32)> {
        let played = self.history.iter().filter(|past| past.seat == seat && past.cards.is_played);
        played.filter_map(|past| Some((past.cards.card.clone()?, past.turn))).collect()
    }

    fn keep_positions(&mut self) {
        self.kept.get_or_insert_default();
    }

    fn style(&self, seat: usize) -> Vec<Option<f64>> {
        match self.definition().style {
            Some(style) => style(self.kept.as_deref().unwrap_or_default(), &self.game, seat),
            None => self.mean_move_features(seat),
        }
    }
}
