//! The C maths library, which Lua, QuickJS and Rust all call.
#![allow(unsafe_code)]

use crate::operator::Op;

// SAFETY: these are C99's, and take any double. Rust's own versions round differently.
unsafe extern "C" {
    safe fn asinh(x: f64) -> f64;
    safe fn acosh(x: f64) -> f64;
    safe fn atanh(x: f64) -> f64;
}

/// The operators on floats that mean the same everywhere.
#[inline(always)]
pub(super) fn float(op: Op, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Op::Neg => -a,
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Fmod => fmod(a, b),
        Op::PowCall => a.powf(b),
        Op::Abs => a.abs(),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Trunc => a.trunc(),
        Op::Fround => f64::from(a as f32),
        Op::Sqrt => a.sqrt(),
        Op::Cbrt => a.cbrt(),
        Op::Exp => a.exp(),
        Op::Expm1 => a.exp_m1(),
        Op::Log => a.ln(),
        Op::Log2 => a.log2(),
        Op::Log10 => a.log10(),
        Op::Log1p => a.ln_1p(),
        Op::Sin => a.sin(),
        Op::Cos => a.cos(),
        Op::Tan => a.tan(),
        Op::Asin => a.asin(),
        Op::Acos => a.acos(),
        Op::Atan => a.atan(),
        Op::Atan2 => a.atan2(b),
        Op::Sinh => a.sinh(),
        Op::Cosh => a.cosh(),
        Op::Tanh => a.tanh(),
        Op::Asinh => asinh(a),
        Op::Acosh => acosh(a),
        Op::Atanh => atanh(a),
        Op::Hypot => a.hypot(b),
        _ => return None,
    })
}

/// Most operands are small whole numbers, for which the library takes several times as long.
#[inline(always)]
pub(super) fn fmod(a: f64, b: f64) -> f64 {
    let dividend = a.abs() as u32;
    let divisor = b.abs() as u32;
    if f64::from(dividend) == a.abs() && f64::from(divisor) == b.abs() && divisor != 0 {
        f64::from(dividend % divisor).copysign(a)
    } else {
        a % b
    }
}
