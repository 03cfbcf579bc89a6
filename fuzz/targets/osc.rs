//! Any packet gives messages or is malformed, and any address can be matched as a pattern.
#![no_main]

#[allow(dead_code)]
#[path = "../../stage/src/playing/remote"]
mod remote {
    pub mod osc_packet;
    pub mod osc_pattern;
}

use remote::osc_pattern::Pattern;

libfuzzer_sys::fuzz_target!(|packet: &[u8]| {
    for message in remote::osc_packet::read(packet).into_iter().flatten() {
        Pattern::parse(&message.address).map(|pattern| pattern.matches("/adit/knob/speed")).ok();
    }
});
