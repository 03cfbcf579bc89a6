//! The window's keys, mouse and size.

use std::process::{Command, Stdio};

use crate::support::stage::{Process, SCREEN, Stage, eventually};
use crate::support::{Folder, Image, channels};

/// Its colour is the time in milliseconds.
const CLOCK: &str = "function frame(time, dt) cls(floor(time * 1000 + 0.5)) last = dt > 0 and time or last pix(0, 0, floor(last * 1000 + 0.5)) end";

fn play(script: &str) -> Stage {
    Stage::open(Folder::with_script(script), "play a.lua --size 640x480")
}

fn time(stage: &Stage) -> u32 {
    stage.pixel(630, 240)
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_pause_seek_restart_and_quit() {
    let mut stage = play(CLOCK);
    eventually("time to pass", || (time(&stage) > 100).then_some(()));
    stage.xdotool("key F5 F8");
    stage.wait_for_pixel(630, 240, 0);
    stage.xdotool("key F7 F7 F6");
    stage.wait_for_pixel(630, 240, 5000);
    stage.xdotool("key ctrl+F7 ctrl+F7 ctrl+F7");
    stage.wait_for_pixel(630, 240, 5050);
    assert_eq!(stage.pixel(0, 0), 5050, "no time passed in a step");

    stage.xdotool("key F12 F12");
    stage.wait_for_text("stderr", 0, "wrote adit-0002.png");
    let shot = Image::open(&stage.folder.path("adit-0002.png"));
    assert_eq!(shot, Image { width: 640, height: 480, pixels: vec![5050; 640 * 480] });

    stage.xdotool("key F8");
    stage.wait_for_pixel(630, 240, 0);
    stage.xdotool("key F5");
    eventually("time to pass again", || (time(&stage) > 100).then_some(()));
    stage.xdotool("key Escape");
    assert_eq!(eventually("the end", || stage.adit.0.try_wait().unwrap()).code(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn help_the_meter_and_print_show_over_the_picture() {
    let stage = play("function frame() cls(0x000040) if keyp 'p' then print 'hello' end end");
    stage.wait_for_pixel(630, 240, 0x000040);
    for (key, x, y) in [("F1", 200, 200), ("F2", 400, 0), ("p", 0, 0)] {
        let has_text = || stage.area(x, y, (200, 60)).count(|[r, ..]| r > 200) > 0;
        assert!(!has_text());
        stage.xdotool(&format!("key {key}"));
        eventually(key, || has_text().then_some(()));
    }
    stage.wait_for_text("stdout", 0, "hello");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_effect_gets_keys_and_the_mouse_in_its_own_pixels() {
    let stage = play(
        "size(32, 32) local taps = 0
         function frame()
           local x, y, left = mouse()
           if keyp 'a' or keyp '7' then taps = taps + 1 end
           cls(taps << 16 | x << 8 | y)
           pix(0, 16, (key 'left' and 1 or 0) + (left and 2 or 0) + 4)
         end",
    );
    stage.xdotool(&format!("mousemove --window {} 237 307", stage.window));
    stage.wait_for_pixel(320, 240, 0x000a14);
    for (key, color) in [("a", 0x010a14), ("7", 0x020a14)] {
        stage.xdotool(&format!("key --delay 0 {key}"));
        stage.wait_for_pixel(320, 240, color);
    }
    for (action, color) in [("keydown Left", 5), ("mousedown 1", 7), ("keyup Left", 6), ("mouseup 1", 4)] {
        stage.xdotool(action);
        stage.wait_for_pixel(85, 245, color);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn the_canvas_follows_the_window_into_fullscreen_and_back() {
    let stage = play("function frame() cls(W << 12 | H) end");
    let shows = |(width, height): (usize, usize)| {
        eventually("the new size", || (stage.size() == (width, height)).then_some(()));
        stage.wait_for_pixel(width - 1, height - 1, (width << 12 | height) as u32);
    };
    let toggles = || {
        for size in [SCREEN, (300, 200)] {
            stage.xdotool(&format!("mousemove --window {0} 9 9 windowfocus {0} key F11", stage.window));
            shows(size);
        }
    };
    stage.xdotool(&format!("windowsize {} 300 200", stage.window));
    shows((300, 200));
    toggles();

    let mut openbox = Command::new("openbox");
    openbox.args(["--startup", "touch managed"]).current_dir(stage.folder.path(".")).env("DISPLAY", &stage.display);
    let _manager = Process(
        openbox.env("HOME", stage.folder.path(".")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    );
    eventually("openbox", || stage.folder.path("managed").exists().then_some(()));
    toggles();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_flags_of_a_set_reach_the_stage() {
    let set = |flags: &str| {
        let folder = Folder::with_script("function frame() cls 'red' end");
        folder.write("b.lua", "function frame() cls 'blue' end");
        folder.write("c.lua", "function frame() cls 'lime' end");
        Stage::open(folder, &format!("play a.lua b.lua c.lua --size 640x480 {flags}"))
    };
    let stage = set("--fade 60");
    stage.wait_for_pixel(630, 240, 0xff0000);
    stage.xdotool("key F4");
    let [r, g, b] = eventually("a mixture", || Some(channels(time(&stage))).filter(|[r, _, b]| *r > 0 && *b > 0));
    assert!(g == 0 && (254..=256).contains(&(u32::from(r) + u32::from(b))));

    let stage = set("--every 0.5 --fade 0");
    for color in [0x0000ff, 0x00ff00, 0xff0000] {
        stage.wait_for_pixel(630, 240, color);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn bare_adit_plays_the_demo_and_its_breakout_can_be_played() {
    let stage = Stage::open(Folder::new(), "");
    eventually("the title", || (stage.picture().count(|[_, _, b]| b > 200) > 1000).then_some(()));
    stage.xdotool(&format!("key{}", " F7".repeat(16)));
    let paddle = || {
        let row = stage.area(400, 360 + 289, (480, 1));
        let lit: Vec<usize> = (0..480).filter(|&x| row.at(x, 0) == 0xd9f2ff).collect();
        (lit.len() > 80).then(|| 400 + (lit[0] + lit[lit.len() - 1]) / 2)
    };
    eventually("the paddle", paddle);
    for x in [500, 780] {
        stage.xdotool(&format!("mousemove --window {} {x} 300", stage.window));
        eventually("the paddle to follow the mouse", || paddle().filter(|middle| middle.abs_diff(x) <= 2));
    }
    stage.xdotool("keydown Left");
    eventually("the paddle to go left", || paddle().filter(|&middle| middle < 450));
}
