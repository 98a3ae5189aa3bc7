//! One call or leaf that a sandbox offers, and what it first answers.

use serde::{Deserialize, Serialize};
use tickwright_runtime::{CallKind, LeafInfo, LeafKind, Manifest, ParamType, Signature, Value};

/// The answers that an action or a task can be given. The first is the usual one.
pub const ENDINGS: [&str; 3] = ["success", "failure", "running"];

/// A call or a leaf, with its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// What it is to a tree.
    pub role: Role,
    /// Its name, and as much else as is known.
    pub signature: Signature,
    /// Whether its parameters are unknown, so that it takes any.
    pub takes_anything: bool,
    /// What it gives. A command gives nothing, and an action or a task has one of the [`ENDINGS`].
    pub answer: Value,
}

/// What an [`Offer`] is to a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// A method of `ctx.world`.
    Call(CallKind),
    /// A leaf that the game would have.
    Leaf(LeafKind),
}

impl Role {
    /// Whether it is told to do something, and not asked.
    pub fn is_order(self) -> bool {
        self.takes_time() || matches!(self, Self::Call(CallKind::Move | CallKind::Intent))
    }

    /// Whether its answer is one of the [`ENDINGS`].
    pub fn takes_time(self) -> bool {
        matches!(self, Self::Call(CallKind::Task) | Self::Leaf(LeafKind::Action))
    }

    /// Whether it has an answer to set.
    pub fn is_answered(self) -> bool {
        self.takes_time() || !self.is_order()
    }
}

impl Offer {
    /// Stands in for a script's leaf, and succeeds.
    pub(super) fn mocking(leaf: &LeafInfo) -> Self {
        let mut offer = Self::new(Role::Leaf(leaf.kind), leaf.signature.clone());
        if leaf.kind == LeafKind::Condition {
            offer.answer = true.into();
        }
        offer
    }

    pub(super) fn new(role: Role, signature: Signature) -> Self {
        let answer = match role {
            _ if role.takes_time() => ENDINGS[0].into(),
            Role::Leaf(LeafKind::List) => Value::list(Vec::<Value>::new()),
            Role::Leaf(LeafKind::Score) => 0.into(),
            Role::Leaf(_) => false.into(),
            Role::Call(_) => Value::Nil,
        };
        Self { role, signature, takes_anything: false, answer }
    }
}

/// Gives all that a manifest offers, each with its plainest answer.
pub fn declared_in(manifest: &Manifest) -> Vec<Offer> {
    let mut offers = Vec::<Offer>::new();
    let calls = manifest.calls.iter().map(|call| (Role::Call(call.kind), &call.signature));
    let leaves = manifest.leaves.iter().filter(|leaf| leaf.declared_at.is_none());
    let leaves = leaves.filter(|leaf| !manifest.has_task(&leaf.signature.name));
    for (role, signature) in
        calls.chain(leaves.map(|leaf| (Role::Leaf(leaf.kind), &leaf.signature)))
    {
        let mut offer = Offer::new(role, signature.clone());
        if !role.is_order() && matches!(role, Role::Call(_)) {
            offer.answer = blank(signature.returns.as_deref().unwrap_or("boolean"), manifest);
        }
        let is_leaf = |role| matches!(role, Role::Leaf(_));
        let is_twin = |other: &Offer| {
            other.signature.name == signature.name && is_leaf(other.role) == is_leaf(role)
        };
        // A manifest that has been edited by hand may declare a name twice.
        if !offers.iter().any(is_twin) {
            offers.push(offer);
        }
    }
    offers
}

/// Gives the plainest value of a LuaLS type.
fn blank(lua_type: &str, manifest: &Manifest) -> Value {
    let Some(record) = manifest.records.iter().find(|record| record.name == lua_type) else {
        return blank_of_one(lua_type);
    };
    let fields = record.params.iter().filter(|field| !field.optional).map(|field| {
        let value = match field.ty {
            _ if !field.default.is_nil() => field.default.clone(),
            _ if let Some(first) = field.choices.first() => first.as_str().into(),
            ParamType::Bool => false.into(),
            ParamType::Text => "".into(),
            ParamType::List => blank_of_one("any[]"),
            ParamType::Vector => blank_of_one("Vector"),
            _ => 0.into(),
        };
        (field.name.as_str(), value)
    });
    Value::map(fields)
}

pub(super) fn blank_of_one(lua_type: &str) -> Value {
    match lua_type {
        "number" | "integer" => 0.into(),
        "boolean" => false.into(),
        "string" => "".into(),
        "Vector" => [0.0, 0.0].into(),
        _ if lua_type.ends_with("[]") || lua_type.starts_with("table") => {
            Value::list(Vec::<Value>::new())
        }
        _ => Value::Nil,
    }
}
