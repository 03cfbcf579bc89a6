//! `count`, `pack` and `unpack`.

use std::path::PathBuf;

use adit_golf::internal::{DWEET_LIMIT, Program, length, pack, unpack};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::options::Allowance;
use crate::report;

/// Count a file's characters as Dwitter does, and its bytes
#[derive(Args)]
#[command(after_help = "White space at either end is left out, and a line end is one character.\n\n\
                        Example:\n  adit golf count mine.js")]
pub struct Count {
    file: PathBuf,
}

/// Pack two characters of a dweet into one, so that 194 fit in 140
#[derive(Args)]
#[command(after_help = "Example:\n  adit golf pack mine.js --dweet > packed.js")]
pub struct Pack {
    /// A .js dweet
    file: PathBuf,
    /// For Dwitter, which counts characters
    #[arg(long, required = true)]
    dweet: bool,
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
        let (characters, bytes) = (length(text.trim()), text.trim().len());
        match json {
            true => report::result(json!({ "characters": characters, "bytes": bytes })),
            false => report::result(format!("{characters} characters, {bytes} bytes")),
        }
    }
}

impl Pack {
    /// Whether it fits.
    pub fn run(self, json: bool) -> Result<bool> {
        let program = Program::read(&self.file)?;
        let (plain, packed) = (program.text.trim(), pack(&program, self.allowance.dweet_settings())?);
        let text = packed.as_deref().unwrap_or(plain);
        code(text, json)?;
        report::remark(match packed {
            Some(_) => format!("from {} characters to {}", length(plain), length(text)),
            None => "packing would not make it shorter, so it is unchanged".into(),
        });
        if length(text) > DWEET_LIMIT {
            report::remark(format!("that is {} more than Dwitter's {DWEET_LIMIT}", length(text) - DWEET_LIMIT));
        }
        Ok(length(text) <= DWEET_LIMIT)
    }
}

impl Unpack {
    pub fn run(self, json: bool) -> Result<()> {
        let program = Program::read(&self.file)?;
        let inner = unpack(&program, self.allowance.dweet_settings())?;
        if inner.is_none() {
            report::remark(format!("{} is not packed, so it is unchanged", program.name));
        }
        code(inner.as_deref().unwrap_or(program.text.trim()), json)
    }
}
