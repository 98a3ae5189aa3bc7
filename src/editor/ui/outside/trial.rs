//! What an edit would have done in a game that is on record, and what can be done next.

use egui::{Button, RichText, Ui};

use crate::editor::action::Command;
use crate::editor::commands::supply_prompt;
use crate::editor::look::icons;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{banner, primary};
use crate::editor::worker::{Attachment, Frame, Request, TrialChange, TrialReport, TrialState};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame, attachment: &Attachment) {
    let Some(on_record) = &frame.on_record else {
        ui.weak("Your edits reach the game as you make them.");
        return;
    };
    if let Some(trial) = &on_record.trial {
        report(ui, cx, trial, on_record.can_rewind);
    } else if frame.past.is_none() && !attachment.is_recording {
        ui.weak("Your edits reach the game as you make them. Go back on the timeline to try them on the past.");
    } else if on_record.can_rerun {
        ui.weak("Edit the tree or its Lua, to see what this agent would have done from here.");
    } else if frame.step > 0 {
        let text = "This tick can only be viewed: a Lua action was running that began before the record does. Such ticks are hatched on the timeline.";
        banner(ui, cx.theme, false, text, |_| {});
    } else {
        ui.weak("The record begins here.");
    }
}

fn report(ui: &mut Ui, cx: &mut Cx<'_>, trial: &TrialReport, can_rewind: bool) {
    let theme = cx.theme;
    let colour = match trial.state {
        TrialState::Same => theme.blue(),
        TrialState::Differs => theme.teal(),
        TrialState::Unanswered(_) => theme.amber(),
        TrialState::Broken => theme.red(),
    };
    let frame = egui::Frame::new().fill(theme.tint(colour, 0.15)).inner_margin(8).corner_radius(6);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(&trial.headline);
        for remark in &trial.remarks {
            ui.label(RichText::new(remark).size(12.5).weak());
        }
        if !trial.supplied.is_empty() {
            let text = format!(
                "{} From you, and not from the game: {}.",
                icons::HAND,
                trial.supplied.join("; ")
            );
            ui.label(RichText::new(text).size(12.5).color(theme.amber()));
        }
        ui.horizontal_wrapped(|ui| buttons(ui, cx, trial, can_rewind));
    });
}

fn buttons(ui: &mut Ui, cx: &mut Cx<'_>, trial: &TrialReport, can_rewind: bool) {
    match &trial.state {
        TrialState::Unanswered(question) => {
            if ui
                .add(primary("Supply the answer…", cx.theme))
                .on_hover_text("Say what the game would answer")
                .clicked()
            {
                cx.push(supply_prompt(question.clone()));
            }
            let tip = "Give one answer, whatever it is asked about";
            if !question.args.is_empty()
                && ui.button("For any arguments…").on_hover_text(tip).clicked()
            {
                let mut question = question.clone();
                question.args.clear();
                cx.push(supply_prompt(question));
            }
        }
        TrialState::Differs => cx.command_button(
            ui,
            Button::new(format!("{} Keep as a test", icons::FLASK)),
            Command::KeepMove,
        ),
        TrialState::Same | TrialState::Broken => {}
    }
    if can_rewind {
        cx.command_button(ui, Button::new("Rewind the game and play on"), Command::PlayOn);
    }
    if !trial.supplied.is_empty() && ui.button("Forget my answers").clicked() {
        cx.ask(Request::Trial(TrialChange::ForgetAnswers));
    }
    if ui.button("Back to what happened").on_hover_text("Your edits stay").clicked() {
        cx.ask(Request::Trial(TrialChange::End));
    }
}
