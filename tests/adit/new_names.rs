//! A new name never breaks an old script, and a new script gets it.

use crate::support::Folder;

/// The functions of the first release.
const FIRST: &str = "tunnel js size cls pix line rect rectb circ circb elli ellib tri trib poly polyb text effect clip \
    rgb hsl pal palette canvas paint erase sample blit shade space point3 line3 poly3 tube place project pose along \
    travel bishop param key keyp mouse fft ffts ffti beat track demo require print";

fn new_names() -> Vec<String> {
    let definitions = Folder::new().run("api --definitions").ok().stdout;
    let names = definitions.lines().filter_map(|line| Some(line.strip_prefix("function ")?.split_once('(')?.0));
    let names: Vec<String> = names.filter(|name| !FIRST.split(' ').any(|old| old == *name)).map(String::from).collect();
    assert!(names.iter().any(|name| name == "smoothstep"), "{names:?}");
    names
}

/// Enough constants that no later one fits in an instruction.
fn constants(count: usize) -> String {
    format!("local _ = {{ {} }}", (0..count).map(|number| format!("{number}.5,")).collect::<String>())
}

/// A script and a module, with each of their texts once for each name, which `@` stands for.
fn folder_with(names: &[String], main: &str, module: &str) -> Folder {
    let for_all =
        |text: &str| names.iter().map(|name| format!("do {} end\n", text.replace('@', name))).collect::<String>();
    let folder = Folder::with_script(&format!("{}\nfunction frame() end", for_all(main)));
    folder.write("lib.lua", for_all(module));
    folder
}

