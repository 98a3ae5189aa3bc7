//! Checks a `Subtree`: the tree that it names, or the trees that its key may name, and the arguments that it gives.

use super::fields::Fields;
use crate::compile::declared::Declared;
use crate::compile::report::help;
use crate::document::{Entry, Span};
use crate::program::op::Op;
use crate::sources::tree_name;
use crate::{Key, KeyType, Literal, Scope, Text};

impl<'f, 'a> Fields<'f, 'a> {
    /// Where a key names the tree, the call of each listed one is left in `lowering.choices`.
    pub fn subtree(&mut self) -> Option<Op> {
        let args = self.optional("args", |f, e| f.arguments(e));
        let entry = self.required("tree", |_, entry| Some(entry))?;
        if let Some(key) = entry.value.as_key() {
            return self.chosen_subtree(key, entry.span, args?.unwrap_or_default());
        }
        self.has_no_effect("among", "it applies only where a `Key` names the tree");
        let callee = self.callee(&self.text(entry)?, entry.span)?;
        let given = args?.unwrap_or_default();
        let are_known = self.check_argument_names(given, &[callee]);
        self.call_of(callee, given).filter(|_| are_known)
    }

    fn chosen_subtree(&mut self, key: &str, span: Span, given: &[Entry]) -> Option<Op> {
        let chooser = self.key_of_type(key, span, KeyType::Text);
        let Some(among) = self.entry("among") else {
            let hint = help("list them, as in `among: [\"smith\", \"farmer\"]`");
            return self.error(
                "missing-field",
                span,
                "the trees that this key may name are not given".into(),
                hint,
            );
        };
        let names = match &among.value {
            Literal::List(names) if !names.items.is_empty() => &names.items,
            _ => return self.wrong(among, "a list of trees, like `[\"smith\", \"farmer\"]`"),
        };
        let callees: Vec<_> = names.iter().map(|item| self.listed_callee(among, item)).collect();
        let mut callees: Vec<_> = callees.into_iter().collect::<Option<_>>()?;
        let mut seen = std::collections::BTreeSet::new();
        callees.retain(|callee| seen.insert(&callee.name));
        let are_known = self.check_argument_names(given, &callees);
        let calls: Vec<_> = callees.iter().map(|callee| self.call_of(callee, given)).collect();
        let chooser = chooser?;
        let declared = self.lowering.unit.keys[chooser.index as usize].clone();
        self.check_all_are_listed(&declared, &callees, among.span)?;
        self.lowering.choices = calls.into_iter().collect::<Option<_>>().filter(|_| are_known)?;
        Some(Op::ChooseTree(chooser))
    }

    fn listed_callee(&self, among: &Entry, item: &Entry) -> Option<&'a Declared<'a>> {
        match item.value.as_text() {
            Some(name) => self.callee(name, item.span),
            None => self.wrong(among, "a list of trees' names in quotes"),
        }
    }

    /// Checks the key's default and its choices.
    fn check_all_are_listed(&self, key: &Key, callees: &[&Declared<'_>], span: Span) -> Option<()> {
        let listed = || callees.iter().map(|callee| &*callee.name);
        let mut held =
            key.default.as_text().into_iter().chain(key.choices.iter().map(String::as_str));
        let Some(odd) = held.find(|name| listed().all(|tree| tree != tree_name(name))) else {
            return Some(());
        };
        let message = format!(
            "the key `{}` can name the tree {odd:?}, which is not listed in `among`",
            key.name
        );
        self.error("unknown-tree", span, message, self.report().suggest(odd, listed()))
    }

    fn callee(&self, written: &str, span: Span) -> Option<&'a Declared<'a>> {
        let name = tree_name(written);
        let trees = &self.lowering.context.trees;
        let Some(callee) = trees.get(&*name) else {
            let hint = self.report().suggest(&name, trees.keys().copied());
            return self.error("unknown-tree", span, format!("there is no tree `{name}`"), hint);
        };
        if let Some(world) = &callee.foreign {
            let hint = help("give both trees the same `world`, or take it off the subtree");
            return self.error(
                "wrong-world",
                span,
                format!("`{name}` is for another world, `{world}`"),
                hint,
            );
        }
        Some(callee)
    }

    /// Says whether each argument is a parameter of at least one of the callees.
    fn check_argument_names(&self, given: &[Entry], callees: &[&Declared<'_>]) -> bool {
        // A callee that does not parse has its own error, and nothing is known of its parameters.
        if callees.iter().any(|callee| callee.document.is_none()) {
            return true;
        }
        let keys = || callees.iter().flat_map(|callee| &callee.keys);
        let mut are_known = true;
        for entry in given {
            let name = entry.name();
            let found: Vec<_> = callees.iter().filter_map(|callee| callee.key(name)).collect();
            if found.iter().any(|key| key.scope == Scope::Param) {
                continue;
            }
            let hint = if found.is_empty() {
                self.report().suggest(
                    name,
                    keys().filter(|key| key.scope == Scope::Param).map(|key| &*key.name),
                )
            } else {
                help("it has a key of that name; give that key `scope: Param`")
            };
            let message = match callees {
                [only] => format!("`{}` has no parameter `{name}`", only.name),
                _ => format!("none of these trees has a parameter `{name}`"),
            };
            self.error::<()>("unknown-argument", entry.name_span, message, hint);
            are_known = false;
        }
        are_known
    }

    /// Makes the call of one tree, with those of the arguments that it takes.
    fn call_of(&mut self, callee: &Declared<'_>, given: &[Entry]) -> Option<Op> {
        let mut args = Vec::new();
        for entry in given {
            if let Some(key) = callee.key(entry.name()).filter(|key| key.scope == Scope::Param) {
                args.push(
                    self.operand_for(entry, key).map(|operand| (Text::from(entry.name()), operand)),
                );
            }
        }
        Some(Op::Subtree {
            tree: callee.name.as_str().into(),
            args: args.into_iter().collect::<Option<_>>()?,
        })
    }
}
