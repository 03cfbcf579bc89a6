//! Hosting a party and joining one, in real windows and on loopback.

use std::process::Command;

use crate::carts::SWEETIE;
use crate::support::party::{Client, free_port, serve};
use crate::support::sound::{bin_hertz, sound_server, tone, wav};
use crate::support::stage::{Process, Stage, eventually};
use crate::support::{Folder, channels};

const SIZE: &str = "--size 640x360";

fn cart(color: usize) -> String {
    format!("function TIC() cls({color}) end")
}

fn count(stage: &Stage, color: u32) -> usize {
    stage.picture().count(|rgb| rgb == channels(color))
}

/// Waits until each of these colours fills a tile, and none of those does.
#[track_caller]
fn shows(stage: &Stage, present: &[u32], absent: &[u32]) {
    eventually(&format!("{present:x?} without {absent:x?}"), || {
        let picture = stage.picture();
        let fills = |&color: &u32| picture.count(|rgb| rgb == channels(color)) > 4000;
        (present.iter().all(fills) && !absent.iter().any(fills)).then_some(())
    });
}

#[test]
fn an_address_is_checked_and_none_is_the_default() {
    let folder = Folder::with_script("precious");
    for (arguments, words) in [
        ("party", "ws://HOST:PORT/ROOM"),
        ("party ws://127.0.0.1:9/jam/me", "leave the nick out"),
        ("party wss://127.0.0.1:9/jam", "not wss"),
        ("party ws://127.0.0.1/jam", "HOST:PORT"),
        ("party ws://127.0.0.1:9/j", "3 to 64"),
        ("live b.lua --send ws://127.0.0.1:9/jam", "your nick"),
        ("live b.lua --send ws://127.0.0.1:9/jam/a.b", "letters, digits"),
        ("live b.lua --codeexport a.lua", "would overwrite"),
        ("live b.lua --codeexport b.lua", "would overwrite"),
        ("play a.lua --codeimport f", "cannot be used with"),
    ] {
        folder.run(arguments).refused(&[words]);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_relay_echoes_to_a_nick_and_its_room_and_drops_what_is_too_long() {
    let (stage, port) = serve(Folder::new(), SIZE);
    let [mut ann, mut twin, mut bob, mut room, mut elsewhere] =
        ["jam/ann", "jam/ann", "jam/bob", "jam/", "other/"].map(|path| Client::join(port, path));
    room.0.send("from nobody".into()).unwrap();
    ann.0.send("one".into()).unwrap();
    assert_eq!([ann.hear(), twin.hear(), room.hear()], ["one"; 3]);
    bob.0.send("two".into()).unwrap();
    Client::join(port, "other/cy").run("");
    assert_eq!([bob.hear(), room.hear(), elsewhere.hear_file()], ["two", "two", "-- pos: 1,1\n"]);
    assert!(
        ["jam", "ab/x", "jam/a-b", "jam/abcdefghijklmnopq"].iter().all(|path| Client::try_join(port, path).is_none())
    );

    ann.0.send("x".repeat(10 << 20).into()).ok();
    assert!(ann.0.read().is_err());
    stage.wait_for_text("stderr", 0, "ann has left: a message had more than 64 KiB");
    twin.0.send("y".repeat(64 << 10).into()).unwrap();
    assert_eq!(room.hear().len(), 64 << 10);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_host_s_keys_choose_who_is_seen() {
    let (stage, port) = serve(Folder::new(), &format!("{SIZE} --limit 30"));
    let [mut ann, mut bob, mut cy] = ["jam/ann", "jam/bob", "jam/cy"].map(|path| Client::join(port, path));
    let [a, b, c] = [SWEETIE[1], 0x00ff00, 0x0000ff];
    ann.run(&cart(1));
    shows(&stage, &[a], &[]);
    assert_eq!(count(&stage, 0xb13e53), 0);
    bob.run("function frame() cls(0x00ff00) end");
    shows(&stage, &[a, b], &[]);
    assert!(count(&stage, 0xb13e53) > 100, "the size is red");
    cy.run("x.fillStyle='#00f';x.fillRect(0,0,2e3,2e3)");
    shows(&stage, &[a, b, c], &[]);
    for (keys, present, absent) in [
        ("Right Return", &[b][..], &[a, c][..]),
        ("Escape b Right b", &[b, c], &[a]),
        ("Escape Left Right h", &[a, b], &[c]),
        ("Left Right Delete", &[b], &[a, c]),
        ("u", &[a, b, c], &[]),
        ("t", &[b], &[a, c]),
    ] {
        stage.xdotool(&format!("key {keys}"));
        shows(&stage, present, absent);
    }
    let with_code = count(&stage, b);
    stage.xdotool("key c");
    eventually("the code to go", || (count(&stage, b) > with_code + 1000).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_host_that_is_killed_shows_the_same_wall_and_has_every_version() {
    let (mut stage, port) = serve(Folder::new(), &format!("{SIZE} --title Jam"));
    let [mut ann, mut bob] = ["jam/con", "jam/bob"].map(|path| Client::join(port, path));
    for color in [1, 2] {
        ann.run(&cart(color));
        shows(&stage, &[SWEETIE[color]], &[]);
    }
    bob.run(&cart(3));
    shows(&stage, &[SWEETIE[2], SWEETIE[3]], &[]);
    bob.send("5,1", "half typed");
    eventually("the wall's file", || {
        std::fs::read_to_string(stage.folder.path("party/wall.json")).ok()?.find("half typed")
    });
    let before = stage.picture();
    stage.crash_and_open(&format!("party --serve 0 {SIZE}"));
    eventually("the same wall", || (stage.picture() == before).then_some(()));
    assert_eq!(stage.folder.names("party"), [".lock", "01-con.lua", "02-bob.lua", "versions", "wall.json"]);
    assert_eq!(stage.folder.names("party/versions/01-con"), ["00001.lua", "00002.lua"]);
    let kept = ["versions/01-con/00001.lua", "01-con.lua", "02-bob.lua"]
        .map(|name| stage.folder.read(&format!("party/{name}")));
    assert_eq!(kept, [1, 2, 3].map(cart));

    let second = stage.folder.command("party --serve 0").env("DISPLAY", &stage.display).output().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("another adit party"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_entry_is_the_version_that_runs_and_is_kept_at_zero() {
    let (stage, port) = serve(Folder::new(), &format!("{SIZE} --countdown 0:01"));
    let holds = |name: &str, color| {
        let path = stage.folder.path(&format!("party/{name}.lua"));
        eventually(name, || (std::fs::read_to_string(&path).ok()? == cart(color)).then_some(()));
    };
    let mut ann = Client::join(port, "jam/ann");
    ann.run(&cart(1));
    holds("01-ann", 1);
    stage.xdotool("key ctrl+t");
    holds("at-zero/01-ann", 1);
    ann.run(&cart(3));
    holds("01-ann", 3);
    ann.run("function TIC() cls(4) assert(time() < 500) end");
    eventually("the third", || stage.folder.path("party/versions/01-ann/00003.lua").exists().then_some(()));
    shows(&stage, &[SWEETIE[3]], &[SWEETIE[4]]);
    holds("01-ann", 3);
    holds("at-zero/01-ann", 1);
    assert_eq!(stage.folder.names("party/versions/01-ann").len(), 3);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_version_that_got_no_time_from_a_busy_machine_is_still_there_to_fall_back_on() {
    let (stage, port) = serve(Folder::new(), &format!("{SIZE} --timeout 60"));
    let mut ann = Client::join(port, "jam/ann");
    ann.run(&cart(3));
    shows(&stage, &[SWEETIE[3]], &[]);
    stage.runners().into_iter().for_each(|runner| drop(stage.folder.tool("kill", &format!("-STOP {runner}"))));
    // Its next frame must be long overdue when the next version appears.
    std::thread::sleep(std::time::Duration::from_millis(500));
    ann.run("function TIC() cls(4) n = (n or 0) + 1 assert(n < 99) end");
    shows(&stage, &[SWEETIE[4]], &[]);
    shows(&stage, &[SWEETIE[3]], &[SWEETIE[4]]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_stranger_s_code_reaches_no_file_and_costs_only_its_own_tile() {
    let folder = Folder::new();
    folder.write("secret.lua", "return 1");
    folder.write("secret.png", crate::support::assets::png(1, 1, |_, _| 0));
    folder.write("sync.rocket", "<tracks><track name='a'><key row='0' value='3'/></track></tracks>");
    let (stage, port) = serve(folder, &format!("{SIZE} --timeout 0.5"));
    let [mut ann, mut eve] = ["jam/ann", "jam/eve"].map(|path| Client::join(port, path));
    ann.run("function TIC() cls(time() // 200 % 2 + 3) end");
    eve.run(
        "print '\\27[2J' local has = pcall(require, 'secret') or pcall(image, 'secret.png') or pcall(demo, { audio = 'a.wav' })
         function frame() cls((has or track 'a' ~= 0) and 0xff0000 or 0x00ff00) end",
    );
    shows(&stage, &[0x00ff00], &[]);
    for fault in [
        "function TIC() while true do end end",
        "function TIC() t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) end end",
        "function TIC() ('a'):rep(1e5):find('.-.-.-.-b') end",
        "function frame() state.x = ('x'):rep(1e7) error '\\27[2J' end",
        "x.fill;for(;;);",
    ] {
        eve.run(fault);
        [3, 4, 3].into_iter().for_each(|color| shows(&stage, &[SWEETIE[color]], &[]));
    }
    (0..40).for_each(|number| eve.send(&format!("{},{}", u64::MAX, number * 99), &"é(\n".repeat(9000)));
    eve.run(&cart(1));
    shows(&stage, &[SWEETIE[1]], &[]);
    assert!(!(stage.folder.read("stdout") + &stage.folder.read("stderr")).contains("[2J"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_host_at_another_s_relay_takes_a_nick_as_text_and_coders_take_turns() {
    let (_relay, port) = serve(Folder::new(), "--size 64x36");
    let stage = Stage::open(Folder::new(), &format!("party ws://127.0.0.1:{port}/jam {SIZE} --every 0.5"));
    let mut client = Client::join(port, "jam/x");
    eventually("both to join", || {
        for (id, color) in [("jam/..\\\u{1b}[2J$(a)", 1), ("jam/bob", 3)] {
            let message =
                serde_json::json!({ "s": "tic80", "id": id, "data": format!("-- pos: 0,0\n{}", cart(color)) });
            client.0.send(message.to_string().into()).unwrap();
            client.hear();
        }
        (stage.folder.read("stderr").matches("has joined").count() == 2).then_some(())
    });
    shows(&stage, &[SWEETIE[1]], &[SWEETIE[3]]);
    shows(&stage, &[SWEETIE[3]], &[SWEETIE[1]]);
    eventually("the file", || {
        stage.folder.names("party").iter().find(|name| name.ends_with("-_____2J__a_.lua")).cloned()
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn one_spectrum_feeds_every_tile() {
    let folder = Folder::new();
    folder.write("m.wav", wav(44_100, 1, 60.0, |time, _| tone(bin_hertz(40), time)));
    let _server = sound_server(&folder);
    let (stage, port) = serve(folder, &format!("{SIZE} --listen monitor"));
    Client::join(port, "jam/ann").run("function TIC() cls(fft(40) > 0.5 and 3 or 1) end");
    Client::join(port, "jam/bob").run("function frame() cls(fft(40) > 0.5 and 0x00ff00 or 0x0000ff) end");
    shows(&stage, &[SWEETIE[1], 0x0000ff], &[]);
    let _player = Process(stage.folder.program("paplay", "-d hall m.wav").spawn().unwrap());
    shows(&stage, &[SWEETIE[3], 0x00ff00], &[]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_coder_sends_the_caret_before_each_run_and_again_when_the_relay_is_back() {
    let port = free_port();
    let first = format!("{}\r\n", cart(1));
    let coder =
        Stage::open(Folder::with_script(&first), &format!("live a.lua {SIZE} --send ws://127.0.0.1:{port}/jam/me"));
    coder.wait_for_text("stderr", 0, "not sent");
    shows(&coder, &[SWEETIE[1]], &[]);

    let hosting = |archive| format!("party --serve {port} {SIZE} --archive {archive}");
    let mut host = Stage::open(Folder::new(), &hosting("one"));
    shows(&host, &[SWEETIE[1]], &[]);
    let mut room = Client::join(port, "jam/");
    coder.xdotool("key ctrl+End");
    coder.type_text(&cart(3));
    let second = format!("{}\n{}", cart(1), cart(3));
    let mut heard = vec![room.hear_file()];
    while heard.last() != Some(&format!("-- pos: 0,0\n{second}")) {
        heard.push(room.hear_file());
    }
    assert_eq!(heard[heard.len() - 2], format!("-- pos: 26,2\n{second}"));

    coder.type_text(" broken");
    coder.wait_for_text("stderr", 0, "error: a.lua:2");
    host.crash_and_open(&hosting("two"));
    shows(&host, &[SWEETIE[3]], &[]);
    eventually("the typed text", || std::fs::read_to_string(host.folder.path("two/wall.json")).ok()?.find("broken"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_relay_that_never_answers_stalls_no_typing() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let coder = Stage::open(Folder::with_script(&cart(1)), &format!("live a.lua {SIZE} --send ws://{address}/jam/me"));
    let _held = silent.accept().unwrap();
    coder.xdotool("key ctrl+a");
    coder.type_text(&cart(3));
    shows(&coder, &[SWEETIE[3]], &[]);
    coder.wait_for_text("stderr", 0, "does not answer");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn tic_80_s_file_is_written_and_read() {
    let coder = Stage::open(Folder::with_script(&cart(1)), &format!("live a.lua {SIZE} --codeexport out.dat"));
    let file = coder.folder.path("out.dat");
    eventually("the run", || {
        (std::fs::read_to_string(&file).ok()? == format!("-- pos: 0,0\n{}", cart(1))).then_some(())
    });
    let mut command = Command::new(crate::support::ADIT);
    command.args(["play", "--size", "640x360", "--codeimport"]).arg(&file);
    let screen = Stage::open_with(Folder::new(), command, "us");
    shows(&screen, &[SWEETIE[1]], &[]);
    coder.xdotool("key ctrl+a");
    coder.type_text(&cart(3));
    shows(&screen, &[SWEETIE[3]], &[]);
}
