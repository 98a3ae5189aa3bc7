//! The table of a tree whose world is not here: what it asks, with answers to set by hand, and what it has told that world
//! to do.

use egui::{Button, Label, RichText, Ui};
use tickwright_arena::sandbox::{ENDINGS, Offer};
use tickwright_runtime::{Node, Value};

use super::Cx;
use super::widgets::{NumberField, combo, heading, icon_button, named, primary};
use crate::editor::action::{Action, Command};
use crate::editor::commands::{answer, answer_prompt};
use crate::editor::look::icons;
use crate::editor::model::Edit;
use crate::editor::worker::{Frame, Tone};
use crate::project::sandbox_world;
use crate::text::words::clipped;

/// At most this many of the latest commands are listed.
const MOST_COMMANDS: usize = 200;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame) {
    let offers: Vec<Offer> = frame.view.scene().unwrap_or_default();
    let world = &cx.editor.live.setup.world;
    ui.label(format!(
        "The rules of {world} are not here, so this is a sandbox. You answer for the game while the tree runs."
    ));
    if cx.editor.document().is_some_and(|(_, open)| open.nodes().any(Node::is_placeholder)) {
        ui.weak(
            "Each placeholder from the import runs as a Sequence here, until you change its kind.",
        );
    }
    ui.horizontal_wrapped(|ui| {
        let tip = format!(
            "Writes worlds/{world}/world.lua with these calls and answers, for you to fill in"
        );
        if ui.add(primary("Make it a world", cx.theme)).on_hover_text(tip).clicked() {
            let manifest = cx.editor.live.checked.world(world).map(|world| &world.manifest);
            let events = manifest.and_then(|manifest| manifest.events.as_deref());
            let files = sandbox_world::files(world, &offers, events.unwrap_or_default());
            cx.push(Action::Edit(Edit::WorldFromSandbox(files)));
        }
        cx.command_button(ui, Button::new("Send an event…"), Command::SendEvent);
        cx.command_button(ui, Button::new("Attach to the game…"), Command::Attach);
    });
    ui.columns_const(|[left, right]| {
        heading(left, "Answers");
        let area = |name| egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
        area("answers").show(left, |ui| answers(ui, cx, &offers));
        heading(right, "Commands");
        area("commands").stick_to_bottom(true).show(right, |ui| commands(ui, cx, frame));
    });
}

fn answers(ui: &mut Ui, cx: &mut Cx<'_>, offers: &[Offer]) {
    let mut answered: Vec<_> = offers.iter().filter(|offer| offer.role.is_answered()).collect();
    answered.sort_by_key(|offer| (offer.role.takes_time(), &offer.signature.name));
    answered.dedup_by_key(|offer| &offer.signature.name);
    if answered.is_empty() {
        ui.weak("Nothing is asked yet. Use a condition, or a call such as world:health(), and it appears here.");
    }
    egui::Grid::new("answers").num_columns(2).spacing([10.0, 5.0]).show(ui, |ui| {
        for offer in answered {
            let name = &offer.signature.name;
            ui.label(clipped(name, 22))
                .on_hover_text(format!("{name}\n{}", offer.signature.doc).trim());
            if let Some(action) = ui.horizontal(|ui| editor(ui, offer)).inner {
                cx.push(action);
            }
            ui.end_row();
        }
    });
}

fn editor(ui: &mut Ui, offer: &Offer) -> Option<Action> {
    let name = &offer.signature.name;
    let label = format!("Answer of {name}");
    let mut now = offer.answer.clone();
    let mut wants_prompt = false;
    match &mut now {
        _ if offer.role.takes_time() => {
            let endings = ENDINGS.map(|ending| (Value::from(ending), ending.to_owned()));
            combo(ui, &label, "How it ends", &mut now, endings, 80.0);
        }
        Value::Bool(flag) => {
            named(ui.checkbox(flag, offer.answer.to_string()), &label, "");
        }
        Value::Number(number) => {
            NumberField::new(&label, "").speed(0.1).show(ui, number);
        }
        other => {
            wants_prompt = named(ui.button(clipped(&other.to_string(), 18)), &label, "").clicked()
        }
    }
    if !offer.role.takes_time() {
        wants_prompt |=
            icon_button(ui, icons::PENCIL_SIMPLE, &format!("Type any answer for {name}")).clicked();
    }
    if wants_prompt {
        return Some(answer_prompt(name, &offer.answer));
    }
    (now != offer.answer).then(|| answer(name, now))
}

/// Lists the latest commands. One that is given in tick after tick has one line.
fn commands(ui: &mut Ui, cx: &Cx<'_>, frame: &Frame) {
    let log = cx.editor.live.log.entries.iter();
    let given: Vec<_> =
        log.filter(|entry| entry.tone == Tone::Move && entry.moment <= frame.at).collect();
    let runs: Vec<_> = given.chunk_by(|a, b| a.text == b.text).collect();
    if runs.is_empty() {
        ui.weak("None yet.");
    }
    for run in &runs[runs.len().saturating_sub(MOST_COMMANDS)..] {
        ui.horizontal(|ui| {
            ui.weak(format!("{} s", run[0].turn));
            if run.len() > 1 {
                ui.weak(format!("{}×", run.len()));
            }
            let command = run[0].text.trim_start_matches("does ");
            ui.add(Label::new(RichText::new(command).monospace()).truncate());
        });
    }
}
