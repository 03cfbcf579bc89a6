//! The spectrum of a sound input.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use adit_engine::effect::Spectrum;
use maudio::audio::sample_rate::SampleRate;
use maudio::context::{Context, ContextOps};
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use maudio::device::device_id::DeviceId;

use super::analyser::{Analyser, RATE, STEPS_A_SECOND, WINDOW};
use super::device::{Connection, PERIOD_MILLISECONDS};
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
            let mut builder = DeviceBuilder::capture().f32();
            let heard = shared.clone();
            builder.context(context).capture_channels(1).sample_rate(SampleRate::Custom(RATE));
            if !name.eq_ignore_ascii_case("default") {
                builder.capture_device_id(&find(context, &name)?);
            }
            let device = builder.period_size_millis(PERIOD_MILLISECONDS).with_callback(move |_, input| {
                pulse.fetch_add(1, Ordering::Relaxed);
                let (samples, time) = &mut *heard.lock().unwrap_or_else(PoisonError::into_inner);
                samples.extend(input.iter().map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }));
                samples.drain(..samples.len().saturating_sub(WINDOW));
                *time = Instant::now();
            });
            let started = device.and_then(|mut device| device.device_start().map(|()| device));
            started.map_err(|_| "the input will not open".to_owned())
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

fn find(context: &Context, name: &str) -> Result<DeviceId, String> {
    let devices = context.get_devices().map_err(|error| error.to_string())?;
    device_named(name, devices.capture().map(|(_, device)| (device.device_name().into(), device.device_id())).collect())
}
