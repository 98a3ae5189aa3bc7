//! The model, without a window. The gestures that drive it are tested in tests/app.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tickwright_runtime::{
    Api, Key, KeyType, Kind, LeafKind, Literal, MAX_DEPTH, Project, Runtime, Scope, Sources, Spawn,
};

use super::*;
use crate::text::syntax::Language;

const MAIN: &str = "trees/main.ron";
const TREE: &str = r#"// A comment.
Tree(
    format: 1,
    blackboard: {
        "n": Number(default: 0),
        "seen": Number(default: 0),
    },
    root: RandomSequence(id: "root", children: [
        // Another.
        Sequence(id: "seq", weight: 2, children: [
            Action(id: "count", leaf: "count"),
            Cooldown(id: "cool", seconds: Key("n"), child: Set(id: "set", key: "n", lua: "bb.n + 0.1")),
        ]),
        Subtree(id: "call", tree: "sub", args: {"total": Key("n"), "by": 2}),
    ]),
)
"#;
const SUB: &str = r#"Tree(format: 1, blackboard: {"total": Number(scope: Param), "by": Number(scope: Param), "n": Number(default: 0)},
    root: Action(lua: "bb.n = bb.n + 1; bb.total = bb.total + bb.by / 100; bb.by = 0; print(bb.n, bb.total)"))"#;
const SCRIPT: &str =
    "action('count', function(ctx) ctx.bb.seen = ctx.bb.seen + 1; print(ctx.bb.seen) end)\n";

struct Desk {
    workspace: Workspace,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in [(MAIN, TREE), ("trees/sub.ron", SUB), ("scripts/main.lua", SCRIPT)] {
            crate::disk::save::write(&folder.path().join(path), text).unwrap();
        }
        Self { workspace: open(folder.path()).0, folder }
    }

    #[track_caller]
    fn edit(&mut self, edit: Edit) {
        self.workspace.apply(edit, None, &[]).unwrap();
    }

    fn rename_root(&mut self, name: &str) {
        self.edit(Edit::Tree(
            MAIN.into(),
            TreeOp::SetFields(vec![("root".into(), vec![("name".into(), Some(name.into()))])]),
        ));
    }

    fn texts(&self) -> BTreeMap<String, String> {
        texts(&self.workspace)
    }

    fn on_disk(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    fn write_outside(&mut self, path: &str, text: &str) {
        fs::write(self.folder.path().join(path), text).unwrap();
        self.workspace.disk_changed(Sources::read(self.folder.path()).unwrap());
    }

    /// The statuses and prints of 30 ticks of the main tree, as it is in the editor.
    fn behaviour(&self) -> Vec<String> {
        let api = Api::<()>::new("");
        let mut sources = Sources::new();
        for (path, text) in &self.texts() {
            sources.insert(path, text);
        }
        let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest())).unwrap();
        let agent = runtime.spawn(MAIN, Spawn::seed(1)).unwrap_or_else(|errors| panic!("{errors}"));
        let mut tick = |_| {
            format!(
                "{} {:?}",
                runtime.tick(agent, &mut (), Duration::from_millis(100)),
                runtime.drain_log().map(|line| line.text).collect::<Vec<_>>()
            )
        };
        let ticks: Vec<_> = (0..30).map(&mut tick).collect();
        for tick in &ticks {
            assert!(!tick.starts_with("fault"), "{tick}");
        }
        ticks
    }
}

fn open(folder: &std::path::Path) -> (Workspace, Vec<String>) {
    Workspace::open(folder.to_owned(), Sources::read(folder).unwrap())
}

fn texts(workspace: &Workspace) -> BTreeMap<String, String> {
    workspace
        .files
        .iter()
        .map(|(path, content)| (path.to_owned(), content.text().to_string()))
        .collect()
}

