//! One effect on the stage, through all its versions.
//!
//! A version is `starting` until its first frame is good, and then replaces the `running` one.
//! Whenever none is running, the history starts the last good one again.

mod inputs;
mod stand_in;

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, UNIX_EPOCH};

use adit_engine::effect::{Audio, Inputs, MadeSound, SavedState, Timing};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, FilesRead};
use adit_engine::scenes::Scene;

use super::adaptive::Adaptive;
use super::builder::{Build, keep_building};
use super::history::{Attempt, History};
use super::log::Log;
use super::version::Version;
use crate::clock::Clock;
use crate::runner::{Drawn, Handover, Launch, Picture, Runner};
use crate::watch::Watch;

/// The running version waits for a new one, so that no frame is lost between them: this long, and
/// as long again as it took to start itself.
const HOLD: Duration = Duration::from_millis(100);
/// A new version waits this long for the running one's last frame and state.
const LAST_FRAME_WAIT: Duration = Duration::from_millis(250);

pub(super) struct LiveEffect {
    pub launch: Launch,
    clock: Clock,
    /// For the next frame. Presses, scrolling and `dt` gather here until it is requested.
    inputs: Inputs,
    wants_frame: bool,
    pub adaptive: Option<Adaptive>,
    /// When a reload fell due.
    reload: Option<Instant>,
    running: Option<Version>,
    /// Counts the versions that have been the running one.
    pub version: u64,
    starting: Option<Version>,
    stand_in: Option<Attempt>,
    history: History,
    watch: Watch,
    /// The editor's texts, which stand in for their files, and the last that drew a frame.
    draft: FilesRead,
    good_drafts: Option<FilesRead>,
    pub timing: Timing,
    /// Where time wraps.
    pub length: Option<f64>,
    /// It ends there, and does not wrap.
    pub plays_once: bool,
    handover: Handover,
    /// Whether the carried state is that of the carried picture.
    state_is_fresh: bool,
    builds: Option<Receiver<Build>>,
    pub is_building: bool,
    build_error: Option<Error>,
    error: Option<Error>,
    /// How many frames it has drawn, and the time that the last one took.
    pub frames: u64,
    pub took: Duration,
    /// What it has made with its frames, until that is taken.
    pub sound: Vec<MadeSound>,
}

impl LiveEffect {
    pub fn new(launch: Launch, clock: Clock, mut inputs: Inputs) -> Self {
        inputs.knob_values = launch.knob_values_with(&inputs.knob_values);
        Self {
            draft: FilesRead::new(),
            good_drafts: None,
            timing: Timing { audio: launch.timing_flags.audio.clone().map(Audio::File), ..Timing::default() },
            length: None,
            plays_once: false,
            builds: (!launch.spec.unbuilt.is_empty()).then(|| keep_building(launch.spec.clone(), launch.builder)),
            is_building: false,
            build_error: None,
            launch,
            inputs,
            wants_frame: false,
            adaptive: None,
            reload: Some(clock.now()),
            running: None,
            version: 0,
            starting: None,
            stand_in: None,
            history: History::new(clock.clone()),
            watch: Watch::default(),
            handover: Handover::default(),
            state_is_fresh: true,
            error: None,
            frames: 0,
            took: Duration::ZERO,
            sound: Vec::new(),
            clock,
        }
    }

    pub fn name(&self) -> String {
        self.launch.spec.name.clone()
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.handover.picture.as_ref()
    }

    pub fn error(&self) -> Option<&Error> {
        self.build_error.as_ref().or(self.error.as_ref())
    }

    pub fn runner(&self) -> Option<&Runner> {
        self.running.as_ref().map(|version| &version.runner)
    }

    pub fn time(&self) -> f64 {
        self.inputs.time
    }

    pub fn has_ended(&self) -> bool {
        self.plays_once
            && (self.length.is_some_and(|length| self.time() >= length) || self.failure_to_start().is_some())
    }

    /// Time stands still until there is a picture, so such an effect would never end.
    pub fn failure_to_start(&self) -> Option<&Error> {
        self.error().filter(|_| self.picture().is_none() && !self.is_reloading() && !self.is_building)
    }

    pub fn scenes(&self) -> &[Scene] {
        self.runner().map_or(&[], |runner| &runner.scenes)
    }

    /// Lets time pass, and asks for a frame. Time stands still until there is a picture.
    pub fn advance(&mut self, seconds: f64) {
        if self.picture().is_some() {
            self.inputs.dt += seconds;
            self.set_time(self.inputs.time + seconds);
        }
    }

