//! The flight recorder, as a game uses it.

use std::any::Any;
use std::time::Duration;

use crate::clock::nanos;
use crate::picture::Picture;
use crate::recorder::Recorder;
use crate::recording::Cause;
use crate::{AgentId, Keep, Recording, Rejected, Runtime};

impl<H: 'static> Runtime<H> {
    /// Keeps the latest ticks of its agents, with all that the game told them. The editor can open a
    /// [recording](Self::recording) of those, show why each tick went as it did, and run an edited tree against it.
    ///
    /// A recorded agent is traced too. Calling this again changes what is kept from then on.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwright_runtime::{Api, Keep, Project, Runtime, Sources, Spawn};
    ///
    /// let api = Api::<f64>::new("camp").query("health", |health, _| *health);
    /// let mut sources = Sources::new();
    /// sources.insert("trees/guard.ron", r#"Tree(format: 1, root: Action(lua: "assert(world:health() > 0)"))"#);
    /// let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    /// runtime.start_recording(Keep::last(Duration::from_secs(30)).within_bytes(8 << 20));
    /// let guard = runtime.spawn("guard", Spawn::seed(1))?;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// for mut health in [2.0, 1.0, 0.0, 0.0] {
    ///     runtime.tick(guard, &mut health, Duration::from_millis(100));
    ///     if let Some(recording) = runtime.recording_after_fault() {
    ///         recording.save_in(&folder, "fault")?;
    ///     }
    /// }
    /// # assert_eq!(std::fs::read_dir(&folder)?.count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start_recording(&mut self, keep: Keep) {
        self.change_recorder(|recorder| recorder.keep = Some(keep));
    }

    /// Forgets what has been recorded, and records no more.
    pub fn stop_recording(&mut self) {
        self.change_recorder(|recorder| {
            recorder.keep = None;
            recorder.chosen.clear();
        });
    }

    /// Chooses whether an agent is recorded, for a recorder that keeps [only chosen](Keep::only_chosen) ones.
    ///
    /// # Errors
    /// Fails if there is no such agent, or the recorder has not been started.
    pub fn set_recorded(&mut self, agent: AgentId, is_recorded: bool) -> Result<(), Rejected> {
        self.engine.agents.check(agent)?;
        let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.keep.is_some())
        else {
            return Err(Rejected(
                "nothing is being recorded; call `start_recording` first".to_owned(),
            ));
        };
        if is_recorded {
            recorder.chosen.insert(agent);
        } else {
            recorder.chosen.remove(&agent);
        }
        recorder.consider(&mut self.engine, agent);
        Ok(())
    }

    /// Copies out what the recorder has, unless it is off. Recording goes on.
    pub fn recording(&self) -> Option<Recording> {
        Some(self.recorder.as_ref()?.recording(&self.engine))
    }

    /// Gives the [recording](Self::recording) if a recorded agent has faulted since the last call.
    pub fn recording_after_fault(&mut self) -> Option<Recording> {
        let has_new_fault = std::mem::take(&mut self.recorder.as_mut()?.has_new_fault);
        if has_new_fault { self.recording() } else { None }
    }

    /// Shows the game to the recorder and to an attached editor. Call it after ticking, about ten times a second. `draw`
    /// is called only if someone will look.
    ///
    /// A shape whose [actor](crate::picture::Shape::actor) is an agent's entity can be clicked to watch that agent.
    pub fn show(&mut self, draw: impl FnOnce() -> Picture) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add_picture(draw);
        }
    }

    /// Gives an agent a name for the editor, its log and recordings. It is no part of a saved game.
    ///
    /// # Errors
    /// Fails if there is no such agent.
    pub fn set_name(&mut self, agent: AgentId, name: &str) -> Result<(), Rejected> {
        self.engine.agents.check(agent)?;
        self.engine.names.insert(agent, name.into());
        if let Some(recorder) = &mut self.recorder {
            recorder.rename(&self.engine, agent);
        }
        Ok(())
    }

    /// Whether an attached editor has paused an agent, so that ticking it does nothing. A loop that waits for an agent
    /// to move should end when this is true, and go on with the frame.
    pub fn is_paused(&self, agent: AgentId) -> bool {
        let debugger = self.recorder.as_ref().and_then(|recorder| recorder.debugger.as_ref());
        debugger.is_some_and(|debugger| {
            let is_held = debugger.is_holding() && !debugger.stops_whole_game;
            debugger.watched == Some(agent) && is_held && debugger.alive.strong_count() > 0
        })
    }

    /// Changes what is wanted of the recorder, which is there only while something is.
    pub(crate) fn change_recorder(&mut self, change: impl FnOnce(&mut Recorder)) {
        let recorder = self.recorder.get_or_insert_default();
        change(recorder);
        recorder.consider_all(&mut self.engine);
        if recorder.is_idle() {
            self.recorder = None;
        }
    }

    pub(super) fn record_new(&mut self, agent: AgentId) -> AgentId {
        if let Some(recorder) = &mut self.recorder {
            recorder.consider(&mut self.engine, agent);
        }
        agent
    }

    /// Records whatever has been done to an agent. If that ran any of its nodes, `cause` says why.
    #[inline]
    pub(super) fn record(&mut self, agent: AgentId, cause: Cause) {
        if let Some(recorder) = &mut self.recorder {
            recorder.take_in(&mut self.engine, agent, cause);
        }
    }

    /// Records something that was done to an agent and ran none of its nodes.
    #[inline]
    pub(super) fn record_input(&mut self, agent: AgentId) {
        self.record(agent, Cause::Halt);
    }

    #[inline(never)]
    pub(super) fn record_ticks(
        &mut self,
        agents: impl Iterator<Item = AgentId>,
        host: &mut dyn Any,
        dt: Duration,
        is_shared: bool,
    ) {
        let Some(recorder) = &mut self.recorder else { return };
        let cause = Cause::Tick { dt: nanos(dt), is_shared };
        for agent in agents {
            recorder.take_in_tick(&mut self.engine, agent, cause, host);
        }
        // A link that is dropped cannot reach the runtime to say so.
        if recorder.debugger.as_ref().is_some_and(|debugger| debugger.alive.strong_count() == 0) {
            self.change_recorder(|recorder| recorder.debugger = None);
        }
    }
}
