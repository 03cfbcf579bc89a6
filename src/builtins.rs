//! What the binary carries.

use adit_engine::effect::Builtins;
use include_dir::{Dir, DirEntry, include_dir};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

pub fn builtins() -> Builtins {
    let mut files = Vec::new();
    let mut entries: Vec<&DirEntry> = SCRIPTS.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        files.extend(entry.path().to_str().zip(entry.as_file().map(|file| file.contents())));
    }
    files.sort();
    Builtins { files, native: &adit_native::ADIT_PLUGIN }
}
