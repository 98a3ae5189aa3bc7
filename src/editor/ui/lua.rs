//! The debugger for Lua: stepping, the open calls, the variables, the watches and the console.

use egui::{Button, Id, Label, RichText, Sense, TextEdit, Ui};
use tickwright_runtime::probe::Variable;

use super::Cx;
use super::code::take_enter;
use super::widgets::{ListRow, banner, heading, icon_button, named, primary, prose};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::state::Reveal;
use crate::editor::worker::{Evaluated, LuaRequest, LuaStop, Request, StopCause};
use crate::text::words::capitalised;

#[derive(Default)]
pub struct LuaPanel {
    typed: String,
    /// How many entries back the arrow keys have gone.
    recalled: usize,
}

impl LuaPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let stop = live.lua_stop();
        ui.horizontal_wrapped(|ui| toolbar(ui, cx, stop));
        egui::Panel::bottom("console").frame(egui::Frame::NONE).show_separator_line(false).show(
            ui,
            |ui| {
                ui.add_space(4.0);
                self.console(ui, cx);
            },
        );
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if let Some(stop) = stop {
                notices(ui, cx, stop);
            }
            if live.frame().is_some_and(|frame| frame.kept_from.is_some()) {
                if let Some(stop) = stop {
                    calls(ui, cx, stop);
                }
                ui.horizontal_wrapped(|ui| {
                    ui.weak(format!("{} Values are hidden while you play.", icons::EYE_SLASH));
                    cx.command_button(ui, Button::new("Show").small(), Command::Peek);
                });
                return;
            }
            watches(ui, cx);
            if let Some(stop) = stop {
                heading(ui, "Variables");
                variables(ui, cx, &stop.variables);
                calls(ui, cx, stop);
            }
        });
    }

    fn console(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        if live.frame().is_some_and(|frame| frame.kept_from.is_none()) {
            let answers = egui::ScrollArea::vertical()
                .id_salt("answers")
                .max_height(96.0)
                .min_scrolled_height(96.0)
                .auto_shrink([false, true]);
            answers.stick_to_bottom(true).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for (place, answer) in live.console.history.iter().enumerate() {
                    ui.push_id(place, |ui| evaluated(ui, cx, answer));
                }
            });
        }
        let id = Id::unique("lua console");
        if ui.memory(|memory| memory.has_focus(id)) {
            self.recall(ui, cx);
        }
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let expression = self.typed.trim().to_owned();
                let watch = ui
                    .add_enabled(!expression.is_empty(), Button::new("Watch"))
                    .on_hover_text("Keep it in view as the match goes on");
                let whose =
                    if live.lua_stop().is_some() { "at this line" } else { "as the selected node" };
                let field = TextEdit::singleline(&mut self.typed)
                    .id(id)
                    .code_editor()
                    .lock_focus(false)
                    .desired_width(f32::INFINITY);
                let field = named(
                    ui.add(field.hint_text(format!("An expression, {whose}"))),
                    "Console",
                    "Enter works it out, in a copy of the match",
                );
                if cx.reveal == Some(Reveal::Code(Command::Console)) {
                    field.request_focus();
                }
                if watch.clicked() {
                    cx.push(Action::Watches([&cx.editor.view.watches[..], &[expression]].concat()));
                    *self = Self::default();
                } else if take_enter(&field) && !expression.is_empty() {
                    cx.ask(Request::Lua(LuaRequest::Evaluate(expression)));
                    *self = Self::default();
                }
            });
        });
    }

    fn recall(&mut self, ui: &Ui, cx: &Cx<'_>) {
        let history = &cx.editor.live.console.history;
        let [up, down] = [egui::Key::ArrowUp, egui::Key::ArrowDown]
            .map(|key| ui.input(|input| input.key_pressed(key)));
        if up || down {
            self.recalled =
                (self.recalled + usize::from(up)).saturating_sub(down.into()).min(history.len());
            let entry = history.get(history.len() - self.recalled);
            self.typed = entry.map(|entry| entry.expression.clone()).unwrap_or_default();
        }
    }
}

fn toolbar(ui: &mut Ui, cx: &mut Cx<'_>, stop: Option<&LuaStop>) {
    let Some(stop) = stop else {
        cx.command_button(ui, primary("Step through this tick", cx.theme), Command::StepThrough);
        ui.weak("Or click beside a line of Lua for a breakpoint.");
        return;
    };
    ui.spacing_mut().item_spacing.x = 0.0;
    for (icon, command) in [
        (icons::ARROW_LINE_UP_LEFT, Command::BackOut),
        (icons::ARROW_LINE_DOWN_LEFT, Command::BackInto),
        (icons::ARROW_ARC_LEFT, Command::BackOver),
        (icons::ARROW_ARC_RIGHT, Command::StepOver),
        (icons::ARROW_LINE_DOWN_RIGHT, Command::StepInto),
        (icons::ARROW_LINE_UP_RIGHT, Command::StepOut),
        (icons::STOP, Command::StopStepping),
    ] {
        cx.icon_button(ui, icon, command);
    }
    ui.add_space(6.0);
    ui.weak(format!("Step {} of {}, for {}", stop.step + 1, stop.steps, stop.caller));
}

