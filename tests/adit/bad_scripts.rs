//! Each fault gives one message with its place, status 2, and no file.

use crate::support::Folder;

/// Runs `fault` on line 3 of a script.
#[track_caller]
fn refuses(fault: &str, flags: &str, words: &[&str]) {
    let folder = Folder::with_script(&format!("-- a comment\nfunction frame(time)\n  {fault}\nend\n"));
    folder.write("out.png", "older");
    folder.try_render(&format!("a.lua {flags}")).refused(words);
    assert_eq!(folder.names("."), ["a.lua", "out.png"]);
    assert_eq!(folder.read("out.png"), "older");
}

#[test]
fn errors_name_the_line_and_the_nearest_choice() {
    for (fault, message) in [
        ("x = = 1", "unexpected symbol"),
        ("x = “a”", "curly quotes"),
        ("café = 1", "non-ASCII"),
        ("local x = nil + 1", "arithmetic on a nil value"),
        ("error('boom')", "boom"),
        ("error('boom', 0)", "boom"),
        ("error({})", "a table"),
        ("coroutine.wrap(function() error('boom') end)()", "boom"),
        ("coroutine.yield()", "yield from outside"),
        ("local function f() return f() + 1 end f()", "stack overflow"),
        ("local function f() tunnel { shape = f } end f()", "stack overflow"),
        ("tunel {}", "did you mean 'tunnel'?"),
        ("math.flor(1)", "did you mean 'floor'?"),
        ("tunnel { shpe = 1 }", "did you mean 'shape'?"),
        ("tunnel { 'cave' }", "needs a field's name"),
        ("tunnel { shape = 'cav' }", "did you mean 'cave'?"),
        ("tunnel { shape = 'rok' }", "did you mean 'rock'?"),
        ("tunnel { shape = '../a' }", "no shapeshifter"),
        ("tunnel { lights = { 'top', 'railing' } }", "did you mean 'railings'?"),
        ("tunnel { lights = { 'top', evry = 2 } }", "did you mean 'every'?"),
        ("tunnel { lights = { 'top', every = 0 } }", "at least 1"),
        ("tunnel { lights = { 'top', nil, 'top' } }", "not nil"),
        ("tunnel { shape = {} }", "empty list"),
        ("local list = {} list[1] = list tunnel { shape = list }", "limit"),
        ("tunnel { shape = function() end }", "must be a number, not nil"),
        ("tunnel { color = function() return {} end }", "must be a colour"),
        ("tunnel { blend = 'ad' }", "did you mean 'add'?"),
        ("tunnel { t = '1' }", "t must be a number, not the string '1'"),
        ("tunnel { layers = 1025 }", "1024"),
        ("tunnel { sides = 1e300 }", "1024"),
        ("circ(1, 2, nil, 0)", "circ: radius must be a number"),
        ("pix(1, 2, nil)", "color must be a colour"),
        ("cls('purpel')", "did you mean 'purple'?"),
        ("cls(rgb(1, 0, 0) * 0.5)", "takes no arithmetic"),
        ("tunnel { shape = { 'cave' }, every = 4 }", "inside a list"),
        ("randomseed({})", "a.lua:3: bad argument"),
        ("cls(0xff0000ff)", "0xffffff"),
        ("poly({ 1, 2, 3 }, 0)", "has no y"),
        ("key('lefft')", "did you mean 'left'?"),
        ("param('a', 5, 0, 1)", "not within 0 to 1"),
        ("demo { lenght = 1 }", "did you mean 'length'?"),
        ("effect('dot')", "did you mean 'dots'?"),
        ("size(16385, 1)", "16384"),
        ("size(16384, 16384)", "memory limit of 512 MiB"),
        ("require 'nothing'", "no nothing.lua"),
        ("require '../a'", "not a name under"),
        ("require '/etc/passwd'", "not a name under"),
    ] {
        refuses(fault, "", &["a.lua:3: ", message, &format!("3 | {fault}")]);
    }
}

#[test]
fn code_that_is_nested_too_deeply_is_reported_with_its_line() {
    for (open, close) in [("(", ")"), ("{", "}"), ("- ", ""), ("1 .. ", ""), ("function() return ", " end")] {
        refuses(&format!("x = {}1{}", open.repeat(300), close.repeat(300)), "", &["a.lua:3: ", "nested too deeply"]);
    }
    let folder = Folder::with_script("require 'deep'");
    folder.write("deep.lua", format!("local a = [[\n]]\n\n{}\n{}\n", "do ".repeat(300), "end ".repeat(300)));
    folder.try_render("a.lua").refused(&["deep.lua:4: ", "nested too deeply"]);
}

#[test]
fn the_system_is_out_of_reach() {
    for call in [
        "io.open('a.lua')",
        "os.execute('true')",
        "debug.sethook()",
        "package.loadlib()",
        "dofile('a.lua')",
        "loadfile()",
    ] {
        refuses(call, "", &["a.lua:3: ", "is not available"]);
    }
    refuses("string.dump(print)", "", &["a.lua:3: ", "dump"]);
    refuses(r"assert(load('\27Lua', 'x', 'b'))", "", &["a.lua:3: ", "binary chunk"]);
}

