//! Worlds that are not built in: any number of seats, teams, options, actors that come and go, and manifests of their own.

use std::time::Duration;

use tickwright_arena::lab::{Entrant, Meeting, Notable};
use tickwright_arena::replay::{Recorder, Replay};
use tickwright_arena::scenario::{self, Expect};
use tickwright_world::picture::Form;
use tickwright_world::{
    Actor, Deed, Events, Game, OptionSpec, RealTime, RealTimeWorld, Rng, Seats, TurnBased,
    TurnBasedWorld, Value, World, WorldSpec,
};

use super::*;

/// Each seat in turn takes one of the numbers from 1 up. The side with the greatest total wins.
#[derive(Clone, Hash, serde::Serialize, serde::Deserialize)]
struct Picking {
    left: Vec<u8>,
    taken: Vec<u8>,
    seats: usize,
    sides: usize,
}

impl Picking {
    fn total(&self, seat: usize) -> u8 {
        self.taken.iter().skip(seat % self.sides).step_by(self.sides).sum()
    }
}

impl Game for Picking {
    type Move = u8;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        (self.taken.len() < self.seats).then_some(self.taken.len())
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(self.left.iter().filter(|_| self.to_move().is_some()));
    }

    fn apply(&mut self, number: u8) {
        self.left.retain(|&other| other != number);
        self.taken.push(number);
    }

    fn outcome(&self) -> Option<Outcome> {
        // Someone who plays alone must reach 10.
        let best = (0..self.seats)
            .map(|seat| self.total(seat))
            .max()
            .filter(|_| self.seats > 1)
            .unwrap_or(10);
        self.to_move()
            .is_none()
            .then(|| Outcome::won_by((0..self.seats).filter(|&seat| self.total(seat) >= best)))
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    fn sample(seen: &Self, _: &mut Rng) -> Self {
        seen.clone()
    }
}

impl TurnBased for Picking {
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        vec![("our_total", self.total(seat).into())]
    }

    fn score(&self, seat: usize) -> f64 {
        self.total(seat).into()
    }
}

fn picking(name: &str, seats: Seats) -> World {
    let spec = WorldSpec::new(name, name)
        .option(OptionSpec::whole("top", "The greatest number.", 8..=20, 10))
        .option(OptionSpec::whole("sides", "", 0..=2, seats.teams.unwrap_or(0) as i64))
        .seats(seats);
    TurnBasedWorld::new(spec, |start| {
        let seats = start.seats.len();
        let sides = if start.number("sides") > 0 { 2 } else { seats };
        Picking { left: (1..=start.number("top") as u8).collect(), taken: Vec::new(), seats, sides }
    })
    .query("smallest", |game, _, _| game.left[0])
    .scenario_state()
    .build()
}

/// A queen hatches a drone in each of the first steps, and each drone lives for three.
#[derive(Default, Hash)]
struct Hive {
    step: usize,
    honey: u32,
}

impl RealTime for Hive {
    fn actors(&self) -> Vec<Actor> {
        let drones = (1..=4).filter(|id| (*id..id + 3).contains(&self.step));
        [Actor::new(0, "Queen").seat(0)]
            .into_iter()
            .chain(drones.map(|id| Actor::new(id, "Drone").tree("drone")))
            .collect()
    }

    fn advance(&mut self, events: &mut Events) {
        self.step += 1;
        if self.step == 5 {
            events.send(0, "swarm", 100);
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.step == 10).then_some(Outcome::Win(0))
    }

    fn score(&self, _: usize) -> f64 {
        self.honey.into()
    }
}

fn hive() -> World {
    let spec = WorldSpec::new("hive", "Hive").seats(Seats::exactly(1));
    let gather = tickwright_world::Signature::new("gather", "")
        .param(tickwright_world::Param::number("honey"));
    RealTimeWorld::new(spec, Duration::from_secs(1), |_| Hive::default())
        .intent(gather, |hive, _, request| {
            hive.honey += request.number(0) as u32;
            Some(Deed::new("gather", "gathers"))
        })
        .build()
}

/// One player takes a sure 2 points, or rolls a die that has as many faces as their deck says.
#[derive(Clone, Hash)]
struct Gamble {
    faces: u8,
    is_rolling: bool,
    points: Option<u8>,
}

