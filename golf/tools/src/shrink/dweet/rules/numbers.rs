//! Numbers.

use super::context::each;
use crate::javascript::{Exposure, Kind, Node, shortest_number};
use crate::shrink::dweet::edit::Edit;

pub(super) fn number(node: Node) -> Option<f64> {
    match node.bare().kind() {
        Kind::Number(number) => Some(number).filter(|number| number.is_finite()),
        _ => None,
    }
}

/// Which power of two a number is, if it is exactly one whose reciprocal is too.
pub(super) fn exponent(number: f64) -> Option<i32> {
    let power = number.log2().round() as i32;
    (power.unsigned_abs() < 1023 && 2f64.powi(power) == number).then_some(power)
}

pub(super) fn respelt(exposure: &Exposure) -> Vec<Edit> {
    each(exposure.tree, |node| {
        let Kind::Number(value) = node.kind() else { return None };
        let mut spellings = vec![shortest_number(number(node)?)];
        spellings.extend(exponent(value).filter(|&power| power > 0).map(|power| format!("2**{power}")));
        spellings.retain(|spelling| spelling.len() < node.text().len());
        Some(spellings.into_iter().map(move |spelling| Edit::swap(node, spelling)))
    })
}

pub(super) fn folded(exposure: &Exposure) -> Vec<Edit> {
    each(exposure.tree, |node| {
        let [a, b] = node.parts()?.map(number);
        let value = match (node.kind(), a?, b?) {
            (Kind::Binary("+"), a, b) => a + b,
            (Kind::Binary("-"), a, b) => a - b,
            (Kind::Binary("*"), a, b) => a * b,
            (Kind::Binary("/"), a, b) => a / b,
            _ => return None,
        };
        let sign = if value.is_sign_negative() { "-" } else { "" };
        value.is_finite().then(|| [Edit::swap(node, format!("{sign}{}", shortest_number(value.abs())))])
    })
}
