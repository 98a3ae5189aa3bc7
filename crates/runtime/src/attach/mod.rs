//! Lets the editor attach to a running game: to watch an agent, stop it at breakpoints, and push edits.
//!
//! ```no_run
//! # use tickwright_runtime::{Runtime, attach::Link};
//! # fn run(mut runtime: Runtime<()>, mut game: (), token: &str) -> std::io::Result<()> {
//! let mut link = Link::listen("127.0.0.1:7420", token, &runtime)?;
//! loop {
//!     // Tick the agents, and then:
//!     link.exchange(&mut runtime, &mut game);
//! }
//! # }
//! ```
//!
//! Whoever has the token can run Lua in the game, and read its trees and scripts. Nothing is encrypted.

mod client;
#[doc(hidden)]
pub mod copies;
mod intervention;
mod lab_copy;
pub mod protocol;
mod repeatable;
mod server;
mod session;
mod stream;
#[doc(hidden)]
pub mod view;
mod wire;

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::{fmt, io};

pub use client::{Client, Listener};
pub use lab_copy::LabCopy;
use protocol::ToEditor;
use repeatable::History;
pub use repeatable::{GameError, Outcome, Repeatable, Start};
use server::{Peer, Settings};
use session::Session;

use crate::{AgentId, Options, Runtime};

/// A game's side of attaching, for one [`Runtime`]. Dropping it stops listening, and lets a paused agent go on.
pub struct Link {
    address: SocketAddr,
    settings: Arc<Settings>,
    peers: Receiver<Peer>,
    session: Option<Session>,
    /// The agent that the game has chosen since the last exchange.
    selected: Option<AgentId>,
    history: Option<History>,
}

impl Link {
    /// Listens on a loopback address, which only this machine can reach. With port 0, the system picks one.
    ///
    /// # Errors
    /// Fails if the address is not loopback or is taken, or the token has fewer than 8 bytes.
    pub fn listen<H>(
        address: impl ToSocketAddrs,
        token: &str,
        runtime: &Runtime<H>,
    ) -> io::Result<Self> {
        let addresses: Vec<_> = address.to_socket_addrs()?.collect();
        if let Some(open) = addresses.iter().find(|address| !address.ip().is_loopback()) {
            let why = format!(
                "{open} is not a loopback address; to be reached from other machines, use `Link::listen_openly`"
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
        }
        Self::listen_openly(&addresses[..], token, runtime)
    }

    /// Listens on any address, as a console or a phone must. The token crosses the network in the clear, so use
    /// this only on one that you trust.
    ///
    /// # Errors
    /// Fails if the address is taken, or the token has fewer than 8 bytes.
    pub fn listen_openly<H>(
        address: impl ToSocketAddrs,
        token: &str,
        runtime: &Runtime<H>,
    ) -> io::Result<Self> {
        if !(8..=1024).contains(&token.len()) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the token must be from 8 to 1,024 bytes long, since it lets an editor run code",
            ));
        }
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let options = Options { limits: runtime.engine.project.0.limits, ..Options::default() };
        let settings = Settings {
            token: token.to_owned(),
            manifest: Clone::clone(&runtime.engine.bindings.manifest),
            options,
            is_closed: AtomicBool::new(false),
        };
        let settings = Arc::new(settings);
        let (sender, peers) = sync_channel(1);
        let link = Self {
            address: listener.local_addr()?,
            settings: settings.clone(),
            peers,
            session: None,
            selected: None,
            history: None,
        };
        std::thread::Builder::new()
            .name("tickwright-listen".to_owned())
            .spawn(move || server::accept(&listener, &settings, &sender))?;
        Ok(link)
    }

    /// Gives the address on which the link is listening.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Sends the watched agent's new ticks, and does what the editor has asked. Call it once a frame, after ticking.
    /// It never waits. A new editor takes the place of the last, and one that goes leaves no agent paused or forced.
    pub fn exchange<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) {
        if let Ok(peer) = self.peers.try_recv() {
            if let Some(session) = &self.session {
                session.dismiss();
            }
            self.end_session(runtime, host);
            self.session = Some(Session::new(peer, runtime));
        }
        let Some(session) = &mut self.session else { return };
        if self.history.is_some() {
            session.offer_rewinding(runtime);
        }
        if let Some(agent) = self.selected.take() {
            session.select(runtime, host, agent);
        }
        if session.exchange(runtime, host).is_none() {
            self.end_session(runtime, host);
        }
        self.keep_interventions();
    }

    fn end_session<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) {
        if let Some(session) = &mut self.session {
            session.end(runtime, host);
        }
        self.keep_interventions();
        self.session = None;
    }

    fn keep_interventions(&mut self) {
        for intervention in
            self.session.iter_mut().flat_map(|session| session.interventions.drain(..))
        {
            if let Some(history) = &mut self.history {
                history.add(intervention);
            }
        }
    }

    /// Has the editor watch an agent, such as one that has been clicked in the game. It takes effect in the next
    /// [`exchange`](Self::exchange).
    pub fn select(&mut self, agent: AgentId) {
        self.selected = Some(agent);
    }

    /// Begins a game that the editor can rewind. It drops the runtime's agents, and the game spawns its own again. From
    /// then on, play it with [`step`](Self::step).
    ///
    /// # Errors
    /// Fails as the game's own [`restart`](Repeatable::restart) does.
    pub fn restart<G: Repeatable>(
        &mut self,
        start: Start,
        runtime: &mut Runtime<G>,
        game: &mut G,
    ) -> Result<(), GameError> {
        self.history = Some(History::begin(start, runtime, game)?);
        if let Some(session) = &mut self.session {
            session.begin_record(runtime);
        }
        Ok(())
    }

    /// Takes one step of a game that was [restarted](Self::restart) here, unless the editor has paused it, and then
    /// [exchanges](Self::exchange). If the editor rewinds, this plays the game again up to that point before it returns.
    ///
    /// # Errors
    /// Fails as the game's own methods do, or if it has not been restarted.
    pub fn step<G: Repeatable>(
        &mut self,
        runtime: &mut Runtime<G>,
        game: &mut G,
    ) -> Result<(), GameError> {
        let is_paused = self.is_paused();
        let history = self.history.as_mut().ok_or("call `Link::restart` before `Link::step`")?;
        if !is_paused {
            history.step(runtime, game)?;
        }
        self.exchange(runtime, game);
        if let (Some(session), Some(history)) = (&mut self.session, &mut self.history)
            && let Some(steps) = session.rewind.take()
        {
            session.set_disarmed(runtime, true);
            let diverged = history.rewind(steps.try_into().unwrap_or(usize::MAX), runtime, game);
            session.set_disarmed(runtime, false);
            session.begin_record(runtime);
            session.tell(ToEditor::Rewound(diverged?));
            session.report(runtime);
        }
        Ok(())
    }

    /// Whether the editor has paused the watched agent. Ticking that agent then does nothing, and gives running. A
    /// game may stop its whole world meanwhile, and go on calling [`exchange`](Self::exchange).
    pub fn is_paused(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_held)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.settings.is_closed.store(true, Ordering::Relaxed);
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("address", &self.address).finish_non_exhaustive()
    }
}
