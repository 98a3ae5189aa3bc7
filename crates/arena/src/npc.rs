//! NPCs as data. Rust only checks the settings and hands them to a tree as `ctx.profile`: what they mean is in
//! the project's scripts.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{Diagnostic, Document, Param, Value};

use crate::{Arena, Error, PlayerSpec};
use tickwright_world::WorldSpec;
use tickwright_world::data::{File, Format, Listed, MOST_ERRORS, Plain, data_name};
use tickwright_world::engine::Predictor;

/// A character: a tree with a personality, as a file under `data/npcs/` describes it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Npc {
    #[serde(rename = "format")]
    _format: Format,
    /// The tree that plays it.
    pub tree: String,
    /// Its portrait.
    #[serde(default)]
    pub avatar: Avatar,
    /// A match that names no deck for it picks one of these by its seed.
    #[serde(default)]
    pub decks: Vec<String>,
    /// How much of the game it understands.
    #[serde(default)]
    pub difficulty: Difficulty,
    /// Whether it eases off against a weaker rival, to keep the game even. It came with format 2.
    #[serde(default)]
    pub adaptive: bool,
    /// How slowly it thinks, from 0 for fast to 2 for slow.
    #[serde(default = "normal_pace", deserialize_with = "up_to::<_, 2>")]
    pub think_time: f64,
    /// What it cares about, the most first.
    #[serde(default)]
    pub priorities: Vec<Priority>,
    /// How long it holds a card for the right moment, from 0 to 1.
    #[serde(default, deserialize_with = "up_to::<_, 1>")]
    pub opportunism: f64,
    /// How often it acts at a glance, from 0 to 1.
    #[serde(default, deserialize_with = "up_to::<_, 1>")]
    pub impulsiveness: f64,
    /// How much it likes debt and racing, from 0 to 1.
    #[serde(default = "even", deserialize_with = "up_to::<_, 1>")]
    pub risk: f64,
    /// A model of moves that it leans towards.
    #[serde(default)]
    pub model: Option<String>,
    /// How far it imitates that model, from 0 to 1.
    #[serde(default = "even", deserialize_with = "up_to::<_, 1>")]
    pub imitation: f64,
    #[serde(default)]
    habits: Listed<Share>,
    /// Its world's personality, and anything else that the project's scripts want.
    #[serde(default)]
    settings: Listed<Plain>,
    #[serde(default)]
    tune: Listed<(f64, f64)>,
}

/// The portrait that is shown for an NPC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Avatar {
    #[default]
    Julie,
    Amy,
    Sophie,
    Claire,
}

/// How much of the game an NPC understands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Difficulty {
    /// It knows the game's mechanics.
    Easy,
    /// It knows the game's tactics too.
    #[default]
    Normal,
    /// It knows the game's strategy too.
    Hard,
}

/// Something that an NPC likes to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Priority {
    /// It does as little as it can.
    HoldStill,
    /// Heal, and stand behind Defenders.
    GainHealth,
    /// Buy companies with much attack.
    PlayAttackers,
    /// Damage the rival, and not their companies.
    DamageRival,
    /// Buy as many cards as it can, in any order.
    PlayMany,
    /// Draw as many as it can.
    Draw,
    /// Take away the rival's companies and cards.
    Hinder,
}

impl Priority {
    /// Every priority, with the name that scripts call it by.
    pub const ALL: &[(Self, &str)] = &[
        (Self::HoldStill, "hold_still"),
        (Self::GainHealth, "gain_health"),
        (Self::PlayAttackers, "play_attackers"),
        (Self::DamageRival, "damage_rival"),
        (Self::PlayMany, "play_many"),
        (Self::Draw, "draw"),
        (Self::Hinder, "hinder"),
    ];
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(transparent)]
struct Share(#[serde(deserialize_with = "up_to::<_, 1>")] f64);

fn normal_pace() -> f64 {
    1.5
}

fn even() -> f64 {
    0.5
}

fn up_to<'de, D: Deserializer<'de>, const MOST: u8>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        number if (0.0..=MOST.into()).contains(&number) => Ok(number),
        number => {
            Err(D::Error::custom(format_args!("this must be from 0 to {MOST}, but it is {number}")))
        }
    }
}

impl Npc {
    /// The folder in which a project keeps its NPCs.
    pub const FOLDER: &str = "data/npcs/";

    /// Reads one. `path` is only for the error.
    ///
    /// # Errors
    /// Fails if the text is not an NPC, or is of a newer format.
    pub fn parse(path: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::read(&File::new(path, text))
    }

