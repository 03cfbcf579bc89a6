//! The host's side of the ABI. Each function converts its arguments, and forwards them.

use std::convert::Infallible;

use adit_sdk::abi::{self, Context, Rgba};

use super::catalog::NativeFormula;
use super::foreign::{self, refuse, sized, slice};
use super::surface::Surface;
use crate::canvas::{Align, Text};
use crate::color::{Blend, Color};
use crate::effect::{Knob, MAX_SAVED, Problem};
use crate::geometry::{Point, rectangle};
use crate::tunnel::{Background, Design, GLOW_OPACITY, Look, MAX_COUNT, Place, Tunnel, Vertex};

/// Valid while the surface stays where it is.
pub(super) fn host(surface: &Surface) -> abi::Host {
    let (size, context) = (size_of::<abi::Host>(), (&raw const *surface).cast_mut().cast());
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
    }
}

/// Declares functions of the table. In each, the first parameter is the surface.
macro_rules! calls {
    ($(fn $name:ident($surface:ident $(, $parameter:ident: $kind:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        unsafe extern "C" fn $name(context: Context $(, $parameter: $kind)*) $(-> $result)? {
            // SAFETY: a plugin passes back the context of `host`, during the call that gave it.
            let $surface = unsafe { &*context.cast::<Surface>() };
            $body
        }
    )*};
}

calls! {
    fn keep(surface, bytes: *const u8, length: usize) {
        if length > MAX_SAVED {
            let limit = MAX_SAVED >> 20;
            let message = format!("a plugin's state is past the limit of {limit} MiB, so a reload gets the last that fitted");
            return surface.context.warn(Problem::new(message));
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

    fn canvas_size(surface, width: &mut u32, height: &mut u32) {
        let size = surface.canvas().size();
        (*width, *height) = (size.width() as u32, size.height() as u32);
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
        let (center, radii) = (Point::new(shape[0], shape[1]), (shape[2], shape[3]).into());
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
        // SAFETY: this is the plugin's string.
        let text = &unsafe { foreign::text(text, length) };
        let align = numbered([Align::Left, Align::Center, Align::Right], align.into(), "alignment");
        let (at, size, color, mut width) = (Point::new(place[0], place[1]), place[2], Color::new(*color), 0.0);
        surface.draw(place, |canvas| width = canvas.text(Text { text, at, size, align, color }));
        width
    }

    fn tunnel(surface, settings: *const abi::Tunnel) {
        // SAFETY: this is the plugin's struct.
        draw_tunnel(surface, &unsafe { sized(settings) });
    }
}

fn numbered<T: Copy, const N: usize>(choices: [T; N], number: u64, what: &str) -> T {
    choices.get(number as usize).copied().unwrap_or_else(|| refuse(format!("there is no {what} number {number}")))
}

fn draw_tunnel(surface: &Surface, settings: &abi::Tunnel) {
    let (layers, sides) = (settings.layers as usize, settings.sides as usize);
    if layers > MAX_COUNT || !(1..=MAX_COUNT).contains(&sides) {
        refuse(format!("a tunnel is limited to {MAX_COUNT} layers, and 1 to {MAX_COUNT} sides"));
    }
    let backgrounds =
        [Background::Automatic, Background::Keep, Background::Color(Color::new(settings.background_color))];
    let tunnel = Tunnel {
        t: settings.t,
        layers,
        sides,
        arc: settings.arc,
        length: settings.length.try_into().ok().filter(|&length| length > 0),
        clip: settings.clip != 0,
        background: numbered(backgrounds, settings.background.into(), "background"),
    };
    surface.draw(&[tunnel.t, tunnel.arc], |_| {});
    surface.context.note_tunnel(&tunnel);
    let view = Tunnel::view(&surface.canvas());
    let Ok(scene) = tunnel.lay_out(&mut Foreign { surface, settings }, view);
    scene.draw(&mut surface.canvas());
}

struct Foreign<'a> {
    surface: &'a Surface,
    settings: &'a abi::Tunnel,
}

impl Design for Foreign<'_> {
    type Error = Infallible;

    fn look(&mut self, place: Place) -> Result<Look, Infallible> {
        let usual = Look::default();
        let mut theirs = abi::Look {
            size: size_of::<abi::Look>(),
            center: [usual.center.x, usual.center.y],
            roll: usual.roll,
            opacity: GLOW_OPACITY.into(),
            gate: usual.gate.into(),
            gate_width: usual.gate_width,
            bars: usual.bars,
            light_size: usual.light_size,
            light_glow: usual.light_glow.into(),
            color: usual.color.channels(),
            gate_color: usual.gate_color.channels(),
            light_color: usual.light_color.channels(),
            blend: 0,
        };
        if let Some(change) = self.settings.look {
            // SAFETY: the plugin gave this function and its data, for the length of the call.
            unsafe { change(self.settings.data, place.p, place.t, place.distance, &mut theirs) };
        }
        let look = Look {
            center: Point::new(theirs.center[0], theirs.center[1]),
            roll: theirs.roll,
            color: Color::new(theirs.color),
            opacity: Some(theirs.opacity as f32),
            blend: numbered([Blend::Add, Blend::Over, Blend::Screen], theirs.blend, "blend"),
            gate: theirs.gate as f32,
            gate_color: Color::new(theirs.gate_color),
            gate_width: theirs.gate_width,
            bars: theirs.bars,
            light_color: Color::new(theirs.light_color),
            light_size: theirs.light_size,
            light_glow: theirs.light_glow as f32,
        };
        if !look.is_finite() {
            self.surface.warn_of_geometry();
        }
        Ok(look)
    }

    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex, Infallible> {
        let answer = |formula| NativeFormula { data: self.settings.data, formula }.answer(j, place.p, place.t, angle);
        let radius = self.settings.shape.map_or(1.0, answer);
        if !radius.is_finite() {
            self.surface.warn_of_geometry();
        }
        Ok(Vertex { radius, light: self.settings.lights.map_or(0.0, answer) })
    }
}
