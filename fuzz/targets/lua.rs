//! The tree of a Lua program and its exact rules take any text, and what they print can be read again.
#![no_main]

use adit_golf_tools::{Dialect, exact_lua_steps};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let dialect = Dialect::new(text.len().is_multiple_of(2), ["cls", "pix", "time"].map(String::from));
    if let Some((_, last)) = exact_lua_steps(text, &dialect, 1).ok().and_then(|mut steps| steps.pop()) {
        assert!(exact_lua_steps(&last, &dialect, 0).is_ok(), "{last}");
    }
});
