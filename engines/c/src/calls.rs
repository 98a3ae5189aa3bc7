//! Calls the game's callbacks, and what those can call in turn.

use arrayvec::ArrayVec;
use tickwright_runtime::{Action, Leaf, Status, TaskId, Value};

use crate::boundary::{In, Out, Result, Text, guarded};
use crate::host::{Host, UserData};
use crate::signature::MOST_PARAMS;
use crate::values::{self, CValue, Loans, lend_result};

pub type Callback = unsafe extern "C" fn(*mut Call<'_, '_, '_>) -> i32;

/// The statuses, in the order of their numbers.
const STATUSES: [Status; 4] = [Status::Success, Status::Failure, Status::Running, Status::Fault];

pub fn status_number(status: Status) -> i32 {
    STATUSES.iter().position(|&one| one == status).unwrap_or(STATUSES.len() - 1) as i32
}

pub enum Caller<'c, 'a, 't> {
    /// A query or a command, for an agent with this entity.
    Entity(u64),
    Task(TaskId),
    Leaf(&'c mut Leaf<'a, 't, Host>),
    Action(&'c mut Action<'a, 't, Host>),
}

/// It begins with the header's `tw_call`.
#[repr(C)]
pub struct Call<'c, 'a, 't> {
    game: UserData,
    user: UserData,
    entity: u64,
    args: *const CValue,
    arg_count: u32,
    is_starting: bool,
    task: [u64; 2],
    answer: Value,
    /// Why the last answer could not be taken.
    mistake: Option<String>,
    caller: Caller<'c, 'a, 't>,
}

/// A callback, with what it is to be given.
#[derive(Clone, Copy)]
pub struct Code {
    pub callback: Callback,
    pub user: UserData,
}

impl Code {
    /// Gives its status and its answer. The error is the message of a fault.
    #[inline]
    pub fn call(
        self,
        game: UserData,
        caller: Caller<'_, '_, '_>,
        args: &[Value],
    ) -> std::result::Result<(Status, Value), String> {
        let mut loans = Loans::default();
        let mut given = ArrayVec::<_, { MOST_PARAMS + 1 }>::new();
        for arg in args {
            given.push(loans.value(arg));
        }
        self.call_with(game, caller, &given)
    }

    /// Calls it with arguments that are already in C's form.
    #[inline(always)]
    pub fn call_with(
        self,
        game: UserData,
        caller: Caller<'_, '_, '_>,
        given: &[CValue],
    ) -> std::result::Result<(Status, Value), String> {
        let (entity, is_starting, task) = match &caller {
            Caller::Entity(entity) => (*entity, false, [0; 2]),
            Caller::Task(task) => (task.entity(), false, task.to_bits()),
            Caller::Leaf(leaf) => (leaf.entity(), false, [0; 2]),
            Caller::Action(action) => (action.entity(), action.is_starting(), [0; 2]),
        };
        let arg_count = given.len() as u32;
        let mut call = Call {
            game,
            user: self.user,
            entity,
            args: given.as_ptr(),
            arg_count,
            is_starting,
            task,
            answer: Value::Nil,
            mistake: None,
            caller,
        };
        // SAFETY: the game gave it as a `tw_callback`.
        let number = unsafe { (self.callback)(&raw mut call) };
        match (STATUSES.get(number as usize), call.mistake) {
            (_, Some(mistake)) => Err(mistake),
            (Some(Status::Fault), _) => Err(reason(&call.answer)),
            (Some(&status), _) => Ok((status, call.answer)),
            (None, _) => {
                Err(format!("the game's callback gave {number}, which is not a tw_status"))
            }
        }
    }
}

pub fn reason(answer: &Value) -> String {
    answer.as_text().unwrap_or("the game gave no reason").replace('\0', "")
}

impl<'a, 't> Call<'_, 'a, 't> {
    fn leaf(&mut self) -> Result<&mut Leaf<'a, 't, Host>> {
        match &mut self.caller {
            Caller::Leaf(leaf) => Ok(leaf),
            Caller::Action(action) => Ok(action),
            _ => Err("only a leaf can do that, and this is a query or a command".into()),
        }
    }
}

