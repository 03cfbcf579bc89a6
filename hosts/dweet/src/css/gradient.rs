//! Gradients, from CSS Images 4.

use cssparser::{Parser, Token};

use super::position::{CENTER, Distance, Position, distance, extent, position};
use super::{Error, Parsed, arguments, color, degrees, keyword, list, next, optional};
use crate::raster::Rgba;

#[derive(Clone, PartialEq)]
pub(super) enum Image {
    /// The keyword `none`.
    None,
    Gradient(Gradient),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Gradient {
    pub form: Form,
    pub repeats: bool,
    pub stops: Vec<Stop>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Linear(Direction),
    Radial {
        center: Position,
        is_circle: bool,
        extent: Extent,
    },
    /// It starts so many turns clockwise from the top.
    Conic {
        center: Position,
        start: f64,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    /// Clockwise from the top.
    Turns(f64),
    /// To a side or a corner: -1, 0 or 1 across and down.
    Towards([f64; 2]),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Radii([Distance; 2]),
    Reaching { is_farthest: bool, is_corner: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stop {
    /// With none it is a hint, which says where its neighbours mix evenly.
    pub color: Option<Rgba>,
    /// A conic gradient's whole is one turn.
    pub place: Option<Distance>,
}

const EXTENTS: [(&str, Extent); 4] = [
    ("farthest-corner", Extent::Reaching { is_farthest: true, is_corner: true }),
    ("farthest-side", Extent::Reaching { is_farthest: true, is_corner: false }),
    ("closest-corner", Extent::Reaching { is_farthest: false, is_corner: true }),
    ("closest-side", Extent::Reaching { is_farthest: false, is_corner: false }),
];

pub(super) fn image(parser: &mut Parser) -> Parsed<Image> {
    let name = match next(parser)? {
        Token::Ident(word) if word.eq_ignore_ascii_case("none") => return Ok(Image::None),
        Token::UnquotedUrl(_) => "url".into(),
        Token::Function(name) => name.to_ascii_lowercase(),
        _ => return Err(Error::Invalid),
    };
    let repeats = name.starts_with("repeating-");
    let form = match name.strip_prefix("repeating-").unwrap_or(&name) {
        "linear-gradient" => linear,
        "radial-gradient" => radial,
        "conic-gradient" => conic,
        "url" => return Err(Error::Unsupported("a url() as a CSS background")),
        _ if name.starts_with("-webkit-") => return Err(Error::Unsupported("a -webkit- gradient")),
        _ => return Err(Error::Invalid),
    };
    arguments(parser, |parser| {
        let start = parser.position();
        let form = form(parser)?;
        let has_form = !parser.slice_from(start).trim().is_empty();
        if keyword(parser, &[("in", ())]).is_ok() {
            return Err(Error::Unsupported("a gradient in another colour space"));
        }
        if has_form && parser.expect_comma().is_err() {
            return Err(Error::Invalid);
        }
        let place = if let Form::Conic { .. } = form { part_of_a_turn } else { distance };
        Ok(Image::Gradient(Gradient { form, repeats, stops: stops(parser, place)? }))
    })
}

fn turns(parser: &mut Parser) -> Parsed<f64> {
    match next(parser)? {
        Token::Number { value: 0.0, .. } => Ok(0.0),
        Token::Dimension { value, unit, .. } => Ok(f64::from(degrees(value, &unit)?.clamp(-1e9, 1e9)) / 360.0),
        _ => Err(Error::Invalid),
    }
}

fn part_of_a_turn(parser: &mut Parser) -> Parsed<Distance> {
    match parser.try_parse(Parser::expect_percentage) {
        Ok(part) => Ok(Distance::part(part.clamp(-1e7, 1e7).into())),
        Err(_) => turns(parser).map(Distance::part),
    }
}

fn center(parser: &mut Parser) -> Parsed<Position> {
    if keyword(parser, &[("at", ())]).is_ok() { position(parser) } else { Ok(CENTER) }
}

fn linear(parser: &mut Parser) -> Parsed<Form> {
    if keyword(parser, &[("to", ())]).is_err() {
        return Ok(Form::Linear(Direction::Turns(optional(parser, turns)?.unwrap_or(0.5))));
    }
    let sides = [("left", (0, -1.0)), ("right", (0, 1.0)), ("top", (1, -1.0)), ("bottom", (1, 1.0))];
    let mut towards = [0.0; 2];
    while let Ok((axis, sign)) = keyword(parser, &sides) {
        if std::mem::replace(&mut towards[axis], sign) != 0.0 {
            return Err(Error::Invalid);
        }
    }
    if towards == [0.0; 2] { Err(Error::Invalid) } else { Ok(Form::Linear(Direction::Towards(towards))) }
}

fn radial(parser: &mut Parser) -> Parsed<Form> {
    let shape = |parser: &mut Parser| keyword(parser, &[("circle", true), ("ellipse", false)]).ok();
    let shape_before = shape(parser);
    let named = keyword(parser, &EXTENTS).ok();
    let radii = if named.is_some() { [None; 2] } else { [optional(parser, extent)?, optional(parser, extent)?] };
    let (is_circle, extent) = match (shape_before.or_else(|| shape(parser)), radii) {
        (is_circle, [None, _]) => (is_circle.unwrap_or(false), named.unwrap_or(EXTENTS[0].1)),
        (None | Some(true), [Some(radius), None]) if radius.part == 0.0 => (true, Extent::Radii([radius; 2])),
        (None | Some(false), [Some(across), Some(down)]) => (false, Extent::Radii([across, down])),
        _ => return Err(Error::Invalid),
    };
    Ok(Form::Radial { center: center(parser)?, is_circle, extent })
}

fn conic(parser: &mut Parser) -> Parsed<Form> {
    let start = if keyword(parser, &[("from", ())]).is_ok() { turns(parser)? } else { 0.0 };
    Ok(Form::Conic { center: center(parser)?, start })
}

fn stops(parser: &mut Parser, place: fn(&mut Parser) -> Parsed<Distance>) -> Parsed<Vec<Stop>> {
    let groups = list(parser, |parser| {
        let Some(color) = optional(parser, color::read)? else {
            return Ok(vec![Stop { color: None, place: Some(place(parser)?) }]);
        };
        let first = optional(parser, place)?;
        let second = optional(parser, place)?;
        let places = [first].into_iter().chain(second.map(Some));
        Ok(places.map(|place| Stop { color: Some(color), place }).collect())
    });
    let stops = groups?.concat();
    // A hint stands between two colours.
    let has_stray_hint = stops.split(|stop| stop.color.is_none()).any(<[Stop]>::is_empty);
    if has_stray_hint { Err(Error::Invalid) } else { Ok(stops) }
}
