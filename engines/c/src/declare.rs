//! Builds an API from the game's declarations.

use std::ffi::c_char;

use arrayvec::ArrayVec;
use tickwright_runtime::{
    Action, Api, Leaf, Progress, Request, Signature, Status, TaskId, Value, as_fault,
};

use crate::boundary::{ABI_VERSION, In, Out, Result, Text, guarded};
use crate::calls::{Callback, Caller, Code, reason};
use crate::handles::Handle;
use crate::host::{APIS, Host, UserData};
use crate::signature::{self, MOST_PARAMS};
use crate::values::lend_text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Query,
    Move,
    Intent,
    Task,
    Event,
    Record,
    Condition,
    Action,
    Items,
    Score,
}

/// The kinds, in the order of their numbers in C.
const KINDS: [Kind; 10] = {
    use Kind::*;
    [Query, Move, Intent, Task, Event, Record, Condition, Action, Items, Score]
};

#[repr(C)]
struct Declaration {
    kind: i32,
    signature: Text,
    doc: Text,
    run: Option<Callback>,
    stop: Option<Callback>,
    check: Option<Callback>,
    user: UserData,
}

#[unsafe(no_mangle)]
extern "C" fn tw_api_new(abi_version: u32, world: Text, out: Out<Handle>) -> bool {
    guarded(|| {
        if abi_version != ABI_VERSION {
            return Err(format!("the game was built for version {abi_version} of the ABI, and this library has version {ABI_VERSION}").into());
        }
        let api = Api::new(world.get("world")?);
        out.put(APIS.insert(api)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_api_free(api: Handle) -> bool {
    guarded(|| APIS.remove(api, |_| Ok(())))
}

#[unsafe(no_mangle)]
extern "C" fn tw_api_manifest(api: Handle, out: Out<*const c_char>) -> bool {
    guarded(|| {
        out.put(lend_text(Some(&APIS.with(api, |api| Ok(api.manifest().to_ron()))?)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_api_declare(api: Handle, declaration: In<Declaration>) -> bool {
    guarded(|| {
        let declaration = declaration.get("declaration")?;
        let kind = *KINDS
            .get(declaration.kind as usize)
            .ok_or_else(|| format!("{} is not a kind of declaration", declaration.kind))?;
        let signature = signature::parse(
            declaration.signature.get("signature")?,
            declaration.doc.optional("doc")?.unwrap_or_default(),
        )?;
        APIS.with(api, |api| {
            declaration.check(kind, &signature.name, api)?;
            *api = declaration.add_to(std::mem::replace(api, Api::new("")), kind, signature);
            Ok(())
        })
    })
}

impl Declaration {
    fn check(&self, kind: Kind, name: &str, api: &Api<Host>) -> Result {
        let manifest = api.manifest();
        let is_call = manifest.calls.iter().any(|call| call.signature.name == name);
        let is_taken = match kind {
            Kind::Query | Kind::Move | Kind::Intent => is_call,
            Kind::Task => is_call || manifest.leaf(name).is_some(),
            Kind::Event => manifest.event(name).is_some(),
            Kind::Record => manifest.records.iter().any(|record| record.name == name),
            _ => manifest.leaf(name).is_some(),
        };
        let mistake = match () {
            () if is_taken => "is declared twice",
            () if self.run.is_none() && !matches!(kind, Kind::Event | Kind::Record) => {
                "needs a `run`"
            }
            () if self.run.is_some() && matches!(kind, Kind::Event | Kind::Record) => {
                "is only described, so its `run` would never be called"
            }
            () if self.stop.is_some() && !matches!(kind, Kind::Task | Kind::Action) => {
                "has a `stop`, which only a task or an action can use"
            }
            () if self.check.is_some() && kind != Kind::Intent => {
                "has a `check`, which only an intent can use"
            }
            () => return Ok(()),
        };
        Err(format!("`{name}` {mistake}").into())
    }

    fn add_to(&self, api: Api<Host>, kind: Kind, signature: Signature) -> Api<Host> {
        let [run, stop, check] = [self.run, self.stop, self.check]
            .map(|callback| Some(Code { callback: callback?, user: self.user }));
        let leaf = |code| LeafCode {
            code,
            params: signature.params.iter().map(|param| param.name.clone()).collect(),
        };
        let Some(run) = run else {
            return if kind == Kind::Event { api.event(signature) } else { api.record(signature) };
        };
        let running = leaf(run);
        let stopping = stop.map(leaf);
        match kind {
            Kind::Query => api.try_query(signature, move |host, request| ask(run, host, request)),
            Kind::Move => {
                api.move_command(signature, move |host, request| ask(run, host, request).map(drop))
            }
            Kind::Intent => api.checked_intent(
                signature,
                move |host, request| {
                    check.map_or(Ok(()), |check| ask(check, host, request).map(drop))
                },
                move |host, request| {
                    _ = order(
                        run,
                        host,
                        Caller::Entity(request.entity()),
                        request.entity(),
                        request.args(),
                    )
                },
            ),
            Kind::Task => api.task(
                signature,
                move |host, request, task| {
                    order(run, host, Caller::Task(task), task.entity(), request.args())
                },
                move |host, task: TaskId| {
                    _ = stop.map(|stop| order(stop, host, Caller::Task(task), task.entity(), &[]))
                },
            ),
            // These are the commonest callbacks of all, and have nothing to convert.
            Kind::Condition if running.params.is_empty() => {
                api.condition(signature, move |leaf| running.holds(leaf))
            }
            Kind::Condition => {
                api.condition(signature, move |leaf| running.ask(leaf, None).0 == Status::Success)
            }
            Kind::Items => api.list(signature, move |leaf| running.items(leaf)),
            Kind::Score => {
                api.score(signature, move |leaf, item| running.ask(leaf, Some(item)).1.as_number())
            }
            _ => api.action_with_halt(
                signature,
                move |action| running.act(action),
                move |action| _ = stopping.as_ref().map(|stop| stop.act(action)),
            ),
        }
    }
}

/// Calls the game's code within a tick.
#[inline]
fn ask(code: Code, host: &Host, request: &Request<'_>) -> std::result::Result<Value, String> {
    match code.call(host.game, Caller::Entity(request.entity()), request.args()) {
        Ok((Status::Success, answer)) => Ok(answer),
        Ok((Status::Failure, answer)) => Err(reason(&answer)),
        Ok(_) => {
            Err(as_fault("the game's callback gave TW_RUNNING, which only a task or an action can"))
        }
        Err(message) => Err(as_fault(&message)),
    }
}

/// Calls the game's code after a tick.
fn order(
    code: Code,
    host: &mut Host,
    caller: Caller<'_, '_, '_>,
    entity: u64,
    args: &[Value],
) -> Progress {
    match code.call(host.game, caller, args) {
        Ok((Status::Success, result)) => Progress::Completed(result),
        Ok((Status::Failure, answer)) => Progress::Failed(reason(&answer)),
        Ok(_) => Progress::Running,
        Err(message) => {
            host.late_faults.push((entity, message.clone()));
            Progress::Failed(message)
        }
    }
}

struct LeafCode {
    code: Code,
    params: Vec<String>,
}

impl LeafCode {
    #[inline]
    fn gather(
        &self,
        leaf: &mut Leaf<'_, '_, Host>,
        args: &mut ArrayVec<Value, { MOST_PARAMS + 1 }>,
    ) {
        for name in &self.params {
            args.push(leaf.arg(name));
        }
    }

    #[inline]
    fn ask(&self, leaf: &mut Leaf<'_, '_, Host>, item: Option<&Value>) -> (Status, Value) {
        let mut args = ArrayVec::new();
        self.gather(leaf, &mut args);
        args.extend(item.cloned());
        self.code
            .call(leaf.host().game, Caller::Leaf(leaf), &args)
            .unwrap_or_else(|message| (leaf.fault(&message), Value::Nil))
    }

    #[inline]
    fn holds(&self, leaf: &mut Leaf<'_, '_, Host>) -> bool {
        match self.code.call_with(leaf.host().game, Caller::Leaf(leaf), &[]) {
            Ok((status, _)) => status == Status::Success,
            Err(message) => leaf.fault(&message) == Status::Success,
        }
    }

    fn items(&self, leaf: &mut Leaf<'_, '_, Host>) -> Vec<Value> {
        let (_, answer) = self.ask(leaf, None);
        if answer.as_list().is_none() && !answer.is_nil() {
            leaf.fault(&format!("the game's callback answered with {answer}, and not with a list"));
        }
        answer.as_list().unwrap_or_default().to_vec()
    }

    #[inline]
    fn act(&self, action: &mut Action<'_, '_, Host>) -> Status {
        let mut args = ArrayVec::new();
        self.gather(action, &mut args);
        // It may change the game behind our back, which a recording must know.
        action.try_host_mut();
        self.code
            .call(action.host().game, Caller::Action(action), &args)
            .map_or_else(|message| action.fault(&message), |(status, _)| status)
    }
}
