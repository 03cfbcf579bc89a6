//! The methods of a context and of a path. `canvas.js` adds those that make objects.

use kurbo::{Affine, PathEl, Point, Vec2};
use rquickjs::{Coerced, Exception, Result, Value};

use super::call::{Binding, Call};
use super::host_object::HostObject;
use crate::canvas::Path;
use crate::raster::Rule;

const RULES: [(&str, Rule); 2] = [("nonzero", Rule::NonZero), ("evenodd", Rule::EvenOdd)];
const MOST_DASH_LENGTHS: usize = 1024;

/// A name, the fewest arguments, and the binding.
pub(super) type Method = (&'static str, usize, Binding);

pub(super) const PATH: &[Method] = &[
    ("arc", 5, |call| {
        let numbers = call.finite(0)?.map(|[x, y, radius, from, to]| [x, y, radius, radius, 0.0, from, to]);
        ellipse(call, numbers, call.truth(5)?)
    }),
    ("arcTo", 5, |call| match call.finite(0)? {
        Some([_, _, _, _, radius]) if radius < 0.0 => Err(call.refuse("IndexSizeError", "the radius is negative")),
        numbers => trace(call, numbers, |path, transform, [x, y, to_x, to_y, radius]| {
            path.arc_to(transform, Point::new(x, y), Point::new(to_x, to_y), radius);
        }),
    }),
    ("bezierCurveTo", 6, |call| {
        element(call, |[a, b, c, d, x, y]| PathEl::CurveTo((a, b).into(), (c, d).into(), (x, y).into()))
    }),
    ("closePath", 0, |call| element(call, |[]| PathEl::ClosePath)),
    ("ellipse", 7, |call| ellipse(call, call.finite(0)?, call.truth(7)?)),
    ("lineTo", 2, |call| element(call, |[x, y]| PathEl::LineTo((x, y).into()))),
    ("moveTo", 2, |call| element(call, |[x, y]| PathEl::MoveTo((x, y).into()))),
    ("quadraticCurveTo", 4, |call| element(call, |[a, b, x, y]| PathEl::QuadTo((a, b).into(), (x, y).into()))),
    ("rect", 4, |call| trace(call, call.finite(0)?, Path::rect)),
    ("roundRect", 4, |call| {
        let numbers = call.finite(0)?.zip(corners(call)?);
        trace(call, numbers, |path, transform, (rect, radii)| path.round_rect(transform, rect, radii))
    }),
];

pub(super) const CONTEXT: &[Method] = &[
    ("beginPath", 0, |call| call.on_canvas(|canvas| canvas.path.clear())),
    ("clearRect", 4, |call| call.with_numbers(|canvas, rect| canvas.clear_rect(rect))),
    ("clip", 0, |call| {
        let (path, rule) = path_and_rule(call, 0)?;
        call.on_canvas(|canvas| canvas.clip(path.as_ref(), rule))
    }),
    ("drawImage", 3, draw_image),
    ("fill", 0, |call| {
        let (path, rule) = path_and_rule(call, 0)?;
        call.on_canvas(|canvas| canvas.fill(path.as_ref(), rule))
    }),
    ("fillRect", 4, |call| call.with_numbers(|canvas, rect| canvas.fill_rect(rect))),
    ("fillText", 3, |call| write(call, false)),
    ("getLineDash", 0, |call| call.on_canvas(|canvas| canvas.state.pen.dashes.to_vec())),
    ("isPointInPath", 2, |call| {
        let (path, rule) = path_and_rule(call, 2)?;
        holds(call, path, Some(rule))
    }),
    ("isPointInStroke", 2, |call| holds(call, call.path(0), None)),
    ("reset", 0, |call| call.on_canvas(|canvas| canvas.resize(canvas.size))),
    ("resetTransform", 0, |call| call.on_canvas(|canvas| canvas.state.transform = Affine::IDENTITY)),
    ("restore", 0, |call| call.on_canvas(|canvas| canvas.restore())),
    ("rotate", 1, |call| call.with_numbers(|canvas, [angle]| canvas.transform(Affine::rotate(angle)))),
    ("save", 0, |call| call.on_canvas(|canvas| canvas.save())),
    ("scale", 2, |call| call.with_numbers(|canvas, [x, y]| canvas.transform(Affine::scale_non_uniform(x, y)))),
    ("setLineDash", 1, set_dashes),
    ("setTransform", 0, |call| {
        let transform = match call.count() {
            0 | 1 => matrix(call, 0)?,
            6.. => call.finite(0)?.map(Affine::new),
            _ => return Err(call.wrong("it takes a matrix, or six numbers")),
        };
        call.on_canvas(|canvas| canvas.state.transform = transform.unwrap_or(canvas.state.transform))
    }),
    ("stroke", 0, |call| match call.path(0) {
        None if call.count() > 0 => Err(call.wrong("the argument is not a Path2D")),
        path => call.on_canvas(|canvas| canvas.stroke(path.as_ref())),
    }),
    ("strokeRect", 4, |call| call.with_numbers(|canvas, rect| canvas.stroke_rect(rect))),
    ("strokeText", 3, |call| write(call, true)),
    ("transform", 6, |call| call.with_numbers(|canvas, numbers| canvas.transform(Affine::new(numbers)))),
    ("translate", 2, |call| call.with_numbers(|canvas, [x, y]| canvas.transform(Affine::translate((x, y))))),
];

pub(super) const ADD_PATH: Method = ("addPath", 1, |call| {
    let other = call.path(0).ok_or_else(|| call.wrong("the argument is not a Path2D"))?;
    call.reserve(4 * size_of_val(other.elements.elements()))?;
    trace(call, matrix(call, 1)?, |path, _, transform| {
        other.elements.iter().for_each(|element| path.add(transform, element))
    })
});

/// Adds to the path that the call is on, if there is something to add.
#[inline]
fn trace<'js, T>(call: &Call<'_, 'js>, what: Option<T>, add: impl FnOnce(&mut Path, Affine, T)) -> Result<Value<'js>> {
    match (call.this()?, what) {
        (HostObject::Path(path), Some(what)) => add(&mut path.borrow_mut(), Affine::IDENTITY, what),
        (HostObject::Canvas(canvas), Some(what)) if canvas.borrow().state.can_draw() => {
            let canvas = &mut *canvas.borrow_mut();
            add(&mut canvas.path, canvas.state.transform, what);
        }
        _ => {}
    }
    call.give(())
}

#[inline]
fn element<'js, const N: usize>(call: &Call<'_, 'js>, element: impl FnOnce([f64; N]) -> PathEl) -> Result<Value<'js>> {
    trace(call, call.finite(0)?.map(element), Path::add)
}

fn ellipse<'js>(call: &Call<'_, 'js>, numbers: Option<[f64; 7]>, is_reversed: bool) -> Result<Value<'js>> {
    if numbers.is_some_and(|[_, _, across, down, ..]| across < 0.0 || down < 0.0) {
        return Err(call.refuse("IndexSizeError", "the radius is negative"));
    }
    trace(call, numbers, |path, transform, [x, y, across, down, tilt, from, to]| {
        let frame = Affine::scale_non_uniform(across, down).then_rotate(tilt).then_translate((x, y).into());
        path.ellipse(transform * frame, from, to, is_reversed);
    })
}

fn corners(call: &Call) -> Result<Option<[Vec2; 4]>> {
    let out_of_range = |why| Exception::throw_range(call.ctx(), why);
    let radius = |value: Value| match value.as_object() {
        Some(point) => Ok(Vec2::new(field(point, "x", 0.0)?, field(point, "y", 0.0)?)),
        None if value.is_undefined() => Ok(Vec2::ZERO),
        None => value.get().map(|Coerced(radius)| Vec2::splat(radius)),
    };
    let radii: Vec<Vec2> = match call.value(4).as_array() {
        Some(list) => list.iter().take(5).map(|value| radius(value?)).collect::<Result<_>>()?,
        None => vec![radius(call.value(4))?],
    };
    match radii[..] {
        _ if radii.iter().any(|radius| !radius.is_finite()) => Ok(None),
        _ if radii.iter().any(|radius| radius.x < 0.0 || radius.y < 0.0) => {
            Err(out_of_range("roundRect: a radius is negative"))
        }
        [a] => Ok(Some([a; 4])),
        [a, b] => Ok(Some([a, b, a, b])),
        [a, b, c] => Ok(Some([a, b, c, b])),
        [a, b, c, d] => Ok(Some([a, b, c, d])),
        _ => Err(out_of_range("roundRect: it takes one to four radii")),
    }
}

fn field(object: &rquickjs::Object, name: &str, usual: f64) -> Result<f64> {
    Ok(object.get::<_, Option<Coerced<f64>>>(name)?.map_or(usual, |number| number.0))
}

/// A dictionary with the fields `a` to `f`, if they are finite.
pub(super) fn matrix(call: &Call, index: usize) -> Result<Option<Affine>> {
    let value = call.value(index);
    let mut numbers = Affine::IDENTITY.as_coeffs();
    if let Some(object) = value.as_object() {
        for (number, name) in numbers.iter_mut().zip(["a", "b", "c", "d", "e", "f"]) {
            *number = field(object, name, *number)?;
        }
    } else if !value.is_undefined() && !value.is_null() {
        return Err(call.wrong("the argument is not a matrix"));
    }
    Ok(Some(Affine::new(numbers)).filter(|transform| transform.is_finite()))
}

/// An optional path, `between` other arguments, and an optional rule.
fn path_and_rule(call: &Call, between: usize) -> Result<(Option<Path>, Rule)> {
    let path = call.path(0);
    let index = usize::from(path.is_some()) + between;
    if path.is_none() && call.count() > between + 1 {
        return Err(call.wrong("the first argument is not a Path2D"));
    }
    let rule = if call.value(index).is_undefined() { Some(Rule::NonZero) } else { call.choice(index, &RULES)? };
    Ok((path, rule.ok_or_else(|| call.wrong("the rule is neither 'nonzero' nor 'evenodd'"))?))
}

fn holds<'js>(call: &Call<'_, 'js>, path: Option<Path>, rule: Option<Rule>) -> Result<Value<'js>> {
    let point = call.finite(path.is_some().into())?;
    call.on_canvas(|canvas| point.is_some_and(|[x, y]| canvas.holds(path.as_ref(), rule, Point::new(x, y))))
}

fn write<'js>(call: &Call<'_, 'js>, is_stroke: bool) -> Result<Value<'js>> {
    let text = call.text(0)?;
    let place = call.finite(1)?;
    let widest = if call.value(3).is_undefined() { Some(None) } else { call.finite(3)?.map(|[widest]| Some(widest)) };
    call.on_canvas(|canvas| {
        place.zip(widest).map_or((), |(place, widest)| canvas.write_text(&text, place, widest, is_stroke))
    })
}

fn set_dashes<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let list = call.value(0).into_object().ok_or_else(|| call.wrong("the argument is not a list"))?;
    let count = list.get::<_, Option<usize>>("length")?.ok_or_else(|| call.wrong("the argument is not a list"))?;
    if count > MOST_DASH_LENGTHS {
        call.host.shared.unsupported("a dash pattern of more than 1024 lengths");
        return call.give(());
    }
    let dashes: Vec<f64> =
        (0..count as u32).map(|index| Ok(list.get::<_, Coerced<f64>>(index)?.0)).collect::<Result<_>>()?;
    call.on_canvas(|canvas| {
        if dashes.iter().all(|dash| (0.0..f64::INFINITY).contains(dash)) {
            canvas.state.pen.dashes = dashes.repeat(1 + count % 2).into();
        }
    })
}

fn draw_image<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let source = call.image(0)?;
    let [width, height] = source.borrow().size.map(f64::from);
    let numbers = match call.count() {
        3 => call.finite(1)?.map(|[x, y]| [0.0, 0.0, width, height, x, y, width, height]),
        5 => call.finite(1)?.map(|[x, y, across, down]| [0.0, 0.0, width, height, x, y, across, down]),
        9.. => call.finite(1)?,
        _ => return Err(call.wrong("it takes 3, 5 or 9 arguments")),
    };
    let piece = numbers.and_then(|numbers| source.borrow_mut().piece(numbers));
    call.on_canvas(|canvas| piece.map_or((), |piece| canvas.draw_image(piece)))
}
