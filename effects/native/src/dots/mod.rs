//! The dots tunnel, after "Dots tunnel: the principle, explained in JavaScript" (2026).
//!
//! It has three versions: `exact` holds the floating-point and the quantised one, and `tables` the
//! one that a Z80 would run.

mod exact;
mod tables;

use adit_sdk::{Color, Effect, Frame};

use tables::Tables;

const WIDTH: usize = 320;
const HEIGHT: usize = 200;
const FPS: f64 = 50.0;
const RINGS: usize = 16;
const DOTS: usize = 16;
/// By quarter of the depth. The fourth ink is the black ground.
const INKS: [[u8; 4]; 4] = [[255, 255, 255, 255], [0, 128, 255, 255], [0, 0, 128, 255], [0, 0, 128, 255]];
const VERSIONS: [&str; 3] = ["float", "quantised", "tables"];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Dot {
    x: u8,
    y: u8,
    quarter: usize,
}

#[derive(Default)]
pub struct Dots {
    tables: Tables,
}

impl Effect for Dots {
    fn frame(&mut self, frame: &mut Frame) {
        // The margin keeps a time like 29 / 50 from falling just short of its frame.
        let count = (frame.time() * FPS + 1e-6).floor();
        let t = count.rem_euclid(256.0) as u8;
        let dots: Vec<Dot> = match frame.choice("version", 2, &VERSIONS) {
            0 => exact::floating(count / FPS).collect(),
            1 => exact::quantised(t).collect(),
            _ => self.tables.dots(t).collect(),
        };
        frame.fix_size(WIDTH as u32, HEIGHT as u32);
        frame.clear(Color::BLACK);
        let pixels = frame.pixels();
        for dot in dots {
            pixels[usize::from(dot.y) * WIDTH + usize::from(dot.x)] = INKS[dot.quarter];
        }
    }
}

/// Each ring's number and each dot's.
fn rings_and_dots() -> impl Iterator<Item = (u8, u8)> {
    (0..RINGS as u8).flat_map(|ring| (0..DOTS as u8).map(move |dot| (ring, dot)))
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    #[test]
    fn the_tables_have_the_checksums_of_the_article_s_program() {
        let tables = Tables::default();
        let sum = |bytes: &[u8]| format!("{:x}", Sha256::digest(bytes));
        assert_eq!(
            sum(tables.shape.as_flattened()),
            "bc58bc3b7046ae68e7ba1543939812f0ccf0bab593c2e61cd9ebd53c16fd8fa8"
        );
        assert_eq!(
            sum(tables.center.as_flattened()),
            "88ea8ade8eeb35f48d442b187f7b8060dd71f6a137490c6e04f5cd5171b7a031"
        );
    }

    #[test]
    fn the_quantised_and_table_versions_agree_on_every_frame() {
        let tables = Tables::default();
        let dots: Vec<Dot> = (0..=255).flat_map(|t| tables.dots(t)).collect();
        assert_eq!(dots, (0..=255).flat_map(exact::quantised).collect::<Vec<_>>());
        assert_eq!(dots.len(), 65_536);
        let span = |of: fn(&Dot) -> u8| (dots.iter().map(of).min().unwrap(), dots.iter().map(of).max().unwrap());
        assert_eq!([span(|dot| dot.x), span(|dot| dot.y)], [(70, 250), (10, 190)]);
    }

    #[test]
    fn the_floating_version_starts_close_to_the_quantised_one_and_stays_on_screen() {
        for (a, b) in exact::floating(0.0).zip(exact::quantised(0)) {
            assert!(a.x.abs_diff(b.x) <= 5 && a.y.abs_diff(b.y) <= 5, "{a:?} {b:?}");
        }
        assert!(
            (0..2000).flat_map(|frame| exact::floating(f64::from(frame) / FPS)).all(|dot| usize::from(dot.y) < HEIGHT)
        );
    }
}
