//! The sandbox as a real-time world with one actor.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tickwright_runtime::{Action, CallKind, LeafKind, Status};
use tickwright_world::{
    Actor, Api, Deed, Error, Events, Host, Outcome, RealTime, RealTimeWorld, Request, Rules, Seats,
    Signature, Start, TICK, TaskId, Value, World, WorldSpec,
};

use super::offer::{ENDINGS, Offer, Role};

/// An hour, after which it ends in a draw.
const MOST_STEPS: u32 = 36_000;

pub(crate) struct Sandbox {
    offers: Offers,
    /// Those that have been set by hand, by name.
    answers: BTreeMap<String, Value>,
    /// The tasks that have yet to end, with their names.
    tasks: Vec<(TaskId, String)>,
    /// The commands of this step, as they would be written.
    commands: Vec<String>,
    steps: u32,
}

#[derive(Clone)]
struct Offers(Arc<[Offer]>);

impl Rules for Offers {
    type State = Sandbox;

    fn start(&self, _: &Start<'_>) -> Result<Sandbox, Error> {
        let (answers, tasks, commands) = Default::default();
        Ok(Sandbox { offers: self.clone(), answers, tasks, commands, steps: 0 })
    }

    fn refresh(&self, sandbox: &mut Sandbox) {
        sandbox.offers = self.clone();
    }
}

impl Sandbox {
    fn answered(&self) -> impl Iterator<Item = &Offer> + Clone {
        self.offers.0.iter().filter(|offer| offer.role.is_answered())
    }

    fn answer(&self, name: &str) -> Value {
        let first = || Some(&self.answered().find(|offer| offer.signature.name == name)?.answer);
        self.answers.get(name).or_else(first).cloned().unwrap_or_default()
    }

    pub fn set_answer(&mut self, name: &str, answer: Value) -> Result<(), String> {
        let Some(offer) = self.answered().find(|offer| offer.signature.name == name) else {
            let known = self.answered().map(|offer| offer.signature.name.as_str());
            return Err(Error::unknown("query, leaf or task", name, known).to_string());
        };
        if offer.role.takes_time() && !answer.as_text().is_some_and(|word| ENDINGS.contains(&word))
        {
            return Err(format!(
                "`{name}` ends in one of {}, and not {answer}",
                ENDINGS.join(", ")
            ));
        }
        self.answers.insert(name.to_owned(), answer);
        Ok(())
    }

    fn status(&self, name: &str) -> Status {
        match self.answer(name).as_text() {
            Some("failure") => Status::Failure,
            Some("running") => Status::Running,
            _ => Status::Success,
        }
    }

    fn scene(&self) -> Vec<Offer> {
        let as_it_stands = |offer: &Offer| match offer.role.is_answered() {
            true => Offer { answer: self.answer(&offer.signature.name), ..offer.clone() },
            false => offer.clone(),
        };
        self.offers.0.iter().map(as_it_stands).collect()
    }
}

impl RealTime for Sandbox {
    fn actors(&self) -> Vec<Actor> {
        vec![Actor::new(0, "Agent").seat(0)]
    }

    fn advance(&mut self, events: &mut Events) {
        self.steps += 1;
        self.commands.clear();
        for (task, name) in std::mem::take(&mut self.tasks) {
            match self.status(&name) {
                Status::Running => self.tasks.push((task, name)),
                Status::Failure => events.fail(task, "the sandbox is set to fail it"),
                _ => events.complete(task, Value::Nil),
            }
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.steps >= MOST_STEPS).then_some(Outcome::Draw)
    }
}

impl Hash for Sandbox {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.steps.hash(hasher);
        for (name, answer) in &self.answers {
            (name, answer.to_string()).hash(hasher);
        }
    }
}

/// `events` are those that the world's manifest declares, if it says.
pub(super) fn world(name: &str, offers: Vec<Offer>, events: Option<Vec<Signature>>) -> World {
    let offers = Offers(offers.into());
    let spec = WorldSpec::new(name, &format!("{name} (sandbox)")).seats(Seats::exactly(1));
    let rules = offers.clone();
    RealTimeWorld::with_files(spec, TICK, move |_| Ok(rules.clone()))
        .scene(Sandbox::scene)
        .calls(move |api| offers.0.iter().fold(api, declare))
        .calls(move |api| match &events {
            Some(events) => events.iter().fold(api.only_declared_events(), declare_event),
            None => api,
        })
        .build()
}

fn declare_event(api: Api<Host>, event: &Signature) -> Api<Host> {
    if api.manifest().event(&event.name).is_some() { api } else { api.event(event.clone()) }
}

fn declare(api: Api<Host>, offer: &Offer) -> Api<Host> {
    let signature = offer.signature.clone();
    let name = signature.name.clone();
    let answer = {
        let name = name.clone();
        move |host: &Host| host.state::<Sandbox>().answer(&name)
    };
    match offer.role {
        Role::Call(CallKind::Search) => api.search(signature, move |host, _| {
            let answer = answer(host);
            move |_| Ok(answer)
        }),
        Role::Call(CallKind::Move) => api.move_command(signature, move |host, request| {
            note_command(host, &name, request.args());
            Ok(())
        }),
        Role::Call(CallKind::Intent) => {
            api.intent(signature, move |host, request| note_command(host, &name, request.args()))
        }
        Role::Call(CallKind::Task) => {
            let start = move |host: &mut Host, request: &Request<'_>, task| {
                note_command(host, &name, request.args());
                host.state_mut::<Sandbox>().tasks.push((task, name.clone()));
            };
            api.task(signature, start, |host, task| {
                host.state_mut::<Sandbox>().tasks.retain(|(open, _)| *open != task);
            })
        }
        Role::Call(_) => api.query(signature, move |host, _| answer(host)),
        Role::Leaf(LeafKind::Action) => {
            api.action(signature.clone(), move |action| act(action, &signature))
        }
        Role::Leaf(LeafKind::List) => api.list(signature, move |leaf| {
            answer(leaf.host()).as_list().unwrap_or_default().to_vec()
        }),
        Role::Leaf(LeafKind::Score) => {
            api.score(signature, move |leaf, _| answer(leaf.host()).as_number())
        }
        Role::Leaf(_) => api.condition(signature, move |leaf| answer(leaf.host()).is_truthy()),
    }
}

fn act(action: &mut Action<'_, '_, Host>, signature: &Signature) -> Status {
    if action.is_starting() {
        let args: Vec<_> = signature.params.iter().map(|param| action.arg(&param.name)).collect();
        note_command(action.host_mut(), &signature.name, &args);
    }
    action.host().state::<Sandbox>().status(&signature.name)
}

/// The deed of a step tells of all its commands.
fn note_command(host: &mut Host, name: &str, args: &[Value]) {
    let given = args.iter().rposition(|arg| !arg.is_nil()).map_or(0, |last| last + 1);
    let args: Vec<_> = args[..given].iter().map(Value::to_string).collect();
    let commands = &mut host.state_mut::<Sandbox>().commands;
    commands.push(format!("{name}({})", args.join(", ")));
    let all = commands.join(", ");
    host.done = Some(Deed::new(&all, format!("does {all}")));
}
