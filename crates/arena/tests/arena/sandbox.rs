//! A tree whose world is not here runs in a sandbox.

use tickwright_arena::replay::{Recorder, Replay};
use tickwright_arena::sandbox::Offer;
use tickwright_arena::*;
use tickwright_runtime::{Api, Param, Signature, Value};

use crate::arena;

const GUARD: &str = r#"Tree(format: 1, world: "keep", root: ReactiveFallback(children: [
    Sequence(children: [Condition(leaf: "see_thief"), Action(leaf: "shout", args: {"words": "Halt!"})]),
    Sequence(children: [Condition(lua: "world:health() < 10"), Action(lua: "world:drink(world:potion()) return world:sit()")]),
    Action(leaf: "do_rounds"),
]))"#;

const SCRIPT: &str = r#"action("do_rounds", function(ctx)
  local posts = ctx.world:posts()
  for _, post in ipairs(posts) do ctx.world:walk(post) end
  if ctx.world:place().x > 3 then return false end
end)"#;

fn start(arena: &Arena) -> Recorder {
    Recorder::new(arena, &MatchSetup::sandbox("keep", "guard".parse().unwrap(), 1)).unwrap()
}

fn answers(recorder: &Recorder) -> String {
    let offers: Vec<Offer> = recorder.game().view().scene().unwrap();
    let answered = offers.iter().filter(|offer| offer.role.is_answered());
    Vec::from_iter(answered.map(|offer| format!("{} {}", offer.signature.name, offer.answer)))
        .join(", ")
}

fn commands(recorder: &mut Recorder) -> String {
    match recorder.step() {
        Step::Moved(played) => played.pattern,
        Step::Thinking => String::new(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_unknown_world_offers_what_its_trees_use_and_follows_their_edits() {
    let mut recorder = start(&arena(&[("trees/guard.ron", GUARD), ("scripts/keep.lua", SCRIPT)]));
    assert_eq!(
        answers(&recorder),
        r#"health 0, place vec(0, 0), posts {}, potion false, see_thief false, shout "success""#
    );
    assert_eq!(commands(&mut recorder), "drink(false), sit()");
    recorder.answer("health", 50.into()).unwrap();
    recorder.answer("posts", Value::list(["gate", "well"])).unwrap();
    assert_eq!(commands(&mut recorder), r#"walk("gate"), walk("well")"#);
    recorder.answer("see_thief", true.into()).unwrap();
    recorder.answer("shout", "running".into()).unwrap();
    assert_eq!([(); 2].map(|()| commands(&mut recorder)), [r#"shout("Halt!")"#, ""]);

    let edited = GUARD.replace("see_thief", "hear_thief");
    recorder.reload(&arena(&[("trees/guard.ron", &edited), ("scripts/keep.lua", SCRIPT)])).unwrap();
    assert!(
        answers(&recorder).contains("health 50") && answers(&recorder).contains("hear_thief false")
    );
    // The shout that was running goes on through the edit.
    recorder.answer("shout", "failure".into()).unwrap();
    assert_eq!(commands(&mut recorder), r#"walk("gate"), walk("well")"#);

    assert!(recorder.answer("helth", 1.into()).unwrap_err().contains("did you mean `health`"));
    assert!(recorder.answer("shout", 1.into()).unwrap_err().contains("success, failure, running"));
    let replay = Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap();
    assert_eq!(answers(&Recorder::verify(&replay).unwrap()), answers(&recorder));
}

#[test]
fn a_fault_on_an_answer_ends_with_a_better_one() {
    let mut recorder = start(&arena(&[("trees/guard.ron", GUARD), ("scripts/keep.lua", SCRIPT)]));
    recorder.answer("health", "full".into()).unwrap();
    assert!(matches!(recorder.step(), Step::Faulted(..)));
    recorder.answer("health", 1.into()).unwrap();
    assert_eq!(commands(&mut recorder), "drink(false), sit()");
}

#[test]
fn a_manifest_gives_the_calls_their_types_and_the_tasks() {
    let api = Api::<()>::new("keep")
        .record(
            Signature::new("Thief", "").param(Param::number("speed")).param(Param::text("name")),
        )
        .query(Signature::new("thief", "").returns("Thief"), |(), _| 0)
        .task(Signature::new("chase", "").param(Param::number("speed")), |(), _, _| {}, |(), _| {})
        .condition("is_night", |_| true);
    let tree = r#"Tree(format: 1, world: "keep", root: Action(lua: "print(world:chase(world:thief().speed + 1))"))"#;
    let mut recorder = start(&arena(&[
        ("trees/guard.ron", tree),
        ("data/worlds/keep.ron", &api.manifest().to_ron()),
    ]));
    assert_eq!(
        answers(&recorder),
        r#"thief {name = "", speed = 0}, chase "success", is_night false"#
    );
    recorder.answer("chase", "failure".into()).unwrap();
    assert_eq!([(); 2].map(|()| commands(&mut recorder)), ["chase(1)", ""]);
    let log = &recorder.replay().moments().last().unwrap().detail.as_ref().unwrap().log;
    assert!(log.iter().any(|line| line.text == "nil the sandbox is set to fail it"), "{log:?}");
}
