//! The Edit and Node menus.

use tickwright_runtime::{FileKind, Kind, LeafKind, Literal};

use super::navigate::Heading;
use crate::editor::action::{Action, Choice, Command, Dialog};
use crate::editor::model::changes::Changes;
use crate::editor::model::{Edit, Home, Id, Outline, Row, Spot, TreeOp, catalog, file_path, label};
use crate::editor::prefs::docks::Panel;
use crate::editor::state::{Editor, Reveal};

pub(super) fn run(
    command: Command,
    editor: &mut Editor,
    context: &egui::Context,
) -> Result<Option<Action>, String> {
    match command {
        Command::Copy => copy_selection(editor, context),
        Command::Cut => {
            copy_selection(editor, context);
            return action_for(command, editor);
        }
        Command::Paste => {
            editor.in_code = false;
            context.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        Command::EditNode => editor.panel_to_show = Some((Panel::Inspector, Some(Reveal::Name))),
        Command::Comment => editor.panel_to_show = Some((Panel::Inspector, Some(Reveal::Note))),
        Command::Fold => editor.panel_to_show = Some((Panel::Tree, Some(Reveal::Fold))),
        Command::ShowChanges if editor.changes.is_some() => editor.changes = None,
        Command::ShowChanges => {
            editor.changes =
                Some(Changes::of(&editor.workspace, editor.tree().unwrap_or_default()));
        }
        Command::NewKey => {
            editor.panel_to_show = Some((Panel::Blackboard, None));
            return action_for(command, editor);
        }
        _ => return action_for(command, editor),
    }
    Ok(None)
}

/// Gives the edit that a command makes, or the dialog that leads to it.
fn action_for(command: Command, editor: &Editor) -> Result<Option<Action>, String> {
    let outline = editor.outline();
    let ids = editor.selection.clone();
    let tree = editor.tree().unwrap_or_default().to_owned();
    let id = ids.last().cloned().unwrap_or_default();
    let row = outline.find(&id);
    let edit = |op| Action::Edit(Edit::Tree(tree.clone(), op));
    let spot_at_selection = || outline.spot_for(editor.selection.last()).ok_or(NO_ROOM);
    Ok(Some(match command {
        Command::Undo => super::history::undo(editor),
        Command::Redo => Action::UndoOrRedo { is_undo: false },
        Command::Cut => edit(TreeOp::Cut(ids)),
        Command::Revert => {
            let changes = Changes::of(&editor.workspace, &tree);
            let rows = ids.iter().filter_map(|id| outline.find(id));
            let chosen: Vec<_> = rows.flat_map(|row| changes.of_row(row)).collect();
            Action::Edit(changes.revert(&editor.workspace, &chosen)?)
        }
        Command::Duplicate => edit(TreeOp::Duplicate(ids)),
        Command::Delete => edit(TreeOp::Remove(ids)),
        Command::SelectAll => {
            Action::Select(outline.rows.iter().map(|row| row.id.clone()).collect())
        }
        Command::RenameLeaf => {
            rename_leaf_prompt(editor.selected(&outline).and_then(Row::leaf).unwrap_or_default())
        }
        Command::RenameKey => rename_key_picker(editor, &tree)?,
        Command::Add => add_picker(editor, spot_at_selection()?),
        Command::AddAfter => {
            add_picker(editor, row.and_then(|row| outline.spot_after(row)).ok_or(NO_ROOM)?)
        }
        Command::NewCondition => {
            new_leaf_prompt(LeafKind::Condition, &tree, Home::At(spot_at_selection()?))
        }
        Command::NewAction => {
            new_leaf_prompt(LeafKind::Action, &tree, Home::At(spot_at_selection()?))
        }
        Command::NewKey => Dialog::prompt("New blackboard key", "", move |name| {
            Edit::Tree(tree.clone(), TreeOp::AddKey(name.to_owned()))
        }),
        Command::Wrap => kind_picker("Wrap in", outline.outermost(&ids).len(), |kind| {
            edit(TreeOp::Wrap(ids.clone(), kind))
        }),
        Command::Unwrap => edit(TreeOp::Unwrap(id)),
        Command::ChangeKind => {
            let rows = ids.iter().filter_map(|id| outline.row(id));
            let children = rows.map(|row| row.node.children().len()).max().unwrap_or(0);
            kind_picker("Change to", children, |kind| edit(TreeOp::ChangeKind(ids.clone(), kind)))
        }
        Command::Disable => {
            let disable = !editor.selected(&outline).is_some_and(|row| row.node.is_disabled());
            let fields = vec![("disabled".to_owned(), disable.then_some(Literal::Bool(true)))];
            edit(TreeOp::SetFields(ids.into_iter().map(|id| (id, fields.clone())).collect()))
        }
        Command::Extract => extract_prompt(tree, id, editor.selected(&outline)),
        Command::Inline => Action::Edit(Edit::Inline { tree, node: id }),
        _ => {
            let Some(spot) = Heading::of(command, editor.view.top_down)
                .and_then(|heading| destination(&outline, &ids, heading))
            else {
                return Ok(None);
            };
            edit(TreeOp::Move(ids, spot))
        }
    }))
}

fn copy_selection(editor: &Editor, context: &egui::Context) {
    let outline = editor.outline();
    let rows = outline.outermost(&editor.selection);
    context.copy_text(rows.into_iter().map(|row| outline.rows[row].node.to_ron()).collect());
}

fn rename_leaf_prompt(from: String) -> Action {
    Dialog::prompt("Rename the leaf, and every use of it", &from.clone(), move |to| {
        Edit::RenameLeaf { from: from.clone(), to: to.to_owned() }
    })
}

fn rename_key_picker(editor: &Editor, tree: &str) -> Result<Action, String> {
    let keys = editor.workspace.files.document(tree)?.keys();
    let choices =
        keys.iter().map(|key| Choice::new(&key.name, &key.doc, rename_key_prompt(tree, &key.name)));
    Ok(Dialog::pick("Rename which key?", choices.collect()))
}

/// Asks for the name of a new subtree, and suggests the title of the branch's `row`.
fn extract_prompt(tree: String, id: Id, row: Option<&Row>) -> Action {
    let name =
        row.map(|row| label::title(&row.node).to_lowercase().replace(' ', "_")).unwrap_or_default();
    let extract = move |name: &str| Edit::Extract {
        tree: tree.clone(),
        node: id.clone(),
        into: file_path(FileKind::Tree, name),
    };
    Dialog::prompt("Extract as the subtree", &name, extract)
}

pub const NO_ROOM: &str = "there is no room here; wrap the node in a Sequence first (W)";

/// Gives the spot that some nodes move to: past a sibling, out beside the parent, or in under the sibling before.
fn destination(outline: &Outline, ids: &[Id], heading: Heading) -> Option<Spot> {
    let rows = outline.outermost(ids);
    let first = *rows.first()?;
    let last = *rows.last()?;
    let parent = outline.rows[first].parent?;
    let previous = outline.children(parent).take_while(|&sibling| sibling < first).last();
    match heading {
        Heading::Earlier => Some(outline.beside(previous?, 0)),
        Heading::Later => outline
            .children(parent)
            .find(|&sibling| sibling > last)
            .map(|next| outline.beside(next, 1)),
        Heading::Out => outline.spot_after(parent),
        // Through any decorators, to the first node that can take them.
        Heading::In => (previous?..first)
            .find(|&row| !outline.rows[row].is_decorator() || outline.rows[row].room() > 0)
            .map(|row| outline.under(row)),
    }
}

fn add_picker(editor: &Editor, spot: Spot) -> Action {
    let tree = editor.tree().unwrap_or_default();
    let offers = catalog::offers(&editor.workspace.files, editor.manifest_for(tree), Some(tree));
    let new_leaves = [LeafKind::Condition, LeafKind::Action].map(|kind| {
        Choice::new(
            format!("New {}…", kind.name()),
            "Writes a Lua leaf, and adds it here.",
            new_leaf_prompt(kind, tree, Home::At(spot.clone())),
        )
    });
    let tree = tree.to_owned();
    Dialog::search("Add a node", move |_, query| {
        let choice = |offer: &catalog::Offer| {
            let add =
                Edit::Tree(tree.clone(), TreeOp::Insert(spot.clone(), vec![offer.node.clone()]));
            Choice::new(&offer.title, &offer.doc, Action::Edit(add))
                .of_kind(Kind::named(offer.node.kind()))
        };
        // What is not there yet can always be written.
        catalog::matching(&offers, query)
            .into_iter()
            .map(choice)
            .chain(new_leaves.clone())
            .collect()
    })
}

/// Offers the kinds of node that can hold so many children.
fn kind_picker(
    title: &'static str,
    children: usize,
    choose: impl Fn(&'static str) -> Action,
) -> Action {
    let fitting = Kind::ALL.iter().filter(|kind| kind.arity.most() >= children);
    Dialog::pick(
        title,
        fitting
            .map(|kind| Choice::new(kind.name, kind.doc, choose(kind.name)).of_kind(Some(kind)))
            .collect(),
    )
}

pub fn new_leaf_prompt(kind: LeafKind, tree: &str, home: Home) -> Action {
    let tree = tree.to_owned();
    Dialog::prompt(&format!("New {}", kind.name()), "", move |name| Edit::NewLeaf {
        kind,
        name: name.to_owned(),
        tree: tree.clone(),
        home: home.clone(),
    })
}

pub fn rename_key_prompt(tree: &str, key: &str) -> Action {
    let tree = tree.to_owned();
    let from = key.to_owned();
    Dialog::prompt("Rename the key, and every use of it", key, move |to| Edit::RenameKey {
        tree: tree.clone(),
        from: from.clone(),
        to: to.to_owned(),
    })
}
