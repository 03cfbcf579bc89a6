//! A context is an expression with one hole, such as `□%3` or `~(□)`.

use std::cell::Cell;
use std::hash::BuildHasher;

use adit_formula::internal::{ATOM, Graph, Id, Language, Node};
use adit_formula::specialised;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::bank::{Bank, HEAD, Reference};
use super::grammar::{Class, compute};

pub(super) const GROUP: usize = 256;
/// Small whole numbers in the first lanes are so common that a group works them out at the start.
const TABLED: std::ops::Range<i32> = -128..384;
const TABLED_LANES: usize = 8;
const LARGEST_MEMO: usize = 1 << 13;

/// Which contexts of a group are still in the running.
pub(super) type Live = [u64; GROUP / 64];

#[inline(always)]
pub(super) fn is_any(live: Live) -> bool {
    live.into_iter().fold(0, |any, word| any | word) != 0
}

#[derive(Clone, Copy)]
struct Step {
    operator: usize,
    /// The other operand of a binary operator, and its side.
    other: Option<(Reference, usize)>,
}

#[derive(Clone)]
pub(super) struct Context {
    /// From the outside in.
    steps: Vec<Step>,
    /// The least that the hole may be. The bare hole takes anything.
    takes: Option<Class>,
}

impl Context {
    pub const BARE: Self = Self { steps: Vec::new(), takes: None };

    pub fn admits(&self, class: Class) -> bool {
        self.takes.is_none_or(|takes| takes.admits(class))
    }

    /// Each context that has one more operator around a hole, with that hole's length. A binary
    /// operator is taken only if the hole is too long for the bank.
    pub fn narrowed(&self, bank: &Bank, length: usize, mut each: impl FnMut(usize, Context)) {
        for (index, operator) in bank.grammar.operators.iter().enumerate() {
            let needs_no_brackets = operator.op.is_none() && self.takes.is_none_or(|takes| takes.precedence == 0);
            if !self.admits(operator.gives) || needs_no_brackets || length <= operator.length {
                continue;
            }
            let mut add = |hole: usize, other: Option<(Reference, usize)>| {
                let takes = Some(operator.takes[other.map_or(0, |(_, side)| 1 - side)]);
                each(hole, Context { steps: [&self.steps[..], &[Step { operator: index, other }]].concat(), takes });
            };
            if !operator.is_binary {
                add(length - operator.length, None);
                continue;
            }
            for (number, block) in bank.blocks.iter().enumerate() {
                let Some(hole) =
                    (length - operator.length).checked_sub(block.length).filter(|&hole| hole > bank.length)
                else {
                    continue;
                };
                let is_mirrored =
                    bank.grammar.has_mirror(operator, block.class, Class { precedence: ATOM, ..block.class });
                for side in (usize::from(is_mirrored)..2).filter(|&side| operator.takes[side].admits(block.class)) {
                    (0..block.rows.len() as u32)
                        .for_each(|row| add(hole, Some((Reference { block: number as u16, row }, side))));
                }
            }
        }
    }

    /// Whether the whole expression meets the goal in a lane, if the hole has this value there.
    #[inline(always)]
    fn accepts(&self, bank: &Bank, lane: usize, mut value: f64) -> bool {
        for step in self.steps.iter().rev() {
            let Some(op) = bank.grammar.operators[step.operator].op else { continue };
            let mut operands = [value; 2];
            match step.other {
                Some((other, side)) if lane < HEAD => operands[side] = bank.row(other).head[lane],
                Some((other, side)) => bank.fill_row(other, lane, &mut operands[side..=side]),
                None => {}
            }
            let language = bank.grammar.language;
            value = specialised!(|language, op| compute(language, op, operands[0], operands[1]));
        }
        bank.lanes.accepts(lane, value) && !(value.is_nan() && bank.grammar.language == Language::Lua)
    }