impl Game for Gamble {
    type Move = &'static str;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        self.points.is_none().then_some(0)
    }

    fn legal_moves(&self, moves: &mut Vec<&'static str>) {
        match (self.points, self.is_rolling) {
            (Some(_), _) => {}
            (None, true) => moves.extend(&["1", "2", "3", "4", "5", "6"][..self.faces.into()]),
            (None, false) => moves.extend(["settle", "roll"]),
        }
    }

    fn is_chance(&self) -> bool {
        self.is_rolling
    }

    fn probability(&self, _: &'static str) -> f64 {
        1.0 / f64::from(self.faces)
    }

    fn apply(&mut self, chosen: &'static str) {
        self.is_rolling = chosen == "roll";
        self.points = if chosen == "settle" { Some(2) } else { chosen.parse().ok() };
    }

    fn outcome(&self) -> Option<Outcome> {
        self.points.map(|points| if points > 2 { Outcome::Win(0) } else { Outcome::Draw })
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    fn sample(seen: &Self, _: &mut Rng) -> Self {
        seen.clone()
    }
}

impl TurnBased for Gamble {
    fn position(&self, _: usize) -> Vec<(&'static str, Value)> {
        Vec::new()
    }
}

/// The faces of each die, by its name.
struct Dice(std::collections::BTreeMap<String, Result<u8, tickwright_runtime::Diagnostic>>);

impl tickwright_world::Rules for Dice {
    type State = Gamble;

    fn start(&self, start: &tickwright_world::Start<'_>) -> Result<Gamble, Error> {
        let faces = self.0[start.seats[0].deck.as_ref().unwrap()].clone()?;
        Ok(Gamble { faces, is_rolling: false, points: None })
    }
}

fn gamble() -> World {
    #[derive(serde::Deserialize)]
    struct Die {
        faces: u8,
    }
    let spec = WorldSpec::new("gamble", "Gamble")
        .seats(Seats::exactly(1))
        .decks(tickwright_world::Decks::new("dice", "six"));
    let read = |data: tickwright_world::data::Data<'_>| {
        let dice = data.folder("dice").into_iter();
        Ok(Dice(
            dice.map(|(name, file)| (name, file.parse::<Die>().map(|die| die.faces))).collect(),
        ))
    };
    TurnBasedWorld::with_files(spec, read)
        .build()
        .with_file("data/dice/six.ron", "Die(format: 1, faces: 6)")
}

const FILES: [(&str, &str); 3] = [
    (
        "trees/modest.ron",
        r#"Tree(format: 1, world: "picking", root: Action(lua: "return world:make(world:smallest())"))"#,
    ),
    ("trees/drone.ron", r#"Tree(format: 1, world: "hive", root: Action(lua: "world:gather(1)"))"#),
    (
        "trees/queen.ron",
        r#"Tree(format: 1, world: "hive", blackboard: {"n": Any()},
            root: Sequence(children: [WaitForEvent(event: "swarm", into: "n"), Action(lua: "world:gather(bb.n)")]))"#,
    ),
];

fn with_files(files: &[(&str, &str)]) -> Arena {
    let worlds = Worlds::built_in()
        .with(picking("picking", Seats::alike(1..=8).usually(3)))
        .with(picking("partners", Seats::alike(4..=6).teams(2)))
        .with(hive())
        .with(gamble());
    let mut sources = Sources::new();
    for (path, text) in FILES.iter().chain(files) {
        sources.insert(path, text);
    }
    Arena::for_worlds(&worlds, &sources, arena(&[]).sources(), &Options::default())
}

fn table(world: &str, players: &str) -> MatchSetup {
    MatchSetup::of(world, players.split(' ').map(|name| name.parse().unwrap()).collect(), 1)
}

fn recorded(arena: &Arena, setup: &MatchSetup) -> Recorder {
    let mut recorder = Recorder::new(arena, setup).unwrap();
    while matches!(recorder.step(), Step::Moved(_) | Step::Thinking) {}
    recorder
}

#[test]
fn they_conform() {
    for world in with_files(&[]).worlds().iter().skip(WORLDS.len()) {
        tickwright_world::conformance::check(world, 4).unwrap();
    }
}

#[test]
fn one_to_eight_seats_play_and_their_replays_verify() {
    let arena = with_files(&[]);
    for seats in 1..=8 {
        // The last seat takes the 10, after the others have taken the smallest.
        let setup = table("picking", &("modest ".repeat(seats - 1) + "maxn:2"));
        let recorder = recorded(&arena, &setup);
        assert_eq!(recorder.game().outcome(), Some(Outcome::Win(seats - 1)), "{seats} seats");
        assert_eq!(recorder.game().score(0), if seats == 1 { 10.0 } else { 1.0 });
        let replay = Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap();
        assert!(Recorder::verify(&replay).unwrap_err().to_string().contains("picking"));
        Recorder::verify(&replay.in_worlds(arena.worlds())).unwrap();
    }
    let refusal =
        Match::new(&arena, &table("picking", ["random"; 9].join(" ").as_str())).unwrap_err();
    assert_eq!(refusal.to_string(), "`picking` takes from 1 to 8 players, and not 9");
}

