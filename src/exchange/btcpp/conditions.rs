//! Pre- and post-conditions, as nodes around the one that had them.
//!
//! We have no status for a skipped node. Each is given the one with which its parent goes on as if it were absent.

use tickwright_runtime::Node;

use super::Translator;
use super::script::{self, Lua, Names};
use super::xml::Element;
use crate::exchange::nodes::{Building, action, childless, condition, parent, word};
use crate::text::lua_text;

pub const ATTRIBUTES: [&str; 8] = [
    "_failureIf",
    "_successIf",
    "_skipIf",
    "_while",
    "_onSuccess",
    "_onFailure",
    "_onHalted",
    "_post",
];

/// What a skipped node should seem to its parent.
#[derive(Clone, Copy, PartialEq)]
pub enum Skip {
    AsSuccess,
    AsFailure,
    /// Neither is right. It succeeds, with a warning.
    Unsure,
}

impl Skip {
    /// What a node wants of its children, if it is skipped when they all are.
    pub fn within(self, id: &str) -> Option<Self> {
        Some(match (id, self) {
            (
                "Sequence" | "ReactiveSequence" | "SequenceWithMemory" | "SequenceStar"
                | "AsyncSequence",
                _,
            ) => Self::AsSuccess,
            ("Fallback" | "ReactiveFallback" | "AsyncFallback", _) => Self::AsFailure,
            ("Inverter", Self::AsSuccess) => Self::AsFailure,
            ("Inverter", Self::AsFailure) => Self::AsSuccess,
            (
                "Inverter"
                | "ForceSuccess"
                | "ForceFailure"
                | "Repeat"
                | "RetryUntilSuccessful"
                | "Timeout"
                | "Delay"
                | super::xml::GROUP,
                _,
            ) => self,
            _ => return None,
        })
    }

    /// Whether such a node, with all its children skipped, ends as its parent needs without help.
    fn comes_by_itself(self, id: &str) -> bool {
        match id {
            "Inverter" | "Timeout" | "Delay" | super::xml::GROUP => true,
            "Repeat" | "RetryUntilSuccessful" => false,
            "ForceSuccess" => self == Self::AsSuccess,
            "ForceFailure" => self == Self::AsFailure,
            _ => self.within(id) == Some(self),
        }
    }
}

fn script_of<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.get(name).filter(|script| !script.trim().is_empty())
}

fn skips_with_children(element: &Element) -> bool {
    Skip::Unsure.within(element.id()).is_some()
        && !element.children.is_empty()
        && element.children.iter().all(may_be_skipped)
}

pub fn may_be_skipped(element: &Element) -> bool {
    script_of(element, "_skipIf").or(script_of(element, "_while")).is_some()
        || skips_with_children(element)
}

