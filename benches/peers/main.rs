//! Times adit beside its peers at 1080p, and prints the medians and their ratios. It needs `luajit` and Xvfb.
//! Words after `--` choose some of its parts.

#[allow(dead_code)]
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../../engine/tests/support/vello_tunnel.rs"]
mod vello_tunnel;

mod light;
mod lua;
mod raymarch;
mod shattered;
mod tunnel;
mod window;

use std::time::Instant;

use support::Folder;

const FRAMES: usize = 300;
const TURNS: usize = 7;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The median time that an effect takes over a frame, in the real binary.
fn frame_time(folder: &Folder, effect: &str, threads: usize) -> f64 {
    frame_time_until(folder, effect, threads, FRAMES / 60)
}

fn frame_time_until(folder: &Folder, effect: &str, threads: usize, seconds: usize) -> f64 {
    let report = folder.run(&format!("bench {effect} --to {seconds} --threads {threads} --json")).ok().stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    report["median_ms"].as_f64().unwrap() - report["handover_ms"].as_f64().unwrap()
}

/// The two sides take turns, since a machine's speed drifts.
fn by_turns(mut ours: impl FnMut() -> f64, mut theirs: impl FnMut() -> f64) -> (f64, f64) {
    let (ours, theirs) = (0..TURNS).map(|_| (ours(), theirs())).unzip();
    (median(ours), median(theirs))
}

fn row(work: &str, threads: usize, ours: f64, peer: &str, theirs: f64) {
    println!("| {work} | {threads} | {ours:.2} | {peer} | {theirs:.2} | {:.2} |", theirs / ours);
}

fn main() {
    if std::env::args().any(|argument| argument == window::INSIDE) {
        return window::measure();
    }
    println!("| work | threads | adit, ms | peer | peer, ms | ratio |\n|---|---|---|---|---|---|");
    let parts: [(&str, fn()); 6] = [
        ("tunnel", tunnel::rows),
        ("lua", lua::rows),
        ("raymarch", raymarch::rows),
        ("light", light::rows),
        ("shattered", shattered::rows),
        ("window", window::rows),
    ];
    support::run_named_parts(&parts);
}
