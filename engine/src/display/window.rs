//! The minifb window.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{MouseButton, MouseMode, ScaleMode, WindowOptions};

use super::input::{Keyboard, Modifiers};
#[cfg(target_os = "linux")]
use super::x11::{Connection, KeyReader, Server, loss};
use super::{Button, Display, Input, UserInput, WindowBuffer};
use crate::color::Pixel;
use crate::effect::Mouse;
use crate::error::Error;
use crate::geometry::Size;

const BUTTONS: [(Button, MouseButton); 3] =
    [(Button::Left, MouseButton::Left), (Button::Middle, MouseButton::Middle), (Button::Right, MouseButton::Right)];

pub struct Window {
    window: minifb::Window,
    #[cfg(target_os = "linux")]
    server: Option<Server>,
    #[cfg(target_os = "linux")]
    key_reader: KeyReader,
    /// For minifb's own call, once there turns out to be no shared memory.
    pixels: Option<Vec<u32>>,
    keyboard: Rc<RefCell<Keyboard>>,
    mouse: Mouse,
    was_active: bool,
    /// The size to go back to, while it fills the screen.
    windowed: Option<Size>,
}

/// Polling would lose a quick tap.
#[cfg(not(target_os = "linux"))]
struct Listener(Rc<RefCell<Keyboard>>);

#[cfg(not(target_os = "linux"))]
impl minifb::InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        let (mut keyboard, Some(character)) = (self.0.borrow_mut(), char::from_u32(code)) else { return };
        if keyboard.modifiers().ctrl {
            keyboard.inputs.push(Input::Chord(character))
        } else {
            keyboard.type_character(character)
        }
    }

    fn set_key_state(&mut self, key: super::Key, is_down: bool) {
        let mut keyboard = self.0.borrow_mut();
        let modifiers = keyboard.modifiers();
        if is_down { keyboard.press(key as u32, key, modifiers) } else { keyboard.release(key as u32) }
    }
}

#[cfg(target_os = "linux")]
fn lost_display() -> Error {
    Error::new("the display was lost")
}

impl Window {
    /// Call it before any other thread is started.
    pub fn open(size: Size) -> Result<Self, Error> {
        let cannot_open = |why: String| Error::new(format!("cannot open a window: {why}"));
        #[cfg(target_os = "linux")]
        let connection = Connection::open().map_err(cannot_open)?;
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = minifb::Window::new("adit", size.width(), size.height(), options).map_err(|error| {
            cannot_open(if let minifb::Error::WindowCreate(why) = error { why } else { error.to_string() })
        })?;
        let keyboard = Rc::<RefCell<Keyboard>>::default();
        #[cfg(target_os = "linux")]
        let key_reader = KeyReader::new(connection, &window).map_err(cannot_open)?;
        #[cfg(not(target_os = "linux"))]
        window.set_input_callback(Box::new(Listener(keyboard.clone())));
        window.set_target_fps(0);
        Ok(Self {
            #[cfg(target_os = "linux")]
            server: Server::connect(&window).ok(),
            #[cfg(target_os = "linux")]
            key_reader,
            window,
            pixels: None,
            keyboard,
            mouse: Mouse::default(),
            was_active: false,
            windowed: None,
        })
    }

    /// A picture of the window's size, with nothing over it.
    pub fn show(&mut self, picture: &[Pixel]) -> Result<(), Error> {
        self.present(&mut |buffer| buffer.copy(picture))
    }

    fn update(&mut self) -> Result<(), Error> {
        self.window.update();
        self.gather()
    }

