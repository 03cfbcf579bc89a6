//! The stage's loop, which paces the acts. `keys` shares out the user's input, and `view` fills the window.

mod keys;
mod view;

use std::thread;
use std::time::{Duration, Instant};

use super::act::Act;
use super::commands::Command;
use super::desk::Desk;
use super::errands::Errands;
use super::knob_panel::KnobPanel;
use super::log::{Log, print_unkept};
use super::meter::Meter;
use super::remote::Remote;
use super::soundtrack::Soundtrack;
use super::sync::Sync;
use super::tapping::Taps;
use super::{Programme, interruption};
use crate::display::Window;
use crate::effect::{Inputs, Problem};
use view::View;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// How often keys and files are looked at.
const POLL: Duration = Duration::from_millis(4);

struct Show {
    window: Window,
    view: View,
    log: Log,
    acts: Vec<Act>,
    current: usize,
    /// Seconds since the current act came on.
    on_for: f64,
    /// The act that is fading out, while it still moves.
    leaving: Option<usize>,
    is_fading: bool,
    every: Option<f64>,
    fade: f64,
    paused: bool,
    /// The effects of a set share the music, and so its time.
    shares_time: bool,
    meter: Meter,
    errands: Errands,
    /// The knobs that flags turn, until all acts have had the time to declare them.
    unchecked: Vec<String>,
    soundtrack: Soundtrack,
    taps: Taps,
    sync: Sync,
    knobs: KnobPanel,
    remote: Remote,
    desk: Option<Desk>,
}

/// Plays until the user quits, or the display is lost.
pub fn play(window: Window, programme: Programme) -> Result<(), Problem> {
    let Programme { effects, turns, every, fade, fullscreen, outside, editing } = programme;
    let desk = editing.map(|editing| Desk::open(editing, effects[0].spec.is_dweet_file())).transpose()?;
    if desk.is_some() {
        interruption::hold();
    }
    let (mut log, shares_time) = (Log::new(), effects.len() > 1 && effects[0].cues.audio.is_some());
    let inputs = Inputs::unattended(0.0, FRAME.as_secs_f64(), window.size(), turns);
    let acts: Vec<Act> = effects.into_iter().map(|launch| Act::new(launch, inputs.clone())).collect();
    let mut show = Show {
        remote: Remote::open(&outside, &mut log)?,
        meter: Meter::new(&acts[0]),
        window,
        view: View::default(),
        log,
        acts,
        current: 0,
        on_for: 0.0,
        leaving: None,
        is_fading: false,
        every,
        fade,
        paused: false,
        shares_time,
        errands: Errands::default(),
        unchecked: inputs.turns.keys().cloned().collect(),
        soundtrack: Soundtrack::new(outside.listen),
        taps: Taps::default(),
        sync: Sync::new(outside.rocket),
        knobs: KnobPanel::default(),
        desk,
    };
    show.bring_on(0);
    if fullscreen {
        show.obey(Command::Fullscreen);
    }
    let outcome = show.run();
    let unkept = show.desk.and_then(|desk| desk.close(&mut show.log));
    show.errands.report(true, &mut show.log);
    show.log.close();
    unkept.as_deref().into_iter().for_each(print_unkept);
    interruption::release();
    outcome
}

impl Show {
    fn run(&mut self) -> Result<(), Problem> {
        let mut last_tick = Instant::now();
        while self.take_input()? && !interruption::has_come() {
            // Time moves in whole frames, so that motion is even however late this thread wakes.
            let elapsed = FRAME * last_tick.elapsed().div_duration_f64(FRAME) as u32;
            last_tick += elapsed;
            let mut seconds = elapsed.as_secs_f64();
            if seconds > 0.0 {
                seconds = self.tick(seconds);
            }
            self.hear_outside(seconds);
            for act in &mut self.acts {
                act.update(&mut self.log);
            }
            self.errands.report(false, &mut self.log);
            self.present()?;
            thread::park_timeout(FRAME.saturating_sub(last_tick.elapsed()).min(POLL));
        }
        Ok(())
    }

    /// Returns the seconds that pass for the effect.
    fn tick(&mut self, wall_seconds: f64) -> f64 {
        let act = &self.acts[self.current];
        self.soundtrack.update(act.timing.audio.as_deref(), &mut self.log);
        let mut seconds = 0.0;
        if self.paused || act.picture().is_none() {
            self.soundtrack.pause();
        } else {
            seconds = self.soundtrack.pace(act.time(), wall_seconds);
        }
        for index in self.leaving.into_iter().chain([self.current]) {
            let act = &mut self.acts[index];
            act.length = act.timing.length.filter(|_| !self.shares_time).or(self.soundtrack.length());
            act.resize(self.window.size());
            if !self.paused {
                act.advance(seconds);
            }
        }
        self.check_knobs();
        self.meter.read(&self.acts[self.current]);
        if !self.paused {
            self.on_for += wall_seconds;
        }
        if self.on_for >= self.fade || self.paused && self.on_for == 0.0 {
            (self.leaving, self.is_fading) = (None, false);
        }
        if self.every.is_some_and(|every| self.on_for >= every) {
            self.obey(Command::Next);
        }
        seconds
    }

    fn hear_outside(&mut self, seconds: f64) {
        let chosen = self.knobs.chosen(&self.acts[self.current]).map(|knob| knob.name.clone());
        self.remote.update(&mut self.acts, self.current, chosen.as_deref(), &mut self.log);
        let act = &mut self.acts[self.current];
        self.sync.update(act, &mut self.paused, &mut self.errands, &mut self.log);
        self.desk.iter_mut().for_each(|desk| desk.update(act, &mut self.log));
        let spectrum = self.soundtrack.spectrum(act.time(), seconds);
        self.leaving.into_iter().chain([self.current]).for_each(|index| self.acts[index].set_spectrum(&spectrum));
    }

    fn bring_on(&mut self, index: usize) {
        let (old_part, old) = (self.old_part(), &mut self.acts[self.current]);
        old.feel(Default::default(), Default::default());
        if self.is_fading {
            self.view.screen.fade_from_mixture(old.picture(), old_part, self.window.size());
        }
        if let (time, true) = (old.time(), self.shares_time) {
            self.acts[index].length = self.soundtrack.length();
            self.acts[index].seek_to(time);
        }
        self.leaving = Some(self.current).filter(|&leaving| leaving != index && !self.is_fading);
        self.is_fading = self.current != index;
        (self.current, self.on_for) = (index, 0.0);
        self.meter = Meter::new(&self.acts[index]);
        self.window.set_title(&self.acts[index].name());
    }

    fn old_part(&self) -> f64 {
        if self.is_fading { 1.0 - self.on_for / self.fade } else { 0.0 }
    }

    fn check_knobs(&mut self) {
        let runners: Option<Vec<_>> = self.acts.iter().map(Act::runner).collect();
        for name in self.unchecked.extract_if(.., |_| runners.is_some()) {
            let lacks =
                runners.iter().flatten().map(|runner| runner.lacks_knob(&name).filter(|_| !runner.mentions(&name)));
            lacks.collect::<Option<Vec<_>>>().iter().flatten().take(1).for_each(|problem| self.log.warning(problem));
        }
    }
}
