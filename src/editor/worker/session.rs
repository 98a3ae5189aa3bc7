//! The project as the worker has it, and each request.

use std::path::Path;
use std::time::{Duration, Instant};

use tickwright_arena::lab::Lab;
use tickwright_arena::replay::{Recorder, Replay};
use tickwright_arena::{Arena, Cancel, Error, MatchSetup, TICK, Worlds, scenario};
use tickwright_runtime::{FileKind, Sources};

use super::checking::Checking;
use super::game::{Line, LiveMatch, Pace};
use super::outside::Outside;
use super::testing::Testing;
use super::{Attention, Event, LuaRequest, Request, Seek};
use crate::disk::{recordings, replays};
use crate::editor::model::Files;
use crate::project;

/// How long a move stays on the table before the next, at normal speed.
const MOVE_PAUSE: Duration = Duration::from_millis(900);
/// The most thinking that is played back for one move, in seconds.
const LONGEST_THOUGHT: f64 = 120.0;
/// How often an attached game is listened to.
const POLLING: Duration = Duration::from_millis(30);

pub(super) struct Session<'a> {
    worlds: Worlds,
    emit: &'a dyn Fn(Event),
    cancel: Cancel,
    latest: Option<Arena>,
    setup: Option<MatchSetup>,
    game: Option<LiveMatch<'a>>,
    outside: Option<Outside<'a>>,
    attention: Attention,
    speed: Option<f32>,
    watched: usize,
    step_due: Option<Instant>,
    /// What came of a move that has been made, and is not shown until its thinking has been played back.
    withheld: Option<Pace>,
    checking: Checking,
    /// There is none while a script does not parse.
    testing: Option<Testing>,
}

impl<'a> Session<'a> {
    pub fn new(worlds: Worlds, emit: &'a dyn Fn(Event), cancel: Cancel) -> Self {
        Self {
            worlds,
            emit,
            cancel,
            latest: None,
            setup: None,
            game: None,
            outside: None,
            attention: Attention::default(),
            speed: None,
            watched: 0,
            step_due: None,
            withheld: None,
            checking: Checking::default(),
            testing: None,
        }
    }

    /// Gives the time at which there is next something to do without being asked.
    pub fn due(&self) -> Option<Instant> {
        let polled = self
            .outside
            .as_ref()
            .filter(|outside| outside.is_attached())
            .map(|_| Instant::now() + POLLING);
        self.step_due
            .into_iter()
            .chain(self.testing.as_ref().and_then(Testing::due))
            .chain(polled)
            .min()
    }

    pub fn handle(&mut self, request: Request) {
        if !matches!(request, Request::Load { .. } | Request::Attend(_) | Request::Watch(_)) {
            self.withheld = None;
        }
        if let Err(why) = self.try_handle(request) {
            (self.emit)(Event::Told(Err(why)));
        }
        self.show();
    }

