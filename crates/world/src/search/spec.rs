//! A search by name: `mcts:2000`, `minimax:6,adaptive`, `maxn:3`, `vegas:500,seconds=0.2`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright_runtime::suggest;
use tickwright_search::Luck;

use crate::{Error, WorldSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Minimax,
    MaxN,
    Mcts,
    Vegas,
}

/// A search and its settings. It is written, shown and stored as its name, such as `mcts:2000,threads=2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Search {
    name: String,
    pub(crate) method: Method,
    /// The depth, iterations or playouts.
    pub(crate) size: u64,
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: u64,
    pub(crate) adapts: bool,
    pub(crate) prunes: bool,
    pub(crate) luck: Luck,
    pub(crate) deals: usize,
    /// `None` leaves it to the world.
    pub(crate) is_guided: Option<bool>,
    pub(crate) threads: usize,
    pub(crate) length: usize,
    pub(crate) halves: bool,
    /// Whose win predictor evaluates positions.
    model: Option<String>,
    /// Whose move predictor it leans towards, and how far, in hundredths.
    like: Option<String>,
    pub(crate) likeness: u8,
}

/// How a method is written.
struct Spelling {
    name: &'static str,
    method: Method,
    /// What the number after its colon means, and the most that it may be.
    size: &'static str,
    most: u64,
    options: &'static [&'static str],
}

const SPELLINGS: [Spelling; 4] = [
    Spelling {
        name: "minimax",
        method: Method::Minimax,
        size: "the depth",
        most: 64,
        options: &[
            "seconds",
            "nodes",
            "adaptive",
            "unpruned",
            "optimistic",
            "pessimistic",
            "deals",
            "model",
            "like",
            "likeness",
        ],
    },
    Spelling {
        name: "maxn",
        method: Method::MaxN,
        size: "the depth",
        most: 64,
        options: &["seconds", "nodes", "deals", "model", "like", "likeness"],
    },
    Spelling {
        name: "mcts",
        method: Method::Mcts,
        size: "the iterations",
        most: 1_000_000_000,
        options: &["seconds", "random", "guided", "threads", "model", "like", "likeness"],
    },
    Spelling {
        name: "vegas",
        method: Method::Vegas,
        size: "the playouts",
        most: 1_000_000_000,
        options: &["seconds", "random", "guided", "halving", "length", "model", "like", "likeness"],
    },
];

impl Search {
    /// Whether a player's name is meant as a search, well spelt or not.
    pub fn is_meant(name: &str) -> bool {
        name.split_once(':')
            .is_some_and(|(method, _)| SPELLINGS.iter().any(|known| known.name == method.trim()))
    }

    /// Whether it has a time limit, so that its moves depend on the machine.
    pub fn is_timed(&self) -> bool {
        self.time.is_some()
    }

    /// Whether its values are chances of winning, and not points.
    pub fn gives_chances(&self) -> bool {
        matches!(self.method, Method::Mcts | Method::Vegas)
    }

    /// Gives the name of the model that it evaluates positions with, if it names one.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// Gives the name of the model whose moves it leans towards, if it names one.
    pub fn like(&self) -> Option<&str> {
        self.like.as_deref()
    }

    /// Checks that it can play a match of a world with so many seats.
    ///
    /// # Errors
    /// Fails for minimax, unless one player is against another.
    pub fn check_seats(&self, world: &WorldSpec, seats: usize) -> Result<(), Error> {
        if self.method == Method::Minimax && !world.seats.is_duel(seats) {
            return Err(Error::Unknown(format!(
                "`{self}` is for one player against another, and this game of `{}` is not that; use `maxn:{}`",
                world.name, self.size
            )));
        }
        Ok(())
    }

