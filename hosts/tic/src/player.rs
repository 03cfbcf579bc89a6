//! Runs a cart as an effect. Whatever the stage's rate, a cart ticks at 60 Hz.

use std::rc::Rc;
use std::time::{Duration, Instant};

use adit_engine::canvas::scale;
use adit_engine::effect::{Context, Effect, Inputs, Keys, MadeSound, Report, SavedState, Spec};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, has_ending};
use adit_engine::geometry::Size;

use crate::cart::Cart;
use crate::console::Console;
use crate::kind::is_cart;
use crate::machine::memory::{PERSISTENT, PERSISTENT_BYTES};
use crate::machine::{BORDER_ROWS, Controls, HEIGHT, Picture, WIDTH};
use crate::sound::{Synth, TICK_SAMPLES};

const RATE: f64 = 60.0;
/// On the stage, a cart that needs longer than this to catch up skips ticks, and `time()` goes on.
const CATCHING_UP: Duration = Duration::from_millis(8);
/// The sound goes on through so many skipped ticks.
const LONGEST_HELD_SOUND: u64 = 30;
/// The owner of `pmem` in [`SavedState`].
const SAVED: &str = "tic pmem";
/// Where `tstamp` starts with no clock: the first second of the year 2000.
const FIXED_DATE: u64 = 946_684_800;
/// In the order of TIC-80's codes, from 1. Caps Lock and Ctrl never reach an effect.
const KEY_CODES: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 minus equal leftbracket \
                         rightbracket backslash semicolon apostrophe backquote comma period slash space tab enter \
                         backspace delete insert pageup pagedown home end up down left right capslock ctrl shift alt";

struct Player {
    console: Console,
    synth: Synth,
    context: Rc<Context>,
    name: String,
    /// It follows another version, and so counts its time from its own first frame.
    is_reload: bool,
    /// The time of the last frame, and the tick to run next.
    progress: Option<(f64, u64)>,
    tick_took: Duration,
    /// Those of frames in which no tick was due.
    unseen_keys: u64,
    unseen_scroll: [f64; 2],
}

pub(crate) fn load(spec: &Spec, context: &Rc<Context>, saved: &SavedState) -> Result<Option<Box<dyn Effect>>, Error> {
    let cart = match (&spec.path, context.builtins.script(&format!("{}.lua", spec.name))) {
        (Some(path), _) => {
            let contents = context.read(&FileRequest::Script(path.clone()));
            let bytes = contents.and_then(|bytes| bytes.ok_or("no such file".into())).map_err(Error::new);
            bytes.and_then(|bytes| Cart::read(&bytes, has_ending(path, "tic")))
        }
        (None, Some(built_in)) if is_cart(built_in) => Cart::read(built_in.as_bytes(), false),
        (None, _) => return Ok(None),
    };
    let cart = cart.map_err(|error| error.in_file(&spec.name))?;
    context.timeline.demo.borrow_mut().title = cart.title();
    let console = Console::new(cart, context.limits);
    if let Some(numbers) = saved.get(SAVED).filter(|numbers| numbers.len() == PERSISTENT_BYTES) {
        console.machine().memory.write(PERSISTENT, numbers);
    }
    Ok(Some(Box::new(Player {
        console,
        synth: Synth::new(),
        context: context.clone(),
        name: spec.name.clone(),
        is_reload: !saved.is_empty(),
        progress: None,
        tick_took: Duration::ZERO,
        unseen_keys: 0,
        unseen_scroll: [0.0; 2],
    })))
}

fn screen_size() -> Size {
    Size::clamped(WIDTH as usize, HEIGHT as usize)
}

impl Player {
    /// The tick to go on from, if time has run on. After a jump, the cart goes on from the tick that is `due`.
    fn next_tick(&mut self, inputs: &Inputs, due: u64) -> u64 {
        match self.progress {
            Some((time, next)) if (time + inputs.dt - inputs.time).abs() < 1e-4 => return next,
            Some((time, _)) if inputs.time < time && self.console.machine().has_exited => {
                self.context.timeline.demo.borrow_mut().length = None;
                self.console.restart(due);
            }
            Some(_) => self.console.first_frame = self.console.first_frame.min(due),
            None if self.is_reload => self.console.first_frame = due,
            None => {}
        }
        due
    }

