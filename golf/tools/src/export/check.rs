//! Runs an export in our own browser, beside its script, and compares the pictures and the sound.

use std::fmt;
use std::time::{Duration, Instant};

use adit_dweet::internal::{Dweet, Error as DweetError, Event, Message, Mode};

use super::Exporter;
use crate::compile::{Target, Traits};
use crate::diff::{Picture, RATE};
use crate::error::{Error, Result};
use crate::javascript::on_a_deep_stack;

/// What counts as the same picture.
pub const MATCH: f64 = 0.15;
const PICTURES: u64 = 16;
const USUAL_SECONDS: f64 = 120.0;
const DWITTER: [usize; 2] = [1920, 1080];
/// Frames are run in order up to this many, or for this long.
const MOST_IN_ORDER: u64 = 600;
const TIME_IN_ORDER: Duration = Duration::from_secs(2);
/// The visitor plays for so many frames before each later picture.
const VISIT: u64 = 8;
/// In seconds.
pub const LONGEST_SOUND: f64 = 30.0;
const TIME_FOR_SOUND: Duration = Duration::from_secs(3);
const SOUND_RATE: f64 = 44100.0;
/// In steps of 16 bits.
const SOUND_TOLERANCE: i32 = 2;

const KEYS: &str = "right left up down space a d w s z x 1 2 3 4 5 6 7 8 9 0 b c e f g h i j k l m n o p q r t u v y";

/// Our browser's `Math.random`, for a script whose export draws on that.
const BROWSER_RANDOM: &str = "do local seed = 0 function math.random(low, high) seed = seed + 0x9e3779b9 & 0xffffffff \
    local bits = (seed ~ seed >> 16) * 0x85ebca6b & 0xffffffff bits = (bits ~ bits >> 13) * 0xc2b2ae35 & 0xffffffff \
    local part = (bits ~ bits >> 16) / 2 ^ 32 if not low then return part elseif not high then low, high = 1, low end \
    return math.floor(part * (high - low + 1)) + low end random = math.random end ";

/// As much of Web Audio as an export uses. `nextSamples` gives one block, with left and right in turn.
const AUDIO_DEVICE: &str = "AudioContext = class { resume() {} createScriptProcessor(length) {
    const source = { connect() {} }, sides = [0, 1].map(() => new Float32Array(length));
    globalThis.nextSamples = () => {
      source.onaudioprocess({ outputBuffer: { getChannelData: (side) => sides[side] } });
      return [...sides[0]].flatMap((left, index) => [left, sides[1][index]]).join();
    };
    return source;
  } }";

/// The inputs of one frame.
#[derive(Clone, Default)]
pub struct Cue {
    pub frame: u64,
    pub time: f64,
    pub dt: f64,
    pub held: Vec<&'static str>,
    pub pressed: Vec<&'static str>,
    pub pointer: Option<[f64; 2]>,
    /// Left, middle and right.
    pub buttons: [bool; 3],
}

/// Runs the script itself.
pub trait Player: Send {
    /// `prelude` goes before its first line.
    fn run(&mut self, size: [usize; 2], prelude: &str, work: &mut dyn FnMut(&mut dyn Run) -> Result<()>) -> Result<()>;
}

pub trait Run {
    /// In seconds.
    fn length(&self) -> Option<f64>;
    fn draw(&mut self, cue: &Cue) -> Result<Picture>;
    /// From its start.
    fn sound(&mut self, seconds: f64) -> Result<Vec<[i16; 2]>>;
}

#[derive(Clone, Copy, Default)]
pub struct Compared {
    /// The largest.
    pub distance: f64,
    pub pictures: usize,
    /// Those that were run in order from the start, without the visitor and with.
    pub frames: u64,
    pub input_frames: u64,
    pub samples: usize,
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "in {} pictures it is at most {:.3} from the script", self.pictures, self.distance)?;
        let counts = [
            (self.frames as usize, "frames ran in order"),
            (self.input_frames as usize, "frames had keys and a mouse"),
            (self.samples, "samples of sound agree"),
        ];
        counts.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, what)| write!(f, "; {count} {what}"))
    }
}

fn failure(fault: DweetError) -> Error {
    Error::Mismatch(format!("the export fails where the script does not, so nothing was written: {}", fault.message))
}

struct Check<'a> {
    exporter: &'a Exporter,
    code: &'a str,
    traits: Traits,
    size: [usize; 2],
    compared: Compared,
    /// When the pictures were furthest apart.
    worst: String,
}

