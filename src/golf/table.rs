use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use adit_golf_tools::{self as golf, Cell, Sides, bake};
use adit_stage::write_whole;
use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::options::{Ranges, source};
use crate::overwriting::refuse_to_overwrite;
use crate::report;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Raw,
    C,
    Rust,
    Lua,
    Z80,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rounding {
    /// Halves go up, as with JS's Math.round
    Nearest,
    Floor,
    /// Towards zero
    Trunc,
}

/// Bake a formula over whole-number ranges into bytes or words
#[derive(Args)]
#[command(after_help = "The last --var runs fastest, and a formula's several values lie side by side.\n\n\
                        Example:\n  adit golf table '127*S(i*Math.PI/128)' --var i=0..255 --name SINE -o sine.asm")]
pub struct Table {
    /// A formula
    #[arg(allow_hyphen_values = true)]
    a: String,
    #[command(flatten)]
    ranges: Ranges,
    /// u8, i8, u16 or i16; words are little-endian [default: u8, or i8 if a value is negative]
    #[arg(long = "type", value_name = "TYPE")]
    cell: Option<Cell>,
    /// What becomes of a fraction
    #[arg(long, default_value = "nearest")]
    round: Rounding,
    /// What to write [default: by the ending of OUT, or c without one]
    #[arg(long, alias = "to")]
    format: Option<Format>,
    /// The table's name in source
    #[arg(long, default_value = "TABLE")]
    name: String,
    /// Write here, and not to stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Table {
    pub fn run(self, json: bool) -> Result<()> {
        if let Some(output) = &self.output {
            refuse_to_overwrite(output, self.ranges.files(&[&self.a]))?;
        }
        let rounding = match self.round {
            Rounding::Nearest => golf::Rounding::Nearest,
            Rounding::Floor => golf::Rounding::Floor,
            Rounding::Trunc => golf::Rounding::Trunc,
        };
        let ending =
            self.output.as_ref().map(|path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
        let format = match (self.format, ending.as_deref()) {
            (Some(Format::C), _) | (None, None | Some("c" | "h")) => golf::Format::C,
            (Some(Format::Rust), _) | (None, Some("rs")) => golf::Format::Rust,
            (Some(Format::Lua), _) | (None, Some("lua")) => golf::Format::Lua,
            (Some(Format::Z80), _) | (None, Some("asm" | "z80" | "s" | "inc")) => golf::Format::Z80,
            (Some(Format::Raw) | None, _) => golf::Format::Raw,
        };
        let baked = bake(&source(&self.a)?, &self.ranges.domain()?, self.cell, rounding)?;
        let bytes = baked.written(format, &self.name)?;
        match &self.output {
            Some(path) => write_whole(path, |mut file| file.write_all(&bytes))?,
            None if json => {}
            None if format == golf::Format::Raw && io::stdout().is_terminal() => bail!("raw bytes need -o or a pipe"),
            None => report::bytes(&bytes)?,
        }
        if let Some(caveat) = &baked.caveat {
            report::remark(format!("warning: {}", caveat.describe(Sides::Unnamed)));
        }
        let least = baked.entries.iter().min();
        let most = baked.entries.iter().max();
        let count = baked.entries.len();
        let cell = baked.cell.name();
        let error = baked.rounding_error;
        if json {
            let values = self.output.is_none().then_some(&baked.entries);
            return report::result(
                json!({ "entries": count, "type": cell, "min": least, "max": most, "rounding_error": error, "values": values }),
            );
        }
        let least = least.unwrap_or(&0);
        let most = most.unwrap_or(&0);
        report::remark(format!(
            "{count} {cell} entries {}, from {least} to {most}; rounding moved them by at most {error:.3}",
            baked.layout
        ));
        Ok(())
    }
}
