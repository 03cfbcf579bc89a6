//! A call from JavaScript, whose arguments are coerced as Web IDL says.
//!
//! Coercion can run the dweet's own code, so a binding reads its arguments before it borrows a canvas.

use std::cell::RefCell;
use std::rc::Rc;

use rquickjs::function::{IntoJsFunc, ParamRequirement, Params};
use rquickjs::{Coerced, Ctx, Error, Exception, FromJs, Function, IntoJs, Result, Value};

use super::guard::Guard;
use super::host_object::HostObject;
use crate::canvas::{Canvas, Path};
use crate::shared::SharedState;

pub(super) type Binding = for<'js> fn(&Call<'_, 'js>) -> Result<Value<'js>>;

#[derive(Clone)]
pub(super) struct Host {
    pub shared: Rc<SharedState>,
    pub guard: Rc<Guard>,
}

pub(super) struct Call<'a, 'js> {
    params: Params<'a, 'js>,
    name: &'static str,
    pub host: &'a Host,
}

struct Native {
    host: Host,
    name: &'static str,
    least: usize,
    binding: Binding,
}

impl Host {
    /// A function that takes at least `least` arguments.
    pub fn function<'js>(
        &self,
        ctx: &Ctx<'js>,
        name: &'static str,
        least: usize,
        binding: Binding,
    ) -> Result<Function<'js>> {
        Function::new(ctx.clone(), Native { host: self.clone(), name, least, binding })?
            .with_name(name)?
            .with_length(least)
    }
}

impl<'js> IntoJsFunc<'js, ()> for Native {
    fn param_requirements() -> ParamRequirement {
        ParamRequirement::any()
    }

    fn call<'a>(&self, params: Params<'a, 'js>) -> Result<Value<'js>> {
        let call = Call { params, name: self.name, host: &self.host };
        call.reserve(0)?;
        if call.count() < self.least {
            return Err(call.wrong(&format!(
                "{} arguments are required, but only {} are present",
                self.least,
                call.count()
            )));
        }
        (self.binding)(&call)
    }
}

impl<'js> Call<'_, 'js> {
    pub fn ctx(&self) -> &Ctx<'js> {
        self.params.ctx()
    }

    pub fn count(&self) -> usize {
        self.params.len()
    }

    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        match self.host.guard.allows(&self.host.shared, bytes) {
            true => Ok(()),
            false => Err(Exception::throw_internal(self.ctx(), "a limit was passed")),
        }
    }

    pub fn wrong(&self, why: &str) -> Error {
        Exception::throw_type(self.ctx(), &format!("{}: {why}", self.name))
    }

    pub fn refuse(&self, kind: &str, why: &str) -> Error {
        Exception::throw_dom(self.ctx(), kind, &format!("{}: {why}", self.name))
    }

    #[inline]
    pub fn give(&self, value: impl IntoJs<'js>) -> Result<Value<'js>> {
        value.into_js(self.ctx())
    }

    #[inline]
    pub fn value(&self, index: usize) -> Value<'js> {
        self.params.arg(index).unwrap_or_else(|| Value::new_undefined(self.ctx().clone()))
    }

    pub fn get<T: FromJs<'js>>(&self, index: usize) -> Result<T> {
        T::from_js(self.ctx(), self.value(index))
    }

    #[inline]
    pub fn number(&self, index: usize) -> Result<f64> {
        let value = self.value(index);
        value.as_number().map_or_else(|| Ok(Coerced::from_js(self.ctx(), value)?.0), Ok)
    }

    /// Nothing if one is NaN or infinite, which makes most calls do nothing.
    #[inline]
    pub fn finite<const N: usize>(&self, first: usize) -> Result<Option<[f64; N]>> {
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = self.number(first + index)?;
        }
        let single = f64::from(f32::MAX);
        Ok(numbers.iter().all(|number| number.is_finite()).then(|| numbers.map(|number| number.clamp(-single, single))))
    }

    pub fn all_finite<const N: usize>(&self, first: usize) -> Result<[f64; N]> {
        self.finite(first)?.ok_or_else(|| self.wrong("a number is not finite"))
    }

    pub fn truth(&self, index: usize) -> Result<bool> {
        Ok(self.get::<Coerced<bool>>(index)?.0)
    }

    pub fn text(&self, index: usize) -> Result<String> {
        self.get::<Coerced<rquickjs::String>>(index)?.0.to_string_lossy()
    }

    pub fn choice<T: Copy>(&self, index: usize, choices: &[(&str, T)]) -> Result<Option<T>> {
        let text = self.text(index)?;
        Ok(choices.iter().find(|(name, _)| *name == text).map(|(_, choice)| *choice))
    }

    #[inline]
    pub fn this(&self) -> Result<HostObject> {
        HostObject::of(&self.params.this()).ok_or_else(|| self.wrong("illegal invocation"))
    }

    #[inline]
    pub fn canvas(&self) -> Result<Rc<RefCell<Canvas>>> {
        if let HostObject::Canvas(canvas) = self.this()? { Ok(canvas) } else { Err(self.wrong("illegal invocation")) }
    }

    #[inline]
    pub fn on_canvas<T: IntoJs<'js>>(&self, action: impl FnOnce(&mut Canvas) -> T) -> Result<Value<'js>> {
        let result = action(&mut self.canvas()?.borrow_mut());
        self.give(result)
    }

    /// Does something with `N` finite numbers, or else nothing.
    #[inline]
    pub fn with_numbers<const N: usize>(&self, action: impl FnOnce(&mut Canvas, [f64; N])) -> Result<Value<'js>> {
        let numbers = self.finite(0)?;
        self.on_canvas(|canvas| numbers.map_or((), |numbers| action(canvas, numbers)))
    }

    pub fn path(&self, index: usize) -> Option<Path> {
        if let HostObject::Path(path) = HostObject::of(&self.value(index))? {
            Some(path.borrow().clone())
        } else {
            None
        }
    }

    /// The canvas that an argument gives as an image.
    pub fn image(&self, index: usize) -> Result<Rc<RefCell<Canvas>>> {
        let value = self.value(index);
        match (HostObject::of(&value), value.as_object()) {
            (Some(HostObject::Canvas(canvas)), Some(element)) if element.contains_key("getContext")? => {
                let is_empty = canvas.borrow().size.contains(&0);
                if is_empty {
                    Err(self.refuse("InvalidStateError", "the canvas has no width or no height"))
                } else {
                    Ok(canvas)
                }
            }
            _ => Err(self.wrong("the image is not a canvas")),
        }
    }
}