    pub fn seek_to(&mut self, time: f64) {
        self.set_time(time.max(0.0));
        // A version that failed at one time may work at another.
        if self.running.is_none() && self.starting.is_none() {
            self.reload = Some(self.clock.now());
        }
    }

    /// From time 0, with a black canvas and no state.
    pub fn restart(&mut self, dt: f64, log: &mut Log) {
        self.retire();
        self.inputs.time = 0.0;
        self.inputs.dt = dt;
        self.handover.saved = SavedState::new();
        self.start_latest(true, log);
    }

    pub fn run_draft(&mut self, file: FileRequest, text: Arc<[u8]>) {
        self.draft.insert(file, Ok(Some(text)));
        self.reload.get_or_insert(self.clock.now());
    }

    pub fn is_starting(&self) -> bool {
        self.starting.is_some()
    }

    /// Whether a new version is due, or starting.
    pub fn is_reloading(&self) -> bool {
        self.reload.is_some() || self.is_starting()
    }

    /// Whether any of its versions is loading or drawing.
    pub fn is_busy(&self) -> bool {
        let older = self.history.starting().chain(self.stand_in.iter().map(|attempt| &attempt.version));
        self.running.iter().chain(&self.starting).chain(older).any(|version| version.runner.is_busy())
    }

    pub fn take_good_drafts(&mut self) -> Option<FilesRead> {
        self.good_drafts.take()
    }

    /// Those that its latest version has found.
    pub fn files(&self) -> impl Iterator<Item = &FileRequest> {
        self.watch.found().chain(self.draft.keys())
    }

    /// The last that the running version has given.
    pub fn warning(&self) -> Option<&Error> {
        self.running.as_ref()?.warning.as_ref()
    }

    /// Does what is due, and never waits.
    pub fn update(&mut self, log: &mut Log) {
        self.poll_builder(log);
        self.poll_running(log);
        self.poll_starting(log);
        self.poll_stand_in(log);
        if self.watch.sees_change(self.clock.now(), self.error.is_some()) {
            self.reload.get_or_insert(self.clock.now());
        }
        let is_settled =
            self.running.as_ref().is_none_or(|version| version.runner.drawing_for().is_none() && self.state_is_fresh);
        if self.reload.is_some_and(|due| is_settled || self.clock.since(due) > LAST_FRAME_WAIT) {
            self.start_latest(false, log);
        }
        let hold = HOLD + self.running.as_ref().and_then(|version| version.start_up).unwrap_or_default();
        let is_held = self.starting.as_ref().is_some_and(|version| version.age() < hold);
        if self.running.is_none()
            && !is_held
            && let Some((version, drawn)) = self.history.fall_back(&self.launch, &self.inputs, &self.handover, log)
        {
            self.take_inputs();
            self.running = Some(version);
            self.version += 1;
            self.show(drawn);
        }
        let is_idle = self.running.as_ref().is_some_and(|version| version.runner.drawing_for().is_none());
        if (self.wants_frame && !self.has_ended() || self.reload.is_some()) && is_idle && !is_held {
            let inputs = self.take_inputs();
            if let Some(version) = &mut self.running {
                version.runner.request(inputs, self.reload.is_some());
            }
        }
    }

    fn set_time(&mut self, time: f64) {
        self.inputs.time = self.length.filter(|_| !self.plays_once).map_or(time, |length| time % length);
        self.wants_frame = true;
    }

    fn take_inputs(&mut self) -> Inputs {
        let inputs = Inputs { date: UNIX_EPOCH.elapsed().ok().map(|time| time.as_secs()), ..self.inputs.clone() };
        self.inputs.dt = 0.0;
        self.inputs.keys.pressed = 0;
        self.inputs.mouse.scroll = [0.0; 2];
        self.wants_frame = false;
        inputs
    }

    fn start_latest(&mut self, is_afresh: bool, log: &mut Log) {
        self.reload = None;
        if !self.launch.spec.unbuilt.is_empty() {
            return;
        }
        if let Some(version) = &mut self.running {
            version.is_latest = false;
        }
        self.starting = None;
        let handover = if is_afresh { &Handover::default() } else { &self.handover };
        match Version::start(&self.launch, &self.clock, &self.inputs, handover, self.draft.clone()) {
            Ok(mut version) => {
                version.is_latest = true;
                self.starting = Some(version);
                self.watch = Watch::default();
            }
            Err(error) => self.report(error, true, log),
        }
    }

