//! What makes a demo of an effect: its length, its music and its scenes.
#![allow(unsafe_code)]

use crate::abi::{self, Data};
use crate::frame::{Frame, host};
use crate::guard::guard;

/// The settings of Lua's `demo`. By default it is endless and silent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demo {
    pub(crate) length: f64,
    pub(crate) bpm: f64,
    pub(crate) audio: &'static str,
    pub(crate) makes_sound: bool,
}

impl Demo {
    /// In seconds. Without one, it is the music's.
    pub fn length(self, length: f64) -> Self {
        Self { length, ..self }
    }

    /// Beats a minute.
    pub fn bpm(self, bpm: f64) -> Self {
        Self { bpm, ..self }
    }

    /// A recording or a module, which is found as an [`image`](Frame::image) is.
    pub fn audio(self, path: &'static str) -> Self {
        Self { audio: path, makes_sound: false, ..self }
    }

    /// The music is what [`Effect::sound`](crate::Effect::sound) makes.
    pub fn own_sound(self) -> Self {
        Self { audio: "", makes_sound: true, ..self }
    }
}

/// A part of a demo. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    name: &'a str,
    start: f64,
    fade: f64,
}

impl<'a> Scene<'a> {
    /// The stage shows the name.
    pub const fn new(name: &'a str, start: f64) -> Self {
        Self { name, start, fade: 0.0 }
    }

    /// For so long from its start, the scene before fades into it.
    pub const fn fade(self, fade: f64) -> Self {
        Self { fade, ..self }
    }
}

/// A scene that is to draw itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cue {
    /// Its place in the list.
    pub index: usize,
    /// Seconds from its start.
    pub time: f64,
    /// From 0 to 1, until the next scene starts or the demo ends.
    pub progress: f64,
}

/// A place in a module. All count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The place in the list of patterns to play.
    pub order: usize,
    /// In the pattern, with the fraction.
    pub row: f64,
    /// The pattern's number.
    pub pattern: usize,
}

impl Frame<'_> {
    /// Calls `draw` for the scene that is on, and during a fade for the one before too. Each starts on black.
    pub fn scenes(&mut self, scenes: &[Scene], mut draw: impl FnMut(&mut Self, Cue)) {
        unsafe extern "C" fn call(data: Data, index: usize, time: f64, progress: f64) {
            // SAFETY: `data` is the closure below, which lives until the host returns.
            guard(|| unsafe { (*data.cast::<&mut dyn FnMut(Cue)>())(Cue { index, time, progress }) })
        }
        let for_host = |&Scene { name, start, fade }: &Scene| abi::Scene {
            size: size_of::<abi::Scene>(),
            name: name.as_ptr(),
            name_length: name.len(),
            start,
            fade,
        };
        let scenes: Vec<abi::Scene> = scenes.iter().map(for_host).collect();
        let pointers: Vec<*const abi::Scene> = scenes.iter().map(std::ptr::from_ref).collect();
        let mut inner = Self { host: self.host, inputs: self.inputs };
        let mut draw: &mut dyn FnMut(Cue) = &mut |cue| draw(&mut inner, cue);
        host!(self.scenes(pointers.as_ptr(), pointers.len(), self.time(), (&raw mut draw).cast(), call))
    }

    /// Where the module is. With other music, it is the tracks' row, in patterns of 64.
    pub fn row(&self) -> Row {
        let mut place = [0.0; 3];
        host!(self.row(&mut place));
        Row { order: place[0] as usize, row: place[1], pattern: place[2] as usize }
    }
}
