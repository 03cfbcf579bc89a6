//! Which effect to run.

use std::path::{Path, PathBuf};

use adit_sdk::abi;
use serde::{Deserialize, Serialize};

use super::files::Wanted;
use super::{Problem, suggest};

const LIBRARY_ENDINGS: [&str; 3] = ["so", "dylib", "dll"];

/// What the binary carries.
pub struct Builtins {
    /// Each script's path under `scripts/`, and its source.
    pub scripts: Vec<(&'static str, &'static str)>,
    pub native: &'static abi::Entry,
}

impl Builtins {
    pub fn script(&self, path: &str) -> Option<&'static str> {
        self.scripts.iter().find(|(known, _)| known.eq_ignore_ascii_case(path)).map(|&(_, source)| source)
    }

    /// The name and source of each script directly in `folder`, which is empty or ends in a slash.
    pub fn scripts_in(&self, folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let named =
            move |&(path, source): &(&'static str, _)| Some((path.strip_prefix(folder)?.rsplit_once('.')?.0, source));
        self.scripts.iter().filter_map(named).filter(|(name, _)| !name.contains('/'))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spec {
    /// What messages call it.
    pub name: String,
    pub(crate) main: Main,
    plugins: Vec<PathBuf>,
    /// A `.js` file is a JS1k entry, and not a dweet.
    pub is_entry: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Main {
    /// A plugin's effect, or a built-in one.
    Named(String),
    Script(PathBuf),
    Dweet(PathBuf),
    /// A library, or its crate's folder until that is built.
    Library(PathBuf),
}

impl Spec {
    /// What an EFFECT on the command line means, given the names of the built-in ones.
    pub fn find(effect: &Path, plugins: &[PathBuf], builtin: &[String]) -> Result<Self, Problem> {
        check_plugins(plugins)?;
        let main = find_main(effect, !plugins.is_empty(), builtin)
            .map_err(|why| Problem::new(why).in_file(effect.display()))?;
        let name = match &main {
            Main::Named(name) => name.clone(),
            Main::Script(path) | Main::Dweet(path) | Main::Library(path) => path.display().to_string(),
        };
        Ok(Self { name, main, plugins: plugins.into(), is_entry: false })
    }

    /// The effect of a script's or a dweet's file, which need not exist yet.
    pub fn of_source(path: &Path, plugins: &[PathBuf]) -> Result<Self, Problem> {
        check_plugins(plugins)?;
        let main = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "lua" if path.to_str().is_some() => Main::Script(path.into()),
            "js" if path.to_str().is_some() => Main::Dweet(path.into()),
            _ => return Err(Problem::new("the editor takes a .lua script or a .js dweet").in_file(path.display())),
        };
        Ok(Self { name: path.display().to_string(), main, plugins: plugins.into(), is_entry: false })
    }

    /// The folder whose files it may name. A built-in has none.
    pub fn folder(&self) -> Option<PathBuf> {
        match &self.main {
            Main::Script(path) | Main::Dweet(path) | Main::Library(path) => {
                let target = path.canonicalize().ok().filter(|_| path.is_symlink());
                target.as_ref().unwrap_or(path).parent().map(Path::to_owned)
            }
            Main::Named(_) => None,
        }
    }

    /// Where its knobs are saved: beside it, or for a built-in in the current folder.
    pub fn knob_file(&self) -> PathBuf {
        let path = Path::new(&self.name);
        let path = path.file_name().map_or_else(|| path.canonicalize().unwrap_or_default(), |_| path.into());
        let relative = path.with_extension("knobs.toml").file_name().unwrap_or_default().to_string_lossy().into();
        Wanted::Under { folder: path.parent().unwrap_or(&path).into(), relative }.path()
    }

    pub fn is_dweet_file(&self) -> bool {
        matches!(self.main, Main::Dweet(_))
    }

    pub fn has_crates(&self) -> bool {
        self.libraries().any(|path| path.is_dir())
    }

    pub(crate) fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        let main = if let Main::Library(path) = &self.main { Some(path) } else { None };
        main.into_iter().chain(&self.plugins)
    }

    pub(crate) fn libraries_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let main = if let Main::Library(path) = &mut self.main { Some(path) } else { None };
        main.into_iter().chain(&mut self.plugins)
    }
}

fn check_plugins(plugins: &[PathBuf]) -> Result<(), Problem> {
    let is_usable = |path: &&PathBuf| path.to_str().is_some() && (path.is_file() || is_crate(path));
    let Some(path) = plugins.iter().find(|path| !is_usable(path)) else { return Ok(()) };
    let why = if path.exists() { "a plugin is a library, or a folder with a Cargo.toml" } else { "no such file" };
    Err(Problem::new(why).in_file(path.display()))
}

fn is_crate(path: &Path) -> bool {
    path.join("Cargo.toml").is_file()
}

fn find_main(path: &Path, has_plugins: bool, builtin: &[String]) -> Result<Main, String> {
    let name = path.to_str().ok_or("the path is not valid Unicode")?;
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if is_crate(path) || LIBRARY_ENDINGS.contains(&ending.as_str()) && path.is_file() {
        return Ok(Main::Library(path.into()));
    }
    if let Some(name) = builtin.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(Main::Named(name.clone()));
    }
    let [with_lua, with_js] = ["lua", "js"]
        .map(|ending| Wanted::Under { folder: PathBuf::new(), relative: format!("{name}.{ending}") }.path());
    match ending.as_str() {
        "lua" if path.exists() => Ok(Main::Script(path.into())),
        "js" if path.exists() => Ok(Main::Dweet(path.into())),
        "" if path.is_relative() && with_lua.is_file() => Ok(Main::Script(with_lua)),
        "" if path.is_relative() && with_js.is_file() => Ok(Main::Dweet(with_js)),
        "" if has_plugins => Ok(Main::Named(name.into())),
        _ if path.exists() => {
            Err("an effect is a .lua script, a .js dweet, a plugin library, or a folder with a Cargo.toml".into())
        }
        "" => Err(format!("no such file or built-in effect{}", suggest(name, builtin))),
        _ => Err("no such file".into()),
    }
}
