//! Begins a scenario, and keeps scenario, NPC and map files in step with renames. Only the names change, and comments stay.

use tickwright_arena::npc::Npc;
use tickwright_arena::{parse_data, sandbox, scenario, yard};
use tickwright_runtime::{Document, Entries, Literal, Manifest, tree_name};
use tickwright_world::data::spelt;

use super::effect::Effect;
use super::{Content, Files, Named};

/// Writes a first scenario for a tree, which passes if the tree does not fault. Unless its world `is_played`, it answers
/// all that the game could be asked.
pub fn template(path: &str, tree: &Document, manifest: &Manifest, is_played: bool) -> String {
    let offers = sandbox::declared_in(manifest);
    let mut fields = vec![format!("tree: {},", Literal::from(&*tree_name(path)))];
    if is_played {
        fields.push("seed: 1,".to_owned());
        fields.push(r#"// after: "",  // The moves that lead to the position."#.to_owned());
    } else {
        fields.push(r#"// What the game says. "name 3" is for that argument, and "name @ 2..5" for those ticks."#.to_owned());
        fields.push("answers: {".to_owned());
        for offer in offers.iter().filter(|offer| !offer.role.is_order()) {
            fields.push(format!(
                "    {}: {},",
                Literal::from(&*offer.signature.name),
                spelt(&offer.answer)
            ));
        }
        fields.push("},".to_owned());
        fields.push("ticks: 1,".to_owned());
    }
    let event = manifest.events.iter().flatten().next().map_or("alarm", |event| &event.name);
    let command = offers
        .iter()
        .find(|offer| offer.role.is_order())
        .map_or("*", |offer| &offer.signature.name);
    let node = tree.nodes().filter_map(|node| node.text("name")).last().unwrap_or("a node's name");
    fields.extend([
        "// blackboard: {},".to_owned(),
        format!("// events: [(tick: 1, name: {})],", Literal::from(event)),
        "must_not_fault: true,".to_owned(),
        format!("// must_call: [{}],", Literal::from(command)),
        "// must_not_call: [],".to_owned(),
        format!("// must_run: [{}],", Literal::from(node)),
        "// must_set: {},".to_owned(),
    ]);
    let lines: String = fields.iter().map(|field| format!("    {field}\n")).collect();
    format!("Scenario(\n    format: 1,\n{lines})\n")
}

/// Adds each of those files that uses the name. A key is renamed in the trees that `effect` changes.
pub(super) fn rename(
    files: &Files,
    mut effect: Effect,
    what: Named,
    from: &str,
    to: &str,
) -> Effect {
    let trees: Vec<_> = effect.changes.iter().map(|(path, _)| tree_name(path)).collect();
    let folders = [scenario::FOLDER, Npc::FOLDER, yard::FOLDER];
    for (path, content) in
        files.iter().filter(|(path, _)| folders.iter().any(|folder| path.starts_with(folder)))
    {
        let Content::Text(text) = content else { continue };
        // One that does not parse is among the problems already.
        let Ok(file) = parse_data(path, text) else { continue };
        let renamed = file.edited(|fields| match what {
            Named::Tree => rename_tree(fields, from, to),
            Named::Leaf => rename_leaf(fields, from, to),
            Named::Key => rename_key(fields, &trees, from, to),
        });
        if renamed != **text {
            effect.put(path, Content::Text(renamed.into()));
        }
    }
    effect
}

fn rename_tree(fields: &mut Entries, from: &str, to: &str) {
    for field in ["tree", "intruder", "trees"] {
        replace_texts(fields, field, |name| tree_name(name) == from, to);
    }
    rename_in_expectations(fields, from, to);
    // A subtree's key is written `tree:key`.
    rename_keys(fields, |name| {
        let (_, key) = name.rsplit_once(':').filter(|(owner, _)| *owner == from)?;
        Some(format!("{to}:{key}"))
    });
}

fn rename_leaf(fields: &mut Entries, from: &str, to: &str) {
    rename_in_expectations(fields, from, to);
    rename_entries(fields, "mocks", |name| (name == from).then(|| to.to_owned()));
}

fn rename_key(fields: &mut Entries, trees: &[String], from: &str, to: &str) {
    let is_changed = |tree: &str| trees.contains(&tree_name(tree));
    let is_ours = fields.get("tree").and_then(Literal::as_text).is_some_and(is_changed);
    rename_keys(fields, |name| match name.rsplit_once(':') {
        _ if name == from && is_ours => Some(to.to_owned()),
        Some((owner, key)) if key == from && is_changed(owner) => Some(format!("{owner}:{to}")),
        _ => None,
    });
}

/// Renames keys in every field that names them.
fn rename_keys(fields: &mut Entries, new_name: impl Fn(&str) -> Option<String>) {
    for field in ["blackboard", "must_set"] {
        rename_entries(fields, field, &new_name);
    }
    for field in ["changes", "effects"] {
        let listed = fields.get_mut(field).and_then(Literal::entries_mut);
        for entry in
            listed.into_iter().flat_map(Entries::values_mut).filter_map(Literal::entries_mut)
        {
            rename_entries(entry, "set", &new_name);
        }
    }
}

fn rename_in_expectations(fields: &mut Entries, from: &str, to: &str) {
    for field in ["must_run", "must_not_run"] {
        replace_texts(fields, field, |name| name == from, to);
    }
}

/// Replaces texts in a field that holds one, or a list or map of them.
fn replace_texts(fields: &mut Entries, field: &str, is_old: impl Fn(&str) -> bool, to: &str) {
    let replace = |value: &mut Literal| {
        if value.as_text().is_some_and(&is_old) {
            *value = to.into();
        }
    };
    let Some(value) = fields.get_mut(field) else { return };
    match value.entries_mut() {
        Some(entries) => {
            for entry in entries.values_mut() {
                replace(entry);
            }
        }
        None => replace(value),
    }
}

/// Renames the entries of a field that holds a map.
fn rename_entries(fields: &mut Entries, field: &str, new_name: impl Fn(&str) -> Option<String>) {
    let Some(entries) = fields.get_mut(field).and_then(Literal::entries_mut) else { return };
    let renames: Vec<_> =
        entries.named().filter_map(|(name, _)| Some((name.to_owned(), new_name(name)?))).collect();
    for (from, to) in renames {
        entries.rename(&from, &to);
    }
}
