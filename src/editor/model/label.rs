//! What a node says about itself on the canvas: its title, and a line made from its fields.

use tickwright_runtime::{Arity, Literal, Node};

use super::Outline;
use crate::text::words::clipped;

/// More than any box shows.
const LONGEST: usize = 80;

/// Gives a node's name, or else the leaf, tree or state that it names, or else its kind.
pub fn title(node: &Node) -> &str {
    if let ("Transition", None, Some(to)) = (node.kind(), node.text("name"), node.text("to")) {
        return to;
    }
    let is_leaf = matches!(node.kind(), "Condition" | "Action" | "Subtree");
    let named = node.text("leaf").or(node.text("tree")).filter(|_| is_leaf);
    node.text("name").or(named).filter(|title| !title.is_empty()).unwrap_or(node.kind())
}

/// Writes a value as briefly as it can be told.
fn brief(value: &Literal) -> String {
    match value {
        Literal::Text(text) | Literal::Word(text) => text.clone(),
        Literal::Call(name, inner) if matches!(&**name, "Key" | "Lua" | "Leaf" | "Count") => {
            inner.values().next().map(brief).unwrap_or_default()
        }
        other => other.to_string(),
    }
}

/// Gives the line under a node's title, such as "2 of 3", "every 0.5 s" or "me().health < 10".
pub fn summary(node: &Node) -> String {
    let told = phrases(node).into_iter().flatten().collect::<Vec<_>>().join(" ");
    // A node that has been given a name still has to show what it is.
    let shows_kind = title(node) != node.kind()
        && (told.is_empty()
            || !matches!(
                node.kind(),
                "Condition" | "Action" | "Subtree" | "PickBest" | "Transition"
            ));
    match (shows_kind, told.is_empty()) {
        (true, true) => node.kind().to_owned(),
        (true, false) => clipped(&format!("{} {told}", node.kind()), LONGEST),
        (false, _) => clipped(&told, LONGEST),
    }
}

/// Describes the arguments that a node passes. One that is given the key of its own name is only named.
fn arguments(node: &Node) -> Option<String> {
    let args = node.args();
    let told = args.named().map(|(name, value)| {
        if value.as_key() == Some(name) {
            name.to_owned()
        } else {
            format!("{name} {}", brief(value))
        }
    });
    Some(told.collect::<Vec<_>>().join(", ")).filter(|told| !told.is_empty())
}

/// Gives the phrases of a node's summary, with `None` for each whose field is not set.
fn phrases(node: &Node) -> Vec<Option<String>> {
    let field = |name| node.field(name).map(brief);
    let with = |name, before: &str, after: &str| {
        field(name).map(|value| format!("{before}{value}{after}"))
    };
    let lua =
        || field("lua").map(|lua| lua.replace("ctx.", "").replace("world:", "").replace("bb.", ""));
    let length = |name, unit: &str| {
        let up_to = with("up_to", "–", "").unwrap_or_default();
        field(name).map(|least| format!("{least}{up_to}{unit}"))
    };
    let per = || field("per").map(|per| format!("a {}", per.to_lowercase()));
    match node.kind() {
        "Parallel" | "ReactiveParallel" => {
            let children = node.children().iter().filter(|child| !child.is_disabled()).count();
            let needed = field("success").map_or("all".to_owned(), |needed| needed.to_lowercase());
            vec![Some(format!("{needed} of {children}"))]
        }
        "Condition" | "Action" | "Subtree" => {
            let chooser = node.field("tree").and_then(Literal::as_key);
            let callee = match chooser {
                Some(key) => {
                    Some(format!("{key}: {}", node.trees().collect::<Vec<_>>().join(", ")))
                }
                None => node.text("name").and(field("leaf").or(field("tree"))),
            };
            vec![callee, lua(), arguments(node), with("into", "into ", "")]
        }
        "Repeat" | "Retry" => vec![with("times", "", " times").or(Some("for ever".to_owned()))],
        "MaxTries" | "Limit" => vec![with("times", "", " times"), per()],
        "Cooldown" | "Timeout" | "Delay" | "Wait" => {
            let on_halt = node.field("reset_on_halt") == Some(&Literal::Bool(true));
            let resets =
                field("reset_on_event").into_iter().chain(on_halt.then(|| "halt".to_owned()));
            let resets = resets.collect::<Vec<_>>().join(" or ");
            vec![
                length("seconds", " s"),
                length("turns", " turns"),
                (!resets.is_empty()).then(|| format!("· reset on {resets}")),
            ]
        }
        "Chance" => vec![match node.field("probability") {
            Some(Literal::Number(chance)) => Some(format!("{}%", (chance * 1000.0).round() / 10.0)),
            other => other.map(brief),
        }],
        "Guard" => vec![
            field("leaf"),
            lua(),
            with("event", "on ", ""),
            with("abort", "· aborts ", "").map(|aborts| aborts.to_lowercase()),
        ],
        "Service" => {
            vec![field("leaf"), lua(), length("every", " s").map(|every| format!("every {every}"))]
        }
        "ForEach" => vec![with("into", "", " in"), field("list")],
        "PickBest" => vec![with("into", "best ", ""), with("score", "by ", "")],
        "Utility" => vec![with("inertia", "inertia ", ""), with("temperature", "temperature ", "")],
        "Transition" => {
            let ending = field("when")
                .filter(|when| when != "EveryTick")
                .map(|when| format!("once {}", when.to_lowercase()));
            let tests = vec![
                ending,
                with("event", "on ", ""),
                field("leaf").or_else(lua).map(|test| format!("if {test}")),
            ];
            if tests.iter().all(Option::is_none) { vec![Some("always".to_owned())] } else { tests }
        }
        "Switch" => vec![with("key", "on ", "")],
        "WaitForEvent" => vec![field("event")],
        "Set" => {
            vec![with("key", "", " ="), field("value").or_else(lua).or(Some("nil".to_owned()))]
        }
        "Log" => vec![field("message"), field("value")],
        _ => Vec::new(),
    }
}

/// What a node is to its parent: its number, its slot, or the case, weight or utility that it carries.
pub fn role(outline: &Outline, row: usize) -> Option<String> {
    let row = &outline.rows[row];
    let parent = outline.rows[row.parent?].kind;
    let carried =
        parent.and_then(|parent| parent.child_field).and_then(|field| row.node.field(field.name));
    match (parent.map_or(Arity::Many, |parent| parent.arity), carried) {
        (_, Some(value)) => Some(clipped(&brief(value), 7)),
        (Arity::Slots(roles), _) if row.index < roles.len() => Some(roles[row.index].to_owned()),
        (Arity::One | Arity::None, _) => None,
        _ => Some((row.index + 1).to_string()),
    }
}
