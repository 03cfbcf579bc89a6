//! Reads what Lua 5.4's `lua_dump` writes. Source text would not do: it does not tell two functions on a line apart.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use adit_formula::internal::Op::{self, *};
use adit_formula::internal::Value;

use crate::script::{Known, Object};

/// The header, and the count of upvalues.
const HEADER_BYTES: usize = 32;
/// Lua's compiler nests functions no deeper.
const DEEPEST: usize = 200;
const FIRST_ARITHMETIC_EVENT: usize = 6;
const ARITHMETIC: [Op; 12] = [Add, Sub, Mul, Rem, Pow, Div, FloorDiv, BitAnd, BitOr, BitXor, Shl, Shr];

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Register(usize),
    Upvalue(usize),
    Constant(Known),
}

/// A count of `None` reaches to the top of the stack. A test skips the next instruction unless it comes out `wanted`.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(crate) enum Instruction {
    Copy { to: usize, from: Source, skips: bool },
    Clear { first: usize, last: usize },
    SetUpvalue { index: usize, from: usize },
    Get { to: usize, table: Source, key: Source },
    Method { to: usize, object: Source, key: Source },
    Set { table: Source, key: Source, value: Source },
    SetList { table: usize, count: Option<usize>, before: usize },
    NewTable { to: usize },
    Length { to: usize, of: Source },
    Apply { to: usize, op: Op, operands: [Source; 2] },
    /// Follows a binary `Apply`, as the source has it: Lua makes `2 * x` into `x * 2`, and `x - 1` into `x + -1`.
    Operands { op: Op, operands: [Source; 2] },
    Compare { op: Op, operands: [Source; 2], wanted: bool },
    Test { to: usize, from: usize, wanted: bool },
    Jump(usize),
    Call { at: usize, arguments: Option<usize>, results: Option<usize> },
    Return { first: usize, count: Option<usize> },
    /// The start of a numeric `for`, or with `is_turn` its end.
    Count { at: usize, is_turn: bool, body: usize, exit: usize },
    CallIterator { at: usize, results: usize },
    Iterate { at: usize, body: usize },
    Closure { to: usize, index: usize },
    Close { first: usize },
    Nothing,
    /// It may change the registers from `first` up.
    Unsupported { why: &'static str, first: usize },
}

pub(crate) struct Prototype {
    pub chunk: Arc<str>,
    pub parameters: usize,
    pub registers: usize,
    pub code: Vec<Instruction>,
    pub lines: Vec<usize>,
    /// For the head of each loop, the last instruction that jumps back to it.
    pub loop_ends: Vec<usize>,
    /// For each local, the instructions that can see it.
    pub scopes: Vec<Range<usize>>,
    /// Where a closure of it finds each upvalue.
    pub captures: Vec<Source>,
    pub inner: Vec<Rc<Prototype>>,
}

/// Gives a string constant its number.
type Strings<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Object>;

pub(crate) fn read<'a>(dump: &'a [u8], strings: Strings<'a>) -> Option<Rc<Prototype>> {
    Reader { bytes: dump.get(HEADER_BYTES..)?, strings }.function("".into(), DEEPEST)
}

/// For the fuzzer.
pub fn is_bytecode(dump: &[u8]) -> bool {
    read(dump, &mut |_| Some(0)).is_some()
}

struct Reader<'a> {
    bytes: &'a [u8],
    strings: Strings<'a>,
}

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }

    fn size(&mut self) -> Option<usize> {
        let length = self.bytes.iter().position(|byte| byte & 0x80 != 0)?;
        Some(self.bytes.split_off(..=length)?.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)))
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.size()?.saturating_sub(1);
        self.bytes.split_off(..length)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.size()?).map(|_| item(self)).collect()
    }

    fn constant(&mut self) -> Option<Known> {
        Some(Known::Value(match self.array()? {
            [0] => Value::Nil,
            [tag @ (1 | 17)] => Value::Bool(tag == 17),
            [3] => Value::Int(i64::from_ne_bytes(self.array()?)),
            [19] => Value::Float(f64::from_ne_bytes(self.array()?)),
            _ => return self.text().and_then(&mut self.strings).map(Known::Object),
        }))
    }

    fn function(&mut self, outer_chunk: Arc<str>, levels_left: usize) -> Option<Rc<Prototype>> {
        let name = self.text()?;
        let chunk = if name.is_empty() { outer_chunk } else { String::from_utf8_lossy(name).into() };
        let mut line = self.size()?;
        let _last_line = self.size()?;
        let [parameters, _, registers] = self.array()?;
        let words = self.list(|reader| reader.array().map(u32::from_ne_bytes))?;
        let constants = self.list(Self::constant)?;
        let captures = self.list(|reader| {
            let [is_local, index, _] = reader.array()?;
            Some(if is_local == 1 { Source::Register(index.into()) } else { Source::Upvalue(index.into()) })
        })?;
        let inner = self.list(|reader| reader.function(chunk.clone(), levels_left.checked_sub(1)?))?;
        let steps = self.list(|reader| reader.array().map(i8::from_ne_bytes))?;
        let mut fixed_lines = self.list(|reader| reader.size().and(reader.size()))?.into_iter();
        let scopes = self.list(|reader| Some(reader.text().and(reader.size())?..reader.size()?))?;
        self.list(Self::text)?;

        let lines = steps.into_iter().map(|step| {
            line = if step == i8::MIN { fixed_lines.next()? } else { line.checked_add_signed(step.into())? };
            Some(line)
        });
        let code: Vec<_> = (0..words.len()).map(|place| decode(&words, place, &constants)).collect::<Option<_>>()?;
        let mut loop_ends = vec![0; code.len()];
        for (place, instruction) in code.iter().enumerate() {
            use Instruction::{Count, Iterate, Jump};
            if let Jump(head) | Iterate { body: head, .. } | Count { body: head, .. } = *instruction {
                *loop_ends.get_mut(head)? = place;
            }
        }
        let parameters = parameters.into();
        let registers = registers.into();
        let lines = lines.collect::<Option<_>>()?;
        Some(Rc::new(Prototype { chunk, parameters, registers, code, lines, loop_ends, scopes, captures, inner }))
    }
}

