//! Minimax and expectimax, deepened a ply at a time, with fail-soft alpha-beta.
//!
//! Values are always the root mover's, and every other seat is taken to oppose it, so a seat may move
//! several times in a row. A remembered value is used only at its own depth, which keeps the result
//! exactly that of plain minimax.

use crate::transpositions::{Bound, Entry, Transpositions};
use crate::{Analysis, Budget, Candidate, Game};

/// What to expect of a chance node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Luck {
    /// The mean, by the odds.
    #[default]
    Average,
    /// The outcome that is best for the searching seat.
    Optimistic,
    /// The worst.
    Pessimistic,
}

/// The settings of a minimax search. A step of its [`Budget`] is one position visited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Minimax {
    /// How many moves ahead to look. Outcomes of chance do not count.
    pub depth: u32,
    /// Whether to skip what cannot change the result. Without it, this is plain minimax.
    pub prunes: bool,
    /// How many positions to remember, in a game that has [keys](Game::key).
    pub table_slots: usize,
    /// What to expect of chance.
    pub luck: Luck,
    /// The least and the most that the evaluation ever gives. With them, averages are pruned too.
    pub bounds: Option<(f64, f64)>,
}

impl Minimax {
    /// Alpha-beta to this depth.
    pub fn to_depth(depth: u32) -> Self {
        Self { depth, prunes: true, table_slots: 1 << 16, luck: Luck::Average, bounds: None }
    }

    /// `evaluate(position, seat)` says how good a position is, finished ones included. If the budget
    /// runs out, the result is that of the deepest search that was completed.
    pub fn search<G: Game>(
        &self,
        game: &G,
        budget: &Budget,
        mut evaluate: impl FnMut(&G, usize) -> f64,
    ) -> Analysis<G::Move> {
        let mut moves = Vec::new();
        game.legal_moves(&mut moves);
        let mut analysis = Analysis::unrated(&moves);
        let Some(seat) = game.to_move() else { return analysis };
        let table = Transpositions::new(if self.prunes && game.key().is_some() {
            self.table_slots
        } else {
            0
        });
        let mut walk = Walk {
            settings: self,
            budget,
            seat,
            evaluate: &mut evaluate,
            table,
            steps: 0,
            horizons: 0,
        };
        for depth in if self.prunes { 1 } else { self.depth.max(1) }..=self.depth.max(1) {
            let horizons = walk.horizons;
            let Some(deeper) = walk.root(game, &analysis.candidates, depth) else { break };
            analysis = deeper;
            if walk.horizons == horizons {
                break;
            }
        }
        Analysis { steps: walk.steps, ..analysis }
    }
}

struct Walk<'a, G> {
    settings: &'a Minimax,
    budget: &'a Budget,
    seat: usize,
    evaluate: &'a mut dyn FnMut(&G, usize) -> f64,
    table: Transpositions,
    steps: u64,
    /// How often a line has been cut short by the depth.
    horizons: u64,
}

/// The values that still matter: at most the first and at least the second are as good as any other such.
type Window = (f64, f64);
const EVERYTHING: Window = (f64::NEG_INFINITY, f64::INFINITY);

fn after<G: Game>(game: &G, chosen: G::Move) -> G {
    let mut after = game.clone();
    after.apply(chosen);
    after
}

