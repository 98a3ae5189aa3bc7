//! The buttons that mend a problem, found from its code and from the names in its message.

use tickwright_runtime::{Diagnostic, FileKind, Key, KeyType, Kind, LeafKind, Literal, Node};

use super::{known_events, show_leaf};
use crate::editor::action::{Action, Choice, Command, Dialog};
use crate::editor::model::machines::Machine;
use crate::editor::model::search::Place;
use crate::editor::model::{Content, Edit, Home, NodeRef, Outline, Row, TreeOp, file_path};
use crate::editor::state::Editor;
use crate::text::syntax::{Language, Token, tokens};

pub struct Fix {
    pub label: String,
    pub action: Action,
}

impl Fix {
    fn new(label: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), action }
    }
}

/// Lists the fixes for a problem, the likeliest first. `node` is the one that the problem is about.
pub fn fixes(editor: &Editor, problem: &Diagnostic, node: Option<&NodeRef>) -> Vec<Fix> {
    let file = problem.file();
    let outline = editor.workspace.outline(file);
    let row = node.filter(|(tree, _)| tree == file).and_then(|(_, id)| outline.find(id));
    let mut fixes = Vec::from_iter(respelling(editor, problem, row.map(|row| &outline.rows[row])));
    let name = quoted_in(problem.message()).last().unwrap_or_default();
    let edit = |op| Action::Edit(Edit::Tree(file.to_owned(), op));
    fixes.extend(node.and_then(|(tree, _)| widening(editor, problem, tree)));
    let is_tree = editor.workspace.files.document(file).is_ok();
    match (problem.code(), row) {
        ("unknown-key", _) if is_tree => {
            fixes.push(Fix::new("Add the key", edit(TreeOp::AddKey(name.to_owned()))));
        }
        ("unused-key", _) => {
            fixes.push(Fix::new("Delete the key", edit(TreeOp::RemoveKey(name.to_owned()))))
        }
        ("missing-child", None) if is_tree => {
            let show = Action::Show(file.to_owned(), Place::Top);
            fixes.push(Fix::new("Add a node…", Action::All(vec![show, Action::Run(Command::Add)])));
        }
        (_, Some(row)) => {
            fixes.extend(Site { editor, problem, outline: &outline, row, name }.fixes())
        }
        _ => {}
    }
    fixes
}

/// Offers to let a key hold anything, if the fault is that it was given what its type cannot hold.
fn widening(editor: &Editor, problem: &Diagnostic, tree: &str) -> Option<Fix> {
    let name = quoted_in(problem.message())
        .next()
        .filter(|_| problem.message().contains(" key, and cannot hold "))?;
    let old = editor
        .workspace
        .files
        .document(tree)
        .ok()?
        .keys()
        .into_iter()
        .find(|key| key.name == name)?;
    let mut key = Key::new(name, KeyType::Any);
    key.doc = old.doc;
    key.scope = old.scope;
    key.default = old.default;
    Some(Fix::new(
        format!("Let {name} hold anything"),
        Action::Edit(Edit::Tree(tree.to_owned(), TreeOp::SetKey(key))),
    ))
}

fn quoted_in(message: &str) -> impl Iterator<Item = &str> {
    message.split(['`', '"']).skip(1).step_by(2)
}

/// A problem at a node.
struct Site<'a> {
    editor: &'a Editor,
    problem: &'a Diagnostic,
    outline: &'a Outline,
    row: usize,
    /// The last name that its message quotes.
    name: &'a str,
}

