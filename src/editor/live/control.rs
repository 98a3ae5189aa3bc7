//! Passes what a person does at the transport bar or the table on to the worker.

use std::time::Instant;

use tickwright_arena::{Manner, MatchSetup};

use super::Live;
use super::stopwatch::Touch;
use crate::editor::worker::{Intervention, LuaRequest, Request, Seek, Stride};

/// A use of the transport bar or the table.
#[derive(Clone, Debug)]
pub enum Control {
    Playing(bool),
    Step,
    Speed(f32),
    Deal(MatchSetup),
    Move(String),
    /// Submits a move that is known not to be legal, so that the world says why.
    Refused(String),
    /// Notes what a person's pointer is doing while they think.
    Touch(Touch),
    Watch(usize),
    /// Rewinds to the moment being looked at, and plays from there.
    PlayOn,
    /// Sends a request of the debugger's. Most of these pause the match first.
    Debug(Request),
}

impl Live {
    pub fn control(&mut self, control: Control) {
        match control {
            Control::Playing(playing) => self.set_playing(playing),
            Control::Step => self.debug(Request::Seek(Seek::Forward(Stride::Tick))),
            Control::Debug(request) => self.debug(request),
            Control::PlayOn => {
                self.playing = true;
                self.worker.send(Request::Rewind(Some(self.speed)));
            }
            Control::Speed(speed) => {
                self.speed = speed;
                self.set_playing(self.playing);
            }
            Control::Deal(setup) => self.deal(setup),
            Control::Move(notation) => {
                let manner = self.stopwatch.stop(Instant::now());
                self.submit_move(notation, manner);
                // Someone who makes a move expects an answer.
                self.set_playing(true);
            }
            Control::Refused(notation) => self.submit_move(notation, Manner::default()),
            Control::Touch(touch) => self.stopwatch.note(touch, Instant::now()),
            Control::Watch(seat) => self.watch(seat),
        }
    }

    fn set_playing(&mut self, playing: bool) {
        self.playing = playing;
        self.worker.send(Request::Play(playing.then_some(self.speed)));
    }

    fn debug(&mut self, request: Request) {
        let plays_on = matches!(
            request,
            Request::Follow(_)
                | Request::Lua(LuaRequest::OpenFault | LuaRequest::Level(_))
                | Request::Intervene(Intervention::Answer { .. })
        );
        if self.playing && !plays_on {
            self.set_playing(false);
        }
        self.is_opened |= matches!(
            request,
            Request::OpenReplay(_) | Request::OpenGame { .. } | Request::Attach { .. }
        );
        self.worker.send(request);
    }

    fn deal(&mut self, mut setup: MatchSetup) {
        // A scenario is restarted as it is, and left by any other change.
        if setup != self.setup {
            setup.scenario = None;
            if !setup.all_players().eq(self.setup.all_players()) {
                setup.watched = None;
            }
        }
        self.spec = self.worlds.spec(&setup.world).ok().cloned();
        self.setup = setup.clone();
        self.is_opened = false;
        self.worker.send(Request::Start(setup));
        self.watch(self.find_seat(|seat| self.tree_in(seat).is_some()).unwrap_or(0));
    }

    fn submit_move(&self, notation: String, manner: Manner) {
        let seat = self.person_to_move().unwrap_or(0);
        self.worker.send(Request::Move { seat, notation, manner });
    }

    fn watch(&mut self, seat: usize) {
        self.watched = seat;
        self.worker.send(Request::Watch(seat));
    }
}