/// One of every kind of edit, aimed by `picks`. Many make no sense where they land, and are refused.
fn some_edit(workspace: &Workspace, how: u8, picks: [Index; 3], name: &str) -> Edit {
    let trees: Vec<_> =
        workspace.files.trees().map(|(path, _)| path.to_owned()).chain([MAIN.to_owned()]).collect();
    let tree = picks[2].get(&trees).clone();
    let outline = workspace.outline(&tree);
    let [id, other] = [0, 1].map(|pick| {
        outline
            .rows
            .get(picks[pick].index(outline.rows.len().max(1)))
            .map(|row| row.id.clone())
            .unwrap_or_default()
    });
    let kind = picks[1].get(Kind::ALL);
    let spot = outline.spot_for(Some(&other)).unwrap_or(Spot { parent: None, index: 0 });
    let mut key =
        Key::new(["n", "total", "by", name][picks[0].index(4)], *picks[1].get(KeyType::ALL));
    key.scope = *picks[2].get(Scope::ALL);
    let path = file_path(tickwright_runtime::FileKind::Tree, name);
    let name = name.to_owned();
    let op = match how {
        0 => TreeOp::Insert(spot, vec![catalog::blank(kind)]),
        1 => TreeOp::Remove(vec![id]),
        2 => TreeOp::Move(vec![id], spot),
        3 => TreeOp::Duplicate(vec![id, other]),
        4 => TreeOp::Wrap(vec![id], kind.name),
        5 => TreeOp::Unwrap(id),
        6 => TreeOp::ChangeKind(vec![id], kind.name),
        7 => TreeOp::SetFields(vec![(id, vec![("note".into(), Some(Literal::Text(name)))])]),
        8 => TreeOp::SetKey(key),
        9 => TreeOp::RemoveKey(key.name),
        10 => TreeOp::SetWorld(Some(name)),
        11 => return Edit::Extract { tree, node: id, into: path },
        12 => return Edit::Inline { tree, node: "call".into() },
        13 => return Edit::RenameFile { from: tree, to: path },
        14 => return Edit::RenameKey { tree, from: key.name, to: name },
        15 => return Edit::RenameLeaf { from: "count".into(), to: name },
        16 => return Edit::NewLeaf { kind: LeafKind::Action, name, tree, home: Home::At(spot) },
        17 => return Edit::Create { path, world: None },
        _ => return Edit::Delete(tree),
    };
    Edit::Tree(tree, op)
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    /// Groot #43 and LimboAI #455: edits that never reached the disk.
    #[test]
    fn any_run_of_edits_saves_and_reloads_the_same_and_undone_restores_the_same_bytes(
        edits in prop::collection::vec((0..19_u8, any::<[Index; 3]>(), "[a-c\"'é\\]]{1,3}"), 1..16),
    ) {
        let mut desk = Desk::new();
        let mut states = vec![desk.texts()];
        for (how, picks, name) in edits {
            let applied = desk.workspace.apply(some_edit(&desk.workspace, how, picks, &name), None, &[]);
            if applied.is_ok_and(|applied| !applied.paths.is_empty()) {
                states.push(desk.texts());
            }
            prop_assert_eq!(Some(&desk.texts()), states.last());
            prop_assert_eq!(desk.workspace.save(), Vec::<String>::new());
            prop_assert_eq!(Sources::read(desk.folder.path()).unwrap(), desk.workspace.disk.clone());
            let mut reopened = Workspace::open(desk.folder.path().join("elsewhere"), desk.workspace.disk.clone()).0;
            prop_assert_eq!(texts(&reopened), desk.texts());
            reopened.discard();
        }
        for earlier in states.iter().rev().skip(1) {
            desk.workspace.undo(&[]).unwrap();
            prop_assert_eq!(&desk.texts(), earlier);
        }
        prop_assert!(desk.workspace.undo(&[]).is_none());
        while desk.workspace.redo(&[]).is_some() {}
        prop_assert_eq!(Some(&desk.texts()), states.last());
    }

    #[test]
    fn no_edit_short_of_deleting_a_file_drops_a_comment(
        edits in prop::collection::vec((0..18_u8, any::<[Index; 3]>(), "[a-c]{1,3}"), 1..16),
    ) {
        // One at the end of each line, and one before each value.
        let mut count = 0;
        let mut commented = String::new();
        for piece in TREE.split_inclusive([':', '\n']) {
            count += 1;
            commented += &format!("{piece}/* <{count}> */");
        }
        let mut desk = Desk::new();
        desk.write_outside(MAIN, &commented);
        for (how, picks, name) in edits {
            let edit = some_edit(&desk.workspace, how, picks, &name);
            _ = desk.workspace.apply(edit.clone(), None, &[]);
            let all: String = desk.texts().into_values().collect();
            let lost: Vec<_> = (1..=count).filter(|number| !all.contains(&format!("<{number}>"))).collect();
            prop_assert!(lost.is_empty(), "{lost:?} after {edit:?} in {all}");
        }
    }
}

