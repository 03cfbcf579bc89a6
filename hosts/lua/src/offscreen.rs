//! A script's canvases. The one that is being drawn on is swapped into the context, where all drawing goes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use adit_engine::assets::{Assets, Supply};
use adit_engine::canvas::{Canvas, Picture};
use adit_engine::color::Pixel;
use adit_engine::effect::Context;
use adit_engine::geometry::Size;
use mlua::{Lua, MetaMethod, UserData, UserDataFields, UserDataMethods, Value};

/// Lua sees only a small handle, so a collection is forced after this many bytes of new canvases.
const COLLECT_AFTER: usize = 64 << 20;

struct Slot {
    /// A stand-in, while the canvas is in the context.
    canvas: RefCell<Canvas>,
    /// The size that its memory is booked for. It is one pixel while the canvas shares a picture's.
    size: Cell<Size>,
    /// It has the screen's size, whatever that becomes.
    follows_screen: bool,
    bytes_in_use: Option<Rc<Cell<usize>>>,
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some(in_use) = &self.bytes_in_use {
            in_use.set(in_use.get() - bytes(self.size.get()));
        }
    }
}

/// Memory that Lua has to do without, until this is dropped.
pub(crate) struct Reserved {
    pub bytes: usize,
    bytes_in_use: Rc<Cell<usize>>,
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.bytes_in_use.set(self.bytes_in_use.get() - self.bytes);
    }
}

/// What Lua holds.
#[derive(Clone)]
pub(crate) struct Handle {
    slot: Rc<Slot>,
    canvases: Rc<Canvases>,
}

impl UserData for Handle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "canvas");
        fields.add_field_method_get("w", |_, handle| Ok(handle.size().width()));
        fields.add_field_method_get("h", |_, handle| Ok(handle.size().height()));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |_, _, _: Value| {
            Err::<(), _>(mlua::Error::runtime("a canvas has only the fields w and h"))
        });
        methods.add_meta_method(MetaMethod::ToString, |_, handle, ()| Ok(format!("canvas {}", handle.size())));
    }
}

pub(crate) struct Canvases {
    context: Rc<Context>,
    screen: Rc<Slot>,
    active: RefCell<Rc<Slot>>,
    /// The bytes of all off-screen canvases.
    bytes_in_use: Rc<Cell<usize>>,
    uncollected: Cell<usize>,
}

fn bytes(size: Size) -> usize {
    size.pixel_count() * size_of::<Pixel>() + size_of::<Slot>()
}

impl Canvases {
    pub fn new(context: Rc<Context>) -> Rc<Self> {
        let size = Size::clamped(1, 1);
        let screen =
            Slot { canvas: Canvas::new(size).into(), size: size.into(), follows_screen: true, bytes_in_use: None };
        let screen = Rc::new(screen);
        Rc::new(Self {
            context,
            active: screen.clone().into(),
            screen,
            bytes_in_use: Rc::default(),
            uncollected: 0.into(),
        })
    }

    pub fn screen(self: &Rc<Self>) -> Handle {
        Handle { slot: self.screen.clone(), canvases: self.clone() }
    }

    pub fn is_on_screen(&self) -> bool {
        Rc::ptr_eq(&self.active.borrow(), &self.screen)
    }

    pub fn create(self: &Rc<Self>, lua: &Lua, size: Option<Size>) -> Result<Handle, String> {
        let (screen_size, is_fixed) = self.with(&self.screen, |screen| (screen.size(), screen.is_fixed()));
        let follows_screen = size.is_none();
        let size = size.unwrap_or(screen_size);
        self.book(lua, size)?;
        let canvas = Canvas::transparent(size, is_fixed).into();
        let bytes_in_use = Some(self.bytes_in_use.clone());
        Ok(Handle {
            slot: Rc::new(Slot { canvas, size: size.into(), follows_screen, bytes_in_use }),
            canvases: self.clone(),
        })
    }

    /// A canvas that shares the picture's pixels until it is painted on.
    pub fn of_picture(self: &Rc<Self>, lua: &Lua, picture: Arc<Picture>) -> Result<Handle, String> {
        let handle = self.create(lua, Some(Size::clamped(1, 1)))?;
        handle.with(|canvas| *canvas = Canvas::of_picture(picture, canvas.is_fixed()));
        Ok(handle)
    }

    /// Loads a picture, a font or a mesh, whose memory Lua then has to do without.
    pub fn load_asset<T>(
        &self,
        lua: &Lua,
        load: impl FnOnce(&Assets, Supply) -> Result<T, String>,
    ) -> Result<T, String> {
        let asset = self.context.load_asset(self.context.script_folder(), &|bytes| self.make_room(lua, bytes), load)?;
        self.limit_lua(lua, self.fixed_size()).map(|()| asset)
    }

