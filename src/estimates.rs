//! Quick estimates of a text's size as a JS1k entry, for the editor.

use std::path::Path;

use adit_golf_tools::{Compressor, Script};

use crate::beside::Beside;

/// From a file's path and its text. It gives nothing for a text that cannot be an entry.
pub type Estimator = fn(&Path, &str, &Beside) -> Option<usize>;

pub fn exported_size(path: &Path, script: &str, beside: &Beside) -> Option<usize> {
    Script { name: &path.to_string_lossy(), text: script, surroundings: beside }.estimate().ok()
}

pub fn entry_size(_: &Path, entry: &str, _: &Beside) -> Option<usize> {
    Some(Compressor { is_quick: true, ..Compressor::default() }.run(entry.trim()).ok()?.packed.len())
}
