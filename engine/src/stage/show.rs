//! The stage's loop: paces the acts, obeys the keys, and puts the picture in the window.

use std::io;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::act::Act;
use super::controls::{Command, HELP};
use super::log::{Log, Tone};
use super::overlay::{Corner, Panel};
use super::screen::Screen;
use super::screenshot;
use super::window::Window;
use crate::effect::{Inputs, Problem, Turns};
use crate::runner::Launch;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// How often keys and files are looked at.
const POLL: Duration = Duration::from_millis(4);
/// A still picture is shown again this often, since minifb does not say when it was covered.
const REFRESH: Duration = Duration::from_millis(200);
const METER_PERIOD: Duration = Duration::from_millis(500);

pub struct Programme {
    /// At least one.
    pub effects: Vec<Launch>,
    pub turns: Turns,
    /// Seconds until the next effect.
    pub every: Option<f64>,
    /// Seconds that a change of effect takes.
    pub fade: f64,
    pub fullscreen: bool,
}

/// All that the window's picture depends on.
#[derive(PartialEq)]
struct Composition {
    /// The index and frame count of the act, and of the one that is fading out.
    acts: [Option<(usize, u64)>; 2],
    panels: Vec<Panel>,
}

struct Show {
    window: Window,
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
    shows_help: bool,
    shows_meter: bool,
    meter: Meter,
    screenshots: Vec<JoinHandle<io::Result<String>>>,
    screen: Screen,
    /// The knobs that flags turn, until all acts have had the time to declare them.
    unchecked: Vec<String>,
    shown: Option<(Instant, Composition)>,
}

/// Plays until the user quits.
pub fn play(window: Window, programme: Programme) -> Result<(), Problem> {
    let Programme { effects, turns, every, fade, fullscreen } = programme;
    let inputs = Inputs::unattended(0.0, FRAME.as_secs_f64(), window.size(), turns);
    let mut show = Show {
        screen: Screen::new(window.size()),
        window,
        log: Log::new(),
        acts: effects.into_iter().map(|launch| Act::new(launch, inputs.clone())).collect(),
        current: 0,
        on_for: 0.0,
        leaving: None,
        is_fading: false,
        every,
        fade,
        paused: false,
        shows_help: false,
        shows_meter: false,
        meter: Meter { since: Instant::now(), frames: 0, reading: String::new() },
        screenshots: Vec::new(),
        unchecked: inputs.turns.keys().cloned().collect(),
        shown: None,
    };
    show.bring_on(0);
    if fullscreen {
        show.obey(Command::Fullscreen);
    }
    let outcome = show.run();
    show.report_screenshots(true);
    show.log.close();
    outcome
}

impl Show {
    fn run(&mut self) -> Result<(), Problem> {
        let mut last_tick = Instant::now();
        loop {
            let (commands, keys, mouse) = self.window.take_input();
            if !commands.into_iter().all(|command| self.obey(command)) {
                return Ok(());
            }
            if !self.paused {
                self.acts[self.current].feel(keys, mouse);
            }
            // Time moves in whole frames, so that motion is even however late this thread wakes.
            let elapsed = FRAME * last_tick.elapsed().div_duration_f64(FRAME) as u32;
            if !elapsed.is_zero() {
                last_tick += elapsed;
                self.tick(elapsed.as_secs_f64());
            }
            for act in &mut self.acts {
                act.update(&mut self.log);
            }
            self.report_screenshots(false);
            self.present()?;
            thread::park_timeout(FRAME.saturating_sub(last_tick.elapsed()).min(POLL));
        }
    }

    fn tick(&mut self, seconds: f64) {
        for index in self.leaving.into_iter().chain([self.current]) {
            self.acts[index].resize(self.window.size());
            if !self.paused {
                self.acts[index].advance(seconds);
            }
        }
        self.check_knobs();
        self.meter.read(&self.acts[self.current]);
        if !self.paused {
            self.on_for += seconds;
        }
        if self.on_for >= self.fade || self.paused && self.on_for == 0.0 {
            (self.leaving, self.is_fading) = (None, false);
        }
        if self.every.is_some_and(|every| self.on_for >= every) {
            self.obey(Command::Next);
        }
    }

