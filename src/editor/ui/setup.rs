//! The fields that set a match up, which the transport bar and the Lab share: its options, and how many seats it has.

use egui::{TextEdit, Ui};
use tickwright_arena::MatchSetup;
use tickwright_world::{OptionValues, WorldSpec};

use super::Cx;
use super::widgets::{NumberField, combo, named};
use crate::text::words::{capitalised, count, ordinal};

/// Names a seat: by its role, or else by its place and any team.
pub fn seat_name(spec: &WorldSpec, seat: usize) -> String {
    match spec.seats.roles.get(seat) {
        Some(role) => capitalised(role),
        None if spec.seats.teams > Some(1) => {
            format!("{} (team {})", ordinal(seat), spec.seats.team_of(seat) + 1)
        }
        None => ordinal(seat),
    }
}

pub fn seed_field<'a>(name: &'a str, tip: &'a str) -> NumberField<'a> {
    NumberField::new(name, tip).range(0..=9_999_999_999_u64).speed(0.05)
}

/// Shows a field for each option, and one for the number of seats if that can be chosen. `whose` begins their names.
pub fn options(ui: &mut Ui, cx: &Cx<'_>, spec: &WorldSpec, setup: &mut MatchSetup, whose: &str) {
    for option in &spec.options {
        let name = capitalised(&format!("{whose}{}", option.name));
        let before = setup.option(&option.name).unwrap_or(&option.default).to_owned();
        let mut value = before.clone();
        let files = cx
            .editor
            .live
            .checked
            .world(&spec.name)
            .and_then(|world| world.files.get(&option.name));
        match &option.values {
            OptionValues::Whole(range) => {
                let mut number: i64 = value.parse().unwrap_or(*range.start());
                let field = NumberField::new(&name, &option.doc)
                    .range(range.clone())
                    .speed(0.05)
                    .on_leaving();
                field.prefix(format!("{} ", capitalised(&option.name))).show(ui, &mut number);
                value = number.to_string();
            }
            OptionValues::Text => {
                ui.weak(capitalised(&option.name));
                value = typed_on_leaving(ui, &name, &option.doc, &before);
            }
            values => {
                let words =
                    if let OptionValues::OneOf(words) = values { Some(words) } else { files };
                let choices = words
                    .into_iter()
                    .flatten()
                    .map(|word| (word.clone(), capitalised(&word.replace('_', " "))));
                combo(ui, &name, &option.doc, &mut value, choices, 80.0);
            }
        }
        if value != before {
            setup.set_option(&option.name, &value);
            setup.watched = None;
        }
    }
    if spec.seats.fewest < spec.seats.most {
        let mut seats = setup.seats();
        let choices = spec.seats.counts().map(|seats| (seats, count(seats, "seat")));
        combo(
            ui,
            &capitalised(&format!("{whose}seats")),
            "How many play",
            &mut seats,
            choices,
            70.0,
        );
        cx.editor.seating().resize(setup, seats);
    }
}

/// Shows a text field, and gives its new text only once the keyboard has left it, since each change deals again.
fn typed_on_leaving(ui: &mut Ui, name: &str, tip: &str, before: &str) -> String {
    let id = ui.scope_id().with(name);
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| before.to_owned());
    let field =
        named(ui.add(TextEdit::singleline(&mut text).id(id).desired_width(56.0)), name, tip);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return before.to_owned();
    }
    ui.data_mut(|data| data.remove::<String>(id));
    text.trim().to_owned()
}
