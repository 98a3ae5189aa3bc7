//! The form that sets up an experiment: a simulation, a comparison or a tournament.

use egui::{Button, TextEdit, Ui, vec2};
use tickwright_arena::lab::{Batch, Entrant, Meeting};
use tickwright_arena::{MatchSetup, PlayerSpec};
use tickwright_world::WorldSpec;

use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::state::Reveal;
use crate::editor::state::lab::experiment::Old;
use crate::editor::ui::Cx;
use crate::editor::ui::setup::{options, seat_name, seed_field};
use crate::editor::ui::transport::player_label;
use crate::editor::ui::widgets::{NumberField, combo, heading, named, primary};
use crate::lab::report::MARGIN;
use crate::text::words::{letter, titled};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Simulate,
    Compare,
    Tournament,
}

/// What a comparison takes for the old version.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Against {
    Saved,
    Revision,
    Player,
}

pub struct Form {
    kind: Kind,
    /// The match to play. It follows the one at the table until one of its fields is changed here.
    setup: Option<MatchSetup>,
    /// How many games to play, for each `Kind`.
    games: [usize; 3],
    against: Against,
    revision: String,
    margin: f64,
    /// The player that a comparison takes for the old version, once one is picked here.
    rival: Option<PlayerSpec>,
    /// The seat that candidates take turns in, where the seats are unlike roles.
    role: usize,
    /// The players and the decks that take part in a tournament.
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
            rival: None,
            role: 0,
            players: Vec::new(),
            decks: Vec::new(),
        }
    }
}

/// Gives the match on the table with no person in it. In like seats, the tree that is being watched is A.
pub(in crate::editor::ui) fn at_the_table(cx: &Cx<'_>) -> MatchSetup {
    let live = &cx.editor.live;
    let seating = cx.editor.seating();
    let spec = seating.spec(&live.setup.world);
    let mut setup = live.setup.clone();
    if spec.name != setup.world {
        setup = seating.table(spec, seating.usual_tree(spec, 0).unwrap_or(PlayerSpec::Greedy));
    } else if spec.seats.are_alike() && live.tree_in(live.watched).is_some() {
        setup = setup.rotated(live.setup.seats() - live.watched);
    }
    for seat in 0..setup.seats() {
        if *setup.player(seat) == PlayerSpec::Human {
            *setup.player_mut(seat) = seating.stand_in(spec, seat);
        }
    }
    setup.moves.clear();
    setup.scenario = None;
    setup
}

/// Whether candidates can play each other, and need not take turns in one seat.
fn meet_in_pairs(spec: &WorldSpec, setup: &MatchSetup) -> bool {
    spec.seats.are_alike() && spec.seats.is_duel(setup.seats())
}

/// The lists from which a seat's player and deck are picked.
struct Pickers<'a> {
    players: Vec<PlayerSpec>,
    decks: &'a [String],
    width: f32,
}

impl<'a> Pickers<'a> {
    /// Offers the players of the setup's world, and any others that are already seated.
    fn new(cx: &Cx<'a>, setup: &MatchSetup, width: f32) -> Self {
        let mut players = cx.editor.players(&setup.world);
        for seated in setup.all_players() {
            if !players.contains(seated) {
                players.push(seated.clone());
            }
        }
        let decks = cx.editor.live.checked.decks_in(&setup.world);
        Self { players, decks, width }
    }

    fn player(&self, ui: &mut Ui, name: &str, player: &mut PlayerSpec) {
        let choices = self.players.iter().map(|player| (player.clone(), player_label(player)));
        combo(ui, name, "Any tree or built-in player", player, choices, self.width);
    }

    fn deck(&self, ui: &mut Ui, name: &str, deck: &mut Option<String>) {
        if self.decks.is_empty() {
            return;
        }
        let own = (None, format!("{} Its own", icons::CARDS_THREE));
        let others = self
            .decks
            .iter()
            .map(|deck| (Some(deck.clone()), format!("{} {}", icons::CARDS_THREE, titled(deck))));
        combo(ui, name, "The deck", deck, [own].into_iter().chain(others), self.width);
    }

    fn every_seat(&self, ui: &mut Ui, spec: &WorldSpec, setup: &mut MatchSetup) {
        for seat in 0..setup.seats() {
            let name = if spec.seats.are_alike() {
                format!("Player {}", letter(seat))
            } else {
                seat_name(spec, seat)
            };
            heading(ui, &name);
            self.player(ui, &name, setup.player_mut(seat));
            self.deck(ui, &format!("{name}'s deck"), setup.deck_mut(seat));
        }
    }
}

