//! Events that nothing sends, and payloads that their key cannot hold.

use crate::Text;
use crate::compile::declared::{Context, Declared};
use crate::compile::report::{Place, help};
use crate::compile::scripts::Scripts;
use crate::lua::lint::Use;
use crate::program::op::Target;
use crate::program::{Unit, UnitNode};
use crate::suggest::{nearest, suggest};

/// `units` and `trees` hold the same trees in the same order.
pub(in crate::compile) fn events(units: &[Unit], trees: &[Declared<'_>], context: &Context<'_>) {
    let scripts = context.scripts;
    for (unit, tree) in units.iter().zip(trees) {
        for node in &unit.nodes {
            let place = Place::in_node(node.position, node.span);
            for event in listened_for(node, scripts) {
                if let Some(hint) = why_never_sent(&event, scripts, || tree.report.wants_hints()) {
                    let message = format!("nothing sends the event `{event}`");
                    tree.report.warning("unknown-event", place, message, Some(hint));
                }
            }
            if let Some((event, Some(into))) = node.op.event()
                && let key = &unit.keys[into.index as usize]
                && !scripts.manifest.payload_may_suit(event, key.ty)
            {
                let message = format!(
                    "`{}` is {} key, and cannot hold the payload of `{event}`",
                    key.name,
                    key.ty.described()
                );
                tree.report.warning(
                    "wrong-type",
                    place,
                    message,
                    help("change the key's type, or use another key"),
                );
            }
        }
    }
}

/// Lists the events that a node waits for, and those that its Lua asks about.
fn listened_for(node: &UnitNode, scripts: &Scripts) -> Vec<Text> {
    let name_in =
        |found: &Use| if let Use::Listens(event) = found { Some(event.clone()) } else { None };
    let mut events = Vec::from_iter(node.op.event().map(|(event, _)| event.clone()));
    for call in node.calls() {
        match &call.target {
            Target::Script(leaf) if let Some(facts) = scripts.facts_of(leaf) => {
                events.extend(facts.other_uses.iter().filter_map(name_in))
            }
            Target::Inline(chunk) if let Ok(outline) = scripts.outline_inline(chunk) => {
                events.extend(outline.uses().filter_map(|(found, _)| name_in(found)))
            }
            _ => {}
        }
    }
    events
}

/// Gives help for an event that surely is never sent. Where not all senders are known, only a near miss is sure.
fn why_never_sent(
    event: &str,
    scripts: &Scripts,
    wants_hints: impl Fn() -> bool,
) -> Option<String> {
    let sent = scripts.sent.borrow();
    if sent.names.contains(event) || scripts.manifest.event(event).is_some() {
        return None;
    }
    let declared = scripts.manifest.events.iter().flatten().map(|event| &*event.name);
    let known = declared.chain(sent.names.iter().map(|name| &**name));
    let are_all_known =
        scripts.manifest.events.is_some() && !sent.has_others && !scripts.has_broken_script();
    if are_all_known {
        let hint = wants_hints().then(|| suggest(event, known)).flatten();
        return Some(
            hint.unwrap_or("send it with `ctx:emit`, or have the game declare it".to_owned()),
        );
    }
    let near = wants_hints().then(|| nearest(event, known)).flatten();
    let slip_for = near.filter(|near| event.len() > 3 && strsim::osa_distance(event, near) == 1)?;
    Some(format!("did you mean `{slip_for}`?"))
}
