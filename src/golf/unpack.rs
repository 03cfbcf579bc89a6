use std::path::{Path, PathBuf};

use adit_golf_tools::{Program, unpack, unpack_page};
use anyhow::{Result, bail};
use clap::Args;

use super::lua_file::{is_lua, read_cart};
use super::pack::code_report;
use crate::allowance::Allowance;
use crate::report;

/// Print the program inside a packed one
#[derive(Args)]
#[command(after_help = "Examples:\n  adit golf unpack packed.js\n  adit golf unpack packed.tic")]
pub struct Unpack {
    /// A .js file, a cart, or a page that pack --html wrote
    file: PathBuf,
    #[command(flatten)]
    allowance: Allowance,
}

impl Unpack {
    pub fn run(self, json: bool) -> Result<()> {
        if is_lua(&self.file) {
            return print_cart(&self.file, json);
        }
        if let Some(code) = unpack_page(&self.file)? {
            return print(&code, json);
        }
        let program = Program::read_javascript(&self.file, self.allowance.dweet_settings())?;
        let inner = unpack(&program, self.allowance.dweet_settings())?;
        if inner.is_none() {
            report::remark(format!("{} is not packed, so it is unchanged", program.name));
        }
        print(inner.as_deref().unwrap_or(program.text.trim()), json)
    }
}

fn print_cart(path: &Path, json: bool) -> Result<()> {
    let Some(cart) = read_cart(path, false)? else { bail!("{} is a script, and those are not packed", path.display()) };
    // Its strings may hold any bytes.
    if json { print(&String::from_utf8_lossy(&cart.code), json) } else { report::bytes(&cart.project()) }
}

fn print(code: &str, json: bool) -> Result<()> {
    if json { report::result(code_report(code)) } else { report::result(code) }
}