#[test]
fn an_endless_loop_is_reported_with_its_line() {
    for fault in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "coroutine.resume(coroutine.create(function() while true do end end))",
        "coroutine.wrap(function() end)() while true do end",
        "local _ = setmetatable({}, { __index = function() while true do end end }).x",
        "local c = coroutine.create(function() local _ <close> = setmetatable({}, { __close = function() \
         while true do end end }) coroutine.yield() end) coroutine.resume(c) coroutine.close(c)",
        "tunnel { shape = function() while true do end end }",
        "while true do print('flood') end",
    ] {
        refuses(fault, "--timeout 0.4", &["a.lua:3: ", "time limit of 0.4 s"]);
    }
}

#[test]
fn loops_that_lua_cannot_interrupt_end_too() {
    let in_finaliser = "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()";
    for fault in [in_finaliser, "(('a'):rep(40)):find(('a*'):rep(40) .. 'b')"] {
        refuses(fault, "--timeout 0.4", &["a.lua", "time limit"]);
    }
}

#[test]
fn memory_is_limited() {
    for fault in ["local t = {} for i = 1, 1e9 do t[i] = {} end", "local s = ('x'):rep(1 << 30)", "size(2048, 2048)"] {
        refuses(fault, "--memory 16", &["a.lua:3: ", "memory limit of 16 MiB"]);
    }
    let constants: String = (0..200_000).map(|number| format!("'{number}',")).collect();
    refuses(&format!("x = {{ {constants} }}"), "--memory 2", &["a.lua: ", "memory limit of 2 MiB"]);
    refuses("size(1200, 1200) local s = ('x'):rep(3 << 20)", "--memory 16", &["a.lua:3: ", "memory limit"]);
}

#[test]
fn a_script_that_cannot_load_says_why() {
    for (source, message) in [
        (&b""[..], "no frame function"),
        (b"function Frame() end", "should 'Frame' be 'frame'?"),
        (b"\nwhile true do end", "a.lua:2: ran past the time limit"),
        (b"\x1bLuaT", "bytecode"),
        (b"f\0u\0n\0", "UTF-16 with no BOM"),
        (&vec![b' '; (4 << 20) + 1], "limit of 4 MiB"),
    ] {
        let folder = Folder::new();
        folder.write("a.lua", source);
        folder.try_render("a.lua --timeout 0.4").refused(&["a.lua", message]);
    }
}

#[test]
fn an_error_in_another_file_names_that_file() {
    let long = "a-folder-whose-name-is-longer-than-lua-keeps-of-the-name-of-a-chunk";
    let folder = Folder::new();
    folder.write(&format!("{long}/a.lua"), "function frame() tunnel { shape = 'mine' } end");
    folder.write(&format!("{long}/shapeshifters/mine.lua"), "return function()\n  return require 'parts.b'\nend");
    folder.write(&format!("{long}/parts/b.lua"), "\n\nerror 'deep'");
    folder.try_render(&format!("{long}/a.lua")).refused(&[&format!("{long}/parts/b.lua:3: deep")]);
    folder.write(&format!("{long}/parts/b.lua"), "require 'parts.b'");
    folder.try_render(&format!("{long}/a.lua")).refused(&["b.lua:1", "requires itself"]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let folder = Folder::new();
    folder.write("secret.lua", "return 1");
    folder.write("demo/a.lua", "require 'link'");
    std::os::unix::fs::symlink("../secret.lua", folder.path("demo/link.lua")).unwrap();
    folder.try_render("demo/a.lua").refused(&["a.lua:1", "outside the script's folder"]);
}

#[test]
fn a_script_s_text_cannot_drive_the_terminal() {
    let outcome = Folder::with_script(r"print('\27[2J') error('\27]0;title\7')").try_render("a.lua");
    assert!(!outcome.stdout.contains('\x1b') && outcome.stdout.contains("[2J"));
    assert!(!outcome.stderr.contains(['\x1b', '\x07']) && outcome.stderr.contains("title"));
}

#[test]
fn a_script_s_files_count_against_its_memory() {
    let folder = Folder::with_script("for i = 1, 9 do require('m' .. i) end");
    (1..=9).for_each(|number| folder.write(&format!("m{number}.lua"), vec![b' '; 1 << 20]));
    folder.try_render("a.lua --memory 4").refused(&["a.lua:1: ", "memory limit of 4 MiB"]);
}

#[test]
fn files_and_knobs_are_limited_in_number() {
    for (body, words) in [
        ("for i = 1, 2100 do pcall(require, 'm' .. i) end require 'last'", "limited to 4096 files"),
        ("for i = 1, 1025 do param('k' .. i, 0) end", "the limit is 1024 parameters"),
    ] {
        Folder::with_script(&format!("function frame() {body} end"))
            .try_render("a.lua --timeout 60")
            .refused(&["a.lua:1", words]);
    }
}
