//! The attributes of a context and of a canvas. A value that is not valid leaves the one before.

use kurbo::{Cap, Join};
use rquickjs::{Class, Coerced, Result, Value};

use super::call::{Binding, Call};
use super::host_object::HostObject;
use crate::canvas::{Align, Baseline, Ink, State};
use crate::css;
use crate::raster::Blend;

const CAPS: &[(&str, Cap)] = &[("butt", Cap::Butt), ("round", Cap::Round), ("square", Cap::Square)];
const JOINS: &[(&str, Join)] = &[("miter", Join::Miter), ("round", Join::Round), ("bevel", Join::Bevel)];
const ALIGNS: &[(&str, Align)] = &[
    ("start", Align::Start),
    ("end", Align::End),
    ("left", Align::Left),
    ("right", Align::Right),
    ("center", Align::Center),
];
const BASELINES: &[(&str, Baseline)] = &[
    ("alphabetic", Baseline::Alphabetic),
    ("top", Baseline::Top),
    ("hanging", Baseline::Hanging),
    ("middle", Baseline::Middle),
    ("ideographic", Baseline::Ideographic),
    ("bottom", Baseline::Bottom),
];
const USUAL_SIZE: [u32; 2] = [300, 150];
const LONGEST_CSS: usize = 4096;

/// A name, its getter and its setter.
pub(super) type Attribute = (&'static str, Binding, Binding);

macro_rules! number {
    ($name:literal, $range:expr, $($field:tt)+) => {
        ($name, |call| get(call, |state| state.$($field)+), |call| {
            let number = Some(call.number(0)?).filter(|number| $range.contains(number));
            set(call, number, |state, number| state.$($field)+ = number)
        })
    };
}

macro_rules! word {
    ($name:literal, $choices:expr, $($field:tt)+) => {
        (
            $name,
            |call| get(call, |state| $choices.iter().find(|(_, choice)| *choice == state.$($field)+).map(|(word, _)| *word)),
            |call| set(call, call.choice(0, $choices)?, |state, choice| state.$($field)+ = choice),
        )
    };
}

pub(super) const CONTEXT: &[Attribute] = &[
    number!("globalAlpha", 0.0..=1.0, alpha),
    word!("globalCompositeOperation", Blend::NAMES, blend),
    (
        "filter",
        |call| get(call, |state| state.filter_text.to_string()),
        |call| {
            let text = short_text(call)?;
            let em = call.canvas()?.borrow().state.font.size;
            set(call, call.host.shared.taken(css::filters(&text, em as f32)), |state, filters| {
                state.filters = filters;
                state.filter_text = text.into();
            })
        },
    ),
    (
        "imageSmoothingEnabled",
        |call| get(call, |state| state.is_smooth),
        |call| set(call, Some(call.truth(0)?), |state, is_smooth| state.is_smooth = is_smooth),
    ),
    (
        "strokeStyle",
        |call| give_ink(call, |state| &state.stroke),
        |call| set(call, ink(call)?, |state, ink| state.stroke = ink),
    ),
    (
        "fillStyle",
        |call| give_ink(call, |state| &state.fill),
        |call| set(call, ink(call)?, |state, ink| state.fill = ink),
    ),
    number!("shadowOffsetX", f64::MIN..=f64::MAX, shadow_offset[0]),
    number!("shadowOffsetY", f64::MIN..=f64::MAX, shadow_offset[1]),
    number!("shadowBlur", 0.0..=f64::MAX, shadow_blur),
    (
        "shadowColor",
        |call| get(call, |state| css::serialize(state.shadow_color)),
        |call| set(call, call.host.shared.taken(css::color(&call.text(0)?)), |state, color| state.shadow_color = color),
    ),
    number!("lineWidth", f64::MIN_POSITIVE..=f64::MAX, pen.width),
    word!("lineCap", CAPS, pen.cap),
    word!("lineJoin", JOINS, pen.join),
    number!("miterLimit", f64::MIN_POSITIVE..=f64::MAX, pen.miter_limit),
    number!("lineDashOffset", f64::MIN..=f64::MAX, pen.dash_offset),
    (
        "font",
        |call| get(call, |state| state.font.to_string()),
        |call| set(call, call.host.shared.taken(css::font(&short_text(call)?)), |state, font| state.font = font.into()),
    ),
    word!("textAlign", ALIGNS, align),
    word!("textBaseline", BASELINES, baseline),
    (
        "letterSpacing",
        |call| get(call, |state| format!("{}px", state.letter_spacing)),
        |call| {
            let text = call.text(0)?;
            let em = call.canvas()?.borrow().state.font.size;
            set(call, call.host.shared.taken(css::pixels(&text, em as f32)), |state, spacing| {
                state.letter_spacing = spacing
            })
        },
    ),
];

pub(super) const ELEMENT: &[Attribute] = &[
    ("width", |call| call.on_canvas(|canvas| canvas.size[0]), |call| resize(call, 0)),
    ("height", |call| call.on_canvas(|canvas| canvas.size[1]), |call| resize(call, 1)),
];

fn get<'js, T: rquickjs::IntoJs<'js>>(call: &Call<'_, 'js>, read: impl FnOnce(&State) -> T) -> Result<Value<'js>> {
    call.on_canvas(|canvas| read(&canvas.state))
}

#[inline]
fn set<'js, T>(call: &Call<'_, 'js>, value: Option<T>, write: impl FnOnce(&mut State, T)) -> Result<Value<'js>> {
    call.on_canvas(|canvas| value.map_or((), |value| write(&mut canvas.state, value)))
}

/// A value that `save` would keep is empty, and so not valid, if it is very long.
fn short_text(call: &Call) -> Result<String> {
    let text = call.text(0)?;
    if text.len() > LONGEST_CSS {
        call.host.shared.unsupported("a font or a filter of more than 4096 bytes");
        return Ok(String::new());
    }
    Ok(text)
}

#[inline]
fn ink(call: &Call) -> Result<Option<Ink>> {
    if let Some(HostObject::Ink(ink)) = HostObject::of(&call.value(0)) {
        return Ok(Some(ink));
    }
    let text = call.get::<Coerced<rquickjs::String>>(0)?.0.to_cstring()?;
    Ok(str::from_utf8(text.as_bytes()).ok().and_then(|text| call.host.shared.taken(css::color(text))).map(Ink::Color))
}

fn give_ink<'js>(call: &Call<'_, 'js>, ink: fn(&State) -> &Ink) -> Result<Value<'js>> {
    let ink = ink(&call.canvas()?.borrow().state).clone();
    match ink {
        Ink::Color(color) => call.give(css::serialize(color)),
        ink => call.give(Class::instance(call.ctx().clone(), HostObject::Ink(ink))?),
    }
}

fn resize<'js>(call: &Call<'_, 'js>, axis: usize) -> Result<Value<'js>> {
    let side = u32::try_from(call.get::<Coerced<i32>>(0)?.0).unwrap_or(USUAL_SIZE[axis]);
    let canvas = call.canvas()?;
    let mut size = canvas.borrow().size;
    size[axis] = side;
    super::objects::resize(call, &canvas, size)?;
    call.give(())
}
