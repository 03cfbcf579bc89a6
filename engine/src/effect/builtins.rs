//! The effects that the binary carries.

use adit_sdk::abi;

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
