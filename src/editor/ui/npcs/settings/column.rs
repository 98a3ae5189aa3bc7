//! The controls in one NPC's column. Each turns a change into an edit to the NPC's file.

use std::collections::BTreeSet;

use egui::Ui;
use tickwright_arena::npc::{Npc, Priority};
use tickwright_arena::{PlayerSpec, data_name};
use tickwright_runtime::{Literal, Param, ParamType, tree_name};
use tickwright_world::WorldSpec;

use crate::editor::action::Action;
use crate::editor::model::Edit;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{NumberField, combo, named};
use crate::text::words::{capitalised, clipped, titled};

/// One NPC, with the file that defines it and the width of its controls.
pub(super) struct Column<'a> {
    pub name: &'a str,
    pub path: &'a str,
    pub npc: &'a Npc,
    pub world: &'a WorldSpec,
    pub width: f32,
}

/// Turns a field's name into a title: `think_time` becomes "Think time".
pub(super) fn field_title(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

impl Column<'_> {
    /// Makes the edit that writes `value`, which is RON text, at the path `field` in the NPC's file.
    fn set(&self, field: &[&str], value: String) -> Edit {
        Edit::SetNpc {
            name: self.name.to_owned(),
            field: field.iter().map(|&part| part.to_owned()).collect(),
            value,
        }
    }

    /// Shows a drop-down list. `now` and the first of each pair are RON text, and the second is the label.
    pub(super) fn choice(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        field: &str,
        now: String,
        choices: impl IntoIterator<Item = (String, String)>,
    ) {
        let mut chosen = now.clone();
        combo(ui, &format!("The {field} of {}", self.name), "", &mut chosen, choices, self.width);
        if chosen != now {
            cx.push(Action::Edit(self.set(&[field], chosen)));
        }
    }

    /// Shows a list of all the values of an enum, whose names are also how the file spells them.
    pub(super) fn enum_choice<T: std::fmt::Debug>(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        field: &str,
        now: T,
        all: &[T],
    ) {
        let choices = all.iter().map(|value| (format!("{value:?}"), format!("{value:?}")));
        self.choice(ui, cx, field, format!("{now:?}"), choices);
    }

    /// Offers the trees of every world, since choosing another world's tree moves the NPC to that world.
    pub(super) fn tree(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let seating = cx.editor.seating();
        let playable = seating.worlds.specs().flat_map(|world| seating.players(&world.name));
        let trees = playable.filter_map(|player| {
            if let PlayerSpec::Tree(tree) = player { Some(tree) } else { None }
        });
        let with_home = |tree: String| {
            let home = &seating.home_of(&tree).title;
            ((*home != self.world.title).then_some(home), tree)
        };
        let current = tree_name(&self.npc.tree);
        let trees: BTreeSet<_> = trees.chain([current.clone()]).map(with_home).collect();
        let choices = trees.into_iter().map(|(home, tree)| {
            let label = home.map_or(clipped(&tree, 16), |home| format!("{tree} (for {home})"));
            (Literal::from(&*tree).to_string(), label)
        });
        self.choice(ui, cx, "tree", Literal::from(&*current).to_string(), choices);
    }

    pub(super) fn adaptive(&self, ui: &mut Ui, cx: &mut Cx<'_>, tip: &str) {
        let mut is_on = self.npc.adaptive;
        if named(ui.checkbox(&mut is_on, ""), &format!("Adaptive, for {}", self.name), tip)
            .changed()
        {
            cx.push(Action::Edit(self.set(&["adaptive"], is_on.to_string())));
        }
    }

    /// Offers the learned models that the NPC could follow.
    pub(super) fn model(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let written = |model: &str| Literal::from(model).to_string();
        let models = cx.editor.seating().models(&self.world.name);
        let models = models.into_iter().map(|model| (written(&model), clipped(&model, 16)));
        let no_model = ("None".to_owned(), "–".to_owned());
        let now = self.npc.model.as_deref().map_or("None".to_owned(), written);
        self.choice(ui, cx, "model", now, [no_model].into_iter().chain(models));
    }

    pub(super) fn slider(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        field: &[&str],
        mut value: f64,
        most: f64,
        tip: &str,
    ) {
        let name = format!("{} of {}", field_title(field[field.len() - 1]), self.name);
        let response =
            NumberField::new(&name, tip).range(0.0..=most).slider(self.width).show(ui, &mut value);
        if response.changed() {
            cx.push(Action::Gesture(self.set(field, value.to_string()), response.id));
        }
    }

    /// Shows one of the settings of its world's personality. One that has no simple form is edited in the file.
    pub(super) fn setting(&self, ui: &mut Ui, cx: &mut Cx<'_>, setting: &Param) {
        let value =
            setting.check(self.npc.setting(&setting.name)).unwrap_or(setting.default.clone());
        let name = format!("{} of {}", field_title(&setting.name), self.name);
        let field = ["settings", setting.name.as_str()];
        match setting.ty {
            ParamType::Number | ParamType::Integer => {
                let mut number = value.as_number().unwrap_or_default();
                let range = setting.min.unwrap_or(f64::MIN)..=setting.max.unwrap_or(f64::MAX);
                let mut editor = NumberField::new(&name, &setting.doc)
                    .range(range)
                    .whole(setting.ty == ParamType::Integer);
                if setting.min.and(setting.max).is_some() {
                    editor = editor.slider(self.width);
                }
                let response = editor.show(ui, &mut number);
                if response.changed() {
                    cx.push(Action::Gesture(self.set(&field, number.to_string()), response.id));
                }
            }
            ParamType::Bool => {
                let mut is_on = value.is_truthy();
                if named(ui.checkbox(&mut is_on, ""), &name, &setting.doc).changed() {
                    cx.push(Action::Edit(self.set(&field, is_on.to_string())));
                }
            }
            _ if !setting.choices.is_empty() => {
                let before = value.as_text().unwrap_or_default();
                let mut chosen = before;
                combo(
                    ui,
                    &name,
                    &setting.doc,
                    &mut chosen,
                    setting.choices.iter().map(|word| (&**word, word.clone())),
                    self.width,
                );
                if chosen != before {
                    cx.push(Action::Edit(self.set(&field, Literal::from(chosen).to_string())));
                }
            }
            _ => {
                ui.weak(clipped(&value.to_string(), 20));
            }
        }
    }

    pub(super) fn decks(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let shown = if self.npc.decks.is_empty() {
            "The usual".to_owned()
        } else {
            clipped(&self.npc.decks.join(", "), 16)
        };
        let menu = egui::ComboBox::from_id_salt("decks")
            .width(self.width)
            .truncate()
            .selected_text(shown)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let menu = menu.show_ui(ui, |ui| {
            for deck in cx.editor.live.checked.decks_in(&self.world.name) {
                let mut is_own = self.npc.decks.iter().any(|own| data_name(own) == *deck);
                if ui.checkbox(&mut is_own, titled(deck)).changed() {
                    let decks = self
                        .npc
                        .decks
                        .iter()
                        .filter(|own| data_name(own) != *deck)
                        .chain(is_own.then_some(deck));
                    let written: Vec<_> =
                        decks.map(|deck| Literal::from(&**deck).to_string()).collect();
                    cx.push(Action::Edit(
                        self.set(&["decks"], format!("[{}]", written.join(", "))),
                    ));
                }
            }
        });
        named(menu.response, &format!("The decks of {}", self.name), "");
    }

    /// Shows the priority at one rank. Picking a priority that the NPC has at another rank swaps the two.
    pub(super) fn priority(&self, ui: &mut Ui, cx: &mut Cx<'_>, rank: usize) {
        let mut list = self.npc.priorities.clone();
        let now = self.npc.priorities.get(rank).copied();
        if rank > list.len() {
            return;
        }
        let mut chosen = now;
        let all = Priority::ALL.iter().map(|&(priority, name)| (Some(priority), field_title(name)));
        combo(
            ui,
            &format!("Priority {} of {}", rank + 1, self.name),
            "",
            &mut chosen,
            [(None, "–".to_owned())].into_iter().chain(all),
            self.width,
        );
        match (now, chosen, list.iter().position(|&other| Some(other) == chosen)) {
            _ if chosen == now => return,
            (Some(_), Some(_), Some(other)) => list.swap(rank, other),
            (Some(_), Some(chosen), None) => list[rank] = chosen,
            _ => {
                list.retain(|&other| Some(other) != now.or(chosen));
                list.extend(chosen);
            }
        }
        cx.push(Action::Edit(self.set(&["priorities"], format!("{list:?}"))));
    }
}
