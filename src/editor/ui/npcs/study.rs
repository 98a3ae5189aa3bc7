//! An imitation study, for whoever runs it. This shows who is who, so it is not for a judge's eyes.

use egui::{Button, Ui};

use crate::editor::action::{Action, Command};
use crate::editor::state::lab::believability::Inquiry;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{banner, heading, hint, table, verdict};
use crate::lab::study::Study;
use crate::text::words::capitalised;

const HOW: &str = "Only judges can tell whether an NPC seems human.\n\n\
    1. Play some games, and save each replay in a folder with the player's name. Add games between NPCs.\n\
    2. Make a study of the folder that holds them all.\n\
    3. Give five or more judges its `judges` folder, and put the answers that they send back there.";

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let job = cx.editor.lab.study.as_ref();
    let theme = cx.theme;
    let open = job.and_then(|job| job.latest.as_ref());
    ui.horizontal_wrapped(|ui| {
        cx.command_button(ui, Button::new("New study…"), Command::NewStudy);
        cx.command_button(ui, Button::new("Open…"), Command::OpenStudy);
        let Some((_, folder)) = open else { return };
        let buttons = [
            (
                "Judge it here",
                "Gives the whole window to a judge",
                Action::Judge(Study::file(folder)),
            ),
            (
                "Refresh",
                "Reads the judges' answers again",
                Action::Inquire(Inquiry::OpenStudy(folder.clone())),
            ),
            (
                "Export CSV",
                "Writes players.csv, judges.csv and ratings.csv in the study's folder",
                Action::ExportStudy,
            ),
        ];
        for (label, tip, action) in buttons {
            if ui.button(label).on_hover_text(tip).clicked() {
                cx.push(action);
            }
        }
    });
    if let Some(why) = job.and_then(|job| job.failure.as_ref()) {
        return banner(ui, theme, true, &capitalised(why), |_| {});
    }
    let Some((results, folder)) = open else {
        return hint(ui, if job.is_some() { "Reading…" } else { HOW });
    };
    verdict(ui, theme, theme.blue(), &results.summary);
    ui.weak(format!("Judges open {}. Keep key.json from them.", Study::file(folder).display()));
    for warning in &results.warnings {
        banner(ui, theme, false, &capitalised(warning), |_| {});
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let titles = [
            "Ratings from 1 to 5, with 95% intervals",
            "How often each judge was right",
            "What they said",
        ];
        for (title, shown) in
            titles.into_iter().zip(&results.tables).filter(|(_, shown)| !shown.rows.is_empty())
        {
            heading(ui, title);
            table(ui, shown);
        }
    });
}
