//! The rows of the inspector: one for each field of a kind, and each parameter of a leaf or subtree.

mod leaves;
mod names;

use egui::Ui;
use egui::containers::menu::MenuButton;
use tickwright_runtime::{Field, FieldType, Key, KeyType, Literal, Node};

use self::names::toggles;
use super::Edited;
use super::row::labelled;
use super::values::{Shape, value_editor};
use crate::editor::look::icons;
use crate::editor::model::machines::Machine;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{named, steady};

/// What a row edits.
struct Slot<'a> {
    name: &'a str,
    doc: &'a str,
    shape: Shape,
    value: Option<&'a Literal>,
    /// What applies while there is no value.
    default: Option<Literal>,
    /// Whether the value may be read from a blackboard key.
    takes_key: bool,
}

impl<'a> Slot<'a> {
    /// Makes the slot of a field that has no default and cannot be read from a key.
    fn of_field(field: &'a Field, shape: Shape, value: Option<&'a Literal>) -> Self {
        Self { name: field.name, doc: field.doc, shape, value, default: None, takes_key: false }
    }
}

/// Shows the fields of one node. Each method gives the field's new value if the user has changed it.
pub(super) struct Form<'a, 'c> {
    pub cx: &'a mut Cx<'c>,
    pub node: &'a Node,
    /// The keys of the node's tree.
    pub keys: Vec<Key>,
}

impl Form<'_, '_> {
    pub fn field(&mut self, ui: &mut Ui, field: &Field) -> Edited {
        let value = self.node.field(field.name);
        let slot = |shape, takes_key| Slot { takes_key, ..Slot::of_field(field, shape, value) };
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

    /// Shows a field that the node's kind does not have, so that it can be cleared.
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
                for (key, label) in &keys {
                    if ui.button(label).clicked() {
                        from_menu = Some(Some(key.clone()));
                    }
                }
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
        let edited = steady(ui, slot.name, |ui| labelled(ui, slot.name, slot.doc, editor, menu));
        edited.or(from_menu)
    }

    /// Edits how many children of a parallel must succeed or fail. With no `failure`, a parallel fails as soon as it
    /// can no longer succeed.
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
        let slot = Slot { default, ..Slot::of_field(field, Shape::OneOf(choices), value) };
        self.row(ui, &slot).map(|chosen| chosen.filter(|chosen| chosen.as_word() != Some("Unset")))
    }
}
