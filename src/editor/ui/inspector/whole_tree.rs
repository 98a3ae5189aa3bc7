//! What the inspector shows while no node is selected.

use egui::Ui;
use tickwright_runtime::{Document, Literal};

use super::{Shape, labelled, value_editor};
use crate::editor::action::{Action, Dialog};
use crate::editor::model::{Edit, TreeOp};
use crate::editor::ui::Cx;
use crate::editor::ui::problems::explain_with_fixes;
use crate::text::words::count;

pub(super) fn ui(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str, document: &Document, nodes: usize) {
    const DOC: &str = "The game that this tree is written for";
    let live = &cx.editor.live;
    ui.heading(tickwright_runtime::tree_name(tree));
    ui.weak(format!("{}. Select one to edit it here.", count(nodes, "node")));
    let path = tree.to_owned();
    let set_world = move |world: &str| {
        Edit::Tree(path.clone(), TreeOp::SetWorld((!world.is_empty()).then(|| world.to_owned())))
    };
    let worlds = live.worlds.names().map(|world| (world.into(), world.to_owned()));
    let worlds = Shape::OneOf(worlds.chain([("".into(), "any".to_owned())]).collect());
    let world = document.world().unwrap_or_default();
    let editor = |ui: &mut Ui| value_editor(ui, "world", DOC, &worlds, Some(&world.into()));
    if let Some(Some(Literal::Text(world))) = labelled(ui, "world", DOC, editor, |_| {}) {
        cx.push(Action::Edit(set_world(&world)));
    }
    if ui
        .button("Another game…")
        .on_hover_text("Name the world of your own game, as its code does")
        .clicked()
    {
        cx.push(Dialog::prompt("The world's name", world, set_world));
    }
    let problems = live
        .problems()
        .filter(|problem| problem.node.is_none() && problem.diagnostic.file() == tree);
    for problem in problems.take(10) {
        explain_with_fixes(ui, cx, &problem.diagnostic, None);
    }
}
