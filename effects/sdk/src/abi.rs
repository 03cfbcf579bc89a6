//! The C ABI between adit, the host, and a plugin. Its layout is promised; its Rust names are not.
//!
//! - A library exports one symbol, `adit_plugin`, which is an [`Entry`].
//! - Each struct starts with its own size, and grows only by appending. The host reads fields that
//!   an older plugin lacks as zero. [`VERSION`] rises whenever one of the host's structs grows, and a
//!   plugin should still check their sizes.
//! - All calls are on the thread that called `describe`. A pointer lives until the call that passed it
//!   returns, unless it is said to live longer. Each side frees only its own memory.
//! - Text is UTF-8, as a pointer and a length in bytes. A colour is red, green, blue and straight alpha,
//!   from 0 to 1.
//! - Nothing unwinds across. A call that breaks a limit ends the process with a message.

use std::ffi::c_void;

/// The host refuses a plugin of a later version.
pub const VERSION: u32 = 3;

/// The first argument of each of the host's functions.
pub type Context = *mut c_void;
/// The plugin's own pointer, which the host only hands back.
pub type Data = *mut c_void;
pub type Rgba = [f32; 4];
pub type Vector = [f64; 3];
/// The place, and the axes right, down and forward.
pub type Pose = [Vector; 4];

/// Shows a message, and ends the process. `file` may be empty, and `line` 0. Any thread may call it, at any time.
pub type Fail =
    unsafe extern "C" fn(message: *const u8, length: usize, file: *const u8, file_length: usize, line: u32) -> !;

/// A shapeshifter's radius or a switcher's brightness, for point `j` of layer `p`, seen from `t`.
pub type Formula = unsafe extern "C" fn(Data, j: i64, p: i64, t: f64, angle: f64) -> f64;

#[repr(C)]
pub struct Entry {
    pub version: u32,
    pub size: u32,
    /// Called once, before anything else.
    pub describe: Option<extern "C" fn(&Registry)>,
}

impl Entry {
    pub const fn new(describe: extern "C" fn(&Registry)) -> Self {
        Self { version: VERSION, size: size_of::<Self>() as u32, describe: Some(describe) }
    }
}

/// The host's, for `describe`.
#[repr(C)]
pub struct Registry {
    pub size: usize,
    pub context: Context,
    pub fail: Fail,
    pub add_effect: unsafe extern "C" fn(Context, *const EffectOffer),
    pub add_shapeshifter: unsafe extern "C" fn(Context, *const FormulaOffer),
    pub add_switcher: unsafe extern "C" fn(Context, *const FormulaOffer),
}

#[repr(C)]
pub struct EffectOffer {
    pub size: usize,
    pub name: *const u8,
    pub name_length: usize,
    pub about: *const u8,
    pub about_length: usize,
    /// Makes the one instance, from what an earlier version kept. It lives as long as the process.
    pub create: Option<unsafe extern "C" fn(saved: *const u8, length: usize) -> Data>,
    /// Required.
    pub frame: Option<unsafe extern "C" fn(Data, &Host, &Inputs)>,
    /// Called after a frame. It may call the host's `keep`, and nothing else of the host's.
    pub save: Option<unsafe extern "C" fn(Data, &Host)>,

    // Since version 3. These count only when the effect is played by itself.
    /// In seconds. 0 is the music's length, or endless.
    pub length: f64,
    /// 0 is the module's tempo, or 120.
    pub bpm: f64,
    /// The path of the music under the effect's folder, if it is not empty.
    pub audio: *const u8,
    pub audio_length: usize,
    /// Makes the music: left and right from -1 to 1, at 44,100 Hz, from sample number `first` on. It is called in a
    /// process of its own, on an instance that draws no frame.
    pub sound: Option<unsafe extern "C" fn(Data, first: u64, samples: *mut [f32; 2], count: usize)>,
}

