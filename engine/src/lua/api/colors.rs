//! Colours as Lua values.

use mlua::{MultiValue, Result, Table, Value};

use super::call::{Call, Reading, expected, number, quoted, string, table};
use super::{Declaration, Section};
use crate::color::{Color, Pixel, hex_of, unit};
use crate::effect::suggest;
use crate::lua::host::Host;
use crate::tunnel::Background;

pub(super) const SECTION: Section = Section {
    title: "Colours",
    about: "A colour is `0xRRGGBB`, a CSS string such as `\"teal\"` or `\"#f808\"`, or what `rgb`, `hsl` or `pal` returns. \
            Those are opaque values: store and compare them, but do no arithmetic on them.",
    functions: &[
        Declaration {
            name: "rgb",
            parameters: "r: number, g: number, b: number, a?: number",
            returns: "color: Color",
            help: "A colour from red, green, blue and alpha, each 0 to 1.",
            call: |call| made(call, channels(call, call.numbers()?)),
        },
        Declaration {
            name: "hsl",
            parameters: "h: number, s: number, l: number, a?: number",
            returns: "color: Color",
            help: "A colour from hue, saturation, lightness and alpha, each 0 to 1. The hue wraps.",
            call: |call| {
                let [h, s, l] = call.numbers()?;
                let degrees = unit(h.rem_euclid(1.0) as f32) * 360.0;
                let [s, l] = channels(call, [s, l]);
                let color = csscolorparser::Color::from_hsla(degrees, s, l, 1.0);
                made(call, [color.r, color.g, color.b])
            },
        },
        Declaration {
            name: "pal",
            parameters: "index: number",
            returns: "color: Color",
            help: "A colour of the palette, from 0. The index floors and wraps. The default palette is GrafxKid's Sweetie 16.",
            call: |call| call.reply(encode(from_palette(call.host, call.argument(0, number)?))),
        },
        Declaration {
            name: "palette",
            parameters: "colors: Color[]",
            returns: "",
            help: "Sets a palette of up to 256 colours. From then on, a plain number is an index into it.",
            call: set_palette,
        },
    ],
};

const SWEETIE_16: [u32; 16] = [
    0x1a1c2c, 0x5d275d, 0xb13e53, 0xef7d57, 0xffcd75, 0xa7f070, 0x38b764, 0x257179, 0x29366f, 0x3b5dc9, 0x41a6f6,
    0x73eff7, 0xf4f4f4, 0x94b0c2, 0x566c86, 0x333c57,
];
const MAX_PALETTE: usize = 256;
/// A whole number this large was most likely meant out of 100 or 255.
const OTHER_SCALE: f64 = 16.0;
const LONGEST_CSS: usize = 200;

// A made colour is an integer, so that it costs no garbage and survives in `state`: a tag that no
// index has, 16 bits of alpha, and 24 of colour.
const TAG: i64 = 0x3c01 << 48;
const ALPHA_STATED: i64 = 1 << 40;
const ALPHA_SHIFT: u32 = 24;

/// A colour, and whether the script gave it an alpha.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub color: Color,
    pub alpha_stated: bool,
}

impl From<Color> for Ink {
    fn from(color: Color) -> Self {
        Self { color, alpha_stated: color.alpha() < 1.0 }
    }
}

fn encode(ink: impl Into<Ink>) -> i64 {
    let Ink { color, alpha_stated } = ink.into();
    let alpha = (color.alpha() * f32::from(u16::MAX)).round() as i64;
    TAG | (i64::from(alpha_stated) * ALPHA_STATED) | alpha << ALPHA_SHIFT | i64::from(color.to_hex())
}

fn channels<const N: usize>(call: &Call, numbers: [f64; N]) -> [f32; N] {
    if numbers.iter().any(|&number| number >= OTHER_SCALE && number.fract() == 0.0) {
        call.host.warn(call.lua, format!("{}: each part runs from 0 to 1", call.declaration.name));
    }
    numbers.map(|number| unit(number as f32))
}

fn made(call: &Call, [r, g, b]: [f32; 3]) -> Result<MultiValue> {
    let alpha = call.optional(3, number)?;
    call.reply(encode(Ink { color: Color::new([r, g, b, alpha.unwrap_or(1.0) as f32]), alpha_stated: alpha.is_some() }))
}

