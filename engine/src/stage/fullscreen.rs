//! minifb has no fullscreen call, so this asks the X server.

use std::error::Error;

use crate::geometry::Size;

/// Fills the screen, or goes back to a window of the size `windowed`.
#[cfg(target_os = "linux")]
pub(super) fn set(window: &minifb::Window, windowed: Option<Size>) -> Result<(), Box<dyn Error>> {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask};

    let id = window.get_window_handle() as u32;
    let (server, screen) = x11rb::connect(None)?;
    let screen = &server.setup().roots[screen];
    let atom = |name: &str| Ok::<_, Box<dyn Error>>(server.intern_atom(false, name.as_bytes())?.reply()?.atom);

    let has_manager =
        server.get_window_attributes(screen.root)?.reply()?.all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT);
    if has_manager {
        // The EWMH request: add or remove, the state, no second state, and "from an application".
        let request = [windowed.is_none().into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
        let event = ClientMessageEvent::new(32, id, atom("_NET_WM_STATE")?, request);
        server
            .send_event(false, screen.root, EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY, event)?
            .check()?;
    } else {
        let size = windowed.unwrap_or(Size::clamped(screen.width_in_pixels.into(), screen.height_in_pixels.into()));
        let place = ConfigureWindowAux::new().x(0).y(0).width(size.width() as u32).height(size.height() as u32);
        server.configure_window(id, &place)?.check()?;
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn set(_: &minifb::Window, _: Option<Size>) -> Result<(), Box<dyn Error>> {
    Err("it needs X11; use the window's own button".into())
}
