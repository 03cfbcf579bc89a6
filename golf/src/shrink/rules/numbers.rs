//! Numbers.

use super::Context;
use crate::shrink::edit::Edit;
use crate::shrink::tree::{Kind, Node};

/// The shortest literal for a number that is finite and not negative.
pub(super) fn shortest(number: f64) -> String {
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    let digits = digits.replace('.', "");
    let exponent = exponent.parse().unwrap_or(0) + 1 - digits.len() as i32;
    let plain = number.to_string();
    let plain = plain.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(&plain);
    let hex = (number.fract() == 0.0 && number < 2f64.powi(53)).then(|| format!("{:#x}", number as u64));
    [plain.into(), format!("{digits}e{exponent}")].into_iter().chain(hex).min_by_key(String::len).unwrap_or_default()
}

pub(super) fn number(node: Node) -> Option<f64> {
    match node.bare().kind() {
        Kind::Number(number) => Some(number).filter(|number| number.is_finite()),
        _ => None,
    }
}

pub(super) fn respelt(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let Kind::Number(value) = node.kind() else { return None };
        let (mut spellings, power) = (vec![shortest(number(node)?)], value.log2());
        if power.fract() == 0.0 && power > 9.0 {
            spellings.push(format!("2**{power}"));
        }
        spellings.retain(|spelling| spelling.len() < node.text().len());
        Some(spellings.into_iter().map(move |spelling| Edit::swap(node, spelling)))
    })
}

pub(super) fn folded(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let [a, b] = node.parts()?.map(number);
        let value = match (node.kind(), a?, b?) {
            (Kind::Binary("+"), a, b) => a + b,
            (Kind::Binary("-"), a, b) => a - b,
            (Kind::Binary("*"), a, b) => a * b,
            (Kind::Binary("/"), a, b) => a / b,
            _ => return None,
        };
        let sign = if value.is_sign_negative() { "-" } else { "" };
        value.is_finite().then(|| [Edit::swap(node, format!("{sign}{}", shortest(value.abs())))])
    })
}
