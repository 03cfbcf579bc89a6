//! From the camera's coordinates to pixels.
//!
//! Both projections are a function of the slope `x / z` across, and the same function of `y / z`
//! down. So geometry is straight among slopes, and is bent only on its way to pixels.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3};

use super::Pose;
use crate::geometry::Size;
use crate::tunnel::Background;

/// The pinhole's focal length, in the canvas's longer sides.
const FOCAL_LENGTH: f64 = 0.8;
/// Keeps a slope finite at a right angle.
const STEEPEST: f64 = FRAC_PI_2 - 1e-4;
const NARROWEST: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Pinhole,
    Angular,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Depth,
    Painter,
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub pose: Pose,
    pub projection: Projection,
    /// Across the canvas's width.
    pub fov: Option<f64>,
    pub near: f64,
    /// The distance at which things have faded away.
    pub fog: f64,
    pub sort: Sort,
    /// Towards the light.
    pub sun: Option<DVec3>,
    pub background: Background,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            pose: Pose::ORIGIN,
            projection: Projection::Pinhole,
            fov: None,
            near: 0.05,
            fog: f64::INFINITY,
            sort: Sort::Depth,
            sun: None,
            background: Background::Automatic,
        }
    }
}

impl Camera {
    pub fn check(&self) -> Result<(), String> {
        match self.fov {
            Some(fov) if !(NARROWEST..=PI).contains(&fov) => {
                Err(format!("fov is in radians, from {NARROWEST} to pi, not {fov}"))
            }
            _ if !(self.near > 0.0 && self.near.is_finite()) => Err(format!("near must be above 0, not {}", self.near)),
            _ if self.fog.is_nan() || self.fog <= 0.0 => Err(format!("fog must be above 0, not {}", self.fog)),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    projection: Projection,
    /// Pixels to a radian, in the middle of the picture.
    scale: f64,
    pub middle: DVec2,
    pub fog: f64,
}

impl Lens {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let sides = DVec2::new(size.width() as f64, size.height() as f64);
        let scale = match (camera.projection, camera.fov) {
            (Projection::Pinhole, None) => FOCAL_LENGTH * sides.max_element(),
            (Projection::Pinhole, Some(fov)) => sides.x / 2.0 / (fov / 2.0).min(STEEPEST).tan(),
            (Projection::Angular, fov) => sides.x / fov.unwrap_or(FRAC_PI_2),
        };
        Self { projection: camera.projection, scale, middle: sides / 2.0, fog: camera.fog }
    }

    /// How many pixels from the middle a slope lies.
    #[inline]
    pub fn offset(&self, slope: f64) -> f64 {
        self.scale * if self.projection == Projection::Angular { slope.atan() } else { slope }
    }

    pub fn slope(&self, offset: f64) -> f64 {
        let turn = offset / self.scale;
        if self.projection == Projection::Angular { turn.clamp(-STEEPEST, STEEPEST).tan() } else { turn }
    }

    pub fn pixel(&self, sight: Sight) -> DVec2 {
        self.middle + sight.truncate().map(|slope| self.offset(slope))
    }

    /// The pixels that a length of 1 takes there.
    pub fn magnification(&self, sight: Sight) -> f64 {
        self.scale * if self.projection == Projection::Angular { 1.0 / distance(sight) } else { sight.z }
    }

    /// How much the fog leaves of something there, from 0 to 1.
    #[inline]
    pub fn clarity(&self, sight: Sight) -> f32 {
        if self.fog == f64::INFINITY { 1.0 } else { (1.0 - distance(sight) / self.fog).max(0.0).powi(2) as f32 }
    }
}

/// `(x / z, y / z, 1 / z)` of a point ahead of the camera. Lines and planes stay flat in these.
pub(super) type Sight = DVec3;

pub(super) fn sight(point: DVec3) -> Sight {
    point.with_z(1.0) / point.z
}

#[inline]
fn distance(sight: Sight) -> f64 {
    sight.with_z(1.0).length() / sight.z
}
