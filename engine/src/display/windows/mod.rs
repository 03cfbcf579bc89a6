//! What minifb lacks on Windows: fullscreen, real pixels, every click, and `keys` that follow the layout.
//!
//! Our window procedure stands before minifb's.
#![allow(unsafe_code)]

mod keys;

use std::cell::{Cell, RefCell};

use minifb::ScaleMode;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, POINT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow, ScreenToClient,
};
use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture, VK_F4};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::input::Keyboard;
use super::native::{Action, MouseEvent, Native};
use crate::error::Error;
use crate::geometry::Size;
use keys::{KeyEvent, KeyReader};

thread_local! {
    static MINIFB: Cell<WNDPROC> = const { Cell::new(None) };
    static KEYS: RefCell<Vec<KeyEvent>> = const { RefCell::new(Vec::new()) };
    static MOUSE: RefCell<Vec<MouseEvent>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct System {
    window: HWND,
    key_reader: KeyReader,
    /// The style and the place to go back to.
    windowed: (i32, RECT),
}

impl Native for System {
    fn open(
        _: Size,
        make: impl FnOnce(ScaleMode) -> Result<minifb::Window, String>,
    ) -> Result<(minifb::Window, Self), String> {
        // SAFETY: neither touches our memory.
        unsafe {
            // Otherwise Windows enlarges the picture on a dense screen, and blurs it.
            SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
            // Otherwise a wait ends only every 15.6 ms.
            timeBeginPeriod(1);
        }
        let mut made = make(ScaleMode::UpperLeft)?;
        // Until its first update, minifb misses any change of size.
        made.update();
        let window = made.get_window_handle();
        // SAFETY: the window is this thread's, and what comes back is its earlier procedure.
        MINIFB.set(unsafe {
            std::mem::transmute::<isize, WNDPROC>(SetWindowLongPtrW(
                window,
                GWLP_WNDPROC,
                procedure as *const () as isize,
            ))
        });
        Ok((made, Self { window, key_reader: KeyReader::default(), windowed: Default::default() }))
    }

    fn read_keys(&mut self, keyboard: &mut Keyboard) -> Result<(), Error> {
        KEYS.take().into_iter().for_each(|event| self.key_reader.pass_on(event, keyboard));
        Ok(())
    }

    fn take_mouse_events(&mut self) -> Option<Vec<MouseEvent>> {
        Some(MOUSE.take())
    }

    fn set_fullscreen(&mut self, windowed: Option<Size>) -> Result<(), String> {
        let window = self.window;
        // SAFETY: the window is open, and each record is of the type and the size that its call takes.
        let is_set = unsafe {
            let (style, place) = if windowed.is_some() {
                self.windowed
            } else {
                let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
                GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut monitor);
                GetWindowRect(window, &mut self.windowed.1);
                self.windowed.0 = GetWindowLongW(window, GWL_STYLE);
                (self.windowed.0 & !(WS_OVERLAPPEDWINDOW | WS_MAXIMIZE) as i32, monitor.rcMonitor)
            };
            let RECT { left, top, right, bottom } = place;
            SetWindowLongW(window, GWL_STYLE, style);
            SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, SWP_FRAMECHANGED) != 0
        };
        if is_set { Ok(()) } else { Err(std::io::Error::last_os_error().to_string()) }
    }
}

unsafe extern "system" fn procedure(window: HWND, message: u32, word: WPARAM, long: LPARAM) -> LRESULT {
    let mut at = POINT { x: (long as i16).into(), y: ((long >> 16) as i16).into() };
    let notches = f64::from((word >> 16) as i16) / f64::from(WHEEL_DELTA);
    let button = |index, is_down| Some(Action::Button { index, is_down });
    let action = match message {
        WM_LBUTTONDOWN | WM_LBUTTONUP => button(0, message == WM_LBUTTONDOWN),
        WM_MBUTTONDOWN | WM_MBUTTONUP => button(1, message == WM_MBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => button(2, message == WM_RBUTTONDOWN),
        WM_MOUSEWHEEL => Some(Action::Wheel([0.0, notches])),
        WM_MOUSEHWHEEL => Some(Action::Wheel([-notches, 0.0])),
        _ => None,
    };
    // SAFETY: Windows calls this with a message for that window, which is passed on as it came.
    unsafe {
        match message {
            // A drag goes on outside the window.
            WM_LBUTTONDOWN => _ = SetCapture(window),
            WM_LBUTTONUP => _ = ReleaseCapture(),
            WM_MOUSEWHEEL | WM_MOUSEHWHEEL => _ = ScreenToClient(window, &mut at),
            // minifb would swallow Alt+F4.
            WM_SYSKEYDOWN if word == usize::from(VK_F4) => return DefWindowProcW(window, message, word, long),
            _ => {}
        }
        let key_event = KeyEvent::of(message, word, long);
        KEYS.with_borrow_mut(|events| events.extend(key_event));
        MOUSE.with_borrow_mut(|events| events.extend(action.map(|action| (action, [at.x.into(), at.y.into()]))));
        CallWindowProcW(MINIFB.get(), window, message, word, long)
    }
}
