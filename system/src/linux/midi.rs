//! MIDI input from ALSA's sequencer.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

const OPEN_DUPLEX: c_int = 3;
const NONBLOCK: c_int = 1;
/// A port's capabilities: others may subscribe to what it sends, or to what it takes.
const SOURCE: c_uint = 1 << 0 | 1 << 5;
const SINK: c_uint = 1 << 1 | 1 << 6;
/// A port's types.
const MIDI_GENERIC: c_uint = 1 << 1;
const SYNTH: c_uint = 1 << 10;
const APPLICATION: c_uint = 1 << 20;
/// In milliseconds: how soon a listener sees that it is no longer wanted.
const WAKING: c_int = 200;

type Pointer = *mut c_void;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Alsa {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Alsa {
            fn load() -> Option<Self> {
                let library = super::alsa::library()?;
                // SAFETY: each has the signature that ALSA's headers give it, and the library is never unloaded.
                Some(Self { $($name: *unsafe { library.get(stringify!($name)) }.ok()?,)* })
            }
        }
    };
}

functions! {
    snd_seq_open(*mut Pointer, *const c_char, c_int, c_int) -> c_int;
    snd_seq_close(Pointer) -> c_int;
    snd_seq_set_client_name(Pointer, *const c_char) -> c_int;
    snd_seq_client_info_sizeof() -> usize;
    snd_seq_client_info_set_client(Pointer, c_int);
    snd_seq_client_info_get_client(Pointer) -> c_int;
    snd_seq_client_info_get_name(Pointer) -> *const c_char;
    snd_seq_query_next_client(Pointer, Pointer) -> c_int;
    snd_seq_port_info_sizeof() -> usize;
    snd_seq_port_info_set_client(Pointer, c_int);
    snd_seq_port_info_set_port(Pointer, c_int);
    snd_seq_port_info_get_port(Pointer) -> c_int;
    snd_seq_port_info_get_name(Pointer) -> *const c_char;
    snd_seq_port_info_get_capability(Pointer) -> c_uint;
    snd_seq_port_info_get_type(Pointer) -> c_uint;
    snd_seq_query_next_port(Pointer, Pointer) -> c_int;
    snd_seq_create_simple_port(Pointer, *const c_char, c_uint, c_uint) -> c_int;
    snd_seq_connect_from(Pointer, c_int, c_int, c_int) -> c_int;
    snd_seq_poll_descriptors(Pointer, *mut libc::pollfd, c_uint, libc::c_short) -> c_int;
    snd_seq_event_input(Pointer, *mut Pointer) -> c_int;
    snd_midi_event_new(usize, *mut Pointer) -> c_int;
    snd_midi_event_no_status(Pointer, c_int);
    snd_midi_event_decode(Pointer, *mut u8, c_long, Pointer) -> c_long;
    snd_midi_event_free(Pointer);
}

fn alsa() -> Result<&'static Alsa, String> {
    static ALSA: OnceLock<Option<Alsa>> = OnceLock::new();
    ALSA.get_or_init(Alsa::load).as_ref().ok_or_else(|| "ALSA's library, libasound.so.2, is not installed".into())
}

pub type Connection = Arc<()>;

pub struct Port {
    client: c_int,
    port: c_int,
}

/// Each with its name.
pub fn ports() -> Result<Vec<(String, Port)>, String> {
    let Sequencer { alsa, handle } = &Sequencer::open()?;
    let mut found = Vec::new();
    // SAFETY: the sequencer is open. The two records are zeroed and of the sizes that ALSA asks for, as its own
    // `alloca` macros make them, and each name points into its record.
    unsafe {
        let mut records = [alsa.snd_seq_client_info_sizeof, alsa.snd_seq_port_info_sizeof]
            .map(|size| vec![0_u64; size().div_ceil(size_of::<u64>())]);
        let [of_client, of_port] = records.each_mut().map(|record| record.as_mut_ptr().cast());
        (alsa.snd_seq_client_info_set_client)(of_client, -1);
        while (alsa.snd_seq_query_next_client)(*handle, of_client) >= 0 {
            let client = (alsa.snd_seq_client_info_get_client)(of_client);
            (alsa.snd_seq_port_info_set_client)(of_port, client);
            (alsa.snd_seq_port_info_set_port)(of_port, -1);
            while (alsa.snd_seq_query_next_port)(*handle, of_port) >= 0 {
                let is_midi = (alsa.snd_seq_port_info_get_type)(of_port) & (MIDI_GENERIC | SYNTH | APPLICATION) != 0;
                if is_midi && (alsa.snd_seq_port_info_get_capability)(of_port) & SOURCE == SOURCE {
                    let port = (alsa.snd_seq_port_info_get_port)(of_port);
                    let owner = CStr::from_ptr((alsa.snd_seq_client_info_get_name)(of_client)).to_string_lossy();
                    let name = CStr::from_ptr((alsa.snd_seq_port_info_get_name)(of_port)).to_string_lossy();
                    found.push((format!("{owner}:{name} {client}:{port}"), Port { client, port }));
                }
            }
        }
    }
    Ok(found)
}

