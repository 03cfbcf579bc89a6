//! Makes steps cheaper where that changes nothing, or nothing that can be seen.

use super::steps::{Code, Id, Steps};
use crate::operator::Op::{self, *};

/// A rough sine may move a channel by this many times its own error, which comes to a thirtieth of a level.
const MOST_GAIN: f64 = 32.0;
const ROUGHLY_REDUCIBLE: f64 = 1e9;

/// `order` holds the steps that are needed, as they run.
pub(super) fn tune(steps: &mut Steps, order: &[Id]) {
    roughen(steps, order);
    fuse(steps, order);
}

/// A step's gain is the most that a change in it can move a channel. It is infinite before a floor or a comparison.
fn roughen(steps: &mut Steps, order: &[Id]) {
    let mut gains = vec![0.0; steps.all.len()];
    for &id in order.iter().rev() {
        let step = steps.all[id];
        let (gain, [a, b, _]) = (gains[step.target], step.operands.map(|id| steps.all[id]));
        let divisor = if let Code::Constant(bits) = b.code { Some(f64::from_bits(bits)) } else { None };
        let slopes = match (step.code, divisor) {
            (Code::Float(Neg | Abs | Sin | Cos), _) => [gain, 0.0, 0.0],
            (Code::Float(Add | Sub | Min | Max) | Code::Assign | Code::Spread, _) => [gain, gain, 0.0],
            (Code::Float(Mul), _) => [gain * b.magnitude, gain * a.magnitude, 0.0],
            (Code::Float(Div), Some(divisor)) => [gain / divisor.abs(), 0.0, 0.0],
            (Code::Pack(_), _) => [1.0; 3],
            _ => [f64::INFINITY; 3],
        };
        step.operands.into_iter().zip(slopes).for_each(|(operand, slope)| gains[operand] += slope);
        match (step.code, divisor) {
            _ if !(gain <= MOST_GAIN && step.magnitude.max(a.magnitude) < ROUGHLY_REDUCIBLE) => {}
            (Code::Float(op @ (Sin | Cos)), _) => steps.all[id].code = Code::Rough(op),
            (Code::Float(Div), Some(divisor)) if (1.0 / divisor).is_normal() => {
                (steps.all[id].code, steps.all[id].operands[1]) = (Code::Float(Mul), steps.float(1.0 / divisor));
            }
            _ => {}
        }
    }
}

/// A product that is only added is never stored. It is still rounded.
fn fuse(steps: &mut Steps, order: &[Id]) {
    let mut uses = vec![0; steps.all.len()];
    order.iter().flat_map(|&id| steps.all[id].operands).for_each(|operand| uses[operand] += 1);
    for &id in order {
        let (step, [a, b, _]) = (steps.all[id], steps.all[id].operands);
        for (product, other) in [(b, a), (a, b)].into_iter().filter(|_| step.code == Code::Float(Op::Add)) {
            let inner = steps.all[product];
            if inner.code == Code::Float(Mul) && uses[product] == 1 && inner.varies == step.varies {
                (steps.all[id].code, steps.all[id].operands) =
                    (Code::MulAdd, [inner.operands[0], inner.operands[1], other]);
            }
        }
    }
}