/// behaviac #78.
#[test]
fn extracting_or_inlining_any_branch_changes_nothing_that_the_tree_does() {
    let expected = Desk::new().behaviour();
    for node in ["root", "seq", "count", "cool", "set", "call"] {
        let mut desk = Desk::new();
        desk.edit(Edit::Extract {
            tree: MAIN.into(),
            node: node.into(),
            into: "trees/part.ron".into(),
        });
        assert_eq!(desk.behaviour(), expected, "extracting {node}");
        while let Some(call) = desk
            .workspace
            .outline(MAIN)
            .rows
            .iter()
            .find(|row| row.node.kind() == "Subtree")
            .map(|row| row.id.clone())
        {
            desk.edit(Edit::Inline { tree: MAIN.into(), node: call });
            assert_eq!(desk.behaviour(), expected, "inlining after {node}");
        }
    }
}

/// Groot2 #29.
#[test]
fn a_rename_reaches_every_use_and_is_one_undo_step() {
    for (rename, gone) in [
        (
            Edit::RenameFile { from: "trees/sub.ron".into(), to: "trees/lib/adder.ron".into() },
            "sub",
        ),
        (Edit::RenameLeaf { from: "count".into(), to: "it's \"tally\"".into() }, "'count'"),
        (
            Edit::RenameKey { tree: MAIN.into(), from: "seen".into(), to: "times met".into() },
            "seen",
        ),
        (
            Edit::RenameKey {
                tree: "trees/sub.ron".into(),
                from: "total".into(),
                to: "sum".into(),
            },
            "total",
        ),
    ] {
        let mut desk = Desk::new();
        let before = desk.texts();
        let expected = desk.behaviour();
        desk.edit(rename);
        assert!(!format!("{:?}", desk.texts()).contains(gone), "{gone} in {:#?}", desk.texts());
        assert_eq!(desk.behaviour(), expected);
        desk.workspace.undo(&[]);
        assert_eq!(desk.texts(), before);
    }
}

/// Groot2 #42.
#[test]
fn saving_one_edit_changes_one_line_and_no_other_file() {
    let mut desk = Desk::new();
    desk.write_outside(MAIN, &tickwright_runtime::Document::parse(MAIN, TREE).unwrap().to_ron());
    let before = desk.on_disk(MAIN);
    desk.rename_root("Top");
    desk.workspace.save();
    assert_eq!(desk.on_disk(MAIN), before.replace(r#"id: "root","#, r#"id: "root", name: "Top","#));
    assert_eq!(desk.on_disk("trees/sub.ron"), SUB);
}

/// Groot2 #90.
#[test]
fn unsaved_work_comes_back_after_a_crash_but_is_not_taken_from_a_window_that_is_open() {
    let mut desk = Desk::new();
    desk.rename_root("Unsaved");
    desk.edit(Edit::Delete("trees/sub.ron".into()));
    let expected = desk.texts();
    let Desk { workspace, folder } = desk;
    drop(workspace);

    let (recovered, notes) = open(folder.path());
    assert_eq!((texts(&recovered), notes.len()), (expected, 1));
    assert!(recovered.files.dirty().all(|(_, file)| !file.conflict));
    let journals = || {
        fs::read_dir(folder.path().join(".tickwright"))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|end| end == "json"))
    };
    while journals().any(|journal| {
        fs::File::open(journal.path().with_extension("lock"))
            .is_ok_and(|lock| lock.try_lock().is_ok())
    }) {
        std::thread::yield_now();
    }
    assert_eq!(open(folder.path()).1, Vec::<String>::new());

    drop(recovered);
    fs::write(folder.path().join(MAIN), TREE.replace("A comment", "Changed since")).unwrap();
    let (mut recovered, _) = open(folder.path());
    assert!(recovered.files.0[MAIN].conflict);
    recovered.discard();
    drop(recovered);
    assert_eq!(journals().count(), 0);
}

