//! The version for an 8-bit processor: a dot is one entry of each table, added.

use super::exact::{MIDDLE, SWING, curve, direction, radius, round};
use super::{Dot, rings_and_dots};

/// Each entry is an x and a y.
pub struct Tables {
    /// SHAPE: a dot's signed offset from its ring's centre, by 64 depths, 4 rotations and 16 dots.
    pub shape: Vec<[u8; 2]>,
    /// CENTER: a ring's centre, by 16 levels of depth and 64 phases.
    pub center: Vec<[u8; 2]>,
}

impl Default for Tables {
    fn default() -> Self {
        let offset = |index: u16| {
            let depth = index >> 6;
            let rotation = index >> 4 & 3;
            let dot = index & 15;
            direction(f64::from(4 * dot + rotation) / 64.0).map(|part| round(radius(depth as u8) * part) as i8 as u8)
        };
        let center = |index: u16| {
            let level = f64::from(index >> 6);
            let bend = curve(f64::from(index & 63) / 64.0);
            [0, 1].map(|axis| (MIDDLE[axis] + round(SWING[axis] * level / 15.0 * bend[axis])) as u8)
        };
        Self { shape: (0..64 * 4 * 16).map(offset).collect(), center: (0..16 * 64).map(center).collect() }
    }
}

impl Tables {
    pub fn dots(&self, t: u8) -> impl Iterator<Item = Dot> {
        rings_and_dots().map(move |(ring, dot)| {
            let depth = (ring << 2).wrapping_sub(t) & 63;
            let [depth, phase, rotation, dot] = [depth, t.wrapping_add(depth) >> 2, t >> 2 & 3, dot].map(usize::from);
            let [x, y] = self.center[((depth >> 2) << 6) + phase];
            let [dx, dy] = self.shape[(depth << 6) + (rotation << 4) + dot];
            Dot { x: x.wrapping_add(dx), y: y.wrapping_add(dy), quarter: depth >> 4 }
        })
    }
}
