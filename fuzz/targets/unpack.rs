//! Any text is unpacked, left alone or refused.
#![no_main]

use std::time::Duration;

use adit_golf_tools::{Program, Settings, unpack};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let settings = Settings { timeout: Duration::from_millis(30), memory: 32 << 20 };
    unpack(&Program { name: "fuzz".into(), text: text.into() }, settings).ok();
});
