//! A plugin that panics.

use adit_sdk::{Effect, Frame};

#[derive(Default)]
struct Faulty;

impl Effect for Faulty {
    fn frame(&mut self, _: &mut Frame) {
        panic!("on purpose");
    }
}

adit_sdk::export!(|plugin| {
    plugin.effect::<Faulty>("panics", "");
    plugin.shapeshifter("panics", "", |_, _, _, _| panic!("in a shapeshifter"));
});
