//! A game that can be played again from a seed.
//!
//! The editor's link and the lab drive such a game: they hold its runtime, and call the game, which must then be able to
//! use that runtime through its handle. So the runtime changes places with a spare one, for as long as each has it.

use std::ffi::c_char;
use std::time::Duration;

use tickwright_runtime::attach::{GameError, LabCopy, Link, Outcome, Repeatable, Start};
use tickwright_runtime::{Api, Project, Runtime, Sources, Value};

use crate::boundary::{In, Out, Result, Text, duration, guarded, last_error, set_error};
use crate::handles::Handle;
use crate::host::{
    APIS, Custody, Host, Instance, MOST_ROLES, RUNTIMES, Repeating, Restart, Standing, Step,
    UserData, with_runtime,
};
use crate::values::{CValue, Loans};

#[repr(C)]
struct CRepeatable {
    roles: In<Text>,
    role_count: u32,
    step_seconds: f64,
    restart: Option<Restart>,
    step: Option<Step>,
}

#[repr(C)]
struct Player {
    tree: *const c_char,
    profile: CValue,
}

impl CRepeatable {
    fn read(&self, handle: Handle) -> Result<Repeating> {
        if !(1..=MOST_ROLES).contains(&(self.role_count as usize)) {
            return Err(format!(
                "a game has from 1 to {MOST_ROLES} roles, not {}",
                self.role_count
            )
            .into());
        }
        // SAFETY: the count came with it.
        let roles = unsafe { self.roles.slice(self.role_count as usize, "roles") }?;
        Ok(Repeating {
            handle,
            roles: roles
                .iter()
                .map(|role| role.get("role").map(str::to_owned))
                .collect::<Result<_>>()?,
            step_time: duration(self.step_seconds)?,
            restart: self.restart.ok_or("`restart` is NULL")?,
            step: self.step.ok_or("`step` is NULL")?,
            standing: Standing::default(),
        })
    }
}

impl Host {
    /// Lends a runtime to the game's handle while a callback runs.
    fn call_game(
        &mut self,
        runtime: &mut Runtime<Self>,
        call: impl FnOnce(UserData, &mut Repeating) -> u8,
    ) -> Result {
        let repeating = self.repeating.as_mut().ok_or("call `tw_restart` first")?;
        let mut exchange = |handle, custody| {
            RUNTIMES.with(handle, |instance| {
                std::mem::swap(runtime, &mut instance.runtime);
                instance.custody = custody;
                Ok(())
            })
        };
        exchange(repeating.handle, Custody::Lent)?;
        set_error("the game's callback gave false");
        repeating.standing = Standing::default();
        let has_worked = call(self.game, repeating) != 0;
        exchange(repeating.handle, Custody::Away)?;
        if has_worked { Ok(()) } else { Err(last_error().into()) }
    }

    fn standing(&self) -> Standing {
        self.repeating.as_ref().map(|repeating| repeating.standing.clone()).unwrap_or_default()
    }
}

impl Repeatable for Host {
    const ROLES: &[&str] = &[];
    const STEP: Duration = Duration::ZERO;

    fn roles_and_step(&self) -> (Vec<String>, Duration) {
        self.repeating
            .as_ref()
            .map(|repeating| (repeating.roles.clone(), repeating.step_time))
            .unwrap_or_default()
    }

    fn restart(
        &mut self,
        start: &Start,
        runtime: &mut Runtime<Self>,
    ) -> std::result::Result<(), GameError> {
        let mut loans = Loans::default();
        let player = |role| Player {
            tree: loans.text(start.tree(role)),
            profile: loans.value(&start.profile(role)),
        };
        let players: Vec<_> = (0..self.roles_and_step().0.len()).map(player).collect();
        self.call_game(runtime, |game, repeating| {
            // It holds the runtime that has just been lent, which has no agents yet.
            _ = with_runtime(repeating.handle, |instance| {
                instance.find_agents();
                Ok(())
            });
            // SAFETY: the game gave it as its `restart`.
            unsafe {
                (repeating.restart)(game, repeating.handle, start.seed(), players.as_ptr().cast())
            }
        })
    }

