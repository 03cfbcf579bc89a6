//! One effect on the stage, through all its versions.
//!
//! A version is `starting` until its first frame is good, and then replaces the `running` one.
//! Whenever there is neither, the last good version starts again from the history.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::builder::{Build, keep_building};
use super::history::{History, Retired};
use super::log::Log;
use super::watch::Watch;
use crate::effect::files::Readings;
use crate::effect::{Inputs, Keys, Mouse, Problem, Saved};
use crate::geometry::Size;
use crate::runner::{Carried, Drawn, Event, Launch, Picture, Remark, Runner};

/// The running version waits this long for a new one, so that no frame is lost between them.
const HOLD: Duration = Duration::from_millis(100);
/// A new version waits this long for the running one's last frame and state.
const PATIENCE: Duration = Duration::from_millis(250);
const EVENTS_AN_UPDATE: usize = 128;

struct Version {
    runner: Runner,
    begun: Instant,
    /// How long it ran before it was last retired.
    ran: Duration,
    /// Whether it is what the files hold now.
    is_latest: bool,
}

pub(super) struct Act {
    launch: Launch,
    /// For the next frame. Presses, scrolling and `dt` gather here until it is requested.
    inputs: Inputs,
    wants_frame: bool,
    /// When a reload fell due.
    reload: Option<Instant>,
    running: Option<Version>,
    starting: Option<Version>,
    history: History,
    watch: Watch,
    carried: Carried,
    /// Whether the carried state is that of the carried picture.
    state_is_fresh: bool,
    builds: Option<Receiver<Build>>,
    pub is_building: bool,
    build_error: Option<Problem>,
    error: Option<Problem>,
    /// How many frames it has drawn, and the time that the last one took.
    pub frames: u64,
    pub took: Duration,
}

impl Act {
    pub fn new(launch: Launch, inputs: Inputs) -> Self {
        Self {
            builds: launch.spec.has_crates().then(|| keep_building(launch.spec.clone())),
            is_building: false,
            build_error: None,
            launch,
            inputs,
            wants_frame: false,
            reload: Some(Instant::now()),
            running: None,
            starting: None,
            history: History::default(),
            watch: Watch::default(),
            carried: Carried::default(),
            state_is_fresh: true,
            error: None,
            frames: 0,
            took: Duration::ZERO,
        }
    }

    pub fn name(&self) -> String {
        self.launch.spec.name.clone()
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.carried.picture.as_ref()
    }

    pub fn error(&self) -> Option<&Problem> {
        self.build_error.as_ref().or(self.error.as_ref())
    }

    pub fn time(&self) -> f64 {
        self.inputs.time
    }

    /// Lets time pass, and asks for a frame. Time stands still until there is a picture.
    pub fn advance(&mut self, seconds: f64) {
        if self.picture().is_some() {
            self.inputs.dt += seconds;
            self.set_time(self.inputs.time + seconds);
        }
    }

    pub fn seek(&mut self, seconds: f64) {
        self.set_time((self.inputs.time + seconds).max(0.0));
        // A version that failed at one time may work at another.
        if self.running.is_none() {
            self.reload = Some(Instant::now());
        }
    }

    /// From time 0, with a black canvas and no state.
    pub fn restart(&mut self, log: &mut Log) {
        self.retire();
        self.inputs.time = 0.0;
        self.carried.saved = Saved::new();
        self.start_latest(&Carried::default(), log);
    }

    pub fn resize(&mut self, size: Size) {
        self.wants_frame |= std::mem::replace(&mut self.inputs.size, size) != size;
    }

    pub fn feel(&mut self, keys: Keys, mouse: Mouse) {
        let pressed = self.inputs.keys.pressed | keys.pressed;
        // A tap that falls between two frames is held for one.
        self.inputs.keys = Keys { held: keys.held | pressed, pressed };
        let scroll = [0, 1].map(|axis| self.inputs.mouse.scroll[axis] + mouse.scroll[axis]);
        self.inputs.mouse = Mouse { scroll, ..mouse };
    }

    /// Does what is due, and never waits.
    pub fn update(&mut self, log: &mut Log) {
        self.hear_builder(log);
        self.hear_running(log);
        self.hear_starting(log);
        if self.watch.sees_change() {
            self.reload.get_or_insert_with(Instant::now);
        }
        let is_settled =
            self.running.as_ref().is_none_or(|version| !version.runner.is_drawing() && self.state_is_fresh);
        if self.reload.is_some_and(|due| is_settled || due.elapsed() > PATIENCE) {
            self.start_latest(&self.carried.clone(), log);
        }
        if self.running.is_none() && self.starting.is_none() {
            self.fall_back(log);
        }
        let is_held = self.starting.as_ref().is_some_and(|version| version.begun.elapsed() < HOLD);
        let is_idle = self.running.as_ref().is_some_and(|version| !version.runner.is_drawing());
        if (self.wants_frame || self.reload.is_some()) && is_idle && !is_held {
            let inputs = self.take_inputs();
            if let Some(version) = &mut self.running {
                version.runner.request(inputs, self.reload.is_some());
            }
        }
    }

    fn set_time(&mut self, time: f64) {
        let length = self.running.as_ref().and_then(|version| version.runner.length);
        self.inputs.time = length.map_or(time, |length| time % length);
        self.wants_frame = true;
    }

    fn take_inputs(&mut self) -> Inputs {
        let inputs = self.inputs.clone();
        (self.inputs.dt, self.inputs.keys.pressed, self.inputs.mouse.scroll) = (0.0, 0, [0.0; 2]);
        self.wants_frame = false;
        inputs
    }