fn notices(ui: &mut Ui, cx: &Cx<'_>, stop: &LuaStop) {
    match &stop.cause {
        Some(StopCause::Fault(message)) => {
            banner(ui, cx.theme, true, &capitalised(message), |_| {})
        }
        Some(StopCause::BadCondition(why)) => banner(
            ui,
            cx.theme,
            true,
            &format!("This breakpoint's condition has a mistake: {why}"),
            |_| {},
        ),
        Some(StopCause::Breakpoint) => {
            ui.weak("It stopped at a breakpoint.");
        }
        None => {}
    }
    if let Some(kept) = stop.cut_to {
        let words = format!(
            "This tick is too long to keep whole, so only {kept} of its steps are kept. Going beyond them runs it again."
        );
        banner(ui, cx.theme, false, &words, |_| {});
    }
}

fn calls(ui: &mut Ui, cx: &mut Cx<'_>, stop: &LuaStop) {
    heading(ui, "Call stack");
    for (level, call) in stop.calls.iter().enumerate() {
        let place = call
            .file
            .as_ref()
            .map(|file| format!("{}:{}", file.trim_start_matches("scripts/"), call.line));
        let row = ListRow {
            icon: (cx.theme.blue(), icons::FUNCTION),
            title: &call.function,
            detail: &place.unwrap_or_default(),
            selected: level == stop.level,
        };
        if row
            .show(ui, cx.theme, Sense::click())
            .on_hover_text("Show this call's line and variables")
            .clicked()
        {
            cx.ask(Request::Lua(LuaRequest::Level(level)));
            cx.push(Action::ShowStep);
        }
    }
}

fn watches(ui: &mut Ui, cx: &mut Cx<'_>) {
    let editor = cx.editor;
    if !editor.view.watches.is_empty() {
        heading(ui, "Watches");
    }
    let is_running_elsewhere = editor.live.playing
        && editor.live.attachment.as_ref().is_some_and(|game| !game.is_recording);
    for (place, expression) in editor.view.watches.iter().enumerate() {
        let known = editor
            .live
            .console
            .watches
            .iter()
            .find(|known| known.expression == *expression)
            .filter(|_| !is_running_elsewhere);
        ui.push_id(("watch", place), |ui| {
            ui.horizontal_top(|ui| {
                if icon_button(ui, icons::X, &format!("Stop watching {expression}")).clicked() {
                    let mut kept = editor.view.watches.clone();
                    kept.remove(place);
                    cx.push(Action::Watches(kept));
                }
                ui.vertical(|ui| match known {
                    Some(known) => evaluated(ui, cx, known),
                    None => {
                        ui.weak(format!("{expression} is worked out while the game is paused"));
                    }
                });
            });
        });
    }
}

fn evaluated(ui: &mut Ui, cx: &Cx<'_>, Evaluated { expression, value }: &Evaluated) {
    match value {
        Ok(value) => variables(ui, cx, std::slice::from_ref(value)),
        Err(why) => {
            ui.label(prose(&format!("`{expression}`: {why}"), 12.5, cx.theme.red()));
        }
    }
}

/// Lists variables. A table opens to show its entries.
fn variables(ui: &mut Ui, cx: &Cx<'_>, all: &[Variable]) {
    for (place, variable) in all.iter().enumerate() {
        let id = ui.make_persistent_id((
            &variable.name,
            all[..place].iter().filter(|other| other.name == variable.name).count(),
        ));
        let is_open =
            !variable.fields.is_empty() && ui.data(|data| data.get_temp(id).unwrap_or(false));
        let caret = if variable.fields.is_empty() {
            ""
        } else if is_open {
            icons::CARET_DOWN
        } else {
            icons::CARET_RIGHT
        };
        let mut job = egui::text::LayoutJob::default();
        for (text, colour) in [
            (&*variable.name, cx.theme.teal()),
            (" = ", cx.theme.muted()),
            (&variable.text, cx.theme.text()),
        ] {
            RichText::new(text).monospace().color(colour).append_to(
                &mut job,
                ui.style(),
                Default::default(),
                egui::Align::Center,
            );
        }
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_sized(
                [12.0, 16.0],
                Label::new(RichText::new(caret).size(11.0)).sense(Sense::click()),
            ) | ui.add(Label::new(job).truncate().sense(Sense::click()))
        });
        if row.inner.clicked() {
            ui.data_mut(|data| data.insert_temp(id, !is_open));
        }
        if is_open {
            ui.indent(id, |ui| variables(ui, cx, &variable.fields));
        }
    }
}
