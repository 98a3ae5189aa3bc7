//! `LoopInt` and its kin, which take one item of a queue on each tick.

use tickwright_runtime::{Literal, Node};

use super::Translator;
use super::conditions::ending;
use super::facts::{Clue, Holding, Use, spelt};
use super::lua::bb;
use super::skipping::Skip;
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;
use crate::exchange::nodes::{Building, childless, parent};

impl Translator<'_> {
    pub(super) fn queue_loop(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        let ty = match element.id() {
            "LoopBool" => Type::Bool,
            "LoopInt" => Type::Whole,
            "LoopDouble" => Type::Real,
            _ => Type::Text,
        };
        let written = element.get("queue")?;
        let when_empty = element.get("if_empty").unwrap_or("SUCCESS").trim();
        let last = ending(when_empty, skip)?;
        let item = self.key_in_port(element, "value").unwrap_or_else(|| {
            let name = self.make_up("item");
            self.key(&name)
        });
        self.learnt.types.note(&item, Clue::Given(ty));
        for used in [Use::Initialised, Use::Changed, Use::MayNotBePositive] {
            self.learnt.entries.note(&item, used);
        }
        // Booleans are kept as numbers in a key that holds numbers too.
        let kept_as =
            if ty == Type::Bool { self.known.holding(&item).ty().min(Type::Whole) } else { ty };
        let list = match self.key_in_port(element, "queue") {
            Some(queue) => self.queue_in(&queue, kept_as, element),
            None => {
                let items = written.split_terminator(';').map(|item| constant(item, kept_as));
                Literal::List(items.collect::<Option<_>>()?)
            }
        };
        let child = self.never_reset(&element.children[0], &Skip::SUCCEEDS);
        let pause = parent("Repeat", [childless("Succeed")])
            .with("times", Literal::Number(2.0))
            .with("name", "Wait a tick");
        let node = parent("ForEach", [parent("Sequence", [child, pause])])
            .with("list", list)
            .with("into", &*item.name);
        Some(if when_empty == "SUCCESS" { node } else { parent("Sequence", [node, last]) })
    }

    /// Gives the source of the items that a key holds, as a list or as text such as `1;2;3`.
    fn queue_in(&mut self, queue: &KeyId, ty: Type, element: &Element) -> Literal {
        self.learnt.types.note(queue, Clue::ReadAsText);
        if self.known.holding(queue) != Holding::Plain(Type::Text) {
            let why = format!(
                "this loop now goes through `{}` as it was on entry, and leaves it full",
                queue.name
            );
            self.draft.warn(&element.place, why);
            return Literal::key(&queue.name);
        }
        let item = match ty {
            Type::Text => "item",
            Type::Bool => "item == \"1\" or item:lower() == \"true\"",
            _ if element.id() == "LoopBool" => {
                "tonumber(item) or item:lower() == \"true\" and 1 or 0"
            }
            Type::Whole => "(math.modf(tonumber(item)))",
            _ => "tonumber(item)",
        };
        let lua = format!(
            "(function()\n  local items = {{}}\n  \
            for item in ({} or \"\"):gsub(\"[^;]$\", \"%0;\"):gmatch(\"([^;]*);\") do\n    \
            items[#items + 1] = {item}\n  end\n  return items\nend)()",
            bb(&queue.name)
        );
        Literal::call("Lua", [Literal::Text(lua)])
    }
}

fn constant(item: &str, ty: Type) -> Option<Literal> {
    if ty == Type::Text {
        return Some(item.into());
    }
    let (_, value) = spelt(item.trim())?;
    Some(match ty {
        Type::Bool => Literal::Bool(value != 0.0),
        Type::Whole => Literal::Number(value.trunc()),
        _ => Literal::Number(value),
    })
}
