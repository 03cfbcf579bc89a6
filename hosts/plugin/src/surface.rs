//! What one native effect draws on.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use adit_engine::canvas::{Canvas, Font, Picture};
use adit_engine::effect::{Context, Keys};
use adit_engine::error::Error;
use adit_engine::geometry::Size;
use adit_engine::scenes::Scenes;
use adit_engine::space::{Bishop, Mesh, Space};
use adit_sdk::abi;

use crate::foreign::refuse;

/// Declares functions of the host's table. In each, the first parameter is the surface.
macro_rules! calls {
    ($(fn $name:ident($surface:pat $(, $parameter:ident: $kind:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        pub(crate) unsafe extern "C" fn $name(context: abi::Context $(, $parameter: $kind)*) $(-> $result)? {
            // SAFETY: a plugin passes back the context of the table, during the call that gave it.
            let $surface = unsafe { &*context.cast::<Surface>() };
            $body
        }
    )*};
}
pub(crate) use calls;

/// A plugin knows each by its place, from 1.
pub(crate) type Numbered<T> = Vec<Arc<T>>;

pub(crate) struct Surface {
    pub context: Rc<Context>,
    is_guest: bool,
    /// A guest that fixes its size gets a canvas to itself.
    own: RefCell<Option<Canvas>>,
    /// What the effect last asked to keep.
    pub kept: Cell<Option<Vec<u8>>>,
    pub space: RefCell<Option<Space>>,
    /// Bishop's frames, by the plugin's number for their line.
    pub bishops: RefCell<BTreeMap<u64, Rc<RefCell<Bishop>>>>,
    /// Where its pictures, fonts and meshes are.
    pub folder: Option<PathBuf>,
    pub pictures: RefCell<Numbered<Picture>>,
    pub fonts: RefCell<Numbered<Font>>,
    pub meshes: RefCell<Numbered<Mesh>>,
    /// The latest first.
    pub scenes: RefCell<Vec<Rc<Scenes>>>,
}

impl Surface {
    pub fn new(context: Rc<Context>, folder: Option<PathBuf>, is_guest: bool) -> Self {
        Self {
            context,
            is_guest,
            own: None.into(),
            kept: None.into(),
            space: None.into(),
            bishops: RefCell::default(),
            folder,
            pictures: RefCell::default(),
            fonts: RefCell::default(),
            meshes: RefCell::default(),
            scenes: RefCell::default(),
        }
    }

    pub fn canvas(&self) -> RefMut<'_, Canvas> {
        RefMut::filter_map(self.own.borrow_mut(), Option::as_mut).unwrap_or_else(|_| self.context.canvas.borrow_mut())
    }

    /// Draws, if the geometry is finite.
    pub fn draw(&self, geometry: &[f64], draw: impl FnOnce(&mut Canvas)) {
        if geometry.iter().all(|number| number.is_finite()) {
            draw(&mut self.canvas());
        } else {
            self.warn_of_geometry();
        }
    }

    pub fn warn_of_geometry(&self) {
        self.context.warn(Error::new("a plugin's geometry is skipped, since a number is NaN or infinite"));
    }

    pub fn fix_size(&self, width: usize, height: usize) {
        let size = Size::new(width, height).unwrap_or_else(|error| refuse(error));
        self.context.limits.beside_canvas(size).unwrap_or_else(|why| refuse(why));
        if self.is_guest {
            self.own.borrow_mut().get_or_insert_with(|| Canvas::new(size));
        }
        self.canvas().fix_size(size).unwrap_or_else(|error| refuse(error));
    }

    pub fn inputs(&self) -> abi::Inputs {
        let size = self.canvas().size();
        let at = self.context.pointer(size);
        let inputs = self.context.inputs.borrow();
        abi::Inputs {
            size: size_of::<abi::Inputs>(),
            time: inputs.time,
            dt: inputs.dt,
            keys_held: inputs.keys.held & Keys::NAMED,
            keys_pressed: inputs.keys.pressed & Keys::NAMED,
            mouse: [at.x, at.y],
            scroll: inputs.mouse.scroll,
            buttons: inputs.mouse.buttons.iter().rev().fold(0, |bits, &is_down| bits << 1 | u64::from(is_down)),
        }
    }

    pub fn finish_frame(&self) {
        if let Some(own) = &mut *self.own.borrow_mut() {
            self.context.canvas.borrow_mut().stamp(own);
        }
    }
}
