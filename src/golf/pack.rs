//! `pack`: each target has a packer, and they share how the result is written and held against a limit.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use adit_golf_tools::{Compressor, DWEET_LIMIT, JS1K_LIMIT, Program, length, minify_entry, pack, returns_early};
use adit_stage::write_whole;
use anyhow::{Result, bail};
use clap::{ArgGroup, Args};
use serde_json::{Value, json};

use super::pack_cart;
use super::pack_page::{PageOptions, page_report};
use crate::allowance::{Allowance, within};
use crate::overwriting::refuse_to_overwrite;
use crate::report;

/// Of `--time`, with `--js1k`. The rest is for packing.
const SHARE_FOR_MINIFYING: f64 = 0.4;

/// Pack a dweet, so that 194 characters fit in 140, a JS1k entry, a TIC-80 cart, or a self-extracting page
#[derive(Args)]
#[command(after_help = "Examples:\n  adit golf pack mine.js --dweet > packed.js\n  \
                        adit golf pack entry.js --js1k --minify --rename --hash-context -o packed.js\n  \
                        adit golf pack mine.lua --tic --limit 256 -o mine.tic\n  \
                        adit golf pack intro.js --html --limit 4096 -o intro.html")]
#[command(group = ArgGroup::new("target").required(true))]
#[command(group = ArgGroup::new("minified").args(["html", "minify"]))]
pub struct Pack {
    /// A .js file, or a cart for --tic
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
    /// As a web page that inflates the minified script, and runs it
    #[arg(long, group = "target", conflicts_with_all = ["rename", "hash_context"])]
    html: bool,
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
    /// Minify a JS1k entry first
    #[arg(long, conflicts_with_all = ["dweet", "tic", "html"])]
    minify: bool,
    /// When minifying, keep the top-level variables and their names, for other scripts to use
    #[arg(long, requires = "minified")]
    keep_globals: bool,
    /// Rename one-letter variables, other than a, b, c and d
    #[arg(long, conflicts_with = "dweet")]
    rename: bool,
    /// Shorten the members of the 2D context in this variable [default: c]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "c", conflicts_with = "dweet")]
    hash_context: Option<String>,
    #[command(flatten)]
    page: PageOptions,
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
            self.must_have_outlet(json)?;
            let (cart, fields) =
                pack_cart::packed(&self.file, self.allowance, Duration::from_secs_f64(self.time), json)?;
            return self.write(&cart, json.then_some(fields)).map(|()| self.fits(cart.len(), None));
        }
        let program = Program::read_javascript(&self.file, self.allowance.dweet_settings())?;
        match () {
            _ if self.html => self.page(&program, deadline, json),
            _ if self.js1k => self.entry(&program, deadline, json),
            _ => self.dweet(&program, json),
        }
    }

    fn page(&self, program: &Program, deadline: Instant, json: bool) -> Result<bool> {
        self.must_have_outlet(json)?;
        let page = self.page.pack(program, self.keep_globals, self.allowance.dweet_settings(), deadline)?;
        self.write(&page.bytes, json.then(|| page_report(&page)))?;
        self.page.remark_on(&page, program);
        Ok(self.fits(page.bytes.len(), None))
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
        let settings = self.allowance.dweet_settings();
        let mut input = program.clone();
        if self.minify {
            let share = Duration::from_secs_f64(self.time * SHARE_FOR_MINIFYING);
            let minified = minify_entry(program, self.keep_globals, settings, Instant::now() + share)?;
            report::remark(minified.remark);
            input.text = minified.code;
        }
        let compressed = compressor.run_and_compare(&input, settings, deadline)?;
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
            None => self.must_have_outlet(false).and_then(|()| report::bytes(bytes))?,
        }
        json_report.map_or(Ok(()), report::result)
    }

    /// For a result that is not text. It is best asked before a long search.
    fn must_have_outlet(&self, json: bool) -> Result<()> {
        if self.output.is_none() && !json && io::stdout().is_terminal() {
            bail!("the result is not text, so it needs -o or a pipe");
        }
        Ok(())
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
