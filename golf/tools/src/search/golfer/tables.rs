//! Writes a hole's goals as a table: an array, a string, or the bits or digits of one number.

use std::collections::BTreeMap;

use adit_formula::internal::{EXACT, Op, Table, Value};

use super::bank::Entry;
use super::expression::Expression;
use super::goal::{Extent, Goal};
use super::hole::Hole;
use super::numbers::{bounds, short_numbers};
use super::samples::members;
use super::scale::Scale;

const SHORTEST_TABLE: usize = "9>>j&1".len();
const MOST_PLACES: f64 = 4096.0;
/// For each way to weigh an index's length against its table's.
const INDICES_TRIED: usize = 3;
const PRINTABLE: std::ops::RangeInclusive<u16> = 32..=126;

pub(super) fn tables(hole: &Hole) {
    if hole.is_boolean || hole.room() < SHORTEST_TABLE {
        return;
    }
    let wanted: Vec<Option<f64>> = hole.goals.iter().map(|goal| (!goal.is_free()).then(|| simplest(goal))).collect();
    if wanted.iter().flatten().any(|number| !number.is_finite()) {
        return;
    }
    let lanes: Vec<(usize, f64)> = members(hole.bound_lanes()).filter_map(|lane| Some((lane, wanted[lane]?))).collect();
    let scales = Scale::all_for(&wanted.iter().flatten().copied().collect::<Vec<_>>());
    let grids = grid_indices(hole);
    let indices: Vec<&Entry> =
        grids.iter().chain(hole.entries(hole.room() - SHORTEST_TABLE + 1)).filter(|it| !it.is_boolean).collect();
    let mut multiplied = Vec::new();
    for index in densest(&indices, &lanes) {
        let Some(entries) = entries(hole, &index.expression, &wanted) else { continue };
        for (index, entries) in placements(hole, &index.expression, &entries, i64::from(hole.writer.is_lua())) {
            array(hole, &index, &entries);
            scales.iter().for_each(|scale| strings(hole, &index, &scale.digits(&entries), scale));
        }
        for (index, entries) in placements(hole, &index.expression, &entries, 0) {
            for scale in &scales {
                big_number(hole, &index, &scale.digits(&entries), scale);
                let shift = hole.writer.scaled(&index, Op::Mul, scale.bits().into(), 0.0);
                multiplied.extend(Entry::new(hole.workspace, shift));
            }
        }
    }
    for scale in &scales {
        indices.iter().copied().chain(&multiplied).for_each(|shift| bits(hole, shift, &lanes, scale));
    }
}

/// The value to store for a goal.
fn simplest(goal: &Goal) -> f64 {
    let small = (0..256).map(f64::from).take_while(|_| goal.extent == Extent::Scattered);
    let near = if goal.extent == Extent::Point { Vec::new() } else { short_numbers(goal.low, goal.high, 1) };
    small.chain(near.iter().map(|number| number.value)).find(|&number| goal.accepts(number)).unwrap_or(goal.value)
}

/// Such as `y*16+x`, which are too long for the bank.
fn grid_indices(hole: &Hole) -> Vec<Entry> {
    let variables = hole.writer.variables();
    let mut indices = Vec::new();
    for column in &variables {
        let [first, last] = bounds(hole.samples.iter().map(|sample| column.evaluate(&sample.inputs).number()));
        for row in variables.iter().filter(|&row| row != column && last - first < MOST_PLACES) {
            let start = hole.writer.with_number(Op::Mul, row, last - first + 1.0);
            indices.extend(Entry::new(hole.workspace, hole.writer.binary(Op::Add, &start, column)));
        }
    }
    indices
}

/// The indices that tell the lanes' values apart in the fewest places.
fn densest<'a>(indices: &[&'a Entry], lanes: &[(usize, f64)]) -> Vec<&'a Entry> {
    let span = |index: &Entry| {
        let is_place =
            |&(lane, _): &(usize, f64)| index.values[lane].fract() == 0.0 && index.values[lane].abs() < MOST_PLACES;
        let clashes = |count: usize| {
            let (lane, value) = lanes[count];
            lanes[..count].iter().any(|&(other, known)| index.values[other] == index.values[lane] && known != value)
        };
        let is_index = lanes.iter().all(is_place) && !(0..lanes.len()).any(clashes);
        let [first, last] = is_index.then(|| bounds(lanes.iter().map(|&(lane, _)| index.values[lane])))?;
        Some((last - first) as usize + usize::from(first != 0.0))
    };
    let mut spans: Vec<(&Entry, usize)> = indices.iter().filter_map(|&index| Some((index, span(index)?))).collect();
    let mut chosen: Vec<&Entry> = Vec::new();
    // An entry takes a part of a character in a number, one in a string, and several in an array.
    for thirds_a_place in [1, 3, 9] {
        spans.sort_by_cached_key(|(index, span)| 3 * index.length + thirds_a_place * span);
        for (index, _) in spans.iter().take(INDICES_TRIED) {
            if chosen.iter().all(|known| known.expression != index.expression) {
                chosen.push(index);
            }
        }
    }
    chosen
}

