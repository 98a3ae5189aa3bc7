//! What each node and each card of one side did.

use egui::Ui;

use super::{Focus, grid};
use crate::editor::action::Action;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::hint;
use crate::lab::report::{Cell, words};

/// Lets the user choose a side of the pairing, and gives that side and its score.
fn choose_side(ui: &mut Ui, cx: &mut Cx<'_>, focus: &Focus<'_>) -> (usize, f64) {
    let side = focus.experiment.focus.1;
    let score = if side == 0 { focus.tally.score() } else { 1.0 - focus.tally.score() };
    ui.horizontal_wrapped(|ui| {
        for (other, name) in focus.names.iter().enumerate() {
            if ui.selectable_label(other == side, name).on_hover_text("Show this side's").clicked()
            {
                cx.push(Action::Focus(focus.pairing, other));
            }
        }
        ui.weak(format!("scores {} in all", words::percent(score)));
    });
    (side, score)
}

const CAUTION: &str =
    "The score in those games. It shows what goes with winning, and not what causes it.";

pub fn coverage(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(focus) = Focus::or_hint(
        ui,
        cx,
        "After an experiment, this shows how often each node ran, and how those games ended.",
    ) else {
        return;
    };
    let (side, score) = choose_side(ui, cx, &focus);
    let theme = cx.theme;
    let nodes = &focus.tally.nodes[side];
    if nodes.is_empty() {
        return hint(ui, "This player is not a tree.");
    }
    let columns = [
        ("Node", "With its subtrees", 0.0),
        ("Ticks", "How often it ran", 62.0),
        ("Ran in", "The games in which it ran", 54.0),
        ("Score", CAUTION, 54.0),
        ("Succeeded", "How often", 76.0),
        ("In", "The games in which it succeeded", 50.0),
        ("Score", CAUTION, 54.0),
    ];
    let clicked =
        grid::show(ui, theme, &columns, (nodes.len(), score), "Show it on the canvas", |place| {
            let node = &nodes[place];
            let (label, colour) = if node.ticks == 0 {
                (format!("{} (never ran)", node.label), theme.amber())
            } else {
                (node.label.to_string(), theme.text())
            };
            let uses =
                [(node.ticks, node.ran), (node.successes, node.succeeded)].map(|(times, share)| {
                    [times.into(), share.games.into(), Cell::Share(share.score())]
                });
            grid::Row {
                cells: [&[Cell::Text(label)], uses.as_flattened()].concat(),
                indent: node.depth,
                colour,
            }
        });
    let node =
        clicked.and_then(|place| focus.experiment.node(&nodes[place].file, nodes[place].position));
    cx.actions.extend(node.map(|(file, id)| Action::Show(file, Place::Node(id))));
}

pub fn purchases(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(focus) = Focus::or_hint(
        ui,
        cx,
        "After an experiment, this shows how often each card was bought, and how those games ended.",
    ) else {
        return;
    };
    let (side, score) = choose_side(ui, cx, &focus);
    let theme = cx.theme;
    let mut cards: Vec<_> = focus.tally.cards[side].iter().collect();
    if cards.is_empty() {
        return hint(ui, "This world has no cards.");
    }
    cards.sort_by(|a, b| {
        b.1.bought.score().unwrap_or(-1.0).total_cmp(&a.1.bought.score().unwrap_or(-1.0))
    });
    let columns = [
        ("Card", "The best score first", 0.0),
        ("Bought", "How often", 62.0),
        ("Turn", "On average, counting both players' turns", 50.0),
        ("Games", "The games in which it was bought", 56.0),
        ("Score", CAUTION, 56.0),
    ];
    grid::show(ui, theme, &columns, (cards.len(), score), "", |place| {
        let (name, card) = cards[place];
        let cells = vec![
            name.as_str().into(),
            card.purchases.into(),
            Cell::Number(card.usual_turn(), 1),
            card.bought.games.into(),
            Cell::Share(card.bought.score()),
        ];
        grid::Row {
            cells,
            indent: 0,
            colour: if card.purchases == 0 { theme.amber() } else { theme.text() },
        }
    });
}