    pub fn build(&self, bank: &Bank, hole: Id, graph: &mut Graph) -> Id {
        self.steps.iter().rev().fold(hole, |inner, step| {
            let mut operands = [inner; 2];
            if let Some((other, side)) = step.other {
                operands[side] = bank.build(other, graph);
            }
            bank.grammar.operators[step.operator]
                .op
                .map_or(inner, |op| graph.add(Node::Apply(bank.grammar.language, op, operands)))
        })
    }
}

/// Remembers which contexts have been asked about other values, and what they said.
pub(super) struct Memo(Vec<Cell<Answer>>);

#[derive(Clone, Copy, Default)]
struct Answer {
    /// The lane, and the value's bits.
    question: (usize, u64),
    asked: Live,
    accepting: Live,
}

impl Memo {
    pub fn for_pairs(pairs: usize) -> Self {
        Self(vec![Cell::default(); (pairs / 64).next_power_of_two().min(LARGEST_MEMO)])
    }
}

/// Contexts with holes of one length, which are tried together.
pub(super) struct Group<'a> {
    pub bank: &'a Bank<'a>,
    pub contexts: &'a [Context],
    table: Vec<Live>,
}

impl<'a> Group<'a> {
    /// The table pays only if there is much to try.
    pub fn new(bank: &'a Bank<'a>, contexts: &'a [Context], with_table: bool) -> Self {
        let mut group = Self { bank, contexts, table: Vec::new() };
        let (all, lanes) =
            (group.chosen(|_| true), if with_table { TABLED_LANES.min(bank.lanes.goals.len()) } else { 0 });
        let cell = |index: usize| {
            group.tried(all, index / TABLED.len(), f64::from(TABLED.start + (index % TABLED.len()) as i32))
        };
        group.table = (0..lanes * TABLED.len()).into_par_iter().map(cell).collect();
        group
    }

    pub fn chosen(&self, is_chosen: impl Fn(&Context) -> bool) -> Live {
        let mut live = Live::default();
        self.contexts
            .iter()
            .enumerate()
            .for_each(|(index, context)| live[index / 64] |= u64::from(is_chosen(context)) << (index % 64));
        live
    }

    /// The live contexts that accept this value in this lane.
    #[inline(always)]
    pub fn sift(&self, memo: &Memo, live: Live, lane: usize, value: f64) -> Live {
        let whole = value as i32;
        if f64::from(whole).to_bits() == value.to_bits()
            && TABLED.contains(&whole)
            && let Some(accepting) = self.table.get(lane * TABLED.len() + (whole - TABLED.start) as usize)
        {
            return std::array::from_fn(|word| live[word] & accepting[word]);
        }
        self.recalled(memo, live, lane, value)
    }

    fn recalled(&self, memo: &Memo, live: Live, lane: usize, value: f64) -> Live {
        let question = (lane, value.to_bits());
        let slot =
            &memo.0[FxBuildHasher.hash_one(question.1.rotate_left(32) ^ lane as u64) as usize & (memo.0.len() - 1)];
        let mut answer = Some(slot.get())
            .filter(|answer| answer.question == question)
            .unwrap_or(Answer { question, ..Answer::default() });
        let unasked: Live = std::array::from_fn(|word| live[word] & !answer.asked[word]);
        if is_any(unasked) {
            let accepting = self.tried(unasked, lane, value);
            answer.asked = std::array::from_fn(|word| answer.asked[word] | unasked[word]);
            answer.accepting = std::array::from_fn(|word| answer.accepting[word] | accepting[word]);
            slot.set(answer);
        }
        std::array::from_fn(|word| live[word] & answer.accepting[word])
    }

    fn tried(&self, mut live: Live, lane: usize, value: f64) -> Live {
        for (word, contexts) in live.iter_mut().zip(self.contexts.chunks(64)) {
            let mut rest = *word;
            while rest != 0 {
                let bit = rest.trailing_zeros();
                *word ^= u64::from(!contexts[bit as usize].accepts(self.bank, lane, value)) << bit;
                rest &= rest - 1;
            }
        }
        live
    }
}

pub(super) fn members(live: Live) -> impl Iterator<Item = usize> {
    (0..GROUP).filter(move |index| live[index / 64] >> (index % 64) & 1 == 1)
}
