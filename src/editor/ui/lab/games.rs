//! Every game of the pairing in focus. A click opens one in the debugger.

use egui::Ui;
use tickwright_arena::lab::GameResult;

use super::{Focus, grid};
use crate::editor::action::Action;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{combo, named};
use crate::lab::report::{Cell, words};
use crate::text::words::count;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ResultFilter {
    #[default]
    All,
    Losses,
    Wins,
    Draws,
    Trouble,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Order {
    #[default]
    Played,
    Shortest,
    Longest,
}

#[derive(Default)]
pub struct Games {
    which: ResultFilter,
    order: Order,
    /// Only games of this length are listed, if it is set.
    turns: Option<u32>,
}

impl Games {
    /// Lists every game that lasted this many turns.
    pub fn of_length(&mut self, turns: u32) {
        *self = Self { turns: Some(turns), ..Self::default() };
    }

    fn wants(&self, game: &GameResult) -> bool {
        let is_of_its_kind = match self.which {
            ResultFilter::All => true,
            ResultFilter::Losses => game.half_points == 0,
            ResultFilter::Draws => game.half_points == 1,
            ResultFilter::Wins => game.half_points == 2,
            ResultFilter::Trouble => game.is_forfeit || game.stalls > 0,
        };
        is_of_its_kind && self.turns.is_none_or(|turns| turns == game.turns)
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(focus) = Focus::or_hint(
            ui,
            cx,
            "An experiment's games will be listed here. Click one to open it in the debugger.",
        ) else {
            return;
        };
        let mut games: Vec<_> = focus
            .report
            .games
            .iter()
            .filter(|game| game.pairing == focus.pairing && self.wants(game))
            .collect();
        match self.order {
            Order::Played => {}
            Order::Shortest => games.sort_by_key(|game| game.turns),
            Order::Longest => games.sort_by_key(|game| std::cmp::Reverse(game.turns)),
        }
        ui.horizontal_wrapped(|ui| {
            self.filters(ui, &focus);
            ui.weak(count(games.len(), "game"));
        });
        let columns = [
            ("Game", "Each deal is played once for each way to seat the players", 0.0),
            ("Seat", "A's", 60.0),
            ("Length", "Every player's turns, or in real time the seconds", 56.0),
            ("Moves", "By all the players", 54.0),
            ("Stalls", "Moves that were made for a tree", 54.0),
        ];
        let tip = "Open it in the debugger";
        let clicked = grid::show(ui, cx.theme, &columns, (games.len(), 0.5), tip, |place| {
            row(&focus, games[place], cx.theme)
        });
        if let Some(place) = clicked {
            let game = games[place];
            cx.push(Action::OpenGame {
                pairing: game.pairing,
                game: game.number,
                side: 0,
                moves: if game.is_forfeit { usize::MAX } else { 0 },
            });
        }
    }

    fn filters(&mut self, ui: &mut Ui, focus: &Focus<'_>) {
        let kinds = [
            ResultFilter::All,
            ResultFilter::Losses,
            ResultFilter::Wins,
            ResultFilter::Draws,
            ResultFilter::Trouble,
        ]
        .map(|which| (which, format!("{which:?}")));
        combo(
            ui,
            "Which games",
            "From A's side. Trouble is a fault or a stall.",
            &mut self.which,
            kinds,
            80.0,
        );
        let orders = [
            (Order::Played, "As played"),
            (Order::Shortest, "Shortest first"),
            (Order::Longest, "Longest first"),
        ];
        combo(
            ui,
            "Their order",
            "",
            &mut self.order,
            orders.map(|(order, label)| (order, label.to_owned())),
            110.0,
        );
        if let Some(turns) = self.turns {
            let length = count(turns as usize, words::unit(&focus.report.results.batch));
            let label = ui.selectable_label(true, format!("{length} {}", icons::X));
            if named(label, "Games of any length", "").clicked() {
                self.turns = None;
            }
        }
    }
}

fn row(focus: &Focus<'_>, game: &GameResult, theme: Theme) -> grid::Row {
    let batch = &focus.report.results.batch;
    let name = &focus.names[words::side_in(batch, game)];
    let about = [
        Cell::Text(format!("{}: {name} {}", game.number, words::result(batch, game))),
        Cell::Text(words::seat_name(batch, game)),
    ];
    let cells = about
        .into_iter()
        .chain([game.turns, game.moves, game.stalls].map(|count| Cell::Count(count.into())));
    grid::Row {
        cells: cells.collect(),
        indent: 0,
        colour: [theme.red(), theme.text(), theme.green()][usize::from(game.half_points)],
    }
}
