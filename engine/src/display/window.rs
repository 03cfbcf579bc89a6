//! The minifb window.

use minifb::{MouseButton, WindowOptions};

use super::input::{Keyboard, Modifiers};
use super::native::{Action, Native};
use super::{Button, Display, Input, System, UserInput, WindowBuffer};
use crate::color::Pixel;
use crate::effect::Mouse;
use crate::error::Error;
use crate::geometry::Size;

const BUTTONS: [(Button, MouseButton); 3] =
    [(Button::Left, MouseButton::Left), (Button::Middle, MouseButton::Middle), (Button::Right, MouseButton::Right)];

pub struct Window {
    window: minifb::Window,
    system: System,
    /// For minifb's own call, once the system turns out to have no quicker one.
    pixels: Option<Vec<u32>>,
    keyboard: Keyboard,
    mouse: Mouse,
    was_active: bool,
    shows_pointer: bool,
    /// The size to go back to, while it fills the screen.
    windowed: Option<Size>,
}

impl Window {
    /// Call it on the main thread, before any other is started.
    pub fn open(size: Size) -> Result<Self, Error> {
        if std::env::var_os("ADIT_WINDOW").is_some_and(|setting| setting == "off") {
            return Err(Error::new("cannot open a window: ADIT_WINDOW is off"));
        }
        let make = |scale_mode| {
            let options = WindowOptions { resize: true, scale_mode, ..WindowOptions::default() };
            minifb::Window::new("adit", size.width(), size.height(), options)
                .map_err(|error| if let minifb::Error::WindowCreate(why) = error { why } else { error.to_string() })
        };
        let (mut window, system) =
            System::open(size, make).map_err(|why| Error::new(format!("cannot open a window: {why}")))?;
        window.set_target_fps(0);
        Ok(Self {
            window,
            system,
            pixels: None,
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            was_active: false,
            shows_pointer: true,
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
        self.system.read_keys(&mut self.keyboard)?;
        let is_active = self.system.is_active(&mut self.window);
        // Another window will get the releases.
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            self.keyboard.release_all();
        }
        self.gather_buttons();
        if let Some(at) = self.system.pointer(&self.window, self.mouse.buttons[0]) {
            self.point(at);
        }
        Ok(())
    }

    fn gather_buttons(&mut self) {
        if let Some(events) = self.system.take_mouse_events() {
            for (action, at) in events {
                self.point(at);
                match action {
                    Action::Button { index, is_down } => self.button(index, is_down),
                    Action::Wheel(steps) => self.wheel(steps),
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
            self.keyboard.inputs.push(Input::Drag(at));
        }
    }

    fn button(&mut self, index: usize, is_down: bool) {
        let keyboard = &mut self.keyboard;
        let button = BUTTONS[index].0;
        if !std::mem::replace(&mut self.mouse.buttons[index], is_down) && is_down {
            self.system.end_accent(keyboard);
            let shift = keyboard.modifiers().shift;
            keyboard.inputs.extend(self.mouse.at.map(|at| Input::Click { button, at, shift }));
        }
    }

    fn wheel(&mut self, [across, steps]: [f64; 2]) {
        let keyboard = &mut self.keyboard;
        let Modifiers { ctrl, shift } = keyboard.modifiers();
        keyboard.inputs.push(Input::Wheel { steps, ctrl, shift });
        self.mouse.scroll = [self.mouse.scroll[0] + across, self.mouse.scroll[1] + steps];
    }
}

impl Display for Window {
    fn size(&self) -> Size {
        self.system.size(&self.window)
    }

    fn set_title(&mut self, title: &str) {
        self.window.set_title(&title.replace('\0', ""));
    }

    fn toggle_fullscreen(&mut self) -> Result<(), Error> {
        self.system.set_fullscreen(self.windowed).map_err(|why| Error::new(format!("no fullscreen: {why}")))?;
        self.windowed = if self.windowed.is_some() { None } else { Some(self.size()) };
        Ok(())
    }

    fn show_pointer(&mut self, is_needed: bool) {
        let is_shown = is_needed || self.windowed.is_none();
        // Windows and macOS count the calls.
        if std::mem::replace(&mut self.shows_pointer, is_shown) != is_shown {
            self.window.set_cursor_visibility(is_shown);
        }
    }

    fn present(&mut self, draw: &mut dyn FnMut(&mut WindowBuffer)) -> Result<(), Error> {
        if self.pixels.is_none() {
            if let Some(shown) = self.system.present(self.size(), draw) {
                return shown;
            }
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
        let keyboard = &mut self.keyboard;
        keyboard.inputs.extend((!self.window.is_open()).then_some(Input::Close));
        let mouse = Mouse { scroll: std::mem::take(&mut self.mouse.scroll), ..self.mouse };
        Ok(UserInput { events: std::mem::take(&mut keyboard.inputs), held_keys: keyboard.held(), mouse })
    }
}
