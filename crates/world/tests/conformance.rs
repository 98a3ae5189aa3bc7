//! The conformance check passes a sound world, and names each kind of mistake.
#![allow(clippy::unwrap_used)]

use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use rand::RngExt;
use tickwright_world::conformance::check;
use tickwright_world::picture::{Picture, Shape};
use tickwright_world::*;

#[derive(Clone, Copy, PartialEq, Hash)]
enum Flaw {
    None,
    PositionLeaks,
    PictureLeaks,
    MovesAfterTheEnd,
    ClearsTheList,
    NeverEnds,
    WinnerHasNoSeat,
    KeepsLuckOutside,
    RefusesAll,
    ClicksOnNothing,
}

/// Two seats guess in turn at a number that neither sees.
#[derive(Clone, Hash)]
struct Guessing {
    secret: u8,
    guesses: u32,
    winner: Option<usize>,
    flaw: Flaw,
}

impl Game for Guessing {
    type Move = u8;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        self.winner.is_none().then_some(self.guesses as usize % 2)
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        if self.flaw == Flaw::ClearsTheList {
            moves.clear();
        }
        if self.winner.is_none() || self.flaw == Flaw::MovesAfterTheEnd {
            moves.extend(0..4);
        }
    }

    fn apply(&mut self, guess: u8) {
        static OUTSIDE: AtomicU8 = AtomicU8::new(0);
        let is_right = guess == self.secret || self.guesses > 20;
        match self.flaw {
            Flaw::NeverEnds => {}
            Flaw::KeepsLuckOutside => self.secret = OUTSIDE.fetch_add(1, Ordering::Relaxed) % 4,
            Flaw::WinnerHasNoSeat if is_right => self.winner = Some(2),
            _ if is_right => self.winner = self.to_move(),
            _ => {}
        }
        self.guesses += 1;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(Outcome::Win)
    }

    fn observe(&self, _: usize) -> Self {
        Self { secret: 0, ..self.clone() }
    }

    fn sample(seen: &Self, rng: &mut Rng) -> Self {
        Self { secret: rng.random_range(0..4), ..seen.clone() }
    }
}

impl TurnBased for Guessing {
    fn position(&self, _: usize) -> Vec<(&'static str, Value)> {
        vec![("hint", if self.flaw == Flaw::PositionLeaks { self.secret } else { 0 }.into())]
    }

    fn picture(&self, viewer: Option<usize>, _: Option<u8>) -> Picture {
        let is_shown = viewer.is_none() || self.flaw == Flaw::PictureLeaks;
        let click = if self.flaw == Flaw::ClicksOnNothing { "guess 1" } else { "1" };
        Picture::new([1.0; 2])
            .layer("button", [Shape::circle([0.5; 2], 0.5).on_click(click)])
            .layer("secret", is_shown.then(|| Shape::text([0.5; 2], self.secret, 1.0)))
    }

    fn refusal(&self, _: u8) -> Option<String> {
        (self.flaw == Flaw::RefusesAll).then(|| "no".to_owned())
    }
}

struct Flawed(Flaw);

impl Rules for Flawed {
    type State = Guessing;

    fn start(&self, start: &Start<'_>) -> Result<Guessing, Error> {
        Ok(Guessing {
            secret: start.luck().random_range(0..4),
            guesses: 0,
            winner: None,
            flaw: self.0,
        })
    }
}

fn guessing(spec: WorldSpec, flaw: Flaw) -> World {
    TurnBasedWorld::with_files(spec, move |_| Ok(Flawed(flaw))).build()
}

#[test]
fn each_mistake_in_a_turn_based_world_is_named() {
    let spec = || WorldSpec::new("guessing", "Guessing");
    check(&guessing(spec().hides_information(), Flaw::None), 10).unwrap();
    let undeclared = check(&guessing(spec(), Flaw::None), 10).unwrap_err().to_string();
    assert!(undeclared.contains("`hides_information`"), "{undeclared}");
    let wide = spec().hides_information().option(OptionSpec::whole("width", "", 4..=12, 3));
    assert!(
        check(&guessing(wide, Flaw::None), 1).unwrap_err().to_string().contains("from 4 to 12")
    );
    for (flaw, cause) in [
        (Flaw::PositionLeaks, "`position` differs for seat"),
        (Flaw::PictureLeaks, "`picture` differs for seat"),
        (Flaw::MovesAfterTheEnd, "legal moves exactly while"),
        (Flaw::ClearsTheList, "must add to its list"),
        (Flaw::NeverEnds, "must end"),
        (Flaw::WinnerHasNoSeat, "seat"),
        (Flaw::KeepsLuckOutside, "keep any luck in the state"),
        (Flaw::ClicksOnNothing, "no `on_click`, such as `guess 1`"),
        (Flaw::RefusesAll, "`refusal` must not refuse it"),
    ] {
        let violation =
            check(&guessing(spec().hides_information(), flaw), 10).unwrap_err().to_string();
        assert!(
            violation.contains(cause) && violation.contains("with seed"),
            "{cause} in {violation}"
        );
    }
}

#[derive(Default, Hash)]
struct Idle {
    ticks: u32,
    limit: Option<u32>,
    ids: Vec<usize>,
    minds_being_watched: bool,
}

impl RealTime for Idle {
    fn actors(&self) -> Vec<Actor> {
        self.ids.iter().map(|&id| Actor::new(id, "Idler").seat(id)).collect()
    }

    fn advance(&mut self, _: &mut Events) {
        self.ticks += 1;
    }

    fn outcome(&self) -> Option<Outcome> {
        (Some(self.ticks) >= self.limit && self.limit.is_some()).then_some(Outcome::Draw)
    }

    fn watch(&mut self, _: usize) {
        self.ticks += u32::from(self.minds_being_watched);
    }
}

#[test]
fn each_mistake_in_a_real_time_world_is_named() {
    fn sound() -> Idle {
        Idle { limit: Some(5), ids: vec![0, 1], ..Idle::default() }
    }
    let checked = |start| {
        let world =
            RealTimeWorld::new(WorldSpec::new("idle", "Idle"), Duration::from_secs(1), start)
                .build();
        check(&world, 1).err().map(|violation| violation.to_string()).unwrap_or_default()
    };
    assert_eq!(checked(|_| sound()), "");
    assert!(checked(|_| Idle { limit: None, ..sound() }).contains("give it a time limit"));
    assert!(checked(|_| Idle { ids: vec![1, 0], ..sound() }).contains("in the order of their ids"));
    assert!(checked(|_| Idle { ids: vec![0, 2], ..sound() }).contains("one of the match's"));
    assert!(
        checked(|_| Idle { minds_being_watched: true, ..sound() }).contains("whoever is watched")
    );
}
