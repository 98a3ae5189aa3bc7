//! Asks the project's habits, which are Lua, about a move. They are the same rules that its NPCs follow.

use tickwright_runtime::{
    AgentId, Diagnostic, Errors, FileKind, Project, Runtime, Sources, Spawn, Value,
};

use crate::arena::{Habit, Rulebook, Venue};
use crate::world::Stage;
use crate::world::blank::Blank;
use crate::{Arena, Error, TICK, markets};

const HABITS: &str = "scripts/lib/habits.lua";
const TREE: &str = r#"Tree(format: 1, blackboard: {"move": Any(), "found": Any()},
    root: Set(key: "found", lua: "require('tickwright-referee')(world, bb.move)"))"#;

impl Rulebook {
    /// The project's, or else the starter's. With neither there are none.
    fn compile(arena: &Arena) -> Result<Self, Errors> {
        let mut sources = Sources::new();
        let owner =
            [arena.sources(), &arena.starter].into_iter().find(|owner| owner.get(HABITS).is_some());
        sources.insert(HABITS, "return {}");
        for (path, text) in owner.into_iter().flat_map(|owner| owner.files(FileKind::Script)) {
            sources.insert(path, text.map_err(Clone::clone)?);
        }
        sources.insert("scripts/tickwright-referee.lua", include_str!("referee.lua"));
        sources.insert("trees/referee.ron", TREE);
        let api = markets::api();
        let project = Project::compile_with(&sources, api.manifest(), &arena.options);
        let venue = Venue { api, project, dealer: Ok(std::sync::Arc::new(Blank)) };
        let listed =
            Referee::of(&venue, 0)?.ask(&mut Stage::new(Box::new(Blank), 0, false), Value::Nil)?;
        let habit = |listed: &Value| {
            let [name, doc] = ["name", "doc"]
                .map(|field| listed.get(field).as_text().unwrap_or_default().to_owned());
            Habit { name, doc, is_absurd: listed.get("absurd").is_truthy() }
        };
        Ok(Self { habits: listed.iter().map(habit).collect(), venue })
    }
}

impl Arena {
    fn rulebook(&self) -> Result<&Rulebook, &Errors> {
        self.rulebook.get_or_init(|| Rulebook::compile(self)).as_ref()
    }

    /// The rules in `scripts/lib/habits.lua`.
    ///
    /// # Errors
    /// Fails if a script has an error, or that one does not list habits.
    pub fn habits(&self) -> Result<&[Habit], &Errors> {
        Ok(&self.rulebook()?.habits)
    }
}

pub(crate) struct Referee {
    runtime: Runtime<Stage>,
    agent: AgentId,
}

impl Referee {
    pub fn new(arena: &Arena, seat: usize) -> Result<Self, Errors> {
        Self::of(&arena.rulebook().map_err(Clone::clone)?.venue, seat)
    }

    fn of(venue: &Venue, seat: usize) -> Result<Self, Errors> {
        let mut runtime = Runtime::loading_on_demand(&venue.api, &venue.project)?;
        Ok(Self { agent: runtime.spawn("referee", Spawn::seed(0).entity(seat as u64))?, runtime })
    }

    /// An answer for each habit.
    fn ask(&mut self, stage: &mut Stage, chosen: Value) -> Result<Vec<Value>, Errors> {
        self.runtime.set(self.agent, "move", chosen).ok();
        self.runtime.tick(self.agent, stage, TICK);
        let agent = self.runtime.agent(self.agent);
        match agent.fault().map(|fault| &fault.diagnostic) {
            // Our own two files are nothing that a designer could open.
            Some(fault) if fault.file().contains("referee") => {
                Err(Diagnostic::error("fault", HABITS, fault.message()).into())
            }
            Some(fault) => Err(fault.clone().into()),
            None => Ok(agent.get("found").and_then(Value::as_list).unwrap_or_default().to_vec()),
        }
    }

    /// The place of each habit that the mover would break with a move, and how.
    pub fn broken(
        &mut self,
        stage: &mut Stage,
        notation: &str,
    ) -> Result<Vec<(usize, String)>, Error> {
        stage.searches.begin_step();
        let chosen = stage.world.move_record(notation);
        let answers = self.ask(stage, chosen)?;
        Ok(answers
            .iter()
            .enumerate()
            .filter_map(|(place, answer)| Some((place, answer.get("why").as_text()?.to_owned())))
            .collect())
    }
}
