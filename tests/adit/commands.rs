use std::collections::HashSet;

use serde_json::Value;

use crate::support::{Folder, drawn};

fn listed(group: &str) -> Vec<String> {
    let list: Value = serde_json::from_str(&Folder::new().run("list --json").ok().stdout).unwrap();
    let entries = list[group].as_array().unwrap();
    assert!(entries.iter().all(|entry| entry["about"].as_str().unwrap().ends_with('.')));
    entries.iter().map(|entry| entry["name"].as_str().unwrap().into()).collect()
}

#[test]
fn everything_listed_draws_a_picture_of_its_own() {
    let folder = Folder::new();
    // That one is a port of `shattered`, and is tested against it.
    let effects = listed("effects").into_iter().filter(|name| name != "shattered-lua");
    let mut pictures: Vec<_> = effects.map(|name| folder.render(&format!("{name} --at 9"))).collect();
    pictures
        .extend(listed("shapeshifters").iter().map(|name| drawn(&format!("tunnel {{ t = 5.5, shape = '{name}' }}"))));
    pictures.extend(listed("switchers").iter().map(|name| drawn(&format!("tunnel {{ t = 5.5, lights = '{name}' }}"))));
    assert!(pictures.len() >= 20);
    assert_eq!(pictures.iter().map(|image| &image.pixels).collect::<HashSet<_>>().len(), pictures.len());
}

#[test]
fn new_writes_a_script_that_runs_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.run("new mine").ok();
    assert_ne!(folder.render("mine.lua --at 1"), folder.render("mine --at 1 --param speed=9"));
    folder.write("mine.lua", "precious");
    folder.run("new mine.lua").refused(&["already exists"]);
    assert_eq!(folder.read("mine.lua"), "precious");
}

#[test]
fn bench_reports_the_frames_that_it_ran() {
    let folder = Folder::with_script("demo { length = 0.5 } function frame() tunnel {} end");
    let report: Value =
        serde_json::from_str(&folder.run("bench a.lua --size 64x36 --threads 3 --json").ok().stdout).unwrap();
    assert_eq!([&report["frames"], &report["width"], &report["threads"]], [30, 64, 3]);
    let times = ["handover_ms", "median_ms", "p99_ms", "max_ms"].map(|field| report[field].as_f64().unwrap());
    assert!(times[0] > 0.0 && times.is_sorted(), "{times:?}");
}

#[test]
fn play_without_a_display_or_a_file_says_so() {
    Folder::new().run("play light-tunnel").refused(&["cannot open a window", "adit render"]);
    Folder::new().run("play a.lua").refused(&["a.lua: no such file"]);
}

#[test]
fn a_file_or_a_built_in_with_no_command_is_played() {
    let folder = Folder::with_script("function frame() end");
    for arguments in ["a.lua", "a.lua --size 64x36", "light-tunnel"] {
        folder.run(arguments).refused(&["cannot open a window"]);
    }
    folder.run("b.lua").refused(&["b.lua: no such file"]);
    folder.run("rendr").refused(&["'render'"]);
    folder.write("list/a.lua", "");
    assert!(folder.run("list").ok().stdout.contains("light-tunnel"));
}

#[test]
fn a_name_that_is_far_from_all_others_gets_no_suggestion() {
    let said = Folder::with_script("function frame() font() end").try_render("a.lua").stderr;
    assert!(said.contains("font") && !said.contains("did you mean"), "{said}");
}
