//! Makes a real-time world of a script.

mod messenger;
mod simulation;

use std::sync::Arc;

pub(super) use simulation::LuaSimulation;
use tickwright_runtime::{Api, Diagnostic, Request, Signature, TaskId};

use super::Script;
use super::calls::Call;
use super::rulebook::Rulebook;
use crate::data::Data;
use crate::real_time::Scripted;
use crate::{Error, Host, RealTimeWorld, Rules, Start, World};

#[derive(Clone)]
struct RealTimeRules {
    script: Arc<Script>,
    /// The names of its intents and tasks.
    verbs: Vec<String>,
}

impl Rules for RealTimeRules {
    type State = LuaSimulation;

    fn start(&self, start: &Start<'_>) -> Result<LuaSimulation, Error> {
        LuaSimulation::start(Rulebook::open(&self.script)?, start)
    }

    fn diagnostics(&self, _: Data<'_>) -> Vec<Diagnostic> {
        self.script.findings()
    }

    fn check_pattern(&self, pattern: &str) -> Option<Result<(), String>> {
        let verb = pattern.split_whitespace().next().unwrap_or_default();
        Some(match self.verbs.iter().any(|known| known == verb) {
            true => Ok(()),
            false => {
                Err(Error::unknown("intent or task", verb, self.verbs.iter().map(String::as_str))
                    .to_string())
            }
        })
    }

    /// A pattern covers any order that begins with its words.
    fn covers(&self, pattern: &str, made: &str) -> bool {
        let mut made = made.split_whitespace();
        pattern.split_whitespace().all(|word| made.next() == Some(word))
    }
}

fn signatures<'a>(calls: impl IntoIterator<Item = &'a Call>) -> Vec<Signature> {
    calls.into_iter().map(|call| call.signature.clone()).collect()
}

fn actor(request: &Request<'_>) -> usize {
    request.entity() as usize
}

pub(super) fn world(book: &Rulebook) -> World {
    let declared = &book.declared;
    let own = declared.real_time().expect("a real-time world is made only from such rules");
    let verbs = own.intents.keys().chain(own.tasks.keys()).cloned().collect();
    let rules = RealTimeRules { script: book.script.clone(), verbs };
    let mut spec = declared.settings.spec.clone();
    spec.hides_information = declared.observe.is_some();
    let every_seat: Vec<_> = (0..spec.seats.most).collect();

    let mut world =
        RealTimeWorld::with_files(spec, own.tick, move |_| Ok(rules.clone())).scripted(Scripted {
            carry_on: LuaSimulation::carry_on_from,
            given_state: |game| game.given_state.clone(),
            take_output: |game| game.book.take_output(),
        });
    if !own.orders.is_empty() {
        world = world.orders(&every_seat, LuaSimulation::obey);
    }
    if let Some(events) = &declared.events {
        world = world.calls(Api::only_declared_events);
        for (name, event) in events {
            world = world.event(event.signature(name));
        }
    }
    let queries = signatures(declared.queries.values());
    let intents = signatures(own.intents.values());
    let tasks = signatures(own.tasks.values());
    world
        .calls(move |api| queries.iter().fold(api, declare_query))
        .calls(move |api| intents.iter().fold(api, declare_intent))
        .calls(move |api| tasks.iter().fold(api, declare_task))
        .build()
}

fn declare_query(api: Api<Host>, signature: &Signature) -> Api<Host> {
    let name = signature.name.clone();
    api.query(signature.clone(), move |host: &Host, request| {
        host.state::<LuaSimulation>().answer(&name, actor(request), request.args().to_vec())
    })
}

fn declare_intent(api: Api<Host>, signature: &Signature) -> Api<Host> {
    let name = signature.name.clone();
    api.intent(signature.clone(), move |host: &mut Host, request| {
        if let Some(deed) =
            host.state_mut::<LuaSimulation>().intend(&name, actor(request), request.args())
        {
            host.report(request, deed);
        }
    })
}

fn declare_task(api: Api<Host>, signature: &Signature) -> Api<Host> {
    let name = signature.name.clone();
    let start = move |host: &mut Host, request: &Request<'_>, task| {
        if let Some(deed) =
            host.state_mut::<LuaSimulation>().start_task(&name, task, request.args())?
        {
            host.report(request, deed);
        }
        Ok(())
    };
    let cancel = |host: &mut Host, task: TaskId| host.state_mut::<LuaSimulation>().cancel(task);
    api.task(signature.clone(), start, cancel)
}
