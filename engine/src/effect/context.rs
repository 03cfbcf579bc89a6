//! What a host has to work with.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::builtins::Builtins;
use super::inputs::Inputs;
use super::knobs::Knob;
use super::limits::Limits;
use super::report::{Report, TunnelRanges};
use super::timeline::Timeline;
use super::timing::TimingFlags;
use crate::assets::{Assets, MakeRoom, Supply};
use crate::canvas::{Canvas, scale};
use crate::error::{Error, printable};
use crate::files::{Contents, FileRequest, FileSource, FilesRead};
use crate::geometry::{Point, Size};
use crate::scenes::{Cue, Scene, Scenes};
use crate::tunnel::Tunnel;

const MAX_KNOBS: usize = 1024;
const MAX_KNOB_NAME: usize = 128;
const MAX_WARNINGS: usize = 32;
const MAX_FILES: usize = 4096;
const LONGEST_PRINT: usize = 1 << 16;
const LONGEST_LIVE_PRINT: usize = 1000;
const LIVE_PRINTS_A_FRAME: usize = 20;

/// What an effect is given from outside.
pub struct Setup {
    pub limits: Limits,
    pub files: &'static dyn FileSource,
    /// These stand in for the source's files.
    pub pinned: FilesRead,
    /// The folder whose files the effect may name. A built-in has none.
    pub folder: Option<PathBuf>,
    pub builtins: Builtins,
    pub timing_flags: TimingFlags,
    pub live: bool,
    pub report: fn(Report),
    pub exit_with: fn(Error) -> !,
}

pub struct Context {
    pub canvas: RefCell<Canvas>,
    pub inputs: RefCell<Inputs>,
    pub limits: Limits,
    pub files: &'static dyn FileSource,
    pub builtins: Builtins,
    /// On a stage, where output is rationed.
    pub live: bool,
    pub report: fn(Report),
    /// Ends the process, for a host that cannot unwind to report the error.
    pub exit_with: fn(Error) -> !,
    pub timeline: Timeline,
    pub assets: Assets,
    files_read: RefCell<FilesRead>,
    knobs: RefCell<HashMap<String, Knob>>,
    warnings: RefCell<HashSet<Error>>,
    /// In this frame.
    prints: Cell<usize>,
    has_drawn_tunnel: Cell<bool>,
    /// The scene that is drawing.
    cue: Cell<Option<Cue>>,
    reported_scenes: RefCell<Vec<Scene>>,
}

impl Context {
    /// `inputs` are what the effect sees while it loads.
    pub fn new(setup: Setup, canvas: Canvas, inputs: Inputs) -> Self {
        Self {
            canvas: canvas.into(),
            inputs: inputs.into(),
            limits: setup.limits,
            files: setup.files,
            builtins: setup.builtins,
            live: setup.live,
            report: setup.report,
            exit_with: setup.exit_with,
            timeline: Timeline::new(setup.timing_flags, setup.folder),
            assets: Assets::default(),
            files_read: setup.pinned.into(),
            knobs: RefCell::default(),
            warnings: RefCell::default(),
            prints: Cell::new(0),
            has_drawn_tunnel: Cell::new(false),
            cue: Cell::new(None),
            reported_scenes: RefCell::default(),
        }
    }

    pub fn begin_frame(&self, inputs: Inputs) -> Result<(), Error> {
        let begun = self.canvas.borrow_mut().begin_frame(inputs.size);
        self.inputs.replace(inputs);
        self.prints.set(0);
        begun.map_err(|error| Error::new(format!("no memory for the canvas: {error}")))
    }

    pub fn read(&self, wanted: &FileRequest) -> Contents {
        let mut files_read = self.files_read.borrow_mut();
        if let Some(contents) = files_read.get(wanted) {
            return contents.clone();
        }
        if files_read.len() >= MAX_FILES {
            return Err(format!("an effect is limited to {MAX_FILES} files"));
        }
        let scripts = files_read.iter().filter(|(wanted, _)| !matches!(wanted, FileRequest::Library(_)));
        if scripts.flat_map(|(_, contents)| contents.iter().flatten()).map(|bytes| bytes.len()).sum::<usize>()
            > self.limits.memory
        {
            return Err(format!("the script's files have {}", self.limits.out_of_memory()));
        }
        let contents = wanted.read(self.files);
        files_read.insert(wanted.clone(), contents.clone());
        (self.report)(Report::Read(wanted.clone(), contents.clone()));
        contents
    }

