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
use tickwright_runtime::tree_name;

use crate::replays;
use crate::stored::Format;

pub const EXTENSION: &str = "study";
const STUDY: Format = Format { field: "tickwright_study", version: 1, holds: "a study" };
const KEY: Format = Format { field: "tickwright_study_key", version: 1, holds: "a study's key" };
const KEY_FILE: &str = "key.json";
const NAMES: [&str; 12] = [
    "Amber", "Coral", "Cyan", "Indigo", "Ivory", "Jade", "Olive", "Plum", "Ruby", "Sage", "Slate",
    "Teal",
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
}

/// What comes in twos is by seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    pub names: [String; 2],
    pub avatars: [u8; 2],
    /// Whether the second seat is at the bottom of the table.
    pub is_turned: bool,
    pub start: Table,
    pub moves: Vec<Shown>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    pub by_second: bool,
    pub manner: Manner,
    pub story: String,
    pub after: Table,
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
    players: [Identity; 2],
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
        STUDY.read(file)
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
        let (rng, mut files) =
            (&mut Pcg64::seed_from_u64(seed.unwrap_or_else(entropy)), replays::find(paths)?);
        files.shuffle(rng);
        let (mut recordings, mut origins) = (Vec::new(), Vec::new());
        for file in files {
            let replay = replays::read(&file)?;
            recordings.push(
                Recording::of(&replay, rng)
                    .with_context(|| format!("cannot use {}", file.display()))?,
            );
            origins.push(Origin {
                players: [0, 1].map(|seat| Identity::of(&replay, seat, &file)),
                replay: file.display().to_string(),
            });
        }
        let id = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&recordings)?));
        let key = Key { id: id.clone(), recordings: origins };
        let mut drafts = crate::save::Drafts::default();
        drafts.add(&folder.join(KEY_FILE), &KEY.text_of(&key)?)?;
        drafts.add(&Self::file(folder), &STUDY.text_of(&Self { id, recordings })?)?;
        drafts.commit()?;
        Ok(key.warnings())
    }
}

impl Key {
    fn warnings(&self) -> Vec<String> {
        let people = [0, 1].map(|seat| {
            self.recordings.iter().filter(|origin| origin.players[seat].is_person).count()
        });
        let (all, mut warnings) = (people[0] + people[1], Vec::new());
        if all == 0 {
            warnings.push(
                "no person plays in these games, and without human controls a rating means little"
                    .to_owned(),
            );
        } else if all >= 3 && 5 * people[0].min(people[1]) < all {
            warnings.push("people nearly always have the same seat, so a judge could learn to go by who moves first".to_owned());
        }
        warnings
    }
}

impl Identity {
    /// A person goes by the folder that their replay is in. `ana+ben` names the first seat and the second.
    fn of(replay: &Replay, seat: usize, file: &Path) -> Self {
        let (player, file) =
            (&replay.setup().players[seat], std::path::absolute(file).unwrap_or_default());
        if *player != PlayerSpec::Human {
            return Self { is_person: false, name: tree_name(&player.to_string()) };
        }
        let folder = file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        Self {
            is_person: true,
            name: folder
                .split_once('+')
                .map_or(&*folder, |(first, second)| [first, second][seat])
                .to_owned(),
        }
    }
}

impl Recording {
    fn of(replay: &Replay, rng: &mut Pcg64) -> Result<Self> {
        let table = |at: usize| {
            let View::Markets(table) = replay.view(at) else {
                bail!(
                    "a study is of Fantasy Markets, and this is a game of `{}`",
                    replay.setup().world
                )
            };
            let mut table = (**table).clone();
            table.legal.clear();
            table.last.take_if(|last| last.cards().is_none());
            Ok(table)
        };
        let (all, mut moves): (Vec<_>, _) = (replay.moves().collect(), Vec::new());
        let start = table(all.first().context("no move is made in it")?.0 - 1)?;
        // A person borrows $1,000 a click, and a machine all at once.
        let loan = |played: &Played| match played.notation.parse() {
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
                manner: evened(run.iter().map(|(_, played)| *played)),
                story: verb(last)
                    .map_or(last.story.clone(), |verb| format!("{verb} {}", dollars(total))),
                after: table(at)?,
            });
        }
        let (mut names, mut avatars) = (NAMES, [0, 1, 2, 3]);
        names.shuffle(rng);
        avatars.shuffle(rng);
        Ok(Self {
            names: [names[0], names[1]].map(str::to_owned),
            avatars: [avatars[0], avatars[1]],
            is_turned: rng.random(),
            start,
            moves,
        })
    }
}

/// The thinking of some moves as one, as a person's would have been recorded: in tenths of a second, with hovering
/// told from reading only by its length.
fn evened<'a>(moves: impl Iterator<Item = &'a Played>) -> Manner {
    let (tenths, mut manner, mut began) =
        (|seconds: f64| (seconds * 10.0).round() / 10.0, Manner::default(), 0.0);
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
