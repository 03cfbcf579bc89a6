//! A script that has loaded, and the calls of its `frame` or of its `audio`.

pub(crate) mod audio;

use std::mem::ManuallyDrop;
use std::rc::Rc;

use adit_engine::canvas::Wrap;
use adit_engine::color::hex_of;
use adit_engine::effect::{Context, Effect, SOUND_RATE, SavedState, Spec};
use adit_engine::error::{Error, suggest};
use adit_plugin::Plugins;
use mlua::{Function, IntoLuaMulti, Lua, Value};

use crate::chunks::{Chunks, Frame};
use crate::host::Host;
use crate::{api, explain, sandbox, state, watchdog};
use audio::AudioLoop;

/// The owner of `state` in [`SavedState`]. No plugin's effect can have this name.
const STATE: &str = "";
/// A level of sound that no mix reaches by mistake.
const FAR_TOO_LOUD: f32 = 32.0;

struct Script {
    /// Never closed: that would run finalisers, which may not end, before an error is told.
    lua: ManuallyDrop<Lua>,
    host: Rc<Host>,
    name: String,
    /// The last `state` that was small enough to carry.
    saved: Vec<u8>,
    /// Once it has been asked for sound.
    audio_loop: Option<AudioLoop>,
    has_drawn: bool,
}

pub(crate) fn load(spec: &Spec, context: &Rc<Context>, saved: &SavedState) -> Result<Option<Box<dyn Effect>>, Error> {
    if spec.path.is_none() && context.builtins.script(&format!("{}.lua", spec.name)).is_none() {
        return Ok(None);
    }
    let mut plugin_states = saved.clone();
    let state = plugin_states.remove(STATE).unwrap_or_default();
    let plugins = Plugins::load(spec, &spec.plugins, context.clone(), plugin_states)?;
    Ok(Some(Box::new(Script::load(spec, context.clone(), plugins, state)?)))
}

impl Script {
    fn load(spec: &Spec, context: Rc<Context>, plugins: Plugins, saved: Vec<u8>) -> Result<Self, Error> {
        let host = Rc::new(Host::new(Chunks::new(spec, context.clone()), plugins, context));
        let late = host.clone();
        watchdog::when_late(move |stack| {
            (late.context.exit_with)(late.chunks.locate(Error::new(late.context.limits.late()), stack))
        });
        let lua = ManuallyDrop::new(sandbox::new(&host).map_err(Error::new)?);
        let script = Self { lua, host, name: spec.name.clone(), saved, audio_loop: None, has_drawn: false };

        if state::restore(&script.lua, &script.saved).is_err() {
            script.host.context.warn(Error::new("state starts afresh, since it does not fit the memory limit"));
        }
        script.run(script.host.chunks.main(&script.lua, spec).map_err(|lua_error| script.explain(&lua_error))?, ())?;
        script.frame_function()?;
        Ok(script)
    }

    /// Runs in a coroutine, because Lua keeps no other trace of where memory ran out.
    fn run(&self, function: Function, arguments: impl IntoLuaMulti) -> Result<(), Error> {
        let _armed = self.host.watchdog.arm();
        self.host.publish_size(&self.lua).map_err(|lua_error| self.explain(&lua_error))?;
        let thread = self.lua.create_thread(function).map_err(|lua_error| self.explain(&lua_error))?;
        self.host.watchdog.follow(thread.clone());
        let error = match thread.resume::<()>(arguments) {
            Ok(()) if thread.is_finished() => return Ok(()),
            Ok(()) => Error::new("attempt to yield from outside a coroutine"),
            Err(lua_error) => explain::explain(&lua_error, &self.lua, &self.host),
        };
        Err(if error.file.is_some() { error } else { self.host.chunks.locate(error, watchdog::stack(&thread)) })
    }

    fn explain(&self, lua_error: &mlua::Error) -> Error {
        let error = explain::explain(lua_error, &self.lua, &self.host);
        if error.file.is_some() { error } else { error.in_file(&self.name) }
    }

