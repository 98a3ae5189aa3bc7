//! Messages on a socket, within a size and a time.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::MOST_BYTES;

/// Each side says something at least this often.
pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// A peer that takes this long over one message, or says nothing for this long, is given up.
pub const PATIENCE: Duration = Duration::from_secs(5);

fn garbled(why: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.to_string())
}

fn silent() -> io::Error {
    io::Error::new(io::ErrorKind::TimedOut, "the other side has gone silent")
}

/// Gives a reader of the same socket.
pub fn prepare(stream: &TcpStream) -> io::Result<BufReader<TcpStream>> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.try_clone().map(BufReader::new)
}

/// Reads one message. An error of the kind `InvalidData` is the peer's mistake.
pub fn receive<T: DeserializeOwned>(
    reader: &mut BufReader<TcpStream>,
    most_bytes: usize,
) -> io::Result<T> {
    let mut line = Vec::new();
    let began = Instant::now();
    let patience = reader.get_ref().read_timeout()?;
    while line.last() != Some(&b'\n') {
        let come = match reader.fill_buf() {
            // A read with a time limit is interrupted when the process is stopped and continued.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(silent()),
            read => read,
        }?;
        let length = come.iter().position(|&byte| byte == b'\n').map_or(come.len(), |end| end + 1);
        if line.len() + length > most_bytes {
            return Err(garbled(format_args!("a message is over the limit of {most_bytes} bytes")));
        } else if length == 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the other side hung up"));
        } else if patience.is_some_and(|patience| began.elapsed() > 2 * patience) {
            return Err(silent());
        }
        line.extend_from_slice(&come[..length]);
        reader.consume(length);
    }
    serde_json::from_slice(&line)
        .map_err(|error| garbled(format_args!("a message cannot be read: {error}")))
}

/// Sends a message. One that is too long is an error of the kind `InvalidData`, and nothing is sent.
pub fn send(mut stream: &TcpStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message).map_err(garbled)?;
    line.push(b'\n');
    if line.len() > MOST_BYTES {
        return Err(garbled(format_args!("a message is over the limit of {MOST_BYTES} bytes")));
    }
    stream.write_all(&line)
}
