//! An API with no game behind it.

use std::sync::Arc;

use super::{Api, Bindings, Condition, HostCall, Progress, RustLeaf};
use crate::{CallKind, LeafKind, Manifest, Status, Value};

const NOT_HERE: &str = "the game is not here to ask";

impl<H: 'static> Api<H> {
    /// Offers all that a manifest declares, for agents that are [given their answers](crate::Runtime::give_answers). It
    /// accepts every command and does nothing, and asking it anything is a fault.
    #[doc(hidden)]
    pub fn standing_in(manifest: &Manifest) -> Self {
        let mut manifest = manifest.clone();
        manifest.leaves.retain(|leaf| leaf.declared_at.is_none());
        let calls = manifest.calls.iter().map(|call| empty_call(call.kind)).collect();
        let task_named = |name: &str| {
            let mut calls = manifest.calls.iter();
            calls.position(|call| call.kind == CallKind::Task && call.signature.name == name)
        };
        let leaves = manifest.leaves.iter().map(|leaf| match task_named(&leaf.signature.name) {
            Some(task) if leaf.kind == LeafKind::Action => RustLeaf::Task(task),
            _ => empty_leaf(leaf.kind),
        });
        let leaves = leaves.collect();
        Self { bindings: Arc::new(Bindings { manifest, calls, leaves }), ..Self::new("") }
    }
}

fn empty_call(kind: CallKind) -> HostCall {
    match kind {
        CallKind::Query => HostCall::FallibleQuery(Arc::new(|_, _| Err(NOT_HERE.to_owned()))),
        CallKind::Search => {
            HostCall::Search(Arc::new(|_, _| Box::new(|_| Err(NOT_HERE.to_owned()))))
        }
        CallKind::Move => HostCall::Move(Arc::new(|_, _| Ok(()))),
        CallKind::Intent => {
            HostCall::Intent { check: Arc::new(|_, _| Ok(())), apply: Arc::new(|_, _| {}) }
        }
        CallKind::Task => HostCall::Task {
            start: Arc::new(|_, _, _| Progress::Running),
            cancel: Arc::new(|_, _| {}),
        },
    }
}

fn empty_leaf(kind: LeafKind) -> RustLeaf {
    match kind {
        LeafKind::Condition => RustLeaf::Condition(Arc::new(Condition {
            ask: Box::new(|tick, node, _| {
                tick.fault(node, NOT_HERE);
                false
            }),
        })),
        LeafKind::Action => RustLeaf::Action {
            tick: Arc::new(|_, _, _, _| Status::Running),
            halt: Arc::new(|_, _, _, ()| {}),
        },
        LeafKind::List | LeafKind::Score => RustLeaf::Valued(Arc::new(|tick, node, _, _| {
            tick.fault(node, NOT_HERE);
            Value::Nil
        })),
    }
}
