//! Scaling with hard pixels.

use crate::color::{Color, Pixel, hex_of};
use crate::geometry::{Area, Size};

pub fn stretch(source: &[Pixel], from: Size, target: &mut [Pixel], to: Size) {
    scale_into(source, from, target, to, to.area());
}

/// Scales as large as fits without changing shape, between black bars.
pub fn fit(source: &[Pixel], from: Size, target: &mut [Pixel], to: Size) {
    let area = fitted(from, to);
    if area != to.area() {
        target.fill(Color::BLACK.to_pixel());
    }
    scale_into(source, from, target, to, area);
}

/// As [`fit`]. `bar` gives the bars' colour beside a row of the source, or beside one that would lie above or below it.
pub fn fit_with_bars(source: &[Pixel], from: Size, target: &mut [Pixel], to: Size, bar: impl Fn(isize) -> Pixel) {
    let area = fitted(from, to);
    let height = (area.bottom - area.top) as isize;
    for (y, row) in target.chunks_exact_mut(to.width()).take(to.height()).enumerate() {
        let color = bar(((2 * (y as isize - area.top as isize) + 1) * from.height() as isize).div_euclid(2 * height));
        let left_end = if (area.top..area.bottom).contains(&y) { area.left } else { area.right };
        row[..left_end].fill(color);
        row[area.right..].fill(color);
    }
    scale_into(source, from, target, to, area);
}

/// As [`fit`], but only inside `clip`, and black leaves the target as it is.
pub fn stamp(source: &[Pixel], from: Size, target: &mut [Pixel], to: Size, clip: Area) {
    let area = fitted(from, to);
    let shown = clip.within(area.rect());
    let columns: Vec<usize> =
        (shown.left..shown.right).map(|x| nearest(x - area.left, area.right - area.left, from.width())).collect();
    for y in shown.top..shown.bottom {
        let row = &source[nearest(y - area.top, area.bottom - area.top, from.height()) * from.width()..];
        for (pixel, &x) in target[y * to.width() + shown.left..].iter_mut().zip(&columns) {
            *pixel = if hex_of(row[x]) == 0 { *pixel } else { row[x] };
        }
    }
}

/// Where [`fit`] puts the picture.
pub fn fitted(from: Size, to: Size) -> Area {
    let width = to.width().min(from.width() * to.height() / from.height()).max(1);
    let height = to.height().min(from.height() * to.width() / from.width()).max(1);
    let left = (to.width() - width) / 2;
    let top = (to.height() - height) / 2;
    Area { left, top, right: left + width, bottom: top + height }
}

fn scale_into(source: &[Pixel], from: Size, target: &mut [Pixel], to: Size, area: Area) {
    if from == to {
        return target[..to.pixel_count()].copy_from_slice(&source[..to.pixel_count()]);
    }
    let width = area.right - area.left;
    let height = area.bottom - area.top;
    let columns: Vec<usize> = (0..width).map(|x| nearest(x, width, from.width())).collect();
    for y in 0..height {
        let start = (area.top + y) * to.width() + area.left;
        let source_y = nearest(y, height, from.height());
        if y > 0 && source_y == nearest(y - 1, height, from.height()) {
            target.copy_within(start - to.width()..start - to.width() + width, start);
        } else {
            let row = &source[source_y * from.width()..];
            target[start..].iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = row[x]);
        }
    }
}

/// The source pixel under the middle of pixel `index`.
fn nearest(index: usize, count: usize, source_count: usize) -> usize {
    (2 * index + 1) * source_count / (2 * count)
}
