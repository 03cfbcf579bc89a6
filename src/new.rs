use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::report;

/// Start a script from a template
#[derive(Args)]
#[command(after_help = "Example:\n  adit new mine && adit play mine.lua")]
pub struct New {
    /// The script's name; .lua is added
    name: PathBuf,
}

impl New {
    pub fn run(self) -> Result<()> {
        if self.name.file_name().is_none() || self.name.to_string_lossy().ends_with(std::path::is_separator) {
            bail!("'{}' does not end in a name", self.name.display());
        }
        let has_ending = self.name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("lua"));
        let path = if has_ending { self.name } else { self.name.with_added_extension("lua") };
        if path.symlink_metadata().is_ok() {
            bail!("{} already exists", path.display());
        }
        create(&path, include_str!("templates/script.lua"))
            .with_context(|| format!("cannot write {}", path.display()))?;
        report::remark(format!("wrote {}; `adit play` shows it, and reloads it when you save", path.display()));
        Ok(())
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.or_else(|error| fs::remove_file(path).and(Err(error)))
}