/// Each method gives `None` once the budget is spent. A `line` is filled with the last move first.
impl<G: Game> Walk<'_, G> {
    fn root(
        &mut self,
        game: &G,
        order: &[Candidate<G::Move>],
        depth: u32,
    ) -> Option<Analysis<G::Move>> {
        let (mut candidates, mut best, mut line) = (Vec::new(), f64::NEG_INFINITY, Vec::new());
        for &Candidate { chosen, .. } in order {
            let (before, mut below) = (self.steps, Vec::new());
            let value =
                self.value(&after(game, chosen), depth - 1, (best, f64::INFINITY), &mut below)?;
            if value > best || candidates.is_empty() {
                (best, line) =
                    (value, std::iter::once(chosen).chain(below.into_iter().rev()).collect());
            }
            candidates.push(Candidate { chosen, value, visits: self.steps - before });
        }
        candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        Some(Analysis { candidates, line, steps: 0 })
    }

    fn value(
        &mut self,
        game: &G,
        depth: u32,
        window: Window,
        line: &mut Vec<G::Move>,
    ) -> Option<f64> {
        self.budget.allows(&mut self.steps).then_some(())?;
        let (window, key, horizons) =
            (if self.settings.prunes { window } else { EVERYTHING }, game.key(), self.horizons);
        let settles = |known: &Entry| match known.bound {
            Bound::Exact => true,
            Bound::AtLeast => known.value >= window.1,
            Bound::AtMost => known.value <= window.0,
        };
        if let Some(known) = key
            .and_then(|key| self.table.get(key))
            .filter(|known| known.depth == depth && settles(known))
        {
            self.horizons += u64::from(!known.is_final);
            return Some(known.value);
        }
        let (value, window) = match (game.to_move(), game.is_chance(), self.settings.luck) {
            (Some(_), true, Luck::Average) => (self.average(game, depth, window)?, window),
            (Some(_), true, luck) => {
                (self.extreme(game, luck == Luck::Optimistic, depth, window, line)?, window)
            }
            (Some(mover), false, _) if depth > 0 => {
                (self.extreme(game, mover == self.seat, depth - 1, window, line)?, window)
            }
            (mover, ..) => {
                self.horizons += u64::from(mover.is_some());
                ((self.evaluate)(game, self.seat), EVERYTHING)
            }
        };
        let bound = match value {
            _ if value <= window.0 => Bound::AtMost,
            _ if value >= window.1 => Bound::AtLeast,
            _ => Bound::Exact,
        };
        key.into_iter().for_each(|key| {
            self.table.put(Entry { key, value, depth, bound, is_final: self.horizons == horizons })
        });
        Some(value)
    }

    /// The best child for one side. They are tried by what they were last worth, and unknown ones last.
    fn extreme(
        &mut self,
        game: &G,
        maximises: bool,
        depth: u32,
        (mut low, mut high): Window,
        line: &mut Vec<G::Move>,
    ) -> Option<f64> {
        let (mut moves, sign) = (Vec::new(), if maximises { 1.0 } else { -1.0 });
        game.legal_moves(&mut moves);
        let promise = |child: &G| {
            child
                .key()
                .and_then(|key| self.table.get(key))
                .map_or(f64::NEG_INFINITY, |known| sign * known.value)
        };
        let mut children: Vec<_> = moves
            .into_iter()
            .map(|chosen| (chosen, after(game, chosen)))
            .map(|(chosen, child)| (promise(&child), chosen, child))
            .collect();
        children.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = sign * f64::NEG_INFINITY;
        for (_, chosen, child) in children {
            let mut below = Vec::new();
            let value = self.value(&child, depth, (low, high), &mut below)?;
            if sign * value > sign * best {
                below.push(chosen);
                (best, *line) = (value, below);
            }
            (low, high) = if maximises { (low.max(best), high) } else { (low, high.min(best)) };
            if low >= high && self.settings.prunes {
                break;
            }
        }
        Some(best)
    }

    /// With bounds, it stops once the outcomes still to come could not bring the mean back into the window.
    fn average(&mut self, game: &G, depth: u32, (low, high): Window) -> Option<f64> {
        let (mut outcomes, mut sum, mut rest) = (Vec::new(), 0.0, 1.0);
        game.legal_moves(&mut outcomes);
        for (outcome, odds) in outcomes
            .into_iter()
            .map(|outcome| (outcome, game.probability(outcome)))
            .filter(|&(_, odds)| odds > 0.0)
        {
            rest -= odds;
            let others =
                self.settings.bounds.map(|(least, most)| (sum + rest * least, sum + rest * most));
            let window = others
                .map_or(EVERYTHING, |(least, most)| ((low - most) / odds, (high - least) / odds));
            let value = self.value(&after(game, outcome), depth, window, &mut Vec::new())?;
            match others {
                Some((_, most)) if value <= window.0 => return Some(low.min(most + odds * value)),
                Some((least, _)) if value >= window.1 => {
                    return Some(high.max(least + odds * value));
                }
                _ => sum += odds * value,
            }
        }
        Some(sum)
    }
}
