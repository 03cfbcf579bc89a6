//! What a library offers.
#![allow(unsafe_code)]

use crate::abi::{self, Data};
use crate::demo::Demo;
use crate::frame::Frame;
use crate::guard::{self, guard};

/// Something that draws a picture. Each version of it starts from `Default`.
pub trait Effect: Default + 'static {
    /// Draws one frame. The canvas is kept from the last one.
    fn frame(&mut self, frame: &mut Frame);

    /// What survives a reload, up to 16 MiB. On the stage it is called after most frames.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes what an earlier version saved, whose layout may have been another.
    fn restore(&mut self, _saved: &[u8]) {}

    /// With [`Demo::own_sound`], gives left and right at a time, from -1 to 1. It is called 44,100 times a second, on
    /// an instance that draws no frame.
    fn sound(&mut self, _time: f64) -> [f32; 2] {
        [0.0; 2]
    }
}

/// Collects what a library offers. Each thing has a name, and a line that says what it shows.
pub struct Plugin<'a>(&'a abi::Registry);

/// The body of the entry point.
pub fn describe(registry: &abi::Registry, offer: fn(&mut Plugin)) {
    guard::install(registry.fail);
    require_size::<abi::Registry>(registry.size);
    guard(|| offer(&mut Plugin(registry)));
}

/// A host refuses a later version by itself, but the first hosts of version 2 had three calls fewer.
fn require_size<T>(size: usize) {
    if size < size_of::<T>() {
        guard::fail("this plugin needs a newer adit", "", 0);
    }
}

impl Plugin<'_> {
    /// Offers an effect. The first is the one that the library plays by itself.
    pub fn effect<E: Effect>(&mut self, name: &str, about: &str) {
        self.demo::<E>(name, about, Demo::default());
    }

    /// Offers an effect with a length or music of its own, which count when it is played by itself.
    pub fn demo<E: Effect>(&mut self, name: &str, about: &str, demo: Demo) {
        let offer = abi::EffectOffer {
            size: size_of::<abi::EffectOffer>(),
            name: name.as_ptr(),
            name_length: name.len(),
            about: about.as_ptr(),
            about_length: about.len(),
            create: Some(create::<E>),
            frame: Some(frame::<E>),
            save: Some(save::<E>),
            length: demo.length,
            bpm: demo.bpm,
            audio: demo.audio.as_ptr(),
            audio_length: demo.audio.len(),
            sound: demo.makes_sound.then_some(sound::<E>),
        };
        // SAFETY: the registry is the host's, and the offer outlives the call.
        unsafe { (self.0.add_effect)(self.0.context, &offer) }
    }

    /// Offers a function of `(j, p, t, a)` that gives a point's radius.
    pub fn shapeshifter(&mut self, name: &str, about: &str, radius: impl Fn(i64, i64, f64, f64) -> f64 + 'static) {
        // SAFETY: as in `effect`.
        unsafe { (self.0.add_shapeshifter)(self.0.context, &formula_offer(name, about, radius)) }
    }

    /// Offers a function of `(j, p, t, a)` that gives a light's brightness, as a `bool` or a number.
    pub fn switcher<L: Into<f64>>(
        &mut self,
        name: &str,
        about: &str,
        light: impl Fn(i64, i64, f64, f64) -> L + 'static,
    ) {
        let offer = formula_offer(name, about, move |j, p, t, a| light(j, p, t, a).into());
        // SAFETY: as in `effect`.
        unsafe { (self.0.add_switcher)(self.0.context, &offer) }
    }
}

fn formula_offer<F: Fn(i64, i64, f64, f64) -> f64 + 'static>(name: &str, about: &str, formula: F) -> abi::FormulaOffer {
    unsafe extern "C" fn call<F: Fn(i64, i64, f64, f64) -> f64>(data: Data, j: i64, p: i64, t: f64, a: f64) -> f64 {
        // SAFETY: `data` is the `F` that was leaked below.
        guard(|| unsafe { (*data.cast::<F>())(j, p, t, a) })
    }
    abi::FormulaOffer {
        size: size_of::<abi::FormulaOffer>(),
        name: name.as_ptr(),
        name_length: name.len(),
        about: about.as_ptr(),
        about_length: about.len(),
        data: Box::into_raw(Box::new(formula)).cast(),
        formula: Some(call::<F>),
    }
}

unsafe extern "C" fn create<E: Effect>(saved: *const u8, length: usize) -> Data {
    guard(|| {
        let mut effect = Box::<E>::default();
        if length > 0 {
            // SAFETY: the host passes this many bytes.
            effect.restore(unsafe { std::slice::from_raw_parts(saved, length) });
        }
        Box::into_raw(effect).cast()
    })
}

unsafe extern "C" fn frame<E: Effect>(effect: Data, host: &abi::Host, inputs: &abi::Inputs) {
    require_size::<abi::Host>(host.size);
    require_size::<abi::Inputs>(inputs.size);
    // SAFETY: the host hands back what `create` made, for one call at a time.
    let effect = unsafe { &mut *effect.cast::<E>() };
    guard(|| effect.frame(&mut Frame { host, inputs }));
}

unsafe extern "C" fn sound<E: Effect>(effect: Data, first: u64, samples: *mut [f32; 2], count: usize) {
    const RATE: f64 = 44_100.0;
    // SAFETY: as in `frame`, and the host has room for so many samples.
    let (effect, samples) = unsafe { (&mut *effect.cast::<E>(), std::slice::from_raw_parts_mut(samples, count)) };
    guard(|| (first..).zip(samples).for_each(|(number, sample)| *sample = effect.sound(number as f64 / RATE)));
}

unsafe extern "C" fn save<E: Effect>(effect: Data, host: &abi::Host) {
    // SAFETY: as in `frame`.
    let saved = guard(|| unsafe { (*effect.cast::<E>()).save() });
    // SAFETY: the host copies the bytes before it returns.
    unsafe { (host.keep)(host.context, saved.as_ptr(), saved.len()) }
}
