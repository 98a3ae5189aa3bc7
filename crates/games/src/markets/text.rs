//! Rules text. It is made from what a card does, so it cannot say anything else.

use super::cards::{Card, Trigger};
use super::effects::{Effect, Target, Whose};
use super::{Sector, dollars};

pub(super) fn rules_text(card: &Card, cards: &[Card]) -> String {
    let triggers = [
        (Trigger::Purchase, "Bought: "),
        (Trigger::Bankruptcy, "Bankrupt: "),
        (Trigger::TurnStart, "Your turn starts: "),
        (Trigger::TurnEnd, "Your turn ends: "),
    ];
    let triggers = triggers.into_iter().filter(|&(trigger, _)| !card.on(trigger).is_empty()).map(
        |(trigger, when)| {
            let mut text =
                Words { cards, has_chosen: false, is_event: card.is_event }.list(card.on(trigger));
            if card.is_event {
                text[..1].make_ascii_uppercase();
            }
            format!("{}{text}.", if card.is_event { "" } else { when })
        },
    );
    card.keywords
        .iter()
        .map(|keyword| format!("{keyword:?}."))
        .chain(triggers)
        .collect::<Vec<_>>()
        .join(" ")
}

/// What a trend does while it lasts.
pub(super) fn trend(sector: Option<Sector>, attack: i16, cost: i32, rate: i16) -> String {
    let which = sector.map_or("all", Sector::name);
    let parts = [
        (attack != 0).then(|| format!("{which} companies have {attack:+} attack")),
        (cost != 0).then(|| {
            format!(
                "{which} cards cost {} {}",
                dollars(cost.unsigned_abs()),
                if cost < 0 { "less" } else { "more" }
            )
        }),
        (rate != 0).then(|| {
            format!(
                "the rate is {} points {}",
                rate.abs(),
                if rate < 0 { "lower" } else { "higher" }
            )
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

fn counted(count: i16, one: &str, many: &str) -> String {
    if count == 1 { one.to_owned() } else { format!("{count} {many}") }
}

struct Words<'a> {
    cards: &'a [Card],
    /// Whether the chosen company has been spoken of, so that it is now "that company".
    has_chosen: bool,
    is_event: bool,
}

impl Words<'_> {
    fn list(&mut self, effects: &[Effect]) -> String {
        let mut text = String::new();
        for (place, effect) in effects.iter().enumerate() {
            // A condition would seem to cover whatever followed a mere comma.
            text += match (place.checked_sub(1).map(|before| &effects[before]), effect) {
                (None, _) => "",
                (Some(Effect::InDebt(_)), _) => "; in any case, ",
                (_, Effect::InDebt(_) | Effect::Market { .. })
                | (Some(Effect::Market { .. }), _) => "; ",
                _ => ", ",
            };
            text += &self.effect(effect);
        }
        text
    }

    fn effect(&mut self, effect: &Effect) -> String {
        let whom = effect.target().map(|target| self.target(target)).unwrap_or_default();
        match effect {
            Effect::Damage(damage, Target::Owner) => format!("lose {} health", damage.0),
            Effect::Damage(damage, _) => format!("deal {} to {whom}", damage.0),
            Effect::Heal(health, Target::Owner) => format!("gain {} health", health.0),
            Effect::Heal(health, _) => format!("restore {} health to {whom}", health.0),
            Effect::Draw(cards) => format!("draw {}", counted(cards.0, "a card", "cards")),
            Effect::Buff(attack, health, _) => format!("give {whom} +{}/+{}", attack.0, health.0),
            Effect::Weaken(attack, health, _) => format!("give {whom} -{}/-{}", attack.0, health.0),
            Effect::Grant(keyword, _) => format!("give {whom} {keyword:?}"),
            Effect::Summon(copies, named) => {
                let Card { name, attack, health, keywords, .. } =
                    &self.cards[usize::from(named.kind)];
                let keywords: String =
                    keywords.iter().map(|keyword| format!(" {keyword:?}")).collect();
                format!("open {} × {name} ({attack}/{health}{keywords})", copies.0)
            }
            Effect::Clone(copies, Target::Itself) => {
                format!("add {}", counted(copies.0, "a copy", "copies"))
            }
            Effect::Clone(copies, _) => {
                format!("add {} of {whom}", counted(copies.0, "a copy", "copies"))
            }
            Effect::Revive(price) => format!("revive a company up to {}", dollars(price.0 as u32)),
            Effect::Return(_) => format!("return {whom} to hand"),
            Effect::Discard(cards) => format!(
                "the rival discards their {}",
                counted(cards.0, "dearest card", "dearest cards")
            ),
            Effect::Capital(money) => format!("gain {} this turn", dollars(money.0 as u32)),
            Effect::Rate(change) => format!(
                "the rate {} {} points",
                if change.0 < 0 { "falls" } else { "rises" },
                change.0.abs()
            ),
            Effect::Forgive(debt) => format!("write off {} of your debt", dollars(debt.0 as u32)),
            Effect::Market { turns, sector, attack, cost, rate } => {
                let length = if turns.0 == 1 {
                    "this turn".to_owned()
                } else {
                    format!("for {} turns", turns.0)
                };
                format!("{length}, {}", trend(*sector, attack.0, cost.0, rate.0))
            }
            Effect::InDebt(effects) => format!("if in debt, {}", self.list(effects)),
        }
    }

    fn target(&mut self, target: Target) -> String {
        // A company is never among its own targets.
        let side = |whose| match (whose, self.is_event) {
            (Whose::Theirs, _) => "rival ",
            (Whose::Ours, true) => "allied ",
            (Whose::Ours, false) => "other allied ",
            (Whose::Both, true) => "",
            (Whose::Both, false) => "other ",
        };
        match target {
            Target::Owner => "you".to_owned(),
            Target::Rival => "the rival".to_owned(),
            Target::Itself => "itself".to_owned(),
            Target::Chosen(_) if std::mem::replace(&mut self.has_chosen, true) => {
                "that company".to_owned()
            }
            Target::Chosen(Whose::Theirs) => "a rival company".to_owned(),
            Target::Chosen(Whose::Ours) => {
                if self.is_event { "an ally" } else { "another ally" }.to_owned()
            }
            Target::Chosen(Whose::Both) => {
                if self.is_event { "a company" } else { "another company" }.to_owned()
            }
            Target::All(Whose::Ours) => {
                if self.is_event { "all allies" } else { "other allies" }.to_owned()
            }
            Target::All(whose) => format!("all {}companies", side(whose)),
            Target::AllIn(whose, sector) => {
                format!("all {}{} companies", side(whose), sector.name())
            }
            Target::Strongest(whose) => format!("the strongest {}company", side(whose)),
            Target::Weakest(whose) => format!("the weakest {}company", side(whose)),
        }
    }
}