    fn read(file: &File<'_>) -> Result<Self, Diagnostic> {
        let npc: Self = file.parse()?;
        let numbers = npc.numbers();
        for (name, (low, high)) in &npc.tune.0 {
            let (least, most) = match numbers.iter().find(|(known, _)| known == name) {
                None => {
                    return Err(file.error(
                        name,
                        Error::unknown(
                            "number to tune",
                            name,
                            numbers.iter().map(|(known, _)| &**known),
                        )
                        .to_string(),
                    ));
                }
                Some(_) => Self::bounds(name),
            };
            if !(least <= *low && low < high && *high <= most) {
                return Err(file.error(
                    name,
                    format!("a range goes from low to high, within {least} to {most}"),
                ));
            }
        }
        match (1..npc.priorities.len())
            .find(|&place| npc.priorities[..place].contains(&npc.priorities[place]))
        {
            Some(place) => Err(file
                .error_at("priorities", format!("`{:?}` is listed twice", npc.priorities[place]))),
            None => Ok(npc),
        }
    }

    /// Gives the share of turns in which it keeps to a habit, from 0 to 1.
    pub fn habit(&self, name: &str) -> f64 {
        self.habits.0.iter().find(|(known, _)| known == name).map_or(0.0, |(_, share)| share.0)
    }

    /// Gives each of its numbers with its name, such as `risk`, `habits.draw_first` or `settings.patience`.
    pub fn numbers(&self) -> Vec<(String, f64)> {
        let own = [
            ("think_time", self.think_time),
            ("opportunism", self.opportunism),
            ("impulsiveness", self.impulsiveness),
            ("risk", self.risk),
            ("imitation", self.imitation),
        ];
        let habits = self.habits.0.iter().map(|(name, share)| (format!("habits.{name}"), share.0));
        let settings =
            self.settings.0.iter().filter_map(|(name, value)| {
                Some((format!("settings.{name}"), value.0.as_number()?))
            });
        own.map(|(name, value)| (name.to_owned(), value))
            .into_iter()
            .chain(habits)
            .chain(settings)
            .collect()
    }

    /// The least and the most that one of those may be.
    pub fn bounds(number: &str) -> (f64, f64) {
        match number {
            "think_time" => (0.0, 2.0),
            _ if number.starts_with("settings.") => (-1e9, 1e9),
            _ => (0.0, 1.0),
        }
    }

    /// Those that are worth tuning, each with its range.
    pub fn tune(&self) -> &[(String, (f64, f64))] {
        &self.tune.0
    }

    /// Gives the value of one of its `settings`, which is nil if it has none.
    pub fn setting(&self, name: &str) -> Value {
        self.settings
            .0
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.0.clone())
            .into()
    }

    /// Gives its profile, with its settings checked against a world's personality and that world's defaults filled in.
    pub(crate) fn profile_with(
        &self,
        personality: &[Param],
        file: &File<'_>,
    ) -> Result<Value, Diagnostic> {
        let mut npc = self.clone();
        for declared in personality {
            let value = declared
                .check(self.setting(&declared.name))
                .map_err(|why| file.error(&declared.name, why))?;
            npc.settings.0.retain(|(name, _)| *name != declared.name);
            npc.settings.0.push((declared.name.clone(), Plain(value)));
        }
        Ok(npc.profile())
    }

    /// Gives what its scripts see as `ctx.profile`.
    pub fn profile(&self) -> Value {
        let priorities = self.priorities.iter().map(|&priority| Priority::ALL[priority as usize].1);
        Value::map([
            ("adaptive", self.adaptive.then_some(true).into()),
            ("difficulty", format!("{:?}", self.difficulty).to_lowercase().into()),
            (
                "habits",
                Value::map(self.habits.0.iter().map(|(name, share)| (&**name, share.0.into()))),
            ),
            ("imitation", self.imitation.into()),
            ("model", self.model.clone().into()),
            ("impulsiveness", self.impulsiveness.into()),
            ("opportunism", self.opportunism.into()),
            ("priorities", Value::list(priorities)),
            ("risk", self.risk.into()),
            (
                "settings",
                Value::map(self.settings.0.iter().map(|(name, value)| (&**name, value.0.clone()))),
            ),
            ("think_time", self.think_time.into()),
        ])
    }
}

impl Arena {
    pub(crate) fn npc(&self, name: &str) -> Result<(Npc, File<'_>), Error> {
        let files = self.data().folder("npcs");
        let file = files
            .get(&data_name(name))
            .ok_or_else(|| Error::unknown("NPC", name, files.keys().map(String::as_str)))?;
        Ok((Npc::read(file)?, *file))
    }

