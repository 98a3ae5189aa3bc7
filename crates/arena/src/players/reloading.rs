//! Moves a runtime to a new version of the project, even one in which the world has other calls.

use std::collections::BTreeSet;

use tickwright_runtime::{AgentId, Errors, Manifest, Reloaded, Runtime};
use tickwright_world::Host;

use crate::arena::CompiledWorld;

/// A runtime's calls are fixed. So where they have changed, its agents move to a new one, as they would in a saved game.
/// `ids` are those that the caller keeps of them.
pub(super) fn reload<'a>(
    runtime: &mut Runtime<Host>,
    ids: impl IntoIterator<Item = &'a mut AgentId>,
    compiled: &CompiledWorld,
    host: &mut Host,
) -> Result<Reloaded, Errors> {
    if offers_the_same(runtime.project().manifest(), compiled.project.manifest()) {
        return runtime.reload(&compiled.project, host);
    }
    let mut next = Runtime::loading_on_demand(&compiled.api, &compiled.project)?;
    next.restore_all(&runtime.save_all())?;
    // They are equal to the old ones, and yet belong to the new runtime.
    let restored: BTreeSet<_> = next.agents().collect();
    for id in ids {
        *id = restored.get(id).copied().unwrap_or(*id);
    }
    *runtime = next;
    Ok(Reloaded::default())
}

fn offers_the_same(old: &Manifest, new: &Manifest) -> bool {
    let [old_leaves, new_leaves] =
        [old, new].map(|manifest| manifest.leaves.iter().filter(|leaf| leaf.declared_at.is_none()));
    (&old.calls, &old.events) == (&new.calls, &new.events) && old_leaves.eq(new_leaves)
}
