//! The keys of the tree on the canvas: their declarations, and what they hold in the live match.

use egui::{Button, Ui};
use tickwright_runtime::{Key, KeyType, Literal, Scope, Value, tree_name};

use super::Cx;
use super::inspector::{Shape, value_editor, vector};
use super::widgets::{NumberField, complain, hint, icon_button, named};
use crate::editor::action::{Action, Command, Pick};
use crate::editor::commands::{rename_key_prompt, set_key, set_key_prompt, uses_picker};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::model::{Edit, Named, TreeOp};
use crate::editor::worker::LiveKey;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some((tree, document)) = cx.editor.document() else {
        return hint(ui, "Open a tree to see its keys.");
    };
    let live = &cx.editor.live;
    ui.horizontal_wrapped(|ui| {
        cx.command_button(ui, Button::new(format!("{} Key", icons::PLUS)), Command::NewKey);
        let seats: Vec<_> =
            (0..live.setup.seats()).filter(|&seat| live.tree_in(seat).is_some()).collect();
        if seats.len() > 1 {
            ui.weak("Watching");
            for seat in seats {
                if ui
                    .selectable_label(live.watched == seat, live.name(seat))
                    .on_hover_text("Show this seat's keys, and light its nodes")
                    .clicked()
                {
                    cx.push(Action::Control(Control::Watch(seat)));
                }
            }
        }
    });
    super::why::hidden_values_notice(ui, cx, "What its keys hold is");
    let keys = document.keys();
    if keys.is_empty() {
        return hint(
            ui,
            "Keys are what a tree remembers, and the numbers that you tune. Scripts read them from ctx.bb.",
        );
    }
    let name = tree_name(tree);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for key in &keys {
            let now =
                live.frame().and_then(|frame| LiveKey::find(&frame.blackboard, &name, &key.name));
            let now = now.filter(|held| held.tree == name || key.scope.spans_trees());
            let mut edited = key.clone();
            ui.push_id(&key.name, |ui| ui.horizontal(|ui| row(ui, cx, tree, &mut edited, now)));
            if edited != *key {
                cx.push(Action::Gesture(
                    Edit::Tree(tree.to_owned(), TreeOp::SetKey(edited)),
                    ui.scope_id().with(&key.name),
                ));
            }
        }
    });
}

/// Lays `content` out in a cell of a fixed width, so that the rows line up.
fn cell(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(egui::vec2(width, 22.0), layout, |ui| {
        ui.set_width(width);
        content(ui);
    });
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, key: &mut Key, now: Option<&LiveKey>) {
    let third = ((ui.available_width() - 40.0) / 3.0).max(60.0);
    let menu = egui::containers::menu::MenuButton::from_button(
        Button::new(icons::GEAR).frame_when_inactive(false),
    );
    let stays_open = egui::containers::menu::MenuConfig::new()
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let settings_name = format!("Settings of {}", key.name);
    named(
        menu.config(stays_open).ui(ui, |ui| settings(ui, cx, tree, key)).0,
        &settings_name,
        "Type, scope, range, rename and delete",
    );
    let about = format!("{} {}. {}", key.scope.name(), key.ty.name(), key.doc);
    cell(ui, third * 0.7, |ui| {
        ui.add(egui::Label::new(&key.name).truncate()).on_hover_text(&about);
    });
    cell(ui, third * 1.3, |ui| default_value(ui, cx, tree, key));
    if let Some(held) = now {
        live_value(ui, cx, tree, key, held);
    }
}

fn default_value(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, key: &mut Key) {
    let default = Some(Literal::from(&key.default)).filter(|_| !key.default.is_nil());
    let edited = value_editor(
        ui,
        &format!("Default of {}", key.name),
        "What it holds until it is written",
        &Shape::of_key(key),
        default.as_ref(),
    );
    let Some(edited) = edited else { return };
    let tree = tree.to_owned();
    let original = key.clone();
    let set_later = move |value| match with_default(&original, Some(value)) {
        Ok(changed) => Action::Edit(Edit::Tree(tree.clone(), TreeOp::SetKey(changed))),
        Err(why) => Action::Tell(Err(why)),
    };
    match vector::when_picked(edited.as_ref(), &format!("the default of {}", key.name), set_later) {
        Some(pick) => cx.push(pick),
        None => match with_default(key, edited) {
            Ok(changed) => *key = changed,
            Err(why) => complain(ui.ctx(), why),
        },
    }
}

/// Shows what the key holds in the live match, as a button that changes it.
fn live_value(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, key: &Key, held: &LiveKey) {
    let now = &held.value;
    let whole = held.whole.as_ref().unwrap_or(now);
    let text = egui::RichText::new(format!("now {now}")).color(cx.theme.teal());
    let room = ui.available_width() - if key.ty == KeyType::Vector { 34.0 } else { 0.0 };
    let button = ui
        .scope(|ui| {
            ui.set_max_width(room);
            ui.add(Button::new(text).frame_when_inactive(false).truncate())
        })
        .inner;
    if named(
        button,
        &format!("{} is now {now}", key.name),
        &format!("{whole}\nClick to change it in the match."),
    )
    .clicked()
    {
        cx.push(set_key_prompt(tree, key, whole));
    }
    let tip = format!("Pick what {} holds now on the picture", key.name);
    if key.ty == KeyType::Vector && icon_button(ui, icons::CROSSHAIR, &tip).clicked() {
        let tree = tree.to_owned();
        let key = key.clone();
        cx.push(Pick::ask(key.name.clone(), move |point| {
            set_key(&tree, &key, vector::of_size(point, key.size))
        }));
    }
}

