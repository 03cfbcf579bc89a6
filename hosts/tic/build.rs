//! Compiles Lua 5.3 with our settings. The program holds Lua 5.4 too, so each of this one's symbols gets a prefix.

use std::{env, fs};

const SETTINGS: &str = include_str!("src/lua/settings.h");
const SHORTCUTS: &str = include_str!("src/lua/shortcuts.h");
const SYMBOLS: &str = include_str!("src/lua/symbols.txt");
const HEADER: &str = "adit_settings.h";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-env-changed=CFLAGS");
    // `CFLAGS` is split at spaces, which a whole path may hold.
    env::set_current_dir(env::var_os("OUT_DIR").unwrap_or_default())?;
    let renames: String = SYMBOLS.split_whitespace().map(|name| format!("#define {name} tic_{name}\n")).collect();
    fs::write(HEADER, renames + SETTINGS + SHORTCUTS)?;
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    let include = if is_msvc { "-I. -FI" } else { "-include " };
    let flags = format!("{} {include}{HEADER}", env::var("CFLAGS").unwrap_or_default());
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet. lua-src takes flags by no other route.
    unsafe {
        env::set_var("CFLAGS", flags)
    };
    let lua = lua_src::Build::new().debug(false).build(lua_src::Lua53);
    println!("cargo::rustc-link-search=native={}", lua.lib_dir().display());
    for library in lua.libs() {
        // With all of it linked, a symbol that the list lacks is an error, and not a silent call into Lua 5.4.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
    Ok(())
}
