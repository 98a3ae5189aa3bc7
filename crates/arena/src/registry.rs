//! The worlds that a program knows.

use std::sync::{Arc, LazyLock};

use tickwright_runtime::{FileKind, Limits, Sources};
use tickwright_world::{Error, World, WorldSpec, lua};

/// A list of worlds, of which the first is the default. It is cheap to clone.
///
/// ```
/// use tickwright_arena::Worlds;
///
/// let worlds = Worlds::built_in();
/// assert_eq!(worlds.default_world().name, "markets");
/// assert!(worlds.spec("yard")?.is_real_time());
/// # Ok::<(), tickwright_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Worlds {
    all: Arc<Vec<World>>,
    /// The program's own, without those that a project has brought.
    of_program: Arc<Vec<World>>,
}

impl Default for Worlds {
    fn default() -> Self {
        Self::built_in()
    }
}

impl Worlds {
    /// Gives the worlds of `tickwright-games`.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Arc<Vec<World>>> =
            LazyLock::new(|| tickwright_games::all().into());
        Self { all: BUILT_IN.clone(), of_program: BUILT_IN.clone() }
    }

    /// Adds a world. It takes the place of any that has its name.
    #[must_use]
    pub fn with(mut self, world: World) -> Self {
        put(&mut self.of_program, world.clone());
        put(&mut self.all, world);
        self
    }

    /// Gives the program's worlds with those under a project's `worlds/`, and no other project's. A project's world takes
    /// the place of any that has its name. Its rules are loaded here, unless they are among these already.
    #[must_use]
    pub fn for_project(&self, sources: &Sources, limits: Limits) -> Self {
        let mut all = self.of_program.clone();
        for world in lua::worlds_in(sources, limits, &self.all) {
            put(&mut all, world);
        }
        Self { all, of_program: self.of_program.clone() }
    }

    /// Gives the spec of each world that a project has brought.
    pub fn of_project(&self) -> impl Iterator<Item = &WorldSpec> {
        self.iter().filter(|world| world.script().is_some()).map(World::spec)
    }

    /// Gives each world, the default first.
    pub fn iter(&self) -> std::slice::Iter<'_, World> {
        self.all.iter()
    }

    /// Gives each world's spec, the default first.
    pub fn specs(&self) -> impl Iterator<Item = &WorldSpec> + Clone {
        self.iter().map(World::spec)
    }

    /// Gives each world's name, the default first.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.specs().map(|spec| spec.name.as_str())
    }

    /// Gives the spec of the world that is played when none is named.
    pub fn default_world(&self) -> &WorldSpec {
        self.all[0].spec()
    }

    /// Gives the spec of the world that a match is in when nothing names one: the project's own if it has just one, and
    /// otherwise the default.
    pub fn usual_world(&self) -> &WorldSpec {
        let mut own = self.of_project();
        own.next().filter(|_| own.next().is_none()).unwrap_or(self.default_world())
    }

    /// Whether there is a world of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    /// Finds a world by its name.
    ///
    /// # Errors
    /// Fails if there is none, and suggests one.
    pub fn get(&self, name: &str) -> Result<&World, Error> {
        Ok(&self.all[self.place_of(name)?])
    }

    /// Finds a world's spec by its name.
    ///
    /// # Errors
    /// Fails as [`get`](Self::get) does.
    pub fn spec(&self, name: &str) -> Result<&WorldSpec, Error> {
        self.get(name).map(World::spec)
    }

    /// Finds the spec of a world that a game can be set up in.
    ///
    /// # Errors
    /// Fails as [`get`](Self::get) does, or if it is a project's and its rules do not load.
    pub fn playable(&self, name: &str) -> Result<&WorldSpec, Error> {
        let world = self.get(name)?;
        match world.script().and_then(lua::Script::errors) {
            Some(errors) => Err(errors.clone().into()),
            None => Ok(world.spec()),
        }
    }

    /// Gives a starter project with the files that the worlds [bring](World::with_file) added to it.
    pub fn added_to(&self, starter: &Sources) -> Sources {
        let mut starter = starter.clone();
        for kind in [FileKind::Tree, FileKind::Script, FileKind::Data] {
            for (path, text) in self.iter().flat_map(|world| world.files().files(kind)) {
                if starter.get(path).is_none() {
                    starter.insert(path, text.unwrap_or_default());
                }
            }
        }
        starter
    }

    pub(crate) fn place_of(&self, name: &str) -> Result<usize, Error> {
        let place = self.names().position(|known| known == name);
        place.ok_or_else(|| Error::unknown("world", name, self.names()))
    }
}

fn put(worlds: &mut Arc<Vec<World>>, world: World) {
    let worlds = Arc::make_mut(worlds);
    match worlds.iter_mut().find(|known| known.spec().name == world.spec().name) {
        Some(namesake) => *namesake = world,
        None => worlds.push(world),
    }
}

impl<'a> IntoIterator for &'a Worlds {
    type Item = &'a World;
    type IntoIter = std::slice::Iter<'a, World>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
