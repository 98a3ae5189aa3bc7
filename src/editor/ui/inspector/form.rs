//! The rows of the inspector: one for each field of a kind, and each parameter of a leaf or subtree.

use egui::containers::menu::MenuButton;
use egui::{Align, Layout, TextEdit, Ui, vec2};
use tickwright_runtime::{
    Entries, Field, FieldType, Key, KeyType, LeafInfo, LeafKind, Literal, Node, Scope, tree_name,
};

use super::Edited;
use super::values::{Shape, value_editor};
use crate::editor::action::{Action, Dialog};
use crate::editor::commands::{known_events, new_leaf_prompt, show_leaf};
use crate::editor::look::icons;
use crate::editor::model::machines::Machine;
use crate::editor::model::{Edit, Home, TreeOp};
use crate::editor::ui::Cx;
use crate::editor::ui::code::highlighted;
use crate::editor::ui::widgets::{icon_button, named, prose};
use crate::text::syntax::Language;

/// The source of the id under which egui keeps the name of the field that is pointed at, and whether that is new.
const POINTED: &str = "pointed field";

/// What a row edits.
struct Slot<'a> {
    name: &'a str,
    doc: &'a str,
    shape: Shape,
    value: Option<&'a Literal>,
    /// What applies while there is no value.
    default: Option<Literal>,
    takes_key: bool,
}

pub(super) struct Form<'a, 'c> {
    pub cx: &'a mut Cx<'c>,
    pub node: &'a Node,
    pub keys: Vec<Key>,
}

/// A label, and beside it an editor with room for one button after it.
pub fn labelled<R>(
    ui: &mut Ui,
    name: &str,
    doc: &str,
    editor: impl FnOnce(&mut Ui) -> R,
    button: impl FnOnce(&mut Ui),
) -> R {
    let total = ui.available_width();
    let across = Layout::left_to_right(Align::Center);
    let label = (total * 0.3).clamp(64.0, 110.0);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.allocate_ui_with_layout(vec2(label, 22.0), across, |ui| {
            ui.set_width(label);
            ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate())
                .on_hover_text(doc);
        });
        let edited = ui.allocate_ui_with_layout(vec2(total - label - 38.0, 22.0), across, |ui| {
            ui.set_width(total - label - 38.0);
            editor(ui)
        });
        button(ui);
        edited.inner
    });
    if let Some((_, is_new)) = ui
        .data(|data| data.get_temp::<(String, bool)>(egui::Id::unique(POINTED)))
        .filter(|(pointed, _)| pointed == name && !name.is_empty())
    {
        ui.painter().rect_stroke(
            row.response.rect,
            4.0,
            (2.0, ui.visuals().warn_fg_color),
            egui::StrokeKind::Inside,
        );
        if is_new {
            row.response.scroll_to_me(Some(Align::Center));
        }
    }
    row.inner
}

/// Outlines the row of the field that has been asked for, until the next click.
pub(super) fn point_at(ui: &Ui, field: Option<&str>) {
    let is_dismissed = ui.input(|input| input.pointer.any_pressed());
    ui.data_mut(|data| {
        let pointed: &mut (String, bool) = data.get_temp_mut_or_default(egui::Id::unique(POINTED));
        match field {
            Some(field) => *pointed = (field.to_owned(), true),
            None if is_dismissed => *pointed = Default::default(),
            None => pointed.1 = false,
        }
    });
}

/// Edits a list of names, with a switch for each of those on offer, and for any other that is in the list.
fn toggles(
    ui: &mut Ui,
    field: &Field,
    value: Option<&Literal>,
    mut offered: Vec<String>,
) -> Edited {
    let mut listed: Vec<_> = match value {
        Some(Literal::List(names)) => names.values().cloned().collect(),
        _ => Vec::new(),
    };
    for name in listed.iter().filter_map(Literal::as_text) {
        if offered.iter().all(|known| known != name) {
            offered.push(name.to_owned());
        }
    }
    let switches = |ui: &mut Ui| {
        let mut toggled = None;
        for name in &offered {
            let literal = Literal::from(name.as_str());
            if ui.checkbox(&mut listed.contains(&literal), name).on_hover_text(field.doc).changed()
            {
                toggled = Some(literal);
            }
        }
        toggled
    };
    let toggled =
        labelled(ui, field.name, field.doc, |ui| ui.horizontal_wrapped(switches).inner, |_| {})?;
    match listed.iter().position(|name| *name == toggled) {
        Some(place) => drop(listed.remove(place)),
        None => listed.push(toggled),
    }
    Some((!listed.is_empty()).then(|| Literal::List(listed.into_iter().collect())))
}