    fn try_handle(&mut self, request: Request) -> Result<(), String> {
        let request = match self.outside.as_mut().zip(self.latest.as_ref()) {
            Some((outside, arena)) => outside.handle(request, arena, &mut self.game)?,
            None => Some(request),
        };
        let Some(request) = request else { return Ok(()) };
        match request {
            Request::Attach { address, token } => {
                self.drop_match();
                self.speed = None;
                (self.emit)(Event::NoMatch("No agent is being watched yet.".to_owned()));
                self.outside = Some(Outside::attach(address, token, self.emit));
            }
            Request::Load { disk, files } => self.load(disk, &files),
            Request::Start(setup) => {
                self.detach();
                self.setup = Some(setup);
                self.deal();
            }
            Request::Play(speed) => {
                let was_paused = std::mem::replace(&mut self.speed, speed).is_none();
                self.schedule(if was_paused { Duration::ZERO } else { MOVE_PAUSE / 2 });
            }
            Request::Watch(seat) => {
                self.watched = seat;
                if let Some(game) = &mut self.game {
                    game.watched = seat.min(game.replay().setup().seats() - 1);
                }
            }
            Request::FollowSeat(seat) => {
                if let Some(game) = &mut self.game {
                    game.follow_seat(seat)?;
                }
            }
            Request::Attend(attention) => self.attend(attention),
            Request::Caption(text) => (self.emit)(Event::Caption(text)),
            Request::OpenScenario(path) => {
                let (verdict, recorder) = scenario::run(
                    self.latest.as_ref().ok_or("the project is still loading")?,
                    &path,
                );
                let recorder = recorder.ok_or_else(|| verdict.failures.join("\n"))?;
                let seat = first_with_a_tree(recorder.replay(), 0);
                let game = self.begin(Line::Live(Box::new(recorder)));
                game.watched = seat;
                game.seek(Seek::To(verdict.moment), &Default::default());
                game.open_fault()?;
            }
            Request::OpenReplay(file) if recordings::is_recording(&file) => {
                self.open_recording(&file)?
            }
            Request::OpenReplay(link) => {
                let (file, moves) = replays::follow(&link);
                let replay = replays::read(file)
                    .map_err(|error| format!("{error:#}"))?
                    .in_worlds(&self.worlds);
                let mover =
                    moves.checked_sub(1).and_then(|last| Some(replay.moves().nth(last)?.1.seat));
                self.view(replay, mover.unwrap_or(0), moves);
            }
            Request::OpenGame { batch, sources, old, pairing, game, side, moves } => {
                let lab = Lab::new(&project::arena(&self.worlds, &sources));
                let mut lab = old.iter().fold(lab, Lab::with_old);
                lab.brake = self.cancel.clone();
                let replay = lab
                    .record(&batch, pairing, game, side)
                    .map_err(|error| error.to_string())?
                    .replay()
                    .clone();
                let seat = batch.lineup(pairing, game).seat_of(side);
                self.view(replay, seat, moves);
            }
            Request::Lua(request) => self.handle_lua(request)?,
            #[cfg(test)]
            Request::Panic => panic!("on purpose"),
            request => return self.handle_in_game(request),
        }
        Ok(())
    }

    fn attend(&mut self, attention: Attention) {
        let needs_counting = attention.wants_coverage && !self.attention.wants_coverage;
        if let Some((testing, arena)) =
            self.testing.as_mut().zip(self.latest.as_ref()).filter(|_| needs_counting)
        {
            *testing = Testing::start(arena, true);
        }
        self.attention = attention;
    }

    /// Lets the debugger run the ticks of a game that is not ours again.
    fn lend_record(&mut self) {
        if let Some((outside, game)) = self.outside.as_ref().zip(self.game.as_mut()) {
            outside.lend_record(game);
        }
    }

    fn handle_lua(&mut self, request: LuaRequest) -> Result<(), String> {
        self.lend_record();
        let game = self.game.as_mut().ok_or("there is no match")?;
        // A match that is waiting on a fault goes on once that is mended.
        if !matches!(request, LuaRequest::Evaluate(_))
            && self.step_due.take().is_some()
            && !game.is_at_present()
        {
            self.speed = None;
            (self.emit)(Event::Paused);
        }
        game.handle_lua(request, &self.attention)
    }

