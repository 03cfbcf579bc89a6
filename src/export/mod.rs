//! `adit export`: a demo to hand in, or a script as JavaScript.

mod compiled;
mod player;
mod whole;

use std::path::PathBuf;

use adit_engine::files::has_ending;
use adit_golf_tools::ExportTarget;
use anyhow::{Result, bail};
use clap::{ArgGroup, Args};

use crate::allowance::within;
use crate::golf::Place;
use crate::options::{Options, seconds};

/// Hand a demo in: as a zip of its files, as one program, or compiled to a JS1k entry, a web page or a dweet
#[derive(Args)]
#[command(after_help = "Examples:\n  \
                        adit export demo.lua -o demo.zip            for `adit play demo.zip`\n  \
                        adit export demo.lua --exe -o demo          needs no adit and no files\n  \
                        adit export demo.lua --exe -o compo.zip --include FILE_ID.DIZ\n  \
                        adit export tunnel-1k --js1k -o entry.js\n  \
                        adit export light-tunnel --html --limit 4k -o intro.html")]
#[command(group = ArgGroup::new("compiled").args(["js1k", "html", "dweet"]))]
#[command(mut_arg("js1k", |flag| {
    flag.help("Compile a script to a JS1k entry")
}))]
#[command(mut_arg("size", |flag| flag.help("The size at which it is tried [default: 320x180, or 960x540 for --js1k and --html]")))]
pub struct Export {
    /// A .lua script, or a built-in one's name. A zip or a program may hold any effect that `play` takes
    script: PathBuf,
    /// A .zip, a program's name for --exe, an .html, or a .js for --dweet and --js1k. Beside a JS1k entry, a page that
    /// plays it is written
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write one program, which plays the demo once, fullscreen. If OUT is a .zip, the program is in it
    #[arg(long)]
    exe: bool,
    /// Compile a script to one self-extracting web page
    #[arg(long, conflicts_with_all = ["exe", "include", "to"])]
    html: bool,
    /// Where the page must work. The narrower that is, the shorter its stub [default: anywhere]
    #[arg(long, value_name = "PLACE", requires = "html")]
    from: Option<Place>,
    /// Compile a script to a dweet
    #[arg(long, conflicts_with_all = ["exe", "include", "to"])]
    dweet: bool,
    /// Build the program on another system's adit
    #[arg(long, value_name = "PATH", requires = "exe")]
    runtime: Option<PathBuf>,
    /// Add a file or a folder that the demo neither opens nor names; may be repeated
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Play it only this far, to see which files it opens [default: to its end]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    to: Option<f64>,
    /// The bytes to stay within, such as 65536, 64k or 16M. Past them the file is written, and the status is 1 [default: 1024 for --js1k, and 140 characters for --dweet]
    #[arg(long, value_name = "N", value_parser = bytes)]
    limit: Option<usize>,
    /// How far a compiled script's pictures may be from the script's: 0 is the same, and a blank one is 1 or more
    /// [default: 0.15]
    #[arg(long, requires = "compiled", value_parser = |text: &str| within(text, 0.0, 1e3))]
    tolerance: Option<f64>,
    /// How long to search for a smaller one, at most [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "compiled", value_parser = |text: &str| within(text, 0.0, 1e7))]
    time: Option<f64>,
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
            _ if self.html => self.write_compiled(ExportTarget::Page),
            _ if self.dweet => self.write_compiled(ExportTarget::Dweet),
            // Beside a zip or a program, the flag says what kind of effect a .js file is.
            false if self.options.js1k && !self.exe => self.write_compiled(ExportTarget::Js1k),
            true if self.options.js1k && !has_ending(&self.script, "js") => self.write_compiled(ExportTarget::Js1k),
            false if !self.exe => {
                bail!("{}: the output ends in .zip, or needs --exe, --js1k, --html or --dweet", self.output.display())
            }
            _ => self.write_whole_demo(),
        }
    }
}
