//! Plays a match: a step of its players, or a person's move.

use tickwright_search::Outcome;
use tickwright_world::engine::Choice;
use tickwright_world::{Deed, Manner};

use super::{Match, Played, Seats, Step};
use crate::PlayerSpec;
use crate::players::Acted;

impl Match {
    /// Lets the player whose turn it is take one step: a tick for a tree, and a move for the others. In real time, a step
    /// is a tick of every agent.
    pub fn step(&mut self) -> Step {
        if let Some(mistake) = self.mistake() {
            return Step::Blocked(mistake.into());
        } else if let Some(faulted) = self.faulted() {
            return faulted;
        }
        let Some(seat) = self.to_move() else {
            return Step::Over(self.outcome().unwrap_or(Outcome::Draw));
        };
        if let Seats::Crowd(crowd) = &mut self.seats
            && let Err(errors) = crowd.muster(&mut self.host)
        {
            return Step::Blocked(errors);
        }
        self.give_cues(seat);
        self.host.searches.begin_step();
        let tick = self.tick();
        let acted = match &mut self.seats {
            Seats::Players(players) => players[seat].act(&mut self.host, seat),
            Seats::Crowd(crowd) => {
                crowd.step(&mut self.host, tick);
                Acted::Stepped
            }
        };
        let stalled = match acted {
            // Trees may have ticked, so this counts as a step. It is the next that is blocked.
            _ if self.mistake().is_some() => false,
            Acted::Interrupted => return Step::Interrupted,
            Acted::NeedsHuman => return Step::NeedsHuman,
            Acted::Stepped => false,
            Acted::Stalled => {
                self.host.done =
                    self.host.play.turns_mut().and_then(|turns| turns.play(Choice::Fallback).ok());
                true
            }
        };
        match self.host.done.take() {
            Some(deed) => Step::Moved(self.finish_move(seat, deed, stalled)),
            None => self.faulted().unwrap_or(Step::Thinking),
        }
    }

    fn faulted(&self) -> Option<Step> {
        self.fault().map(|(seat, fault)| Step::Faulted(seat, Box::new(fault.clone())))
    }

    /// Makes a person's move or, in real time, gives their order.
    ///
    /// # Errors
    /// Says why the move is not legal. Nothing changes.
    pub fn submit(&mut self, seat: usize, notation: &str) -> Result<Played, String> {
        self.submit_after(Manner::default(), seat, notation)
    }

    /// Makes a person's move, and records the thinking that came before it.
    ///
    /// # Errors
    /// Fails as [`submit`](Self::submit) does.
    pub fn submit_after(
        &mut self,
        manner: Manner,
        seat: usize,
        notation: &str,
    ) -> Result<Played, String> {
        if self.is_real_time()
            && !(self.steerable().contains(&seat) && *self.setup.player(seat) == PlayerSpec::Human)
        {
            return Err(self.who_can_steer());
        } else if self.to_move().is_none_or(|mover| mover != seat && !self.is_real_time()) {
            return Err("it is not your turn".to_owned());
        }
        let deed = self.carry_out(seat, notation)?;
        self.host.thinking = manner;
        self.host.searches.begin_step();
        Ok(self.finish_move(seat, deed, false))
    }

    fn carry_out(&mut self, seat: usize, notation: &str) -> Result<Deed, String> {
        if let Some(simulation) = self.host.play.simulation_mut() {
            return simulation.order(seat, notation);
        }
        self.host.play.turns_mut().ok_or("this world has no moves")?.play(Choice::Written(notation))
    }

    /// Gives the seats from which a person can give orders.
    pub(crate) fn steerable(&self) -> &[usize] {
        self.spec().map_or(&[], |spec| &spec.steerable)
    }

    fn who_can_steer(&self) -> String {
        let name = |&seat: &usize| match self.spec().and_then(|spec| spec.seats.roles.get(seat)) {
            Some(role) => format!("the {role}"),
            None => format!("seat {}", seat + 1),
        };
        let names: Vec<_> = self.steerable().iter().map(name).collect();
        match &names[..] {
            [] => format!(
                "`{}` takes no orders from people; give the world `orders`",
                self.setup.world
            ),
            _ => format!(
                "here a person can only steer {}, and must sit in that seat",
                names.join(" or ")
            ),
        }
    }

    fn finish_move(&mut self, seat: usize, deed: Deed, stalled: bool) -> Played {
        let Manner { seconds: think_seconds, gestures, mood, emote, .. } =
            self.host.thinking.clone();
        let turn_passed = self.to_move() != Some(seat);
        if let Seats::Players(players) = &mut self.seats
            && let Some(tree) = players[seat].tree_mut()
        {
            tree.moved(&mut self.host, turn_passed);
        }
        self.host.thinking = Manner::default();
        let Deed { notation, pattern, story, .. } = deed;
        Played { seat, notation, pattern, story, think_seconds, gestures, mood, emote, stalled }
    }

    /// In real time, gives people's orders, with `wait TICKS` between them. An order is the first steerable seat's, unless
    /// it begins like `seat 2:`. A fault ends this early, and stays to be seen.
    pub(super) fn lead_in_real_time(&mut self, orders: &str) -> Result<(), String> {
        if !self.is_real_time() {
            return Ok(());
        }
        for order in orders.split([',', ';', '\n']).map(str::trim).filter(|order| !order.is_empty())
        {
            if let Some(ticks) = order.strip_prefix("wait ") {
                let ticks: u32 = ticks
                    .trim()
                    .parse()
                    .map_err(|_| format!("`{order}` needs a whole number of ticks"))?;
                for _ in 0..ticks {
                    if !matches!(self.step(), Step::Moved(_) | Step::Thinking) {
                        break;
                    }
                }
                continue;
            }
            let addressed = order.strip_prefix("seat ").and_then(|rest| rest.split_once(':'));
            let (seat, words) = match addressed {
                Some((seat, words)) => (seat.trim().parse().ok(), words),
                None => (self.steerable().first().copied(), order),
            };
            let obeyed = match seat
                .filter(|seat| self.steerable().contains(seat) && *seat < self.setup.seats())
            {
                Some(seat) => self.carry_out(seat, words),
                None => Err(self.who_can_steer()),
            };
            obeyed.map_err(|why| format!("`{order}` cannot be obeyed: {why}"))?;
        }
        Ok(())
    }
}
