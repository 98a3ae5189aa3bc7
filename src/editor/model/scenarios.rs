//! Keeps scenario, NPC and map files in step with renames. Only the names change, and comments stay.

use tickwright_arena::npc::Npc;
use tickwright_arena::scenario::FOLDER;
use tickwright_runtime::{Literal, tree_name};

use super::effect::Effect;
use super::{Content, Files, Named};
use crate::syntax::{Language, Token, tokens};

/// Adds each scenario that uses the name. A key is renamed in the trees that `effect` changes.
pub(super) fn rename(
    files: &Files,
    mut effect: Effect,
    what: Named,
    from: &str,
    to: &str,
) -> Effect {
    let trees: Vec<_> = effect.changes.iter().map(|(path, _)| tree_name(path)).collect();
    for (path, content) in files.iter().filter(|(path, _)| {
        [FOLDER, Npc::FOLDER, tickwright_arena::yard::FOLDER]
            .iter()
            .any(|folder| path.starts_with(folder))
    }) {
        let Content::Text(text) = content else { continue };
        let texts = texts_by_field(text);
        let is_ours = texts
            .iter()
            .any(|(field, _, name, _)| *field == "tree" && trees.contains(&tree_name(name)));
        let mut renamed = text.to_string();
        for (field, is_entry, name, span) in texts.into_iter().rev() {
            let (owner, key) = name.rsplit_once(':').unwrap_or(("", &name));
            let new = match (what, field, is_entry) {
                (Named::Tree, "tree" | "intruder", _) | (Named::Tree, "trees", false)
                    if tree_name(&name) == from =>
                {
                    to.to_owned()
                }
                (Named::Tree, "blackboard", true) if owner == from => format!("{to}:{key}"),
                (Named::Key, "blackboard", true) if name == from && is_ours => to.to_owned(),
                (Named::Key, "blackboard", true)
                    if key == from && trees.contains(&tree_name(owner)) =>
                {
                    format!("{owner}:{to}")
                }
                (Named::Tree | Named::Leaf, "must_run" | "must_not_run", _)
                | (Named::Leaf, "mocks", true)
                    if name == from =>
                {
                    to.to_owned()
                }
                _ => continue,
            };
            renamed.replace_range(span, &Literal::Text(new).to_string());
        }
        if renamed != **text {
            effect.put(path, Content::Text(renamed.into()));
        }
    }
    effect
}

/// Each quoted text: the top-level field that it is under, whether it names an entry of that, what it says, and where.
pub(super) fn texts_by_field(text: &str) -> Vec<(&str, bool, String, std::ops::Range<usize>)> {
    let (mut texts, mut field, mut depth) = (Vec::new(), "", 0);
    for (token, span) in tokens(text, Language::Ron) {
        let (written, is_label) =
            (&text[span.clone()], text[span.end..].trim_start().starts_with(':'));
        match (token, written) {
            (Token::Symbol, "(" | "[" | "{") => depth += 1,
            (Token::Symbol, ")" | "]" | "}") => depth -= 1,
            (Token::Text, _) if let Ok(Literal::Text(name)) = Literal::parse(written) => {
                texts.push((field, is_label && depth == 2, name, span))
            }
            (Token::Name | Token::Keyword, _) if is_label && depth == 1 => field = written,
            _ => {}
        }
    }
    texts
}