    fn refresh_watches(&mut self) {
        let is_stale = |game: &LiveMatch<'_>| {
            let is_running_elsewhere =
                self.outside.as_ref().is_some_and(Outside::is_running) && game.is_at_present();
            !is_running_elsewhere && game.has_stale_watches(&self.attention)
        };
        if self.withheld.is_none() && self.game.as_ref().is_some_and(is_stale) {
            self.lend_record();
            if let Some(game) = &mut self.game {
                game.refresh_watches(&self.attention);
            }
        }
    }

    fn open_recording(&mut self, file: &Path) -> Result<(), String> {
        let outside = self.outside.insert(Outside::open(file, &mut self.game, self.emit)?);
        self.setup = None;
        self.speed = None;
        self.step_due = None;
        (self.emit)(Event::Paused);
        // The project's own manifest may be newer than the recording's.
        let world = &outside.manifest().world;
        if self.latest.iter().flat_map(Arena::manifests).all(|known| known.world != *world) {
            (self.emit)(Event::Described(Box::new(outside.manifest().clone())));
        }
        let tree = self.game.as_ref().and_then(|game| root_file(game.replay(), 0));
        self.show();
        (self.emit)(Event::ReplayOpened(tree));
        // The timeline says so if the tick of a fault cannot be run again.
        self.handle_lua(LuaRequest::OpenFault).ok();
        Ok(())
    }

    /// Shows a replay after so many moves, watching this seat if it is a tree's.
    fn view(&mut self, replay: Replay, seat: usize, moves: usize) {
        let seat = first_with_a_tree(&replay, seat);
        let moment = moves
            .checked_sub(1)
            .map_or(0, |last| replay.moves().nth(last).map_or(replay.end(), |(at, _)| at));
        let tree = root_file(&replay, seat);
        let game = self.begin(Line::Recorded(Box::new(replay)));
        game.watched = seat;
        game.seek(Seek::To(moment), &Default::default());
        self.show();
        (self.emit)(Event::ReplayOpened(tree));
    }

    /// Plays the match a step on, or shows the move that was being thought about.
    fn step(&mut self) {
        let Some(game) = &mut self.game else { return };
        let pondered = self.withheld.take();
        let before = game.at();
        let pace = pondered.unwrap_or_else(|| game.advance(&self.attention.breakpoints));
        if let Some((seat, manner)) = game.pondering().filter(|_| game.at() != before) {
            self.withheld = Some(pace);
            self.schedule(Duration::from_secs_f64(manner.seconds.min(LONGEST_THOUGHT)));
            return (self.emit)(Event::Pondering(seat, manner));
        }
        match pace {
            Pace::Moved if pondered.is_none() => self.schedule(MOVE_PAUSE),
            Pace::Moved | Pace::Thinking | Pace::Interrupted => self.schedule(TICK),
            Pace::Pause => {
                self.speed = None;
                (self.emit)(Event::Paused);
            }
            Pace::Waiting => {}
        }
        self.show();
    }

    fn handle_in_game(&mut self, request: Request) -> Result<(), String> {
        let (game, arena) =
            self.game.as_mut().zip(self.latest.as_ref()).ok_or("there is no match")?;
        match request {
            Request::Move { seat, notation, manner } => game.submit(seat, &notation, manner)?,
            Request::Follow(agent) => game.follow(agent as usize)?,
            Request::Seek(seek) => game.seek(seek, &self.attention.breakpoints),
            Request::Rewind(speed) => {
                self.speed = None;
                game.rewind(arena).inspect_err(|_| (self.emit)(Event::Paused))?;
                self.speed = speed;
            }
            Request::Analyse(search) => game.analyse(&search)?,
            Request::SwitchLines => game.switch_lines(arena)?,
            Request::ForgetOldLine => game.forget_old_line(),
            Request::Intervene(intervention) => game.intervene(intervention, arena)?,
            Request::Capture(expect) => (self.emit)(Event::Captured(scenario::capture(
                arena,
                game.replay(),
                game.subject().ok_or("no tree has moved yet")?,
                &expect,
            )?)),
            Request::SaveReplay(file) => {
                replays::write(&file, game.replay()).map_err(|error| format!("{error:#}"))?;
                (self.emit)(Event::Told(Ok(format!("wrote {}", file.display()))));
            }
            _ => {}
        }
        self.schedule(MOVE_PAUSE);
        Ok(())
    }

    pub fn do_what_is_due(&mut self) {
        if let Some((outside, arena)) = self.outside.as_mut().zip(self.latest.as_ref()) {
            if outside.poll(&mut self.game, arena.sources(), &self.attention.breakpoints) {
                self.show();
            } else {
                outside.send_status();
            }
        }
        if self.step_due.take_if(|due| *due <= Instant::now()).is_some() {
            self.step();
        } else if let Some((testing, arena)) = self.testing.as_mut().zip(self.latest.as_ref())
            && let Some(event) = testing.next(arena)
        {
            (self.emit)(event);
        }
        self.refresh_watches();
    }

    fn drop_match(&mut self) {
        self.game = None;
        self.setup = None;
        self.step_due = None;
    }

    /// Ends the match after a panic, since it may be in any state.
    pub fn abandon(&mut self, cause: &str) {
        self.drop_match();
        self.detach();
        (self.emit)(Event::NoMatch(format!(
            "The match ended on {cause}. Your work is safe. Restart to play again."
        )));
    }

    fn schedule(&mut self, pause: Duration) {
        // In real time the beat goes on, whatever is done between two ticks.
        let spec = self.game.as_ref().and_then(|game| game.replay().spec());
        if let Some((speed, spec)) = self.speed.zip(spec.filter(|spec| spec.is_real_time())) {
            let next = Instant::now() + spec.tick().div_f32(speed.max(0.01));
            self.step_due = Some(self.step_due.map_or(next, |due| due.min(next)));
            return;
        }
        self.step_due = self.speed.map(|speed| Instant::now() + pause.div_f32(speed.max(0.01)));
    }

    fn load(&mut self, disk: Sources, files: &Files) {
        let sources = files.laid_over(disk);
        if self.latest.as_ref().is_some_and(|arena| *arena.sources() == sources) {
            return;
        }
        let is_edit =
            self.latest.as_ref().is_some_and(|old| differ_in_code(old.sources(), &sources));
        let arena = self.latest.insert(project::arena(&self.worlds, &sources));
        // The next version of the project then loads only the rules that have changed.
        self.worlds = arena.worlds().clone();
        let checked = self.checking.check(arena, files);
        self.testing = checked
            .unparsed
            .is_none()
            .then(|| Testing::start(arena, self.attention.wants_coverage));
        (self.emit)(Event::Checked(Box::new(checked)));
        (self.emit)(Event::Testing(scenario::paths(&sources).map(str::to_owned).collect()));
        match (&mut self.outside, &mut self.game) {
            (Some(outside), game) => outside.reload(arena, is_edit, game),
            (_, Some(game)) => game.reload(arena),
            _ => self.deal(),
        }
        // A match that was waiting on a fault goes on.
        if self.step_due.is_none() {
            self.schedule(TICK);
        }
    }

    fn deal(&mut self) {
        let (Some(arena), Some(setup)) = (&self.latest, &self.setup) else { return };
        let mut forced = Vec::new();
        if let Some(mut last) = self.game.take().filter(|last| last.fed().is_none()) {
            forced.extend((0..last.replay().setup().seats()).map(|seat| last.forced(seat)));
        }
        let why = match Recorder::new(arena, setup) {
            Ok(recorder) => {
                let game = self.begin(Line::Live(Box::new(recorder)));
                // Like a breakpoint, a force lasts until it is lifted. It goes with its tree, if that has left the seat.
                for (seat, nodes) in forced.into_iter().enumerate() {
                    for (node, succeeds) in nodes {
                        game.force(seat, &node, Some(succeeds)).ok();
                    }
                }
                return;
            }
            Err(Error::Files(errors)) => {
                let first = errors
                    .diagnostics()
                    .first()
                    .map(|first| format!("{}: {}", first.file(), first.message()));
                format!(
                    "The game will be dealt once this is mended.\n{}",
                    first.unwrap_or_default()
                )
            }
            Err(other) => crate::text::words::capitalised(&other.to_string()),
        };
        (self.emit)(Event::NoMatch(why));
    }

    fn detach(&mut self) {
        if self.outside.take().is_some() {
            (self.emit)(Event::Attached(None));
        }
    }

    fn begin(&mut self, line: Line) -> &mut LiveMatch<'a> {
        self.detach();
        self.schedule(MOVE_PAUSE);
        self.game.insert(LiveMatch::new(line, self.watched, self.emit, self.cancel.clone()))
    }

    fn show(&mut self) {
        if self.outside.as_ref().is_some_and(|outside| !outside.is_running()) {
            self.lend_record();
        }
        if let Some(game) = self.game.as_mut().filter(|_| self.withheld.is_none()) {
            let mut frame = game.frame(&self.attention);
            if let Some(outside) = &mut self.outside {
                outside.complete(&mut frame, game);
            }
            (self.emit)(Event::Frame(Box::new(frame)));
        }
        if let Some(outside) = &mut self.outside {
            outside.send_status();
        }
    }
}

fn root_file(replay: &Replay, seat: usize) -> Option<String> {
    Some(replay.tree(0, seat)?.nodes.first()?.file.to_string())
}

/// Whether two versions of a project differ in a tree or a script.
fn differ_in_code(old: &Sources, new: &Sources) -> bool {
    [FileKind::Tree, FileKind::Script].into_iter().any(|kind| old.files(kind).ne(new.files(kind)))
}

/// Gives a seat that a tree sits in, trying `wanted` before the others.
fn first_with_a_tree(replay: &Replay, wanted: usize) -> usize {
    [wanted]
        .into_iter()
        .chain(0..replay.setup().seats())
        .find(|&seat| replay.tree(0, seat).is_some())
        .unwrap_or(0)
}
