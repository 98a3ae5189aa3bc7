//! The plugin, and the system that ticks every agent.

use std::error::Error;
use std::time::Duration;

use bevy_app::{App, FixedUpdate, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetEvent, AssetServer, Assets, Handle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_platform::cell::SyncCell;
use bevy_time::{Real, Time};
use tickwright_runtime::attach::Link;
use tickwright_runtime::{AgentId, LogKind, Project, Runtime, Sources};

use crate::Api;
use crate::agent::{Agent, Order, Orders};
use crate::project::{AiProject, ProjectLoader};

/// Runs a tree for each entity that has an [`Agent`]. Add it after Bevy's `AssetPlugin` and `TimePlugin`.
#[derive(Clone)]
#[must_use]
pub struct TickwrightPlugin {
    api: Api,
    project: String,
    schedule: Interned<dyn ScheduleLabel>,
    threads: usize,
    /// An address and a token.
    listens: Option<(String, String)>,
}

/// The set in which agents tick, to order your own systems by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TickwrightSystems;

impl TickwrightPlugin {
    /// `project` is the asset path of an [`AiProject`], such as `ai/project.tickwright`.
    pub fn new(api: Api, project: impl Into<String>) -> Self {
        Self {
            api,
            project: project.into(),
            schedule: FixedUpdate.intern(),
            threads: 1,
            listens: None,
        }
    }

    /// Lets the editor attach, on a loopback address. Whoever has the token can run Lua in the game.
    pub fn listen(self, address: &str, token: &str) -> Self {
        Self { listens: Some((address.to_owned(), token.to_owned())), ..self }
    }

    /// Ticks in another schedule than `FixedUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Ticks on so many threads. The results are the same on any number.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

impl Plugin for TickwrightPlugin {
    fn build(&self, app: &mut App) {
        let server = app.world().resource::<AssetServer>().clone();
        app.init_asset::<AiProject>().register_asset_loader(ProjectLoader(server.clone()));
        let project = server.load(&self.project);
        app.init_resource::<Orders>()
            .insert_resource(Tickwright {
                settings: self.clone(),
                project,
                fresh: None,
                running: None,
                agents: EntityHashMap::default(),
                waiting: Vec::new(),
            })
            .add_systems(PreUpdate, (notice_project, look_for_new_files))
            .add_systems(self.schedule, tick.in_set(TickwrightSystems));
    }
}

/// The runtime, for whatever the components do not reach, such as saves and the recorder. It is not in the world while
/// agents tick.
#[derive(Resource)]
pub struct Tickwright {
    settings: TickwrightPlugin,
    project: Handle<AiProject>,
    /// A version of the project that has yet to be taken up.
    fresh: Option<Sources>,
    running: Option<SyncCell<(Runtime<World>, Option<Link>)>>,
    agents: EntityHashMap<AgentId>,
    /// The agents whose trees have errors, or are missing. They are tried again with each new version.
    waiting: Vec<(Entity, Agent)>,
}

impl Tickwright {
    /// Gives the runtime. There is none until the project has loaded with no error in a script.
    pub fn runtime(&mut self) -> Option<&mut Runtime<World>> {
        Some(&mut self.running.as_mut()?.get().0)
    }

    /// Gives the link to the editor. There is one once there is a runtime, if the plugin
    /// [listens](TickwrightPlugin::listen).
    pub fn link(&mut self) -> Option<&mut Link> {
        self.running.as_mut()?.get().1.as_mut()
    }

    /// Gives the runtime's id for an entity, once its tree has begun.
    pub fn agent(&self, entity: Entity) -> Option<AgentId> {
        self.agents.get(&entity).copied()
    }

    fn take_up(&mut self, sources: &Sources, world: &mut World) -> Result<(), Box<dyn Error>> {
        let TickwrightPlugin { api, threads, listens, .. } = &self.settings;
        let project = Project::compile(sources, api.manifest());
        if let Some(running) = &mut self.running {
            let report = running.get().0.reload(&project, world)?;
            log::info!("reloaded: {report}");
            return Ok(());
        }
        let runtime = Runtime::with_threads(api, &project, *threads)?;
        let link = listens.as_ref().and_then(|(address, token)| {
            Link::listen(address, token, &runtime)
                .inspect_err(|why| log::error!("cannot listen on {address}: {why}"))
                .ok()
        });
        self.running = Some(SyncCell::new((runtime, link)));
        Ok(())
    }

    fn obey(
        &mut self,
        entity: Entity,
        order: Order,
        world: &mut World,
    ) -> Result<(), Box<dyn Error>> {
        let (runtime, _) = self.running.as_mut().ok_or("the project has not loaded")?.get();
        let known =
            self.agents.get(&entity).copied().ok_or("it is no agent, or its tree has not begun");
        match order {
            Order::Arrive(agent) => {
                let id = runtime
                    .spawn(&agent.tree, agent.spawn(entity))
                    .inspect_err(|_| self.waiting.push((entity, agent.clone())))?;
                self.agents.insert(entity, id);
                world.get::<Name>(entity).map_or(Ok(()), |name| runtime.set_name(id, name))?;
            }
            Order::Leave => {
                self.waiting.retain(|(other, _)| *other != entity);
                self.agents.remove(&entity).map_or(Ok(()), |id| runtime.try_despawn(id, world))?;
            }
            Order::Emit(event, payload) => runtime.emit(known?, &event, payload)?,
            Order::Set(key, value) => runtime.set(known?, &key, value)?,
            // It may have been cancelled since a system ended it, which is no mistake.
            Order::End(task, Ok(result)) => _ = runtime.complete(known?, task, result),
            Order::End(task, Err(reason)) => _ = runtime.fail(known?, task, &reason),
        }
        Ok(())
    }

    fn tick(&mut self, world: &mut World) {
        let mut orders = Vec::new();
        if let Some(sources) = self.fresh.take() {
            match self.take_up(&sources, world) {
                Ok(()) => orders.extend(
                    self.waiting.drain(..).map(|(entity, agent)| (entity, Order::Arrive(agent))),
                ),
                Err(why) => log::error!("the project was not loaded: {why}"),
            }
        }
        if self.running.is_none() {
            return;
        }
        orders.append(&mut world.resource_mut::<Orders>().0);
        for (entity, order) in orders {
            if let Err(why) = self.obey(entity, order, world) {
                log::error!("{entity}: {why}");
            }
        }
        let Some((runtime, link)) = self.running.as_mut().map(SyncCell::get) else { return };
        let elapsed = world.resource::<Time>().delta();
        runtime.tick_all(world, elapsed);
        if let Some(link) = link {
            link.exchange(runtime, world);
        }
        for line in runtime.drain_log() {
            let level = match line.kind {
                LogKind::Fault => log::Level::Error,
                LogKind::Refusal => log::Level::Debug,
                _ => log::Level::Info,
            };
            log::log!(level, "{}", line.text);
        }
    }
}

fn notice_project(
    mut changes: MessageReader<'_, '_, AssetEvent<AiProject>>,
    projects: Res<'_, Assets<AiProject>>,
    mut tickwright: ResMut<'_, Tickwright>,
    mut last: Local<'_, Option<Sources>>,
) {
    let id = tickwright.project.id();
    let has_loaded =
        changes.read().filter(|change| change.is_added(id) || change.is_modified(id)).count() > 0;
    // Files that are as they were must not take the place of an attached editor's unsaved edits.
    if has_loaded
        && let Some(AiProject(sources)) = projects.get(id)
        && last.as_ref() != Some(sources)
    {
        *last = Some(sources.clone());
        tickwright.fresh = Some(sources.clone());
    }
}

/// Bevy's watcher tells of a change to a file that has been read, but not of a file that has come or gone.
fn look_for_new_files(
    server: Res<'_, AssetServer>,
    tickwright: Res<'_, Tickwright>,
    time: Res<'_, Time<Real>>,
    mut next_look: Local<'_, Duration>,
) {
    let project = &tickwright.settings.project;
    if server.watching_for_changes() && !project.ends_with(".pack") && time.elapsed() > *next_look {
        *next_look = time.elapsed() + Duration::from_secs(1);
        if server.is_loaded(&tickwright.project) {
            server.reload(project);
        }
    }
}

fn tick(world: &mut World) {
    world.resource_scope(|world, mut tickwright: Mut<'_, Tickwright>| tickwright.tick(world));
}
