//! The real window, with Wine on an X server of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::support::Folder;
use crate::support::sound::{bin_hertz, hear, sound_server, tone, wav};
use crate::support::stage::{SCREEN, Stage, eventually};
use crate::{built, in_prefix, wine};

const BLUE: &str = "function frame()\n  cls(200)\nend\n";

fn open(folder: Folder, program: PathBuf, arguments: &str, layout: &str) -> Stage {
    // Wine stays with the display that it first saw.
    for flag in ["-k", "-w"] {
        Command::new("wineserver").arg(flag).status().unwrap();
    }
    let mut command = wine(&folder, program, arguments);
    command.env("LC_ALL", "C.UTF-8");
    Stage::open_with(folder, command, layout)
}

/// Wine takes keys only in a window that has been clicked.
fn focus(stage: &Stage) {
    stage.xdotool(&format!("windowfocus {0} mousemove --window {0} 400 300 click 1 sleep 0.3", stage.window));
}

fn runners() -> usize {
    let found = Command::new("pgrep").args(["-f", r"adit\.exe.? runner"]).output().unwrap();
    String::from_utf8(found.stdout).unwrap().lines().count()
}

#[test]
fn play_reloads_outlives_a_hang_and_takes_its_runners_with_it() {
    let mut stage = open(Folder::with_script(BLUE), built("adit.exe"), "play a.lua --size 640x480", "us");
    stage.wait_for_pixel(600, 300, 200);
    stage.save("a.lua", "function frame()\n  while true do end\nend");
    stage.wait_for_text("stderr", 0, "a.lua:2");
    stage.save("a.lua", "function frame() cls(key 'a' and W or 7) end");
    stage.wait_for_pixel(600, 300, 7);
    focus(&stage);
    stage.xdotool("key F11");
    eventually("the full screen", || (stage.size() == SCREEN).then_some(()));
    stage.xdotool("keydown a");
    stage.wait_for_pixel(1900, 700, 1920);
    stage.xdotool("keyup a key F11");
    stage.wait_for_pixel(600, 300, 7);
    stage.xdotool("keydown a");
    stage.wait_for_pixel(600, 300, 640);
    assert!(runners() > 0);
    stage.adit.0.kill().unwrap();
    eventually("the runners to end", || (runners() == 0).then_some(()));
}

#[test]
fn live_types_by_the_layout_and_shares_the_clipboard() {
    let stage = open(Folder::with_script(BLUE), built("adit.exe"), "live a.lua --size 640x480", "de");
    stage.wait_for_pixel(630, 380, 200);
    focus(&stage);
    let xclip = |arguments: &str| {
        let mut command = stage.folder.program("xclip", &format!("-selection clipboard {arguments}"));
        command.env("DISPLAY", &stage.display).stderr(Stdio::null());
        command
    };
    stage.xdotool(&format!("mousemove --window {} 92 28 click --repeat 2 --delay 30 1 key ctrl+c", stage.window));
    eventually("the copy", || (xclip("-o").output().unwrap().stdout == b"200").then_some(()));
    stage.folder.write("pasted", "0x70");
    assert!(xclip("pasted").stdout(Stdio::null()).status().unwrap().success());
    // Wine looks at the X clipboard only now and then.
    stage.xdotool("sleep 3 key ctrl+v");
    stage.wait_for_pixel(630, 380, 0x70);
    // Ctrl with the key that is Z in German, and Y on a US keyboard.
    stage.tap("37+29");
    stage.wait_for_pixel(630, 380, 200);
    // Ctrl+End, then "--", ö, and { by AltGr. Wine needs that still held when the key is read.
    stage.tap("37+115 61 61 47");
    stage.xdotool("sleep 0.5 keydown 108 key 16 sleep 0.5 keyup 108");
    stage.tap("37+39");
    eventually("the save", || (stage.folder.read("a.lua") == format!("{BLUE}--ö{{")).then_some(()));
    assert!(in_prefix("a.lua").iter().any(|path| path.contains("/adit/live/Z/")), "{:?}", in_prefix("adit"));
}

#[test]
fn a_program_from_linux_has_no_console_and_plays_with_sound() {
    let work = Folder::with_script("demo { audio = 'm.wav' } function frame() cls(fft(40) > 0.3 and 200 or 0) end");
    work.write("m.wav", wav(44_100, 1, 60.0, |time, _| tone(bin_hertz(40), time)));
    work.run(&format!("export a.lua --to 0.1 --exe --runtime {} -o demo.exe", built("adit.exe").display())).ok();
    let headers = work.tool("x86_64-w64-mingw32-objdump", "-p demo.exe");
    assert!(String::from_utf8(headers).unwrap().contains("(Windows GUI)"));

    let alone = Folder::new();
    fs::copy(work.path("demo.exe"), alone.path("demo.exe")).unwrap();
    let _server = sound_server(&alone);
    let before = in_prefix("");
    let mut stage = open(alone, "demo.exe".into(), "", "us");
    eventually("the full screen", || (stage.size() == SCREEN).then_some(()));
    stage.wait_for_pixel(1919, 1079, 200);
    hear(&stage.folder, |bin| bin == 40);
    assert_eq!((stage.picture().count(|rgb| rgb != [0, 0, 200]), in_prefix("")), (0, before));
    focus(&stage);
    stage.tap("9");
    assert!(eventually("its end", || stage.adit.0.try_wait().unwrap()).success());
}
