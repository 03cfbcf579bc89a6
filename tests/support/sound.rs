//! Sound files, and a sound server with no device behind it.

use std::process::Stdio;

use super::Folder;
use super::stage::{Process, eventually};

/// The middle of a bin of the spectrum, in hertz.
pub fn bin_hertz(bin: usize) -> f64 {
    bin as f64 * 44_100.0 / 2048.0
}

pub fn tone(hertz: f64, time: f64) -> f64 {
    (time * hertz * std::f64::consts::TAU).sin() / 2.0
}

/// 16 bits, with `level` giving each time and channel.
pub fn wav(rate: u32, channels: u16, seconds: f64, level: impl Fn(f64, u16) -> f64) -> Vec<u8> {
    let places = (0..(seconds * f64::from(rate)) as u32).flat_map(|index| (0..channels).map(move |side| (index, side)));
    let sample = |(index, side)| ((level(f64::from(index) / f64::from(rate), side) * 32767.0) as i16).to_le_bytes();
    let data: Vec<u8> = places.flat_map(sample).collect();
    let (length, block) = (data.len() as u32, u32::from(channels) * 2);
    let format = [16, 1 | u32::from(channels) << 16, rate, rate * block, block | 16 << 16].map(u32::to_le_bytes);
    let head = [b"RIFF", &(length + 36).to_le_bytes()[..], b"WAVEfmt ", format.as_flattened(), b"data"];
    [&head.concat()[..], &length.to_le_bytes(), &data].concat()
}

/// PulseAudio, on the folder's own socket, with the null sink `hall`.
pub fn sound_server(folder: &Folder) -> Process {
    let modules = format!(
        "-L module-native-protocol-unix~auth-anonymous=1~socket={} \
         -L module-null-sink~sink_name=hall~rate=44100~norewinds=1~sink_properties=device.description=Hall",
        folder.path("sound-socket").display()
    );
    let mut command = folder.program("pulseaudio", &format!("-n --exit-idle-time=-1 --use-pid-file=no {modules}"));
    command.env("HOME", folder.path(".")).env("XDG_RUNTIME_DIR", folder.path(".")).stderr(Stdio::null());
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    let server = Process(command.spawn().expect("pulseaudio is installed"));
    eventually("the sound server", || folder.program("pactl", "info").output().unwrap().status.success().then_some(()));
    server
}
