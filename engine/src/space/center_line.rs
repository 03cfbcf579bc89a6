//! A curve that an effect gives as a function of `s`: its direction, its axes and its length.

use std::cell::RefCell;

use glam::DVec3;

use super::{Bishop, Pose};

/// The longest step in `s`. Nothing tells how small a curve's features are, so none is skipped far.
pub(super) const LONGEST_STEP: f64 = 16.0;
pub(super) const MOST_STEPS: usize = 1 << 20;
/// How much longer two chords may be than the one that spans both.
const FLAT_ENOUGH: f64 = 1e-4;
const STILL_STEPS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CurveError {
    #[error("a position on the centre line is NaN or infinite")]
    NotFinite,
    #[error("the centre line stands still, so it has no direction")]
    Still,
    #[error("that is past the limit of {MOST_STEPS} steps along the centre line in one call")]
    TooFar,
    #[error("the centre line bends more tightly than the tube's radius, so rings cut through each other")]
    Tight,
}

#[derive(Clone, Copy)]
pub struct Curve<'a>(pub &'a dyn Fn(f64) -> DVec3);

/// The least change in `s` that is worth making. It grows with `s`, to stay clear of rounding.
pub(super) fn shortest_step(s: f64) -> f64 {
    1e-4 + s.abs() * 1e-9
}

impl Curve<'_> {
    pub(super) fn point(self, s: f64) -> Result<DVec3, CurveError> {
        s.is_finite().then(|| self.0(s)).filter(|point| point.is_finite()).ok_or(CurveError::NotFinite)
    }

    /// From central differences.
    pub(super) fn direction(self, s: f64) -> Result<DVec3, CurveError> {
        let [before, here, after] = [-1.0, 0.0, 1.0].map(|side| s + side * shortest_step(s));
        let after = self.point(after)?;
        match (after - self.point(before)?).try_normalize() {
            Some(direction) => Ok(direction),
            // Where it turns right back, the two sides cancel.
            None => (after - self.point(here)?).try_normalize().ok_or(CurveError::Still),
        }
    }

    /// The `s` that lies `distance` further along the arc.
    pub fn travel(self, mut s: f64, distance: f64) -> Result<f64, CurveError> {
        if !distance.is_finite() {
            return Err(CurveError::NotFinite);
        }
        let mut left = distance.abs();
        let mut step = shortest_step(s);
        let mut still = 0;
        let arc = |s: f64, step: f64| self.arc(s, step.copysign(distance));
        for _ in 0..MOST_STEPS {
            let (length, is_flat) = arc(s, step)?;
            if !is_flat && step > shortest_step(s) {
                step /= 2.0;
            } else if length >= left {
                let mut short = 0.0;
                let mut long = step;
                while long - short > step * 1e-10 {
                    let middle = (short + long) / 2.0;
                    *(if arc(s, middle)?.0 < left { &mut short } else { &mut long }) = middle;
                }
                return Ok(s + short.copysign(distance));
            } else {
                still = if length > 0.0 { 0 } else { still + 1 };
                if still > STILL_STEPS {
                    return Err(CurveError::Still);
                }
                s += step.copysign(distance);
                left -= length;
                step = (step * 1.5).min(LONGEST_STEP);
            }
        }
        Err(CurveError::TooFar)
    }

    /// The length of one step by Richardson's extrapolation, and whether it can be trusted.
    fn arc(self, s: f64, step: f64) -> Result<(f64, bool), CurveError> {
        let from = self.point(s)?;
        let middle = self.point(s + step / 2.0)?;
        let to = self.point(s + step)?;
        let whole = from.distance(to);
        let first = from.distance(middle);
        let second = middle.distance(to);
        let excess = first + second - whole;
        // An S-bend can put its middle on the chord, so a point off the middle is tried too.
        let aside = self.point(s + step * 0.2)?;
        let is_flat = excess.max(from.distance(aside) + aside.distance(to) - whole) <= FLAT_ENOUGH * whole;
        Ok((first + second + excess / 3.0, is_flat))
    }
}

/// A curve, and how its axes are chosen.
#[derive(Clone, Copy)]
pub struct CenterLine<'a> {
    pub curve: Curve<'a>,
    /// Without it, the axes come from yaw and pitch.
    pub bishop: Option<&'a RefCell<Bishop>>,
}

impl CenterLine<'_> {
    /// The `s` after which it repeats.
    pub fn period(self) -> Option<f64> {
        self.bishop.and_then(|bishop| bishop.borrow().period)
    }

    pub fn pose(self, s: f64) -> Result<Pose, CurveError> {
        let Some(shared) = self.bishop else { return Ok(Pose::level(self.curve.point(s)?, self.curve.direction(s)?)) };
        // It is taken out, since the curve is the effect's code, which may ask for a pose too.
        let mut bishop = shared.replace(Bishop::new(self.period()));
        let pose = bishop.pose(self.curve, s);
        shared.replace(bishop);
        pose
    }

    pub fn travel(self, s: f64, distance: f64) -> Result<f64, CurveError> {
        let wrapped = |s: f64| self.curve.0(self.period().map_or(s, |period| s.rem_euclid(period)));
        Curve(&wrapped).travel(s, distance)
    }
}
