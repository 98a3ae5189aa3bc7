//! What a debugger or a scenario does to the agents of a match.

use tickwright_runtime::{NodeId, Value, tree_name};

use crate::Match;
use crate::players::TreePlayer;

/// Each expansion of the node at a place in a tree's file.
fn expansions(player: &TreePlayer, tree: &str, position: usize) -> Result<Vec<NodeId>, String> {
    let (program, name) = (player.runtime.agent(player.agent).program(), tree_name(tree));
    let nodes: Vec<_> = program
        .nodes()
        .filter(|&node| {
            program.node(node).position == position && tree_name(program.node(node).file) == name
        })
        .collect();
    if nodes.is_empty() {
        Err(format!("that part of `{name}` is not in the tree that this seat runs"))
    } else {
        Ok(nodes)
    }
}

const NO_TREE: &str = "no tree sits in that seat";

impl Match {
    pub(crate) fn set(
        &mut self,
        seat: usize,
        tree: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), String> {
        let (player, _) = self.tree_in(seat).ok_or(NO_TREE)?;
        let roots = expansions(player, tree, 0)?;
        roots
            .into_iter()
            .try_for_each(|root| player.runtime.set_at(player.agent, root, key, value.clone()))
            .map_err(|why| why.to_string())
    }

    pub(crate) fn force(
        &mut self,
        seat: usize,
        tree: &str,
        position: usize,
        succeeds: Option<bool>,
    ) -> Result<(), String> {
        let (player, _) = self.tree_in(seat).ok_or(NO_TREE)?;
        expansions(player, tree, position)?
            .into_iter()
            .for_each(|node| player.runtime.force(player.agent, node, succeeds));
        Ok(())
    }

    pub(crate) fn inspect(
        &mut self,
        seat: usize,
        node: usize,
        expression: &str,
    ) -> Result<Value, String> {
        let (player, stage) = self.tree_in(seat).ok_or(NO_TREE)?;
        let node = player
            .runtime
            .agent(player.agent)
            .program()
            .nodes()
            .nth(node)
            .ok_or("there is no such node")?;
        player.runtime.inspect(player.agent, node, stage, expression).map_err(|why| why.to_string())
    }
}