#[repr(C)]
pub struct FormulaOffer {
    pub size: usize,
    pub name: *const u8,
    pub name_length: usize,
    pub about: *const u8,
    pub about_length: usize,
    /// Lives as long as the process.
    pub data: Data,
    /// Required.
    pub formula: Option<Formula>,
}

/// The host's, for one frame.
#[repr(C)]
pub struct Inputs {
    pub size: usize,
    pub time: f64,
    pub dt: f64,
    /// From bit 0: the digits, the letters, up, down, left, right and Space.
    pub keys_held: u64,
    pub keys_pressed: u64,
    /// In the canvas's pixels.
    pub mouse: [f64; 2],
    pub scroll: [f64; 2],
    /// From bit 0: left, middle and right.
    pub buttons: u64,
}

/// The host's calls. A `border` of 0 fills the shape.
#[repr(C)]
pub struct Host {
    pub size: usize,
    pub context: Context,
    /// Copies the state that the next version gets.
    pub keep: unsafe extern "C" fn(Context, bytes: *const u8, length: usize),
    pub print: unsafe extern "C" fn(Context, text: *const u8, length: usize),
    pub param: unsafe extern "C" fn(Context, *const Param) -> f64,
    pub canvas_size: unsafe extern "C" fn(Context, width: &mut u32, height: &mut u32),
    pub fix_size: unsafe extern "C" fn(Context, width: u32, height: u32),
    /// Premultiplied RGBA8, row by row. It lives until the next call to the host.
    pub pixels: unsafe extern "C" fn(Context) -> *mut u8,
    /// x, y, width and height, or null for the whole canvas.
    pub clip: unsafe extern "C" fn(Context, Option<&[f64; 4]>),
    pub clear: unsafe extern "C" fn(Context, &Rgba),
    /// x, y, width and height.
    pub rect: unsafe extern "C" fn(Context, &[f64; 4], &Rgba, border: f64),
    /// x, y and the two radii.
    pub ellipse: unsafe extern "C" fn(Context, &[f64; 4], &Rgba, border: f64),
    /// x and y of each end.
    pub line: unsafe extern "C" fn(Context, &[f64; 4], &Rgba, width: f64),
    pub polygon: unsafe extern "C" fn(Context, points: *const [f64; 2], count: usize, &Rgba, border: f64),
    /// `place` is x, y and size; `align` is 0 for left, 1 for centre and 2 for right. Returns the width.
    pub text: unsafe extern "C" fn(Context, text: *const u8, length: usize, place: &[f64; 3], &Rgba, align: u32) -> f64,
    /// The tunnel's functions may not call the host.
    pub tunnel: unsafe extern "C" fn(Context, *const Tunnel),

    // Since version 2.
    /// Opens a space. The shapes that are added to it are drawn by `close_space`.
    pub open_space: unsafe extern "C" fn(Context, *const Camera),
    pub close_space: unsafe extern "C" fn(Context),
    pub place: unsafe extern "C" fn(Context, &Pose),
    /// Equal ends make a point.
    pub line3: unsafe extern "C" fn(Context, ends: &[Vector; 2], &Rgba, width: f64, glow: f64),
    pub polygon3:
        unsafe extern "C" fn(Context, *const Vector, count: usize, fill: &Rgba, outline: &Rgba, width: f64, glow: f64),
    /// The functions of the tube and of the line may not call the host.
    pub tube: unsafe extern "C" fn(Context, *const CenterLine, *const Tube),
    /// Turns a point into x, y and depth on the canvas. Returns whether it is past the near plane.
    pub project: unsafe extern "C" fn(Context, &mut Vector) -> bool,
    /// Steps along the pose's axes, and turns it by yaw, pitch and roll.
    pub move_pose: unsafe extern "C" fn(Context, &mut Pose, step: &Vector, turns: &[f64; 3]),
    pub along: unsafe extern "C" fn(Context, *const CenterLine, s: f64, &mut Pose),
    pub travel: unsafe extern "C" fn(Context, *const CenterLine, s: f64, distance: f64) -> f64,
    /// The sum over the bins, both included. `reading` is 0 for now, 1 for smoothed, and 2 for the integral.
    pub spectrum: unsafe extern "C" fn(Context, reading: u32, first: f64, last: f64) -> f64,
    pub beat: unsafe extern "C" fn(Context) -> f64,
    pub track: unsafe extern "C" fn(Context, name: *const u8, length: usize, time: f64) -> f64,

