//! Every NPC's settings, a column each. A change is an edit to its file, and so reaches the live match.

use egui::{Button, Sense, Slider, Ui, vec2};
use tickwright_arena::data_name;
use tickwright_arena::npc::{Avatar, Difficulty, Npc, Priority};
use tickwright_arena::{PlayerSpec, WORLDS};
use tickwright_runtime::{Literal, tree_name};

use crate::editor::action::{Action, Command};
use crate::editor::icons;
use crate::editor::live::Control;
use crate::editor::model::Edit;
use crate::editor::model::search::Place;
use crate::editor::seating;
use crate::editor::ui::Cx;
use crate::editor::ui::table::avatar;
use crate::editor::ui::widgets::{banner, combo, heading, icon_button, named};
use crate::words::{capitalised, clipped, titled};

const COLUMN: f32 = 138.0;

/// One NPC, and a way to change it.
struct Column<'a> {
    name: &'a str,
    path: &'a str,
    npc: &'a Npc,
}

type Draw<'a> = &'a dyn Fn(&Column<'_>, &mut Ui, &mut Cx<'_>);

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let (live, mut columns) = (&cx.editor.live, Vec::new());
    for (name, file) in &live.npcs {
        match &file.npc {
            Ok(npc) => columns.push(Column { name, path: &file.path, npc }),
            Err(error) => {
                banner(ui, cx.theme, true, &format!("{}: {}", file.path, error.message()), |ui| {
                    if ui.button("Show me").on_hover_text("Go to the line").clicked() {
                        cx.push(Action::Show(
                            file.path.clone(),
                            Place::Line(error.line().unwrap_or(1)),
                        ));
                    }
                })
            }
        }
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size) =
            (COLUMN - 48.0, vec2(36.0, 19.0));
        egui::Grid::new("npcs")
            .striped(true)
            .spacing([8.0, 3.0])
            .show(ui, |ui| rows(ui, cx, &columns));
    });
}

