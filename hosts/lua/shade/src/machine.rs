//! Runs a program on tiles of pixels. A step is one tight loop over a column, and a mask is one integer.

use adit_formula::internal::Language::Lua;
use adit_formula::internal::Op::{self, *};
use adit_formula::internal::{Value, apply};
use adit_sdk::Simplex;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, i64x8, mask64x8, u8x16};

use crate::code::Code;
use crate::maths::*;
use crate::schedule::{Operation, Program};
use crate::single_results::SingleResults;
use crate::steps::MOST_UNCOUNTED_TURNS;

pub const LANES: usize = 128;
/// A program with more steps than this gets squarer tiles, whose pixels leave its loops at about the same turn.
const LONG: usize = 400;
const NARROW: usize = 16;
/// A loop that has once outrun its turns may never end. Lua should get it soon, and name its line.
const SHORT_PATIENCE: usize = 1024;

pub(crate) type Mask = u128;
/// Floats, or the bits of integers.
pub type Column = [f64; LANES];
/// Gives the pixels of the picture with this number, at each x and y.
pub type Pictures<'a> = &'a (dyn Fn(usize, [&Column; 2], &mut [u32; LANES]) + Sync);

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Aligned(Column);

pub struct Machine<'a> {
    tile: Tile<'a>,
    level: Level,
    columns: Vec<Aligned>,
    masks: Vec<Mask>,
    fallback_mask: Mask,
    /// The turns that a loop with no count may take.
    patience: usize,
    /// The pixels that are left to Lua, and the gravest reason: whether it is untraced, and its number.
    pub left_out: Vec<[u16; 2]>,
    pub reason: Option<(bool, usize)>,
    pub single_results: SingleResults,
}

