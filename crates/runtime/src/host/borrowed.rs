//! A host that borrows from the game for one frame.
//!
//! An [`Api`](super::Api) outlives every frame, so its host's type can name no lifetime. [`Borrowed`] is such a type,
//! and stands for a view that does.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// Names a view of the game for every lifetime. Implement it for the view's own `'static` form.
pub trait Lend: 'static {
    /// The view, borrowing for `'a`.
    type View<'a>;
}

/// The host of a game that can only lend its state, such as the parameters of an ECS system.
///
/// ```
/// use std::time::Duration;
/// use tickwright_runtime::{Api, Borrowed, Lend, Project, Runtime, Sources, Spawn};
///
/// struct Scene<'a> { health: &'a [f64], shouts: &'a mut u32 }
///
/// impl Lend for Scene<'static> {
///     type View<'a> = Scene<'a>;
/// }
/// type Host = Borrowed<Scene<'static>>;
///
/// let api = Api::<Host>::new("camp")
///     .query("health", |host, request| host.read(|scene| scene.health[request.entity() as usize]))
///     .intent("shout", |host, _| host.write(|scene| *scene.shouts += 1));
/// let mut sources = Sources::new();
/// sources.insert("trees/guard.ron", r#"Tree(format: 1, root: Action(lua: "if world:health() < 5 then world:shout() end"))"#);
/// let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
/// let guard = runtime.spawn("guard", Spawn::seed(1))?;
///
/// let health = vec![3.0];
/// let mut shouts = 0;
/// Host::lend(Scene { health: &health, shouts: &mut shouts }, |host| runtime.tick(guard, host, Duration::ZERO));
/// assert_eq!(shouts, 1);
/// # Ok::<(), tickwright_runtime::Errors>(())
/// ```
///
/// Nothing that the view borrows can be kept past a call:
///
/// ```compile_fail
/// # use tickwright_runtime::{Borrowed, Lend};
/// # struct Scene<'a> { health: &'a [f64] }
/// # impl Lend for Scene<'static> { type View<'a> = Scene<'a>; }
/// fn keep(host: &Borrowed<Scene<'static>>) -> &[f64] {
///     host.read(|scene| scene.health)
/// }
/// ```
pub struct Borrowed<L> {
    /// Invariant: it points into a [`Loan`] that is alive, and nothing else refers to the view there.
    view: NonNull<()>,
    family: PhantomData<fn(L) -> L>,
}

// SAFETY: a shared `Borrowed` gives out nothing but shared references to the view.
unsafe impl<L: Lend> Sync for Borrowed<L> where for<'a> L::View<'a>: Sync {}

/// A view, with a byte that gives even an empty one an address of its own.
#[repr(C)]
struct Loan<V>(V, u8);

/// Makes sure, as a loan ends, that the host which points to it is still the one that was lent.
struct Lent<L> {
    host: Borrowed<L>,
    view: NonNull<()>,
}

impl<L> Drop for Lent<L> {
    fn drop(&mut self) {
        // Only swapping the hosts of two nested loans can do this. The other would now dangle, and a panic can be caught.
        if self.host.view != self.view {
            std::process::abort();
        }
    }
}

impl<L: Lend> Borrowed<L> {
    /// Makes a host of a view for as long as `work` runs.
    pub fn lend<R>(view: L::View<'_>, work: impl FnOnce(&mut Self) -> R) -> R {
        let mut loan = Loan(view, 0);
        let view = NonNull::from(&mut loan).cast();
        let mut lent = Lent { host: Self { view, family: PhantomData }, view };
        work(&mut lent.host)
    }

    /// Looks at the view.
    #[inline]
    pub fn read<R>(&self, look: impl for<'a> FnOnce(&L::View<'a>) -> R) -> R {
        // SAFETY: by the invariant the view is alive, at the start of its loan. `look` works for any lifetime, and so
        // for the true one.
        look(unsafe { self.view.cast::<L::View<'_>>().as_ref() })
    }

    /// Changes what the view lets be changed.
    #[inline]
    pub fn write<R>(&mut self, change: impl for<'a> FnOnce(&mut L::View<'a>) -> R) -> R {
        // SAFETY: as in `read`, and `&mut self` makes this the only reference.
        change(unsafe { self.view.cast::<L::View<'_>>().as_mut() })
    }
}

impl<L> fmt::Debug for Borrowed<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Borrowed").finish_non_exhaustive()
    }
}
