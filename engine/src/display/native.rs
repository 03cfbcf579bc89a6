//! What a system's own code adds to minifb's window.

use super::WindowBuffer;
use super::input::Keyboard;
use crate::error::Error;
use crate::geometry::Size;

/// Something that the mouse did, and where.
pub(super) type MouseEvent = (Action, [f64; 2]);

#[cfg_attr(target_os = "macos", allow(dead_code))]
pub(super) enum Action {
    /// Left, middle and right are 0, 1 and 2.
    Button { index: usize, is_down: bool },
    /// Steps to the left, and away from the user.
    Wheel([f64; 2]),
}

pub(super) trait Native: Sized {
    /// `make` opens minifb's window.
    fn open(
        size: Size,
        make: impl FnOnce(minifb::ScaleMode) -> Result<minifb::Window, String>,
    ) -> Result<(minifb::Window, Self), String>;

    /// Passes on all that has happened since the last call.
    fn read_keys(&mut self, keyboard: &mut Keyboard) -> Result<(), Error>;

    /// Nothing, if minifb's state of the buttons is all that there is. That loses a touchpad's tap.
    fn take_mouse_events(&mut self) -> Option<Vec<MouseEvent>>;

    /// Fills the screen, or goes back to a window of the size `windowed`.
    fn set_fullscreen(&mut self, windowed: Option<Size>) -> Result<(), String>;

    /// Types a dead key that is still waiting, before a click moves the cursor from it.
    fn end_accent(&mut self, _keyboard: &mut Keyboard) {}

    /// Nothing, if it has no quicker way than minifb's.
    fn present(&mut self, _size: Size, _draw: &mut dyn FnMut(&mut WindowBuffer)) -> Option<Result<(), Error>> {
        None
    }

    fn is_active(&self, window: &mut minifb::Window) -> bool {
        window.is_active()
    }

    /// In pixels.
    fn size(&self, window: &minifb::Window) -> Size {
        let (width, height) = window.get_size();
        Size::clamped(width, height)
    }

    /// In pixels. Outside the window it has no place, unless it drags.
    fn pointer(&self, window: &minifb::Window, is_dragging: bool) -> Option<[f64; 2]> {
        let mode = if is_dragging { minifb::MouseMode::Clamp } else { minifb::MouseMode::Discard };
        window.get_unscaled_mouse_pos(mode).map(|(x, y)| [x.into(), y.into()])
    }
}
