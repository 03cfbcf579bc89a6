//! `adit export`: a demo to hand in, or an entry for JS1k.

mod js1k;
mod whole;

use std::path::PathBuf;

use adit_engine::files::has_ending;
use anyhow::{Result, bail};
use clap::Args;

use crate::allowance::within;
use crate::options::{Options, seconds};

/// Hand a demo in: as a zip of its files, as one program, or as a JS1k entry
#[derive(Args)]
#[command(after_help = "Examples:\n  \
                        adit export demo.lua -o demo.zip            for `adit play demo.zip`\n  \
                        adit export demo.lua --exe -o demo          needs no adit and no files\n  \
                        adit export demo.lua --exe -o compo.zip --include FILE_ID.DIZ\n  \
                        adit export tunnel-1k --js1k -o entry.js")]
#[command(mut_arg("js1k", |flag| {
    flag.help("Turn a script that draws a tunnel into a JS1k entry")
}))]
#[command(mut_arg("size", |flag| flag.help("The size at which it is tried [default: 320x180, or 960x540 for --js1k]")))]
pub struct Export {
    /// A .lua script, or a built-in one's name. A zip or a program may hold any effect that `play` takes
    script: PathBuf,
    /// A .zip, a program's name for --exe, or a .js for --js1k, beside which a page that plays it is written
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write one program, which plays the demo once, fullscreen. If OUT is a .zip, the program is in it
    #[arg(long)]
    exe: bool,
    /// Build the program on another system's adit
    #[arg(long, value_name = "PATH", requires = "exe")]
    runtime: Option<PathBuf>,
    /// Add a file or a folder that the demo neither opens nor names; may be repeated
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Play it only this far, to see which files it opens [default: to its end]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    to: Option<f64>,
    /// The bytes to stay within, such as 65536, 64k or 16M. Past them the file is written, and the status is 1 [default: 1024 for --js1k]
    #[arg(long, value_name = "N", value_parser = bytes)]
    limit: Option<usize>,
    /// How far a JS1k entry's pictures may be from the script's: 0 is the same, and 1 is as far as a blank one
    /// [default: 0.15]
    #[arg(long, requires = "js1k", value_parser = |text: &str| within(text, 0.0, 1e3))]
    tolerance: Option<f64>,
    #[command(flatten)]
    options: Options,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    let in_units = |letters: [char; 2], unit| Some((text.strip_suffix(letters)?, unit));
    let (count, unit) = in_units(['k', 'K'], 1 << 10).or(in_units(['m', 'M'], 1 << 20)).unwrap_or((text, 1));
    count.parse().ok().and_then(|count: usize| count.checked_mul(unit)).ok_or("write it as 65536, 64k or 16M")
}

impl Export {
    /// Whether it fits.
    pub fn run(self) -> Result<bool> {
        match has_ending(&self.output, "zip") {
            // Beside a zip or a program, the flag says what kind of effect a .js file is.
            false if self.options.js1k && !self.exe => self.write_js1k(),
            true if self.options.js1k && !has_ending(&self.script, "js") => self.write_js1k(),
            false if !self.exe => bail!("{}: the output ends in .zip, or needs --exe or --js1k", self.output.display()),
            _ => self.write_whole_demo(),
        }
    }
}
