//! Which effect to run.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::Wanted;
use super::{Problem, suggest};

/// What the binary carries.
#[derive(Clone)]
pub struct Builtins {
    /// Each script's path under `scripts/`, and its source.
    pub scripts: Vec<(&'static str, &'static str)>,
}

impl Builtins {
    pub fn script(&self, path: &str) -> Option<&'static str> {
        self.scripts.iter().find(|(known, _)| known.eq_ignore_ascii_case(path)).map(|&(_, source)| source)
    }

    /// The name and source of each script directly in `folder`, which is empty or ends in a slash.
    pub fn scripts_in(&self, folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let named =
            move |&(path, source): &(&'static str, _)| Some((path.strip_prefix(folder)?.strip_suffix(".lua")?, source));
        self.scripts.iter().filter_map(named).filter(|(name, _)| !name.contains('/'))
    }

    fn effect_names(&self) -> impl Iterator<Item = &'static str> {
        self.scripts_in("").map(|(name, _)| name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spec {
    pub main: Main,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Main {
    Builtin(String),
    Script(PathBuf),
}

impl Main {
    /// What an EFFECT on the command line means.
    pub fn find(argument: &Path, builtins: &Builtins) -> Result<Self, Problem> {
        let problem = |message: &str| Problem::new(message).in_file(argument.display());
        let name = argument.to_str().ok_or_else(|| problem("the path is not valid Unicode"))?;
        let extension = argument.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let with_lua = Wanted::Under { folder: PathBuf::new(), relative: format!("{name}.lua") }.path();
        if let Some(name) = builtins.effect_names().find(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(Self::Builtin(name.into()));
        }
        match extension.as_str() {
            "lua" if argument.exists() => Ok(Self::Script(argument.into())),
            "" if argument.is_relative() && with_lua.is_file() => Ok(Self::Script(with_lua)),
            _ if argument.exists() => Err(problem("this is not an effect: a script's name ends in .lua")),
            "" => Err(problem(&format!("no such file or built-in effect{}", suggest(name, builtins.effect_names())))),
            _ => Err(problem("no such file")),
        }
    }
}

impl fmt::Display for Main {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin(name) => f.write_str(name),
            Self::Script(path) => path.display().fmt(f),
        }
    }
}
