//! Says who is in each seat of the match on the table. `seating` decides who could be.

use tickwright_arena::PlayerSpec;
use tickwright_arena::npc::Npc;
use tickwright_runtime::tree_name;

use super::Live;

impl Live {
    /// Finds a seat, trying the one that is watched before the others.
    pub fn find_seat(&self, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        [self.watched]
            .into_iter()
            .chain(0..self.setup.seats())
            .find(|&seat| seat < self.setup.seats() && is_wanted(seat))
    }

    /// Gives a seat's player, if there is that seat. A frame of the last match may name a seat that the next does not have.
    pub(super) fn player(&self, seat: usize) -> Option<&PlayerSpec> {
        self.setup.all_players().nth(seat)
    }

    /// Gives the name of the tree in a seat.
    pub fn tree_in(&self, seat: usize) -> Option<String> {
        match self.player(seat)? {
            // In real time, every agent's tree is watched through the first seat.
            _ if seat > 0 && self.is_real_time() => None,
            PlayerSpec::Tree(tree) => Some(tree.clone()),
            _ => Some(tree_name(&self.npc_in(seat)?.tree)),
        }
    }

    pub fn npc_in(&self, seat: usize) -> Option<&Npc> {
        let PlayerSpec::Npc(name) = self.player(seat)? else { return None };
        self.npcs.get(name)?.npc.as_ref().ok()
    }

    /// Gives the seat of a person who may move now. In real time, that is the first who can give orders.
    pub fn person_to_move(&self) -> Option<usize> {
        let mover = self.frame().filter(|frame| frame.past.is_none())?.to_move?;
        let is_person = |&seat: &usize| self.player(seat) == Some(&PlayerSpec::Human);
        match &self.spec {
            Some(spec) if spec.is_real_time() => spec.steerable.iter().copied().find(is_person),
            _ => Some(mover).filter(is_person),
        }
    }
}
