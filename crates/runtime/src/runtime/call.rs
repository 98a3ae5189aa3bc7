//! Calls a Lua function for the host, outside any tree.

use std::sync::Arc;

use crate::agent::State;
use crate::diagnostic::Lines;
use crate::program::op::Call;
use crate::{Agent, AgentId, Diagnostic, Program, Runtime, Spawn, Value};

/// The chunk's first argument is the module's name, so that the name stays text.
const CHUNK: &str = "return require((...))(world, select(2, ...))";

impl<H: 'static> Runtime<H> {
    /// Calls the function that a script returns, under the same guard and budget as a tick.
    ///
    /// `module` is the name by which scripts `require` it. The function is given `world`, as an agent with this `entity`
    /// would see it, and then the arguments. It may ask queries, and may not give commands.
    ///
    /// ```
    /// use tickwright_runtime::{Api, Project, Runtime, Sources, Value};
    ///
    /// let api = Api::<f64>::new("shop").query("price", |price, _| *price);
    /// let mut sources = Sources::new();
    /// sources.insert("scripts/bill.lua", "return function(world, count) return count * world:price() end");
    ///
    /// let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    /// assert_eq!(runtime.call(&mut 2.5, 0, "bill", &[4.into()]), Ok(Value::from(10)));
    /// # Ok::<(), tickwright_runtime::Errors>(())
    /// ```
    ///
    /// # Errors
    /// Gives the script's mistake, at its file and line. No agent is affected.
    pub fn call(
        &mut self,
        host: &mut H,
        entity: u64,
        module: &str,
        arguments: &[Value],
    ) -> Result<Value, Diagnostic> {
        let program = Arc::new(Program::default());
        let state = State::new(&program, Spawn::seed(0).entity(entity));
        let mut caller = Agent::new(program, state);
        let arguments = [&[Value::from(module)], arguments].concat();
        let nobody = (AgentId::from_bits(0), 0);
        let result =
            self.engine.work_out(nobody, &mut caller, host, &Call::inline(CHUNK), &arguments);
        result.map_err(|error| {
            let own_file = format!("scripts/{}.lua", module.replace('.', "/"));
            let (file, line) = error.place.unwrap_or((own_file, 1));
            let lines = Lines::new(self.project().sources().text(&file));
            Diagnostic::error("fault", &file, error.message).on_line(&lines, line, "")
        })
    }
}
