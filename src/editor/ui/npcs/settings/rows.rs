//! The rows of the grid of NPCs: which settings there are, in what order, and what each one means.

use egui::{Button, Ui, vec2};
use tickwright_arena::npc::{Avatar, Difficulty, Npc, Priority};
use tickwright_world::WorldSpec;

use super::column::{Column, field_title};
use super::header;
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{heading, icon_button};

/// The NPCs of one world, side by side.
pub(super) struct Rows<'a> {
    pub world: &'a WorldSpec,
    pub columns: &'a [Column<'a>],
}

impl Rows<'_> {
    pub fn show(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.headers(ui, cx);
        let tip = "The tree that plays it, and reads these settings as ctx.profile";
        self.row(ui, cx, "Tree", tip, |column, ui, cx| column.tree(ui, cx));
        self.row(ui, cx, "Portrait", "Its face at the table", |column, ui, cx| {
            let all = [Avatar::Julie, Avatar::Amy, Avatar::Sophie, Avatar::Claire];
            column.enum_choice(ui, cx, "avatar", column.npc.avatar, &all);
        });
        if self.world.decks.is_some() {
            let tip = "Unless it is given another, each deal picks one of these";
            self.row(ui, cx, "Decks", tip, |column, ui, cx| column.decks(ui, cx));
        }
        for setting in &self.world.personality {
            self.row(ui, cx, &field_title(&setting.name), &setting.doc, |column, ui, cx| {
                column.setting(ui, cx, setting)
            });
        }
        if self.world.personality.is_empty() {
            self.default_personality(ui, cx);
            self.imitation(ui, cx);
            self.priorities(ui, cx);
        }
        self.habits(ui, cx);
    }

    /// Adds a row with a title, and a cell for each NPC that `cell` fills.
    fn row(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        title: &str,
        tip: &str,
        cell: impl Fn(&Column<'_>, &mut Ui, &mut Cx<'_>),
    ) {
        ui.label(title).on_hover_text(tip);
        for column in self.columns {
            ui.horizontal(|ui| {
                ui.set_max_width(column.width);
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                ui.push_id(column.name, |ui| cell(column, ui, cx))
            });
        }
        ui.end_row();
    }

    fn headers(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        cx.command_button(ui, Button::new(format!("{} NPC", icons::PLUS)), Command::NewNpc);
        for column in self.columns {
            let layout = egui::Layout::left_to_right(egui::Align::TOP);
            ui.allocate_ui_with_layout(vec2(column.width, header::HEIGHT), layout, |ui| {
                column.header(ui, cx)
            });
        }
        ui.end_row();
    }

    /// Shows the settings that every NPC file has. They stand in for a world that declares no personality of its own.
    fn default_personality(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let tip = "Easy knows the mechanics, normal the tactics, and hard the strategy";
        self.row(ui, cx, "Difficulty", tip, |column, ui, cx| {
            let all = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
            column.enum_choice(ui, cx, "difficulty", column.npc.difficulty, &all);
        });
        let tip = "Whether it eases off against a weaker rival, to keep the game even. It works best on Hard";
        self.row(ui, cx, "Adaptive", tip, |column, ui, cx| column.adaptive(ui, cx, tip));
        let mut slider = |field: &str, value: fn(&Npc) -> f64, most: f64, tip: &str| {
            self.row(ui, cx, &field_title(field), tip, |column, ui, cx| {
                column.slider(ui, cx, &[field], value(column.npc), most, tip)
            });
        };
        slider(
            "think_time",
            |npc| npc.think_time,
            2.0,
            "0 is fast and 2 is slow. 1.5 is a normal pace",
        );
        slider(
            "opportunism",
            |npc| npc.opportunism,
            1.0,
            "How long it holds an event for the right moment",
        );
        slider(
            "impulsiveness",
            |npc| npc.impulsiveness,
            1.0,
            "How often it acts at a glance, and how fast",
        );
        slider(
            "risk",
            |npc| npc.risk,
            1.0,
            "How much it likes debt, and racing instead of fighting",
        );
    }

    fn imitation(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let tip = "A model from the Learn panel, whose moves it leans towards";
        self.row(ui, cx, "Follows", tip, |column, ui, cx| column.model(ui, cx));
        let tip = "How far it leans towards the model that it follows";
        self.row(ui, cx, "Imitation", tip, |column, ui, cx| {
            ui.add_enabled_ui(column.npc.model.is_some(), |ui| {
                column.slider(ui, cx, &["imitation"], column.npc.imitation, 1.0, tip)
            });
        });
    }

    /// Shows a row for each rank in use, and one more so that a priority can be added.
    fn priorities(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.horizontal(|ui| heading(ui, "Priorities"));
        ui.end_row();
        let longest =
            self.columns.iter().map(|column| column.npc.priorities.len()).max().unwrap_or(0);
        for rank in 0..Priority::ALL.len().min(longest + 1) {
            let tip = "Each counts for less than the one before";
            self.row(ui, cx, &format!("{}.", rank + 1), tip, |column, ui, cx| {
                column.priority(ui, cx, rank)
            });
        }
    }

    fn habits(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.horizontal(|ui| {
            heading(ui, "Habits");
            if icon_button(ui, icons::PENCIL_SIMPLE, "Rewrite the habits").clicked() {
                cx.push(Action::Show(
                    format!("scripts/{}.lua", self.world.habits.replace('.', "/")),
                    Place::Top,
                ));
            }
        });
        ui.end_row();
        let Some(checked) = cx.editor.live.checked.world(&self.world.name) else { return };
        for habit in &checked.habits {
            let tip = format!("{} In what share of its turns it keeps to this.", habit.doc);
            self.row(ui, cx, &field_title(&habit.name), &tip, |column, ui, cx| {
                let share = column.npc.habit(&habit.name);
                column.slider(ui, cx, &["habits", &habit.name], share, 1.0, &tip)
            });
        }
    }
}
