//! A shapeshifter of value noise.

const OCTAVES: i32 = 3;
/// The coarsest bumps' size, in radians and in layers.
const BUMP: [f64; 2] = [1.1, 5.0];
const DEPTH: f64 = 0.3;

pub fn radius(_j: i64, p: i64, _t: f64, angle: f64) -> f64 {
    let octave = |octave: i32| {
        let fineness = 2f64.powi(octave);
        noise(angle / BUMP[0] * fineness, p as f64 / BUMP[1] * fineness + f64::from(octave) * 100.0) / fineness
    };
    1.05 + DEPTH * (0..OCTAVES).map(octave).sum::<f64>()
}

/// From -1 to 1.
fn noise(x: f64, y: f64) -> f64 {
    let between = |at: f64, value: &dyn Fn(i64) -> f64| {
        let cell = at.floor() as i64;
        let part = at - at.floor();
        value(cell) + (value(cell.wrapping_add(1)) - value(cell)) * part * part * (3.0 - 2.0 * part)
    };
    between(y, &|row| between(x, &|column| corner(column, row)))
}

fn corner(column: i64, row: i64) -> f64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let stir = |bits: u64| (bits ^ bits >> 29).wrapping_mul(GOLDEN);
    let bits = stir(stir(stir(column as u64 ^ GOLDEN).wrapping_add(row as u64)));
    bits as i64 as f64 / i64::MAX as f64
}
