//! The Code menu. What acts on the text itself is passed on to the code view, which has the caret.

use tickwright_runtime::{Literal, Node, probe};
use tickwright_world::lua;

use super::navigate::uses_picker;
use crate::editor::action::{Action, Choice, Command, Dialog};
use crate::editor::live::Control;
use crate::editor::model::Named;
use crate::editor::model::pattern::Pattern;
use crate::editor::model::search::{self, Place};
use crate::editor::model::typing::{line_number, word_at};
use crate::editor::prefs::docks::Panel;
use crate::editor::state::{Editor, Reveal};
use crate::editor::worker::{LineStride, LuaRequest, Reach, Request};
use crate::text::syntax::{self, Language};

pub(super) fn run(command: Command, editor: &mut Editor) -> Option<Action> {
    let ask = |request| Some(Action::Control(Control::Debug(Request::Lua(request))));
    let step = |reach, is_back| ask(LuaRequest::Step(LineStride { reach, is_back }));
    match command {
        Command::StepThrough => return ask(LuaRequest::Begin),
        Command::StepOver => return step(Reach::Over, false),
        Command::StepInto => return step(Reach::Into, false),
        Command::StepOut => return step(Reach::Out, false),
        Command::BackOver => return step(Reach::Over, true),
        Command::BackInto => return step(Reach::Into, true),
        Command::BackOut => return step(Reach::Out, true),
        Command::StopStepping => return ask(LuaRequest::Stop),
        Command::GoToLine => return editor.view.text.clone().map(line_prompt),
        Command::Console => editor.panel_to_show = Some((Panel::Lua, Some(Reveal::Code(command)))),
        Command::LineCoverage => editor.overlays.coverage ^= true,
        Command::WrapLines => editor.view.wraps_lines ^= true,
        _ => editor.panel_to_show = Some((Panel::Code, Some(Reveal::Code(command)))),
    }
    None
}

fn line_prompt(path: String) -> Action {
    Dialog::ask("Go to a line", "", move |typed| {
        let line = typed
            .trim()
            .parse()
            .ok()
            .filter(|&line| line > 0)
            .ok_or("type the number of a line")?;
        Ok(Action::Show(path.clone(), Place::Line(line)))
    })
}

/// Toggles the breakpoint on a line. One on a line that has no code goes to the next that has.
pub fn toggle_breakpoint(editor: &Editor, path: &str, text: &str, line: usize) -> Action {
    let breakpoints = editor.view.breakpoints.clone();
    let line = match probe::lines_with_code(text) {
        _ if Language::of(path) != Language::Lua => {
            Err("a breakpoint needs a line of Lua, or a node")
        }
        Some(lines) if breakpoints.on_line(path, line).is_none() => {
            lines.range(line..).next().copied().ok_or("there is no code from this line on")
        }
        _ => Ok(line),
    };
    line.map_or_else(
        |why| Action::Tell(Err(why.to_owned())),
        |line| Action::Breakpoints(breakpoints.toggled_line(path, line)),
    )
}

/// Gives the key that is used at a place in a script, or the leaf that is declared there.
fn shared_name(text: &str, at: usize) -> Option<(Named, &str)> {
    let keys = syntax::key_uses(text).into_iter().map(|found| (Named::Key, found));
    let leaves = syntax::leaf_declarations(text).into_iter().map(|found| (Named::Leaf, found));
    let mut all = keys.chain(leaves);
    all.find(|(_, (span, _))| (span.start..=span.end).contains(&at))
        .map(|(named, (_, name))| (named, name))
}

/// Goes to the definition of the name at a place in a script. A leaf's declaration leads to the nodes that use it, and a
/// key to the trees that declare it.
pub fn definition_at(editor: &Editor, path: &str, text: &str, at: usize) -> Action {
    let files = &editor.workspace.files;
    let word = &text[word_at(text, at)];
    let places: Vec<_> = match shared_name(text, at) {
        Some((Named::Key, name)) => {
            let trees =
                files.trees().filter(|(_, tree)| tree.keys().iter().any(|key| key.name == name));
            let show = |tree: &str| {
                Action::All(vec![
                    Action::Front(Panel::Blackboard),
                    Action::Show(tree.to_owned(), Place::Top),
                ])
            };
            trees.map(|(tree, _)| Choice::new(tree, "", show(tree))).collect()
        }
        Some((named, name)) => return uses_picker(editor, named, name),
        None => {
            return lua_definition(editor, path, text, at)
                .unwrap_or_else(|why| Action::Tell(Err(why)));
        }
    };
    match &places[..] {
        [] => Action::Tell(Err(format!("no tree declares the key `{word}`"))),
        [only] => only.action.clone(),
        _ => Dialog::pick(&format!("The trees that declare {word}"), places),
    }
}

fn lua_definition(editor: &Editor, path: &str, text: &str, at: usize) -> Result<Action, String> {
    let word = &text[word_at(text, at)];
    let around = editor.surroundings();
    let script = around.read(path, text);
    let origin = script.origin(at).ok_or("put the caret on a name that is declared somewhere")?;
    let show = |file: &str, text: &str, offset| {
        Action::Show(file.to_owned(), Place::Line(line_number(text, offset)))
    };
    if let Some(declaring) = around.scripts.get(&*origin.file).filter(|_| origin.is_in_project()) {
        return Ok(show(&origin.file, declaring, origin.offset));
    }
    // A query of a world in Lua is declared by its rules.
    let world = around.manifest_of(path, text).map(|manifest| manifest.world.as_str());
    let rules =
        around.scripts.iter().find(|(path, _)| world.is_some() && lua::world_at(path) == world);
    let declared = rules.and_then(|(path, rules)| {
        let mut mentions = Pattern::word(word).find_in(rules).into_iter();
        let is_declared = |span: &std::ops::Range<usize>| {
            rules[span.end..].trim_start().starts_with("= ")
                || rules[..span.start].ends_with("queries.")
        };
        Some(show(path, rules, mentions.find(is_declared)?.start))
    });
    declared.ok_or_else(|| format!("`{word}` is built in; point at it to see what it does"))
}

pub fn uses_at(editor: &Editor, path: &str, text: &str, at: usize) -> Action {
    if let Some((named, name)) = shared_name(text, at) {
        return uses_picker(editor, named, name);
    }
    let word = &text[word_at(text, at)];
    let around = editor.surroundings();
    let Some(origin) = around.read(path, text).origin(at).cloned() else {
        return Action::Tell(Err("put the caret on a name that is declared somewhere".to_owned()));
    };
    let uses = around.uses(path, &origin);
    // The Lua in a tree has no locals of a script's, but it can call the same world and require the same modules.
    let is_member = text[..word_at(text, at).start].ends_with(['.', ':']);
    let pattern = Pattern::word(word);
    let in_node = |node: &Node| {
        let code = node
            .fields()
            .named()
            .filter(|(name, _)| !matches!(*name, "id" | "name" | "note" | "leaf"));
        let mut code = code.map(|(_, value)| Literal::to_string(value));
        is_member
            && code.any(|code| {
                pattern.find_in(&code).iter().any(|span| code[..span.start].ends_with(['.', ':']))
            })
    };
    let in_text = |path: &str, _: &str| {
        uses.iter().filter(|(own, _)| *own == path).map(|&(_, at)| at).collect()
    };
    let hits = search::hits(editor.workspace.files.iter(), &in_node, &in_text);
    Dialog::pick(&format!("Uses of {word}"), hits.into_iter().map(Choice::from).collect())
}
