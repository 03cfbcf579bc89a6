//! The versions that compute each dot. The order of operations is the article's, since the tables'
//! bytes depend on how they round.

use std::f64::consts::TAU;

use super::{DOTS, Dot, RINGS, rings_and_dots};

pub const MIDDLE: [f64; 2] = [160.0, 100.0];
/// How far the far end swings, in pixels.
pub const SWING: [f64; 2] = [72.0, 50.0];
const FOCAL_LENGTH: f64 = 90.0;
const NEAREST: f64 = 1.0;
const GAP: f64 = 0.6;
const DEPTH_STEP: f64 = 0.15;
const LENGTH: f64 = RINGS as f64 * GAP;
const CURVE_LENGTH: f64 = 64.0 * GAP;
const TURNS_A_SECOND: f64 = 0.2;
const SPEED: f64 = 7.5;

/// As JavaScript rounds: -22.5 becomes -22.
pub fn round(value: f64) -> f64 {
    let nearest = value.round();
    if nearest - value == -0.5 { nearest + 1.0 } else { nearest }
}

/// The figure of eight that the rings' centres follow.
pub fn curve(turns: f64) -> [f64; 2] {
    [(TAU * turns).sin(), (2.0 * TAU * turns + 0.7).sin()]
}

pub fn direction(turns: f64) -> [f64; 2] {
    [(TAU * turns).cos(), (TAU * turns).sin()]
}

/// A ring's radius in pixels, at one of the 64 depths.
pub fn radius(depth: u8) -> f64 {
    FOCAL_LENGTH / (NEAREST + f64::from(depth) * DEPTH_STEP)
}

pub fn floating(time: f64) -> impl Iterator<Item = Dot> {
    rings_and_dots().map(move |(ring, dot)| {
        let depth = (f64::from(ring) * GAP - SPEED * time).rem_euclid(LENGTH);
        let bend = curve((depth + SPEED * time) / CURVE_LENGTH);
        let spoke = direction(f64::from(dot) / DOTS as f64 + TURNS_A_SECOND * time);
        let [x, y] = [0, 1].map(|axis| {
            let center = MIDDLE[axis] + SWING[axis] * depth / LENGTH * bend[axis];
            round(center + FOCAL_LENGTH * spoke[axis] / (NEAREST + depth)) as u8
        });
        Dot { x, y, quarter: ((depth / (LENGTH / 4.0)) as usize).min(3) }
    })
}

pub fn quantised(t: u8) -> impl Iterator<Item = Dot> {
    let t = i32::from(t);
    rings_and_dots().map(move |(ring, dot)| {
        let depth = (4 * i32::from(ring) - t) & 63;
        let bend = curve(f64::from((t + depth) >> 2 & 63) / 64.0);
        let spoke = direction(f64::from(4 * i32::from(dot) + (t >> 2 & 3)) / 64.0);
        let reach = f64::from(depth >> 2) / 15.0;
        let z = NEAREST + f64::from(depth) * DEPTH_STEP;
        let [x, y] = [0, 1].map(|axis| {
            (MIDDLE[axis] + round(SWING[axis] * reach * bend[axis]) + round(FOCAL_LENGTH * spoke[axis] / z)) as u8
        });
        Dot { x, y, quarter: depth as usize >> 4 }
    })
}
