//! The lab's side of a game's headless copy: starts the process, gives it games, and ends it if it hangs.
#![allow(missing_docs)]

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub use super::lab_copy::{Hello, Played, Wanted};
use super::lab_copy::{Order, Report, VARIABLE, VERSION};
use super::protocol::MOST_BYTES;
use super::repeatable::Start;
use super::server::is_same;
use super::wire;
use crate::{Errors, FileKind, Sources};

/// Starting may take this many times as long as a step, since the game has its levels to load.
const PATIENCE_TO_START: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CopyError {
    /// No game can be played with these files.
    #[error(transparent)]
    Refused(Errors),
    /// This one game is lost, for this reason. The copy must not be used again.
    #[error("{0}")]
    Lost(String),
}

/// One running process of a game. Dropping it ends the process.
#[derive(Debug)]
pub struct GameCopy {
    process: Process,
    stream: TcpStream,
    reader: BufReader<TcpStream>,
    patience: Duration,
    /// What it was last sent.
    sources: Option<Sources>,
    pub hello: Hello,
}

#[derive(Debug)]
struct Process {
    child: Child,
    /// The last lines of its standard error come once that is closed.
    last_words: Receiver<String>,
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Process {
    fn start(command: &[String], request: &str) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).env(VARIABLE, request);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let errors = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, last_words) = channel();
        std::thread::spawn(move || sender.send(last_lines(BufReader::new(errors))));
        Ok(Self { child, last_words })
    }

    /// Says how it has ended, with its last words.
    fn ending(&mut self) -> String {
        let words = self.last_words.recv_timeout(Duration::from_secs(2)).unwrap_or_default();
        _ = self.child.kill();
        let status =
            self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        if words.is_empty() { status } else { format!("{status}, after printing: {words}") }
    }
}

/// Reads to the end, and gives the last few lines as one. A panic's advice and its backtrace are left out.
fn last_lines(output: impl BufRead) -> String {
    let mut lines = std::collections::VecDeque::new();
    for line in output.split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        if line.starts_with([' ', '\t']) || line.contains("backtrace") || line.trim().is_empty() {
            continue;
        } else if lines.len() == 2 {
            lines.pop_front();
        }
        lines.push_back(line.trim().chars().take(300).collect::<String>());
    }
    Vec::from(lines).join(" ")
}

impl GameCopy {
    /// Runs a program with its arguments, and waits for it to connect. One that is then silent in a game for as long as
    /// `patience` has hung.
    ///
    /// # Errors
    /// Says why there is no copy.
    pub fn start(command: &[String], patience: Duration) -> Result<Self, String> {
        let name = command.first().map_or("", String::as_str);
        let cannot = |error: io::Error| format!("cannot start the game `{name}`: {error}");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot)?;
        listener.set_nonblocking(true).map_err(cannot)?;
        // The standard library's hashes have keys that are drawn from the system.
        let token = format!(
            "{:016x}{:016x}",
            RandomState::new().hash_one(0),
            RandomState::new().hash_one(1)
        );
        let request = format!("{} {token}", listener.local_addr().map_err(cannot)?);
        let mut process = Process::start(command, &request).map_err(cannot)?;
        let advice = "it must call `LabCopy::asked_for` as it starts";
        let began = Instant::now();
        while began.elapsed() < PATIENCE_TO_START * patience {
            if let Ok((stream, _)) = listener.accept()
                && let Ok(mut reader) = wire::prepare(&stream)
                && let Ok(hello) = wire::receive::<serde_json::Value>(&mut reader, MOST_BYTES)
                && is_same(hello["token"].as_str().unwrap_or_default(), &token)
            {
                let hello = read_hello(hello).map_err(|why| format!("the game `{name}` {why}"))?;
                stream.set_read_timeout(Some(patience)).map_err(cannot)?;
                return Ok(Self { process, stream, reader, patience, sources: None, hello });
            } else if process.child.try_wait().map_err(cannot)?.is_some() {
                return Err(format!(
                    "the game `{name}` ended before it came to the lab ({}); {advice}",
                    process.ending()
                ));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Err(format!("the game `{name}` never came to the lab; {advice}"))
    }

    /// Plays one game.
    ///
    /// # Errors
    /// Fails if the files have an error, or the copy crashes or hangs.
    pub fn play(
        &mut self,
        sources: &Sources,
        start: &Start,
        wanted: Wanted,
    ) -> Result<Played, CopyError> {
        let files = (self.sources.as_ref() != Some(sources)).then(|| {
            let files =
                [FileKind::Tree, FileKind::Script].into_iter().flat_map(|kind| sources.files(kind));
            files
                .filter_map(|(path, text)| Some((path.to_owned(), text.ok()?.to_owned())))
                .collect()
        });
        self.sources = Some(sources.clone());
        let order = Order { files, start: start.clone(), wanted };
        let mut heard = wire::send(&self.stream, &order).map(|()| Report::Ping);
        while let Ok(Report::Ping) = heard {
            heard = wire::receive(&mut self.reader, MOST_BYTES);
        }
        Err(match heard {
            Ok(Report::Played(played)) => return Ok(*played),
            Ok(Report::Refused(errors)) if let Err(errors) = Errors::check(errors.clone()) => {
                CopyError::Refused(errors)
            }
            Ok(Report::Failed(why)) => CopyError::Lost(format!("the game failed: {why}")),
            Ok(_) => CopyError::Lost("the game refused to play".to_owned()),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => CopyError::Lost(format!(
                "the game hung: one step took over {} s",
                self.patience.as_secs_f64()
            )),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                CopyError::Lost(error.to_string())
            }
            Err(_) => CopyError::Lost(format!("the game crashed: {}", self.process.ending())),
        })
    }
}

fn read_hello(hello: serde_json::Value) -> Result<Hello, String> {
    let version = &hello["tickwright_lab"];
    if *version != VERSION {
        return Err(format!(
            "speaks version {version} to the lab, and this release speaks version {VERSION}"
        ));
    }
    let hello: Hello =
        serde_json::from_value(hello).map_err(|error| format!("is garbled: {error}"))?;
    if hello.roles.is_empty() {
        return Err("has no `ROLES`".to_owned());
    }
    Ok(hello)
}
