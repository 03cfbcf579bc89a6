//! Colours as Lua values.

use std::rc::Rc;

use adit_engine::color::{Color, Pixel, SWEETIE_16, hex_of, opaque, unit};
use adit_engine::error::suggest;
use adit_engine::tunnel::Background;
use mlua::{Lua, MultiValue, Result, Table, Value};

use super::call::{Call, Parsed, expected, number, quoted, string, table};
use super::{Declaration, Section};
use crate::host::Host;
use crate::shading;

pub(super) const SECTION: Section = Section {
    title: "Colours",
    about: "A colour is `0xRRGGBB`, a CSS string such as `\"teal\"` or `\"#f808\"`, or what `rgb`, `hsl` or `pal` \
            returns. You may store and compare what those functions return, but do no arithmetic on it.",
    functions: &[
        Declaration {
            name: "rgb",
            parameters: "r: number, g: number, b: number, a?: number",
            returns: "color: Color",
            help: "A colour from red, green, blue and alpha, each 0 to 1.",
            call: |call| make(call, 0, from_rgb),
        },
        Declaration {
            name: "hsl",
            parameters: "h: number, s: number, l: number, a?: number",
            returns: "color: Color",
            help: "A colour from hue, saturation, lightness and alpha, each 0 to 1. The hue wraps.",
            call: |call| make(call, 1, from_hsl),
        },
        Declaration {
            name: "pal",
            parameters: "index: number",
            returns: "color: Color",
            help: "A colour of the palette, from 0. The index floors and wraps. The default palette is GrafxKid's \
                   Sweetie 16.",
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

const MAX_PALETTE: usize = 256;
/// A whole number this large was most likely meant out of 100 or 255.
const OTHER_SCALE: f64 = 16.0;
const LONGEST_CSS: usize = 200;

// A made colour is an integer, so that it costs no garbage and survives in `state`: a tag that no
// index has, 16 bits of alpha, and 24 of colour.
const TAG: i64 = 0x3c01 << 48;
const ALPHA_STATED: i64 = 1 << 40;
const ALPHA_SHIFT: u32 = 24;
pub(crate) const MADE: std::ops::Range<i64> = TAG..TAG + (1 << 48);
const OPAQUE: i64 = TAG | 0xffff << ALPHA_SHIFT;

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

pub(super) fn encode(ink: impl Into<Ink>) -> i64 {
    let Ink { color, alpha_stated } = ink.into();
    let alpha = (color.alpha() * f32::from(u16::MAX)).round() as i64;
    TAG | (i64::from(alpha_stated) * ALPHA_STATED) | alpha << ALPHA_SHIFT | i64::from(color.to_hex())
}

pub(super) fn has_other_scale(parts: &[f64]) -> bool {
    parts.iter().any(|&part| part >= OTHER_SCALE && part.fract() == 0.0)
}

pub(super) fn from_rgb(parts: [f64; 3]) -> [f32; 3] {
    parts.map(|part| part as f32)
}

pub(super) fn from_hsl([h, s, l]: [f64; 3]) -> [f32; 3] {
    adit_sdk::hsl_to_rgb(unit((h - h.floor()) as f32) * 12.0, unit(s as f32), unit(l as f32))
}

pub(super) fn made([r, g, b]: [f32; 3], alpha: Option<f64>) -> i64 {
    encode(Ink { color: Color::new([r, g, b, alpha.unwrap_or(1.0) as f32]), alpha_stated: alpha.is_some() })
}

/// The numbers from `first_part` run from 0 to 1.
fn make(call: &Call, first_part: usize, channels: fn([f64; 3]) -> [f32; 3]) -> Result<MultiValue> {
    let parts: [f64; 3] = call.numbers()?;
    if has_other_scale(&parts[first_part..]) {
        call.host.warn(call.lua, format!("{}: each part runs from 0 to 1", call.declaration.name));
    }
    call.reply(made(channels(parts), call.optional(3, number)?))
}

pub(super) fn from_palette(host: &Host, index: f64) -> Color {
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

#[derive(Clone, Copy)]
pub(super) enum Numeric {
    Int(i64),
    Float(f64),
}

impl Numeric {
    pub fn of(value: &Value) -> Option<Self> {
        value.as_integer().map(Self::Int).or(value.as_number().map(Self::Float))
    }

    #[inline(always)]
    pub fn number(self) -> f64 {
        match self {
            Self::Int(whole) => whole as f64,
            Self::Float(number) => number,
        }
    }

    pub fn is_made(self) -> bool {
        matches!(self, Self::Int(bits) if MADE.contains(&bits))
    }

    /// With a plain number as `0xRRGGBB`.
    fn literal(self) -> Option<Ink> {
        match self {
            Self::Int(bits) if self.is_made() => {
                let alpha = f32::from((bits >> ALPHA_SHIFT) as u16) / f32::from(u16::MAX);
                Some(Ink { color: Color::hex(bits as u32).with_alpha(alpha), alpha_stated: bits & ALPHA_STATED != 0 })
            }
            _ => (0.0..f64::from(1 << 24)).contains(&self.number()).then(|| Color::hex(self.number() as u32).into()),
        }
    }
}

pub(super) fn numeric(host: &Host, number: Numeric) -> Option<Ink> {
    let is_index = !number.is_made() && host.palette.borrow().is_some();
    if is_index { Some(from_palette(host, number.number()).into()) } else { number.literal() }
}

/// A plain number, if it stands for `0xRRGGBB` and is no index.
pub(super) fn as_hex_number(host: &Host, value: &Value) -> Option<f64> {
    Numeric::of(value).filter(|number| !number.is_made() && host.palette.borrow().is_none()).map(Numeric::number)
}

/// Mixes two made colours. As in CSS, each counts by its alpha, so a fade to "transparent" does not darken.
/// `stand_ins.lua` has the same operations.
pub(super) fn mixed(colors: [i64; 2], t: f64) -> i64 {
    let t = if t > 0.0 { t.min(1.0) } else { 0.0 };
    let [from_alpha, to_alpha] = colors.map(|color| (color >> ALPHA_SHIFT & 0xffff) as f64);
    let alpha = adit_sdk::mix(from_alpha, to_alpha, t);
    let share = if from_alpha != to_alpha && alpha > 0.0 { to_alpha * t / alpha } else { t };
    let channel = |shift: u32| {
        let [from, to] = colors.map(|color| (color >> shift & 0xff) as f64);
        let level = (adit_sdk::mix(from, to, share) * (1.0 / 255.0)).clamp(0.0, 1.0);
        ((level * 255.0).round_ties_even() as i64) << shift
    };
    let alpha_stated = (colors[0] | colors[1]) & ALPHA_STATED;
    TAG | alpha_stated | ((alpha + 0.5) as i64) << ALPHA_SHIFT | channel(16) | channel(8) | channel(0)
}

/// Of the opaque colours, those that need no palette.
#[inline(always)]
pub(super) fn plain_pixel(host: &Host, bits: i64) -> Option<Pixel> {
    let is_hex = (0..=0xff_ffff).contains(&bits) && host.palette.try_borrow().is_ok_and(|own| own.is_none());
    (is_hex || bits >> ALPHA_SHIFT == OPAQUE >> ALPHA_SHIFT).then(|| opaque(bits as u32))
}

pub(super) fn opaque_pixel(host: &Host, number: Numeric) -> Option<Pixel> {
    match number {
        Numeric::Int(bits) if let Some(pixel) = plain_pixel(host, bits) => Some(pixel),
        _ => numeric(host, number).map(|ink| ink.color).filter(|color| color.alpha() == 1.0).map(Color::to_pixel),
    }
}

/// A colour in which a plain number is `0xRRGGBB`.
fn literal(value: &Value) -> Parsed<Ink> {
    match Numeric::of(value) {
        Some(number) if let Some(ink) = number.literal() => Ok(ink),
        Some(number) if number.number().abs() > 1e12 => {
            Err("is out of range: what rgb, hsl and pal return takes no arithmetic".into())
        }
        Some(_) => expected("within 0x000000 to 0xffffff", value),
        None if value.is_string() => css(&string(value)?),
        None => expected("a colour: 0xRRGGBB, a CSS string, rgb(), hsl() or pal()", value),
    }
}

/// Tells the compiler of `shade` how colours are held.
pub(super) fn install_shading(lua: &Lua, host: &Rc<Host>) -> Result<()> {
    let host = host.clone();
    let given = lua.create_table()?;
    let parse = lua.create_function(|_, color: Value| literal(&color).map(encode).map_err(mlua::Error::runtime))?;
    let palette = lua.create_function(move |_, ()| {
        Ok(host.palette.borrow().clone().map(|colors| colors.into_iter().map(encode).collect::<Vec<_>>()))
    })?;
    given.raw_set("parse", parse).and(given.raw_set("palette", palette)).and(given.raw_set("opaque", OPAQUE))?;
    given.raw_set("sweetie", SWEETIE_16.map(|hex| encode(Color::hex(hex))))?;
    shading::install(lua, given)
}

fn css(text: &str) -> Parsed<Ink> {
    match Some(text).filter(|text| text.len() <= LONGEST_CSS).and_then(|text| csscolorparser::parse(text).ok()) {
        Some(color) => Ok(Color::new(color.to_array()).into()),
        None => {
            let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            Err(format!("{} is not a CSS colour{}", quoted(text), suggest(text, names)))
        }
    }
}

impl Call<'_> {
    pub fn ink(&self, value: &Value) -> Parsed<Ink> {
        Numeric::of(value).and_then(|number| numeric(self.host, number)).map_or_else(|| literal(value), Ok)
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
}

/// The plain number that would draw this pixel, or the nearest to it.
pub(super) fn plain_number(host: &Host, pixel: Pixel) -> usize {
    let hex = hex_of(pixel);
    let distance = |color: &Color| -> u32 {
        let gaps = color.to_hex().to_be_bytes().into_iter().zip(hex.to_be_bytes());
        gaps.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    let palette = host.palette.borrow();
    let nearest = palette.iter().flatten().enumerate().min_by_key(|(_, color)| distance(color));
    nearest.map_or(hex as usize, |(index, _)| index)
}
