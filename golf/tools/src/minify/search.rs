//! The choices that touch a whole program are tried one by one, before annealing takes over.

use std::time::Instant;

use rayon::prelude::*;

use super::Aim;
use super::program::Program;
use super::rewrite::{Plan, rewritten};
use super::spelling::{Choices, Spellings};
use crate::anneal::{Price, anneal, cheapen, shorten};
use crate::crush::{Estimate, Greedy};
use crate::deflate::Pricer;

const USUAL_LETTERS_FOR_LOCALS: usize = 8;
const LETTERS_FOR_LOCALS: [usize; 6] = [0, 3, 5, 12, 17, 24];
/// Of the time that is left, each stage may take this much.
const SHARE: f64 = 0.25;
/// The searches that are not for deflate end by themselves, so that they can be repeated.
const CHANGES_A_BYTE: usize = 12;
const MOST_CHANGES: usize = 20_000;
const CHAINS: u64 = 4;
/// In changes times bytes, at the slower and truer price.
const GREEDY_WORK: usize = 4_000_000;
const MOST_GREEDY_CHANGES: usize = 4000;

fn share_of(deadline: Instant) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now).mul_f64(SHARE)
}

fn price(choices: &Choices, aim: Aim) -> usize {
    match aim {
        Aim::Deflated => Pricer::default().settle(&choices.text()),
        Aim::Crushed => Greedy.of(&choices.text()),
        Aim::Short | Aim::Quick => choices.text().len(),
    }
}

/// It starts with the prelude.
pub(super) fn best_text(program: &Program, prelude: &str, aim: Aim, deadline: Instant) -> Vec<u8> {
    let spellings = best_plan(program, prelude, aim, deadline);
    let start = best_start(&spellings, aim, deadline);
    let changes = (CHANGES_A_BYTE * start.text().len()).min(MOST_CHANGES);
    match aim {
        Aim::Deflated => anneal(start, deadline).text(),
        Aim::Short => shorten(start, changes, deadline).text(),
        Aim::Quick => start.text(),
        Aim::Crushed => {
            let tries = (0..CHAINS)
                .into_par_iter()
                .map(|seed| cheapen(start.clone(), Estimate::default(), seed, changes, deadline));
            let mut tries: Vec<Choices> = tries.chain([start.clone()]).collect();
            tries.sort_by_cached_key(|choices| price(choices, aim));
            let changes = GREEDY_WORK / start.text().len().max(GREEDY_WORK / MOST_GREEDY_CHANGES);
            let finished = tries.into_par_iter().take(2).map(|best| cheapen(best, Greedy, 0, changes, deadline));
            finished.min_by_key(|choices| price(choices, aim)).unwrap_or(start).text()
        }
    }
}

/// Takes each doubtful step back if that is cheaper.
fn best_plan(program: &Program, prelude: &str, aim: Aim, deadline: Instant) -> Spellings {
    let until = share_of(deadline);
    let spellings_of = |plan| rewritten(program.clone(), plan).map(|program| Spellings::new(&program, prelude));
    let price = |spellings: &Spellings| price(&spellings.first(USUAL_LETTERS_FOR_LOCALS), aim);
    let mut plan = Plan::of_all();
    let mut best = spellings_of(plan).unwrap_or_else(|| Spellings::new(program, prelude));
    let mut least = None;
    for step in Plan::STEPS.into_iter().take_while(|_| Instant::now() < until) {
        let Some(other) = spellings_of(plan.toggled(step)) else { continue };
        let other_price = price(&other);
        if other_price < *least.get_or_insert_with(|| price(&best)) {
            plan = plan.toggled(step);
            best = other;
            least = Some(other_price);
        }
    }
    best
}

/// Tries the ways to give names, and then each style in all the places that have it.
fn best_start(spellings: &Spellings, aim: Aim, deadline: Instant) -> Choices<'_> {
    let until = share_of(deadline);
    let mut best = spellings.first(USUAL_LETTERS_FOR_LOCALS);
    let mut least = None;
    let tries = LETTERS_FOR_LOCALS.len() + 2 * spellings.style_count();
    for index in (0..tries).take_while(|_| Instant::now() < until) {
        let other = match LETTERS_FOR_LOCALS.get(index) {
            Some(&letters) => spellings.first(letters),
            None => best.in_style(index % spellings.style_count()),
        };
        let other_price = price(&other, aim);
        if other_price < *least.get_or_insert_with(|| price(&best, aim)) {
            best = other;
            least = Some(other_price);
        }
    }
    best
}
