//! Compiles Lua with fixed seeds, so that `pairs` and `table.sort` give one order in every process.

const FIXED_SEEDS: &str = "-Dluai_makeseed(L)=0x61646974u -Dl_randomizePivot()=0x9e3779b9u";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CFLAGS");
    let flags = format!("{} {FIXED_SEEDS}", std::env::var("CFLAGS").unwrap_or_default());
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