/// The numbers are those of `lopcodes.h`.
fn decode(words: &[u32], place: usize, constants: &[Known]) -> Option<Instruction> {
    use Instruction::*;
    use Source::{Constant, Register, Upvalue};
    let word = words[place];
    let next = place + 1;
    let field = |shift: u32, bits: u32| (word >> shift & ((1 << bits) - 1)) as usize;
    let code = field(0, 7);
    let a = field(7, 8);
    let b = field(16, 8);
    let c = field(24, 8);
    let wide = field(15, 17);
    let to = a;
    let wanted = field(15, 1) == 1;
    let value = |value| Constant(Known::Value(value));
    let small = |field: usize| value(Value::Int(field as i64 - 127));
    let constant = |index: usize| constants.get(index).copied().map(Constant);
    let last = || if wanted { constant(c) } else { Some(Register(c)) };
    let copy = |from| Copy { to, from, skips: false };
    let apply = |op, left, right| Apply { to, op, operands: [left, right] };
    let compare = |op, left, right| Compare { op, operands: [left, right], wanted };
    let unsupported = |why| Unsupported { why, first: a };
    Some(match code {
        0 => copy(Register(b)),
        1 => copy(value(Value::Int(wide as i64 - 65_535))),
        2 => copy(value(Value::Float(wide as f64 - 65_535.0))),
        3 => copy(constant(wide)?),
        4 => copy(constant(*words.get(next)? as usize >> 7)?),
        5..=7 => Copy { to, from: value(Value::Bool(code == 7)), skips: code == 6 },
        8 => Clear { first: a, last: a + b },
        9 => copy(Upvalue(b)),
        10 => SetUpvalue { index: b, from: a },
        11 => Get { to, table: Upvalue(b), key: constant(c)? },
        12 => Get { to, table: Register(b), key: Register(c) },
        13 => Get { to, table: Register(b), key: value(Value::Int(c as i64)) },
        14 => Get { to, table: Register(b), key: constant(c)? },
        15 => Set { table: Upvalue(a), key: constant(b)?, value: last()? },
        16 => Set { table: Register(a), key: Register(b), value: last()? },
        17 => Set { table: Register(a), key: value(Value::Int(b as i64)), value: last()? },
        18 => Set { table: Register(a), key: constant(b)?, value: last()? },
        19 => NewTable { to },
        20 => Method { to, object: Register(b), key: last()? },
        21 => apply(Add, Register(b), small(c)),
        22..=31 => apply(ARITHMETIC[code - 22], Register(b), constant(c)?),
        32 => apply(Shr, Register(b), small(c)),
        33 => apply(Shl, small(c), Register(b)),
        34..=45 => apply(ARITHMETIC[code - 34], Register(b), Register(c)),
        46..=48 => {
            let other = [Some(Register(b)), Some(small(b)), constant(b)][code - 46]?;
            let operands = if wanted { [other, Register(a)] } else { [Register(a), other] };
            Operands { op: *ARITHMETIC.get(c.checked_sub(FIRST_ARITHMETIC_EVENT)?)?, operands }
        }
        82 => Nothing,
        49..=51 => apply([Neg, BitNot, Not][code - 49], Register(b), Register(b)),
        52 => Length { to, of: Register(b) },
        53 => unsupported("joins strings"),
        54 => Close { first: a },
        56 => Jump((next + field(7, 25)).checked_sub(16_777_215)?),
        57..=59 => compare([Eq, Lt, Le][code - 57], Register(a), Register(b)),
        60 => compare(Eq, Register(a), constant(b)?),
        61..=63 => compare([Eq, Lt, Le][code - 61], Register(a), small(b)),
        64 | 65 => compare([Lt, Le][code - 64], small(b), Register(a)),
        66 => Test { to, from: a, wanted },
        67 => Test { to, from: b, wanted },
        68 => Call { at: a, arguments: b.checked_sub(1), results: c.checked_sub(1) },
        69 => Call { at: a, arguments: b.checked_sub(1), results: None },
        70 => Return { first: a, count: b.checked_sub(1) },
        71 | 72 => Return { first: a, count: Some(code - 71) },
        73 => Count { at: a, is_turn: true, body: next.checked_sub(wide)?, exit: next },
        74 => Count { at: a, is_turn: false, body: next, exit: next + wide + 1 },
        75 => Jump(next + wide),
        76 => CallIterator { at: a, results: c },
        77 => Iterate { at: a, body: next.checked_sub(wide)? },
        78 if !wanted => SetList { table: a, count: Some(b).filter(|&count| count > 0), before: c },
        79 => Closure { to, index: wide },
        80 | 81 => unsupported("takes '...'"),
        55 => unsupported("has a variable to be closed"),
        _ => unsupported("has too many constants"),
    })
}
