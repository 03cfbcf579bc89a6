//! Lua scripts as effects.
//!
//! A [`Script`] is a `sandbox` with the `api` in it. The API's functions share one [`Host`], whose
//! `chunks` find files and turn Lua's errors into problems. The `watchdog` names the line of a
//! frame that never ends, and `state` carries the table of that name across a reload. `shading` compiles
//! functions of a pixel.

mod api;
mod chunks;
mod explain;
mod host;
mod interrupt;
pub(crate) mod manual;
mod mentions;
mod offscreen;
mod sandbox;
mod shading;
mod state;
mod watchdog;

use std::mem::ManuallyDrop;
use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, Lua, Value};

use crate::effect::{Context, Effect, Problem, Saved, Spec, suggest};
use crate::plugin::Plugins;
use chunks::Chunks;
use host::Host;

/// The owner of `state` in [`Saved`]. No plugin's effect can have this name.
pub(crate) const STATE: &str = "";

pub(crate) struct Script {
    /// Never closed: that would run finalisers, which may not end, before a problem is told.
    lua: ManuallyDrop<Lua>,
    host: Rc<Host>,
    name: String,
    /// The last `state` that was small enough to carry.
    saved: Vec<u8>,
}

impl Script {
    pub fn load(spec: &Spec, context: Rc<Context>, plugins: Plugins, saved: Vec<u8>) -> Result<Self, Problem> {
        let host = Rc::new(Host::new(Chunks::new(&spec.main, context.clone()), plugins, context));
        let late = host.clone();
        watchdog::when_late(move |stack| {
            (late.context.give_up)(late.chunks.locate(Problem::new(late.context.limits.late()), stack))
        });
        let lua = ManuallyDrop::new(sandbox::new(&host).map_err(Problem::new)?);
        let script = Self { lua, host, name: spec.name.clone(), saved };

        if state::restore(&script.lua, &script.saved).is_err() {
            script.host.context.warn(Problem::new("state starts afresh, since it does not fit the memory limit"));
        }
        script.run(script.host.chunks.main(&script.lua, spec).map_err(|error| script.explain(&error))?, ())?;
        script.frame_function()?;
        Ok(script)
    }

    /// Runs in a coroutine, because Lua keeps no other trace of where memory ran out.
    fn run(&self, function: Function, arguments: impl IntoLuaMulti) -> Result<(), Problem> {
        let _armed = self.host.watchdog.arm();
        self.host.publish_size(&self.lua).map_err(|error| self.explain(&error))?;
        let thread = self.lua.create_thread(function).map_err(|error| self.explain(&error))?;
        self.host.watchdog.follow(thread.clone());
        let problem = match thread.resume::<()>(arguments) {
            Ok(()) if thread.is_finished() => return Ok(()),
            Ok(()) => Problem::new("attempt to yield from outside a coroutine"),
            Err(error) => explain::explain(&error, &self.lua, &self.host),
        };
        Err(if problem.file.is_some() { problem } else { self.host.chunks.locate(problem, watchdog::stack(&thread)) })
    }

    fn explain(&self, error: &mlua::Error) -> Problem {
        let problem = explain::explain(error, &self.lua, &self.host);
        if problem.file.is_some() { problem } else { problem.in_file(&self.name) }
    }

    fn frame_function(&self) -> Result<Function, Problem> {
        if let Ok(Value::Function(frame)) = self.lua.globals().raw_get("frame") {
            return Ok(frame);
        }
        let globals = explain::names_in(&self.lua.globals());
        let is_ours = |name: &str| api::SECTIONS.iter().flat_map(|section| section.functions).any(|it| it.name == name);
        let is_alike = |name: &str| name != "frame" && suggest(name, ["frame"]).contains('?');
        let misspelt = globals.iter().find(|name| is_alike(name) && !is_ours(name));
        let hint = match misspelt.or(globals.iter().find(|name| *name == "TIC")) {
            Some(name) => format!("should '{name}' be 'frame'?"),
            None => "a script needs a global `function frame(time, dt)`".into(),
        };
        Err(Problem::new(format!("there is no frame function: {hint}")).in_file(&self.name))
    }
}

impl Effect for Script {
    fn frame(&mut self) -> Result<(), Problem> {
        let times = {
            let inputs = self.host.context.inputs.borrow();
            (inputs.time, inputs.dt)
        };
        self.run(self.frame_function()?, times)
    }

    fn save(&mut self) -> Saved {
        let warn = |message: &str| self.host.context.warn(Problem::new(message).in_file(&self.name));
        if let Some(bytes) = state::snapshot(&self.lua, warn) {
            self.saved = bytes;
        }
        self.host.plugins.save().into_iter().chain([(STATE.into(), self.saved.clone())]).collect()
    }
}