    /// Lets `load` take one of the `assets` from a folder, or with none from the built-ins.
    pub fn load_asset<T>(
        &self,
        folder: Option<&Path>,
        make_room: MakeRoom,
        load: impl FnOnce(&Assets, Supply) -> T,
    ) -> T {
        let read = |relative: &str| match folder {
            Some(folder) => self.read(&FileRequest::Asset { folder: folder.into(), relative: relative.into() }),
            None => Ok(self.builtins.file(relative).map(Into::into)),
        };
        load(&self.assets, Supply { files: self.files, folder, read: &read, make_room })
    }

    pub fn print(&self, text: &str) {
        let earlier = self.prints.replace(self.prints.get() + 1);
        match earlier {
            _ if !self.live => (self.report)(Report::Print(printable(text, LONGEST_PRINT))),
            ..LIVE_PRINTS_A_FRAME => (self.report)(Report::Print(printable(text, LONGEST_LIVE_PRINT))),
            LIVE_PRINTS_A_FRAME => {
                self.warn(Error::new(format!("print shows only {LIVE_PRINTS_A_FRAME} lines a frame on the stage")));
            }
            _ => {}
        }
    }

    pub fn report_tunnel(&self, &Tunnel { sides, arc, length, .. }: &Tunnel) {
        if !self.has_drawn_tunnel.replace(true) {
            (self.report)(Report::FirstTunnel(TunnelRanges { sides, arc, length }));
        }
    }

    /// Scenes inside a scene end with it, and the stage hears only of the outer ones.
    pub fn draw_scenes<'a, E>(
        &self,
        scenes: &Scenes,
        canvas: impl Fn() -> RefMut<'a, Canvas>,
        time: f64,
        mut draw: impl FnMut(Cue) -> Result<(), E>,
    ) -> Result<(), E> {
        let outer = self.cue.get();
        if outer.is_none() && *self.reported_scenes.borrow() != scenes.list {
            self.reported_scenes.replace(scenes.list.clone());
            (self.report)(Report::Scenes(scenes.list.clone()));
        }
        let whole_length = self.timeline.demo.borrow().length.or(self.inputs.borrow().length);
        if let (None, Some(length)) = (outer, whole_length)
            && let Some(late) = scenes.list.iter().find(|scene| scene.start >= length)
        {
            let (name, start) = (&late.name, late.start);
            self.warn(Error::new(format!(
                "the scene '{name}' starts at {start} s, but the demo ends at {length:.1} s"
            )));
        }
        let drawn = scenes.draw(canvas, time, outer.map_or(whole_length, |cue| cue.length), |cue| {
            self.cue.set(Some(cue));
            draw(cue)
        });
        self.cue.set(outer);
        drawn
    }

    /// Each warning is given once.
    pub fn warn(&self, error: Error) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS && warnings.insert(error.clone()) {
            (self.report)(Report::Warning(error));
        }
    }

    /// A knob's value. Its first declaration is the one that counts.
    pub fn knob(&self, knob: Knob) -> Result<f64, String> {
        let mut knobs = self.knobs.borrow_mut();
        if !knobs.contains_key(&knob.name) {
            if knobs.len() >= MAX_KNOBS || knob.name.len() > MAX_KNOB_NAME {
                return Err(format!("the limit is {MAX_KNOBS} parameters, with names of {MAX_KNOB_NAME} bytes"));
            }
            knob.check()?;
            (self.report)(Report::Knob(knob.clone()));
        }
        let default = knob.default;
        let knob = knobs.entry(knob.name.clone()).or_insert(knob);
        if default != knob.default {
            let Knob { name, default, .. } = knob;
            self.warn(Error::new(format!(
                "'{name}' is given two defaults; the first, {default}, counts, with its range"
            )));
        }
        let asked = knob.asked(&self.inputs.borrow().knob_values)?;
        let value = asked.clamp(knob.min, knob.max);
        if value != asked {
            let Knob { name, min, max, .. } = knob;
            self.warn(Error::new(format!("'{name}' runs from {min} to {max}, so {asked} counts as {value}")));
        }
        Ok(value)
    }

    /// The pointer, kept within the pixels of a canvas of this size. It is in the middle until it has been seen.
    pub fn pointer(&self, size: Size) -> Point {
        let inputs = self.inputs.borrow();
        let shown = scale::fitted(size, inputs.size).rect();
        let whole = size.area().rect();
        let [x, y] = inputs.mouse.at.unwrap_or([shown.center().x, shown.center().y]);
        let [x, y] = [x.clamp(shown.x0, shown.x1 - 1.0), y.clamp(shown.y0, shown.y1 - 1.0)];
        Point::new((x - shown.x0) * whole.width() / shown.width(), (y - shown.y0) * whole.height() / shown.height())
    }
}
