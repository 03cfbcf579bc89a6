//! The CSS values that a canvas takes. The end of a string closes whatever is open, as in any CSS.

mod background;
mod color;
mod filter;
mod font;
mod gradient;
mod position;

use cssparser::{ParseError, Parser, Token};

pub(crate) use self::color::{color, serialize};

pub(crate) use background::{Background, Layer, Repeat};
pub(crate) use filter::filters;
pub(crate) use font::{Font, font};
pub(crate) use gradient::{Direction, Extent, Form, Gradient, Stop};

const LONGEST_LIST: usize = 256;

/// Why a value is not taken.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Error {
    /// A browser ignores it too.
    Invalid,
    Unsupported(&'static str),
}

type Parsed<T> = Result<T, Error>;

pub(crate) fn pixels(text: &str, em: f32) -> Parsed<f64> {
    whole(text, |parser| length(&next(parser)?, em))
}

fn whole<T>(text: &str, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    let mut parser = Parser::new(text);
    let value = parse(&mut parser)?;
    if parser.is_exhausted() { Ok(value) } else { Err(Error::Invalid) }
}

/// Parses the arguments of the function that has just been read.
fn arguments<T>(parser: &mut Parser, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    let mut error = Error::Invalid;
    let value = parser.parse_nested_block(|parser| {
        parse(parser).map_err(|why| {
            error = why;
            ParseError::<()>::unexpected_token()
        })
    });
    value.map_err(|_| error)
}

fn next<'i>(parser: &mut Parser<'i>) -> Parsed<Token<'i>> {
    match parser.next() {
        Ok(Token::Function(name)) if name.eq_ignore_ascii_case("calc") => Err(Error::Unsupported("calc() in CSS")),
        token => token.cloned().map_err(|_| Error::Invalid),
    }
}

/// Takes the next word, if it is one of these.
fn keyword<T: Copy>(parser: &mut Parser, choices: &[(&str, T)]) -> Parsed<T> {
    parser.try_parse(|parser| {
        let Token::Ident(word) = next(parser)? else { return Err(Error::Invalid) };
        let choice = choices.iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
        choice.map(|&(_, value)| value).ok_or(Error::Invalid)
    })
}

/// What `parse` reads, if that comes next. Something unsupported is still an error.
fn optional<T>(parser: &mut Parser, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<Option<T>> {
    match parser.try_parse(parse) {
        Err(Error::Invalid) => Ok(None),
        parsed => parsed.map(Some),
    }
}

/// One item or more, with commas between them.
fn list<T>(parser: &mut Parser, mut item: impl FnMut(&mut Parser) -> Parsed<T>) -> Parsed<Vec<T>> {
    let mut items = vec![item(parser)?];
    while parser.try_parse(Parser::expect_comma).is_ok() {
        if items.len() == LONGEST_LIST {
            return Err(Error::Unsupported("a CSS list of more than 256 items"));
        }
        items.push(item(parser)?);
    }
    Ok(items)
}

fn degrees(value: f32, unit: &str) -> Parsed<f32> {
    let units = [("deg", 1.0), ("grad", 0.9), ("rad", 1f32.to_degrees()), ("turn", 360.0)];
    units.iter().find(|(name, _)| unit.eq_ignore_ascii_case(name)).map(|(_, size)| value * size).ok_or(Error::Invalid)
}

/// A length in pixels, on a page of 1920×1080 whose font is `em` high.
fn length(token: &Token, em: f32) -> Parsed<f64> {
    let (value, unit) = match token {
        Token::Number { value: 0.0, .. } => return Ok(0.0),
        Token::Dimension { value, unit, .. } => (value, unit.to_ascii_lowercase()),
        _ => return Err(Error::Invalid),
    };
    let size = match unit.as_str() {
        "px" => 1.0,
        "in" => 96.0,
        "cm" => 96.0 / 2.54,
        "mm" => 9.6 / 2.54,
        "q" => 2.4 / 2.54,
        "pt" => 4.0 / 3.0,
        "pc" | "rem" => 16.0,
        "em" => em,
        "ex" | "ch" => em / 2.0,
        "vw" | "vmax" => 19.2,
        "vh" | "vmin" => 10.8,
        _ => return Err(Error::Invalid),
    };
    Ok(f64::from((value * size).clamp(-1e9, 1e9)))
}
