//! All that is done to agents.

use std::ffi::c_char;

use tickwright_runtime::{AgentId, Spawn, Status, TaskId};

use crate::boundary::{In, Out, Result, Text, duration, guarded};
use crate::calls::status_number;
use crate::handles::Handle;
use crate::host::{Instance, with_runtime};
use crate::values::{self, CValue, lend_result, lend_text};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Agent {
    runtime: Handle,
    id: u64,
}

#[repr(C)]
struct Task {
    entity: u64,
    id: u64,
}

#[repr(C)]
struct Spawning {
    tree: Text,
    entity: u64,
    seed: u64,
    group: u64,
    name: Text,
    profile: In<CValue>,
}

/// `work` is given an agent that exists.
#[inline]
pub fn with_agent(agent: Agent, work: impl FnOnce(&mut Instance, AgentId) -> Result) -> bool {
    guarded(|| {
        with_runtime(agent.runtime, |instance| {
            let id = AgentId::from_bits(agent.id);
            instance.runtime.try_agent(id)?;
            work(instance, id)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_spawn(runtime: Handle, spawning: In<Spawning>, out: Out<Agent>) -> bool {
    let spawn = |instance: &mut Instance| {
        let Spawning { tree, entity, seed, group, name, profile } = spawning.get("spawning")?;
        if instance.by_entity.contains_key(entity) {
            return Err(format!("another agent has the entity {entity}").into());
        }
        let name = name.optional("name")?;
        let mut spawn = Spawn::seed(*seed).entity(*entity);
        if profile.optional().is_some() {
            spawn = spawn.profile(values::read(profile)?);
        }
        let id = instance
            .runtime
            .spawn(tree.get("tree")?, if *group == 0 { spawn } else { spawn.group(*group) })?;
        instance.by_entity.insert(*entity, id);
        out.put(Agent { runtime, id: id.to_bits() });
        Ok(name.map_or(Ok(()), |name| instance.runtime.set_name(id, name))?)
    };
    guarded(|| with_runtime(runtime, spawn))
}

#[unsafe(no_mangle)]
extern "C" fn tw_find(runtime: Handle, entity: u64, out: Out<Agent>) -> bool {
    guarded(|| {
        let id = with_runtime(runtime, |instance| Ok(instance.by_entity.get(&entity).copied()))?;
        out.put(Agent {
            runtime,
            id: id.ok_or_else(|| format!("no agent has the entity {entity}"))?.to_bits(),
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_despawn(agent: Agent) -> bool {
    with_agent(agent, |instance, id| {
        instance.by_entity.remove(&instance.runtime.agent(id).entity());
        Ok(instance.runtime.try_despawn(id, &mut instance.host)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_tick(agent: Agent, seconds: f64, out: Out<i32>) -> bool {
    let tick = |instance: &mut Instance| {
        let status = instance.runtime.try_tick(
            AgentId::from_bits(agent.id),
            &mut instance.host,
            duration(seconds)?,
        )?;
        out.put(status_number(if instance.host.late_faults.is_empty() {
            status
        } else {
            Status::Fault
        }));
        Ok(())
    };
    guarded(|| with_runtime(agent.runtime, tick))
}

#[unsafe(no_mangle)]
extern "C" fn tw_tick_all(runtime: Handle, seconds: f64) -> bool {
    guarded(|| {
        with_runtime(runtime, |instance| {
            instance.runtime.tick_all(&mut instance.host, duration(seconds)?);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_halt(agent: Agent) -> bool {
    with_agent(agent, |instance, id| Ok(instance.runtime.try_halt(id, &mut instance.host)?))
}

#[unsafe(no_mangle)]
extern "C" fn tw_end_turn(agent: Agent) -> bool {
    with_agent(agent, |instance, id| Ok(instance.runtime.try_end_turn(id, &mut instance.host)?))
}

#[unsafe(no_mangle)]
extern "C" fn tw_reset(agent: Agent) -> bool {
    with_agent(agent, |instance, id| Ok(instance.runtime.try_reset(id, &mut instance.host)?))
}

#[unsafe(no_mangle)]
extern "C" fn tw_get(agent: Agent, key: Text, out: Out<CValue>) -> bool {
    with_agent(agent, |instance, id| {
        let key = key.get("key")?;
        let value = instance
            .runtime
            .agent(id)
            .get(key)
            .ok_or_else(|| format!("this agent's tree has no key `{key}`"))?;
        out.put(lend_result(|loans| loans.value(value)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_set(agent: Agent, key: Text, value: In<CValue>) -> bool {
    with_agent(agent, |instance, id| {
        Ok(instance.runtime.set(id, key.get("key")?, values::read(&value)?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_set_group(agent: Agent, group: u64) -> bool {
    with_agent(agent, |instance, id| {
        Ok(instance.runtime.set_group(id, (group != 0).then_some(group), &mut instance.host)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_emit(agent: Agent, event: Text, payload: In<CValue>) -> bool {
    with_agent(agent, |instance, id| {
        Ok(instance.runtime.emit(id, event.get("event")?, values::read(&payload)?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_complete(agent: Agent, task: Task, result: In<CValue>) -> bool {
    let task = TaskId::from_bits([task.entity, task.id]);
    with_agent(agent, |instance, id| {
        Ok(instance.runtime.complete(id, task, values::read(&result)?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_fail(agent: Agent, task: Task, reason: Text) -> bool {
    let task = TaskId::from_bits([task.entity, task.id]);
    with_agent(agent, |instance, id| Ok(instance.runtime.fail(id, task, reason.get("reason")?)?))
}

#[unsafe(no_mangle)]
extern "C" fn tw_fault(agent: Agent, out: Out<*const c_char>) -> bool {
    with_agent(agent, |instance, id| {
        out.put(lend_text(instance.runtime.agent(id).fault().map(ToString::to_string).as_deref()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_set_tracing(agent: Agent, is_on: bool) -> bool {
    with_agent(agent, |instance, id| Ok(instance.runtime.try_set_tracing(id, is_on)?))
}

#[unsafe(no_mangle)]
extern "C" fn tw_trace(agent: Agent, out: Out<*const c_char>) -> bool {
    with_agent(agent, |instance, id| {
        let agent = instance.runtime.agent(id);
        let lines = agent
            .trace()
            .map(|(node, traced)| format!("{}: {traced:?}\n", agent.program().node(node).label));
        out.put(lend_text(Some(&lines.collect::<String>())));
        Ok(())
    })
}
