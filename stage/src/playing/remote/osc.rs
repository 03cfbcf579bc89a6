//! `/NAME value`, or `/unit/NAME part` for a fader that runs from 0 to 1.

use std::collections::BTreeSet;
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::SyncSender;
use std::{io, thread};

use super::osc_packet::{self, Argument, Malformed, Message};
use super::osc_pattern::Pattern;
use super::{Setting, Signal};

const LARGEST_PACKET: usize = 1 << 16;
const UNIT: &str = "/unit/";

/// Returns the address, which tells the port if that was 0.
pub(super) fn listen(address: SocketAddr, signals: SyncSender<Signal>) -> io::Result<SocketAddr> {
    let socket = UdpSocket::bind(address)?;
    let bound = socket.local_addr();
    thread::spawn(move || {
        let mut packet = vec![0; LARGEST_PACKET];
        while let Ok(length) = socket.recv(&mut packet) {
            for message in osc_packet::read(&packet[..length]) {
                let malformed = |Malformed| Signal::Error("OSC: a packet is malformed".into());
                if signals.send(message.map_or_else(malformed, Signal::Osc)).is_err() {
                    return;
                }
            }
        }
    });
    bound
}

/// The knobs that a message is for, each with its setting.
pub(super) fn settings(message: &Message, knobs: &BTreeSet<&str>) -> Result<Vec<(String, Setting)>, String> {
    let Message { address, argument } = message;
    let (whole, part) = match argument {
        Argument::Number(number) => (Setting::Value(*number), Some(Setting::Part(*number))),
        Argument::Text(choice) => (Setting::Choice(choice.clone()), None),
        Argument::Unusable => return Err(format!("{address} needs a finite number")),
    };
    let (name, setting) = address.strip_prefix(UNIT).zip(part.as_ref()).unwrap_or((&address[1..], &whole));
    if knobs.contains(name) || !Pattern::is_one(address) {
        return Ok(vec![(name.into(), setting.clone())]);
    }
    let pattern = Pattern::parse(address)?;
    let setting = |name: &str| match pattern.matches(&format!("/{name}")) {
        true => Some(whole.clone()),
        false => part.clone().filter(|_| pattern.matches(&format!("{UNIT}{name}"))),
    };
    let matched: Vec<_> = knobs.iter().filter_map(|&name| Some((name.into(), setting(name)?))).collect();
    if matched.is_empty() { Err(format!("no parameter matches {address}")) } else { Ok(matched) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_reaches_each_knob_that_it_matches_unless_it_is_a_knob_s_name() {
        let knobs = BTreeSet::from(["red", "reach", "size[0]", "size0"]);
        let reached =
            |address: &str| settings(&Message { address: address.into(), argument: Argument::Number(0.5) }, &knobs);
        let value = |name: &str| (name.to_owned(), Setting::Value(0.5));
        let part = |name: &str| (name.to_owned(), Setting::Part(0.5));
        assert_eq!(reached("/re*"), Ok(vec![value("reach"), value("red")]));
        assert_eq!(reached("/unit/re*"), Ok(vec![part("reach"), part("red")]));
        assert_eq!(reached("/*/red"), Ok(vec![part("red")]));
        assert_eq!(reached("//red"), Ok(vec![value("red")]));
        assert_eq!(reached("/size[0]"), Ok(vec![value("size[0]")]));
        assert_eq!(reached("/x*"), Err("no parameter matches /x*".into()));
    }
}
