//! Runs a dweet as Dwitter's page does.
//!
//! `methods` and `attributes` bind the canvas, and `canvas.js` and `shell.js` make the rest of a browser from
//! `objects`. Each binding gets a `call`, and the `guard` keeps the limits. Nothing in it reaches a file or a network.

mod attributes;
mod call;
mod guard;
mod host_object;
mod methods;
mod objects;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rquickjs::context::EvalOptions;
use rquickjs::function::IntoArgs;
use rquickjs::{Coerced, Context, Ctx, FromJs, Function, Object, Persistent, Runtime, Value};

use crate::canvas::Canvas;
use crate::error::Error;
use crate::record::Record;
use crate::shared::{Message, Mode, SharedState};
use call::Host;
pub use guard::Settings;
use guard::{Excess, Guard};
use host_object::HostObject;

/// The stack that a thread needs to run a dweet, in bytes.
pub const STACK: usize = 8 << 20;
const SHELL: [&str; 2] = [include_str!("canvas.js"), include_str!("shell.js")];
const LONGEST_MESSAGE: usize = 300;

/// What a visitor does. Places are on a page 1920 wide.
pub enum Event {
    Mouse { kind: &'static str, at: [f64; 2], button: u8, buttons: u8 },
    Key { kind: &'static str, name: &'static str },
}

pub struct Dweet {
    /// The shell's own functions. It must be dropped before the context.
    shell: Persistent<Object<'static>>,
    context: Context,
    canvas: Rc<RefCell<Canvas>>,
    host: Host,
    /// How many lines stand before the source in the function that is made of it.
    preamble: usize,
    lines: usize,
}

impl Dweet {
    pub fn load(source: &str, settings: Settings, mode: Mode) -> Result<Self, Error> {
        Self::empty(settings, mode)?.with_source(source)
    }

    /// Puts a dweet on an empty page.
    pub fn with_source(mut self, source: &str) -> Result<Self, Error> {
        self.lines = source.lines().count();
        self.preamble = 2;
        if !self.call::<_, bool>("compile", (source,))?? {
            self.preamble = 0;
            self.call::<_, ()>("paste", (source,))??;
        }
        self.take_record();
        Ok(self)
    }

    /// A JS1k entry, on a canvas of this size. It runs its own loop.
    pub fn load_entry(source: &str, settings: Settings, size: [usize; 2]) -> Result<Self, Error> {
        Self::empty(settings, Mode::Drawing)?.with_entry(source, size)
    }

    /// Puts a JS1k entry on an empty page.
    pub fn with_entry(mut self, source: &str, [width, height]: [usize; 2]) -> Result<Self, Error> {
        self.lines = source.lines().count();
        self.call::<_, ()>("enter", (source, width, height))??;
        Ok(self)
    }

