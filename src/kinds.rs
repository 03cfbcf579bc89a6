//! The kinds of effect, and which of them an EFFECT on the command line means.

use std::path::{Path, PathBuf};

use adit_dweet::internal::{DWEET, JS1K_ENTRY};
use adit_engine::effect::{Candidate, Kind, SourceFormat, Spec};
use adit_engine::error::{Error, suggest};
use adit_engine::files::{FileSource, has_ending};
use adit_lua::SCRIPT;
use adit_plugin::{Catalog, Group, PLUGIN, is_crate};
use adit_stage::Disk;
use adit_tic::{CART, PACKED_CART};

use crate::builtins::builtins;
use crate::estimates::{Estimator, entry_size, exported_size};

pub struct Listed {
    pub kind: &'static Kind,
    /// For the editor's status line. It is listed here, since no host may import the packers.
    pub packed_size: Option<Estimator>,
}

/// The first that recognises a file, or has an effect of a name, gets it.
pub static KINDS: [Listed; 6] = [
    Listed { kind: &PLUGIN, packed_size: None },
    Listed { kind: &CART, packed_size: None },
    Listed { kind: &SCRIPT, packed_size: Some(exported_size) },
    Listed { kind: &PACKED_CART, packed_size: None },
    Listed { kind: &JS1K_ENTRY, packed_size: Some(entry_size) },
    Listed { kind: &DWEET, packed_size: None },
];

pub fn all() -> impl Iterator<Item = &'static Kind> {
    KINDS.iter().map(|listed| listed.kind)
}

/// An effect that has only a name gets its kind in the runner, where plugins can be asked.
pub fn of(spec: &Spec) -> Option<&'static Kind> {
    all().find(|kind| spec.kind.as_deref() == Some(kind.name))
}

/// `flag` is the name of the kind that a flag asks for.
pub fn recognise(path: &Path, flag: Option<&str>) -> Option<&'static Listed> {
    let file = Candidate { path, flag, read: &|request| request.read(&Disk) };
    KINDS.iter().find(|listed| file.is_of(listed.kind))
}

/// What an EFFECT on the command line means, given the names of the built-in ones.
pub fn find(effect: &Path, flag: Option<&str>, plugins: &[PathBuf], built_in: &[String]) -> Result<Spec, Error> {
    check_plugins(plugins)?;
    let refuse = |why: &str| Err(Error::new(why).in_file(effect.display()));
    let Some(name) = effect.to_str() else { return refuse("the path is not valid Unicode") };
    if let Some(listed) = recognise(effect, flag).filter(|_| effect.exists()) {
        return Ok(file_spec(effect, listed.kind, flag, plugins));
    }
    if let Some(name) = built_in.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(named_spec(name, plugins));
    }
    let has_ending = effect.extension().is_some_and(|ending| !ending.is_empty());
    if !has_ending && effect.is_relative() {
        for format in all().filter_map(|kind| kind.source.as_ref()) {
            let path = Disk.find_in_any_case(Path::new(""), &format!("{name}.{}", format.ending));
            if let Some(listed) = recognise(&path, flag).filter(|_| path.is_file()) {
                return Ok(file_spec(&path, listed.kind, flag, plugins));
            }
        }
    }
    if !has_ending && !plugins.is_empty() {
        Ok(named_spec(name, plugins))
    } else if let Some(script) = Some(effect.join("demo.lua")).filter(|script| script.is_file()) {
        refuse(&format!("this is a folder; did you mean '{}'?", script.display()))
    } else if effect.exists() {
        refuse(&format!(
            "an effect is {}",
            [descriptions(true), vec!["a demo's .zip"], descriptions(false).into_iter().rev().collect()]
                .concat()
                .join(", ")
        ))
    } else if has_ending {
        refuse("no such file")
    } else {
        refuse(&format!("no such file or built-in effect{}", suggest(name, built_in)))
    }
}

/// The effect of a file for the editor, which need not exist yet.
pub fn find_editable(
    path: &Path,
    flag: Option<&str>,
    plugins: &[PathBuf],
) -> Result<(Spec, &'static Listed, &'static SourceFormat), Error> {
    check_plugins(plugins)?;
    if let Some(listed) = recognise(path, flag).filter(|_| path.to_str().is_some())
        && let Some(format) = &listed.kind.source
    {
        return Ok((file_spec(path, listed.kind, flag, plugins), listed, format));
    }
    let why = match recognise(path, flag).filter(|_| has_ending(path, "tic")) {
        Some(_) => {
            "this can be played, but the editor takes only a cart's text, as TIC-80 saves it in a .lua file".into()
        }
        None => format!("the editor takes {}", descriptions(true).join(" or ")),
    };
    Err(Error::new(why).in_file(path.display()))
}

/// Of the kinds that are written as one text, or of the others.
fn descriptions(are_text: bool) -> Vec<&'static str> {
    all().filter(|kind| !kind.needs_flag && kind.source.is_some() == are_text).map(|kind| kind.description).collect()
}

fn file_spec(path: &Path, kind: &Kind, flag: Option<&str>, plugins: &[PathBuf]) -> Spec {
    let mut spec = named_spec(&path.display().to_string(), plugins);
    spec.path = Some(path.into());
    spec.kind = Some(kind.name.into());
    spec.kind_follows_text = flag.is_none() && kind.source.is_some();
    if is_crate(path) {
        spec.unbuilt.insert(0, path.into());
    }
    spec
}

pub fn named_spec(name: &str, plugins: &[PathBuf]) -> Spec {
    let unbuilt = plugins.iter().filter(|path| is_crate(path)).cloned().collect();
    Spec { name: name.into(), plugins: plugins.into(), unbuilt, ..Spec::default() }
}

fn check_plugins(plugins: &[PathBuf]) -> Result<(), Error> {
    let is_usable = |path: &&PathBuf| path.to_str().is_some() && (path.is_file() || is_crate(path));
    let Some(path) = plugins.iter().find(|path| !is_usable(path)) else { return Ok(()) };
    let why = if path.exists() { "a plugin is a library, or a folder with a Cargo.toml" } else { "no such file" };
    Err(Error::new(why).in_file(path.display()))
}

/// Each built-in name in a group, and what it shows.
pub fn entries(group: Group) -> Vec<(String, String)> {
    let builtins = builtins();
    let summary = |name: &str| {
        let of_kind = |kind: &Kind| {
            let format = kind.source.as_ref()?;
            let path = format!("{}{name}.{}", group.folder(), format.ending);
            let text = builtins.script(&path)?;
            let file = Candidate { path: path.as_ref(), flag: None, read: &|_| Ok(Some(text.as_bytes().into())) };
            file.is_of(kind).then(|| (format.summary)(text))
        };
        all().find_map(of_kind).unwrap_or_default()
    };
    let scripts = builtins.scripts_in(group.folder()).map(|(name, _)| (name.to_owned(), summary(name)));
    let catalog = Catalog::of(builtins.native);
    let native = catalog.entries(group).map(|(name, about)| (name.to_owned(), about.to_owned()));
    let mut entries: Vec<_> = scripts.chain(native).collect();
    entries.sort();
    entries
}
