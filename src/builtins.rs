//! What the binary carries.

use adit_engine::internal::{Builtins, Catalog, Group};
use include_dir::{Dir, DirEntry, include_dir};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

pub fn builtins() -> Builtins {
    let mut scripts = Vec::new();
    let mut entries: Vec<&DirEntry> = SCRIPTS.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        scripts.extend(entry.path().to_str().zip(entry.as_file().and_then(|file| file.contents_utf8())));
    }
    scripts.sort();
    Builtins { scripts, native: &adit_effects::ADIT_PLUGIN }
}

/// Each name in a group, and what it shows.
pub fn entries(group: Group) -> Vec<(String, String)> {
    let builtins = builtins();
    // A dweet has no room for a comment.
    let about = |source: &str| match source.lines().next().and_then(|line| line.strip_prefix("-- ")) {
        Some(comment) => comment.to_owned(),
        None => format!("A dweet of {} characters.", source.trim().chars().count()),
    };
    let scripts = builtins.scripts_in(group.folder()).map(|(name, source)| (name.to_owned(), about(source)));
    let catalog = Catalog::of(builtins.native);
    let native = catalog.entries(group).map(|(name, about)| (name.to_owned(), about.to_owned()));
    let mut entries: Vec<_> = scripts.chain(native).collect();
    entries.sort();
    entries
}
