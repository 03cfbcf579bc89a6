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
fn a_base_is_found_as_rocket_s_library_spells_it_and_as_it_is_written() {
    for (base, file) in [
        ("my demo-1", "my-20demo-2D1_cam-3Ax.track"),
        ("my demo-1", "my demo-1_cam-3Ax.track"),
        ("a-b/é", "a-2Db/-C3-A9_cam-3Ax.track"),
        ("a-b/é", "a-b/-C3-A9_cam-3Ax.track"),
        ("a-b", "a-b/sync_cam-3Ax.track"),
    ] {
        let folder = Folder::with_script(&format!("demo {{ tracks = '{base}' }} {ROWS}"));
        folder.write(file, track_file());
        assert_eq!(folder.try_render("a.lua").ok().stdout, VALUES, "{file}");
    }
    let folder = Folder::with_script(ROWS);
    folder.write("a-b/c-d_cam-3Ax.track", 0_i32.to_ne_bytes());
    folder.write("a-b/c-2Dd_cam-3Ax.track", track_file());
    assert_eq!(folder.try_render("a.lua --tracks a-b/c-d").ok().stdout, VALUES);
}

#[test]
fn a_muted_track_holds_its_one_value() {
    let folder = Folder::with_script(ROWS);
    for (attributes, values) in
        [("muteKeyCount='5' muteValue='2.5'", "2.5\n".repeat(6)), ("muteKeyCount='0'", VALUES.into())]
    {
        folder.write("t.rocket", xml("", 1).replace("<track ", &format!("<track {attributes} ")));
        assert_eq!(folder.try_render("a.lua --tracks t.rocket").ok().stdout, values);
    }
}

#[test]
fn xml_beside_the_script_is_found_and_track_files_outrank_it() {
    let folder = Folder::with_script(ROWS);
    folder.write("Sync.rocket", xml("beatsPerMin='240'", 2));
    folder.write("other/sync.rocket", xml("", 1));
    for flag in ["", "--tracks other", "--tracks other/sync"] {
        let outcome = folder.try_render(&format!("a.lua {flag}")).ok();
        assert!(outcome.stdout == VALUES && !outcome.stderr.contains("warning"), "{flag}: {outcome:?}");
    }
    folder.write("before.lua", "function frame() print(beat()) track 'cam:x' end");
    assert_eq!(folder.try_render("before.lua --at 1").ok().stdout, "4.0\n");
    folder.write("unrelated.lua", "function frame() print(beat()) end -- no track 'cam:x'");
    assert_eq!(folder.try_render("unrelated.lua --at 1").ok().stdout, "2.0\n");

    folder.write("sync_cam-3Ax.track", track_file());
    let outcome = folder.try_render("a.lua").ok();
    assert_eq!(outcome.stdout, VALUES);
    assert!(["not this file's tempo", "not this file's keys"].iter().all(|words| outcome.stderr.contains(words)));

    // An editor exports only the tracks that it has been asked for.
    folder.write("other/sync_fade.track", track_file());
    assert_eq!(folder.try_render("a.lua --tracks other").ok().stdout, VALUES);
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
        ("<a b='/>'>".repeat(100_000), "limited"),
        ("<a><!-- </a> -->".repeat(100_000), "limited"),
    ] {
        folder.write("t.xml", text);
        folder.try_render("a.lua --tracks t.xml").refused(&[words]);
    }
    Folder::with_script("function frame() track '../x' end").try_render("a.lua").refused(&["two dots"]);
}

fn greet(editor: &TcpListener) -> TcpStream {
    let (mut demo, _) = eventually("the demo", || editor.accept().ok());
    demo.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    assert_eq!(&bytes(&mut demo), b"hello, synctracker!");
    demo.write_all(b"hello, demo!").unwrap();
    demo
}

/// Greets the demo, and reads up to its request for the track.
fn answer(editor: &TcpListener) -> TcpStream {
    let mut demo = greet(editor);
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

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_editor_is_met_before_any_track_is_read_and_is_sent_no_row_in_a_pause() {
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    editor.set_nonblocking(true).unwrap();
    let folder = Folder::with_script(
        "demo { tracks = 'my-demo' }
         function frame(time) cls(floor(time)) if time > 1000 then track 'cam:x' end if time > 2001 then track 'z' end end",
    );
    let stage = Stage::open(folder, &format!("play a.lua --size 640x480 --rocket {}", editor.local_addr().unwrap()));
    let mut demo = greet(&editor);
    demo.write_all(&[&b"\x04\x01\x03"[..], &32_000_i32.to_be_bytes()].concat()).unwrap();
    // On a busy machine, a row may have been on its way before the pause.
    while bytes::<5>(&mut demo) != *b"\x02\0\0\0\x05" {}
    assert_eq!(&bytes(&mut demo), b"cam:x");

    demo.write_all(&[&KEYS.map(|key| set_key(0, key)).concat()[..], b"\x05"].concat()).unwrap();
    stage.wait_for_text("stderr", 0, "wrote");
    assert_eq!(std::fs::read(stage.folder.path("my-2Ddemo_cam-3Ax.track")).unwrap(), track_file());

    stage.xdotool("sleep 0.5 key F7");
    assert_eq!(&bytes(&mut demo), b"\x02\0\0\0\x01z");
    demo.write_all(b"\x04\0").unwrap();
    let [command, row @ ..] = bytes::<5>(&mut demo);
    assert!(command == 3 && i32::from_be_bytes(row) > 32_000);
}