    /// Returns whether the show goes on.
    fn obey(&mut self, command: Command) -> bool {
        let (count, act) = (self.acts.len(), &mut self.acts[self.current]);
        match command {
            Command::Help => self.shows_help ^= true,
            Command::Meter => self.shows_meter ^= true,
            Command::Previous => self.bring_on((self.current + count - 1) % count),
            Command::Next => self.bring_on((self.current + 1) % count),
            Command::Pause => self.paused ^= true,
            Command::Seek(seconds) => act.seek(seconds),
            Command::Step => act.advance(FRAME.as_secs_f64()),
            Command::Restart => act.restart(FRAME.as_secs_f64(), &mut self.log),
            Command::Fullscreen => self.window.toggle_fullscreen().unwrap_or_else(|problem| self.log.warning(&problem)),
            Command::Screenshot => {
                self.screenshots.extend(act.picture().map(|picture| screenshot::take(picture, self.window.size())))
            }
            Command::Quit => return false,
        }
        true
    }

    fn bring_on(&mut self, index: usize) {
        self.acts[self.current].feel(Default::default(), Default::default());
        if self.is_fading {
            self.screen.fade_from_mixture(self.acts[self.current].picture(), self.old_part());
        }
        self.leaving = Some(self.current).filter(|&leaving| leaving != index && !self.is_fading);
        self.is_fading = self.current != index;
        (self.current, self.on_for) = (index, 0.0);
        self.meter.restart(&self.acts[index]);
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

    fn report_screenshots(&mut self, wait: bool) {
        for screenshot in self.screenshots.extract_if(.., |thread| wait || thread.is_finished()) {
            match screenshot.join().unwrap_or(Err(io::ErrorKind::Other.into())) {
                Ok(name) => self.log.notice(format!("wrote {name}")),
                Err(error) => self.log.warning(&Problem::new(format!("cannot write a screenshot: {}", error.kind()))),
            }
        }
    }

    fn panels(&self) -> Vec<Panel> {
        let act = &self.acts[self.current];
        let mut status = Vec::new();
        if self.shows_meter || self.paused {
            let state = if self.paused { "paused" } else { &self.meter.reading };
            status.push((Tone::Plain, format!("{state}  {:7.2} s", act.time())));
        }
        status.extend(act.is_building.then(|| (Tone::Quiet, "building".into())));
        let help = HELP.lines().filter(|_| self.shows_help).map(|line| (Tone::Plain, line.into())).collect();
        let panels = [(Corner::TopLeft, self.log.recent()), (Corner::TopRight, status), (Corner::Middle, help)];
        let panels = panels.into_iter().map(|(corner, lines)| Panel { corner, lines });
        panels.chain(act.error().map(Panel::of_error)).collect()
    }

    fn present(&mut self) -> Result<(), Problem> {
        let size = self.window.size();
        let acts = [Some(self.current), self.leaving].map(|index| index.map(|index| (index, self.acts[index].frames)));
        let composition = Composition { acts, panels: self.panels() };
        // New words wait for the frame that is on its way.
        let is_due = |(time, shown): &(Instant, Composition)| {
            let age = time.elapsed();
            shown.acts[0] != acts[0] || age > REFRESH || age > FRAME * 3 / 2 && *shown != composition
        };
        if !self.shown.as_ref().is_none_or(is_due) {
            return Ok(());
        }
        self.screen.resize(size);
        if let Some(leaving) = self.leaving {
            self.screen.fade_from(self.acts[leaving].picture());
        }
        let pixels = self.screen.compose(self.acts[self.current].picture(), self.old_part(), &composition.panels);
        self.shown = Some((Instant::now(), composition));
        self.window.present(pixels, size)
    }
}

struct Meter {
    since: Instant,
    frames: u64,
    reading: String,
}

impl Meter {
    fn restart(&mut self, act: &Act) {
        (self.since, self.frames) = (Instant::now(), act.frames);
    }

    fn read(&mut self, act: &Act) {
        if self.since.elapsed() >= METER_PERIOD {
            let rate = (act.frames - self.frames) as f64 / self.since.elapsed().as_secs_f64();
            self.reading = format!("{rate:2.0} fps  {:4.1} ms", act.took.as_secs_f64() * 1e3);
            self.restart(act);
        }
    }
}
