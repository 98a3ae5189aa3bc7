//! What each world offers to trees and scripts, and which scripts are whose.

use std::collections::BTreeSet;

use tickwright_runtime::{Diagnostic, FileKind, LeafInfo, Manifest};
use tickwright_world::World;

use crate::Arena;

impl Arena {
    /// Reads the manifests of games that run in another program, from `data/worlds/`.
    pub(crate) fn outside_worlds(&self) -> impl Iterator<Item = Result<Manifest, Diagnostic>> {
        let files = self.sources().files_under(Self::WORLDS_FOLDER, FileKind::Data);
        files.map(|(path, text)| Manifest::from_ron(path, text.map_err(Clone::clone)?))
    }

    /// Gives the project's own world, if it has just one, in Lua or as a manifest. A tree that names no world is most
    /// likely meant for that.
    pub fn own_world(&self) -> Option<String> {
        let outside = self.outside_worlds().flatten().map(|manifest| manifest.world);
        let outside = outside.filter(|world| !self.worlds().contains(world));
        let mut own = self.worlds().of_project().map(|spec| spec.name.clone()).chain(outside);
        own.next().filter(|first| own.all(|other| other == *first))
    }

    /// Gives what each world declares, with no script's leaves. The default world is first, and outside ones are last.
    pub(crate) fn declared(&self) -> Vec<Manifest> {
        let manifest_of = |world: &World| match self.worlds().playable(&world.spec().name) {
            Ok(_) => world.api().manifest().clone(),
            // Its trees are not to blame for the calls that it would have.
            Err(_) => Manifest::new(&world.spec().name),
        };
        let mut manifests: Vec<_> = self.worlds().iter().map(manifest_of).collect();
        for outside in self.outside_worlds().flatten() {
            if manifests.iter().all(|known| known.world != outside.world) {
                manifests.push(outside);
            }
        }
        manifests
    }

    /// Gives a manifest for each world: its own calls and leaves, and the leaves of the scripts that suit it.
    ///
    /// A script that [belongs to a world](Self::world_of_script) suits only that one. Any other suits a world unless it,
    /// or a script that it requires, makes a call that only other worlds have.
    pub fn manifests(&self) -> Vec<Manifest> {
        let mut manifests = self.declared();
        let names: Vec<_> = manifests.iter().map(|manifest| manifest.world.clone()).collect();
        let calls: Vec<_> = manifests.iter().map(call_names).collect();
        let project = self.default_project();
        for leaf in &project.manifest().leaves {
            let Some((script, _)) = &leaf.declared_at else { continue };
            let home = Self::world_of_script(script, names.iter().map(String::as_str));
            let scripts = project.scripts_behind(&leaf.signature.name);
            let made =
                scripts.iter().flat_map(|script| project.world_calls(script)).map(|(name, _)| name);
            // A misspelt call is no sign of another world.
            let needed: BTreeSet<_> =
                made.filter(|name| calls.iter().any(|own| own.contains(*name))).collect();
            for (manifest, own) in manifests.iter_mut().zip(&calls) {
                let suits = match home {
                    Some(home) => home == manifest.world,
                    None => needed.iter().all(|name| own.contains(*name)),
                };
                if suits {
                    // A script's leaf takes the place of a task's.
                    manifest.leaves.retain(|known| known.signature.name != leaf.signature.name);
                    manifest.leaves.push(leaf.clone());
                }
            }
        }
        manifests
    }

    /// Gives the one of some worlds that a script belongs to: the first whose name the script, or a folder above it, has.
    pub fn world_of_script<'a>(
        script: &str,
        worlds: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<&'a str> {
        let within = script.strip_prefix("scripts/")?.strip_suffix(".lua")?;
        within.split('/').find_map(|part| worlds.clone().find(|world| *world == part))
    }

    /// Gives every script's leaves and all that any world declares, for looking things up by name. Where two worlds use
    /// one name, it has the first. To offer only what suits a world, use [`manifests`](Self::manifests).
    pub fn manifest(&self) -> Manifest {
        let mut all = self.default_project().manifest().clone();
        for other in self.declared().into_iter().skip(1) {
            add_new(&mut all.calls, other.calls, |call| &call.signature.name);
            add_new(&mut all.leaves, other.leaves, |leaf: &LeafInfo| &leaf.signature.name);
            for event in other.events.into_iter().flatten() {
                add_new(all.events.get_or_insert_default(), vec![event], |event| &event.name);
            }
            for record in other.records {
                match all.records.iter_mut().find(|known| known.name == record.name) {
                    Some(known) => add_new(&mut known.params, record.params, |field| &field.name),
                    None => all.records.push(record),
                }
            }
        }
        all
    }
}

pub(crate) fn call_names(manifest: &Manifest) -> BTreeSet<String> {
    manifest.calls.iter().map(|call| call.signature.name.clone()).collect()
}

fn add_new<T>(known: &mut Vec<T>, more: Vec<T>, name: impl Fn(&T) -> &String) {
    for item in more {
        if known.iter().all(|other| name(other) != name(&item)) {
            known.push(item);
        }
    }
}
