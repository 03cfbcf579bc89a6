//! Whatever is saved, the picture keeps moving, and the next good save shows.

use std::fs;
use std::time::Duration;

use adit_engine::display::Key;
use adit_engine::effect::{Keys, KnobValue};
use adit_stage::FRAME;

use crate::support::headless::{Headless, TIME_LIMIT};
use crate::support::{ABORT, BAD_ACCESS, Folder, plugin};

/// Clear of the stage's own text.
pub const PROBE: (usize, usize) = (635, 200);
const LATE: &str = "ran past the time limit";

/// Red is the version, and the rest counts frames through `state`.
pub fn good(version: u32) -> String {
    format!("function frame(time)\n  state.n = (state.n or 0) + 1 cls({version} << 16 | state.n)\n  -- fault\nend\n")
}

fn play_script(source: &str) -> Headless {
    Headless::play(Folder::with_script(source), "a.lua")
}

fn play_with_knob(folder: Folder, effect: &str, name: &str, value: &str) -> Headless {
    Headless::play_with(folder, effect, |options| {
        options.knob_values.insert(name.into(), KnobValue { value: value.into(), default: None });
    })
}

fn probe(stage: &Headless) -> (u32, u32) {
    let pixel = stage.pixel(PROBE.0, PROBE.1);
    (pixel >> 16, pixel & 0xffff)
}

/// Waits until this version shows, checks that it draws each frame, and returns the count.
#[track_caller]
fn moves(stage: &mut Headless, version: u32) -> u32 {
    stage.run_until(&format!("version {version}"), |stage| probe(stage).0 == version);
    // A version that failed may have left its picture.
    let (_, count) = probe(stage);
    stage
        .run_until(&format!("version {version} to move"), |stage| probe(stage).0 == version && probe(stage).1 != count);
    stage.run(3);
    let (_, count) = probe(stage);
    stage.run(3);
    assert_eq!(probe(stage), (version, count + 3));
    count + 3
}

fn shows_error(stage: &Headless) -> bool {
    stage.rows(240..480).count(|[r, g, b]| r > 200 && g.abs_diff(b) < 40 && g < 130 && g > 80) > 20
}

/// Does something that must give this error, and then mends it.
#[track_caller]
fn survives(
    stage: &mut Headless,
    version: u32,
    spoil: impl FnOnce(&mut Headless),
    message: &str,
    mend: impl FnOnce(&mut Headless),
) {
    let (count, logged) = (moves(stage, version), stage.folder.read("stderr").len());
    spoil(stage);
    stage.wait_for_text("stderr", logged, message);
    assert!(moves(stage, version) > count, "{message}");
    assert!(shows_error(stage), "{message}");
    mend(stage);
    assert!(moves(stage, version + 1) > count, "{message}");
    assert!(!shows_error(stage), "{message}");
}

/// Saves something that prints `stuck` and then hangs, and lets its time run out.
fn hang(stage: &mut Headless, name: &str, contents: impl AsRef<[u8]>) {
    let printed = stage.folder.read("stdout").len();
    stage.save(name, contents);
    stage.wait_for_text("stdout", printed, "stuck");
    stage.skip(TIME_LIMIT + Duration::from_secs(1));
}

#[test]
fn no_error_stops_the_picture() {
    let mut stage = play_script(&good(1));
    let faults = [
        ("x = = 1", "a.lua:3: unexpected symbol near '='\n    3 | x = = 1"),
        ("calls = (calls or 0) + 1 assert(calls < 100, 'frame 100')", "a.lua:3: frame 100"),
        ("calls = (calls or 0) + 1 if calls > 20 then state.n = {} end", "a.lua:2: attempt to perform arithmetic"),
        ("local function f() return f() + 1 end f()", "a.lua:3: stack overflow"),
        (
            "local s = ('x'):rep(1 << 20) while true do s = s .. s .. s .. s .. s end",
            "a.lua:3: passed the memory limit",
        ),
    ];
    for ((fault, message), version) in faults.into_iter().zip(1..) {
        let spoil = |stage: &mut Headless| stage.save("a.lua", good(200).replace("-- fault", fault));
        survives(&mut stage, version, spoil, message, |stage| stage.save("a.lua", good(version + 1)));
    }
}