/// `handle` gets each message with its time in microseconds, until the result is dropped.
pub fn connect(from: &Port, mut handle: impl FnMut(u64, &[u8]) + Send + 'static) -> Result<Connection, String> {
    let sequencer = Sequencer::open()?;
    let decoder = Decoder::new()?;
    sequencer.subscribe(from)?;
    let life = Arc::new(());
    let alive = Arc::downgrade(&life);
    let begun = Instant::now();
    std::thread::spawn(move || {
        while alive.strong_count() > 0 {
            sequencer.read(&decoder, |message| handle(begun.elapsed().as_micros() as u64, message));
        }
    });
    Ok(life)
}

struct Sequencer {
    alsa: &'static Alsa,
    handle: Pointer,
}

// SAFETY: ALSA lets any one thread at a time use a handle.
unsafe impl Send for Sequencer {}

impl Sequencer {
    fn open() -> Result<Self, String> {
        let alsa = alsa()?;
        let mut handle = null_mut();
        // SAFETY: the names are C strings, and the handle is used only if it has been set.
        unsafe {
            if (alsa.snd_seq_open)(&mut handle, c"default".as_ptr(), OPEN_DUPLEX, NONBLOCK) < 0 {
                return Err("ALSA's sequencer, /dev/snd/seq, does not open".into());
            }
            (alsa.snd_seq_set_client_name)(handle, c"adit".as_ptr());
        }
        Ok(Self { alsa, handle })
    }

    fn subscribe(&self, from: &Port) -> Result<(), String> {
        // SAFETY: the sequencer is open.
        let is_connected = unsafe {
            let own = (self.alsa.snd_seq_create_simple_port)(
                self.handle,
                c"knobs".as_ptr(),
                SINK,
                MIDI_GENERIC | APPLICATION,
            );
            own >= 0 && (self.alsa.snd_seq_connect_from)(self.handle, own, from.client, from.port) >= 0
        };
        if is_connected { Ok(()) } else { Err("the controller does not connect".into()) }
    }

    /// Waits a little, and passes on all that has come.
    fn read(&self, decoder: &Decoder, mut handle: impl FnMut(&[u8])) {
        let mut descriptor = libc::pollfd { fd: -1, events: 0, revents: 0 };
        let mut event = null_mut();
        // SAFETY: the sequencer is open, there is room for one descriptor, and an event lasts until the next is read.
        unsafe {
            (self.alsa.snd_seq_poll_descriptors)(self.handle, &mut descriptor, 1, libc::POLLIN);
            libc::poll(&mut descriptor, 1, WAKING);
            while (self.alsa.snd_seq_event_input)(self.handle, &mut event) >= 0 {
                decoder.decode(event, &mut handle);
            }
        }
    }
}

impl Drop for Sequencer {
    fn drop(&mut self) {
        // SAFETY: it is open, and is not used again.
        unsafe { (self.alsa.snd_seq_close)(self.handle) };
    }
}

/// Turns the sequencer's events back into MIDI's bytes.
struct Decoder {
    alsa: &'static Alsa,
    handle: Pointer,
}

// SAFETY: it is plain memory.
unsafe impl Send for Decoder {}

impl Decoder {
    fn new() -> Result<Self, String> {
        let alsa = alsa()?;
        let mut handle = null_mut();
        // SAFETY: the handle is used only if it has been set.
        unsafe {
            if (alsa.snd_midi_event_new)(0, &mut handle) < 0 {
                return Err("ALSA has no memory for MIDI".into());
            }
            (alsa.snd_midi_event_no_status)(handle, 1);
        }
        Ok(Self { alsa, handle })
    }

    /// One event may stand for up to four control changes.
    ///
    /// # Safety
    /// `event` is a sequencer's event.
    unsafe fn decode(&self, event: Pointer, handle: impl FnMut(&[u8])) {
        let mut bytes = [0; 12];
        // SAFETY: ALSA writes no more than it is told that there is room for.
        let length =
            unsafe { (self.alsa.snd_midi_event_decode)(self.handle, bytes.as_mut_ptr(), bytes.len() as c_long, event) };
        bytes[..length.max(0) as usize].chunks(3).for_each(handle);
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        unsafe { (self.alsa.snd_midi_event_free)(self.handle) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs ALSA's library"]
    fn an_event_of_14_bits_comes_as_its_two_messages() {
        // A `snd_seq_event_t` of the type CONTROL14: channel 2, control 7, and the value 3 << 7 | 5.
        let mut event: [u32; 7] = [14, 0, 0, 0, 2, 7, 3 << 7 | 5];
        let mut messages = Vec::new();
        // SAFETY: that is an event's layout.
        unsafe { Decoder::new().unwrap().decode(event.as_mut_ptr().cast(), |message| messages.push(message.to_vec())) };
        assert_eq!(messages, [[0xb2, 7, 3], [0xb2, 39, 5]]);
    }
}
