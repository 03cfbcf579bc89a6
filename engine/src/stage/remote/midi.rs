//! A MIDI controller's control changes.

use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::Duration;

use super::Signal;

/// How often it is seen whether the controller is still there, or back.
const POLL: Duration = Duration::from_secs(1);
const CONTROL_CHANGE: u8 = 0xb0;
/// From here on, the numbers are messages such as "all notes off".
const FIRST_MODE: u8 = 120;

#[cfg(feature = "midi")]
mod system {
    use midir::{MidiInput, MidiInputPort};

    use crate::naming::device_named;

    fn ports() -> Result<(MidiInput, Vec<(String, MidiInputPort)>), String> {
        let input = MidiInput::new("adit").map_err(|error| error.to_string())?;
        let ports = input.ports().into_iter().filter_map(|port| Some((input.port_name(&port).ok()?, port))).collect();
        Ok((input, ports))
    }

    pub fn names() -> Result<Vec<String>, String> {
        Ok(ports()?.1.into_iter().map(|(name, _)| name).collect())
    }

    pub fn connect(name: &str, mut hear: impl FnMut(&[u8]) + Send + 'static) -> Result<impl Sized, String> {
        let (input, ports) = ports()?;
        input
            .connect(&device_named(name, ports)?, "knobs", move |_, bytes, _| hear(bytes), ())
            .map_err(|error| error.to_string())
    }
}

#[cfg(not(feature = "midi"))]
mod system {
    const ABSENT: &str = "this adit was built without MIDI; build it with --features midi";

    pub fn names() -> Result<Vec<String>, String> {
        Err(ABSENT.into())
    }

    pub fn connect(_: &str, _: impl FnMut(&[u8])) -> Result<(), String> {
        Err(ABSENT.into())
    }
}

/// The controllers that `--midi` can name.
pub fn controller_names() -> Result<Vec<String>, String> {
    system::names()
}

pub(super) fn listen(name: String, signals: SyncSender<Signal>) -> Result<(), String> {
    if cfg!(not(feature = "midi")) {
        system::names()?;
    }
    thread::spawn(move || {
        loop {
            let (sender, before) = (signals.clone(), system::names());
            let why = match system::connect(&name, move |bytes| drop(control(bytes).map(|it| sender.try_send(it)))) {
                Ok(_connection) => {
                    while system::names() == before {
                        thread::sleep(POLL);
                    }
                    continue;
                }
                Err(why) => why,
            };
            if signals.send(Signal::Trouble(format!("no MIDI controller, so the show goes on without: {why}"))).is_err()
            {
                return;
            }
            thread::sleep(POLL);
        }
    });
    Ok(())
}

fn control(message: &[u8]) -> Option<Signal> {
    let &[status, number, value] = message else { return None };
    let is_control = status & 0xf0 == CONTROL_CHANGE && number < FIRST_MODE;
    is_control.then(|| Signal::Control([status & 0x0f, number], f64::from(value) / 127.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_control_changes_count() {
        assert_eq!(control(&[0xb2, 7, 127]), Some(Signal::Control([2, 7], 1.0)));
        for other in [&[0x90, 60, 100][..], &[0xb0, 123, 0], &[0xf8], &[0xb0, 7], &[]] {
            assert_eq!(control(other), None);
        }
    }
}
