//! The shrinker's tree, scopes and exact rules, and the packer's renaming, take any text.
#![no_main]

use adit_golf_tools::{Compressor, exact_steps};

libfuzzer_sys::fuzz_target!(|text: &str| {
    exact_steps(text).ok();
    // Packing is slow, so only some inputs go on to it.
    if text.len().is_multiple_of(64) {
        Compressor { renames: true, context: None, is_quick: true }.run(text).ok();
    }
});
