//! The real window under GNOME's Wayland compositor, on a screen with a scale of 2.
//!
//! Mutter draws on an X server of the test's. So keys pass through Wayland, and pixels are what a user would see.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::stage::{SCREEN, Stage, eventually};
use crate::support::{ADIT, Folder};

const BLUE: &str = "function frame()\n  cls(200)\nend\n";

fn in_session(folder: &Folder, program: &str, arguments: &str) -> Command {
    let mut command = folder.program(program, arguments);
    command.env("XDG_RUNTIME_DIR", folder.path("run")).env("WAYLAND_DISPLAY", "wayland-0");
    command
}

fn open_in_mutter(folder: Folder, arguments: &str) -> Stage {
    fs::create_dir(folder.path("run")).unwrap();
    let settings = "[org/gnome/desktop/interface]\nscaling-factor=uint32 2\nenable-animations=false\n";
    folder.write("settings/glib-2.0/settings/keyfile", settings);
    let mut mutter = in_session(&folder, "dbus-run-session", "mutter --nested --wayland --sm-disable --");
    mutter.arg(ADIT).args(arguments.split(' '));
    mutter.env("GSETTINGS_BACKEND", "keyfile").env("XDG_CONFIG_HOME", folder.path("settings"));
    mutter.env("NO_AT_BRIDGE", "1").env_remove("WAYLAND_DISPLAY");
    mutter.env("MUTTER_DEBUG_DUMMY_MODE_SPECS", format!("{}x{}", SCREEN.0, SCREEN.1));
    mutter.env("MUTTER_DEBUG_DUMMY_MONITOR_SCALES", "2");
    Stage::open_with(folder, mutter, "us")
}

#[test]
#[ignore = "needs Xvfb, xdotool, Mutter, D-Bus, XWayland, wayland-utils and wl-clipboard"]
fn keys_the_clipboard_and_the_full_screen_work_and_text_is_sharp() {
    let mut stage = open_in_mutter(Folder::with_script(BLUE), "live a.lua");
    eventually("the screen", || (stage.size() == SCREEN).then_some(()));
    stage.wait_for_pixel(960, 540, 200);
    let client = |program, arguments| in_session(&stage.folder, program, arguments);
    let outputs = client("wayland-info", "").output().expect("wayland-utils is installed").stdout;
    assert!(String::from_utf8(outputs).unwrap().contains("scale: 2"));

    stage.xdotool("mousemove 950 700 sleep 0.3 mousemove 960 700 click 1 sleep 0.3 key F11");
    stage.wait_for_pixel(1900, 20, 200);
    let on_x11 = Stage::open(Folder::with_script(BLUE), "live a.lua --size 1920x1080");
    on_x11.wait_for_pixel(1900, 20, 200);
    let second_line = |stage: &Stage| stage.area(0, 52, (400, 38));
    assert!(second_line(&on_x11).count(|[red, _, _]| red > 200) > 100);
    eventually("the same text as on X11", || (second_line(&stage) == second_line(&on_x11)).then_some(()));

    stage.xdotool("key ctrl+a ctrl+c");
    eventually("the copy", || (client("wl-paste", "-n").output().unwrap().stdout == BLUE.as_bytes()).then_some(()));
    let mut copy = client("wl-copy", "function~frame()~cls(90)~end");
    assert!(copy.stderr(Stdio::null()).status().unwrap().success());
    // Each of those two opens a window for a moment, and so takes the keys.
    eventually("the paste", || {
        stage.xdotool("key ctrl+a ctrl+v sleep 0.5");
        (stage.pixel(1900, 20) == 90).then_some(())
    });
    stage.type_text(" --Hi!");
    stage.xdotool("key ctrl+s");
    eventually("the save", || (stage.folder.read("a.lua") == "function frame() cls(90) end --Hi!").then_some(()));
    stage.xdotool("key F11");
    eventually("the window", || (stage.pixel(1900, 20) != 90 && stage.pixel(960, 540) == 90).then_some(()));

    // The bus is cleared away only if Mutter ends first.
    stage.xvfb.0.kill().unwrap();
    stage.adit.0.wait().unwrap();
}
