//! The imitation game: judges watch anonymous recordings, and rate how human each seat seems.
//!
//! A study's folder holds `key.json`, which says who is who, and `judges/`, which does not. What a judge gets is
//! built up from a list of what may be seen, so that nothing new in a replay can slip into it.

mod answers;
mod gather;
mod results;

use std::path::{Path, PathBuf};

pub use answers::{Answer, Answers, EXPERTISE, SCALE};
use anyhow::{Context, Result, bail};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
pub use results::Results;
use serde::{Deserialize, Serialize};
use tickwright_arena::markets::{Move, Table, dollars};
use tickwright_arena::replay::Replay;
use tickwright_arena::{GestureKind, Manner, Played, PlayerSpec, View};
use tickwright_runtime::picture::Picture;
use tickwright_runtime::tree_name;

use crate::disk::replays;
use crate::disk::stored::Format;

pub const EXTENSION: &str = "study";
/// Version 2 of each file of a study has pictures, and any number of seats.
const STUDY: Format = Format { field: "tickwright_study", version: 2, holds: "a study" };
const KEY: Format = Format { field: "tickwright_study_key", version: 2, holds: "a study's key" };
const KEY_FILE: &str = "key.json";
const NAMES: [&str; tickwright_world::MOST_SEATS] = [
    "Badger", "Beaver", "Crane", "Falcon", "Ferret", "Gecko", "Heron", "Ibis", "Lynx", "Marten",
    "Otter", "Puffin", "Stoat", "Tapir", "Walrus", "Wren",
];

/// A person who rests on a card this long is reading it, and one who passes over it faster than this is not hovering.
pub const READING: f64 = 1.2;
pub const PASSING: f64 = 0.25;

/// All that a judge gets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    /// Ties answers and the key to it. It says nothing of the shuffle.
    pub id: String,
    pub recordings: Vec<Recording>,
    /// The title of the game and the paragraphs of its rules, unless it is Fantasy Markets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<(String, Vec<String>)>,
}

/// A position as a judge sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Seen {
    Cards(Box<Table>),
    Drawn(Picture),
}

/// One game, with a name and a face for each seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    pub names: Vec<String>,
    pub avatars: Vec<u8>,
    /// Whether the second seat is at the bottom of the table.
    pub is_turned: bool,
    pub start: Seen,
    pub moves: Vec<Shown>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    by_second: bool,
    /// The seat that moved, if it is after the second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    later_seat: Option<usize>,
    pub manner: Manner,
    pub story: String,
    pub after: Seen,
}

impl Shown {
    /// Gives the seat that moved.
    pub fn seat(&self) -> usize {
        self.later_seat.unwrap_or(self.by_second.into())
    }
}

/// Who is who, in the order of the recordings.
#[derive(Debug, Serialize, Deserialize)]
struct Key {
    id: String,
    recordings: Vec<Origin>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Origin {
    replay: String,
    players: Vec<Identity>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    is_person: bool,
    name: String,
}

pub fn is_study(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        && file.is_file()
}

impl Study {
    pub fn read(file: &Path) -> Result<Self> {
        let study: Self = STUDY.read(file)?;
        if !study.recordings.iter().all(Recording::is_whole) {
            bail!("cannot read {}: it is damaged: a game's seats do not add up", file.display());
        }
        Ok(study)
    }

    /// The file for the judges, in a study's folder.
    pub fn file(folder: &Path) -> PathBuf {
        folder.join("judges").join(format!("games.{EXTENSION}"))
    }

    /// Writes a new study, and gives any warnings about its design. Without a seed, nobody can repeat the shuffle.
    pub fn create(folder: &Path, paths: &[PathBuf], seed: Option<u64>) -> Result<Vec<String>> {
        if let Some(taken) =
            [folder.join(KEY_FILE), Self::file(folder)].iter().find(|file| file.exists())
        {
            bail!("{} is already there; nothing was written", taken.display());
        }
        let entropy = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        let rng = &mut Pcg64::seed_from_u64(seed.unwrap_or_else(entropy));
        let mut files = replays::find(paths)?;
        files.shuffle(rng);
        let mut recordings = Vec::new();
        let mut origins = Vec::new();
        let mut world: Option<tickwright_world::WorldSpec> = None;
        for file in files {
            let replay = replays::read(&file)?;
            if let Some(first) = world.as_ref().filter(|first| first.name != replay.setup().world) {
                bail!(
                    "these games are of both `{}` and `{}`; a study is of one world",
                    first.name,
                    replay.setup().world
                );
            }
            world = replay.spec().cloned();
            recordings.push(
                Recording::of(&replay, rng)
                    .with_context(|| format!("cannot use {}", file.display()))?,
            );
            origins.push(Origin {
                players: (0..replay.setup().seats())
                    .map(|seat| Identity::of(&replay, seat, &file))
                    .collect(),
                replay: file.display().to_string(),
            });
        }
        let id = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&recordings)?));
        let key = Key { id: id.clone(), recordings: origins };
        let mut drafts = crate::disk::save::Drafts::default();
        let is_of_cards =
            recordings.iter().all(|recording| matches!(recording.start, Seen::Cards(_)));
        let game = world.filter(|_| !is_of_cards).map(|world| (world.title, world.how_to_play));
        drafts.add(&folder.join(KEY_FILE), &KEY.oldest(is_of_cards).text_of(&key)?)?;
        drafts.add(
            &Self::file(folder),
            &STUDY.oldest(is_of_cards).text_of(&Self { id, recordings, game })?,
        )?;
        drafts.commit()?;
        Ok(key.warnings())
    }
}

