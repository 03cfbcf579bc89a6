//! Stays connected to a MIDI controller.

use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::Duration;

use adit_system::midi;

use super::Signal;
use super::midi_controls::Controls;
use crate::device_name::device_named;

/// How often it is seen whether the controller is still there, or back.
const POLL: Duration = Duration::from_secs(1);

/// The controllers that `--midi` can name.
pub fn controller_names() -> Result<Vec<String>, String> {
    Ok(midi::ports()?.into_iter().map(|(name, _)| name).collect())
}

pub(super) fn listen(name: String, signals: SyncSender<Signal>) {
    thread::spawn(move || {
        loop {
            let sender = signals.clone();
            let before = controller_names();
            let mut controls = Controls::default();
            let handle = move |microseconds, message: &[u8]| {
                if let Some(moved) = controls.handle(microseconds, message) {
                    sender.try_send(Signal::Midi(moved)).ok();
                }
            };
            let why = match midi::ports()
                .and_then(|ports| device_named(&name, ports))
                .and_then(|port| midi::connect(&port, handle))
            {
                Ok(_connection) => {
                    while controller_names() == before {
                        thread::sleep(POLL);
                    }
                    continue;
                }
                Err(why) => why,
            };
            if signals
                .send(Signal::Error(format!("no MIDI controller, so the show goes on without one: {why}")))
                .is_err()
            {
                return;
            }
            thread::sleep(POLL);
        }
    });
}
