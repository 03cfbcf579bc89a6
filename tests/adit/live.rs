//! The editor in the real window.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::support::stage::{Stage, eventually};
use crate::support::{ADIT, Folder};

const LIVE: &str = "live a.lua --size 640x480";
const BLUE: &str = "function frame()\n  cls(200)\nend\n";
/// Every sign that Lua has.
const EFFECT: &str = "-- Größe: @ \\ ? ! $ ` _
local Signs = { ['a'] = \"b\"; #'cd' }

function frame(time)
  for i = 1, 3 do
    if i ~= 2 and i <= 3 or i >= 9 then
      cls((i << 4 | 1) ~ (i % 2 & 1) + 0 * 2 ^ 2 // 1 - Signs[1] * 0)
    else
      text(('%d'):format(i) .. '', 0, 0)
    end
  end
end
";

fn live(script: impl AsRef<[u8]>) -> Stage {
    let folder = Folder::new();
    folder.write("a.lua", script);
    let stage = Stage::open(folder, LIVE);
    shows(&stage, 200);
    stage
}

#[track_caller]
fn shows(stage: &Stage, color: u32) {
    stage.wait_for_pixel(630, 380, color);
}

/// Presses Ctrl+S, and waits for these words.
#[track_caller]
fn save(stage: &Stage, words: &str) -> Vec<u8> {
    let before = stage.folder.read("stderr").len();
    stage.xdotool("key ctrl+s");
    stage.wait_for_text("stderr", before, words);
    fs::read(stage.folder.path("a.lua")).unwrap_or_default()
}

#[track_caller]
fn saved(stage: &Stage) -> String {
    String::from_utf8(save(stage, "saved a.lua")).unwrap()
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_whole_effect_is_typed_exactly_on_us_and_german_layouts() {
    for (layout, effect) in [("us", EFFECT.replace("öß", "oss")), ("de", EFFECT.into())] {
        let folder = Folder::new();
        let command = folder.command(LIVE);
        let stage = Stage::open_with(folder, command, layout);
        eventually("the template", || (stage.picture().count(|[_, _, b]| b > 200) > 1000).then_some(()));
        stage.xdotool("key ctrl+a");
        // On the German layout these are dead keys, and a space follows each.
        for part in effect.split_inclusive(['^', '`']) {
            match (layout, part.strip_suffix('^'), part.strip_suffix('`')) {
                ("de", Some(before), _) | ("de", _, Some(before)) => {
                    stage.type_text(before);
                    stage.xdotool(if part.ends_with('^') {
                        "key dead_circumflex space"
                    } else {
                        "key dead_grave space"
                    });
                }
                _ => stage.type_text(part),
            }
        }
        shows(&stage, 0x30);
        assert_eq!(saved(&stage), effect, "{layout}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn typing_and_versions_come_back_after_a_kill() {
    let mut stage = live(BLUE);
    stage.xdotool("key ctrl+End");
    stage.type_text("frame = function() cls(7) end -- ");
    shows(&stage, 7);
    let mut typist = stage.folder.program("xdotool", &format!("type --delay 8 {}", "x".repeat(1000)));
    stage.type_text("kept ");
    let typist = crate::support::stage::Process(typist.env("DISPLAY", &stage.display).spawn().unwrap());
    sleep(Duration::from_secs(1));
    stage.adit.0.kill().unwrap();
    drop(typist);
    stage.xdotool("keyup x");
    stage.crash_and_open(LIVE);
    stage.wait_for_text("stderr", 0, "your unsaved text is back");
    shows(&stage, 7);
    assert_eq!(stage.folder.read("a.lua"), BLUE);
    assert!(saved(&stage).starts_with(&format!("{BLUE}frame = function() cls(7) end -- kept x")));
    stage.xdotool(&format!("key{}", " ctrl+Prior".repeat(9)));
    shows(&stage, 200);
    stage.xdotool("key ctrl+Next");
    stage.xdotool(&format!("key{}", " ctrl+Next".repeat(9)));
    shows(&stage, 7);
    stage
        .folder
        .command(LIVE)
        .env("DISPLAY", &stage.display)
        .output()
        .map(|second| {
            assert!(String::from_utf8_lossy(&second.stderr).contains("open in another adit live"));
        })
        .unwrap();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_save_keeps_the_encoding_and_never_overwrites_what_it_cannot_read() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let windows = BLUE.replace('\n', "\r\n");
    let stage = live(utf16(&windows));
    stage.type_text("-- a\n");
    assert_eq!(save(&stage, "saved a.lua"), utf16(&format!("-- a\r\n{windows}")));

    let latin = [b"-- \xe4\n", BLUE.as_bytes()].concat();
    let stage = live(&latin);
    stage.type_text("-- a\n");
    assert_eq!(save(&stage, "saved as a.1.lua"), latin);
    assert!(stage.folder.read("a.1.lua").starts_with("-- a\n"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn broken_text_comes_back_over_the_last_version_that_ran() {
    let mut stage = live(BLUE);
    stage.type_text("= ");
    stage.wait_for_text("stderr", 0, "a.lua:1: unexpected symbol");
    stage.xdotool("key ctrl+q");
    stage.wait_for_text("stderr", 0, "will bring your text back");
    stage.crash_and_open(LIVE);
    shows(&stage, 200);
    let errors = || stage.folder.read("stderr").matches("a.lua:1: unexpected symbol").count();
    eventually("the error to come back over the picture", || (errors() == 2).then_some(()));
    assert_eq!(saved(&stage), format!("= {BLUE}"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_read_only_file_loses_nothing() {
    let mut stage = live(BLUE);
    let set_mode =
        |stage: &Stage, mode| fs::set_permissions(stage.folder.path("a.lua"), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(&stage, 0o444);
    stage.type_text("-- mine\n");
    assert_eq!(save(&stage, "read-only"), BLUE.as_bytes());
    stage.xdotool("key ctrl+q");
    stage.wait_for_text("stderr", 0, "will bring your text back");
    stage.crash_and_open(LIVE);
    shows(&stage, 200);
    set_mode(&stage, 0o644);
    assert_eq!(saved(&stage), format!("-- mine\n{BLUE}"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and user namespaces"]
fn a_full_disk_loses_nothing() {
    let folder = Folder::with_script(BLUE);
    fs::create_dir(folder.path("disk")).unwrap();
    let mut command = folder.program("unshare", "--map-root-user --mount sh -c");
    let fill = "mount -t tmpfs -o size=16k none disk && cp a.lua disk && cd disk && ! cat /dev/zero >filler";
    command.args([&format!("{fill} && XDG_DATA_HOME=$PWD exec \"$0\" {LIVE}"), ADIT]);
    let stage = Stage::open_with(folder, command, "us");
    shows(&stage, 200);
    stage.type_text("-- mine\n");
    save(&stage, "not saved: No space left");
    stage.wait_for_text("stderr", 0, "unsaved text cannot be kept");
    assert_eq!(fs::read_to_string(format!("/proc/{}/cwd/a.lua", stage.adit.0.id())).unwrap(), BLUE);
    stage.xdotool("key ctrl+q");
    stage.wait_for_text("stdout", 0, &format!("-- mine\n{BLUE}"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn another_editor_s_change_is_taken_in_and_never_overwrites_typing() {
    let with = |color: u32| format!("\n\n\nfunction frame()\n  cls({color})\nend\n");
    let stage = live(with(200));
    stage.save("a.lua", with(7));
    shows(&stage, 7);
    stage.xdotool("key ctrl+Home");
    stage.type_text("-- mine");
    stage.save("a.lua", with(8));
    shows(&stage, 8);
    stage.save("a.lua", format!("-- theirs{}", with(9)));
    stage.wait_for_text("stderr", 0, "changed the same lines");
    assert_eq!(saved(&stage), format!("-- mine{}", with(8)));
    stage.xdotool("key ctrl+Prior");
    shows(&stage, 9);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_mouse_the_clipboard_and_nudging_work() {
    let stage = live(BLUE);
    let xclip = |arguments: &str| {
        let mut command = stage.folder.program("xclip", &format!("-selection clipboard {arguments}"));
        command.env("DISPLAY", &stage.display).stderr(Stdio::null());
        command
    };
    stage.xdotool(&format!("mousemove --window {} 92 28 click --repeat 2 --delay 30 1 key ctrl+c", stage.window));
    eventually("the copy", || (xclip("-o").output().unwrap().stdout == b"200").then_some(()));
    stage.folder.write("pasted", "0x70");
    assert!(xclip("pasted").stdout(Stdio::null()).status().unwrap().success());
    eventually("xclip", || (xclip("-o").output().unwrap().stdout == b"0x70").then_some(()));
    stage.xdotool("key ctrl+v");
    shows(&stage, 0x70);
    stage.xdotool("key ctrl+z");
    shows(&stage, 200);
    stage.xdotool("key ctrl+Up ctrl+Up ctrl+Up keydown ctrl click 5 sleep 0.1 keyup ctrl");
    shows(&stage, 202);
    assert_eq!(saved(&stage), BLUE.replace("200", "202"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_mistake_is_marked_and_the_last_good_picture_stays() {
    let stage = live("function frame()\n  cls(key 'space' and 9 or 200)\nend\n");
    let red_in_line_two = || stage.area(0, 22, (300, 14)).count(|[r, g, _]| r > 80 && g < 45);
    assert_eq!(red_in_line_two(), 0);
    stage.xdotool("key Down End");
    stage.type_text(" while true do end");
    eventually("the mark", || (red_in_line_two() > 1000).then_some(()));
    stage.xdotool("key Escape keydown space");
    shows(&stage, 9);
    stage.xdotool("keyup space key Escape ctrl+h");
    eventually("the code to hide", || {
        (stage.area(0, 0, (640, 100)).count(|rgb| rgb != [0, 0, 200]) == 0).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn escape_closes_what_is_open_before_it_gives_the_keyboard_away() {
    let stage = live(BLUE);
    stage.xdotool("key ctrl+space Escape F1 Escape ctrl+f Escape");
    stage.type_text("_ = '");
    stage.xdotool("key ctrl+space Tab");
    stage.type_text("', 5");
    stage.xdotool("key F10 ctrl+Up F10 Return");
    assert_eq!(saved(&stage), format!("_ = 'cave', 5\n{BLUE}"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_status_line_has_the_packed_size_of_what_can_be_exported() {
    let stage =
        Stage::open(Folder::with_script("function frame() tunnel { layers = 0 } end"), "live a.lua --size 1280x720");
    let has_long_status = || stage.area(680, 696, (60, 20)).count(|[r, ..]| r > 100) > 0;
    eventually("the packed size", || has_long_status().then_some(()));
    stage.xdotool("key End Left Left Left");
    stage.type_text("fft(0) ");
    eventually("it to go", || (!has_long_status()).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dweet_is_edited_too() {
    let stage = Stage::open(Folder::new(), "live a.js --size 640x360");
    eventually("the template", || (stage.picture().count(|[r, ..]| r > 200) > 1000).then_some(()));
    stage.xdotool("key ctrl+a");
    stage.type_text("x.fillStyle=R(0,0,7);x.fillRect(0,0,2e3,2e3)");
    stage.wait_for_pixel(630, 250, 7);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn another_file_is_reached_by_its_error_and_runs_before_it_is_saved() {
    let folder = Folder::with_script("local color = require 'parts.color' function frame() cls(color) end");
    folder.write("parts/color.lua", "-- The colour.\nbroken\n");
    let mut stage = Stage::open(folder, LIVE);
    stage.wait_for_text("stderr", 0, "color.lua:3");
    stage.xdotool("key ctrl+e BackSpace shift+Home");
    stage.type_text("return 90");
    shows(&stage, 90);
    assert!(stage.folder.read("parts/color.lua").contains("broken"));
    stage.xdotool("key ctrl+q");
    stage.adit.0.wait().unwrap();
    stage.crash_and_open(LIVE);
    shows(&stage, 90);
    save(&stage, "saved parts/color.lua");
    assert_eq!(stage.folder.read("parts/color.lua"), "-- The colour.\nreturn 90");
    stage.xdotool("key ctrl+o ctrl+o End");
    stage.type_text(" color = 7");
    shows(&stage, 7);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_warning_lasts_at_the_foot_and_the_label_of_a_version_ends_with_typing() {
    let stage = live("function frame() cls(200) rgb(255, 255, 0) end");
    let yellow =
        |y, height| stage.area(0, y, (640, height)).count(|[r, g, b]| r > 200 && (150..215).contains(&g) && b < 140);
    stage.wait_for_text("stderr", 0, "each part");
    sleep(Duration::from_secs(5));
    assert!(yellow(430, 30) > 50 && yellow(25, 300) == 0);
    stage.xdotool("key ctrl+Prior");
    eventually("the label", || (yellow(464, 16) > 0).then_some(()));
    stage.type_text(" ");
    eventually("the label to go", || (yellow(464, 16) == 0).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn one_key_shrinks_the_text_and_one_undoes_that() {
    let readable = "-- Blue\nlocal COLOR = 200\nfunction frame()\n  cls(COLOR)\nend\n";
    let stage = live(readable);
    stage.xdotool("key ctrl+m");
    stage.wait_for_text("stderr", 0, "Ctrl+Z undoes it");
    assert_eq!(saved(&stage), "frame=load'cls(200)'");
    shows(&stage, 200);
    stage.xdotool("key ctrl+z");
    assert_eq!(saved(&stage), readable);
}