impl Key {
    fn warnings(&self) -> Vec<String> {
        let seats = self.recordings.iter().map(|origin| origin.players.len()).max().unwrap_or(0);
        let has_person = |origin: &Origin, seat: usize| {
            origin.players.get(seat).is_some_and(|player| player.is_person)
        };
        let people: Vec<_> = (0..seats)
            .map(|seat| self.recordings.iter().filter(|origin| has_person(origin, seat)).count())
            .collect();
        let all: usize = people.iter().sum();
        let elsewhere = all - people.iter().max().unwrap_or(&0);
        let mut warnings = Vec::new();
        if all == 0 {
            warnings.push(
                "no person plays in these games, and without human controls a rating means little"
                    .to_owned(),
            );
        } else if seats > 1 && all >= 3 && 5 * elsewhere < all {
            warnings.push("people nearly always have the same seat, so a judge could learn to go by who moves first".to_owned());
        }
        warnings
    }
}

impl Identity {
    /// A person goes by the folder that their replay is in. `ana+ben` names the seats in order.
    fn of(replay: &Replay, seat: usize, file: &Path) -> Self {
        let player = replay.setup().player(seat);
        let file = std::path::absolute(file).unwrap_or_default();
        if *player != PlayerSpec::Human {
            return Self { is_person: false, name: tree_name(&player.to_string()) };
        }
        let folder = file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let name = folder.split('+').nth(seat).filter(|_| folder.contains('+')).unwrap_or(&folder);
        Self { is_person: true, name: name.to_owned() }
    }
}

impl Recording {
    /// Gives how many moves have been made after so many seconds, and how long the next has been thought about.
    pub fn progress(&self, mut seconds: f64) -> (usize, f64) {
        let mut made = 0;
        while let Some(next) = self.moves.get(made)
            && seconds >= next.manner.seconds
        {
            seconds -= next.manner.seconds;
            made += 1;
        }
        (made, seconds)
    }

    /// Gives the position after so many moves.
    pub fn after(&self, made: usize) -> &Seen {
        made.checked_sub(1).map_or(&self.start, |last| &self.moves[last].after)
    }

    fn is_whole(&self) -> bool {
        let seats = self.names.len();
        let fits = |seen: &Seen| matches!(seen, Seen::Drawn(_)) || seats == 2;
        seats > 0
            && self.avatars.len() == seats
            && fits(&self.start)
            && self.moves.iter().all(|shown| shown.seat() < seats && fits(&shown.after))
    }

    fn of(replay: &Replay, rng: &mut Pcg64) -> Result<Self> {
        let world = &replay.setup().world;
        if replay.is_real_time() {
            bail!("judges watch a game move by move, and `{world}` runs in real time");
        }
        let table = |at: usize| {
            let View::Markets(table) = replay.view(at) else {
                let lack = || {
                    format!(
                        "`{world}` draws nothing for judges to watch; give its state a `picture`"
                    )
                };
                return replay.picture(at, None).map(Seen::Drawn).with_context(lack);
            };
            let mut table = table.clone();
            table.legal.clear();
            table.last.take_if(|last| last.cards().is_none());
            Ok(Seen::Cards(table))
        };
        let all: Vec<_> = replay.moves().collect();
        let start = table(all.first().context("no move is made in it")?.0.saturating_sub(1))?;
        let is_of_cards = matches!(start, Seen::Cards(_));
        let mut moves = Vec::new();
        // A person borrows $1,000 a click, and a machine all at once.
        let loan = |played: &Played| match played.notation.parse() {
            _ if !is_of_cards => None,
            Ok(Move::Borrow(amount)) => Some(("borrows", u32::from(amount))),
            Ok(Move::Repay(amount)) => Some(("repays", amount.into())),
            _ => None,
        };
        let verb = |played| loan(played).map(|(verb, _)| verb);
        for run in all.chunk_by(|a, b| verb(a.1).is_some() && verb(a.1) == verb(b.1)) {
            let (at, last) = run[run.len() - 1];
            let total = run.iter().filter_map(|(_, played)| Some(loan(played)?.1)).sum();
            moves.push(Shown {
                by_second: last.seat == 1,
                later_seat: (last.seat > 1).then_some(last.seat),
                manner: evened(run.iter().map(|(_, played)| *played)),
                story: verb(last)
                    .map_or(last.story.clone(), |verb| format!("{verb} {}", dollars(total))),
                after: table(at)?,
            });
        }
        let mut names = NAMES;
        let mut avatars = [0, 1, 2, 3];
        names.shuffle(rng);
        avatars.shuffle(rng);
        Ok(Self {
            names: names[..replay.setup().seats()].iter().map(|&name| name.to_owned()).collect(),
            avatars: avatars.into_iter().cycle().take(replay.setup().seats()).collect(),
            is_turned: rng.random(),
            start,
            moves,
        })
    }
}

/// The thinking of some moves as one, as a person's would have been recorded: in tenths of a second, with hovering
/// told from reading only by its length.
fn evened<'a>(moves: impl Iterator<Item = &'a Played>) -> Manner {
    let tenths = |seconds: f64| (seconds * 10.0).round() / 10.0;
    let mut manner = Manner::default();
    let mut began = 0.0;
    for played in moves {
        for gesture in played.gestures.iter().filter(|gesture| gesture.seconds >= PASSING) {
            let kind = match gesture.kind {
                GestureKind::PickUp => GestureKind::PickUp,
                _ if tenths(gesture.seconds) >= READING => GestureKind::Read,
                _ => GestureKind::Hover,
            };
            manner.spend(tenths(began + gesture.at - manner.seconds), None);
            manner.spend(tenths(gesture.seconds), Some((kind, gesture.card)));
        }
        began += played.think_seconds;
    }
    manner.spend(tenths(began - manner.seconds), None);
    manner
}
