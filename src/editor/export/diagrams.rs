//! A tree as the text of a Graphviz or a Mermaid diagram, labelled as on the canvas.

use tickwright_runtime::{Document, tree_name};

use crate::editor::model::{Outline, label};

struct Shape {
    lines: Vec<String>,
    is_condition: bool,
    is_leaf: bool,
    is_disabled: bool,
    /// The index of the node's parent, with the role that the node has in it.
    parent: Option<(usize, Option<String>)>,
}

fn shapes(document: &Document) -> Vec<Shape> {
    let outline = Outline::of(document);
    let shape = |(index, row): (usize, &crate::editor::model::Row)| Shape {
        lines: [label::title(&row.node).to_owned(), label::summary(&row.node)]
            .into_iter()
            .filter(|line| !line.is_empty())
            .collect(),
        is_condition: row.node.kind() == "Condition",
        is_leaf: row.node.children().is_empty(),
        is_disabled: row.node.is_disabled(),
        parent: row.parent.map(|parent| (parent, label::role(&outline, index))),
    };
    outline.rows.iter().enumerate().map(shape).collect()
}

pub fn graphviz(path: &str, document: &Document, top_down: bool) -> String {
    let escaped = |text: &str| {
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace(char::is_control, " ")
    };
    let mut lines = vec![
        format!("digraph \"{}\" {{", escaped(&tree_name(path))),
        format!("  graph [rankdir={}, ordering=out];", if top_down { "TB" } else { "LR" }),
        "  node [shape=box, fontname=\"sans-serif\"];".to_owned(),
    ];
    for (index, shape) in shapes(document).iter().enumerate() {
        let label = shape.lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\\n");
        let look = match shape {
            Shape { is_disabled: true, .. } => ", style=dashed",
            Shape { is_condition: true, .. } => ", shape=ellipse",
            Shape { is_leaf: true, .. } => ", style=rounded",
            _ => "",
        };
        lines.push(format!("  n{index} [label=\"{label}\"{look}];"));
        lines.extend(shape.parent.iter().map(|(parent, role)| {
            format!(
                "  n{parent} -> n{index} [label=\"{}\"];",
                escaped(role.as_deref().unwrap_or_default())
            )
        }));
    }
    lines.join("\n") + "\n}\n"
}

pub fn mermaid(document: &Document, top_down: bool) -> String {
    // Quotes do not keep Mermaid from reading HTML, Markdown and directives, so signs go as their numbers.
    let is_plain = |c: char| c.is_alphanumeric() || " .,_-".contains(c);
    let escaped = |text: &str| {
        text.chars()
            .map(|c| if is_plain(c) { c.to_string() } else { format!("#{};", c as u32) })
            .collect::<String>()
    };
    let mut lines = vec![format!("flowchart {}", if top_down { "TD" } else { "LR" })];
    for (index, shape) in shapes(document).iter().enumerate() {
        let label = shape.lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("<br/>");
        let (open, close) = match shape {
            Shape { is_condition: true, .. } => ("([", "])"),
            Shape { is_leaf: true, .. } => ("(", ")"),
            _ => ("[", "]"),
        };
        lines.push(format!("  n{index}{open}\"{label}\"{close}"));
        if let Some((parent, role)) = &shape.parent {
            let role = role
                .as_deref()
                .filter(|role| !role.is_empty())
                .map(|role| format!("|\"{}\"|", escaped(role)))
                .unwrap_or_default();
            lines.push(format!(
                "  n{parent} {}{role} n{index}",
                if shape.is_disabled { "-.->" } else { "-->" }
            ));
        }
    }
    lines.join("\n") + "\n"
}
