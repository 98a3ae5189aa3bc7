//! The deck builder: every card on one side, and a deck on the other.

mod contents;
mod filter;

use egui::{Align, Button, Layout, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use tickwright_arena::markets::{CardView, Deck};

use super::card_form::CardForm;
use super::table::card;
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::{Edit, decks};
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{explain_disabled, hint, icon_button, named};

const CARD_HEIGHT: f32 = 186.0;

#[derive(Default)]
pub struct Decks {
    filter: filter::Filter,
    form: CardForm,
    /// The card whose form was last open, until it has been brought into view.
    edited: Option<String>,
}

/// The deck being built.
struct OpenDeck<'a> {
    name: &'a str,
    path: &'a str,
    deck: &'a Deck,
}

impl Decks {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let editor = cx.editor;
        let checked = &cx.editor.live.checked;
        if self.form.ui(ui, cx) {
            self.edited.clone_from(&editor.deck_builder.card);
            return;
        }
        if checked.cards.is_empty() {
            hint(ui, "The cards will be here once their files have no errors.");
            ui.vertical_centered(|ui| {
                cx.command_button(ui, Button::new("Show me"), Command::NextProblem)
            });
            return;
        }
        let mut names = editor.deck_builder.deck.iter().chain(&checked.decks);
        let Some((name, (path, text))) =
            names.find_map(|name| Some((name, decks::source(&editor.workspace.files, name)?)))
        else {
            return;
        };
        let parsed = Deck::parse(&path, &text);
        let empty = Deck::default();
        let open = OpenDeck { name, path: &path, deck: parsed.as_ref().unwrap_or(&empty) };
        let side = egui::Frame::new().inner_margin(egui::Margin { left: 10, ..Default::default() });
        egui::Panel::right("deck")
            .frame(side)
            .resizable(false)
            .exact_size(276.0)
            .show(ui, |ui| contents::ui(ui, cx, &open, parsed.as_ref().err()));

        ui.horizontal_wrapped(|ui| {
            self.filter.ui(ui);
            cx.command_button(ui, Button::new(format!("{} Card", icons::PLUS)), Command::NewCard);
        });
        let mut cards: Vec<_> =
            checked.cards.iter().filter(|card| self.filter.passes(card, open.deck)).collect();
        cards.sort_by_key(|card| (card.cost, &card.name));
        if cards.is_empty() {
            return hint(ui, "No card matches the filters.");
        }
        let cell = vec2(CARD_HEIGHT * card::ASPECT + 10.0, CARD_HEIGHT + 32.0);
        let columns = ((ui.available_width() - 8.0) / cell.x).max(1.0) as usize;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(place) =
            self.edited.take().and_then(|edited| cards.iter().position(|card| *card.key == *edited))
        {
            area = area.vertical_scroll_offset(
                (place / columns) as f32 * (cell.y + ui.spacing().item_spacing.y),
            );
        }
        area.show_rows(ui, cell.y, cards.len().div_ceil(columns), |ui, rows| {
            for row in cards.chunks(columns).take(rows.end).skip(rows.start) {
                let (band, _) = ui
                    .allocate_exact_size(vec2(ui.available_width() - 8.0, cell.y), Sense::hover());
                for (column, card) in row.iter().enumerate() {
                    let centre = band.left_center()
                        + vec2((column as f32 + 0.5) * band.width() / columns as f32, 0.0);
                    tile(
                        &mut ui.new_child(
                            UiBuilder::new()
                                .id_salt(&card.key)
                                .max_rect(Rect::from_center_size(centre, cell)),
                        ),
                        cx,
                        &open,
                        card,
                    );
                }
            }
        });
    }
}

fn tile(ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenDeck<'_>, card: &CardView) {
    let copies = open.deck.copies(&card.key);
    let theme = cx.theme;
    let rect = Rect::from_min_size(
        ui.max_rect().min + vec2(5.0, 5.0),
        vec2(card::ASPECT, 1.0) * CARD_HEIGHT,
    );
    card::face(
        ui.painter(),
        rect,
        card,
        card::Where::Hand,
        theme,
        (copies > 0).then(|| theme.accent()),
    );
    let response = ui
        .interact(rect, ui.scope_id().with("card"), Sense::click())
        .on_hover_text_at_pointer(format!("{}\nClick to add a copy.", card.text).trim_start());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, card::summary(card)));
    if response.clicked() {
        cx.push(open.set(&card.key, copies + 1));
    }
    let below =
        Rect::from_center_size(rect.center_bottom() + vec2(0.0, 16.0), vec2(rect.width(), 22.0));
    let ui = &mut ui
        .new_child(UiBuilder::new().max_rect(below).layout(Layout::right_to_left(Align::Center)));
    open.stepper(ui, cx, &card.key, &card.name);
    let edit = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        icon_button(ui, icons::PENCIL_SIMPLE, &format!("Edit {}", card.name))
    });
    if edit.inner.clicked() || response.secondary_clicked() {
        cx.push(Action::ChooseCard(Some(card.key.clone())));
    }
}

impl OpenDeck<'_> {
    fn set(&self, card: &str, copies: usize) -> Action {
        Action::Edit(Edit::SetCopies { deck: self.name.to_owned(), card: card.to_owned(), copies })
    }

    /// Shows minus, the number of copies, and plus. It expects a layout that runs from right to left.
    fn stepper(&self, ui: &mut Ui, cx: &mut Cx<'_>, card: &str, name: &str) {
        let copies = self.deck.copies(card);
        let mut step = |ui: &mut Ui,
                        icon: &str,
                        verb: &str,
                        wanted: usize,
                        obstacle: Option<String>| {
            let button =
                ui.add_enabled(obstacle.is_none(), Button::new(icon).frame_when_inactive(false));
            if explain_disabled(named(button, &format!("{verb} {name}"), ""), obstacle.as_deref())
                .clicked()
            {
                cx.push(self.set(card, wanted));
            }
        };
        step(ui, icons::PLUS, "Add", copies + 1, decks::obstacle(self.deck, card, copies + 1));
        ui.label(copies.to_string());
        step(
            ui,
            icons::MINUS,
            "Take out",
            copies.saturating_sub(1),
            (copies == 0).then(|| "the deck has none".to_owned()),
        );
    }
}