type CallPointer<'p, 'c, 'a, 't> = Option<&'p mut Call<'c, 'a, 't>>;

fn with_leaf(
    call: CallPointer<'_, '_, '_, '_>,
    work: impl FnOnce(&mut Leaf<'_, '_, Host>) -> Result,
) -> bool {
    guarded(|| work(call.ok_or("`call` is NULL")?.leaf()?))
}

fn give(out: &Out<CValue>, value: &Value) -> Result {
    out.put(lend_result(|loans| loans.value(value)));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn tw_answer(call: CallPointer<'_, '_, '_, '_>, value: In<CValue>) -> bool {
    guarded(|| {
        let call = call.ok_or("`call` is NULL")?;
        // Few games will look at what this returns, so the agent is told too.
        call.mistake = None;
        call.answer = values::read(&value)
            .inspect_err(|why| call.mistake = Some(format!("in the game's answer, {why}")))?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_get(call: CallPointer<'_, '_, '_, '_>, key: Text, out: Out<CValue>) -> bool {
    with_leaf(call, |leaf| give(&out, &leaf.get(key.get("key")?)))
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_set(call: CallPointer<'_, '_, '_, '_>, key: Text, value: In<CValue>) -> bool {
    with_leaf(call, |leaf| {
        leaf.set(key.get("key")?, values::read(&value)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_recall(
    call: CallPointer<'_, '_, '_, '_>,
    name: Text,
    out: Out<CValue>,
) -> bool {
    with_leaf(call, |leaf| give(&out, &leaf.recall(name.get("name")?)))
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_remember(
    call: CallPointer<'_, '_, '_, '_>,
    name: Text,
    value: In<CValue>,
) -> bool {
    with_leaf(call, |leaf| {
        leaf.remember(name.get("name")?, values::read(&value)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_event(
    call: CallPointer<'_, '_, '_, '_>,
    name: Text,
    out: Out<CValue>,
) -> bool {
    with_leaf(call, |leaf| match leaf.event(name.get("name")?) {
        Some(Value::Nil) => give(&out, &true.into()),
        payload => give(&out, payload.unwrap_or(&Value::Nil)),
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_emit(
    call: CallPointer<'_, '_, '_, '_>,
    name: Text,
    payload: In<CValue>,
    to_group: bool,
) -> bool {
    with_leaf(call, |leaf| {
        let send = if to_group { Leaf::emit_group } else { Leaf::emit };
        send(leaf, name.get("name")?, values::read(&payload)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_profile(call: CallPointer<'_, '_, '_, '_>, out: Out<CValue>) -> bool {
    with_leaf(call, |leaf| give(&out, leaf.profile()))
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_clock(
    call: CallPointer<'_, '_, '_, '_>,
    out_time: Out<f64>,
    out_dt: Out<f64>,
) -> bool {
    with_leaf(call, |leaf| {
        out_time.put(leaf.time());
        out_dt.put(leaf.dt());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_random(call: CallPointer<'_, '_, '_, '_>, out: Out<f64>) -> bool {
    with_leaf(call, |leaf| {
        out.put(leaf.random());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_call_command(
    call: CallPointer<'_, '_, '_, '_>,
    name: Text,
    args: In<CValue>,
    count: u32,
    out: Out<i32>,
) -> bool {
    guarded(|| {
        let Caller::Action(action) = &mut call.ok_or("`call` is NULL")?.caller else {
            return Err("only an action can issue a command".into());
        };
        // SAFETY: the count came with it.
        let args = unsafe { args.slice(count as usize, "args") }?;
        let args = args.iter().map(CValue::to_value).collect::<Result<Vec<_>>>()?;
        out.put(status_number(action.command(name.get("name")?, &args).into()));
        Ok(())
    })
}
