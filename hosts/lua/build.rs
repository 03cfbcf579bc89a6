//! Compiles Lua with our settings.

const SETTINGS: &str = "src/lua_settings.h";

fn main() {
    println!("cargo::rerun-if-changed={SETTINGS}");
    println!("cargo::rerun-if-changed=src/shortcuts.h");
    println!("cargo::rerun-if-env-changed=CFLAGS");
    let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    // `CFLAGS` is split at spaces, which a whole path may hold.
    let flags = format!(
        "{} {}{SETTINGS}",
        std::env::var("CFLAGS").unwrap_or_default(),
        if is_msvc { "-I. -FI" } else { "-include " }
    );
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet. lua-src takes flags by no other route.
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