    fn audio_loop(&mut self) -> Result<AudioLoop, Error> {
        if self.audio_loop.is_none() {
            self.audio_loop = AudioLoop::new(&self.lua).map_err(|lua_error| self.explain(&lua_error))?;
        }
        let too_late = "a function as audio must be given to demo at the top of the script, and not in frame";
        self.audio_loop.clone().ok_or_else(|| Error::new(too_late).in_file(&self.name))
    }

    /// TIC-80's colours, taken as `0xRRGGBB`, give a picture that only seems black.
    fn warn_of_palette_numbers(&self) {
        let mut canvas = self.host.context.canvas.borrow_mut();
        let mut colors = canvas.sampler(Wrap::None).pixels.iter().map(|&pixel| hex_of(pixel));
        if colors.try_fold(0, |most, color| (color < 16).then_some(color.max(most))).is_some_and(|most| most > 0) {
            let message = format!(
                "the picture is all but black, since a number is the colour 0xRRGGBB; for colour 12 of the palette \
                 write pal(12), or {}",
                explain::how_to_make_a_cart(&self.lua)
            );
            self.host.context.warn(Error::new(message).in_file(&self.name));
        }
    }

    fn frame_function(&self) -> Result<Function, Error> {
        if let Ok(Value::Function(frame)) = self.lua.globals().raw_get("frame") {
            return Ok(frame);
        }
        let globals = explain::names_in(&self.lua.globals());
        let is_ours = |name: &str| api::SECTIONS.iter().flat_map(|section| section.functions).any(|it| it.name == name);
        let is_alike = |name: &str| name != "frame" && suggest(name, ["frame"]).contains('?');
        let misspelt = globals.iter().find(|name| is_alike(name) && !is_ours(name));
        let hint = match misspelt {
            _ if globals.iter().any(|name| name == "TIC") => explain::how_to_make_a_cart(&self.lua).into(),
            Some(name) => format!("should '{name}' be 'frame'?"),
            None if globals.iter().any(|name| name == "scenes") => "write `frame = scenes { ... }`".into(),
            None => "a script needs a global `function frame(time, dt)`, and a TIC-80 cart `function TIC()`".into(),
        };
        Err(Error::new(format!("there is no frame function: {hint}")).in_file(&self.name))
    }
}

impl Effect for Script {
    fn frame(&mut self) -> Result<(), Error> {
        let times = {
            let inputs = self.host.context.inputs.borrow();
            (inputs.time, inputs.dt)
        };
        self.run(self.frame_function()?, times)?;
        if !std::mem::replace(&mut self.has_drawn, true) {
            self.warn_of_palette_numbers();
        }
        Ok(())
    }

    fn sound(&mut self, first: u64, samples: &mut [[f32; 2]]) -> Result<(), Error> {
        let audio_loop = self.audio_loop()?;
        self.run(audio_loop.fill.clone(), (first, samples.len())).map_err(|error| {
            let time = audio::sample_time(&self.lua).unwrap_or_default();
            Error { message: format!("audio at {time:.3} s: {}", error.message), ..error }
        })?;
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample = audio_loop.sample(index).map_err(|found| {
                let time = (first + index as u64) as f64 / f64::from(SOUND_RATE);
                let message =
                    format!("audio at {time:.3} s: it must return one or two numbers from -1 to 1, not {found}");
                self.host.chunks.locate(Error::new(message), [Frame::of(&audio_loop.function)])
            })?;
        }
        if samples.as_flattened().iter().any(|level| level.abs() > FAR_TOO_LOUD) {
            let message = "audio: it is far outside -1 to 1, and so is cut off; for a bytebeat, return byte / 128 - 1";
            self.host.context.warn(self.host.chunks.locate(Error::new(message), [Frame::of(&audio_loop.function)]));
        }
        Ok(())
    }

    fn save(&mut self) -> SavedState {
        let warn = |message: &str| self.host.context.warn(Error::new(message).in_file(&self.name));
        if let Some(bytes) = state::snapshot(&self.lua, warn) {
            self.saved = bytes;
        }
        self.host.plugins.save().into_iter().chain([(STATE.into(), self.saved.clone())]).collect()
    }
}