    /// For copies that go without Lua's collector, and so give it no cause to run.
    pub fn reserve(&self, lua: &Lua, bytes: usize) -> Result<Reserved, String> {
        self.check_room(lua, bytes, false)?;
        self.bytes_in_use.set(self.bytes_in_use.get() + bytes);
        let reserved = Reserved { bytes, bytes_in_use: self.bytes_in_use.clone() };
        self.limit_lua(lua, self.fixed_size()).map(|()| reserved)
    }

    fn fixed_size(&self) -> Option<Size> {
        self.with(&self.screen, |screen| screen.is_fixed().then(|| screen.size()))
    }

    fn book(&self, lua: &Lua, size: Size) -> Result<(), String> {
        self.make_room(lua, bytes(size)).map_err(|why| format!("a canvas of {size} {why}"))?;
        self.bytes_in_use.set(self.bytes_in_use.get() + bytes(size));
        self.limit_lua(lua, self.fixed_size())
    }

    fn make_room(&self, lua: &Lua, bytes: usize) -> Result<(), String> {
        self.uncollected.set(self.uncollected.get() + bytes);
        self.check_room(lua, bytes, self.uncollected.get() > COLLECT_AFTER)
    }

    fn check_room(&self, lua: &Lua, bytes: usize, must_collect: bool) -> Result<(), String> {
        let fits = || self.left_beside(self.fixed_size()).is_ok_and(|left| left > lua.used_memory() + bytes);
        if must_collect || !fits() {
            self.uncollected.set(0);
            lua.gc_collect().map_err(|error| error.to_string())?;
        }
        if !fits() {
            self.context.assets.drop_unused();
        }
        if fits() { Ok(()) } else { Err(self.context.limits.out_of_memory()) }
    }

    fn left_beside(&self, fixed: Option<Size>) -> Result<usize, String> {
        let limits = &self.context.limits;
        let left = fixed.map_or(Ok(limits.memory), |size| limits.beside_canvas(size))?;
        left.checked_sub(self.bytes_in_use.get() + self.context.assets.bytes())
            .filter(|&left| left > 0)
            .ok_or(limits.out_of_memory())
    }

    /// Gives Lua the memory that the canvases and the assets leave, with a screen of this fixed size.
    pub fn limit_lua(&self, lua: &Lua, fixed: Option<Size>) -> Result<(), String> {
        lua.set_memory_limit(self.left_beside(fixed)?).map(drop).map_err(|error| error.to_string())
    }

    fn with<T>(&self, slot: &Rc<Slot>, work: impl FnOnce(&mut Canvas) -> T) -> T {
        let place = if Rc::ptr_eq(slot, &self.active.borrow()) { &self.context.canvas } else { &slot.canvas };
        work(&mut place.borrow_mut())
    }

    /// Returns the slot that was active.
    fn activate(&self, slot: &Rc<Slot>) -> Rc<Slot> {
        let before = self.active.replace(slot.clone());
        if !Rc::ptr_eq(&before, slot) {
            self.context.canvas.borrow_mut().hand_painter_to(&mut slot.canvas.borrow_mut());
            before.canvas.swap(&self.context.canvas);
            slot.canvas.swap(&self.context.canvas);
        }
        before
    }
}

impl Handle {
    pub fn size(&self) -> Size {
        let slot = if self.slot.follows_screen { &self.canvases.screen } else { &self.slot };
        self.canvases.with(slot, |canvas| canvas.size())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.slot, &other.slot)
    }

    pub fn is_active(&self) -> bool {
        Rc::ptr_eq(&self.slot, &self.canvases.active.borrow())
    }

    /// Brings a canvas that follows the screen to its size.
    pub fn refresh(&self, lua: &Lua) -> Result<(), String> {
        if self.slot.follows_screen { self.prepare_to_paint(lua) } else { Ok(()) }
    }

    /// As `refresh`, and books the memory of a canvas that has shared a picture's so far.
    pub fn prepare_to_paint(&self, lua: &Lua) -> Result<(), String> {
        let size = self.size();
        let Slot { size: booked, bytes_in_use, .. } = &*self.slot;
        let Some(bytes_in_use) = bytes_in_use.as_ref().filter(|_| size != booked.get()) else { return Ok(()) };
        self.canvases.book(lua, size)?;
        bytes_in_use.set(bytes_in_use.get() - bytes(booked.replace(size)));
        self.with(|canvas| canvas.resize(size)).map_err(|error| error.to_string())
    }

    /// `work` may not call Lua.
    pub fn with<T>(&self, work: impl FnOnce(&mut Canvas) -> T) -> T {
        self.canvases.with(&self.slot, work)
    }

    /// All drawing goes to this canvas while `draw` runs.
    pub fn paint<T>(&self, draw: impl FnOnce() -> T) -> T {
        if self.slot.bytes_in_use.is_some() && !self.is_active() {
            self.with(Canvas::begin_painting);
        }
        let before = self.canvases.activate(&self.slot);
        let outcome = draw();
        self.canvases.activate(&before);
        outcome
    }
}
