//! A list of a card's effects, each on a row that reads like a sentence.

use egui::Ui;
use tickwright_arena::markets::CardView;
use tickwright_runtime::Literal;

use super::parts::{Part, list_of};
use crate::editor::look::icons;
use crate::editor::ui::widgets::{icon_button, long_menu, named};

struct Verb {
    /// A new effect of this kind, as it is written in a file.
    example: &'static str,
    label: &'static str,
    /// Each value in its order, with its name and the words that go before it.
    parts: &'static [(&'static str, &'static str, Part)],
}

const AMOUNT: (&str, &str, Part) = ("amount", "", Part::Whole(1, 99));
const ATTACK: (&str, &str, Part) = ("attack", "attack", Part::Whole(0, 99));
const HEALTH: (&str, &str, Part) = ("health", "health", Part::Whole(0, 99));
const ANYONE: (&str, &str, Part) = ("target", "to", Part::Target { may_be_investor: true });
const COMPANY: Part = Part::Target { may_be_investor: false };
const CHANGE: Part = Part::Whole(-99, 99);

#[rustfmt::skip]
const VERBS: [Verb; 16] = [
    Verb { example: "Damage(1, Rival)", label: "Deal damage", parts: &[AMOUNT, ANYONE] },
    Verb { example: "Heal(2, Owner)", label: "Restore health", parts: &[AMOUNT, ANYONE] },
    Verb { example: "Draw(1)", label: "Draw cards", parts: &[AMOUNT] },
    Verb { example: "Buff(1, 1, All(Ours))", label: "Strengthen", parts: &[ATTACK, HEALTH, ("target", "of", COMPANY)] },
    Verb { example: "Weaken(1, 1, All(Theirs))", label: "Weaken", parts: &[ATTACK, HEALTH, ("target", "of", COMPANY)] },
    Verb { example: "Grant(Defender, Strongest(Ours))", label: "Give a keyword", parts: &[("keyword", "", Part::Keyword), ("target", "to", COMPANY)] },
    Verb { example: "Summon(1, \"market_stall\")", label: "Summon companies", parts: &[AMOUNT, ("company", "of", Part::Company)] },
    Verb { example: "Clone(1, Weakest(Ours))", label: "Make copies", parts: &[AMOUNT, ("target", "of", COMPANY)] },
    Verb { example: "Revive(3000)", label: "Revive a company", parts: &[("cost", "that costs up to", Part::Money { least: 0, step: 500 })] },
    Verb { example: "Return(Strongest(Theirs))", label: "Return to hand", parts: &[("target", "", COMPANY)] },
    Verb { example: "Discard(1)", label: "Make the rival discard", parts: &[AMOUNT] },
    Verb { example: "Capital(1000)", label: "Gain capital", parts: &[("amount", "", Part::Money { least: 500, step: 500 })] },
    Verb { example: "Rate(5)", label: "Change the interest rate", parts: &[("points", "by", CHANGE)] },
    Verb { example: "Forgive(1000)", label: "Write off debt", parts: &[("amount", "", Part::Money { least: 1000, step: 1000 })] },
    Verb { example: "Market(turns: 3, attack: 1)", label: "Start a trend", parts: &[
        ("turns", "turns", Part::Whole(1, 20)),
        ("sector", "in", Part::AnySector),
        ("attack", "attack", CHANGE),
        ("cost", "price", Part::Money { least: -10_000, step: 500 }),
        ("rate", "rate", CHANGE),
    ] },
    Verb { example: "InDebt([Draw(1)])", label: "Only while in debt", parts: &[] },
];

/// Edits a list of effects. `when` finishes the names of its controls, as in "when it is bought".
pub(super) fn list(ui: &mut Ui, when: &str, effects: &mut Vec<Literal>, cards: &[CardView]) {
    let mut removed = None;
    for (place, effect) in effects.iter_mut().enumerate() {
        if ui.push_id(place, |ui| row(ui, when, effect, cards)).inner {
            removed = Some(place);
        }
    }
    if let Some(place) = removed {
        effects.remove(place);
    }
    let menu = ui.menu_button(format!("{} Effect", icons::PLUS), |ui| {
        long_menu(ui, |ui| {
            for verb in &VERBS {
                if ui.button(verb.label).clicked() {
                    effects.extend(Literal::parse(verb.example));
                }
            }
        });
    });
    named(menu.response, &format!("Add an effect: {when}"), "Add something that happens then");
}

/// Edits one effect, and says whether it is to be removed.
fn row(ui: &mut Ui, when: &str, effect: &mut Literal, cards: &[CardView]) -> bool {
    let written = effect.to_string();
    let verb =
        VERBS.iter().find(|verb| verb.example.split('(').next() == written.split('(').next());
    let label = verb.map_or(&*written, |verb| verb.label);
    let shown = ui.horizontal_wrapped(|ui| {
        let is_removed =
            icon_button(ui, icons::TRASH, &format!("Remove “{label}” {when}")).clicked();
        ui.label(label);
        let Literal::Call(_, values) = effect else { return is_removed };
        let has_names = values.named().next().is_some();
        for (place, (field, before, part)) in verb.iter().flat_map(|verb| verb.parts).enumerate() {
            // A drop-down list does not wrap by itself.
            if ui.available_size_before_wrap().x
                < if let Part::Target { .. } = part { 310.0 } else { 150.0 }
            {
                ui.end_row();
            }
            if !before.is_empty() {
                ui.weak(*before);
            }
            let name = format!("{label}: {field}");
            if has_names {
                part.field(ui, &name, values, field, cards);
            } else if let Some(value) = values.values_mut().nth(place) {
                part.show(ui, &name, value, cards);
            }
        }
        is_removed
    });
    if let Literal::Call(name, values) = effect
        && name == "InDebt"
        && let Some(inner) = values.values_mut().next()
    {
        let before = list_of(Some(inner));
        let mut after = before.clone();
        ui.indent("in debt", |ui| list(ui, &format!("{when}, in debt"), &mut after, cards));
        if after != before {
            *inner = Literal::List(after.into_iter().collect());
        }
    }
    shown.inner
}