/// All that a step reads, besides its operands.
struct Tile<'a> {
    program: &'a Program,
    pictures: Pictures<'a>,
    width: usize,
    corner: [usize; 2],
    /// The band's first row.
    top: usize,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, pictures: Pictures<'a>, level: Level) -> Self {
        let column = |index| Aligned([program.constants.get(index).copied().unwrap_or(0.0); LANES]);
        let columns = (0..program.columns).map(column).collect();
        let masks = vec![Mask::MAX; program.masks];
        let width = if program.length > LONG { NARROW } else { LANES };
        Self {
            tile: Tile { program, pictures, width, corner: [0, 0], top: 0 },
            level,
            columns,
            masks,
            fallback_mask: 0,
            patience: MOST_UNCOUNTED_TURNS,
            left_out: Vec::new(),
            reason: None,
            single_results: SingleResults::default(),
        }
    }

    /// Fills the program's columns of up to [`LANES`] rows, from row `top`, with what `pixel` makes of its results.
    pub fn band(&mut self, top: usize, rows: &mut [u32], stride: usize, pixel: impl Fn(u32) -> u32) {
        let across = self.tile.program.area[0].clone();
        let width = self.tile.width;
        self.tile.top = top;
        self.run(0);
        for left in across.clone().step_by(width) {
            self.tile.corner[0] = left;
            self.run(1);
            for (tile, rows) in rows.chunks_mut(LANES / width * stride).enumerate() {
                self.tile.corner[1] = top + tile * LANES / width;
                self.fallback_mask = 0;
                self.masks[1..].fill(0);
                self.run(2);
                let results = self.column(self.tile.program.output);
                let end = across.end.min(left + width);
                dispatch!(self.level, _simd => {
                    for (row, results) in rows.chunks_exact_mut(stride).zip(results.chunks_exact(width)) {
                        for (slot, result) in row[left..end].iter_mut().zip(results) {
                            *slot = pixel(result.to_bits() as u32);
                        }
                    }
                });
                if self.fallback_mask != 0 {
                    let places =
                        lanes(self.fallback_mask).map(|lane| [left + lane % width, self.tile.corner[1] + lane / width]);
                    let inside = places.filter(|&[x, y]| x < end && y < self.tile.corner[1] + rows.len() / stride);
                    self.left_out.extend(inside.map(|place| place.map(|it| it as u16)));
                }
            }
        }
    }

    #[inline(always)]
    fn column(&self, index: usize) -> &Column {
        &self.columns[index].0
    }

    #[inline(never)]
    fn run(&mut self, tier: usize) {
        dispatch!(self.level, simd => self.run_with(simd, &self.tile.program.tiers[tier]));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, operations: &[Operation]) {
        let mut place = 0;
        while let Some(operation @ &Operation { code, target, operands: [a, b, _], .. }) = operations.get(place) {
            let guard = self.masks[operation.guard];
            place = if guard == 0 { operation.skip } else { place + 1 };
            match code {
                _ if guard == 0 => {}
                _ if let (Some(kernel), Some(executable)) = (operation.kernel, &self.tile.program.executable) => {
                    let groups = !u8x16::simd_from(simd, guard.to_le_bytes()).simd_eq(0).to_bitmask();
                    executable.run(kernel, &mut self.columns, &mut self.masks, groups as u16);
                    place = kernel.end;
                }
                // Both sides of a fork take one trip round this loop.
                Code::Meet(true) if operation.has_other_side => {
                    [self.masks[target], self.masks[target + 1]] = [guard & self.masks[a], guard & !self.masks[a]];
                    place += 1;
                }
                Code::Meet(true) => self.masks[target] = guard & self.masks[a],
                Code::Meet(false) => self.masks[target] = guard & !self.masks[a],
                Code::Join => self.masks[target] |= guard,
                Code::Loop => self.masks[target] = guard,
                // Its own mask counts the turns. Those of the body lie between the loop's and that one.
                Code::Repeat(turns) if self.masks[target] + 1 < turns.unwrap_or(self.patience) as Mask => {
                    self.masks[target] += 1;
                    self.masks[a] = guard;
                    self.masks[a + 1..target].fill(0);
                    place = b;
                }
                Code::Repeat(Some(_)) => {}
                Code::Repeat(None) => self.patience = SHORT_PATIENCE,
                Code::Fallback(reason) => {
                    self.fallback_mask |= guard;
                    self.reason = self.reason.max(Some((self.tile.program.fallbacks[reason].is_untraced, reason)));
                }
                Code::Undecided if self.single_results == SingleResults::Color => self.masks[target] = 0,
                Code::Undecided => self.masks[target] = guard,
                Code::Note(results) => self.single_results = self.single_results.max(results),
                Code::FloatTest(_) | Code::IntTest(_) => {
                    self.masks[target] = test(simd, code, self.column(a), self.column(b))
                }
                _ => self.fill(simd, operation, guard),
            }
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, operation: &Operation, guard: Mask) {
        // A step's target is never one of its operands.
        let (before, [Aligned(out), after @ ..]) = self.columns.split_at_mut(operation.target) else { return };
        let column = |index: usize| &before.get(index).unwrap_or_else(|| &after[index - before.len() - 1]).0;
        let [a, b, c] = operation.operands;
        self.tile.fill(simd, out, [column(a), column(b), column(c)], operation.code, guard);
    }
}

