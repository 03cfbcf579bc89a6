//! The value of `filter`.

use std::sync::Arc;

use cssparser::{Parser, Token};

use super::{Error, Parsed, arguments, color, degrees, length, next, whole};
use crate::raster::{Filter, Rgba, Shadow, Tone};

const MOST_FILTERS: usize = 64;

pub(crate) fn filters(text: &str, em: f32) -> Parsed<Arc<[Filter]>> {
    whole(text, |parser| {
        let mut filters = Vec::new();
        while filters.is_empty() || !parser.is_exhausted() {
            match next(parser)? {
                Token::Ident(word) if word.eq_ignore_ascii_case("none") && filters.is_empty() => break,
                _ if filters.len() == MOST_FILTERS => return Err(Error::Unsupported("more than 64 filters at once")),
                Token::UnquotedUrl(_) => return Err(Error::Unsupported("a url() filter")),
                Token::Function(name) => {
                    filters.push(arguments(parser, |parser| function(&name.to_ascii_lowercase(), parser, em))?)
                }
                _ => return Err(Error::Invalid),
            }
        }
        Ok(filters.into())
    })
}

fn function(name: &str, parser: &mut Parser, em: f32) -> Parsed<Filter> {
    let sigma = |value: f64| if value < 0.0 { Err(Error::Invalid) } else { Ok(value) };
    let amount = match name {
        "url" => return Err(Error::Unsupported("a url() filter")),
        "blur" if parser.is_exhausted() => return Ok(Filter::Blur(0.0)),
        "blur" => return Ok(Filter::Blur(sigma(length(&next(parser)?, em)?)?)),
        "drop-shadow" => {
            let first = parser.try_parse(color::read);
            let offset = [length(&next(parser)?, em)?, length(&next(parser)?, em)?];
            let sigma = sigma(parser.try_parse(|parser| length(&next(parser)?, em)).unwrap_or(0.0))?;
            let color = first.or_else(|_| parser.try_parse(color::read)).unwrap_or(Rgba::BLACK).pixel();
            return Ok(Filter::Shadow(Shadow { offset, sigma, color }));
        }
        "hue-rotate" if parser.is_exhausted() => 0.0,
        "hue-rotate" => match next(parser)? {
            Token::Number { value: 0.0, .. } => 0.0,
            Token::Dimension { value, unit, .. } => (degrees(value, &unit)? % 360.0).to_radians(),
            _ => return Err(Error::Invalid),
        },
        _ if parser.is_exhausted() => 1.0,
        _ => match next(parser)? {
            Token::Number { value, .. } | Token::Percentage { unit_value: value, .. } if value >= 0.0 => value,
            _ => return Err(Error::Invalid),
        },
    };
    Tone::named(name, amount).map(Filter::Tone).ok_or(Error::Invalid)
}