struct Pair<'a> {
    page: Dweet,
    script: &'a mut dyn Run,
    last: Cue,
    has_visitor: bool,
}

pub(super) fn compare(exporter: &Exporter, code: &str, traits: Traits, player: &mut dyn Player) -> Result<Compared> {
    let size = traits.fixed_size.unwrap_or(if exporter.target == Target::Dweet { DWITTER } else { exporter.size });
    let prelude = if traits.has_own_random { BROWSER_RANDOM } else { "" };
    let mut check = Check { exporter, code, traits, size, compared: Compared::default(), worst: String::new() };
    on_a_deep_stack(|| {
        for has_visitor in [false, true].into_iter().filter(|&has_visitor| traits.has_input || !has_visitor) {
            player.run(size, prelude, &mut |script| check.pictures(script, has_visitor))?;
        }
        check.verdict_on_pictures()?;
        if traits.has_sound {
            player.run(size, prelude, &mut |script| check.sound(script))?;
        }
        Ok(check.compared)
    })
}

impl Check<'_> {
    fn page(&self) -> Result<Dweet> {
        let mut page = Dweet::empty(self.exporter.settings, Mode::Drawing).map_err(failure)?;
        page.ask(AUDIO_DEVICE).map_err(failure)?;
        let is_dweet = self.exporter.target == Target::Dweet;
        if is_dweet { page.with_source(self.code) } else { page.with_entry(self.code, self.size) }.map_err(failure)
    }

    fn pictures(&mut self, script: &mut dyn Run, has_visitor: bool) -> Result<()> {
        let last_frame =
            ((script.length().unwrap_or(USUAL_SECONDS).min(3600.0) * RATE as f64).ceil() as u64).max(1) - 1;
        let last = Cue { time: -1.0 / RATE as f64, ..Cue::default() };
        let mut pair = Pair { page: self.page()?, script, last, has_visitor };
        let deadline = Instant::now() + TIME_IN_ORDER;
        let in_order = if self.traits.has_state || has_visitor { MOST_IN_ORDER.min(last_frame + 1) } else { 1 };
        let mut next = 0;
        while next < in_order && (next < 2 || Instant::now() < deadline) {
            // The first pictures lie close together, and the later ones fall on no round number.
            self.frame(&mut pair, next, in_order > 1 && (next + 1).is_power_of_two() || next % 97 == 96)?;
            next += 1;
        }
        if in_order > 1 {
            *if has_visitor { &mut self.compared.input_frames } else { &mut self.compared.frames } += next;
        }
        for index in 0..PICTURES {
            let shown = ((index as f64 + 0.37) / PICTURES as f64 * last_frame as f64) as u64;
            for frame in next.max(shown.saturating_sub(if has_visitor { VISIT } else { 0 }))..=shown {
                self.frame(&mut pair, frame, frame == shown)?;
                self.compared.input_frames += u64::from(has_visitor);
                next = frame + 1;
            }
        }
        Ok(())
    }

    /// The script gets the very times that the page works out, or a rounding could set the two apart.
    fn cue(&self, pair: &Pair, frame: u64) -> Cue {
        let (time, dt) = match self.exporter.target {
            Target::Dweet => (frame as f64 / RATE as f64 + if frame > 0 { 1e-6 } else { 0.0 }, 1.0 / RATE as f64),
            _ => {
                let time = frame as f64 * 1e3 / RATE as f64 / 1e3;
                (time, time - pair.last.time)
            }
        };
        if !pair.has_visitor || frame == 0 {
            return Cue { frame, time, dt, ..Cue::default() };
        }
        let keys: Vec<&'static str> = KEYS.split(' ').collect();
        let gesture = (frame / 5) as usize;
        let arrow = keys[..4].get(gesture / 2 % 5);
        let other = keys.get(4 + gesture / 2 % (keys.len() - 4)).filter(|_| gesture.is_multiple_of(2));
        let held: Vec<&'static str> = arrow.into_iter().chain(other).copied().collect();
        // Steps of an irrational size cover the picture evenly. It rests at times, so that keys have their turn.
        let along = |step: f64, side: usize| (((gesture / 3) as f64 * step).fract() * side as f64).floor();
        Cue {
            frame,
            time,
            dt,
            pressed: held.iter().copied().filter(|key| !pair.last.held.contains(key)).collect(),
            held,
            pointer: Some([along(0.754_877_666, self.size[0]), along(0.569_840_291, self.size[1])]),
            buttons: [2, 5, 3].map(|every| gesture % every == 1),
        }
    }

    fn events(&self, before: &Cue, now: &Cue) -> Vec<Event> {
        let released = before.held.iter().filter(|key| !now.held.contains(key));
        let mut events: Vec<Event> = released.map(|&name| Event::Key { kind: "keyup", name }).collect();
        events.extend(now.pressed.iter().map(|&name| Event::Key { kind: "keydown", name }));
        let Some(pointer) = now.pointer else { return events };
        let scale = if self.exporter.target == Target::Dweet { DWITTER[0] as f64 / self.size[0] as f64 } else { 1.0 };
        let buttons = [1, 4, 2].into_iter().zip(now.buttons).map(|(bit, is_down)| bit * u8::from(is_down)).sum();
        let mouse = |kind| Event::Mouse { kind, at: pointer.map(|it| (it * scale).ceil()), button: 0, buttons };
        events.extend((now.pointer != before.pointer).then(|| mouse("mousemove")));
        events
            .extend((now.buttons != before.buttons).then(|| mouse(if buttons > 0 { "mousedown" } else { "mouseup" })));
        events
    }

    fn frame(&mut self, pair: &mut Pair, frame: u64, is_compared: bool) -> Result<()> {
        let cue = self.cue(pair, frame);
        let wanted = pair.script.draw(&cue)?;
        self.events(&pair.last, &cue).into_iter().try_for_each(|event| pair.page.send_event(event)).map_err(failure)?;
        pair.page.step(frame).map_err(failure)?;
        pair.last = cue;
        pair.page.take_record();
        for message in pair.page.take_messages() {
            if let Message::Warning(fault) = message {
                return Err(failure(fault));
            }
        }
        if !is_compared {
            return Ok(());
        }
        let mut shown = Picture { width: wanted.width, pixels: vec![0; wanted.pixels.len()] };
        pair.page.show(&mut shown.pixels, shown.width);
        let mut distance = shown.distance(&wanted);
        if distance > MATCH.min(self.exporter.tolerance) {
            distance = distance.min(shown.rough_distance(&wanted));
        }
        self.compared.pictures += 1;
        if distance > self.compared.distance {
            self.compared.distance = distance;
            self.worst =
                format!("at {:.2} s{}", pair.last.time, if pair.has_visitor { ", with keys and a mouse," } else { "" });
        }
        Ok(())
    }

    fn verdict_on_pictures(&self) -> Result<()> {
        let Compared { distance, .. } = self.compared;
        if distance <= self.exporter.tolerance {
            return Ok(());
        }
        Err(Error::Mismatch(format!(
            "{} the export is {distance:.3} from the script's picture, which is over {}, so nothing was written\n\
             With --tolerance {:.2} it is written, and you can judge it by eye. The causes may be very faint fills, \
             small text, or the order of pairs",
            self.worst,
            self.exporter.tolerance,
            distance + 0.01,
        )))
    }

    fn sound(&mut self, script: &mut dyn Run) -> Result<()> {
        let mut page = self.page()?;
        let most = (script.length().unwrap_or(LONGEST_SOUND).min(LONGEST_SOUND) * SOUND_RATE) as usize;
        let deadline = Instant::now() + TIME_FOR_SOUND;
        let mut levels: Vec<f64> = Vec::new();
        while levels.len() < 2 * most && (levels.is_empty() || Instant::now() < deadline) {
            let block = page.ask("nextSamples()").map_err(failure)?;
            levels.extend(block.split(',').map(|level| level.parse().unwrap_or(f64::NAN)));
        }
        let wanted = script.sound(most.min(levels.len() / 2) as f64 / SOUND_RATE)?;
        let agrees = |(&wanted, level): (&i16, &f64)| {
            (level.clamp(-1.0, 1.0) * f64::from(i16::MAX) - f64::from(wanted)).abs() <= f64::from(SOUND_TOLERANCE)
        };
        if let Some(place) = wanted.as_flattened().iter().zip(&levels).position(|both| !agrees(both)) {
            return Err(Error::Mismatch(format!(
                "at {:.5} s the export's sound is {:.4} where the script's is {:.4}, so nothing was written",
                (place / 2) as f64 / SOUND_RATE,
                levels[place],
                f64::from(wanted.as_flattened()[place]) / f64::from(i16::MAX),
            )));
        }
        self.compared.samples = wanted.len();
        Ok(())
    }
}
