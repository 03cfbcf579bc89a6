//! What the API's functions share.
//!
//! Any Lua allocation may run a `__gc` that calls the API again. So a function reads its
//! arguments first, and holds no borrow while it makes a Lua value.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use adit_engine::canvas::Picture;
use adit_engine::color::{Color, Pixel};
use adit_engine::effect::Context;
use adit_engine::space::Space;
use adit_plugin::Plugins;
use mlua::{Function, Lua, Value};

use crate::chunks::{Chunks, Frame};
use crate::offscreen::{Canvases, Handle, Reserved};
use crate::watchdog::Watchdog;

pub(crate) struct Host {
    pub context: Rc<Context>,
    pub chunks: Chunks,
    pub plugins: Plugins,
    pub watchdog: Watchdog,
    /// The script's own palette.
    pub palette: RefCell<Option<Vec<Color>>>,
    /// What `require` has returned, by name and by chunk. `None` is still loading.
    pub modules: RefCell<HashMap<String, Option<Value>>>,
    /// Shapeshifters and switchers, by folder and name.
    pub formulas: RefCell<HashMap<String, Function>>,
    /// What `js` has made, by text.
    pub js: RefCell<HashMap<String, Function>>,
    /// The space whose `draw` is running.
    pub space: RefCell<Option<Space>>,
    /// The canvases that it uses as textures, as they were when it first did.
    pub textures: RefCell<Vec<(Handle, Arc<Picture>, Reserved)>>,
    pub canvases: Rc<Canvases>,
    /// Room for a copy of the canvas, when that is drawn on itself.
    pub scratch: RefCell<Vec<Pixel>>,
}

impl Host {
    pub fn new(chunks: Chunks, plugins: Plugins, context: Rc<Context>) -> Self {
        Self {
            watchdog: Watchdog::start(context.limits.timeout),
            canvases: Canvases::new(context.clone()),
            scratch: RefCell::default(),
            context,
            chunks,
            plugins,
            palette: None.into(),
            modules: RefCell::default(),
            formulas: RefCell::default(),
            js: RefCell::default(),
            space: None.into(),
            textures: RefCell::default(),
        }
    }

    pub fn publish_size(&self, lua: &Lua) -> mlua::Result<()> {
        let size = self.context.canvas.borrow().size();
        lua.globals().raw_set("W", size.width())?;
        lua.globals().raw_set("H", size.height())
    }

    /// Warns about the line that is running.
    pub fn warn(&self, lua: &Lua, message: impl Into<String>) {
        let stack = (0..).map_while(|level| {
            lua.inspect_stack(level, |frame| Frame {
                chunk: frame.source().source.unwrap_or_default().into(),
                line: frame.current_line(),
            })
        });
        self.warn_at(stack, message);
    }

    pub fn warn_at(&self, stack: impl IntoIterator<Item = Frame>, message: impl Into<String>) {
        if let Some(error) = self.chunks.locate_once(message.into(), stack) {
            self.context.warn(error);
        }
    }
}
