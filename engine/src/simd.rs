//! Chooses vector instructions at run time.
//!
//! All that runs under `dispatch!` is `#[inline(always)]`, or it would be compiled without them. Nothing
//! fuses a multiply with an add, so every level gives the same bytes.

use std::sync::LazyLock;

use adit_pixel::EVEN;
use fearless_simd::Level;
pub use fearless_simd::dispatch;
pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{f32x16, i32x16, mask32x16, u8x64, u16x32, u32x16};

/// The pixels in a vector.
pub(crate) const LANES: usize = 16;
/// Adding this leaves a rounded number in a float's low bits.
pub(crate) const ROUNDER: f32 = (3 << 22) as f32;

/// `ADIT_SIMD=portable` or `avx2` narrows it, for tests and comparisons.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var("ADIT_SIMD").as_deref() {
        Ok("portable") => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
        _ => Level::new(),
    });
    *LEVEL
}

/// For plain loops, which the compiler vectorises by itself.
#[inline(always)]
pub fn widest<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(level(), _simd => work())
}

/// Their places, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn counting<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0])
}

/// NaN gives `least`.
#[inline(always)]
pub(crate) fn within<S: Simd>(value: f32x16<S>, least: f32, most: f32) -> f32x16<S> {
    value.simd_gt(least).select(value, f32x16::splat(value.simd, least)).min(most)
}

/// Rounds a number from 0 to `most`.
#[inline(always)]
pub(crate) fn whole<S: Simd>(value: f32x16<S>, most: f32) -> u32x16<S> {
    (within(value, 0.0, most) + 0.5).to_int::<i32x16<S>>().bitcast()
}

/// Rounds a number of less than 2^22, with ties to even.
#[inline(always)]
pub(crate) fn nearest<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    (value + ROUNDER).bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32
}

/// Pixels from levels of 0 to 255.
#[inline(always)]
pub(crate) fn pixels<S: Simd>([r, g, b, a]: [f32x16<S>; 4]) -> u32x16<S> {
    whole(r, 255.0) | whole(g, 255.0) << 8 | whole(b, 255.0) << 16 | whole(a, 255.0) << 24
}

/// Pixels' channels, with room to multiply them.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd>(pub u16x32<S>, pub u16x32<S>);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn of(pixels: u32x16<S>) -> Self {
        Self((pixels & EVEN).bitcast(), pixels.bitcast::<u16x32<S>>() >> 8)
    }

    /// The same number in each channel of a pixel.
    #[inline(always)]
    pub fn even(numbers: u32x16<S>) -> Self {
        let twice = (numbers | numbers << 16).bitcast();
        Self(twice, twice)
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    /// Adds `rounding`, and drops `bits`.
    #[inline(always)]
    pub fn shifted(self, rounding: u16, bits: u32) -> Self {
        Self((self.0 + rounding) >> bits, (self.1 + rounding) >> bits)
    }

    /// Each channel must fit a byte.
    #[inline(always)]
    pub fn pixels(self) -> u32x16<S> {
        (self.0 | self.1 << 8).bitcast()
    }
}

#[inline(always)]
pub(crate) fn saturating_sum<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
    a.bitcast::<u8x64<S>>().saturating_add(b.bitcast::<u8x64<S>>()).bitcast()
}

/// As many pixels as there are, up to a vector's.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, pixels: &[u32]) -> u32x16<S> {
    if let Some(&all) = pixels.first_chunk() {
        return u32x16::simd_from(simd, all);
    }
    let mut padded = [0; LANES];
    padded[..pixels.len()].copy_from_slice(pixels);
    u32x16::simd_from(simd, padded)
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: u32x16<S>, pixels: &mut [u32]) {
    match pixels.first_chunk_mut() {
        Some(all) => vector.store_array(all),
        None => pixels.copy_from_slice(&vector.to_array()[..pixels.len()]),
    }
}

/// Four numbers, in the instructions that every processor of this architecture has. Unlike the wider vectors, they
/// can be made and kept outside `dispatch!`.
pub(crate) type Four = fearless_simd::f32x4<Baseline>;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
type Baseline = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
type Baseline = fearless_simd::Neon;
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
type Baseline = fearless_simd::Fallback;

#[inline(always)]
pub(crate) fn baseline() -> Baseline {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let baseline = Level::baseline().as_sse2();
    #[cfg(target_arch = "aarch64")]
    let baseline = Level::baseline().as_neon();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let baseline = Some(fearless_simd::Fallback::new());
    baseline.expect("the target has its architecture's basic vector instructions")
}

#[inline(always)]
pub(crate) fn four(values: [f32; 4]) -> Four {
    Four::simd_from(baseline(), values)
}

#[inline(always)]
pub(crate) fn four_of(value: f32) -> Four {
    Four::splat(baseline(), value)
}
