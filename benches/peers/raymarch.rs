//! The built-in `raymarch` against the same function by hand, in doubles with vector instructions. That is the limit.

use adit_engine::simd::{dispatch, level};
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use rayon::prelude::*;

use crate::support::{Folder, channels};
use crate::{by_turns, frame_time_until, median, milliseconds, row};

const WIDTH: usize = 960;
const HEIGHT: usize = 540;
const SECONDS: usize = 1;
/// So many rows are marched together, since each step of a ray must wait for the last.
const ROWS: usize = 4;
const STEPS: usize = 64;
const FAR: f64 = 10.0;
const NEAR_ENOUGH: f64 = 0.004;

type Vector<S> = [f64x8<S>; 3];

#[inline(always)]
fn scene<S: Simd>([x, y, z]: Vector<S>) -> f64x8<S> {
    let [x, y, z] = [from_middle_squared(x), from_middle_squared(y), from_middle_squared(z)];
    ((x + y + z).sqrt() - 0.36).min((x + y).min(y + z).min(z + x).sqrt() - 0.1)
}

#[inline(always)]
fn from_middle_squared<S: Simd>(place: f64x8<S>) -> f64x8<S> {
    let off = (place * 0.5).floor().mul_add(-2.0, place) - 1.0;
    off * off
}

#[inline(always)]
fn along<S: Simd>(from: Vector<S>, ray: Vector<S>, gone: f64x8<S>) -> Vector<S> {
    [ray[0].mul_add(gone, from[0]), ray[1].mul_add(gone, from[1]), ray[2].mul_add(gone, from[2])]
}

#[inline(always)]
fn light<S: Simd>(hit: Vector<S>, ray: Vector<S>, gone: f64x8<S>, pixels: &mut [u32]) {
    let here = scene(hit);
    let facing = ((scene(along(hit, ray, f64x8::splat(gone.simd, -0.02))) - here) * 50.0).max(0.0);
    let above = ((scene([hit[0] + 0.012, hit[1] - 0.016, hit[2]]) - here) * 50.0).max(0.0);
    let fog = (gone * (1.0 / FAR)).min(1.0);
    let mut shine = facing * facing * facing;
    for _ in 0..3 {
        shine *= shine;
    }
    let mut hex = f64x8::splat(gone.simd, 0.0);
    for [lamp, sky, haze] in [[0.1, 0.9, 0.5], [0.35, 0.5, 0.12], [0.6, 0.1, 0.4]] {
        let level = (facing * lamp + above * sky + shine * 0.6) * (1.0 - fog) * (1.0 - fog) + fog * haze;
        hex = hex * 256.0 + (level.min(1.0) * 255.0 + 0.5).floor();
    }
    for (pixel, hex) in pixels.iter_mut().zip((hex + (1_u64 << 52) as f64).to_array()) {
        *pixel = hex.to_bits() as u32;
    }
}

#[inline(always)]
fn strip<S: Simd>(simd: S, time: f64, top: usize, pixels: &mut [u32]) {
    let splat = |number| f64x8::splat(simd, number);
    let eye = [splat((time / 2.0).sin() * 0.4), splat((time / 3.0).cos() * 0.4), splat(time)];
    let (sin, cos) = (time / 7.0).sin_cos();
    for left in (0..WIDTH).step_by(8) {
        let xs = f64x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + left as f64;
        let u = (xs - WIDTH as f64 / 2.0) * (1.0 / HEIGHT as f64);
        let mut rays = [eye; ROWS];
        for (y, ray) in (top..).zip(&mut rays) {
            let v = (y as f64 - HEIGHT as f64 / 2.0) / HEIGHT as f64;
            let unit = 1.0 / (u * u + (v * v + 0.64)).sqrt();
            *ray = [(u * cos - v * sin) * unit, (u * sin + v * cos) * unit, unit * 0.8];
        }
        let mut gone = [splat(0.0); ROWS];
        let mut going = [mask64x8::splat(simd, true); ROWS];
        for _ in 0..STEPS {
            for row in 0..ROWS {
                let gap = scene(along(eye, rays[row], gone[row]));
                gone[row] = going[row].select(gone[row] + gap, gone[row]);
                going[row] &= gap.simd_ge(gone[row] * NEAR_ENOUGH) & gone[row].simd_le(FAR);
            }
            if !(going[0] | going[1] | going[2] | going[3]).any_true() {
                break;
            }
        }
        for row in 0..ROWS {
            light(along(eye, rays[row], gone[row]), rays[row], gone[row], &mut pixels[row * WIDTH + left..][..8]);
        }
    }
}

fn draw(frame: usize, pixels: &mut [u32]) {
    let strips = pixels.par_chunks_mut(ROWS * WIDTH).enumerate();
    strips.for_each(|(index, rows)| dispatch!(level(), simd => strip(simd, frame as f64 / 60.0, index * ROWS, rows)));
}

pub fn rows() {
    let folder = Folder::new();
    let effect = format!("raymarch --size {WIDTH}x{HEIGHT}");
    let mut pixels = vec![0; WIDTH * HEIGHT];
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (ours, theirs) = by_turns(
            || frame_time_until(&folder, &effect, threads, SECONDS),
            || {
                pool.install(|| {
                    median((0..SECONDS * 60).map(|frame| milliseconds(|| draw(frame, &mut pixels))).collect())
                })
            },
        );
        row("the built-in `raymarch` at 960×540", threads, ours, "Rust with SIMD, by hand", theirs);
    }
    let ours = folder.render(&format!("{effect} --frame {}", SECONDS * 60 - 1));
    let is_far = |&(&a, &b): &(&u32, &u32)| channels(a).into_iter().zip(channels(b)).any(|(a, b)| a.abs_diff(b) > 1);
    assert!(ours.pixels.iter().zip(&pixels).filter(is_far).count() < 20, "the pictures differ");
}
