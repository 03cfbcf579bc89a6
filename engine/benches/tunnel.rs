//! Draws the same 1080p tunnels with adit and with vello_cpu, frame about, and prints the medians.

#[path = "../tests/support/vello_tunnel.rs"]
mod vello_tunnel;

use std::time::Instant;

use adit_engine::internal::{Blend, Canvas, Color, Gate, Layer, Light, Point, Scene, Size};
use vello_cpu::RenderMode;
use vello_tunnel::VelloTunnel;

const FRAMES: usize = 300;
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

fn milliseconds(draw: impl FnOnce()) -> f64 {
    let start = Instant::now();
    draw();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let size = Size::new(1920, 1080).unwrap();
    println!("{:<36}{:>8}{:>10}{:>14}{:>8}", "tunnel", "threads", "adit ms", "vello_cpu ms", "ratio");
    let tunnels = [
        ("additive fills", Blend::Add, 0.0),
        ("source-over fills", Blend::Over, 0.0),
        ("additive, with halos in adit only", Blend::Add, 1.0),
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
            let (ours, theirs) = (median(ours), median(theirs));
            println!("{name:<36}{threads:>8}{ours:>10.2}{theirs:>14.2}{:>8.2}", theirs / ours);
        }
    }
}