#[test]
fn no_hang_stops_the_picture() {
    let mut stage = play_script(&good(1));
    let hangs = [
        "print 'stuck' while true do end",
        "calls = (calls or 0) + 1 if calls > 20 then print 'stuck' while true do end end",
        "setmetatable({}, { __gc = function() print 'stuck' while true do end end }) collectgarbage()",
        "print 'stuck' local _ = ('a'):rep(40):find(('a*'):rep(40) .. 'b')",
        "while true do print 'stuck' end",
    ];
    for (fault, version) in hangs.into_iter().zip(1..) {
        let spoil = |stage: &mut Headless| hang(stage, "a.lua", good(200).replace("-- fault", fault));
        survives(&mut stage, version, spoil, LATE, |stage| stage.save("a.lua", good(version + 1)));
    }
}

/// Runs version 1, and then a version 2 that does this once, when a key is pressed.
fn stalled(fault: &str) -> Headless {
    let mut stage = play_script(&good(1));
    moves(&mut stage, 1);
    stage.save("a.lua", good(2).replace("-- fault", &format!("if keyp 'x' then print 'stuck' {fault} end")));
    moves(&mut stage, 2);
    stage.press(Key::X);
    stage.skip(FRAME);
    stage.hold_until("the stall", |stage| stage.folder.read("stdout").contains("stuck"));
    stage
}

#[test]
fn an_older_version_stands_in_long_before_the_time_limit_and_stays_after_it() {
    let mut stage = stalled("while true do end");
    let (_, count) = probe(&stage);
    for frame in 1..4 {
        stage.skip(FRAME * if frame == 1 { 4 } else { 1 });
        stage.hold_until("the stand-in", |stage| probe(stage) == (1, count + frame));
    }
    assert!(!shows_error(&stage));
    stage.skip(TIME_LIMIT + Duration::from_secs(1));
    assert!(moves(&mut stage, 1) > count + 3 && shows_error(&stage));
    stage.save("a.lua", good(3));
    moves(&mut stage, 3);
}

#[test]
fn a_version_with_one_slow_frame_goes_on_with_its_own_state() {
    let mut stage = stalled("for _ = 1, 2e8 do end state.slow = true");
    stage.skip(FRAME * 4);
    stage.run(2);
    moves(&mut stage, 2);
    assert!(!stage.folder.read("stderr").contains("error"));
    stage.save("a.lua", format!("assert(state.slow) {}", good(3)).replace("-- fault", "assert(not keyp 'y', 'oops')"));
    moves(&mut stage, 3);
    stage.press(Key::Y);
    stage.wait_for_text("stderr", 0, "oops");
    moves(&mut stage, 2);
}

#[test]
fn a_vector_in_state_stays_one() {
    let mut stage = play_script(&good(1).replace("-- fault", "state.at = state.at or { vec2(3, 4) }"));
    moves(&mut stage, 1);
    stage.save("a.lua", good(2).replace("-- fault", "assert(length(state.at[1] * 2) == 10)"));
    moves(&mut stage, 2);
    assert!(!stage.close().read("stderr").contains("warning"));
}

#[test]
fn the_old_version_waits_a_moment_for_a_new_one_that_is_stuck_and_then_goes_on() {
    let mut stage = play_script(&good(1).replace("-- fault", "print(time)"));
    moves(&mut stage, 1);
    stage.save("a.lua", good(2).replace("-- fault", "print 'stuck' while true do end"));
    stage.wait_for_text("stdout", 0, "stuck");
    let (_, count) = probe(&stage);
    stage.skip(FRAME * 3);
    stage.skip(FRAME * 6);
    stage.hold_until("the old version", |stage| probe(stage) == (1, count + 1));
    let printed = stage.close().read("stdout");
    let (before, after) = printed.split_once("stuck").unwrap();
    let [before, after] =
        [before.lines().last(), after.split_whitespace().next()].map(|time| time.unwrap().parse::<f64>().unwrap());
    assert!(after - before > 8.5 / 60.0, "{before} {after}");
}

