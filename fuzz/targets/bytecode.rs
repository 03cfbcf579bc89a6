//! The reader of `shade` takes any bytes, and reads all that real Lua compiles.
#![no_main]

use adit_shade::is_bytecode;
use mlua::Lua;
use mlua::chunk::ChunkMode;

thread_local! {
    static LUA: Lua = Lua::new();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    is_bytecode(bytes);
    if let Ok(dump) = LUA.with(|lua| lua.load(bytes).set_mode(ChunkMode::Text).into_function().map(|it| it.dump(false)))
    {
        assert!(is_bytecode(&dump));
    }
});