    fn gather(&mut self) -> Result<(), Error> {
        #[cfg(target_os = "linux")]
        {
            self.key_reader.read(&mut self.keyboard.borrow_mut());
            if loss::has_happened() {
                return Err(lost_display());
            }
        }
        let is_active = self.window.is_active();
        // Another window will get the releases.
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            self.keyboard.borrow_mut().release_all();
        }
        self.gather_buttons();
        let mode = if self.mouse.buttons[0] { MouseMode::Clamp } else { MouseMode::Discard };
        if let Some((x, y)) = self.window.get_unscaled_mouse_pos(mode) {
            self.point([x.into(), y.into()]);
        }
        Ok(())
    }

    fn gather_buttons(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(events) = self.server.as_mut().map(Server::take_buttons) {
            for (number, is_down, at) in events {
                self.point(at);
                match number {
                    1..=3 => self.button(number as usize - 1, is_down),
                    4..=7 if is_down => {
                        self.wheel([[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]][number as usize - 4])
                    }
                    _ => {}
                }
            }
            return;
        }
        for (index, (_, button)) in BUTTONS.into_iter().enumerate() {
            self.button(index, self.window.get_mouse_down(button));
        }
        if let Some((across, away)) = self.window.get_scroll_wheel() {
            self.wheel([across.into(), away.into()]);
        }
    }

    fn point(&mut self, at: [f64; 2]) {
        if self.mouse.at.replace(at) != Some(at) && self.mouse.buttons[0] {
            self.keyboard.borrow_mut().inputs.push(Input::Drag(at));
        }
    }

    fn button(&mut self, index: usize, is_down: bool) {
        let mut keyboard = self.keyboard.borrow_mut();
        let button = BUTTONS[index].0;
        if !std::mem::replace(&mut self.mouse.buttons[index], is_down) && is_down {
            #[cfg(target_os = "linux")]
            self.key_reader.end_accent(&mut keyboard);
            let shift = keyboard.modifiers().shift;
            keyboard.inputs.extend(self.mouse.at.map(|at| Input::Click { button, at, shift }));
        }
    }

    fn wheel(&mut self, [across, steps]: [f64; 2]) {
        let mut keyboard = self.keyboard.borrow_mut();
        let Modifiers { ctrl, shift } = keyboard.modifiers();
        keyboard.inputs.push(Input::Wheel { steps, ctrl, shift });
        self.mouse.scroll = [self.mouse.scroll[0] + across, self.mouse.scroll[1] + steps];
    }
}

impl Display for Window {
    fn size(&self) -> Size {
        let (width, height) = self.window.get_size();
        Size::clamped(width, height)
    }

    fn set_title(&mut self, effect: &str) {
        self.window.set_title(&format!("adit: {}", effect.replace('\0', "")));
    }

    fn toggle_fullscreen(&mut self) -> Result<(), Error> {
        #[cfg(target_os = "linux")]
        if let Some(server) = &self.server {
            server.set_fullscreen(self.windowed).map_err(|error| Error::new(format!("no fullscreen: {error}")))?;
            self.windowed = if self.windowed.is_some() { None } else { Some(self.size()) };
            return Ok(());
        }
        Err(Error::new("no fullscreen: it needs X11; use the window's own button"))
    }

    fn show_pointer(&mut self, is_needed: bool) {
        self.window.set_cursor_visibility(is_needed || self.windowed.is_none());
    }

    fn present(&mut self, draw: &mut dyn FnMut(&mut WindowBuffer)) -> Result<(), Error> {
        #[cfg(target_os = "linux")]
        if let (size, None, Some(server)) = (self.size(), &self.pixels, &mut self.server)
            && let Ok(pixels) = server.lend(size)
        {
            draw(&mut WindowBuffer { pixels, size });
            return server.show(size).map_err(|_| lost_display());
        }
        if self.pixels.is_none() {
            // A lost display has no shared memory either.
            self.update()?;
        }
        let size = self.size();
        let pixels = self.pixels.get_or_insert_default();
        pixels.resize(size.pixel_count(), 0);
        draw(&mut WindowBuffer { pixels, size });
        self.window.update_with_buffer(pixels, size.width(), size.height()).map_err(Error::new)?;
        self.gather()
    }

    fn take_input(&mut self) -> Result<UserInput, Error> {
        self.update()?;
        let mut keyboard = self.keyboard.borrow_mut();
        keyboard.inputs.extend((!self.window.is_open()).then_some(Input::Close));
        let mouse = Mouse { scroll: std::mem::take(&mut self.mouse.scroll), ..self.mouse };
        Ok(UserInput { events: std::mem::take(&mut keyboard.inputs), held_keys: keyboard.held(), mouse })
    }
}