#[test]
fn no_half_done_save_stops_the_picture() {
    let stage = &mut play_script(&good(1));
    let write = |text: String| move |stage: &mut Headless| stage.write("a.lua", text);
    let remove = |stage: &mut Headless| fs::remove_file(stage.folder.path("a.lua")).unwrap();
    survives(stage, 1, write("".into()), "no frame function", write(good(2)));
    survives(stage, 2, write(good(9)[..44].into()), "a.lua:2: ", write(good(3)));
    survives(stage, 3, remove, "no such file", write(good(4)));
}

#[test]
fn a_file_that_is_empty_for_a_moment_gives_no_error() {
    let mut stage = play_script(&good(1));
    moves(&mut stage, 1);
    stage.write("a.lua", "");
    stage.run(6);
    stage.write("a.lua", good(2));
    moves(&mut stage, 2);
    assert!(!stage.close().read("stderr").contains("error"));
}

#[test]
fn a_save_shows_within_two_frames_and_the_same_bytes_do_not_reload() {
    let mut stage = play_script(&good(1));
    moves(&mut stage, 1);
    stage.save("a.lua", good(1));
    stage.run(40);
    stage.save("a.lua", good(2));
    stage.run(2);
    assert_eq!(probe(&stage).0, 2);
    assert_eq!(stage.close().read("stderr").matches("reloaded").count(), 1);
}

#[test]
fn floods_and_odd_states_carry_on() {
    let mut stage = play_script(&good(1));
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
        let (count, logged) = (moves(&mut stage, version - 1), stage.folder.read("stderr").len());
        stage.save("a.lua", good(version).replace("-- fault", fault));
        moves(&mut stage, version);
        if let Some(warning) = warning {
            stage.wait_for_text("stderr", logged, warning);
        }
        stage.save("a.lua", format!("{check} {}", good(version + 1)));
        assert!(moves(&mut stage, version + 1) > count);
        assert_eq!(stage.folder.read("stderr")[logged..].contains("warning"), warning.is_some(), "{fault}");
    }
    assert!(!stage.close().read("stderr").contains("error"));
}

#[test]
fn time_canvas_state_and_knobs_carry_over_with_no_frame_lost() {
    let script = |version: u32, default: u32| {
        format!(
            "function frame(time)
               if not state.n then cls(0x123456) end
               -- A state that is slow to gather is not sent with every frame.
               state.large = state.large or {{ ('x'):rep(50000):byte(1, -1) }}
               local step = time - (state.time or 0)
               assert(step >= 0 and step < 1.01 / 60 and pix(0, 0) == (state.n or 0x123456))
               state.time, state.n = time, (state.n or 0) + 1
               pix(0, 0, state.n) rect(600, 0, 40, 300, {version} << 16 | state.n) rect(600, 300, 40, 9, param('knob', {default}))
             end"
        )
    };
    let mut stage = play_with_knob(Folder::with_script(&script(1, 3)), "a.lua", "knob", "7");
    moves(&mut stage, 1);
    for version in 2..12 {
        stage.save("a.lua", script(version, 3));
        stage.run_until("the next version", |stage| {
            assert_eq!([stage.pixel(300, 300), stage.pixel(630, 304)], [0x123456, 7]);
            probe(stage).0 == version
        });
    }
    for (version, default) in [(12, 4), (13, 3)] {
        stage.save("a.lua", script(version, default));
        moves(&mut stage, version);
        assert_eq!(stage.pixel(630, 304), default);
    }
    assert!(!stage.close().read("stderr").contains("error"));
}

