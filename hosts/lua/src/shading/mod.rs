//! Compiles a function for `shade`. The compiler reads the script through a `running_script`, and traces
//! `stand_ins.lua` in place of native functions. The program then runs in `bands`.

pub(super) mod bands;
mod running_script;

use adit_engine::geometry::Area;
use adit_engine::simd::level;
use adit_formula::internal::WORDS_SOURCE;
use adit_shade::{Error as ShadeError, Program, compile};
use mlua::{Function, Lua, Result, Table, Value};

use super::api::vectors::FOR_EACH_PART;
use super::offscreen::Handle;
use running_script::RunningScript;

const KEY: &str = "shading";

pub(super) struct Compiled {
    pub program: Program,
    pub canvases: Vec<Handle>,
}

/// Before the script runs, while the globals are our own.
pub(super) fn install(lua: &Lua, given: Table) -> Result<()> {
    for intrinsic in ["noise", "pack", "sample", "channel", "least", "single", "is_vector"] {
        given.raw_set(intrinsic, lua.create_function(|_, ()| Ok(()))?)?;
    }
    given.raw_set("words", lua.load(WORDS_SOURCE).set_name("=words").call::<Table>(())?)?;
    given.raw_set("for_each_part", FOR_EACH_PART)?;
    let parts: Table = lua.load(include_str!("stand_ins.lua")).set_name("=shade").call(given)?;
    lua.set_named_registry_value(KEY, parts)
}

/// The shader as a function of the points of a [`Grid`](adit_engine::canvas::Grid).
pub(super) fn on_grid(lua: &Lua, shader: &Function, area: Area, step: f64) -> Result<Function> {
    let on_grid: Function = lua.named_registry_value::<Table>(KEY)?.raw_get("on_grid")?;
    on_grid.call((shader, [area.left, area.top, area.right - 1, area.bottom - 1], step))
}

pub(super) fn compiled(lua: &Lua, shader: &Function, area: Area) -> Result<std::result::Result<Compiled, ShadeError>> {
    let parts: Table = lua.named_registry_value(KEY)?;
    let mut script =
        RunningScript::new(lua, [parts.raw_get("traced")?, parts.raw_get("pure")?, parts.raw_get("by_part")?]);
    let functions = [parts.raw_get("pixel")?, Value::Function(shader.clone())].map(|function| script.object(function));
    let program = compile(&mut script, functions, [area.left..area.right, area.top..area.bottom], level());
    Ok(program.map(|program| Compiled { program, canvases: script.pictures.into_iter().map(|it| it.1).collect() }))
}
