//! Tunes a player, trains models and searches for decks, without holding up the window.

use std::path::PathBuf;

use tickwright_arena::MatchSetup;
use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::learning::{Features, Model, Trained};
use tickwright_arena::tells::Subject;

use crate::editor::model::{Edit, Workspace};
use crate::editor::state::Editor;
use crate::editor::state::lab::job::{Job, in_words};
use crate::lab::tuning::numbers::{self, Number, Range};
use crate::lab::tuning::{self, Plan, Progress};
use crate::lab::{deck_search, game_data, learning, records};
use crate::project;

#[derive(Clone)]
pub enum TrainingRequest {
    Mark(Number, Option<Range>),
    Tune(Box<Plan>),
    StopTuning,
    UseTuned,
    Learn { name: String, games: Games, is_network: bool },
    WriteCsv(PathBuf, Games),
    StopLearning,
    SearchDecks(deck_search::Plan),
    StopDeckSearch,
}

#[derive(Clone)]
pub enum Games {
    /// Of the first entrant.
    Played(Box<Batch>),
    /// The latest so many in a folder.
    Replays(PathBuf, usize),
    /// A table of moves, and how its games begin.
    Records(PathBuf, Box<MatchSetup>),
}

pub enum Lesson {
    /// The games so far, and in all.
    Gathering([usize; 2]),
    /// With the model's path.
    Trained(String, Box<Trained>),
    Written(PathBuf),
}

/// What to do with the games. It tells its last argument how many it has been through.
type Finish =
    Box<dyn FnOnce(&Lab, &Subject, &(dyn Fn(usize) + Sync)) -> anyhow::Result<Lesson> + Send>;

#[derive(Default)]
pub struct Training {
    pub tuning: Option<Job<Progress>>,
    pub learning: Option<Job<Lesson>>,
    pub deck_search: Option<Job<deck_search::Found>>,
}

impl Training {
    /// A model that has just been trained goes into the project, like any other edit.
    pub fn poll(&mut self, workspace: &Workspace) -> Option<Result<Edit, String>> {
        self.tuning.iter_mut().for_each(Job::poll);
        self.deck_search.iter_mut().for_each(Job::poll);
        let job = self.learning.as_mut().filter(|job| job.is_running)?;
        job.poll();
        let Some(Lesson::Trained(path, trained)) = &job.latest else { return None };
        Some(match learning::model_text(path, &trained.model, &workspace.sources()) {
            Ok(text) => Ok(Edit::Write("training a model", vec![(path.clone(), text)])),
            Err(error) => Err(in_words(&error)),
        })
    }
}

impl Editor {
    pub fn train(
        &mut self,
        wanted: TrainingRequest,
        context: &egui::Context,
    ) -> Result<(), String> {
        let sources = self.workspace.sources();
        let told = |error| in_words(&error);
        let worlds = self.live.worlds.clone();
        let gather = |games: Games, finish: Finish| {
            let mut lab = Lab::new(&project::arena(&worlds, &sources));
            Some(Job::start(context, move |brake, report| {
                let subject = match games {
                    Games::Played(batch) => Subject::Batch(batch),
                    Games::Records(file, setup) => {
                        records::subject(&lab.arena, &setup, &file, None)?
                    }
                    Games::Replays(folder, latest) => {
                        learning::recorded(lab.arena.worlds(), &[folder], None, Some(latest))?
                    }
                };
                lab.brake = brake;
                finish(&lab, &subject, &|done| report(Lesson::Gathering([done, subject.games()])))
            }))
        };
        match wanted {
            TrainingRequest::Mark(number, range) => {
                let file = numbers::with_range(&sources, &number, range).map_err(told)?;
                self.edit(
                    Edit::Write("marking a number", vec![file]),
                    Some(egui::Id::unique(number.label()).value()),
                )?;
            }
            TrainingRequest::Tune(plan) => {
                let state = tuning::state_of(&self.workspace.folder);
                self.training.tuning = Some(Job::start(context, move |brake, report| {
                    let mut lab = Lab::new(&project::arena(&worlds, &sources));
                    lab.brake = brake;
                    tuning::tune(&plan, &lab, state.as_deref(), &|so_far| report(so_far.clone()))
                }));
            }
            TrainingRequest::StopTuning => self.training.tuning.iter().for_each(Job::cancel),
            TrainingRequest::UseTuned => {
                let found = self
                    .training
                    .tuning
                    .iter()
                    .find_map(|job| job.latest.as_ref())
                    .ok_or("nothing has been tuned")?;
                let values = &found.checked.as_ref().ok_or("the tuning has not finished")?.values;
                let now = numbers::numbers(&sources, &self.live.checked.manifest, &found.player)
                    .map_err(told)?;
                let files = numbers::found_again(&found.numbers, &now)
                    .and_then(|again| numbers::with_values(&sources, &again, values));
                self.edit(Edit::Write("tuning", files.map_err(told)?), None)?;
            }
            TrainingRequest::Learn { name, games, is_network } => {
                learning::model_path(&worlds, &name, None, &sources).map_err(told)?;
                let own = sources.clone();
                let train: Finish = Box::new(move |lab, subject, count| {
                    let examples = learning::examples(lab, subject, count)?;
                    let features = Features::of_spec(lab.arena.worlds().spec(subject.world())?)?;
                    let path = learning::model_path(
                        lab.arena.worlds(),
                        &name,
                        Some(features.world),
                        &own,
                    )?;
                    let train = if is_network { Model::train_network } else { Model::train };
                    Ok(Lesson::Trained(path, Box::new(train(&features, &examples)?)))
                });
                self.training.learning = gather(games, train);
            }
            TrainingRequest::WriteCsv(file, games) => {
                let write: Finish = Box::new(|lab, subject, count| {
                    game_data::save(&file, lab, subject, count)?;
                    Ok(Lesson::Written(file))
                });
                self.training.learning = gather(games, write);
            }
            TrainingRequest::SearchDecks(plan) => {
                self.training.deck_search = Some(Job::start(context, move |brake, report| {
                    let mut lab = Lab::new(&project::arena(&worlds, &sources));
                    lab.brake = brake;
                    deck_search::search(&plan, &lab, &|so_far| report(so_far.clone()))
                }));
            }
            TrainingRequest::StopDeckSearch => {
                self.training.deck_search.iter().for_each(Job::cancel)
            }
            TrainingRequest::StopLearning => self.training.learning = None,
        }
        Ok(())
    }
}
