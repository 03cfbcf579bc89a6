//! A place, and the way that something faces there.

use glam::{DMat3, DVec3};

/// The axes are orthonormal, and `right × down = forward`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub at: DVec3,
    /// The columns are right, down and forward.
    pub axes: DMat3,
}

impl Pose {
    pub const ORIGIN: Self = Self { at: DVec3::ZERO, axes: DMat3::IDENTITY };
    /// Stands in for a pose that could not be found. What is placed there, or seen from there, is skipped.
    pub const NOWHERE: Self = Self { at: DVec3::NAN, ..Self::ORIGIN };

    /// Faces along `forward`, with `right` as near to the one given as can be.
    pub fn facing(at: DVec3, forward: DVec3, right: DVec3) -> Self {
        if !(forward.is_finite() && right.is_finite()) {
            return Self::NOWHERE;
        }
        let forward = forward.normalize_or(DVec3::Z);
        let right = right.reject_from_normalized(forward).normalize_or(forward.any_orthonormal_vector());
        // The second pass mends the rounding of a `right` that was almost `forward`.
        let down = forward.cross(right).normalize_or(forward.any_orthonormal_vector());
        Self { at, axes: DMat3::from_cols(down.cross(forward), down, forward) }
    }

    /// Faces along `forward` by yaw and pitch alone, so that `right` is level.
    pub fn level(at: DVec3, forward: DVec3) -> Self {
        let yaw = forward.x.atan2(forward.z);
        let pitch = forward.y.atan2(forward.x.hypot(forward.z));
        Self::ORIGIN.moved(at, [yaw, pitch, 0.0])
    }

    /// Faces a point, and stays level.
    pub fn looking_at(self, target: DVec3) -> Self {
        Self::level(self.at, target - self.at)
    }

    /// Steps along its own axes, and then turns to the right, downwards and clockwise.
    pub fn moved(self, step: DVec3, [yaw, pitch, roll]: [f64; 3]) -> Self {
        let turn = DMat3::from_rotation_y(yaw) * DMat3::from_rotation_x(-pitch) * DMat3::from_rotation_z(roll);
        Self { at: self.to_world(step), axes: self.axes * turn }
    }

    pub fn to_world(self, local: DVec3) -> DVec3 {
        self.at + self.axes * local
    }

    pub fn to_local(self, world: DVec3) -> DVec3 {
        self.axes.transpose() * (world - self.at)
    }
}
