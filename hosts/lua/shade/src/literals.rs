//! The strings that a chunk uses as values. The names of its globals and fields are not among them.

use crate::bytecode::{self, Instruction, Prototype, Source};
use crate::script::Known;

#[derive(Default)]
pub struct Literals {
    pub all: Vec<String>,
    /// Those that go straight to `require`.
    pub required: Vec<String>,
    /// It also gives `require` something else, which may be any of its strings.
    pub requires_others: bool,
}

/// `dump` is what `lua_dump` writes of a whole chunk. One that cannot be read has none.
pub fn literals(dump: &[u8]) -> Literals {
    let mut strings = Vec::new();
    let chunk = bytecode::read(dump, &mut |text| {
        strings.push(String::from_utf8_lossy(text).into_owned());
        Some(strings.len() - 1)
    });
    let mut found = Literals::default();
    chunk.iter().for_each(|chunk| collect(chunk, &strings, &mut found));
    found
}

fn collect(function: &Prototype, strings: &[String], found: &mut Literals) {
    let string = |source| match source {
        Source::Constant(Known::Object(index)) => strings.get(index),
        _ => None,
    };
    let value = |instruction: &Instruction| match *instruction {
        Instruction::Copy { from: source, .. } | Instruction::Set { value: source, .. } => string(source).cloned(),
        _ => None,
    };
    found.all.extend(function.code.iter().filter_map(value));
    for (place, instruction) in function.code.iter().enumerate() {
        if matches!(*instruction, Instruction::Get { key, .. } if string(key).is_some_and(|key| key == "require")) {
            match function.code.get(place + 1).and_then(value) {
                Some(name) => found.required.push(name),
                None => found.requires_others = true,
            }
        }
    }
    function.inner.iter().for_each(|inner| collect(inner, strings, found));
}
