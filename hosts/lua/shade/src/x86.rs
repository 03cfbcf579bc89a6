//! Encodes the few instructions of x86-64 that kernels are made of, as Intel's manual gives them.
//!
//! A kernel is a loop over groups of eight lanes. In it, `rax` points at the group in the first column, `rcx` at the
//! group's byte in the first mask, and `rdi` at the first column's start.

/// Which vector instructions to use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Width {
    Avx2,
    Avx512,
}

/// One of the 16 vector registers that both widths have.
pub(crate) type Register = u8;

#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Register(Register),
    /// So many bytes past `rax`.
    Lanes(i32),
    /// So many bytes past `rdi`.
    Constant(i32),
}

/// Each works on doubles, and its number is its opcode.
#[derive(Clone, Copy)]
pub(crate) enum Binary {
    AndNot = 0x55,
    Xor = 0x57,
    Add = 0x58,
    Multiply = 0x59,
    Subtract = 0x5c,
    /// The first if it is less than the second, or else the second.
    Least = 0x5d,
    Divide = 0x5e,
    /// The first if it is greater than the second, or else the second.
    Greatest = 0x5f,
}

#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    Down = 9,
    Up = 10,
}

#[derive(Clone, Copy)]
pub(crate) enum Comparison {
    Equal = 0,
    Unequal = 4,
    Less = 0x11,
    LessOrEqual = 0x12,
}

const MAP_0F: u8 = 1;
const MAP_0F3A: u8 = 3;
const RAX: u8 = 0;
const RCX: u8 = 1;
const RDI: u8 = 7;
const R8: u8 = 8;
const K1: u8 = 1;
/// What an instruction with no first source has in its place.
const UNUSED: Register = 0;

pub(crate) struct Assembler {
    pub width: Width,
    pub code: Vec<u8>,
}

impl Assembler {
    /// Starts a function of `(columns, masks, groups)`, which visits each group whose bit is set. Returns its place.
    pub fn begin_loop(&mut self) -> usize {
        let start = self.code.len();
        self.code.extend([0xf3, 0x0f, 0xbc, 0xca]); // tzcnt ecx, edx
        self.code.extend([0x6b, 0xc1, 64]); // imul eax, ecx, 64
        self.code.extend([0x48, 0x01, 0xf8]); // add rax, rdi
        self.code.extend([0x48, 0x01, 0xf1]); // add rcx, rsi
        start
    }

    pub fn end_loop(&mut self, start: usize) {
        self.code.extend([0x8d, 0x42, 0xff]); // lea eax, [rdx - 1]
        self.code.extend([0x21, 0xc2]); // and edx, eax
        self.code.extend([0x0f, 0x85]); // jnz start
        self.code.extend((start as i32 - self.code.len() as i32 - 4).to_le_bytes());
        self.code.extend([0xc5, 0xf8, 0x77]); // vzeroupper
        self.code.push(0xc3); // ret
    }

    pub fn load(&mut self, to: Register, from: Operand) {
        self.vector(MAP_0F, 0x10, [to, UNUSED], from);
    }

    pub fn store(&mut self, to: Operand, from: Register) {
        self.vector(MAP_0F, 0x11, [from, UNUSED], to);
    }

    pub fn binary(&mut self, op: Binary, to: Register, first: Register, second: Operand) {
        self.vector(MAP_0F, op as u8, [to, first], second);
    }

    pub fn square_root(&mut self, to: Register, from: Operand) {
        self.vector(MAP_0F, 0x51, [to, UNUSED], from);
    }

    pub fn round(&mut self, rounding: Rounding, to: Register, from: Operand) {
        self.vector(MAP_0F3A, 0x09, [to, UNUSED], from);
        self.code.push(rounding as u8);
    }

    /// Sets the group's byte of a mask. With AVX2, the second half must follow the first, and `spare` is overwritten.
    pub fn compare(&mut self, how: Comparison, [spare, first]: [Register; 2], second: Operand, mask: i32, half: usize) {
        let result = if self.width == Width::Avx512 { K1 } else { spare };
        self.vector(MAP_0F, 0xc2, [result, first], second);
        self.code.push(how as u8);
        if self.width == Width::Avx512 {
            self.code.extend([0xc5, 0xf9, 0x91]); // kmovb [rcx + mask], k1
            return self.address(K1, RCX, mask);
        }
        self.vector(MAP_0F, 0x50, [R8, UNUSED], Operand::Register(spare)); // vmovmskpd r8d, spare
        if half == 0 {
            self.code.extend([0x44, 0x88]); // mov [rcx + mask], r8b
        } else {
            self.code.extend([0x41, 0xc1, 0xe0, 4]); // shl r8d, 4
            self.code.extend([0x44, 0x08]); // or [rcx + mask], r8b
        }
        self.address(R8, RCX, mask);
    }

    fn vector(&mut self, map: u8, opcode: u8, [register, first]: [Register; 2], operand: Operand) {
        let other = if let Operand::Register(other) = operand { other } else { 0 };
        // The registers' high bits, and all of the first source, are stored inverted.
        let high_bits = !(register >> 3 << 7 | other >> 3 << 5) & 0xe0;
        let first = (!first & 15) << 3;
        match self.width {
            Width::Avx2 => self.code.extend([0xc4, high_bits | map, first | 0x05, opcode]),
            Width::Avx512 => self.code.extend([0x62, high_bits | 0x10 | map, first | 0x85, 0x48, opcode]),
        }
        match operand {
            Operand::Register(_) => self.code.push(0xc0 | (register & 7) << 3 | other & 7),
            Operand::Lanes(offset) => self.address(register, RAX, offset),
            Operand::Constant(offset) => self.address(register, RDI, offset),
        }
    }

    fn address(&mut self, register: u8, base: u8, offset: i32) {
        self.code.push(0x80 | (register & 7) << 3 | base);
        self.code.extend(offset.to_le_bytes());
    }
}
