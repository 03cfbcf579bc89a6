//! Lengths that may be percentages, and places in a box.

use cssparser::{Parser, Token};

use super::{Error, Parsed, keyword, length, next, optional};

const EM: f32 = 16.0;

/// So many pixels, and a part of some whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Distance {
    pub pixels: f64,
    pub part: f64,
}

/// Across, and down.
pub(crate) type Position = [Distance; 2];

pub(super) const CENTER: Position = [Distance::part(0.5); 2];

#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// The axis that it names, and how far along that it is.
    Side(usize, f64),
    Center,
    Offset(Distance),
}

const WORDS: [(&str, Term); 5] = [
    ("left", Term::Side(0, 0.0)),
    ("right", Term::Side(0, 1.0)),
    ("top", Term::Side(1, 0.0)),
    ("bottom", Term::Side(1, 1.0)),
    ("center", Term::Center),
];

impl Distance {
    pub const fn part(part: f64) -> Self {
        Self { pixels: 0.0, part }
    }

    pub fn of(self, whole: f64) -> f64 {
        self.pixels + self.part * whole
    }
}

pub(super) fn distance(parser: &mut Parser) -> Parsed<Distance> {
    match next(parser)? {
        Token::Percentage { unit_value, .. } => Ok(Distance::part(unit_value.clamp(-1e7, 1e7).into())),
        token => Ok(Distance { pixels: length(&token, EM)?, part: 0.0 }),
    }
}

/// One that is not negative.
pub(super) fn extent(parser: &mut Parser) -> Parsed<Distance> {
    Some(distance(parser)?).filter(|extent| extent.of(1.0) >= 0.0).ok_or(Error::Invalid)
}

pub(super) fn position(parser: &mut Parser) -> Parsed<Position> {
    use Term::{Center, Offset, Side};
    let mut terms = Vec::new();
    while terms.len() < 4
        && let Some(term) =
            optional(parser, |parser| keyword(parser, &WORDS).or_else(|_| distance(parser).map(Offset)))?
    {
        terms.push(term);
    }
    let none = Distance::default();
    // Each axis has a term, and an offset from the side that it names.
    let mut axes = match terms[..] {
        [only] => [(only, none), (Center, none)],
        [Side(1, _), Offset(_)] | [Offset(_), Side(0, _)] => return Err(Error::Invalid),
        [first, second] => [(first, none), (second, none)],
        [first @ Side(..), Offset(by), second @ (Side(..) | Center)] => [(first, by), (second, none)],
        [first @ (Side(..) | Center), second @ Side(..), Offset(by)] => [(first, none), (second, by)],
        [first @ Side(..), Offset(by), second @ Side(..), Offset(other)] => [(first, by), (second, other)],
        _ => return Err(Error::Invalid),
    };
    if matches!(axes, [(Side(1, _), _), _] | [_, (Side(0, _), _)]) {
        axes.reverse();
    }
    let along = |axis: usize| match axes[axis] {
        (Side(named, _), _) if named != axis => Err(Error::Invalid),
        (Side(_, 0.0), offset) | (Offset(offset), _) => Ok(offset),
        (Side(..), offset) => Ok(Distance { pixels: -offset.pixels, part: 1.0 - offset.part }),
        (Center, _) => Ok(CENTER[axis]),
    };
    Ok([along(0)?, along(1)?])
}