#[test]
fn a_world_that_draws_nothing_is_shown_as_a_table_of_its_state() {
    let recorder = recorded(&with_files(&[]), &table("picking", "greedy"));
    let picture = recorder.replay().picture(recorder.replay().end(), None).unwrap();
    let texts: Vec<_> = picture
        .shapes()
        .filter_map(
            |shape| if let Form::Text { text, .. } = &shape.form { Some(text) } else { None },
        )
        .collect();
    assert!(
        texts.iter().any(|text| text.contains("our_total"))
            && texts.iter().any(|text| text.contains("10")),
        "{texts:?}"
    );
}

#[test]
fn partners_win_together_and_lose_together_by_a_fault() {
    let faulty = (
        "trees/faulty.ron",
        r#"Tree(format: 1, world: "partners", root: Action(lua: "error('oops')"))"#,
    );
    let arena = with_files(&[faulty]);
    let result = |players| recorded(&arena, &table("partners", players)).game().result();
    assert_eq!(result("greedy greedy greedy greedy"), Some(Outcome::won_by([0, 2])));
    let refusal =
        Match::new(&arena, &table("partners", "greedy greedy greedy greedy greedy")).unwrap_err();
    assert!(refusal.to_string().contains("2 teams of one size"), "{refusal}");
    assert_eq!(result("greedy greedy faulty greedy"), Some(Outcome::won_by([1, 3])));
}

#[test]
fn a_batch_moves_like_players_round_the_table() {
    let lab = Lab::new(&with_files(&[]));
    let tally = lab.tally(&Batch::new(table("picking", "modest greedy greedy"), 30)).unwrap();
    // Of the two greedy players, the one that picks first wins. That is the first of them in two seatings of three.
    assert_eq!(tally.players.iter().map(|sums| sums.wins).collect::<Vec<_>>(), [0, 20, 10]);

    let alone = lab.tally(&Batch::new(table("picking", "modest"), 3)).unwrap();
    assert_eq!((alone.players[0].games, alone.players[0].wins), (3, 0));
}

#[test]
fn candidates_take_turns_in_one_seat_against_the_same_others() {
    let arena = with_files(&[]);
    let mut batch = Batch::new(table("picking", "greedy modest"), 12);
    batch.compete(&arena, None, vec![Entrant::new(PlayerSpec::Greedy, None)]).unwrap();
    assert_eq!((batch.meeting, batch.others.len()), (Meeting::Apart { seat: None }, 2));
    let tally = Lab::new(&arena).tally(&batch).unwrap();
    // Among greedy players only the first seat wins, and a candidate has it in one deal of three.
    assert_eq!(
        tally.players.iter().map(|sums| (sums.games, sums.wins)).collect::<Vec<_>>(),
        [(6, 2), (6, 0)]
    );
}

#[test]
fn options_reach_the_rules_and_wrong_ones_are_named() {
    let arena = with_files(&[]);
    let with_option = |name, value| {
        let mut setup = table("picking", "greedy");
        setup.set_option(name, value);
        Match::new(&arena, &setup)
            .map(|game| game.legal_moves().len())
            .map_err(|error| error.to_string())
    };
    assert_eq!(with_option("top", "17"), Ok(17));
    assert!(with_option("top", "99").unwrap_err().contains("from 8 to 20"));
    assert!(with_option("tpo", "9").unwrap_err().contains("did you mean `top`"));
}

