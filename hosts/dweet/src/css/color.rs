//! Colour strings, from CSS Color 4.

use cssparser::color::{parse_hash_color, parse_named_color};
use cssparser::{Parser, Token};

use super::{Error, Parsed, arguments, degrees, next, whole};
use crate::raster::Rgba;

type Component = (f32, Unit);
/// Three, alpha, and whether commas part them, which is the older and stricter syntax.
type Components = ([Component; 3], f32, bool);

const SYSTEM: [(&str, u32); 10] = [
    ("canvas", 0xffffff),
    ("canvastext", 0),
    ("field", 0xffffff),
    ("fieldtext", 0),
    ("graytext", 0x808080),
    ("linktext", 0x0000ee),
    ("mark", 0xffff00),
    ("marktext", 0),
    ("menu", 0xffffff),
    ("window", 0xffffff),
];
const OTHER_SPACES: [&str; 6] = ["hwb", "lab", "lch", "oklab", "oklch", "color"];

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Number,
    Percent,
    Angle,
    None,
}

pub(crate) fn color(text: &str) -> Parsed<Rgba> {
    plainly(text).unwrap_or_else(|| whole(text, read))
}

/// The strings that dweets make afresh for each call, without the general parser. Nothing for any other.
fn plainly(text: &str) -> Option<Parsed<Rgba>> {
    let (name, mut rest) = text.split_once('(')?;
    let has_commas = rest.contains(',');
    let mut parts = [(1.0, Unit::Number); 4];
    for (index, part) in parts.iter_mut().enumerate() {
        let length = rest.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'-')).unwrap_or(rest.len());
        let (digits, after) = rest.split_at(length);
        let number = digits.parse::<f64>().ok().filter(|number| number.abs() < 1e4 && !digits.ends_with('.'))?;
        (*part, rest) = match after.strip_prefix('%') {
            Some(after) => (((number / 100.0) as f32, Unit::Percent), after),
            None => ((number as f32, Unit::Number), after),
        };
        if index >= 2 && matches!(rest, "" | ")") {
            let [first, second, third, (alpha, _)] = parts;
            let components = ([first, second, third], alpha.clamp(0.0, 1.0), has_commas);
            return [("rgb", rgb as fn(_) -> _), ("hsl", hsl)]
                .into_iter()
                .find(|(known, _)| matches!(name.strip_prefix(known), Some("" | "a")))
                .map(|(_, finish)| finish(components));
        }
        rest = match (has_commas, index) {
            (true, _) => rest.strip_prefix(',')?,
            (_, 2) => rest.strip_prefix('/')?,
            _ => rest.strip_prefix(' ').or((part.1 == Unit::Percent).then_some(rest))?,
        };
    }
    None
}

/// As `fillStyle` reads back.
pub(crate) fn serialize(color: Rgba) -> String {
    let [r, g, b, a] = color.bytes();
    let mut alpha = String::new();
    cssparser::color::serialize_color_alpha(&mut alpha, Some(f32::from(a) / 255.0), true).ok();
    if a == 255 { format!("#{r:02x}{g:02x}{b:02x}") } else { format!("rgba({r}, {g}, {b}{alpha})") }
}

pub(super) fn read(parser: &mut Parser) -> Parsed<Rgba> {
    let (r, g, b, alpha) = match next(parser)? {
        Token::Hash(digits) | Token::IDHash(digits) => parse_hash_color(digits.as_bytes()).or(Err(Error::Invalid))?,
        Token::Ident(name) if name.eq_ignore_ascii_case("transparent") => return Ok(Rgba::default()),
        Token::Ident(name) if name.eq_ignore_ascii_case("currentcolor") => return Ok(Rgba::BLACK),
        Token::Ident(name)
            if let Some((_, rgb)) = SYSTEM.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)) =>
        {
            return Ok(Rgba::from_bytes((rgb << 8 | 255).to_be_bytes()));
        }
        Token::Ident(name) => parse_named_color(&name).map(|(r, g, b)| (r, g, b, 1.0)).or(Err(Error::Invalid))?,
        Token::Function(name) => {
            let is = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
            return arguments(parser, |parser| match () {
                _ if is(&["hsl", "hsla"]) => hsl(components(parser)?),
                _ if is(&["rgb", "rgba"]) => rgb(components(parser)?),
                _ if is(&OTHER_SPACES) => other(&name, parser),
                _ if is(&["color-mix", "light-dark"]) => Err(Error::Unsupported("mixing colours in CSS")),
                _ => Err(Error::Invalid),
            });
        }
        _ => return Err(Error::Invalid),
    };
    Ok(Rgba::from_bytes([r, g, b, 255]).faded(alpha))
}

