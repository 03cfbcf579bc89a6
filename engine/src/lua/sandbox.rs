//! A Lua state that can draw, and reach nothing else.

use std::rc::Rc;

use mlua::{Lua, LuaOptions, Result, StdLib, Value};

use super::api;
use super::explain::explain;
use super::host::Host;

pub(super) fn standard_libraries() -> Result<Lua> {
    Lua::new_with(StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH, LuaOptions::new())
}

pub(super) fn new(host: &Rc<Host>) -> Result<Lua> {
    let lua = standard_libraries()?;
    let (follower, explainer) = (host.clone(), host.clone());
    let follow = lua.create_function(move |_, thread: Value| {
        if let Value::Thread(thread) = thread {
            follower.watchdog.follow(thread);
        }
        Ok(())
    })?;
    let describe = lua.create_function(move |lua, error: mlua::Error| {
        Ok(crate::effect::Problem { source_line: None, ..explain(&error, lua, &explainer) }.to_string())
    })?;
    lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call::<()>((follow, describe))?;
    api::install(&lua, host)?;
    lua.globals().raw_set("state", lua.create_table()?)?;
    lua.globals().raw_set("screen", host.canvases.screen())?;
    lua.set_memory_limit(host.context.limits.memory)?;
    Ok(lua)
}
