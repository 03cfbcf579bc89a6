use std::path::{Path, PathBuf};
use std::{fs, io};

use adit_dweet::internal::DWEET;
use adit_engine::files::has_ending;
use adit_lua::SCRIPT;
use adit_tic::CART;
use anyhow::{Context, Result, bail};
use clap::Args;

use crate::builtins::builtins;
use crate::{kinds, report};

const RESERVED: [&str; 5] = ["adit-sdk", "alloc", "core", "std", "test"];
/// The main script is first.
const DEMO: [(&str, &str); 5] = [
    ("demo.lua", include_str!("templates/demo/demo.lua")),
    ("music.lua", include_str!("templates/demo/music.lua")),
    ("scenes/intro.lua", include_str!("templates/demo/scenes/intro.lua")),
    ("scenes/ride.lua", include_str!("templates/demo/scenes/ride.lua")),
    ("scenes/credits.lua", include_str!("templates/demo/scenes/credits.lua")),
];
/// Each with the built-in file that it is a copy of.
const DEMO_ASSETS: [(&str, &str); 3] = [
    ("logo.png", "deep-shaft/logo.png"),
    ("heading.ttf", "deep-shaft/pit-prop.ttf"),
    ("crystal.obj", "deep-shaft/crystal.obj"),
];

/// Start a script, a demo, a dweet, a cart or a plugin from a template
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit new mine && adit play mine.lua\n  adit new entry --demo && adit play entry/demo.lua\n  \
                  adit new tiny --dweet && adit play tiny.js\n  \
                  adit new swirl --plugin && adit play swirl"
)]
pub struct New {
    /// The script's name, to which .lua or .js is added, or the folder of a demo or a plugin
    name: PathBuf,
    /// Write a Rust crate, with its own copy of the SDK
    #[arg(long)]
    plugin: bool,
    /// Write a dweet
    #[arg(long, conflicts_with = "plugin")]
    dweet: bool,
    /// Write a TIC-80 cart
    #[arg(long, conflicts_with_all = ["plugin", "dweet", "demo"])]
    tic: bool,
    /// Write a small demo, with scenes, music, a logo, a font and a mesh
    #[arg(long, conflicts_with_all = ["plugin", "dweet"])]
    demo: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        let Some(name) = self.name.file_name() else { bail!("'{}' does not end in a name", self.name.display()) };
        let path = self.name.with_file_name(name);
        let kind = match kinds::recognise(&path, None) {
            _ if self.dweet => &DWEET,
            _ if self.tic => &CART,
            Some(listed) if listed.kind.source.is_some() => listed.kind,
            _ => &SCRIPT,
        };
        let format = kind.source.as_ref().filter(|_| !self.plugin && !self.demo);
        let path = match format {
            Some(format) if !has_ending(&path, format.ending) => path.with_added_extension(format.ending),
            _ => path,
        };
        if adit_system::is_reserved(&name.to_string_lossy()) {
            bail!("{}: Windows allows no file of that name", path.display());
        } else if path.symlink_metadata().is_ok() {
            bail!("{} already exists", path.display());
        }
        let written = match format {
            None if self.demo => write_demo(&path),
            None => write_crate(&path, &crate_name(&name.to_string_lossy())),
            Some(format) => write(&path, format.template),
        };
        if written.is_err() {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
        }
        written.with_context(|| format!("cannot write {}", path.display()))?;
        let effect = if self.demo { path.join(DEMO[0].0) } else { path.clone() };
        let [path, effect] = [&path, &effect].map(|path| path.display().to_string());
        let effect = if effect.contains(' ') { format!("\"{effect}\"") } else { effect };
        report::remark(format!("wrote {path}; `adit play {effect}` shows it, and reloads it when you save"));
        Ok(())
    }
}

fn write_demo(folder: &Path) -> io::Result<()> {
    DEMO.iter().try_for_each(|(name, text)| write(&folder.join(name), text))?;
    DEMO_ASSETS.iter().try_for_each(|(name, original)| {
        fs::write(folder.join(name), builtins().file(original).ok_or(io::ErrorKind::NotFound)?)
    })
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
