//! Every kind of node, with its fields, its doc line and an example.

use super::FieldType::{
    self, Args, Bool, Choice, KeyName, KeyNames, Leaf, Lua, Ranges, Source, Text, Threshold, Tree,
    Trees, Value,
};
use super::{Arity, Family, Field, Kind};
use crate::LeafKind::{Action, Condition, List, Score};

const AMOUNT: FieldType = FieldType::Number { max: 1e9, whole: false };
const COUNT: FieldType = FieldType::Number { max: 1e9, whole: true };
const FRACTION: FieldType = FieldType::Number { max: 1.0, whole: false };

const fn optional(name: &'static str, ty: FieldType, doc: &'static str) -> Field {
    Field { name, ty, required: false, doc }
}

const fn required(name: &'static str, ty: FieldType, doc: &'static str) -> Field {
    Field { name, ty, required: true, doc }
}

pub(super) const COMMON: &[Field] = &[
    optional("id", Text, "Tells this node from the others across edits. The editor adds it."),
    optional("name", Text, "What the canvas, logs and mocks call this node."),
    optional("note", Text, "A remark for whoever reads the tree."),
    optional("disabled", Bool, "Counts as absent; under a decorator or in a slot, it fails."),
    optional(
        "tune",
        Ranges,
        "By name, the range worth trying for a number among its fields or arguments.",
    ),
];

const UTILITY: Field =
    required("utility", Source(Score), "How much this branch is wanted. Nil rules it out.");
const WEIGHT: Field =
    optional("weight", AMOUNT, "Its share of the draw: 1 by default, 0 for never.");
const CASE: Field =
    optional("case", Value, "The value that picks this branch. Without one, it is the default.");
pub(super) const CARRIED: &[&Field] = &[&UTILITY, &WEIGHT, &CASE];

const THRESHOLDS: &[Field] = &[
    optional("success", Threshold, "How many children must succeed: all, by default."),
    optional("failure", Threshold, "Fail as soon as this many have failed."),
];
const PER: Field = optional("per", Choice(&["Match", "Turn"]), "When the count starts afresh.");
const ARGS: Field = optional("args", Args, "The leaf's arguments.");
const INTO: Field = required("into", KeyName, "The key that receives the item.");
const ITEMS: Field = required("list", Source(List), "Where the items come from.");
const PAYLOAD: Field = optional("into", KeyName, "A key that receives the event's payload.");
const TEST: Field = optional("leaf", Leaf(Condition), "The condition to ask.");
const TEST_LUA: Field = optional("lua", Lua, "A Lua expression, in place of a leaf.");
const WORK: Field = optional("leaf", Leaf(Action), "The action to run.");
const WORK_LUA: Field = optional("lua", Lua, "A block of Lua, in place of a leaf.");

const UP_TO: Field = optional(
    "up_to",
    AMOUNT,
    "Makes the length random: it is drawn anew each time, from the one given up to this.",
);

const RESUMING: Kind = Kind {
    name: "",
    family: Family::Resuming,
    arity: Arity::Many,
    doc: "",
    example: "",
    fields: &[],
    child_field: None,
};
const REACTIVE: Kind = Kind { family: Family::Reactive, ..RESUMING };
const CHOOSING: Kind = Kind { family: Family::Choosing, ..RESUMING };
const DECORATOR: Kind = Kind { family: Family::Decorator, arity: Arity::One, ..RESUMING };
const LEAF: Kind = Kind { family: Family::Leaf, arity: Arity::None, ..RESUMING };

