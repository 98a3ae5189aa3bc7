//! What each kind of node means by its result, and by passing over a child.

use tickwright_runtime::Status;

use super::Why;
use super::evidence::rounded;
use crate::replay::Note;

impl Why<'_> {
    fn was_forced(&self, node: usize) -> bool {
        self.notes.contains(&(node, Note::Forced))
    }

    /// The node, at or under one that was ticked, whose result settled that one's.
    pub(super) fn culprit(&self, node: usize) -> usize {
        let decider = |&node: &usize| {
            let tried = self.tried(node);
            let status = self.statuses[node];
            match self.kind(node) {
                "Parallel" | "ReactiveParallel" => {
                    tried.into_iter().rfind(|&child| self.statuses[child] == status)
                }
                // What there is to say of these is whom they chose.
                "PickBest" if status == Some(Status::Success) => None,
                _ => tried.last().copied(),
            }
        };
        std::iter::successors(Some(node), decider).last().unwrap_or(node)
    }

    /// "“Finish it” failed, because “has_lethal” was false". `with_values` adds what that went by.
    pub(super) fn outcome(&self, node: usize, with_values: bool) -> String {
        let culprit = self.culprit(node);
        let values = if with_values { self.values(culprit) } else { String::new() };
        let is_own_transition =
            self.kind(culprit) == "Transition" && self.tree.nodes[culprit].parent == Some(node);
        if culprit == node || is_own_transition {
            return format!("{}{values}", self.deed(culprit));
        }
        let is_fallback = self.kind(node).contains("Fallback")
            && self.statuses[node] == Some(Status::Failure)
            && self.tried(node).len() > 1;
        let link = match self.statuses[node] {
            _ if is_fallback => " in every branch; in the last,",
            Some(Status::Failure | Status::Fault) => ", because",
            _ => ":",
        };
        format!(
            "{} {}{link} {}{values}",
            self.name(node),
            verb(self.statuses[node]),
            self.deed(culprit)
        )
    }

    /// Lists the values that a node went by, in brackets, to follow what it did.
    fn values(&self, node: usize) -> String {
        const MOST: usize = 3;
        // Scores sum up the many answers that they were worked out from.
        let mut inputs = self.inputs(node, self.candidates(node).is_empty());
        if inputs.len() > MOST {
            inputs.splice(MOST.., ["…".to_owned()]);
        }
        if inputs.is_empty() { String::new() } else { format!(" ({})", inputs.join("; ")) }
    }

    /// What a node did of its own accord.
    fn deed(&self, node: usize) -> String {
        let status = self.statuses[node];
        let run = self.run_of(node);
        let reason = run.iter().rev().find_map(|(.., note)| match note {
            Note::Reason(reason) => Some(reason),
            _ => None,
        });
        let task = run.iter().rev().find_map(|(.., note)| match note {
            Note::Failed(task, why) => Some(format!("the world failed `{task}`: {why}")),
            Note::Completed(task, _) => Some(format!("the world completed `{task}`")),
            _ => None,
        });
        let fault =
            self.replay.moments[self.at].fault.as_ref().filter(|_| status == Some(Status::Fault));
        let failed = status == Some(Status::Failure);
        if self.kind(node) == "Transition" && fault.is_none() {
            return self.transition(node, !failed);
        }
        let trigger = self.tree.nodes[node].trigger.as_ref();
        let deed = match (self.kind(node), &self.candidates(node)[..]) {
            _ if self.was_forced(node) => {
                format!("was forced to {}", if failed { "fail" } else { "succeed" })
            }
            _ if let Some(fault) = fault => format!("faulted: {}", fault.1.diagnostic.message()),
            ("Action" | "PickBest", _) if !self.tells_values => verb(status).to_owned(),
            _ if let Some(reason) = reason.filter(|_| self.tells_values) => {
                format!("{}: {reason}", verb(status))
            }
            ("Action", _) if let Some(task) = task.filter(|_| status != Some(Status::Running)) => {
                format!("{}: {task}", verb(status))
            }
            ("Condition", _) => format!("was {}", !failed),
            ("PickBest", []) if failed => "had nothing to choose from".to_owned(),
            ("PickBest", [(only, None)]) => format!("ruled out its one candidate, {only}"),
            ("PickBest", all @ [(_, None), ..]) => {
                format!("ruled out all {} candidates", all.len())
            }
            ("PickBest", [(best, Some(score)), (next, Some(other)), ..]) => {
                format!(
                    "chose {best} at {}, over {next} at {}",
                    rounded(*score, Some(*other)),
                    rounded(*other, Some(*score))
                )
            }
            ("PickBest", [(best, Some(score)), ..]) => {
                format!("chose {best} at {}", rounded(*score, None))
            }
            ("ForEach", _) if status == Some(Status::Success) => "had an empty list".to_owned(),
            ("Guard", _) if failed => match trigger.and_then(|trigger| trigger.cause(false)) {
                Some(cause) => format!("did not hold, as {cause}"),
                None => "did not hold".to_owned(),
            },
            ("Cooldown", _) if failed => "was still cooling down".to_owned(),
            ("Limit" | "MaxTries", _) if failed => "had used up its tries".to_owned(),
            ("Chance", _) if failed => "lost its roll".to_owned(),
            ("Timeout", _) if failed => "ran out of time".to_owned(),
            ("Utility", _) if failed => "ruled out every branch".to_owned(),
            ("Switch", _) if failed => "had no case for its key".to_owned(),
            ("Subtree", _) if failed => "had no tree named by its key".to_owned(),
            ("Delay" | "Wait" | "WaitForEvent", _) if status == Some(Status::Running) => {
                "is still waiting".to_owned()
            }
            _ => verb(status).to_owned(),
        };
        format!("{} {deed}", self.name(node))
    }

    /// Says what kept a node from being ticked, and gives the node that is to blame.
    pub(super) fn obstacle(&self, node: usize) -> (String, usize) {
        let opening = format!(
            "{} {}",
            self.name(node),
            if self.notes.contains(&(node, Note::Halted)) { "was halted" } else { "did not run" }
        );
        let branch = self
            .tree
            .lineage(node)
            .take_while(|&above| self.statuses[above].is_none())
            .last()
            .unwrap_or(node);
        let Some(parent) = self.tree.nodes[branch].parent else { return (opening, node) };
        let (reason, culprit) = self.why_skipped(parent, branch);
        (format!("{opening}, because {reason}"), culprit)
    }

    /// Says why `parent` was ticked and its child `branch` was not, and gives the node that is to blame.
    fn why_skipped(&self, parent: usize, branch: usize) -> (String, usize) {
        let tried = self.tried(parent);
        let within = self.name(parent);
        let Some(&last) = tried.last() else {
            return match self.utility(branch) {
                Some(None) => (format!("its score ruled it out{}", self.values(branch)), branch),
                _ => (format!("{}{}", self.deed(parent), self.values(parent)), parent),
            };
        };
        let rival = self.name(last);
        let outcome = self.outcome(last, true);
        match self.kind(parent) {
            _ if self.statuses[last] == Some(Status::Fault) => (outcome, self.culprit(last)),
            "Utility" => self.why_outscored(parent, branch, last),
            "StateMachine" => {
                let entry = self.entry_into(last).map(|entry| format!(" ({entry})"));
                let entry = entry.unwrap_or_default();
                (format!("{within} is in the state {rival}{entry}"), last)
            }
            "State" if self.kind(last) == "Transition" => (outcome, last),
            "State" => (format!("it waits for the body of {within} to end in its way"), last),
            "Switch" | "Subtree" => {
                (format!("{within} went to {rival}{}", self.values(parent)), parent)
            }
            "IfThenElse" | "WhileDoElse" if self.statuses[parent + 1] == Some(Status::Running) => {
                (format!("the test of {within} has no answer yet: {outcome}"), self.culprit(last))
            }
            "IfThenElse" | "WhileDoElse" if tried[0] == parent + 1 => {
                let test = self.outcome(tried[0], true);
                (format!("the test of {within} went the other way: {test}"), self.culprit(tried[0]))
            }
            "IfThenElse" => (format!("{within} had already chosen {rival}"), parent),
            "RandomFallback" | "RandomSequence" => {
                (format!("{within} drew {rival} first: {outcome}"), self.culprit(last))
            }
            _ if branch < tried[0] => {
                let name = self.name(branch);
                (format!("{within} was past it, having finished {name} in an earlier tick"), parent)
            }
            "Parallel" | "ReactiveParallel" => {
                (format!("{within} no longer needed it: {outcome}"), self.culprit(last))
            }
            // What let a rival branch through is its conditions, more than its last action.
            kind if kind.contains("Fallback") => {
                let gate = self.tried(last).into_iter().find(|&child| {
                    self.kind(child) == "Condition" && self.statuses[child] == Some(Status::Success)
                });
                match gate {
                    Some(gate) => (
                        format!(
                            "{rival} comes first and {}: {}",
                            verb(self.statuses[last]),
                            self.outcome(gate, true)
                        ),
                        gate,
                    ),
                    None => {
                        (format!("an earlier branch took the tick: {outcome}"), self.culprit(last))
                    }
                }
            }
            _ if self.statuses[last] == Some(Status::Success) => {
                (format!("{within} leaves its next child to the next tick"), parent)
            }
            _ => (outcome, self.culprit(last)),
        }
    }

    /// Says why a `Utility` ran its child `chosen` and not `branch`, and gives the node that is to blame.
    fn why_outscored(&self, parent: usize, branch: usize, chosen: usize) -> (String, usize) {
        let name = self.name(branch);
        match (self.utility(branch), self.utility(chosen).flatten()) {
            (Some(Some(ours)), Some(theirs)) => {
                let edge = if theirs < ours {
                    ", and inertia or temperature made up the gap"
                } else if theirs == ours {
                    ", and comes first"
                } else {
                    ""
                };
                let reason = format!(
                    "{} scored {} to {} for {name}{edge}{}",
                    self.name(chosen),
                    rounded(theirs, Some(ours)),
                    rounded(ours, Some(theirs)),
                    self.values(branch)
                );
                (reason, parent)
            }
            (Some(None), _) => {
                (format!("the score of {name} ruled it out{}", self.values(branch)), branch)
            }
            _ => (format!("{name} has already run and failed under {}", self.name(parent)), parent),
        }
    }
}

fn verb(status: Option<Status>) -> &'static str {
    match status {
        Some(Status::Success) => "succeeded",
        Some(Status::Failure) => "failed",
        Some(Status::Running) => "is running",
        Some(Status::Fault) => "faulted",
        None => "did not run",
    }
}
