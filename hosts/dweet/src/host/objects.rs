//! What `canvas.js` and `shell.js` build the browser's objects from. No dweet sees these functions.

use std::cell::RefCell;
use std::rc::Rc;

use kurbo::{Affine, Circle, Point};
use rquickjs::context::EvalOptions;
use rquickjs::{ArrayBuffer, Class, Result, Value};

use super::call::Call;
use super::host_object::{HostObject, bytes_of};
use super::methods::{Method, matrix};
use crate::canvas::{Canvas, Ink, MAX_SIDE, Path, Pattern, Stops};
use crate::css;
use crate::raster::{Edge, Image, Pixel, Spread};

const REPEATS: [(&str, [Edge; 2]); 5] = [
    ("", [Edge::Repeat; 2]),
    ("repeat", [Edge::Repeat; 2]),
    ("repeat-x", [Edge::Repeat, Edge::Nothing]),
    ("repeat-y", [Edge::Nothing, Edge::Repeat]),
    ("no-repeat", [Edge::Nothing; 2]),
];

/// Each that makes an object takes its prototype first.
pub(super) const MAKERS: &[Method] = &[
    ("canvas", 3, |call| {
        let canvas = Rc::new(RefCell::new(Canvas::new(&call.host.shared)));
        resize(call, &canvas, [call.get(1)?, call.get(2)?])?;
        make(call, HostObject::Canvas(canvas))
    }),
    ("context", 1, |call| make(call, call.this()?)),
    ("path", 2, |call| {
        let mut path = call.path(1).unwrap_or_else(|| Path::new(&call.host.shared.memory));
        if call.path(1).is_none() {
            let text = call.text(1)?;
            call.reserve(text.len().saturating_mul(size_of::<kurbo::PathEl>()))?;
            path.add_svg(&text);
        }
        make(call, HostObject::Path(Rc::new(path.into())))
    }),
    ("linear", 5, |call| {
        let [x, y, to_x, to_y] = call.all_finite(1)?;
        gradient(call, Spread::Linear(Point::new(x, y), Point::new(to_x, to_y)))
    }),
    ("radial", 7, |call| match call.all_finite(1)? {
        [_, _, from, _, _, to] if from < 0.0 || to < 0.0 => Err(call.refuse("IndexSizeError", "a radius is negative")),
        [x, y, from, to_x, to_y, to] => {
            gradient(call, Spread::Radial(Circle::new((x, y), from), Circle::new((to_x, to_y), to)))
        }
    }),
    ("conic", 4, |call| {
        let [angle, x, y] = call.all_finite(1)?;
        gradient(call, Spread::Conic(Point::new(x, y), angle))
    }),
    ("pattern", 3, |call| {
        let edges = call.choice(2, &REPEATS)?.ok_or_else(|| call.refuse("SyntaxError", "no such way to repeat"))?;
        let source = call.image(1)?;
        let area = source.borrow().surface.area;
        let image = Image { edges, ..source.borrow_mut().snapshot(area) };
        make(call, HostObject::Ink(Ink::Pattern(Rc::new(Pattern { image, transform: Affine::IDENTITY }.into()))))
    }),
];

pub(super) const HELPERS: &[Method] = &[
    ("addColorStop", 2, |call| {
        let [offset] = call.all_finite(0)?;
        let color = css::color(&call.text(1)?);
        match (call.this()?, call.host.shared.taken(color)) {
            _ if !(0.0..=1.0).contains(&offset) => {
                return Err(call.refuse("IndexSizeError", "the offset is not from 0 to 1"));
            }
            (_, None) => return Err(call.refuse("SyntaxError", "that is not a colour")),
            (HostObject::Ink(Ink::Gradient(stops)), Some(color)) if !stops.borrow_mut().add(offset as f32, color) => {
                call.host.shared.unsupported("a gradient of more than 1024 stops");
            }
            _ => {}
        }
        call.give(())
    }),
    ("setTransform", 0, |call| {
        if let (HostObject::Ink(Ink::Pattern(pattern)), Some(transform)) = (call.this()?, matrix(call, 0)?) {
            pattern.borrow_mut().transform = transform;
        }
        call.give(())
    }),
    ("getTransform", 0, |call| call.on_canvas(|canvas| canvas.state.transform.as_coeffs().to_vec())),
    ("measureText", 1, |call| {
        let text = call.text(0)?;
        call.on_canvas(|canvas| canvas.measure(&text).to_vec())
    }),
    ("getImageData", 4, |call| {
        let corner = [call.get(0)?, call.get(1)?];
        let size: [usize; 2] = [call.get(2)?, call.get(3)?];
        call.reserve(size[0].saturating_mul(size[1]).saturating_mul(size_of::<Pixel>()))?;
        let levels = call.canvas()?.borrow_mut().read(corner, size);
        call.give(ArrayBuffer::new_copy(call.ctx().clone(), levels)?)
    }),
    ("putImageData", 8, |call| {
        let levels = bytes_of(&call.get(0)?);
        let width = call.get(1)?;
        let corner = call.all_finite(2)?;
        let dirty = call.all_finite(4)?;
        call.on_canvas(|canvas| canvas.write(&levels, width, corner, dirty))
    }),
    ("style", 2, |call| {
        let name = call.text(0)?;
        let value = call.text(1)?;
        let shared = &call.host.shared;
        let outcome = shared.page.borrow_mut().style(&name.to_lowercase().replace('-', ""), &value);
        if outcome.is_none() {
            shared.unsupported(&format!("c.style.{}", &name[..name.floor_char_boundary(40)]));
        }
        call.give(shared.taken(outcome.unwrap_or(Err(css::Error::Invalid))).is_some())
    }),
    // Unlike `eval`, this makes the declarations of strict code, and `let`, global.
    ("script", 1, |call| {
        let mut options = EvalOptions::default();
        options.strict = false;
        options.filename = Some("<input>".into());
        call.ctx().eval_with_options(call.text(0)?.to_string(), options)
    }),
    ("unsupported", 1, |call| {
        call.text(0).map(|what| call.host.shared.unsupported(&what)).and_then(|()| call.give(()))
    }),
    ("print", 1, |call| call.text(0).map(|text| call.host.shared.print(&text)).and_then(|()| call.give(()))),
];

fn make<'js>(call: &Call<'_, 'js>, object: HostObject) -> Result<Value<'js>> {
    call.give(Class::instance_proto(object, call.get(0)?)?)
}

fn gradient<'js>(call: &Call<'_, 'js>, spread: Spread) -> Result<Value<'js>> {
    make(call, HostObject::Ink(Ink::Gradient(Rc::new(Stops::new(spread, &call.host.shared.memory).into()))))
}

pub(super) fn resize(call: &Call, canvas: &RefCell<Canvas>, size @ [width, height]: [u32; 2]) -> Result<()> {
    let bytes = if width.max(height) > MAX_SIDE { 0 } else { width as usize * height as usize * size_of::<Pixel>() };
    if canvas.borrow().size != size {
        // A canvas and its context refer to each other, so only the collector frees one.
        if call.host.shared.memory.used() + bytes > call.host.guard.memory / 4 {
            call.ctx().run_gc();
        }
        let area = canvas.borrow().surface.area;
        call.reserve(bytes.saturating_sub(area.width() * area.height() * size_of::<Pixel>()))?;
    }
    canvas.borrow_mut().resize(size);
    Ok(())
}
