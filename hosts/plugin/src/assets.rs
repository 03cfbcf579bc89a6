//! The host's side of the calls that read pictures, fonts and meshes, and draw them.

use std::cell::RefCell;
use std::sync::Arc;

use adit_engine::assets::{Assets, Supply};
use adit_engine::canvas::{Align, Blit, Font, Picture, Text, Wrap, placement};
use adit_engine::color::{Blend, Color};
use adit_engine::geometry::{Point, rectangle};
use adit_engine::space::Solid;
use adit_sdk::abi::{self, Rgba, Vector};

use crate::foreign::{self, numbered, refuse, sized};
use crate::space;
use crate::surface::{Numbered, Surface, calls};

calls! {
    fn image(surface, path: *const u8, length: usize, sides: &mut [u32; 2]) -> u64 {
        // SAFETY: this is the plugin's string.
        let path = unsafe { foreign::text(path, length) };
        let picture = load(surface, |assets, supply| assets.picture(&path, supply));
        *sides = [picture.size().width() as u32, picture.size().height() as u32];
        number_for(&surface.pictures, picture)
    }

    fn font(surface, path: *const u8, length: usize) -> u64 {
        // SAFETY: this is the plugin's string.
        let path = unsafe { foreign::text(path, length) };
        number_for(&surface.fonts, load(surface, |assets, supply| assets.font(&path, supply)))
    }

    fn mesh(surface, path: *const u8, length: usize, bounds: &mut [Vector; 2]) -> u64 {
        // SAFETY: this is the plugin's string.
        let path = unsafe { foreign::text(path, length) };
        let mesh = load(surface, |assets, supply| assets.mesh(&path, supply));
        *bounds = mesh.bounds.map(Into::into);
        number_for(&surface.meshes, mesh)
    }

    fn blit(surface, image: u64, settings: *const abi::Blit) {
        // SAFETY: this is the plugin's struct.
        let theirs = unsafe { sized(settings) };
        let blit = Blit {
            from: (theirs.has_from != 0).then(|| rectangle(theirs.from)),
            transform: placement(theirs.at, theirs.angle, theirs.scale),
            tint: Color::new(theirs.color),
            blend: numbered(Blend::NAMED, theirs.blend.into(), "blend").1,
            is_smooth: numbered([!surface.canvas().is_fixed(), false, true], theirs.smooth.into(), "smoothing"),
        };
        let wrap = numbered(Wrap::NAMED, theirs.wrap.into(), "wrap").1;
        let picture = picture(surface, image);
        match image {
            _ if !blit.is_finite() => surface.warn_of_geometry(),
            0 => surface.canvas().blit(picture.sampler(wrap), blit),
            _ => surface.canvas().blit_picture(&picture, wrap, blit),
        }
    }

    fn sample(surface, image: u64, x: f64, y: f64, levels: &mut Rgba) {
        let pixel = match image {
            0 => surface.canvas().sampler(Wrap::Repeat).at(x, y),
            _ => picture(surface, image).sampler(Wrap::Repeat).at(x, y),
        };
        *levels = pixel.to_ne_bytes().map(|level| f32::from(level) / 255.0);
    }

    fn text(surface, font: u64, text: *const u8, length: usize, place: &[f64; 3], color: &Rgba, align: u32) -> f64 {
        // SAFETY: this is the plugin's string.
        let text = &unsafe { foreign::text(text, length) };
        let align = numbered([Align::Left, Align::Center, Align::Right], align.into(), "alignment");
        let font = typeface(surface, font);
        let at = Point::new(place[0], place[1]);
        let text = Text { text, at, size: place[2], align, color: Color::new(*color), font: font.as_deref() };
        let mut width = 0.0;
        surface.draw(place, |canvas| width = canvas.text(text));
        width
    }

    fn measure(surface, font: u64, text: *const u8, length: usize, size: f64, sides: &mut [f64; 2]) {
        // SAFETY: this is the plugin's string.
        let text = unsafe { foreign::text(text, length) };
        *sides = surface.canvas().measure(&text, size, typeface(surface, font).as_deref());
    }

    fn solid(surface, mesh: u64, settings: *const abi::Solid) {
        // SAFETY: this is the plugin's struct.
        let theirs = unsafe { sized(settings) };
        let is_mirror = numbered([None, Some(false), Some(true)], theirs.texturing.into(), "texturing");
        let solid = Solid {
            pose: space::ours(&theirs.pose),
            scale: theirs.scale.into(),
            color: Color::new(theirs.color),
            texture: is_mirror.map(|_| picture(surface, theirs.texture)),
            is_mirror: is_mirror == Some(true),
            is_smooth: theirs.flat == 0,
            shine: theirs.shine,
        };
        let mesh = by_number(&surface.meshes, mesh, "mesh");
        space::add(surface, |space| space.solid(&mesh, solid));
    }
}

fn load<T>(surface: &Surface, load: impl FnOnce(&Assets, Supply) -> Result<T, String>) -> T {
    let context = &surface.context;
    let fits = |bytes| context.assets.bytes() + bytes < context.limits.memory;
    let make_room = |bytes| if fits(bytes) { Ok(()) } else { Err(context.limits.out_of_memory()) };
    context.load_asset(surface.folder.as_deref(), &make_room, load).unwrap_or_else(|why| refuse(why))
}

fn number_for<T>(known: &RefCell<Numbered<T>>, asset: Arc<T>) -> u64 {
    let mut known = known.borrow_mut();
    let index = known.iter().position(|other| Arc::ptr_eq(other, &asset)).unwrap_or(known.len());
    if index == known.len() {
        known.push(asset);
    }
    index as u64 + 1
}

fn by_number<T>(known: &RefCell<Numbered<T>>, number: u64, what: &str) -> Arc<T> {
    let asset = known.borrow().get((number as usize).wrapping_sub(1)).cloned();
    asset.unwrap_or_else(|| refuse(format!("there is no {what} number {number}")))
}

fn picture(surface: &Surface, number: u64) -> Arc<Picture> {
    if number == 0 { surface.canvas().to_picture() } else { by_number(&surface.pictures, number, "image") }
}

fn typeface(surface: &Surface, number: u64) -> Option<Arc<Font>> {
    (number != 0).then(|| by_number(&surface.fonts, number, "font"))
}