    fn step(&mut self, runtime: &mut Runtime<Self>) -> std::result::Result<(), GameError> {
        // SAFETY: the game gave it as its `step`.
        self.call_game(runtime, |game, repeating| unsafe {
            (repeating.step)(game, repeating.handle, &mut repeating.standing)
        })
    }

    fn outcome(&self) -> Option<Outcome> {
        let Standing { is_over, is_draw, winners, .. } = self.standing();
        let won = || {
            Outcome::WonBy(
                (0..self.roles_and_step().0.len())
                    .filter(|role| winners >> role & 1 == 1)
                    .collect(),
            )
        };
        (is_over != 0).then(|| if is_draw != 0 { Outcome::Draw } else { won() })
    }

    fn hash(&self) -> u64 {
        self.standing().hash
    }

    fn score(&self, role: usize) -> f64 {
        self.standing().scores[role]
    }
}

fn empty_runtime(api: &Api<Host>) -> Result<Runtime<Host>> {
    Ok(Runtime::new(api, &Project::compile(&Sources::new(), api.manifest()))?)
}

/// Takes the link and the runtime out of an instance for some work, and puts them back.
fn drive(
    handle: Handle,
    work: impl FnOnce(&mut Link, &mut Runtime<Host>, &mut Host) -> Result,
) -> Result {
    let (mut link, mut runtime, mut host) = with_runtime(handle, |instance| {
        instance.check_own()?;
        instance.follow_folder();
        let spare = instance.spare.take().map_or_else(|| empty_runtime(&instance.api), Ok)?;
        let link =
            instance.link.take().ok_or("only an editor rewinds a game; call `tw_listen` first")?;
        instance.custody = Custody::Away;
        let host =
            Host { repeating: instance.host.repeating.take(), ..Host::new(instance.host.game) };
        Ok((link, std::mem::replace(&mut instance.runtime, spare), host))
    })?;
    let done = work(&mut link, &mut runtime, &mut host);
    host.settle(&mut runtime);
    RUNTIMES.with(handle, |instance| {
        instance.spare = Some(std::mem::replace(&mut instance.runtime, runtime));
        instance.link = Some(link);
        instance.host = host;
        instance.custody = Custody::Own;
        done
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_restart(runtime: Handle, repeatable: In<CRepeatable>, seed: u64) -> bool {
    guarded(|| {
        let repeating = repeatable.get("repeatable")?.read(runtime)?;
        let players = repeating.roles.iter().map(|role| (role.clone(), Value::Nil)).collect();
        drive(runtime, |link, runtime, host| {
            host.repeating = Some(repeating);
            link.restart(Start::with_players(seed, players), runtime, host)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_step(runtime: Handle) -> bool {
    guarded(|| {
        drive(runtime, |link, runtime, host| {
            host.repeating.as_ref().ok_or("call `tw_restart` first")?;
            link.step(runtime, host)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_serve_lab(
    api: Handle,
    game: UserData,
    repeatable: In<CRepeatable>,
    out_has_served: Out<bool>,
) -> bool {
    guarded(|| {
        let api = APIS.with(api, |api| Ok(api.clone()))?;
        let repeating = repeatable.get("repeatable")?.read(Handle::default())?;
        let copy = LabCopy::asked_for();
        out_has_served.put(copy.is_some());
        let Some(copy) = copy else { return Ok(()) };
        let instance = Instance {
            custody: Custody::Away,
            ..Instance::new(api.clone(), empty_runtime(&api)?, game)
        };
        let handle = RUNTIMES.insert(instance)?;
        let served = copy.serve(
            &api,
            Host { repeating: Some(Repeating { handle, ..repeating }), ..Host::new(game) },
        );
        RUNTIMES.remove(handle, |_| Ok(())).and(served)
    })
}
