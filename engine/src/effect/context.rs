//! What a host has to work with.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::files::{Contents, Readings, Wanted};
use super::{Builtins, Inputs, Knob, Problem, Timeline, Timing, printable};
use crate::canvas::{Canvas, scale};
use crate::color::Pixel;
use crate::geometry::{Point, Size};
use crate::tunnel::Tunnel;

const MAX_KNOBS: usize = 1024;
const MAX_KNOB_NAME: usize = 128;
const MAX_WARNINGS: usize = 32;
const MAX_FILES: usize = 4096;
const SLOW_READER: Duration = Duration::from_millis(50);
const LONGEST_PRINT: usize = 1 << 16;
const LONGEST_LIVE_PRINT: usize = 1000;
const LIVE_PRINTS_A_FRAME: usize = 20;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// For one frame, and for loading.
    pub timeout: Duration,
    /// In bytes.
    pub memory: usize,
    pub threads: usize,
}

impl Limits {
    /// The time since an output began, if it was so long that its reader must have held it up.
    pub(crate) fn excused(begun: Instant) -> Duration {
        Some(begun.elapsed()).filter(|&wait| wait > SLOW_READER).unwrap_or_default()
    }

    pub(crate) fn late(&self) -> String {
        format!("ran past the time limit of {} s (--timeout)", self.timeout.as_secs_f64())
    }

    /// The memory that is left beside a fixed canvas. One copy of it is shown while another is drawn.
    pub(crate) fn beside_canvas(&self, size: Size) -> Result<usize, String> {
        let left = self.memory.checked_sub(2 * size.pixel_count() * size_of::<Pixel>()).filter(|&left| left > 0);
        left.ok_or_else(|| format!("a canvas of {size} {}", self.out_of_memory()))
    }

    pub(crate) fn out_of_memory(&self) -> String {
        format!("passed the memory limit of {} MiB (--memory)", self.memory >> 20)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Note {
    Read(Wanted, Contents),
    Print(String),
    Warning(Problem),
    Knob(Knob),
    Timing(Timing),
    Track(String),
    FirstTunnel(TunnelRanges),
}

/// What decides the inputs that a tunnel's formulas get.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TunnelRanges {
    pub sides: usize,
    pub arc: f64,
    pub length: Option<i64>,
}

pub(crate) struct Context {
    pub canvas: RefCell<Canvas>,
    pub inputs: RefCell<Inputs>,
    pub limits: Limits,
    pub builtins: Builtins,
    /// On a stage, where output is rationed.
    pub live: bool,
    pub note: fn(Note),
    /// Ends the process, for a host that cannot unwind to report the problem.
    pub give_up: fn(Problem) -> !,
    pub memo: Memo,
    pub timeline: Timeline,
}

#[derive(Default)]
pub(crate) struct Memo {
    readings: RefCell<Readings>,
    knobs: RefCell<HashMap<String, Knob>>,
    warnings: RefCell<HashSet<Problem>>,
    prints: Cell<usize>,
    has_drawn_tunnel: Cell<bool>,
}

impl Memo {
    /// These readings stand in for the disk.
    pub fn pinned(readings: Readings) -> Self {
        Self { readings: readings.into(), ..Self::default() }
    }
}

impl Context {
    pub fn begin_frame(&self, inputs: Inputs) -> Result<(), Problem> {
        let begun = self.canvas.borrow_mut().begin_frame(inputs.size);
        self.inputs.replace(inputs);
        self.memo.prints.set(0);
        begun.map_err(|error| Problem::new(format!("no memory for the canvas: {error}")))
    }

    pub fn read(&self, wanted: &Wanted) -> Contents {
        let mut readings = self.memo.readings.borrow_mut();
        if let Some(contents) = readings.get(wanted) {
            return contents.clone();
        }
        if readings.len() >= MAX_FILES {
            return Err(format!("an effect is limited to {MAX_FILES} files"));
        }
        let scripts = readings.iter().filter(|(wanted, _)| !matches!(wanted, Wanted::Library(_)));
        if scripts.flat_map(|(_, contents)| contents.iter().flatten()).map(|bytes| bytes.len()).sum::<usize>()
            > self.limits.memory
        {
            return Err(format!("the script's files have {}", self.limits.out_of_memory()));
        }
        let contents = wanted.read();
        readings.insert(wanted.clone(), contents.clone());
        (self.note)(Note::Read(wanted.clone(), contents.clone()));
        contents
    }

    pub fn print(&self, text: &str) {
        let earlier = self.memo.prints.replace(self.memo.prints.get() + 1);
        match earlier {
            _ if !self.live => (self.note)(Note::Print(printable(text, LONGEST_PRINT))),
            ..LIVE_PRINTS_A_FRAME => (self.note)(Note::Print(printable(text, LONGEST_LIVE_PRINT))),
            LIVE_PRINTS_A_FRAME => {
                self.warn(Problem::new(format!("print shows only {LIVE_PRINTS_A_FRAME} lines a frame on the stage")));
            }
            _ => {}
        }
    }

    pub fn note_tunnel(&self, &Tunnel { sides, arc, length, .. }: &Tunnel) {
        if !self.memo.has_drawn_tunnel.replace(true) {
            (self.note)(Note::FirstTunnel(TunnelRanges { sides, arc, length }));
        }
    }

    /// Each warning is given once.
    pub fn warn(&self, problem: Problem) {
        let mut warnings = self.memo.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS && warnings.insert(problem.clone()) {
            (self.note)(Note::Warning(problem));
        }
    }

    /// A knob's value. Its first declaration is the one that counts.
    pub fn knob(&self, knob: Knob) -> Result<f64, String> {
        let mut knobs = self.memo.knobs.borrow_mut();
        if !knobs.contains_key(&knob.name) {
            if knobs.len() >= MAX_KNOBS || knob.name.len() > MAX_KNOB_NAME {
                return Err(format!("the limit is {MAX_KNOBS} parameters, with names of {MAX_KNOB_NAME} bytes"));
            }
            knob.check()?;
            (self.note)(Note::Knob(knob.clone()));
        }
        let knob = knobs.entry(knob.name.clone()).or_insert(knob);
        let asked = knob.asked(&self.inputs.borrow().turns)?;
        let value = asked.clamp(knob.min, knob.max);
        if value != asked {
            let Knob { name, min, max, .. } = knob;
            self.warn(Problem::new(format!("'{name}' runs from {min} to {max}, so {asked} counts as {value}")));
        }
        Ok(value)
    }

    /// The pointer, kept within the pixels of a canvas of this size. It is in the middle until it has been seen.
    pub fn pointer(&self, size: Size) -> Point {
        let inputs = self.inputs.borrow();
        let (shown, whole) = (scale::fitted(size, inputs.size).rect(), size.area().rect());
        let [x, y] = inputs.mouse.at.unwrap_or([shown.center().x, shown.center().y]);
        let [x, y] = [x.clamp(shown.x0, shown.x1 - 1.0), y.clamp(shown.y0, shown.y1 - 1.0)];
        Point::new((x - shown.x0) * whole.width() / shown.width(), (y - shown.y0) * whole.height() / shown.height())
    }
}
