//! The little of miniaudio that adit uses. The crate maudio wraps it all, but does not compile for MinGW.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::slice;

use maudio_sys::ffi::*;

/// How often a device calls back.
pub(super) const PERIOD_MILLISECONDS: u32 = 10;
/// Without the null backend, which would hide that there is no device.
const BACKENDS: [ma_backend; 7] = [
    ma_backend_ma_backend_wasapi,
    ma_backend_ma_backend_dsound,
    ma_backend_ma_backend_coreaudio,
    ma_backend_ma_backend_pulseaudio,
    ma_backend_ma_backend_alsa,
    ma_backend_ma_backend_sndio,
    ma_backend_ma_backend_oss,
];

/// It gets the output, the input, and the number of samples in each.
type Callback = Box<dyn FnMut(*mut c_void, *const c_void, usize) + Send>;

/// Memory that miniaudio keeps pointers into, and changes from its own threads.
struct Pinned<T>(*mut T);

impl<T> Pinned<T> {
    fn zeroed() -> Self {
        Self(Box::into_raw(Box::<T>::new_zeroed()).cast())
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        // SAFETY: it came from such a box.
        drop(unsafe { Box::from_raw(self.0.cast::<MaybeUninit<T>>()) });
    }
}

/// The system's sound server or driver.
pub(super) struct Context(Pinned<ma_context>);

pub(super) struct InputId(ma_device_id);

/// It runs until it is dropped.
pub(super) struct Device {
    device: Pinned<ma_device>,
    callback: *mut Callback,
    _context: Rc<Context>,
}

impl Context {
    pub fn open() -> Result<Rc<Self>, String> {
        adit_system::silence_sound_system();
        let context = Pinned::zeroed();
        // SAFETY: the list has that length, and null stands for the usual settings.
        let result = unsafe { ma_context_init(BACKENDS.as_ptr(), BACKENDS.len() as u32, null(), context.0) };
        if result == ma_result_MA_SUCCESS { Ok(Self(context).into()) } else { Err("there is no sound system".into()) }
    }

    /// Each with its name.
    pub fn inputs(&self) -> Vec<(String, InputId)> {
        let mut first = null_mut();
        let mut count = 0;
        // SAFETY: the list lasts until the next such call, and each name in it ends in zero.
        unsafe {
            ma_context_get_devices(self.0.0, null_mut(), null_mut(), &mut first, &mut count);
            let listed = (0..count as usize).map(|index| &*first.add(index));
            listed.map(|it| (CStr::from_ptr(it.name.as_ptr()).to_string_lossy().into(), InputId(it.id))).collect()
        }
    }

    pub fn play(self: Rc<Self>, rate: u32, mut fill: impl FnMut(&mut [[i16; 2]]) + Send + 'static) -> Option<Device> {
        // SAFETY: this only fills a record.
        let mut config = unsafe { ma_device_config_init(ma_device_type_ma_device_type_playback) };
        config.playback.format = ma_format_ma_format_s16;
        config.playback.channels = 2;
        // SAFETY: the output has so many samples of the format that was asked for.
        self.start(
            config,
            rate,
            Box::new(move |output, _, count| fill(unsafe { slice::from_raw_parts_mut(output.cast(), count) })),
        )
    }

    /// In mono, from this input or the usual one.
    pub fn listen(
        self: Rc<Self>,
        input: Option<&InputId>,
        rate: u32,
        mut take: impl FnMut(&[f32]) + Send + 'static,
    ) -> Option<Device> {
        // SAFETY: this only fills a record.
        let mut config = unsafe { ma_device_config_init(ma_device_type_ma_device_type_capture) };
        config.capture.format = ma_format_ma_format_f32;
        config.capture.channels = 1;
        config.capture.pDeviceID = input.map_or(null(), |input| &input.0);
        // SAFETY: the input has so many samples of the format that was asked for.
        self.start(
            config,
            rate,
            Box::new(move |_, input, count| take(unsafe { slice::from_raw_parts(input.cast(), count) })),
        )
    }

    fn start(self: Rc<Self>, mut config: ma_device_config, rate: u32, callback: Callback) -> Option<Device> {
        let callback = Box::into_raw(Box::new(callback));
        config.sampleRate = rate;
        config.periodSizeInMilliseconds = PERIOD_MILLISECONDS;
        config.dataCallback = Some(call_back);
        config.pUserData = callback.cast();
        let context = self.0.0;
        let device = Device { device: Pinned::zeroed(), callback, _context: self };
        // SAFETY: the device keeps its context and its callback alive.
        let runs = unsafe {
            ma_device_init(context, &config, device.device.0) == ma_result_MA_SUCCESS
                && ma_device_start(device.device.0) == ma_result_MA_SUCCESS
        };
        runs.then_some(device)
    }
}

unsafe extern "C" fn call_back(device: *mut ma_device, output: *mut c_void, input: *const c_void, count: u32) {
    if count > 0 {
        // SAFETY: `start` put the callback there, and miniaudio makes one call at a time.
        unsafe { (*(*device).pUserData.cast::<Callback>())(output, input, count as usize) };
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: miniaudio ignores a device that did not open, and makes no call once this has returned.
        unsafe {
            ma_device_uninit(self.device.0);
            drop(Box::from_raw(self.callback));
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it is open, and its devices have gone.
        unsafe { ma_context_uninit(self.0.0) };
    }
}
