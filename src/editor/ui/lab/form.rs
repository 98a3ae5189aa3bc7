//! Sets an experiment up.

use egui::{Button, DragValue, TextEdit, Ui, vec2};
use tickwright_arena::lab::{Batch, Entrant};
use tickwright_arena::{MatchSetup, PlayerSpec, WORLDS, WorldInfo};

use crate::editor::action::{Action, Command};
use crate::editor::experiment::Old;
use crate::editor::icons;
use crate::editor::seating;
use crate::editor::state::Reveal;
use crate::editor::ui::Cx;
use crate::editor::ui::transport::player_label;
use crate::editor::ui::widgets::{combo, heading, named, primary};
use crate::lab::MARGIN;
use crate::words::titled;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Simulate,
    Compare,
    Tournament,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Against {
    Saved,
    Revision,
    Player,
}

pub struct Form {
    kind: Kind,
    /// What is at the table, until one of its fields is changed here.
    setup: Option<MatchSetup>,
    /// By kind.
    games: [usize; 3],
    against: Against,
    revision: String,
    margin: f64,
    /// Of a tournament.
    players: Vec<PlayerSpec>,
    decks: Vec<String>,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            kind: Kind::Simulate,
            setup: None,
            games: [1000, 20_000, 200],
            against: Against::Saved,
            revision: "HEAD".to_owned(),
            margin: MARGIN,
            players: Vec::new(),
            decks: Vec::new(),
        }
    }
}

/// With the tree as A and no person, in a world that has turns.
pub(super) fn at_the_table(cx: &Cx<'_>) -> MatchSetup {
    let live = &cx.editor.live;
    let mut setup = if live.tree_in(live.watched).is_some() && live.watched == 1 {
        live.setup.clone().swapped()
    } else {
        live.setup.clone()
    };
    if setup.is_real_time() || live.attachment.is_some() {
        setup = seating::first(
            &cx.editor.workspace.files,
            seating::usual_tree(&cx.editor.workspace.files, WORLDS[0]),
        );
    }
    setup
        .players
        .iter_mut()
        .filter(|player| **player == PlayerSpec::Human)
        .for_each(|player| *player = PlayerSpec::Greedy);
    setup.moves.clear();
    setup
}

