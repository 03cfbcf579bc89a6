//! What minifb lacks on macOS: fullscreen, Retina's pixels, and Cmd in shortcuts.
#![allow(unsafe_code)]

use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver, Sender};

use minifb::ScaleMode;
use objc2::runtime::AnyObject;
use objc2::{MainThreadMarker, class, msg_send};
use objc2_foundation::{NSPoint, NSRect, NSSize};

use super::input::{Keyboard, key_for};
use super::native::{MouseEvent, Native};
use super::{Input, Key};
use crate::error::Error;
use crate::geometry::Size;

/// Arrows and function keys also come as these characters.
const FUNCTION_CHARACTERS: RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';
const FULL_SCREEN_PRIMARY: usize = 1 << 7;
const FULL_SCREEN_STYLE: usize = 1 << 14;
const NIL: *const AnyObject = std::ptr::null();

enum KeyEvent {
    Key(Key, bool),
    /// A unit of UTF-16.
    Typed(u16),
}

struct Listener(Sender<KeyEvent>);

impl minifb::InputCallback for Listener {
    fn add_char(&mut self, unit: u32) {
        self.0.send(KeyEvent::Typed(unit as u16)).ok();
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        self.0.send(KeyEvent::Key(key, is_down)).ok();
    }
}

pub(super) struct System {
    /// minifb's NSWindow, which lives as long as this does.
    window: *const AnyObject,
    key_events: Receiver<KeyEvent>,
}

impl Native for System {
    fn open(
        size: Size,
        make: impl FnOnce(ScaleMode) -> Result<minifb::Window, String>,
    ) -> Result<(minifb::Window, Self), String> {
        MainThreadMarker::new().ok_or("macOS allows one only on the main thread")?;
        // minifb counts in points, so a picture with more pixels than that must be fitted to the window.
        let mut made = make(ScaleMode::Stretch)?;
        let (sender, key_events) = mpsc::channel();
        made.set_input_callback(Box::new(Listener(sender)));
        let system = Self { window: made.get_window_handle().cast(), key_events };
        let points = NSSize::new(size.width() as f64 / system.scale(), size.height() as f64 / system.scale());
        // SAFETY: this is the main thread, and each message has the types that AppKit declares.
        unsafe {
            let () = msg_send![system.window, setContentSize: points];
            let () = msg_send![system.window, setCollectionBehavior: FULL_SCREEN_PRIMARY];
            // The menu's Cmd+Q would end the process before the editor's text is safe.
            let application: *const AnyObject = msg_send![class!(NSApplication), sharedApplication];
            let menu: *const AnyObject = msg_send![application, mainMenu];
            if !menu.is_null() {
                let () = msg_send![menu, removeAllItems];
            }
        }
        Ok((made, system))
    }

    fn read_keys(&mut self, keyboard: &mut Keyboard) -> Result<(), Error> {
        let mut events = self.key_events.try_iter().peekable();
        while let Some(event) = events.next() {
            let mut units = Vec::new();
            while let Some(KeyEvent::Typed(unit)) = events.next_if(|next| matches!(next, KeyEvent::Typed(_))) {
                units.push(unit);
            }
            match event {
                KeyEvent::Key(key, true) => press(key, &String::from_utf16_lossy(&units), keyboard),
                KeyEvent::Key(key, false) => keyboard.release(key as u32),
                // Text comes only after its key.
                KeyEvent::Typed(_) => {}
            }
        }
        Ok(())
    }

    fn take_mouse_events(&mut self) -> Option<Vec<MouseEvent>> {
        None
    }

    fn set_fullscreen(&mut self, windowed: Option<Size>) -> Result<(), String> {
        // SAFETY: as in `open`.
        unsafe {
            let style: usize = msg_send![self.window, styleMask];
            // The window's own button may have done it already.
            if (style & FULL_SCREEN_STYLE != 0) == windowed.is_some() {
                let () = msg_send![self.window, toggleFullScreen: NIL];
            }
        }
        Ok(())
    }

    /// minifb's answer is the wrong way round.
    fn is_active(&self, _: &mut minifb::Window) -> bool {
        // SAFETY: as in `open`.
        unsafe { msg_send![self.window, isKeyWindow] }
    }

    /// minifb's changes only when the user drags an edge.
    fn size(&self, _: &minifb::Window) -> Size {
        // SAFETY: as in `open`.
        let content: NSRect = unsafe { msg_send![self.window, contentLayoutRect] };
        Size::clamped((content.size.width * self.scale()) as usize, (content.size.height * self.scale()) as usize)
    }

    /// minifb's leaves room for a title bar, even on a full screen.
    fn pointer(&self, window: &minifb::Window, is_dragging: bool) -> Option<[f64; 2]> {
        // SAFETY: as in `open`.
        let from_bottom: NSPoint = unsafe { msg_send![self.window, mouseLocationOutsideOfEventStream] };
        let size = self.size(window);
        let [width, height] = [size.width(), size.height()].map(|pixels| pixels as f64);
        let at = [from_bottom.x * self.scale(), height - from_bottom.y * self.scale()];
        let inside = [at[0].clamp(0.0, width - 1.0), at[1].clamp(0.0, height - 1.0)];
        (is_dragging || inside == at).then_some(inside)
    }
}

impl System {
    /// The pixels in a point.
    fn scale(&self) -> f64 {
        // SAFETY: as in `open`.
        unsafe { msg_send![self.window, backingScaleFactor] }
    }
}

/// `place` is the key's name on a US keyboard, and `text` is what the layout makes of it.
fn press(place: Key, text: &str, keyboard: &mut Keyboard) {
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic).and_then(|it| key_for(it.to_ascii_lowercase()));
    let key = match place {
        Key::LeftSuper | Key::RightSuper => Key::LeftCtrl,
        Key::NumPadEnter => Key::Enter,
        _ => letter.unwrap_or(place),
    };
    let modifiers = keyboard.modifiers();
    if modifiers.ctrl && text == "q" {
        return keyboard.inputs.push(Input::Close);
    }
    keyboard.press(place as u32, key, modifiers);
    for character in text.chars().filter(|character| !FUNCTION_CHARACTERS.contains(character)) {
        if modifiers.ctrl { keyboard.inputs.push(Input::Chord(character)) } else { keyboard.type_character(character) }
    }
}
