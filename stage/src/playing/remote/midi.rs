//! Stays connected to a MIDI controller.

use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::Duration;

use super::Signal;
use super::midi_controls::Controls;

/// How often it is seen whether the controller is still there, or back.
const POLL: Duration = Duration::from_secs(1);

#[cfg(feature = "midi")]
mod system {
    use midir::{MidiInput, MidiInputPort};

    use crate::device_name::device_named;

    fn ports() -> Result<(MidiInput, Vec<(String, MidiInputPort)>), String> {
        crate::sound::alsa::silence_messages();
        let input = MidiInput::new("adit").map_err(|error| error.to_string())?;
        let ports = input.ports().into_iter().filter_map(|port| Some((input.port_name(&port).ok()?, port))).collect();
        Ok((input, ports))
    }

    pub fn names() -> Result<Vec<String>, String> {
        Ok(ports()?.1.into_iter().map(|(name, _)| name).collect())
    }

    pub fn connect(name: &str, mut handle: impl FnMut(u64, &[u8]) + Send + 'static) -> Result<impl Sized, String> {
        let (input, ports) = ports()?;
        input
            .connect(
                &device_named(name, ports)?,
                "knobs",
                move |microseconds, bytes, _| handle(microseconds, bytes),
                (),
            )
            .map_err(|error| error.to_string())
    }
}

#[cfg(not(feature = "midi"))]
mod system {
    const ABSENT: &str = "this adit was built without MIDI; build it with --features midi";

    pub fn names() -> Result<Vec<String>, String> {
        Err(ABSENT.into())
    }

    pub fn connect(_: &str, _: impl FnMut(u64, &[u8])) -> Result<(), String> {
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
            let sender = signals.clone();
            let before = system::names();
            let mut controls = Controls::default();
            let handle = move |microseconds, message: &[u8]| {
                if let Some(moved) = controls.handle(microseconds, message) {
                    sender.try_send(Signal::Midi(moved)).ok();
                }
            };
            let why = match system::connect(&name, handle) {
                Ok(_connection) => {
                    while system::names() == before {
                        thread::sleep(POLL);
                    }
                    continue;
                }
                Err(why) => why,
            };
            if signals.send(Signal::Error(format!("no MIDI controller, so the show goes on without: {why}"))).is_err() {
                return;
            }
            thread::sleep(POLL);
        }
    });
    Ok(())
}