impl Tile<'_> {
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, out: &mut Column, [a, b, c]: [&Column; 3], code: Code, guard: Mask) {
        // Each is a copy of the loop, into which its own body is inlined.
        macro_rules! each {
            (|$a:pat, $b:pat, $c:pat_param| $body:expr) => {
                for lane in 0..LANES {
                    let $a = a[lane];
                    let $b = b[lane];
                    let $c = c[lane];
                    out[lane] = $body;
                }
            };
            ($kind:ident of $op:expr, [$($known:ident)*]) => {
                match $op {
                    $($known => each!(|a, b, _| $kind($known, a, b)),)*
                    op => one_by_one(out, guard, &|lane| $kind(op, a[lane], b[lane])),
                }
            };
            ($op:expr, |$a:ident, $b:pat_param| if $takes:expr => $body:expr) => {{
                let mut takes_all = true;
                each!(|$a, $b, _| {
                    takes_all &= $takes;
                    $body
                });
                if !takes_all {
                    let is_hard = |lane: &usize| matches!((a[*lane], b[*lane]), ($a, $b) if !$takes);
                    let hard = lanes(guard).filter(is_hard).fold(0, |hard, lane| hard | 1 << lane);
                    one_by_one(out, hard, &|lane| on_floats($op, a[lane], b[lane]));
                }
            }};
        }
        macro_rules! in_busy_rows {
            (|$a:ident, $b:pat_param, $c:pat_param| $body:expr) => {
                for row in (0..LANES / NARROW).filter(|row| (guard >> (row * NARROW)) as u16 != 0) {
                    let [a, b, c] = [a, b, c].map(|column| column.as_chunks::<NARROW>().0[row]);
                    let out = &mut out.as_chunks_mut::<NARROW>().0[row];
                    for lane in 0..NARROW {
                        let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                        out[lane] = $body;
                    }
                }
            };
        }
        let [left, y] = self.corner;
        let [across, down] = &self.program.area;
        let width = self.width;
        match code {
            Code::X => *out = std::array::from_fn(|lane| (left + (lane & (width - 1))).min(across.end - 1) as f64),
            Code::Y => *out = std::array::from_fn(|lane| (self.top + lane).min(down.end - 1) as f64),
            Code::Spread if width == LANES => *out = [a[y - self.top]; LANES],
            Code::Spread => {
                for (row, &value) in out.as_chunks_mut::<NARROW>().0.iter_mut().zip(&a[y - self.top..]) {
                    *row = [value; NARROW];
                }
            }
            Code::Carry => *out = *a,
            Code::Assign if guard == Mask::MAX => *out = *a,
            Code::Assign => {
                // Or else the compiler splits the guard before every step, whatever its code.
                let bytes = std::hint::black_box(guard).to_le_bytes();
                for ((old, new), bits) in out.as_chunks_mut().0.iter_mut().zip(a.as_chunks().0).zip(bytes) {
                    let chosen = mask64x8::from_bitmask(simd, bits.into());
                    *old = *chosen.select(f64x8::simd_from(simd, *new), f64x8::simd_from(simd, *old));
                }
            }
            Code::Float(Floor) => each!(|a, _, _| a.floor()),
            Code::Float(Ceil) => each!(|a, _, _| a.ceil()),
            Code::Float(Min) => each!(|a, b, _| if b < a { b } else { a }),
            Code::Float(Max) => each!(|a, b, _| if a < b { b } else { a }),
            Code::Float(Sin) => each!(Sin, |a, _| if takes_sine(a) => sine(a, 0)),
            Code::Float(Cos) => each!(Cos, |a, _| if takes_sine(a) => sine(a, 1)),
            Code::Float(Exp) => each!(Exp, |a, _| if takes_exp(a) => exp(a)),
            Code::Float(Log) => each!(Log, |a, _| if takes_log(a) => log(a)),
            Code::Float(Atan2) => each!(Atan2, |a, b| if takes_atan2(a, b) => atan2::<12>(a, b)),
            Code::Float(Pow) => each!(Pow, |a, b| if takes_pow(a, b) => pow(a, b)),
            Code::Float(Fmod) => each!(Fmod, |a, b| if takes_fmod(a, b) => fmod(a, b)),
            Code::Float(Rem) => each!(Rem, |a, b| if takes_fmod(a, b) => modulo(a, b)),
            Code::Float(op) => each!(on_floats of op, [Add Sub Mul Div Neg Abs Sqrt]),
            Code::Int(op) => each!(on_ints of op, [Add Sub Mul Neg BitNot BitAnd BitOr BitXor Shl Shr]),
            Code::MulAdd => each!(|a, b, c| a * b + c),
            Code::Wrap => each!(|a, b, c| a - (a * c).floor() * b),
            Code::RoughSine => each!(|a, b, c| rough_sine(a * b + c)),
            Code::RoughAtan2 => each!(Atan2, |a, b| if takes_atan2(a, b) => atan2::<4>(a, b)),
            Code::Noise(1) => in_busy_rows!(|x, _, _| Simplex::<true>::noise(x)),
            Code::Noise(2) => in_busy_rows!(|x, y, _| Simplex::<true>::noise2(x, y)),
            Code::Noise(_) => in_busy_rows!(|x, y, z| Simplex::<true>::noise3(x, y, z)),
            Code::Channel(shift) => each!(|a, _, _| from_byte((a.to_bits() >> shift & 255) as i64)),
            Code::ToInt => each!(|a, _, _| stored(to_int(a))),
            Code::ToFloat => each!(|a, _, _| a.to_bits() as i64 as f64),
            Code::SmallToFloat => each!(|a, _, _| to_float(a.to_bits() as i64)),
            Code::Pack(added) => each!(|r, g, b| stored(added + (level(r) << 16 | level(g) << 8 | level(b)))),
            Code::LookUp(table) if let entries @ [_, ..] = &self.program.tables[table][..] => {
                each!(|a, _, _| entries[(to_int(a) as usize).min(entries.len() - 1)])
            }
            Code::Sample(picture) => {
                let mut pixels = [0; LANES];
                (self.pictures)(picture, [a, b], &mut pixels);
                for (slot, pixel) in out.iter_mut().zip(pixels) {
                    *slot = stored(pixel.into());
                }
            }
            _ => {}
        }
    }
}

