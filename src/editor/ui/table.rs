//! The Table and Decks panels, which show whatever the world on the table has for them.

use std::collections::BTreeMap;

use egui::{Key, Ui};

use super::Cx;
use super::widgets::{banner, hint, primary};
use super::world_panel::{PanelContext, WorldPanel};
use super::worlds::Extensions;
use crate::editor::action::{Action, Command, show_problem};

/// The worlds' own panels, by the name of the world.
pub struct Table(BTreeMap<String, Box<dyn WorldPanel>>);

impl Table {
    pub fn new(extensions: &Extensions) -> Self {
        Self(extensions.panels())
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        if let Some(attachment) = &live.attachment {
            return super::attached::ui(ui, cx, attachment);
        }
        let frame = match &live.frame {
            Ok(frame) => frame,
            Err(why) => return no_match(ui, cx, why),
        };
        if let Some(fault) = &frame.fault {
            let text = format!("The match is waiting for a fix: {}", fault.diagnostic.message());
            banner(ui, cx.theme, true, &text, |ui| {
                if ui.button("Show me").on_hover_text("Go to the line that went wrong").clicked() {
                    cx.push(show_problem(fault));
                }
            });
        }
        if let Some(pick) = &cx.editor.pick {
            banner(ui, cx.theme, false, &format!("Click the place for {}.", pick.purpose), |ui| {
                if ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(Key::Escape))
                {
                    cx.push(Action::Pick(None));
                }
            });
        }
        match self.0.get_mut(&live.setup.world) {
            Some(panel) => panel.table(ui, &mut PanelContext { cx }),
            None => super::picture::table(ui, cx, frame),
        }
    }

    /// Shows the workshop of the world on the table. One with no workshop and no decks shows the default world's.
    pub fn workshop(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let decks = live.spec.as_ref().and_then(|spec| spec.decks.as_ref());
        let stand_in = decks.is_none().then_some(&live.worlds.default_world().name);
        for world in std::iter::once(&live.setup.world).chain(stand_in) {
            if self
                .0
                .get_mut(world)
                .is_some_and(|panel| panel.workshop(ui, &mut PanelContext { cx }))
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

fn no_match(ui: &mut Ui, cx: &mut Cx<'_>, why: &str) {
    let named = cx.editor.document().and_then(|(_, tree)| tree.world());
    let Some(world) = named.filter(|world| !cx.editor.live.worlds.contains(world)) else {
        return hint(ui, why);
    };
    hint(
        ui,
        &format!(
            "This tree is for `{world}`, which is not built in. Start that game, and attach to it."
        ),
    );
    ui.vertical_centered(|ui| {
        cx.command_button(ui, primary("Attach to a game…", cx.theme), Command::Attach)
    });
}

/// Shows the paragraphs that a world gives as its rules.
pub fn how_to_play(ui: &mut Ui, title: &str, paragraphs: &[String]) {
    ui.heading(format!("How to play {title}"));
    for paragraph in paragraphs {
        ui.label(paragraph);
    }
    if paragraphs.is_empty() {
        ui.weak(
            "This world has not written its rules down. They go in its spec, as `how_to_play`.",
        );
    }
}
