//! Sound files, and a sound server with no device behind it.

use std::io::Read;
use std::ops::Range;
use std::process::Stdio;

use super::Folder;
use super::stage::{Process, eventually};

/// Prints the loudest bin and its level, and is that colour.
pub const LOUDEST: &str = "function frame()
  local best = 0
  for bin = 1, 1023 do if fft(bin) > fft(best) then best = bin end end
  if fft(best) < 0.3 then best = 0 end
  cls(best)
  if param('says', 1) == 1 then print(best, ('%.2f'):format(fft(best))) end
end";

pub fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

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

/// Listens to the null sink until it has this bin's pitch, or with 0 is silent.
pub fn hear(folder: &Folder, is_wanted: impl Fn(usize) -> bool) -> usize {
    let mut record =
        folder.program("parec", "-d hall.monitor --raw --format=s16le --rate=44100 --channels=1 --latency-msec=20");
    let mut record = Process(record.stdout(Stdio::piped()).spawn().unwrap());
    let mut last = None;
    eventually("the sound", || {
        let mut bytes = [0; 4096];
        record.0.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
        let signs: Vec<bool> = bytes.chunks(2).map(|sample| sample[1] > 127).collect();
        let waves = signs.windows(2).filter(|pair| pair[0] && !pair[1]).count();
        let bin = (waves + 2) / 5 * 5;
        // A block in which the sound starts or stops has too few waves, so two in a row must agree.
        let is_steady = last.replace(bin) == Some(bin);
        (is_steady && bin.is_multiple_of(20) && is_wanted(bin)).then_some(bin)
    })
}

/// What ffmpeg reads from this input, as one channel at 44.1 kHz.
pub fn sound_of(folder: &Folder, input: &str) -> Vec<f32> {
    let bytes = folder.tool("ffmpeg", &format!("-v error {input} -ac 1 -ar 44100 -f f32le -"));
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// The pitch of a plain tone, from the first and the last time at which it rises through 0.
pub fn hertz_of(sound: &[f32], seconds: Range<f64>) -> f64 {
    let [first, end] = [seconds.start, seconds.end].map(|time| (time * 44_100.0) as usize);
    let rises: Vec<usize> = (first..end).filter(|&index| sound[index] < 0.0 && sound[index + 1] >= 0.0).collect();
    (rises.len() - 1) as f64 * 44_100.0 / (rises[rises.len() - 1] - rises[0]) as f64
}
