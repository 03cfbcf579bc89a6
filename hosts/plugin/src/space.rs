//! The host's side of the calls that draw in three dimensions.

use std::convert::Infallible;
use std::rc::Rc;

use adit_engine::color::Color;
use adit_engine::error::Error;
use adit_engine::space::{
    Bishop, Camera, CenterLine, Curve, CurveError, MAX_CORNERS, Pen, Pose, Projection, RingLook, Sort, Space, Tube,
    TubeDesign,
};
use adit_engine::tunnel::{MAX_COUNT, Place, Vertex};
use adit_sdk::abi::{self, Rgba, Vector};
use glam::DVec3;

use crate::foreign::{numbered, refuse, sized, slice};
use crate::surface::{Surface, calls};
use crate::tunnel::{background, vertex};

/// How many lines' frames are remembered. The oldest go first, and are worked out again if they are needed.
const REMEMBERED_LINES: usize = 64;

calls! {
    fn open(surface, camera: *const abi::Camera) {
        // SAFETY: this is the plugin's struct.
        let theirs = unsafe { sized(camera) };
        let camera = Camera {
            pose: ours(&theirs.pose),
            projection: numbered([Projection::Pinhole, Projection::Angular], theirs.projection.into(), "projection"),
            fov: Some(theirs.fov).filter(|&fov| fov != 0.0),
            near: theirs.near,
            fog: theirs.fog,
            sort: numbered([Sort::Depth, Sort::Painter], theirs.sort.into(), "sort"),
            sun: Some(theirs.sun.into()),
            background: background(theirs.background, theirs.background_color),
        };
        camera.check().unwrap_or_else(|why| refuse(why));
        if surface.space.replace(Some(Space::new(camera, &surface.canvas()))).is_some() {
            refuse("one space cannot be inside another");
        }
    }

    fn close(surface) {
        if let Some(space) = surface.space.take() {
            space.draw(&mut surface.canvas());
        }
    }

    fn place(surface, pose: &abi::Pose) {
        add(surface, |space| space.place = ours(pose));
    }

    fn line(surface, ends: &[Vector; 2], color: &Rgba, width: f64, glow: f64) {
        add(surface, |space| space.line(ends.map(DVec3::from), Pen { color: Color::new(*color), width, glow: glow as f32 }));
    }

    fn polygon(surface, corners: *const Vector, count: usize, fill: &Rgba, outline: &Rgba, width: f64, glow: f64) {
        if count > MAX_CORNERS {
            refuse(format!("a polygon is limited to {MAX_CORNERS} corners"));
        }
        // SAFETY: these are the plugin's points.
        let corners: Vec<DVec3> = unsafe { slice(corners, count) }.iter().map(|&corner| corner.into()).collect();
        let outline = Some(Pen { color: Color::new(*outline), width, glow: glow as f32 }).filter(|pen| pen.color.alpha() > 0.0);
        add(surface, |space| space.polygon(&corners, Color::new(*fill), outline));
    }

    fn tube(surface, line: *const abi::CenterLine, tube: *const abi::Tube) {
        // SAFETY: these are the plugin's structs.
        let (line, theirs) = unsafe { (sized(line), sized(tube)) };
        let abi::Tube { s, radius, spacing, arc, spin, twist, .. } = theirs;
        let [rings, behind, sides] = [theirs.rings, theirs.behind, theirs.sides].map(|count| count as usize);
        if rings.max(behind) > MAX_COUNT || !(1..=MAX_COUNT).contains(&sides) {
            refuse(format!("a tube is limited to {MAX_COUNT} rings each way, and 1 to {MAX_COUNT} sides"));
        }
        let tube = Tube { s, radius, spacing, rings, behind, sides, arc, spin, twist };
        tube.check().unwrap_or_else(|why| refuse(why));
        let Ok(rings) = follow(surface, &line, |line| tube.lay_out(line, &mut Foreign { surface, tube: &theirs }));
        add(surface, |space| rings.add_to(space));
    }

    fn project(surface, point: &mut Vector) -> bool {
        let shown = add(surface, |space| space.project((*point).into()));
        shown.map(|(pixel, depth)| *point = pixel.extend(depth).into()).is_some()
    }

    fn move_pose(_, pose: &mut abi::Pose, step: &Vector, turns: &[f64; 3]) {
        *pose = theirs(ours(pose).moved((*step).into(), *turns));
    }

    fn look_at(_, pose: &mut abi::Pose, target: &Vector) {
        *pose = theirs(ours(pose).looking_at((*target).into()));
    }

    fn along(surface, line: *const abi::CenterLine, s: f64, pose: &mut abi::Pose) {
        // SAFETY: this is the plugin's struct.
        let found = follow(surface, &unsafe { sized(line) }, |line| line.pose(s));
        *pose = theirs(found.inspect_err(|&error| warn(surface, error)).unwrap_or(Pose::NOWHERE));
    }

    fn travel(surface, line: *const abi::CenterLine, s: f64, distance: f64) -> f64 {
        // SAFETY: this is the plugin's struct.
        let reached = follow(surface, &unsafe { sized(line) }, |line| line.travel(s, distance));
        reached.inspect_err(|&error| warn(surface, error)).unwrap_or(s)
    }
}

