//! Checks what a node calls: a leaf or inline Lua, and the arguments that it gives.

use super::fields::Fields;
use crate::compile::report::help;
use crate::document::{Entry, Span};
use crate::lua::lint::{self, KeyUse, Use};
use crate::program::op::{Argument, Call, Operand, Source, Target};
use crate::{KeyType, LeafInfo, LeafKind, Literal, Param, ParamType, Status};

impl<'f> Fields<'f, '_> {
    /// Reads the call spelt by a node's own `leaf`, `lua` and `args`.
    pub fn own_call(&mut self, kind: LeafKind) -> Option<Call> {
        if let Some(mocked) = self.mocked(kind) {
            return mocked;
        }
        let entry = self.one_of(&["leaf", "lua"])?;
        if entry.name() == "lua" {
            self.has_no_effect(
                "args",
                "only a leaf takes arguments; inline Lua can read keys from `bb`",
            );
            return self.inline(entry, &entry.value, kind);
        }
        let name = self.text(entry);
        let args = self.optional("args", |f, e| f.arguments(e));
        self.leaf(&name?, entry.span, args?.unwrap_or_default(), kind)
    }

    /// Reads a list or a score, in any of its spellings.
    pub fn source(&mut self, entry: &'f Entry, kind: LeafKind) -> Option<Source> {
        if let Some(code) = entry.value.unwrap_call("Lua") {
            return self.inline(entry, code, kind).map(Source::Call);
        }
        let (name, args) = match &entry.value {
            Literal::Text(name) => (name.as_str(), &[][..]),
            Literal::Call(call, parts) if call == "Leaf" => match &parts.items[..] {
                [Entry { value: Literal::Text(name), .. }] => (name.as_str(), &[][..]),
                [Entry { value: Literal::Text(name), .. }, args] => {
                    (name.as_str(), self.arguments(args)?)
                }
                _ => return self.wrong(entry, "written `Leaf(\"name\", {\"argument\": value})`"),
            },
            _ => {
                let wanted = if kind == LeafKind::List { KeyType::List } else { KeyType::Number };
                return self.operand(entry, wanted).map(Source::Operand);
            }
        };
        self.leaf(name, entry.span, args, kind).map(Source::Call)
    }

    pub fn arguments(&self, entry: &'f Entry) -> Option<&'f [Entry]> {
        match entry.value.unwrap_call("Map").unwrap_or(&entry.value) {
            Literal::Map(args) => Some(&args.items),
            _ => self.error(
                "wrong-type",
                entry.span,
                "arguments must be a map".into(),
                help("write `{\"name\": value}`"),
            ),
        }
    }

    fn call(&self, target: Target, args: Vec<Argument>) -> Call {
        let calls = &self.lowering.context.calls;
        Call::new(target, args, calls.replace(calls.get() + 1))
    }

    /// Gives the mock that stands in for this node's leaf, if there is one.
    fn mocked(&self, kind: LeafKind) -> Option<Option<Call>> {
        let names = ["name", "leaf"].into_iter().filter_map(|field| self.node.text(field));
        let (name, statuses) = names
            .filter_map(|name| self.lowering.context.options.mocks.get_key_value(name))
            .next()?;
        let problem = if statuses.is_empty() {
            "lists no status"
        } else if kind == LeafKind::Condition && statuses.contains(&Status::Running) {
            "has `running`, which a condition never is"
        } else {
            return Some(Some(self.call(Target::Mock(statuses[..].into()), Vec::new())));
        };
        Some(self.error("bad-mock", self.node.span, format!("the mock `{name}` {problem}"), None))
    }

    fn leaf(&mut self, name: &str, span: Span, args: &[Entry], kind: LeafKind) -> Option<Call> {
        let scripts = self.lowering.context.scripts;
        let Some((index, leaf)) = scripts.leaf(name) else {
            // A script that failed to load has its own error, and may well declare this leaf.
            if scripts.may_be_in_broken_script(name) {
                return None;
            }
            let fitting = scripts.manifest.leaves.iter().filter(|leaf| leaf.kind == kind);
            let names = fitting.map(|leaf| &*leaf.signature.name);
            let near =
                self.report().wants_hints().then(|| crate::suggest::nearest(name, names)).flatten();
            let hint = match near {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!(
                    "declare it in a script: `{}({name:?}, function(ctx, args) … end)`",
                    kind.name()
                ),
            };
            return self.error(
                "unknown-leaf",
                span,
                format!("there is no {} `{name}`", kind.name()),
                Some(hint),
            );
        };
        if leaf.kind != kind {
            let message = format!(
                "`{name}` is {}, and {} is needed here",
                leaf.kind.described(),
                kind.described()
            );
            return self.error("wrong-leaf-kind", span, message, None);
        }
        self.check_script_keys(name, span);
        let args = self.bind(leaf, span, args)?;
        let target = match leaf.declared_at {
            Some(_) => Target::Script(leaf.signature.name.as_str().into()),
            None => Target::Rust(index as u32),
        };
        Some(self.call(target, args))
    }

    /// Warns of keys that a leaf's script uses and the tree lacks. It is no error, since the leaf may use the key on a
    /// path that this tree never takes.
    fn check_script_keys(&mut self, leaf: &str, span: Span) {
        let Some(facts) = self.lowering.context.scripts.facts_of(leaf) else { return };
        for (key, how) in &facts.keys {
            how.note(key, &mut self.lowering.key_uses);
            if self.lowering.find_key(key).is_none() {
                let message =
                    format!("the leaf `{leaf}` uses the key `{key}`, which is not declared");
                self.report().warning("unknown-key", self.place(span), message, self.key_hint(key));
            }
        }
        for found in &facts.other_uses {
            if let Use::ComparesKey(key, text) = found {
                self.check_compared(key, text, span);
            }
        }
    }

    /// Matches arguments to parameters, and fills in defaults.
    fn bind(&mut self, leaf: &LeafInfo, span: Span, given: &[Entry]) -> Option<Vec<Argument>> {
        let name = &leaf.signature.name;
        let params = &leaf.signature.params;
        let mut bound = Vec::new();
        let mut misspelt = false;
        for entry in
            given.iter().filter(|entry| params.iter().all(|param| param.name != entry.name()))
        {
            let message = format!("`{name}` has no parameter `{}`", entry.name());
            if params.is_empty() {
                let hint = help("it is passed on unchecked; declare it in the leaf's `params`");
                self.report().warning(
                    "unknown-argument",
                    self.place(entry.name_span),
                    message,
                    hint,
                );
                let value = self.operand(entry, KeyType::Any);
                bound.push(value.map(|value| Argument {
                    name: entry.name().into(),
                    value,
                    param: None,
                }));
            } else {
                misspelt = true;
                let hint =
                    self.report().suggest(entry.name(), params.iter().map(|param| &*param.name));
                bound.push(self.error("unknown-argument", entry.name_span, message, hint));
            }
        }
        for param in params {
            bound.push(match given.iter().find(|entry| entry.name() == param.name) {
                Some(entry) => self.argument(param, entry),
                None if param.is_required() && misspelt => None,
                None if param.is_required() => {
                    let message = format!("`{name}` needs the argument `{}`", param.name);
                    let hint = format!("give it {} in `args`", param.ty.described());
                    self.error("missing-argument", span, message, Some(hint))
                }
                None => Some(Argument {
                    name: param.name.as_str().into(),
                    value: Operand::Value(param.default.clone()),
                    param: None,
                }),
            });
        }
        bound.into_iter().collect()
    }

    fn argument(&mut self, param: &Param, entry: &Entry) -> Option<Argument> {
        let name = param.name.as_str().into();
        match &entry.value {
            // A leaf that is told a key's name may well write to it.
            Literal::Text(key) => KeyUse::Written.note(key, &mut self.lowering.key_uses),
            value if let Some(key) = value.as_key().filter(|_| !param.is_required()) => {
                KeyUse::Tested.note(key, &mut self.lowering.key_uses)
            }
            _ => {}
        }
        // The parameter judges a plain value itself, but only a vector's place takes `(1, 2)`.
        let is_typed = entry.value.as_key().is_some() || param.ty == ParamType::Vector;
        let wanted = if is_typed { param.ty.key_type() } else { KeyType::Any };
        match self.operand(entry, wanted)? {
            Operand::Value(value) => match param.admit(value) {
                Ok(value) => Some(Argument { name, value: Operand::Value(value), param: None }),
                Err(misfit) => self.error(misfit.code, entry.span, misfit.message, None),
            },
            key => Some(Argument { name, value: key, param: Some(Box::new(param.clone())) }),
        }
    }

    /// Reads inline Lua: a block for an action, and otherwise an expression.
    pub fn inline(&mut self, entry: &Entry, code: &Literal, kind: LeafKind) -> Option<Call> {
        let Some(code) = code.as_text() else { return self.wrong(entry, "Lua in quotes") };
        let chunk = match kind {
            LeafKind::Action => code.to_owned(),
            _ if code.trim().is_empty() => {
                return self.wrong(entry, "a Lua expression, but it is empty");
            }
            LeafKind::Score => format!("local _, _, item = ...; return {code}"),
            _ => format!("return {code}"),
        };
        let context = self.lowering.context;
        let outline = match context.scripts.outline_inline(&chunk) {
            Ok(outline) => outline,
            Err(message) => {
                let hint = if kind == LeafKind::Action {
                    "this is a block of statements; `return` a result if it has one"
                } else {
                    "this is one expression, with no `return`; compare with `==` and `~=`"
                };
                return self.error(
                    "lua-syntax",
                    entry.span,
                    format!("this Lua does not parse: {message}"),
                    help(hint),
                );
            }
        };
        let mut texts = context.inline_texts.borrow_mut();
        texts
            .entry(self.lowering.unit.name.clone())
            .or_default()
            .extend(outline.texts.iter().cloned());
        let mut sound = true;
        for (found, _) in outline.uses() {
            if let Use::Key(name, how) = found {
                how.note(name, &mut self.lowering.key_uses);
                // A test is of a key that has just been read, and so looked for.
                sound &= *how == KeyUse::Tested || self.key(name, entry.span).is_some();
            } else if let Use::ComparesKey(key, text) = found {
                self.check_compared(key, text, entry.span);
            } else if let Some(finding) = lint::judge_inline(found, kind, &context.scripts.manifest)
            {
                self.report().warning(
                    finding.code,
                    self.place(entry.span),
                    finding.message,
                    finding.help,
                );
            }
        }
        if !sound {
            return None;
        }
        let mut call = self.call(Target::Inline(chunk.into()), Vec::new());
        if kind == LeafKind::Condition {
            let find_key = |name: &str| Some(self.lowering.find_key(name)?.0);
            call.expression = super::expression::read(code, find_key).map(Box::new);
        }
        Some(call)
    }
}
