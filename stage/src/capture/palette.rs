//! Reduces a picture to the 256 colours of a GIF.
//!
//! The method is Xiaolin Wu's (1991): cut the colours, one axis at a time, wherever that removes the most squared
//! error. The crates that offer it bring a colour library and a second SIMD library, a twentieth of a first build.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use adit_engine::color::Pixel;

const MOST_COLORS: usize = 256;
/// Colours that agree in their top six bits share a bin, and so an entry of the palette.
const BITS: usize = 6;
const STEPS: usize = 1 << BITS;

pub(super) fn rgb(pixel: &Pixel) -> [u8; 3] {
    let [r, g, b, _] = pixel.to_ne_bytes();
    [r, g, b]
}

/// A picture in at most 256 colours.
pub(super) struct Indexed {
    pub palette: Vec<[u8; 3]>,
    pub indices: Vec<u8>,
}

impl Indexed {
    pub fn of(pixels: &[Pixel]) -> Self {
        Self::exact(pixels).unwrap_or_else(|| Self::nearest(pixels))
    }

    /// If it has no more colours than that. `nearest` would merge those that are close.
    fn exact(pixels: &[Pixel]) -> Option<Self> {
        let mut indexed = Self { palette: Vec::new(), indices: Vec::with_capacity(pixels.len()) };
        let mut known = BTreeMap::new();
        for run in pixels.chunk_by(|a, b| a == b) {
            let index = match known.entry(rgb(&run[0])) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let index = u8::try_from(indexed.palette.len()).ok()?;
                    indexed.palette.push(*entry.key());
                    *entry.insert(index)
                }
            };
            indexed.indices.extend(std::iter::repeat_n(index, run.len()));
        }
        Some(indexed)
    }

    fn nearest(pixels: &[Pixel]) -> Self {
        let mut bins = histogram(pixels);
        let mut groups = vec![Group::new(&mut bins)];
        while groups.len() < MOST_COLORS {
            let cuts = groups.iter().enumerate().filter_map(|(index, group)| Some((index, group.best_cut?)));
            let Some((index, cut)) = cuts.max_by(|(_, a), (_, b)| a.gain.total_cmp(&b.gain)) else { break };
            let bins = groups.swap_remove(index).bins;
            bins.sort_unstable_by_key(|bin| bin.step(cut.axis));
            let (low, high) = bins.split_at_mut(bins.partition_point(|bin| bin.step(cut.axis) < cut.step));
            groups.extend([Group::new(low), Group::new(high)]);
        }
        let mut index_of_bin = vec![0; STEPS.pow(3)];
        for (index, group) in groups.iter().enumerate() {
            group.bins.iter().for_each(|bin| index_of_bin[bin.number] = index as u8);
        }
        Self {
            palette: groups.iter().map(|group| group.total.mean()).collect(),
            indices: pixels.iter().map(|pixel| index_of_bin[bin_number(pixel)]).collect(),
        }
    }
}

/// Of some pixels: their count, and the sum of each channel.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: u64,
    channels: [u64; 3],
}

impl Sums {
    fn plus(self, other: Self) -> Self {
        Self { count: self.count + other.count, channels: [0, 1, 2].map(|i| self.channels[i] + other.channels[i]) }
    }

    fn minus(self, other: Self) -> Self {
        Self { count: self.count - other.count, channels: [0, 1, 2].map(|i| self.channels[i] - other.channels[i]) }
    }

    /// How much less squared error their mean leaves than black would.
    fn error_removed(self) -> f64 {
        self.channels.iter().map(|&sum| sum as f64 * sum as f64).sum::<f64>() / self.count as f64
    }

    fn mean(self) -> [u8; 3] {
        self.channels.map(|sum| (sum as f64 / self.count as f64).round() as u8)
    }
}

struct Bin {
    number: usize,
    sums: Sums,
}

impl Bin {
    fn step(&self, axis: usize) -> usize {
        (self.number >> (axis * BITS)) % STEPS
    }
}

fn bin_number(pixel: &Pixel) -> usize {
    let [r, g, b] = rgb(pixel).map(|level| usize::from(level) >> (8 - BITS));
    r | g << BITS | b << (2 * BITS)
}

/// The bins that are not empty.
fn histogram(pixels: &[Pixel]) -> Vec<Bin> {
    const EMPTY: u32 = u32::MAX;
    let mut places = vec![EMPTY; STEPS.pow(3)];
    let mut bins = Vec::new();
    for pixel in pixels {
        let number = bin_number(pixel);
        if places[number] == EMPTY {
            places[number] = bins.len() as u32;
            bins.push(Bin { number, sums: Sums::default() });
        }
        let sums = &mut bins[places[number] as usize].sums;
        *sums = sums.plus(Sums { count: 1, channels: rgb(pixel).map(u64::from) });
    }
    bins
}

/// Parts the bins below `step` from the others.
#[derive(Clone, Copy)]
struct Cut {
    axis: usize,
    step: usize,
    gain: f64,
}

/// The bins that share an entry of the palette.
struct Group<'a> {
    bins: &'a mut [Bin],
    total: Sums,
    best_cut: Option<Cut>,
}

impl<'a> Group<'a> {
    fn new(bins: &'a mut [Bin]) -> Self {
        let total = bins.iter().fold(Sums::default(), |total, bin| total.plus(bin.sums));
        let mut best_cut: Option<Cut> = None;
        for axis in 0..3 {
            let mut slices = [Sums::default(); STEPS];
            bins.iter().for_each(|bin| slices[bin.step(axis)] = slices[bin.step(axis)].plus(bin.sums));
            let mut below = Sums::default();
            for (step, slice) in slices.into_iter().enumerate() {
                if below.count > 0 && slice.count > 0 {
                    let gain = below.error_removed() + total.minus(below).error_removed() - total.error_removed();
                    if best_cut.is_none_or(|best| gain > best.gain) {
                        best_cut = Some(Cut { axis, step, gain });
                    }
                }
                below = below.plus(slice);
            }
        }
        Self { bins, total, best_cut }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(colors: impl Iterator<Item = [u8; 3]>) -> Vec<u8> {
        let pixels: Vec<Pixel> = colors.map(|[r, g, b]| Pixel::from_ne_bytes([r, g, b, 255])).collect();
        let Indexed { palette, indices } = Indexed::of(&pixels);
        assert!(palette.len() <= MOST_COLORS);
        let shown = indices.iter().flat_map(|&index| palette[usize::from(index)]);
        shown.zip(pixels.iter().flat_map(rgb)).map(|(shown, level)| shown.abs_diff(level)).collect()
    }

    #[test]
    fn an_even_spread_is_cut_into_even_squares() {
        let errors = errors((0..=255).flat_map(|r| (0..=255).map(move |b| [r, 77, b])));
        assert_eq!(errors.into_iter().max(), Some(8));
    }

    #[test]
    fn rare_colours_far_from_the_rest_get_entries_of_their_own() {
        let dark = (0..40_000u32).map(|n| [n % 32, n / 32 % 32, n / 1024 % 32].map(|level| level as u8));
        let errors = errors([[255, 0, 0], [0, 255, 255]].into_iter().chain(dark));
        assert_eq!(errors[..6], [0; 6]);
        assert!(errors.iter().all(|&error| error <= 4));
    }
}