fn component(parser: &mut Parser) -> Parsed<(f32, Unit)> {
    parser.skip_whitespace();
    let start = parser.position();
    Ok(match next(parser)? {
        Token::Number { value, .. } if value.abs() < 1e4 => (value, Unit::Number),
        // A token has single precision, and a large hue needs more. Other components saturate either way.
        Token::Number { value, .. } => {
            let exact = parser.slice_from(start).parse::<f64>().ok().filter(|exact| exact.is_finite());
            (exact.map_or(value, |exact| (exact % 360.0 + 360f64.copysign(exact)) as f32), Unit::Number)
        }
        Token::Percentage { unit_value, .. } => (unit_value, Unit::Percent),
        Token::Dimension { value, unit, .. } => (degrees(value, &unit)?, Unit::Angle),
        Token::Ident(word) if word.eq_ignore_ascii_case("none") => (0.0, Unit::None),
        _ => return Err(Error::Invalid),
    })
}

fn components(parser: &mut Parser) -> Parsed<Components> {
    let first = component(parser)?;
    let has_commas = parser.try_parse(Parser::expect_comma).is_ok();
    let second = component(parser)?;
    if has_commas && next(parser)? != Token::Comma {
        return Err(Error::Invalid);
    }
    let third = component(parser)?;
    let alpha = match next(parser) {
        Err(_) => (1.0, Unit::Number),
        Ok(token) if token == if has_commas { Token::Comma } else { Token::Delim('/') } => component(parser)?,
        Ok(_) => return Err(Error::Invalid),
    };
    let has_none = [first, second, third, alpha].iter().any(|(_, unit)| *unit == Unit::None);
    if has_commas && has_none || [second.1, third.1, alpha.1].contains(&Unit::Angle) {
        return Err(Error::Invalid);
    }
    Ok(([first, second, third], alpha.0.clamp(0.0, 1.0), has_commas))
}

/// Colours in these two spaces keep 8 bits.
fn rounded([r, g, b]: [f32; 3], alpha: f32) -> Rgba {
    Rgba::from_bytes(Rgba([r, g, b, 1.0]).bytes()).faded(alpha)
}

fn rgb((parts, alpha, has_commas): Components) -> Parsed<Rgba> {
    if parts[0].1 == Unit::Angle || has_commas && parts.iter().any(|(_, unit)| *unit != parts[0].1) {
        return Err(Error::Invalid);
    }
    Ok(rounded(parts.map(|(value, unit)| if unit == Unit::Percent { value } else { value / 255.0 }), alpha))
}

fn hsl(([hue, saturation, lightness], alpha, has_commas): Components) -> Parsed<Rgba> {
    if hue.1 == Unit::Percent || has_commas && [saturation.1, lightness.1] != [Unit::Percent; 2] {
        return Err(Error::Invalid);
    }
    let part = |(value, unit): (f32, Unit)| if unit == Unit::Percent { value } else { value / 100.0 };
    let [saturation, lightness] =
        [saturation, lightness].map(|value| part(value).clamp(0.0, if has_commas { 1.0 } else { f32::MAX }));
    let twelfths = if hue.0.is_finite() { hue.0.rem_euclid(360.0) / 30.0 } else { 0.0 };
    Ok(rounded(adit_sdk::hsl_to_rgb(twelfths, saturation, lightness), alpha))
}

fn other(name: &str, parser: &mut Parser) -> Parsed<Rgba> {
    let mut text = format!("{name}(");
    while !parser.is_exhausted() {
        text += &cssparser::ToCss::to_css_string(&next(parser)?);
        text.push(' ');
    }
    let color = color::parse_color(&(text + ")")).or(Err(Error::Invalid))?;
    // The conversion can leave 10% just under 25.5 levels, where a browser rounds up.
    Ok(Rgba(color.to_alpha_color::<color::Srgb>().components.map(|channel| (channel * (1.0 + 1e-6)).clamp(0.0, 1.0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_is_the_general_one() {
        let mut seed = 1_u32;
        let mut taken = 0;
        let mut pick = |choices: &'static str| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            choices.split('|').nth((seed >> 8) as usize % choices.split('|').count()).unwrap()
        };
        for _ in 0..200_000 {
            let mut text = pick("rgb(|rgba(|hsl(|hsla(|lab(").to_owned();
            let gap = pick(",|,| |");
            for index in 0..pick("...|...|....|..|.....").len() {
                text += if index == 0 {
                    ""
                } else {
                    Some(pick("||||||||/|/|,| ")).filter(|it| !it.is_empty()).unwrap_or(gap)
                };
                text += pick("0|1|7|99|255|300|-4|.5|0.25|12.3456789|359.9|50|40|128|1.|1e2|-|1-2|1.2.3|12345");
                text += pick("||%");
            }
            text += pick("||)|)|))| ");
            if let Some(quick) = plainly(&text) {
                assert_eq!(quick, whole(&text, read), "{text}");
                taken += usize::from(quick.is_ok());
            }
        }
        assert!(taken > 3000, "{taken}");
    }
}
