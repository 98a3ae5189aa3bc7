//! Replay files: JSON Lines, with a header, a line for each moment, and a last line that counts them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{MAX_DEPTH, MAX_FILE_BYTES, decode};

use tickwright_world::{MOST_SEATS, lua};

use super::{Header, Input, Moment, Replay};

/// The newest version. A replay is written as version 1 unless it needs this one, for a world that is not built in, another
/// number of seats than two, an option, a newer player, or a trace with events, tasks, groups or drawings.
const FORMAT: u64 = 2;

const LONGEST_TICK: std::time::Duration = std::time::Duration::from_secs(3600);

/// Why a replay cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// It is some other file.
    #[error("this is not a Tickwright replay")]
    NotAReplay,
    /// It has this format, which is too new.
    #[error(
        "this replay has format {0}, and this release reads up to {FORMAT}; it needs a newer release of Tickwright"
    )]
    Newer(u64),
    /// It stops in this line.
    #[error("this replay is cut off at line {0}; was it copied or written only in part?")]
    CutOff(usize),
    /// This line is wrong, for this reason.
    #[error("this replay is damaged at line {0}: {1}")]
    Damaged(usize, String),
    /// The file is larger than [`Replay::MAX_BYTES`].
    #[error("this replay is over the limit of {} MiB", Replay::MAX_BYTES >> 20)]
    TooLarge,
}

#[derive(Serialize, Deserialize)]
struct First<H> {
    tickwright_replay: u64,
    #[serde(flatten)]
    header: H,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Last {
    moments: usize,
}

impl Replay {
    /// The largest file that is written or read.
    pub const MAX_BYTES: usize = 256 << 20;

    /// The text of its file.
    ///
    /// # Errors
    /// Fails if that would be too large to read again.
    pub fn to_text(&self) -> Result<String, ReplayError> {
        fn line(item: &impl Serialize) -> Result<String, ReplayError> {
            serde_json::to_string(item)
                .map(|line| line + "\n")
                .map_err(|error| ReplayError::Damaged(0, error.to_string()))
        }
        let world = self.setup().world.as_str();
        let is_in_lua = self.files(0).keys().any(|path| lua::world_at(path) == Some(world));
        let is_added = is_in_lua || (self.header.spec.is_some() && !crate::WORLDS.contains(&world));
        let fits_first = self.setup().fits_first_formats()
            && !is_added
            && self.moments.iter().all(|moment| moment.fits_first_format());
        let format = if fits_first { 1 } else { FORMAT };
        let mut text = line(&First { tickwright_replay: format, header: &self.header })?;
        for written in
            self.moments.iter().map(line).chain([line(&Last { moments: self.moments.len() })])
        {
            text += &written?;
            if text.len() > Self::MAX_BYTES {
                return Err(ReplayError::TooLarge);
            }
        }
        Ok(text)
    }

    /// Reads a file. Nothing is played.
    ///
    /// # Errors
    /// Says what is wrong with it, and at which line.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReplayError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let decoded = (bytes.len() <= MAX_FILE_BYTES).then(|| decode("", bytes).ok()).flatten();
        let bytes = decoded.as_ref().map_or(bytes, String::as_bytes);
        let lines: Vec<_> = (1..)
            .zip(bytes.split(|&byte| byte == b'\n'))
            .filter(|(_, line)| !line.trim_ascii().is_empty())
            .collect();
        let &(_, first) = lines.first().ok_or(ReplayError::NotAReplay)?;
        match format_of(first).ok_or(ReplayError::NotAReplay)? {
            newer if newer > FORMAT => return Err(ReplayError::Newer(newer)),
            _ => {}
        }
        let [_, moments @ .., (last_line, last)] = &lines[..] else {
            return Err(ReplayError::CutOff(1));
        };
        if !last.trim_ascii().ends_with(b"}")
            || !last[..last.len().min(20)].windows(9).any(|word| word == b"\"moments\"")
        {
            return Err(ReplayError::CutOff(*last_line));
        }
        let count = read::<Last>(*last_line, last)?.moments;
        let header: Header = read::<First<Header>>(1, first)?.header;
        let mut nodes = vec![0; header.setup.seats()];
        if nodes.len() > MOST_SEATS
            || header.spec.as_ref().is_some_and(|spec| spec.tick() > LONGEST_TICK)
        {
            return Err(ReplayError::Damaged(
                1,
                "it has too many seats, or too long a tick".to_owned(),
            ));
        }
        let mut replay = Self { header, moments: Vec::new(), worlds: Default::default() };
        for &(number, line) in moments {
            let moment = read(number, line)?;
            check(&moment, replay.moments.is_empty(), &mut nodes)
                .map_err(|why| ReplayError::Damaged(number, why.to_owned()))?;
            replay.moments.push(Arc::new(moment));
        }
        if count != moments.len() || count == 0 {
            return Err(ReplayError::Damaged(
                *last_line,
                format!("it should have {count} moments, and has {}", moments.len()),
            ));
        }
        Ok(replay)
    }
}

