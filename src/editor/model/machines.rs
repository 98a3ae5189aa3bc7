//! A state machine as states and arrows, read from a tree's rows.

use tickwright_runtime::{Kind, Literal, Node};

use super::{Outline, Spot};

/// States and transitions go by their rows.
pub struct Machine {
    pub row: usize,
    pub states: Vec<usize>,
    pub arrows: Vec<Arrow>,
}

/// Its ends are places among the states. One that leads nowhere has no `to`, and one from any state no `from`.
pub struct Arrow {
    pub row: usize,
    pub from: Option<usize>,
    pub to: Option<usize>,
}

impl Machine {
    /// The innermost that holds a row, or else the tree's first.
    pub fn around(outline: &Outline, row: Option<usize>) -> Option<Self> {
        let mut candidates =
            row.into_iter().flat_map(|row| outline.lineage(row)).chain(0..outline.rows.len());
        let row = candidates.find(|&row| outline.rows[row].node.kind() == "StateMachine")?;
        let of_kind = |parent, kind| {
            outline.children(parent).filter(move |&child| outline.rows[child].node.kind() == kind)
        };
        let states: Vec<_> = of_kind(row, "State").collect();
        let owners = [(None, row)]
            .into_iter()
            .chain(states.iter().enumerate().map(|(place, &state)| (Some(place), state)));
        let target = |row: usize| {
            states.iter().position(|&state| {
                outline.rows[state].node.text("name").unwrap_or_default()
                    == outline.rows[row].node.text("to").unwrap_or_default()
            })
        };
        let arrows = owners
            .flat_map(|(from, owner)| of_kind(owner, "Transition").map(move |row| (row, from)));
        Some(Self {
            arrows: arrows.map(|(row, from)| Arrow { row, from, to: target(row) }).collect(),
            row,
            states,
        })
    }

    /// After the transitions that its owner has. It waits for a test to be written, and is never taken until then.
    pub fn new_transition(
        &self,
        outline: &Outline,
        from: Option<usize>,
        to: usize,
    ) -> Option<(Spot, Node)> {
        let owner = from.map_or(self.row, |from| self.states[from]);
        let mut node = Node::new(Kind::named("Transition")?);
        node.set_field("to", outline.rows[self.states[to]].node.field("name").cloned());
        node.set_field("lua", Some("false".into()));
        let index = self
            .arrows
            .iter()
            .rfind(|arrow| arrow.from == from)
            .map_or(0, |last| outline.rows[last.row].index + 1);
        Some((Spot { parent: Some(outline.rows[owner].id.clone()), index }, node))
    }

    pub fn new_state(&self, outline: &Outline) -> Option<(Spot, Node)> {
        let is_free = |name: &String| {
            self.states.iter().all(|&state| outline.rows[state].node.text("name") != Some(name))
        };
        let mut node = Node::new(Kind::named("State")?);
        node.set_field(
            "name",
            Some(
                (self.states.len() + 1..)
                    .map(|number| format!("state {number}"))
                    .find(is_free)?
                    .as_str()
                    .into(),
            ),
        );
        Some((outline.under(self.row), node))
    }
}

/// If this node is a state that is being renamed: the row of each transition to it, and its new `to`. A name that another
/// state has takes none along, since they could not be told apart afterwards.
pub(super) fn retargeted(
    outline: &Outline,
    id: &str,
    name: Option<&Literal>,
) -> Vec<(usize, Literal)> {
    let row = outline.find(id);
    let name = name.and_then(Literal::as_text).unwrap_or_default();
    let Some(machine) = Machine::around(outline, row) else { return Vec::new() };
    let own = machine.states.iter().position(|&state| Some(state) == row);
    let is_taken =
        machine.states.iter().any(|&state| outline.rows[state].node.text("name") == Some(name));
    machine
        .arrows
        .iter()
        .filter(|arrow| own.is_some() && arrow.to == own && !is_taken)
        .map(|arrow| (arrow.row, name.into()))
        .collect()
}