/// The value for each place, over all the hole's samples.
fn entries(hole: &Hole, index: &Expression, wanted: &[Option<f64>]) -> Option<BTreeMap<i64, f64>> {
    let mut entries = BTreeMap::new();
    for (sample, value) in hole.samples.iter().zip(wanted).filter_map(|(sample, value)| Some((sample, (*value)?))) {
        let place = index.evaluate(&sample.inputs).number();
        if place.fract() != 0.0 || place.abs() >= MOST_PLACES || *entries.entry(place as i64).or_insert(value) != value
        {
            return None;
        }
    }
    Some(entries)
}

/// The entries from the place `first` on: with the index moved there, and with gaps before them.
fn placements(
    hole: &Hole,
    index: &Expression,
    entries: &BTreeMap<i64, f64>,
    first: i64,
) -> Vec<(Expression, Vec<Option<f64>>)> {
    let Some((&least, &most)) = entries.keys().next().zip(entries.keys().last()) else { return Vec::new() };
    let from = |start: i64| {
        (
            hole.writer.plus(index, (first - start) as f64),
            (start..=most).map(|place| entries.get(&place).copied()).collect(),
        )
    };
    [least].into_iter().chain((least > first).then_some(first)).map(from).collect()
}

fn array(hole: &Hole, index: &Expression, entries: &[Option<f64>]) {
    let gap = if hole.writer.is_lua() { Value::Int(0) } else { Value::Nil };
    let value = |entry: &Option<f64>| entry.and_then(|number| hole.writer.number(number).literal()).unwrap_or(gap);
    if entries.len() < hole.room() {
        let table = Table::List(entries.iter().map(value).collect());
        hole.offer(&Expression::look_up(hole.writer.language, table, index.clone()));
    }
}

fn strings(hole: &Hole, index: &Expression, digits: &[u64], scale: &Scale) {
    let writer = hole.writer;
    let Some(largest) = u16::try_from(scale.largest).ok().filter(|largest| usize::from(*largest) < PRINTABLE.len())
    else {
        return;
    };
    if digits.len() >= hole.room() {
        return;
    }
    let units = |zero: u16| digits.iter().map(move |&digit| zero + digit as u16);
    if largest <= 9 && !writer.is_lua() {
        let character = Expression::look_up(writer.language, Table::Chars(units(b'0'.into()).collect()), index.clone());
        scale.offer(hole, &character);
        scale.offer(hole, &writer.unary(Op::Plus, &character));
    }
    let needs_escapes = |zero: u16| units(zero).filter(|unit| b"\"\\<".map(u16::from).contains(unit)).count();
    let zeros = || *PRINTABLE.start()..=PRINTABLE.end() - largest;
    let fewest = zeros().map(needs_escapes).min();
    for zero in zeros().filter(|&zero| Some(needs_escapes(zero)) == fewest && hole.workspace.has_time()) {
        let code = Expression::look_up(writer.language, Table::Codes(units(zero).collect()), index.clone());
        // A context may take the codes as they are, if it wants only their remainders.
        hole.offer(&code);
        Scale { offset: scale.offset - scale.step * f64::from(zero), ..*scale }.offer(hole, &code);
    }
}

/// As in `62951413/10**j%10|0`.
fn big_number(hole: &Hole, index: &Expression, digits: &[u64], scale: &Scale) {
    let writer = hole.writer;
    for base in [scale.largest + 1, 1 << scale.bits()].map(|base| base as f64) {
        let number = digits.iter().rev().fold(0.0, |number, &digit| number * base + digit as f64);
        if number >= EXACT {
            continue;
        }
        let power = writer.binary(Op::Pow, &writer.number(base), index);
        let divide = if writer.is_lua() { Op::FloorDiv } else { Op::Div };
        let quotient = writer.binary(divide, &writer.number(number), &power);
        let digit = writer.with_number(Op::Rem, &quotient, base);
        scale.offer(hole, &digit);
        scale.offer(hole, &writer.truncated(&digit));
        scale.offer(hole, &writer.with_number(Op::BitAnd, &quotient, base - 1.0));
    }
}

/// As in `3897>>j*2&3`. The places may overlap, where their bits agree.
fn bits(hole: &Hole, shift: &Entry, lanes: &[(usize, f64)], scale: &Scale) {
    let writer = hole.writer;
    let mask = (1u128 << scale.bits()) - 1;
    let mut number = 0u128;
    let mut known = 0u128;
    for &(lane, value) in lanes {
        let place = match shift.values[lane] {
            place if !writer.is_lua() => place as i64 & 31,
            place if place.fract() == 0.0 && (0.0..64.0).contains(&place) => place as i64,
            _ => return,
        };
        let digit = u128::from(scale.digit(value)) << place;
        if (number ^ digit) & known & mask << place != 0 {
            return;
        }
        number |= digit;
        known |= mask << place;
    }
    let length = number.max(1).ilog10() as usize + shift.length + ">>&1".len();
    let width = if writer.is_lua() { 64 } else { 32 };
    if number >> width == 0 && length <= hole.room() && hole.workspace.has_time() {
        let number = if writer.is_lua() { Value::Int(number as i64) } else { Value::Float(number as f64) };
        let shifted = writer.binary(Op::Shr, &Expression::constant(number), &shift.expression);
        scale.offer(hole, &writer.with_number(Op::BitAnd, &shifted, mask as f64));
    }
}
