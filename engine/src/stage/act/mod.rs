//! One effect on the stage, through all its versions.
//!
//! A version is `starting` until its first frame is good, and then replaces the `running` one.
//! Whenever none is running, the history starts the last good one again.

mod feed;

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::builder::{Build, keep_building};
use super::history::History;
use super::log::Log;
use super::version::Version;
use super::watch::Watch;
use crate::effect::files::{Readings, Wanted};
use crate::effect::{Inputs, Problem, Saved, Timing};
use crate::runner::{Carried, Drawn, Launch, Picture, Runner};

/// The running version waits for a new one, so that no frame is lost between them: this long, and
/// as long again as it took to start itself.
const HOLD: Duration = Duration::from_millis(100);
/// A new version waits this long for the running one's last frame and state.
const PATIENCE: Duration = Duration::from_millis(250);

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
    /// The editor's text, which stands in for its file, and the last that drew a frame.
    draft: Readings,
    good_draft: Option<Arc<[u8]>>,
    pub timing: Timing,
    /// Where time wraps.
    pub length: Option<f64>,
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
    pub fn new(launch: Launch, mut inputs: Inputs) -> Self {
        inputs.turns = launch.saved_turns.clone().into_iter().chain(inputs.turns).collect();
        Self {
            draft: Readings::new(),
            good_draft: None,
            timing: Timing { audio: launch.cues.audio.clone(), ..Timing::default() },
            length: None,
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

    pub fn runner(&self) -> Option<&Runner> {
        self.running.as_ref().map(|version| &version.runner)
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

    pub fn seek_to(&mut self, time: f64) {
        self.set_time(time.max(0.0));
        // A version that failed at one time may work at another.
        if self.running.is_none() && self.starting.is_none() {
            self.reload = Some(Instant::now());
        }
    }

    /// From time 0, with a black canvas and no state.
    pub fn restart(&mut self, dt: f64, log: &mut Log) {
        self.retire();
        (self.inputs.time, self.inputs.dt) = (0.0, dt);
        self.carried.saved = Saved::new();
        self.start_latest(&Carried::default(), log);
    }

    pub fn run_draft(&mut self, file: Wanted, text: Arc<[u8]>) {
        self.draft.insert(file, Ok(Some(text)));
        self.reload.get_or_insert_with(Instant::now);
    }

    pub fn is_starting(&self) -> bool {
        self.starting.is_some()
    }

    pub fn take_good_draft(&mut self) -> Option<Arc<[u8]>> {
        self.good_draft.take()
    }

    /// Does what is due, and never waits.
    pub fn update(&mut self, log: &mut Log) {
        self.hear_builder(log);
        self.hear_running(log);
        self.hear_starting(log);
        if self.watch.sees_change(self.error.is_some()) {
            self.reload.get_or_insert_with(Instant::now);
        }
        let is_settled =
            self.running.as_ref().is_none_or(|version| version.runner.drawing_for().is_none() && self.state_is_fresh);
        if self.reload.is_some_and(|due| is_settled || due.elapsed() > PATIENCE) {
            self.start_latest(&self.carried.clone(), log);
        }
        let hold = HOLD + self.running.as_ref().and_then(|version| version.start_up).unwrap_or_default();
        let is_held = self.starting.as_ref().is_some_and(|version| version.begun.elapsed() < hold);
        if self.running.is_none()
            && !is_held
            && let Some((version, drawn)) = self.history.rescue(&self.launch, &self.inputs, &self.carried, log)
        {
            self.take_inputs();
            self.running = Some(version);
            self.show(drawn);
        }
        let is_idle = self.running.as_ref().is_some_and(|version| version.runner.drawing_for().is_none());
        if (self.wants_frame || self.reload.is_some()) && is_idle && !is_held {
            let inputs = self.take_inputs();
            if let Some(version) = &mut self.running {
                version.runner.request(inputs, self.reload.is_some());
            }
        }
    }

    fn set_time(&mut self, time: f64) {
        self.inputs.time = self.length.map_or(time, |length| time % length);
        self.wants_frame = true;
    }

    fn take_inputs(&mut self) -> Inputs {
        let inputs = self.inputs.clone();
        (self.inputs.dt, self.inputs.keys.pressed, self.inputs.mouse.scroll) = (0.0, 0, [0.0; 2]);
        self.wants_frame = false;
        inputs
    }

    fn start_latest(&mut self, carried: &Carried, log: &mut Log) {
        self.reload = None;
        if self.launch.spec.has_crates() {
            return;
        }
        self.running.iter_mut().for_each(|version| version.is_latest = false);
        self.starting = None;
        match Version::start(&self.launch, &self.inputs, carried, self.draft.clone()) {
            Ok(version) => {
                (self.starting, self.watch) = (Some(Version { is_latest: true, ..version }), Watch::default())
            }
            Err(problem) => self.report(problem, true, log),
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
        let Some(mut version) = self.running.take() else { return };
        match self.listen(&mut version, log) {
            Ok(drawn) => {
                self.running = Some(version);
                drawn.into_iter().for_each(|drawn| self.show(drawn));
            }
            Err(problem) => {
                self.report(problem, version.is_latest, log);
                self.history.push_failed(version.retire(&self.carried.saved));
            }
        }
    }

    fn hear_starting(&mut self, log: &mut Log) {
        let Some(mut version) = self.starting.take() else { return };
        match self.listen(&mut version, log) {
            Ok(None) => self.starting = Some(version),
            Ok(Some(drawn)) => {
                let draft = self.draft.keys().find_map(|file| version.runner.readings.get(file));
                self.good_draft = draft.and_then(|contents| contents.clone().ok()?);
                if self.error.take().is_some() || self.picture().is_some() {
                    log.remark(format!("reloaded {}", self.name()));
                }
                if self.picture().is_none() {
                    version.runner.unknown_saved_knobs().iter().for_each(|problem| log.warning(problem));
                }
                self.retire();
                self.running = Some(version);
                self.show(drawn);
            }
            Err(problem) => self.report(problem, true, log),
        }
    }

    fn listen(&mut self, version: &mut Version, log: &mut Log) -> Result<Option<Drawn>, Problem> {
        let outcome = version.listen(|| self.take_inputs(), log);
        if version.is_latest {
            self.watch.extend(version.runner.readings.iter().filter(|(file, _)| !self.draft.contains_key(file)));
        }
        outcome
    }

    /// A version that is stuck in a frame is not worth keeping.
    fn retire(&mut self) {
        self.history.call_off();
        let is_stuck =
            |version: &Version| version.runner.drawing_for().is_some_and(|time| time > PATIENCE + self.took * 2);
        if let Some(version) = self.running.take().filter(|version| !is_stuck(version)) {
            self.history.push(version.retire(&self.carried.saved));
        }
    }

    fn show(&mut self, drawn: Drawn) {
        self.state_is_fresh = drawn.saved.is_some();
        self.carried.picture = Some(drawn.picture);
        self.carried.saved = drawn.saved.unwrap_or_else(|| std::mem::take(&mut self.carried.saved));
        (self.frames, self.took) = (self.frames + 1, drawn.took);
        self.running.iter().for_each(|version| self.timing.clone_from(&version.runner.timing));
        // A turn is tied to the default that it overrode, and ends when the source has another.
        for knob in self.running.iter().filter(|version| version.is_latest).flat_map(|version| &version.runner.knobs) {
            if let Some(turn) = self.inputs.turns.get_mut(&knob.name)
                && *turn.default.get_or_insert(knob.default) != knob.default
            {
                *turn = knob.turned_to(knob.default);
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
