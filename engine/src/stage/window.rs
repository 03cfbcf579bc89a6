//! The minifb window.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};

use super::controls::{Command, Controls};
use super::fullscreen;
use crate::color::{Pixel, hex_of};
use crate::effect::{Keys, Mouse, Problem};
use crate::geometry::Size;

pub struct Window {
    window: minifb::Window,
    controls: Rc<RefCell<Controls>>,
    mouse: Mouse,
    was_active: bool,
    /// The size to go back to, while it fills the screen.
    windowed: Option<Size>,
}

/// Polling would lose a quick tap.
struct Listener(Rc<RefCell<Controls>>);

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        self.0.borrow_mut().key(key, is_down);
    }
}

impl Window {
    pub fn open(size: Size) -> Result<Self, Problem> {
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = minifb::Window::new("adit", size.width(), size.height(), options).map_err(|error| {
            let why = if let minifb::Error::WindowCreate(why) = error { why } else { error.to_string() };
            Problem::new(format!("cannot open a window: {why}"))
        })?;
        let controls = Rc::<RefCell<Controls>>::default();
        window.set_input_callback(Box::new(Listener(controls.clone())));
        window.set_target_fps(0);
        Ok(Self { window, controls, mouse: Mouse::default(), was_active: false, windowed: None })
    }

    pub(super) fn size(&self) -> Size {
        let (width, height) = self.window.get_size();
        Size::clamped(width, height)
    }

    pub(super) fn set_title(&mut self, effect: &str) {
        self.window.set_title(&format!("adit: {}", effect.replace('\0', "")));
    }

    pub(super) fn toggle_fullscreen(&mut self) -> Result<(), Problem> {
        fullscreen::set(&self.window, self.windowed)
            .map_err(|error| Problem::new(format!("no fullscreen: {error}")))?;
        self.windowed = if self.windowed.is_some() { None } else { Some(self.size()) };
        self.window.set_cursor_visibility(self.windowed.is_none());
        Ok(())
    }

    /// Shows the pixels, and spoils them.
    pub(super) fn present(&mut self, pixels: &mut [Pixel], size: Size) -> Result<(), Problem> {
        pixels.iter_mut().for_each(|pixel| *pixel = hex_of(*pixel));
        self.window.update_with_buffer(pixels, size.width(), size.height()).map_err(Problem::new)?;
        self.gather();
        Ok(())
    }

    /// What the user has done since the last call.
    pub(super) fn take_input(&mut self) -> (Vec<Command>, Keys, Mouse) {
        self.window.update();
        self.gather();
        let mut controls = self.controls.borrow_mut();
        controls.commands.extend((!self.window.is_open()).then_some(Command::Quit));
        let mouse = Mouse { scroll: std::mem::take(&mut self.mouse.scroll), ..self.mouse };
        (std::mem::take(&mut controls.commands), controls.take_keys(), mouse)
    }

    fn gather(&mut self) {
        let is_active = self.window.is_active();
        // Another window will get the releases.
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            self.controls.borrow_mut().release_all();
        }
        let at = self.window.get_unscaled_mouse_pos(MouseMode::Discard);
        let (across, down) = self.window.get_scroll_wheel().unwrap_or_default();
        self.mouse = Mouse {
            at: at.map(|(x, y)| [x.into(), y.into()]).or(self.mouse.at),
            buttons: [MouseButton::Left, MouseButton::Middle, MouseButton::Right]
                .map(|button| self.window.get_mouse_down(button)),
            scroll: [self.mouse.scroll[0] + f64::from(across), self.mouse.scroll[1] + f64::from(down)],
        };
    }
}