    fn poll_builder(&mut self, log: &mut Log) {
        let Some(build) = self.builds.as_ref().and_then(|builds| builds.try_recv().ok()) else { return };
        self.is_building = matches!(build, Build::Begun);
        match build {
            Build::Begun => {}
            Build::Ended(Ok(spec)) => {
                // The watch sees a library change, but not move.
                if spec != self.launch.spec {
                    self.reload = Some(self.clock.now());
                }
                self.launch.spec = spec;
                self.build_error = None;
            }
            Build::Ended(Err(error)) => log.error(self.build_error.insert(error)),
        }
    }

    fn poll_running(&mut self, log: &mut Log) {
        let Some(mut version) = self.running.take() else { return };
        match self.listen(&mut version, log) {
            Ok(drawn) => {
                self.running = Some(version);
                match drawn {
                    // The stand-in has shown later times than this frame's.
                    Some(_) if self.stand_in.take().is_some() => self.wants_frame = true,
                    Some(drawn) => self.show(drawn),
                    None => {}
                }
            }
            Err(error) => {
                self.report(error, version.is_latest, log);
                if let Some(stand_in) = self.stand_in.take() {
                    self.running = Some(self.history.settle_on(stand_in));
                    self.version += 1;
                } else {
                    self.history.push_failed(version.retire(&self.handover.saved));
                }
            }
        }
    }

    fn poll_starting(&mut self, log: &mut Log) {
        let Some(mut version) = self.starting.take() else { return };
        match self.listen(&mut version, log) {
            Ok(None) => self.starting = Some(version),
            Ok(Some(drawn)) => {
                let mut drafts = version.runner.files_read.clone();
                drafts.retain(|file, _| self.draft.contains_key(file));
                self.good_drafts = Some(drafts);
                if self.error.take().is_some() || self.picture().is_some() {
                    log.terminal_only(format!("reloaded {}", self.name()));
                }
                if self.picture().is_none() {
                    version.runner.unknown_saved_knobs().iter().for_each(|error| log.warning(error));
                }
                self.retire();
                self.running = Some(version);
                self.version += 1;
                self.show(drawn);
            }
            Err(error) => self.report(error, true, log),
        }
    }

    fn listen(&mut self, version: &mut Version, log: &mut Log) -> Result<Option<Drawn>, Error> {
        let outcome = version.listen(|| self.take_inputs(), log);
        if version.is_latest && !self.launch.spec.is_guest {
            self.watch.extend(version.runner.files_read.iter().filter(|(file, _)| !self.draft.contains_key(file)));
        }
        outcome
    }

    /// A version that is stuck in a frame is not worth keeping. A guest may only be waiting for a core.
    fn retire(&mut self) {
        self.history.cancel_fallback();
        self.stand_in = None;
        let is_stuck =
            |version: &Version| version.runner.drawing_for().is_some_and(|time| time > LAST_FRAME_WAIT + self.took * 2);
        if let Some(version) = self.running.take().filter(|version| self.launch.spec.is_guest || !is_stuck(version)) {
            version.runner.leave_slots(&self.handover);
            self.history.push(version.retire(&self.handover.saved));
        }
    }

    fn show(&mut self, drawn: Drawn) {
        if let Some(adaptive) = &mut self.adaptive
            && !drawn.picture.is_fixed()
            && drawn.picture.size() == self.inputs.size
        {
            adaptive.note(drawn.took, self.clock.now());
        }
        self.state_is_fresh = drawn.saved.is_some();
        self.handover.picture = Some(drawn.picture);
        self.handover.saved = drawn.saved.unwrap_or_else(|| std::mem::take(&mut self.handover.saved));
        self.frames += 1;
        self.took = drawn.took;
        self.sound.extend(drawn.sound);
        if let Some(version) = &self.running {
            self.timing.clone_from(&version.runner.timing);
        }
        // When the script gives a knob another default, the value that the user set is dropped.
        for knob in self.running.iter().filter(|version| version.is_latest).flat_map(|version| &version.runner.knobs) {
            if let Some(turn) = self.inputs.knob_values.get_mut(&knob.name)
                && *turn.default.get_or_insert(knob.default) != knob.default
            {
                *turn = knob.turned_to(knob.default);
            }
        }
    }

    /// An older version's error does not hide the error in what the files hold now.
    fn report(&mut self, error: Error, is_latest: bool, log: &mut Log) {
        if is_latest || self.error.is_none() {
            log.error(&error);
            self.error = Some(error);
        }
    }
}
