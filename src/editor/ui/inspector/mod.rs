//! The selected node's fields, made from its kind and from the manifest.

mod form;
mod values;
pub mod vector;

use egui::{RichText, TextEdit, Ui};
use form::{Form, labelled};
use tickwright_runtime::{Document, Field, Literal};
pub use values::{Shape, value_editor};

use super::Cx;
use super::problems::explain;
use super::widgets::{heading, hint, named};
use crate::editor::action::{Action, Command, Dialog};
use crate::editor::model::{Edit, Outline, Row, TreeOp, label};
use crate::editor::state::Reveal;
use crate::text::words::count;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let editor = cx.editor;
    let Some((tree, document)) = editor.document() else {
        return hint(ui, "Open a tree, and select a node to edit it here.");
    };
    let outline = editor.outline();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        match editor.selected(&outline) {
            Some(_) if editor.selection.len() > 1 => several(ui, cx),
            Some(row) => {
                drop(ui.push_id(&row.id, |ui| node(ui, cx, (tree, document), &outline, row)))
            }
            None => whole_tree(ui, cx, (tree, document), &outline),
        }
    });
}

fn whole_tree(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    (tree, document): (&str, &Document),
    outline: &Outline,
) {
    ui.heading(tickwright_runtime::tree_name(tree));
    ui.weak(format!("{}. Select one to edit it here.", count(outline.rows.len(), "node")));
    const DOC: &str = "The game that this tree is written for";
    let worlds = Shape::OneOf(
        cx.editor
            .live
            .worlds
            .names()
            .map(|world| (world.into(), world.to_owned()))
            .chain([("".into(), "any".to_owned())])
            .collect(),
    );
    let world = document.world().unwrap_or_default().into();
    if let Some(Some(Literal::Text(world))) = labelled(
        ui,
        "world",
        DOC,
        |ui| value_editor(ui, "world", DOC, &worlds, Some(&world)),
        |_| {},
    ) {
        cx.push(Action::Edit(Edit::Tree(
            tree.to_owned(),
            TreeOp::SetWorld(Some(world).filter(|world| !world.is_empty())),
        )));
    }
    if ui
        .button("Another game…")
        .on_hover_text("Name the world of your own game, as its `Api` does")
        .clicked()
    {
        let tree = tree.to_owned();
        let set = move |world: &str| {
            Edit::Tree(
                tree.clone(),
                TreeOp::SetWorld(Some(world.to_owned()).filter(|world| !world.is_empty())),
            )
        };
        cx.push(Dialog::prompt("The world's name", document.world().unwrap_or_default(), set));
    }
    let problems = cx
        .editor
        .live
        .problems()
        .filter(|problem| problem.node.is_none() && problem.diagnostic.file() == tree);
    problems.take(10).for_each(|problem| explain(ui, cx.theme, &problem.diagnostic));
}

fn several(ui: &mut Ui, cx: &mut Cx<'_>) {
    ui.heading(count(cx.editor.selection.len(), "node"));
    for command in [Command::Wrap, Command::Duplicate, Command::Disable, Command::Delete] {
        cx.command_button(ui, egui::Button::new(command.spec().label), command);
    }
}

fn node(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    (tree, document): (&str, &Document),
    outline: &Outline,
    row: &Row,
) {
    let node = &row.node;
    let theme = cx.theme;
    let mut edits: Vec<(&str, Option<Literal>)> = Vec::new();
    let as_text = |text: String| (!text.is_empty()).then_some(Literal::Text(text));
    ui.horizontal(|ui| {
        let (colour, icon) = theme.of_kind(row.kind);
        cx.command_button(
            ui,
            egui::Button::new(RichText::new(format!("{icon} {}", node.kind())).color(colour)),
            Command::ChangeKind,
        );
        let mut enabled = !node.is_disabled();
        if ui
            .checkbox(&mut enabled, "Enabled")
            .on_hover_text("A disabled node counts as absent")
            .changed()
        {
            edits.push(("disabled", (!enabled).then_some(Literal::Bool(true))));
        }
    });
    let mut name = node.text("name").unwrap_or_default().to_owned();
    let name_field =
        ui.add(TextEdit::singleline(&mut name).hint_text("Name").desired_width(f32::INFINITY));
    if cx.reveal == Some(Reveal::Name) {
        name_field.request_focus();
    }
    if named(name_field, "Name", "What the canvas and the log call this node").changed() {
        edits.push(("name", as_text(name)));
    }

    let carried = row.parent.and_then(|parent| outline.rows[parent].kind?.child_field);
    let fields: Vec<_> =
        row.kind.map_or(&[][..], |kind| kind.fields).iter().chain(carried).collect();
    let mut form = Form { cx, node, keys: document.keys() };
    edits.extend(fields.iter().filter_map(|field| Some((field.name, form.field(ui, field)?))));
    let is_known =
        |name: &str| fields.iter().copied().chain(Field::COMMON).any(|field| field.name == name);
    edits.extend(
        node.fields()
            .named()
            .filter(|(name, _)| !is_known(name))
            .filter_map(|(name, value)| Some((name, form.stray(ui, name, value)?))),
    );
    cx.editor.live.problems_of(tree, &row.id).for_each(|diagnostic| explain(ui, theme, diagnostic));

    let mut note = node.text("note").unwrap_or_default().to_owned();
    let note_field = TextEdit::multiline(&mut note)
        .hint_text("Note")
        .desired_rows(1)
        .desired_width(f32::INFINITY);
    if named(ui.add(note_field), "Note", "A remark for whoever reads this tree").changed() {
        edits.push(("note", as_text(note)));
    }
    if let Some(reason) = super::why::of_selection(cx).filter(|_| !cx.editor.live.playing) {
        super::why::verdict(ui, theme, reason, |_| {});
    }
    if let Some(kind) = row.kind {
        heading(ui, &format!("About {}", kind.name));
        ui.weak(kind.doc);
        ui.label(RichText::new(kind.example).monospace().size(11.0).weak());
    }

    for (name, value) in edits {
        let place = (tree.to_owned(), row.id.clone(), name.to_owned());
        let set_later = move |value| {
            let (tree, id, name) = place.clone();
            Action::Edit(Edit::Tree(tree, TreeOp::SetFields(vec![id], vec![(name, Some(value))])))
        };
        let action = vector::when_picked(value.as_ref(), label::title(node), set_later);
        cx.push(action.unwrap_or_else(|| {
            let op = TreeOp::set_field(outline, row.id.clone(), name, value);
            Action::Gesture(Edit::Tree(tree.to_owned(), op), ui.scope_id().with(name))
        }));
    }
}