fn rows(ui: &mut Ui, cx: &mut Cx<'_>, columns: &[Column<'_>]) {
    let cells = |ui: &mut Ui, cx: &mut Cx<'_>, draw: Draw<'_>| {
        for column in columns {
            ui.horizontal(|ui| ui.push_id(column.name, |ui| draw(column, ui, cx)));
        }
        ui.end_row();
    };
    let row = |ui: &mut Ui, cx: &mut Cx<'_>, title: &str, tip: &str, draw: Draw<'_>| {
        ui.label(title).on_hover_text(tip);
        cells(ui, cx, draw);
    };
    cx.command_button(ui, Button::new(format!("{} NPC", icons::PLUS)), Command::NewNpc);
    for column in columns {
        let layout = egui::Layout::left_to_right(egui::Align::TOP);
        ui.allocate_ui_with_layout(vec2(COLUMN, 44.0), layout, |ui| column.header(ui, cx));
    }
    ui.end_row();
    row(
        ui,
        cx,
        "Tree",
        "The tree that plays it, and reads these settings as ctx.profile",
        &|column, ui, cx| {
            let mut trees: Vec<_> = cx
                .editor
                .workspace
                .files
                .trees()
                .map(|(path, _)| tree_name(path))
                .chain([tree_name(&column.npc.tree)])
                .collect();
            trees.sort();
            trees.dedup();
            let choices = trees
                .into_iter()
                .map(|tree| (Literal::from(&*tree).to_string(), clipped(&tree, 16)));
            column.choice(
                ui,
                cx,
                "tree",
                Literal::from(&*tree_name(&column.npc.tree)).to_string(),
                choices,
            );
        },
    );
    let as_written = |name: String| (name.clone(), name);
    row(ui, cx, "Portrait", "Its face at the table", &|column, ui, cx| {
        let all = [Avatar::Julie, Avatar::Amy, Avatar::Sophie, Avatar::Claire]
            .map(|avatar| as_written(format!("{avatar:?}")));
        column.choice(ui, cx, "avatar", format!("{:?}", column.npc.avatar), all);
    });
    row(
        ui,
        cx,
        "Decks",
        "Unless it is given another, each deal picks one of these",
        &|column, ui, cx| column.decks(ui, cx),
    );
    row(
        ui,
        cx,
        "Difficulty",
        "Easy knows the mechanics, normal the tactics, and hard the strategy",
        &|column, ui, cx| {
            let all = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard]
                .map(|level| as_written(format!("{level:?}")));
            column.choice(ui, cx, "difficulty", format!("{:?}", column.npc.difficulty), all);
        },
    );
    type Number = (&'static str, fn(&Npc) -> f64, f64, &'static str);
    let numbers: [Number; 4] = [
        ("think_time", |npc| npc.think_time, 2.0, "0 is fast and 2 is slow. 1.5 is a normal pace"),
        (
            "opportunism",
            |npc| npc.opportunism,
            1.0,
            "How long it holds an event for the right moment",
        ),
        (
            "impulsiveness",
            |npc| npc.impulsiveness,
            1.0,
            "How often it acts at a glance, and how fast",
        ),
        ("risk", |npc| npc.risk, 1.0, "How much it likes debt, and racing instead of fighting"),
    ];
    for (field, value, most, tip) in numbers {
        row(ui, cx, &in_words(field), tip, &|column, ui, cx| {
            column.slider(ui, cx, &[field], value(column.npc), most, tip)
        });
    }
    row(
        ui,
        cx,
        "Follows",
        "A model from the Learn panel, whose moves it leans towards",
        &|column, ui, cx| {
            let written = |model: &str| Literal::from(model).to_string();
            let models = seating::models(&cx.editor.workspace.files, WORLDS[0])
                .into_iter()
                .map(|model| (written(&model), clipped(&model, 16)));
            let now = column.npc.model.as_deref().map_or("None".to_owned(), written);
            column.choice(
                ui,
                cx,
                "model",
                now,
                [("None".to_owned(), "–".to_owned())].into_iter().chain(models),
            );
        },
    );
    let tip = "How far it leans towards the model that it follows";
    row(ui, cx, "Imitation", tip, &|column, ui, cx| {
        drop(ui.add_enabled_ui(column.npc.model.is_some(), |ui| {
            column.slider(ui, cx, &["imitation"], column.npc.imitation, 1.0, tip)
        }))
    });
    ui.horizontal(|ui| heading(ui, "Priorities"));
    ui.end_row();
    let longest = columns.iter().map(|column| column.npc.priorities.len()).max().unwrap_or(0);
    for rank in 0..Priority::ALL.len().min(longest + 1) {
        row(
            ui,
            cx,
            &format!("{}.", rank + 1),
            "Each counts for less than the one before",
            &|column, ui, cx| column.priority(ui, cx, rank),
        );
    }
    ui.horizontal(|ui| {
        heading(ui, "Habits");
        if icon_button(ui, icons::PENCIL_SIMPLE, "Rewrite the habits").clicked() {
            cx.push(Action::Show("scripts/lib/habits.lua".to_owned(), Place::Top));
        }
    });
    ui.end_row();
    for habit in &cx.editor.live.checked.habits {
        let tip = format!("{} In what share of its turns it keeps to this.", habit.doc);
        row(ui, cx, &in_words(&habit.name), &tip, &|column, ui, cx| {
            column.slider(
                ui,
                cx,
                &["habits", &habit.name],
                column.npc.habit(&habit.name),
                1.0,
                &tip,
            )
        });
    }
}

