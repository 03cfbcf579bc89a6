//! Plays music, and tells how far it has got.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Music;
use super::device::Connection;
use super::miniaudio::PERIOD_MILLISECONDS;
use crate::locking::lock;

/// What is sent to the device is heard this many periods later.
const LATENCY_PERIODS: f64 = 3.0;
/// After this long without a call, the device is not keeping time.
const STALE: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Needle {
    /// The next sample to send, unless it is paused.
    sample: Option<usize>,
    moved: Option<Instant>,
}

pub(crate) struct Player {
    needle: Arc<Mutex<Needle>>,
    rate: f64,
    connection: Connection,
}

impl Player {
    /// It starts paused.
    pub fn new(music: Arc<Music>) -> Self {
        let needle = Arc::<Mutex<Needle>>::default();
        let rate = music.rate.into();
        let shared = needle.clone();
        let connection = Connection::keep(move |context, pulse| {
            let (music, needle) = (music.clone(), shared.clone());
            let device = context.play(music.rate, move |output| {
                pulse.fetch_add(1, Ordering::Relaxed);
                send(&music, &mut lock(&needle), output);
            });
            device.ok_or_else(|| "no device will play".into())
        });
        Self { needle, rate, connection }
    }

    /// Plays from this time, or with none pauses.
    pub fn set(&self, time: Option<f64>) {
        *lock(&self.needle) = Needle { sample: time.map(|time| (time * self.rate) as usize), moved: None };
    }

    /// The time that is being heard, while a device plays.
    pub fn time(&self) -> Option<f64> {
        let needle = lock(&self.needle);
        let since = Some(needle.moved?.elapsed()).filter(|&since| since < STALE)?;
        let latency = LATENCY_PERIODS * f64::from(PERIOD_MILLISECONDS) / 1e3;
        Some(needle.sample? as f64 / self.rate - latency + since.as_secs_f64())
    }

    pub fn change(&mut self) -> Option<Result<(), String>> {
        self.connection.change()
    }
}

fn send(music: &Music, needle: &mut Needle, output: &mut [[i16; 2]]) {
    output.fill([0; 2]);
    if let Some(sample) = &mut needle.sample {
        music.copy(*sample as u64, output);
        *sample = sample.saturating_add(output.len());
        needle.moved = Some(Instant::now());
    }
}
