//! Measures the real window under Xvfb: its frame rate and memory through the demo, the time from
//! a save to its first frame, and how long a hang stalls the picture.

#[allow(dead_code)]
#[path = "../tests/support/mod.rs"]
mod support;

use std::thread::sleep;
use std::time::{Duration, Instant};

use support::Folder;
use support::stage::{Stage, eventually};

const SAVES: u32 = 200;
const DEMO: Duration = Duration::from_secs(96);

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

fn main() {
    reloading("1280x720");
    reloading("1920x1080");

    let stage = Stage::open(Folder::new(), "play light-tunnel --size 1920x1080");
    let runner = eventually("the runner", || stage.runners().pop());
    sleep(DEMO);
    let [stage_peak, runner_peak] = [stage.adit.0.id(), runner].map(|id| Stage::status_of(id, "VmHWM") as f64 / 1024.0);
    println!("the demo at 1920x1080: {stage_peak:.1} MiB in the stage and {runner_peak:.1} in the runner, at most");
}
