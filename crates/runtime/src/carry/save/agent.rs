//! The save of one agent.

use std::collections::BTreeMap;
use std::fmt;

use rand_pcg::Pcg32;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::checkpoint::Checkpoint;
use super::record::{KeyName, KeyRecord, Layout, More, NodeRecord, Record};
use super::revive::{Resuming, Revived, Reviver};
use super::{Restarted, Restored, damaged, newer_format};
use crate::carry::matching::Identity;
use crate::engine::Engine;
use crate::lua::Script;
use crate::{AgentId, Errors, KeyType, Text, Value};

/// The second format has one more field than the first, at the end.
const FORMAT: u32 = 2;

/// An agent's state, to store with serde in any format. See [`Runtime::save`](crate::Runtime::save).
///
/// Deserialising one that a newer release wrote fails with a message that says so.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct SavedAgent(Fields);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "SavedAgent")]
struct Fields {
    /// First, so that it is checked before anything that a newer release may have changed.
    format: Format,
    tree: String,
    seed: u64,
    entity: u64,
    profile: Value,
    rng: Pcg32,
    time: Option<i64>,
    turn: u32,
    events: Vec<(Text, Value)>,
    changes: i64,
    keys: Vec<SavedKey>,
    outline: Vec<Identity>,
    nodes: Vec<NodeRecord>,
    #[serde(default)]
    added: Added,
}

const FIELDS: &[&str] = &[
    "format", "tree", "seed", "entity", "profile", "rng", "time", "turn", "events", "changes",
    "keys", "outline", "nodes", "added",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedKey {
    name: Text,
    caller: Option<u32>,
    shared: bool,
    ty: KeyType,
    value: Value,
    changed: i64,
    written: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Added {
    more: More,
    group_keys: BTreeMap<Text, Value>,
    scripts: Vec<Script>,
}

/// Reads any format that is known, and writes the newest, which is what has then been filled in.
#[derive(Clone, Copy, Debug)]
struct Format {
    is_first: bool,
}

impl PartialEq for Format {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Serialize for Format {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FORMAT.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            known @ 1..=FORMAT => Ok(Self { is_first: known == 1 }),
            other => Err(newer_format("agent", other, FORMAT)),
        }
    }
}

/// This is by hand because a binary format has no names, so that only the version can say where the fields end.
impl<'de> Deserialize<'de> for SavedAgent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("SavedAgent", FIELDS, FieldsVisitor).map(Self)
    }
}

struct FieldsVisitor;

impl<'de> Visitor<'de> for FieldsVisitor {
    type Value = Fields;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved agent")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Fields, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Fields, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(items: &mut A) -> Result<T, A::Error> {
            items.next_element()?.ok_or_else(|| A::Error::custom("this saved agent is cut short"))
        }
        let items = &mut items;
        let format: Format = next(items)?;
        Ok(Fields {
            format,
            tree: next(items)?,
            seed: next(items)?,
            entity: next(items)?,
            profile: next(items)?,
            rng: next(items)?,
            time: next(items)?,
            turn: next(items)?,
            events: next(items)?,
            changes: next(items)?,
            keys: next(items)?,
            outline: next(items)?,
            nodes: next(items)?,
            added: if format.is_first { Added::default() } else { next(items)? },
        })
    }
}

impl SavedAgent {
    pub(crate) fn of(engine: &Engine, id: AgentId) -> Self {
        let agent = &engine.agents[id];
        let mut scripts = Vec::new();
        let record = Record::of(engine, agent, &mut scripts);
        let group = record.more.group.and_then(|group| engine.groups.get(&group));
        let group_keys = group.map(|group| group.keys.clone()).unwrap_or_default();
        let checkpoint = Checkpoint { record, profile: agent.state.profile.clone(), scripts };
        Self::from_parts(Layout::of(agent), checkpoint, group_keys)
    }

    pub(crate) fn from_parts(
        Layout { tree, outline, keys: names }: Layout,
        Checkpoint { record, profile, scripts }: Checkpoint,
        group_keys: BTreeMap<Text, Value>,
    ) -> Self {
        let Record { seed, entity, rng, time, turn, events, changes, keys, nodes, more } = record;
        let keys = names.into_iter().zip(keys).map(|(key, held)| SavedKey {
            name: key.name,
            caller: key.caller,
            shared: key.shared,
            ty: key.ty,
            value: held.value,
            changed: held.changed,
            written: held.written,
        });
        Self(Fields {
            format: Format { is_first: false },
            tree,
            seed,
            entity,
            profile,
            rng,
            time,
            turn,
            events,
            changes,
            keys: keys.collect(),
            outline,
            nodes,
            added: Added { more, group_keys, scripts },
        })
    }

    pub(crate) fn to_checkpoint(&self) -> (Layout, Checkpoint) {
        let (layout, record) = self.0.clone().into_parts();
        let scripts = self.0.added.scripts.clone();
        (layout, Checkpoint { record, profile: self.0.profile.clone(), scripts })
    }

    pub(crate) fn restore(&self, engine: &mut Engine) -> Result<(AgentId, Restored), Errors> {
        let Fields { profile, added, .. } = &self.0;
        let (layout, record) = self.0.clone().into_parts();
        let reviver = Reviver::new(engine, &layout, &added.scripts, Resuming::None)?;
        let Revived { agent, restarted, .. } = reviver.revive(&record, profile)?;
        if added.group_keys.values().any(|value| value.weigh().is_err()) {
            return Err(damaged(
                &agent.program.frames[0].unit.file,
                "the group of this saved agent",
            )
            .into());
        }
        let new_group = agent.group().filter(|group| !engine.groups.contains_key(group));
        let agent = engine.add(agent)?;
        if let Some(group) = new_group {
            engine.fill_group(group, added.group_keys.clone());
        }
        let restarted = restarted.into_iter().map(|(node, is_clean_up_whole)| Restarted {
            agent,
            node,
            is_clean_up_whole,
        });
        let report = Restored { restarted: restarted.collect() };
        report.log(engine);
        Ok((agent, report))
    }
}

impl Fields {
    fn into_parts(self) -> (Layout, Record) {
        let Self { tree, seed, entity, rng, time, turn, events, changes, outline, nodes, .. } =
            self;
        let mut names = Vec::new();
        let mut keys = Vec::new();
        for SavedKey { name, caller, shared, ty, value, changed, written } in self.keys {
            names.push(KeyName { name, caller, shared, ty });
            keys.push(KeyRecord { value, changed, written });
        }
        let more = self.added.more;
        (
            Layout { tree, outline, keys: names },
            Record { seed, entity, rng, time, turn, events, changes, keys, nodes, more },
        )
    }
}
