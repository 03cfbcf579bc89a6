//! A Lua state that can draw, and reach nothing else.

use std::rc::Rc;

use mlua::{Function, Lua, LuaOptions, Result, StdLib, Value};

use crate::explain::explain;
use crate::host::Host;
use crate::{api, new_names};

const GLOBAL_SLOTS: usize = 2048;

pub(crate) fn standard_libraries() -> Result<Lua> {
    Lua::new_with(StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH, LuaOptions::new())
}

pub(crate) fn new(host: &Rc<Host>) -> Result<Lua> {
    let lua = standard_libraries()?;
    spread_globals(&lua)?;
    let follower = host.clone();
    let explainer = host.clone();
    let follow = lua.create_function(move |_, thread: Value| {
        if let Value::Thread(thread) = thread {
            follower.watchdog.follow(thread);
        }
        Ok(())
    })?;
    let describe = lua.create_function(move |lua, error: mlua::Error| {
        Ok(adit_engine::error::Error { source_line: None, ..explain(&error, lua, &explainer) }.to_string())
    })?;
    let loader = host.clone();
    let compiled = lua.create_function(move |lua, (chunk, sets_globals): (Function, bool)| {
        loader.chunks.settle_new_names(lua, &chunk, sets_globals)
    })?;
    lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call::<()>((follow, describe, compiled))?;
    api::install(&lua, host)?;
    new_names::withhold(&lua, api::SECTIONS.iter().flat_map(|section| section.functions).map(|it| it.name))?;
    lua.globals().raw_set("state", lua.create_table()?)?;
    lua.globals().raw_set("screen", host.canvases.screen())?;
    lua.set_memory_limit(host.context.limits.memory)?;
    Ok(lua)
}

/// In a roomy table, a global is found at the first try.
fn spread_globals(lua: &Lua) -> Result<()> {
    let globals = lua.create_table_with_capacity(0, GLOBAL_SLOTS)?;
    lua.globals().for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
    globals.raw_set("_G", &globals)?;
    lua.set_globals(globals)
}