    // Since version 3. Each of the first three reads a file under the effect's folder, and returns the host's number
    // for it, which is never 0, is the same for the same path, and holds as long as the process.
    pub image: unsafe extern "C" fn(Context, path: *const u8, length: usize, width_and_height: &mut [u32; 2]) -> u64,
    pub font: unsafe extern "C" fn(Context, path: *const u8, length: usize) -> u64,
    /// `bounds` gets the least and the greatest coordinates.
    pub mesh: unsafe extern "C" fn(Context, path: *const u8, length: usize, bounds: &mut [Vector; 2]) -> u64,
    /// Image 0 is the canvas, here and in a solid.
    pub blit: unsafe extern "C" fn(Context, image: u64, *const Blit),
    /// Premultiplied, and smoothed between pixels. The image repeats.
    pub sample: unsafe extern "C" fn(Context, image: u64, x: f64, y: f64, &mut Rgba),
    /// As `text`. Font 0 is the monospaced one.
    pub text_in_font: unsafe extern "C" fn(
        Context,
        font: u64,
        text: *const u8,
        length: usize,
        place: &[f64; 3],
        &Rgba,
        align: u32,
    ) -> f64,
    pub measure: unsafe extern "C" fn(
        Context,
        font: u64,
        text: *const u8,
        length: usize,
        size: f64,
        width_and_height: &mut [f64; 2],
    ),
    pub blur: unsafe extern "C" fn(Context, radius: f64),
    /// A negative radius is the usual one.
    pub bloom: unsafe extern "C" fn(Context, threshold: f64, radius: f64, strength: f64),
    /// Calls `draw`, which may call the host, under x, y, an angle, and the scales across and down.
    pub transform: unsafe extern "C" fn(Context, &[f64; 5], Data, draw: unsafe extern "C" fn(Data)),
    /// Inside a space.
    pub solid: unsafe extern "C" fn(Context, mesh: u64, *const Solid),
    /// Turns the pose to face a point, with its right axis level.
    pub look_at: unsafe extern "C" fn(Context, &mut Pose, &Vector),
    /// The module's order, its row with the fraction, and its pattern.
    pub row: unsafe extern "C" fn(Context, &mut [f64; 3]),
    /// Calls `draw`, which may call the host, for each scene that shows at `time`.
    pub scenes: unsafe extern "C" fn(Context, *const *const Scene, count: usize, time: f64, Data, draw: DrawScene),
}

pub type DrawScene = unsafe extern "C" fn(Data, index: usize, time: f64, progress: f64);

#[repr(C)]
pub struct Scene {
    pub size: usize,
    pub name: *const u8,
    pub name_length: usize,
    pub start: f64,
    pub fade: f64,
}

/// The fields are those of Lua's `blit`.
#[repr(C)]
pub struct Blit {
    pub size: usize,
    pub at: [f64; 2],
    pub scale: [f64; 2],
    pub angle: f64,
    /// x, y, width and height, if `has_from` is 1.
    pub from: [f64; 4],
    pub color: Rgba,
    pub has_from: u32,
    /// 0 is add, 1 is over, 2 is screen, 3 is multiply, and 4 is copy.
    pub blend: u32,
    /// 0 is none, 1 is clamp, 2 is repeat, and 3 is mirror.
    pub wrap: u32,
    /// 0 is smooth unless the size is fixed, 1 is not, and 2 is.
    pub smooth: u32,
}

