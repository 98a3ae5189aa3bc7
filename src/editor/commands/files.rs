//! The File menu.

use tickwright_runtime::{FileKind, tree_name};

use crate::editor::action::{Action, Choice, Command, Dialog, Leave, Purpose, Wants};
use crate::editor::model::{Edit, file_path, scenarios};
use crate::editor::prefs::Prefs;
use crate::editor::state::Editor;
use crate::project::Template;
use crate::text::words::some_of;

pub(super) fn run(
    command: Command,
    editor: Option<&mut Editor>,
    prefs: &Prefs,
) -> Result<Option<Action>, String> {
    let beside =
        editor.as_ref().and_then(|editor| editor.workspace.folder.parent()).map(ToOwned::to_owned);
    Ok(Some(match (command, editor) {
        (Command::NewProject, _) => Dialog::folder(
            Purpose::new("New project", "Create", Wants::NewProject, |folder| {
                Action::Leave(Leave::Create(folder, Template::Starter))
            }),
            beside,
            "my-npcs",
        ),
        (Command::OpenProject, _) => Dialog::folder(
            Purpose::new("Open a project", "Open", Wants::Project, |folder| {
                Action::Leave(Leave::Open(folder))
            }),
            beside,
            "",
        ),
        (Command::OpenRecent, _) => {
            let open = |folder: &std::path::PathBuf| {
                Choice::new(
                    folder.display().to_string(),
                    "",
                    Action::Leave(Leave::Open(folder.clone())),
                )
            };
            Dialog::pick("Open a recent project", prefs.recent.iter().map(open).collect())
        }
        (Command::Judge, _) => Dialog::folder(
            Purpose::new(
                "The study to judge",
                "Open",
                Wants::File(&[crate::lab::study::EXTENSION]),
                Action::Judge,
            ),
            beside,
            "",
        ),
        (Command::CloseProject, _) => Action::Leave(Leave::Close),
        (Command::Quit, _) | (_, None) => Action::Leave(Leave::Quit),
        (_, Some(editor)) => return in_project(command, editor),
    }))
}

fn in_project(command: Command, editor: &mut Editor) -> Result<Option<Action>, String> {
    let file = editor.current_file().unwrap_or_default().to_owned();
    Ok(Some(match command {
        Command::NewTree => new_file_prompt(editor, "New tree", FileKind::Tree),
        Command::NewScript => new_file_prompt(editor, "New script", FileKind::Script),
        Command::NewScenario => new_scenario_prompt(editor)?,
        Command::NewWorld => new_world_picker(),
        Command::NewCard => Dialog::prompt("New card", "", |name| Edit::NewCard(name.to_owned())),
        Command::NewDeck => new_deck_prompt(None),
        Command::CopyDeck => {
            let open = editor.deck_builder.deck.as_ref().or(editor.live.checked.decks.first());
            new_deck_prompt(open.cloned())
        }
        Command::NewNpc => new_npc_picker(editor),
        Command::NewMap => new_map_prompt(editor),
        Command::RenameFile => rename_file_prompt(&file),
        Command::DeleteFile => Action::Edit(Edit::Delete(file)),
        Command::CloseTab => Action::CloseTab(file),
        Command::Import => import_dialog(editor),
        Command::ExportTree => export_picker(editor),
        Command::OpenExternally => {
            save(editor)?;
            let file = editor.workspace.folder.join(file);
            return open::that_detached(&file)
                .map(|()| None)
                .map_err(|error| format!("no program is set to open {}: {error}", file.display()));
        }
        _ => {
            let saved = save(editor)?;
            Action::Tell(Ok(if saved.is_empty() {
                "everything is already saved".to_owned()
            } else {
                format!("saved {}", some_of(&saved))
            }))
        }
    }))
}

fn new_file_prompt(editor: &Editor, title: &str, kind: FileKind) -> Action {
    let setup = &editor.live.setup;
    let world =
        if setup.is_sandbox { &setup.world } else { &editor.seating().spec(&setup.world).name };
    let world = world.clone();
    Dialog::prompt(title, "", move |name| Edit::Create {
        path: file_path(kind, name),
        world: Some(world.clone()),
    })
}

