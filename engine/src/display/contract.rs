//! What the stage needs of a window.

use super::buffer::WindowBuffer;
use super::input::Input;
use crate::effect::Mouse;
use crate::error::Error;
use crate::geometry::Size;

#[derive(Default)]
pub struct UserInput {
    /// What the user has done since the last call, in order.
    pub events: Vec<Input>,
    /// The bits of the effect's keys that are down.
    pub held_keys: u64,
    pub mouse: Mouse,
}

pub trait Display {
    fn size(&self) -> Size;

    fn set_title(&mut self, title: &str);

    fn toggle_fullscreen(&mut self) -> Result<(), Error>;

    /// In fullscreen, the pointer shows only while there is something to point at.
    fn show_pointer(&mut self, is_needed: bool);

    /// `draw` must set every pixel.
    fn present(&mut self, draw: &mut dyn FnMut(&mut WindowBuffer)) -> Result<(), Error>;

    fn take_input(&mut self) -> Result<UserInput, Error>;
}
