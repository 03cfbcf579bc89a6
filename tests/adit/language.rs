//! The Lua that a script sees.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Folder, drawn, printed};

#[test]
fn pairs_sort_and_random_give_the_same_bytes_in_every_process() {
    let body = "local t, list, x = {}, {}, 0
                for i = 1, 150 do t['key' .. i] = i end
                for _, i in pairs(t) do pix(x, 0, i) pix(x, 1, random(0xffffff)) x = x + 1 end
                randomseed() pix(0, 2, random(0xffffff))
                for i = 1, 2000 do list[i] = { i } end
                table.sort(list, function(a, b) return a[1] % 3 < b[1] % 3 end)
                for i = 1, 150 do pix(i, 3, list[i * 13][1]) end";
    let first = drawn(body);
    assert!(first.count(|rgb| rgb != [0; 3]) > 400);
    assert!((0..4).all(|_| drawn(body) == first));
}

#[test]
fn math_is_global_except_for_type() {
    assert_eq!(
        printed("print(sin == math.sin, pi == math.pi, type(1), math.type(1), 7 // 2, 1 << 4)"),
        "true\ttrue\tnumber\tinteger\t3\t16"
    );
}

#[test]
fn protected_calls_and_coroutines_behave_as_in_lua() {
    for (body, expected) in [
        ("print(pcall(function() return 1, nil, 3 end))", "true\t1\tnil\t3"),
        ("local e = {} print(select(2, pcall(error, e)) == e)", "true"),
        ("print(xpcall(error, function(e) return e .. '!' end, 'x'))", "false\tx!"),
        ("print(select(2, pcall(function() circ() end)) .. '')", "a.lua:1: circ: x must be a number, not nil"),
        (
            "local f = coroutine.wrap(function(a) return coroutine.yield(a + 1) * 2 end) print(f(1), f(5), pcall(f))",
            "2\t10\tfalse\tcannot resume dead coroutine",
        ),
        (
            "local c = coroutine.create(pcall) print(coroutine.resume(c, coroutine.yield, 4)) print(coroutine.close(c))",
            "true\t4\ntrue",
        ),
        ("print(load('return x', 'c', 't', { x = 5 })(), load('return W')())", "5\t160"),
        ("print(setmetatable({}, { __tostring = function() return 'me' end }), 1.0, nil)", "me\t1.0\tnil"),
    ] {
        assert_eq!(printed(body), expected, "{body}");
    }
}

#[test]
fn finalisers_may_call_the_api() {
    let body = "local n = 0
                collectgarbage('incremental', 0, 1000)
                for i = 1, 300 do
                  setmetatable({}, { __gc = function() n = n + 1 palette { 1 } size(9, 9) param('p' .. i, 1) tunnel { shape = 'cave', layers = 1 } end })
                  text('x' .. i, 0, 0) tunnel { layers = 2, lights = 'top', center = function() return 0, 0 end }
                end
                print(n > 0)";
    assert_eq!(printed(body), "true");
}

#[test]
fn require_runs_a_file_once() {
    let folder = Folder::with_script("function frame() print(require 'parts.b' == require 'parts/b', require 'c') end");
    folder.write("parts/b.lua", "print('loading', ...) return {}");
    folder.write("c/init.lua", "");
    assert_eq!(folder.try_render("a.lua --frame 1").ok().stdout, "loading\tparts.b\ntrue\ttrue\ntrue\ttrue\n");
}

#[test]
fn a_flag_turns_a_knob() {
    let folder =
        Folder::with_script("function frame(t) print(param('speed', 4, 0, 10)) if t > 9 then param('late', 1) end end");
    for (flags, value) in
        [("", "4"), ("--param speed=2.5", "2.5"), ("--param speed=1 --param speed=7", "7"), ("--param late=2", "4")]
    {
        assert_eq!(folder.try_render(&format!("a.lua {flags}")).ok().stdout.trim(), value);
    }
    assert!(folder.try_render("a.lua --param late=2").ok().stderr.contains("no frame used the parameter 'late'"));
    let clamped = folder.try_render("a.lua --param speed=99").ok();
    assert!(clamped.stdout.trim() == "10" && clamped.stderr.contains("runs from 0 to 10"));
    folder.try_render("a.lua --param sped=1").refused(&["did you mean 'speed'?"]);
    folder.try_render("a.lua --param speed=fast").refused(&["takes a number"]);
}

#[test]
fn a_knob_with_two_defaults_keeps_the_first_and_says_so_once() {
    let folder = Folder::with_script(
        "function frame(t) print(param('a', 30), param('a', t // 1 | 0), param('b', 1, 0, 2), param('b', 1)) end",
    );
    let said = folder.try_render("a.lua --frame 1").ok();
    assert_eq!(said.stdout, "30\t30\t1\t1\n".repeat(2));
    assert!(
        said.stderr.matches("warning").count() == 1 && said.stderr.contains("'a' is given two defaults"),
        "{said:?}"
    );
}

#[test]
fn a_file_is_one_module_however_it_is_spelt() {
    let folder = Folder::with_script(
        "function frame() print(require 'mod' == require 'MOD', require 'dir' == require 'dir.init') end",
    );
    folder.write("Mod.lua", "return {}");
    folder.write("dir/init.lua", "return {}");
    assert_eq!(folder.try_render("a.lua").ok().stdout, "true\ttrue\n");
}

#[cfg(unix)]
#[test]
fn a_linked_script_finds_the_files_beside_its_target() {
    let folder = Folder::new();
    folder.write("real/a.lua", "function frame() cls(require 'lib') end");
    folder.write("real/lib.lua", "return 7");
    std::os::unix::fs::symlink("real/a.lua", folder.path("link.lua")).unwrap();
    assert_eq!(folder.render("link.lua").at(0, 0), 7);
}

#[test]
fn a_seed_may_have_a_fraction() {
    assert_eq!(printed("randomseed(2.5) local a = random() randomseed(2) print(a == random())"), "true");
}

#[test]
fn a_slow_reader_of_print_does_not_use_up_the_time_limit() {
    let folder = Folder::with_script("function frame() for _ = 1, 3000 do print(('x'):rep(200)) end end");
    let mut command = folder.command("render a.lua --size 8x8 --timeout 3 -o a.png");
    let mut adit = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The frame has begun once it has printed, and cannot end until the rest is read.
    adit.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(4));
    let output = adit.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len() + 1), (Some(0), 3000 * 201));
}

#[test]
fn a_file_runs_once_in_whatever_letter_case_it_is_required() {
    let folder = Folder::with_script("require 'lib' require 'Lib' require 'LIB' function frame() end");
    folder.write("Lib.lua", "print 'ran'");
    assert_eq!(folder.try_render("a.lua").ok().stdout, "ran\n");
}
