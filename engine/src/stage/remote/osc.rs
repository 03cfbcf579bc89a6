//! `/NAME value`, or `/unit/NAME part` for a fader that runs from 0 to 1.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::SyncSender;
use std::thread;

use rosc::{OscMessage, OscPacket, OscType};

use super::{Setting, Signal};

const LARGEST_PACKET: usize = 1 << 16;
/// Decoding recurses, and a packet can nest tens of thousands of arrays.
const STACK: usize = 64 << 20;

/// Returns the address, which tells the port if that was 0.
pub(super) fn listen(address: SocketAddr, signals: SyncSender<Signal>) -> io::Result<SocketAddr> {
    let socket = UdpSocket::bind(address)?;
    let bound = socket.local_addr();
    thread::Builder::new().stack_size(STACK).spawn(move || {
        let mut packet = vec![0; LARGEST_PACKET];
        while socket
            .recv(&mut packet)
            .is_ok_and(|length| read(&packet[..length]).into_iter().all(|it| signals.send(it).is_ok()))
        {}
    })?;
    bound
}

fn read(packet: &[u8]) -> Vec<Signal> {
    let Ok((_, packet)) = rosc::decoder::decode_udp(packet) else {
        return vec![Signal::Trouble("OSC: a packet is malformed".into())];
    };
    let (mut unread, mut signals) = (vec![packet], Vec::new());
    while let Some(packet) = unread.pop() {
        match packet {
            OscPacket::Bundle(bundle) => unread.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => signals.push(signal(message)),
        }
    }
    signals
}

fn signal(OscMessage { addr, args }: OscMessage) -> Signal {
    let path = addr.strip_prefix('/').unwrap_or(&addr);
    let number = match args.first() {
        Some(&OscType::Float(number)) => number.to_string().parse().unwrap_or(f64::NAN), // So that 0.1 stays 0.1.
        Some(&OscType::Double(number)) => number,
        Some(&OscType::Int(number)) => number.into(),
        Some(&OscType::Long(number)) => number as f64,
        Some(&OscType::Bool(is_on)) => is_on.into(),
        Some(OscType::String(choice)) => return Signal::Named(path.into(), Setting::Choice(choice.clone())),
        _ => f64::NAN,
    };
    match path.strip_prefix("unit/") {
        _ if !number.is_finite() => Signal::Trouble(format!("OSC: {addr} needs a finite number")),
        Some(name) => Signal::Named(name.into(), Setting::Part(number)),
        None => Signal::Named(path.into(), Setting::Value(number)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const BUNDLE: &[u8] =
        b"#bundle\0\0\0\0\0\0\0\0\x01\0\0\0\x0c/a\0\0,f\0\0\x3f\0\0\0\0\0\0\x10/unit/b\0,i\0\0\0\0\0\x01";

    #[test]
    fn a_bundle_is_read_in_order() {
        let named = |name: &str, setting| Signal::Named(name.into(), setting);
        assert_eq!(read(BUNDLE), [named("a", Setting::Value(0.5)), named("b", Setting::Part(1.0))]);
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_damaged_packet_never_gives_a_number_that_is_not_finite(
            changes in vec((0..BUNDLE.len(), prop_oneof![any::<u8>(), proptest::sample::select(&b"[]bsdhtcrmTFNI\0\x7f\xff"[..])]), 1..6),
            length in 20..=BUNDLE.len(),
        ) {
            let mut packet = BUNDLE.to_vec();
            changes.into_iter().for_each(|(at, byte)| packet[at] = byte);
            for signal in read(&packet[..length]) {
                prop_assert!(!matches!(signal, Signal::Named(_, Setting::Value(it) | Setting::Part(it)) if !it.is_finite()));
            }
        }
    }
}