#[test]
fn a_change_on_disk_that_the_watcher_has_not_reported_is_still_not_overwritten() {
    let mut desk = Desk::new();
    desk.rename_root("Mine");
    fs::write(desk.folder.path().join(MAIN), "theirs").unwrap();
    assert!(desk.workspace.save()[0].contains("changed on disk"));
    assert_eq!(desk.on_disk(MAIN), "theirs");
}

#[test]
fn a_newer_file_is_never_written_and_a_broken_one_is_backed_up_first() {
    let mut desk = Desk::new();
    desk.write_outside(MAIN, "Tree(format: 2)");
    assert!(desk.workspace.apply(Edit::Delete(MAIN.into()), None, &[]).is_err());
    desk.workspace.undo(&[]);
    assert!(desk.workspace.save()[0].contains("format 2"));
    assert_eq!(desk.on_disk(MAIN), "Tree(format: 2)");

    desk.write_outside("trees/sub.ron", "Tree(format: 1, half");
    desk.workspace.undo(&[]);
    desk.workspace.save();
    assert_eq!(desk.on_disk("trees/sub.ron.theirs-1.bak"), "Tree(format: 1, half");

    let views = desk.folder.path().join(".tickwright/views.json");
    crate::disk::save::write(&views, r#"{"format": 2}"#).unwrap();
    Sidecar { top_down: true, ..Sidecar::default() }.write(desk.folder.path()).unwrap();
    assert_eq!(fs::read_to_string(views).unwrap(), r#"{"format": 2}"#);
}

#[test]
fn an_edit_that_could_not_be_loaded_again_or_would_leave_the_project_is_refused() {
    let mut desk = Desk::new();
    let wraps = (0..200).take_while(|_| {
        desk.workspace
            .apply(Edit::Tree(MAIN.into(), TreeOp::Wrap(vec!["set".into()], "Inverter")), None, &[])
            .is_ok()
    });
    assert_eq!(wraps.count(), MAX_DEPTH - 4);
    for name in ["../outside", "a//b", "", "Main", "a:b"] {
        assert!(
            desk.workspace
                .check(Edit::Create {
                    path: file_path(tickwright_runtime::FileKind::Tree, name),
                    world: None
                })
                .is_err(),
            "{name}"
        );
    }
}

#[test]
fn no_two_boxes_overlap_in_either_orientation() {
    let mut desk = Desk::new();
    for node in ["root", "seq", "seq", "count"] {
        desk.edit(Edit::Tree(MAIN.into(), TreeOp::Wrap(vec![node.into()], "Inverter")));
    }
    for (node, note) in [
        ("seq", "A long note, which needs more than one line of its comment box."),
        ("count", "Short"),
    ] {
        let fields = vec![("note".into(), Some(note.into()))];
        desk.edit(Edit::Tree(MAIN.into(), TreeOp::SetFields(vec![(node.into(), fields)])));
    }
    let outline = desk.workspace.outline(MAIN);
    for top_down in [false, true] {
        let layout =
            layout::Layout::of(&outline, vec![false; outline.rows.len()], top_down, layout::WIDEST);
        let headers = layout.comments.iter().map(|comment| {
            comment
                .frame
                .with_max_y(comment.frame.top() + comment.lines.len() as f32 * layout::NOTE_LINE)
        });
        let boxes: Vec<_> = layout.boxes.iter().copied().chain(headers).collect();
        assert_eq!(boxes.len(), outline.rows.len() + 2);
        for (place, rect) in boxes.iter().enumerate() {
            assert!(boxes[..place].iter().all(|other| !other.intersects(*rect)), "{place}");
        }
    }
}

#[test]
fn a_line_is_followed_through_edits_above_it_to_it_and_round_it() {
    let then = "a\nb\nc\nd\n";
    for (now, line) in [
        ("x\ny\na\nb\nc\nd\n", 5),
        ("c\nd\n", 1),
        ("a\nb\nc2\nd\n", 3),
        ("c\na\nb\nd\n", 1),
        ("a\nb\nd\n", 3),
    ] {
        assert_eq!(typing::moved_line(then, now, 3), line, "{now:?}");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(22), ..Default::default() })]

    #[test]
    fn typing_never_leaves_the_selection_outside_the_text(text in "[aé \t\n(){}'\"-]{0,14}", ends: [proptest::sample::Index; 2], letter in "[a('\")]") {
        let mut ends = ends.map(|end| text.floor_char_boundary(end.index(text.len() + 1)));
        ends.sort_unstable();
        let span = || ends[0]..ends[1];
        for typed in [
            typing::new_line(&text, span(), Language::Lua),
            typing::toggle_comment(&text, span(), Language::Lua),
            typing::type_letter(&text, span(), letter.parse().unwrap(), Language::Lua),
            typing::indent(&text, span()),
            typing::outdent(&text, span()),
            typing::delete_lines(&text, span()),
            typing::line_above(&text, ends[0]),
            typing::copy_lines(&text, span(), false),
            typing::move_lines(&text, span(), true),
            typing::move_lines(&text, span(), false),
        ] {
            proptest::prop_assert!(typed.text.get(typed.selection.clone()).is_some(), "{typed:?}");
        }
    }
}

