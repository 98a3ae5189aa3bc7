//! The lab's work that the editor has running on other threads, and what it has come to.

pub mod believability;
pub mod experiment;
pub mod task;
pub mod training;

use std::path::PathBuf;

use self::believability::Examined;
use self::experiment::Experiment;
use self::task::BackgroundTask;
use self::training::Training;
use crate::editor::model::{Edit, Workspace};
use crate::lab::study;

/// The latest work of each kind, whether it is running or has ended.
#[derive(Default)]
pub struct LabWork {
    pub experiment: Option<Experiment>,
    pub tells: Option<BackgroundTask<Examined>>,
    pub training: Training,
    /// The results of the open study, and its folder.
    pub study: Option<BackgroundTask<(study::Results, PathBuf)>>,
}

impl LabWork {
    /// Takes in all progress. If a model has just been trained, it gives the edit that adds it to the project.
    pub(super) fn poll(&mut self, workspace: &Workspace) -> Option<Result<Edit, String>> {
        if let Some(experiment) = &mut self.experiment {
            experiment.poll();
        }
        if let Some(tells) = &mut self.tells {
            tells.poll();
        }
        if let Some(study) = &mut self.study {
            study.poll();
        }
        self.training.poll(workspace)
    }
}