    /// Gives the tree that a player runs.
    pub fn tree_of(&self, player: &PlayerSpec) -> Option<String> {
        match player {
            PlayerSpec::Tree(tree) => Some(tree.clone()),
            PlayerSpec::Npc(name) => Some(self.npc(name).ok()?.0.tree),
            _ => None,
        }
    }

    /// Gives the world that a player's tree or model names, if it can be read and names one.
    pub fn world_of(&self, player: &PlayerSpec) -> Option<String> {
        if let PlayerSpec::Learned(name) = player {
            return self
                .worlds()
                .names()
                .find(|world| self.model(name, world).is_ok())
                .map(str::to_owned);
        }
        let tree = self.tree_of(player)?;
        let home = if matches!(player, PlayerSpec::Npc(_)) { self.home_of(&tree) } else { self };
        home.world_named_by(&tree).map(str::to_owned)
    }

    /// Checks that a player's file can be read far enough to tell its world.
    ///
    /// # Errors
    /// Fails if an NPC's file is missing or has an error, or a tree's does not parse.
    pub fn check_readable(&self, player: &PlayerSpec) -> Result<(), Error> {
        if let PlayerSpec::Npc(name) = player {
            self.npc(name)?;
        }
        if let Some((path, text)) = self.tree_of(player).and_then(|tree| self.tree_file(&tree)) {
            Document::parse(path, text.map_err(Clone::clone)?)?;
        }
        Ok(())
    }

    /// Finds what is wrong in the project's own NPC files.
    pub(crate) fn check_npcs(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for file in File::by_name(self.sources(), "npcs").into_values() {
            let npc = match Npc::read(&file) {
                Ok(npc) => npc,
                Err(error) => {
                    found.push(error);
                    continue;
                }
            };
            let home = self.home_of(&npc.tree);
            if home.tree_file(&npc.tree).is_none() {
                // A hint compares the name with every tree's, so only the first few errors get one.
                let candidates =
                    self.tree_names().take(if found.len() < MOST_ERRORS { usize::MAX } else { 0 });
                found.push(
                    file.error(
                        &npc.tree,
                        Error::unknown("tree", &npc.tree, candidates).to_string(),
                    ),
                );
            }
            let default = self.worlds().default_world();
            if let Ok(world) = home
                .world_named_by(&npc.tree)
                .map_or(Ok(default), |named| self.worlds().spec(named))
            {
                self.check_npc(&npc, &file, world, &mut found);
            }
        }
        found
    }

    /// Holds an NPC against the world that its tree plays in.
    fn check_npc(
        &self,
        npc: &Npc,
        file: &File<'_>,
        world: &WorldSpec,
        found: &mut Vec<Diagnostic>,
    ) {
        let unknown = |what: &str,
                       names: &mut dyn Iterator<Item = &String>,
                       known: &[String]|
         -> Vec<_> {
            let error =
                |name: &String| Error::unknown(what, name, known.iter().map(String::as_str));
            names.take(MOST_ERRORS).map(|name| file.error(name, error(name).to_string())).collect()
        };
        if let Some(model) = &npc.model
            && let Err(error) = self.models().weights(model, &world.name, Predictor::Moves)
        {
            found.push(file.error(model, error.to_string()));
        }
        found.extend(npc.profile_with(&world.personality, file).err());
        let decks = if npc.decks.is_empty() { Vec::new() } else { self.decks_in(&world.name) };
        if !decks.is_empty() {
            found.extend(unknown(
                "deck",
                &mut npc.decks.iter().filter(|deck| !decks.contains(&data_name(deck))),
                &decks,
            ));
        }
        // A habit or a setting may be on its way out, or in, and the NPC can play without it.
        let mut doubts = Vec::new();
        if !world.personality.is_empty() {
            let declared: Vec<_> =
                world.personality.iter().map(|setting| setting.name.clone()).collect();
            let given = npc.settings.0.iter().map(|(name, _)| name);
            doubts.extend(unknown(
                "setting",
                &mut given.filter(|name| !declared.contains(name)),
                &declared,
            ));
        }
        if let Ok(habits) = self.habits_in(&world.name) {
            let listed: Vec<_> = habits.iter().map(|habit| habit.name.clone()).collect();
            let given = npc.habits.0.iter().map(|(name, _)| name);
            doubts.extend(unknown(
                "habit",
                &mut given.filter(|name| !listed.contains(name)),
                &listed,
            ));
        }
        found.extend(doubts.into_iter().map(Diagnostic::softened));
    }
}