impl<'c> Form<'_, 'c> {
    pub fn field(&mut self, ui: &mut Ui, field: &Field) -> Edited {
        let value = self.node.field(field.name);
        let slot = |shape, takes_key| Slot {
            name: field.name,
            doc: field.doc,
            shape,
            value,
            default: None,
            takes_key,
        };
        let words = |words: &[&str]| {
            words
                .iter()
                .map(|&word| (Literal::Word(word.to_owned()), word.to_owned()))
                .collect::<Vec<_>>()
        };
        match field.ty {
            FieldType::Bool => self.row(ui, &slot(Shape::Bool, false)),
            FieldType::Text if field.name == "to" => {
                let outline = self.cx.editor.outline();
                let machine =
                    Machine::around(&outline, self.node.id().and_then(|id| outline.find(id)));
                let names = machine
                    .iter()
                    .flat_map(|machine| &machine.states)
                    .filter_map(|&state| outline.rows[state].node.text("name"));
                self.row(ui, &slot(Shape::texts(names), false))
            }
            FieldType::Text if field.names_event() => self.event(ui, field, value),
            FieldType::Text => self.row(ui, &slot(Shape::Text, false)),
            FieldType::Number { max, whole } => {
                self.row(ui, &slot(Shape::Number { min: 0.0, max, whole }, true))
            }
            FieldType::Choice(choices) => self.row(
                ui,
                &Slot {
                    default: Some(Literal::Word(choices[0].to_owned())),
                    ..slot(Shape::OneOf(words(choices)), false)
                },
            ),
            FieldType::Threshold => self.threshold(ui, field, value),
            FieldType::KeyName
                if self.node.kind() == "Action" && value.is_none() && !self.is_task() =>
            {
                None
            }
            FieldType::KeyName => self.key_name(ui, field, value),
            FieldType::KeyNames => {
                toggles(ui, field, value, self.keys.iter().map(|key| key.name.clone()).collect())
            }
            FieldType::Tree => {
                let names = self.other_trees();
                self.row(ui, &slot(Shape::texts(names.iter().map(String::as_str)), true))
            }
            FieldType::Trees if value.is_none() && self.node.text("tree").is_some() => None,
            FieldType::Trees => toggles(ui, field, value, self.other_trees()),
            FieldType::Leaf(kind) => self.leaf(ui, field, kind, value, Vec::new()),
            FieldType::Lua => self.lua(ui, field.name, field.doc, value),
            FieldType::Args => {
                let args = self.arguments(ui, self.node.text("leaf"), self.node.args())?;
                Some((!args.is_empty()).then_some(Literal::Map(args)))
            }
            FieldType::Source(kind) => self.source(ui, field, kind, value),
            _ => self.row(ui, &slot(Shape::Any, true)),
        }
    }

    /// A choice among the tree's keys, or a new one.
    fn key_name(&mut self, ui: &mut Ui, field: &Field, value: Option<&Literal>) -> Edited {
        let new_key = Literal::Word("new".to_owned());
        let known = self.keys.iter().map(|key| (Literal::from(&*key.name), key.name.clone()));
        let shape = Shape::OneOf(known.chain([(new_key.clone(), "New key…".to_owned())]).collect());
        let chosen = self.row(
            ui,
            &Slot {
                name: field.name,
                doc: field.doc,
                shape,
                value,
                default: None,
                takes_key: false,
            },
        )?;
        if chosen != Some(new_key) {
            return Some(chosen);
        }
        let (tree, id) = self.cx.editor.selected_node()?;
        let field = field.name;
        self.cx.push(Dialog::ask("New blackboard key", "", move |name| {
            let name =
                Some(name.trim()).filter(|name| !name.is_empty()).ok_or("it needs a name")?;
            let set =
                TreeOp::SetFields(vec![(id.clone(), vec![(field.to_owned(), Some(name.into()))])]);
            let edits = [set, TreeOp::AddKey(name.to_owned())]
                .map(|op| Action::Edit(Edit::Tree(tree.clone(), op)));
            Ok(Action::All(edits.into()))
        }));
        None
    }

    /// A field that the node's kind does not have.
    pub fn stray(&self, ui: &mut Ui, name: &str, value: &Literal) -> Edited {
        self.row(
            ui,
            &Slot {
                name,
                doc: "This kind has no such field.",
                shape: Shape::Any,
                value: Some(value),
                default: None,
                takes_key: false,
            },
        )
    }

    fn row(&self, ui: &mut Ui, slot: &Slot<'_>) -> Edited {
        let wanted = slot.shape.key_type();
        let fitting = self.keys.iter().filter(|key| {
            slot.takes_key && (key.ty == wanted || key.ty == KeyType::Any || wanted == KeyType::Any)
        });
        let keys: Vec<_> = fitting
            .map(|key| (Literal::key(&key.name), format!("{} {}", icons::KEY, key.name)))
            .collect();
        let is_key = slot.value.and_then(Literal::as_key).is_some();
        let mut from_menu = None;
        let editor = |ui: &mut Ui| {
            let shape = if is_key { &Shape::OneOf(keys.clone()) } else { &slot.shape };
            value_editor(ui, slot.name, slot.doc, shape, slot.value.or(slot.default.as_ref()))
        };
        let menu = |ui: &mut Ui| {
            if !slot.takes_key && slot.value.is_none() {
                return;
            }
            let button =
                egui::Button::new(if slot.takes_key { icons::KEY } else { icons::DOTS_THREE })
                    .frame_when_inactive(false);
            let (response, _) = MenuButton::from_button(button).ui(ui, |ui| {
                keys.iter()
                    .filter(|(_, label)| ui.button(label).clicked())
                    .for_each(|(key, _)| from_menu = Some(Some(key.clone())));
                if slot.takes_key && keys.is_empty() {
                    ui.weak("No key of this type yet. Add one in the Blackboard panel.");
                }
                if slot.value.is_some()
                    && ui
                        .button(if slot.default.is_some() { "Use the default" } else { "Clear" })
                        .clicked()
                {
                    from_menu = Some(None);
                }
            });
            named(
                response,
                &format!("Source of {}", slot.name),
                if slot.takes_key { "Take it from a key, or clear it" } else { "Clear it" },
            );
        };
        let edited = labelled(ui, slot.name, slot.doc, editor, menu);
        edited.or(from_menu)
    }

    /// With no `failure`, a parallel fails as soon as it can no longer succeed.
    fn threshold(&self, ui: &mut Ui, field: &Field, value: Option<&Literal>) -> Edited {
        let word = |word: &str| (Literal::Word(word.to_owned()), word.to_owned());
        let mut choices = vec![word("All"), word("Any")];
        for count in 2..self.node.children().len() {
            choices
                .push((Literal::call("Count", [Literal::Number(count as f64)]), count.to_string()));
        }
        if field.name == "failure" {
            let needs_all =
                self.node.field("success").is_none_or(|success| success.as_word() == Some("All"));
            let label = if needs_all { "At the first" } else { "Once it cannot succeed" };
            choices.insert(0, (word("Unset").0, label.to_owned()));
        }
        let default = Some(choices[0].0.clone());
        let slot = Slot {
            name: field.name,
            doc: field.doc,
            shape: Shape::OneOf(choices),
            value,
            default,
            takes_key: false,
        };
        self.row(ui, &slot).map(|chosen| chosen.filter(|chosen| chosen.as_word() != Some("Unset")))
    }

    /// Two worlds may each have a leaf of one name, so the tree's own world is asked first.
    fn leaf_named(&self, name: &str) -> Option<&'c LeafInfo> {
        let editor = self.cx.editor;
        let own = editor.manifest_for(editor.tree().unwrap_or_default());
        own.leaf(name).or_else(|| editor.live.checked.manifest.leaf(name))
    }

    /// Only a task has a result to put into a key, and no code to go to.
    fn is_task(&self) -> bool {
        let manifest = self.cx.editor.manifest_for(self.cx.editor.tree().unwrap_or_default());
        let is_scripted = |leaf| manifest.leaf(leaf).is_some_and(|leaf| leaf.declared_at.is_some());
        self.node.text("leaf").is_some_and(|leaf| manifest.has_task(leaf) && !is_scripted(leaf))
    }

    /// Names the trees that this one could call.
    fn other_trees(&self) -> Vec<String> {
        let editor = self.cx.editor;
        let world = editor.document().and_then(|(_, document)| document.world());
        let suits =
            |theirs: Option<&str>| world.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs);
        let others = editor.workspace.files.trees();
        let others =
            others.filter(|(path, other)| Some(*path) != editor.tree() && suits(other.world()));
        others.map(|(path, _)| tree_name(path)).collect()
    }

    /// A name that can be typed, with a menu of the events that are known.
    fn event(&self, ui: &mut Ui, field: &Field, value: Option<&Literal>) -> Edited {
        let known = known_events(self.cx.editor, self.cx.editor.tree().unwrap_or_default());
        let mut chosen = None;
        let menu = |ui: &mut Ui| {
            let button = egui::Button::new(icons::BELL).frame_when_inactive(false);
            let (response, _) = MenuButton::from_button(button).ui(ui, |ui| {
                for (&name, declared) in &known {
                    let doc = declared.map_or("A tree waits for it.", |event| &event.doc);
                    if ui.button(name).on_hover_text(doc).clicked() {
                        chosen = Some(Some(name.into()));
                    }
                }
                if known.is_empty() {
                    ui.weak("This world declares no events.");
                }
            });
            named(response, &format!("Choose {}", field.name), "Choose among the known events");
        };
        let text = |ui: &mut Ui| value_editor(ui, field.name, field.doc, &Shape::Text, value);
        labelled(ui, field.name, field.doc, text, menu).or(chosen)
    }

    /// A choice among the leaves of a kind and `others`, with a button that goes to the leaf or writes a new one.
    fn leaf(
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
            if let Some(leaf) = leaf.filter(|_| {
                has_code
                    && icon_button(ui, icons::CODE, &format!("Go to the {}'s code", kind.name()))
                        .clicked()
            }) {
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

    fn lua(&self, ui: &mut Ui, name: &str, doc: &str, value: Option<&Literal>) -> Edited {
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

    /// The rows of a leaf's parameters, or of a subtree's when there is no leaf.
    fn arguments(&self, ui: &mut Ui, leaf: Option<&str>, mut args: Entries) -> Option<Entries> {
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
            edits.extend(
                self.row(
                    ui,
                    &Slot { name, doc, shape, value: given.get(name), default, takes_key: true },
                )
                .map(|value| (name, value)),
            );
        }
        edits.extend(
            strays
                .into_iter()
                .filter_map(|(name, value)| Some((name, self.stray(ui, name, value)?))),
        );
        let (name, value) = edits.pop()?;
        args.put(name, value);
        Some(args)
    }

    /// A list or a score: a leaf with its arguments, inline Lua, a key or a value.
    fn source(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        kind: LeafKind,
        value: Option<&Literal>,
    ) -> Edited {
        let is_list = kind == LeafKind::List;
        let is_action = kind == LeafKind::Action;
        let as_lua = Literal::call(
            "Lua",
            [if is_list {
                "{}"
            } else if is_action {
                "return true"
            } else {
                "1"
            }
            .into()],
        );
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
        let detail = ui.push_id(field.name, |ui| match chosen? {
            Literal::Text(leaf) => {
                let args = self.arguments(
                    ui,
                    Some(leaf),
                    if let Some(Literal::Map(args)) = args {
                        args.clone()
                    } else {
                        Entries::default()
                    },
                )?;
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
        picked.or(detail.inner)
    }
}