#[test]
fn every_file_that_a_script_uses_is_watched_and_remembered() {
    let folder = Folder::with_script(
        "function frame() tunnel { shape = 'cave', lights = 'mine', layers = 1 }
           state.n = (state.n or 0) + 1 cls(require 'part' + (shape or 0) + lights << 16 | state.n) end",
    );
    folder.write("PART.lua", "return 1");
    folder.write("switchers/mine.lua", "lights = 0 return function() end");
    let stage = &mut Headless::play(folder, "a.lua");
    let write = |name, text| move |stage: &mut Headless| stage.write(name, text);
    survives(stage, 1, write("PART.lua", "return ("), "PART.lua:1", write("PART.lua", "return 2"));
    let fails_later = "local n = 0 lights = 99 return function() n = n + 1 assert(n < 999) end";
    let mended = "lights = 1 return function() end";
    survives(stage, 2, write("switchers/mine.lua", fails_later), "mine.lua:1", write("switchers/mine.lua", mended));
    stage.write("shapeshifters/Cave.lua", "shape = 1 return function() return 1 end");
    moves(stage, 4);
}

#[test]
fn with_a_broken_file_the_stage_opens_and_waits() {
    let mut stage = play_script("function frame(");
    stage.run_until("the error", shows_error);
    stage.save("a.lua", good(1));
    moves(&mut stage, 1);
}

#[test]
fn no_plugin_stops_the_picture() {
    let (folder, whole) = (Folder::new(), plugin("steady"));
    folder.write("p.so", &whole);
    let mut stage = play_with_knob(folder, "p.so", "version", "1");
    for (bytes, message) in [
        (plugin("panics"), "panicked: on purpose"),
        (plugin("aborts"), ABORT),
        (plugin("segfaults"), BAD_ACCESS),
        (plugin("hangs"), LATE),
        (whole[..whole.len() / 2].into(), "cut off"),
    ] {
        let (count, logged) = (moves(&mut stage, 1), stage.folder.read("stderr").len());
        if message == LATE {
            hang(&mut stage, "p.so", bytes)
        } else {
            stage.write("p.so", bytes)
        }
        stage.wait_for_text("stderr", logged, message);
        assert!(moves(&mut stage, 1) > count && shows_error(&stage));
        stage.save("p.so", &whole);
        stage.run_until("the error to go", |stage| !shows_error(stage));
        assert!(probe(&stage).1 > count);
    }
    stage.save("p.so", plugin("abi_version_1"));
    stage.wait_for_text("stdout", 0, "saved=[]");
    stage.save("p.so", [plugin("abi_version_1"), vec![0]].concat());
    stage.wait_for_text("stdout", 0, "saved=[4, 2]");
}

#[test]
fn a_crate_is_rebuilt_on_save() {
    let source = |version: u32| {
        include_str!("../plugins/steady.rs").replace("\"version\", 0.0", &format!("\"version\", {version}.0"))
    };
    let folder = Folder::new();
    folder.run("new mine --plugin").ok();
    folder.write("mine/src/lib.rs", source(1));
    let stage = &mut Headless::play(folder, "mine");
    let save = |source| move |stage: &mut Headless| stage.save("mine/src/lib.rs", source);
    survives(
        stage,
        1,
        save(source(9).replace("frame.clear", "frame.claer")),
        "no method named `claer`",
        save(source(2)),
    );
}

#[test]
fn versions_that_all_hang_later_cost_one_time_out_together() {
    let mut stage = play_script(&good(1));
    for version in 2..6 {
        moves(&mut stage, version - 1);
        stage.save("a.lua", good(version).replace("-- fault", "if time > 99 then print 'stuck' while true do end end"));
    }
    moves(&mut stage, 5);
    stage.skip(Duration::from_secs(100));
    stage.wait_for_text("stdout", 0, "stuck");
    stage.skip(TIME_LIMIT + Duration::from_secs(1));
    for hung in 2..5 {
        stage.hold_until("the next attempt", |stage| stage.folder.read("stdout").matches("stuck").count() == hung);
        stage.skip(FRAME * 2);
    }
    stage.hold_until("the first version", |stage| probe(stage).0 == 1);
}

