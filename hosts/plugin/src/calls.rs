//! The host's side of the ABI. Each function converts its arguments, and forwards them.

use adit_engine::canvas::{Bloom, placement};
use adit_engine::color::Color;
use adit_engine::effect::{Knob, MAX_SAVED, RowPosition, SpectrumValue};
use adit_engine::error::Error;
use adit_engine::geometry::{Point, rectangle};
use adit_sdk::abi::{self, Rgba};

use crate::foreign::{self, numbered, refuse, sized, slice};
use crate::surface::{Surface, calls};
use crate::{assets, scenes, space};

fn context_of(surface: &Surface) -> abi::Context {
    (&raw const *surface).cast_mut().cast()
}

/// Valid while the surface stays where it is.
pub(crate) fn host(surface: &Surface) -> abi::Host {
    let size = size_of::<abi::Host>();
    let context = context_of(surface);
    abi::Host {
        size,
        context,
        keep,
        print,
        param,
        canvas_size,
        fix_size,
        pixels,
        clip,
        clear,
        rect,
        ellipse,
        line,
        polygon,
        text,
        tunnel,
        open_space: space::open,
        close_space: space::close,
        place: space::place,
        line3: space::line,
        polygon3: space::polygon,
        tube: space::tube,
        project: space::project,
        move_pose: space::move_pose,
        along: space::along,
        travel: space::travel,
        spectrum,
        beat,
        track,
        image: assets::image,
        font: assets::font,
        mesh: assets::mesh,
        blit: assets::blit,
        sample: assets::sample,
        text_in_font: assets::text,
        measure: assets::measure,
        blur,
        bloom,
        transform,
        solid: assets::solid,
        look_at: space::look_at,
        row,
        scenes: scenes::scenes,
    }
}

calls! {
    fn keep(surface, bytes: *const u8, length: usize) {
        if length > MAX_SAVED {
            let limit = MAX_SAVED >> 20;
            let message = format!("a plugin's state is past the limit of {limit} MiB, so a reload gets the last that fitted");
            return surface.context.warn(Error::new(message));
        }
        // SAFETY: these are the plugin's bytes.
        surface.kept.set(Some(unsafe { slice(bytes, length) }.to_vec()));
    }

    fn print(surface, text: *const u8, length: usize) {
        // SAFETY: this is the plugin's string.
        surface.context.print(&unsafe { foreign::text(text, length) });
    }

    fn param(surface, param: *const abi::Param) -> f64 {
        // SAFETY: this is the plugin's struct, with its strings.
        let knob = unsafe {
            let abi::Param { name, name_length, default, min, max, choices, choices_length, .. } = sized(param);
            let choices = foreign::text(choices, choices_length).lines().map(String::from).collect();
            Knob { name: foreign::text(name, name_length).into(), default, min, max, choices }
        };
        surface.context.knob(knob).unwrap_or_else(|why| refuse(why))
    }

    fn spectrum(surface, reading: u32, first: f64, last: f64) -> f64 {
        let reading = numbered([SpectrumValue::Now, SpectrumValue::Smooth, SpectrumValue::Integral], reading.into(), "reading");
        surface.context.inputs.borrow().spectrum.read(reading, first, last)
    }

    fn beat(surface) -> f64 {
        surface.context.beat().unwrap_or_else(|error| foreign::exit_with(error))
    }

    fn track(surface, name: *const u8, length: usize, time: f64) -> f64 {
        // SAFETY: this is the plugin's string.
        let name = unsafe { foreign::text(name, length) };
        let context = &surface.context;
        context.track(&name, time, |why| context.warn(Error::new(why))).unwrap_or_else(|error| foreign::exit_with(error))
    }

    fn canvas_size(surface, width: &mut u32, height: &mut u32) {
        let size = surface.canvas().size();
        *width = size.width() as u32;
        *height = size.height() as u32;
    }

    fn fix_size(surface, width: u32, height: u32) {
        surface.fix_size(width as usize, height as usize);
    }

    fn pixels(surface) -> *mut u8 {
        surface.canvas().pixels_to_draw(false).as_mut_ptr().cast()
    }

    fn clip(surface, sides: Option<&[f64; 4]>) {
        surface.draw(sides.unwrap_or(&[0.0; 4]), |canvas| canvas.set_clip(sides.copied().map(rectangle)));
    }

    fn clear(surface, color: &Rgba) {
        surface.canvas().clear(Color::new(*color));
    }

    fn rect(surface, sides: &[f64; 4], color: &Rgba, border: f64) {
        surface.draw(sides, |canvas| match border {
            0.0 => canvas.rect(rectangle(*sides), Color::new(*color)),
            _ => canvas.rect_border(rectangle(*sides), border, Color::new(*color)),
        });
    }

    fn ellipse(surface, shape: &[f64; 4], color: &Rgba, border: f64) {
        let center = Point::new(shape[0], shape[1]);
        let radii = (shape[2], shape[3]).into();
        surface.draw(shape, |canvas| match border {
            0.0 => canvas.ellipse(center, radii, Color::new(*color)),
            _ => canvas.ellipse_border(center, radii, border, Color::new(*color)),
        });
    }

    fn line(surface, ends: &[f64; 4], color: &Rgba, width: f64) {
        let points = [Point::new(ends[0], ends[1]), Point::new(ends[2], ends[3])];
        surface.draw(ends, |canvas| canvas.line(points, width, Color::new(*color)));
    }

    fn polygon(surface, pairs: *const [f64; 2], count: usize, color: &Rgba, border: f64) {
        // SAFETY: these are the plugin's points.
        let pairs = unsafe { slice(pairs, count) };
        let points: Vec<Point> = pairs.iter().map(|&[x, y]| Point::new(x, y)).collect();
        surface.draw(pairs.as_flattened(), |canvas| match border {
            0.0 => canvas.polygon(&points, Color::new(*color)),
            _ => canvas.polygon_border(&points, border, Color::new(*color)),
        });
    }

    fn text(surface, text: *const u8, length: usize, place: &[f64; 3], color: &Rgba, align: u32) -> f64 {
        // SAFETY: the plugin's arguments are passed on as they are.
        unsafe { assets::text(context_of(surface), 0, text, length, place, color, align) }
    }

    fn blur(surface, radius: f64) {
        surface.draw(&[radius], |canvas| canvas.blur(radius));
    }

    fn bloom(surface, threshold: f64, radius: f64, strength: f64) {
        let bloom = Bloom { threshold, radius: (radius >= 0.0).then_some(radius), strength };
        surface.draw(&[threshold, radius, strength], |canvas| canvas.bloom(bloom));
    }

    fn transform(surface, numbers: &[f64; 5], data: abi::Data, draw: unsafe extern "C" fn(abi::Data)) {
        let [x, y, angle, across, down] = *numbers;
        let outer = surface.canvas().transform;
        if !surface.canvas().add_transform(placement([x, y], angle, [across, down])) {
            return surface.warn_of_geometry();
        }
        // SAFETY: the plugin gave this pair.
        unsafe { draw(data) };
        surface.canvas().transform = outer;
    }

    fn row(surface, place: &mut [f64; 3]) {
        let RowPosition { order, row, pattern } = surface.context.row().unwrap_or_else(|error| foreign::exit_with(error));
        *place = [order.into(), row, pattern.into()];
    }

    fn tunnel(surface, settings: *const abi::Tunnel) {
        // SAFETY: this is the plugin's struct.
        super::tunnel::draw(surface, &unsafe { sized(settings) });
    }
}
