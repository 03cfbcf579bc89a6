//! A plugin that aborts.

use adit_sdk::{Effect, Frame};

#[derive(Default)]
struct Faulty;

impl Effect for Faulty {
    fn frame(&mut self, _: &mut Frame) {
        std::process::abort();
    }
}

adit_sdk::export!(|plugin| {
    plugin.effect::<Faulty>("aborts", "");
});
