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
pub mod protocol;
mod server;
mod session;
mod wire;

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::{fmt, io};

pub use client::{Client, Listener};
use server::{Peer, Settings};
use session::Session;

use crate::{Options, Runtime};

/// A game's side of attaching, for one [`Runtime`]. Dropping it stops listening, and lets a paused agent go on.
pub struct Link {
    address: SocketAddr,
    settings: Arc<Settings>,
    peers: Receiver<Peer>,
    session: Option<Session>,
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
        let ((sender, peers), settings) = (sync_channel(1), Arc::new(settings));
        let link = Self {
            address: listener.local_addr()?,
            settings: settings.clone(),
            peers,
            session: None,
        };
        std::thread::Builder::new()
            .name("tickwright-listen".to_owned())
            .spawn(move || server::accept(&listener, &settings, &sender))?;
        Ok(link)
    }

    /// Where it is listening.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Sends the watched agent's latest tick, and does what the editor has asked. Call it once a frame, after ticking.
    /// It never waits. A new editor takes the place of the last, and one that goes leaves no agent paused or forced.
    pub fn exchange<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) {
        if let Ok(peer) = self.peers.try_recv() {
            self.session.take().into_iter().for_each(|mut old| old.dismiss(runtime));
            self.session = Some(Session::new(peer, runtime));
        }
        if let Some(mut gone) =
            self.session.take_if(|session| session.exchange(runtime, host).is_none())
        {
            gone.end(runtime);
        }
    }

    /// Whether the editor has paused the watched agent. Ticking that agent then does nothing, and gives running. A
    /// game may stop its whole world meanwhile, and go on calling [`exchange`](Self::exchange).
    pub fn is_paused(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_held)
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