fn lanes(mask: Mask) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}

#[inline(never)]
fn one_by_one(out: &mut Column, mask: Mask, value: &dyn Fn(usize) -> f64) {
    lanes(mask).for_each(|lane| out[lane] = value(lane));
}

#[inline(always)]
fn stored(whole: i64) -> f64 {
    f64::from_bits(whole as u64)
}

#[inline(always)]
fn on_floats(op: Op, a: f64, b: f64) -> f64 {
    apply(Lua, op, Value::Float(a), Value::Float(b)).number()
}

#[inline(always)]
fn on_ints(op: Op, a: f64, b: f64) -> f64 {
    stored(apply(Lua, op, Value::Int(a.to_bits() as i64), Value::Int(b.to_bits() as i64)).integer().unwrap_or(0))
}

/// NaN is 0.
#[inline(always)]
fn level(channel: f64) -> i64 {
    let above = if channel > 0.0 { channel } else { 0.0 };
    to_int(if above < 1.0 { above } else { 1.0 } * 255.0)
}

#[inline(always)]
fn test<S: Simd>(simd: S, code: Code, a: &Column, b: &Column) -> Mask {
    let mut bytes = [0; LANES / 8];
    macro_rules! each {
        ($kind:ident, $method:ident) => {
            for ((byte, a), b) in bytes.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
                let a = f64x8::simd_from(simd, *a);
                let b = f64x8::simd_from(simd, *b);
                *byte = a.bitcast::<$kind<S>>().$method(b.bitcast::<$kind<S>>()).to_bitmask() as u8;
            }
        };
    }
    match code {
        Code::FloatTest(Lt) => each!(f64x8, simd_lt),
        Code::FloatTest(Le) => each!(f64x8, simd_le),
        Code::FloatTest(_) => each!(f64x8, simd_eq),
        Code::IntTest(Lt) => each!(i64x8, simd_lt),
        Code::IntTest(Le) => each!(i64x8, simd_le),
        _ => each!(i64x8, simd_eq),
    }
    if code == Code::FloatTest(Ne) { !Mask::from_le_bytes(bytes) } else { Mask::from_le_bytes(bytes) }
}
