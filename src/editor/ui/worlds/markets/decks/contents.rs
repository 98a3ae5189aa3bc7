//! The deck being built: its size, its cost curve and its cards.

use egui::{Align, Align2, Button, Label, Layout, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use tickwright_arena::markets::{CardView, Deck, dollars};
use tickwright_runtime::Diagnostic;

use super::Open;
use super::filter::{DEAREST, cost_band};
use crate::editor::action::{Action, Command};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{banner, combo, unless};
use crate::editor::ui::worlds::markets::table::card;
use crate::text::words::{count, titled};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, open: &Open<'_>, error: Option<&Diagnostic>) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    ui.horizontal(|ui| {
        let mut name = open.name.to_owned();
        combo(
            ui,
            "Deck",
            "The deck being built",
            &mut name,
            live.checked.decks.iter().map(|deck| (deck.clone(), titled(deck))),
            150.0,
        );
        if name != open.name {
            cx.push(Action::ChooseDeck(name));
        }
        cx.icon_button(ui, icons::PLUS, Command::NewDeck);
        cx.icon_button(ui, icons::COPY, Command::CopyDeck);
    });
    if let Some(error) = error {
        return banner(
            ui,
            theme,
            true,
            &format!("This deck cannot be read: {}", error.message()),
            |ui| {
                if ui.button("Show me").on_hover_text("Go to the line").clicked() {
                    cx.push(Action::Show(
                        open.path.to_owned(),
                        Place::Line(error.line().unwrap_or(1)),
                    ));
                }
            },
        );
    }
    let listed = open.deck.cards.iter().filter(|(_, copies)| *copies > 0);
    let mut entries: Vec<_> = listed
        .map(|(id, copies)| (live.checked.cards.iter().find(|card| card.key == *id), id, *copies))
        .collect();
    entries.sort_by_key(|&(card, id, _)| (card.map(|card| card.cost), id));

    let (size, (least, most)) = (open.deck.size(), Deck::SIZE.into_inner());
    let obstacle = match () {
        () if size < least => Some(format!("needs {} more", least - size)),
        () if size > most => Some(format!("has {} too many", size - most)),
        () if entries.iter().any(|(card, ..)| card.is_none()) => {
            Some("has an unknown card".to_owned())
        }
        () => entries
            .iter()
            .any(|(.., copies)| *copies > Deck::MOST_COPIES)
            .then(|| "has too many of a card".to_owned()),
    };
    let (colour, icon) = if obstacle.is_some() {
        theme.of_severity(false)
    } else {
        (theme.green(), icons::CHECK_CIRCLE)
    };
    ui.colored_label(
        colour,
        format!(
            "{icon} {}: {}",
            count(size, "card"),
            obstacle.as_deref().unwrap_or("ready to play")
        ),
    )
    .on_hover_text(format!(
        "A deck has {least} to {most} cards, and at most {} of each.",
        Deck::MOST_COPIES
    ));
    curve(
        ui,
        theme,
        &entries.iter().filter_map(|&(card, _, copies)| Some((card?, copies))).collect::<Vec<_>>(),
    );
    ui.horizontal(|ui| {
        ui.weak("Deal it to");
        for (seat, which) in ["first", "second"].into_iter().enumerate() {
            let button = ui
                .add_enabled(obstacle.is_none(), Button::new(format!("{which} seat")))
                .on_hover_text("Start a new game with this deck there");
            if unless(
                button,
                obstacle.as_ref().map(|obstacle| format!("this deck {obstacle}")).as_deref(),
            )
            .clicked()
            {
                let mut setup = live.setup.clone();
                cx.editor.seating().change_world(&mut setup, tickwright_arena::markets::NAME);
                *setup.deck_mut(seat) = Some(open.name.to_owned());
                cx.push(Action::Control(Control::Deal(setup)));
            }
        }
    });
    ui.separator();
    if entries.is_empty() {
        ui.weak("Click a card to add it.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        for (card, id, _) in entries {
            let name = card.map_or(id, |card| &card.name);
            ui.allocate_ui_with_layout(
                vec2(ui.available_width() - 6.0, 22.0),
                Layout::right_to_left(Align::Center),
                |ui| {
                    open.stepper(ui, cx, id, name);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        let (colour, icon) = card
                            .map_or(theme.of_severity(true), |card| theme.of_sector(card.sector));
                        ui.add_sized(
                            [44.0, 20.0],
                            Label::new(
                                egui::RichText::new(
                                    card.map(|card| dollars(card.cost)).unwrap_or_default(),
                                )
                                .small()
                                .weak(),
                            ),
                        );
                        ui.colored_label(colour, icon);
                        let label = ui.add(Label::new(name).truncate());
                        card.map(|card| label.on_hover_ui(|ui| card::enlarged(ui, card, theme)));
                    });
                },
            );
        }
    });
}

/// How many cards there are at each price: companies below, and events on top.
fn curve(ui: &mut Ui, theme: Theme, cards: &[(&CardView, usize)]) {
    let mut bands = [[0; 2]; DEAREST as usize + 1];
    cards.iter().for_each(|(card, copies)| {
        bands[cost_band(card) as usize][usize::from(card.is_event)] += copies
    });
    let totals = bands.map(|[companies, events]| companies + events);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 96.0), Sense::hover());
    response
        .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Cost curve: {totals:?}")));
    let mean = cards.iter().map(|(card, copies)| card.cost as usize * copies).sum::<usize>()
        / totals.iter().sum::<usize>().max(1);
    response.on_hover_text(format!(
        "Cards by price: companies in blue, and events in violet. The average is {}.",
        dollars(mean as u32)
    ));
    let width = rect.width() / bands.len() as f32;
    let unit = (rect.height() - 32.0) / totals.into_iter().max().unwrap_or(0).max(6) as f32;
    for (band, counts) in bands.into_iter().enumerate() {
        let middle = rect.left() + width * (band as f32 + 0.5);
        let mut top = rect.bottom() - 16.0;
        // There is room to name only some of the prices.
        let label = match band as u32 {
            DEAREST => format!("{}+", dollars(DEAREST * 1000)),
            band if band % 2 == 0 => dollars(band * 1000),
            _ => String::new(),
        };
        let align = if band == DEAREST as usize { Align2::RIGHT_TOP } else { Align2::CENTER_TOP };
        ui.painter().text(
            pos2(if align == Align2::RIGHT_TOP { rect.right() } else { middle }, top + 2.0),
            align,
            label,
            card::font(11.0),
            theme.muted(),
        );
        for (count, colour) in counts.into_iter().zip([theme.blue(), theme.violet()]) {
            let bar = Rect::from_x_y_ranges(
                middle - width * 0.38..=middle + width * 0.38,
                top - unit * count as f32..=top,
            );
            ui.painter().rect_filled(bar, 1.0, colour);
            top = bar.top();
        }
        if totals[band] > 0 {
            ui.painter().text(
                pos2(middle, top - 1.0),
                Align2::CENTER_BOTTOM,
                totals[band],
                card::font(11.0),
                theme.text(),
            );
        }
    }
}
