//! Reloading in the real window, on the real clock, and what it leaves behind in the real process.

use std::fs;
use std::process::Command;

use crate::reload::{PROBE, good};
use crate::support::Folder;
use crate::support::stage::{Stage, eventually};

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

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_hang_is_stopped_at_its_line_and_the_last_version_goes_on() {
    let stage = play(Folder::with_script(&good(1)), "a.lua");
    let hangs = [
        "calls = (calls or 0) + 1 while calls > 20 do end",
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "local _ = #setmetatable({}, { __len = function() while true do end end })",
        "while true do print 'flood' end",
    ];
    for (hang, version) in hangs.into_iter().zip(1..) {
        let (count, logged) = (moves(&stage, version), stage.folder.read("stderr").len());
        stage.save("a.lua", good(200).replace("-- fault", hang));
        stage.wait_for_text("stderr", logged, "a.lua:3: ran past the time limit of 1 s");
        assert!(moves(&stage, version) > count, "{hang}");
        stage.save("a.lua", good(version + 1));
    }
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
        // A runner's second picture is mapped only with its second frame, so count after a few.
        stage.save("a.lua", good(1));
        moves(&stage, 1);
        eventually("one runner", || (stage.runners().len() == 1).then_some(()));
    };
    let counts = || {
        let descriptors = fs::read_dir(format!("/proc/{id}/fd")).unwrap().count();
        let maps = fs::read_to_string(format!("/proc/{id}/maps")).unwrap().matches("memfd:").count();
        [descriptors, maps, Stage::status_of(id, "Threads"), stage.folder.names("tmp").len()]
    };
    reload(2..52);
    let (early_counts, early_kibibytes) = (counts(), Stage::status_of(id, "RssAnon"));
    reload(52..1052);
    eventually(&format!("descriptors, maps, threads and files to be back at {early_counts:?}"), || {
        counts().into_iter().zip(early_counts).all(|(now, early)| now <= early).then_some(())
    });
    let kibibytes = Stage::status_of(id, "RssAnon");
    assert!(kibibytes < early_kibibytes + 512, "{early_kibibytes} KiB grew to {kibibytes}");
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