    /// Dwitter's page, with no dweet on it yet.
    pub fn empty(settings: Settings, mode: Mode) -> Result<Self, Error> {
        let host = Host { shared: SharedState::new(mode).into(), guard: Guard::new(settings).into() };
        let cannot = |error| Error {
            message: host.guard.complaint().unwrap_or(format!("cannot start JavaScript: {error}")),
            line: None,
        };
        let runtime = Runtime::new().map_err(cannot)?;
        runtime.set_max_stack_size(STACK / 2);
        let guard = host.guard.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || guard.is_over())));
        let context = Context::full(&runtime).map_err(cannot)?;
        host.guard.arm();
        let (shell, canvas) = context.with(|ctx| install(&ctx, &host)).map_err(cannot)?;
        runtime.set_memory_limit(settings.memory / 2);
        Ok(Self { shell, context, canvas, host, preamble: 0, lines: 0 })
    }

    /// Calls the shell. The outer error is a limit, and the inner one is what the dweet threw.
    fn call<A, R>(&self, name: &str, arguments: A) -> Result<Result<R, Error>, Error>
    where
        A: for<'js> IntoArgs<'js>,
        R: for<'js> FromJs<'js>,
    {
        self.host.guard.arm();
        let outcome = self.context.with(|ctx| {
            let function = self.shell.clone().restore(&ctx).and_then(|shell| shell.get::<_, Function>(name));
            let outcome =
                function.and_then(|function| function.call(arguments)).map_err(|_| self.explain(&ctx.catch()));
            while ctx.drain_jobs().is_err() && !self.host.guard.is_over() {}
            outcome
        });
        self.host.guard.allows(&self.host.shared, 0);
        match self.host.guard.complaint() {
            Some(message) => Err(Error { message, line: outcome.err().and_then(|error| error.line) }),
            None => Ok(outcome),
        }
    }

    fn explain(&self, thrown: &Value) -> Error {
        let text = |value: &Value| value.get::<Coerced<rquickjs::String>>().and_then(|text| text.0.to_string_lossy());
        let message = text(thrown).unwrap_or_else(|_| "an exception".into());
        // With no room for an error, QuickJS throws null.
        let is_full = || rquickjs::ArrayBuffer::new_copy(thrown.ctx().clone(), [0u8; 4096]).is_err();
        if message == "InternalError: out of memory" || thrown.is_null() && is_full() {
            self.host.guard.excess.set(Some(Excess::Memory));
        }
        let stack = thrown.as_object().and_then(|error| text(&error.get("stack").ok()?).ok()).unwrap_or_default();
        let line = stack
            .split("<input>:")
            .nth(1)
            .and_then(|place| place.split([':', ')', '\n']).next()?.parse::<usize>().ok());
        let line = line.map(|line| line.saturating_sub(self.preamble).clamp(1, self.lines.max(1)));
        Error { message: message.chars().take(LONGEST_MESSAGE).collect(), line }
    }

    fn survive<A: for<'js> IntoArgs<'js>>(&mut self, name: &str, arguments: A) -> Result<(), Error> {
        if let Err(Error { message, line }) = self.call::<_, ()>(name, arguments)? {
            self.host.shared.thrown(message, line);
        }
        Ok(())
    }

    /// Runs one frame. What it throws ends that frame only, so an error is a limit that was passed.
    pub fn step(&mut self, frame: u64) -> Result<(), Error> {
        self.survive("step", (frame as f64,))
    }

    pub fn send_event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::Mouse { kind, at: [x, y], button, buttons } => self.survive("mouse", (kind, x, y, button, buttons)),
            Event::Key { kind, name } => self.survive("key", (kind, name)),
        }
    }

    /// Fills a page of this width with what a visitor sees, as RGBA8.
    pub fn show(&mut self, page: &mut [u32], width: usize) {
        let shared = &self.host.shared;
        let mut canvas = self.canvas.borrow_mut();
        shared.page.borrow().show(canvas.surface.bitmap(), &mut shared.backdrop.borrow_mut(), page, width);
        page.iter_mut().for_each(|pixel| *pixel = pixel.to_le());
    }

    /// The calls since this was last asked.
    pub fn take_record(&mut self) -> Record {
        self.host.shared.take_record()
    }

    pub fn take_messages(&mut self) -> Vec<Message> {
        self.host.shared.messages.take()
    }

    /// Whether it has looked at pixels, which a run of calls only does not make.
    pub fn has_read(&self) -> bool {
        self.host.shared.has_read.get()
    }

    /// Whether it has a handler for any event.
    pub fn listens(&self) -> bool {
        !matches!(self.call("listens", ()), Ok(Ok(false)))
    }

    /// A number that changes when a global variable does.
    pub fn fingerprint(&self) -> Option<f64> {
        self.call("fingerprint", ()).ok()?.ok()
    }

    pub fn has_read_date(&self) -> bool {
        !matches!(self.call("hasReadDate", ()), Ok(Ok(false)))
    }

    /// For each frame from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.host.guard.timeout.set(timeout);
    }

    /// The value of an expression, as text.
    pub fn ask(&mut self, expression: &str) -> Result<String, Error> {
        self.call("ask", (expression,))?
    }
}

/// Runs a packer's code, which ends with an array, on a page that has no canvas, clock or random numbers.
/// Gives each item that is a string, or nothing if the code throws.
pub fn decode(source: &str, settings: Settings) -> Result<Option<Vec<Option<String>>>, Error> {
    Ok(Dweet::empty(settings, Mode::CallsOnly)?.call("decode", (source,))?.ok())
}

fn install<'js>(ctx: &Ctx<'js>, host: &Host) -> rquickjs::Result<(Persistent<Object<'static>>, Rc<RefCell<Canvas>>)> {
    let natives = Object::new(ctx.clone())?;
    let groups = [
        ("path", methods::PATH),
        ("context", methods::CONTEXT),
        ("make", objects::MAKERS),
        ("help", &[objects::HELPERS, &[methods::ADD_PATH]].concat()),
    ];
    for (group, methods) in groups {
        let object = Object::new(ctx.clone())?;
        methods
            .iter()
            .try_for_each(|&(name, least, binding)| object.set(name, host.function(ctx, name, least, binding)?))?;
        natives.set(group, object)?;
    }
    for (group, attributes) in [("state", attributes::CONTEXT), ("size", attributes::ELEMENT)] {
        let object = Object::new(ctx.clone())?;
        for &(name, get, set) in attributes {
            object.set(name, vec![host.function(ctx, name, 0, get)?, host.function(ctx, name, 1, set)?])?;
        }
        natives.set(group, object)?;
    }
    let mut shell = natives;
    for source in SHELL {
        let mut options = EvalOptions::default();
        options.filename = Some("shell".into());
        shell = ctx.eval_with_options::<Function, _>(source, options)?.call((shell,))?;
    }
    let Some(HostObject::Canvas(canvas)) = HostObject::of(&ctx.globals().get("c")?) else {
        return Err(rquickjs::Error::Unknown);
    };
    Ok((Persistent::save(ctx, shell), canvas))
}

/// For the editor: each method and attribute of the 2D context, and what it is.
pub fn context_members() -> impl Iterator<Item = (&'static str, String)> {
    let methods = methods::CONTEXT.iter().chain(methods::PATH);
    let methods =
        methods.map(|&(name, fewest, _)| (name, format!("A method of the context, with {fewest} arguments or more.")));
    methods.chain(attributes::CONTEXT.iter().map(|&(name, ..)| (name, "An attribute of the context.".into())))
}
