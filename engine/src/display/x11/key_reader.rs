//! Key events, through a connection of our own. minifb names keys by the first layout, whichever is active.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_ulong};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};

use x11_dl::xlib::{self, Display, XEvent, XIC, XIM, XIMCallback, XKeyEvent, XPointer, Xlib};

use super::accents::DeadKey;
use super::layout::{Name, chord};
use super::loss;
use crate::display::Input;
use crate::display::input::{Keyboard, Modifiers};

/// The input method that the desktop names in `XMODIFIERS`, and that which is built into Xlib.
const DESKTOP_METHOD: &CStr = c"";
const BUILT_IN_METHOD: &CStr = c"@im=none";

/// Xlib has freed the input method and its context, since their program has ended.
static METHOD_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// It is never closed, since that would wait for an input method that may no longer answer.
pub(in crate::display) struct KeyReader {
    xlib: Xlib,
    display: *mut Display,
    window: xlib::Window,
    method: XIM,
    /// It is null until there is a window, and while there is no input method.
    context: XIC,
    dead_key: DeadKey,
}

impl KeyReader {
    /// Call it before the window is made, and before any other thread is started.
    pub fn connect() -> Result<Self, String> {
        let xlib = Xlib::open().map_err(|error| format!("Xlib cannot be loaded: {error}"))?;
        // SAFETY: both take nothing that could be invalid. Null stands for `DISPLAY`.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(null())
        };
        if display.is_null() {
            return Err("there is no X server at DISPLAY".into());
        }
        let mut reader =
            Self { xlib, display, window: 0, method: null_mut(), context: null_mut(), dead_key: DeadKey::default() };
        if !reader.open_method(DESKTOP_METHOD) && !reader.open_method(BUILT_IN_METHOD) {
            return Err("Xlib has no input method; its locale files may be missing".into());
        }
        // SAFETY: no other thread runs yet. minifb crashes if this names an input method that is not running.
        unsafe { std::env::remove_var("XMODIFIERS") };
        Ok(reader)
    }

    pub fn listen(&mut self, window: &minifb::Window) {
        let events = xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask | xlib::StructureNotifyMask;
        self.window = window.get_window_handle() as xlib::Window;
        // SAFETY: the display is open, and the answer on repeats may be left out.
        unsafe {
            loss::survive(&self.xlib, window, self.display);
            (self.xlib.XSelectInput)(self.display, self.window, events);
            (self.xlib.XkbSetDetectableAutoRepeat)(self.display, xlib::True, null_mut());
        }
        if !self.open_context() {
            self.use_built_in_method();
        }
    }

    fn open_method(&mut self, modifiers: &CStr) -> bool {
        extern "C" fn has_gone(_: XIM, _: XPointer, _: XPointer) {
            METHOD_HAS_GONE.store(true, Ordering::Relaxed);
        }
        let (name, callback) =
            (xlib::XNDestroyCallback_0, XIMCallback { client_data: null_mut(), callback: Some(has_gone) });
        // SAFETY: the display is open, the strings and the list end in null, and Xlib copies the callback.
        unsafe {
            (self.xlib.XSetLocaleModifiers)(modifiers.as_ptr());
            self.method = (self.xlib.XOpenIM)(self.display, null_mut(), null_mut(), null_mut());
            if !self.method.is_null() {
                (self.xlib.XSetIMValues)(self.method, name.as_ptr(), &raw const callback, null::<c_char>());
            }
        }
        !self.method.is_null()
    }

    fn open_context(&mut self) -> bool {
        // SAFETY: the method is open, each name is followed by a value of its type, and the list ends in null.
        unsafe {
            self.context = (self.xlib.XCreateIC)(
                self.method,
                xlib::XNInputStyle_0.as_ptr(),
                (xlib::XIMPreeditNothing | xlib::XIMStatusNothing) as c_ulong,
                xlib::XNClientWindow_0.as_ptr(),
                self.window,
                xlib::XNFocusWindow_0.as_ptr(),
                self.window,
                null::<c_char>(),
            );
        }
        self.set_focus(true);
        !self.context.is_null()
    }

    fn use_built_in_method(&mut self) {
        self.context = null_mut();
        if self.open_method(BUILT_IN_METHOD) {
            self.open_context();
        }
    }

    fn set_focus(&self, has_focus: bool) {
        let set = if has_focus { self.xlib.XSetICFocus } else { self.xlib.XUnsetICFocus };
        if !self.context.is_null() {
            // SAFETY: the context is alive.
            unsafe { set(self.context) };
        }
    }

    /// Passes on all that has happened since the last call.
    pub fn read(&mut self, keyboard: &mut Keyboard) {
        while let Some(mut event) = self.next_event() {
            let (kind, key) = (event.get_type(), XKeyEvent::from(event));
            // The input method may keep a release to itself.
            if kind == xlib::KeyRelease {
                keyboard.release(key.keycode);
            }
            let is_accent =
                kind == xlib::KeyPress && (self.dead_key.is_waiting() || DeadKey::knows(self.symbol_of(&key)));
            if !is_accent && self.is_taken_by_method(&mut event) {
                continue;
            }
            match kind {
                xlib::KeyPress => self.press(event.into(), keyboard),
                xlib::FocusIn | xlib::FocusOut => self.set_focus(kind == xlib::FocusIn),
                xlib::DestroyNotify if xlib::XDestroyWindowEvent::from(event).window == self.window => loss::note(),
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

    fn is_taken_by_method(&mut self, event: &mut XEvent) -> bool {
        // SAFETY: the event came from an open display.
        let is_taken = unsafe { (self.xlib.XFilterEvent)(event, 0) } != xlib::False;
        if METHOD_HAS_GONE.swap(false, Ordering::Relaxed) {
            self.use_built_in_method();
        }
        is_taken
    }

    fn press(&mut self, mut event: XKeyEvent, keyboard: &mut Keyboard) {
        let (symbol, text) = (self.symbol_of(&event), self.text_of(&mut event));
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

    /// It is 0 where there is none, as for the key code 0, which stands for text from the input method.
    fn symbol(&self, code: u8, state: u32) -> u32 {
        let (mut used_modifiers, mut symbol) = (0, 0);
        // SAFETY: the display is open, and Xlib checks the key code's range.
        unsafe { (self.xlib.XkbLookupKeySym)(self.display, code, state, &mut used_modifiers, &mut symbol) };
        symbol as u32
    }

    fn text_of(&self, event: &mut XKeyEvent) -> String {
        let (mut bytes, mut symbol, mut status) = (vec![0u8; 16], 0, xlib::XBufferOverflow);
        if self.context.is_null() {
            return String::new();
        }
        while status == xlib::XBufferOverflow {
            let (start, room) = (bytes.as_mut_ptr().cast(), bytes.len() as i32);
            // SAFETY: the context is alive, the event is a press, and Xlib writes no more than `room` bytes.
            let length =
                unsafe { (self.xlib.Xutf8LookupString)(self.context, event, start, room, &mut symbol, &mut status) };
            bytes.resize(length.max(0) as usize, 0);
        }
        String::from_utf8_lossy(&bytes).into()
    }
}
