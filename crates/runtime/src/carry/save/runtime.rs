//! The save of a whole runtime. What agents have in common is stored once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize};

use super::record::{Layout, Record};
use super::revive::{Resuming, Revived, Reviver};
use super::{Restarted, Restored, damaged, newer_format};
use crate::engine::Engine;
use crate::lua::Script;
use crate::{Errors, Text, Value};

const FORMAT: u32 = 1;

/// Every agent and group of a runtime, to store with serde in any format. See
/// [`Runtime::save_all`](crate::Runtime::save_all).
///
/// Deserialising one that a newer release wrote fails with a message that says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedRuntime {
    /// First, so that it is checked before anything that a newer release may have changed.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    births: u32,
    layouts: Vec<Layout>,
    profiles: Vec<Value>,
    scripts: Vec<Script>,
    groups: Vec<(u64, BTreeMap<Text, Value>)>,
    /// The agents, indexed by their slots.
    agents: Vec<Option<Slot>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Slot {
    birth: u32,
    /// These two are places in the save's lists.
    layout: u32,
    profile: u32,
    record: Record,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(newer_format("game", other, FORMAT)),
    }
}

impl SavedRuntime {
    pub(crate) fn of(engine: &Engine) -> Self {
        let mut saved = Self {
            format: FORMAT,
            births: engine.agents.births,
            layouts: Vec::new(),
            profiles: Vec::new(),
            scripts: Vec::new(),
            groups: engine
                .groups
                .iter()
                .map(|(&number, group)| (number, group.keys.clone()))
                .collect(),
            agents: Vec::new(),
        };
        let mut layouts = FxHashMap::default();
        let mut profiles = FxHashMap::default();
        for (id, agent) in engine.agents.iter() {
            let layout = *layouts.entry(agent.program.tree()).or_insert_with(|| {
                saved.layouts.push(Layout::of(agent));
                saved.layouts.len() as u32 - 1
            });
            // A value has no hash, but its debug form tells it from every other.
            let profile =
                *profiles.entry(format!("{:?}", agent.state.profile)).or_insert_with(|| {
                    saved.profiles.push(agent.state.profile.clone());
                    saved.profiles.len() as u32 - 1
                });
            let record = Record::of(engine, agent, &mut saved.scripts);
            saved.agents.resize(id.slot as usize, None);
            saved.agents.push(Some(Slot { birth: id.birth, layout, profile, record }));
        }
        saved
    }

    pub(crate) fn restore(&self, engine: &mut Engine) -> Result<Restored, Errors> {
        let is_damaged = || Errors::from(damaged("trees", "the saved game"));
        if self
            .groups
            .iter()
            .flat_map(|(_, keys)| keys.values())
            .any(|value| value.weigh().is_err())
        {
            return Err(is_damaged());
        }
        let revivers = self
            .layouts
            .iter()
            .map(|layout| Reviver::new(engine, layout, &self.scripts, Resuming::Rust));
        let revivers = revivers.collect::<Result<Vec<_>, _>>()?;
        let mut slots = Vec::with_capacity(self.agents.len());
        let mut all_restarted = Vec::new();
        for saved in &self.agents {
            let Some(Slot { birth, layout, profile, record }) = saved else {
                slots.push(None);
                continue;
            };
            let reviver = revivers.get(*layout as usize).ok_or_else(is_damaged)?;
            let profile = self.profiles.get(*profile as usize).ok_or_else(is_damaged)?;
            let Revived { mut agent, restarted, .. } = reviver.revive(record, profile)?;
            agent.birth = *birth;
            slots.push(Some(Box::new(agent)));
            all_restarted.push(restarted);
        }
        let programs: Vec<_> = revivers.into_iter().map(|reviver| reviver.program).collect();
        for program in programs {
            engine.prepare_for(&program)?;
        }

        engine.replace_agents(slots, self.births);
        for (group, keys) in &self.groups {
            engine.fill_group(*group, keys.clone());
        }
        let mut report = Restored::default();
        for (agent, restarted) in engine.agents.ids().into_iter().zip(all_restarted) {
            for (node, is_clean_up_whole) in restarted {
                report.restarted.push(Restarted { agent, node, is_clean_up_whole });
            }
        }
        report.log(engine);
        Ok(report)
    }
}
