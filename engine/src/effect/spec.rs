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
    /// No flag or manifest chose the kind, so an edit may change it.
    pub kind_follows_text: bool,
    /// It is a stranger's: it gets no file but its own text, and only the processor's spare time.
    pub is_guest: bool,
    pub plugins: Vec<PathBuf>,
    /// Those of its paths that are folders of source code, which a `Builder` has yet to turn into libraries.
    pub unbuilt: Vec<PathBuf>,
    /// Each library that has been built, and the folder that it was built from.
    pub built_from: Vec<(PathBuf, PathBuf)>,
}

impl Spec {
    /// The folder whose files it may name. A built-in has none.
    pub fn folder(&self, files: &dyn FileSource) -> Option<PathBuf> {
        let path = self.path.as_ref().filter(|_| !self.is_guest)?;
        let target = files.real_path(path).ok().filter(|_| files.is_link(path));
        target.as_ref().unwrap_or(path).parent().map(Path::to_owned)
    }

    /// The folder of its pictures, fonts and meshes. A plugin that was built from source has them beside that.
    pub fn asset_folder(&self, files: &dyn FileSource) -> Option<PathBuf> {
        let file = self.path.as_ref().or(self.plugins.first()).filter(|_| !self.is_guest)?;
        let source = self.built_from.iter().find(|(library, _)| library == file).map(|(_, folder)| folder.clone());
        source.or_else(|| self.folder(files)).or_else(|| file.parent().map(Path::to_owned))
    }

    /// Replaces a folder of source code by the library that was built from it.
    pub fn set_built(&mut self, folder: &Path, library: &Path) {
        self.unbuilt.retain(|path| path != folder);
        self.built_from.push((library.into(), folder.into()));
        for path in self.path.iter_mut().chain(&mut self.plugins).filter(|path| *path == folder) {
            *path = library.into();
        }
    }
}