fn new_scenario_prompt(editor: &Editor) -> Result<Action, String> {
    let tree = editor.tree().unwrap_or_default();
    let is_played = editor.live.worlds.contains(&editor.manifest_for(tree).world);
    let text = scenarios::template(
        tree,
        editor.workspace.files.document(tree)?,
        editor.manifest_for(tree),
        is_played,
    );
    Ok(Dialog::prompt(&format!("A new test of {}", tree_name(tree)), "", move |name| {
        Edit::WrittenScenario { name: name.to_owned(), text: text.clone() }
    }))
}

fn new_world_picker() -> Action {
    let choice = |like: Template| {
        let (title, detail) = like.words();
        let edit = move |name: &str| Edit::NewWorld { name: name.trim().to_owned(), like };
        Choice::new(title, detail, Dialog::prompt("The new world's name", "", edit))
    };
    Dialog::pick("Start from which game?", Template::GAMES.map(choice).into())
}

/// Asks for the name of a deck, which is a copy of `like` or else empty.
fn new_deck_prompt(like: Option<String>) -> Action {
    let title =
        like.as_ref().map_or("New deck".to_owned(), |deck| format!("A copy of the deck {deck}"));
    Dialog::prompt(&title, "", move |name| Edit::NewDeck {
        name: name.to_owned(),
        like: like.clone(),
    })
}

fn new_npc_picker(editor: &Editor) -> Action {
    let copy = |like: &String| {
        let name = like.clone();
        Choice::new(
            like,
            "",
            Dialog::prompt("The new NPC's name", "", move |new| Edit::NewNpc {
                name: new.to_owned(),
                like: name.clone(),
            }),
        )
    };
    Dialog::pick("Start from which NPC?", editor.live.npcs.keys().map(copy).collect())
}

fn new_map_prompt(editor: &Editor) -> Action {
    let like =
        editor.live.setup.map.clone().unwrap_or(tickwright_arena::yard::DEFAULT_MAP.to_owned());
    Dialog::prompt(&format!("A copy of the map {like}"), "", move |name| Edit::NewMap {
        name: name.to_owned(),
        like: like.clone(),
    })
}

fn import_dialog(editor: &Editor) -> Action {
    let wants = Wants::File(crate::exchange::EXTENSIONS);
    let import = |file| Action::Import { file, replaces: false };
    Dialog::folder(
        Purpose::new("The file to import", "Import", wants, import),
        editor.workspace.folder.parent().map(Into::into),
        "",
    )
}

fn export_picker(editor: &Editor) -> Action {
    let name = tree_name(editor.tree().unwrap_or_default()).replace('/', "-");
    let formats = [
        ("Picture", "svg"),
        ("BehaviorTree.CPP 4, with its subtrees", "xml"),
        ("Graphviz", "dot"),
        ("Mermaid", "mmd"),
    ];
    let choice = |(title, extension)| {
        let purpose = Purpose::new("Export the tree", "Export", Wants::Name, Action::ExportTree);
        let place = Dialog::folder(
            purpose,
            Some(editor.workspace.folder.clone()),
            &format!("{name}.{extension}"),
        );
        Choice::new(title, format!(".{extension}"), place)
    };
    Dialog::pick("Export the tree as", formats.map(choice).into())
}

/// Saves every edited file, and gives the paths that were written.
fn save(editor: &mut Editor) -> Result<Vec<String>, String> {
    let unsaved = editor.workspace.files.dirty().map(|(path, _)| path.to_owned()).collect();
    let errors = editor.workspace.save();
    editor.tidy();
    editor.refresh_definitions();
    if errors.is_empty() {
        Ok(unsaved)
    } else {
        Err(format!("{}. Your edits are still here.", errors.join(". ")))
    }
}

pub fn rename_file_prompt(path: &str) -> Action {
    let from = path.to_owned();
    let kind = FileKind::of(path).unwrap_or(FileKind::Tree);
    let name = path
        .split_once('/')
        .and_then(|(_, rest)| rest.rsplit_once('.'))
        .map_or("", |(name, _)| name);
    Dialog::prompt("Rename the file, and every use of it", name, move |name| Edit::RenameFile {
        from: from.clone(),
        to: file_path(kind, name),
    })
}