impl Site<'_> {
    fn fixes(&self) -> Vec<Fix> {
        let file = self.problem.file();
        let Row { id, node, .. } = &self.outline.rows[self.row];
        let at_node = |action| {
            Action::All(vec![Action::Show(file.to_owned(), Place::Node(id.clone())), action])
        };
        let inspect = |label| {
            let point = Action::PointAt(self.field_at_fault().to_owned());
            Fix::new(label, at_node(point))
        };
        let delete = || Fix::new("Delete the node", self.edit(TreeOp::Remove(vec![id.clone()])));
        let remove = |field: &str| {
            node.field(field).map(|_| Fix::new(format!("Remove {field}"), self.set(field, None)))
        };
        match self.problem.code() {
            "unknown-leaf" => {
                self.new_leaf().into_iter().chain([inspect("Choose another")]).collect()
            }
            "unwritten-leaf" => Vec::from_iter(
                show_leaf(self.editor, self.name).map(|show| Fix::new("Write it", show)),
            ),
            "foreign-leaf" | "wrong-leaf-kind" | "wrong-world" => {
                vec![inspect("Choose another"), delete()]
            }
            "unknown-tree" => {
                let world = self.editor.seating().named_by(file).map(str::to_owned);
                let create = Edit::Create { path: file_path(FileKind::Tree, self.name), world };
                vec![Fix::new("Make that tree", Action::Edit(create)), inspect("Choose another")]
            }
            "unknown-state" => {
                self.new_state().into_iter().chain([inspect("Choose another")]).collect()
            }
            "unknown-event" => Vec::from_iter(self.other_event()),
            "unknown-kind" => {
                vec![Fix::new("Change its kind…", at_node(Action::Run(Command::ChangeKind)))]
            }
            "unknown-argument" if node.args().get(self.name).is_some() => {
                let mut args = node.args();
                args.remove(self.name);
                let args = (!args.is_empty()).then_some(Literal::Map(args));
                vec![Fix::new(format!("Remove {}", self.name), self.set("args", args))]
            }
            "no-effect" if self.name.is_empty() => {
                let own = Some(Literal::Word("Own".to_owned()));
                vec![Fix::new("Abort only its own branch", self.set("abort", own))]
            }
            "unknown-field" | "no-effect" | "conflicting-fields" => {
                quoted_in(self.problem.message()).filter_map(remove).collect()
            }
            "out-of-reach" if node.kind() == "Guard" => {
                let reach = |word: &str| self.set("reach", Some(Literal::Word(word.to_owned())));
                vec![
                    Fix::new("Reach that branch too", reach("Outer")),
                    Fix::new("Keep to its siblings", reach("Siblings")),
                ]
            }
            "empty" | "missing-child" => {
                vec![Fix::new("Add a child…", at_node(Action::Run(Command::Add))), delete()]
            }
            "extra-child" if node.kind() != "State" => {
                let children = self
                    .outline
                    .children(self.row)
                    .map(|child| self.outline.rows[child].id.clone());
                let wrap = TreeOp::Wrap(children.collect(), "Sequence");
                vec![Fix::new("Put them in a Sequence", self.edit(wrap))]
            }
            "unreachable" | "misplaced" => vec![delete()],
            "missing-field" | "missing-argument" => vec![inspect("Fill it in")],
            "wrong-type"
            | "out-of-range"
            | "impossible-threshold"
            | "lua-syntax"
            | "duplicate-state" => {
                vec![inspect("Change it")]
            }
            _ => Vec::new(),
        }
    }

    /// Finds the field that the problem is about. The message quotes either the field's name or its value.
    fn field_at_fault(&self) -> &str {
        let mut fields = self.outline.rows[self.row].node.fields().named();
        let holder =
            fields.find(|(field, value)| *field != "name" && value.as_text() == Some(self.name));
        holder.map_or(self.name, |(field, _)| field)
    }

    fn edit(&self, op: TreeOp) -> Action {
        Action::Edit(Edit::Tree(self.problem.file().to_owned(), op))
    }

    fn set(&self, field: &str, value: Option<Literal>) -> Action {
        let id = self.outline.rows[self.row].id.clone();
        self.edit(TreeOp::SetFields(vec![(id, vec![(field.to_owned(), value)])]))
    }

    fn new_leaf(&self) -> Option<Fix> {
        let kinds = [LeafKind::Condition, LeafKind::Action, LeafKind::List, LeafKind::Score];
        let is_meant =
            |kind: &LeafKind| self.problem.message().contains(&format!("no {} `", kind.name()));
        let kind = kinds.into_iter().find(is_meant)?;
        let tree = self.problem.file().to_owned();
        let write = Edit::NewLeaf { kind, name: self.name.to_owned(), tree, home: Home::InUse };
        Some(Fix::new(format!("Write this {}", kind.name()), Action::Edit(write)))
    }

    fn new_state(&self) -> Option<Fix> {
        let (spot, mut state) =
            Machine::around(self.outline, Some(self.row))?.new_state(self.outline)?;
        state.set_field("name", Some(self.name.into()));
        Some(Fix::new("Add that state", self.edit(TreeOp::Insert(spot, vec![state]))))
    }

    fn other_event(&self) -> Option<Fix> {
        let node = &self.outline.rows[self.row].node;
        let field = ["event", "reset_on_event"]
            .into_iter()
            .find(|field| node.text(field) == Some(self.name))?;
        let known = known_events(self.editor, self.problem.file()).into_iter();
        let choices = known.filter(|&(name, _)| name != self.name).map(|(name, declared)| {
            Choice::new(
                name,
                declared.map_or("", |event| &event.doc),
                self.set(field, Some(name.into())),
            )
        });
        Some(Fix::new("Choose an event…", Dialog::pick("Which event?", choices.collect())))
    }
}

