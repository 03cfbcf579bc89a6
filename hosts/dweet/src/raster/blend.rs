//! The modes of `globalCompositeOperation`, from W3C's Compositing and Blending.

use super::pixel::{Pixel, Rgba, mix, over, scale, times};

macro_rules! modes {
    ($($mode:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Blend {
            $($mode,)*
            /// As `copy`, but only inside the shape.
            Replace,
        }

        impl Blend {
            pub const NAMES: &[(&str, Self)] = &[$(($name, Self::$mode),)*];
        }
    };
}

modes! {
    Over "source-over", In "source-in", Out "source-out", Atop "source-atop",
    Under "destination-over", Keep "destination-in", Erase "destination-out", Behind "destination-atop",
    Lighter "lighter", Copy "copy", Xor "xor", Clear "clear",
    Multiply "multiply", Screen "screen", Overlay "overlay", Darken "darken", Lighten "lighten",
    Dodge "color-dodge", Burn "color-burn", HardLight "hard-light", SoftLight "soft-light",
    Difference "difference", Exclusion "exclusion",
    Hue "hue", Saturation "saturation", Color "color", Luminosity "luminosity",
}

type Rgb = [f32; 3];

impl Blend {
    /// Whether it changes the pixels that the shape does not cover.
    pub fn is_unbounded(self) -> bool {
        matches!(self, Self::In | Self::Out | Self::Keep | Self::Behind | Self::Copy)
    }

    /// Mixes in a run of source pixels, each as far as its coverage says.
    pub fn run(self, target: &mut [Pixel], source: &[Pixel], coverage: &[u8]) {
        let alpha = |pixel: Pixel| pixel >> 24;
        let gap = |pixel: Pixel| !pixel >> 24;
        let run = Run { target, source, coverage };
        match self {
            Self::Over => run.linear(over),
            Self::In => run.each(|s, d| times(s, alpha(d))),
            Self::Out => run.each(|s, d| times(s, gap(d))),
            Self::Atop => run.linear(|s, d| sum(times(s, alpha(d)), times(d, gap(s)))),
            Self::Under => run.linear(|s, d| sum(d, times(s, gap(d)))),
            Self::Keep => run.each(|s, d| times(d, alpha(s))),
            Self::Erase => run.linear(|s, d| times(d, gap(s))),
            Self::Behind => run.each(|s, d| sum(times(d, alpha(s)), times(s, gap(d)))),
            Self::Lighter => run.linear(sum),
            Self::Copy | Self::Replace => run.each(|s, _| s),
            Self::Xor => run.linear(|s, d| sum(times(s, gap(d)), times(d, gap(s)))),
            Self::Clear => run.each(|_, _| 0),
            Self::Multiply => run.channels(|s, d, _, _| s * d),
            Self::Screen => run.channels(|s, d, sa, da| s * da + d * sa - s * d),
            Self::Darken => run.channels(|s, d, sa, da| (s * da).min(d * sa)),
            Self::Lighten => run.channels(|s, d, sa, da| (s * da).max(d * sa)),
            Self::Difference => run.channels(|s, d, sa, da| (s * da).abs_diff(d * sa) as i32),
            Self::Exclusion => run.channels(|s, d, sa, da| s * da + d * sa - 2 * s * d),
            Self::HardLight => run.channels(hard_light),
            Self::Overlay => run.channels(|s, d, sa, da| hard_light(d, s, da, sa)),
            Self::Dodge => run.colors(|s, d| by_channel(s, d, dodge)),
            Self::Burn => run.colors(|s, d| by_channel(s, d, |s, d| 1.0 - dodge(1.0 - s, 1.0 - d))),
            Self::SoftLight => run.colors(|s, d| by_channel(s, d, soft_light)),
            Self::Hue => run.colors(|s, d| with_luma(with_saturation(s, saturation(d)), luma(d))),
            Self::Saturation => run.colors(|s, d| with_luma(with_saturation(d, saturation(s)), luma(d))),
            Self::Color => run.colors(|s, d| with_luma(s, luma(d))),
            Self::Luminosity => run.colors(|s, d| with_luma(d, luma(s))),
        }
    }
}

struct Run<'a> {
    target: &'a mut [Pixel],
    source: &'a [Pixel],
    coverage: &'a [u8],
}

