//! Which results are the same with every maths library. IEEE 754 fixes arithmetic and `sqrt`, and not `pow` or `sin`.

use crate::operator::Op::{self, *};
use crate::value::EXACT;

/// By how many last places two libraries can differ in this operator: the most seen between glibc and V8.
pub fn library_spread(op: Op) -> u8 {
    match op {
        Pow | PowCall | Exp | Expm1 | Log | Log2 | Log1p | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 => 1,
        Log10 | Hypot | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => 2,
        Cbrt | LogBase => 3,
        _ => 0,
    }
}

/// Whether another library may give something other than `result` for these operands.
pub fn depends_on_library(op: Op, [a, b]: [f64; 2], result: f64) -> bool {
    let is_special = result == 0.0 || !result.is_finite() || a.is_infinite() || b.is_infinite();
    library_spread(op) > 0 && !is_special && !is_agreed(op, a, b, result)
}

/// Results that are exact, and those that libraries treat as cases of their own.
fn is_agreed(op: Op, a: f64, b: f64, result: f64) -> bool {
    let is_unit = result.abs() == 1.0;
    let is_power_of = |base: f64| result.fract() == 0.0 && is_exact_power(base, result) && base.powf(result) == a;
    match op {
        Pow | PowCall if b == 2.0 => result == a * a,
        Pow | PowCall if b == 0.5 => result == a.sqrt(),
        Pow | PowCall if b == -1.0 => result == 1.0 / a,
        Pow | PowCall => is_unit || is_exact_power(a.abs(), b),
        Sin | Tanh => is_unit || result == a,
        Cos | Cosh | Exp | Log => is_unit,
        Tan | Sinh | Asinh | Atanh | Expm1 | Log1p => result == a,
        Asin | Acos | Atan => result == a || a == 0.0 || a.abs() == 1.0,
        Atan2 => a == 0.0 || b == 0.0 || a.abs() == b.abs(),
        Log2 => is_power_of(2.0),
        Log10 => is_power_of(10.0),
        LogBase => (b == 2.0 || b == 10.0) && is_power_of(b),
        Cbrt => is_exact_power(result.abs(), 3.0) && result * result * result == a,
        // V8 scales the operands first, and so misses even some whole results.
        Hypot => a == 0.0 || b == 0.0,
        _ => false,
    }
}

/// Whether a float holds this power of a positive base with no rounding.
fn is_exact_power(mut base: f64, mut exponent: f64) -> bool {
    while exponent.fract() != 0.0 && base != 1.0 {
        let root = base.sqrt();
        if root.mul_add(root, -base) != 0.0 {
            return false;
        }
        base = root;
        exponent *= 2.0;
    }
    let significand = base.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let odd_part = significand >> significand.trailing_zeros();
    odd_part == 1 || exponent >= 0.0 && odd_part.checked_pow(exponent as u32).is_some_and(|power| power < EXACT as u64)
}
