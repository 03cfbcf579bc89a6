//! The stage's loop, which paces the effects. `keys` shares out the user's input, and `view` fills the window.

mod keys;
mod view;

use std::io::{self, Write};
use std::thread;
use std::time::{Duration, Instant};

use adit_engine::display::Display;
use adit_engine::effect::Inputs;
use adit_engine::error::Error;
use adit_engine::geometry::Size;
use adit_system::signals;

use super::StageOptions;
use super::adaptive::Adaptive;
use super::background_writes::BackgroundWrites;
use super::commands::Command;
use super::editor_session::EditorSession;
use super::knob_panel::KnobPanel;
use super::live_effect::LiveEffect;
use super::log::{Log, print_unkept};
use super::meter::Meter;
use super::remote::Remote;
use super::rocket_sync::RocketSync;
use super::scene_bar::SceneBar;
use super::soundtrack::Soundtrack;
use super::tapping::Taps;
use crate::clock::Clock;
use view::View;

pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// How often keys and files are looked at.
const POLL: Duration = Duration::from_millis(4);

pub struct Show {
    display: Box<dyn Display>,
    clock: Clock,
    last_tick: Instant,
    view: View,
    log: Log,
    effects: Vec<LiveEffect>,
    current: usize,
    /// Seconds since the current effect came on.
    on_for: f64,
    /// The effect that is fading out, while it still moves.
    leaving: Option<usize>,
    is_fading: bool,
    every: Option<f64>,
    fade: f64,
    /// Where the first effect started.
    from: f64,
    paused: bool,
    is_bare: bool,
    is_over: bool,
    picture_size: Option<Size>,
    /// The effects of a set share the music, and so its time.
    shares_time: bool,
    meter: Meter,
    background_writes: BackgroundWrites,
    /// The knobs that flags turn, until all effects have had the time to declare them.
    unchecked: Vec<String>,
    soundtrack: Soundtrack,
    taps: Taps,
    rocket_sync: RocketSync,
    knobs: KnobPanel,
    scene_bar: SceneBar,
    remote: Remote,
    editor_session: Option<EditorSession>,
}

/// Plays until the user quits, or the display is lost.
pub fn play(display: impl Display + 'static, options: StageOptions) -> Result<(), Error> {
    let is_editing = options.editing.is_some();
    let terminal: [Box<dyn Write + Send>; 2] = [Box::new(io::stdout()), Box::new(io::stderr())];
    let mut show = Show::open(Box::new(display), Clock::system(), terminal, options)?;
    if is_editing {
        signals::hold();
    }
    let outcome = show.run();
    show.close();
    signals::release();
    outcome
}

fn cannot_go_on(error: &Error) -> Error {
    Error { message: format!("the demo cannot go on: {}", error.message), ..error.clone() }
}

impl Show {
    /// `terminal` is where prints go, and where all other messages go.
    pub fn open(
        display: Box<dyn Display>,
        clock: Clock,
        terminal: [Box<dyn Write + Send>; 2],
        options: StageOptions,
    ) -> Result<Self, Error> {
        let StageOptions {
            effects,
            knob_values,
            every,
            fade,
            from,
            once,
            is_bare,
            fullscreen,
            picture_size,
            is_adaptive,
            external_inputs,
            editing,
        } = options;
        let editor_session = editing.map(|editing| EditorSession::open(editing, clock.clone())).transpose()?;
        let mut log = Log::new(clock.clone(), terminal);
        let shares_time = effects.len() > 1 && effects[0].timing_flags.audio.is_some();
        let inputs = Inputs::unattended(0.0, FRAME.as_secs_f64(), picture_size.unwrap_or(display.size()), knob_values);
        let mut effects: Vec<_> =
            effects.into_iter().map(|launch| LiveEffect::new(launch, clock.clone(), inputs.clone())).collect();
        for effect in &mut effects {
            effect.plays_once = once;
            effect.adaptive = is_adaptive.then(Adaptive::new);
        }
        effects[0].seek_to(from);
        let mut show = Self {
            remote: Remote::open(&external_inputs, &effects, &mut log)?,
            meter: Meter::new(0, Duration::ZERO, clock.now()),
            last_tick: clock.now(),
            soundtrack: Soundtrack::new(external_inputs.listen, clock.clone()),
            clock,
            display,
            view: View::default(),
            log,
            effects,
            current: 0,
            on_for: 0.0,
            leaving: None,
            is_fading: false,
            every,
            fade,
            from,
            paused: false,
            is_bare,
            is_over: false,
            picture_size,
            shares_time,
            background_writes: BackgroundWrites::default(),
            unchecked: inputs.knob_values.keys().cloned().collect(),
            taps: Taps::default(),
            rocket_sync: RocketSync::new(external_inputs.rocket),
            knobs: KnobPanel::default(),
            scene_bar: SceneBar::default(),
            editor_session,
        };
        show.view.screen.is_adaptive = is_adaptive;
        show.switch_to(0);
        show.name_window();
        if fullscreen {
            show.run_command(Command::Fullscreen);
        }
        Ok(show)
    }

    fn run(&mut self) -> Result<(), Error> {
        while self.step()? && !signals::is_pending() {
            thread::park_timeout(FRAME.saturating_sub(self.clock.since(self.last_tick)).min(POLL));
        }
        Ok(())
    }

