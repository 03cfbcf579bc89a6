//! The spectrum of a sound input.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use adit_engine::effect::Spectrum;

use super::analyser::{Analyser, RATE, STEPS_A_SECOND, WINDOW};
use super::device::Connection;
use crate::device_name::device_named;

/// An input that has stopped is silent, not stuck on its last sound.
const STALE: Duration = Duration::from_millis(250);

pub(crate) struct Listener {
    /// The latest window of samples, and when it came.
    heard: Arc<Mutex<(VecDeque<f32>, Instant)>>,
    analyser: Analyser,
    spectrum: Arc<Spectrum>,
    connection: Connection,
}

impl Listener {
    pub fn new(name: String) -> Self {
        let heard = Arc::new(Mutex::new((VecDeque::new(), Instant::now())));
        let shared = heard.clone();
        let connection = Connection::keep(move |context, pulse| {
            let heard = shared.clone();
            let named = (!name.eq_ignore_ascii_case("default")).then(|| device_named(&name, context.inputs()));
            let device = context.listen(named.transpose()?.as_ref(), RATE, move |input| {
                pulse.fetch_add(1, Ordering::Relaxed);
                let (samples, time) = &mut *heard.lock().unwrap_or_else(PoisonError::into_inner);
                samples.extend(input.iter().map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }));
                samples.drain(..samples.len().saturating_sub(WINDOW));
                *time = Instant::now();
            });
            device.ok_or_else(|| "the input will not open".into())
        });
        Self { heard, analyser: Analyser::new(RATE), spectrum: Arc::default(), connection }
    }

    pub fn after(&mut self, seconds: f64) -> Arc<Spectrum> {
        let (mut samples, time) = self.heard.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if time.elapsed() > STALE {
            samples.clear();
        }
        for _ in 0..((seconds * STEPS_A_SECOND as f64).round() as u64).min(STEPS_A_SECOND) {
            self.analyser.step(Arc::make_mut(&mut self.spectrum), samples.iter().copied());
        }
        self.spectrum.clone()
    }

    pub fn change(&mut self) -> Option<Result<(), String>> {
        self.connection.change()
    }
}
