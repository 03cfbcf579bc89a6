//! Whatever is saved, the picture keeps moving, and the next good save shows.

use std::fs;
use std::process::Command;

use crate::support::stage::{Stage, eventually};
use crate::support::{Folder, plugin};

/// Clear of the stage's own text.
const PROBE: (usize, usize) = (635, 200);

/// Red is the version, and the rest counts frames through `state`.
fn good(version: u32) -> String {
    format!("function frame()\n  state.n = (state.n or 0) + 1 cls({version} << 16 | state.n)\n  -- fault\nend\n")
}

fn play(folder: Folder, effect: &str) -> Stage {
    Stage::open(folder, &format!("play {effect} --size 640x480"))
}

fn probe(stage: &Stage) -> (u32, u32) {
    let pixel = stage.pixel(PROBE.0, PROBE.1);
    (pixel >> 16, pixel & 0xffff)
}

/// Waits until this version has drawn a few frames, and returns the count.
#[track_caller]
fn moves(stage: &Stage, version: u32) -> u32 {
    let count_from = |least| {
        eventually(&format!("version {version} to move"), || {
            Some(probe(stage)).filter(|&(v, n)| v == version && n >= least)
        })
        .1
    };
    count_from(count_from(0) + 3)
}

fn shows_error(stage: &Stage) -> bool {
    stage.area(0, 240, (640, 240)).count(|[r, g, b]| r > 200 && g.abs_diff(b) < 40 && g < 130 && g > 80) > 20
}