#[test]
fn typing_helpers() {
    let enter = |text: &str| typing::new_line(text, text.len()..text.len(), Language::Lua).text;
    assert_eq!(enter("  if a then"), "  if a then\n    ");
    assert_eq!(enter("  f('(') -- do"), "  f('(') -- do\n  ");
    assert_eq!(enter("if a then\n  b()\n  end"), "if a then\n  b()\nend\n");
    let commented = typing::toggle_comment("  a\n\n    é", 0..11, Language::Lua);
    assert_eq!(commented.text, "  -- a\n\n  --   é");
    assert_eq!(
        typing::toggle_comment(&commented.text, commented.selection, Language::Lua).text,
        "  a\n\n    é"
    );
}

#[test]
fn renaming_a_script_reaches_a_require_in_inline_lua() {
    let mut desk = Desk::new();
    desk.write_outside("trees/it.ron", r#"Tree(format: 1, root: PickBest(list: Lua("require('main')"), child: Action(lua: "require('main')")))"#);
    desk.edit(Edit::RenameFile {
        from: "scripts/main.lua".into(),
        to: "scripts/lib/other.lua".into(),
    });
    assert_eq!(desk.texts()["trees/it.ron"].matches(r#"require("lib.other")"#).count(), 2);
}

#[test]
fn keeping_mine_against_a_newer_file_moves_that_aside_whole() {
    let mut desk = Desk::new();
    desk.rename_root("mine");
    desk.write_outside(MAIN, "Tree(format: 2)");
    let backup = desk.workspace.resolve(MAIN, Keep::Mine).unwrap();
    assert_eq!(
        (desk.workspace.save(), desk.on_disk(&backup).as_str()),
        (vec![], "Tree(format: 2)")
    );
    assert!(desk.on_disk(MAIN).contains("mine"));
}

#[test]
fn a_rename_that_changes_only_case_keeps_the_file() {
    let mut desk = Desk::new();
    for [from, to] in [["sub", "tmp"], ["tmp", "Sub"]] {
        desk.edit(Edit::RenameFile {
            from: format!("trees/{from}.ron"),
            to: format!("trees/{to}.ron"),
        });
    }
    assert_eq!(desk.workspace.save(), Vec::<String>::new());
    assert_eq!(Sources::read(desk.folder.path()).unwrap(), desk.workspace.disk);
    assert!(desk.on_disk("trees/Sub.ron").contains("total"));
}

/// A linked folder gives one file two names that differ only in case, as a disk that ignores case does.
#[cfg(target_os = "linux")]
#[test]
fn a_rename_keeps_the_file_where_both_names_lead_to_it() {
    let mut desk = Desk::new();
    fs::create_dir(desk.folder.path().join("trees/lib")).unwrap();
    desk.write_outside("trees/lib/it.ron", SUB);
    desk.edit(Edit::RenameFile { from: "trees/lib/it.ron".into(), to: "trees/Lib/it.ron".into() });
    std::os::unix::fs::symlink("lib", desk.folder.path().join("trees/Lib")).unwrap();
    for path in ["trees/Lib/it.ron", "trees/lib/it.ron"] {
        desk.workspace.save_file(path).unwrap();
    }
    assert!(desk.on_disk("trees/Lib/it.ron").contains("total"));
}

#[test]
fn a_project_folder_that_has_moved_is_not_made_again_by_halves() {
    let outer = tempfile::tempdir().unwrap();
    let [here, there] = ["here", "there"].map(|name| outer.path().join(name));
    crate::disk::save::write(&here.join(MAIN), TREE).unwrap();
    let mut workspace = open(&here).0;
    fs::rename(&here, &there).unwrap();
    workspace
        .apply(Edit::Tree(MAIN.into(), TreeOp::SetWorld(Some("nim".into()))), None, &[])
        .unwrap();
    assert!(workspace.save()[0].contains("has been moved or deleted") && !here.exists());
    fs::rename(&there, &here).unwrap();
    assert_eq!(workspace.save(), Vec::<String>::new());
    assert!(fs::read_to_string(here.join(MAIN)).unwrap().contains("nim"));
}

#[test]
fn a_new_leaf_goes_before_a_modules_return_and_never_inside_a_function() {
    for script in [
        "local function f()\nreturn 1\nend\n",
        "local text = [[\nreturn ]]\n",
        "local M = {}\n  return M -- The module.\n",
        "return {\nf = function()\nreturn 1 end }\n",
    ] {
        let mut desk = Desk::new();
        desk.write_outside("scripts/main.lua", &format!("{SCRIPT}{script}"));
        let home = Home::At(Spot { parent: Some("seq".into()), index: 0 });
        desk.edit(Edit::NewLeaf {
            kind: LeafKind::Action,
            name: "fresh".into(),
            tree: MAIN.into(),
            home,
        });
        assert!(desk.texts()["scripts/main.lua"].contains("fresh"));
        desk.behaviour();
    }
}

#[test]
fn renaming_a_tree_reaches_the_key_that_chooses_it() {
    let chooser = r#"Tree(format: 1, blackboard: {"job": Text(default: "smith", choices: ["smith", "idle"])}, root: Sequence(children: [
        Set(key: "job", value: "smith"), Subtree(tree: Key("job"), among: ["smith", "idle"])]))"#;
    let leaf = "Tree(format: 1, root: Succeed())";
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in [(MAIN, chooser), ("trees/smith.ron", leaf), ("trees/idle.ron", leaf)] {
        crate::disk::save::write(&folder.path().join(path), text).unwrap();
    }
    let mut workspace = open(folder.path()).0;
    let rename = Edit::RenameFile { from: "trees/smith.ron".into(), to: "trees/baker.ron".into() };
    workspace.apply(rename, None, &[]).unwrap();
    let text = workspace.files.content("trees/main.ron").unwrap().text().to_string();
    assert_eq!((text.matches("baker").count(), text.matches("smith").count()), (4, 0), "{text}");
}
