//! The settings of one world's NPCs, a column each. A change is an edit to its file, and so reaches the live match.

use std::collections::BTreeSet;

use egui::{Button, Sense, Ui, vec2};
use tickwright_arena::PlayerSpec;
use tickwright_arena::data_name;
use tickwright_arena::npc::{Avatar, Difficulty, Npc, Priority};
use tickwright_runtime::{Literal, Param, ParamType, tree_name};
use tickwright_world::WorldSpec;

use crate::editor::action::{Action, Command};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::model::Edit;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{NumberField, banner, combo, heading, icon_button, named};
use crate::editor::ui::worlds::markets::table::avatar;
use crate::text::words::{capitalised, clipped, titled};

/// Columns narrow between these to fit, and only then scroll.
const WIDEST: f32 = 138.0;
const NARROWEST: f32 = 104.0;
/// Room for the rows' titles.
const TITLES: f32 = 132.0;

/// One NPC, and a way to change it.
struct Column<'a> {
    name: &'a str,
    path: &'a str,
    npc: &'a Npc,
    world: &'a WorldSpec,
    width: f32,
}

type Draw<'a> = &'a dyn Fn(&Column<'_>, &mut Ui, &mut Cx<'_>);

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let seating = cx.editor.seating();
    let mut columns = Vec::new();
    for (name, file) in &live.npcs {
        match &file.npc {
            Ok(npc) => columns.push(Column {
                name,
                path: &file.path,
                npc,
                world: seating.home_of(&npc.tree),
                width: WIDEST,
            }),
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
    // It shows those of the world on the table or, if that has none, those of the first world that has any.
    let has_npcs =
        |world: &&WorldSpec| columns.iter().any(|column| column.world.name == world.name);
    let world =
        [seating.spec(&live.setup.world)].into_iter().chain(live.worlds.specs()).find(has_npcs);
    let world = world.unwrap_or(live.worlds.default_world());
    columns.retain(|column| column.world.name == world.name);
    if world.name != live.setup.world {
        ui.weak(format!(
            "The game on the table has no NPCs yet. These are those of {}.",
            world.title
        ));
    }
    if world.name == live.worlds.default_world().name {
        cx.command_button(
            ui,
            Button::new(format!("{} Play the story", icons::BOOK_OPEN)),
            Command::Story,
        );
    }
    let share = (ui.available_width() - TITLES) / columns.len().max(1) as f32 - 8.0;
    for column in &mut columns {
        column.width = share.clamp(NARROWEST, WIDEST).floor();
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size = vec2(36.0, 19.0);
        egui::Grid::new("npcs")
            .striped(true)
            .spacing([8.0, 3.0])
            .show(ui, |ui| rows(ui, cx, world, &columns));
    });
}

