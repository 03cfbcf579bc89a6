//! A script's function as its music. `demo` sets it, and an [`AudioLoop`] calls it.

use adit_engine::effect::SOUND_RATE;
use mlua::{Function, Lua, Result, Table, Value};

/// Kept with the Lua state, from the call of `demo`.
struct AudioFunction(Function);

/// Kept with a Lua state that makes sound. It returns the time of the sample that is being made.
struct SampleClock(Function);

pub(crate) fn set_function(lua: &Lua, function: Function) {
    lua.set_app_data(AudioFunction(function));
}

/// The time of the sample that is being made, if this Lua state makes sound.
pub(crate) fn sample_time(lua: &Lua) -> Option<f64> {
    let clock = lua.app_data_ref::<SampleClock>()?.0.clone();
    clock.call(()).ok()
}

#[derive(Clone)]
pub(super) struct AudioLoop {
    /// The script's own.
    pub function: Function,
    /// Takes the number of the first sample, and how many to make.
    pub fill: Function,
    /// What `fill` was given by the function: left and right in turn.
    levels: Table,
}

impl AudioLoop {
    /// Nothing, if `demo` has been given no function.
    pub fn new(lua: &Lua) -> Result<Option<Self>> {
        let Some(function) = lua.app_data_ref::<AudioFunction>().map(|set| set.0.clone()) else { return Ok(None) };
        let chunk = lua.load(include_str!("audio.lua")).set_name("=sandbox");
        let (fill, levels, clock) = chunk.call((&function, SOUND_RATE))?;
        lua.set_app_data(SampleClock(clock));
        Ok(Some(Self { function, fill, levels }))
    }

    /// One of the samples that `fill` last made, or else what was returned in its place.
    pub fn sample(&self, index: usize) -> std::result::Result<[f32; 2], String> {
        let [left, right] = [1, 2].map(|side| self.levels.raw_get(2 * index + side).unwrap_or(Value::Nil));
        let left = level(&left)?;
        Ok([left, if right.is_nil() { left } else { level(&right)? }])
    }
}

fn level(value: &Value) -> std::result::Result<f32, String> {
    match *value {
        Value::Integer(level) => Ok(level as f32),
        Value::Number(level) if level.is_finite() => Ok(level as f32),
        Value::Number(level) => Err(if level.is_nan() { "NaN" } else { "infinity" }.into()),
        Value::Nil => Err("nil".into()),
        _ => Err(format!("a {}", value.type_name())),
    }
}