pub(super) const FAIL: Kind =
    Kind { name: "Fail", doc: "Always fails.", example: "Fail()", ..LEAF };

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "Sequence",
        doc: "Runs its children in order until one fails. A running child is resumed without asking the earlier ones again.",
        example: r#"Sequence(children: [Condition(leaf: "hungry"), Action(leaf: "eat")])"#,
        ..RESUMING
    },
    Kind {
        name: "Fallback",
        doc: "Tries its children in order until one succeeds. A running child is resumed without trying the earlier ones again.",
        example: r#"Fallback(children: [Action(leaf: "attack"), Action(leaf: "patrol")])"#,
        ..RESUMING
    },
    Kind {
        name: "Parallel",
        doc: "Runs its children side by side, remembering those that have finished. Succeeds once enough have succeeded, and fails once that is out of reach.",
        example: r#"Parallel(success: Any, children: [Action(leaf: "patrol"), Wait(seconds: 10)])"#,
        fields: THRESHOLDS,
        ..RESUMING
    },
    Kind {
        name: "SequenceWithMemory",
        doc: "A sequence that keeps its place through failures and halts, so that steps already done are not done again.",
        example: r#"SequenceWithMemory(children: [Action(leaf: "eat"), Action(leaf: "patrol")])"#,
        ..RESUMING
    },
    Kind {
        name: "IfThenElse",
        arity: Arity::Slots(&["if", "then", "else"]),
        doc: "Asks its first child once, then runs the second if it succeeded or the third if it failed.",
        example: r#"IfThenElse(children: [Condition(leaf: "hungry"), Action(leaf: "eat"), Action(leaf: "patrol")])"#,
        ..RESUMING
    },
    Kind {
        name: "ReactiveSequence",
        doc: "A sequence that starts from its first child on every tick, so a condition that stops holding halts the action after it.",
        example: r#"ReactiveSequence(children: [Condition(leaf: "see_enemy"), Action(leaf: "attack")])"#,
        ..REACTIVE
    },
    Kind {
        name: "ReactiveFallback",
        doc: "A fallback that starts from its first child on every tick, so an earlier branch takes over as soon as it can.",
        example: r#"ReactiveFallback(children: [Action(leaf: "attack"), Action(leaf: "patrol")])"#,
        ..REACTIVE
    },
    Kind {
        name: "ReactiveParallel",
        doc: "Ticks all its children on every tick and remembers nothing. Succeeds when enough succeed in one tick, and fails when too many fail.",
        example: r#"ReactiveParallel(children: [Condition(leaf: "see_enemy"), Action(leaf: "attack")])"#,
        fields: THRESHOLDS,
        ..REACTIVE
    },
    Kind {
        name: "WhileDoElse",
        arity: Arity::Slots(&["while", "do", "else"]),
        doc: "Asks its first child on every tick, and runs the second while it succeeds or the third while it fails. It does not loop.",
        example: r#"WhileDoElse(children: [Condition(leaf: "see_enemy"), Action(leaf: "attack"), Action(leaf: "patrol")])"#,
        ..REACTIVE
    },
    Kind {
        name: "Utility",
        doc: "Scores its children on every tick and runs the best. If that one fails, the next best gets its turn.",
        example: r#"Utility(inertia: 0.1, children: [Action(utility: Key("hunger"), leaf: "eat"), Action(utility: 0.3, leaf: "patrol")])"#,
        fields: &[
            optional(
                "inertia",
                AMOUNT,
                "Added to the running child's score, so that near ties do not flicker.",
            ),
            optional(
                "temperature",
                AMOUNT,
                "How often a lower score wins: never at 0. The luck is drawn once per entry.",
            ),
        ],
        child_field: Some(&UTILITY),
        ..CHOOSING
    },
    Kind {
        name: "RandomFallback",
        doc: "Tries its children in a random order until one succeeds. Heavier ones tend to come first.",
        example: r#"RandomFallback(children: [Action(weight: 3, leaf: "patrol"), Wait(seconds: 2)])"#,
        child_field: Some(&WEIGHT),
        ..CHOOSING
    },
    Kind {
        name: "RandomSequence",
        doc: "Runs its children in a random order until one fails. Heavier ones tend to come first.",
        example: r#"RandomSequence(children: [Action(leaf: "eat"), Action(leaf: "patrol")])"#,
        child_field: Some(&WEIGHT),
        ..CHOOSING
    },
    Kind {
        name: "Switch",
        doc: "Runs the child whose case equals a key, looking again on every tick. With no match it runs the child without a case, or fails.",
        example: r#"Switch(key: "mood", children: [Action(case: "angry", leaf: "attack"), Action(leaf: "patrol")])"#,
        fields: &[required("key", KeyName, "The key to look at.")],
        child_field: Some(&CASE),
        ..CHOOSING
    },
    Kind {
        name: "StateMachine",
        doc: "Is in one of its States at a time, beginning with the first. A Transition directly under it applies in every state but its target, and is asked first. It ends when a state's body ends and no transition follows.",
        example: r#"StateMachine(children: [State(name: "calm", children: [Transition(to: "angry", leaf: "see_enemy"), Action(leaf: "patrol")]), State(name: "angry", children: [Action(leaf: "attack")])])"#,
        ..CHOOSING
    },
    Kind {
        name: "State",
        doc: "One state of a StateMachine, known by its name. On each tick it asks its Transitions in order, and then ticks its one other child, the body. With no body it waits.",
        example: r#"State(name: "angry", enter: Lua("print('Hey!')"), children: [Action(leaf: "attack")])"#,
        fields: &[
            optional(
                "enter",
                Source(Action),
                "An action to run as the state begins. It must end in that tick.",
            ),
            optional(
                "exit",
                Source(Action),
                "Clean-up to run however the state ends, after its body is halted.",
            ),
        ],
        ..CHOOSING
    },
    Kind {
        name: "Transition",
        doc: "Leaves a state for another. One that is taken before the body starts the new state in the same tick, and one that is taken after it in the next.",
        example: r#"Transition(to: "angry", event: "hurt", into: "target")"#,
        fields: &[
            required("to", Text, "The name of the state to go to."),
            TEST,
            TEST_LUA,
            ARGS,
            optional("event", Text, "An event, in place of a condition."),
            PAYLOAD,
            optional(
                "when",
                Choice(&["EveryTick", "Succeeded", "Failed", "Finished"]),
                "When it is asked: before the body, or once the body has ended so. With no test, it is then always taken.",
            ),
        ],
        arity: Arity::None,
        ..CHOOSING
    },
    Kind {
        name: "Inverter",
        doc: "Turns success into failure, and failure into success.",
        example: r#"Inverter(child: Condition(leaf: "see_enemy"))"#,
        ..DECORATOR
    },
    Kind {
        name: "ForceSuccess",
        doc: "Succeeds however its child finishes. Use it for a step that is optional.",
        example: r#"ForceSuccess(child: Action(leaf: "eat"))"#,
        ..DECORATOR
    },
    Kind {
        name: "ForceFailure",
        doc: "Fails however its child finishes, so that a fallback goes on to its next branch.",
        example: r#"ForceFailure(child: Log(message: "Looking for work"))"#,
        ..DECORATOR
    },
    Kind {
        name: "Repeat",
        doc: "Runs its child again after each success, and fails if it fails. A child that finishes at once runs once a tick.",
        example: r#"Repeat(times: 3, child: Action(leaf: "attack"))"#,
        fields: &[optional("times", COUNT, "How many successes it takes. Without it, for ever.")],
        ..DECORATOR
    },
    Kind {
        name: "Retry",
        doc: "Runs its child again after each failure, and succeeds if it succeeds. A child that finishes at once runs once a tick.",
        example: r#"Retry(times: 3, child: Action(leaf: "attack"))"#,
        fields: &[optional(
            "times",
            COUNT,
            "How many tries, the first included. Without it, for ever.",
        )],
        ..DECORATOR
    },
    Kind {
        name: "UntilFailure",
        doc: "Keeps running its child, once a tick, until it fails; then fails.",
        example: r#"UntilFailure(child: Action(leaf: "attack"))"#,
        ..DECORATOR
    },
    Kind {
        name: "UntilSuccess",
        doc: "Keeps running its child, once a tick, until it succeeds; then succeeds.",
        example: r#"UntilSuccess(child: Condition(leaf: "see_enemy"))"#,
        ..DECORATOR
    },
    Kind {
        name: "MaxTries",
        doc: "Gives up on its child: after so many failures, fails without ticking it.",
        example: r#"MaxTries(times: 2, per: Turn, child: Action(leaf: "attack"))"#,
        fields: &[required("times", COUNT, "How many failures it takes."), PER],
        ..DECORATOR
    },
    Kind {
        name: "Limit",
        doc: "Lets its child run only so many times, and after that fails without ticking it.",
        example: r#"Limit(times: 1, per: Turn, child: Action(leaf: "eat"))"#,
        fields: &[
            required("times", COUNT, "How many times."),
            PER,
            optional("counting", Choice(&["Starts", "Successes"]), "What uses up a time."),
        ],
        ..DECORATOR
    },
    Kind {
        name: "Cooldown",
        doc: "After its child succeeds, fails for a while without ticking it.",
        example: r#"Cooldown(seconds: 5, child: Action(leaf: "attack"))"#,
        fields: &[
            optional("seconds", AMOUNT, "How long, in game time."),
            optional("turns", COUNT, "How long, in the agent's own turns: 1 is once a turn."),
            UP_TO,
            optional(
                "after",
                Choice(&["Success", "AnyEnding"]),
                "What starts it. Any ending includes failure and a halt.",
            ),
            optional(
                "reset_on_halt",
                Bool,
                "Ends it early when a branch that holds this node is halted.",
            ),
            optional("reset_on_event", Text, "Ends it early when this event comes."),
        ],
        ..DECORATOR
    },
    Kind {
        name: "Timeout",
        doc: "Halts its child and fails if it is still running after a time.",
        example: r#"Timeout(seconds: 8, child: Action(leaf: "attack"))"#,
        fields: &[required("seconds", AMOUNT, "How long the child may run.")],
        ..DECORATOR
    },
    Kind {
        name: "Delay",
        doc: "Waits, and then runs its child.",
        example: r#"Delay(seconds: 0.4, child: Action(leaf: "attack"))"#,
        fields: &[required("seconds", AMOUNT, "How long to wait."), UP_TO],
        ..DECORATOR
    },
    Kind {
        name: "Chance",
        doc: "Rolls once on entry, and either runs its child or fails.",
        example: r#"Chance(probability: 0.25, child: Action(leaf: "eat"))"#,
        fields: &[required(
            "probability",
            FRACTION,
            "How likely the child is to run, from 0 to 1.",
        )],
        ..DECORATOR
    },
    Kind {
        name: "Guard",
        doc: "Lets its child run only if a condition holds or an event has come. It can go on watching, to halt its own branch or to take over from a later one.",
        example: r#"Guard(leaf: "see_enemy", abort: Both, child: Action(leaf: "attack"))"#,
        fields: &[
            TEST,
            TEST_LUA,
            ARGS,
            optional("event", Text, "An event, in place of a condition."),
            PAYLOAD,
            optional(
                "abort",
                Choice(&["Never", "Own", "Lower", "Both"]),
                "What a changed answer interrupts: its own child, a later sibling, or both.",
            ),
            optional(
                "reach",
                Choice(&["Auto", "Siblings", "Outer"]),
                "Which later branches it interrupts: only its siblings, or those of each Fallback around them too. `Auto` is `Siblings`, with a warning where it seems meant for more.",
            ),
            optional(
                "watch",
                KeyNames,
                "Ask again only when one of these keys changes, not on every tick.",
            ),
        ],
        ..DECORATOR
    },
    Kind {
        name: "Service",
        doc: "Runs an action on entry and then at an interval, for as long as its child runs. The action's result is ignored.",
        example: r#"Service(lua: "bb.hunger = bb.hunger + 0.01", every: 0.5, child: Action(leaf: "patrol"))"#,
        fields: &[
            WORK,
            WORK_LUA,
            ARGS,
            optional("every", AMOUNT, "Seconds between starts. Without it, every tick."),
            UP_TO,
        ],
        ..DECORATOR
    },
    Kind {
        name: "ForEach",
        doc: "Runs its child once for each item of a list, as the list was on entry. Succeeds at the end of the list.",
        example: r#"ForEach(list: "enemies", into: "target", child: Action(leaf: "attack"))"#,
        fields: &[
            ITEMS,
            INTO,
            optional(
                "on_failure",
                Choice(&["Stop", "Skip"]),
                "Whether a failure of the child fails the loop, or moves on.",
            ),
        ],
        ..DECORATOR
    },
    Kind {
        name: "PickBest",
        doc: "Scores each item of a list on entry, puts the best in a key, and runs its child. A nil score rules an item out, ties go to the first, and with no item left it fails.",
        example: r#"PickBest(list: "enemies", score: Lua("-item.health"), into: "target", child: Action(leaf: "attack"))"#,
        fields: &[
            ITEMS,
            required("score", Source(Score), "How good an item is. Inline Lua sees it as `item`."),
            INTO,
        ],
        ..DECORATOR
    },
    Kind {
        name: "Condition",
        doc: "Asks a question, and succeeds if the answer is yes. It never runs on and never changes the world.",
        example: r#"Condition(lua: "bb.hunger > 0.7")"#,
        fields: &[TEST, TEST_LUA, ARGS],
        ..LEAF
    },
    Kind {
        name: "Action",
        doc: "Does something, over as many ticks as it needs. Its leaf may be one of the game's tasks, which runs until the game completes or fails it.",
        example: r#"Action(leaf: "patrol")"#,
        fields: &[
            WORK,
            WORK_LUA,
            ARGS,
            optional("into", KeyName, "A key that receives a task's result."),
        ],
        ..LEAF
    },
    Kind {
        name: "Subtree",
        doc: "Runs another tree, giving values or keys for its parameters. If a key names the tree, it looks again on every tick, and fails while the key is empty.",
        example: r#"Subtree(tree: "shared/forage", args: {"need": Key("hunger")})"#,
        fields: &[
            required(
                "tree",
                Tree,
                "The tree's path under trees/, without .ron, or a Key that holds one.",
            ),
            optional(
                "among",
                Trees,
                "The trees that the key may name. Each gets those of the arguments that it takes.",
            ),
            optional("args", Args, "A value is copied in on entry. A Key is shared both ways."),
        ],
        ..LEAF
    },
    Kind {
        name: "Wait",
        doc: "Runs for a time, and then succeeds.",
        example: "Wait(seconds: 1.5)",
        fields: &[required("seconds", AMOUNT, "How long, in game time."), UP_TO],
        ..LEAF
    },
    Kind {
        name: "WaitForEvent",
        doc: "Runs until an event comes, and then succeeds. In a loop, each round waits for an event of its own.",
        example: r#"WaitForEvent(event: "noise", into: "target")"#,
        fields: &[required("event", Text, "The event's name."), PAYLOAD],
        ..LEAF
    },
    Kind {
        name: "Set",
        doc: "Writes a key, and succeeds.",
        example: r#"Set(key: "mood", value: "angry")"#,
        fields: &[
            required("key", KeyName, "The key to write."),
            optional("value", Value, "What to write. Without it, the key is cleared."),
            optional("lua", Lua, "A Lua expression, in place of a value."),
        ],
        ..LEAF
    },
    Kind {
        name: "Log",
        doc: "Writes a line to the log, and succeeds.",
        example: r#"Log(message: "Hunger is", value: Key("hunger"))"#,
        fields: &[
            required("message", Text, "The line."),
            optional("value", Value, "A value to show after it."),
        ],
        ..LEAF
    },
    Kind { name: "Succeed", doc: "Always succeeds.", example: "Succeed()", ..LEAF },
    FAIL,
];
