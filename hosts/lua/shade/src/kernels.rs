//! Turns runs of plain arithmetic into machine code, which keeps its values in registers and skips idle lanes.
//!
//! A kernel gives the bits that the machine's own loops would give. Without AVX2 there are none.

use adit_formula::internal::Op::*;
use fearless_simd::Level;

use crate::code::Code;
use crate::executable::Executable;
use crate::machine::{Aligned, Mask};
use crate::schedule::{MINUS_ZERO, Operation, Program};
use crate::x86::{Assembler, Binary, Comparison, Operand, Register, Rounding, Width};

/// Mapping the code takes about as long as this many steps for a pixel.
const WORTH_MAPPING: usize = 100_000;
/// The other registers hold values. This one is for what a step needs on its way.
const SPARE: Register = 15;

/// Stands for some operations that follow each other under one guard.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub entry: usize,
    /// The operation after its last.
    pub end: usize,
}

/// Marks the first operation of each run, and returns their code. If the system refuses it, the marks mean nothing.
pub(crate) fn compile(program: &mut Program, level: Level) -> Option<Executable> {
    let [columns, rows] = &program.area;
    let is_worth_it = (columns.len() * rows.len()).saturating_mul(program.length) >= WORTH_MAPPING;
    let mut assembler = Assembler { width: width(level).filter(|_| is_worth_it)?, code: Vec::new() };
    let mut end = 0;
    for run in program.tiers[2].chunk_by_mut(|a, b| a.guard == b.guard && a.code.is_plain() && b.code.is_plain()) {
        end += run.len();
        if run[0].code.is_plain() {
            let entry = assembler.begin_loop();
            for half in 0..if assembler.width == Width::Avx2 { 2 } else { 1 } {
                let constants = program.constants.len();
                Body { assembler: &mut assembler, constants, half, held: Default::default() }.write(run);
            }
            assembler.end_loop(entry);
            run[0].kernel = Some(Kernel { entry, end });
        }
    }
    Executable::new(&assembler.code, [program.columns, program.masks])
}

#[cfg(target_arch = "x86_64")]
fn width(level: Level) -> Option<Width> {
    level.as_avx512().map(|_| Width::Avx512).or(level.as_avx2().map(|_| Width::Avx2))
}

#[cfg(not(target_arch = "x86_64"))]
fn width(_: Level) -> Option<Width> {
    None
}

/// The code for one vector of lanes.
struct Body<'a> {
    assembler: &'a mut Assembler,
    /// The columns below this one are the same in every lane.
    constants: usize,
    /// Which half of the group it works on, where a vector holds four lanes.
    half: usize,
    /// The column whose value each register holds, and which has not been stored.
    held: [Option<usize>; SPARE as usize],
}

impl Body<'_> {
    fn write(&mut self, run: &[Operation]) {
        for operation in run {
            self.step(operation);
        }
        for register in 0..SPARE {
            self.spill(register);
        }
    }

    /// The target is written last, since it may take the register of an operand.
    fn step(&mut self, operation: &Operation) {
        let [a, b, c] = operation.operands.map(|column| self.find(column));
        for (&column, _) in operation.operands.iter().zip(operation.is_last_use).filter(|&(_, is_last)| is_last) {
            self.held.iter_mut().filter(|held| **held == Some(column)).for_each(|held| *held = None);
        }
        if let Code::FloatTest(op) = operation.code {
            let how = match op {
                Lt => Comparison::Less,
                Le => Comparison::LessOrEqual,
                Ne => Comparison::Unequal,
                _ => Comparison::Equal,
            };
            let first = self.in_register(a);
            let mask = (operation.target * size_of::<Mask>()) as i32;
            return self.assembler.compare(how, [SPARE, first], b, mask, self.half);
        }
        let to = self.register_for(operation.target);
        let minus_zero = self.in_memory(MINUS_ZERO);
        let spare = Operand::Register(SPARE);
        match operation.code {
            Code::Float(Add) => self.binary(Binary::Add, to, a, b),
            Code::Float(Sub) => self.binary(Binary::Subtract, to, a, b),
            Code::Float(Mul) => self.binary(Binary::Multiply, to, a, b),
            Code::Float(Div) => self.binary(Binary::Divide, to, a, b),
            Code::Float(Min) => self.binary(Binary::Least, to, b, a),
            Code::Float(Max) => self.binary(Binary::Greatest, to, b, a),
            Code::Float(Neg) => self.binary(Binary::Xor, to, a, minus_zero),
            Code::Float(Abs) => self.binary(Binary::AndNot, to, minus_zero, a),
            Code::Float(Sqrt) => self.assembler.square_root(to, a),
            Code::Float(Floor) => self.assembler.round(Rounding::Down, to, a),
            Code::Float(Ceil) => self.assembler.round(Rounding::Up, to, a),
            Code::Wrap => {
                self.binary(Binary::Multiply, SPARE, a, c);
                self.assembler.round(Rounding::Down, SPARE, spare);
                self.binary(Binary::Multiply, SPARE, spare, b);
                if let Operand::Register(a) = a {
                    self.assembler.binary(Binary::Subtract, to, a, spare);
                } else {
                    self.binary(Binary::Xor, SPARE, spare, minus_zero);
                    self.binary(Binary::Add, to, spare, a);
                }
            }
            _ => {
                self.binary(Binary::Multiply, SPARE, a, b);
                self.binary(Binary::Add, to, spare, c);
            }
        }
    }

    fn binary(&mut self, op: Binary, to: Register, first: Operand, second: Operand) {
        let first = self.in_register(first);
        self.assembler.binary(op, to, first, second);
    }

    fn in_register(&mut self, operand: Operand) -> Register {
        if let Operand::Register(register) = operand {
            return register;
        }
        self.assembler.load(SPARE, operand);
        SPARE
    }

    fn find(&self, column: usize) -> Operand {
        let register = self.held.iter().position(|&held| held == Some(column));
        register.map_or(self.in_memory(column), |register| Operand::Register(register as Register))
    }

    fn in_memory(&self, column: usize) -> Operand {
        let start = (column * size_of::<Aligned>()) as i32;
        if column < self.constants { Operand::Constant(start) } else { Operand::Lanes(start + self.half as i32 * 32) }
    }

    fn register_for(&mut self, column: usize) -> Register {
        let register = self.held.iter().position(Option::is_none).unwrap_or(column % self.held.len());
        self.spill(register as Register);
        self.held[register] = Some(column);
        register as Register
    }

    fn spill(&mut self, register: Register) {
        if let Some(column) = self.held[usize::from(register)].take() {
            self.assembler.store(self.in_memory(column), register);
        }
    }
}
