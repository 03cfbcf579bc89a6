//! Compiles Lua with fixed seeds, so that `pairs` and `table.sort` give one order in every process, and
//! checks its inner layout.

const FIXED_SEEDS: &str = "-Dluai_makeseed(L)=0x61646974u -Dl_randomizePivot()=0x9e3779b9u";

/// What `src/api/quick.rs` relies on, in C. They have no spaces, as `CFLAGS` is split at those.
const LAYOUT: [&str; 8] = [
    "LUA_VNUMINT==3&&LUA_VNUMFLT==19",
    "sizeof(lua_Integer)==8&&sizeof(lua_Number)==8",
    "offsetof(TValue,value_)==0&&offsetof(TValue,tt_)==8",
    "sizeof(TValue)==8+sizeof(void*)||sizeof(TValue)==16",
    "sizeof(StackValue)==sizeof(TValue)",
    "offsetof(lua_State,top)==sizeof(void*)+8",
    "offsetof(lua_State,ci)==offsetof(lua_State,top)+2*sizeof(void*)",
    "offsetof(CallInfo,func)==0",
];

/// Lua expands this macro where its own types are known. An array of negative size stops the build.
fn layout_check() -> String {
    let holds = LAYOUT.map(|fact| format!("({fact})")).join("&&");
    format!("-Dluai_userstateopen(L)=(void)sizeof(char[{holds}?1:-1])")
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CFLAGS");
    let flags = format!("{} {FIXED_SEEDS} {}", std::env::var("CFLAGS").unwrap_or_default(), layout_check());
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet. lua-src takes defines by no other route.
    unsafe {
        std::env::set_var("CFLAGS", flags)
    };
    let lua = lua_src::Build::new().debug(false).build(lua_src::Lua54);
    println!("cargo::rustc-link-search=native={}", lua.lib_dir().display());
    for library in lua.libs() {
        // mlua comes later on the linker's command line, and needs all of it.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
}
