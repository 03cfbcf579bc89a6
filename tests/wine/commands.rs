//! All that needs no window.

use std::fs;

use crate::support::Folder;
use crate::{built, in_prefix, render, run, try_render};

#[test]
fn it_needs_only_the_libraries_of_a_fresh_windows() {
    let own = "advapi32 bcrypt bcryptprimitives combase gdi32 kernel32 msvcrt ntdll ole32 oleaut32 shell32 user32 \
               userenv winmm ws2_32";
    let listing = Folder::new().tool("x86_64-w64-mingw32-objdump", &format!("-p {}", built("adit.exe").display()));
    let listing = String::from_utf8(listing).unwrap().to_lowercase();
    let needed: Vec<_> = listing.lines().filter_map(|line| line.trim().strip_prefix("dll name: ")).collect();
    let is_own =
        |name: &&str| name.starts_with("api-ms-win-core") || own.split(' ').any(|it| *name == format!("{it}.dll"));
    assert!(needed.len() > 3 && needed.iter().all(is_own), "{needed:?}");
}

#[test]
fn every_built_in_draws_as_on_linux() {
    let folder = Folder::new();
    let list: serde_json::Value = serde_json::from_str(&run(&folder, "list --json").ok().stdout).unwrap();
    for name in list["effects"].as_array().unwrap().iter().map(|effect| effect["name"].as_str().unwrap()) {
        let gap = render(&folder, &format!("{name} --at 9")).gap_to(&folder.render(&format!("{name} --at 9")));
        assert!(gap <= 1, "{name}: {gap}");
    }
}

#[test]
fn a_hang_gets_its_line_and_deep_recursion_is_an_error() {
    let folder = Folder::with_script("function frame()\n  while true do end\nend");
    try_render(&folder, "a.lua --timeout 0.5").refused(&["a.lua:2", "time limit"]);
    folder.write("a.lua", "function frame() assert(not pcall(error, 'caught'))\n  circ('x') end");
    try_render(&folder, "a.lua").refused(&["a.lua:2", "circ"]);
    folder.write("a.lua", "function TIC() assert(not pcall(circ))\n  while true do end\nend");
    try_render(&folder, "a.lua --timeout 0.5").refused(&["a.lua:2", "time limit"]);
    folder.write("a.js", "f=a=>[0].map(f);f()");
    assert!(try_render(&folder, "a.js").ok().stderr.contains("Maximum call stack size exceeded"));
}

#[test]
fn a_plugin_draws_or_fails_and_leaves_no_copy() {
    let folder = Folder::new();
    let with = |name: &str| fs::copy(built(&format!("examples/{name}.dll")), folder.path("p.dll")).unwrap();
    with("abi_version_2");
    folder.write("p.so", crate::support::plugin("abi_version_2"));
    assert_eq!(render(&folder, "p.dll"), folder.render("p.so"));
    for (name, cause) in
        [("panics", "on purpose"), ("segfaults", "access violation"), ("aborts", "crashed"), ("hangs", "time limit")]
    {
        with(name);
        try_render(&folder, "p.dll --timeout 1").refused(&[cause]);
    }
    assert_eq!(in_prefix("adit-plugins"), [""; 0]);
}

#[test]
fn golf_finds_and_proves_as_on_linux() {
    let folder = Folder::new();
    let command = "golf search j>9&j<14 --json";
    let on_windows = run(&folder, command).ok();
    assert!(on_windows.stdout.contains("j%14>9"), "{on_windows:?}");
    assert_eq!(on_windows.stdout, folder.run(command).ok().stdout);
}

#[test]
fn paths_stay_in_the_folder_and_name_no_device() {
    let folder = Folder::new();
    folder.write("secret.lua", "return 1");
    folder.write("my demo/parts/red.lua", "return 'red'");
    folder.write("my demo/a.lua", "function frame() cls(require 'Parts.Red') end");
    assert_eq!(render(&folder, r"my~demo\a.lua").at(0, 0), 0xff0000);
    for path in
        [r"..\secret.lua", r"C:\windows\win.ini", r"\\server\share\a.png", "con.png", "parts/NUL", "parts./red.lua"]
    {
        folder.write("my demo/a.lua", format!("image [[{path}]]"));
        try_render(&folder, r"my~demo\a.lua").refused(&["not a path under"]);
    }
    for command in ["render light-tunnel -o nul.png", "new aux.lua"] {
        run(&folder, command).refused(&["no file of that name"]);
    }
}

#[test]
fn a_demo_s_zip_is_the_same_from_either_system() {
    let folder = Folder::new();
    run(&folder, "new entry --demo").ok();
    run(&folder, r"export entry\demo.lua --size 64x36 --to 1 -o wine.zip").ok();
    folder.run("export entry/demo.lua --size 64x36 --to 1 -o linux.zip").ok();
    assert!(fs::read(folder.path("wine.zip")).unwrap() == fs::read(folder.path("linux.zip")).unwrap());
    assert!(render(&folder, "linux.zip --at 4").gap_to(&folder.render("linux.zip --at 4")) <= 1);
}
