//! Makes or changes one card, beside a picture of it. Each change is an edit to its file, and so reaches the live match.

mod effects;
mod parts;

use egui::{Button, TextEdit, Ui};
use tickwright_arena::markets::{CardView, Keyword};
use tickwright_runtime::{Entries, Literal};

use self::parts::{Part, list_of, word};
use super::table::card;
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::Edit;
use crate::editor::model::cards::{self, WrittenCard};
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{banner, heading, named, primary, steady};
use crate::text::words::capitalised;

/// The fields that hold a company's effects, each with its title.
const TRIGGERS: [(&str, &str); 4] = [
    ("on_purchase", "When it is bought"),
    ("on_bankruptcy", "When it goes bankrupt"),
    ("on_turn_start", "At the start of its owner's turn"),
    ("on_turn_end", "At the end of its owner's turn"),
];

#[derive(Default)]
pub struct CardForm {
    /// The card as it was read, with its id and the revision of the files.
    read: Option<(String, u64, Option<WrittenCard>)>,
    /// The project's cards when they last had no error, since there are none while one has.
    printed: Vec<CardView>,
}

impl CardForm {
    /// Shows the open card's form, and says whether there is one. There is none once the card's creation has been undone.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) -> bool {
        let editor = cx.editor;
        let Some(id) = &editor.deck_builder.card else { return false };
        let revision = editor.workspace.revision;
        if self.read.as_ref().is_none_or(|(known, at, _)| (known, *at) != (id, revision)) {
            self.read = Some((id.clone(), revision, cards::find(&editor.workspace.files, id)));
        }
        let Some((_, _, Some(written))) = &self.read else { return false };
        let printed = &editor.live.checked.cards;
        if !printed.is_empty() && *printed != self.printed {
            self.printed.clone_from(printed);
        }
        let side =
            egui::Frame::new().inner_margin(egui::Margin { right: 10, ..Default::default() });
        egui::Panel::left("preview").frame(side).resizable(false).exact_size(215.0).show(
            ui,
            |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| self.preview(ui, cx, id, written));
            },
        );
        let rest = ui.available_rect_before_wrap().shrink2(egui::vec2(10.0, 0.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rest));
        for problem in editor
            .live
            .problems()
            .filter(|problem| Some(problem.diagnostic.file()) == written.path.as_deref())
        {
            banner(ui, cx.theme, true, &capitalised(problem.diagnostic.message()), |_| {});
        }
        let mut card = written.card.clone();
        if let Literal::Call(kind, fields) = &mut card {
            let area = egui::ScrollArea::vertical().auto_shrink(false);
            steady(ui, "fields", |ui| area.show(ui, |ui| self.fields(ui, kind, fields)));
        }
        if card != written.card {
            // Typing in one field, or one drag, is one step for Undo.
            let busy = ui.memory(|memory| memory.focused()).or(ui.ctx().dragged_id());
            let edit = Edit::SetCard(id.clone(), card);
            cx.push(match busy {
                Some(widget) => Action::Gesture(edit, widget),
                None => Action::Edit(edit),
            });
        }
        true
    }

    fn preview(&self, ui: &mut Ui, cx: &mut Cx<'_>, id: &str, written: &WrittenCard) {
        ui.horizontal(|ui| {
            if ui
                .add(primary("Done", cx.theme))
                .on_hover_text("Go back to the deck builder")
                .clicked()
            {
                cx.push(Action::ChooseCard(None));
            }
            cx.command_button(ui, Button::new(format!("{} Card", icons::PLUS)), Command::NewCard);
            if let Some(path) = &written.path
                && ui.button("File").on_hover_text(format!("Open {path}")).clicked()
            {
                cx.push(Action::Show(path.clone(), Place::Top));
            }
        });
        if let Some(printed) = self.printed.iter().find(|card| card.key == id) {
            let shown = ui.scope(|ui| card::enlarged(ui, printed, cx.theme)).response;
            shown.widget_info(|| {
                egui::WidgetInfo::labeled(
                    egui::Role::Image,
                    true,
                    format!("Preview of {}. {}", card::summary(printed), printed.text),
                )
            });
        }
        if written.path.is_none() {
            ui.weak("This card is built in. A change makes it the project's own.");
        }
    }

    fn fields(&self, ui: &mut Ui, kind: &mut String, fields: &mut Entries) {
        egui::Grid::new("card").spacing([12.0, 5.0]).show(ui, |ui| self.basics(ui, kind, fields));
        let triggers = if kind == "Event" { &[("effects", "What it does")][..] } else { &TRIGGERS };
        for &(field, title) in triggers {
            heading(ui, title);
            let before = list_of(fields.get(field));
            let mut after = before.clone();
            ui.push_id(field, |ui| {
                effects::list(ui, &title.to_lowercase(), &mut after, &self.printed)
            });
            if after != before {
                let is_needed = !after.is_empty() || kind == "Event";
                fields.put(field, is_needed.then(|| Literal::List(after.into_iter().collect())));
            }
        }
    }

    fn basics(&self, ui: &mut Ui, kind: &mut String, fields: &mut Entries) {
        ui.weak("Name");
        let mut name = fields.get("name").and_then(Literal::as_text).unwrap_or_default().to_owned();
        let tip = "Its art follows from the words of its name";
        if named(
            ui.add_sized([220.0, 22.0], TextEdit::singleline(&mut name)),
            "The card's name",
            tip,
        )
        .changed()
        {
            fields.set("name", Literal::Text(name));
        }
        ui.end_row();

        ui.weak("Type");
        let was_event = kind == "Event";
        let mut is_event = was_event;
        ui.horizontal(|ui| {
            ui.radio_value(&mut is_event, false, "Company")
                .on_hover_text("Stays on the board, and fights");
            ui.radio_value(&mut is_event, true, "Event")
                .on_hover_text("Acts once. It keeps only what happens on purchase.");
        });
        if is_event != was_event {
            change_kind(kind, fields);
        }
        ui.end_row();

        let rows = [
            ("sector", Part::Sector),
            ("cost", Part::Money { least: 0, step: 500 }),
            ("attack", Part::Whole(0, 99)),
            ("health", Part::Whole(1, 99)),
        ];
        for (field, part) in &rows[..if is_event { 2 } else { 4 }] {
            ui.weak(capitalised(field));
            part.field(ui, &format!("The card's {field}"), fields, field, &self.printed);
            ui.end_row();
        }
        if !is_event {
            ui.weak("Keywords");
            ui.horizontal(|ui| keywords(ui, fields));
            ui.end_row();
        }
    }
}

