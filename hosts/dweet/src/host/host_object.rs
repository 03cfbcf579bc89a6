//! Rust values inside JavaScript objects.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use rquickjs::class::{JsClass, Readable, Trace, Tracer};
use rquickjs::function::Constructor;
use rquickjs::{ArrayBuffer, Class, Ctx, JsLifetime, Result, Value};

use crate::canvas::{Canvas, Ink, Path};

#[derive(Clone)]
pub(super) enum HostObject {
    /// An element, or its context.
    Canvas(Rc<RefCell<Canvas>>),
    Path(Rc<RefCell<Path>>),
    Ink(Ink),
}

// SAFETY: it holds no JavaScript value, so it has no lifetime to change.
unsafe impl JsLifetime<'_> for HostObject {
    type Changed<'to> = Self;
}

impl<'js> Trace<'js> for HostObject {
    fn trace(&self, _: Tracer<'_, 'js>) {}
}

impl<'js> JsClass<'js> for HostObject {
    const NAME: &'static str = "HostObject";
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl HostObject {
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        let class: &Class<Self> = value.as_object()?.as_class()?;
        Some(class.borrow().clone())
    }
}

pub(super) fn bytes_of(buffer: &ArrayBuffer) -> Vec<u8> {
    // SAFETY: no JavaScript runs while the bytes are copied, so nothing can detach or change them.
    unsafe { buffer.as_bytes() }.unwrap_or_default().to_vec()
}