impl Run<'_> {
    fn covered(self, blend: impl Fn(Pixel, Pixel, u32) -> Pixel) {
        for ((below, &source), &level) in self.target.iter_mut().zip(self.source).zip(self.coverage) {
            *below = blend(source, *below, u32::from(level) + u32::from(level >> 7));
        }
    }

    fn each(self, blend: impl Fn(Pixel, Pixel) -> Pixel) {
        self.covered(|source, below, weight| mix(below, blend(source, below), weight));
    }

    /// For a mode in which less coverage is the same as a fainter source.
    fn linear(self, blend: impl Fn(Pixel, Pixel) -> Pixel) {
        self.covered(|source, below, weight| blend(scale(source, weight), below));
    }

    /// `both` gives a channel where the two overlap, premultiplied, in units of 1 / 255².
    fn channels(self, both: impl Fn(i32, i32, i32, i32) -> i32) {
        self.linear(|source, below| {
            let [s, d] = [source, below].map(|pixel| pixel.to_le_bytes().map(i32::from));
            let level = |i: usize, both: i32| {
                let level = s[i] * (255 - d[3]) + d[i] * (255 - s[3]) + both + 128;
                ((level + (level >> 8)) >> 8).clamp(0, 255) as u8
            };
            let color = |i: usize| level(i, both(s[i], d[i], s[3], d[3]));
            u32::from_le_bytes([color(0), color(1), color(2), level(3, s[3] * d[3])])
        });
    }

    /// `both` gives the straight colour where the two overlap.
    fn colors(self, both: impl Fn(Rgb, Rgb) -> Rgb) {
        self.linear(|source, below| {
            let [sr, sg, sb, sa] = Rgba::of(source).0;
            let [dr, dg, db, da] = Rgba::of(below).0;
            let s = [sr, sg, sb];
            let d = [dr, dg, db];
            let both = both(s, d);
            let alpha = sa + da - sa * da;
            let color = |i: usize| (s[i] * sa * (1.0 - da) + d[i] * da * (1.0 - sa) + both[i] * sa * da).min(alpha);
            u32::from_le_bytes(Rgba([color(0), color(1), color(2), alpha]).bytes())
        });
    }
}

#[inline(always)]
fn sum(a: Pixel, b: Pixel) -> Pixel {
    let part = |a: u32, b: u32| {
        let sum = (a & 0x00ff_00ff).wrapping_add(b & 0x00ff_00ff);
        (sum | 0x0100_0100u32.wrapping_sub(sum >> 8 & 0x0001_0001)) & 0x00ff_00ff
    };
    part(a, b) | part(a >> 8, b >> 8) << 8
}

fn hard_light(s: i32, d: i32, sa: i32, da: i32) -> i32 {
    if 2 * s <= sa { 2 * s * d } else { sa * da - 2 * (da - d) * (sa - s) }
}

fn by_channel(s: Rgb, d: Rgb, blend: impl Fn(f32, f32) -> f32) -> Rgb {
    [0, 1, 2].map(|i| blend(s[i], d[i]))
}

fn dodge(s: f32, d: f32) -> f32 {
    if d <= 0.0 { 0.0 } else { (d / (1.0 - s).max(0.0)).min(1.0) }
}

fn soft_light(s: f32, d: f32) -> f32 {
    let lifted = if d <= 0.25 { ((16.0 * d - 12.0) * d + 4.0) * d } else { d.sqrt() };
    if s <= 0.5 { d - (1.0 - 2.0 * s) * d * (1.0 - d) } else { d + (2.0 * s - 1.0) * (lifted - d) }
}

fn luma([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn saturation(color: Rgb) -> f32 {
    let (least, most) = extremes(color);
    most - least
}

fn with_saturation(color: Rgb, wanted: f32) -> Rgb {
    let (least, most) = extremes(color);
    color.map(|channel| if most > least { (channel - least) * wanted / (most - least) } else { 0.0 })
}

fn with_luma(color: Rgb, wanted: f32) -> Rgb {
    let moved = color.map(|channel| channel + wanted - luma(color));
    let (least, most) = extremes(moved);
    let below = if least < 0.0 { wanted / (wanted - least) } else { 1.0 };
    let above = if most > 1.0 { (1.0 - wanted) / (most - wanted) } else { 1.0 };
    moved.map(|channel| wanted + (channel - wanted) * below.min(above))
}
