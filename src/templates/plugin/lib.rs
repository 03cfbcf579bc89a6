//! A tunnel to make your own. `cargo doc --open -p adit-sdk` shows the reference.
#![forbid(unsafe_code)]

use adit_sdk::{Color, Effect, Frame, Key, Tunnel};

#[derive(Default)]
struct Flight {
    /// How many layers Space has added.
    boost: f64,
}

impl Effect for Flight {
    fn frame(&mut self, frame: &mut Frame) {
        if frame.key(Key::Space) {
            self.boost += frame.dt() * 12.0;
        }
        let t = frame.time() * frame.param("speed", 4.0, 0.0, 20.0) + self.boost;
        frame.tunnel(Tunnel::at(t).shape(ripple).lights(helix).look(|p, _t, _distance, look| {
            look.color = Color::hsl(0.55 + p as f64 / 90.0, 1.0, 0.55);
            look.gate = (p % 8 == 0).into();
        }));
    }

    fn save(&self) -> Vec<u8> {
        self.boost.to_le_bytes().into()
    }

    fn restore(&mut self, saved: &[u8]) {
        self.boost = saved.try_into().map_or(0.0, f64::from_le_bytes);
    }
}

fn ripple(_j: i64, p: i64, _t: f64, a: f64) -> f64 {
    1.0 + (a * 5.0 + p as f64 / 2.0).sin() / 6.0
}

fn helix(j: i64, p: i64, _t: f64, _a: f64) -> bool {
    (j + p) % 4 == 0
}

adit_sdk::export!(|plugin| {
    plugin.effect::<Flight>("{name}", "A rippling tunnel; Space speeds it up.");
    plugin.shapeshifter("ripple", "Five ripples that wind along the tunnel.", ripple);
    plugin.switcher("helix", "Threads of light.", helix);
});
