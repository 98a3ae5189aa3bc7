//! What a debugger or a scenario does to the agents of a match.

use tickwright_runtime::{AgentId, NodeId, Value, tree_name};

use crate::Match;
use crate::players::TreePlayer;

/// Each expansion of the node at a place in a tree's file.
fn expansions(
    player: &TreePlayer,
    agent: AgentId,
    tree: &str,
    position: usize,
) -> Result<Vec<NodeId>, String> {
    let (program, name) = (player.runtime.agent(agent).program(), tree_name(tree));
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

/// A seat, and where it has many agents, which if not the one being watched.
type Who = (usize, Option<usize>);

impl Match {
    fn find(&mut self, (seat, actor): Who) -> Result<(&mut TreePlayer, AgentId), String> {
        let player = self.players.get_mut(seat).ok_or(NO_TREE)?;
        let named = actor
            .map(|actor| player.agent_of(actor).ok_or("there is no such agent"))
            .transpose()?;
        let tree = player.tree_mut().ok_or(NO_TREE)?;
        let agent = named.unwrap_or(tree.agent);
        Ok((tree, agent))
    }

    pub(crate) fn set(
        &mut self,
        who: Who,
        tree: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), String> {
        let (player, agent) = self.find(who)?;
        let roots = expansions(player, agent, tree, 0)?;
        roots
            .into_iter()
            .try_for_each(|root| player.runtime.set_at(agent, root, key, value.clone()))
            .map_err(|why| why.to_string())
    }

    pub(crate) fn force(
        &mut self,
        who: Who,
        tree: &str,
        position: usize,
        succeeds: Option<bool>,
    ) -> Result<(), String> {
        let (player, agent) = self.find(who)?;
        expansions(player, agent, tree, position)?
            .into_iter()
            .for_each(|node| player.runtime.force(agent, node, succeeds));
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
