//! Lua actions that a saved game cannot hold in mid-run. This is reported only when it is asked for.

use crate::compile::declared::Declared;
use crate::compile::report::{Place, help};
use crate::compile::scripts::Scripts;
use crate::program::Unit;
use crate::program::op::{Op, Target};

/// `units` and `trees` hold the same trees in the same order.
pub(in crate::compile) fn restarted_by_loading(
    units: &[Unit],
    trees: &[Declared<'_>],
    scripts: &Scripts,
) {
    for (unit, tree) in units.iter().zip(trees) {
        for node in &unit.nodes {
            let (Op::Action(call) | Op::Service { call, .. }) = &*node.op else { continue };
            let inline_may_last = |chunk| {
                scripts
                    .outline_inline(chunk)
                    .is_ok_and(|outline| outline.may_pause(|call| scripts.can_pause(call)))
            };
            let subject = match &call.target {
                Target::Script(leaf) if scripts.may_last(leaf) => {
                    format!("the Lua action `{leaf}`")
                }
                Target::Inline(chunk) if inline_may_last(chunk) => "this Lua".to_owned(),
                _ => continue,
            };
            tree.report.warning(
                "restarts-on-load",
                Place::in_node(node.position, node.span),
                format!("{subject} may last more than a tick, and starts again if the game is saved meanwhile"),
                help("to be saved exactly, make it a task that the tree uses as a leaf, or split it into quick actions and Wait nodes"),
            );
        }
    }
}