impl Form {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if cx.reveal == Some(Reveal::Run { against_saved: true }) {
            (self.kind, self.against, self.setup) = (Kind::Compare, Against::Saved, None);
        }
        let before = self.setup.clone().unwrap_or_else(|| at_the_table(cx));
        let mut setup = before.clone();
        egui::Panel::bottom("run").frame(egui::Frame::NONE).show_separator_line(false).show(
            ui,
            |ui| {
                ui.vertical_centered_justified(|ui| {
                    match cx
                        .editor
                        .experiment
                        .as_ref()
                        .is_some_and(|experiment| experiment.is_running)
                    {
                        true => cx.command_button(
                            ui,
                            Button::new(format!("{} Cancel", icons::STOP))
                                .min_size(vec2(0.0, 30.0)),
                            Command::CancelExperiment,
                        ),
                        false => cx.command_button(
                            ui,
                            primary(&format!("{} Run", icons::PLAY), cx.theme)
                                .min_size(vec2(0.0, 30.0)),
                            Command::RunExperiment,
                        ),
                    }
                });
            },
        );
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| self.fields(ui, cx, &mut setup));
        if matches!(cx.reveal, Some(Reveal::Run { .. })) {
            cx.push(self.experiment(&setup));
        }
        // Opening a game changes what is at the table, and must not change what would be run again.
        if setup != before || cx.reveal.is_some() {
            self.setup = Some(setup);
        }
    }

    fn fields(&mut self, ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup) {
        let kinds = [
            (Kind::Simulate, "Who is stronger? Plays each deal twice, with the seats swapped."),
            (
                Kind::Compare,
                "Is my change better? Plays a new version against an old one until the answer is clear.",
            ),
            (
                Kind::Tournament,
                "Plays every player, with every deck, against every other, and rates them.",
            ),
        ];
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            kinds.iter().for_each(|&(kind, tip)| {
                drop(
                    ui.selectable_value(&mut self.kind, kind, format!("{kind:?}"))
                        .on_hover_text(tip),
                )
            });
        });
        ui.weak(kinds[self.kind as usize].1);
        let (files, width) = (&cx.editor.workspace.files, ui.available_width() - 14.0);
        heading(ui, "World");
        let (mut world, worlds) = (
            setup.world.clone(),
            WORLDS
                .iter()
                .filter(|name| **name != tickwright_arena::yard::NAME)
                .filter_map(|name| Some((name.to_string(), WorldInfo::of(name)?.title.to_owned()))),
        );
        combo(ui, "The experiment's world", "The game that is played", &mut world, worlds, width);
        seating::change_world(setup, &world, files);

        let mut players = cx.editor.players(&setup.world);
        players.extend(
            setup
                .players
                .iter()
                .filter(|player| !players.contains(player))
                .cloned()
                .collect::<Vec<_>>(),
        );
        let decks = if setup.world == WORLDS[0] { &cx.editor.live.checked.decks[..] } else { &[] };
        let pick = |ui: &mut Ui, name: &str, player: &mut PlayerSpec| {
            combo(
                ui,
                name,
                "Any tree or built-in player",
                player,
                players.iter().map(|player| (player.clone(), player_label(player))),
                width,
            );
        };
        let pick_deck = |ui: &mut Ui, name: &str, deck: &mut Option<String>| {
            if !decks.is_empty() {
                combo(
                    ui,
                    name,
                    "The deck",
                    deck,
                    [(None, format!("{} Its own", icons::CARDS_THREE))].into_iter().chain(
                        decks.iter().map(|deck| {
                            (Some(deck.clone()), format!("{} {}", icons::CARDS_THREE, titled(deck)))
                        }),
                    ),
                    width,
                );
            }
        };
        match self.kind {
            Kind::Simulate => {
                for (side, name) in ["Player A", "Player B"].into_iter().enumerate() {
                    heading(ui, name);
                    pick(ui, name, &mut setup.players[side]);
                    pick_deck(ui, &format!("{name}'s deck"), &mut setup.decks[side]);
                }
            }
            Kind::Compare => {
                heading(ui, "The new version, with your edits");
                pick(ui, "The new version", &mut setup.players[0]);
                pick_deck(ui, "The deck of both", &mut setup.decks[0]);
                heading(ui, "The old version");
                ui.radio_value(&mut self.against, Against::Saved, "As it was last saved")
                    .on_hover_text("The files on disk");
                ui.radio_value(&mut self.against, Against::Revision, "At a git revision")
                    .on_hover_text("The project as it was committed");
                if self.against == Against::Revision {
                    named(
                        ui.add(TextEdit::singleline(&mut self.revision).desired_width(width)),
                        "Revision",
                        "A branch, a tag or a commit: HEAD, main, HEAD~3",
                    );
                }
                ui.radio_value(&mut self.against, Against::Player, "Another player")
                    .on_hover_text("Such as a copy of the tree");
                if self.against == Against::Player {
                    pick(ui, "The old version", &mut setup.players[1]);
                }
            }
            Kind::Tournament => {
                self.players.retain(|player| players.contains(player));
                self.decks.retain(|deck| decks.contains(deck));
                if self.players.is_empty() {
                    self.players = players
                        .iter()
                        .filter(|player| setup.players.contains(player))
                        .cloned()
                        .collect();
                }
                heading(ui, "Players");
                checklist(ui, &players, &mut self.players, player_label);
                if !decks.is_empty() {
                    self.decks.extend(decks.first().filter(|_| self.decks.is_empty()).cloned());
                    heading(ui, "Decks");
                    checklist(ui, decks, &mut self.decks, |deck| titled(deck));
                }
            }
        }
        ui.add_space(6.0);
        egui::Grid::new("numbers").show(ui, |ui| {
            let mut number = |name: &str, tip: &str, field: DragValue<'_>| {
                ui.label(name);
                named(ui.add(field), name, tip);
                ui.end_row();
            };
            let name = ["Games", "Games at most", "Games a pairing"][self.kind as usize];
            number(name, "Four times the games halve the interval", DragValue::new(&mut self.games[self.kind as usize]).range(2..=10_000_000).speed(10));
            if self.kind == Kind::Compare {
                let tip = "The smallest difference that matters. Half the margin takes four times the games.";
                number("Margin", tip, DragValue::new(&mut self.margin).range(1..=400).max_decimals(0).suffix(" Elo"));
            }
            number("First seed", "Every deal follows from it", DragValue::new(&mut setup.seed).range(0..=9_999_999_999_u64).speed(0.05));
        });
    }

    fn experiment(&self, setup: &MatchSetup) -> Action {
        let (mut batch, mut old) =
            (Batch::new(setup.clone(), self.games[self.kind as usize]), None);
        batch.has_details = true;
        if self.kind == Kind::Compare {
            old = match self.against {
                Against::Saved => Some(Old::Saved),
                Against::Revision => Some(Old::Revision(self.revision.trim().to_owned())),
                Against::Player => None,
            };
            batch.entrants[1] = Entrant::new(
                setup.players[usize::from(old.is_none())].clone(),
                setup.decks[0].clone(),
            );
            batch.margin = Some(self.margin.round());
        } else if self.kind == Kind::Tournament {
            let decks: Vec<_> = if self.decks.is_empty() {
                vec![None]
            } else {
                self.decks.iter().cloned().map(Some).collect()
            };
            batch.entrants = self
                .players
                .iter()
                .flat_map(|player| {
                    decks.iter().map(|deck| Entrant::new(player.clone(), deck.clone()))
                })
                .collect();
        }
        Action::Experiment(Box::new(batch), old)
    }
}

pub(super) fn checklist<T: Clone + PartialEq>(
    ui: &mut Ui,
    all: &[T],
    chosen: &mut Vec<T>,
    label: impl Fn(&T) -> String,
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_kept = |item: &&T| {
            let mut is_chosen = chosen.contains(item);
            ui.checkbox(&mut is_chosen, label(item)).on_hover_text("Whether it takes part");
            is_chosen
        };
        *chosen = all.iter().filter(is_kept).cloned().collect();
    });
}