fn in_words(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

impl Column<'_> {
    fn set(&self, field: &[&str], value: String) -> Edit {
        Edit::SetNpc {
            name: self.name.to_owned(),
            field: field.iter().map(|&part| part.to_owned()).collect(),
            value,
        }
    }

    fn header(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (live, player) = (&cx.editor.live, PlayerSpec::Npc(self.name.to_owned()));
        let seat = live.setup.players.iter().position(|seated| *seated == player);
        let (rect, _) = ui.allocate_exact_size(vec2(40.0, 44.0), Sense::hover());
        let ring = seat.map_or(cx.theme.line(), |seat| cx.theme.of_seat(seat));
        avatar::ALL[self.npc.avatar as usize].paint(
            ui.painter(),
            rect.center(),
            19.0,
            ring,
            cx.theme,
        );
        ui.vertical(|ui| {
            ui.strong(clipped(&capitalised(self.name), 13));
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (icon, verb, rival) in [
                    (icons::EYE, "Watch", None),
                    (icons::SWORD, "Play against", Some(PlayerSpec::Human)),
                ] {
                    if icon_button(ui, icon, &format!("{verb} {}", self.name)).clicked() {
                        let mut setup = live.setup.clone();
                        seating::change_world(&mut setup, WORLDS[0], &cx.editor.workspace.files);
                        let other = Some(setup.players[1].clone())
                            .filter(|other| *other != PlayerSpec::Human)
                            .unwrap_or(PlayerSpec::Greedy);
                        let players = rival
                            .map_or([player.clone(), other], |person| [person, player.clone()]);
                        players
                            .into_iter()
                            .enumerate()
                            .for_each(|(seat, player)| seating::sit(&mut setup, seat, player));
                        cx.actions.extend(
                            [Control::Deal(setup), Control::Playing(true)].map(Action::Control),
                        );
                    }
                }
                if cx.editor.workspace.files.content(self.path).is_some()
                    && icon_button(ui, icons::CODE, &format!("Open the file of {}", self.name))
                        .clicked()
                {
                    cx.push(Action::Show(self.path.to_owned(), Place::Top));
                }
            });
        });
    }

    /// Values are as they are written in the file.
    fn choice(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        field: &str,
        now: String,
        choices: impl IntoIterator<Item = (String, String)>,
    ) {
        let mut chosen = now.clone();
        combo(ui, &format!("The {field} of {}", self.name), "", &mut chosen, choices, COLUMN);
        if chosen != now {
            cx.push(Action::Edit(self.set(&[field], chosen)));
        }
    }

    fn slider(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        field: &[&str],
        mut value: f64,
        most: f64,
        tip: &str,
    ) {
        let slider = Slider::new(&mut value, 0.0..=most)
            .fixed_decimals(2)
            .clamping(egui::SliderClamping::Edits);
        let response = named(
            ui.add(slider),
            &format!("{} of {}", in_words(field[field.len() - 1]), self.name),
            tip,
        );
        if response.changed() {
            cx.push(Action::Gesture(
                self.set(field, ((value * 100.0).round() / 100.0).to_string()),
                response.id,
            ));
        }
    }

    fn decks(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let shown = if self.npc.decks.is_empty() {
            "The usual".to_owned()
        } else {
            clipped(&self.npc.decks.join(", "), 16)
        };
        let menu = egui::ComboBox::from_id_salt("decks")
            .width(COLUMN)
            .selected_text(shown)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let menu = menu.show_ui(ui, |ui| {
            for deck in &cx.editor.live.checked.decks {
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

    /// Picking one that it has already swaps the two.
    fn priority(&self, ui: &mut Ui, cx: &mut Cx<'_>, rank: usize) {
        let (mut list, now) = (self.npc.priorities.clone(), self.npc.priorities.get(rank).copied());
        if rank > list.len() {
            return;
        }
        let (mut chosen, all) =
            (now, Priority::ALL.iter().map(|&(priority, name)| (Some(priority), in_words(name))));
        combo(
            ui,
            &format!("Priority {} of {}", rank + 1, self.name),
            "",
            &mut chosen,
            [(None, "–".to_owned())].into_iter().chain(all),
            COLUMN,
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
