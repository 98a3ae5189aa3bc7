//! One walk of the game tree, with fail-soft alpha-beta.
//!
//! A remembered value is used only at its own depth, which keeps the result exactly that of plain minimax.

use super::transpositions::{Bound, Entry, Transpositions};
use super::{Luck, Minimax};
use crate::simple::after;
use crate::{Budget, Game, Role, Visit};

/// The values that still matter: at most the first and at least the second are as good as any other such.
pub(super) type Window = (f64, f64);
pub(super) const EVERYTHING: Window = (f64::NEG_INFINITY, f64::INFINITY);

/// A position's place in the drawn tree, if it has one.
type Drawn = Option<usize>;
/// A position that is yet to be searched: what it was last worth to the mover, and the move to it.
type Child<G> = (f64, <G as Game>::Move, G);

pub(super) struct Walk<'a, G: Game> {
    pub settings: &'a Minimax,
    budget: &'a Budget,
    seat: usize,
    evaluate: &'a mut dyn FnMut(&G, usize) -> f64,
    table: Transpositions,
    /// Which deal is being searched. A key need not tell deals apart.
    pub deal: u64,
    pub steps: u64,
    /// How often a line has been cut short by the depth.
    pub horizons: u64,
    /// The positions that this pass has visited, or `None` once there are too many to keep.
    tree: Option<Vec<Visit<G::Move>>>,
    /// Scratch space, so that a position costs no allocation.
    moves: Vec<G::Move>,
    spare: Vec<Vec<Child<G>>>,
}

/// The searching methods give `None` once the budget is spent. A `line` is filled with the last move first.
impl<'a, G: Game> Walk<'a, G> {
    pub fn new(
        settings: &'a Minimax,
        budget: &'a Budget,
        seat: usize,
        evaluate: &'a mut dyn FnMut(&G, usize) -> f64,
        table: Transpositions,
    ) -> Self {
        let tree = Some(Vec::new());
        let moves = Vec::new();
        let spare = Vec::new();
        Self {
            settings,
            budget,
            seat,
            evaluate,
            table,
            deal: 0,
            steps: 0,
            horizons: 0,
            tree,
            moves,
            spare,
        }
    }

    pub fn draw(&mut self, from: Option<(usize, G::Move)>, window: Window) -> Drawn {
        self.tree.take_if(|tree| tree.len() >= self.settings.most_drawn);
        let tree = self.tree.as_mut()?;
        tree.push(Visit { from, role: Role::Leaf, window, value: 0.0 });
        Some(tree.len() - 1)
    }

    pub fn settle(&mut self, drawn: Drawn, role: Role, value: f64) {
        if let Some((place, tree)) = drawn.zip(self.tree.as_mut()) {
            tree[place].role = role;
            tree[place].value = value;
        }
    }

    pub fn take_tree(&mut self) -> Option<Vec<Visit<G::Move>>> {
        self.tree.as_mut().map(std::mem::take)
    }

    fn cut_off(
        &mut self,
        above: Drawn,
        skipped: impl Iterator<Item = G::Move>,
        role: Role,
        window: Window,
    ) {
        let Some(above) = above else { return };
        for chosen in skipped {
            let drawn = self.draw(Some((above, chosen)), window);
            self.settle(drawn, role, 0.0);
        }
    }

    fn key(&self, game: &G) -> Option<u64> {
        Some(game.key()? ^ self.deal.wrapping_mul(0xD6E8_FEB8_6659_FD93))
    }

