//! The tunnel's defaults, which plugins, scripts and exported entries all take from here. Lengths are in radii.

pub const LAYERS_A_SECOND: f64 = 3.6;
pub const LAYERS: u32 = 24;
pub const SIDES: u32 = 24;
pub const ARC: f64 = 4.4;
/// How long each entry of a list of shapeshifters, or of switchers, lasts.
pub const LAYERS_A_SHAPE: usize = 32;
pub const LAYERS_A_SWITCHER: usize = 16;

pub const BACKGROUND: u32 = 0x020308;
pub const COLOR: u32 = 0x00b4ff;
pub const OPACITY: f64 = 0.06;
pub const GATE_COLOR: u32 = 0x8cc8ff;
pub const GATE_WIDTH: f64 = 1.0 / 60.0;
pub const LIGHT_COLOR: u32 = 0xa8d4ff;
pub const LIGHT_SIZE: f64 = 1.0 / 40.0;
pub const LIGHT_GLOW: f64 = 1.0;
