//! A plugin that segfaults.
#![allow(unsafe_code)]

use adit_sdk::{Effect, Frame};

#[derive(Default)]
struct Faulty;

impl Effect for Faulty {
    fn frame(&mut self, _: &mut Frame) {
        // SAFETY: none. The first page is never mapped, so this faults.
        unsafe { std::ptr::without_provenance_mut::<u64>(8).write_volatile(1) };
    }
}

adit_sdk::export!(|plugin| {
    plugin.effect::<Faulty>("segfaults", "");
});
