//! What a game offers to its trees: queries, commands and leaves written in Rust.
//!
//! Only this module knows the host's type. The closures are wrapped to take `dyn Any`, so the rest
//! of the runtime is compiled once and not again in every game.

mod borrowed;
mod evaluation;
mod leaf;
mod request;
mod standing_in;
mod task;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use borrowed::{Borrowed, Lend};
pub use evaluation::Evaluation;
pub(crate) use evaluation::PendingSearch;
pub use leaf::{Action, Answer, Leaf};
pub(crate) use request::fault_in;
pub use request::{Request, as_fault};
pub use task::Progress;

use crate::program::op::Call;
use crate::tick::Tick;
use crate::{CallInfo, CallKind, LeafInfo, LeafKind, Manifest, Signature, Status, TaskId, Value};

/// Everything that trees can do with a host of type `H`, each declared beside its code.
///
/// ```
/// use tickwright_runtime::{Api, Param, Signature};
///
/// struct Game { health: [f64; 2] }
///
/// let api = Api::<Game>::new("duel")
///     .query("health", |game, request| game.health[request.entity() as usize])
///     .move_command(Signature::new("heal", "Restores health.").param(Param::number("amount")), |game, request| {
///         game.health[request.entity() as usize] += request.number(0);
///         Ok(())
///     })
///     .condition("is_hurt", |leaf| leaf.host().health[leaf.entity() as usize] < 10.0);
/// assert_eq!(api.manifest().calls.len(), 2);
/// ```
///
/// # Panics
/// Each method panics if the name is already taken.
pub struct Api<H> {
    /// Every runtime that is made from it shares these.
    pub(crate) bindings: Arc<Bindings>,
    host: PhantomData<fn(&mut H)>,
}

/// A manifest and the code behind it, place for place.
#[derive(Clone, Default)]
pub(crate) struct Bindings {
    pub manifest: Manifest,
    pub calls: Vec<HostCall>,
    pub leaves: Vec<RustLeaf>,
}

