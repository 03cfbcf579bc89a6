//! A second connection to the X server, for fullscreen, every click, and shared memory.
#![allow(unsafe_code)]

use std::error::Error;

use memmap2::MmapMut;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, CreateGCAux, EventMask, ImageFormat, Screen,
};
use x11rb::rust_connection::RustConnection;

use crate::geometry::Size;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A button's number, whether it went down, and where.
type ButtonEvent = (u32, bool, [f64; 2]);

struct Segment {
    id: shm::Seg,
    map: MmapMut,
    /// The server has yet to say that it has read it.
    is_busy: bool,
}

pub(in crate::display) struct Server {
    connection: RustConnection,
    screen: Screen,
    window: u32,
    context: u32,
    depth: u8,
    /// One is drawn in while the server reads the other.
    segments: [Option<Segment>; 2],
    buttons: Vec<ButtonEvent>,
}

impl Server {
    /// From here on, minifb sees no buttons. It keeps only their state, and so loses a touchpad's tap.
    pub fn connect(window: &minifb::Window) -> Result<Self> {
        let window = window.get_window_handle() as u32;
        let (connection, screen) = x11rb::connect(None)?;
        let screen = connection.setup().roots[screen].clone();
        let context = connection.generate_id()?;
        let depth = connection.get_geometry(window)?.reply()?.depth;
        connection.create_gc(context, window, &CreateGCAux::new())?.check()?;
        connection.xinput_xi_query_version(2, 0)?.reply()?;
        let mask = vec![xinput::XIEventMask::BUTTON_PRESS | xinput::XIEventMask::BUTTON_RELEASE];
        let mask = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask };
        connection.xinput_xi_select_events(window, &[mask])?.check()?;
        Ok(Self { connection, screen, window, context, depth, segments: [None, None], buttons: Vec::new() })
    }

    pub fn take_buttons(&mut self) -> Vec<ButtonEvent> {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            self.handle(event);
        }
        std::mem::take(&mut self.buttons)
    }

    fn handle(&mut self, event: Event) {
        let at = |event: &xinput::ButtonPressEvent| [event.event_x, event.event_y].map(|place| f64::from(place >> 16));
        let segments = self.segments.iter_mut().flatten();
        match event {
            Event::XinputButtonPress(event) => self.buttons.push((event.detail, true, at(&event))),
            Event::XinputButtonRelease(event) => self.buttons.push((event.detail, false, at(&event))),
            Event::ShmCompletion(done) => segments.filter(|it| it.id == done.shmseg).for_each(|it| it.is_busy = false),
            // A request that fails, as when the window has gone, completes in no other way.
            Event::Error(_) => segments.for_each(|segment| segment.is_busy = false),
            _ => {}
        }
    }

    /// Pixels that the server shares, for `show`. A server on another machine has none.
    pub fn lend(&mut self, size: Size) -> Result<&mut [u32]> {
        self.segments.swap(0, 1);
        while self.segments[0].as_ref().is_some_and(|segment| segment.is_busy) {
            let event = self.connection.wait_for_event()?;
            self.handle(event);
        }
        let bytes = size.pixel_count() * size_of::<u32>();
        if let Some(small) = self.segments[0].take_if(|segment| segment.map.len() < bytes) {
            self.connection.shm_detach(small.id)?;
        }
        let segment = self.segments[0].take().map_or_else(|| self.share(bytes), Ok)?;
        Ok(bytemuck::cast_slice_mut(&mut self.segments[0].insert(segment).map[..bytes]))
    }

    fn share(&self, bytes: usize) -> Result<Segment> {
        let file = std::fs::File::from(rustix::fs::memfd_create("adit", rustix::fs::MemfdFlags::CLOEXEC)?);
        let id = self.connection.generate_id()?;
        file.set_len(bytes as u64)?;
        // SAFETY: only this process and the server have the file, and the server only reads it.
        let map = unsafe { MmapMut::map_mut(&file) }?;
        self.connection.shm_attach_fd(id, file, true)?.check()?;
        Ok(Segment { id, map, is_busy: false })
    }

    /// Returns while the server is still copying.
    pub fn show(&mut self, size: Size) -> Result<()> {
        let Some(segment) = &mut self.segments[0] else { return Ok(()) };
        let width = size.width() as u16;
        let height = size.height() as u16;
        let format = ImageFormat::Z_PIXMAP.into();
        let window = self.window;
        let context = self.context;
        let depth = self.depth;
        let id = segment.id;
        self.connection
            .shm_put_image(window, context, width, height, 0, 0, width, height, 0, 0, depth, format, true, id, 0)?;
        segment.is_busy = true;
        Ok(self.connection.flush()?)
    }

    /// Fills the screen, or goes back to a window of the size `windowed`.
    pub fn set_fullscreen(&self, windowed: Option<Size>) -> Result<()> {
        let server = &self.connection;
        let screen = &self.screen;
        let atom = |name: &str| Ok::<_, Box<dyn Error>>(server.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let masks = server.get_window_attributes(screen.root)?.reply()?.all_event_masks;
        if masks.contains(EventMask::SUBSTRUCTURE_REDIRECT) {
            // The EWMH request to the window manager: add or remove, the state, no second state, and "from an
            // application".
            let request = [windowed.is_none().into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
            let event = ClientMessageEvent::new(32, self.window, atom("_NET_WM_STATE")?, request);
            let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            server.send_event(false, screen.root, mask, event)?.check()?;
        } else {
            let size = windowed.unwrap_or(Size::clamped(screen.width_in_pixels.into(), screen.height_in_pixels.into()));
            let place = ConfigureWindowAux::new().x(0).y(0).width(size.width() as u32).height(size.height() as u32);
            server.configure_window(self.window, &place)?.check()?;
        }
        Ok(())
    }
}