/// Looks no further than the number, since a newer format may go on in any way.
fn format_of(first_line: &[u8]) -> Option<u64> {
    let start = String::from_utf8_lossy(first_line);
    let after_name =
        start.split_once("\"tickwright_replay\"")?.1.trim_start_matches([' ', '\t', ':']);
    after_name.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn read<T: serde::de::DeserializeOwned>(number: usize, line: &[u8]) -> Result<T, ReplayError> {
    serde_json::from_slice(line).map_err(|error| {
        ReplayError::Damaged(
            number,
            error.to_string().replace(" at line 1 column ", ", at column "),
        )
    })
}

/// Checks everything about a moment that viewers rely on. `nodes` is the size of each seat's tree so far.
pub(super) fn check(
    moment: &Moment,
    is_first: bool,
    nodes: &mut [usize],
) -> Result<(), &'static str> {
    if is_first && !matches!(moment.input, Input::Load(_)) {
        return Err("it does not open with the deal");
    }
    for (size, tree) in nodes.iter_mut().zip(&moment.trees) {
        let mut depths: Vec<usize> = Vec::new();
        for node in tree.iter().flat_map(|tree| &tree.nodes) {
            let depth = node.parent.map_or(Some(0), |parent| Some(depths.get(parent)? + 1));
            depths.push(
                depth.filter(|&depth| depth <= 2 * MAX_DEPTH).ok_or("its tree is not a tree")?,
            );
        }
        *size = if tree.is_some() { depths.len() } else { *size };
    }
    let logged = moment.detail.iter().flat_map(|detail| {
        let expected =
            detail.findings.iter().flat_map(|finding| &finding.line).map(|(seat, _)| *seat);
        detail.log.iter().map(|line| line.seat).chain(expected)
    });
    let named = [
        moment.seat,
        moment.to_move,
        moment.winner,
        moment.played.as_ref().map(|played| played.seat),
        moment.fault.as_ref().map(|fault| fault.0),
    ];
    let winners = moment.winners.iter().flatten().copied();
    if named.into_iter().flatten().chain(logged).chain(winners).any(|seat| seat >= nodes.len()) {
        return Err("it names a seat that does not exist");
    }
    let is_time = |seconds: f64| (0.0..1e9).contains(&seconds);
    let is_sound = |played: &crate::Played| {
        is_time(played.think_seconds)
            && played.gestures.iter().all(|gesture| is_time(gesture.at) && is_time(gesture.seconds))
    };
    if !moment.played.iter().all(is_sound) {
        return Err("it has a think time that cannot be");
    }
    let mut noted = moment.detail.iter().flat_map(|detail| {
        detail.notes.iter().map(|note| note.0).chain(detail.costs.iter().map(|cost| cost.0))
    });
    if noted.any(|node| moment.seat.is_none_or(|seat| node >= nodes[seat])) {
        return Err("it names a node that does not exist");
    }
    Ok(())
}