type Reader<T> = Arc<dyn Fn(&dyn Any, &Request<'_>) -> T + Send + Sync>;
type Writer<T> = Arc<dyn Fn(&mut dyn Any, &Request<'_>) -> T + Send + Sync>;
type Verdict = Result<(), String>;

#[derive(Clone)]
pub(crate) enum HostCall {
    Query(Reader<Value>),
    FallibleQuery(Reader<Result<Value, String>>),
    Search(Reader<PendingSearch>),
    Move(Writer<Verdict>),
    Intent { check: Reader<Verdict>, apply: Writer<()> },
    Task { start: StartTask, cancel: CancelTask },
}

type StartTask = Arc<dyn Fn(&mut dyn Any, &Request<'_>, TaskId) -> Progress + Send + Sync>;
type CancelTask = Arc<dyn Fn(&mut dyn Any, TaskId) + Send + Sync>;

type LeafFn<A, T> = Arc<dyn for<'t> Fn(&mut Tick<'t>, u32, &'t Call, A) -> T + Send + Sync>;

type Ask = dyn for<'t> Fn(&mut Tick<'t>, u32, &'t Call) -> bool + Send + Sync;

/// Conditions are most of all calls, and one through a `Box` is cheaper than one through an `Arc<dyn Fn>`.
pub(crate) struct Condition {
    pub ask: Box<Ask>,
}

#[derive(Clone)]
#[repr(u8)] // A plain tag is quicker to branch on than one folded into a field's spare values.
pub(crate) enum RustLeaf {
    Condition(Arc<Condition>),
    /// `tick` is told whether this is the first tick of a run.
    Action {
        tick: LeafFn<bool, Status>,
        halt: LeafFn<(), ()>,
    },
    /// A list, or a score of the item.
    Valued(LeafFn<Value, Value>),
    /// An action that runs the task at this place among the calls.
    Task(usize),
}

impl<H: 'static> Api<H> {
    /// Makes an API that offers nothing yet. Trees that name a `world` must name this one.
    pub fn new(world: &str) -> Self {
        Self {
            bindings: Arc::new(Bindings { manifest: Manifest::new(world), ..Bindings::default() }),
            host: PhantomData,
        }
    }

    /// What has been declared, to compile a project against.
    pub fn manifest(&self) -> &Manifest {
        &self.bindings.manifest
    }

    /// Adds a method of `ctx.world` that only reads.
    #[must_use]
    pub fn query<V: Into<Value>>(
        self,
        signature: impl Into<Signature>,
        answer: impl Fn(&H, &Request<'_>) -> V + Send + Sync + 'static,
    ) -> Self {
        let answer: Reader<Value> =
            Arc::new(move |host, request| answer(typed(host), request).into());
        self.call(CallKind::Query, signature.into(), HostCall::Query(answer))
    }

    /// Adds a [query](Self::query) in place of any call that has its name.
    #[doc(hidden)]
    #[must_use]
    pub fn replacing_query(
        mut self,
        signature: Signature,
        answer: impl Fn(&H, &Request<'_>) -> Value + Send + Sync + 'static,
    ) -> Self {
        let Bindings { manifest, calls, .. } = self.edit();
        let is_namesake = |call: &CallInfo| call.signature.name == signature.name;
        let Some(place) = manifest.calls.iter().position(is_namesake) else {
            return self.query(signature, answer);
        };
        manifest.calls[place] = CallInfo { kind: CallKind::Query, signature };
        calls[place] = HostCall::Query(Arc::new(move |host, request| answer(typed(host), request)));
        self
    }

    /// Adds a query that can fail. The script then gets `nil` and the reason, as from a command that is refused, and the
    /// reason is logged.
    #[must_use]
    pub fn try_query<V: Into<Value>>(
        self,
        signature: impl Into<Signature>,
        answer: impl Fn(&H, &Request<'_>) -> Result<V, String> + Send + Sync + 'static,
    ) -> Self {
        let answer: Reader<Result<Value, String>> =
            Arc::new(move |host, request| answer(typed(host), request).map(Into::into));
        self.call(CallKind::Query, signature.into(), HostCall::FallibleQuery(answer))
    }

    /// Adds a query that may take long, and may ask the script how good positions are. For its last
    /// parameter, a script can pass a function, and the request then holds nil there.
    ///
    /// `start` copies what it needs from the host, and gives the search to run. That is handed the
    /// function, if there is one, and an error from it is a fault. Nothing that it does counts against
    /// the tick's budget, so it must keep to a budget of its own.
    #[must_use]
    pub fn search<Search>(
        self,
        signature: Signature,
        start: impl Fn(&H, &Request<'_>) -> Search + Send + Sync + 'static,
    ) -> Self
    where
        Search: FnOnce(Option<Evaluation<'_>>) -> Result<Value, String> + 'static,
    {
        let start: Reader<PendingSearch> =
            Arc::new(move |host, request| Box::new(start(typed(host), request)));
        self.call(CallKind::Search, signature, HostCall::Search(start))
    }

    /// Adds a command that applies at once, such as buying a card. An agent makes one a tick: a
    /// second waits for the next. To refuse, change nothing and return the reason.
    #[must_use]
    pub fn move_command(
        self,
        signature: impl Into<Signature>,
        apply: impl Fn(&mut H, &Request<'_>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        let apply: Writer<Verdict> = Arc::new(move |host, request| apply(typed_mut(host), request));
        self.call(CallKind::Move, signature.into(), HostCall::Move(apply))
    }

    /// Adds a command that applies after the tick, such as walking. Those issued by clean-up go
    /// first, so that an old branch's "stop" cannot cancel a new branch's "flee".
    #[must_use]
    pub fn intent(
        self,
        signature: impl Into<Signature>,
        apply: impl Fn(&mut H, &Request<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.checked_intent(signature, |_, _| Ok(()), apply)
    }

    /// Adds an [intent](Self::intent) that `check` may refuse when it is issued.
    #[must_use]
    pub fn checked_intent(
        self,
        signature: impl Into<Signature>,
        check: impl Fn(&H, &Request<'_>) -> Result<(), String> + Send + Sync + 'static,
        apply: impl Fn(&mut H, &Request<'_>) + Send + Sync + 'static,
    ) -> Self {
        let intent = HostCall::Intent {
            check: Arc::new(move |host, request| check(typed(host), request)),
            apply: Arc::new(move |host, request| apply(typed_mut(host), request)),
        };
        self.call(CallKind::Intent, signature.into(), intent)
    }

    /// Describes a map that queries return, with its fields as parameters, for completion and docs.
    #[must_use]
    pub fn record(mut self, shape: Signature) -> Self {
        self.edit().manifest.records.push(shape);
        self
    }

    /// Declares an event that the game [sends](crate::Runtime::emit), or that one of its Rust leaves does.
    ///
    /// The parameters describe the payload. With none there is no payload, with one the payload is that value, and with
    /// several it is a map that has them as fields. Payloads are checked against this, and once a game has declared any
    /// event, a tree that waits for one which nothing sends gets a warning.
    ///
    /// ```
    /// use tickwright_runtime::{Api, Param, Signature};
    ///
    /// let api = Api::<()>::new("camp")
    ///     .event("dawn")
    ///     .event(Signature::new("noise", "Something was heard.").param(Param::vector("place", 2)));
    /// assert!(api.manifest().event("noise").is_some());
    /// ```
    #[must_use]
    pub fn event(mut self, signature: impl Into<Signature>) -> Self {
        let signature = signature.into();
        assert!(
            self.manifest().event(&signature.name).is_none(),
            "`{}` is declared twice",
            signature.name
        );
        self.edit().manifest.events.get_or_insert_default().push(signature);
        self
    }

    /// Says that the game sends no events but those that it [declares](Self::event), even if that is none.
    #[must_use]
    pub fn only_declared_events(mut self) -> Self {
        self.edit().manifest.events.get_or_insert_default();
        self
    }

    /// Adds a condition.
    #[must_use]
    pub fn condition(
        self,
        signature: impl Into<Signature>,
        ask: impl Fn(&mut Leaf<'_, '_, H>) -> bool + Send + Sync + 'static,
    ) -> Self {
        let ask: Box<Ask> = Box::new(move |tick, node, call| ask(&mut Leaf::new(tick, node, call)));
        self.leaf(
            LeafKind::Condition,
            signature.into(),
            RustLeaf::Condition(Arc::new(Condition { ask })),
        )
    }

    /// Adds an action. It is called on every tick for as long as it returns running.
    #[must_use]
    pub fn action(
        self,
        signature: impl Into<Signature>,
        tick: impl Fn(&mut Action<'_, '_, H>) -> Status + Send + Sync + 'static,
    ) -> Self {
        self.action_with_halt(signature, tick, |_| {})
    }

    /// Adds an [action](Self::action) with clean-up for when it is stopped while running.
    #[must_use]
    pub fn action_with_halt(
        self,
        signature: impl Into<Signature>,
        run: impl Fn(&mut Action<'_, '_, H>) -> Status + Send + Sync + 'static,
        halt: impl Fn(&mut Action<'_, '_, H>) + Send + Sync + 'static,
    ) -> Self {
        let action = RustLeaf::Action {
            tick: Arc::new(move |tick, node, call, fresh| {
                run(&mut Action::new(Leaf::new(tick, node, call), fresh))
            }),
            halt: Arc::new(move |tick, node, call, ()| {
                halt(&mut Action::new(Leaf::new(tick, node, call), false))
            }),
        };
        self.leaf(LeafKind::Action, signature.into(), action)
    }

    /// Adds a source of items for `ForEach` and `PickBest`.
    #[must_use]
    pub fn list(
        self,
        signature: impl Into<Signature>,
        items: impl Fn(&mut Leaf<'_, '_, H>) -> Vec<Value> + Send + Sync + 'static,
    ) -> Self {
        let items = RustLeaf::Valued(Arc::new(move |tick, node, call, _| {
            Value::list(items(&mut Leaf::new(tick, node, call)))
        }));
        self.leaf(LeafKind::List, signature.into(), items)
    }

    /// Adds a rating for `PickBest` and `Utility`. `None` rules the item out. Under a `Utility`
    /// the item is nil.
    #[must_use]
    pub fn score(
        self,
        signature: impl Into<Signature>,
        rate: impl Fn(&mut Leaf<'_, '_, H>, &Value) -> Option<f64> + Send + Sync + 'static,
    ) -> Self {
        let rate = RustLeaf::Valued(Arc::new(move |tick, node, call, item| {
            rate(&mut Leaf::new(tick, node, call), &item).into()
        }));
        self.leaf(LeafKind::Score, signature.into(), rate)
    }

    fn edit(&mut self) -> &mut Bindings {
        Arc::make_mut(&mut self.bindings)
    }

    fn call(mut self, kind: CallKind, signature: Signature, code: HostCall) -> Self {
        let calls = &mut self.edit().manifest.calls;
        assert!(
            calls.iter().all(|call| call.signature.name != signature.name),
            "`{}` is declared twice",
            signature.name
        );
        calls.push(CallInfo { kind, signature });
        self.edit().calls.push(code);
        self
    }

    fn leaf(mut self, kind: LeafKind, signature: Signature, code: RustLeaf) -> Self {
        assert!(
            self.manifest().leaf(&signature.name).is_none(),
            "`{}` is declared twice",
            signature.name
        );
        self.edit().manifest.leaves.push(LeafInfo { kind, signature, declared_at: None });
        self.edit().leaves.push(code);
        self
    }
}

impl<H> Clone for Api<H> {
    fn clone(&self) -> Self {
        Self { bindings: self.bindings.clone(), host: PhantomData }
    }
}

impl<H> fmt::Debug for Api<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Api").field(&self.bindings.manifest).finish()
    }
}

const SAME_HOST: &str = "a Runtime<H> is built from an Api<H> and ticked with an H";

#[inline]
fn typed<H: 'static>(host: &dyn Any) -> &H {
    host.downcast_ref().expect(SAME_HOST)
}

#[inline]
fn typed_mut<H: 'static>(host: &mut dyn Any) -> &mut H {
    host.downcast_mut().expect(SAME_HOST)
}