#[test]
fn a_moment_is_kept_as_a_scenario_with_its_state() {
    const PATH: &str = "data/scenarios/kept.ron";
    let arena = with_files(&[]);
    let recorder = recorded(&arena, &table("picking", "modest modest greedy modest"));
    let replay = recorder.replay();
    let kept = scenario::capture(&arena, replay, replay.end(), &Expect::SameMove).unwrap();
    assert!(
        kept.is_faithful
            && kept.text.contains("state:")
            && kept.text.contains(r#"must_play: ["3"]"#),
        "{}",
        kept.text
    );
    assert_eq!(scenario::run(&with_files(&[(PATH, &kept.text)]), PATH).0.failures, [""; 0]);
    let greedier = FILES[0].1.replace("world:smallest()", "9");
    assert_ne!(
        scenario::run(&with_files(&[(PATH, &kept.text), (FILES[0].0, &greedier)]), PATH).0.failures,
        [""; 0]
    );
}

#[test]
fn actors_come_and_go_and_get_their_events() {
    let arena = with_files(&[]);
    let recorder = recorded(&arena, &table("hive", "queen"));
    // Four drones gather for three steps each, and the queen once, as much as the event says.
    assert_eq!(recorder.game().score(0), 112.0);
    Recorder::verify(recorder.replay()).unwrap();
}

#[test]
fn a_new_actors_missing_tree_holds_the_match_until_a_reload() {
    let broken = with_files(&[(
        "trees/drone.ron",
        r#"Tree(format: 1, world: "hive", root: Action(leaf: "nothing"))"#,
    )]);
    let mut game = Match::new(&broken, &table("hive", "queen")).unwrap();
    let blocked = (0..5).map(|_| game.step()).find(|step| matches!(step, Step::Blocked(_)));
    assert!(format!("{blocked:?}").contains("nothing"), "{blocked:?}");
    game.reload(&with_files(&[])).unwrap();
    while matches!(game.step(), Step::Moved(_) | Step::Thinking) {}
    assert_eq!(game.score(0), 112.0);
}

#[test]
fn each_world_is_offered_only_its_own_calls_and_leaves() {
    let arena = with_files(&[
        ("scripts/anywhere.lua", "condition('always', function() return true end)"),
        ("scripts/chores.lua", "return function(world) world:gather(1) end"),
        (
            "scripts/bees.lua",
            "local chore = require('chores') action('work', function(ctx) chore(ctx.world) end)",
        ),
        ("scripts/picking/own.lua", "action('stray', function(ctx) ctx.world:gather(1) end)"),
        ("trees/mixed.ron", r#"Tree(format: 1, world: "hive", root: Action(leaf: "stray"))"#),
    ]);
    let offered = |world: &str| {
        let manifest =
            arena.manifests().into_iter().find(|manifest| manifest.world == world).unwrap();
        let calls = manifest.calls.iter().map(|call| &call.signature);
        let names: Vec<_> = calls
            .chain(manifest.leaves.iter().map(|leaf| &leaf.signature))
            .map(|it| it.name.clone())
            .collect();
        ["always", "work", "stray", "gather", "smallest"]
            .map(|name| names.iter().any(|known| known == name))
    };
    assert_eq!(offered("hive"), [true, true, false, true, false]);
    assert_eq!(offered("picking"), [true, false, true, false, true]);
    assert_eq!(offered("markets"), [true, false, false, false, false]);
    let codes: Vec<_> =
        check(&arena).diagnostics.iter().map(|found| found.code().to_owned()).collect();
    assert!(
        codes.contains(&"foreign-leaf".to_owned()) && codes.contains(&"unknown-call".to_owned()),
        "{codes:?}"
    );
}

#[test]
fn a_tool_that_needs_more_of_a_world_says_what_to_add() {
    let arena = with_files(&[("data/models/it.ron", r#"Model(format: 1, world: "picking")"#)]);
    let refusal = Match::new(&arena, &table("picking", "learned:it")).unwrap_err().to_string();
    assert!(refusal.contains("give the world `move_features`"), "{refusal}");
}

#[test]
fn greedy_weighs_the_dice_and_the_story_tells_both_the_choice_and_the_roll() {
    let recorder = recorded(&with_files(&[]), &table("gamble", "greedy"));
    let (_, played) = recorder.replay().moves().next().unwrap();
    assert!(
        played.notation == "roll" && played.story.starts_with("plays roll, and gets "),
        "{played:?}"
    );
}

#[test]
fn a_slip_in_written_moves_is_explained() {
    let refusal = |mut setup: MatchSetup, moves: &str| {
        setup.moves = moves.to_owned();
        Match::new(&with_files(&[]), &setup).unwrap_err().to_string()
    };
    assert!(
        refusal(table("gamble", "greedy"), "roll, 7").contains("for what chance did, `1`, `2`")
    );
    assert!(
        refusal(table("picking", "greedy greedy greedy"), "3 4")
            .contains("put commas between moves")
    );
}

#[test]
fn check_finds_a_mistake_in_any_deck() {
    let found =
        check(&with_files(&[("data/dice/odd.ron", r#"Die(format: 1, faces: "x")"#)])).diagnostics;
    let places: Vec<_> = found.iter().map(|found| (found.file(), found.help())).collect();
    assert_eq!(places, [("data/dice/odd.ron", None)]);
}

#[test]
fn a_seating_that_comes_round_again_gets_a_new_deal() {
    let arena = with_files(&[]);
    let batch = Batch::new(table("partners", "greedy random greedy random"), 8);
    let seeds = (0..8).map(|game| batch.setup(&arena, [0, 1], game).unwrap().seed);
    assert_eq!(std::collections::BTreeSet::from_iter(seeds).len(), 4);
}

#[test]
fn a_candidates_loss_is_not_the_others_fastest_win() {
    let arena = with_files(&[]);
    let mut batch = Batch::new(table("picking", "modest modest"), 6);
    batch.compete(&arena, None, vec![Entrant::new(PlayerSpec::Greedy, None)]).unwrap();
    let notable = Lab::new(&arena).tally(&batch).unwrap().notable;
    assert!(
        notable.contains_key(&Notable::FastestLoss) && !notable.contains_key(&Notable::FastestWin)
    );
}
