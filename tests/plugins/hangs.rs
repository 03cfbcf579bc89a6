//! A plugin that hangs.

use adit_sdk::{Effect, Frame};

#[derive(Default)]
struct Faulty;

impl Effect for Faulty {
    fn frame(&mut self, frame: &mut Frame) {
        frame.print("stuck");
        loop {
            std::hint::spin_loop();
        }
    }
}

adit_sdk::export!(|plugin| {
    plugin.effect::<Faulty>("hangs", "");
});
