//! The Table and Decks panels, which show whatever the world on the table has for them.

use std::collections::BTreeMap;

use egui::{Key, Ui};

use super::Cx;
use super::outside::Crowd;
use super::widgets::{banner, hint, primary};
use super::world_panel::{PanelContext, WorldPanel};
use super::worlds::Extensions;
use crate::editor::action::{Action, Command, show_problem};
use crate::editor::worker::Problem;
use crate::text::words::capitalised;

pub struct Table {
    /// The worlds' own panels, by the name of the world.
    panels: BTreeMap<String, Box<dyn WorldPanel>>,
    crowd: Crowd,
}

impl Table {
    pub fn new(extensions: &Extensions) -> Self {
        Self { panels: extensions.panels(), crowd: Crowd::default() }
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        if let Some(purpose) = &cx.editor.pick {
            banner(ui, cx.theme, false, &format!("Click the place for {purpose}."), |ui| {
                if ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(Key::Escape))
                {
                    cx.push(Action::Pick(None));
                }
            });
        }
        if let Some(attachment) = &live.attachment {
            return super::outside::ui(ui, cx, attachment, &mut self.crowd);
        }
        let frame = match &live.frame {
            Ok(frame) => frame,
            Err(why) => return no_match(ui, cx, why),
        };
        if let Some(story) = &cx.editor.story {
            super::story::ui(ui, cx, story);
        }
        if let Some(fault) = &frame.fault {
            let text = format!("The match is waiting for a fix: {}", fault.diagnostic.message());
            banner(ui, cx.theme, true, &text, |ui| {
                if ui.button("Show me").on_hover_text("Go to the line that went wrong").clicked() {
                    cx.push(show_problem(fault));
                }
            });
        }
        if let Some(error) = live.impossibility() {
            let text = format!("{}. It plays on under the old ones.", capitalised(error.message()));
            banner(ui, cx.theme, false, &text, |ui| {
                cx.command_button(
                    ui,
                    primary("Restart with the new rules", cx.theme),
                    Command::Restart,
                );
            });
        }
        // A world in Lua that has the name of another has none of its scenes.
        let is_in_lua = live.worlds.of_project().any(|spec| spec.name == live.setup.world);
        match self.panels.get_mut(&live.setup.world).filter(|_| !is_in_lua) {
            _ if live.setup.is_sandbox => super::sandbox::ui(ui, cx, frame),
            Some(panel) => panel.table(ui, &mut PanelContext { cx }),
            None => super::picture::table(ui, cx, frame),
        }
    }

    /// Shows the workshop of the world on the table. One with no workshop and no decks shows the default world's.
    pub fn workshop(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let decks = live.spec.as_ref().and_then(|spec| spec.decks.as_ref());
        let stand_in = decks.is_none().then_some(&live.worlds.default_world().name);
        if stand_in.is_some() {
            ui.weak(format!(
                "The game on the table has no decks. These are those of {}.",
                live.worlds.default_world().title
            ));
        }
        for world in std::iter::once(&live.setup.world).chain(stand_in) {
            if let Some(panel) = self.panels.get_mut(world)
                && panel.workshop(ui, &mut PanelContext { cx })
            {
                return;
            }
        }
        let folder = decks.map_or("", |decks| &decks.folder);
        hint(
            ui,
            &format!(
                "This world has no panel for its decks. Edit their files, in data/{folder}, from the Project panel."
            ),
        );
    }
}

/// Says why there is no match. One that cannot be dealt is most often waiting on the first error.
fn no_match(ui: &mut Ui, cx: &mut Cx<'_>, why: &str) {
    hint(ui, why);
    let is_the_cause = |problem: &&Problem| why.ends_with(problem.diagnostic.message());
    if let Some(problem) = cx.editor.live.problems().find(is_the_cause)
        && ui.vertical_centered(|ui| ui.button("Show me").clicked()).inner
    {
        cx.push(show_problem(problem));
    }
}

/// Shows the paragraphs that a world gives as its rules.
pub fn how_to_play(ui: &mut Ui, title: &str, paragraphs: &[String]) {
    ui.heading(format!("How to play {title}"));
    for paragraph in paragraphs {
        ui.label(paragraph);
    }
    if paragraphs.is_empty() {
        ui.weak("This world has not written its rules down. They go in its `how_to_play`.");
    }
}