pub(crate) fn ours(&[at, right, _, forward]: &abi::Pose) -> Pose {
    Pose::facing(at.into(), forward.into(), right.into())
}

fn theirs(Pose { at, axes }: Pose) -> abi::Pose {
    [at, axes.x_axis, axes.y_axis, axes.z_axis].map(Vector::from)
}

fn warn(surface: &Surface, error: CurveError) {
    surface.context.warn(Error::new(error));
}

/// Works on the space that is open.
pub(crate) fn add<T>(surface: &Surface, work: impl FnOnce(&mut Space) -> T) -> T {
    let mut space = surface.space.borrow_mut();
    let space = space.as_mut().unwrap_or_else(|| refuse("a shape in three dimensions belongs inside `frame.space`"));
    let outcome = work(space);
    if space.report().unwrap_or_else(|why| refuse(why)) {
        surface.warn_of_geometry();
    }
    outcome
}

fn follow<T>(surface: &Surface, line: &abi::CenterLine, work: impl FnOnce(CenterLine) -> T) -> T {
    let Some(point) = line.point.filter(|_| line.period >= 0.0 && line.period.is_finite()) else {
        refuse("a centre line needs a function, and a period that is finite and not negative")
    };
    let curve = |s: f64| {
        let mut at = [0.0; 3];
        // SAFETY: the plugin gave this function and its data, for the length of the call.
        unsafe { point(line.data, s, &mut at) };
        DVec3::from(at)
    };
    let bishop = (line.bishop != 0).then(|| {
        let mut known = surface.bishops.borrow_mut();
        if known.len() > REMEMBERED_LINES {
            known.pop_first();
        }
        let period = Some(line.period).filter(|&period| period > 0.0);
        known.entry(line.bishop).or_insert_with(|| Rc::new(Bishop::new(period).into())).clone()
    });
    work(CenterLine { curve: Curve(&curve), bishop: bishop.as_deref() })
}

struct Foreign<'a> {
    surface: &'a Surface,
    tube: &'a abi::Tube,
}

impl TubeDesign for Foreign<'_> {
    type Error = Infallible;

    fn look(&mut self, place: Place) -> Result<RingLook, Infallible> {
        let RingLook { ring, rail, width, glow, light_color, light_size } = RingLook::default();
        let [ring, rail, light_color] = [ring, rail, light_color].map(Color::channels);
        let size = size_of::<abi::RingLook>();
        let mut theirs = abi::RingLook { size, width, glow: glow.into(), light_size, ring, rail, light_color };
        if let Some(change) = self.tube.look {
            // SAFETY: the plugin gave this function and its data, for the length of the call.
            unsafe { change(self.tube.data, place.p, place.t, place.distance, &mut theirs) };
        }
        let [ring, rail, light_color] = [theirs.ring, theirs.rail, theirs.light_color].map(Color::new);
        Ok(RingLook {
            ring,
            rail,
            light_color,
            width: theirs.width,
            glow: theirs.glow as f32,
            light_size: theirs.light_size,
        })
    }

    fn vertex(&mut self, j: usize, place: Place, angle: f64) -> Result<Vertex, Infallible> {
        Ok(vertex(self.surface, self.tube.data, [self.tube.shape, self.tube.lights], j, place, angle))
    }

    fn panel(&mut self, j: usize, place: Place, angle: f64) -> Result<Color, Infallible> {
        let mut color = [0.0; 4];
        if let Some(panel) = self.tube.panel {
            // SAFETY: as in `look`.
            unsafe { panel(self.tube.data, j as i64, place.p, place.t, angle, &mut color) };
        }
        Ok(Color::new(color))
    }

    fn warn(&mut self, error: CurveError) {
        warn(self.surface, error);
    }
}
