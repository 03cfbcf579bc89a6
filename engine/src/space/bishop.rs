//! Rotation-minimising frames (Bishop, 1975): axes that turn only as much as the curve makes them.
//!
//! They depend on the whole way from `s = 0`, so a window of knots along that way is kept.

use std::collections::VecDeque;

use glam::{DQuat, DVec3};

use super::Pose;
use super::center_line::{Curve, CurveError, LONGEST_STEP, MOST_STEPS, shortest_step};

/// The most that the direction changes from knot to knot, in radians.
const SHARPEST_TURN: f64 = 0.03;
const MOST_KNOTS: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Knot {
    s: f64,
    pose: Pose,
}

impl Knot {
    fn carried(self, curve: Curve, s: f64) -> Result<Self, CurveError> {
        let axes = self.pose.axes;
        let at = curve.point(s)?;
        let forward = match curve.direction(s) {
            Err(CurveError::Still) => axes.z_axis,
            direction => direction?,
        };
        Ok(Self { s, pose: Pose::facing(at, forward, DQuat::from_rotation_arc(axes.z_axis, forward) * axes.x_axis) })
    }

    /// Whether the curve runs nearly straight from here to there.
    fn leads_to(self, next: Self) -> bool {
        let forward = self.pose.axes.z_axis;
        let chord = ((next.pose.at - self.pose.at) / (next.s - self.s)).normalize_or(forward);
        forward.distance(next.pose.axes.z_axis).max(forward.distance(chord)) <= SHARPEST_TURN
    }
}

pub struct Bishop {
    /// The curve is closed, and repeats after this much `s`.
    pub(super) period: Option<f64>,
    knots: VecDeque<Knot>,
    /// The roll that one lap leaves. It is undone evenly along the lap.
    mismatch: Option<f64>,
}

impl Bishop {
    pub fn new(period: Option<f64>) -> Self {
        Self { period, knots: VecDeque::new(), mismatch: None }
    }

    pub(super) fn pose(&mut self, curve: Curve, s: f64) -> Result<Pose, CurveError> {
        let Some(period) = self.period else { return self.carry(curve, s) };
        let wrapped = |s: f64| curve.0(s.rem_euclid(period));
        let curve = Curve(&wrapped);
        let mismatch = match self.mismatch {
            Some(mismatch) => mismatch,
            None => {
                let start = self.carry(curve, 0.0)?.axes;
                let end = self.carry(curve, period)?.axes;
                *self.mismatch.insert(end.x_axis.dot(start.y_axis).atan2(end.x_axis.dot(start.x_axis)))
            }
        };
        let s = s.rem_euclid(period);
        Ok(self.carry(curve, s)?.moved(DVec3::ZERO, [0.0, 0.0, -mismatch * s / period]))
    }

    fn carry(&mut self, curve: Curve, s: f64) -> Result<Pose, CurveError> {
        curve.point(s)?;
        if self.knots.is_empty() {
            let pose = Pose::level(curve.point(0.0)?, curve.direction(0.0).unwrap_or(DVec3::Z));
            self.knots.push_back(Knot { s: 0.0, pose });
        }
        self.reach(curve, s)?;
        let before = self.knots.partition_point(|knot| knot.s <= s).saturating_sub(1);
        Ok(self.knots[before].carried(curve, s)?.pose)
    }

    /// Slides the window until it holds `s`.
    fn reach(&mut self, curve: Curve, s: f64) -> Result<(), CurveError> {
        for _ in 0..MOST_STEPS {
            let last = self.knots.len() - 1;
            let is_ahead = s > self.knots[last].s;
            if !is_ahead && s >= self.knots[0].s {
                return Ok(());
            }
            let [end, inner] = if is_ahead { [last, last.saturating_sub(1)] } else { [0, last.min(1)] };
            let [end, inner] = [self.knots[end], self.knots[inner]];
            if (s - end.s).abs() > LONGEST_STEP * MOST_STEPS as f64 {
                break;
            }
            let mut step = ((end.s - inner.s).abs() * 1.5).max(shortest_step(end.s)).min(LONGEST_STEP);
            let next = loop {
                let next = end.carried(curve, end.s + step.copysign(s - end.s))?;
                if end.leads_to(next) || step <= shortest_step(end.s) {
                    break next;
                }
                step /= 2.0;
            };
            if is_ahead {
                self.knots.drain(..self.knots.len().saturating_sub(MOST_KNOTS - 1));
                self.knots.push_back(next);
            } else {
                self.knots.truncate(MOST_KNOTS - 1);
                self.knots.push_front(next);
            }
        }
        Err(CurveError::TooFar)
    }
}