/// The fields are those of Lua's `solid`.
#[repr(C)]
pub struct Solid {
    pub size: usize,
    pub pose: Pose,
    pub scale: Vector,
    pub shine: f64,
    /// An image's number.
    pub texture: u64,
    pub color: Rgba,
    /// 0 is no texture, 1 lays it on by the mesh's coordinates, and 2 makes a mirror.
    pub texturing: u32,
    /// 1 shows every face.
    pub flat: u32,
}

#[repr(C)]
pub struct Param {
    pub size: usize,
    pub name: *const u8,
    pub name_length: usize,
    pub default: f64,
    pub min: f64,
    pub max: f64,
    /// Names for the values 0, 1 and so on, a line each.
    pub choices: *const u8,
    pub choices_length: usize,
}

#[repr(C)]
pub struct Tunnel {
    pub size: usize,
    pub t: f64,
    pub arc: f64,
    /// 0 is endless.
    pub length: u64,
    pub layers: u32,
    pub sides: u32,
    pub clip: u32,
    /// 0 is near black unless the frame has drawn, 1 is the canvas, and 2 is `background_color`.
    pub background: u32,
    pub background_color: Rgba,
    pub data: Data,
    pub shape: Option<Formula>,
    pub lights: Option<Formula>,
    /// Changes a layer's look from the default.
    pub look: Option<unsafe extern "C" fn(Data, p: i64, t: f64, distance: f64, &mut Look)>,
}

/// The host's. The fields are those of Lua's `tunnel`.
#[repr(C)]
pub struct Look {
    pub size: usize,
    pub center: [f64; 2],
    pub roll: f64,
    pub opacity: f64,
    pub gate: f64,
    pub gate_width: f64,
    pub bars: f64,
    pub light_size: f64,
    pub light_glow: f64,
    pub color: Rgba,
    pub gate_color: Rgba,
    pub light_color: Rgba,
    /// 0 is add, 1 is over, and 2 is screen.
    pub blend: u64,
}

/// The fields are those of Lua's `space`.
#[repr(C)]
pub struct Camera {
    pub size: usize,
    pub pose: Pose,
    /// 0 is the projection's own.
    pub fov: f64,
    pub near: f64,
    pub fog: f64,
    /// All zero is none.
    pub sun: Vector,
    /// 0 is the pinhole, and 1 is angular.
    pub projection: u32,
    /// 0 is the depth buffer, and 1 is the painter.
    pub sort: u32,
    /// As the tunnel's.
    pub background: u32,
    pub background_color: Rgba,
}

#[repr(C)]
pub struct CenterLine {
    pub size: usize,
    pub data: Data,
    /// Required.
    pub point: Option<unsafe extern "C" fn(Data, s: f64, &mut Vector)>,
    /// 0 for level axes. For Bishop's, a number that no other line of this effect has: the host remembers them by it.
    pub bishop: u64,
    /// 0 is open.
    pub period: f64,
}

/// The fields are those of Lua's `tube`.
#[repr(C)]
pub struct Tube {
    pub size: usize,
    pub s: f64,
    pub radius: f64,
    pub spacing: f64,
    pub arc: f64,
    pub spin: f64,
    pub twist: f64,
    pub rings: u32,
    pub behind: u32,
    pub sides: u32,
    pub data: Data,
    pub shape: Option<Formula>,
    pub lights: Option<Formula>,
    /// A clear colour is a hole.
    pub panel: Option<unsafe extern "C" fn(Data, j: i64, p: i64, t: f64, angle: f64, &mut Rgba)>,
    /// Changes a ring's look from the default.
    pub look: Option<unsafe extern "C" fn(Data, p: i64, t: f64, distance: f64, &mut RingLook)>,
}

/// The host's.
#[repr(C)]
pub struct RingLook {
    pub size: usize,
    pub width: f64,
    pub glow: f64,
    pub light_size: f64,
    pub ring: Rgba,
    pub rail: Rgba,
    pub light_color: Rgba,
}