    /// Does what is due, and never waits. Returns whether the show goes on.
    pub fn step(&mut self) -> Result<bool, Error> {
        if !self.take_input()? {
            return Ok(false);
        }
        // Time moves in whole frames, so that motion is even however late this thread wakes.
        let elapsed = FRAME * self.clock.since(self.last_tick).div_duration_f64(FRAME) as u32;
        self.last_tick += elapsed;
        let seconds = if elapsed.is_zero() { 0.0 } else { self.tick(elapsed.as_secs_f64()) };
        if self.is_over {
            return self.why_nothing_played().map_or(Ok(false), Err);
        }
        if let Some(error) = self.effects[self.current].error().filter(|_| self.is_bare) {
            return Err(cannot_go_on(error));
        }
        self.poll_outside(seconds);
        for (index, effect) in self.effects.iter_mut().enumerate() {
            effect.update(&mut self.log);
            let sound = std::mem::take(&mut effect.sound);
            if index == self.current {
                self.soundtrack.stream(sound);
            }
        }
        self.background_writes.report(false, &mut self.log);
        self.present()?;
        Ok(true)
    }

    fn why_nothing_played(&self) -> Option<Error> {
        let [effect] = &self.effects[..] else { return None };
        match effect.length.filter(|&length| self.from >= length) {
            Some(length) => Some(Error::new(format!("--from {} is past the end, at {length} s", self.from))),
            None => effect.failure_to_start().map(cannot_go_on),
        }
    }

    /// Whether a runner is loading, drawing or making sound. Its reply will unpark the thread that calls `step`.
    pub fn is_busy(&self) -> bool {
        self.effects.iter().any(LiveEffect::is_busy) || self.soundtrack.is_busy()
    }

    /// Waits for the files that are being written.
    pub fn close(mut self) {
        let unkept = self.editor_session.map(|session| session.close(&mut self.log));
        self.background_writes.report(true, &mut self.log);
        self.log.close();
        unkept.into_iter().flatten().for_each(|text| print_unkept(&text));
    }

    /// Returns the seconds that pass for the effect.
    fn tick(&mut self, wall_seconds: f64) -> f64 {
        let effect = &self.effects[self.current];
        self.soundtrack.update(effect, self.current, &mut self.log);
        let mut seconds = 0.0;
        if self.paused || effect.picture().is_none() {
            self.soundtrack.pause();
        } else {
            seconds = self.soundtrack.pace(effect.time(), wall_seconds);
        }
        for index in self.leaving.into_iter().chain([self.current]) {
            let effect = &mut self.effects[index];
            effect.set_length(effect.timing.length.filter(|_| !self.shares_time).or(self.soundtrack.length()));
            effect.resize(self.picture_size.unwrap_or(self.display.size()));
            if !self.paused {
                effect.advance(seconds);
            }
        }
        self.check_knobs();
        self.meter.read(self.effects[self.current].frames, self.effects[self.current].took, self.clock.now());
        if !self.paused {
            self.on_for += wall_seconds;
        }
        if self.on_for >= self.fade || self.paused && self.on_for == 0.0 {
            self.leaving = None;
            self.is_fading = false;
        }
        let effect = &self.effects[self.current];
        if effect.has_ended() || self.every.is_some_and(|every| self.on_for >= every) {
            let is_last = if self.shares_time { effect.has_ended() } else { self.current + 1 == self.effects.len() };
            self.is_over = effect.plays_once && is_last;
            if !self.is_over {
                self.run_command(Command::Next);
            }
        }
        seconds
    }

    fn poll_outside(&mut self, seconds: f64) {
        let chosen = self.knobs.chosen(&self.effects[self.current]).map(|knob| knob.name.clone());
        self.remote.update(&mut self.effects, self.current, chosen.as_deref(), &mut self.log);
        let effect = &mut self.effects[self.current];
        if !self.is_bare {
            self.rocket_sync.update(effect, &mut self.paused, &mut self.background_writes, &mut self.log);
        }
        if let Some(session) = &mut self.editor_session {
            session.update(effect, &mut self.log);
        }
        self.soundtrack.make_sound(effect, self.current, &mut self.log);
        let spectrum = self.soundtrack.spectrum(effect.time(), seconds);
        self.leaving.into_iter().chain([self.current]).for_each(|index| self.effects[index].set_spectrum(&spectrum));
        self.effects[self.current].set_score(self.soundtrack.score());
    }

    fn switch_to(&mut self, index: usize) {
        let old_part = self.old_part();
        let old = &mut self.effects[self.current];
        old.set_keys_and_mouse(Default::default(), Default::default());
        if self.is_fading {
            self.view.screen.fade_from_mixture(old.picture(), old_part, self.display.size());
        }
        if let (time, true) = (old.time(), self.shares_time) {
            self.effects[index].set_length(self.soundtrack.length());
            self.effects[index].seek_to(time);
        }
        self.leaving = Some(self.current).filter(|&leaving| leaving != index && !self.is_fading);
        self.is_fading = self.current != index;
        self.current = index;
        self.on_for = 0.0;
        self.meter = Meter::new(self.effects[index].frames, self.effects[index].took, self.clock.now());
    }

    fn old_part(&self) -> f64 {
        if self.is_fading { 1.0 - self.on_for / self.fade } else { 0.0 }
    }

    fn check_knobs(&mut self) {
        let runners: Option<Vec<_>> = self.effects.iter().map(LiveEffect::runner).collect();
        let Some(runners) = runners else { return };
        for name in std::mem::take(&mut self.unchecked) {
            // A flag is for whichever effects have its knob, so it is wrong only if none has.
            let errors: Option<Vec<Error>> =
                runners.iter().map(|runner| runner.lacks_knob(&name).filter(|_| !runner.mentions(&name))).collect();
            if let Some([error, ..]) = errors.as_deref() {
                self.log.warning(error);
            }
        }
    }
}
