//! Which effect to run.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::FileSource;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    /// What messages call it.
    pub name: String,
    /// Its file. Without one, `name` is that of a plugin's effect or of a built-in one.
    pub path: Option<PathBuf>,
    /// The name of its file's kind.
    pub kind: Option<String>,
    pub plugins: Vec<PathBuf>,
    /// Those of its paths that are folders of source code, which a `Builder` has yet to turn into libraries.
    pub unbuilt: Vec<PathBuf>,
}

impl Spec {
    /// The folder whose files it may name. A built-in has none.
    pub fn folder(&self, files: &dyn FileSource) -> Option<PathBuf> {
        let path = self.path.as_ref()?;
        let target = files.real_path(path).ok().filter(|_| files.is_link(path));
        target.as_ref().unwrap_or(path).parent().map(Path::to_owned)
    }

    /// Replaces a folder of source code by the library that was built from it.
    pub fn set_built(&mut self, folder: &Path, library: &Path) {
        self.unbuilt.retain(|path| path != folder);
        for path in self.path.iter_mut().chain(&mut self.plugins).filter(|path| *path == folder) {
            *path = library.into();
        }
    }
}
