//! Built-in nodes that we lack, spelt with the source's own simpler ones before translation.

use super::Translator;
use super::keys::named_by;
use super::xml::{Element, GROUP};

impl Translator<'_> {
    pub(super) fn rewrite(&mut self, element: &mut Element) {
        element.children.iter_mut().for_each(|child| self.rewrite(child));
        if let Some(known) = super::built_in::other_case(element.id())
            .filter(|_| !element.children.is_empty() && !self.models.contains_key(element.id()))
        {
            self.draft.warn(&element.place, format!("`{}` is taken for `{known}`", element.id()));
            element.tag = known.to_owned();
        }
        if let Some(simpler) = self.simpler(element) {
            (element.tag, element.children) = (GROUP.to_owned(), vec![simpler]);
            element.attributes.retain(|(name, _)| name == "name" || name.starts_with('_'));
        }
    }

    fn simpler(&mut self, element: &mut Element) -> Option<Element> {
        let id = element.id().to_owned();
        let place = element.place.clone();
        let new = |tag, attributes: &[(&str, &str)], children| {
            Element::new(tag, attributes, children, &place)
        };
        let ports: Vec<_> =
            element.ports().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let port =
            |name: &str| ports.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str());
        let takes = |known: &[&str]| ports.iter().all(|(name, _)| known.contains(&name.as_str()));
        let operand = |name: &str, is_text: bool| {
            let value = port(name)?;
            let quote = ['\'', '"'].into_iter().find(|quote| !value.contains(*quote))?;
            let constant = if is_text {
                Some(format!("{quote}{value}{quote}"))
            } else {
                Some(value.to_owned())
                    .filter(|value| super::constant(value, None).as_text().is_none())
            };
            named_by(name, value).map_or(constant, |key| {
                Some(key.to_owned()).filter(|key| super::script::names_in(key).eq([key.as_str()]))
            })
        };
        let has_one = element.children.len() == 1;
        let skips_then = port("then_skip").is_none() || element.is_true("then_skip");
        let mut children = || std::mem::take(&mut element.children);
        Some(match id.as_str() {
            // The first editor put this above every tree.
            "Root" if has_one && takes(&[]) => children().pop()?,
            "RunOnce" if has_one && takes(&["then_skip"]) && skips_then => {
                let key = self.make_up("ran");
                new(GROUP, &[("_skipIf", &key), ("_post", &format!("{key} := true"))], children())
            }
            "RunOnce" if has_one && takes(&["then_skip"]) => {
                let key = self.make_up("result");
                let [succeeded, failed, succeed, fail] =
                    ["== 'success'", "== 'failure'", ":= 'success'", ":= 'failure'"]
                        .map(|rest| format!("{key} {rest}"));
                new(
                    GROUP,
                    &[
                        ("_successIf", &succeeded),
                        ("_failureIf", &failed),
                        ("_onSuccess", &succeed),
                        ("_onFailure", &fail),
                    ],
                    children(),
                )
            }
            "Precondition" if has_one && takes(&["if", "else"]) => {
                let test = port("if")?;
                let otherwise = port("else").unwrap_or("FAILURE");
                let negated = format!(
                    "!({})",
                    test.trim_end_matches(|c: char| c == ';' || c.is_whitespace())
                );
                let wait = new(
                    "RetryUntilSuccessful",
                    &[("num_attempts", "-1")],
                    vec![new("ScriptCondition", &[("code", test)], Vec::new())],
                );
                match otherwise.trim() {
                    "FAILURE" => new(GROUP, &[("_failureIf", &negated)], children()),
                    "SUCCESS" => new(GROUP, &[("_successIf", &negated)], children()),
                    "SKIPPED" => new(GROUP, &[("_skipIf", &negated)], children()),
                    "RUNNING" => new("Sequence", &[], [vec![wait], children()].concat()),
                    _ => return None,
                }
            }
            "ParallelAll" if takes(&["max_failures"]) => {
                let most = port("max_failures")
                    .map_or(Some("1".to_owned()), |_| operand("max_failures", false))?;
                let key = self.make_up("failures");
                let all = children();
                let most = most
                    .parse::<i64>()
                    .ok()
                    .filter(|most| *most < 0)
                    .map_or(most, |most| (all.len() as i64 + 1 + most).to_string());
                let counted = |child| {
                    new(
                        "ForceSuccess",
                        &[],
                        vec![new(GROUP, &[("_onFailure", &format!("{key} += 1"))], vec![child])],
                    )
                };
                let steps = vec![
                    new("Script", &[("code", &format!("{key} := 0"))], Vec::new()),
                    new("Parallel", &[], all.into_iter().map(counted).collect()),
                    new("ScriptCondition", &[("code", &format!("{key} < {most}"))], Vec::new()),
                ];
                new("Sequence", &[], steps)
            }
            "BlackboardCheckInt"
            | "BlackboardCheckDouble"
            | "BlackboardCheckBool"
            | "BlackboardCheckString"
                if has_one && takes(&["value_A", "value_B", "return_on_mismatch"]) =>
            {
                let is_text = id.ends_with("String");
                let test =
                    format!("{} == {}", operand("value_A", is_text)?, operand("value_B", is_text)?);
                let otherwise = match port("return_on_mismatch").unwrap_or("FAILURE").trim() {
                    "FAILURE" => new("AlwaysFailure", &[], Vec::new()),
                    "SUCCESS" => new("AlwaysSuccess", &[], Vec::new()),
                    "RUNNING" => new(
                        "KeepRunningUntilFailure",
                        &[],
                        vec![new("AlwaysSuccess", &[], Vec::new())],
                    ),
                    _ => return None,
                };
                new(
                    "WhileDoElse",
                    &[],
                    [
                        vec![new("ScriptCondition", &[("code", &test)], Vec::new())],
                        children(),
                        vec![otherwise],
                    ]
                    .concat(),
                )
            }
            _ => return None,
        })
    }
}
