use rand::{RngExt, SeedableRng};
use tickwright_arena::Worlds;
use tickwright_runtime::FileKind;

use super::script::Suggestion;
use super::*;
use crate::project::{self, STARTER, Template};

const PATH: &str = "scripts/mine.lua";
const HELPER: &str = "local M = {}\n\n-- The dearest of some cards.\n---@param cards Card[]\nfunction M.dearest(cards) return cards[1] end\n\nreturn M\n";

/// Gives what is asked of a script, in which `|` marks the caret.
fn at_caret<T>(marked: &str, ask: impl FnOnce(&Surroundings<'_>, &Script, usize) -> T) -> T {
    let manifests: Vec<_> =
        Worlds::built_in().iter().map(|world| world.api().manifest().clone()).collect();
    let text = marked.replace('|', "");
    let scripts = [(PATH, &*text), ("scripts/lib/cards.lua", HELPER)].into();
    let around = Surroundings { manifests: manifests.iter().collect(), keys: Vec::new(), scripts };
    ask(&around, &around.read(PATH, &text), marked.find('|').unwrap_or(0))
}

fn offered(marked: &str) -> Vec<String> {
    let written = |one: Suggestion| format!("{}|{}", one.writes.0, one.writes.1);
    at_caret(marked, |_, script, caret| {
        script.complete(caret, false).suggestions.into_iter().map(written).collect()
    })
}

fn in_leaf(body: &str) -> String {
    format!(
        "action('a', {{\n params = {{ limit = {{ type = 'integer', doc = 'The most.' }} }},\n run = function(c, given)\n{body}\n end,\n}})"
    )
}

#[test]
fn completion_follows_types_through_locals_loops_lists_and_modules() {
    for (body, wanted) in [
        ("c.world:playa|", &[":playable()|"][..]),
        ("c.world.playa|", &[":playable()|"]),
        ("c.world:bu|", &[":buy(|)"]),
        ("c.world:bu|(1)", &[":buy|"]),
        ("local w = c.world\nfor _, x in ipairs(w:hand()) do\n if x.co|\nend", &[".cost|"]),
        ("local best\nbest = c.world:board()[1]\nreturn best.att|", &[".attack|"]),
        ("local kept = {}\ntable.insert(kept, c.world:me())\nkept[1].capi|", &[".capital|"]),
        ("local cards = require('lib.cards')\ncards.dearest({}).wor|", &[".worth|"]),
        ("return given.|", &[".limit|"]),
        ("c.world:moves('bo|')", &["borrow|"]),
        ("c.world:make({ amo| })", &["amount = |"]),
        ("do local hidden = 1 end\nlocal hiding = 2\nhid|", &["hiding|"]),
        ("math.flo|", &[".floor(|)"]),
        ("-- c.world:playa|", &[]),
        ("local ending = 1\nif ending then end|", &[]),
    ] {
        assert_eq!(offered(&in_leaf(body)), wanted, "{body}");
    }
}

#[test]
fn a_script_gets_the_world_whose_calls_it_makes() {
    assert_eq!(offered(&in_leaf("c.world:end_tu|")), [":end_turn()|"]);
    assert!(offered(&in_leaf("c.world:can_see(1)\nc.world:end_tu|")).is_empty());
}

#[test]
fn help_names_the_argument_at_the_caret_and_is_silent_within_a_leaf() {
    let help = |body| at_caret(&in_leaf(body), |_, script, caret| script.signature_help(caret));
    let buying = help("c.world:buy(c.world:hand()[1], |)").unwrap();
    assert_eq!(&buying.usage[buying.current], "target: Card|integer?");
    assert_eq!(buying.doc, "For a card that is aimed.");
    assert_eq!(help("local a = |1"), None);
    let hovered = at_caret(&in_leaf("require('lib.cards').dea|rest({})"), |_, script, at| {
        script.describe(at).unwrap()
    });
    assert_eq!(
        (&*hovered.usage, &*hovered.doc),
        ("dearest(cards): Card", "The dearest of some cards.")
    );
}

#[test]
fn uses_are_of_one_declaration_and_not_of_its_namesakes() {
    let uses = |marked| {
        at_caret(marked, |around, script, at| {
            let uses = around.uses(PATH, script.origin(at).unwrap());
            let mut lines: Vec<_> = uses
                .iter()
                .map(|&(path, at)| {
                    format!("{path}:{}", around.scripts[path][..at].matches('\n').count() + 1)
                })
                .collect();
            lines.dedup();
            lines.join(" ")
        })
    };
    assert_eq!(
        uses("local a = 1\ndo local a = 2\nprint(a) end\nprint(|a)"),
        "scripts/mine.lua:1 scripts/mine.lua:4"
    );
    assert_eq!(
        uses("local dearest = 1\nrequire('lib.cards').dear|est()"),
        "scripts/lib/cards.lua:5 scripts/mine.lua:2"
    );
}

#[test]
fn near_misses_are_warned_of_and_fields_of_ones_own_are_not() {
    let warned = |body: &str| {
        let found = at_caret(&in_leaf(body), |around, _, _| around.lint(&[]));
        found
            .iter()
            .map(|one| format!("{}; {}", one.message(), one.help().unwrap()))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(
        warned("local card = c.world:hand()[1]\nreturn card.cots"),
        "`cots` is not a field of Card; did you mean `cost`?"
    );
    assert_eq!(
        warned("local function price(card) return card.cots end"),
        "`cots` is not a field of Card; did you mean `cost`?"
    );
    assert_eq!(
        warned("return given.limti"),
        "`limti` is not a field of this table; did you mean `limit`?"
    );
    assert!(warned("require('lib.cards').deerest()").contains("did you mean `dearest`?"));
    assert!(warned("return c.world.me.health").starts_with("`me` is a method"));
    for fine in [
        "local card = c.world:hand()[1]\ncard.costs = 1\nreturn card.costs",
        "local function f(card) return card.costs end\nf({ costs = 1 })",
        "return c.world:hand()[1].flavour",
        "return pcall(c.world.me, c.world), c.world.me(c.world)",
    ] {
        assert_eq!(warned(fine), "", "{fine}");
    }
}

#[test]
fn no_template_gets_a_warning() {
    for template in <Template as clap::ValueEnum>::value_variants() {
        let sources = template.sources(&Worlds::built_in());
        let manifests = project::arena(&Worlds::built_in(), &sources).manifests();
        assert_eq!(Surroundings::of(&sources, &manifests).lint(&[]), []);
    }
}

#[test]
fn any_piece_of_a_script_can_be_read_and_asked_about() {
    let mut luck = rand_pcg::Pcg32::seed_from_u64(22);
    let around = Surroundings::of(&STARTER, &[]);
    let nested = ["(", "{", "do ", "f(function() ", "a.b[", "---@type (\n"]
        .map(|opener| opener.repeat(5000));
    let scripts = STARTER.files(FileKind::Script).map(|(_, text)| text.unwrap());
    for whole in scripts.chain(nested.iter().map(String::as_str)) {
        let [start, gap, end] = {
            let mut cuts =
                [(); 3].map(|()| whole.floor_char_boundary(luck.random_range(0..=whole.len())));
            cuts.sort_unstable();
            cuts
        };
        let text = [&whole[..start], &whole[gap..end]].concat();
        let script = around.read(PATH, &text);
        let completion = script.complete(start, true);
        assert!(completion.span.end == start && text.get(completion.span).is_some());
        assert!(
            script.signature_help(start).is_none_or(|help| help.usage.get(help.current).is_some())
        );
    }
}