/// Does something to `file` that must give this error, and then mends it.
#[track_caller]
fn survives(stage: &Stage, version: u32, spoil: impl FnOnce(), message: &str, mend: impl FnOnce()) {
    let (count, logged) = (moves(stage, version), stage.folder.read("stderr").len());
    spoil();
    stage.wait_for_text("stderr", logged, message);
    assert!(moves(stage, version) > count, "{message}");
    eventually("the error on the stage", || shows_error(stage).then_some(()));
    mend();
    assert!(moves(stage, version + 1) > count, "{message}");
    assert!(!shows_error(stage), "{message}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_script_stops_the_picture() {
    let stage = play(Folder::with_script(&good(1)), "a.lua");
    let late = "a.lua:3: ran past the time limit of 1 s";
    let faults = [
        ("x = = 1", "a.lua:3: unexpected symbol near '='\n    3 | x = = 1"),
        ("calls = (calls or 0) + 1 assert(calls < 100, 'frame 100')", "a.lua:3: frame 100"),
        ("calls = (calls or 0) + 1 while calls > 20 do end", late),
        ("calls = (calls or 0) + 1 if calls > 20 then state.n = {} end", "a.lua:2: attempt to perform arithmetic"),
        ("while true do end", late),
        ("while true do pcall(function() while true do end end) end", late),
        ("coroutine.wrap(function() while true do end end)()", late),
        ("local _ = #setmetatable({}, { __len = function() while true do end end })", late),
        (
            "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
            "a.lua: ran past the time limit",
        ),
        ("local _ = ('a'):rep(40):find(('a*'):rep(40) .. 'b')", "a.lua: ran past the time limit"),
        ("local function f() return f() + 1 end f()", "a.lua:3: stack overflow"),
        (
            "local s = ('x'):rep(1 << 20) while true do s = s .. s .. s .. s .. s end",
            "a.lua:3: passed the memory limit",
        ),
        ("while true do print 'flood' end", late),
    ];
    for ((fault, message), version) in faults.into_iter().zip(1..) {
        let spoil = || stage.save("a.lua", good(200).replace("-- fault", fault));
        survives(&stage, version, spoil, message, || stage.save("a.lua", good(version + 1)));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_half_done_save_stops_the_picture() {
    let stage = play(Folder::with_script(&good(1)), "a.lua");
    let write = |text: &str| stage.folder.write("a.lua", text);
    survives(&stage, 1, || write(""), "no frame function", || write(&good(2)));
    survives(&stage, 2, || write(&good(9)[..40]), "a.lua:2: ", || write(&good(3)));
    survives(&stage, 3, || fs::remove_file(stage.folder.path("a.lua")).unwrap(), "no such file", || write(&good(4)));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn floods_and_odd_states_carry_on() {
    let stage = play(Folder::with_script(&good(1)), "a.lua");
    for ((fault, check, warning), version) in [
        ("for i = 1, 1e4 do print(i) end", "", Some("only 20 lines a frame")),
        (
            "state.me, state[state], state.f = state, 'a\\0\\255', print",
            "assert(state.me == state and state[state] == 'a\\0\\255')",
            Some("functions and coroutines"),
        ),
        (
            "if not state.deep then for _ = 1, 1e5 do state.deep = { state.deep } end end",
            "assert(state.deep[1][1]) state.deep = nil",
            None,
        ),
        ("state.huge = state.huge or ('x'):rep(50 << 20)", "assert(not state.huge)", Some("past the limit of 16 MiB")),
        (
            "if not state.huge then state.huge = {} for i = 1, 1e6 do state.huge[i] = {} end end",
            "assert(not state.huge)",
            Some("past the limit of 16 MiB"),
        ),
    ]
    .into_iter()
    .zip((2..).step_by(2))
    {
        let (count, logged) = (moves(&stage, version - 1), stage.folder.read("stderr").len());
        stage.save("a.lua", good(version).replace("-- fault", fault));
        moves(&stage, version);
        warning.inspect(|warning| stage.wait_for_text("stderr", logged, warning));
        stage.save("a.lua", format!("{check} {}", good(version + 1)));
        assert!(moves(&stage, version + 1) > count);
        assert_eq!(stage.folder.read("stderr")[logged..].contains("warning"), warning.is_some(), "{fault}");
    }
    assert!(!stage.folder.read("stderr").contains("error"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn time_canvas_state_and_knobs_carry_over_with_no_frame_lost() {
    let script = |version: u32, default: u32| {
        format!(
            "function frame(time)
               if not state.n then cls(0x123456) end
               assert(time >= (state.time or 0) and pix(0, 0) == (state.n or 0x123456))
               state.time, state.n = time, (state.n or 0) + 1
               pix(0, 0, state.n) rect(600, 0, 40, 300, {version} << 16 | state.n) rect(600, 300, 40, 9, param('knob', {default}))
             end"
        )
    };
    let stage = play(Folder::with_script(&script(1, 3)), "a.lua --param knob=7");
    moves(&stage, 1);
    for version in 2..12 {
        stage.save("a.lua", script(version, 3));
        eventually("the next version", || {
            assert_eq!([stage.pixel(300, 300), stage.pixel(630, 304)], [0x123456, 7]);
            (probe(&stage).0 == version).then_some(())
        });
    }
    for (version, default) in [(12, 4), (13, 3)] {
        stage.save("a.lua", script(version, default));
        moves(&stage, version);
        assert_eq!(stage.pixel(630, 304), default);
    }
    assert!(!stage.folder.read("stderr").contains("error"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn every_file_that_a_script_uses_is_watched_and_remembered() {
    let folder = Folder::with_script(
        "function frame() tunnel { shape = 'cave', lights = 'mine', layers = 1 }
           state.n = (state.n or 0) + 1 cls(require 'part' + (shape or 0) + lights << 16 | state.n) end",
    );
    folder.write("PART.lua", "return 1");
    folder.write("switchers/mine.lua", "lights = 0 return function() end");
    let stage = play(folder, "a.lua");
    let write = |name, text| stage.folder.write(name, text);
    survives(&stage, 1, || write("PART.lua", "return ("), "PART.lua:1", || write("PART.lua", "return 2"));
    let fails_later = "local n = 0 lights = 99 return function() n = n + 1 assert(n < 999) end";
    survives(
        &stage,
        2,
        || write("switchers/mine.lua", fails_later),
        "mine.lua:1",
        || write("switchers/mine.lua", "lights = 1 return function() end"),
    );
    write("shapeshifters/Cave.lua", "shape = 1 return function() return 1 end");
    moves(&stage, 4);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_a_broken_file_the_window_opens_and_waits() {
    let stage = play(Folder::with_script("function frame("), "a.lua");
    eventually("the error", || shows_error(&stage).then_some(()));
    stage.save("a.lua", good(1));
    moves(&stage, 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_plugin_stops_the_picture() {
    let folder = Folder::new();
    folder.write("p.so", plugin("steady"));
    let stage = play(folder, "p.so --param version=1");
    let whole = plugin("steady");
    for (bytes, message) in [
        (plugin("panics"), "panicked: on purpose"),
        (plugin("aborts"), "SIGABRT"),
        (plugin("segfaults"), "SIGSEGV"),
        (plugin("hangs"), "time limit"),
        (whole[..whole.len() / 2].into(), "cut off"),
    ] {
        let (count, logged) = (moves(&stage, 1), stage.folder.read("stderr").len());
        stage.folder.write("p.so", bytes);
        stage.wait_for_text("stderr", logged, message);
        assert!(moves(&stage, 1) > count && shows_error(&stage));
        stage.save("p.so", &whole);
        eventually("the error to go", || (!shows_error(&stage)).then_some(()));
        assert!(probe(&stage).1 > count);
    }
    stage.save("p.so", plugin("abi_version_1"));
    stage.wait_for_text("stdout", 0, "saved=[]");
    stage.save("p.so", [plugin("abi_version_1"), vec![0]].concat());
    stage.wait_for_text("stdout", 0, "saved=[4, 2]");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_crate_is_rebuilt_on_save() {
    let source = |version: u32| {
        include_str!("../plugins/steady.rs").replace("\"version\", 0.0", &format!("\"version\", {version}.0"))
    };
    let folder = Folder::new();
    folder.run("new mine --plugin").ok();
    folder.write("mine/src/lib.rs", source(1));
    let stage = play(folder, "mine");
    let save = |source| stage.save("mine/src/lib.rs", source);
    survives(
        &stage,
        1,
        || save(source(9).replace("frame.clear", "frame.claer")),
        "no method named `claer`",
        || save(source(2)),
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_thousand_reloads_leave_nothing_behind() {
    let script = |version: u32| format!("function frame() cls({version}) end");
    let stage = play(Folder::with_script(&script(1)), "a.lua");
    let id = stage.adit.0.id();
    let reload = |versions: std::ops::Range<u32>| {
        for version in versions {
            stage.save("a.lua", script(version));
            stage.wait_for_pixel(PROBE.0, PROBE.1, version);
        }
        eventually("one runner", || (stage.runners().len() == 1).then_some(()));
        std::thread::sleep(std::time::Duration::from_millis(300));
        let descriptors = fs::read_dir(format!("/proc/{id}/fd")).unwrap().count();
        let maps = fs::read_to_string(format!("/proc/{id}/maps")).unwrap().matches("memfd:").count();
        (
            [descriptors, maps, Stage::status_of(id, "Threads"), stage.folder.names("tmp").len()],
            Stage::status_of(id, "RssAnon"),
        )
    };
    let ((counts, kibibytes), (later_counts, later_kibibytes)) = (reload(2..52), reload(52..1052));
    println!(
        "descriptors, maps, threads, files: {counts:?} to {later_counts:?}; KiB: {kibibytes} to {later_kibibytes}"
    );
    assert_eq!(counts, later_counts);
    assert!(later_kibibytes < kibibytes + 512, "{kibibytes} KiB grew to {later_kibibytes}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn killing_the_stage_ends_even_a_stuck_runner() {
    let stuck = "setmetatable({}, { __gc = function() print 'stuck' while true do end end }) collectgarbage()";
    let stage = play(Folder::with_script(&good(1)), "a.lua --timeout 999");
    moves(&stage, 1);
    stage.save("a.lua", stuck);
    stage.wait_for_text("stdout", 0, "stuck");
    let runners = stage.runners();
    assert_eq!(runners.len(), 2);
    Command::new("kill").args(["-KILL", &stage.adit.0.id().to_string()]).status().unwrap();
    let is_gone =
        |id: &u32| fs::read_to_string(format!("/proc/{id}/status")).map_or(true, |status| status.contains("zombie"));
    eventually("the runners to end", || runners.iter().all(is_gone).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn versions_that_all_hang_later_cost_one_time_out_together() {
    let stage = play(Folder::with_script(&good(1)), "a.lua --timeout 4");
    for version in 2..6 {
        moves(&stage, version - 1);
        stage.save(
            "a.lua",
            good(version).replace("frame()", "frame(time)").replace("-- fault", "while time > 99 do end"),
        );
    }
    moves(&stage, 5);
    stage.xdotool(&format!("key{}", " F7".repeat(20)));
    stage.wait_for_text("stderr", 0, "time limit");
    let mut most_at_once = 0;
    eventually("the first version", || {
        most_at_once = most_at_once.max(stage.runners().len());
        (probe(&stage).0 == 1).then_some(())
    });
    assert!(most_at_once >= 3, "each waited for the last to time out");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_bad_save_of_a_later_scene_s_file_has_a_good_one_to_fall_back_on() {
    let folder = Folder::with_script(
        &good(1).replace("-- fault", "if key 'n' then cls(require 'scenes.two' << 16 | state.n) end"),
    );
    folder.write("scenes/two.lua", "return require \"three\"");
    folder.write("three.lua", "return 2");
    let stage = play(folder, "a.lua");
    moves(&stage, 1);
    stage.save("three.lua", "return (");
    stage.wait_for_text("stderr", 0, "reloaded");
    stage.xdotool("keydown n");
    stage.wait_for_text("stderr", 0, "three.lua:1");
    moves(&stage, 2);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_only_version_outlives_a_passing_fault_and_saving_it_again_clears_the_error() {
    let script = good(1).replace("-- fault", "assert(not keyp 'x', 'oops')");
    let stage = play(Folder::with_script(&script), "a.lua");
    moves(&stage, 1);
    stage.xdotool("key x");
    stage.wait_for_text("stderr", 0, "oops");
    moves(&stage, 1);
    assert!(shows_error(&stage));
    stage.save("a.lua", script);
    eventually("the error to go", || (!shows_error(&stage)).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_version_that_loads_slowly_does_not_turn_time_back() {
    let script = |version| good(version).replace("frame()", "frame(time)").replace("-- fault", "print(time)");
    let stage = play(Folder::with_script(&script(1)), "a.lua --timeout 30");
    moves(&stage, 1);
    stage.save("a.lua", format!("for _ = 1, 2e8 do end {}", script(2)));
    moves(&stage, 2);
    let times: Vec<f64> = stage.folder.read("stdout").lines().filter_map(|line| line.parse().ok()).collect();
    assert!(times.windows(2).all(|pair| pair[1] > pair[0] - 0.2), "{times:?}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_stage_reloads_after_its_binary_is_removed_or_replaced() {
    let script = |color: u32| format!("function frame() cls({color}) end");
    let folder = Folder::with_script(&script(1));
    folder.tool("cp", &format!("{} adit", crate::support::ADIT));
    let command = folder.program(&folder.path("adit").to_string_lossy(), "play a.lua --size 640x480");
    let stage = Stage::open_with(folder, command, "us");
    stage.wait_for_pixel(630, 240, 1);
    std::fs::remove_file(stage.folder.path("adit")).unwrap();
    stage.save("a.lua", script(2));
    stage.wait_for_pixel(630, 240, 2);
    stage.folder.tool("cp", "/bin/false adit");
    stage.save("a.lua", script(3));
    stage.wait_for_pixel(630, 240, 3);
}
