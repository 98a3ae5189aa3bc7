//! Tunes a player, trains models and searches for decks, without holding up the window.

use std::path::PathBuf;

use tickwright_arena::MatchSetup;
use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::learning::{Features, Model, Trained};
use tickwright_arena::tells::Subject;

use crate::editor::model::{Edit, Workspace};
use crate::editor::state::Editor;
use crate::editor::state::lab::task::{BackgroundTask, in_words};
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
    /// The games of a batch's first entrant.
    Played(Box<Batch>),
    /// The latest so many replays in a folder.
    Replays(PathBuf, usize),
    /// A table of moves, and how its games begin.
    Records(PathBuf, Box<MatchSetup>),
}

pub enum Lesson {
    /// How many games have been gone through, and how many there are in all.
    Gathering([usize; 2]),
    /// The path that the model is to have, and the model.
    Trained(String, Box<Trained>),
    Written(PathBuf),
}

/// What to do with the games. It tells its last argument how many it has been through.
type Finish =
    Box<dyn FnOnce(&Lab, &Subject, &(dyn Fn(usize) + Sync)) -> anyhow::Result<Lesson> + Send>;

#[derive(Default)]
pub struct Training {
    pub tuning: Option<BackgroundTask<Progress>>,
    pub learning: Option<BackgroundTask<Lesson>>,
    pub deck_search: Option<BackgroundTask<deck_search::Found>>,
}

impl Training {
    /// Takes in all progress. A model that has just been trained is given as an edit, which puts it into the project.
    pub fn poll(&mut self, workspace: &Workspace) -> Option<Result<Edit, String>> {
        if let Some(tuning) = &mut self.tuning {
            tuning.poll();
        }
        if let Some(search) = &mut self.deck_search {
            search.poll();
        }
        let task = self.learning.as_mut().filter(|task| task.is_running)?;
        task.poll();
        let Some(Lesson::Trained(path, trained)) = &task.latest else { return None };
        Some(match learning::model_text(path, &trained.model, &workspace.sources()) {
            Ok(text) => Ok(Edit::Write("training a model", vec![(path.clone(), text)])),
            Err(error) => Err(in_words(&error)),
        })
    }
}

impl Editor {
    pub fn train(
        &mut self,
        request: TrainingRequest,
        context: &egui::Context,
    ) -> Result<(), String> {
        match request {
            TrainingRequest::Mark(number, range) => {
                let file = numbers::with_range(&self.workspace.sources(), &number, range)
                    .map_err(|error| in_words(&error))?;
                let gesture = egui::Id::unique(number.label()).value();
                self.edit(Edit::Write("marking a number", vec![file]), Some(gesture))?;
            }
            TrainingRequest::Tune(plan) => {
                let state = tuning::state_of(&self.workspace.folder);
                self.lab.training.tuning = Some(self.start_in_lab(context, move |lab, report| {
                    tuning::tune(&plan, lab, state.as_deref(), &|so_far| {
                        report(Progress::clone(so_far))
                    })
                }));
            }
            TrainingRequest::StopTuning => {
                if let Some(tuning) = &self.lab.training.tuning {
                    tuning.cancel();
                }
            }
            TrainingRequest::UseTuned => self.use_tuned_values()?,
            TrainingRequest::Learn { name, games, is_network } => {
                self.learn(name, games, is_network, context)?
            }
            TrainingRequest::WriteCsv(file, games) => {
                let write: Finish = Box::new(|lab, subject, count| {
                    game_data::save(&file, lab, subject, count)?;
                    Ok(Lesson::Written(file))
                });
                self.gather_games(games, write, context);
            }
            TrainingRequest::StopLearning => self.lab.training.learning = None,
            TrainingRequest::SearchDecks(plan) => {
                self.lab.training.deck_search =
                    Some(self.start_in_lab(context, move |lab, report| {
                        deck_search::search(&plan, lab, &|so_far| {
                            report(deck_search::Found::clone(so_far))
                        })
                    }));
            }
            TrainingRequest::StopDeckSearch => {
                if let Some(search) = &self.lab.training.deck_search {
                    search.cancel();
                }
            }
        }
        Ok(())
    }

    /// Starts a task with a lab of its own, which has the project as it is now and stops when the task is cancelled.
    fn start_in_lab<T: Send + 'static>(
        &self,
        context: &egui::Context,
        work: impl FnOnce(&Lab, &(dyn Fn(T) + Sync)) -> anyhow::Result<T> + Send + 'static,
    ) -> BackgroundTask<T> {
        let sources = self.workspace.sources();
        let worlds = self.live.worlds.clone();
        BackgroundTask::start(context, move |cancel, report| {
            let mut lab = Lab::new(&project::arena(&worlds, &sources));
            lab.brake = cancel;
            work(&lab, report)
        })
    }

    /// Writes the numbers that the last tuning found into the project.
    fn use_tuned_values(&mut self) -> Result<(), String> {
        let sources = self.workspace.sources();
        let told = |error| in_words(&error);
        let tuning = self.lab.training.tuning.as_ref();
        let found = tuning.and_then(|task| task.latest.as_ref()).ok_or("nothing has been tuned")?;
        let values = &found.checked.as_ref().ok_or("the tuning has not finished")?.values;
        let now =
            numbers::numbers(&sources, &self.live.checked.manifest, &found.player).map_err(told)?;
        let files = numbers::found_again(&found.numbers, &now)
            .and_then(|again| numbers::with_values(&sources, &again, values));
        self.edit(Edit::Write("tuning", files.map_err(told)?), None)
    }

    fn learn(
        &mut self,
        name: String,
        games: Games,
        is_network: bool,
        context: &egui::Context,
    ) -> Result<(), String> {
        let sources = self.workspace.sources();
        // A name that cannot be used is refused now, before any game is played.
        learning::model_path(&self.live.worlds, &name, None, &sources)
            .map_err(|error| in_words(&error))?;
        let train: Finish = Box::new(move |lab, subject, count| {
            let examples = learning::examples(lab, subject, count)?;
            let features = Features::of_spec(lab.arena.worlds().spec(subject.world())?)?;
            let path =
                learning::model_path(lab.arena.worlds(), &name, Some(features.world), &sources)?;
            let train = if is_network { Model::train_network } else { Model::train };
            Ok(Lesson::Trained(path, Box::new(train(&features, &examples)?)))
        });
        self.gather_games(games, train, context);
        Ok(())
    }

    /// Starts a task that finds some games and hands them to `finish`.
    fn gather_games(&mut self, games: Games, finish: Finish, context: &egui::Context) {
        self.lab.training.learning = Some(self.start_in_lab(context, move |lab, report| {
            let subject = match games {
                Games::Played(batch) => Subject::Batch(batch),
                Games::Records(file, setup) => records::subject(&lab.arena, &setup, &file, None)?,
                Games::Replays(folder, latest) => {
                    learning::recorded(lab.arena.worlds(), &[folder], None, Some(latest))?
                }
            };
            finish(lab, &subject, &|done| report(Lesson::Gathering([done, subject.games()])))
        }));
    }
}
