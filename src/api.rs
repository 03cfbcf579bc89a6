use adit_lua::{definitions, reference};
use anyhow::Result;
use clap::Args;

use crate::report;

/// Print the Lua reference
#[derive(Args)]
#[command(after_help = "Example:\n  adit api --definitions > adit.d.lua")]
pub struct Api {
    /// Print definitions for lua-language-server instead
    #[arg(long)]
    definitions: bool,
}

impl Api {
    pub fn run(self) -> Result<()> {
        report::result(if self.definitions { definitions() } else { reference() }.trim_end())
    }
}
