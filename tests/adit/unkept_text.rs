//! The editor's text, when the stage ends by other means than its own keys.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use x11rb::protocol::xproto::ConnectionExt;

use crate::support::stage::{Stage, eventually};
use crate::support::{ADIT, Folder};

const LIVE: &str = "live a.lua --size 640x480";
const SCRIPT: &str = "function frame() cls(color or 200) end";
const TYPED: &str = "color = 7 ";

/// With text typed, and a file in the way of the folder that would keep it.
fn with_unkept_text(program: &str, arguments: &str) -> Stage {
    let folder = Folder::with_script(SCRIPT);
    folder.write("data", "");
    let command = folder.program(program, arguments);
    let stage = Stage::open_with(folder, command, "us");
    stage.wait_for_pixel(630, 380, 200);
    stage.type_text(TYPED);
    stage.wait_for_pixel(630, 380, 7);
    stage
}

fn signal(stage: &Stage, number: i32) {
    stage.folder.tool("kill", &format!("-{number} {}", stage.adit.0.id()));
}

#[track_caller]
fn prints_the_text_and_ends(stage: &mut Stage) -> ExitStatus {
    let status = eventually("the end", || stage.adit.0.try_wait().unwrap());
    assert_eq!(stage.folder.read("stdout"), format!("{TYPED}{SCRIPT}\n"));
    status
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_signal_prints_the_text_and_then_has_its_usual_effect() {
    let (hangup, interrupt, terminate) = (1, 2, 15);
    for number in [hangup, interrupt, terminate] {
        let mut stage = with_unkept_text("env", &format!("--default-signal {ADIT} {LIVE}"));
        signal(&stage, number);
        assert_eq!(prints_the_text_and_ends(&mut stage).signal(), Some(number));
    }
    let mut stage = with_unkept_text("nohup", &format!("{ADIT} {LIVE}"));
    signal(&stage, hangup);
    signal(&stage, terminate);
    assert_eq!(prints_the_text_and_ends(&mut stage).signal(), Some(terminate));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_lost_display_prints_the_text() {
    for what_goes in ["server", "connection", "window"] {
        let mut stage = with_unkept_text(ADIT, LIVE);
        let (server, _) = x11rb::connect(Some(&stage.display)).unwrap();
        match what_goes {
            "server" => drop(stage.folder.tool("kill", &stage.xvfb.0.id().to_string())),
            "connection" => server.kill_client(stage.window).unwrap().check().unwrap(),
            _ => server.destroy_window(stage.window).unwrap().check().unwrap(),
        }
        assert_eq!(prints_the_text_and_ends(&mut stage).code(), Some(2), "{what_goes}");
        assert!(stage.folder.read("stderr").ends_with("error: the display was lost\n"), "{what_goes}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn text_that_can_be_kept_comes_back_after_a_signal() {
    let mut stage = Stage::open(Folder::with_script(SCRIPT), LIVE);
    stage.wait_for_pixel(630, 380, 200);
    stage.type_text(TYPED);
    signal(&stage, 15);
    eventually("the end", || stage.adit.0.try_wait().unwrap());
    assert!(
        stage.folder.read("stdout").is_empty() && stage.folder.read("stderr").contains("will bring your text back")
    );
    stage.crash_and_open(LIVE);
    stage.wait_for_pixel(630, 380, 7);
}
