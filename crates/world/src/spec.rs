//! What a world is like, as plain data. The tools ask this what a world can do, and never go by its name.
//!
//! A replay keeps the spec of its world, so these types are part of the replay format.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright_runtime::Param;

use crate::Error;

/// The game time of one tick in a turn-based world.
pub const TICK: Duration = Duration::from_millis(100);

/// The most seats that a world can have.
pub const MOST_SEATS: usize = 16;

/// A world's name and capabilities.
///
/// The methods here set the facts that need no code. The fields that go with code, such as the names of features, are
/// set by [`TurnBasedWorld`](crate::TurnBasedWorld) and [`RealTimeWorld`](crate::RealTimeWorld) when they are given it.
///
/// ```
/// use tickwright_world::{OptionSpec, Seats, WorldSpec};
///
/// let spec = WorldSpec::new("hearts", "Hearts")
///     .seats(Seats::alike(3..=5).usually(4))
///     .option(OptionSpec::whole("goal", "The score that ends the game.", 10..=200, 100))
///     .hides_information();
/// assert!(spec.seats.check("hearts", 6).is_err());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WorldSpec {
    /// What trees, folders of scripts and `--world` call it.
    pub name: String,
    /// What people call it.
    pub title: String,
    /// The version of its rules. A replay that was recorded under another can be viewed, and not played again.
    pub version: u32,
    /// Whether it is played in turns or in real time.
    pub pace: Pace,
    /// Who plays.
    pub seats: Seats,
    /// The decks that a seat can bring, if it has any.
    pub decks: Option<Decks>,
    /// What a match can choose, such as a map or a board's size.
    pub options: Vec<OptionSpec>,
    /// What an NPC's file may give under `settings`.
    pub personality: Vec<Param>,
    /// What evaluation and learning see.
    pub features: FeatureNames,
    /// The sides of a player's style that `tells` reports.
    pub style: Vec<StyleTrait>,
    /// Whether a seat sees less than the whole state.
    pub hides_information: bool,
    /// The folders under `data/` that hold the game's own files. Both sides of a comparison share them.
    pub folders: Vec<String>,
    /// How to play, in a few short paragraphs.
    pub how_to_play: Vec<String>,
    /// Searches that suit it and take well under a second a move. The first is the one to analyse with.
    pub searches: Vec<String>,
    /// How many random moves open each deal of a batch. It is 0 where luck varies the games already.
    pub opening: usize,
    /// The tree that the editor seats first, if the project has it.
    pub usual_tree: Option<String>,
    /// The script that lists its habits of good play, by the name that `require` takes.
    pub habits: String,
    /// The field under which a scenario gives a state to start from, if it can.
    pub state_field: Option<String>,
    /// In real time, the seats from which a person can give orders.
    pub steerable: Vec<usize>,
}

impl WorldSpec {
    /// Describes a game for two like seats, with nothing hidden and nothing to choose.
    pub fn new(name: &str, title: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            version: 1,
            habits: format!("{name}.habits"),
            ..Self::default()
        }
    }

    /// Sets the version of its rules. Raise it whenever the same seed and moves would give another game.
    #[must_use]
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Says who plays.
    #[must_use]
    pub fn seats(self, seats: Seats) -> Self {
        Self { seats, ..self }
    }

    /// Lets each seat bring a deck, which is a file in a folder of `data/`.
    #[must_use]
    pub fn decks(self, decks: Decks) -> Self {
        let spec = self.folder(&decks.folder);
        Self { decks: Some(decks), ..spec }
    }

    /// Adds something that a match can choose.
    #[must_use]
    pub fn option(mut self, option: OptionSpec) -> Self {
        if let OptionValues::File(folder) = &option.values {
            self = self.folder(folder);
        }
        self.options.push(option);
        self
    }

    /// Adds a setting that NPC files may give. Scripts find it, or its default, in `ctx.profile.settings`.
    #[must_use]
    pub fn personality(mut self, setting: Param) -> Self {
        self.personality.push(setting);
        self
    }

    /// Says that a seat sees less than the whole state. Searches then try several guesses at the rest.
    #[must_use]
    pub fn hides_information(self) -> Self {
        Self { hides_information: true, ..self }
    }

    /// Says that a folder under `data/`, such as `cards`, belongs to the game and not to its players.
    #[must_use]
    pub fn folder(mut self, folder: &str) -> Self {
        self.folders.push(folder.to_owned());
        self
    }

    /// Gives the paragraphs of the editor's rules page.
    #[must_use]
    pub fn how_to_play(self, paragraphs: &[&str]) -> Self {
        Self { how_to_play: owned(paragraphs), ..self }
    }

    /// Names the searches that the editor offers as players, in place of the usual ones.
    #[must_use]
    pub fn searches(self, searches: &[&str]) -> Self {
        Self { searches: owned(searches), ..self }
    }

    /// Names the tree that the editor seats first.
    #[must_use]
    pub fn usual_tree(self, tree: &str) -> Self {
        Self { usual_tree: Some(tree.to_owned()), ..self }
    }

    /// Names the script that lists its habits, in place of `scripts/NAME/habits.lua`.
    #[must_use]
    pub fn habits(self, module: &str) -> Self {
        Self { habits: module.to_owned(), ..self }
    }

    /// Whether every actor acts at each tick, and nobody takes turns.
    pub fn is_real_time(&self) -> bool {
        self.pace != Pace::Turns
    }

    /// Gives the game time of one tick of a tree.
    pub fn tick(&self) -> Duration {
        match self.pace {
            Pace::Turns => TICK,
            Pace::RealTime { tick } => tick,
        }
    }

    /// Finds an option by its name.
    pub fn option_named(&self, name: &str) -> Option<&OptionSpec> {
        self.options.iter().find(|option| option.name == name)
    }

    /// Gives every option's value: the one that was chosen, or else its default.
    ///
    /// # Errors
    /// Fails if an option is unknown, or cannot have the value.
    pub fn resolve_options(
        &self,
        chosen: &BTreeMap<String, String>,
    ) -> Result<BTreeMap<String, String>, Error> {
        for (name, value) in chosen {
            match self.option_named(name) {
                Some(option) => option.check(value)?,
                None if self.options.is_empty() => {
                    let world = &self.name;
                    return Err(Error::Unknown(format!(
                        "`{world}` has no options, so no `{name}`"
                    )));
                }
                None => {
                    let known = self.options.iter().map(|option| &*option.name);
                    return Err(Error::unknown("option", name, known));
                }
            }
        }
        let values = self.options.iter().map(|option| {
            (option.name.clone(), chosen.get(&option.name).unwrap_or(&option.default).clone())
        });
        Ok(values.collect())
    }
}

