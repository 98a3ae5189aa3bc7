//! The worlds that a program knows.

use std::sync::{Arc, LazyLock};

use tickwright_runtime::{FileKind, Sources};
use tickwright_world::{Error, World, WorldSpec};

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
pub struct Worlds(Arc<Vec<World>>);

impl Default for Worlds {
    fn default() -> Self {
        Self::built_in()
    }
}

impl Worlds {
    /// Gives the worlds of `tickwright-games`.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Worlds> =
            LazyLock::new(|| Worlds(tickwright_games::all().into()));
        BUILT_IN.clone()
    }

    /// Adds a world. It takes the place of any that has its name.
    #[must_use]
    pub fn with(mut self, world: World) -> Self {
        let place = self.place_of(&world.spec().name);
        let worlds = Arc::make_mut(&mut self.0);
        match place {
            Ok(place) => worlds[place] = world,
            Err(_) => worlds.push(world),
        }
        self
    }

    /// Gives each world, the default first.
    pub fn iter(&self) -> std::slice::Iter<'_, World> {
        self.0.iter()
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
        self.0[0].spec()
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
        Ok(&self.0[self.place_of(name)?])
    }

    /// Finds a world's spec by its name.
    ///
    /// # Errors
    /// Fails as [`get`](Self::get) does.
    pub fn spec(&self, name: &str) -> Result<&WorldSpec, Error> {
        self.get(name).map(World::spec)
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

impl<'a> IntoIterator for &'a Worlds {
    type Item = &'a World;
    type IntoIter = std::slice::Iter<'a, World>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
