//! Measures the real window under Xvfb: each built-in's frame rate, reloading, the editor, and a party.

#[allow(dead_code)]
#[path = "../tests/support/mod.rs"]
mod support;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use support::Folder;
use support::party::{Client, serve};
use support::stage::{Process, Stage, eventually};

const SAVES: u32 = 200;
const WATCHED: Duration = Duration::from_secs(4);
/// It crosses a party's first tile.
const METRONOME_ROW: usize = 200;

/// A tunnel, with the version and the frame count in its first two pixels.
fn script(version: u32, fault: &str) -> String {
    format!(
        "function frame() tunnel {{ shape = 'cave', lights = 'spiral' }}
           state.n = (state.n or 0) + 1 pix(0, 0, {version}) pix(1, 0, state.n) {fault} end"
    )
}

fn reloading(size: &str) {
    let stage = Stage::open(Folder::with_script(&script(1, "")), &format!("play a.lua --size {size}"));
    stage.wait_for_pixel(0, 0, 1);
    let (begun, count) = (Instant::now(), stage.pixel(1, 0));
    sleep(Duration::from_secs(5));
    let rate = f64::from(stage.pixel(1, 0) - count) / begun.elapsed().as_secs_f64();

    let time_save = |version: u32| {
        sleep(Duration::from_millis(40 + u64::from(version) % 17));
        let begun = Instant::now();
        stage.save("a.lua", script(version, ""));
        stage.wait_for_pixel(0, 0, version);
        begun.elapsed()
    };
    let mut times: Vec<Duration> = (2..SAVES + 2).map(time_save).collect();
    times.sort();

    stage.save(
        "a.lua",
        script(999, "calls = (calls or 0) + 1 if calls == 30 then pix(0, 0, 1000) end while calls > 30 do end"),
    );
    stage.wait_for_pixel(0, 0, 1000);
    let begun = Instant::now();
    stage.wait_for_pixel(0, 0, SAVES + 1);
    let [median, worst] = [times[times.len() / 2], times[times.len() - 1]];
    println!(
        "{size}: {rate:.1} fps; save to screen {median:.1?} median, {worst:.1?} at worst; a hang stalls {:.2?}",
        begun.elapsed()
    );
}

/// How many different pictures a second show in this row of the window.
fn rate(stage: &Stage, row: usize) -> f64 {
    let (begun, mut last, mut count) = (Instant::now(), Vec::new(), -1.0);
    while begun.elapsed() < WATCHED {
        let pixels = stage.area(0, row, (1920, 1)).pixels;
        count += f64::from(pixels != std::mem::replace(&mut last, pixels.clone()));
        sleep(Duration::from_millis(4));
    }
    count / begun.elapsed().as_secs_f64()
}

/// The stage's processor time so far, in milliseconds.
fn busy(stage: &Stage) -> f64 {
    let times = std::fs::read_to_string(format!("/proc/{}/schedstat", stage.adit.0.id())).unwrap();
    times.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6
}

fn editing() {
    let code = "local _ = { shape = 'cave', lights = function(j, p) return sin(j + p) < 0.25 end } -- a line\n";
    let long = format!(
        "function frame(time) cls(floor(time * 60) % 99) end\n{}",
        format!("do {}", code.replace(" --", " end --")).repeat(5000)
    );
    let [played, edited] = ["play", "live"].map(|command| {
        let stage = Stage::open(Folder::with_script(&long), &format!("{command} a.lua --size 1920x1080"));
        sleep(Duration::from_secs(1));
        let before = busy(&stage);
        sleep(WATCHED);
        (busy(&stage) - before) / WATCHED.as_secs_f64() / 60.0
    });
    let stage = Stage::open(Folder::with_script(&long), "live a.lua --size 1920x1080");
    let mut wheel = stage.folder.program("xdotool", "sleep 0.5 click --repeat 1000 --delay 8 5");
    let wheel = Process(wheel.env("DISPLAY", &stage.display).spawn().unwrap());
    sleep(Duration::from_secs(1));
    println!("the editor costs {:.2} ms a frame; 5,000 lines scroll at {:.1} fps", edited - played, rate(&stage, 520));
    drop((wheel, stage));

    let hanging = "function frame(time) while time > 0.2 do end end";
    let stage = Stage::open(Folder::with_script(hanging), "live a.lua --size 1920x1080 --manual --timeout 60");
    sleep(Duration::from_secs(1));
    let time_key = |index: u64| {
        sleep(Duration::from_millis(30 + index % 17));
        let (before, begun) = (stage.area(0, 10, (1920, 30)), Instant::now());
        stage.xdotool(if index % 2 == 0 { "key --delay 0 x" } else { "key --delay 0 BackSpace" });
        eventually("the key", || (stage.area(0, 10, (1920, 30)) != before).then_some(()));
        begun.elapsed()
    };
    let mut times: Vec<Duration> = (0..100).map(time_key).collect();
    times.sort();
    println!(
        "while the effect hangs, a key shows in {:.1?} median, {:.1?} at worst, xdotool's start included",
        times[50], times[99]
    );
}