    fn start(&mut self, carried: &Carried, pinned: Readings, is_latest: bool) -> Result<(), Problem> {
        self.starting = None;
        let mut runner = Runner::start(&self.launch, true, self.inputs.clone(), carried, pinned)?;
        runner.request(self.take_inputs(), true);
        self.starting = Some(Version { runner, begun: Instant::now(), ran: Duration::ZERO, is_latest });
        Ok(())
    }

    fn start_latest(&mut self, carried: &Carried, log: &mut Log) {
        self.reload = None;
        if self.launch.spec.has_crates() {
            return;
        }
        self.running.iter_mut().for_each(|version| version.is_latest = false);
        match self.start(carried, Readings::new(), true) {
            Ok(()) => self.watch = Watch::default(),
            Err(problem) => self.report(problem, true, log),
        }
    }

    fn fall_back(&mut self, log: &mut Log) {
        let Some((readings, own_state)) = self.history.next_try() else { return };
        let carried =
            Carried { picture: self.carried.picture.clone(), saved: own_state.unwrap_or(&self.carried.saved).clone() };
        if let Err(problem) = self.start(&carried, readings.clone(), false) {
            self.history.try_failed(&self.carried.saved);
            self.report(problem, false, log);
        }
    }

    fn hear_builder(&mut self, log: &mut Log) {
        let Some(build) = self.builds.as_ref().and_then(|builds| builds.try_recv().ok()) else { return };
        self.is_building = matches!(build, Build::Begun);
        match build {
            Build::Begun => {}
            Build::Ended(Ok(spec)) => {
                // The watch sees a library change, but not move.
                if !spec.libraries().eq(self.launch.spec.libraries()) {
                    self.reload = Some(Instant::now());
                }
                (self.launch.spec, self.build_error) = (spec, None);
            }
            Build::Ended(Err(problem)) => log.error(self.build_error.insert(problem)),
        }
    }

    fn hear_running(&mut self, log: &mut Log) {
        let Some(version) = &mut self.running else { return };
        match version.listen(&mut self.watch, log) {
            Ok(None) => {}
            Ok(Some(drawn)) => self.show(drawn),
            Err(problem) => {
                let is_latest = self.running.take().is_some_and(|version| version.is_latest);
                self.report(problem, is_latest, log);
            }
        }
    }

    fn hear_starting(&mut self, log: &mut Log) {
        let Some(mut version) = self.starting.take() else { return };
        match version.listen(&mut self.watch, log) {
            Ok(None) => self.starting = Some(version),
            Ok(Some(drawn)) => {
                if version.is_latest {
                    self.accept(&version.runner, log);
                } else {
                    version.ran = self.history.take();
                }
                self.retire();
                self.running = Some(version);
                self.show(drawn);
            }
            Err(problem) => {
                if !version.is_latest {
                    self.history.try_failed(&self.carried.saved);
                }
                self.report(problem, version.is_latest, log);
            }
        }
    }

    fn accept(&mut self, runner: &Runner, log: &mut Log) {
        if self.error.take().is_some() || self.picture().is_some() {
            log.remark(format!("reloaded {}", self.name()));
        }
        if self.picture().is_none() {
            runner.stray_turn(&self.inputs.turns).into_iter().for_each(|problem| log.warning(&problem));
        }
    }

    fn retire(&mut self) {
        if let Some(Version { mut runner, begun, ran, .. }) = self.running.take() {
            let (readings, saved) = (std::mem::take(&mut runner.readings), self.carried.saved.clone());
            self.history.push(Retired { readings, saved, ran: ran + begun.elapsed() });
        }
    }

    fn show(&mut self, drawn: Drawn) {
        self.state_is_fresh = drawn.saved.is_some();
        self.carried.picture = Some(drawn.picture);
        self.carried.saved = drawn.saved.unwrap_or_else(|| std::mem::take(&mut self.carried.saved));
        (self.frames, self.took) = (self.frames + 1, drawn.took);
        // A turn is tied to the default that it overrode, and ends when the source has another.
        for knob in self.running.iter().filter(|version| version.is_latest).flat_map(|version| &version.runner.knobs) {
            let turn = self.inputs.turns.get_mut(&knob.name);
            if turn.is_some_and(|turn| *turn.default.get_or_insert(knob.default) != knob.default) {
                self.inputs.turns.remove(&knob.name);
            }
        }
    }

    /// An older version's trouble does not hide the error in what the files hold now.
    fn report(&mut self, problem: Problem, is_latest: bool, log: &mut Log) {
        if is_latest || self.error.is_none() {
            log.error(&problem);
            self.error = Some(problem);
        }
    }
}

impl Version {
    fn listen(&mut self, watch: &mut Watch, log: &mut Log) -> Result<Option<Drawn>, Problem> {
        let mut outcome = Ok(None);
        for _ in 0..EVENTS_AN_UPDATE {
            outcome = match self.runner.poll() {
                Ok(Some(Event::Drawn(drawn))) => Ok(Some(drawn)),
                Ok(Some(event)) => {
                    match event {
                        Event::Remark(Remark::Print(line)) => log.print(line),
                        Event::Remark(Remark::Warning(problem)) => log.warning(&problem),
                        _ => {}
                    }
                    continue;
                }
                Ok(None) => Ok(None),
                Err(problem) => Err(problem),
            };
            break;
        }
        if self.is_latest {
            watch.extend(&self.runner.readings);
        }
        outcome
    }
}
