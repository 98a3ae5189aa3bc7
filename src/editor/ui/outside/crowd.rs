//! A game's agents: who they are, what each is doing, and how many are in each branch of their trees.

use std::collections::BTreeMap;

use egui::{Sense, TextEdit, Ui};
use tickwright_runtime::attach::protocol::AgentInfo;

use crate::editor::look::icons;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{ListRow, heading, named};
use crate::editor::worker::{Attachment, Request};
use crate::text::words::{clipped, count};

/// At most this many of the commonest branches are counted.
const MOST_BRANCHES: usize = 12;

#[derive(Default)]
pub struct Crowd {
    filter: String,
    /// The branch whose agents alone are listed.
    branch: Option<String>,
}

/// An agent, as the list has it.
struct Member<'a> {
    agent: &'a AgentInfo,
    name: String,
    branch: &'a str,
    doing: String,
    is_gone: bool,
}

impl<'a> Member<'a> {
    fn of(agent: &'a AgentInfo, is_gone: bool) -> Self {
        let activity = agent.activity.as_ref();
        let name =
            activity.map_or(format!("Entity {}", agent.entity), |activity| activity.name.clone());
        let (branch, doing) =
            match (&agent.fault, activity.filter(|activity| activity.status.is_some())) {
                _ if is_gone => ("Despawned", "despawned".to_owned()),
                (Some(fault), _) => ("Faulted", fault.clone()),
                (_, Some(activity)) => {
                    let mut path = vec![&*activity.branch];
                    path.extend(activity.state.as_deref());
                    path.push(&activity.node);
                    path.dedup();
                    (&*activity.branch, path.join(" › "))
                }
                (_, None) => (&*agent.tree, agent.tree.clone()),
            };
        Self { agent, name, branch, doing, is_gone }
    }

    /// Whether every word of the filter is in the agent's name, its tree or what it is doing.
    fn matches(&self, filter: &str) -> bool {
        let known = format!("{} {} {}", self.name, self.agent.tree, self.doing).to_lowercase();
        filter.to_lowercase().split_whitespace().all(|word| known.contains(word))
    }
}

impl Crowd {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, attachment: &Attachment) {
        let listed = attachment.agents.len();
        let part = if listed < attachment.total {
            format!("The first {listed} of ")
        } else {
            String::new()
        };
        ui.horizontal(|ui| {
            heading(ui, &format!("{part}{}", count(attachment.total, "agent")));
            let field = TextEdit::singleline(&mut self.filter)
                .hint_text("Filter by name, tree, state or node");
            named(ui.add(field.desired_width(f32::INFINITY)), "Filter the agents", "");
        });
        let living = attachment.agents.iter().map(|agent| Member::of(agent, false));
        let gone = attachment.gone.iter().rev().map(|agent| Member::of(agent, true));
        let mut members: Vec<_> =
            living.chain(gone).filter(|member| member.matches(&self.filter)).collect();
        self.branches(ui, &members);
        members.retain(|member| self.branch.as_ref().is_none_or(|branch| branch == member.branch));
        if members.is_empty() && listed > 0 {
            ui.weak("No agent fits the filter now.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = egui::ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, ListRow::HEIGHT, members.len(), |ui, rows| {
            for member in &members[rows] {
                row(ui, cx, attachment, member);
            }
        });
    }

    fn branches(&mut self, ui: &mut Ui, members: &[Member<'_>]) {
        let mut counts = BTreeMap::<&str, usize>::new();
        for member in members {
            *counts.entry(member.branch).or_default() += 1;
        }
        let mut counts: Vec<_> =
            counts.into_iter().map(|(branch, count)| (branch.to_owned(), count)).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts.truncate(MOST_BRANCHES);
        // The chosen branch stays listed when it empties, or it could not be deselected.
        let is_missing = |chosen: &String| counts.iter().all(|(branch, _)| branch != chosen);
        counts.extend(self.branch.clone().filter(is_missing).map(|chosen| (chosen, 0)));
        counts.sort();
        ui.horizontal_wrapped(|ui| {
            for (branch, count) in counts {
                let is_chosen = self.branch.as_ref() == Some(&branch);
                let chip = egui::Button::new(format!("{}: {count}", clipped(&branch, 24)))
                    .selected(is_chosen);
                if ui
                    .add(chip.corner_radius(10))
                    .on_hover_text("List only the agents in this branch")
                    .clicked()
                {
                    self.branch = (!is_chosen).then_some(branch);
                }
            }
        });
    }
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, attachment: &Attachment, member: &Member<'_>) {
    let theme = cx.theme;
    let icon = match member.agent.fault {
        _ if member.is_gone => (theme.muted(), icons::SKULL),
        Some(_) => (theme.red(), icons::BUG),
        None => (theme.blue(), icons::PERSON),
    };
    let selected = attachment.watched.as_ref().is_some_and(|watched| watched.id == member.agent.id);
    let row = ListRow { icon, title: &member.name, detail: &member.doing, selected };
    let response = row.show(ui, theme, Sense::click()).on_hover_ui(|ui| {
        ui.label(&member.doing);
        ui.weak(format!(
            "Entity {}, with the tree {}. Click to watch it.",
            member.agent.entity, member.agent.tree
        ));
    });
    if response.clicked() {
        cx.ask(Request::Follow(member.agent.id));
    }
}
