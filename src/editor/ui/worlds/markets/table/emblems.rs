//! The picture that stands for a card, which is chosen by a word of its name.

/// Pairs words with characters of the icon font, whose names are in the comments. The first word that a card's name has
/// wins.
const BY_WORD: &[(&str, &str)] = &[
    ("union", "\u{E68E}"),         // users-three
    ("insurer", "\u{E684}"),       // umbrella
    ("mutual", "\u{E15A}"),        // chart-pie-slice
    ("organic", "\u{ED38}"),       // carrot
    ("vineyard", "\u{E6B2}"),      // wine
    ("grid", "\u{E946}"),          // plug
    ("dam", "\u{E6DE}"),           // waves
    ("conglomerate", "\u{EA6A}"),  // city
    ("antitrust", "\u{EA32}"),     // gavel
    ("dividend", "\u{EA8C}"),      // hand-coins
    ("crunch", "\u{E1D2}"),        // credit-card
    ("harvest", "\u{EC68}"),       // grains
    ("copy", "\u{E3DC}"),          // printer
    ("spin", "\u{ED3C}"),          // arrows-split
    ("app", "\u{E1E0}"),           // device-mobile
    ("incubator", "\u{E812}"),     // egg
    ("ad", "\u{E324}"),            // megaphone
    ("burger", "\u{E790}"),        // hamburger
    ("wind", "\u{E9F8}"),          // windmill
    ("robot", "\u{E762}"),         // robot
    ("franchise", "\u{E470}"),     // storefront
    ("fair", "\u{E8BA}"),          // tent
    ("boom", "\u{E3FE}"),          // rocket-launch
    ("viral", "\u{E408}"),         // share-network
    ("stall", "\u{E964}"),         // basket
    ("lemonade", "\u{ED36}"),      // orange-slice
    ("bike", "\u{E0D6}"),          // bicycle
    ("truck", "\u{E4B4}"),         // truck
    ("solar", "\u{ED7A}"),         // solar-panel
    ("news", "\u{E0F2}"),          // broadcast
    ("tabloid", "\u{E344}"),       // newspaper
    ("steel", "\u{E760}"),         // factory
    ("law", "\u{E750}"),           // scales
    ("shock", "\u{E8CE}"),         // gas-can
    ("oil", "\u{E768}"),           // gas-pump
    ("audit", "\u{E30C}"),         // magnifying-glass
    ("recall", "\u{E390}"),        // package
    ("research", "\u{E656}"),      // presentation-chart
    ("scandal", "\u{E10E}"),       // camera
    ("drought", "\u{E918}"),       // cactus
    ("trader", "\u{E586}"),        // laptop
    ("lender", "\u{E3B6}"),        // percent
    ("sale", "\u{E478}"),          // tag
    ("crypto", "\u{E618}"),        // currency-btc
    ("hedge", "\u{E0EE}"),         // briefcase
    ("raider", "\u{E5BA}"),        // sword
    ("bond", "\u{E766}"),          // certificate
    ("unicorn", "\u{E2B0}"),       // horse
    ("big", "\u{E614}"),           // crown
    ("squeeze", "\u{E530}"),       // arrows-in-line-horizontal
    ("money", "\u{EE68}"),         // money-wavy
    ("insider", "\u{E70C}"),       // ear
    ("seed", "\u{EB9A}"),          // acorn
    ("seller", "\u{E8B6}"),        // chart-line-down
    ("fireworks", "\u{E81A}"),     // confetti
    ("thrift", "\u{E7FE}"),        // coat-hanger
    ("family", "\u{E2C2}"),        // house
    ("scrap", "\u{E75A}"),         // recycle
    ("turnaround", "\u{E08C}"),    // arrow-u-up-right
    ("phoenix", "\u{E72C}"),       // bird
    ("remake", "\u{E8C2}"),        // film-slate
    ("bailout", "\u{E63A}"),       // lifebuoy
    ("restructuring", "\u{ED48}"), // crane
    ("season", "\u{EACC}"),        // flower-tulip
    ("bank", "\u{E0B4}"),          // bank
    ("farm", "\u{EC72}"),          // barn
    ("airline", "\u{E5D6}"),       // airplane-tilt
    ("coffee", "\u{E1C2}"),        // coffee
    ("pizza", "\u{E796}"),         // pizza
    ("bakery", "\u{E81C}"),        // bread
    ("mine", "\u{E9E6}"),          // shovel
    ("lab", "\u{E79E}"),           // flask
    ("game", "\u{E26E}"),          // game-controller
    ("music", "\u{E340}"),         // music-notes
    ("rail", "\u{E496}"),          // train
    ("shipping", "\u{E786}"),      // boat
    ("hospital", "\u{E570}"),      // first-aid-kit
    ("hotel", "\u{E0CC}"),         // bed
    ("motor", "\u{E112}"),         // car
    ("fire", "\u{E242}"),          // fire
    ("storm", "\u{E1B2}"),         // cloud-lightning
    ("strike", "\u{E57A}"),        // hand-fist
];

pub fn of(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).collect();
    BY_WORD.iter().find(|(word, _)| words.contains(word)).map(|&(_, emblem)| emblem)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use tickwright_arena::markets::printed_cards;
    use tickwright_runtime::Sources;
    use tickwright_world::data::Data;

    use crate::project::STARTER;

    #[test]
    fn each_shipped_card_has_an_emblem_of_its_own() {
        let cards = printed_cards(Data::new(&Sources::default(), &STARTER));
        let emblems: BTreeSet<_> = cards.iter().filter_map(|card| super::of(&card.name)).collect();
        assert_eq!((cards.len(), emblems.len()), (65, 65));
    }
}
