//! Looks for a player's tells, and works on imitation studies, without holding up the window.

use std::path::PathBuf;
use std::sync::Arc;

use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::tells::{Lapse, Subject, Tells};
use tickwright_arena::{PlayerSpec, Worlds};
use tickwright_runtime::Sources;

use crate::disk::replays;
use crate::editor::state::Editor;
use crate::editor::state::lab::task::BackgroundTask;
use crate::editor::worker::Request;
use crate::lab::study::{Results, Study};
use crate::lab::{people, tells};
use crate::project;

#[derive(Clone)]
pub enum Inquiry {
    /// Looks for the tells of a batch's first entrant.
    TellsOf(Box<Batch>),
    /// Looks for the tells of the people in a folder of replays.
    TellsIn(PathBuf),
    /// Makes a study from a folder of replays, in its `study` folder.
    NewStudy(PathBuf),
    OpenStudy(PathBuf),
}

/// What has been found so far, and where its games are.
pub struct Examined {
    pub name: String,
    pub tells: Tells,
    pub planned: usize,
    origin: Arc<Origin>,
}

/// Gives whose games they are, the games, and where they came from.
type Find = Box<dyn FnOnce(&Worlds, &Sources) -> anyhow::Result<(String, Subject, Origin)> + Send>;

enum Origin {
    Played(Box<Batch>, Sources),
    Files(Vec<PathBuf>),
}

impl Examined {
    /// Gives the request that shows a lapse in the debugger.
    pub fn open(&self, &Lapse { game, moves, .. }: &Lapse) -> Request {
        match &*self.origin {
            Origin::Played(batch, sources) => Request::OpenGame {
                batch: (**batch).clone(),
                sources: sources.clone(),
                old: None,
                pairing: batch.first_pairing(),
                game,
                side: 0,
                moves,
            },
            Origin::Files(files) => Request::OpenReplay(replays::link(&files[game], moves)),
        }
    }
}

impl Editor {
    pub fn inquire(&mut self, inquiry: Inquiry, context: &egui::Context) {
        let sources = self.workspace.sources();
        let worlds = self.live.worlds.clone();
        // A person's own games must not be compared with themselves.
        let own_people =
            matches!(inquiry, Inquiry::TellsOf(_)).then(|| self.workspace.folder.clone());
        let examine = |find: Find| {
            Some(BackgroundTask::start(context, move |cancel, report| {
                let (name, subject, origin) = find(&worlds, &sources)?;
                let mut lab = Lab::new(&project::arena(&worlds, &sources));
                let origin = Arc::new(origin);
                let planned = subject.games();
                let people = own_people
                    .map(|project| people::of_project(&project, subject.world()))
                    .transpose()?
                    .flatten();
                let examined = |mut tells: Tells| {
                    if let Some(people) = &people {
                        tells.compare_with(people.clone());
                    }
                    // This fits a classifier, which the window's thread must not have to.
                    tells.timing();
                    Examined { name: name.clone(), tells, planned, origin: origin.clone() }
                };
                lab.brake = cancel;
                Ok(examined(lab.tells(
                    &subject,
                    &Tells::JUDGE.parse().map_err(anyhow::Error::msg)?,
                    |so_far| report(examined(so_far.clone())),
                )?))
            }))
        };
        match inquiry {
            Inquiry::TellsOf(batch) => {
                self.lab.tells = examine(Box::new(|_, sources| {
                    Ok((
                        batch.entrants[0].player.to_string(),
                        Subject::Batch(batch.clone()),
                        Origin::Played(batch, sources.clone()),
                    ))
                }));
            }
            Inquiry::TellsIn(folder) => {
                self.lab.tells = examine(Box::new(|worlds, _| {
                    let (subject, files) = tells::recorded(worlds, &[folder], &PlayerSpec::Human)?;
                    Ok(("the person".to_owned(), subject, Origin::Files(files)))
                }));
            }
            Inquiry::NewStudy(replays) => {
                self.lab.study = Some(BackgroundTask::start(context, move |_, _| {
                    let folder = replays.join("study");
                    Study::create(&folder, &[replays], None)?;
                    Ok((Results::read(&folder)?, folder))
                }));
            }
            Inquiry::OpenStudy(folder) => {
                self.lab.study = Some(BackgroundTask::start(context, move |_, _| {
                    Ok((Results::read(&folder)?, folder))
                }))
            }
        }
    }
}