impl Translator<'_> {
    pub(super) fn test(&mut self, element: &Element, attribute: &str) -> Option<Lua> {
        let written = script_of(element, attribute)?;
        self.warn_of_enums(element, written);
        Some(
            script::test(written, self)
                .unwrap_or_else(|why| self.untranslated(element, written, &why)),
        )
    }

    pub(super) fn block(&mut self, element: &Element, attribute: &str) -> Option<String> {
        let written = script_of(element, attribute)?;
        self.warn_of_enums(element, written);
        Some(
            script::block(written, self)
                .unwrap_or_else(|why| self.untranslated(element, written, &why).code),
        )
    }

    fn untranslated(&mut self, element: &Element, written: &str, why: &str) -> Lua {
        self.draft.warn(&element.place, format!("a script cannot be translated, as {why}, and faults until you rewrite it: {written}"));
        Lua::fault(&format!("this script was not translated: {written}"))
    }

    fn warn_of_enums(&mut self, element: &Element, written: &str) {
        let is_shouted = |name: &&str| {
            name.len() > 1
                && name.starts_with(char::is_uppercase)
                && !name.contains(char::is_lowercase)
        };
        for name in script::names_in(written).filter(is_shouted) {
            self.draft.warn(&element.place, format!("`{name}` is taken for a key; if it is an enum from C++, give that key its value as a default"));
        }
    }

    /// When it is skipped on entry.
    fn skipped(&mut self, element: &Element) -> Option<Lua> {
        let own = [
            self.test(element, "_skipIf"),
            self.test(element, "_while").map(Lua::negated),
            self.all_skipped(element),
        ];
        own.into_iter()
            .flatten()
            .reduce(Lua::or)
            .map(|skipped| self.unless_decided(skipped, element))
    }

    fn all_skipped(&mut self, element: &Element) -> Option<Lua> {
        let children = element.children.iter().filter({
            let applies = skips_with_children(element);
            move |_| applies
        });
        children.filter_map(|child| self.skipped(child)).reduce(Lua::and)
    }

    /// `_failureIf` and `_successIf` are asked first.
    fn unless_decided(&mut self, skipped: Lua, element: &Element) -> Lua {
        ["_failureIf", "_successIf"]
            .into_iter()
            .filter_map(|name| self.test(element, name))
            .fold(skipped, |all, test| all.and(test.negated()))
    }

    pub(super) fn conditioned(&mut self, mut node: Node, element: &Element, skip: Skip) -> Node {
        let fails_if = |test: Lua, node| parent("Guard", [node]).with("lua", &*test.negated().code);
        let succeeds_if = |test: Lua, node| parent("Fallback", [condition(&test.code), node]);
        if let Some(test) = self.test(element, "_successIf") {
            node = succeeds_if(test, node);
        }
        if let Some(test) = self.test(element, "_failureIf") {
            node = fails_if(test, node);
        }
        node = self.followed_up(node, element);
        let all = (!skip.comes_by_itself(element.id()) && skip != Skip::Unsure)
            .then(|| self.all_skipped(element))
            .flatten();
        if let Some(test) =
            [self.test(element, "_skipIf"), all].into_iter().flatten().reduce(Lua::or)
        {
            let test = self.unless_decided(test, element);
            node = if skip == Skip::AsFailure {
                fails_if(test, node)
            } else {
                succeeds_if(test, node)
            };
        }
        node = match self.test(element, "_while") {
            Some(test) if skip == Skip::AsFailure => {
                parent("Guard", [node]).with("lua", &*test.code).with("abort", word("Own"))
            }
            Some(test) => {
                parent("WhileDoElse", [condition(&test.code), node, childless("Succeed")])
            }
            None => node,
        };
        if skip == Skip::Unsure && may_be_skipped(element) {
            node = self.draft.flag(node, &element.place, "nothing here stands for being skipped; check that this node's parent does what you meant");
        }
        node
    }

    fn followed_up(&mut self, node: Node, element: &Element) -> Node {
        let halted = self.block(element, "_onHalted").map(|lua| {
            let name = self.make_up("running");
            (lua, format!("bb{}", lua_text::index(&self.key(&name))))
        });
        let post = self.block(element, "_post");
        let [success, failure] = ["_onSuccess", "_onFailure"].map(|name| {
            let ended = halted.as_ref().map(|(_, running)| format!("{running} = false"));
            let lines: Vec<_> =
                [self.block(element, name), post.clone(), ended].into_iter().flatten().collect();
            (!lines.is_empty()).then(|| lines.join("\n"))
        });
        let node = match (
            success.map(|lua| action(&lua)),
            failure.map(|lua| action(&format!("{lua}\nreturn false"))),
        ) {
            (None, None) => node,
            (Some(success), None) => parent("Sequence", [node, success]),
            (None, Some(failure)) => parent("Fallback", [node, failure]),
            (Some(success), Some(failure)) => parent("IfThenElse", [node, success, failure]),
        };
        let Some((lua, running)) = halted else { return node };
        // Only an action hears of a halt, so one runs beside the node. It is also halted when the node ends.
        let watch = format!(
            "{running} = true\nctx:on_halt(function() if {running} then\n{lua}\nend end)\nwhile true do ctx:yield() end"
        );
        parent("Parallel", [action(&watch).with("name", "On halt"), node])
            .with("success", word("Any"))
            .with("failure", word("Any"))
    }
}
