//! Rocket's files, and a stand-in for its editor.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::support::Folder;
use crate::support::stage::{Stage, eventually};

/// Each row, value and type: step, linear, smoothstep and t².
const KEYS: [(i32, f32, u8); 5] = [(4, 1.0, 0), (8, 2.0, 1), (12, 4.0, 2), (16, 8.0, 3), (20, 0.0, 1)];
const ROWS: &str =
    "function frame() for _, row in ipairs { 0, 7, 9, 13, 17, 99 } do print(track('cam:x', row / 16)) end end";
const VALUES: &str = "1.0\n1.0\n2.5\n4.625\n7.5\n0.0\n";

fn xml(attributes: &str, stretch: i32) -> String {
    let key = |(row, value, kind): (i32, f32, u8)| {
        format!("<key row=\"{}\" value=\"{value}\" interpolation=\"{kind}\"/>\n", row * stretch)
    };
    format!("<sync>\n<tracks {attributes}>\n<track name=\"cam:x\">\n{}</track></tracks></sync>", KEYS.map(key).concat())
}

fn track_file() -> Vec<u8> {
    let key = |(row, value, kind): (i32, f32, u8)| [&row.to_ne_bytes()[..], &value.to_ne_bytes(), &[kind]].concat();
    [5_i32.to_ne_bytes().to_vec(), KEYS.map(key).concat()].concat()
}

#[test]
fn both_kinds_of_file_give_rocket_s_curves() {
    let folder = Folder::with_script(ROWS);
    folder.write("sync_cam-3Ax.track", track_file());
    folder.write("other/sync_cam-3Ax.track", track_file());
    folder.write("plain.rocket", xml("", 1));
    folder.write(
        "FAST.XML",
        format!("\u{feff}\n{}", xml("beatsPerMin=\"240\" rowsPerBeat=\"12\"", 3)).replace('\n', "\r\n"),
    );
    for flag in ["", "--tracks other", "--tracks other/sync", "--tracks plain.rocket", "--tracks FAST.XML --bpm 7"] {
        assert_eq!(folder.try_render(&format!("a.lua {flag}")).ok().stdout, VALUES, "{flag}");
    }
    folder.write("a.lua", format!("demo {{ tracks = 'plain.rocket', bpm = 60, rows_per_beat = 16 }} {ROWS}"));
    assert_eq!(folder.try_render("a.lua").ok().stdout, VALUES);
}

#[test]
fn bad_tracks_give_messages() {
    let folder = Folder::with_script(ROWS);
    assert!(folder.try_render("a.lua").ok().stderr.contains("'cam:x' is 0 until it has keys"));
    for bytes in [&track_file()[..2], &track_file()[..30], &[255; 13], &[&track_file()[..48], &[9]].concat()] {
        folder.write("sync_cam-3Ax.track", bytes);
        folder.try_render("a.lua").refused(&["sync_cam-3Ax.track"]);
    }
    let good = xml("", 1);
    for (text, words) in [
        (good.replace("\"8\"", "\"x\""), "t.xml:5"),
        (good[..60].into(), "not XML"),
        (xml("rowsPerBeat=\"0\"", 1), "above 0"),
        ("<a>".repeat(100_000), "limited"),
    ] {
        folder.write("t.xml", text);
        folder.try_render("a.lua --tracks t.xml").refused(&[words]);
    }
    Folder::with_script("function frame() track '../x' end").try_render("a.lua").refused(&["two dots"]);
}

/// Greets the demo, and reads up to its request for the track.
fn answer(editor: &TcpListener) -> TcpStream {
    let (mut demo, _) = eventually("the demo", || editor.accept().ok());
    demo.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    assert_eq!(&bytes(&mut demo), b"hello, synctracker!");
    demo.write_all(b"hello, demo!").unwrap();
    assert_eq!(&bytes(&mut demo), b"\x02\0\0\0\x05cam:x");
    demo
}

fn bytes<const N: usize>(demo: &mut TcpStream) -> [u8; N] {
    let mut bytes = [0; N];
    demo.read_exact(&mut bytes).unwrap();
    bytes
}

fn set_key(track: u32, (row, value, kind): (i32, f32, u8)) -> Vec<u8> {
    [&[0], &track.to_be_bytes()[..], &row.to_be_bytes(), &value.to_be_bytes(), &[kind]].concat()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_stage_follows_an_editor_through_pause_seek_save_and_reconnection() {
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    editor.set_nonblocking(true).unwrap();
    let folder = Folder::with_script("function frame() cls(floor(track 'cam:x' * 1000 + 0.5)) end");
    let stage = Stage::open(folder, &format!("play a.lua --size 640x480 --rocket {}", editor.local_addr().unwrap()));
    let mut demo = answer(&editor);
    demo.write_all(&[&KEYS.map(|key| set_key(0, key)).concat()[..], b"\x04\x01\x03\0\0\0\x0d\x05"].concat()).unwrap();
    stage.wait_for_pixel(9, 470, 4625);
    stage.wait_for_text("stderr", 0, "wrote");
    assert_eq!(std::fs::read(stage.folder.path("sync_cam-3Ax.track")).unwrap(), track_file());

    demo.write_all(&[&set_key(7, KEYS[0])[..], b"\x01\0\0\0\0\0\0\0\x0c"].concat()).unwrap();
    stage.wait_for_text("stderr", 0, "track 7, which was not asked for");
    stage.wait_for_pixel(9, 470, 5750);
    demo.write_all(b"\x03\0\0\x10\0\x04\0").unwrap();
    while bytes::<5>(&mut demo)[..4] != *b"\x03\0\0\x10" {}

    demo.write_all(b"\x63nonsense").unwrap();
    let mut demo = answer(&editor);
    demo.write_all(&set_key(0, (0, 3.0, 0))).unwrap();
    stage.wait_for_pixel(9, 470, 3000);
}
