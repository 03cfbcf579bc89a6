//! Makes steps cheaper where that changes nothing, or nothing that can be seen.

use std::f64::consts::FRAC_1_PI;

use adit_formula::internal::Op::*;

use crate::code::Code;
use crate::steps::{ALL, Id, Steps};

/// How far one step may move a channel: a thirtieth of a level.
const UNSEEN: f64 = 1.3e-4;
const ROUGH_SINE_ERROR: f64 = 2e-6;
const ROUGH_ATAN_ERROR: f64 = 3e-8;

/// `order` holds the steps that are needed, as they run.
pub(crate) fn tune(steps: &mut Steps, order: &[Id]) {
    let gains = gains(steps, order);
    let mut uses = vec![0; steps.all.len()];
    for operand in order.iter().flat_map(|&id| steps.all[id].operands) {
        uses[operand] += 1;
    }
    for &id in order {
        if let Some((code, operands)) = rougher(steps, id, gains[id]).or_else(|| fused(steps, id, &uses)) {
            steps.all[id].code = code;
            steps.all[id].operands = operands;
        }
    }
}

fn constant(steps: &Steps, id: Id) -> Option<f64> {
    if let Code::Constant(bits) = steps.all[id].code { Some(f64::from_bits(bits)) } else { None }
}

/// The most that a change in each step can move a channel. It is infinite before a floor or a comparison.
fn gains(steps: &Steps, order: &[Id]) -> Vec<f64> {
    let mut gains = vec![0.0; steps.all.len()];
    for step in order.iter().rev().map(|&id| &steps.all[id]) {
        let gain = gains[step.target];
        let [a, b, _] = step.operands;
        let slopes = match step.code {
            Code::Float(Neg | Abs | Sin | Cos) | Code::Channel(_) | Code::Assign | Code::Spread => [gain, 0.0, 0.0],
            Code::Float(Add | Sub | Min | Max) | Code::Sample(_) => [gain, gain, 0.0],
            Code::Float(Mul) => [gain * steps.all[b].magnitude, gain * steps.all[a].magnitude, 0.0],
            Code::Float(Div) if let Some(divisor) = constant(steps, b) => [gain / divisor.abs(), 0.0, 0.0],
            Code::Pack(_) => [1.0; 3],
            _ => [f64::INFINITY; 3],
        };
        for (operand, slope) in step.operands.into_iter().zip(slopes) {
            gains[operand] += slope;
        }
    }
    gains
}

fn rougher(steps: &mut Steps, id: Id, gain: f64) -> Option<(Code, [Id; 3])> {
    let step = steps.all[id];
    let is_unseen = |error: f64| error * gain < UNSEEN;
    let [a, b, _] = step.operands;
    let inner = steps.all[step.operands[0]];
    match step.code {
        Code::Float(op @ (Sin | Cos)) if is_unseen(ROUGH_SINE_ERROR) && inner.magnitude < 1e9 => {
            // A constant factor and a constant term cost nothing here.
            let [first, second, third] = inner.operands.map(|id| constant(steps, id));
            let (angle, factor, term) = match (inner.code, first, second, third) {
                (Code::Float(Add), _, Some(term), _) => (inner.operands[0], 1.0, term),
                (Code::Float(Mul), _, Some(factor), _) => (inner.operands[0], factor, 0.0),
                (Code::MulAdd, _, Some(factor), Some(term)) => (inner.operands[0], factor, term),
                _ => (a, 1.0, 0.0),
            };
            let (angle, factor, term) = if term.abs() < 1e9 { (angle, factor, term) } else { (a, 1.0, 0.0) };
            let added = if op == Cos { 0.5 } else { 0.0 };
            Some((Code::RoughSine, [angle, steps.float(factor * FRAC_1_PI), steps.float(term * FRAC_1_PI + added)]))
        }
        Code::Float(Atan2) if is_unseen(ROUGH_ATAN_ERROR) => Some((Code::RoughAtan2, step.operands)),
        Code::Float(Div) if is_unseen(step.magnitude * f64::EPSILON) => {
            let inverse = constant(steps, b).map(f64::recip).filter(|inverse| inverse.is_normal())?;
            Some((Code::Float(Mul), [a, steps.float(inverse), ALL]))
        }
        _ => None,
    }
}

/// A product that is only added is never stored. It is still rounded.
fn fused(steps: &Steps, id: Id, uses: &[usize]) -> Option<(Code, [Id; 3])> {
    let step = steps.all[id];
    let [a, b, _] = steps.all[id].operands;
    [(b, a), (a, b)].into_iter().filter(|_| step.code == Code::Float(Add)).find_map(|(product, other)| {
        let inner = steps.all[product];
        let [left, right, _] = steps.all[product].operands;
        let is_alone = inner.code == Code::Float(Mul) && uses[product] == 1 && inner.varies == step.varies;
        is_alone.then_some((Code::MulAdd, [left, right, other]))
    })
}
