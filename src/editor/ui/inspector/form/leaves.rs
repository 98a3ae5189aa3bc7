//! The fields that say what code a node runs: a leaf, its arguments, or inline Lua.

use egui::{TextEdit, Ui};
use tickwright_runtime::{Entries, Field, Key, LeafInfo, LeafKind, Literal, Scope};

use super::{Form, Slot};
use crate::editor::commands::{new_leaf_prompt, show_leaf};
use crate::editor::look::icons;
use crate::editor::model::Home;
use crate::editor::ui::code::highlighted;
use crate::editor::ui::inspector::Edited;
use crate::editor::ui::inspector::row::labelled;
use crate::editor::ui::inspector::values::{Shape, value_editor};
use crate::editor::ui::widgets::{icon_button, named, prose, steady};
use crate::text::syntax::Language;

impl<'c> Form<'_, 'c> {
    /// Two worlds may each have a leaf of one name, so the tree's own world is asked first.
    fn leaf_named(&self, name: &str) -> Option<&'c LeafInfo> {
        let editor = self.cx.editor;
        let own = editor.manifest_for(editor.tree().unwrap_or_default());
        own.leaf(name).or_else(|| editor.live.checked.manifest.leaf(name))
    }

    /// Whether the node's leaf is a task of the host. Only a task has a result to put into a key, and no code to go to.
    pub(super) fn is_task(&self) -> bool {
        let manifest = self.cx.editor.manifest_for(self.cx.editor.tree().unwrap_or_default());
        let is_scripted = |leaf| manifest.leaf(leaf).is_some_and(|leaf| leaf.declared_at.is_some());
        self.node.text("leaf").is_some_and(|leaf| manifest.has_task(leaf) && !is_scripted(leaf))
    }

    /// Offers the leaves of a kind, `others`, and a new leaf. A button beside the list goes to the leaf's code.
    pub(super) fn leaf(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        kind: LeafKind,
        value: Option<&Literal>,
        others: Vec<(Literal, String)>,
    ) -> Edited {
        let editor = self.cx.editor;
        let leaves = editor
            .manifest_for(editor.tree().unwrap_or_default())
            .leaves
            .iter()
            .filter(|leaf| leaf.kind == kind);
        let mut choices: Vec<_> = leaves
            .map(|leaf| (Literal::from(&*leaf.signature.name), leaf.signature.name.clone()))
            .collect();
        choices.sort_by(|a, b| a.1.cmp(&b.1));
        let new_leaf = Literal::Word("new".to_owned());
        choices.extend(
            others.into_iter().chain([(new_leaf.clone(), format!("New {}…", kind.name()))]),
        );
        let leaf = value.and_then(Literal::as_text);
        let has_code = !self.is_task();
        let go = |ui: &mut Ui| {
            if let Some(leaf) = leaf
                && has_code
                && icon_button(ui, icons::CODE, &format!("Go to the {}'s code", kind.name()))
                    .clicked()
            {
                self.cx.actions.extend(show_leaf(editor, leaf));
            }
        };
        let edited = labelled(
            ui,
            field.name,
            field.doc,
            |ui| value_editor(ui, field.name, field.doc, &Shape::OneOf(choices), value),
            go,
        );
        if let Some(leaf) = leaf
            .and_then(|leaf| self.leaf_named(leaf))
            .filter(|leaf| !leaf.signature.doc.is_empty())
        {
            ui.label(prose(&leaf.signature.doc, 12.0, self.cx.theme.text()));
        }
        if edited == Some(Some(new_leaf)) {
            let home = Home::In(editor.selection.last()?.clone(), field.name);
            self.cx.push(new_leaf_prompt(kind, editor.tree()?, home));
            return None;
        }
        edited
    }

    pub(super) fn lua(
        &self,
        ui: &mut Ui,
        name: &str,
        doc: &str,
        value: Option<&Literal>,
    ) -> Edited {
        let mut code = value.and_then(Literal::as_text).unwrap_or_default().to_owned();
        let theme = self.cx.theme;
        ui.weak(if name == "lua" { "Lua".to_owned() } else { format!("{name}, in Lua") })
            .on_hover_text(doc);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
            let mut job = highlighted(text.as_str(), Language::Lua, theme);
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let field = TextEdit::multiline(&mut code)
            .hint_text(doc)
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .layouter(&mut layouter);
        let changed =
            named(ui.add(field), &format!("Inline {name}"), "Lua, which sees ctx, bb and world")
                .changed();
        changed.then(|| (!code.is_empty()).then_some(Literal::Text(code)))
    }

    /// Shows a row for each parameter of a leaf, or of a subtree when there is no leaf. If one is edited, this gives
    /// all the arguments.
    pub(super) fn arguments(
        &self,
        ui: &mut Ui,
        leaf: Option<&str>,
        mut args: Entries,
    ) -> Option<Entries> {
        let editor = self.cx.editor;
        let params = leaf
            .and_then(|leaf| self.leaf_named(leaf))
            .map_or(&[][..], |leaf| &leaf.signature.params);
        let files = &editor.workspace.files;
        let callees =
            self.node.trees().filter_map(|name| files.document(files.tree_path(name)?).ok());
        let mut keys: Vec<Key> = Vec::new();
        for key in callees.flat_map(|callee| callee.keys()) {
            if key.scope == Scope::Param && keys.iter().all(|known| known.name != key.name) {
                keys.push(key);
            }
        }
        let declared = params
            .iter()
            .map(|param| (&*param.name, &*param.doc, Shape::of_param(param), &param.default));
        let declared: Vec<_> = declared
            .chain(keys.iter().map(|key| (&*key.name, &*key.doc, Shape::of_key(key), &key.default)))
            .collect();
        let given = args.clone();
        let strays: Vec<_> = given
            .named()
            .filter(|(name, _)| declared.iter().all(|known| known.0 != *name))
            .collect();
        let mut edits = Vec::new();
        for (name, doc, shape, default) in declared {
            let default = (!default.is_nil()).then(|| default.into());
            let slot = Slot { name, doc, shape, value: given.get(name), default, takes_key: true };
            if let Some(value) = self.row(ui, &slot) {
                edits.push((name, value));
            }
        }
        for (name, value) in strays {
            if let Some(value) = self.stray(ui, name, value) {
                edits.push((name, value));
            }
        }
        let (name, value) = edits.pop()?;
        args.put(name, value);
        Some(args)
    }

    /// Edits where a list, a score or an action comes from: a leaf with its arguments, inline Lua, a key or a value.
    pub(super) fn source(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        kind: LeafKind,
        value: Option<&Literal>,
    ) -> Edited {
        let is_list = kind == LeafKind::List;
        let is_action = kind == LeafKind::Action;
        let starting_code = match kind {
            LeafKind::List => "{}",
            LeafKind::Action => "return true",
            _ => "1",
        };
        let as_lua = Literal::call("Lua", [starting_code.into()]);
        let as_value =
            if is_list { Literal::List(Entries::default()) } else { Literal::Number(1.0) };
        let (chosen, args) = match value {
            Some(Literal::Call(call, parts)) if call == "Leaf" => {
                (parts.values().next(), parts.values().nth(1))
            }
            Some(code) if code.unwrap_call("Lua").is_some() => (Some(&as_lua), None),
            None | Some(Literal::Text(_)) => (value, None),
            Some(_) => (Some(&as_value), None),
        };
        let others = vec![
            (as_lua.clone(), "Inline Lua".to_owned()),
            (as_value.clone(), if is_action { "Nothing" } else { "A value or a key" }.to_owned()),
        ];
        let picked = self
            .leaf(ui, field, kind, chosen, others)
            .map(|picked| picked.filter(|picked| !is_action || *picked != as_value));
        let detail = steady(ui, "detail", |ui| match chosen? {
            Literal::Text(leaf) => {
                let args = match args {
                    Some(Literal::Map(args)) => args.clone(),
                    _ => Entries::default(),
                };
                let args = self.arguments(ui, Some(leaf), args)?;
                Some(Some(if args.is_empty() {
                    leaf.as_str().into()
                } else {
                    Literal::call("Leaf", [leaf.as_str().into(), Literal::Map(args)])
                }))
            }
            chosen if *chosen == as_lua => {
                let code = self.lua(
                    ui,
                    field.name,
                    if is_action { "A block of Lua" } else { "A Lua expression" },
                    value?.unwrap_call("Lua"),
                )?;
                Some(Some(Literal::call("Lua", [code.unwrap_or("".into())])))
            }
            _ => self.row(
                ui,
                &Slot {
                    name: "value",
                    doc: field.doc,
                    shape: if is_list { Shape::List } else { Shape::AMOUNT },
                    value,
                    default: None,
                    takes_key: true,
                },
            ),
        });
        picked.or(detail)
    }
}