fn from_palette(host: &Host, index: f64) -> Color {
    let wrapped = |length: usize| (index.floor() as i64).rem_euclid(length as i64) as usize;
    match &*host.palette.borrow() {
        Some(palette) => palette[wrapped(palette.len())],
        None => Color::hex(SWEETIE_16[wrapped(SWEETIE_16.len())]),
    }
}

fn set_palette(call: &Call) -> Result<MultiValue> {
    let entries = call.argument(0, table)?;
    if !(1..=MAX_PALETTE).contains(&entries.raw_len()) {
        return Err(call.error(format!("a palette is limited to between 1 and {MAX_PALETTE} colours")));
    }
    let entry = |index| literal(&entries.raw_get(index)?).map_err(|why| call.error(format!("entry {index} {why}")));
    let palette = (1..=entries.raw_len()).map(|index| Ok(entry(index)?.color)).collect::<Result<_>>()?;
    call.host.palette.replace(Some(palette));
    call.reply(())
}

fn is_made(value: &Value) -> bool {
    value.as_integer().is_some_and(|bits| bits >> 48 == TAG >> 48)
}

/// A colour in which a plain number is `0xRRGGBB`.
fn literal(value: &Value) -> Reading<Ink> {
    match (value, number(value)) {
        (&Value::Integer(bits), _) if is_made(value) => {
            let alpha = f32::from((bits >> ALPHA_SHIFT) as u16) / f32::from(u16::MAX);
            Ok(Ink { color: Color::hex(bits as u32).with_alpha(alpha), alpha_stated: bits & ALPHA_STATED != 0 })
        }
        (_, Ok(hex)) if (0.0..f64::from(1 << 24)).contains(&hex) => Ok(Color::hex(hex as u32).into()),
        (_, Ok(number)) if number.abs() > 1e12 => {
            Err("is out of range: what rgb, hsl and pal return takes no arithmetic".into())
        }
        (_, Ok(_)) => expected("within 0x000000 to 0xffffff", value),
        (Value::String(_), _) => css(&string(value)?),
        _ => expected("a colour: 0xRRGGBB, a CSS string, rgb(), hsl() or pal()", value),
    }
}

fn css(text: &str) -> Reading<Ink> {
    match Some(text).filter(|text| text.len() <= LONGEST_CSS).and_then(|text| csscolorparser::parse(text).ok()) {
        Some(color) => Ok(Color::new(color.to_array()).into()),
        None => {
            let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            Err(format!("{} is not a CSS colour{}", quoted(text), suggest(text, names)))
        }
    }
}

impl Call<'_> {
    pub fn ink(&self, value: &Value) -> Reading<Ink> {
        match number(value) {
            Ok(index) if !is_made(value) && self.host.palette.borrow().is_some() => {
                Ok(from_palette(self.host, index).into())
            }
            _ => literal(value),
        }
    }

    pub fn color(&self, index: usize) -> Result<Color> {
        Ok(self.argument(index, |value| self.ink(value))?.color)
    }

    pub fn color_or(&self, index: usize, default: Color) -> Result<Color> {
        Ok(self.optional(index, |value| self.ink(value))?.map_or(default, |ink| ink.color))
    }

    pub fn background(&self, settings: &Table) -> Result<Background> {
        let read = |value: &Value| match value {
            Value::Boolean(false) => Ok(Background::Keep),
            _ => Ok(Background::Color(self.ink(value)?.color)),
        };
        Ok(self.field(settings, "background", read)?.unwrap_or(Background::Automatic))
    }

    /// The plain number that would draw this pixel, or the nearest to it.
    pub fn plain_number(&self, pixel: Pixel) -> usize {
        let hex = hex_of(pixel);
        let distance = |color: &Color| -> u32 {
            let gaps = color.to_hex().to_be_bytes().into_iter().zip(hex.to_be_bytes());
            gaps.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        let palette = self.host.palette.borrow();
        let nearest = palette.iter().flatten().enumerate().min_by_key(|(_, color)| distance(color));
        nearest.map_or(hex as usize, |(index, _)| index)
    }
}
