//! The same tunnels by adit and by vello_cpu, frame about.

use adit_engine::canvas::Canvas;
use adit_engine::color::{Blend, Color};
use adit_engine::geometry::{Point, Size};
use adit_engine::tunnel::{Gate, Layer, Light, Scene};
use rayon::prelude::*;
use vello_cpu::RenderMode;

use crate::vello_tunnel::VelloTunnel;
use crate::{FRAMES, median, milliseconds, row};

const LAYERS_A_FRAME: f64 = 0.06;

/// A winding cave of 24 layers and 24 sides, with half its lights on and a gate every sixth layer.
fn cave(t: f64, blend: Blend, glow: f32) -> Scene {
    let layer = |p: i32| {
        let distance = f64::from(p) - t;
        let (scale, fade) = (1080.0 / distance, distance.min(1.0) as f32);
        let bend = (f64::from(p) / 9.0).sin() * distance * distance / 150.0;
        let point = |j: i32| {
            let angle = (f64::from(j) - 11.5) * 4.4 / 24.0;
            let radius = f64::from(j >> 1 & p).sin() / 3.0 + 1.0;
            Point::new(960.0 + (bend + radius * angle.sin()) * scale, 540.0 - radius * angle.cos() * scale)
        };
        let color = Color::hex(0xa8d4ff).faded(fade);
        let segments = (0..24).map(|j| [point(j), point((j + 1) % 24)]).collect();
        let lit = (0..24).filter(|j| (f64::from(j + p) + t).sin() < 0.0);
        Layer {
            outline: (0..24).map(point).collect(),
            fill: Color::hex(0x00b4ff).faded(0.06 * fade),
            blend,
            gate: (p % 6 == 0).then_some(Gate { segments, width: scale / 60.0, color }),
            lights: lit.map(|j| Light { at: point(j), radius: scale / 80.0, glow, color }).collect(),
        }
    };
    Scene {
        background: Some(Color::hex(0x020308)),
        clip: true,
        layers: (1..=24).map(|n| layer(t as i32 + n)).collect(),
    }
}

pub fn rows() {
    let size = Size::new(1920, 1080).unwrap();
    let tunnels = [
        ("the tunnel", Blend::Add, 0.0),
        ("the tunnel, with source-over fills", Blend::Over, 0.0),
        ("the tunnel, with halos in adit only", Blend::Add, 1.0),
    ];
    for (name, blend, glow) in tunnels {
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut vello =
                VelloTunnel::new(size, if threads == 1 { 0 } else { threads as u16 }, RenderMode::OptimizeSpeed);
            let (ours, theirs): (Vec<f64>, Vec<f64>) = pool.install(|| {
                let mut canvas = Canvas::new(size);
                let scenes = (0..FRAMES).map(|frame| cave(frame as f64 * LAYERS_A_FRAME + 0.01, blend, glow));
                scenes
                    .map(|scene| (milliseconds(|| scene.draw(&mut canvas)), milliseconds(|| vello.draw(&scene))))
                    .unzip()
            });
            row(name, threads, median(ours), "vello_cpu", median(theirs));
        }
    }
    against_a_fill(size);
}

/// No renderer can be faster than writing each pixel once.
fn against_a_fill(size: Size) {
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (ours, fills): (Vec<f64>, Vec<f64>) = pool.install(|| {
            let mut canvas = Canvas::new(size);
            let share = size.pixel_count() / threads;
            let time_both = |frame: usize| {
                let scene = cave(frame as f64 * LAYERS_A_FRAME + 0.01, Blend::Add, 0.0);
                let ours = milliseconds(|| scene.draw(&mut canvas));
                (ours, milliseconds(|| canvas.pixels().par_chunks_mut(share).for_each(|part| part.fill(frame as u32))))
            };
            (0..FRAMES).map(time_both).unzip()
        });
        row("the tunnel, with its pixels in the cache", threads, median(ours), "filling the buffer", median(fills));
    }
}
