//! A batch that the editor has running on threads of its own, and what it has come to.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use tickwright_arena::lab::{Batch, Change, GameResult, Lab, Results};
use tickwright_arena::{Error, Worlds};
use tickwright_runtime::{FileKind, Sources};

use super::task::{catching_panics, in_words};
use crate::editor::model::{Content, Id, NodeRef, Workspace};
use crate::editor::worker::Request;
use crate::lab::git;
use crate::lab::report::{self, Report};
use crate::project;

/// How often the plots are brought up to date.
const PULSE: Duration = Duration::from_millis(120);

/// Where a comparison's old version comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Old {
    Saved,
    Revision(String),
}

/// The files that a batch is played with.
struct Played {
    old: Option<Sources>,
    /// The ids of each tree's nodes, in order.
    ids: BTreeMap<String, Vec<Id>>,
    changes: Vec<Change>,
}

enum ExperimentUpdate {
    Began(Played),
    /// The results so far, and the games that have ended since the last update.
    Progress(Box<Results>, Vec<GameResult>),
    Ended(Result<Box<Report>, String>),
}

/// A batch that is being played, or has been. Its threads stop when it is dropped.
pub struct Experiment {
    lab: Lab,
    updates: Receiver<ExperimentUpdate>,
    played: Option<Played>,
    /// The revision of the workspace that it began with.
    pub revision: u64,
    pub is_running: bool,
    pub report: Option<Report>,
    pub failure: Option<String>,
    /// The pairing and the side whose nodes and cards are shown.
    pub focus: (usize, usize),
}

impl Experiment {
    pub fn start(
        mut batch: Batch,
        old: Option<Old>,
        workspace: &Workspace,
        worlds: &Worlds,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let lab = Lab::new(&project::arena(worlds, &workspace.sources()));
        let (outbox, updates) = channel();
        let saved = workspace.disk.clone();
        let folder = workspace.folder.clone();
        let mut threads_lab = lab.clone();
        std::thread::spawn(move || {
            let tell = |update| {
                if outbox.send(update).is_ok() {
                    wake();
                }
            };
            let result = catching_panics(|| {
                let old = match old {
                    Some(Old::Revision(revision)) => Some(git::sources_at(&folder, &revision)?),
                    Some(Old::Saved) => Some(saved),
                    None => None,
                };
                if let Some(old) = &old {
                    threads_lab = threads_lab.with_old(old);
                    batch.entrants[1].is_old = true;
                }
                let lab = &threads_lab;
                let changes =
                    if batch.margin.is_some() { report::changes(lab, &batch) } else { Vec::new() };
                tell(ExperimentUpdate::Began(Played {
                    old,
                    ids: ids(lab.arena.sources()),
                    changes,
                }));
                play(lab, &batch, &tell).map_err(|error| in_words(&error.into()))
            });
            tell(ExperimentUpdate::Ended(result));
        });
        Self {
            lab,
            updates,
            played: None,
            revision: workspace.revision,
            is_running: true,
            report: None,
            failure: None,
            focus: (0, 0),
        }
    }

    pub fn cancel(&self) {
        self.lab.brake.abort();
    }

    pub fn poll(&mut self) {
        while let Ok(update) = self.updates.try_recv() {
            let mut games = self
                .report
                .as_mut()
                .map(|report| std::mem::take(&mut report.games))
                .unwrap_or_default();
            match update {
                ExperimentUpdate::Began(played) => self.played = Some(played),
                ExperimentUpdate::Progress(results, more) => {
                    games.extend(more);
                    let changes =
                        self.played.iter().flat_map(|played| played.changes.clone()).collect();
                    self.report = Some(Report { changes, ..Report::of(*results) });
                }
                ExperimentUpdate::Ended(Ok(report)) => {
                    self.report = Some(*report);
                    self.is_running = false;
                }
                ExperimentUpdate::Ended(Err(why)) => {
                    self.failure = Some(why);
                    self.is_running = false;
                }
            }
            if let Some(report) = &mut self.report {
                report.games = games;
            }
        }
    }

    /// Gives the editor's name for a node of the files that were played with.
    pub fn node(&self, file: &str, position: usize) -> Option<NodeRef> {
        Some((file.to_owned(), self.played.as_ref()?.ids.get(file)?.get(position)?.clone()))
    }

    /// Gives the request that opens one of the games, just after so many moves.
    pub fn open(&self, pairing: usize, game: usize, side: usize, moves: usize) -> Option<Request> {
        let batch = self.report.as_ref()?.results.batch.clone();
        let old = self.played.as_ref()?.old.clone();
        Some(Request::OpenGame {
            pairing: *batch.pairings().get(pairing)?,
            batch,
            sources: self.lab.arena.sources().clone(),
            old,
            game,
            side,
            moves,
        })
    }
}

impl Drop for Experiment {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn ids(sources: &Sources) -> BTreeMap<String, Vec<Id>> {
    let trees = sources.files(FileKind::Tree).filter_map(|(path, text)| {
        let ids = Content::read(path, text)
            .document()?
            .nodes()
            .map(|node| node.id().unwrap_or_default().into())
            .collect();
        Some((path.to_owned(), ids))
    });
    trees.collect()
}

fn play(
    lab: &Lab,
    batch: &Batch,
    tell: &(dyn Fn(ExperimentUpdate) + Sync),
) -> Result<Box<Report>, Error> {
    let mut untold = Vec::new();
    let mut due = Instant::now();
    let results = lab.run(batch, |results, games| {
        untold.extend_from_slice(games);
        if due <= Instant::now() {
            tell(ExperimentUpdate::Progress(
                Box::new(results.clone()),
                std::mem::take(&mut untold),
            ));
            due = Instant::now() + PULSE;
        }
    })?;
    tell(ExperimentUpdate::Progress(Box::new(results.clone()), untold));
    let mut report = Report::of(results);
    report.explain(lab)?;
    Ok(Box::new(report))
}
