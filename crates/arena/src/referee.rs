//! Asks a world's habits, which are Lua, about a move. They are the same rules that its NPCs follow.

use tickwright_runtime::{Diagnostic, Errors, FileKind, Runtime, Sources, Value};
use tickwright_world::engine::Play;
use tickwright_world::{Error, Host, World};

use crate::Arena;
use crate::arena::{CompiledHabits, CompiledWorld, Habit};

const REFEREE: &str = "tickwright-referee";

fn path_of(module: &str) -> String {
    format!("scripts/{}.lua", module.replace('.', "/"))
}

impl Arena {
    /// Compiles the project's habits, or else the starter's.
    fn compile_habits(&self, world: &World) -> Result<CompiledHabits, Errors> {
        let module = &world.spec().habits;
        let path = path_of(module);
        let Some(owner) =
            [self.sources(), &self.starter].into_iter().find(|owner| owner.get(&path).is_some())
        else {
            return Ok(CompiledHabits::default());
        };
        let mut sources = Sources::new();
        for (path, text) in owner.files(FileKind::Script) {
            sources.insert(path, text.map_err(Clone::clone)?);
        }
        sources.insert(&path_of(REFEREE), include_str!("referee.lua"));
        let scripts = CompiledWorld::new(world.api(), &sources, &self.options);
        let listed = Referee::of(&scripts, module)?.ask(
            &mut Host::new(Play::Blank, 0, false),
            0,
            Value::Nil,
        )?;
        let habit = |listed: &Value| {
            let [name, doc] = ["name", "doc"]
                .map(|field| listed.get(field).as_text().unwrap_or_default().to_owned());
            Habit { name, doc, is_absurd: listed.get("absurd").is_truthy() }
        };
        Ok(CompiledHabits { habits: listed.iter().map(habit).collect(), scripts: Some(scripts) })
    }

    fn compiled_habits(&self, world: &str) -> Result<&Result<CompiledHabits, Errors>, Error> {
        let found = self.worlds().get(world)?;
        Ok(self.prepared(world)?.habits.get_or_init(|| self.compile_habits(found)))
    }

    /// Gives the habits of the default world, which are in `scripts/lib/habits.lua`.
    ///
    /// # Errors
    /// Fails if a script has an error, or that one does not list habits.
    pub fn habits(&self) -> Result<&[Habit], &Errors> {
        let compiled = self.compiled_habits(&self.worlds().default_world().name);
        Ok(&compiled.expect("the default is one of the worlds").as_ref()?.habits)
    }

    /// Gives the habits in the script that a world's spec names. If there is no such script, it has none.
    ///
    /// # Errors
    /// Fails if there is no such world, a script has an error, or that one does not list habits.
    pub fn habits_in(&self, world: &str) -> Result<&[Habit], Error> {
        Ok(&self.compiled_habits(world)?.as_ref().map_err(Clone::clone)?.habits)
    }
}

pub(crate) struct Referee {
    runtime: Runtime<Host>,
    /// The script that lists the habits.
    module: String,
}

impl Referee {
    /// A world with no habits has no referee.
    pub fn new(arena: &Arena, world: &str) -> Result<Option<Self>, Error> {
        let compiled = arena.compiled_habits(world)?.as_ref().map_err(Clone::clone)?;
        let module = &arena.worlds().spec(world)?.habits;
        Ok(compiled.scripts.as_ref().map(|scripts| Self::of(scripts, module)).transpose()?)
    }

    fn of(scripts: &CompiledWorld, module: &str) -> Result<Self, Errors> {
        Ok(Self {
            runtime: Runtime::loading_on_demand(&scripts.api, &scripts.project)?,
            module: module.to_owned(),
        })
    }

    /// Gives an answer for each habit.
    fn ask(
        &mut self,
        host: &mut Host,
        seat: usize,
        chosen: Value,
    ) -> Result<Vec<Value>, Diagnostic> {
        match self.runtime.call(host, seat as u64, REFEREE, &[self.module.as_str().into(), chosen])
        {
            Ok(answers) => Ok(answers.as_list().unwrap_or_default().to_vec()),
            // Our own script is nothing that a designer could open.
            Err(fault) if fault.file() == path_of(REFEREE) => {
                Err(Diagnostic::error("fault", &path_of(&self.module), fault.message()))
            }
            Err(fault) => Err(fault),
        }
    }

    /// Gives the place of each habit that the mover would break with a move, and how it would.
    pub fn broken(
        &mut self,
        host: &mut Host,
        notation: &str,
    ) -> Result<Vec<(usize, String)>, Error> {
        host.searches.begin_step();
        let seat = host.play.to_move().unwrap_or(0);
        let chosen = host.play.turns().map(|turns| turns.move_record(notation));
        let answers = self.ask(host, seat, chosen.into())?;
        let why = |(place, answer): (usize, &Value)| {
            Some((place, answer.get("why").as_text()?.to_owned()))
        };
        Ok(answers.iter().enumerate().filter_map(why).collect())
    }
}
