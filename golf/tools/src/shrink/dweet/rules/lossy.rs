//! Steps that change the picture, perhaps too little to see.

use super::context::Context;
use crate::javascript::{Kind, shortest_number};
use crate::shrink::dweet::edit::Edit;

pub(super) fn rounded(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let value = match node.kind() {
            Kind::Number(value) if value.is_finite() && value > 0.0 => value,
            Kind::Member if node.text() == "Math.PI" => std::f64::consts::PI,
            _ => return None,
        };
        let to_digits = (0..5).filter_map(move |decimals| format!("{value:.decimals$e}").parse().ok());
        let nines = 10f64.powf(value.log10().floor()) - 1.0;
        let near = to_digits.chain([value.round(), nines]).filter(move |near| (near / value - 1.0).abs() < 0.12);
        Some(near.map(move |near| Edit::swap(node, shortest_number(near))))
    })
}

pub(super) fn simplified(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let operands = node.parts::<2>().filter(|_| matches!(node.kind(), Kind::Binary(_)))?;
        Some(operands.map(|kept| Edit::swap(node, kept.text())))
    })
}
