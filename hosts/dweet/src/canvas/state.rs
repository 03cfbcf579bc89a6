//! What `save` keeps.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use kurbo::{Affine, Cap, Join};

use crate::css::Font;
use crate::memory::{Charge, MemoryCounter};
use crate::raster::{Blend, Effects, Filter, Gradient, Image, Mask, Paint, Pen, Pixel, Rgba, Shadow, Spread};

#[derive(Clone)]
pub(crate) struct State {
    pub transform: Affine,
    pub fill: Ink,
    pub stroke: Ink,
    pub alpha: f64,
    pub blend: Blend,
    pub clip: Option<Arc<Mask>>,
    /// Its transform is set when it is used.
    pub pen: Pen,
    pub shadow_offset: [f64; 2],
    pub shadow_blur: f64,
    pub shadow_color: Rgba,
    pub filters: Arc<[Filter]>,
    pub filter_text: Rc<str>,
    pub is_smooth: bool,
    pub font: Rc<Font>,
    pub align: Align,
    pub baseline: Baseline,
    pub letter_spacing: f64,
}

/// A `fillStyle` or a `strokeStyle`. Gradients and patterns can still change once they are set.
#[derive(Clone)]
pub(crate) enum Ink {
    Color(Rgba),
    Gradient(Rc<RefCell<Stops>>),
    Pattern(Rc<RefCell<Pattern>>),
}

pub(crate) struct Stops {
    spread: Spread,
    stops: Vec<(f32, Rgba)>,
    ramp: OnceCell<Arc<[Pixel]>>,
    _charge: Charge,
}

pub(crate) struct Pattern {
    pub image: Image,
    pub transform: Affine,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Start,
    End,
    Left,
    Right,
    Center,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Baseline {
    Alphabetic,
    Top,
    Hanging,
    Middle,
    Ideographic,
    Bottom,
}

impl Default for State {
    fn default() -> Self {
        let dashes = Arc::default();
        let transform = Affine::IDENTITY;
        Self {
            transform,
            fill: Ink::Color(Rgba::BLACK),
            stroke: Ink::Color(Rgba::BLACK),
            alpha: 1.0,
            blend: Blend::Over,
            clip: None,
            pen: Pen {
                width: 1.0,
                cap: Cap::Butt,
                join: Join::Miter,
                miter_limit: 10.0,
                dashes,
                dash_offset: 0.0,
                transform,
            },
            shadow_offset: [0.0; 2],
            shadow_blur: 0.0,
            shadow_color: Rgba::default(),
            filters: Arc::default(),
            filter_text: "none".into(),
            is_smooth: true,
            font: Rc::default(),
            align: Align::Start,
            baseline: Baseline::Alphabetic,
            letter_spacing: 0.0,
        }
    }
}

impl State {
    /// Nothing is drawn through a transform that has no inverse.
    #[inline]
    pub fn can_draw(&self) -> bool {
        self.transform.determinant().is_normal() && self.transform.translation().is_finite()
    }

    pub(super) fn pen(&self) -> Arc<Pen> {
        Pen { transform: self.transform, ..self.pen.clone() }.into()
    }

    pub(super) fn alpha_level(&self) -> u8 {
        (self.alpha * 255.0 + 0.5) as u8
    }

    #[inline]
    pub(super) fn paint(&self, ink: &Ink) -> Paint {
        match ink {
            Ink::Color(color) => Paint::Solid(color.faded(self.alpha as f32).pixel()),
            Ink::Gradient(stops) => {
                let Stops { spread, ref stops, ref ramp, .. } = *stops.borrow();
                let ramp = ramp.get_or_init(|| Gradient::ramp(stops)).clone();
                Paint::Gradient(
                    Gradient { spread, ramp, inverse: self.transform.inverse(), alpha: self.alpha_level() }.into(),
                )
            }
            Ink::Pattern(pattern) => {
                let Pattern { ref image, transform } = *pattern.borrow();
                let inverse = (self.transform * transform).inverse();
                Paint::Image(
                    Image { inverse, is_smooth: self.is_smooth, alpha: self.alpha_level(), ..image.clone() }.into(),
                )
            }
        }
    }

    #[inline]
    pub(super) fn effects(&self) -> Option<Arc<Effects>> {
        let has_shadow = self.shadow_color.0[3] > 0.0 && (self.shadow_blur > 0.0 || self.shadow_offset != [0.0; 2]);
        let shadow =
            || Shadow { offset: self.shadow_offset, sigma: self.shadow_blur / 2.0, color: self.shadow_color.pixel() };
        (has_shadow || !self.filters.is_empty())
            .then(|| Effects { filters: self.filters.clone(), shadow: has_shadow.then(shadow) }.into())
    }
}

impl Stops {
    const MOST: usize = 1024;

    pub fn new(spread: Spread, memory: &MemoryCounter) -> Self {
        let _charge = memory.charge(Self::MOST * size_of::<(f32, Rgba)>());
        Self { spread, stops: Vec::new(), ramp: OnceCell::new(), _charge }
    }

    /// Whether there was room for it.
    pub fn add(&mut self, offset: f32, color: Rgba) -> bool {
        let has_room = self.stops.len() < Self::MOST;
        if has_room {
            self.stops.insert(self.stops.partition_point(|(earlier, _)| *earlier <= offset), (offset, color));
            self.ramp.take();
        }
        has_room
    }
}