pub(crate) fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

/// How time passes in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pace {
    /// One seat moves at a time, and the game waits for it.
    #[default]
    Turns,
    /// Every actor is ticked, and then the world moves on.
    RealTime {
        /// The game time of one step.
        tick: Duration,
    },
}

/// How many sides play, and how they differ. Seats count from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Seats {
    /// The fewest that a match may have.
    pub fewest: usize,
    /// The most that a match may have.
    pub most: usize,
    /// How many a match has unless it is told otherwise.
    pub usual: usize,
    /// The name of each seat's role. It is empty if the seats are alike, so that players can change places.
    pub roles: Vec<String>,
    /// How many teams there are, if seats play in teams. Seat `n` is in team `n % teams`.
    pub teams: Option<usize>,
}

impl Default for Seats {
    fn default() -> Self {
        Self::exactly(2)
    }
}

impl Seats {
    /// Describes a fixed number of like seats.
    pub fn exactly(count: usize) -> Self {
        Self::alike(count..=count)
    }

    /// Describes any number of like seats within a range. A match has the fewest unless it is told otherwise.
    ///
    /// # Panics
    /// Panics unless the range lies within 1 to [`MOST_SEATS`].
    pub fn alike(counts: RangeInclusive<usize>) -> Self {
        let (fewest, most) = counts.into_inner();
        assert!(
            1 <= fewest && fewest <= most && most <= MOST_SEATS,
            "a world has from 1 to {MOST_SEATS} seats"
        );
        Self { fewest, most, usual: fewest, roles: Vec::new(), teams: None }
    }

    /// Describes one seat for each of some unlike roles, such as a guard and a thief. The lab never swaps these.
    ///
    /// # Panics
    /// Panics unless there are from 1 to [`MOST_SEATS`] of them.
    pub fn roles(roles: &[&str]) -> Self {
        Self { roles: owned(roles), ..Self::exactly(roles.len()) }
    }

    /// Sets how many seats a match has unless it is told otherwise.
    #[must_use]
    pub fn usually(self, count: usize) -> Self {
        Self { usual: count.clamp(self.fewest, self.most), ..self }
    }

    /// Puts the seats in teams of one size, taking them in turn: with two teams, seats 0 and 2 are partners. With one team, everyone
    /// plays together against the game. The rules end a game with [`Outcome::won_by`](crate::Outcome::won_by) a whole team.
    #[must_use]
    pub fn teams(self, teams: usize) -> Self {
        Self { teams: Some(teams.max(1)), ..self }
    }

    /// Whether players can change places.
    pub fn are_alike(&self) -> bool {
        self.roles.is_empty()
    }

    /// Gives the number of a seat's team. Without teams, each seat is its own.
    pub fn team_of(&self, seat: usize) -> usize {
        self.teams.and_then(|teams| seat.checked_rem(teams)).unwrap_or(seat)
    }

    /// Whether a match with so many seats is one player against another.
    pub fn is_duel(&self, count: usize) -> bool {
        count == 2 && self.team_of(0) != self.team_of(1)
    }

    /// Whether every match is one player against another.
    pub fn is_always_duel(&self) -> bool {
        self.fewest == self.most && self.is_duel(self.most)
    }

