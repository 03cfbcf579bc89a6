//! `count`, `pack` and `unpack`.

use std::io::IsTerminal;
use std::path::PathBuf;

use adit_golf_tools::{Compressor, DWEET_LIMIT, JS1K_LIMIT, Program, length, pack, returns_early, unpack};
use anyhow::Result;
use clap::{ArgGroup, Args};
use serde_json::json;

use crate::allowance::Allowance;
use crate::report;

/// Count a file's characters as Dwitter does, and its bytes
#[derive(Args)]
#[command(after_help = "White space at either end is left out, and a line end is one character.\n\n\
                        Example:\n  adit golf count mine.js")]
pub struct Count {
    file: PathBuf,
}

/// Pack a dweet, so that 194 characters fit in 140, or a JS1k entry
#[derive(Args)]
#[command(after_help = "Examples:\n  adit golf pack mine.js --dweet > packed.js\n  \
                        adit golf pack entry.js --js1k --rename --hash-context > packed.js")]
#[command(group = ArgGroup::new("target").required(true))]
pub struct Pack {
    /// A .js file
    file: PathBuf,
    /// For Dwitter, which counts characters
    #[arg(long, group = "target")]
    dweet: bool,
    /// For JS1k, which counts bytes. No line end follows it, unless it goes to a terminal
    #[arg(long, group = "target")]
    js1k: bool,
    /// Rename one-letter variables, other than a, b, c and d
    #[arg(long, conflicts_with = "dweet")]
    rename: bool,
    /// Shorten the members of the 2D context in this variable [default: c]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "c", conflicts_with = "dweet")]
    hash_context: Option<String>,
    #[command(flatten)]
    allowance: Allowance,
}

/// Print the program inside a packed one
#[derive(Args)]
#[command(after_help = "Example:\n  adit golf unpack packed.js")]
pub struct Unpack {
    /// A .js file
    file: PathBuf,
    #[command(flatten)]
    allowance: Allowance,
}

fn code(text: &str, json: bool) -> Result<()> {
    match json {
        true => report::result(json!({ "code": text, "length": length(text), "bytes": text.len() })),
        false => report::result(text),
    }
}

impl Count {
    pub fn run(self, json: bool) -> Result<()> {
        let text = Program::read(&self.file)?.text;
        let characters = length(text.trim());
        let bytes = text.trim().len();
        match json {
            true => report::result(json!({ "characters": characters, "bytes": bytes })),
            false => report::result(format!("{characters} characters, {bytes} bytes")),
        }
    }
}

impl Pack {
    /// Whether it fits.
    pub fn run(self, json: bool) -> Result<bool> {
        let program = Program::read_javascript(&self.file, self.allowance.dweet_settings())?;
        if self.js1k {
            return self.compress(&program, json);
        }
        let plain = program.text.trim();
        let packed = pack(&program, self.allowance.dweet_settings())?;
        let text = packed.as_deref().unwrap_or(plain);
        code(text, json)?;
        report::remark(match packed {
            Some(_) => format!("from {} characters to {}", length(plain), length(text)),
            None => "packing would not make it shorter, so it is unchanged".into(),
        });
        if text != plain && returns_early(plain)? {
            report::remark(
                "warning: with its `return`, it plays packed only where it is unpacked first, as on Dwitter",
            );
        }
        if length(text) > DWEET_LIMIT {
            report::remark(format!("that is {} more than Dwitter's {DWEET_LIMIT}", length(text) - DWEET_LIMIT));
        }
        Ok(length(text) <= DWEET_LIMIT)
    }

    fn compress(self, program: &Program, json: bool) -> Result<bool> {
        let compressor = Compressor { renames: self.rename, context: self.hash_context, is_quick: false };
        let compressed = compressor.run_and_compare(program, self.allowance.dweet_settings())?;
        let plain = &program.text;
        let packed = &compressed.packed;
        if json || std::io::stdout().is_terminal() { code(packed, json) } else { report::bytes(packed.as_bytes()) }?;
        match &compressed.note {
            Some(note) => report::remark(note),
            None if packed == plain => report::remark("packing would not make it shorter, so it is unchanged"),
            None => {}
        }
        if packed != plain {
            report::remark(format!("from {} bytes to {}", plain.len(), packed.len()));
        }
        if packed.len() > JS1K_LIMIT {
            report::remark(format!("that is {} more than JS1k's {JS1K_LIMIT}", packed.len() - JS1K_LIMIT));
        }
        Ok(packed.len() <= JS1K_LIMIT)
    }
}

impl Unpack {
    pub fn run(self, json: bool) -> Result<()> {
        let program = Program::read_javascript(&self.file, self.allowance.dweet_settings())?;
        let inner = unpack(&program, self.allowance.dweet_settings())?;
        if inner.is_none() {
            report::remark(format!("{} is not packed, so it is unchanged", program.name));
        }
        code(inner.as_deref().unwrap_or(program.text.trim()), json)
    }
}
