//! A model, and its file under `data/models/`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use tickwright_runtime::Diagnostic;

use crate::features::Features;
use crate::{Error, Worlds};
use tickwright_world::data::{Data, File, Format, Listed, data_name, quoted};
use tickwright_world::engine::{self, Predictor};

/// A weight for each feature of a position, to predict who wins, and for each of a move, to predict which is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) features: Features,
    pub(crate) games: usize,
    /// Either is empty if the model has no such predictor. Both are laid out as [`engine::predicted`] takes them.
    pub(crate) win: Vec<f64>,
    pub(crate) moves: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename = "Model", deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: Format,
    world: String,
    #[serde(default)]
    games: f64,
    #[serde(default)]
    win: Listed<f64>,
    #[serde(default)]
    moves: Listed<f64>,
    /// The hidden units may be absent, since a file of format 1 has none.
    #[serde(default)]
    win_units: Vec<Unit>,
    #[serde(default)]
    move_units: Vec<Unit>,
}

/// A hidden unit, which makes a model more than linear.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unit {
    weight: f64,
    bias: f64,
    inputs: Listed<f64>,
}

impl Model {
    /// The folder in which a project keeps its models.
    pub const FOLDER: &str = "data/models/";

    /// A feature that the file lacks weighs nothing, so a world may gain features and keep its old models.
    fn read(file: &File<'_>, worlds: &Worlds) -> Result<Self, Diagnostic> {
        let stored: Stored = file.parse()?;
        let features = worlds
            .spec(&stored.world)
            .and_then(Features::of_spec)
            .map_err(|error| file.error(&stored.world, error.to_string()))?;
        let weights = |given: &Listed<f64>, names: &[&str]| {
            let mut weights = vec![0.0; if given.0.is_empty() { 0 } else { names.len() }];
            for (name, weight) in &given.0 {
                let unknown = format!(
                    "`{}` has no feature `{name}` in this version of Tickwright; train the model again",
                    stored.world
                );
                let place = names
                    .iter()
                    .position(|known| known == name)
                    .ok_or_else(|| file.error(name, unknown))?;
                weights[place] =
                    Some(*weight).filter(|weight| weight.abs() <= 1e6).ok_or_else(|| {
                        file.error(name, "a weight is within a million of 0".to_owned())
                    })?;
            }
            Ok::<_, Diagnostic>(weights)
        };
        let predictor = |linear: &Listed<f64>, units: &[Unit], names: &[&str]| {
            let mut all = weights(linear, names)?;
            for unit in units {
                if !(unit.bias.abs() <= 1e6 && unit.weight.abs() <= 1e6) {
                    return Err(file.error_at(
                        "bias",
                        "a unit's numbers are within a million of 0".to_owned(),
                    ));
                }
                let mut inputs = weights(&unit.inputs, names)?;
                inputs.resize(names.len(), 0.0);
                all.resize(all.len().max(names.len()), 0.0);
                all.extend(inputs.into_iter().chain([unit.bias, unit.weight]));
            }
            Ok(all)
        };
        Ok(Self {
            win: predictor(&stored.win, &stored.win_units, &features.position)?,
            moves: predictor(&stored.moves, &stored.move_units, features.moves)?,
            games: stored.games as usize,
            features,
        })
    }

    /// Writes the text of its file.
    pub fn to_ron(&self) -> String {
        let format = if self.is_linear() { 1 } else { 2 };
        let mut text = format!(
            "Model(\n    format: {format},\n    world: {},\n    games: {},\n",
            quoted(self.world()),
            self.games
        );
        let predictors = [
            ("win", "win_units", &self.features.position[..], &self.win),
            ("moves", "move_units", self.features.moves, &self.moves),
        ];
        for (field, units_field, names, weights) in predictors {
            if weights.is_empty() {
                continue;
            }
            let named = |weights: &[f64]| -> Vec<String> {
                names
                    .iter()
                    .zip(weights)
                    .map(|(name, weight)| format!("{}: {weight}", quoted(name)))
                    .collect()
            };
            text += &format!(
                "    {field}: {{\n        {},\n    }},\n",
                named(weights).join(",\n        ")
            );
            let unit = |unit: &[f64]| {
                let bias = unit[names.len()];
                let weight = unit[names.len() + 1];
                format!(
                    "        Unit(weight: {weight}, bias: {bias}, inputs: {{{}}}),\n",
                    named(unit).join(", ")
                )
            };
            let units: String = weights[names.len()..].chunks(names.len() + 2).map(unit).collect();
            if !units.is_empty() {
                text += &format!("    {units_field}: [\n{units}    ],\n");
            }
        }
        text + ")\n"
    }

    /// Whether it only adds up features times weights, and has no hidden units.
    pub fn is_linear(&self) -> bool {
        self.win.len() <= self.features.position.len()
            && self.moves.len() <= self.features.moves.len()
    }

    /// Gives the name of the game that it is of.
    pub fn world(&self) -> &str {
        self.features.world
    }
}

/// A project's models by name, with the starter's behind them. Cheap to clone.
#[derive(Clone, Default)]
pub(crate) struct Models(Arc<BTreeMap<String, Result<Model, Diagnostic>>>);

impl Models {
    pub fn of(data: Data<'_>, worlds: &Worlds) -> Self {
        Self(Arc::new(
            data.folder("models")
                .into_iter()
                .map(|(name, file)| (name, Model::read(&file, worlds)))
                .collect(),
        ))
    }

    pub fn get(&self, name: &str, world: &str) -> Result<&Model, Error> {
        let found = self
            .0
            .get(&data_name(name))
            .ok_or_else(|| Error::unknown("model", name, self.0.keys().map(String::as_str)))?;
        match found.as_ref().map_err(|error| Error::from(error.clone()))? {
            model if model.world() == world => Ok(model),
            other => Err(Error::Unknown(format!(
                "the model `{name}` was trained on `{}`, and cannot be used in `{world}`",
                other.world()
            ))),
        }
    }

    pub fn weights(&self, name: &str, world: &str, wanted: Predictor) -> Result<&[f64], Error> {
        let model = self.get(name, world)?;
        let (weights, what) =
            if wanted == Predictor::Win { (&model.win, "win") } else { (&model.moves, "move") };
        if weights.is_empty() {
            return Err(Error::Unknown(format!(
                "the model `{name}` has no {what} predictor; train it on more games that were played to the end"
            )));
        }
        Ok(weights)
    }

    /// Gives them in the form that a match's searches and scripts use.
    pub fn in_world(&self, world: &str) -> Arc<dyn engine::Models> {
        Arc::new(InWorld { models: self.clone(), world: world.to_owned() })
    }

    pub fn errors(&self) -> impl Iterator<Item = (&str, &Diagnostic)> {
        self.0.iter().filter_map(|(name, model)| Some((name.as_str(), model.as_ref().err()?)))
    }

    pub fn is_good(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(Result::is_ok)
    }
}

struct InWorld {
    models: Models,
    world: String,
}

impl engine::Models for InWorld {
    fn weights(&self, model: &str, predictor: Predictor) -> Result<Vec<f64>, Error> {
        self.models.weights(model, &self.world, predictor).map(<[f64]>::to_vec)
    }
}
