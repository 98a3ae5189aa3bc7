//! The fields that name something else in the project: keys, trees and events.

use egui::Ui;
use egui::containers::menu::MenuButton;
use tickwright_runtime::{Field, Literal, tree_name};

use super::{Form, Slot};
use crate::editor::action::{Action, Dialog};
use crate::editor::commands::known_events;
use crate::editor::look::icons;
use crate::editor::model::{Edit, TreeOp};
use crate::editor::ui::inspector::Edited;
use crate::editor::ui::inspector::row::labelled;
use crate::editor::ui::inspector::values::{Shape, value_editor};
use crate::editor::ui::widgets::named;

/// Edits a list of names, with a switch for each of those on offer, and for any other that is in the list.
pub(super) fn toggles(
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
    if let Some(place) = listed.iter().position(|name| *name == toggled) {
        listed.remove(place);
    } else {
        listed.push(toggled);
    }
    Some((!listed.is_empty()).then(|| Literal::List(listed.into_iter().collect())))
}

impl Form<'_, '_> {
    /// Offers the tree's keys, and a last choice that asks for the name of a new one.
    pub(super) fn key_name(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        value: Option<&Literal>,
    ) -> Edited {
        let new_key = Literal::Word("new".to_owned());
        let known = self.keys.iter().map(|key| (Literal::from(&*key.name), key.name.clone()));
        let shape = Shape::OneOf(known.chain([(new_key.clone(), "New key…".to_owned())]).collect());
        let chosen = self.row(ui, &Slot::of_field(field, shape, value))?;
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

    /// Names the trees that this one could call.
    pub(super) fn other_trees(&self) -> Vec<String> {
        let editor = self.cx.editor;
        let world = editor.document().and_then(|(_, document)| document.world());
        let suits =
            |theirs: Option<&str>| world.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs);
        let others = editor.workspace.files.trees();
        let others =
            others.filter(|(path, other)| Some(*path) != editor.tree() && suits(other.world()));
        others.map(|(path, _)| tree_name(path)).collect()
    }

    /// Edits an event's name, which can be typed or picked from a menu of the known events.
    pub(super) fn event(&self, ui: &mut Ui, field: &Field, value: Option<&Literal>) -> Edited {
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
}