fn run_button(ui: &mut Ui, cx: &mut Cx<'_>, label: &str) {
    let size = vec2(0.0, 30.0);
    if cx.editor.lab.experiment.as_ref().is_some_and(|experiment| experiment.is_running) {
        let cancel = Button::new(format!("{} Cancel", icons::STOP));
        cx.command_button(ui, cancel.min_size(size), Command::CancelExperiment);
    } else {
        cx.command_button(ui, primary(label, cx.theme).min_size(size), Command::RunExperiment);
    }
}

impl Form {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if cx.reveal == Some(Reveal::Run { against_saved: true }) {
            self.kind = Kind::Compare;
            self.against = Against::Saved;
            self.setup = None;
        }
        let before = self.setup.clone().unwrap_or_else(|| at_the_table(cx));
        let mut setup = before.clone();
        let run = match self.experiment(cx.editor.seating().spec(&setup.world), &setup) {
            Action::Experiment(batch, _) if self.kind == Kind::Tournament => {
                format!("{} Run {} games", icons::PLAY, batch.pairings().len() * batch.games)
            }
            _ => format!("{} Run", icons::PLAY),
        };
        egui::Panel::bottom("run").frame(egui::Frame::NONE).show_separator_line(false).show(
            ui,
            |ui| {
                ui.vertical_centered_justified(|ui| run_button(ui, cx, &run));
            },
        );
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| self.fields(ui, cx, &mut setup));
        if matches!(cx.reveal, Some(Reveal::Run { .. })) {
            cx.push(self.experiment(cx.editor.seating().spec(&setup.world), &setup));
        }
        // Opening a game changes what is at the table, and must not change what would be run again.
        if setup != before || cx.reveal.is_some() {
            self.setup = Some(setup);
        }
    }

    fn fields(&mut self, ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup) {
        self.kind_tabs(ui);
        let width = ui.available_width() - 14.0;
        self.world(ui, cx, setup, width);
        let spec = cx.editor.seating().spec(&setup.world);
        ui.horizontal_wrapped(|ui| options(ui, cx, spec, setup, "the experiment's "));
        self.candidates_role(ui, spec, setup, width);
        let pickers = Pickers::new(cx, setup, width);
        match self.kind {
            Kind::Simulate => pickers.every_seat(ui, spec, setup),
            Kind::Compare => self.versions(ui, &pickers, spec, setup),
            Kind::Tournament => self.entrants(ui, &pickers, setup),
        }
        if self.kind != Kind::Simulate && !meet_in_pairs(spec, setup) && setup.seats() > 1 {
            heading(ui, "Against");
            for seat in (0..setup.seats()).filter(|&seat| seat != self.role) {
                pickers.player(
                    ui,
                    &format!("{} opponent", seat_name(spec, seat)),
                    setup.player_mut(seat),
                );
            }
        }
        ui.add_space(6.0);
        egui::Grid::new("numbers").show(ui, |ui| self.numbers(ui, setup));
    }

    fn kind_tabs(&mut self, ui: &mut Ui) {
        let kinds = [
            (
                Kind::Simulate,
                "Who is stronger? In like seats, the players change places on each deal.",
            ),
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
            for (kind, tip) in kinds {
                ui.selectable_value(&mut self.kind, kind, format!("{kind:?}")).on_hover_text(tip);
            }
        });
        ui.weak(kinds[self.kind as usize].1);
    }

    fn world(&mut self, ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup, width: f32) {
        let seating = cx.editor.seating();
        heading(ui, "World");
        let mut world = setup.world.clone();
        let worlds = seating.worlds.specs().map(|spec| (spec.name.clone(), spec.title.clone()));
        combo(ui, "The experiment's world", "The game that is played", &mut world, worlds, width);
        if world != setup.world {
            seating.change_world(setup, &world);
            let first = setup.player(0).clone();
            seating.face(setup, first, false);
            self.rival = None;
        }
    }

    fn candidates_role(&mut self, ui: &mut Ui, spec: &WorldSpec, setup: &MatchSetup, width: f32) {
        if spec.seats.are_alike() || self.role >= setup.seats() {
            self.role = 0;
        }
        if self.kind != Kind::Simulate && !spec.seats.are_alike() {
            heading(ui, "Role");
            let roles = (0..setup.seats()).map(|seat| (seat, seat_name(spec, seat)));
            combo(
                ui,
                "The candidates' role",
                "They take turns in this role, on the same seeds",
                &mut self.role,
                roles,
                width,
            );
        }
    }

    /// Picks the two versions that a comparison plays.
    fn versions(
        &mut self,
        ui: &mut Ui,
        pickers: &Pickers<'_>,
        spec: &WorldSpec,
        setup: &mut MatchSetup,
    ) {
        heading(ui, "The new version, with your edits");
        pickers.player(ui, "The new version", setup.player_mut(self.role));
        pickers.deck(ui, "The deck of both", setup.deck_mut(self.role));
        heading(ui, "The old version");
        ui.radio_value(&mut self.against, Against::Saved, "As it was last saved")
            .on_hover_text("The files on disk");
        ui.radio_value(&mut self.against, Against::Revision, "At a git revision")
            .on_hover_text("The project as it was committed");
        if self.against == Against::Revision {
            named(
                ui.add(TextEdit::singleline(&mut self.revision).desired_width(pickers.width)),
                "Revision",
                "A branch, a tag or a commit: HEAD, main, HEAD~3",
            );
        }
        ui.radio_value(&mut self.against, Against::Player, "Another player")
            .on_hover_text("Such as a copy of the tree");
        if self.against == Against::Player {
            let mut rival = self.rival(spec, setup);
            pickers.player(ui, "The old version", &mut rival);
            self.rival = Some(rival);
        }
    }

    /// Picks who takes part in a tournament. The players that are seated stand in for an empty choice.
    fn entrants(&mut self, ui: &mut Ui, pickers: &Pickers<'_>, setup: &MatchSetup) {
        let Pickers { players, decks, .. } = pickers;
        self.players.retain(|player| players.contains(player));
        self.decks.retain(|deck| decks.contains(deck));
        if self.players.is_empty() {
            self.players = players
                .iter()
                .filter(|player| setup.all_players().any(|seated| seated == *player))
                .cloned()
                .collect();
        }
        heading(ui, "Players");
        checklist(ui, players, &mut self.players, player_label);
        if !decks.is_empty() {
            if self.decks.is_empty() {
                self.decks.push(decks[0].clone());
            }
            heading(ui, "Decks");
            checklist(ui, decks, &mut self.decks, |deck| titled(deck));
        }
    }

    fn numbers(&mut self, ui: &mut Ui, setup: &mut MatchSetup) {
        let name = ["Games", "Games at most", "Games a pairing"][self.kind as usize];
        ui.label(name);
        let field = NumberField::new(name, "Four times the games halve the interval");
        field.range(2..=10_000_000).speed(10.0).show(ui, &mut self.games[self.kind as usize]);
        ui.end_row();
        if self.kind == Kind::Compare {
            let tip =
                "The smallest difference that matters. Half the margin takes four times the games.";
            ui.label("Margin");
            NumberField::new("Margin", tip)
                .range(1..=400)
                .whole(true)
                .suffix(" Elo")
                .show(ui, &mut self.margin);
            ui.end_row();
        }
        ui.label("First seed");
        seed_field("First seed", "Every deal follows from it").show(ui, &mut setup.seed);
        ui.end_row();
    }

    fn rival(&self, spec: &WorldSpec, setup: &MatchSetup) -> PlayerSpec {
        let seated = setup.player(if meet_in_pairs(spec, setup) { 1 } else { self.role });
        self.rival.as_ref().unwrap_or(seated).clone()
    }

    fn experiment(&self, spec: &WorldSpec, setup: &MatchSetup) -> Action {
        let mut batch = Batch::new(setup.clone(), self.games[self.kind as usize]);
        let mut old = None;
        batch.has_details = true;
        let candidate = batch.entrants[self.role].clone();
        if self.kind != Kind::Simulate && !meet_in_pairs(spec, setup) {
            batch.meeting = Meeting::Apart { seat: (!spec.seats.are_alike()).then_some(self.role) };
            batch.others = batch.entrants.clone();
            batch.others.remove(self.role);
        }
        if self.kind == Kind::Compare {
            old = match self.against {
                Against::Saved => Some(Old::Saved),
                Against::Revision => Some(Old::Revision(self.revision.trim().to_owned())),
                Against::Player => None,
            };
            let rival =
                if old.is_some() { candidate.player.clone() } else { self.rival(spec, setup) };
            batch.entrants = vec![candidate.clone(), Entrant::new(rival, candidate.deck)];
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

/// Shows a checkbox for each of `all`, and leaves in `chosen` those that are ticked, in the order of `all`.
pub(super) fn checklist<T: Clone + PartialEq>(
    ui: &mut Ui,
    all: &[T],
    chosen: &mut Vec<T>,
    label: impl Fn(&T) -> String,
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut ticked = Vec::new();
        for item in all {
            let mut is_chosen = chosen.contains(item);
            ui.checkbox(&mut is_chosen, label(item)).on_hover_text("Whether it takes part");
            if is_chosen {
                ticked.push(item.clone());
            }
        }
        *chosen = ticked;
    });
}
