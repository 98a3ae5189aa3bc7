//! The game's threads: all waiting, parsing and compiling happens here, and never on the game's own.

use std::io::{self, BufReader};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use super::protocol::{
    EVENTS, Greeting, MOST_BYTES, MOST_GREETING_BYTES, RECORDING, ToEditor, ToGame, VERSION,
};
use super::wire;
use crate::{Manifest, Options, Project, Sources};

/// How many peers may be connected, or be greeting, at once.
const MOST_PEERS: usize = 8;
/// How many messages may wait for a slow editor.
const BACKLOG: usize = 256;

pub(super) struct Settings {
    pub token: String,
    pub manifest: Manifest,
    pub options: Options,
    pub is_closed: AtomicBool,
}

pub(super) enum Request {
    Reload(Project),
    Other(ToGame),
}

/// An editor that has given the token. Dropping it hangs up.
pub(super) struct Peer {
    pub requests: Receiver<Request>,
    pub replies: SyncSender<ToEditor>,
    pub knows: Vec<String>,
}

/// Gives those of some features that an editor has said it knows.
pub(super) fn known(features: &[&str], knows: &[String]) -> Vec<String> {
    knows.iter().filter(|known| features.contains(&known.as_str())).cloned().collect()
}

/// Serves each editor that connects on a thread of its own, until the link is closed.
pub(super) fn accept(listener: &TcpListener, settings: &Arc<Settings>, peers: &SyncSender<Peer>) {
    let seats = Arc::new(());
    while !settings.is_closed.load(Ordering::Relaxed) {
        match listener.accept() {
            Ok((stream, _)) if Arc::strong_count(&seats) <= MOST_PEERS => {
                let settings = settings.clone();
                let peers = peers.clone();
                let seat = seats.clone();
                // Compiling recurses as deep as a tree goes.
                let thread = std::thread::Builder::new()
                    .name("tickwright-attach".to_owned())
                    .stack_size(8 << 20);
                _ = thread.spawn(move || {
                    _ = serve(stream, &settings, &peers);
                    // The seat is taken for as long as the peer is served.
                    drop(seat);
                });
            }
            _ => std::thread::sleep(Duration::from_millis(25)),
        }
    }
}

/// Takes as long whichever byte is wrong.
pub(super) fn is_same(given: &str, token: &str) -> bool {
    let differences = token
        .bytes()
        .zip(given.bytes().chain(std::iter::repeat(0)))
        .fold(0, |sum, (a, b)| sum | (a ^ b));
    (differences == 0) & (given.len() == token.len())
}

/// Only the peer's own mistakes are answered with a refusal, after which an editor gives up. An editor that is merely
/// slow should try again.
fn is_peers_mistake(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::InvalidData
}

fn serve(stream: TcpStream, settings: &Settings, peers: &SyncSender<Peer>) -> io::Result<()> {
    let mut reader = wire::prepare(&stream)?;
    let mut knows = Vec::new();
    let refusal = match wire::receive::<Greeting>(&mut reader, MOST_GREETING_BYTES) {
        Err(error) if is_peers_mistake(&error) => Some(error.to_string()),
        Err(error) => return Err(error),
        Ok(Greeting { tickwright_attach: version, .. }) if version != VERSION => {
            Some(format!("this game speaks version {VERSION} of the protocol, and not {version}"))
        }
        Ok(greeting) => {
            knows = greeting.knows;
            (!is_same(&greeting.token, &settings.token)).then(|| "the token is wrong".to_owned())
        }
    };
    if let Some(why) = refusal {
        return wire::send(&stream, &ToEditor::Refused(why));
    }
    let (inbox, requests) = sync_channel(4);
    let (replies, outbox) = sync_channel(BACKLOG);
    let offers = known(&[EVENTS, RECORDING], &knows);
    // The game takes it up between frames, so the editor of a game that has hung is told to wait by trying again.
    peers.try_send(Peer { requests, replies, knows }).map_err(|_| io::ErrorKind::WouldBlock)?;
    let knows_events = offers.iter().any(|feature| feature == EVENTS);
    let manifest = &settings.manifest;
    let manifest = if knows_events { manifest.clone() } else { manifest.in_first_format() };
    wire::send(&stream, &ToEditor::Welcome(manifest))?;
    if !offers.is_empty() {
        wire::send(&stream, &ToEditor::Offers(offers))?;
    }
    let closing_reason = &std::sync::OnceLock::<String>::new();
    let stream = &stream;
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, move || {
            write(stream, &outbox);
            if let Some(why) = closing_reason.get() {
                _ = wire::send(stream, &ToEditor::Refused(why.clone()));
            }
            stream.shutdown(Shutdown::Both)
        })?;
        if let Err(error) = read(&mut reader, settings, &inbox)
            && is_peers_mistake(&error)
        {
            closing_reason.set(error.to_string()).ok();
        }
        // The game sees that, drops the peer, and so ends the writer.
        drop(inbox);
        Ok(())
    })
}

fn read(
    reader: &mut BufReader<TcpStream>,
    settings: &Settings,
    inbox: &SyncSender<Request>,
) -> io::Result<()> {
    loop {
        let request = match wire::receive(reader, MOST_BYTES)? {
            ToGame::Ping => continue,
            ToGame::Push(files) => {
                let mut sources = Sources::new();
                for (path, text) in &files {
                    sources.insert(path, text);
                }
                Request::Reload(Project::compile_with(
                    &sources,
                    &settings.manifest,
                    &settings.options,
                ))
            }
            other => Request::Other(other),
        };
        if inbox.send(request).is_err() {
            return Ok(());
        }
    }
}

fn write(stream: &TcpStream, outbox: &Receiver<ToEditor>) {
    loop {
        let message = match outbox.recv_timeout(wire::HEARTBEAT) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => ToEditor::Ping,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let sent = wire::send(stream, &message).or_else(|error| match error.kind() {
            io::ErrorKind::InvalidData => wire::send(stream, &ToEditor::Failed(error.to_string())),
            _ => Err(error),
        });
        if sent.is_err() {
            return;
        }
    }
}
