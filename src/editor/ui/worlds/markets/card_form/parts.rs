//! The editors of the values that a card holds. Each offers only what a card's file can hold in that place.

use egui::Ui;
use tickwright_arena::markets::{CardView, Keyword, Sector, dollars};
use tickwright_runtime::{Entries, Literal};

use crate::editor::ui::widgets::{NumberField, combo};
use crate::text::words::capitalised;

const MOST_MONEY: i32 = 10_000;

pub(super) enum Part {
    /// A whole number between these two.
    Whole(i32, i32),
    Money {
        least: i32,
        step: usize,
    },
    Sector,
    /// One sector, or all.
    AnySector,
    Keyword,
    /// A company's id.
    Company,
    Target {
        may_be_investor: bool,
    },
}

pub(super) fn word(name: &str) -> Literal {
    Literal::Word(name.to_owned())
}

pub(super) fn list_of(value: Option<&Literal>) -> Vec<Literal> {
    match value {
        Some(Literal::List(items)) => items.values().cloned().collect(),
        _ => Vec::new(),
    }
}

impl Part {
    /// Edits a field that has a name, and that may have been left out.
    pub fn field(
        &self,
        ui: &mut Ui,
        name: &str,
        fields: &mut Entries,
        field: &str,
        cards: &[CardView],
    ) {
        let absent = if let Self::AnySector = self { word("None") } else { Literal::Number(0.0) };
        let before = fields.get(field).cloned().unwrap_or(absent);
        let mut value = before.clone();
        self.show(ui, name, &mut value, cards);
        if value != before {
            fields.set(field, value);
        }
    }

    pub fn show(&self, ui: &mut Ui, name: &str, value: &mut Literal, cards: &[CardView]) {
        let choices: Vec<(Literal, String)> = match *self {
            Self::Whole(least, most) => {
                let mut number = if let Literal::Number(number) = *value { number } else { 0.0 };
                if NumberField::new(name, "")
                    .range(least..=most)
                    .whole(true)
                    .show(ui, &mut number)
                    .changed()
                {
                    *value = Literal::Number(number);
                }
                return;
            }
            Self::Target { may_be_investor } => return target(ui, name, value, may_be_investor),
            Self::Money { least, step } => (least..=MOST_MONEY).step_by(step).map(money).collect(),
            Self::Sector => sectors().collect(),
            Self::AnySector => {
                [(word("None"), "Every sector".to_owned())].into_iter().chain(sectors()).collect()
            }
            Self::Keyword => Keyword::ALL
                .iter()
                .map(|keyword| format!("{keyword:?}"))
                .map(|name| (word(&name), name))
                .collect(),
            Self::Company => {
                let companies = cards.iter().filter(|card| !card.is_event);
                companies.map(|card| (card.key.as_str().into(), card.name.clone())).collect()
            }
        };
        combo(ui, name, "", value, choices, 80.0);
    }
}

fn money(amount: i32) -> (Literal, String) {
    let sign = if amount < 0 { "−" } else { "" };
    (Literal::Number(amount.into()), format!("{sign}{}", dollars(amount.unsigned_abs())))
}

fn sectors() -> impl Iterator<Item = (Literal, String)> {
    Sector::ALL.iter().map(|sector| (word(&format!("{sector:?}")), capitalised(sector.name())))
}

/// Edits a target such as `AllIn(Theirs, Tech)`: first its kind, then whose companies, and then which sector.
fn target(ui: &mut Ui, name: &str, value: &mut Literal, may_be_investor: bool) {
    const KINDS: [(&str, &str); 8] = [
        ("Owner", "its owner"),
        ("Rival", "the rival"),
        ("Itself", "itself"),
        ("Chosen", "a chosen company"),
        ("All", "every company"),
        ("AllIn", "every company of a sector"),
        ("Strongest", "the strongest company"),
        ("Weakest", "the weakest company"),
    ];
    let (kind, details): (String, Vec<Literal>) = match &*value {
        Literal::Call(kind, details) => (kind.clone(), details.values().cloned().collect()),
        other => (other.to_string(), Vec::new()),
    };
    let mut chosen = kind.as_str();
    let offered = KINDS.iter().skip(if may_be_investor { 0 } else { 2 });
    combo(ui, name, "", &mut chosen, offered.map(|&(kind, label)| (kind, label.to_owned())), 80.0);

    let mut wanted = Vec::new();
    if !matches!(chosen, "Owner" | "Rival" | "Itself") {
        let mut whose = details.first().cloned().unwrap_or(word("Theirs"));
        let sides =
            [("Theirs", "of the rival's"), ("Ours", "of its owner's"), ("Both", "on either side")];
        combo(
            ui,
            &format!("{name}: whose"),
            "",
            &mut whose,
            sides.map(|(side, label)| (word(side), label.to_owned())),
            80.0,
        );
        wanted.push(whose);
    }
    if chosen == "AllIn" {
        let mut sector = details.get(1).cloned().unwrap_or(word("Tech"));
        combo(ui, &format!("{name}: sector"), "", &mut sector, sectors(), 80.0);
        wanted.push(sector);
    }
    if chosen != kind || wanted != details {
        *value = if wanted.is_empty() { word(chosen) } else { Literal::call(chosen, wanted) };
    }
}
