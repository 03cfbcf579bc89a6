use std::path::PathBuf;

use adit_golf_tools::{Program, unpack};
use anyhow::Result;
use clap::Args;

use super::pack::code_report;
use crate::allowance::Allowance;
use crate::report;

/// Print the program inside a packed one
#[derive(Args)]
#[command(after_help = "Example:\n  adit golf unpack packed.js")]
pub struct Unpack {
    /// A .js file
    file: PathBuf,
    #[command(flatten)]
    allowance: Allowance,
}

impl Unpack {
    pub fn run(self, json: bool) -> Result<()> {
        let program = Program::read_javascript(&self.file, self.allowance.dweet_settings())?;
        let inner = unpack(&program, self.allowance.dweet_settings())?;
        if inner.is_none() {
            report::remark(format!("{} is not packed, so it is unchanged", program.name));
        }
        print(inner.as_deref().unwrap_or(program.text.trim()), json)
    }
}

fn print(code: &str, json: bool) -> Result<()> {
    if json { report::result(code_report(code)) } else { report::result(code) }
}
