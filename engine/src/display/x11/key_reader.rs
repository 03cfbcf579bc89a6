//! Key events, through a connection of our own. minifb names keys by the first layout, whichever is active.
//!
//! The input method is always Xlib's own, which gives the Compose key. A desktop's, such as IBus, hands keys back late
//! or not at all, and Xlib crashes when it is absent or ends.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_ulong};
use std::ptr::{null, null_mut};

use x11_dl::xlib::{self, Display, XEvent, XIC, XIM, XKeyEvent, Xlib};

use super::accents::DeadKey;
use super::layout::{Name, chord};
use super::loss;
use crate::display::Input;
use crate::display::input::{Keyboard, Modifiers};

const NO_INPUT_METHOD: &str = "Xlib has no input method; its locale files may be missing";

/// What must be done before minifb makes its window. It stays open until the process ends.
pub(in crate::display) struct Connection {
    xlib: Xlib,
    display: *mut Display,
    method: XIM,
}

impl Connection {
    /// Call it before any other thread is started.
    pub fn open() -> Result<Self, String> {
        let xlib = Xlib::open().map_err(|error| format!("Xlib cannot be loaded: {error}"))?;
        // SAFETY: no other thread reads the environment yet, and null stands for `DISPLAY`.
        let display = unsafe {
            // It names the desktop's input method, which minifb would open.
            std::env::remove_var("XMODIFIERS");
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(null())
        };
        if display.is_null() {
            return Err("there is no X server at DISPLAY".into());
        }
        // SAFETY: the display is open, and the other arguments may be null.
        let method = unsafe { (xlib.XOpenIM)(display, null_mut(), null_mut(), null_mut()) };
        if method.is_null() { Err(NO_INPUT_METHOD.into()) } else { Ok(Self { xlib, display, method }) }
    }
}

pub(in crate::display) struct KeyReader {
    xlib: Xlib,
    display: *mut Display,
    context: XIC,
    dead_key: DeadKey,
}

impl KeyReader {
    pub fn new(Connection { xlib, display, method }: Connection, window: &minifb::Window) -> Result<Self, String> {
        let id = window.get_window_handle() as xlib::Window;
        // SAFETY: the display and the method are open. In the list, each name is followed by a value of its type.
        let context = unsafe {
            loss::survive(&xlib, window, display);
            (xlib.XSelectInput)(display, id, xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::StructureNotifyMask);
            (xlib.XkbSetDetectableAutoRepeat)(display, xlib::True, null_mut());
            (xlib.XCreateIC)(
                method,
                xlib::XNInputStyle_0.as_ptr(),
                (xlib::XIMPreeditNothing | xlib::XIMStatusNothing) as c_ulong,
                xlib::XNClientWindow_0.as_ptr(),
                id,
                null::<c_char>(),
            )
        };
        if context.is_null() {
            return Err(NO_INPUT_METHOD.into());
        }
        // SAFETY: the context has just been made.
        unsafe { (xlib.XSetICFocus)(context) };
        let reader = Self { xlib, display, context, dead_key: DeadKey::default() };
        // Xlib reads the layout at the first look-up, and misses a change that comes at that very moment.
        reader.symbol(0, 0);
        Ok(reader)
    }

    /// Passes on all that has happened since the last call.
    pub fn read(&mut self, keyboard: &mut Keyboard) {
        while let Some(mut event) = self.next_event() {
            match event.get_type() {
                xlib::KeyPress if !self.is_composing(&mut event) => self.press(event.into(), keyboard),
                xlib::KeyRelease => keyboard.release(XKeyEvent::from(event).keycode),
                xlib::DestroyNotify => loss::report(),
                // SAFETY: the event is of this kind, and came from an open display.
                xlib::MappingNotify => _ = unsafe { (self.xlib.XRefreshKeyboardMapping)(event.as_mut()) },
                _ => {}
            }
        }
    }

    /// Types a dead key that is still waiting, before a click moves the cursor from it.
    pub fn end_accent(&mut self, keyboard: &mut Keyboard) {
        keyboard.inputs.extend(self.dead_key.take().map(Input::Typed));
    }

    fn next_event(&self) -> Option<XEvent> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the display is open, and an event is taken only if there is one.
        unsafe {
            let is_pending = !loss::has_happened() && (self.xlib.XPending)(self.display) > 0;
            is_pending.then(|| (self.xlib.XNextEvent)(self.display, &mut event))?;
        }
        Some(event)
    }

    /// Whether Xlib takes this press as part of a Compose sequence. It is not shown dead keys.
    fn is_composing(&self, press: &mut XEvent) -> bool {
        let is_accent = self.dead_key.is_waiting() || DeadKey::knows(self.symbol_of(press.as_ref()));
        // SAFETY: the event came from an open display.
        !is_accent && unsafe { (self.xlib.XFilterEvent)(press, 0) } != xlib::False
    }

    fn press(&mut self, mut event: XKeyEvent, keyboard: &mut Keyboard) {
        let symbol = self.symbol_of(&event);
        let text = self.text_of(&mut event);
        let name = Name::of(event.keycode as u8, event.state, |code, state| self.symbol(code, state));
        let has = |mask| event.state & mask != 0;
        let modifiers = Modifiers { ctrl: has(xlib::ControlMask) && !has(xlib::Mod1Mask), shift: has(xlib::ShiftMask) };

        let is_modifier = matches!(name, Some(Name::Modifier(_)));
        if matches!(name, Some(Name::Function(_))) || modifiers.ctrl && !is_modifier {
            self.end_accent(keyboard);
        }
        if let Some(key) = name.and_then(Name::key) {
            keyboard.press(event.keycode, key, modifiers);
        }
        if modifiers.ctrl {
            keyboard.inputs.extend(chord(name, &text).map(Input::Chord));
        } else if !text.is_empty() || DeadKey::knows(symbol) {
            self.dead_key.typed(symbol, &text).chars().for_each(|character| keyboard.type_character(character));
        }
    }

    fn symbol_of(&self, event: &XKeyEvent) -> u32 {
        self.symbol(event.keycode as u8, event.state)
    }

    /// It is 0 where there is none, as for the key code 0, which stands for composed text.
    fn symbol(&self, code: u8, state: u32) -> u32 {
        let mut used_modifiers = 0;
        let mut symbol = 0;
        // SAFETY: the display is open, and Xlib checks the key code's range.
        unsafe { (self.xlib.XkbLookupKeySym)(self.display, code, state, &mut used_modifiers, &mut symbol) };
        symbol as u32
    }

    fn text_of(&self, event: &mut XKeyEvent) -> String {
        let mut bytes = vec![0u8; 16];
        let mut symbol = 0;
        let mut status = xlib::XBufferOverflow;
        while status == xlib::XBufferOverflow {
            let start = bytes.as_mut_ptr().cast();
            let room = bytes.len() as i32;
            // SAFETY: the context is alive, the event is a press, and Xlib writes no more than `room` bytes.
            let length =
                unsafe { (self.xlib.Xutf8LookupString)(self.context, event, start, room, &mut symbol, &mut status) };
            bytes.resize(length.max(0) as usize, 0);
        }
        String::from_utf8_lossy(&bytes).into()
    }
}
