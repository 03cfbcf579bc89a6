//! The `background` properties: a colour, and layers of gradients over it.

use cssparser::Parser;

use super::gradient::{Gradient, Image, image};
use super::position::{Distance, Position, extent, position};
use super::{Error, Parsed, color, keyword, list, optional, whole};
use crate::raster::{Blend, Rgba};

const MOST_LAYERS: usize = 16;
/// These words of the shorthand change nothing on a canvas that has no border and does not scroll.
const IDLE_WORDS: [(&str, ()); 6] =
    [("scroll", ()), ("fixed", ()), ("local", ()), ("border-box", ()), ("padding-box", ()), ("content-box", ())];

/// Across and down. With none, it is the canvas's own.
type Size = [Option<Distance>; 2];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Repeat {
    #[default]
    Always,
    Never,
    /// The tile is resized to fit a whole number of times.
    Round,
}

/// Each list but that of the images starts again when it runs out.
#[derive(Clone, PartialEq)]
pub(crate) struct Background {
    pub color: Rgba,
    /// The top one first.
    images: Vec<Image>,
    positions: Vec<Position>,
    sizes: Vec<Size>,
    repeats: Vec<[Repeat; 2]>,
    blends: Vec<Blend>,
}

pub(crate) struct Layer<'a> {
    pub gradient: &'a Gradient,
    pub position: Position,
    pub size: Size,
    pub repeat: [Repeat; 2],
    pub blend: Blend,
}

/// What the shorthand says between two commas.
#[derive(Default)]
struct Shorthand {
    color: Option<Rgba>,
    image: Option<Image>,
    position: Option<Position>,
    size: Size,
    repeat: Option<[Repeat; 2]>,
}

impl Default for Background {
    fn default() -> Self {
        Self {
            color: Rgba::WHITE,
            images: Vec::new(),
            positions: Vec::new(),
            sizes: Vec::new(),
            repeats: Vec::new(),
            blends: Vec::new(),
        }
    }
}

impl Background {
    pub fn is_plain(&self) -> bool {
        self.images.iter().all(|image| matches!(image, Image::None))
    }

    /// From the bottom up.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        fn item<T: Copy>(list: &[T], index: usize) -> Option<T> {
            list.iter().copied().cycle().nth(index)
        }
        self.images.iter().enumerate().rev().filter_map(|(index, image)| {
            let Image::Gradient(gradient) = image else { return None };
            Some(Layer {
                gradient,
                position: item(&self.positions, index).unwrap_or_default(),
                size: item(&self.sizes, index).unwrap_or_default(),
                repeat: item(&self.repeats, index).unwrap_or_default(),
                blend: item(&self.blends, index).unwrap_or(Blend::Over),
            })
        })
    }

    /// Sets a property, named by what follows `background`. Nothing comes back if it is unknown.
    pub fn set(&mut self, name: &str, value: &str) -> Option<Parsed<()>> {
        Some(match name {
            "" => self.set_all(value),
            "color" if value.is_empty() => Ok(Rgba::WHITE).map(|color| self.color = color),
            "color" => color::color(value).map(|color| self.color = color),
            "image" => layers(value, image).map(|images| self.images = images),
            "position" => layers(value, position).map(|positions| self.positions = positions),
            "size" => layers(value, size).map(|sizes| self.sizes = sizes),
            "repeat" => layers(value, repeat).map(|repeats| self.repeats = repeats),
            "blendmode" => layers(value, blend).map(|blends| self.blends = blends),
            _ => return None,
        })
    }

    /// It leaves the blend modes as they are, as Chromium does.
    fn set_all(&mut self, value: &str) -> Parsed<()> {
        let layers = layers(value, shorthand)?;
        self.color = match layers.split_last() {
            None => Rgba::WHITE,
            Some((_, upper)) if upper.iter().any(|layer| layer.color.is_some()) => return Err(Error::Invalid),
            Some((last, _)) => last.color.unwrap_or_default(),
        };
        self.positions = layers.iter().map(|layer| layer.position.unwrap_or_default()).collect();
        self.sizes = layers.iter().map(|layer| layer.size).collect();
        self.repeats = layers.iter().map(|layer| layer.repeat.unwrap_or_default()).collect();
        self.images = layers.into_iter().map(|layer| layer.image.unwrap_or(Image::None)).collect();
        Ok(())
    }
}

fn layers<T>(value: &str, item: fn(&mut Parser) -> Parsed<T>) -> Parsed<Vec<T>> {
    let items = if value.is_empty() { Vec::new() } else { whole(value, |parser| list(parser, item))? };
    if items.len() > MOST_LAYERS { Err(Error::Unsupported("a background of more than 16 layers")) } else { Ok(items) }
}

fn shorthand(parser: &mut Parser) -> Parsed<Shorthand> {
    /// Whether the part was still missing, and came next.
    fn take<T>(part: &mut Option<T>, parser: &mut Parser, parse: fn(&mut Parser) -> Parsed<T>) -> Parsed<bool> {
        if part.is_some() {
            return Ok(false);
        }
        *part = optional(parser, parse)?;
        Ok(part.is_some())
    }
    let mut layer = Shorthand::default();
    let mut is_empty = true;
    loop {
        if take(&mut layer.position, parser, position)? {
            if parser.try_parse(|parser| parser.expect_delim('/')).is_ok() {
                layer.size = size(parser)?;
            }
        } else if !(take(&mut layer.image, parser, image)?
            || take(&mut layer.color, parser, color::read)?
            || take(&mut layer.repeat, parser, repeat)?
            || keyword(parser, &IDLE_WORDS).is_ok())
        {
            return if is_empty { Err(Error::Invalid) } else { Ok(layer) };
        }
        is_empty = false;
    }
}

fn size(parser: &mut Parser) -> Parsed<Size> {
    // A gradient has no shape of its own, so both fill the canvas.
    if keyword(parser, &[("cover", ()), ("contain", ())]).is_ok() {
        return Ok([None; 2]);
    }
    let side = |parser: &mut Parser| keyword(parser, &[("auto", None)]).or_else(|_| extent(parser).map(Some));
    Ok([side(parser)?, optional(parser, side)?.flatten()])
}

fn repeat(parser: &mut Parser) -> Parsed<[Repeat; 2]> {
    use Repeat::{Always, Never, Round};
    if let Ok(both) = keyword(parser, &[("repeat-x", [Always, Never]), ("repeat-y", [Never, Always])]) {
        return Ok(both);
    }
    if keyword(parser, &[("space", ())]).is_ok() {
        return Err(Error::Unsupported("a spaced CSS background"));
    }
    let ways = [("repeat", Always), ("no-repeat", Never), ("round", Round)];
    let across = keyword(parser, &ways)?;
    Ok([across, keyword(parser, &ways).unwrap_or(across)])
}

fn blend(parser: &mut Parser) -> Parsed<Blend> {
    // The modes before `multiply` are the canvas's alone.
    let modes = Blend::NAMES.iter().copied().skip_while(|&(_, mode)| mode != Blend::Multiply);
    keyword(parser, &modes.chain([("normal", Blend::Over)]).collect::<Vec<_>>())
}
