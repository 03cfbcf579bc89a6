//! `pack`: each target has a packer, and they share how the result is written and held against a limit.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use adit_golf_tools::{Compressor, DWEET_LIMIT, JS1K_LIMIT, Program, length, pack, returns_early};
use adit_stage::write_whole;
use anyhow::{Result, bail};
use clap::{ArgGroup, Args};
use serde_json::{Value, json};

use super::pack_cart;
use crate::allowance::{Allowance, within};
use crate::overwriting::refuse_to_overwrite;
use crate::report;

/// Pack a dweet, so that 194 characters fit in 140, or a JS1k entry
#[derive(Args)]
#[command(after_help = "Examples:\n  adit golf pack mine.js --dweet > packed.js\n  \
                        adit golf pack entry.js --js1k --rename --hash-context -o packed.js")]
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
    /// For TIC-80: a .tic cart with deflated code, from a .lua or .tic one
    #[arg(long, group = "target", conflicts_with_all = ["rename", "hash_context"])]
    tic: bool,
    /// Write the result to this file, and not to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The size to fit. Past it the result is still written, and the status is 1 [default: 140 characters for
    /// --dweet, 1024 bytes for --js1k, else none]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Stop searching after about this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0, value_parser = |text: &str| within(text, 0.0, 1e7))]
    time: f64,
    /// Rename one-letter variables, other than a, b, c and d
    #[arg(long, conflicts_with = "dweet")]
    rename: bool,
    /// Shorten the members of the 2D context in this variable [default: c]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "c", conflicts_with = "dweet")]
    hash_context: Option<String>,
    #[command(flatten)]
    allowance: Allowance,
}

/// The fields of `--json` for a result that is text.
pub(super) fn code_report(code: &str) -> Value {
    json!({ "code": code, "length": length(code), "bytes": code.len() })
}

impl Pack {
    /// Whether it fits.
    pub fn run(self, json: bool) -> Result<bool> {
        let deadline = Instant::now() + Duration::from_secs_f64(self.time);
        if let Some(output) = &self.output {
            refuse_to_overwrite(output, [&self.file])?;
        }
        if self.tic {
            let (cart, fields) =
                pack_cart::packed(&self.file, self.allowance, Duration::from_secs_f64(self.time), json)?;
            return self.write(&cart, json.then_some(fields)).map(|()| self.fits(cart.len(), None));
        }
        let program = Program::read_javascript(&self.file, self.allowance.dweet_settings())?;
        if self.js1k { self.entry(&program, deadline, json) } else { self.dweet(&program, json) }
    }

    fn dweet(&self, program: &Program, json: bool) -> Result<bool> {
        let plain = program.text.trim();
        let packed = pack(program, self.allowance.dweet_settings())?;
        let text = packed.as_deref().unwrap_or(plain);
        self.write_text(text, "\n", json)?;
        report::remark(match packed {
            Some(_) => format!("from {} characters to {}", length(plain), length(text)),
            None => "packing would not make it shorter, so it is unchanged".into(),
        });
        if text != plain && returns_early(plain)? {
            report::remark(
                "warning: with its `return`, it plays packed only where it is unpacked first, as on Dwitter",
            );
        }
        Ok(self.fits(length(text), Some(("Dwitter's", DWEET_LIMIT))))
    }

    fn entry(&self, program: &Program, deadline: Instant, json: bool) -> Result<bool> {
        let compressor = Compressor { renames: self.rename, context: self.hash_context.clone(), is_quick: false };
        let compressed = compressor.run_and_compare(program, self.allowance.dweet_settings(), deadline)?;
        let plain = &program.text;
        let packed = &compressed.packed;
        self.write_text(packed, if io::stdout().is_terminal() { "\n" } else { "" }, json)?;
        match &compressed.note {
            Some(note) => report::remark(note),
            None if packed == plain => report::remark("packing would not make it shorter, so it is unchanged"),
            None => {}
        }
        if packed != plain {
            report::remark(format!("from {} bytes to {}", plain.len(), packed.len()));
        }
        Ok(self.fits(packed.len(), Some(("JS1k's", JS1K_LIMIT))))
    }

    /// A file holds the text alone, and on stdout `end` follows it.
    fn write_text(&self, text: &str, end: &str, json: bool) -> Result<()> {
        match self.output.is_some() || json {
            true => self.write(text.as_bytes(), json.then(|| code_report(text))),
            false => report::bytes(format!("{text}{end}").as_bytes()),
        }
    }

    /// To `-o`, or else to stdout unless a JSON report takes that.
    fn write(&self, bytes: &[u8], json_report: Option<Value>) -> Result<()> {
        match &self.output {
            Some(path) => write_whole(path, |mut file| file.write_all(bytes))?,
            None if json_report.is_some() => {}
            None if io::stdout().is_terminal() => bail!("the result is not text, so it needs -o or a pipe"),
            None => report::bytes(bytes)?,
        }
        json_report.map_or(Ok(()), report::result)
    }

    /// Says by how much a size is over `--limit`, or else over the usual limit, which comes with its owner's name.
    fn fits(&self, size: usize, usual: Option<(&str, usize)>) -> bool {
        let Some((whose, limit)) = self.limit.map(|limit| ("the limit of", limit)).or(usual) else { return true };
        if size > limit {
            report::remark(format!("that is {} more than {whose} {limit}", size - limit));
        }
        size <= limit
    }
}