/// What Lua prints with no API at all.
fn in_bare_lua(folder: &Folder) -> String {
    let lua = mlua::Lua::new();
    let prelude = "local module, main = ... local lines = {}
        package.preload.lib = load(module)
        function print(value) lines[#lines + 1] = tostring(value) .. '\\n' end
        assert(load(main))()
        return table.concat(lines)";
    lua.load(prelude).call((folder.read("lib.lua"), folder.read("a.lua"))).unwrap()
}

#[test]
fn an_old_script_sees_what_it_would_in_bare_lua() {
    let names = new_names();
    let crowded = format!("(function() {} @ = (@ or 0) + 1 print(@) end)()", constants(300));
    let id = "local function id(x) return x end";
    for (main, module) in [
        ("@ = (@ or 0) + 1 print(@)", ""),
        ("local function f() return function() @ = @ and @ + 1 or 5 end end f()() f()() print(@)", ""),
        (&crowded, ""),
        (&format!("{id} print(id(@)) _G.@ = 1"), ""),
        (&format!("{id} print(id(@)) _ENV.@ = 1"), ""),
        (&format!("{id} print(id(@)) local G = _G; (function() G['@'] = 1 end)()"), ""),
        ("print(@ or 7)", ""),
        ("print(@ == nil)", ""),
        ("print(not @)", ""),
        ("print(@)", ""),
        ("print(type(@))", ""),
        ("print(tonumber(@ or '3'))", ""),
        ("local copy = @; (function() print(copy and 1 or 2) end)()", ""),
        ("if @ then @() end print(1)", ""),
        ("if type(@) == 'function' then @() end print(1)", ""),
        ("local @ = @ or function() return 'mine' end print(@())", ""),
        ("@ = @ or function() return 'mine' end print(@())", ""),
        ("require 'lib' print(@())", "@ = @ or function() return 'mine' end"),
        ("require('l' .. ('ib'):lower()) print(@())", "if not @ then function @() return 'mine' end end"),
        (&format!("{id} print(id(@)) function later() require 'lib' end"), "@ = 3"),
        ("@ = 4 require 'lib' print(@)", "@ = (@ or 1) * 2"),
        ("load('@ = (@ or 0) + 2')() print(_G['@'])", ""),
        ("load('@ = @ or math.abs')() print(@(-2))", ""),
        ("for k, v in pairs { @ = function() return 'mine' end } do _G[k] = _G[k] or v end print(@())", ""),
        ("setmetatable(_G, { __index = { @ = function() return 'mine' end } }) print(@())", ""),
        ("print(rawget(_G, '@'))", ""),
        ("local function f(a, b) return b or a end print(f(1, @))", ""),
        ("local settings = { it = @ } print(settings.it or 5)", ""),
        ("print(#{ @ })", ""),
        ("local function def(n, f) _G[n] = _G[n] or f end def('@', function() return 'mine' end) print(@())", ""),
    ] {
        let folder = folder_with(&names, main, module);
        let expected = in_bare_lua(&folder);
        assert_eq!(expected.lines().count(), names.len(), "{main}");
        assert_eq!(folder.try_render("a.lua").ok().stdout, expected, "{main}");
    }
}

#[test]
fn an_unset_global_still_leaves_a_default() {
    let plain = Folder::with_script("function frame() tunnel {} line(0, 0, 99, 50, 'red') end").render("a.lua");
    for name in new_names() {
        let script = format!("function frame() tunnel {{ sides = {name} }} line(0, 0, 99, 50, 'red', {name}) end");
        assert_eq!(Folder::with_script(&script).render("a.lua"), plain, "{name}");
    }
}

#[test]
fn a_new_script_gets_every_new_name() {
    let names = new_names();
    let crowded = format!("local function unused() {} @() end", constants(300));
    for (main, module) in [
        ("local function unused() @() end", ""),
        ("local function unused() return _G.@() end", ""),
        (&crowded, ""),
        ("pcall(@)", ""),
        ("local @ = @ local function unused() @() end", ""),
        ("alias = @", ""),
        ("local list = { @ } local function unused() fract() end", ""),
        ("local function unused() @() end local @ = 1 @ = @ + 1 if @ then end", ""),
        ("local function unused(t) @() t.@ = t.@ or 1 for @ = 1, 2 do if @ then end end end", ""),
        ("local function unused() local f = @ f() end for _, other in ipairs {} do if other then end end", ""),
        ("local function unused() @ = @ 'a.png' end", ""),
        ("local function unused() print(type(@), @()) end", ""),
        ("local function unused() local _ENV = setmetatable({}, { __index = _G }) @() end", ""),
        ("local function unused() @() end load('@ = 1', 'settings', 't', {})()", ""),
        ("require 'lib'", "local function unused() @() end"),
        ("load '@()'", ""),
    ] {
        let folder = folder_with(&names, &format!("{main} print(type(rawget(_G, '@')))"), module);
        assert_eq!(folder.try_render("a.lua").ok().stdout, "function\n".repeat(names.len()), "{main}");
    }
}

#[test]
fn a_name_is_found_past_the_most_constants_that_an_instruction_holds() {
    let script =
        format!("{} print(mix(1, 3, 0.5)) step = step or 4 print(step) function frame() end", constants(140_000));
    assert_eq!(Folder::with_script(&script).try_render("a.lua").ok().stdout, "2.0\n4\n");
}

#[test]
fn a_script_that_calls_one_new_name_may_test_another() {
    let script = "local ease = W > 0 and smoothstep or min
        function frame() if sign then print(sign(-3), ease(0, 4, 2), fract(1.25), step or 'unset') end end";
    assert_eq!(Folder::with_script(script).try_render("a.lua").ok().stdout, "-1\t0.5\t0.25\tunset\n");
}

#[test]
fn errors_know_the_new_names() {
    let refused = |body: &str, words: &[&str]| {
        Folder::with_script(&format!("function frame()\n{body} end")).try_render("a.lua").refused(words)
    };
    for name in new_names() {
        refused(&format!("{name}()\n{name} = 1"), &["a.lua:2", &format!("assigns '{name}' on line 3 of a.lua")]);
        refused(&format!("{name}{}()", &name[name.len() - 1..]), &["did you mean", &format!("'{name}'")]);
    }
    refused("step = 1\nstep(0, 1)", &["a.lua:3", "a number value", "assigns 'step' on line 2"]);
    refused("if mix then end mix(0, 1, 1)", &["tests whether 'mix' is set"]);
    let said = Folder::with_script("function frame() return step + 1 end").try_render("a.lua").stderr;
    assert!(said.contains("a nil value (global 'step')") && !said.contains("mean 'step'"), "{said}");
}