    /// Gives each number of seats that a match can have.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        (self.fewest..=self.most).filter(|count| count.is_multiple_of(self.teams.unwrap_or(1)))
    }

    /// Gives the seat whose role a tree is named after, as `yard/guard` is after `guards`. The tools seat it there.
    pub fn named_by(&self, tree: &str) -> Option<usize> {
        let name = tree.rsplit('/').next()?;
        self.roles.iter().position(|role| role == name || role.strip_suffix('s') == Some(name))
    }

    /// Checks that a match can have so many seats. `world` is only for the message.
    ///
    /// # Errors
    /// Says how many players the world takes.
    pub fn check(&self, world: &str, count: usize) -> Result<(), Error> {
        if self.counts().any(|allowed| allowed == count) {
            return Ok(());
        } else if let Some(teams) =
            self.teams.filter(|_| (self.fewest..=self.most).contains(&count))
        {
            return Err(Error::Unknown(format!(
                "`{world}` has {teams} teams of one size, so it cannot take {count} players"
            )));
        }
        let takes = match (self.fewest, self.most) {
            (1, 1) => "1 player".to_owned(),
            (fewest, most) if fewest == most => format!("{fewest} players"),
            (fewest, most) => format!("from {fewest} to {most} players"),
        };
        let roles =
            if self.are_alike() { String::new() } else { format!(" ({})", self.roles.join(", ")) };
        Err(Error::Unknown(format!("`{world}` takes {takes}{roles}, and not {count}")))
    }
}

/// Where a world's decks are. A deck is anything that one seat brings to a match, such as an army or a hero.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decks {
    /// The folder under `data/` that holds the decks.
    pub folder: String,
    /// The one that a seat has unless it names another.
    pub default: String,
    /// The one that the editor first gives to every seat but the first.
    pub rival: String,
}

impl Decks {
    /// Describes the decks in a folder under `data/`.
    pub fn new(folder: &str, default: &str) -> Self {
        Self { folder: folder.to_owned(), default: default.to_owned(), rival: default.to_owned() }
    }

    /// Names the deck that the editor first gives to every seat but the first.
    #[must_use]
    pub fn rival(self, deck: &str) -> Self {
        Self { rival: deck.to_owned(), ..self }
    }
}

/// Something that a match can choose. The rules read it with [`Start::option`](crate::Start::option).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OptionSpec {
    /// What `--option` and scenarios call it.
    pub name: String,
    /// What it means, for designers.
    pub doc: String,
    /// The option's value unless a match chooses another.
    pub default: String,
    /// The values that it can have.
    pub values: OptionValues,
}

/// The values that an option can have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OptionValues {
    /// One of these words.
    OneOf(Vec<String>),
    /// A whole number within this range.
    Whole(RangeInclusive<i64>),
    /// The name of a file in this folder under `data/`. The rules say if there is no such file.
    File(String),
    /// Any text. The rules say if it makes no sense.
    Text,
}

impl OptionSpec {
    fn new(name: &str, doc: &str, default: &str, values: OptionValues) -> Self {
        Self { name: name.to_owned(), doc: doc.to_owned(), default: default.to_owned(), values }
    }

    /// Describes a choice among some words, of which the first is the default.
    pub fn one_of(name: &str, doc: &str, words: &[&str]) -> Self {
        let default = words.first().copied().unwrap_or_default();
        Self::new(name, doc, default, OptionValues::OneOf(owned(words)))
    }

    /// Describes a choice of a whole number.
    pub fn whole(name: &str, doc: &str, range: RangeInclusive<i64>, default: i64) -> Self {
        Self::new(name, doc, &default.to_string(), OptionValues::Whole(range))
    }

    /// Describes a choice of any text.
    pub fn text(name: &str, doc: &str, default: &str) -> Self {
        Self::new(name, doc, default, OptionValues::Text)
    }

    /// Describes a choice among the files in a folder under `data/`.
    pub fn file(name: &str, doc: &str, folder: &str, default: &str) -> Self {
        Self::new(name, doc, default, OptionValues::File(folder.to_owned()))
    }

    fn check(&self, value: &str) -> Result<(), Error> {
        let allowed = match &self.values {
            OptionValues::OneOf(words) if !words.iter().any(|word| word == value) => {
                format!("one of {}", words.join(", "))
            }
            OptionValues::Whole(range) if !value.parse().is_ok_and(|n| range.contains(&n)) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            _ => return Ok(()),
        };
        Err(Error::Unknown(format!("the option `{}` is {allowed}, and not `{value}`", self.name)))
    }
}

/// The names of the numbers that describe a world's positions and moves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FeatureNames {
    /// The features that the evaluation adds up, each with its usual weight.
    pub weighed: Vec<(String, f64)>,
    /// More of a position's, which only learning sees.
    pub details: Vec<String>,
    /// The features of a move. A world with none cannot be learned from.
    pub moves: Vec<String>,
}

/// One side of a player's style.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StyleTrait {
    /// The trait's name in JSON.
    pub name: String,
    /// What it measures, for people.
    pub title: String,
    /// Whether it runs from 0 to 1, and is not a count.
    pub is_share: bool,
}

impl StyleTrait {
    /// Describes one trait of a player's style.
    pub fn new(name: &str, title: &str, is_share: bool) -> Self {
        Self { name: name.to_owned(), title: title.to_owned(), is_share }
    }
}
