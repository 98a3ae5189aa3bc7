//! The editor's end of the socket.

use std::io::{self, BufReader};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};

use super::protocol::{Greeting, MOST_BYTES, ToEditor, ToGame, VERSION};
use super::wire;
use crate::Manifest;

/// Speaks to a game. It must send something, if only a [ping](ToGame::Ping), every second or so. Dropping it hangs up.
#[derive(Debug)]
pub struct Client(TcpStream);

/// Hears a game, on a thread of its own if need be.
#[derive(Debug)]
pub struct Listener(BufReader<TcpStream>);

impl Client {
    /// Connects to a game, and also gives the manifest of what the game offers to trees.
    ///
    /// # Errors
    /// The kind is `PermissionDenied` if the game refuses, so that trying again is no use.
    pub fn connect(
        address: impl ToSocketAddrs,
        token: &str,
    ) -> io::Result<(Self, Listener, Manifest)> {
        Self::connect_knowing(address, token, &[])
    }

    /// Connects like [`connect`](Self::connect), for a caller that understands some features, such as
    /// [`EVENTS`](super::protocol::EVENTS). The game sends nothing that needs any other.
    ///
    /// # Errors
    /// Fails as `connect` does.
    pub fn connect_knowing(
        address: impl ToSocketAddrs,
        token: &str,
        features: &[&str],
    ) -> io::Result<(Self, Listener, Manifest)> {
        let mut tried = address
            .to_socket_addrs()?
            .map(|address| TcpStream::connect_timeout(&address, wire::HEARTBEAT));
        let first = tried.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        let client = Self(first.or_else(|error| tried.find_map(Result::ok).ok_or(error))?);
        let mut listener = Listener(wire::prepare(&client.0)?);
        let knows = features.iter().map(|&feature| feature.to_owned()).collect();
        wire::send(
            &client.0,
            &Greeting { tickwright_attach: VERSION, token: token.to_owned(), knows },
        )?;
        match listener.receive()? {
            ToEditor::Welcome(manifest) => Ok((client, listener, manifest)),
            ToEditor::Refused(why) => Err(io::Error::new(io::ErrorKind::PermissionDenied, why)),
            _ => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "it does not answer as a game would",
            )),
        }
    }

    /// Sends a message to the game.
    ///
    /// # Errors
    /// The kind is `InvalidData` if the message is too long. After any other, the game is gone.
    pub fn send(&self, message: &ToGame) -> io::Result<()> {
        wire::send(&self.0, message)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.0.shutdown(Shutdown::Both).ok();
    }
}

impl Listener {
    /// Waits for the next message.
    ///
    /// # Errors
    /// Fails if the game has hung up, is garbled, or has been silent for some seconds.
    pub fn receive(&mut self) -> io::Result<ToEditor> {
        wire::receive(&mut self.0, MOST_BYTES)
    }
}
