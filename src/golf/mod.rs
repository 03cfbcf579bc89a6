//! `adit golf`.

mod check;
mod diff;
mod options;
mod pack;
mod port;
mod search;
mod shrink;
mod table;

use std::process::ExitCode;

use adit_golf::internal::Error;
use anyhow::Result;
use clap::{Args, Subcommand};

use crate::report;

/// As in diff(1).
const DISAGREEMENT: u8 = 1;

/// Check, search, port and bake formulas; compare, shrink and pack dweets
#[derive(Args)]
#[command(after_help = "A formula is JS text, lua: and Lua text, or a .js or .lua file.")]
pub struct Golf {
    #[command(subcommand)]
    command: Command,
    /// Report as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Search(search::Search),
    Port(port::Port),
    Table(table::Table),
    Count(pack::Count),
    Diff(diff::Diff),
    Shrink(shrink::Shrink),
    Pack(pack::Pack),
    Unpack(pack::Unpack),
}

impl Golf {
    pub fn run(self) -> Result<ExitCode> {
        let agrees = match self.command {
            Command::Check(check) => check.run(self.json),
            Command::Search(search) => search.run(self.json),
            Command::Port(port) => port.run(self.json).map(|()| true),
            Command::Table(table) => table.run(self.json).map(|()| true),
            Command::Count(count) => count.run(self.json).map(|()| true),
            Command::Diff(diff) => diff.run(self.json),
            Command::Shrink(shrink) => shrink.run(self.json).map(|()| true),
            Command::Pack(pack) => pack.run(self.json),
            Command::Unpack(unpack) => unpack.run(self.json).map(|()| true),
        };
        match agrees {
            Ok(true) => return Ok(ExitCode::SUCCESS),
            Ok(false) => {}
            Err(error) if matches!(error.downcast_ref(), Some(Error::Misfit(_))) => {
                report::trouble(&error, self.json);
            }
            Err(error) => return Err(error),
        }
        Ok(ExitCode::from(DISAGREEMENT))
    }
}