/// Takes up a "did you mean", in a node or on a script's line.
fn respelling(editor: &Editor, problem: &Diagnostic, row: Option<&Row>) -> Option<Fix> {
    let right = problem.help()?.strip_prefix("did you mean `")?.split('`').next()?;
    let wrong =
        quoted_in(problem.message()).min_by_key(|name| strsim::osa_distance(name, right))?;
    let file = problem.file().to_owned();
    let edit = match (editor.workspace.files.content(&file)?, row) {
        (Content::Text(text), _) => {
            let start: usize =
                text.split_inclusive('\n').take(problem.line()? - 1).map(str::len).sum();
            let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
            let line = respelt(&text[start..end], Language::of(&file), wrong, right)?;
            Edit::SetText(file, [&text[..start], &line, &text[end..]].concat().into())
        }
        (_, Some(row)) if problem.code() == "unknown-kind" => {
            Edit::Tree(file, TreeOp::ChangeKind(vec![row.id.clone()], Kind::named(right)?.name))
        }
        (_, Some(row)) => {
            let fields = Some(respelt_fields(&row.node, wrong, right))
                .filter(|fields| !fields.is_empty())?;
            Edit::Tree(file, TreeOp::SetFields(vec![(row.id.clone(), fields)]))
        }
        (Content::Tree(tree), None) if tree.world() == Some(wrong) => {
            Edit::Tree(file, TreeOp::SetWorld(Some(right.to_owned())))
        }
        _ => return None,
    };
    Some(Fix::new(format!("Change it to {right}"), Action::Edit(edit)))
}

/// Changes a name wherever it stands whole in some code, bare or in quotes. Gives `None` if it is not there.
fn respelt(code: &str, language: Language, wrong: &str, right: &str) -> Option<String> {
    let mut changed = String::new();
    for (token, span) in tokens(code, language) {
        let word = &code[span];
        let is_it = token != Token::Comment && word.trim_matches(['"', '\'']) == wrong;
        changed += &if is_it { word.replace(wrong, right) } else { word.to_owned() };
    }
    (changed != code).then_some(changed)
}

fn respelt_fields(node: &Node, wrong: &str, right: &str) -> Vec<(String, Option<Literal>)> {
    let mut changes = Vec::new();
    for (name, value) in
        node.fields().named().filter(|(name, _)| !matches!(*name, "id" | "name" | "note"))
    {
        let mut changed = value.clone();
        respell_within(&mut changed, name == "lua", wrong, right);
        if name == wrong {
            changes.extend([(name.to_owned(), None), (right.to_owned(), Some(changed))]);
        } else if changed != *value {
            changes.push((name.to_owned(), Some(changed)));
        }
    }
    changes
}

fn respell_within(value: &mut Literal, is_lua: bool, wrong: &str, right: &str) {
    let holds_lua = value.unwrap_call("Lua").is_some();
    match value {
        Literal::Text(code) if is_lua => {
            *code = respelt(code, Language::Lua, wrong, right).unwrap_or(code.clone())
        }
        Literal::Text(name) | Literal::Word(name) if name == wrong => *name = right.to_owned(),
        other => {
            if let Some(entries) = other.entries_mut() {
                entries.rename(wrong, right);
                for inner in entries.values_mut() {
                    respell_within(inner, holds_lua, wrong, right);
                }
            }
        }
    }
}