fn row(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    columns: &[Column<'_>],
    title: &str,
    tip: &str,
    draw: Draw<'_>,
) {
    ui.label(title).on_hover_text(tip);
    for column in columns {
        ui.horizontal(|ui| {
            ui.set_max_width(column.width);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.push_id(column.name, |ui| draw(column, ui, cx))
        });
    }
    ui.end_row();
}

fn rows(ui: &mut Ui, cx: &mut Cx<'_>, world: &WorldSpec, columns: &[Column<'_>]) {
    let row = |ui: &mut Ui, cx: &mut Cx<'_>, title: &str, tip: &str, draw: Draw<'_>| {
        row(ui, cx, columns, title, tip, draw)
    };
    cx.command_button(ui, Button::new(format!("{} NPC", icons::PLUS)), Command::NewNpc);
    for column in columns {
        let layout = egui::Layout::left_to_right(egui::Align::TOP);
        ui.allocate_ui_with_layout(vec2(column.width, 44.0), layout, |ui| column.header(ui, cx));
    }
    ui.end_row();
    row(
        ui,
        cx,
        "Tree",
        "The tree that plays it, and reads these settings as ctx.profile",
        &|column, ui, cx| {
            let seating = cx.editor.seating();
            let playable = seating.worlds.specs().flat_map(|world| seating.players(&world.name));
            let trees = playable.filter_map(|player| {
                if let PlayerSpec::Tree(tree) = player { Some(tree) } else { None }
            });
            // A tree of another world makes it an NPC of that world.
            let with_home = |tree: String| {
                (Some(&seating.home_of(&tree).title).filter(|home| **home != world.title), tree)
            };
            let trees: BTreeSet<_> =
                trees.chain([tree_name(&column.npc.tree)]).map(with_home).collect();
            let choices = trees.into_iter().map(|(home, tree)| {
                let label = home.map_or(clipped(&tree, 16), |home| format!("{tree} (for {home})"));
                (Literal::from(&*tree).to_string(), label)
            });
            column.choice(
                ui,
                cx,
                "tree",
                Literal::from(&*tree_name(&column.npc.tree)).to_string(),
                choices,
            );
        },
    );
    row(ui, cx, "Portrait", "Its face at the table", &|column, ui, cx| {
        let all = [Avatar::Julie, Avatar::Amy, Avatar::Sophie, Avatar::Claire]
            .map(|avatar| as_written(format!("{avatar:?}")));
        column.choice(ui, cx, "avatar", format!("{:?}", column.npc.avatar), all);
    });
    if world.decks.is_some() {
        row(
            ui,
            cx,
            "Decks",
            "Unless it is given another, each deal picks one of these",
            &|column, ui, cx| column.decks(ui, cx),
        );
    }
    for setting in &world.personality {
        row(ui, cx, &in_words(&setting.name), &setting.doc, &|column, ui, cx| {
            column.setting(ui, cx, setting)
        });
    }
    if world.personality.is_empty() {
        usual_personality(ui, cx, world, columns);
    }
    ui.horizontal(|ui| {
        heading(ui, "Habits");
        if icon_button(ui, icons::PENCIL_SIMPLE, "Rewrite the habits").clicked() {
            cx.push(Action::Show(
                format!("scripts/{}.lua", world.habits.replace('.', "/")),
                Place::Top,
            ));
        }
    });
    ui.end_row();
    for habit in
        cx.editor.live.checked.world(&world.name).into_iter().flat_map(|world| &world.habits)
    {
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

/// Shows the settings that every NPC file has. They stand in for a world that declares no personality of its own.
fn usual_personality(ui: &mut Ui, cx: &mut Cx<'_>, world: &WorldSpec, columns: &[Column<'_>]) {
    let row = |ui: &mut Ui, cx: &mut Cx<'_>, title: &str, tip: &str, draw: Draw<'_>| {
        row(ui, cx, columns, title, tip, draw)
    };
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
    let tip =
        "Whether it eases off against a weaker rival, to keep the game even. It works best on Hard";
    row(ui, cx, "Adaptive", tip, &|column, ui, cx| {
        let mut is_on = column.npc.adaptive;
        if named(ui.checkbox(&mut is_on, ""), &format!("Adaptive, for {}", column.name), tip)
            .changed()
        {
            cx.push(Action::Edit(column.set(&["adaptive"], is_on.to_string())));
        }
    });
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
            let models = cx
                .editor
                .seating()
                .models(&world.name)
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
}

fn as_written(name: String) -> (String, String) {
    (name.clone(), name)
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
        let live = &cx.editor.live;
        let player = PlayerSpec::Npc(self.name.to_owned());
        let seat = live.setup.all_players().position(|seated| *seated == player);
        let radius = (self.width - 76.0).min(40.0) / 2.0 - 1.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let (rect, _) = ui.allocate_exact_size(vec2(2.0 * radius, 44.0), Sense::hover());
        let ring = seat.map_or(cx.theme.line(), |seat| cx.theme.of_seat(seat));
        avatar::ALL[self.npc.avatar as usize].paint(
            ui.painter(),
            rect.center(),
            radius,
            ring,
            cx.theme,
        );
        ui.vertical(|ui| {
            ui.add(
                egui::Label::new(egui::RichText::new(capitalised(self.name)).strong()).truncate(),
            );
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (icon, verb, against_person) in
                    [(icons::EYE, "Watch", false), (icons::SWORD, "Play against", true)]
                {
                    if icon_button(ui, icon, &format!("{verb} {}", self.name)).clicked() {
                        let mut setup = live.setup.clone();
                        cx.editor.seating().change_world(&mut setup, &self.world.name);
                        cx.editor.seating().face(&mut setup, player.clone(), against_person);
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
        combo(ui, &format!("The {field} of {}", self.name), "", &mut chosen, choices, self.width);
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
        let name = format!("{} of {}", in_words(field[field.len() - 1]), self.name);
        let response =
            NumberField::new(&name, tip).range(0.0..=most).slider(self.width).show(ui, &mut value);
        if response.changed() {
            cx.push(Action::Gesture(self.set(field, value.to_string()), response.id));
        }
    }

    /// Shows one of the settings of its world's personality. One that has no simple form is edited in the file.
    fn setting(&self, ui: &mut Ui, cx: &mut Cx<'_>, setting: &Param) {
        let value =
            setting.check(self.npc.setting(&setting.name)).unwrap_or(setting.default.clone());
        let name = format!("{} of {}", in_words(&setting.name), self.name);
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

    fn decks(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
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

    /// Picking one that it has already swaps the two.
    fn priority(&self, ui: &mut Ui, cx: &mut Cx<'_>, rank: usize) {
        let mut list = self.npc.priorities.clone();
        let now = self.npc.priorities.get(rank).copied();
        if rank > list.len() {
            return;
        }
        let mut chosen = now;
        let all = Priority::ALL.iter().map(|&(priority, name)| (Some(priority), in_words(name)));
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
