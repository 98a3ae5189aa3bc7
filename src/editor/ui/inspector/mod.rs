//! The selected nodes' fields, made from their kinds and from the manifest.

mod form;
mod row;
mod typed_field;
mod values;
pub mod vector;
mod whole_tree;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, RichText, TextEdit, Ui};
use form::Form;
pub use row::labelled;
use tickwright_runtime::{Document, Field, FieldType, Literal, Node};
pub use values::{Shape, value_editor};

use super::Cx;
use super::problems::explain_with_fixes;
use super::widgets::{heading, hint, named, prose, steady};
use crate::editor::action::{Action, Command};
use crate::editor::model::{Edit, Outline, Row, TreeOp, label};
use crate::editor::state::Reveal;
use crate::text::words::count;

/// What an editor did: `None` if nothing changed, `Some(None)` if the field was cleared, or else its new value.
type Edited = Option<Option<Literal>>;

/// The new value of each field that has been edited in this frame.
type Edits<'a> = Vec<(&'a str, Option<Literal>)>;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let editor = cx.editor;
    let Some((tree, document)) = editor.document() else {
        return hint(ui, "Open a tree, and select a node to edit it here.");
    };
    row::highlight(
        ui,
        if let Some(Reveal::Field(field)) = &cx.reveal { Some(field) } else { None },
    );
    let outline = editor.outline();
    let rows: Vec<_> = editor.selection.iter().filter_map(|id| outline.row(id)).collect();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match rows.last() {
        Some(&shown) => {
            let selected = Selected { tree, document, outline: &outline, rows: &rows, shown };
            ui.push_id(&shown.id, |ui| selected.ui(ui, cx));
        }
        None => whole_tree::ui(ui, cx, tree, document, outline.rows.len()),
    });
}

/// The nodes that are being edited together.
struct Selected<'a> {
    tree: &'a str,
    document: &'a Document,
    outline: &'a Outline,
    rows: &'a [&'a Row],
    /// The node whose values are shown, which is the last to be selected.
    shown: &'a Row,
}

impl<'a> Selected<'a> {
    fn ui(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let node = &self.shown.node;
        let is_alone = self.rows.len() == 1;
        let mut edits = Edits::new();
        self.title(ui, cx, &mut edits);
        if is_alone {
            edits.extend(name_field(ui, cx, node).map(|name| ("name", name)));
        }
        let fields = self.shared_fields();
        let mut form = Form { cx, node, keys: self.document.keys() };
        for field in &fields {
            if let Some(edited) = steady(ui, field.name, |ui| form.field(ui, field)) {
                edits.push((field.name, edited));
            }
        }
        if is_alone {
            let is_known = |name: &str| {
                fields.iter().copied().chain(Field::COMMON).any(|field| field.name == name)
            };
            let strays = node.fields().named().filter(|(name, _)| !is_known(name));
            for (name, value) in strays {
                if let Some(edited) = form.stray(ui, name, value) {
                    edits.push((name, edited));
                }
            }
            // Problems come and go as the user types. Below the fields, they move nothing that is being typed in.
            let place = (self.tree.to_owned(), self.shown.id.clone());
            for problem in cx.editor.live.problems_of(self.tree, &self.shown.id) {
                explain_with_fixes(ui, cx, problem, Some(&place));
            }
        } else {
            self.differences(ui, cx, &fields);
        }
        if let Some(note) = steady(ui, "note", |ui| note_field(ui, cx, node)) {
            edits.push(("note", note));
        }
        if is_alone {
            self.about(ui, cx);
        }
        for (name, value) in edits {
            self.apply(ui, cx, name, value);
        }
    }

