//! The whole editor and command line, as a value that a program can add its own worlds to.

use std::path::PathBuf;
use std::process::ExitCode;

use tickwright_world::World;

use crate::editor::{App, Extensions, WorldPanel};

/// Tickwright's editor and commands, with the built-in worlds and any that you add.
///
/// ```no_run
/// # fn chess() -> tickwright::world::World { unimplemented!() }
/// fn main() -> std::process::ExitCode {
///     tickwright::Application::new().world(chess()).run()
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Application(Extensions);

impl Application {
    /// Makes the application as the `tickwright` command has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a world, which every command and panel then takes. It takes the place of any that has its name.
    pub fn world(mut self, world: World) -> Self {
        self.0.worlds = self.0.worlds.with(world);
        self
    }

    /// Gives the world of this name a panel of its own, in place of the one that shows its pictures. `make` is called for
    /// each project that is opened.
    pub fn panel<Panel: WorldPanel + 'static>(mut self, world: &str, make: fn() -> Panel) -> Self {
        self.0.add_panel(world, make);
        self
    }

    /// Runs the command that the process was started with. With none, that opens the editor.
    pub fn run(self) -> ExitCode {
        crate::cli::main(self.0)
    }

    /// Makes the editor's window for a test to drive, with a project and a file in it open.
    pub fn window(
        self,
        creation: &eframe::CreationContext<'_>,
        project: Option<PathBuf>,
        file: Option<String>,
    ) -> App {
        App::with_extensions(self.0, creation, project, file)
    }
}
