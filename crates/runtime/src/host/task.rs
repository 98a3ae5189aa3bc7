//! Tasks: orders that the game finishes later.

use std::sync::Arc;

use super::{Api, HostCall, Request, RustLeaf, typed_mut};
use crate::{CallKind, LeafKind, Signature, TaskId, Value};

/// How a [task](Api::task) stands once the game has started it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The game will [complete](crate::Runtime::complete) or [fail](crate::Runtime::fail) it later.
    Running,
    /// There was nothing to wait for, and this is its result.
    Completed(Value),
    /// The task cannot be done, for this reason.
    Failed(String),
}

/// A `start` that returns nothing leaves the task running.
impl From<()> for Progress {
    fn from((): ()) -> Self {
        Self::Running
    }
}

/// A `start` can refuse with `?`, as a move does.
impl<T: Into<Self>> From<Result<T, String>> for Progress {
    fn from(started: Result<T, String>) -> Self {
        started.map_or_else(Self::Failed, Into::into)
    }
}

impl<H: 'static> Api<H> {
    /// Adds a command that takes time, such as walking somewhere. It is a method of `ctx.world` that waits, and also an
    /// action that trees can use with no script.
    ///
    /// `start` is called after the agent's tick, as an intent is. The game keeps the [`TaskId`], and later gives it to
    /// [`complete`](crate::Runtime::complete) or [`fail`](crate::Runtime::fail). If the node is halted before that,
    /// `cancel` is called, ahead of the orders of whatever has taken its place. So each start has exactly one ending.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwright_runtime::{Api, Param, Project, Runtime, Signature, Sources, Spawn, Status, TaskId};
    ///
    /// #[derive(Default)]
    /// struct Game { journey: Option<(TaskId, [f32; 2])> }
    ///
    /// let api = Api::<Game>::new("field").task(
    ///     Signature::new("move_to", "Walks to a place.").param(Param::vector("place", 2)),
    ///     |game, request, task| {
    ///         game.journey = Some((task, request.get(0)?));
    ///         Ok(())
    ///     },
    ///     |game, _task| game.journey = None,
    /// );
    /// let mut sources = Sources::new();
    /// sources.insert("trees/scout.ron", r#"Tree(format: 1, root: Action(leaf: "move_to", args: {"place": vec(3, 4)}))"#);
    ///
    /// let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    /// let scout = runtime.spawn("scout", Spawn::seed(1))?;
    /// let mut game = Game::default();
    /// assert_eq!(runtime.tick(scout, &mut game, Duration::ZERO), Status::Running);
    ///
    /// let (task, place) = game.journey.take().ok_or("it has not set off")?;
    /// assert_eq!(place, [3.0, 4.0]);
    /// runtime.complete(scout, task, true)?;
    /// assert_eq!(runtime.tick(scout, &mut game, Duration::ZERO), Status::Success);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn task<P: Into<Progress>>(
        self,
        signature: impl Into<Signature>,
        start: impl Fn(&mut H, &Request<'_>, TaskId) -> P + Send + Sync + 'static,
        cancel: impl Fn(&mut H, TaskId) + Send + Sync + 'static,
    ) -> Self {
        let signature = signature.into();
        let place = self.bindings.calls.len();
        let task = HostCall::Task {
            start: Arc::new(move |host, request, task| {
                start(typed_mut(host), request, task).into()
            }),
            cancel: Arc::new(move |host, task| cancel(typed_mut(host), task)),
        };
        let with_call = self.call(CallKind::Task, signature.clone(), task);
        with_call.leaf(LeafKind::Action, signature, RustLeaf::Task(place))
    }
}
