//! Paints a CSS background that has gradients. Each layer repeats a `tile`, which takes its colours from a `ramp`.

mod ramp;
mod tile;

use std::sync::Arc;

use rayon::prelude::*;

use crate::css::Background;
use crate::raster::Pixel;
use tile::Tile;

/// Most dweets set the same background in every frame, so the last one is kept.
#[derive(Default)]
pub(crate) struct Backdrop {
    painted: Option<(Arc<Background>, [usize; 2])>,
    pixels: Vec<Pixel>,
}

impl Backdrop {
    /// The first `rows` behind a canvas that is shown at this size, with `scale` pixels to one of CSS.
    pub fn pixels(&mut self, background: &Arc<Background>, size: [usize; 2], rows: usize, scale: f64) -> &[Pixel] {
        let wanted = Some((background.clone(), size));
        let width = size[0];
        if self.painted == wanted && self.pixels.len() == rows * width {
            return &self.pixels;
        }
        self.painted = wanted;
        self.pixels.resize(rows * width, 0);
        let canvas = size.map(|side| side as f64 / scale);
        let tiles: Vec<_> =
            background.layers().filter_map(|layer| Some((Tile::new(&layer, canvas)?, layer.blend))).collect();
        let covered = vec![255; width];
        let line = || vec![0; width];
        self.pixels.par_chunks_mut(width).enumerate().for_each_init(line, |line, (y, row)| {
            row.fill(background.color.pixel());
            for (tile, blend) in &tiles {
                for (x, pixel) in line.iter_mut().enumerate() {
                    *pixel = tile.color([x, y].map(|place| (place as f64 + 0.5) / scale));
                }
                blend.run(row, line, &covered);
            }
        });
        &self.pixels
    }
}