/// How often a runner has read and written, while it lives.
fn calls(runner: u32) -> Option<[f64; 2]> {
    let counts = std::fs::read_to_string(format!("/proc/{runner}/io")).ok()?;
    let count = |name: &str| counts.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
    Some([count("syscr: ")?, count("syscw: ")?])
}

/// A frame takes one read, unless it comes with a spectrum, and one write, unless it is a cart's with sound.
fn frames_since(runner: u32, [reads, writes]: [f64; 2]) -> Option<f64> {
    calls(runner).map(|now| (now[0] - reads).min(now[1] - writes))
}

/// Counts the runner's frames, since a built-in may hold still.
fn builtin(name: &str) {
    let stage = Stage::open(Folder::new(), &format!("play {name} --size 1920x1080"));
    let runner = eventually("the runner", || stage.runners().pop());
    sleep(Duration::from_secs(1));
    let (before, begun) = (calls(runner).unwrap(), Instant::now());
    sleep(2 * WATCHED);
    let rate = frames_since(runner, before).unwrap() / begun.elapsed().as_secs_f64();
    let [stage_peak, runner_peak] = [stage.adit.0.id(), runner].map(|id| Stage::status_of(id, "VmHWM") / 1024);
    println!("{name:<14}{rate:5.1} fps, with {stage_peak} MiB in the stage and {runner_peak} in the runner");
}

/// The files in the folder `ADIT_JAM_ENTRIES`, or else our own silent carts.
fn jam_entries() -> Vec<String> {
    let Some(folder) = std::env::var_os("ADIT_JAM_ENTRIES") else {
        return vec![include_str!("../scripts/sundown.lua").into(), include_str!("../scripts/tunnel-256.lua").into()];
    };
    std::fs::read_dir(folder).unwrap().map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

/// Twelve coders send three messages a second, of which one in `run_every` runs. A thirteenth hangs.
fn jam(run_every: usize, watch: impl FnOnce(&Stage)) {
    let (stage, port) = serve(Folder::new(), "--size 1920x1080 --title Jam --countdown 25");
    // The wall's frames can be counted only while something on it changes with each.
    let mut metronome = Client::join(port, "jam/metronome");
    metronome.run("n = 0 function TIC() n = n + 1 cls(n % 16) end");
    sleep(Duration::from_millis(500));
    let hanging = "function TIC() cls(2) while time() > 100 do end end".to_owned();
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for (number, code) in jam_entries().into_iter().cycle().take(12).chain([hanging]).enumerate() {
            let mut client = Client::join(port, &format!("jam/coder{number}"));
            client.run(&code);
            let is_over = &is_over;
            scope.spawn(move || {
                for count in (number..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    let place = if count % run_every == 0 {
                        "0,0".into()
                    } else {
                        format!("{},{}", count % 9 + 1, count % 30 + 1)
                    };
                    client.send(&place, &format!("-- {count}\n{code}"));
                    sleep(Duration::from_millis(333));
                }
            });
        }
        watch(&stage);
        is_over.store(true, Ordering::Relaxed);
    });
}

fn party() {
    jam(15, |stage| {
        sleep(Duration::from_secs(3));
        let wall = [(); 5].map(|()| format!("{:.1}", rate(stage, METRONOME_ROW)));
        let (before, begun): (Vec<_>, _) =
            (stage.runners().into_iter().map(|id| (id, calls(id))).collect(), Instant::now());
        sleep(Duration::from_secs(1));
        let tile_rate = |&(id, earlier): &(u32, Option<[f64; 2]>)| {
            Some((frames_since(id, earlier?)? / begun.elapsed().as_secs_f64()) as u32)
        };
        let mut tiles: Vec<u32> = before.iter().filter_map(tile_rate).collect();
        tiles.sort();
        println!("a party of 14: the wall changes {} times a second; tiles draw at {tiles:?} fps", wall.join(", "));
    });
    jam(1, |stage| {
        let versions = || -> usize {
            let shelves = std::fs::read_dir(stage.folder.path("party/versions")).into_iter().flatten();
            shelves.map(|shelf| std::fs::read_dir(shelf.unwrap().path()).unwrap().count()).sum()
        };
        let memory = [400, 2000, 4000].map(|count| {
            while versions() < count {
                sleep(Duration::from_secs(1));
            }
            Stage::status_of(stage.adit.0.id(), "RssAnon")
        });
        println!("after 400, 2,000 and 4,000 versions, the host has {memory:?} KiB");
    });
}

fn builtins() {
    let list: serde_json::Value = serde_json::from_str(&Folder::new().run("list --json").ok().stdout).unwrap();
    list["effects"].as_array().unwrap().iter().for_each(|effect| builtin(effect["name"].as_str().unwrap()));
}

fn main() {
    let at_both_sizes = || ["1280x720", "1920x1080"].into_iter().for_each(reloading);
    support::run_named_parts(&[
        ("party", party),
        ("builtins", builtins),
        ("editing", editing),
        ("reloading", at_both_sizes),
    ]);
}
