//! The socket to an attached game, on threads of its own. It connects again by itself.

use std::io::ErrorKind;
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError, channel, sync_channel,
};
use std::time::Duration;

use tickwright_runtime::Manifest;
use tickwright_runtime::attach::protocol::{EVENTS, RECORDING, REWIND, ToEditor, ToGame};
use tickwright_runtime::attach::{Client, Listener};

const RETRY: Duration = Duration::from_millis(500);

pub enum RemoteEvent {
    Connected(Box<Manifest>),
    Message(ToEditor),
    /// Why there is no connection. If the game has refused, there will be no more tries.
    Lost(String),
}

/// Dropping it hangs up.
pub struct Remote {
    requests: Sender<ToGame>,
    pub events: Receiver<RemoteEvent>,
}

impl Remote {
    pub fn start(address: String, token: String) -> Self {
        let (requests, inbox) = channel();
        // If we fall behind, it is the game that drops ticks.
        let (outbox, events) = sync_channel(256);
        std::thread::spawn(move || {
            loop {
                let (why, is_final) = match Client::connect_knowing(
                    &*address,
                    &token,
                    &[EVENTS, RECORDING, REWIND],
                ) {
                    Ok((client, listener, manifest)) => {
                        outbox.send(RemoteEvent::Connected(Box::new(manifest))).ok();
                        converse(client, listener, &inbox, &outbox)
                    }
                    Err(error)
                        if matches!(
                            error.kind(),
                            ErrorKind::PermissionDenied | ErrorKind::InvalidInput
                        ) && (error.raw_os_error().is_some()
                            || !is_about_the_socket(&error.to_string())) =>
                    {
                        (format!("Refused: {error}."), true)
                    }
                    Err(_) => (format!("Waiting for a game to listen at {address}…"), false),
                };
                if outbox.send(RemoteEvent::Lost(why)).is_err() || is_final {
                    return;
                }
                std::thread::sleep(RETRY);
                // What was meant for the last connection goes.
                if std::iter::repeat_with(|| inbox.try_recv()).find_map(Result::err)
                    == Some(TryRecvError::Disconnected)
                {
                    return;
                }
            }
        });
        Self { requests, events }
    }

    pub fn send(&self, request: ToGame) {
        self.requests.send(request).ok();
    }
}

/// A game built with 0.1.0 also refuses when its own read times out or is interrupted. That is no reason to give up.
fn is_about_the_socket(refusal: &str) -> bool {
    refusal.contains("(os error ") || refusal == "timed out"
}

/// Passes messages both ways until either side hangs up. It gives the reason, and whether that is for good.
fn converse(
    client: Client,
    mut listener: Listener,
    inbox: &Receiver<ToGame>,
    outbox: &SyncSender<RemoteEvent>,
) -> (String, bool) {
    std::thread::scope(|scope| {
        let hearing = scope.spawn(move || {
            loop {
                match listener.receive() {
                    Ok(ToEditor::Refused(why)) if !is_about_the_socket(&why) => {
                        return (format!("The game hung up: {why}."), true);
                    }
                    Ok(ToEditor::Refused(why)) => {
                        return (format!("The connection was lost: {why}. Trying again…"), false);
                    }
                    Ok(message) => {
                        outbox.send(RemoteEvent::Message(message)).ok();
                    }
                    Err(error) => {
                        return (format!("The connection was lost: {error}. Trying again…"), false);
                    }
                }
            }
        });
        while !hearing.is_finished() {
            let sent = match inbox.recv_timeout(RETRY) {
                Err(RecvTimeoutError::Disconnected) => break,
                request => client.send(&request.unwrap_or(ToGame::Ping)),
            };
            if let Some(error) = sent.err().filter(|error| error.kind() == ErrorKind::InvalidData) {
                outbox
                    .send(RemoteEvent::Message(ToEditor::Failed(format!(
                        "the project cannot be sent: {error}"
                    ))))
                    .ok();
            }
        }
        drop(client);
        hearing.join().unwrap_or_default()
    })
}
