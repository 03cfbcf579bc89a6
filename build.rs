//! What cargo does not know by itself.

/// In bytes: a main thread's stack on Linux and macOS, on which QuickJS counts. Windows gives 1 MiB.
const STACK: usize = 8 << 20;

fn main() {
    // `include_dir!` does not notice a new or changed script.
    println!("cargo::rerun-if-changed=scripts");
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    match (target("OS").as_str(), target("ENV").as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg=/STACK:{STACK}"),
        // MinGW's table of symbols would go into each exported demo.
        ("windows", _) => println!("cargo::rustc-link-arg=-Wl,--stack,{STACK},--strip-all"),
        _ => {}
    }
}
