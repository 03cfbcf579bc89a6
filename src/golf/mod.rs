//! `adit golf`.

mod check;
mod count;
mod diff;
mod lua_file;
mod options;
mod pack;
mod pack_cart;
mod pack_page;
mod port;
mod search;
mod shrink;
mod table;
mod unpack;

use anyhow::Result;
use clap::{Args, Subcommand};
pub use lua_file::Conditions;
pub use pack_page::Place;
pub use shrink::for_editor;

/// Check, search, port and bake formulas; compare, shrink and pack dweets, carts, JS1k entries and pages
#[derive(Args)]
#[command(after_help = "A formula is JS text, lua: and Lua text, or a .js or .lua file.\n\n\
                        Example:\n  adit golf check 'j>9&j<14' 'j%14>9'")]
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
    Count(count::Count),
    Diff(diff::Diff),
    Shrink(shrink::Shrink),
    Pack(pack::Pack),
    Unpack(unpack::Unpack),
}

impl Golf {
    /// Whether it agrees, or fits.
    pub fn run(self) -> Result<bool> {
        match self.command {
            Command::Check(check) => check.run(self.json),
            Command::Search(search) => search.run(self.json),
            Command::Port(port) => port.run(self.json).map(|()| true),
            Command::Table(table) => table.run(self.json).map(|()| true),
            Command::Count(count) => count.run(self.json).map(|()| true),
            Command::Diff(diff) => diff.run(self.json),
            Command::Shrink(shrink) => shrink.run(self.json).map(|()| true),
            Command::Pack(pack) => pack.run(self.json),
            Command::Unpack(unpack) => unpack.run(self.json).map(|()| true),
        }
    }
}