    fn controls(&mut self, inputs: &Inputs) -> Controls {
        let held = inputs.keys.held | std::mem::take(&mut self.unseen_keys);
        let is_down = |name| held != 0 && Keys::any_bit(name).is_some_and(|bit| held & bit != 0);
        let mut codes = (1..).zip(KEY_CODES.split(' ')).filter(|&(_, name)| is_down(name)).map(|(code, _)| code);
        let pointer = self.context.pointer(screen_size());
        Controls {
            keys: std::array::from_fn(|_| codes.next().unwrap_or(0)),
            pointer: [pointer.x as i32, pointer.y as i32],
            mouse_buttons: inputs.mouse.buttons,
            scroll: std::mem::take(&mut self.unseen_scroll).map(|steps| steps.round() as i32),
        }
    }

    fn tick(&mut self, frame: u64, inputs: &Inputs) -> Result<(), Error> {
        let begun = Instant::now();
        let controls = self.controls(inputs);
        self.console.machine().spectrum = inputs.spectrum.clone();
        self.console.machine().date = inputs.date.unwrap_or(FIXED_DATE + frame / RATE as u64);
        let outcome = self.console.tick(frame, controls);
        self.console.machine().traces.drain(..).for_each(|line| self.context.print(&line));
        self.tick_took = begun.elapsed();
        outcome.map_err(|error| error.in_file(&self.name))
    }

    /// Music from `--audio` takes its place.
    fn play_sound(&mut self, frame: u64) {
        if !self.context.has_audio_flag()
            && let Some(samples) = self.synth.play(&self.console.machine().sound.heard)
        {
            let first = frame.saturating_mul(TICK_SAMPLES as u64);
            (self.context.report)(Report::Sound(MadeSound { first, samples: samples.into() }));
        }
    }

    fn show(&self, size: Size) {
        let Picture { pixels, border } = &self.console.machine().picture;
        let mut canvas = self.context.canvas.borrow_mut();
        let target = canvas.pixels_to_draw(true);
        scale::fit_with_bars(pixels, screen_size(), target, size, |row| {
            border[(row + BORDER_ROWS as isize).clamp(0, border.len() as isize - 1) as usize]
        });
    }
}

impl Effect for Player {
    fn frame(&mut self) -> Result<(), Error> {
        let inputs = self.context.inputs.borrow().clone();
        let due = (inputs.time * RATE + 1e-3) as u64;
        let next = self.next_tick(&inputs, due);
        self.progress = Some((inputs.time, due + 1));
        self.unseen_keys |= inputs.keys.pressed;
        self.unseen_scroll = [0, 1].map(|axis| self.unseen_scroll[axis] + inputs.mouse.scroll[axis]);

        let more_ticks = CATCHING_UP.div_duration_f64(self.tick_took).min(RATE) as u64;
        let first = if self.context.live { next.max(due.saturating_sub(more_ticks)) } else { next };
        for frame in next.max(first.saturating_sub(LONGEST_HELD_SOUND))..=due {
            if self.console.machine().has_exited {
                break;
            } else if frame >= first {
                self.tick(frame, &inputs)?;
            }
            self.play_sound(frame);
        }
        if self.console.machine().has_exited {
            self.context.timeline.demo.borrow_mut().length.get_or_insert((due + 1) as f64 / RATE);
        }
        if inputs.is_seen {
            self.show(inputs.size);
        }
        Ok(())
    }

    fn save(&mut self) -> SavedState {
        let numbers = self.console.machine().memory.part(PERSISTENT, PERSISTENT_BYTES).to_vec();
        SavedState::from([(SAVED.into(), numbers)])
    }
}