fn keywords(ui: &mut Ui, fields: &mut Entries) {
    for keyword in Keyword::ALL {
        let mut listed = list_of(fields.get("keywords"));
        let name = format!("{keyword:?}");
        let mut has_it = listed.contains(&word(&name));
        if ui.checkbox(&mut has_it, &name).on_hover_text(keyword.meaning()).changed() {
            listed.retain(|other| *other != word(&name));
            listed.extend(has_it.then(|| word(&name)));
            fields.put(
                "keywords",
                (!listed.is_empty()).then(|| Literal::List(listed.into_iter().collect())),
            );
        }
    }
}

/// Makes a company an event, or an event a company.
fn change_kind(kind: &mut String, fields: &mut Entries) {
    if kind == "Event" {
        *kind = "Company".to_owned();
        fields.rename("effects", "on_purchase");
        fields.set("attack", Literal::Number(2.0));
        fields.set("health", Literal::Number(2.0));
        return;
    }
    *kind = "Event".to_owned();
    fields.rename("on_purchase", "effects");
    for field in
        ["attack", "health", "keywords"].into_iter().chain(TRIGGERS.map(|(field, _)| field))
    {
        fields.remove(field);
    }
    if list_of(fields.get("effects")).is_empty() {
        let draw = Literal::call("Draw", [Literal::Number(1.0)]);
        fields.set("effects", Literal::List([draw].into_iter().collect()));
    }
}
