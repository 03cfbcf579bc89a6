//! One frame: the inputs, and the host's calls.
#![allow(unsafe_code)]

use crate::abi::{self, Data};
use crate::color::Color;
use crate::guard::guard;
use crate::tunnel::Tunnel;

/// The inputs and the canvas. Units are pixels from the top left, and the calls are those of Lua.
pub struct Frame<'a> {
    pub(crate) host: &'a abi::Host,
    pub(crate) inputs: &'a abi::Inputs,
}

/// A key that belongs to the effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Key {
    /// A letter or a digit.
    Char(char),
    Up,
    Down,
    Left,
    Right,
    Space,
}

/// The pointer in the canvas's pixels, its buttons, and how far the wheel turned since the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Mouse {
    pub x: f64,
    pub y: f64,
    pub left: bool,
    pub middle: bool,
    pub right: bool,
    pub scroll: [f64; 2],
}

/// Which part of a line of text lies at its `x`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Align {
    Left = 0,
    Center = 1,
    Right = 2,
}

const FILLED: f64 = 0.0;

macro_rules! host {
    ($frame:ident.$function:ident($($argument:expr),*)) => {{
        // SAFETY: the table and its context are the host's for this frame, and each pointer that
        // this module passes comes from a borrow that outlives the call.
        unsafe { ($frame.host.$function)($frame.host.context, $($argument),*) }
    }};
}
pub(crate) use host;

impl Key {
    fn bit(self) -> u64 {
        let index = match self {
            Self::Char(character) => character.to_digit(36),
            Self::Up => Some(36),
            Self::Down => Some(37),
            Self::Left => Some(38),
            Self::Right => Some(39),
            Self::Space => Some(40),
        };
        index.map_or(0, |index| 1 << index)
    }
}

