//! MIDI input on Windows and macOS.

use midir::MidiInput;
pub use midir::MidiInputPort as Port;

pub type Connection = midir::MidiInputConnection<()>;

fn input() -> Result<MidiInput, String> {
    MidiInput::new("adit").map_err(|error| error.to_string())
}

/// Each with its name.
pub fn ports() -> Result<Vec<(String, Port)>, String> {
    let input = input()?;
    Ok(input.ports().into_iter().filter_map(|port| Some((input.port_name(&port).ok()?, port))).collect())
}

/// `handle` gets each message with its time in microseconds, until the result is dropped.
pub fn connect(from: &Port, mut handle: impl FnMut(u64, &[u8]) + Send + 'static) -> Result<Connection, String> {
    let connection = input()?.connect(from, "knobs", move |microseconds, bytes, ()| handle(microseconds, bytes), ());
    connection.map_err(|error| error.to_string())
}