#[test]
fn a_bad_save_of_a_later_scene_s_file_has_a_good_one_to_fall_back_on() {
    let folder = Folder::with_script(
        &good(1).replace("-- fault", "if key 'n' then cls(require 'scenes.two' << 16 | state.n) end"),
    );
    folder.write("scenes/two.lua", "return require \"three\"");
    folder.write("three.lua", "return 2");
    let mut stage = Headless::play(folder, "a.lua");
    moves(&mut stage, 1);
    stage.save("three.lua", "return (");
    stage.wait_for_text("stderr", 0, "reloaded");
    stage.change_input(|input| input.held_keys = Keys::bit("n").unwrap());
    stage.wait_for_text("stderr", 0, "three.lua:1");
    moves(&mut stage, 2);
}

#[test]
fn the_only_version_outlives_a_passing_fault_and_saving_it_again_clears_the_error() {
    let script = good(1).replace("-- fault", "assert(not keyp 'x', 'oops')");
    let mut stage = play_script(&script);
    moves(&mut stage, 1);
    stage.press(Key::X);
    stage.wait_for_text("stderr", 0, "oops");
    moves(&mut stage, 1);
    assert!(shows_error(&stage));
    stage.save("a.lua", script);
    stage.run_until("the error to go", |stage| !shows_error(stage));
}

#[test]
fn a_version_that_loads_slowly_does_not_turn_time_back() {
    let script = |version| good(version).replace("-- fault", "print(time)");
    let mut stage = play_script(&script(1));
    moves(&mut stage, 1);
    stage.save("a.lua", script(2));
    // The first step sees the save, and the second starts the version. It is heard of only in a later one.
    stage.skip(Duration::ZERO);
    stage.skip(Duration::from_millis(5));
    stage.skip(Duration::from_secs(5));
    stage.hold_until("the new version", |stage| probe(stage).0 == 2);
    let times: Vec<f64> = stage.close().read("stdout").lines().map(|line| line.parse().unwrap()).collect();
    assert!(times.is_sorted() && times[times.len() - 1] > 5.0, "{times:?}");
}

#[test]
fn a_save_is_seen_even_if_the_file_s_time_and_length_stay_the_same() {
    let mut stage = play_script(&good(1));
    moves(&mut stage, 1);
    let time = stage.folder.path("a.lua").metadata().unwrap().modified().unwrap();
    stage.folder.write("a.lua", good(2));
    fs::File::options().write(true).open(stage.folder.path("a.lua")).unwrap().set_modified(time).unwrap();
    stage.run(32);
    assert_eq!(probe(&stage).0, 2);
}

#[test]
fn an_older_version_s_error_does_not_hide_that_of_the_file() {
    let mut stage = play_script(&good(1).replace("-- fault", "assert(not keyp 'x', 'oops')"));
    moves(&mut stage, 1);
    stage.save("a.lua", "x = = 1");
    stage.wait_for_text("stderr", 0, "unexpected symbol");
    stage.press(Key::X);
    stage.run(2);
    moves(&mut stage, 1);
    assert!(!stage.close().read("stderr").contains("oops"));
}

#[test]
fn a_restart_forgets_the_state_and_the_picture() {
    let script = "function frame(time) state.n = (state.n or 0) + 1 pix(635, 200, state.n) if time > 0.1 then pix(635, 201, 9) end end";
    let mut stage = play_script(script);
    stage.run(20);
    assert_eq!([stage.pixel(635, 200), stage.pixel(635, 201)], [21, 9]);
    stage.press(Key::F8);
    stage.run(0);
    assert_eq!([stage.pixel(635, 200), stage.pixel(635, 201)], [1, 0]);

    // With a broken file, the last good version starts afresh.
    stage.save("a.lua", "x = = 1");
    stage.run(20);
    stage.press(Key::F8);
    stage.run(0);
    assert_eq!(stage.pixel(635, 200), 1);
}

#[test]
fn a_seek_tries_a_version_that_failed_at_another_time() {
    let mut stage = play_script(&good(1).replace("-- fault", "assert(time > 4, 'too early')"));
    stage.wait_for_text("stderr", 0, "too early");
    stage.press(Key::F7);
    stage.run(1);
    assert_eq!(probe(&stage).0, 1);
}
