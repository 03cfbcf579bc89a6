//! Triangles, flat and textured. The corners' weights are added up from pixel to pixel, and that rounding decides the
//! pixels on an edge.

use super::screen::{HEIGHT, WIDTH, index_of};
use super::sprites::Transparent;
use super::{Machine, floor, whole};

/// Just short of a pixel's middle.
const SAMPLE: f64 = 0.5 - f32::EPSILON as f64;

#[derive(Clone, Copy, Default)]
pub(crate) struct Corner {
    pub at: [f64; 2],
    pub texel: [f64; 2],
    pub depth: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Texture {
    Tiles,
    Map,
    OtherVideoBank,
}

type Weights = [f64; 3];

/// The part of a triangle's box that is inside the clip.
struct Coverage {
    /// Clockwise.
    corners: [Corner; 3],
    first: [i32; 2],
    end: [i32; 2],
    at_first: Weights,
    rightwards: Weights,
    downwards: Weights,
}

#[inline(always)]
fn add(weights: &mut Weights, step: Weights) {
    *weights = [weights[0] + step[0], weights[1] + step[1], weights[2] + step[2]];
}

#[inline(always)]
fn is_inside(weights: Weights) -> bool {
    weights.iter().all(|&weight| weight > -f64::EPSILON)
}

fn doubled_area(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

impl Coverage {
    /// Visits each row with its first pixel inside and the weights there. A row has one run, as each weight moves one way.
    #[inline(always)]
    fn for_each_row(&self, mut visit: impl FnMut(i32, i32, Weights)) {
        let mut at_left = self.at_first;
        for y in self.first[1]..self.end[1] {
            let mut weights = at_left;
            let mut x = self.first[0];
            while x < self.end[0] && !is_inside(weights) {
                add(&mut weights, self.rightwards);
                x += 1;
            }
            visit(x, y, weights);
            add(&mut at_left, self.downwards);
        }
    }
}

impl Machine {
    fn coverage(&self, [a, b, c]: [Corner; 3]) -> Option<Coverage> {
        let low = |axis: usize| floor(a.at[axis].min(b.at[axis]).min(c.at[axis]));
        let high = |axis: usize| whole(a.at[axis].max(b.at[axis]).max(c.at[axis]).ceil());
        let first = [low(0).max(self.clip.left), low(1).max(self.clip.top)];
        let end = [high(0).min(self.clip.right), high(1).min(self.clip.bottom)];
        let area = doubled_area(a.at, b.at, c.at);
        if first[0] >= end[0] || first[1] >= end[1] || floor(area) == 0 {
            return None;
        }
        let corners = if area < 0.0 { [a, c, b] } else { [a, b, c] };
        let sides = [1, 2, 3].map(|next| (corners[next % 3].at, corners[(next + 1) % 3].at));
        let sample = first.map(|place| f64::from(place) + SAMPLE);
        Some(Coverage {
            corners,
            first,
            end,
            at_first: sides.map(|(from, to)| doubled_area(from, to, sample) / area.abs()),
            rightwards: sides.map(|(from, to)| (from[1] - to[1]) / area.abs()),
            downwards: sides.map(|(from, to)| (to[0] - from[0]) / area.abs()),
        })
    }

    pub fn fill_triangle(&mut self, corners: [[f64; 2]; 3], ink: u8) {
        let Some(coverage) = self.coverage(corners.map(|at| Corner { at, ..Corner::default() })) else { return };
        coverage.for_each_row(|left, y, mut weights| {
            let mut right = left;
            while right < coverage.end[0] && is_inside(weights) {
                add(&mut weights, coverage.rightwards);
                right += 1;
            }
            self.span(left, right, y, ink);
        });
    }

    /// If every corner has a depth, it is in perspective, and hidden by what is nearer.
    pub fn texture_triangle(&mut self, corners: [Corner; 3], texture: Texture, transparent: Transparent) {
        let sheet = self.sheet();
        let other_bank = self.memory.selected_video_bank() ^ 1;
        match texture {
            Texture::Tiles => self.shade(corners, transparent, |machine, x, y| sheet.color(&machine.memory, x, y)),
            Texture::Map => self.shade(corners, transparent, |machine, x, y| sheet.map_color(&machine.memory, x, y)),
            Texture::OtherVideoBank => self.shade(corners, transparent, |machine, x, y| {
                let index = index_of(x.rem_euclid(WIDTH), y.rem_euclid(HEIGHT));
                machine.memory.video_bank(other_bank)[index / 2] >> (index % 2 * 4)
            }),
        }
    }

    fn shade(&mut self, mut corners: [Corner; 3], transparent: Transparent, color_at: impl Fn(&Self, i32, i32) -> u8) {
        let has_depth = !corners.iter().any(|corner| corner.depth < f32::EPSILON.into());
        if has_depth {
            self.depths.resize(index_of(0, HEIGHT), 0.0);
            for Corner { texel, depth, .. } in &mut corners {
                *texel = texel.map(|place| place / *depth);
                *depth = 1.0 / *depth;
            }
        }
        let Some(coverage) = self.coverage(corners) else { return };
        let inks = self.inks(transparent);
        let [across, down] = [0, 1].map(|axis| coverage.corners.map(|corner| corner.texel[axis]));
        let nearnesses = coverage.corners.map(|corner| corner.depth);
        coverage.for_each_row(|left, y, mut weights| {
            for index in index_of(left, y)..index_of(coverage.end[0], y) {
                if !is_inside(weights) {
                    break;
                }
                let mixed = |values: Weights| weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2];
                let mut texel = [mixed(across), mixed(down)];
                let nearness = mixed(nearnesses);
                add(&mut weights, coverage.rightwards);
                let is_nearest = !has_depth || self.depths[index] < nearness;
                if has_depth {
                    texel = texel.map(|place| place / nearness);
                }
                if is_nearest
                    && let Some(ink) = inks[usize::from(color_at(self, floor(texel[0]), floor(texel[1])) & 15)]
                {
                    self.memory.set_piece(index, 4, ink);
                    if has_depth {
                        self.depths[index] = nearness;
                    }
                }
            }
        });
    }
}
