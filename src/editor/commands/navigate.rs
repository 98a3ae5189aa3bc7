//! The Go menu.

use tickwright_runtime::tree_name;

use crate::editor::action::{Action, Choice, Command, Dialog, show_problem};
use crate::editor::model::search::{self, Place};
use crate::editor::model::{Named, Outline, references};
use crate::editor::prefs::docks::Panel;
use crate::editor::state::{Editor, Reveal};

/// What an arrow key means in a tree, whichever way the tree is turned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Earlier,
    Later,
    Out,
    In,
}

impl Heading {
    pub fn of(command: Command, top_down: bool) -> Option<Self> {
        let [sideways, downwards] = match command {
            Command::SelectUp | Command::ExtendUp | Command::MoveUp => [Self::Earlier, Self::Out],
            Command::SelectDown | Command::ExtendDown | Command::MoveDown => {
                [Self::Later, Self::In]
            }
            Command::SelectLeft | Command::ExtendLeft | Command::MoveLeft => {
                [Self::Out, Self::Earlier]
            }
            Command::SelectRight | Command::ExtendRight | Command::MoveRight => {
                [Self::In, Self::Later]
            }
            _ => return None,
        };
        Some(if top_down { downwards } else { sideways })
    }

    /// Gives the row that lies this way from another. With no sibling that way, it goes on to the nearest branch that has
    /// one.
    fn from(self, outline: &Outline, row: usize) -> Option<usize> {
        let sibling = |row: usize| {
            let mut siblings = outline.children(outline.rows[row].parent?);
            if self == Self::Later {
                siblings.find(|&other| other > row)
            } else {
                siblings.take_while(|&other| other < row).last()
            }
        };
        match self {
            Self::Out => outline.rows[row].parent,
            Self::In => outline.children(row).next(),
            Self::Earlier | Self::Later => outline.lineage(row).find_map(sibling),
        }
    }
}

pub(super) fn run(command: Command, editor: &mut Editor) -> Result<Option<Action>, String> {
    let outline = editor.outline();
    let find = |title, within: Option<String>| {
        Dialog::search(title, move |editor, needle| {
            let hits = editor.into_iter().flat_map(|editor| {
                search::text(&editor.workspace.files, within.as_deref(), needle)
            });
            hits.map(Choice::from).collect()
        })
    };
    Ok(match command {
        Command::OpenFile => {
            let files =
                editor.workspace.files.iter().map(|(path, _)| {
                    Choice::new(path, "", Action::Show(path.to_owned(), Place::Top))
                });
            Some(Dialog::pick("Go to a file", files.collect()))
        }
        Command::Definition => definition(editor, &outline)?,
        Command::Back => editor.trail.last().map(|caller| Action::Show(caller.clone(), Place::Top)),
        Command::Find if editor.in_code => {
            editor.panel_to_show = Some((Panel::Code, Some(Reveal::Code(command))));
            None
        }
        Command::Find => Some(find("Find in this tree", editor.view.tree.clone())),
        Command::FindInProject => Some(find("Find in the project", None)),
        Command::FindUses => {
            let of_node =
                editor.selected(&outline).and_then(|row| references(&row.node).into_iter().min());
            let (what, name) =
                of_node.unwrap_or((Named::Tree, tree_name(editor.tree().unwrap_or_default())));
            Some(uses_picker(editor, what, &name))
        }
        Command::NextProblem => {
            let count = editor.live.problems().count();
            let problem = editor
                .live
                .problems()
                .nth(editor.problems_visited % count.max(1))
                .ok_or("there are no problems")?;
            let shown = show_problem(problem);
            editor.problems_visited += 1;
            Some(shown)
        }
        Command::NextTab | Command::PreviousTab => neighbouring_tab(command, editor),
        Command::ShowTree => {
            editor.in_code = false;
            editor.select_and_reveal(editor.selection.clone());
            None
        }
        _ => {
            move_selection(command, editor, &outline);
            None
        }
    })
}

/// Shows the next or the previous tab of the view that is in use, going round at the end.
fn neighbouring_tab(command: Command, editor: &Editor) -> Option<Action> {
    let is_of_this_view =
        |path: &&String| editor.workspace.files.document(path).is_err() == editor.in_code;
    let mut tabs: Vec<_> = editor.view.open.iter().filter(is_of_this_view).collect();
    if command == Command::PreviousTab {
        tabs.reverse();
    }
    let after = tabs.iter().skip_while(|path| Some(path.as_str()) != editor.current_file()).nth(1);
    after.or(tabs.first()).map(|path| Action::Show((*path).clone(), Place::Top))
}

/// Moves or extends the selection as an arrow key says. With nothing selected, it selects the root.
fn move_selection(command: Command, editor: &mut Editor, outline: &Outline) {
    let heading = Heading::of(command, editor.view.top_down);
    let next = match editor.selection.last().and_then(|id| outline.find(id)) {
        Some(row) => heading.and_then(|heading| heading.from(outline, row)),
        None => Some(0),
    };
    if let Some(id) = next.and_then(|next| outline.rows.get(next)).map(|row| row.id.clone()) {
        let extends = matches!(
            command,
            Command::ExtendUp | Command::ExtendDown | Command::ExtendLeft | Command::ExtendRight
        );
        let kept = editor.selection.iter().filter(|&other| extends && *other != id).cloned();
        editor.select_and_reveal(kept.chain([id.clone()]).collect());
    }
}

/// Goes to the subtree or the leaf that the selected node names. A node that names neither is edited in the inspector.
fn definition(editor: &Editor, outline: &Outline) -> Result<Option<Action>, String> {
    let Some(row) = editor.selected(outline) else { return Ok(None) };
    let enter = |name: &str| {
        let path = editor.workspace.files.tree_path(name);
        path.map(|path| Action::Enter(path.to_owned())).ok_or(format!("there is no tree `{name}`"))
    };
    match row.node.trees().collect::<Vec<_>>()[..] {
        [] => {}
        [only] => return enter(only).map(Some),
        ref several => {
            let choice = |name: &&str| Some(Choice::new(*name, "", enter(name).ok()?));
            let choices = several.iter().filter_map(choice).collect();
            return Ok(Some(Dialog::pick("Go to one of its trees", choices)));
        }
    }
    let Some(leaf) = row.leaf() else { return Ok(Some(Action::Run(Command::EditNode))) };
    show_leaf(editor, &leaf).map(Some).ok_or_else(|| format!("no script declares `{leaf}`"))
}

/// Goes to a leaf's declaration. It looks in the text first, which works even while the script has an error.
pub fn show_leaf(editor: &Editor, leaf: &str) -> Option<Action> {
    let written = search::uses(&editor.workspace.files, Named::Leaf, leaf)
        .into_iter()
        .find(|hit| matches!(hit.place, Place::Line(_)));
    let declared = || {
        editor
            .live
            .checked
            .manifest
            .leaf(leaf)?
            .declared_at
            .clone()
            .map(|(path, line)| Action::Show(path, Place::Line(line)))
    };
    written.map(|hit| Action::Show(hit.path, hit.place)).or_else(declared)
}

pub fn uses_picker(editor: &Editor, what: Named, name: &str) -> Action {
    Dialog::pick(
        &format!("Uses of {name}"),
        search::uses(&editor.workspace.files, what, name).into_iter().map(Choice::from).collect(),
    )
}
