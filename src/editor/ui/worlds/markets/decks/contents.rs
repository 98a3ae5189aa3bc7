//! The deck being built: its size, its cost curve and its cards.

use egui::{Align, Align2, Button, Label, Layout, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use tickwright_arena::markets::{CardView, Deck, dollars};
use tickwright_runtime::Diagnostic;

use super::OpenDeck;
use super::filter::{DEAREST, cost_band};
use crate::editor::action::{Action, Command};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{banner, combo, explain_disabled};
use crate::editor::ui::worlds::markets::table::card;
use crate::text::words::{count, titled};

/// One line of a deck's list.
struct Entry<'a> {
    id: &'a str,
    /// This is `None` if no card has the id.
    card: Option<&'a CardView>,
    copies: usize,
}

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenDeck<'_>, error: Option<&Diagnostic>) {
    let theme = cx.theme;
    deck_chooser(ui, cx, open);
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
    let mut entries: Vec<_> = open
        .deck
        .cards
        .iter()
        .filter(|(_, copies)| *copies > 0)
        .map(|(id, copies)| Entry {
            id,
            card: cx.editor.live.checked.cards.iter().find(|card| card.key == *id),
            copies: *copies,
        })
        .collect();
    entries.sort_by_key(|entry| (entry.card.map(|card| card.cost), entry.id));

    let size = open.deck.size();
    let flaw = flaw(size, &entries);
    summary(ui, theme, size, flaw.as_deref());
    let known: Vec<_> =
        entries.iter().filter_map(|entry| Some((entry.card?, entry.copies))).collect();
    curve(ui, theme, &known);
    deal_buttons(ui, cx, open, flaw.as_deref());
    ui.separator();
    if entries.is_empty() {
        ui.weak("Click a card to add it.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        for entry in &entries {
            let size = vec2(ui.available_width() - 6.0, 22.0);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                entry_row(ui, cx, open, entry)
            });
        }
    });
}

fn deck_chooser(ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenDeck<'_>) {
    let live = &cx.editor.live;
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
}

/// Says why the deck cannot be played, in words that follow "this deck".
fn flaw(size: usize, entries: &[Entry<'_>]) -> Option<String> {
    let (least, most) = Deck::SIZE.into_inner();
    if size < least {
        Some(format!("needs {} more", least - size))
    } else if size > most {
        Some(format!("has {} too many", size - most))
    } else if entries.iter().any(|entry| entry.card.is_none()) {
        Some("has an unknown card".to_owned())
    } else if entries.iter().any(|entry| entry.copies > Deck::MOST_COPIES) {
        Some("has too many of a card".to_owned())
    } else {
        None
    }
}

fn summary(ui: &mut Ui, theme: Theme, size: usize, flaw: Option<&str>) {
    let (least, most) = Deck::SIZE.into_inner();
    let (colour, icon) = if flaw.is_some() {
        theme.of_severity(false)
    } else {
        (theme.green(), icons::CHECK_CIRCLE)
    };
    ui.colored_label(
        colour,
        format!("{icon} {}: {}", count(size, "card"), flaw.unwrap_or("ready to play")),
    )
    .on_hover_text(format!(
        "A deck has {least} to {most} cards, and at most {} of each.",
        Deck::MOST_COPIES
    ));
}

fn deal_buttons(ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenDeck<'_>, flaw: Option<&str>) {
    let obstacle = flaw.map(|flaw| format!("this deck {flaw}"));
    ui.horizontal(|ui| {
        ui.weak("Deal it to");
        for (seat, which) in ["first", "second"].into_iter().enumerate() {
            let button = ui
                .add_enabled(obstacle.is_none(), Button::new(format!("{which} seat")))
                .on_hover_text("Start a new game with this deck there");
            if explain_disabled(button, obstacle.as_deref()).clicked() {
                let mut setup = cx.editor.live.setup.clone();
                cx.editor.seating().change_world(&mut setup, tickwright_arena::markets::NAME);
                *setup.deck_mut(seat) = Some(open.name.to_owned());
                cx.push(Action::Control(Control::Deal(setup)));
            }
        }
    });
}

fn entry_row(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    open: &OpenDeck<'_>,
    &Entry { id, card, .. }: &Entry<'_>,
) {
    let theme = cx.theme;
    let name = card.map_or(id, |card| &card.name);
    open.stepper(ui, cx, id, name);
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let (colour, icon) =
            card.map_or(theme.of_severity(true), |card| theme.of_sector(card.sector));
        let price = card.map(|card| dollars(card.cost)).unwrap_or_default();
        ui.add_sized([44.0, 20.0], Label::new(egui::RichText::new(price).small().weak()));
        ui.colored_label(colour, icon);
        let label = ui.add(Label::new(name).truncate());
        if let Some(card) = card {
            label.on_hover_ui(|ui| card::enlarged(ui, card, theme));
        }
    });
}

/// Draws how many cards there are at each price: companies below, and events on top.
fn curve(ui: &mut Ui, theme: Theme, cards: &[(&CardView, usize)]) {
    let mut bands = [[0; 2]; DEAREST as usize + 1];
    for (card, copies) in cards {
        bands[cost_band(card) as usize][usize::from(card.is_event)] += copies;
    }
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
