//! Saved games: a whole runtime, or one agent.

use crate::{AgentId, Errors, Restored, Runtime, SavedAgent, SavedRuntime};

impl<H: 'static> Runtime<H> {
    /// Saves every agent and group. Saving changes nothing.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwright_runtime::{Api, Project, Runtime, Sources, Spawn, Status};
    ///
    /// let api = Api::<()>::new("camp");
    /// let mut sources = Sources::new();
    /// sources.insert("trees/sentry.ron", "Tree(format: 1, root: Wait(seconds: 10))");
    /// let project = Project::compile(&sources, api.manifest());
    /// let mut runtime = Runtime::new(&api, &project)?;
    /// let sentry = runtime.spawn("sentry", Spawn::seed(1))?;
    /// runtime.tick(sentry, &mut (), Duration::ZERO);
    /// runtime.tick(sentry, &mut (), Duration::from_secs(9));
    /// let bytes = postcard::to_allocvec(&(runtime.save_all(), sentry))?;
    ///
    /// let (saved, sentry) = postcard::from_bytes(&bytes)?;
    /// let mut loaded = Runtime::new(&api, &project)?;
    /// assert!(loaded.restore_all(&saved)?.restarted.is_empty());
    /// assert_eq!(loaded.tick(sentry, &mut (), Duration::from_secs(1)), Status::Success);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save_all(&self) -> SavedRuntime {
        SavedRuntime::of(&self.engine)
    }

    /// Puts a saved game's agents and groups in place of the runtime's own, which are dropped without being halted.
    /// Each has the id that it had, and goes on as if it had never been saved.
    ///
    /// The exception is a Lua action in mid-run. It starts again, once its clean-up has run in the agent's next tick or
    /// halt. Where a tree has been edited since, its agents carry over as they would in a reload.
    ///
    /// # Errors
    /// If a tree is missing or has an error, or the saved data is damaged, nothing changes.
    pub fn restore_all(&mut self, saved: &SavedRuntime) -> Result<Restored, Errors> {
        let report = saved.restore(&mut self.engine)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.note_replaced(&mut self.engine);
        }
        Ok(report)
    }

    /// Saves one agent, with its group's keys. It carries a description of its tree, so for a crowd
    /// [`save_all`](Self::save_all) is far smaller.
    pub fn save(&self, agent: AgentId) -> SavedAgent {
        SavedAgent::of(&self.engine, agent)
    }

    /// Adds a saved agent under a new id. It goes on as after [`restore_all`](Self::restore_all), except that a Rust
    /// action in mid-run is halted and starts again too. If its group is already there, that keeps its keys.
    ///
    /// # Errors
    /// Fails as [`spawn`](Self::spawn) does, or if the saved data is damaged.
    pub fn restore(&mut self, saved: &SavedAgent) -> Result<AgentId, Errors> {
        self.restore_and_report(saved).map(|(agent, _)| agent)
    }

    /// Restores an agent like [`restore`](Self::restore), and says which nodes start again.
    ///
    /// # Errors
    /// Fails as that does.
    pub fn restore_and_report(
        &mut self,
        saved: &SavedAgent,
    ) -> Result<(AgentId, Restored), Errors> {
        let (agent, report) = saved.restore(&mut self.engine)?;
        Ok((self.record_new(agent), report))
    }
}
