//! The shattered tunnel, with the formulas of Frank Force's "Dissecting A Dweet #8".

use adit_sdk::{Color, Effect, Frame};

/// The dweet clears with `c.width |= 960`, which makes its canvas this wide. Dwitter scales that to the page.
const CANVAS: [f64; 2] = [1984.0, 1080.0];
const CENTER: [f64; 2] = [960.0, 540.0];
const DEPTH: u32 = 960;

#[derive(Default)]
pub struct Shattered;

impl Effect for Shattered {
    fn frame(&mut self, frame: &mut Frame) {
        let curve = frame.param("curve", 1.0, 0.0, 2.0);
        let rate = frame.param("rate", 60.0, 50.0, 70.0);
        let radius = frame.param("radius", 1e5, 1e4, 4e5);
        let shatter = frame.param("shatter", 9.0, 0.0, 40.0);
        let size = frame.param("size", 3e4, 1e3, 1e5);

        let time = frame.time();
        let scale = frame.width() as f64 / CANVAS[0];
        frame.clear(Color::WHITE);
        frame.clip(Some([0.0, 0.0, frame.width() as f64, (CANVAS[1] * scale).round()]));
        for depth in (1..DEPTH).rev().map(f64::from) {
            let along = depth / f64::from(DEPTH) + time / 4.0;
            // At 60, each frame moves every square four places along the wall, so the wall does not spin.
            let around = depth + 4.0 * rate * time;
            let x = CENTER[0] + along.sin() * depth * curve + around.sin() * radius / depth;
            let y = CENTER[1] + along.cos() * depth * curve + around.cos() * radius / depth;
            let side = size / depth * if shatter > 0.0 { (along * shatter).sin() } else { 1.0 };
            let square = [x + side.min(0.0), y + side.min(0.0), side.abs(), side.abs()];
            frame.rect(square.map(|length| length * scale), Color::hsl(0.0, 0.99, depth / 900.0));
        }
        frame.clip(None);
    }
}