    fn title(&self, ui: &mut Ui, cx: &mut Cx<'_>, edits: &mut Edits<'_>) {
        let node = &self.shown.node;
        let (colour, icon) = cx.theme.of_kind(self.shown.kind);
        let kind = match self.rows.len() {
            1 => format!("{icon} {}", node.kind()),
            several if self.rows.iter().all(|row| row.node.kind() == node.kind()) => {
                format!("{icon} {several} × {}", node.kind())
            }
            several => count(several, "node"),
        };
        ui.horizontal_wrapped(|ui| {
            cx.command_button(
                ui,
                egui::Button::new(RichText::new(kind).color(colour)),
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
    }

    /// Gives a node's own fields, and the one that its parent reads from it.
    fn fields_of(&self, row: &Row) -> impl Iterator<Item = &'static Field> + use<> {
        let carried = row.parent.and_then(|parent| self.outline.rows[parent].kind?.child_field);
        row.kind.map_or(&[][..], |kind| kind.fields).iter().chain(carried)
    }

    /// Gives the fields that all the selected nodes have. Arguments are shared only by nodes that call the same thing.
    fn shared_fields(&self) -> Vec<&'static Field> {
        let calls_the_same = |row: &&Row| {
            ["leaf", "tree"]
                .iter()
                .all(|callee| row.node.field(callee) == self.shown.node.field(callee))
        };
        let is_shared = |field: &&Field| {
            let has_it = |row: &&Row| {
                self.fields_of(row).any(|own| (own.name, own.ty) == (field.name, field.ty))
            };
            self.rows.iter().all(has_it)
                && (field.ty != FieldType::Args || self.rows.iter().all(calls_the_same))
        };
        self.fields_of(self.shown).filter(is_shared).collect()
    }

    fn differences(&self, ui: &mut Ui, cx: &Cx<'_>, fields: &[&Field]) {
        let differs = |name: &&str| {
            self.rows.iter().any(|row| row.node.field(name) != self.shown.node.field(name))
        };
        let differing: Vec<_> = fields.iter().map(|field| field.name).filter(differs).collect();
        if fields.is_empty() {
            ui.weak("These have no field in common.");
        } else if !differing.is_empty() {
            let shown = label::title(&self.shown.node);
            let text = format!(
                "They differ in {}. The values of {shown} are shown, and what you change goes to all.",
                differing.join(", ").replace("args", "their arguments")
            );
            ui.colored_label(cx.theme.amber(), text);
        }
    }

    fn about(&self, ui: &mut Ui, cx: &Cx<'_>) {
        if let Some(reason) = super::why::of_selection(cx).filter(|_| !cx.editor.live.playing) {
            super::why::verdict(ui, cx.theme, reason, |_| {});
        }
        if let Some(kind) = self.shown.kind {
            heading(ui, &format!("About {}", kind.name));
            ui.label(prose(kind.doc, 13.0, cx.theme.muted()));
        }
    }

    fn apply(&self, ui: &Ui, cx: &mut Cx<'_>, field: &str, value: Option<Literal>) {
        let tree = self.tree.to_owned();
        let rows: Vec<Row> = self.rows.iter().map(|&row| row.clone()).collect();
        let shown = self.shown.node.clone();
        let name = field.to_owned();
        let edit = move |value| {
            Edit::Tree(tree.clone(), TreeOp::set_field_of_all(&rows, &shown, &name, value))
        };
        let later = edit.clone();
        let picked =
            vector::when_picked(value.as_ref(), label::title(&self.shown.node), move |value| {
                Action::Edit(later(Some(value)))
            });
        cx.push(picked.unwrap_or_else(|| Action::Gesture(edit(value), ui.scope_id().with(field))));
    }
}

fn as_text(text: String) -> Option<Literal> {
    (!text.is_empty()).then_some(Literal::Text(text))
}

/// Edits the node's name. When the keyboard is sent here the old name is selected, and Esc brings it back.
fn name_field(ui: &mut Ui, cx: &Cx<'_>, node: &Node) -> Edited {
    const DOC: &str = "What the canvas and the log call this node";
    let id = ui.scope_id().with("name field");
    let before = node.text("name").unwrap_or_default();
    let mut name = before.to_owned();
    let field = |ui: &mut Ui| {
        let edit = TextEdit::singleline(&mut name).id(id).hint_text(label::title(node));
        named(ui.add(edit.desired_width(f32::INFINITY)), "Name", DOC)
    };
    let response = labelled(ui, "name", DOC, field, |_| {});
    if cx.reveal == Some(Reveal::Name) {
        let mut state = egui::text_edit::TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(0),
            CCursor::new(name.chars().count()),
        )));
        state.store(ui.ctx(), id);
        response.request_focus();
    }
    let is_cancelled = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
    let has_begun = response.gained_focus() || cx.reveal == Some(Reveal::Name);
    let original = ui.data_mut(|data| {
        if has_begun {
            data.insert_temp(id.with("original"), before.to_owned());
        }
        data.get_temp::<String>(id.with("original"))
    });
    match original {
        Some(original) if is_cancelled => Some(as_text(original)),
        _ => response.changed().then(|| as_text(name)),
    }
}

fn note_field(ui: &mut Ui, cx: &Cx<'_>, node: &Node) -> Edited {
    const DOC: &str =
        "Shows on the canvas, in a box round this branch. Neighbours with the same note share one.";
    let mut note = node.text("note").unwrap_or_default().to_owned();
    ui.weak("note").on_hover_text(DOC);
    let field =
        TextEdit::multiline(&mut note).hint_text("A comment for the canvas").desired_rows(1);
    let response = named(ui.add(field.desired_width(f32::INFINITY)), "Note", DOC);
    if cx.reveal == Some(Reveal::Note) {
        response.request_focus();
        response.scroll_to_me(None);
    }
    response.changed().then(|| as_text(note))
}