    fn set(&mut self, option: &str, value: Option<&str>) -> Result<(), String> {
        let number = |range| whole(&format!("`{option}`"), value.unwrap_or_default(), range);
        match (option, value) {
            ("nodes", _) => self.nodes = number(1..=1_000_000_000_000)?,
            ("deals", _) => self.deals = number(1..=256)? as usize,
            ("threads", _) => self.threads = number(1..=256)? as usize,
            ("length", _) => {
                self.length = number(0..=10_000)? as usize;
                self.is_guided = Some(false);
            }
            ("model" | "like", None | Some("")) => {
                return Err(format!("`{option}` needs a model's name, as in `{option}=oware`"));
            }
            ("model", _) => self.model = value.map(str::to_owned),
            ("like", _) => self.like = value.map(str::to_owned),
            ("likeness", _) => {
                let share = value
                    .and_then(|text| text.parse::<f64>().ok())
                    .filter(|share| (0.0..=1.0).contains(share));
                self.likeness =
                    (100.0 * share.ok_or("`likeness` must be from 0 to 1")?).round() as u8;
            }
            ("seconds", _) => {
                let seconds = value
                    .and_then(|text| text.parse().ok())
                    .filter(|seconds| (0.001..=86_400.0).contains(seconds));
                self.time = Some(Duration::from_secs_f64(
                    seconds.ok_or("`seconds` must be from 0.001 to 86400")?,
                ));
            }
            (_, Some(_)) => return Err(format!("`{option}` takes no value")),
            ("adaptive", _) => self.adapts = true,
            ("halving", _) => self.halves = true,
            ("unpruned", _) => self.prunes = false,
            ("optimistic", _) => self.luck = Luck::Optimistic,
            ("pessimistic", _) => self.luck = Luck::Pessimistic,
            _ => self.is_guided = Some(option == "guided"),
        }
        Ok(())
    }

    fn read(name: &str) -> Result<Self, String> {
        let (method, rest) = name.split_once(':').unwrap_or((name, ""));
        let &Spelling { name: spelling, method, size, most, options } =
            SPELLINGS.iter().find(|known| known.name == method.trim()).ok_or(
                "a search is `minimax:DEPTH`, `maxn:DEPTH`, `mcts:ITERATIONS` or `vegas:PLAYOUTS`",
            )?;
        let mut parts = rest.split(',').map(str::trim);
        let mut search = Self {
            name: name
                .split(',')
                .map(|part| {
                    if ["model", "like"].iter().any(|option| part.trim().starts_with(option)) {
                        part.trim().to_owned()
                    } else {
                        part.split_whitespace().collect()
                    }
                })
                .collect::<Vec<_>>()
                .join(","),
            method,
            size: whole(size, parts.next().unwrap_or_default(), 1..=most)?,
            time: None,
            nodes: u64::MAX,
            adapts: false,
            prunes: true,
            luck: Luck::Average,
            deals: 6,
            is_guided: None,
            threads: 1,
            length: 12,
            halves: false,
            model: None,
            like: None,
            likeness: 50,
        };
        for part in parts {
            let (option, value) = part
                .split_once('=')
                .map_or((part, None), |(option, value)| (option.trim(), Some(value.trim())));
            if !options.contains(&option) {
                let hint = suggest(option, options.iter().copied()).map(|hint| format!("; {hint}"));
                return Err(format!(
                    "`{spelling}` has no option `{option}`{}",
                    hint.unwrap_or_default()
                ));
            }
            search.set(option, value)?;
        }
        if search.like.is_none() && rest.contains("likeness") && search.likeness != 50 {
            return Err("`likeness` needs a model to be like, as in `like=people`".to_owned());
        }
        if search.halves && search.is_guided == Some(false) {
            return Err("`halving` goes only with guided playouts".to_owned());
        }
        Ok(search)
    }
}

fn whole(what: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{what} must be a whole number from {} to {}", range.start(), range.end())
    })
}

impl FromStr for Search {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::read(name).map_err(|why| format!("in `{name}`, {why}"))
    }
}

impl TryFrom<String> for Search {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Search> for String {
    fn from(search: Search) -> Self {
        search.name
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