/// Gives a key with another default, or says why it cannot hold that.
fn with_default(key: &Key, default: Option<Literal>) -> Result<Key, String> {
    let value = default.map_or(Some(Value::Nil), |default| default.to_value());
    let mut changed = key.clone();
    changed.default =
        key.check(value.ok_or("a default is a plain value, and cannot be another key")?)?;
    Ok(changed)
}

/// Edits a text key's choices as one line. What is typed is kept aside, so that a comma can be typed at its end.
fn choices(ui: &mut Ui, key: &mut Key) {
    let id = ui.scope_id().with("choices");
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let draft = ui.data(|data| data.get_temp::<String>(id)).filter(|_| has_focus);
    let mut text = draft.unwrap_or_else(|| key.choices.join(", "));
    let field =
        egui::TextEdit::singleline(&mut text).id(id).hint_text("Choices, such as calm, angry");
    if named(ui.add(field), "Choices", "All that it may hold, with commas between").changed() {
        key.choices.clear();
        for choice in text.split(',').map(str::trim).filter(|choice| !choice.is_empty()) {
            if key.choices.iter().all(|known| known != choice) {
                key.choices.push(choice.to_owned());
            }
        }
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

/// Fills the menu of a key. What does not suit the key's type is cleared.
fn settings(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, key: &mut Key) {
    type_and_scope(ui, key);
    if key.ty == KeyType::Text {
        choices(ui, key);
    } else {
        key.choices.clear();
    }
    if key.ty == KeyType::Vector {
        ui.horizontal(|ui| {
            for (size, name) in [(None, "Either size"), (Some(2), "2D"), (Some(3), "3D")] {
                ui.selectable_value(&mut key.size, size, name)
                    .on_hover_text("How many numbers it has");
            }
        });
    } else {
        key.size = None;
    }
    key.default = key.check(key.default.clone()).unwrap_or_else(|why| {
        complain(ui.ctx(), format!("the default {} is cleared: {why}", key.default));
        Value::Nil
    });
    if key.ty == KeyType::Number {
        ui.horizontal(|ui| tuning_range(ui, key));
    } else {
        key.tune = None;
    }
    named(
        ui.add(egui::TextEdit::singleline(&mut key.doc).hint_text("What it is for")),
        "What it is for",
        "",
    );
    let breakpoints = &cx.editor.view.breakpoints;
    if ui
        .checkbox(&mut breakpoints.keys.contains(&key.name), "Pause when it changes")
        .on_hover_text("A breakpoint on this key")
        .changed()
    {
        cx.push(Action::Breakpoints(breakpoints.clone().toggled_key(&key.name)));
    }
    ui.separator();
    let rename = ui.button("Rename everywhere…");
    let find_uses = ui.button("Find uses…");
    let delete = ui.button("Delete");
    let action = if rename.clicked() {
        rename_key_prompt(tree, &key.name)
    } else if find_uses.clicked() {
        uses_picker(cx.editor, Named::Key, &key.name)
    } else if delete.clicked() {
        Action::Edit(Edit::Tree(tree.to_owned(), TreeOp::RemoveKey(key.name.clone())))
    } else {
        return;
    };
    cx.push(action);
    ui.close();
}

fn type_and_scope(ui: &mut Ui, key: &mut Key) {
    ui.horizontal(|ui| {
        for &ty in KeyType::ALL.iter() {
            ui.selectable_value(&mut key.ty, ty, ty.name()).on_hover_text("What it may hold");
        }
    });
    ui.horizontal(|ui| {
        for (&scope, tip) in Scope::ALL.iter().zip([
            "Seen by this tree alone",
            "Given by the tree that calls this one",
            "Seen by all of one agent's trees",
            "Seen by all the agents of a group, such as a squad",
        ]) {
            ui.selectable_value(&mut key.scope, scope, scope.name()).on_hover_text(tip);
        }
    });
}

fn tuning_range(ui: &mut Ui, key: &mut Key) {
    let mut has_range = key.tune.is_some();
    ui.checkbox(&mut has_range, "Range")
        .on_hover_text("The span within which it makes sense to tune it");
    key.tune = has_range.then(|| key.tune.unwrap_or((0.0, 1.0)));
    if let Some((low, high)) = &mut key.tune {
        NumberField::new("Lowest", "").speed(0.1).range(f64::MIN..=*high - 0.01).show(ui, low);
        NumberField::new("Highest", "").speed(0.1).range(*low + 0.01..=f64::MAX).show(ui, high);
    }
}
