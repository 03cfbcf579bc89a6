//! What minifb lacks on X11.
//!
//! The [`Server`] gives fullscreen, clicks and shared memory. The [`KeyReader`] takes key events from Xlib, names
//! each by the active `layout`, and puts dead keys' `accents` on letters. `loss` keeps Xlib from ending the process
//! when the display goes.

mod accents;
mod key_reader;
mod layout;
mod loss;
mod server;

use minifb::ScaleMode;

use super::WindowBuffer;
use super::input::Keyboard;
use super::native::{Action, MouseEvent, Native};
use crate::error::Error;
use crate::geometry::Size;
use key_reader::{Connection, KeyReader};
use server::Server;

pub(super) struct System {
    server: Option<Server>,
    key_reader: KeyReader,
}

fn lost_display() -> Error {
    Error::new("the display was lost")
}

impl Native for System {
    fn open(
        _: Size,
        make: impl FnOnce(ScaleMode) -> Result<minifb::Window, String>,
    ) -> Result<(minifb::Window, Self), String> {
        let connection = Connection::open().map_err(|why| match std::env::var_os("WAYLAND_DISPLAY") {
            Some(_) => {
                format!("{why}; under Wayland adit needs XWayland, so install it and turn it on in the compositor")
            }
            None => why,
        })?;
        let window = make(ScaleMode::UpperLeft)?;
        let key_reader = KeyReader::new(connection, &window)?;
        let server = Server::connect(&window).ok();
        Ok((window, Self { server, key_reader }))
    }

    fn read_keys(&mut self, keyboard: &mut Keyboard) -> Result<(), Error> {
        self.key_reader.read(keyboard);
        if loss::has_happened() { Err(lost_display()) } else { Ok(()) }
    }

    fn take_mouse_events(&mut self) -> Option<Vec<MouseEvent>> {
        const WHEEL: [[f64; 2]; 4] = [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]];
        let event = |(number, is_down, at)| match number {
            1..=3 => Some((Action::Button { index: number as usize - 1, is_down }, at)),
            4..=7 if is_down => Some((Action::Wheel(WHEEL[number as usize - 4]), at)),
            _ => None,
        };
        Some(self.server.as_mut()?.take_buttons().into_iter().filter_map(event).collect())
    }

    fn set_fullscreen(&mut self, windowed: Option<Size>) -> Result<(), String> {
        let server = self.server.as_ref().ok_or("the X server lacks XInput 2; use the window's own button")?;
        server.set_fullscreen(windowed).map_err(|error| error.to_string())
    }

    fn end_accent(&mut self, keyboard: &mut Keyboard) {
        self.key_reader.end_accent(keyboard);
    }

    fn present(&mut self, size: Size, draw: &mut dyn FnMut(&mut WindowBuffer)) -> Option<Result<(), Error>> {
        let server = self.server.as_mut()?;
        draw(&mut WindowBuffer { pixels: server.lend(size).ok()?, size });
        Some(server.show(size).map_err(|_| lost_display()))
    }
}
