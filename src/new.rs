use std::path::{Path, PathBuf};
use std::{fs, io};

use adit_dweet::internal::DWEET;
use adit_engine::files::has_ending;
use adit_lua::SCRIPT;
use anyhow::{Context, Result, bail};
use clap::Args;

use crate::{kinds, report};

const RESERVED: [&str; 5] = ["adit-sdk", "alloc", "core", "std", "test"];

/// Start a script, a dweet or a plugin from a template
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit new mine && adit play mine.lua\n  adit new tiny --dweet && adit play tiny.js\n  \
                  adit new swirl --plugin && adit play swirl"
)]
pub struct New {
    /// The script's name, to which .lua or .js is added, or the plugin's folder
    name: PathBuf,
    /// Write a Rust crate, with its own copy of the SDK
    #[arg(long)]
    plugin: bool,
    /// Write a dweet
    #[arg(long, conflicts_with = "plugin")]
    dweet: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        let Some(name) = self.name.file_name() else { bail!("'{}' does not end in a name", self.name.display()) };
        let path = self.name.with_file_name(name);
        let kind = match kinds::recognise(&path, None) {
            _ if self.dweet => &DWEET,
            Some(listed) if listed.kind.source.is_some() => listed.kind,
            _ => &SCRIPT,
        };
        let format = kind.source.as_ref().filter(|_| !self.plugin);
        let path = match format {
            Some(format) if !has_ending(&path, format.ending) => path.with_added_extension(format.ending),
            _ => path,
        };
        if path.symlink_metadata().is_ok() {
            bail!("{} already exists", path.display());
        }
        let written = match format {
            None => write_crate(&path, &crate_name(&name.to_string_lossy())),
            Some(format) => write(&path, format.template),
        };
        if written.is_err() {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
        }
        written.with_context(|| format!("cannot write {}", path.display()))?;
        report::remark(format!("wrote {0}; `adit play {0}` shows it, and reloads it when you save", path.display()));
        Ok(())
    }
}

/// Only what is safe in a manifest and in Rust source.
fn crate_name(folder: &str) -> String {
    let words: Vec<&str> =
        folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "effect".into() } else { words.join("-").to_lowercase() }
}

fn write_crate(folder: &Path, name: &str) -> io::Result<()> {
    // Cargo refuses a package whose name starts with a digit, or is that of a dependency.
    let is_usable =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && !RESERVED.contains(&name.replace('_', "-").as_str());
    let package = if is_usable { name.into() } else { format!("plugin-{name}") };
    let fill = |template: &str| {
        template.replace("{package}", &package).replace("{name}", name).replace("{version}", env!("CARGO_PKG_VERSION"))
    };
    write(&folder.join("Cargo.toml"), &fill(include_str!("templates/plugin/Cargo.toml.in")))?;
    write(&folder.join("src/lib.rs"), &fill(include_str!("templates/plugin/lib.rs")))?;
    write(&folder.join(".gitignore"), "/target\n")?;
    write(&folder.join("adit-sdk/Cargo.toml"), &fill(include_str!("templates/plugin/sdk.toml.in")))?;
    adit_sdk::SOURCES.iter().try_for_each(|(file, source)| write(&folder.join("adit-sdk/src").join(file), source))
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, text)
}
