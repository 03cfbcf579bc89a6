//! Drawing in three dimensions, with x to the right, y down and z ahead.
#![allow(unsafe_code)]

use crate::abi;
use crate::color::Color;
use crate::frame::{Frame, host};
use crate::tube::{CenterLine, Tube};

/// A place, and the way that something faces there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Pose {
    pub at: [f64; 3],
    pub right: [f64; 3],
    pub down: [f64; 3],
    pub forward: [f64; 3],
}

impl Pose {
    /// At zero, facing along z.
    pub const ORIGIN: Self = Self::from_abi([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);

    const fn from_abi([at, right, down, forward]: abi::Pose) -> Self {
        Self { at, right, down, forward }
    }

    pub(crate) fn to_abi(self) -> abi::Pose {
        [self.at, self.right, self.down, self.forward]
    }
}

/// How directions become pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Straight lines stay straight.
    Pinhole = 0,
    /// Equal angles take equal room.
    Angular = 1,
}

/// How nearer shapes come to hide farther ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sort {
    /// Pixel by pixel.
    Depth = 0,
    /// Whole shapes are drawn from far to near.
    Painter = 1,
}

/// How a line or a point is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Its colour.
    pub color: Color,
    /// In the space's units. With 0, it is a hairline at any distance.
    pub width: f64,
    /// The strength of its halo: 0 for none, and 1 for the usual.
    pub glow: f64,
}

/// A camera, with the settings and defaults of Lua's `space`.
pub struct Camera(abi::Camera);

impl Camera {
    /// A pinhole with a depth buffer and no fog.
    pub fn at(pose: Pose) -> Self {
        Self(abi::Camera {
            size: size_of::<abi::Camera>(),
            pose: pose.to_abi(),
            fov: 0.0,
            near: 0.05,
            fog: f64::INFINITY,
            sun: [0.0; 3],
            projection: 0,
            sort: 0,
            background: 0,
            background_color: Color::BLACK.0,
        })
    }

    /// The projection.
    pub fn projection(self, projection: Projection) -> Self {
        Self(abi::Camera { projection: projection as u32, ..self.0 })
    }

    /// The angle across the canvas's width, up to π.
    pub fn fov(self, radians: f64) -> Self {
        Self(abi::Camera { fov: radians, ..self.0 })
    }

    /// Shapes are cut off before this depth.
    pub fn near(self, near: f64) -> Self {
        Self(abi::Camera { near, ..self.0 })
    }

    /// The distance at which shapes have faded into the background.
    pub fn fog(self, fog: f64) -> Self {
        Self(abi::Camera { fog, ..self.0 })
    }

    /// The way of hiding.
    pub fn sort(self, sort: Sort) -> Self {
        Self(abi::Camera { sort: sort as u32, ..self.0 })
    }

    /// Towards a light that shades the polygons.
    pub fn sun(self, sun: [f64; 3]) -> Self {
        Self(abi::Camera { sun, ..self.0 })
    }

    /// What lies behind: a colour, or with `None` the canvas.
    pub fn background(self, color: Option<Color>) -> Self {
        let (background, background_color) = color.map_or((1, Color::BLACK.0), |color| (2, color.0));
        Self(abi::Camera { background, background_color, ..self.0 })
    }
}

/// The calls from [`Frame::point3`] to [`Frame::project`] belong inside [`Frame::space`].
impl Frame<'_> {
    /// Calls `draw`, and then draws the shapes that it added, as the camera sees them.
    pub fn space(&mut self, camera: Camera, draw: impl FnOnce(&mut Self)) {
        host!(self.open_space(&camera.0));
        draw(self);
        host!(self.close_space())
    }

    /// A round point.
    pub fn point3(&mut self, at: [f64; 3], pen: Pen) {
        self.line3(at, at, pen);
    }

    /// A line.
    pub fn line3(&mut self, from: [f64; 3], to: [f64; 3], pen: Pen) {
        host!(self.line3(&[from, to], &pen.color.0, pen.width, pen.glow))
    }

    /// A flat polygon of up to 1,024 corners, filled by the even-odd rule. Four corners need not be flat.
    pub fn polygon3(&mut self, corners: &[[f64; 3]], fill: Color, outline: Option<Pen>) {
        let Pen { color, width, glow } = outline.unwrap_or(Pen { color: Color::CLEAR, width: 0.0, glow: 0.0 });
        host!(self.polygon3(corners.as_ptr(), corners.len(), &fill.0, &color.0, width, glow))
    }

    /// The rings around the viewer on a centre line.
    pub fn tube(&mut self, line: &CenterLine, mut tube: Tube) {
        host!(self.tube(&line.for_host(), &tube.for_host()))
    }

    /// Later shapes are given in this pose's axes.
    pub fn place(&mut self, pose: Pose) {
        host!(self.place(&pose.to_abi()))
    }

    /// A point's x and y on the canvas and its depth, unless it is before the near plane.
    pub fn project(&self, mut point: [f64; 3]) -> Option<[f64; 3]> {
        host!(self.project(&mut point)).then_some(point)
    }

    /// Steps along a pose's axes, and then turns to the right, downwards and clockwise.
    pub fn pose(&self, from: Pose, step: [f64; 3], yaw_pitch_roll: [f64; 3]) -> Pose {
        let mut pose = from.to_abi();
        host!(self.move_pose(&mut pose, &step, &yaw_pitch_roll));
        Pose::from_abi(pose)
    }

    /// At one point, facing another, with `right` level.
    pub fn look_at(&self, at: [f64; 3], target: [f64; 3]) -> Pose {
        let mut pose = Pose { at, ..Pose::ORIGIN }.to_abi();
        host!(self.look_at(&mut pose, &target));
        Pose::from_abi(pose)
    }

    /// The pose at `s`, facing along the line.
    pub fn along(&self, line: &CenterLine, s: f64) -> Pose {
        let mut pose = Pose::ORIGIN.to_abi();
        host!(self.along(&line.for_host(), s, &mut pose));
        Pose::from_abi(pose)
    }

    /// The `s` that lies `distance` further along the line, measured on its arc.
    pub fn travel(&self, line: &CenterLine, s: f64, distance: f64) -> f64 {
        host!(self.travel(&line.for_host(), s, distance))
    }
}