    pub fn value(
        &mut self,
        game: &G,
        from: Option<(usize, G::Move)>,
        depth: u32,
        window: Window,
        line: &mut Vec<G::Move>,
    ) -> Option<f64> {
        if !self.budget.allows(&mut self.steps) {
            return None;
        }
        let window = if self.settings.prunes { window } else { EVERYTHING };
        let key = self.key(game);
        let horizons = self.horizons;
        let drawn = from.and_then(|from| self.draw(Some(from), window));
        let settles = |known: &Entry| match known.bound {
            _ if known.depth != depth => false,
            Bound::Exact => true,
            Bound::AtLeast => known.value >= window.1,
            Bound::AtMost => known.value <= window.0,
        };
        if let Some(known) = key.and_then(|key| self.table.get(key)).filter(settles) {
            self.horizons += u64::from(!known.is_final);
            self.settle(drawn, Role::Known, known.value);
            return Some(known.value);
        }
        let role = match (game.to_move(), game.is_chance(), self.settings.luck) {
            (Some(_), true, Luck::Average) => Role::Chance,
            (Some(_), true, Luck::Optimistic) => Role::Max,
            (Some(_), true, Luck::Pessimistic) => Role::Min,
            (Some(mover), ..) if depth > 0 && mover == self.seat => Role::Max,
            (Some(_), ..) if depth > 0 => Role::Min,
            (mover, ..) => {
                self.horizons += u64::from(mover.is_some());
                Role::Leaf
            }
        };
        let value = match role {
            Role::Leaf => (self.evaluate)(game, self.seat),
            Role::Chance => self.average(game, drawn, depth, window)?,
            _ => {
                let depth = depth - u32::from(!game.is_chance());
                self.extreme(game, drawn, role == Role::Max, depth, window, line)?
            }
        };
        let bound = match value {
            _ if role == Role::Leaf => Bound::Exact,
            _ if value <= window.0 => Bound::AtMost,
            _ if value >= window.1 => Bound::AtLeast,
            _ => Bound::Exact,
        };
        if let Some(key) = key {
            self.table.put(Entry { key, value, depth, bound, is_final: self.horizons == horizons });
        }
        self.settle(drawn, role, value);
        Some(value)
    }

    /// The best child for one side. They are tried by what they were last worth, and unknown ones last.
    fn extreme(
        &mut self,
        game: &G,
        drawn: Drawn,
        maximises: bool,
        depth: u32,
        (mut low, mut high): Window,
        line: &mut Vec<G::Move>,
    ) -> Option<f64> {
        let mut children = self.spare.pop().unwrap_or_default();
        let sign = if maximises { 1.0 } else { -1.0 };
        self.moves.clear();
        game.legal_moves(&mut self.moves);
        children.extend(self.moves.iter().map(|&chosen| {
            let child = after(game, chosen);
            let known = self.key(&child).and_then(|key| self.table.get(key));
            (known.map_or(f64::NEG_INFINITY, |known| sign * known.value), chosen, child)
        }));
        children.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = sign * f64::NEG_INFINITY;
        let mut below = Vec::new();
        for (place, (_, chosen, child)) in children.iter().enumerate() {
            below.clear();
            let from = drawn.map(|here| (here, *chosen));
            let value = self.value(child, from, depth, (low, high), &mut below)?;
            if sign * value > sign * best {
                below.push(*chosen);
                std::mem::swap(line, &mut below);
                best = value;
            }
            (low, high) = if maximises { (low.max(best), high) } else { (low, high.min(best)) };
            if low >= high && self.settings.prunes {
                let role = if maximises { Role::BetaCut } else { Role::AlphaCut };
                self.cut_off(
                    drawn,
                    children[place + 1..].iter().map(|child| child.1),
                    role,
                    (low, high),
                );
                break;
            }
        }
        children.clear();
        self.spare.push(children);
        Some(best)
    }

    /// Averages a chance node. With bounds, it stops once the outcomes still to come could not bring the mean back into the
    /// window.
    fn average(&mut self, game: &G, drawn: Drawn, depth: u32, (low, high): Window) -> Option<f64> {
        let mut outcomes = Vec::new();
        let mut sum = 0.0;
        let mut rest = 1.0;
        game.legal_moves(&mut outcomes);
        outcomes.retain(|&outcome| game.probability(outcome) > 0.0);
        for (place, &outcome) in outcomes.iter().enumerate() {
            let odds = game.probability(outcome);
            rest -= odds;
            let others =
                self.settings.bounds.map(|(least, most)| (sum + rest * least, sum + rest * most));
            let window = others
                .map_or(EVERYTHING, |(least, most)| ((low - most) / odds, (high - least) / odds));
            let from = drawn.map(|here| (here, outcome));
            let value = self.value(&after(game, outcome), from, depth, window, &mut Vec::new())?;
            let (role, bound) = match others {
                Some((_, most)) if value <= window.0 => {
                    (Role::AlphaCut, low.min(most + odds * value))
                }
                Some((least, _)) if value >= window.1 => {
                    (Role::BetaCut, high.max(least + odds * value))
                }
                _ => {
                    sum += odds * value;
                    continue;
                }
            };
            self.cut_off(drawn, outcomes[place + 1..].iter().copied(), role, (low, high));
            return Some(bound);
        }
        Some(sum)
    }
}
