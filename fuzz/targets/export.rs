//! The compiler of `export` takes any text, and the minifier can read what it writes.
#![no_main]

use adit_golf_tools::{Alone, Script};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = (Script { name: "a.lua", text, surroundings: &Alone }).printing_programs(text.len() % 60) {
        assert!(!error.to_string().starts_with("the script compiles to code"), "{error}");
    }
});