impl Frame<'_> {
    /// In seconds.
    pub fn time(&self) -> f64 {
        self.inputs.time
    }

    /// Seconds since the last frame.
    pub fn dt(&self) -> f64 {
        self.inputs.dt
    }

    /// Whether a key is down.
    pub fn key(&self, key: Key) -> bool {
        self.inputs.keys_held & key.bit() != 0
    }

    /// Whether a key went down since the last frame.
    pub fn key_pressed(&self, key: Key) -> bool {
        self.inputs.keys_pressed & key.bit() != 0
    }

    /// The mouse.
    pub fn mouse(&self) -> Mouse {
        let abi::Inputs { mouse: [x, y], scroll, buttons, .. } = *self.inputs;
        Mouse { x, y, left: buttons & 1 != 0, middle: buttons & 2 != 0, right: buttons & 4 != 0, scroll }
    }

    /// The sum of the spectrum's bins from `first` to `last`. There are 1,024, of 21.5 Hz, each from 0 to 1.
    pub fn fft(&self, first: usize, last: usize) -> f64 {
        host!(self.spectrum(0, first as f64, last as f64))
    }

    /// As [`fft`](Self::fft), but smoothed over a few frames.
    pub fn fft_smooth(&self, first: usize, last: usize) -> f64 {
        host!(self.spectrum(1, first as f64, last as f64))
    }

    /// The running integral of [`fft`](Self::fft) over the seconds.
    pub fn fft_integral(&self, first: usize, last: usize) -> f64 {
        host!(self.spectrum(2, first as f64, last as f64))
    }

    /// The beats so far, with the fraction.
    pub fn beat(&self) -> f64 {
        host!(self.beat())
    }

    /// A Rocket track's value now.
    pub fn track(&self, name: &str) -> f64 {
        host!(self.track(name.as_ptr(), name.len(), self.time()))
    }

    /// A knob, which `--param NAME=VALUE` turns.
    pub fn param(&self, name: &str, default: f64, min: f64, max: f64) -> f64 {
        self.knob(name, [default, min, max], "")
    }

    /// A knob whose values have names. Returns an index into `choices`.
    pub fn choice(&self, name: &str, default: usize, choices: &[&str]) -> usize {
        self.knob(name, [default as f64, 0.0, choices.len() as f64 - 1.0], &choices.join("\n")) as usize
    }

    fn knob(&self, name: &str, [default, min, max]: [f64; 3], choices: &str) -> f64 {
        let param = abi::Param {
            size: size_of::<abi::Param>(),
            name: name.as_ptr(),
            name_length: name.len(),
            default,
            min,
            max,
            choices: choices.as_ptr(),
            choices_length: choices.len(),
        };
        host!(self.param(&param))
    }

    /// Writes a line to the terminal, and over the picture on the stage.
    pub fn print(&self, line: &str) {
        host!(self.print(line.as_ptr(), line.len()))
    }

    /// The canvas's width in pixels.
    pub fn width(&self) -> usize {
        self.size()[0]
    }

    /// The canvas's height in pixels.
    pub fn height(&self) -> usize {
        self.size()[1]
    }

    fn size(&self) -> [usize; 2] {
        let [mut width, mut height] = [0; 2];
        host!(self.canvas_size(&mut width, &mut height));
        [width as usize, height as usize]
    }

    /// Fixes the canvas's size. It is then drawn without anti-aliasing, and scaled up with hard pixels.
    pub fn fix_size(&mut self, width: u32, height: u32) {
        host!(self.fix_size(width, height))
    }

    /// The pixels, row by row: red, green, blue and alpha, premultiplied.
    pub fn pixels(&mut self) -> &mut [[u8; 4]] {
        let [width, height] = self.size();
        let pixels = host!(self.pixels());
        // SAFETY: the host has this many pixels there until it is called again, which the borrow prevents.
        unsafe { std::slice::from_raw_parts_mut(pixels.cast(), width * height) }
    }

    /// Keeps drawing calls inside `[x, y, width, height]`, or with `None` lets them go anywhere.
    pub fn clip(&mut self, rect: Option<[f64; 4]>) {
        host!(self.clip(rect.as_ref()))
    }

    /// Fills the canvas. A translucent colour fades it.
    pub fn clear(&mut self, color: Color) {
        host!(self.clear(&color.0))
    }

    /// A line between two points.
    pub fn line(&mut self, [x0, y0]: [f64; 2], [x1, y1]: [f64; 2], color: Color, width: f64) {
        host!(self.line(&[x0, y0, x1, y1], &color.0, width))
    }

    /// Fills `[x, y, width, height]`.
    pub fn rect(&mut self, rect: [f64; 4], color: Color) {
        host!(self.rect(&rect, &color.0, FILLED))
    }

    /// A border inside `[x, y, width, height]`.
    pub fn rect_border(&mut self, rect: [f64; 4], color: Color, width: f64) {
        host!(self.rect(&rect, &color.0, border(width)))
    }

    /// Fills an ellipse, or with equal radii a circle.
    pub fn ellipse(&mut self, [x, y]: [f64; 2], [across, down]: [f64; 2], color: Color) {
        host!(self.ellipse(&[x, y, across, down], &color.0, FILLED))
    }

    /// An ellipse's border.
    pub fn ellipse_border(&mut self, [x, y]: [f64; 2], [across, down]: [f64; 2], color: Color, width: f64) {
        host!(self.ellipse(&[x, y, across, down], &color.0, border(width)))
    }

    /// Fills a polygon, by the nonzero rule.
    pub fn polygon(&mut self, points: &[[f64; 2]], color: Color) {
        host!(self.polygon(points.as_ptr(), points.len(), &color.0, FILLED))
    }

    /// A polygon's border.
    pub fn polygon_border(&mut self, points: &[[f64; 2]], color: Color, width: f64) {
        host!(self.polygon(points.as_ptr(), points.len(), &color.0, border(width)))
    }

    /// Monospaced text with its top at `y`. Returns its width.
    pub fn text(&mut self, text: &str, [x, y]: [f64; 2], color: Color, size: f64, align: Align) -> f64 {
        host!(self.text(text.as_ptr(), text.len(), &[x, y, size], &color.0, align as u32))
    }

    /// Calls `draw`, in which shapes, text, images and tunnels are scaled, turned clockwise, and then moved to `at`.
    pub fn transform(&mut self, at: [f64; 2], angle: f64, scale: [f64; 2], mut draw: impl FnMut(&mut Self)) {
        unsafe extern "C" fn call(data: Data) {
            // SAFETY: `data` is the closure below, which lives until the host returns.
            guard(|| unsafe { (*data.cast::<&mut dyn FnMut()>())() })
        }
        let mut inner = Self { host: self.host, inputs: self.inputs };
        let mut draw: &mut dyn FnMut() = &mut || draw(&mut inner);
        host!(self.transform(&[at[0], at[1], angle, scale[0], scale[1]], (&raw mut draw).cast(), call))
    }

    /// Blurs the canvas. The radius is a Gaussian's standard deviation.
    pub fn blur(&mut self, radius: f64) {
        host!(self.blur(radius))
    }

    /// Adds a glow round what is brighter than `threshold`. Lua's defaults are 0.6, a twentieth of the height, and 1.
    pub fn bloom(&mut self, threshold: f64, radius: f64, strength: f64) {
        host!(self.bloom(threshold, radius, strength))
    }

    /// Draws a tunnel.
    pub fn tunnel(&mut self, mut tunnel: Tunnel) {
        host!(self.tunnel(&tunnel.for_host()))
    }
}

/// A border of no width draws nothing, where 0 would fill.
fn border(width: f64) -> f64 {
    if width == FILLED { -1.0 } else { width }
}
