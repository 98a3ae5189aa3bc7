//! What an editor does to a game. A game that is played again has each done again at the same step.

use super::protocol::Written;
use crate::{AgentId, NodeId, Project, Runtime, Value};

#[derive(Clone)]
pub(super) enum Intervention {
    Reload(Project),
    /// The editor writes a key that the tree in a file can see.
    Set {
        agent: AgentId,
        file: String,
        key: String,
        value: Value,
    },
    Force {
        agent: AgentId,
        node: Written,
        succeeds: Option<bool>,
    },
    /// The editor sets all of an agent's nodes free.
    Free(AgentId),
    Emit {
        agent: AgentId,
        event: String,
        payload: Value,
    },
}

impl Intervention {
    pub fn apply<H: 'static>(&self, runtime: &mut Runtime<H>, host: &mut H) -> Result<(), String> {
        match self {
            Self::Reload(project) => {
                _ = runtime.reload(project, host).map_err(|errors| errors.to_string())?
            }
            Self::Set { agent, file, key, value } => {
                for node in expansions(runtime, *agent, &(file.clone(), 0))? {
                    runtime.set_at(*agent, node, key, value.clone())?;
                }
            }
            Self::Force { agent, node, succeeds } => {
                let was_traced = is_traced(runtime, *agent);
                for node in expansions(runtime, *agent, node)? {
                    runtime.force(*agent, node, *succeeds);
                }
                keep_tracing(runtime, *agent, was_traced);
            }
            Self::Free(agent) => {
                let was_traced = is_traced(runtime, *agent);
                runtime.try_set_tracing(*agent, false)?;
                keep_tracing(runtime, *agent, was_traced);
            }
            Self::Emit { agent, event, payload } => runtime.emit(*agent, event, payload.clone())?,
        }
        Ok(())
    }
}

/// Whether the game itself has turned an agent's tracing on.
fn is_traced<H>(runtime: &Runtime<H>, agent: AgentId) -> bool {
    let trace = runtime.engine.agents.get(agent).and_then(|agent| agent.state.trace.as_ref());
    trace.is_some_and(|trace| trace.is_wanted)
}

/// An editor leaves that as it was.
fn keep_tracing<H>(runtime: &mut Runtime<H>, agent: AgentId, is_wanted: bool) {
    let state = &mut runtime.engine.agents[agent].state;
    state.trace.get_or_insert_default().is_wanted = is_wanted;
    state.drop_idle_trace();
}

fn expansions<H: 'static>(
    runtime: &Runtime<H>,
    agent: AgentId,
    (file, position): &Written,
) -> Result<Vec<NodeId>, String> {
    let program = runtime.try_agent(agent)?.program();
    let is_it = |&node: &NodeId| {
        program.node(node).position == *position && program.node(node).file == file
    };
    let nodes: Vec<_> = program.nodes().filter(is_it).collect();
    if nodes.is_empty() {
        return Err(format!("that part of {file} is not in the tree that this agent runs"));
    }
    Ok(nodes)
}
