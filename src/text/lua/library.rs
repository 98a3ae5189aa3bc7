//! The classes that are known, and what can be asked of a type.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tickwright_runtime::Key;

use super::types::{Member, Origin, Signature, Type};
use crate::text::words::capitalised;

/// Holds what every script can name.
pub const GLOBALS: &str = "Globals";
pub const BLACKBOARD: &str = "Blackboard";
/// A Lua world's state, or a view of it.
pub const STATE: &str = "State";
/// Aliases and parents may go round in a ring.
const MOST_FOLLOWED: usize = 100;

#[derive(Debug, Default)]
pub struct Class {
    pub parent: Option<Rc<str>>,
    pub members: BTreeMap<String, Rc<Member>>,
    /// The type of the items, if the table is used as a list.
    pub items: Type,
    /// Whether all of its members are known.
    pub is_closed: bool,
    /// The file that declares the class. No other file can give it more members.
    pub file: Rc<str>,
}

impl Class {
    pub fn closed(file: &Rc<str>) -> Self {
        Self { is_closed: true, ..Self::open(file) }
    }

    pub fn open(file: &Rc<str>) -> Self {
        Self { file: file.clone(), ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct Library {
    pub classes: FxHashMap<Rc<str>, Class>,
    pub aliases: FxHashMap<Rc<str>, Type>,
}

impl Library {
    /// A member that it has already stays as it is.
    pub fn add(&mut self, class: &str, member: Member) {
        let members = &mut self.classes.entry(class.into()).or_default().members;
        members.entry(member.name.clone()).or_insert_with(|| member.into());
    }

    pub fn add_blackboard(&mut self, keys: &[Key]) {
        for key in keys {
            let kind = key.ty.name();
            let ty =
                Type::named(&if kind == "Vector" { kind.to_owned() } else { kind.to_lowercase() });
            let doc = format!("A blackboard key. {}", key.doc);
            self.add(
                BLACKBOARD,
                Member { name: key.name.clone(), ty, doc, origin: Origin::default() },
            );
        }
        if let Some(bb) =
            self.classes.get_mut("Context").and_then(|context| context.members.get_mut("bb"))
        {
            Rc::make_mut(bb).ty = Type::named(BLACKBOARD);
        }
    }

    /// Gives the class that a parameter is most likely of, if nothing says.
    pub fn guess(&self, name: &str) -> Type {
        let class = match name {
            "ctx" => "Context".to_owned(),
            "bb" => BLACKBOARD.to_owned(),
            "view" => STATE.to_owned(),
            other => capitalised(other),
        };
        if self.classes.contains_key(&*class) { Type::Guessed(class.into()) } else { Type::Unknown }
    }

    /// Gives each thing that a type may be, with aliases followed.
    pub fn alternatives<'a>(&'a self, ty: &'a Type) -> Vec<&'a Type> {
        let mut found = Vec::new();
        let mut waiting = vec![ty];
        for _ in 0..MOST_FOLLOWED {
            match waiting.pop() {
                Some(Type::Either(all)) => waiting.extend(all.iter().rev()),
                Some(Type::Named(name)) if let Some(meant) = self.aliases.get(name) => {
                    waiting.push(meant)
                }
                Some(other) => found.push(other),
                None => break,
            }
        }
        found
    }

    /// Gives each class that it may be of, followed by that one's ancestors.
    pub fn classes_of(&self, ty: &Type) -> Vec<&Class> {
        let own = self.alternatives(ty).into_iter().filter_map(|one| match one {
            Type::Text(_) => self.classes.get("stringlib"),
            _ if one.is("string") => self.classes.get("stringlib"),
            Type::Named(name) | Type::Guessed(name) => self.classes.get(name),
            _ => None,
        });
        let lineage = |class| {
            std::iter::successors(Some(class), |class: &&Class| {
                self.classes.get(class.parent.as_ref()?)
            })
        };
        own.flat_map(lineage).take(MOST_FOLLOWED).collect()
    }

    pub fn member(&self, ty: &Type, name: &str) -> Option<Rc<Member>> {
        self.classes_of(ty).into_iter().find_map(|class| class.members.get(name).cloned())
    }

    /// Gives the members of a type, in the order of their names.
    pub fn members(&self, ty: &Type) -> Vec<&Member> {
        let all = self.classes_of(ty).into_iter().rev().flat_map(|class| &class.members);
        BTreeMap::from_iter(all).into_values().map(Rc::as_ref).collect()
    }

    /// Gives the type of a list's items, or of a map's values.
    pub fn item(&self, ty: &Type) -> Type {
        let item = |one: &Type| match one {
            Type::List(item) | Type::Map(item) => Some((**item).clone()),
            Type::Named(name) => {
                Some(self.classes.get(name)?.items.clone()).filter(|item| !item.is_vague())
            }
            _ => None,
        };
        self.alternatives(ty).into_iter().find_map(item).unwrap_or_default()
    }

    pub fn signature(&self, ty: &Type) -> Option<Rc<Signature>> {
        self.alternatives(ty).into_iter().find_map(|one| match one {
            Type::Function(signature) => Some(signature.clone()),
            _ => None,
        })
    }

    /// Gives the class of a table that a file has made, and so can add to.
    pub fn own_class(&mut self, ty: &Type, file: &str) -> Option<&mut Class> {
        let Type::Named(name) = ty else { return None };
        self.classes.get_mut(name).filter(|class| *class.file == *file)
    }
}
