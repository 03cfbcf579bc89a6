//! The choices that touch a whole program are tried one by one, before annealing takes over.

use std::time::Instant;

use super::program::Program;
use super::rewrite::{Plan, rewritten};
use super::spelling::{Choices, Spellings};
use crate::deflate::Pricer;

const USUAL_LETTERS_FOR_LOCALS: usize = 8;
const LETTERS_FOR_LOCALS: [usize; 6] = [0, 3, 5, 12, 17, 24];
/// Of the time that is left, each stage may take this much.
const SHARE: f64 = 0.25;

fn share_of(deadline: Instant) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now).mul_f64(SHARE)
}

fn bits(choices: &Choices) -> usize {
    Pricer::default().settle(&choices.text())
}

/// Takes each doubtful step back if that deflates smaller.
pub(super) fn best_plan(program: &Program, prelude: &str, deadline: Instant) -> Spellings {
    let until = share_of(deadline);
    let spellings_of = |plan| rewritten(program.clone(), plan).map(|program| Spellings::new(&program, prelude));
    let price = |spellings: &Spellings| bits(&spellings.first(USUAL_LETTERS_FOR_LOCALS));
    let mut plan = Plan::of_all();
    let mut best = spellings_of(plan).unwrap_or_else(|| Spellings::new(program, prelude));
    let mut least = None;
    for step in Plan::STEPS.into_iter().take_while(|_| Instant::now() < until) {
        let Some(other) = spellings_of(plan.toggled(step)) else { continue };
        let bits = price(&other);
        if bits < *least.get_or_insert_with(|| price(&best)) {
            plan = plan.toggled(step);
            best = other;
            least = Some(bits);
        }
    }
    best
}

/// Tries the ways to give names, and then each style in all the places that have it.
pub(super) fn best_start(spellings: &Spellings, deadline: Instant) -> Choices<'_> {
    let until = share_of(deadline);
    let mut best = spellings.first(USUAL_LETTERS_FOR_LOCALS);
    let mut least = None;
    let tries = LETTERS_FOR_LOCALS.len() + 2 * spellings.style_count();
    for index in (0..tries).take_while(|_| Instant::now() < until) {
        let other = match LETTERS_FOR_LOCALS.get(index) {
            Some(&letters) => spellings.first(letters),
            None => best.in_style(index % spellings.style_count()),
        };
        let other_bits = bits(&other);
        if other_bits < *least.get_or_insert_with(|| bits(&best)) {
            best = other;
            least = Some(other_bits);
        }
    }
    best
}
