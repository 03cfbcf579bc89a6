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
    let first_comment = |source: &'static str| {
        source.lines().next().and_then(|line| line.strip_prefix("-- ").or(line.strip_prefix("// ")))
    };
    let scripts =
        builtins.scripts_in(group.folder()).map(|(name, source)| (name, first_comment(source).unwrap_or_default()));
    let catalog = Catalog::of(builtins.native);
    let owned = |(name, about): (&str, &str)| (name.to_owned(), about.to_owned());
    let mut entries: Vec<_> = scripts.map(owned).chain(catalog.entries(group).map(owned)).collect();
    entries.sort();
    entries
}
