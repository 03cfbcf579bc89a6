//! The effects that the binary carries.

use adit_sdk::abi;

pub struct Builtins {
    /// Each file's path under `scripts/`, and its bytes.
    pub files: Vec<(&'static str, &'static [u8])>,
    pub native: &'static abi::Entry,
}

impl Builtins {
    pub fn file(&self, path: &str) -> Option<&'static [u8]> {
        self.files.iter().find(|(known, _)| known.eq_ignore_ascii_case(path)).map(|&(_, bytes)| bytes)
    }

    pub fn script(&self, path: &str) -> Option<&'static str> {
        str::from_utf8(self.file(path)?).ok()
    }

    /// The name and source of each script directly in `folder`, which is empty or ends in a slash.
    pub fn scripts_in(&self, folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.files.iter().filter_map(move |&(path, bytes)| {
            let name = Some(path.strip_prefix(folder)?.rsplit_once('.')?.0).filter(|name| !name.contains('/'))?;
            Some((name, str::from_utf8(bytes).ok()?))
        })
    }
}
